//! §5.4.3.1 to §5.4.3.4: resolution of classes, fields and methods.
//!
//! The functions that take an index resolve an entry of the run-time constant pool of `d`, once. Format checking has
//! shown that the entries they follow are of the right kinds.

use super::access::{self, Accessor};
use super::constant_pool::{Site, resolve_once};
use super::events::{Event, Need};
use super::{Class, Field, Linker, Method, constraints, eagerness, loading, lookup};
use crate::ch2_structure::{Completion, Detail, special_methods};
use crate::ch4_class_file::descriptors::mentioned_classes;
use crate::ch4_class_file::{MemberKind, MemberRef};
use crate::{ChoicePoint, Question, rule};

rule!(
    FIELD_EXISTS,
    "5.4.3.2/no-such-field",
    NoSuchFieldError,
    "The named class, or one of its supertypes, declares a field with the reference's name and descriptor."
);
rule!(
    CLASS_IS_NOT_INTERFACE,
    "5.4.3.3/class-is-interface",
    IncompatibleClassChangeError,
    "A Methodref names a class, not an interface."
);
rule!(
    METHOD_EXISTS,
    "5.4.3.3/no-such-method",
    NoSuchMethodError,
    "Lookup finds the method of a Methodref in the named class, its superclasses or its superinterfaces."
);
rule!(
    INTERFACE_IS_INTERFACE,
    "5.4.3.4/interface-is-class",
    IncompatibleClassChangeError,
    "An InterfaceMethodref names an interface, not a class."
);
rule!(
    INTERFACE_METHOD_EXISTS,
    "5.4.3.4/no-such-method",
    NoSuchMethodError,
    "Lookup finds the method of an InterfaceMethodref in the named interface, in Object or in a superinterface."
);

pub fn resolve_class(vm: &mut impl Linker, d: Class, index: u16) -> Completion<Class> {
    let c = resolve_class_entry(vm, d, index)?;
    eagerness::at_use(vm, c).map(|()| c)
}

/// Resolution alone, for what is not a use of the class.
pub(super) fn resolve_class_entry(vm: &mut impl Linker, d: Class, index: u16) -> Completion<Class> {
    resolve_once(vm, d, Site::Entry(index), |vm| {
        let parsed = vm.area()[d].parsed.clone();
        resolve_class_named(vm, d, parsed.file().constant_pool.class_name(index).expect("a Class entry"))
    })
}

/// §5.4.3.1.
pub fn resolve_class_named(vm: &mut impl Linker, d: Class, name: &[u8]) -> Completion<Class> {
    // 1. D's defining loader loads the class.
    vm.trace(Event::Needed { name, why: Need::Reference(d) });
    let c = loading::load(vm, vm.area()[d].loader, name)?;

    // 2, 3. Access control. An array class is as accessible as its element type, which step 1 loaded.
    if !vm.is_exempt_from_access_control(d) {
        let (name, package) = (vm.area()[d].name.clone(), vm.area()[d].package);
        access::check_class(vm, Accessor { name: &name, package }, c)?;
    }
    Ok(c)
}

/// Resolves the class of the member reference at `index`, and then the member.
pub(super) fn with_member_ref<L: Linker, T>(
    vm: &mut L,
    d: Class,
    index: u16,
    resolve: impl FnOnce(&mut L, Class, MemberRef) -> Completion<T>,
) -> Completion<T> {
    let parsed = vm.area()[d].parsed.clone();
    let reference = parsed.file().constant_pool.member_ref(index).expect("a member reference");
    let c = resolve_class(vm, d, reference.class_index)?;
    resolve(vm, c, reference)
}

/// The class that the member reference at `index` names.
pub fn resolve_named_class(vm: &mut impl Linker, d: Class, index: u16) -> Completion<Class> {
    with_member_ref(vm, d, index, |_, c, _| Ok(c))
}

pub fn resolve_field(vm: &mut impl Linker, d: Class, index: u16) -> Completion<Field> {
    resolve_once(vm, d, Site::Entry(index), |vm| {
        with_member_ref(vm, d, index, |vm, c, reference| {
            resolve_field_in(vm, d, c, reference.name, reference.descriptor)
        })
    })
}

/// §5.4.3.2, once the class `c` is resolved.
pub fn resolve_field_in(vm: &mut impl Linker, d: Class, c: Class, name: &[u8], descriptor: &[u8]) -> Completion<Field> {
    let field = find_field(vm, c, name, descriptor)?;
    access::check_field(vm, d, c, field)?;
    constraints::impose(vm, descriptor, vm.area()[field.class].loader, vm.area()[d].loader)?;
    Ok(field)
}

/// The numbered steps of §5.4.3.2.
pub fn find_field(vm: &mut impl Linker, c: Class, name: &[u8], descriptor: &[u8]) -> Completion<Field> {
    let found = lookup::field(vm.area(), c, name, descriptor);
    let field = vm.require_some(FIELD_EXISTS, found, Detail::Member { class: c, name, descriptor })?;
    let others = lookup::other_fields(vm.area(), c, field);
    Ok(any_of(vm, field, &others))
}

fn any_of<T: Copy>(vm: &mut impl Linker, default: T, others: &[T]) -> T {
    let chosen = if others.is_empty() { 0 } else { vm.choose(ChoicePoint::WhichSuperinterface, 1 + others.len()) };
    chosen.checked_sub(1).map_or(default, |other| others[other])
}

/// Resolves a `Methodref` or an `InterfaceMethodref`.
pub fn resolve_method(vm: &mut impl Linker, d: Class, index: u16) -> Completion<Method> {
    resolve_once(vm, d, Site::Entry(index), |vm| {
        with_member_ref(vm, d, index, |vm, c, MemberRef { kind, name, descriptor, .. }| {
            let method = find_method(vm, kind, c, name, descriptor)?;
            admit_method(vm, d, c, method, descriptor)?;
            Ok(method)
        })
    })
}

/// The numbered steps of §5.4.3.3 or of §5.4.3.4.
pub fn find_method(
    vm: &mut impl Linker,
    kind: MemberKind,
    c: Class,
    name: &[u8],
    descriptor: &[u8],
) -> Completion<Method> {
    let (is_interface, member) = (vm.area()[c].is_interface(), Detail::Member { class: c, name, descriptor });
    let method = if kind == MemberKind::InterfaceMethod {
        vm.require(INTERFACE_IS_INTERFACE, is_interface, Detail::Class(c))?;
        vm.require_some(INTERFACE_METHOD_EXISTS, lookup::interface_method(vm.area(), c, name, descriptor), member)
    } else {
        vm.require(CLASS_IS_NOT_INTERFACE, !is_interface, Detail::Class(c))?;
        vm.require_some(METHOD_EXISTS, lookup::class_method(vm.area(), c, name, descriptor), member)
    }?;
    let others = lookup::other_methods(vm.area(), c, method);
    Ok(any_of(vm, method, &others))
}

/// What follows a successful lookup of `method` in `c`, for a reference from `d` with this descriptor.
pub fn admit_method(vm: &mut impl Linker, d: Class, c: Class, method: Method, descriptor: &[u8]) -> Completion {
    if special_methods::is_signature_polymorphic(vm.area(), method) {
        // The descriptor is resolved as a method type. The declared one mentions only Object, so constrains nothing.
        mentioned_classes(descriptor).try_for_each(|name| resolve_class_named(vm, d, name).map(drop))?;
        access::check_method(vm, d, c, method)?;
        let (first, second) = (vm.area()[method.class].loader, vm.area()[d].loader);
        return constraints::impose_if_chosen(vm, Question::PolymorphicConstraints, descriptor, first, second);
    }
    access::check_method(vm, d, c, method)?;
    constraints::impose(vm, descriptor, vm.area()[method.class].loader, vm.area()[d].loader)
}
