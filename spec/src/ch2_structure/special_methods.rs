//! §2.9: the methods that the JVM treats specially.

use crate::ch4_class_file::{AccessFlags, names};
use crate::ch5_linking::{Class, Declared, Method, MethodArea};

/// §2.9.1. Format checking has refused an `<init>` that is not void or is in an interface.
pub fn is_instance_initializer(method: Declared) -> bool {
    method.name() == names::INIT
}

/// §2.9.2.
pub fn is_class_initializer(method: Declared) -> bool {
    let is_modern = || method.is_static() && method.descriptor() == b"()V";
    method.name() == names::CLINIT
        && method.descriptor().ends_with(b")V")
        && (method.file.version.major < 51 || is_modern())
}

/// The initialization method of a class. Before version 51 several may qualify; one without parameters is preferred.
pub fn class_initializer(area: &MethodArea, class: Class) -> Option<Method> {
    let candidates = area.methods(class).filter(|&(_, declared)| is_class_initializer(declared));
    candidates.min_by_key(|(_, declared)| declared.descriptor().len()).map(|(method, _)| method)
}

/// §2.9.3.
pub fn is_signature_polymorphic(area: &MethodArea, method: Method) -> bool {
    let declared = area.method(method);
    declared.flags().contains(AccessFlags::VARARGS | AccessFlags::NATIVE)
        && is_handle_class(area, method.class)
        && declared.descriptor().starts_with(b"([Ljava/lang/Object;)")
}

/// The method called `name` in `class`, if there is just one and it is signature polymorphic.
pub fn signature_polymorphic(area: &MethodArea, class: Class, name: &[u8]) -> Option<Method> {
    if !is_handle_class(area, class) {
        return None;
    }
    let mut named = area.methods(class).filter(|(_, declared)| declared.name() == name);
    let (method, _) = named.next()?;
    (named.next().is_none() && is_signature_polymorphic(area, method)).then_some(method)
}

fn is_handle_class(area: &MethodArea, class: Class) -> bool {
    area.is_bootstrap_class(class, b"java/lang/invoke/MethodHandle")
        || area.is_bootstrap_class(class, b"java/lang/invoke/VarHandle")
}
