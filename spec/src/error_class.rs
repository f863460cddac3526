//! The throwables that the JVMS names.

use std::fmt;

macro_rules! error_classes {
    ($($name:ident in $package:literal $(extends $parent:ident)?,)*) => {
        /// A subclass of `Throwable` that some rule raises or tests for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum ErrorClass { $($name,)* }

        impl ErrorClass {
            pub const ALL: &[ErrorClass] = &[$(ErrorClass::$name,)*];

            /// The name in internal form (§4.2.1), such as `java/lang/VerifyError`.
            pub const fn internal_name(self) -> &'static str {
                match self { $(ErrorClass::$name => concat!($package, "/", stringify!($name)),)* }
            }

            /// The name without its package.
            pub const fn simple_name(self) -> &'static str {
                match self { $(ErrorClass::$name => stringify!($name),)* }
            }

            /// The direct superclass; none for `Throwable`.
            pub fn superclass(self) -> Option<ErrorClass> {
                match self { $(ErrorClass::$name => None$(.or(Some(ErrorClass::$parent)))?,)* }
            }
        }
    };
}

error_classes! {
    Throwable in "java/lang",
    Error in "java/lang" extends Throwable,
    LinkageError in "java/lang" extends Error,
    BootstrapMethodError in "java/lang" extends LinkageError,
    ClassCircularityError in "java/lang" extends LinkageError,
    ClassFormatError in "java/lang" extends LinkageError,
    UnsupportedClassVersionError in "java/lang" extends ClassFormatError,
    ExceptionInInitializerError in "java/lang" extends LinkageError,
    IncompatibleClassChangeError in "java/lang" extends LinkageError,
    AbstractMethodError in "java/lang" extends IncompatibleClassChangeError,
    IllegalAccessError in "java/lang" extends IncompatibleClassChangeError,
    InstantiationError in "java/lang" extends IncompatibleClassChangeError,
    NoSuchFieldError in "java/lang" extends IncompatibleClassChangeError,
    NoSuchMethodError in "java/lang" extends IncompatibleClassChangeError,
    NoClassDefFoundError in "java/lang" extends LinkageError,
    UnsatisfiedLinkError in "java/lang" extends LinkageError,
    VerifyError in "java/lang" extends LinkageError,
    VirtualMachineError in "java/lang" extends Error,
    InternalError in "java/lang" extends VirtualMachineError,
    OutOfMemoryError in "java/lang" extends VirtualMachineError,
    StackOverflowError in "java/lang" extends VirtualMachineError,
    Exception in "java/lang" extends Throwable,
    ReflectiveOperationException in "java/lang" extends Exception,
    ClassNotFoundException in "java/lang" extends ReflectiveOperationException,
    RuntimeException in "java/lang" extends Exception,
    ArithmeticException in "java/lang" extends RuntimeException,
    ArrayStoreException in "java/lang" extends RuntimeException,
    ClassCastException in "java/lang" extends RuntimeException,
    IllegalMonitorStateException in "java/lang" extends RuntimeException,
    IndexOutOfBoundsException in "java/lang" extends RuntimeException,
    ArrayIndexOutOfBoundsException in "java/lang" extends IndexOutOfBoundsException,
    NegativeArraySizeException in "java/lang" extends RuntimeException,
    NullPointerException in "java/lang" extends RuntimeException,
    WrongMethodTypeException in "java/lang/invoke" extends RuntimeException,
}

impl ErrorClass {
    /// Whether this is `other` or one of its subclasses.
    pub fn is_a(self, other: ErrorClass) -> bool {
        std::iter::successors(Some(self), |class| class.superclass()).any(|class| class == other)
    }
}

/// The binary name with dots, such as `java.lang.VerifyError`.
impl fmt::Display for ErrorClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.internal_name().replace('/', "."))
    }
}
