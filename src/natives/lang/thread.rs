//! `Thread`, and parking.

use std::time::Duration;

use refjvm_spec::ch2_structure::Computational;
use refjvm_spec::ch2_structure::monitors::Monitors;

use super::ILLEGAL_ARGUMENT;
use crate::machine::library::backtrace;
use crate::machine::library::threads::Status;
use crate::machine::threads::Awaited;
use crate::natives::prelude::*;

pub fn register(registry: &mut Registry) {
    registry
        .class("java/lang/Thread")
        .nothing_to_do("registerNatives|setPriority0|setNativeName|clearInterruptEvent|ensureMaterializedForStackWalk")
        .leaf("currentThread", |vm: &mut Vm| vm.threads.this().current)
        .leaf("currentCarrierThread", |vm: &mut Vm| vm.threads.this().object)
        .add("setCurrentThread", |vm: &mut Vm, _: Reference, thread: Reference| vm.threads.this().current = thread)
        .add("start0", Vm::start_thread)
        .add("isAlive", |vm: &mut Vm, this: Reference| vm.thread_of(this).is_some())
        .add("yield|yield0", Vm::yield_now)
        // The awaited thread shares this processor, and can make progress only if this one yields.
        .intrinsic("onSpinWait", Vm::yield_now)
        .add("sleep", |vm: &mut Vm, milliseconds: i64| sleep(vm, milliseconds, Duration::from_millis))
        .add("sleep0|sleepNanos0", |vm: &mut Vm, nanoseconds: i64| sleep(vm, nanoseconds, Duration::from_nanos))
        .add("interrupt0", interrupt)
        // Later releases refuse these too.
        .any_descriptor("stop0|suspend0|resume0", |vm| {
            vm.permit("Thread.stop, suspend or resume")?;
            Err(vm.throw("java/lang/UnsupportedOperationException", "refjvm does not stop, suspend or resume threads"))
        })
        .add("holdsLock", |vm: &mut Vm, object: Reference| {
            vm.monitor(object).is_some_and(|locked| locked.owner == vm.locking_thread())
        })
        .add("getThreads|getAllThreads", |vm: &mut Vm| vm.reference_array("java/lang/Thread", &vm.thread_objects()))
        .add("getStackTrace0", stack_trace)
        .add("dumpThreads", |vm: &mut Vm, threads: Reference| {
            let traces = vm
                .components(threads)
                .into_iter()
                .map(|thread| stack_trace(vm, thread))
                .collect::<Completion<Vec<_>>>()?;
            vm.reference_array("[Ljava/lang/StackTraceElement;", &traces)
        })
        .add("scopedValueCache", |vm: &mut Vm| vm.threads.this().scoped_value_cache)
        .add("setScopedValueCache", |vm: &mut Vm, cache: Option<Reference>| {
            vm.threads.this().scoped_value_cache = cache.unwrap_or_default()
        })
        .add("findScopedValueBindings", scoped_value_bindings)
        .add("getNextThreadIdOffset", next_thread_id_address);
    registry.class("jdk/internal/misc/Unsafe").add("park", park).add(
        "unpark",
        |vm: &mut Vm, _: Reference, thread: Option<Reference>| {
            if let Some(thread) = thread.and_then(|thread| vm.thread_of(thread)) {
                vm.threads[thread].has_permit = true;
                vm.threads.wake_all(Awaited::Permit(thread));
            }
        },
    );
}

fn sleep(vm: &mut Vm, amount: i64, unit: fn(u64) -> Duration) -> Completion {
    let time = unit(amount.try_into().map_err(|_| vm.throw(ILLEGAL_ARGUMENT, "timeout value is negative"))?);
    vm.check_interrupt(Some("sleep interrupted"))?;
    vm.block_as(Status::Sleeping, Awaited::Time(vm.threads.current), Some(time))?;
    vm.check_interrupt(Some("sleep interrupted"))
}

fn park(vm: &mut Vm, _: Reference, is_absolute: bool, time: i64) -> Completion {
    let timeout = match is_absolute {
        true => Some(Duration::from_millis(time.max(0) as u64).saturating_sub(vm.host.wall_time())),
        false => (time != 0).then(|| Duration::from_nanos(time.max(0) as u64)),
    };
    vm.with_spare_carrier(|vm| {
        if !vm.threads.this().has_permit && !vm.is_interrupted() {
            let status = if timeout.is_some() { Status::TimedParked } else { Status::Parked };
            vm.block_as(status, Awaited::Permit(vm.threads.current), timeout)?;
        }
        vm.threads.this().has_permit = false;
        Ok(())
    })
}

/// The library has set the thread's `interrupted` field.
fn interrupt(vm: &mut Vm, this: Reference) {
    let Some(thread) = vm.thread_of(this) else { return };
    if let Some(Awaited::Notification(_) | Awaited::Permit(_) | Awaited::Time(_)) = vm.threads[thread].awaiting {
        vm.threads[thread].was_woken_by_interrupt = true;
        vm.threads.wake(thread);
    }
}

/// Null for a thread that is not alive, and for a virtual thread that is not mounted.
fn stack_trace(vm: &mut Vm, object: Reference) -> Completion<Reference> {
    let is_virtual = !object.is_null() && vm.is_instance_of(object, "java/lang/VirtualThread");
    let carrier = if is_virtual { vm.get(object, "carrierThread") } else { object };
    let Some(thread) = carrier.non_null().and_then(|carrier| vm.thread_of(carrier)) else { return Ok(Reference::NULL) };
    let frames = &vm.stack_of(thread).frames;
    let frames = match vm.natives.continuations.floor(thread) {
        Some(floor) if is_virtual => &frames[floor..],
        None if is_virtual => return Ok(Reference::NULL),
        // The frame beneath the floor is `enterSpecial`, which HotSpot hides.
        floor => &frames[..floor.map_or(frames.len(), |floor| floor - 1)],
    };
    vm.stack_trace_elements(&backtrace::visible(frames, vm.options.flags.max_stack_trace_depth).collect::<Vec<_>>())
}

/// The bindings that the nearest `runWith` on the stack was given.
fn scoped_value_bindings(vm: &mut Vm) -> Option<Reference> {
    let mut frames = vm.stack.frames.iter().rev().filter(|frame| {
        let (method, declared) = (frame.routine.method, vm.area.method(frame.routine.method));
        let is_in = |name: &[u8]| vm.area.is_bootstrap_class(method.class, name);
        declared.name() == b"runWith" && (is_in(b"java/lang/Thread") || is_in(b"java/lang/ScopedValue$Carrier"))
    });
    frames.find_map(|frame| Reference::from_slot(vm.stack.slots[frame.base as usize + 1]).non_null())
}

/// The library counts thread identifiers in memory of the JVM's.
fn next_thread_id_address(vm: &mut Vm) -> Completion<i64> {
    if let Some(address) = vm.natives.next_thread_id {
        return Ok(address);
    }
    // The first thread has an identifier of its own, which depends on the release.
    let first: i64 = if vm.release() >= 25 { 4 } else { 2 };
    let block = crate::machine::native_memory::Block::Allocated { bytes: first.to_le_bytes().into(), start: 0 };
    let address = vm.native_memory.insert(block).ok_or_else(|| vm.out_of_memory("native memory"))?;
    Ok(*vm.natives.next_thread_id.insert(address))
}
