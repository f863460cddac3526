//! `System`.

use refjvm_spec::ErrorClass;
use refjvm_spec::ch2_structure::Type;

use crate::machine::heap::{ARRAY_BASE, address_of};
use crate::natives::prelude::*;

const SYSTEM: &str = "java/lang/System";

pub fn register(registry: &mut Registry) {
    let setter =
        |name| move |vm: &mut Vm, stream: Option<Reference>| vm.set_static(SYSTEM, name, stream.unwrap_or_default());
    registry
        .class(SYSTEM)
        .nothing_to_do("registerNatives")
        .add("setIn0", setter("in"))
        .add("setOut0", setter("out"))
        .add("setErr0", setter("err"))
        .leaf("currentTimeMillis", |vm: &mut Vm| vm.host.wall_time().as_millis() as i64)
        .leaf("nanoTime", get_nano_time)
        .leaf("identityHashCode", |vm: &mut Vm, object: Option<Reference>| {
            object.map_or(0, |object| vm.identity_hash(object))
        })
        .add("arraycopy", arraycopy);
}

/// Reads the host's monotonic clock, whose origin differs between runs: `Random` takes its default seed from it.
fn get_nano_time(vm: &mut Vm) -> i64 {
    if vm.host.is_isolated() {
        return vm.host.elapsed().as_nanos() as i64;
    }
    let time = rustix::time::clock_gettime(rustix::time::ClockId::Monotonic);
    time.tv_sec * 1_000_000_000 + time.tv_nsec
}

#[inline]
fn arraycopy(vm: &mut Vm, source: Reference, from: i32, destination: Reference, to: i32, length: i32) -> Completion {
    let (source_class, destination_class) = (vm.class_of(source), vm.class_of(destination));
    let fits = |array, start: i32| start >= 0 && length >= 0 && start <= vm.array_length(array) - length;
    let are_alike =
        vm.is_array(source) && vm.is_array(destination) && vm.component_type(source) == vm.component_type(destination);
    if !are_alike || !fits(source, from) || !fits(destination, to) {
        return Err(refuse_copy(vm, [source, destination], [from, to], length));
    }
    if !vm.conforms(source_class, destination_class) {
        return copy_checking_each(vm, source, from, destination, to, length);
    }
    let shift = vm.classes[source_class].component_shift;
    let address = |array, index: i32| address_of(array) + ARRAY_BASE + ((index as usize) << shift);
    vm.heap.copy(address(source, from), address(destination, to), (length as usize) << shift);
    Ok(())
}

fn copy_checking_each(
    vm: &mut Vm,
    source: Reference,
    from: i32,
    destination: Reference,
    to: i32,
    length: i32,
) -> Completion {
    let (found, component) = (vm.component_class(source), vm.component_class(destination));
    for at in 0..length {
        let element: Reference = vm.component(source, from + at);
        if !element.is_null() && !vm.conforms(vm.class_of(element), component) {
            let is_possible = vm.conforms(component, found);
            let [found, component] = [found, component].map(|class| vm.class_name(class));
            let message = match is_possible {
                true => format!(
                    "arraycopy: element type mismatch: can not cast one of the elements of {found}[] to the type of the destination array, {component}"
                ),
                false => format!("arraycopy: type mismatch: can not copy {found}[] into {component}[]"),
            };
            return Err(vm.throw(ErrorClass::ArrayStoreException.internal_name(), message));
        }
        vm.set_component(destination, to + at, element);
    }
    Ok(())
}

#[cold]
fn refuse_copy(vm: &mut Vm, arrays: [Reference; 2], starts: [i32; 2], length: i32) -> Abrupt {
    const SIDES: [&str; 2] = ["source", "destination"];
    let kind = |side: usize| match vm.component_type(arrays[side]) {
        Type::Reference => "object array",
        primitive => primitive.keyword(),
    };
    let described = |side: usize| format!("{}[{}]", kind(side), vm.array_length(arrays[side]));
    let end = |side: usize| i64::from(starts[side]) + i64::from(length);
    let (error, message) = if let Some(side) = (0..2).find(|&side| !vm.is_array(arrays[side])) {
        let class = vm.class_name(vm.class_of(arrays[side]));
        (ErrorClass::ArrayStoreException, format!("{} type {class} is not an array", SIDES[side]))
    } else if kind(0) != kind(1) {
        (ErrorClass::ArrayStoreException, format!("type mismatch: can not copy {}[] into {}[]", kind(0), kind(1)))
    } else if let Some(side) = (0..2).find(|&side| starts[side] < 0) {
        let message = format!("{} index {} out of bounds for {}", SIDES[side], starts[side], described(side));
        (ErrorClass::ArrayIndexOutOfBoundsException, message)
    } else if length < 0 {
        (ErrorClass::ArrayIndexOutOfBoundsException, format!("length {length} is negative"))
    } else {
        let side = usize::from(end(0) <= vm.array_length(arrays[0]).into());
        let message = format!("last {} index {} out of bounds for {}", SIDES[side], end(side), described(side));
        (ErrorClass::ArrayIndexOutOfBoundsException, message)
    };
    vm.throw(error.internal_name(), format!("arraycopy: {message}"))
}
