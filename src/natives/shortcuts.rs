//! Rust for the library methods that profiles of real programs show to be the busiest.
//!
//! A shortcut handles the ordinary case of a method. It declines anything else, before it has changed anything, and
//! the method then runs as it is written. So no shortcut throws, allocates or calls.

use std::ops::Range;

use super::prelude::*;

/// Leaves the case to the method itself. The machine is not stopping.
pub(super) const DECLINED: Abrupt = Abrupt::Halt;

type Nullable = Option<Reference>;

pub fn register(registry: &mut Registry) {
    registry
        .class("java/lang/String")
        .shortcut("length", |vm: &mut Vm, this: Reference| {
            let (is_wide, bytes) = vm.string_contents(this);
            (bytes.len() >> u8::from(is_wide)) as i32
        })
        .shortcut("charAt", |vm: &mut Vm, this: Reference, index: i32| -> Completion<i32> {
            match vm.string_contents(this) {
                (false, bytes) => bytes.get(index as usize).map(|&byte| byte.into()),
                (true, bytes) => bytes.as_chunks().0.get(index as usize).map(|&unit| u16::from_le_bytes(unit).into()),
            }
            .ok_or(DECLINED)
        })
        .shortcut("equals", |vm: &mut Vm, this: Reference, other: Nullable| {
            let other = other.filter(|&other| vm.class_of(other) == vm.class_of(this));
            other.is_some_and(|other| vm.string_contents(this) == vm.string_contents(other))
        });
    registry
        .class("java/lang/StringLatin1")
        .shortcut("hashCode", |vm: &mut Vm, value: Nullable| -> Completion<i32> {
            Ok(vm
                .array_bytes(value.ok_or(DECLINED)?)
                .iter()
                .fold(0i32, |hash, &byte| hash.wrapping_mul(31).wrapping_add(byte.into())))
        })
        .shortcut("indexOfChar", |vm: &mut Vm, value: Nullable, wanted: i32, from: i32, end: i32| -> Completion<i32> {
            let (bytes, wanted) =
                (part(vm, value, from, end.wrapping_sub(from))?, u8::try_from(wanted).or(Err(DECLINED))?);
            Ok(vm.heap.bytes(bytes).iter().position(|&byte| byte == wanted).map_or(-1, |at| from + at as i32))
        })
        .shortcut(
            "inflate([BI[C",
            |vm: &mut Vm, source: Nullable, from: i32, target: Nullable, to: i32, length: i32| -> Completion {
                let (source, target) = (part(vm, source, from, length)?, part(vm, target, to, length)?);
                source
                    .zip(target.step_by(2))
                    .for_each(|(from, to)| vm.heap.write(to, u16::from(vm.heap.read::<i8>(from) as u8)));
                Ok(())
            },
        );
    registry.class("java/lang/StringUTF16").shortcut(
        "compress([CI[BII)I",
        |vm: &mut Vm, source: Nullable, from: i32, target: Nullable, to: i32, length: i32| -> Completion<i32> {
            let (source, target) = (part(vm, source, from, length)?, part(vm, target, to, length)?);
            if vm.heap.bytes(source.clone()).iter().skip(1).step_by(2).any(|&high| high != 0) {
                return Err(DECLINED);
            }
            source.step_by(2).zip(target).for_each(|(from, to)| vm.heap.write(to, vm.heap.read::<i8>(from)));
            Ok(length)
        },
    );
    let positives = |vm: &mut Vm, bytes: Nullable, from: i32, length: i32| -> Completion<i32> {
        Ok(vm.heap.bytes(part(vm, bytes, from, length)?).iter().take_while(|byte| byte.is_ascii()).count() as i32)
    };
    registry.class("java/lang/StringCoding").shortcut("countPositives", positives).shortcut(
        "hasNegatives",
        move |vm: &mut Vm, bytes: Nullable, from: i32, length: i32| {
            positives(vm, bytes, from, length).map(|count| count < length)
        },
    );
    registry
        .class("jdk/internal/util/ArraysSupport")
        .shortcut(
            "mismatch([B|mismatch([C|mismatch([I|mismatch([J",
            |vm: &mut Vm, one: Nullable, other: Nullable, length: i32| mismatch(vm, one, 0, other, 0, length),
        )
        .shortcut("mismatch([B|mismatch([C|mismatch([I|mismatch([J", mismatch);
    registry.class("java/lang/System").shortcut(
        "arraycopy",
        |vm: &mut Vm, source: Nullable, from: i32, target: Nullable, to: i32, length: i32| -> Completion {
            let [one, other] = [source, target].map(|array| array.filter(|&array| vm.is_array(array)));
            let (source, target) = (part(vm, one, from, length)?, part(vm, other, to, length)?);
            if !one.zip(other).is_some_and(|(one, other)| vm.conforms(vm.class_of(one), vm.class_of(other))) {
                return Err(DECLINED);
            }
            vm.heap.copy(source.start, target.start, source.len());
            Ok(())
        },
    );
    registry.class("java/lang/Object").shortcut("getClass", |vm: &mut Vm, this: Reference| {
        vm.classes[vm.class_of(this)].mirror.non_null().ok_or(DECLINED)
    });
    registry.class("java/lang/Class").shortcut(
        "cast",
        |vm: &mut Vm, this: Reference, object: Nullable| -> Completion<Nullable> {
            let is_instance = object.is_none_or(|object| {
                vm.class_of_mirror(this).is_some_and(|class| vm.conforms(vm.class_of(object), class))
            });
            if is_instance { Ok(object) } else { Err(DECLINED) }
        },
    );
    registry
        .class("java/lang/Math")
        .shortcut("sqrt", |_: &mut Vm, x: f64| x.sqrt())
        .shortcut("fma", |_: &mut Vm, a: f64, b: f64, c: f64| a.mul_add(b, c))
        .shortcut("fma", |_: &mut Vm, a: f32, b: f32, c: f32| a.mul_add(b, c));
    registry.class("java/math/BigInteger").shortcut("implMulAdd", multiply_and_add);
}

/// Where in the heap `length` components of `array` lie, if they all exist.
#[inline(always)]
pub(super) fn part(vm: &Vm, array: Nullable, from: i32, length: i32) -> Completion<Range<usize>> {
    let array =
        array.filter(|&array| from >= 0 && length >= 0 && from <= vm.array_length(array) - length).ok_or(DECLINED)?;
    let shift = vm.classes[vm.class_of(array)].component_shift;
    let start = vm.array_range(array).start + ((from as usize) << shift);
    Ok(start..start + ((length as usize) << shift))
}

fn mismatch(vm: &mut Vm, one: Nullable, from: i32, other: Nullable, other_from: i32, length: i32) -> Completion<i32> {
    let (one, other) =
        (vm.heap.bytes(part(vm, one, from, length)?), vm.heap.bytes(part(vm, other, other_from, length)?));
    let differing = if one == other { None } else { one.iter().zip(other).position(|(one, other)| one != other) };
    Ok(differing.map_or(-1, |at| (at / (one.len() / length as usize)) as i32))
}

/// Adds `factor` times the first `length` digits of `digits` to `sum`, `offset` digits from its end. Gives the carry.
fn multiply_and_add(
    vm: &mut Vm,
    sum: Nullable,
    digits: Nullable,
    offset: i32,
    length: i32,
    factor: i32,
) -> Completion<i32> {
    let start = sum.and_then(|sum| vm.array_length(sum).checked_sub(offset)?.checked_sub(length)).ok_or(DECLINED)?;
    let (sum, digits) = (part(vm, sum, start, length)?, part(vm, digits, 0, length)?);
    let mut carry = 0;
    for (to, from) in sum.step_by(4).zip(digits.step_by(4)).rev() {
        let [digit, before] = [from, to].map(|at| u64::from(vm.heap.read::<i32>(at) as u32));
        let after = digit * u64::from(factor as u32) + before + carry;
        vm.heap.write(to, after as i32);
        carry = after >> 32;
    }
    Ok(carry as i32)
}
