//! The fast engine. A method is translated on its first invocation into operations whose operands are frame slots.
//!
//! An operation's handler calls the instruction's function in chapter 6 through a [`view`] that cannot throw, link or
//! collect. When any of those is needed the handler gives up, having changed nothing, and [`interpret`] executes the
//! one instruction in full and then gives the operation what was linked.

mod branches;
mod calls;
mod code;
mod conversions;
mod cpu;
mod interpret;
mod operand_stack;
mod operations;
mod references;
mod remainder;
mod translate;
mod view;

use refjvm_spec::ch2_structure::{Abrupt, Completion, Computational};

pub use calls::InlineCaches;
pub use code::{Code, Position};
pub use references::reference_slots;

use super::Start;
use crate::machine::Vm;
use cpu::Exit;

pub(super) fn run(vm: &mut Vm, floor: usize, start: Start) -> Completion<u64> {
    let outer = std::mem::replace(&mut vm.stack.floor, floor);
    let result = run_above_floor(vm, start);
    vm.stack.floor = outer;
    result
}

fn run_above_floor(vm: &mut Vm, start: Start) -> Completion<u64> {
    let (floor, pins) = (vm.stack.floor, vm.stack.pins.len());
    let base = vm.stack.frames[floor].base as usize;
    let mut outcome = match start {
        Start::Enter | Start::Counted => calls::start(vm),
        Start::Return(bits) => {
            calls::prepare_return(vm, bits);
            Ok(())
        }
    };
    loop {
        while let Err(abrupt) = outcome {
            let Abrupt::Throw(exception) = abrupt else { return Err(abrupt) };
            let (handler, exception) = super::unwind(vm, floor, exception)?;
            let frame = vm.stack.frame_mut();
            frame.position = Some(frame.routine.code().handler_position(handler));
            let slot = frame.base as usize + frame.routine.max_locals;
            vm.stack.slots[slot] = exception.to_slot();
            outcome = vm.tick();
        }
        vm.stack.pins.truncate(pins);
        outcome = match cpu::resume(vm) {
            Exit::Resume => Ok(()),
            Exit::Interpret => interpret::current_instruction(vm),
            Exit::Tick => vm.end_quantum(),
            Exit::Abrupt => Err(vm.stack.abrupt.take().expect("the handler has left it")),
            Exit::Finished => return Ok(vm.stack.slots[base]),
        };
    }
}
