//! Translated code.

use std::cell::{Cell, RefCell};
use std::ptr::NonNull;

use rustc_hash::FxHashMap;

use super::cpu::Handler;

/// One operation. Slots count from the frame's local variable 0.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Op {
    pub handler: Handler,
    /// A constant, or what linking gave.
    pub wide: u64,
    /// A jump in bytes, or what linking gave.
    pub narrow: u32,
    /// The slot of the result. An operation that has none repeats the slot whose value is in the accumulator.
    pub result: u16,
    /// The slots of the operands, in the order they were pushed. For a call, those of its first arguments.
    pub operands: [u16; 3],
    /// The number of operands. For a call, the number of slots that its arguments fill.
    pub count: u16,
    /// A [`Mode`](super::view::Mode). For a call, the slot at which the callee's frame starts.
    pub mode: u16,
}

impl Op {
    pub const fn new(handler: Handler) -> Op {
        Op { handler, wide: 0, narrow: 0, result: 0, operands: [0; 3], count: 0, mode: 0 }
    }
}

/// Where an operation is. It is never the first of its array, and the array lives as long as its routine.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position(pub(super) NonNull<Op>);

impl Position {
    /// The second of a pair that stands in for a method's code.
    pub(super) fn of_stub(stub: &'static [Op; 2]) -> Position {
        Position(NonNull::new(stub.as_ptr().wrapping_add(1).cast_mut()).expect("it is inside the array"))
    }
}

/// The cases of a switch. A target is a jump in bytes, with the lowest bit set if it goes backward in the bytecode.
pub struct Switch {
    pub default: i32,
    /// The keys in order, unless they count up from `low`.
    pub keys: Box<[i32]>,
    pub low: i32,
    pub targets: Box<[i32]>,
}

pub struct Code {
    pub(super) ops: Box<[Cell<Op>]>,
    /// For each operation, the offset of the instruction that it stems from.
    pub(super) offsets: Box<[u16]>,
    /// Each `handler_pc` with its operation.
    pub(super) handlers: Box<[(u16, u32)]>,
    /// Operations point into this.
    pub(super) _switches: Box<[Switch]>,
    /// The slots that hold references, for each operation at which a collection has found a frame.
    pub(super) references: RefCell<FxHashMap<usize, Box<[u16]>>>,
}

impl Code {
    pub(super) fn position(&self, index: usize) -> Position {
        assert!((1..self.ops.len()).contains(&index));
        Position(
            NonNull::new(self.ops.as_ptr().wrapping_add(index).cast::<Op>().cast_mut())
                .expect("it is inside the array"),
        )
    }

    /// None if the frame has not reached the code yet.
    pub(super) fn index_of(&self, position: Position) -> Option<usize> {
        let index = position.0.addr().get().wrapping_sub(self.ops.as_ptr().addr()) / size_of::<Op>();
        (index < self.ops.len()).then_some(index)
    }

    pub fn offset_at(&self, position: Position) -> u32 {
        self.index_of(position).map_or(0, |index| self.offsets[index].into())
    }

    pub(super) fn handler_position(&self, handler_pc: u16) -> Position {
        let at = self.handlers.binary_search_by_key(&handler_pc, |&(offset, _)| offset);
        self.position(self.handlers[at.expect("every handler is translated")].1 as usize)
    }
}
