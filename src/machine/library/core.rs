//! The embedded core: a class library that needs no JDK and starts in microseconds.
//!
//! Whatever a program asks of it that only a JDK has stops the machine as unsupported. It never gives a linkage error
//! that a JDK would not.

use std::sync::{Arc, LazyLock};

use refjvm_conformance::text;
use refjvm_spec::ErrorClass;
use refjvm_spec::Rule;
use refjvm_spec::ch2_structure::{Abrupt, Completion, Detail, Reference};
use refjvm_spec::ch4_class_file::{ClassFile, names};
use refjvm_spec::ch5_linking::{Class, Loader, ParsedClass, loading};
use rustc_hash::FxHashMap;

use crate::machine::{Ending, Representation, Vm};

/// The packages in which a JDK may have a class.
const JDK_PACKAGES: [&str; 9] =
    ["java/", "javax/", "jdk/", "sun/", "com/sun/", "netscape/", "org/ietf/", "org/w3c/", "org/xml/"];

/// Throwables that the JVMS does not name, with their superclasses.
const MORE_THROWABLES: [(&str, &str); 7] = [
    ("CloneNotSupportedException", "Exception"),
    ("IllegalArgumentException", "RuntimeException"),
    ("IllegalStateException", "RuntimeException"),
    ("InstantiationException", "ReflectiveOperationException"),
    ("SecurityException", "RuntimeException"),
    ("StringIndexOutOfBoundsException", "IndexOutOfBoundsException"),
    ("UnsupportedOperationException", "RuntimeException"),
];

/// Classes that are not final, but that list too few of the JDK's members to be extended.
const PARTIAL: [&str; 6] = [
    "java/io/InputStream",
    "java/io/PrintStream",
    "java/lang/Number",
    "java/lang/invoke/MethodHandle",
    "java/lang/invoke/CallSite",
    "java/lang/invoke/ConstantCallSite",
];

const STRING: &str = "Ljava/lang/String;";

/// Each class file by its internal name.
pub static CLASSES: LazyLock<FxHashMap<String, Vec<u8>>> = LazyLock::new(|| {
    let source = [include_str!("core.j"), &throwables(), &wrappers(), &printers()].concat();
    let spell_out = |line: &str| match line.split_once(' ') {
        Some(("native", method)) => format!(".method native {method}\n.end method\n"),
        Some(("absent", method)) => format!(".method native synthetic {method}\n.end method\n"),
        // Old enough to need no stack maps.
        Some((".class" | ".interface", _)) => format!(".version 49\n{line}\n"),
        _ => format!("{line}\n"),
    };
    let classes = text::assemble(&source.lines().map(spell_out).collect::<String>()).expect("the core assembles");
    classes.into_iter().map(|class| (class.name, class.bytes)).collect()
});

thread_local! {
    /// Each thread has its own, so that the machines of a campaign do not contend for the counts of references.
    static READ_CLASSES: FxHashMap<&'static [u8], Arc<ParsedClass>> = {
        let read = |bytes| ParsedClass::from_bytes(Box::new(bytes), |bytes| ClassFile::read(bytes));
        CLASSES.iter().map(|(name, bytes)| (name.as_bytes(), read(bytes).expect("the core is well formed"))).collect()
    };
}

/// A method from its instructions, which semicolons separate.
fn method(head: &str, code: &str) -> String {
    format!(".method {head}\n{}\n.end method\n", code.replace(" ; ", "\n"))
}

fn throwables() -> String {
    let named = ErrorClass::ALL
        .iter()
        .filter_map(|error| Some((error.internal_name().into(), error.superclass()?.internal_name().into())));
    let more = MORE_THROWABLES.map(|(name, parent)| (format!("java/lang/{name}"), format!("java/lang/{parent}")));
    let class = |(name, parent): (String, String)| {
        let is_abstract = if name.ends_with("VirtualMachineError") { "abstract" } else { "" };
        let bare = method("public <init>()V", &format!("aload_0 ; invokespecial {parent}/<init>()V ; return"));
        let code = format!("aload_0 ; aload_1 ; invokespecial {parent}/<init>({STRING})V ; return");
        format!(
            ".class public super {is_abstract} {name}\n.super {parent}\n{bare}{}",
            method(&format!("public <init>({STRING})V"), &code)
        )
    };
    named.chain(more).map(class).collect()
}

fn wrappers() -> String {
    let class = |(name, letter, prefix, keyword, more): (&str, char, char, &str, &str)| {
        let this = format!("java/lang/{name}");
        let value = format!("aload_0 ; getfield {this}/value {letter}");
        [
            format!(".class public final super {this}\n.super java/lang/Number\n.field private final value {letter}\n"),
            format!("native public static valueOf({letter})L{this};\nabsent public hashCode()I\n"),
            format!("absent public equals(Ljava/lang/Object;)Z\nnative public static {more}\n"),
            method(&format!("public {keyword}Value(){letter}"), &format!("{value} ; {prefix}return")),
            method(
                &format!("public toString(){STRING}"),
                &format!("{value} ; invokestatic java/lang/String/valueOf({letter}){STRING} ; areturn"),
            ),
        ]
        .concat()
    };
    [
        ("Integer", 'I', 'i', "int", "toHexString(I)Ljava/lang/String;"),
        ("Long", 'J', 'l', "long", "toHexString(J)Ljava/lang/String;"),
        ("Float", 'F', 'f', "float", "floatToIntBits(F)I"),
        ("Double", 'D', 'd', "double", "doubleToLongBits(D)J"),
    ]
    .map(class)
    .concat()
}

/// `PrintStream` and `StringBuilder`, which turn each type into a string and pass that on.
fn printers() -> String {
    let (stream, builder) = ("java/io/PrintStream", "java/lang/StringBuilder");
    let mut streams = format!(".class public super {stream}\n.field private final isError Z\n");
    streams += &format!("native public print({STRING})V\nnative public println({STRING})V\n");
    streams += &method(
        "public println()V",
        &format!("aload_0 ; ldc \"\" ; invokevirtual {stream}/println({STRING})V ; return"),
    );
    streams += &method("public flush()V", "return");

    let mut builders = format!(".class public final super {builder}\n.super java/lang/AbstractStringBuilder\n");
    builders += &format!(".implements java/io/Serializable\n.field private text {STRING}\n");
    builders += &method("public <init>()V", &format!("aload_0 ; ldc \"\" ; putfield {builder}/text {STRING} ; return"));
    builders += &format!("native public append({STRING})L{builder};\nnative public toString(){STRING}\n");

    for (descriptor, prefix) in
        [("Z", 'i'), ("C", 'i'), ("I", 'i'), ("J", 'l'), ("F", 'f'), ("D", 'd'), ("Ljava/lang/Object;", 'a')]
    {
        let convert = format!("aload_0 ; {prefix}load_1 ; invokestatic java/lang/String/valueOf({descriptor}){STRING}");
        for name in ["print", "println"] {
            streams += &method(
                &format!("public {name}({descriptor})V"),
                &format!("{convert} ; invokevirtual {stream}/{name}({STRING})V ; return"),
            );
        }
        let code = format!("{convert} ; invokevirtual {builder}/append({STRING})L{builder}; ; areturn");
        builders += &method(&format!("public append({descriptor})L{builder};"), &code);
    }
    streams + &builders
}

/// The body of the only thread.
pub fn main_thread(vm: &mut Vm) {
    let outcome = vm.boot_core().and_then(|()| vm.load_and_invoke_main());
    let failure = vm.describe_main_failure(outcome);
    if let Err(Abrupt::Throw(exception)) = outcome {
        let description =
            match vm.call_virtual::<Reference>("java/lang/Object", "toString()Ljava/lang/String;", &[exception.into()])
            {
                Ok(text) if !text.is_null() => vm.text(text),
                _ => vm.describe_throwable(exception),
            };
        vm.write_standard_stream(true, format!("Exception in thread \"main\" {description}\n").as_bytes());
    }
    if vm.ending.is_none() {
        vm.stop(Ending::Exit(failure.is_some().into()));
        vm.main_failure = failure;
    }
}

impl Vm {
    pub fn is_on_core(&self) -> bool {
        self.options.jdk.is_none()
    }

    fn boot_core(&mut self) -> Completion {
        self.load_string_class()?;
        self.library.can_throw = true;
        self.initialized_class("java/lang/StackOverflowError")?;
        let out_of_memory = self.initialized_class("java/lang/OutOfMemoryError")?;
        self.library.last_resort_error = self.instance(out_of_memory)?;
        let class = self.initialized_class("java/lang/ClassLoader$Application")?;
        let object = self.instance(class)?;
        self.library.system_loader = Some(self.loader_of(Some(object)));
        Ok(())
    }

    /// Stops the machine for want of something.
    pub fn core_lacks(&mut self, what: impl std::fmt::Display) -> Abrupt {
        self.stop(Ending::Unsupported(format!("the embedded core lacks {what}")))
    }

    pub fn locate_in_core(&mut self, name: &[u8]) -> Completion<Option<Representation>> {
        match READ_CLASSES.with(|classes| classes.get(name).cloned()) {
            Some(parsed) if self.options.verify_all => {
                Ok(Some(Representation::Trusted(Box::new(parsed.bytes().to_vec()))))
            }
            Some(parsed) => Ok(Some(Representation::Read(parsed))),
            None if JDK_PACKAGES.iter().any(|package| name.starts_with(package.as_bytes())) => {
                Err(self.core_lacks(names::dotted(name)))
            }
            None => Ok(None),
        }
    }

    /// What the program's loader does, without the cost of its bytecode.
    pub fn load_as_application(&mut self, loader: Loader, name: &[u8]) -> Completion<Class> {
        let found = match loading::load_with_bootstrap(self, name)? {
            None => self.load_from_memory(loader, name)?,
            found => found,
        };
        found.ok_or_else(|| self.throw(ErrorClass::ClassNotFoundException.internal_name(), names::dotted(name)))
    }

    pub fn check_core_can_be_extended(&mut self, class: &ClassFile) -> Completion {
        match PARTIAL.iter().find(|partial| self.is_on_core() && class.superclass_name() == Some(partial.as_bytes())) {
            Some(partial) => {
                Err(self.core_lacks(format_args!("what a subclass of {} inherits", partial.replace('/', "."))))
            }
            None => Ok(()),
        }
    }

    /// Stops the machine instead of reporting that a member is missing, if a JDK might have it.
    pub fn stop_for_missing_member(&mut self, rule: &'static Rule, detail: Detail) -> Option<Abrupt> {
        let (class, name, descriptor) = match detail {
            _ if !self.is_on_core()
                || !matches!(rule.errors[0], ErrorClass::NoSuchFieldError | ErrorClass::NoSuchMethodError) =>
            {
                return None;
            }
            Detail::Member { class, name, descriptor } => (class, name, descriptor),
            Detail::Method(class, method) => {
                (class, self.area.method(method).name(), self.area.method(method).descriptor())
            }
            _ => return None,
        };
        // A constructor is not inherited. Only Object and the interfaces are known to be whole.
        let is_partial = |class: Class| {
            let record = &self.area[class];
            record.loader == Loader::BOOTSTRAP
                && !record.is_array()
                && !record.is_interface()
                && record.superclass.is_some()
        };
        let may_exist =
            if name == names::INIT { is_partial(class) } else { self.area.class_chain(class).any(is_partial) };
        let what = format!(
            "{}.{} {}",
            self.class_name(class),
            String::from_utf8_lossy(name),
            String::from_utf8_lossy(descriptor)
        );
        may_exist.then(|| self.core_lacks(what))
    }
}
