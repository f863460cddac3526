//! §2.11.5: reading and writing fields.
//!
//! Between its two steps, a static access initializes the class that declares the field (§5.5).

use super::Machine;
use crate::ch2_structure::runtime::Heap;
use crate::ch2_structure::special_methods::{is_class_initializer, is_instance_initializer};
use crate::ch2_structure::{Completion, Detail, Reference, Stored};
use crate::ch4_class_file::AccessFlags;
use crate::ch5_linking::{Class, Field, Linker, Method, resolution};
use crate::rule;

rule!(
    FIELD_IS_STATIC,
    "6.5/field-not-static",
    IncompatibleClassChangeError,
    "The field of getstatic or putstatic is static."
);
rule!(
    FIELD_IS_NOT_STATIC,
    "6.5/field-is-static",
    IncompatibleClassChangeError,
    "The field of getfield or putfield is not static."
);
rule!(
    FINAL_WRITTEN_BY_ITS_CLASS,
    "6.5/final-field-of-other-class",
    IllegalAccessError,
    "A final field is written only by the class that declares it."
);
rule!(
    FINAL_WRITTEN_BY_INITIALIZER,
    "6.5/final-field-outside-initializer",
    IllegalAccessError,
    "A final field is written only in a constructor or, if it is static, in the class initialization method."
);
rule!(
    OBJECT_IS_NOT_NULL,
    "6.5/null-field-holder",
    NullPointerException,
    "The object of getfield or putfield is not null."
);

pub fn link_getstatic(vm: &mut impl Linker, current: Class, index: u16) -> Completion<Field> {
    let field = resolution::resolve_field(vm, current, index)?;
    vm.require(FIELD_IS_STATIC, vm.area().field(field).is_static(), Detail::Field(current, field))?;
    Ok(field)
}

pub fn link_getfield(vm: &mut impl Linker, current: Class, index: u16) -> Completion<Field> {
    let field = resolution::resolve_field(vm, current, index)?;
    vm.require(FIELD_IS_NOT_STATIC, !vm.area().field(field).is_static(), Detail::Field(current, field))?;
    Ok(field)
}

pub fn link_putstatic(vm: &mut impl Linker, current: Method, index: u16) -> Completion<Field> {
    let field = link_getstatic(vm, current.class, index)?;
    check_final_write(vm, current, field, is_class_initializer(vm.area().method(current)))
}

pub fn link_putfield(vm: &mut impl Linker, current: Method, index: u16) -> Completion<Field> {
    let field = link_getfield(vm, current.class, index)?;
    check_final_write(vm, current, field, is_instance_initializer(vm.area().method(current)))
}

fn check_final_write(vm: &mut impl Linker, current: Method, field: Field, in_initializer: bool) -> Completion<Field> {
    if vm.area().field(field).is(AccessFlags::FINAL) {
        let detail = Detail::Field(current.class, field);
        vm.require_of(current.class, FINAL_WRITTEN_BY_ITS_CLASS, field.class == current.class, detail)?;
        vm.require_of(current.class, FINAL_WRITTEN_BY_INITIALIZER, in_initializer, detail)?;
    }
    Ok(field)
}

#[inline(always)]
pub fn getstatic<T: Stored, M: Machine>(m: &mut M, place: <M::Vm as Heap>::StaticPlace) {
    let value: T = m.vm().static_field(place);
    m.push(value.to_loaded());
}

#[inline(always)]
pub fn putstatic<T: Stored, M: Machine>(m: &mut M, place: <M::Vm as Heap>::StaticPlace) {
    let value = m.pop();
    m.vm().set_static_field(place, T::narrow(value));
}

#[inline(always)]
pub fn getfield<T: Stored, M: Machine>(m: &mut M, place: <M::Vm as Heap>::InstancePlace) -> Completion {
    let objectref: Reference = m.pop();
    m.require(OBJECT_IS_NOT_NULL, !objectref.is_null(), Detail::None)?;
    let value: T = m.vm().field(objectref, place);
    m.push(value.to_loaded());
    Ok(())
}

#[inline(always)]
pub fn putfield<T: Stored, M: Machine>(m: &mut M, place: <M::Vm as Heap>::InstancePlace) -> Completion {
    let value = m.pop();
    let objectref: Reference = m.pop();
    m.require(OBJECT_IS_NOT_NULL, !objectref.is_null(), Detail::None)?;
    m.vm().set_field(objectref, place, T::narrow(value));
    Ok(())
}
