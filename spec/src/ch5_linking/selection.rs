//! §5.4.5, §5.4.6: method overriding and method selection.

use super::{Class, Declared, Method, MethodArea, Package, lookup};
use crate::ch4_class_file::AccessFlags;

/// The method mC of §5.4.5. During derivation its class has not been created yet.
#[derive(Clone, Copy)]
pub struct Overrider<'a> {
    pub declared: Declared<'a>,
    pub package: Package,
    pub superclass: Option<Class>,
}

impl Overrider<'_> {
    pub fn of(area: &MethodArea, method: Method) -> Overrider<'_> {
        let class = &area[method.class];
        Overrider { declared: area.method(method), package: class.package, superclass: class.superclass }
    }
}

/// Whether `method` can override or be overridden at all. An initialization method (§2.9) cannot, whatever its flags.
pub(super) fn takes_part(method: Declared) -> bool {
    !method.is(AccessFlags::PRIVATE | AccessFlags::STATIC) && !method.name().starts_with(b"<")
}

/// §5.4.5: whether `mc` can override `ma`.
pub fn can_override(area: &MethodArea, mc: Overrider, ma: Method) -> bool {
    let (name, descriptor) = (area.method(ma).name(), area.method(ma).descriptor());
    if !mc.declared.matches(name, descriptor) || !takes_part(mc.declared) || !takes_part(area.method(ma)) {
        return false;
    }
    let is_open = |method: Method| area.method(method).is(AccessFlags::PUBLIC | AccessFlags::PROTECTED);
    let package = area[ma.class].package;
    if is_open(ma) || mc.package == package {
        return true;
    }

    // (b) A chain of overriding methods between the two. It stays in mA's package until one of them is public or
    // protected, and any method below can override that one.
    let Some(superclass) = mc.superclass.filter(|&superclass| area.extends(superclass, ma.class)) else { return false };
    let between = area.class_chain(superclass).take_while(|&b| b != ma.class);
    between
        .filter_map(|b| area.declared_method(b, name, descriptor))
        .any(|mb| area[mb.class].package == package && takes_part(area.method(mb)) && is_open(mb))
}

/// Why no method is selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unselected {
    /// No maximally-specific superinterface method has a body.
    Missing,
    /// Several have.
    Ambiguous,
}

pub type Selection = Result<Method, Unselected>;

/// §5.4.6: the method that is selected with respect to `c` and the resolved method `mr`.
pub fn select(area: &MethodArea, c: Class, mr: Method) -> Result<Method, Unselected> {
    // 1. A private method is its own selection.
    let resolved = area.method(mr);
    if resolved.is(AccessFlags::PRIVATE) {
        return Ok(mr);
    }

    // 2. C and its superclasses, and then the superinterfaces.
    let (name, descriptor) = (resolved.name(), resolved.descriptor());
    let mut declared = area.class_chain(c).filter_map(|class| area.declared_method(class, name, descriptor));
    match declared.find(|&m| can_override(area, Overrider::of(area, m), mr)) {
        Some(selected) => Ok(selected),
        None => select_default(area, c, name, descriptor),
    }
}

/// The only maximally-specific superinterface method of `c` that is not abstract.
pub fn select_default(area: &MethodArea, c: Class, name: &[u8], descriptor: &[u8]) -> Result<Method, Unselected> {
    match lookup::non_abstract(area, &lookup::maximally_specific(area, c, name, descriptor))[..] {
        [] => Err(Unselected::Missing),
        [only] => Ok(only),
        _ => Err(Unselected::Ambiguous),
    }
}
