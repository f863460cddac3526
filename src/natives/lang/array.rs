//! `java.lang.reflect.Array`.

use refjvm_spec::ch2_structure::{Computational, Detail, Enforcer, Stored, Type, Value};
use refjvm_spec::ch4_class_file::descriptors::MAX_DIMENSIONS;
use refjvm_spec::ch5_linking::{Class, Component, loading};
use refjvm_spec::ch6_instructions::arrays::{COUNT_IS_NOT_NEGATIVE, new_nested_arrays};
use refjvm_spec::with_stored_type;

use super::ILLEGAL_ARGUMENT;
use super::reflection::{convert, widen};
use crate::natives::prelude::*;
use crate::natives::registry::{Argument, Natives, Returned};

pub fn register(registry: &mut Registry) {
    let natives = registry
        .class("java/lang/reflect/Array")
        .add("getLength", |vm: &mut Vm, array: Reference| check_array(vm, array).map(|()| vm.array_length(array)))
        .add("newArray", |vm: &mut Vm, component: Reference, length: i32| new_array(vm, component, &[length]))
        .add("multiNewArray", |vm: &mut Vm, element: Reference, counts: Reference| {
            new_array(vm, element, &vm.components(counts))
        })
        .add("get", |vm: &mut Vm, array: Reference, index: i32| match load(vm, array, index)? {
            (Type::Reference, bits) => Ok(Reference::from_slot(bits)),
            (primitive, bits) => vm.boxed(primitive, bits),
        })
        .add("set", |vm: &mut Vm, array: Reference, index: i32, object: Option<Reference>| {
            check_array(vm, array)?;
            let component = vm.area[vm.class_of(array)].component.expect("an array has one");
            if object.is_none() && matches!(component, Component::Primitive(_)) {
                return Err(vm.throw_bare(ILLEGAL_ARGUMENT));
            }
            let value = convert(vm, object.unwrap_or_default(), component);
            store(vm, array, index, value)
        });
    let natives = accessors::<i32>(natives, "getBoolean", "setBoolean", Type::Boolean);
    let natives = accessors::<i32>(natives, "getByte", "setByte", Type::Byte);
    let natives = accessors::<i32>(natives, "getChar", "setChar", Type::Char);
    let natives = accessors::<i32>(natives, "getShort", "setShort", Type::Short);
    let natives = accessors::<i32>(natives, "getInt", "setInt", Type::Int);
    let natives = accessors::<i64>(natives, "getLong", "setLong", Type::Long);
    let natives = accessors::<f32>(natives, "getFloat", "setFloat", Type::Float);
    accessors::<f64>(natives, "getDouble", "setDouble", Type::Double);
}

fn accessors<'a, T: Computational + Argument + Returned>(
    natives: Natives<'a>,
    getter: &'static str,
    setter: &'static str,
    primitive: Type,
) -> Natives<'a> {
    natives
        .add(getter, move |vm: &mut Vm, array: Reference, index: i32| {
            check_primitive_array(vm, array)?;
            let (stored, bits) = load(vm, array, index)?;
            let value =
                widen(stored, bits, primitive).ok_or_else(|| vm.throw(ILLEGAL_ARGUMENT, "argument type mismatch"))?;
            Ok(T::from_slot(value.bits))
        })
        .add(setter, move |vm: &mut Vm, array: Reference, index: i32, value: T| {
            check_primitive_array(vm, array)?;
            store(vm, array, index, widen(primitive, value.to_slot(), vm.component_type(array)))
        })
}

fn check_array(vm: &mut Vm, array: Reference) -> Completion {
    vm.is_array(array).ok_or_else(|| vm.throw(ILLEGAL_ARGUMENT, "Argument is not an array"))
}

fn check_primitive_array(vm: &mut Vm, array: Reference) -> Completion {
    check_array(vm, array)?;
    let is_primitive = vm.component_type(array) != Type::Reference;
    is_primitive.ok_or_else(|| vm.throw(ILLEGAL_ARGUMENT, "Argument is not an array of primitive type"))
}

fn check_index(vm: &mut Vm, array: Reference, index: i32) -> Completion {
    check_array(vm, array)?;
    if (0..vm.array_length(array)).contains(&index) {
        Ok(())
    } else {
        Err(vm.throw_bare("java/lang/ArrayIndexOutOfBoundsException"))
    }
}

fn load(vm: &mut Vm, array: Reference, index: i32) -> Completion<(Type, u64)> {
    check_index(vm, array, index)?;
    let stored = vm.component_type(array);
    Ok((stored, with_stored_type!(stored, T => vm.component::<T>(array, index).to_loaded().to_slot())))
}

/// `value` is none if it could not be converted to the component type.
fn store(vm: &mut Vm, array: Reference, index: i32, value: Option<Value>) -> Completion {
    check_index(vm, array, index)?;
    let stored = vm.component_type(array);
    let mismatch = if stored == Type::Reference { "array element type mismatch" } else { "argument type mismatch" };
    let Value { bits, .. } = value.ok_or_else(|| vm.throw(ILLEGAL_ARGUMENT, mismatch))?;
    with_stored_type!(stored, T => vm.set_component(array, index, T::narrow(Computational::from_slot(bits))));
    Ok(())
}

fn new_array(vm: &mut Vm, element: Reference, counts: &[i32]) -> Completion<Reference> {
    counts.iter().try_for_each(|&count| vm.require(COUNT_IS_NOT_NEGATIVE, count >= 0, Detail::Count(count)))?;
    let dimensions = |class: Class| vm.area[class].name.iter().take_while(|&&byte| byte == b'[').count();
    let is_possible =
        !counts.is_empty() && counts.len() + vm.class_of_mirror(element).map_or(0, dimensions) <= MAX_DIMENSIONS;
    let element = vm.mirrored(element).filter(|_| is_possible).ok_or_else(|| vm.throw_bare(ILLEGAL_ARGUMENT))?;
    let innermost = loading::array_class_of(vm, element)?;
    let class =
        counts[1..].iter().try_fold(innermost, |class, _| loading::array_class_of(vm, Component::Class(class)))?;
    new_nested_arrays(vm, class, counts)
}
