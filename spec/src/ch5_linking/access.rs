//! §5.4.4: access control.

use super::{Class, Component, Field, Linker, Loader, Method, MethodArea, Package, modules, resolution};
use crate::ch2_structure::{Abrupt, Completion, Detail};
use crate::ch4_class_file::AccessFlags;
use crate::ch4_class_file::attributes::NestHost;
use crate::{ErrorClass, Question, rule};

rule!(
    CLASS_IS_PUBLIC_OR_NEAR,
    "5.4.4/class-not-public",
    IllegalAccessError,
    "A class that is not public is used only from its own run-time package."
);
rule!(
    MODULE_IS_READ,
    "5.4.4/module-not-read",
    IllegalAccessError,
    "A class of another run-time module is used only if the user's module reads that module."
);
rule!(
    PACKAGE_IS_EXPORTED,
    "5.4.4/package-not-exported",
    IllegalAccessError,
    "A class of another run-time module is used only if its package is exported to the user's module."
);
rule!(
    PRIVATE_FROM_NEST,
    "5.4.4/private-member",
    IllegalAccessError,
    "A private member is used only from the nest of the class that declares it."
);
rule!(
    DEFAULT_FROM_PACKAGE,
    "5.4.4/package-member",
    IllegalAccessError,
    "A member with default access is used only from the run-time package that declares it."
);
rule!(
    PROTECTED_FROM_SUBCLASS,
    "5.4.4/protected-member",
    IllegalAccessError,
    "From another run-time package, a protected member is used only by a subclass of the class that declares it."
);
rule!(PROTECTED_FROM_CLASS, "5.4.4/protected-from-interface", IllegalAccessError,
    "An interface does not use a protected member of Object. The text does not say whether it counts as a subclass.", binds: Either);
rule!(
    PROTECTED_THROUGH_RELATIVE,
    "5.4.4/protected-through-unrelated",
    IllegalAccessError,
    "From another run-time package, a protected instance member is named through the user, a subclass or a superclass."
);

/// The class D that makes a reference. During derivation it has not been created yet.
#[derive(Clone, Copy)]
pub struct Accessor<'a> {
    pub name: &'a [u8],
    pub package: Package,
}

/// Checks that `c` is accessible to `d`.
pub fn check_class(vm: &mut impl Linker, d: Accessor, c: Class) -> Completion {
    let Component::Class(c) = vm.area().element(c) else { return Ok(()) };
    let (area, detail) = (vm.area(), Detail::Inaccessible { user: d.name, package: d.package, class: c });
    let (user, owner) = (area[d.package].any_module(), area[area[c].package].any_module());
    let is_read = user == owner || modules::reads(area, user, owner);
    let is_exported = user == owner || modules::is_exported(area, area[c].package, user);
    vm.require(CLASS_IS_PUBLIC_OR_NEAR, area[c].is_public() || area[c].package == d.package, detail)?;
    vm.require(MODULE_IS_READ, is_read, detail)?;
    vm.require(PACKAGE_IS_EXPORTED, is_exported, detail)
}

/// Checks that `field`, named through the class `t`, is accessible to `d`.
pub fn check_field(vm: &mut impl Linker, d: Class, t: Class, field: Field) -> Completion {
    check_member(vm, d, t, field.class, vm.area().field(field).flags(), Detail::Field(d, field))
}

/// Checks that `method`, named through the class `t`, is accessible to `d`.
pub fn check_method(vm: &mut impl Linker, d: Class, t: Class, method: Method) -> Completion {
    let (declared, flags) = (vm.area().method(method).flags(), method_flags(vm.area(), t, method));
    // The JVM's own classes, and references that are resolved early, take the default reading.
    let is_open = flags != declared && vm.area()[d].loader != Loader::BOOTSTRAP && !vm.area().is_linking_early;
    let flags = if is_open && vm.choose_reading(Question::ArrayCloneAccess, 2) == 1 { declared } else { flags };
    check_member(vm, d, t, method.class, flags, Detail::Method(d, method))
}

/// The flags of `method` as a member of `t`. An array type's `clone` is public (JLS §10.7), though lookup finds
/// the protected one of `Object`.
pub fn method_flags(area: &MethodArea, t: Class, method: Method) -> AccessFlags {
    let declared = area.method(method);
    if area[t].is_array() && declared.name() == b"clone" {
        return (declared.flags() - AccessFlags::PROTECTED) | AccessFlags::PUBLIC;
    }
    declared.flags()
}

fn check_member(vm: &mut impl Linker, d: Class, t: Class, c: Class, flags: AccessFlags, detail: Detail) -> Completion {
    if flags.contains(AccessFlags::PUBLIC) || vm.is_exempt_from_access_control(d) {
        return Ok(());
    }
    if flags.contains(AccessFlags::PRIVATE) {
        let same_nest = are_nestmates(vm, c, d)?;
        return vm.require_of(d, PRIVATE_FROM_NEST, same_nest, detail);
    }
    let area = vm.area();
    let same_package = area[c].package == area[d].package;
    if !flags.contains(AccessFlags::PROTECTED) {
        return vm.require_of(d, DEFAULT_FROM_PACKAGE, same_package, detail);
    }
    let is_related = flags.contains(AccessFlags::STATIC) || area.extends(t, d) || area.extends(d, t);
    let is_interface = area[d].is_interface();
    vm.require_of(d, PROTECTED_FROM_SUBCLASS, same_package || area.extends(d, c), detail)?;
    vm.require_of(d, PROTECTED_FROM_CLASS, same_package || !is_interface, detail)?;
    vm.require_of(d, PROTECTED_THROUGH_RELATIVE, same_package || is_related, detail)
}

/// The nestmate test.
pub fn are_nestmates(vm: &mut impl Linker, c: Class, d: Class) -> Completion<bool> {
    Ok(c == d || nest_host(vm, d)? == nest_host(vm, c)?)
}

pub fn nest_host(vm: &mut impl Linker, m: Class) -> Completion<Class> {
    if let Some(host) = vm.area()[m].nest_host {
        return Ok(host);
    }
    let host = claimed_host(vm, m)?.filter(|&h| hosts(vm.area(), h, m)).unwrap_or(m);
    Ok(*vm.area_mut()[m].nest_host.get_or_insert(host))
}

/// The class that the `NestHost` attribute of `m` resolves to. A failure to resolve it is not rethrown.
fn claimed_host(vm: &mut impl Linker, m: Class) -> Completion<Option<Class>> {
    let Some(NestHost { host_class_index }) = vm.area()[m].file().attribute() else { return Ok(None) };
    match resolution::resolve_class_entry(vm, m, host_class_index) {
        Err(Abrupt::Throw(thrown)) if !vm.is_error(thrown, ErrorClass::VirtualMachineError) => Ok(None),
        Err(Abrupt::Throw(_)) if vm.choose_reading(Question::NestHostResourceError, 2) == 1 => Ok(None),
        resolved => resolved.map(Some),
    }
}

fn hosts(area: &MethodArea, h: Class, m: Class) -> bool {
    area[h].package == area[m].package && area[h].parsed.get_index().lists_nest_member(&area[m].name)
}
