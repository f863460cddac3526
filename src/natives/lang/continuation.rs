//! Continuations, on which the library builds virtual threads.
//!
//! A continuation runs on its carrier's stack. It yields by halting the engine, which leaves its frames in place to be
//! moved aside, and goes on when they are put back on top of some thread's stack.

use refjvm_spec::ch2_structure::Thread;
use rustc_hash::FxHashMap;

use crate::machine::engine;
use crate::machine::heap::Space;
use crate::machine::stack::Stack;
use crate::machine::threads::Awaited;
use crate::natives::prelude::*;

const CONTINUATION: &str = "jdk/internal/vm/Continuation";

#[derive(Default)]
pub struct Continuations {
    /// Those that each thread is inside, the outermost first.
    entered: FxHashMap<Thread, Vec<Entered>>,
    suspended: FxHashMap<Reference, Stack>,
}

struct Entered {
    /// The number of frames beneath its own.
    floor: usize,
    /// What [`Stack::nesting`] is while only bytecode lies between its entry and the top of the stack.
    nesting: u32,
    /// How many `Continuation.pin` calls are in force.
    pins: u32,
}

impl Continuations {
    pub fn suspended(&self, continuation: Reference) -> Option<&Stack> {
        self.suspended.get(&continuation)
    }

    /// Where on a carrier's stack the frames of its virtual thread start.
    pub fn floor(&self, carrier: Thread) -> Option<usize> {
        Some(self.entered.get(&carrier)?.first()?.floor)
    }

    pub fn forget_unmarked(&mut self, heap: &Space) {
        self.suspended.retain(|&continuation, _| heap.is_marked(continuation));
        self.entered.retain(|_, entered| !entered.is_empty());
    }
}

pub fn register(registry: &mut Registry) {
    registry.class("jdk/internal/vm/ContinuationSupport").add("isSupported0", |_: &mut Vm| true);
    registry
        .class(CONTINUATION)
        .nothing_to_do("registerNatives")
        .add("enterSpecial", enter)
        .add("doYield", |vm: &mut Vm| reason_to_stay(vm).ok_or(Abrupt::Halt))
        .add("isPinned0", |vm: &mut Vm, _scope: Option<Reference>| reason_to_stay(vm).unwrap_or(0))
        .add("pin", |vm: &mut Vm| entered(vm).last_mut().into_iter().for_each(|innermost| innermost.pins += 1))
        .add("unpin", |vm: &mut Vm| match entered(vm).last_mut() {
            Some(Entered { pins: 0, .. }) => Err(vm.throw("java/lang/IllegalStateException", "Not pinned")),
            Some(innermost) => {
                innermost.pins -= 1;
                Ok(())
            }
            None => Ok(()),
        });
    registry
        .class("java/lang/VirtualThread")
        // These tell agents and the flight recorder, which cannot be there.
        .nothing_to_do(
            "registerNatives|notifyJvmtiStart|notifyJvmtiEnd|notifyJvmtiMount|notifyJvmtiUnmount|notifyJvmtiHideFrames|\
             notifyJvmtiDisableSuspend|postPinnedEvent",
        )
        // A virtual thread that awaits a monitor keeps its carrier, so there is never one to hand back.
        .any_descriptor("takeVirtualThreadListToUnblock", |vm| {
            loop {
                vm.block(Awaited::Time(vm.threads.current), None)?;
            }
        });
}

fn entered(vm: &mut Vm) -> &mut Vec<Entered> {
    vm.natives.continuations.entered.entry(vm.threads.current).or_default()
}

/// The library's code for why the current continuation is pinned to its carrier, if it is.
fn reason_to_stay(vm: &mut Vm) -> Option<i32> {
    const CRITICAL_SECTION: i32 = 2;
    const NATIVE: i32 = 3;
    const MONITOR: i32 = 4;
    let (nesting, deepest_entry) = (vm.stack.nesting, vm.stack.held.last().map_or(0, |held| held.depth as usize));
    match entered(vm).last() {
        Some(innermost) if innermost.pins > 0 => Some(CRITICAL_SECTION),
        Some(innermost) if innermost.nesting == nesting => (deepest_entry > innermost.floor).then_some(MONITOR),
        _ => Some(NATIVE),
    }
}

fn enter(vm: &mut Vm, continuation: Reference, _continues: bool, _is_virtual_thread: bool) -> Completion {
    let (floor, start) = (vm.stack.frames.len(), vm.stack.top());
    let suspended = vm.natives.continuations.suspended.remove(&continuation);
    if let Some(suspended) = &suspended {
        if !vm.stack.restore(suspended) {
            return Err(vm.stack_overflow());
        }
        mark_suspended(vm, continuation, false)?;
    }
    let nesting = vm.stack.nesting + 1;
    entered(vm).push(Entered { floor, nesting, pins: 0 });
    let outcome = match suspended {
        // `doYield` returns 0.
        Some(_) => engine::resume(vm, floor, 0).map(drop),
        None => vm
            .call_static::<i32>(
                CONTINUATION,
                "enter(Ljdk/internal/vm/Continuation;Z)V",
                &[continuation.into(), 0.into()],
            )
            .map(drop),
    };
    entered(vm).pop();
    if outcome != Err(Abrupt::Halt) || vm.ending.is_some() {
        return outcome;
    }
    let suspended = vm.stack.set_aside(floor, start);
    vm.natives.continuations.suspended.insert(continuation, suspended);
    mark_suspended(vm, continuation, true)
}

/// The library takes a continuation to have frames if it has a chunk whose stack pointer is not at its bottom.
fn mark_suspended(vm: &mut Vm, continuation: Reference, is_suspended: bool) -> Completion {
    if vm.get::<Reference>(continuation, "tail").is_null() {
        let class = vm.initialized_class("jdk/internal/vm/StackChunk")?;
        let chunk = vm.instance(class)?;
        vm.set(continuation, "tail", chunk);
    }
    vm.set(vm.get(continuation, "tail"), "bottom", i32::from(is_suspended));
    Ok(())
}
