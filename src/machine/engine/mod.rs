//! The engines, which run bytecode by calling the functions of chapter 6, and what they share.

mod answers;
mod checked;
pub mod fast;
mod promises;

use refjvm_spec::ch2_structure::exceptions::{self, Search};
use refjvm_spec::ch2_structure::{Abrupt, Completion, Reference, monitors};

pub use answers::{Answers, Selector};

use super::routine::{Body, RoutineRef};
use super::{Engine, Vm};

/// How a run of an engine begins.
#[derive(Clone, Copy)]
enum Start {
    /// The current frame has just been made.
    Enter,
    /// The same, and the invocation has been counted.
    Counted,
    /// The current frame, a native's, returns this.
    Return(u64),
}

/// Runs a method that has bytecode, on the arguments that start at the slot `base`.
pub fn run(vm: &mut Vm, routine: RoutineRef, base: usize) -> Completion<u64> {
    let floor = vm.stack.frames.len();
    vm.push_frame(routine, base)?;
    run_from(vm, floor, Start::Enter)
}

/// Goes on with the frames above `floor`, which a halt in a native method left behind. That method returns `result`.
pub fn resume(vm: &mut Vm, floor: usize, result: u64) -> Completion<u64> {
    run_from(vm, floor, Start::Return(result))
}

/// Runs until only `floor` frames are left.
fn run_from(vm: &mut Vm, floor: usize, start: Start) -> Completion<u64> {
    nested(vm, |vm| match vm.options.engine {
        Engine::Checked => checked::run(vm, floor, start),
        Engine::Fast => fast::run(vm, floor, start),
    })
}

fn nested(vm: &mut Vm, run: impl FnOnce(&mut Vm) -> Completion<u64>) -> Completion<u64> {
    let pins = vm.stack.pins.len();
    vm.stack.nesting += 1;
    let result = run(vm);
    vm.stack.nesting -= 1;
    vm.stack.pins.truncate(pins);
    result
}

/// §2.10: pops frames until one has a handler for `exception`, and gives that handler and the exception.
fn unwind(vm: &mut Vm, floor: usize, mut exception: Reference) -> Completion<(u16, Reference)> {
    while vm.stack.frames.len() > floor {
        let frame = vm.frame();
        vm.pin(exception);
        // A callee may have left anything in its arguments' slots, and finding a handler may collect.
        vm.stack.slots[frame.base as usize + frame.routine.max_locals..frame.end()].fill(0);
        if let (Body::Bytecode { handlers, .. }, Some(offset)) = (&frame.routine.body, frame.bytecode_offset())
            && !(vm.host.is_isolated() && vm.skips(crate::departures::Occasion::HandlerSearch))
        {
            match exceptions::find_handler(vm, frame.routine.method.class, handlers, offset, exception)? {
                Search::Caught { handler_pc, exception } => return Ok((handler_pc, exception)),
                Search::Uncaught(uncaught) => exception = uncaught,
            }
        }
        match monitors::complete_abruptly(vm) {
            Ok(()) => {}
            Err(Abrupt::Throw(replacement)) => exception = replacement,
            Err(Abrupt::Halt) => return Err(Abrupt::Halt),
        }
        vm.stack.frames.pop();
    }
    Err(Abrupt::Throw(exception))
}
