//! `Object`, `String`, `Float` and `Double`.

use std::time::Duration;

use super::ILLEGAL_ARGUMENT;
use crate::machine::classes::Role;
use crate::machine::threads::Awaited;
use crate::natives::prelude::*;

pub fn register(registry: &mut Registry) {
    registry
        .class("java/lang/Object")
        .intrinsic("<init>", register_for_finalization)
        .add("getClass", |vm: &mut Vm, this: Reference| vm.mirror(vm.class_of(this)))
        .leaf("hashCode", Vm::identity_hash)
        .add("clone", clone)
        .add("wait|wait0", wait)
        .add("notify", |vm: &mut Vm, this: Reference| {
            vm.owned_monitor(this).map(|_| _ = vm.threads.wake_one(Awaited::Notification(this)))
        })
        .add("notifyAll", |vm: &mut Vm, this: Reference| {
            vm.owned_monitor(this).map(|_| vm.threads.wake_all(Awaited::Notification(this)))
        });
    registry.class("java/lang/String").add("intern", Vm::intern_string);
    registry.class("java/lang/StringUTF16").add("isBigEndian", |_: &mut Vm| false);
    registry
        .class("java/lang/Float")
        .leaf("floatToRawIntBits", |_: &mut Vm, value: f32| value.to_bits() as i32)
        .leaf("intBitsToFloat", |_: &mut Vm, bits: i32| f32::from_bits(bits as u32));
    registry
        .class("java/lang/Double")
        .leaf("doubleToRawLongBits", |_: &mut Vm, value: f64| value.to_bits() as i64)
        .leaf("longBitsToDouble", |_: &mut Vm, bits: i64| f64::from_bits(bits as u64));
}

/// An object becomes finalizable when the constructor of `Object` has run on it (JLS §12.6.1).
fn register_for_finalization(vm: &mut Vm, this: Reference) -> Completion {
    if vm.classes[vm.class_of(this)].has_finalizer && vm.options.flags.runs_finalizers {
        vm.call_static::<i32>("java/lang/ref/Finalizer", "register(Ljava/lang/Object;)V", &[this.into()])?;
        vm.yield_to_reference_processors()?;
    }
    Ok(())
}

fn clone(vm: &mut Vm, this: Reference) -> Completion<Reference> {
    if vm.is_array(this) {
        return vm.duplicate(this);
    }
    let cloneable = vm.library.cloneable_class.map_or_else(|| vm.bootstrap_class("java/lang/Cloneable"), Ok)?;
    vm.library.cloneable_class = Some(cloneable);
    let class = vm.class_of(this);
    if !vm.conforms(class, cloneable) || matches!(vm.classes[class].role, Role::Reference(_)) {
        return Err(vm.throw("java/lang/CloneNotSupportedException", vm.class_name(class)));
    }
    let copy = vm.duplicate(this)?;
    // A copy of a loader has loaded nothing.
    if vm.classes[class].role == Role::Loader {
        vm.set_hidden_word(copy, 0);
    }
    register_for_finalization(vm, copy).map(|()| copy)
}

fn wait(vm: &mut Vm, this: Reference, milliseconds: i64) -> Completion {
    let milliseconds =
        u64::try_from(milliseconds).map_err(|_| vm.throw(ILLEGAL_ARGUMENT, "timeout value is negative"))?;
    let owned = vm.owned_monitor(this)?;
    vm.with_spare_carrier(|vm| {
        vm.check_interrupt(None)?;
        vm.threads.this().was_woken_by_interrupt = false;
        vm.wait_on(this, owned, (milliseconds > 0).then(|| Duration::from_millis(milliseconds)))?;
        // A thread that was notified first returns normally, so that the notification is not lost (JLS §17.2.4).
        if vm.threads.this().was_woken_by_interrupt { vm.check_interrupt(None) } else { Ok(()) }
    })
}
