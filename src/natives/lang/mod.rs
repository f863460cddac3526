//! The natives through which the class library reaches into the JVM itself.

mod array;
mod class;
mod class_loader;
mod constant_pool;
mod continuation;
mod members;
mod method_handles;
mod module;
mod null_messages;
mod object;
mod reference;
mod reflection;
mod runtime;
mod security;
mod stack_walker;
mod strict_math;
mod system;
mod thread;
mod throwable;
mod unsafe_access;
mod unsafe_memory;

pub use continuation::Continuations;
pub use stack_walker::Walk;

use super::prelude::*;

const ILLEGAL_ARGUMENT: &str = "java/lang/IllegalArgumentException";

pub fn register(registry: &mut Registry) {
    array::register(registry);
    class::register(registry);
    class_loader::register(registry);
    constant_pool::register(registry);
    continuation::register(registry);
    members::register(registry);
    method_handles::register(registry);
    module::register(registry);
    null_messages::register(registry);
    object::register(registry);
    reference::register(registry);
    reflection::register(registry);
    runtime::register(registry);
    security::register(registry);
    stack_walker::register(registry);
    strict_math::register(registry);
    system::register(registry);
    thread::register(registry);
    throwable::register(registry);
    unsafe_access::register(registry);
    unsafe_memory::register(registry);
}

/// The class of a mirror that must not be a primitive type's.
fn class_in(vm: &mut Vm, mirror: Reference) -> Completion<refjvm_spec::ch5_linking::Class> {
    vm.class_of_mirror(mirror).ok_or_else(|| vm.throw(ILLEGAL_ARGUMENT, "a primitive type is not a class"))
}
