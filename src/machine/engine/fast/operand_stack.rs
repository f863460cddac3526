//! The operand stack at translation time. It says where each value is, so most moves never happen.
//!
//! Each position of the stack has a slot of its own. An operand may instead be a constant, be in a local variable, or
//! be in the own slot of an operand beneath it, until something is about to change that.

use refjvm_spec::ch2_structure::{Kind, Value};
use refjvm_spec::ch6_instructions::Frame;

use super::code::Op;
use super::cpu::INTERPRET;
use super::operations;
use super::view::{IMMEDIATE, Mode};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Slot(u16),
    Constant(u64),
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub kind: Kind,
    pub place: Place,
    /// Its own slot, once it has been pushed.
    pub own: u16,
}

pub struct Emitter {
    pub ops: Vec<Op>,
    pub offsets: Vec<u16>,
    /// The offset of the instruction being translated.
    pub offset: u16,
    pub operands: Vec<Operand>,
    /// The first slot above the operands.
    pub top: u16,
    max_locals: u16,
    /// The first slot above the deepest operand stack, which is spare.
    limit: u16,
    /// The slot whose value is in the accumulator.
    pub accumulated: Option<u16>,
    /// Whether the last operation's result could as well go to another slot.
    can_redirect: bool,
    /// False once the code has done what verified code cannot.
    pub is_sound: bool,
    /// An operation to watch for, and the slots in which operands held references when it was emitted.
    pub watched: Option<(usize, Vec<u16>)>,
}

impl Emitter {
    pub fn new(max_locals: u16, limit: u16, expected_length: usize) -> Emitter {
        let mut emitter = Emitter {
            ops: Vec::with_capacity(expected_length),
            offsets: Vec::with_capacity(expected_length),
            offset: 0,
            operands: Vec::new(),
            top: max_locals,
            max_locals,
            limit,
            accumulated: None,
            can_redirect: false,
            is_sound: true,
            watched: None,
        };
        // Every operation that runs has one before it.
        emitter.emit(Op::new(INTERPRET), &[]);
        emitter
    }

    /// Adds an operation that leaves the accumulator alone. `popped` are its operands.
    pub fn emit(&mut self, op: Op, popped: &[Operand]) {
        if let Some((watched, references)) = &mut self.watched
            && *watched == self.ops.len()
        {
            let held = self.operands.iter().chain(popped).filter(|operand| operand.kind == Kind::Reference);
            references
                .extend(held.filter(|operand| operand.place == Place::Slot(operand.own)).map(|operand| operand.own));
        }
        self.ops.push(Op { result: self.accumulated.unwrap_or(0), ..op });
        self.offsets.push(self.offset);
        self.can_redirect = false;
    }

    /// Adds an operation that writes `slot`.
    pub fn emit_into(&mut self, slot: u16, op: Op, popped: &[Operand]) {
        self.accumulated = Some(slot);
        self.emit(op, popped);
    }

    /// Adds an operation and pushes its result, if it has one.
    pub fn emit_pushing(&mut self, result: Option<Kind>, op: Op, popped: &[Operand]) {
        let Some(kind) = result else { return self.emit(op, popped) };
        self.emit_into(self.top, op, popped);
        self.push_operand(Operand { kind, place: Place::Slot(self.top), own: 0 });
        self.can_redirect = true;
    }

    /// Pops `count` operands, at most three, into an operation. Each is in a slot, unless `may_be_immediate` accepts
    /// the last.
    pub fn pop_into_op(&mut self, count: usize, may_be_immediate: impl Fn(u64) -> bool) -> (Op, [Operand; 3]) {
        let mut op = Op { count: count as u16, ..Op::new(INTERPRET) };
        let mut popped = [Operand { kind: Kind::Int, place: Place::Constant(0), own: 0 }; 3];
        let Some(first) = self.operands.len().checked_sub(count) else {
            self.is_sound = false;
            return (op, popped);
        };
        for at in first..first + count {
            match self.operands[at].place {
                Place::Constant(bits) if at + 1 == first + count && may_be_immediate(bits) => {
                    (op.wide, op.mode) = (bits, IMMEDIATE)
                }
                Place::Constant(_) => self.settle(at),
                Place::Slot(_) => {}
            }
        }
        for at in (0..count).rev() {
            popped[at] = self.pop_operand();
            if let Place::Slot(slot) = popped[at].place {
                op.operands[at] = slot;
                if Some(slot) == self.accumulated && op.mode & !IMMEDIATE == 0 {
                    op.mode |= at as Mode + 1;
                }
            }
        }
        (op, popped)
    }

    fn copy(&mut self, from: Place, to: u16, popped: &[Operand]) {
        let with = |mode| Op::new(operations::copy(mode));
        let op = match from {
            Place::Slot(slot) => Op { operands: [slot, 0, 0], ..with(Mode::from(Some(slot) == self.accumulated)) },
            Place::Constant(bits) => Op { wide: bits, ..with(IMMEDIATE) },
        };
        self.emit_into(to, op, popped);
    }

    /// Puts an operand in its own slot.
    pub fn settle(&mut self, at: usize) {
        let Operand { place, own, .. } = self.operands[at];
        if place != Place::Slot(own) {
            self.copy(place, own, &[]);
            self.operands[at].place = Place::Slot(own);
        }
    }

    /// Puts the operands beneath the top `spared` in their own slots, as the target of a jump expects.
    pub fn settle_all_but(&mut self, spared: usize) {
        (0..self.operands.len().saturating_sub(spared)).for_each(|at| self.settle(at));
    }

    /// Gives the operands that are in a local variable their own copies, before it changes.
    pub fn release_local(&mut self, index: u16, kind: Kind, popped: &[Operand]) {
        let written = index..index.saturating_add(kind.category() as u16);
        for at in 0..self.operands.len() {
            let Operand { place, own, .. } = self.operands[at];
            if matches!(place, Place::Slot(slot) if written.contains(&slot)) {
                self.copy(place, own, popped);
                self.operands[at].place = Place::Slot(own);
            }
        }
    }

    /// After a shuffle, moves each operand that is in a stack slot which may be overwritten before it is used.
    pub fn stabilize(&mut self) {
        // No shuffle reaches further down.
        let shuffled = self.operands.len().saturating_sub(6)..self.operands.len();
        loop {
            let is_kept =
                |slot| self.operands.iter().any(|owner| owner.own == slot && owner.place == Place::Slot(slot));
            let is_unstable = |at: &usize| match self.operands[*at] {
                Operand { place: Place::Slot(slot), own, .. } => {
                    slot >= self.max_locals && (slot > own || !is_kept(slot))
                }
                _ => false,
            };
            let unstable: Vec<_> = shuffled.clone().filter(is_unstable).collect();
            let Some(&first) = unstable.first() else { return };
            let is_free =
                |slot| self.operands[shuffled.clone()].iter().all(|operand| operand.place != Place::Slot(slot));
            let movable = unstable.iter().map(|&at| self.operands[at]).find(|operand| is_free(operand.own));
            // A cycle is broken through the spare slot.
            let (from, to) =
                movable.map_or((self.operands[first].place, self.limit), |operand| (operand.place, operand.own));
            self.copy(from, to, &[]);
            for at in unstable {
                if self.operands[at].place == from {
                    self.operands[at].place = Place::Slot(to);
                }
            }
        }
    }

    /// Starts code that is reached by a jump, with operands of these kinds in their own slots.
    pub fn restart(&mut self, kinds: &[Kind]) {
        self.operands.clear();
        (self.top, self.accumulated, self.can_redirect) = (self.max_locals, None, false);
        for &kind in kinds {
            self.push_operand(Operand { kind, place: Place::Slot(self.top), own: 0 });
        }
    }

    fn check_local(&mut self, index: u16, kind: Kind) {
        self.is_sound &= usize::from(index) + kind.category() <= usize::from(self.max_locals);
    }
}

impl Frame for Emitter {
    type Operand = Operand;

    fn constant(&mut self, value: Value) -> Operand {
        Operand { kind: value.kind, place: Place::Constant(value.bits), own: 0 }
    }

    fn kind_of(&self, operand: Operand) -> Kind {
        operand.kind
    }

    fn pop_operand(&mut self) -> Operand {
        self.is_sound &= !self.operands.is_empty();
        let operand =
            self.operands.pop().unwrap_or(Operand { kind: Kind::Int, place: Place::Constant(0), own: self.top });
        self.top = operand.own;
        operand
    }

    fn push_operand(&mut self, operand: Operand) {
        self.operands.push(Operand { own: self.top, ..operand });
        self.top += operand.kind.category() as u16;
        // `iinc` borrows two of the spare slots.
        self.is_sound &= self.top <= self.limit + 2;
    }

    fn local(&mut self, index: u16, kind: Kind) -> Operand {
        self.check_local(index, kind);
        Operand { kind, place: Place::Slot(index), own: 0 }
    }

    fn set_local(&mut self, index: u16, kind: Kind, operand: Operand) {
        self.check_local(index, kind);
        self.release_local(index, kind, &[operand]);
        match self.ops.last_mut() {
            Some(last) if self.can_redirect && operand.place == Place::Slot(last.result) => {
                (last.result, self.accumulated, self.can_redirect) = (index, Some(index), false);
                let copies = self.operands.iter_mut().filter(|copy| copy.place == operand.place);
                copies.for_each(|copy| copy.place = Place::Slot(index));
            }
            _ => self.copy(operand.place, index, &[operand]),
        }
    }
}
