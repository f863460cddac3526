//! §2.11.5: creating and using arrays.

use super::Machine;
use crate::ch2_structure::runtime::Heap;
use crate::ch2_structure::{Boolean, Completion, Detail, Reference, Stored, Type};
use crate::ch4_class_file::FieldType;
use crate::ch5_linking::{Class, Component, Linker, loading, resolution};
use crate::rule;

rule!(
    ARRAY_IS_NOT_NULL,
    "6.5/null-array",
    NullPointerException,
    "The array of an array load, an array store or arraylength is not null."
);
rule!(
    INDEX_IN_BOUNDS,
    "6.5/array-index",
    ArrayIndexOutOfBoundsException,
    "The index of an array load or store is at least zero and less than the array's length."
);
rule!(
    STORED_VALUE_CONFORMS,
    "6.5/array-store",
    ArrayStoreException,
    "aastore stores null or a value of the array's actual component type."
);
rule!(
    COUNT_IS_NOT_NEGATIVE,
    "6.5/negative-array-size",
    NegativeArraySizeException,
    "No count given to newarray, anewarray or multianewarray is negative."
);

/// The array class that `newarray` creates.
pub fn link_newarray(vm: &mut impl Linker, atype: i32) -> Completion<Class> {
    let component = FieldType::of_array_type_code(atype).expect("verification checks the code");
    loading::array_class_of(vm, Component::Primitive(Type::of(component)))
}

/// The array class that `anewarray` creates.
pub fn link_anewarray(vm: &mut impl Linker, current: Class, index: u16) -> Completion<Class> {
    let component = resolution::resolve_class(vm, current, index)?;
    loading::array_class_of(vm, Component::Class(component))
}

/// `newarray` and `anewarray`.
#[inline(always)]
pub fn newarray(m: &mut impl Machine, array_class: Class) -> Completion {
    let count: i32 = m.pop();
    m.require(COUNT_IS_NOT_NEGATIVE, count >= 0, Detail::Count(count))?;
    let arrayref = m.vm().new_array(array_class, count)?;
    m.push(arrayref);
    Ok(())
}

/// Resolving `array_class` has applied access control to its element type.
pub fn multianewarray(m: &mut impl Machine, array_class: Class, dimensions: u8) -> Completion {
    let mut counts: Vec<i32> = (0..dimensions).map(|_| m.pop()).collect();
    counts.reverse();
    for &count in &counts {
        m.require(COUNT_IS_NOT_NEGATIVE, count >= 0, Detail::Count(count))?;
    }
    let arrayref = new_nested_arrays(m.vm(), array_class, &counts)?;
    m.push(arrayref);
    Ok(())
}

/// An array of `counts[0]` arrays of `counts[1]` arrays, and so on.
pub fn new_nested_arrays(vm: &mut impl Heap, array_class: Class, counts: &[i32]) -> Completion<Reference> {
    let array = vm.new_array(array_class, counts[0])?;
    if counts.len() > 1 {
        vm.keep(array);
        for index in 0..counts[0] {
            let subarray = new_nested_arrays(vm, vm.component_class(array), &counts[1..])?;
            vm.set_component(array, index, subarray);
        }
    }
    Ok(array)
}

#[inline(always)]
pub fn arraylength(m: &mut impl Machine) -> Completion {
    let arrayref: Reference = m.pop();
    m.require(ARRAY_IS_NOT_NULL, !arrayref.is_null(), Detail::None)?;
    let length = m.vm().array_length(arrayref);
    m.push(length);
    Ok(())
}

/// `iaload`, `laload`, `faload`, `daload`, `aaload`, `baload`, `caload` and `saload`.
#[inline(always)]
pub fn array_load<T: Stored>(m: &mut impl Machine) -> Completion {
    let (arrayref, index) = pop_position(m)?;
    let value: T = m.vm().component(arrayref, index);
    m.push(value.to_loaded());
    Ok(())
}

/// `iastore`, `lastore`, `fastore`, `dastore`, `castore` and `sastore`.
#[inline(always)]
pub fn array_store<T: Stored>(m: &mut impl Machine) -> Completion {
    let value = m.pop();
    let (arrayref, index) = pop_position(m)?;
    m.vm().set_component(arrayref, index, T::narrow(value));
    Ok(())
}

/// Serves arrays of both `byte` and `boolean`.
#[inline(always)]
pub fn bastore(m: &mut impl Machine) -> Completion {
    let value: i32 = m.pop();
    let (arrayref, index) = pop_position(m)?;
    match m.vm().component_type(arrayref) {
        Type::Boolean => m.vm().set_component(arrayref, index, Boolean::narrow(value)),
        _ => m.vm().set_component(arrayref, index, i8::narrow(value)),
    }
    Ok(())
}

#[inline(always)]
pub fn aastore(m: &mut impl Machine) -> Completion {
    let value: Reference = m.pop();
    let (arrayref, index) = pop_position(m)?;
    if !value.is_null() {
        let (class, component) = (m.vm().class_of(value), m.vm().component_class(arrayref));
        let conforms = m.conforms(class, component);
        m.require(STORED_VALUE_CONFORMS, conforms, Detail::Class(class))?;
    }
    m.vm().set_component(arrayref, index, value);
    Ok(())
}

/// Pops an index and an array, and checks that they name a component.
#[inline(always)]
fn pop_position(m: &mut impl Machine) -> Completion<(Reference, i32)> {
    let index: i32 = m.pop();
    let arrayref: Reference = m.pop();
    m.require(ARRAY_IS_NOT_NULL, !arrayref.is_null(), Detail::None)?;
    let length = m.vm().array_length(arrayref);
    // As an unsigned number, a negative index exceeds every length.
    m.require(INDEX_IN_BOUNDS, (index as u32) < length as u32, Detail::Index { index, length })?;
    Ok((arrayref, index))
}
