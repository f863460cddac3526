//! Which of a JDK's native methods have code here.

use refjvm_spec::ch2_structure::Type;
use refjvm_spec::ch4_class_file::{AccessFlags, ClassFile, MethodDescriptor, modified_utf8, names};
use refjvm_spec::ch5_linking::Declared;

use crate::machine::routine::argument_kinds;
use crate::sources::{Jdk, SourceError};

#[derive(Clone, Debug, serde::Serialize)]
pub struct NativeMethod {
    /// A binary name.
    pub class: String,
    pub name: String,
    pub descriptor: String,
    #[serde(skip)]
    pub is_implemented: bool,
}

/// The native methods that a module of the JDK declares, in order of class. Signature polymorphic methods (§2.9.3) are
/// left out: a call to one is linked to other code.
pub fn native_methods(jdk: &Jdk, module: &str) -> Result<Vec<NativeMethod>, SourceError> {
    let mut found = Vec::new();
    for resource in jdk.image().classes().into_iter().filter(|resource| resource.module() == module) {
        let bytes = resource.read()?;
        let Ok(file) = ClassFile::read(&bytes) else { continue };
        let class = file.name().unwrap_or_default();
        let may_be_polymorphic = matches!(class, b"java/lang/invoke/MethodHandle" | b"java/lang/invoke/VarHandle");
        for declared in file.methods.iter().map(|member| Declared { file: &file, member }) {
            let is_native =
                declared.is(AccessFlags::NATIVE) && !(may_be_polymorphic && declared.is(AccessFlags::VARARGS));
            let Some(descriptor) = MethodDescriptor::of(declared.descriptor()).filter(|_| is_native) else { continue };
            let (arguments, result) =
                (argument_kinds(&descriptor, !declared.is_static()), descriptor.return_type.map(Type::of));
            found.push(NativeMethod {
                class: names::dotted(class),
                name: modified_utf8::to_str(declared.name()).into(),
                descriptor: modified_utf8::to_str(declared.descriptor()).into(),
                is_implemented: super::find(class, declared, &arguments, result).is_some(),
            });
        }
    }
    found.sort_by(|first, second| first.class.cmp(&second.class));
    Ok(found)
}
