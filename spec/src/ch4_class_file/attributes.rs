//! §4.7: attributes. Each predefined one has a structure that [`ClassFile::find`](super::ClassFile::find) reads
//! and [`PoolBuilder::attribute`](super::PoolBuilder::attribute) writes. Annotations stay as bytes.

use std::borrow::Cow;

use super::items::{Item, Table, structures};
pub use super::stack_map::StackMapTable;
use super::{AccessFlags, Attributes};

/// The structure in the body of a predefined attribute.
pub trait AttributeBody<'a>: Item<'a> {
    const KIND: Predefined;
}

/// A structure that has an attribute table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Class,
    Field,
    Method,
    Code,
    RecordComponent,
}

macro_rules! predefined {
    ($($name:ident $section:literal since $major:literal in $($location:ident)|+ $(as $body:ty)?,)*) => {
        /// The attributes of Tables 4.7-A to 4.7-C.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Predefined { $($name,)* }

        impl Predefined {
            pub const ALL: &[Predefined] = &[$(Predefined::$name,)*];

            #[inline]
            pub const fn name(self) -> &'static str {
                match self { $(Predefined::$name => stringify!($name),)* }
            }

            #[inline]
            pub fn from_name(name: &[u8]) -> Option<Predefined> {
                $(if name == stringify!($name).as_bytes() { return Some(Predefined::$name); })*
                None
            }

            pub const fn section(self) -> &'static str {
                match self { $(Predefined::$name => $section,)* }
            }

            /// The first major version in which the name is reserved.
            #[inline]
            pub const fn since(self) -> u16 {
                match self { $(Predefined::$name => $major,)* }
            }

            /// Whether the attribute is defined to appear there. Elsewhere its name means nothing.
            #[inline]
            pub const fn appears_in(self, location: Location) -> bool {
                match self { $(Predefined::$name => matches!(location, $(Location::$location)|+),)* }
            }
        }

        $($(impl<'a> AttributeBody<'a> for $body { const KIND: Predefined = Predefined::$name; })?)*
    };
}

predefined! {
    ConstantValue "4.7.2" since 45 in Field as ConstantValue,
    Code "4.7.3" since 45 in Method as Code<'a>,
    StackMapTable "4.7.4" since 50 in Code as StackMapTable,
    Exceptions "4.7.5" since 45 in Method as Exceptions<'a>,
    InnerClasses "4.7.6" since 45 in Class as InnerClasses<'a>,
    EnclosingMethod "4.7.7" since 49 in Class as EnclosingMethod,
    Synthetic "4.7.8" since 45 in Class | Field | Method as Synthetic,
    Signature "4.7.9" since 49 in Class | Field | Method | RecordComponent as Signature,
    SourceFile "4.7.10" since 45 in Class as SourceFile,
    SourceDebugExtension "4.7.11" since 49 in Class,
    LineNumberTable "4.7.12" since 45 in Code as LineNumberTable<'a>,
    LocalVariableTable "4.7.13" since 45 in Code as LocalVariableTable<'a>,
    LocalVariableTypeTable "4.7.14" since 49 in Code as LocalVariableTypeTable<'a>,
    Deprecated "4.7.15" since 45 in Class | Field | Method as Deprecated,
    RuntimeVisibleAnnotations "4.7.16" since 49 in Class | Field | Method | RecordComponent,
    RuntimeInvisibleAnnotations "4.7.17" since 49 in Class | Field | Method | RecordComponent,
    RuntimeVisibleParameterAnnotations "4.7.18" since 49 in Method,
    RuntimeInvisibleParameterAnnotations "4.7.19" since 49 in Method,
    RuntimeVisibleTypeAnnotations "4.7.20" since 52 in Class | Field | Method | Code | RecordComponent,
    RuntimeInvisibleTypeAnnotations "4.7.21" since 52 in Class | Field | Method | Code | RecordComponent,
    AnnotationDefault "4.7.22" since 49 in Method,
    BootstrapMethods "4.7.23" since 51 in Class as BootstrapMethods<'a>,
    MethodParameters "4.7.24" since 52 in Method as MethodParameters<'a>,
    Module "4.7.25" since 53 in Class as Module<'a>,
    ModulePackages "4.7.26" since 53 in Class as ModulePackages<'a>,
    ModuleMainClass "4.7.27" since 53 in Class as ModuleMainClass,
    NestHost "4.7.28" since 55 in Class as NestHost,
    NestMembers "4.7.29" since 55 in Class as NestMembers<'a>,
    Record "4.7.30" since 60 in Class as Record<'a>,
    PermittedSubclasses "4.7.31" since 61 in Class as PermittedSubclasses<'a>,
}

structures! {
    struct ConstantValue { constantvalue_index: u16 }

    struct Code<'a> {
        max_stack: u16,
        max_locals: u16,
        code: Cow<'a, [u8]>,
        exception_table: Table<'a, Handler>,
        attributes: Attributes<'a>,
    }
    /// An entry of an exception table. A `catch_type` of 0 catches everything.
    struct Handler { start_pc: u16, end_pc: u16, handler_pc: u16, catch_type: u16 }

    struct Exceptions<'a> { classes: Table<'a, u16> }

    struct InnerClasses<'a> { classes: Table<'a, InnerClass> }
    struct InnerClass {
        inner_class_info_index: u16,
        outer_class_info_index: u16,
        inner_name_index: u16,
        inner_class_access_flags: AccessFlags,
    }

    struct EnclosingMethod { class_index: u16, method_index: u16 }
    struct Synthetic {}
    struct Signature { signature_index: u16 }
    struct SourceFile { sourcefile_index: u16 }

    struct LineNumberTable<'a> { lines: Table<'a, LineNumber> }
    struct LineNumber { start_pc: u16, line_number: u16 }

    struct LocalVariableTable<'a> { variables: Table<'a, LocalVariable> }
    struct LocalVariableTypeTable<'a> { variables: Table<'a, LocalVariable> }
    struct LocalVariable {
        start_pc: u16,
        length: u16,
        name_index: u16,
        /// In a `LocalVariableTypeTable`, the index of a signature.
        descriptor_index: u16,
        index: u16,
    }

    struct Deprecated {}

    struct BootstrapMethods<'a> { methods: Vec<BootstrapMethod<'a>> }
    struct BootstrapMethod<'a> { method_ref: u16, arguments: Table<'a, u16> }

    struct MethodParameters<'a> { parameters: Table<'a, MethodParameter, u8> }
    struct MethodParameter { name_index: u16, access_flags: AccessFlags }

    struct Module<'a> {
        name_index: u16,
        flags: AccessFlags,
        version_index: u16,
        requires: Table<'a, Requires>,
        exports: Vec<PackageGrant<'a>>,
        opens: Vec<PackageGrant<'a>>,
        uses: Table<'a, u16>,
        provides: Vec<Provides<'a>>,
    }
    struct Requires { module_index: u16, flags: AccessFlags, version_index: u16 }
    /// An entry of a module's `exports` or `opens`.
    struct PackageGrant<'a> { package_index: u16, flags: AccessFlags, to: Table<'a, u16> }
    struct Provides<'a> { service_index: u16, with: Table<'a, u16> }

    struct ModulePackages<'a> { packages: Table<'a, u16> }
    struct ModuleMainClass { main_class_index: u16 }
    struct NestHost { host_class_index: u16 }
    struct NestMembers<'a> { classes: Table<'a, u16> }

    struct Record<'a> { components: Vec<RecordComponent<'a>> }
    struct RecordComponent<'a> { name_index: u16, descriptor_index: u16, attributes: Attributes<'a> }

    struct PermittedSubclasses<'a> { classes: Table<'a, u16> }
}

impl Handler {
    /// Whether the handler is active at `offset`.
    #[inline]
    pub fn covers(&self, offset: u32) -> bool {
        (u32::from(self.start_pc)..u32::from(self.end_pc)).contains(&offset)
    }
}

impl Predefined {
    /// Whether this is one of the seven attributes made of annotations or element values (§4.7.16 to §4.7.22).
    pub const fn holds_annotations(self) -> bool {
        self as u8 >= Predefined::RuntimeVisibleAnnotations as u8 && self as u8 <= Predefined::AnnotationDefault as u8
    }
}
