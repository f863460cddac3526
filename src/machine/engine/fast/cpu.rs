//! The registers that handlers pass to one another, and all of the engine's unchecked memory access.
//!
//! Nothing here trusts the verifier. Translation checks that each slot that an operation names is inside its frame,
//! that each jump lands on an operation and that control cannot run off the end, and a frame is pushed only where
//! the stack has room for all of it. The heap keeps its own accesses inside it.

#![allow(unsafe_code)]

use std::ptr::NonNull;

use refjvm_spec::ch2_structure::Completion;

use super::code::{Op, Position, Switch};
use crate::machine::Vm;
use crate::machine::routine::RoutineRef;
use crate::machine::stack::Frame;

/// Why the handlers have stopped. Except after `Finished`, the current frame has its position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Resume,
    /// The operation needs the full machine.
    Interpret,
    /// The thread's turn is over.
    Tick,
    /// The stack holds an abrupt completion.
    Abrupt,
    /// The run's first frame has returned. Its result is in its first slot.
    Finished,
}

/// Takes the fields of a [`Cpu`], which then stay in the processor's registers.
pub type Handler = fn(Position, Slots, &mut Vm, u64) -> Exit;

/// The current frame's local variable 0.
#[derive(Clone, Copy)]
pub struct Slots(*mut u64);

pub struct Cpu<'a> {
    pub position: Position,
    slots: Slots,
    pub vm: &'a mut Vm,
    /// A copy of the latest result, which spares its user a wait for memory.
    pub accumulator: u64,
}

/// What an operation does. It moves on to the next, or else names a handler to take over where it stands.
pub trait Step {
    fn run(cpu: &mut Cpu) -> Result<(), Handler>;
}

/// Two operations with one dispatch. The first must lead to the second.
impl<First: Step, Second: Step> Step for (First, Second) {
    #[inline(always)]
    fn run(cpu: &mut Cpu) -> Result<(), Handler> {
        First::run(cpu)?;
        Second::run(cpu)
    }
}

/// The handler of a step. A step must pass no local's address to a function that is not inlined, or else the call
/// here cannot become a jump.
pub fn handler<S: Step>(position: Position, slots: Slots, vm: &mut Vm, accumulator: u64) -> Exit {
    let mut cpu = Cpu { position, slots, vm, accumulator };
    match S::run(&mut cpu) {
        Ok(()) if cfg!(tail_calls) => (cpu.op().handler)(cpu.position, cpu.slots, cpu.vm, cpu.accumulator),
        Ok(()) => leave::<{ Exit::Resume as u8 }>(cpu.position, cpu.slots, cpu.vm, 0),
        Err(detour) => {
            std::hint::cold_path();
            detour(cpu.position, cpu.slots, cpu.vm, cpu.accumulator)
        }
    }
}

#[cfg_attr(tail_calls, inline(never))]
fn leave<const EXIT: u8>(position: Position, _: Slots, vm: &mut Vm, _: u64) -> Exit {
    vm.stack.frame_mut().position = Some(position);
    // Were the result known, callers would return it themselves and so could not jump here.
    std::hint::black_box([Exit::Resume, Exit::Interpret, Exit::Tick, Exit::Abrupt][usize::from(EXIT)])
}

pub const INTERPRET: Handler = leave::<{ Exit::Interpret as u8 }>;
pub const TICK: Handler = leave::<{ Exit::Tick as u8 }>;
const ABRUPT: Handler = |_, _, _, _| Exit::Abrupt;
const FINISHED: Handler = |_, _, _, _| Exit::Finished;

/// Goes on from the position of the current frame.
#[inline]
pub fn resume(vm: &mut Vm) -> Exit {
    loop {
        let position = vm.frame().position.expect("the frame is this engine's");
        let mut cpu = Cpu { position, slots: Slots(std::ptr::null_mut()), vm, accumulator: 0 };
        cpu.reload();
        let exit = (cpu.op().handler)(position, cpu.slots, cpu.vm, cpu.accumulator);
        if cfg!(tail_calls) || exit != Exit::Resume {
            return exit;
        }
    }
}

impl Position {
    #[inline(always)]
    pub fn op(self) -> Op {
        // SAFETY: a position is that of a live operation, and nothing holds a reference to one.
        unsafe { self.0.read() }
    }

    #[inline(always)]
    fn moved(self, bytes: isize) -> Position {
        // SAFETY: callers move only to the previous operation, the next or the target of a jump, which all exist.
        Position(unsafe { self.0.byte_offset(bytes) })
    }

    #[inline(always)]
    pub fn next(self) -> Position {
        self.moved(size_of::<Op>() as isize)
    }

    /// Changes an operation of translated code.
    pub fn patch(self, op: Op) {
        // SAFETY: translated operations are in cells, and stubs, which are not, have nothing to link.
        unsafe { self.0.write(op) }
    }
}

impl Cpu<'_> {
    #[inline(always)]
    pub fn op(&self) -> Op {
        self.position.op()
    }

    #[inline(always)]
    pub fn get(&self, slot: u16) -> u64 {
        // SAFETY: the slot is inside the frame, which is inside the stack.
        unsafe { self.slots.0.add(slot.into()).read() }
    }

    #[inline(always)]
    pub fn set(&mut self, slot: u16, bits: u64) {
        // SAFETY: as in `get`.
        unsafe { self.slots.0.add(slot.into()).write(bits) }
    }

    #[inline(always)]
    pub fn set_result(&mut self, bits: u64) {
        self.set(self.op().result, bits);
        self.accumulator = bits;
    }

    #[inline(always)]
    pub fn advance(&mut self) -> Result<(), Handler> {
        self.position = self.position.next();
        Ok(())
    }

    /// A jump that goes backward in the bytecode is counted.
    #[inline(always)]
    pub fn jump(&mut self, bytes: i32, is_backward: bool) -> Result<(), Handler> {
        self.position = self.position.moved(bytes as isize);
        if is_backward {
            self.vm.ticks -= 1;
        }
        if is_backward && self.vm.ticks < 0 { Err(TICK) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn switch<'a>(&self) -> &'a Switch {
        // SAFETY: only a switch's handler asks, and its operation points to a table that the code owns.
        unsafe { &*std::ptr::with_exposed_provenance(self.op().wide as usize) }
    }

    /// The routine that a linked call's operation holds.
    #[inline(always)]
    pub fn callee(&self) -> RoutineRef {
        // SAFETY: it is the address of a routine whose class this code keeps loaded, or that an inline cache guards.
        unsafe { RoutineRef::from_address(self.op().wide) }
    }

    #[inline(always)]
    fn frame(&mut self) -> NonNull<Frame> {
        let frames = &mut self.vm.stack.frames;
        // SAFETY: handlers run only while there is a current frame.
        unsafe { NonNull::new_unchecked(frames.as_mut_ptr().add(frames.len() - 1)) }
    }

    #[inline(always)]
    fn current(&mut self) -> &mut Frame {
        // SAFETY: the frame is initialized, and borrowed no longer than the machine.
        unsafe { self.frame().as_mut() }
    }

    #[inline(always)]
    pub fn base(&mut self) -> usize {
        self.current().base as usize
    }

    /// Finds the frame and the accumulator's value again, after the stack may have moved.
    #[inline(always)]
    fn reload(&mut self) {
        let base = self.base();
        self.slots = Slots(self.vm.stack.slots.as_mut_ptr().wrapping_add(base));
        self.accumulator = self.get(self.position.moved(-(size_of::<Op>() as isize)).op().result);
    }

    /// Runs `work` with the full machine, out of line, and tells whether it completed normally.
    #[inline(always)]
    pub fn outside(&mut self, work: impl FnOnce(&mut Vm) -> Completion) -> Result<(), Handler> {
        #[inline(never)]
        fn run(vm: &mut Vm, work: impl FnOnce(&mut Vm) -> Completion) -> bool {
            work(vm).map_err(|abrupt| vm.stack.abrupt = Some(abrupt)).is_ok()
        }
        self.current().position = Some(self.position);
        if !run(self.vm, work) {
            return Err(ABRUPT);
        }
        self.reload();
        Ok(())
    }

    /// Pushes a frame for `routine` at the call's arguments, unless the stack must grow or the turn is over.
    #[inline(always)]
    pub fn enter(&mut self, routine: RoutineRef) -> Result<(), Handler> {
        let (caller, start) = (self.frame(), self.op().mode);
        let base = self.current().base + u32::from(start);
        let (stack, depth) = (&self.vm.stack, self.vm.stack.frames.len());
        if depth == stack.frames.capacity()
            || base as usize + routine.frame_size > stack.slots.len()
            || self.vm.ticks <= 0
        {
            return Err(INTERPRET);
        }
        self.vm.ticks -= 1;
        let entry = routine.entry.get();
        // SAFETY: the vector has room for one more frame, which is written before it is counted.
        unsafe {
            (*caller.as_ptr()).position = Some(self.position);
            caller.add(1).write(Frame { routine, position: Some(entry), base, offset: 0 });
            self.vm.stack.frames.set_len(depth + 1);
        }
        (self.position, self.slots) = (entry, Slots(self.slots.0.wrapping_add(start.into())));
        Ok(())
    }

    /// Pops the current frame, and goes on after the call that made it.
    #[inline(always)]
    pub fn return_to_caller(&mut self, result: Option<u64>) -> Result<(), Handler> {
        let depth = self.vm.stack.frames.len() - 1;
        // SAFETY: there is a current frame, and frames need no dropping.
        unsafe { self.vm.stack.frames.set_len(depth) };
        if depth == self.vm.stack.floor {
            self.set(0, result.unwrap_or(0));
            return Err(FINISHED);
        }
        // SAFETY: every frame above the floor is this engine's, and so has a position.
        self.position = unsafe { self.current().position.unwrap_unchecked() };
        self.slots = Slots(self.slots.0.wrapping_sub(self.op().mode.into()));
        if let Some(bits) = result {
            self.set_result(bits);
        }
        self.advance()
    }
}
