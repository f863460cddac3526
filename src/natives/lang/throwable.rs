//! `Throwable` and `StackTraceElement`.

use crate::natives::prelude::*;

pub fn register(registry: &mut Registry) {
    registry
        .class("java/lang/Throwable")
        .add("fillInStackTrace", |vm: &mut Vm, this: Reference, _: i32| vm.record_backtrace(this).map(|()| this));
    registry
        .class("java/lang/StackTraceElement")
        .add("initStackTraceElements", |vm: &mut Vm, elements: Reference, throwable: Reference| {
            vm.get::<Reference>(throwable, "backtrace")
                .non_null()
                .map_or(Ok(()), |backtrace| describe(vm, elements, backtrace))
        })
        .add(
            "initStackTraceElements",
            |vm: &mut Vm, elements: Reference, backtrace: Option<Reference>, _depth: i32| {
                backtrace.map_or(Ok(()), |backtrace| describe(vm, elements, backtrace))
            },
        );
}

fn describe(vm: &mut Vm, elements: Reference, backtrace: Reference) -> Completion {
    let mut pairs = vm.components(elements).into_iter().zip(vm.positions_in(backtrace));
    pairs.try_for_each(|(element, position)| vm.describe_position(element, position))
}
