//! §2.11.2: constants, loads and stores. `wide` only widens their operands, so the decoder handles it.

use super::{Frame, stack};
use crate::ch2_structure::{Kind, Reference, Value};
use crate::ch7_opcodes::{Instruction, Opcode};

/// `aconst_null`, the `const` families, `bipush` and `sipush`, and the `ldc` family once its constant is resolved.
pub fn push_constant(m: &mut impl Frame, value: Value) {
    let operand = m.constant(value);
    m.push_operand(operand);
}

pub fn load(m: &mut impl Frame, kind: Kind, index: u16) {
    let value = m.local(index, kind);
    m.push_operand(value);
}

pub fn store(m: &mut impl Frame, kind: Kind, index: u16) {
    let value = m.pop_operand();
    m.set_local(index, kind, value);
}

/// Adds a constant to a local variable. `iadd` performs that instruction; the operands given to it are not counted
/// in `max_stack`.
pub fn iinc<F: Frame>(m: &mut F, index: u16, increment: i32, iadd: impl FnOnce(&mut F)) {
    load(m, Kind::Int, index);
    push_constant(m, increment.into());
    iadd(m);
    store(m, Kind::Int, index);
}

/// What an instruction does, if all it does is move a value between the code, a local variable and the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Constant(Value),
    Load(Kind),
    Store(Kind),
}

impl Move {
    #[inline]
    pub fn of(instruction: &Instruction) -> Option<Move> {
        use Opcode::*;
        let value = instruction.value;
        Some(match instruction.opcode {
            AconstNull => Move::Constant(Reference::NULL.into()),
            IconstM1 | Iconst0 | Iconst1 | Iconst2 | Iconst3 | Iconst4 | Iconst5 | Bipush | Sipush => {
                Move::Constant(value.into())
            }
            Lconst0 | Lconst1 => Move::Constant(i64::from(value).into()),
            Fconst0 | Fconst1 | Fconst2 => Move::Constant((value as f32).into()),
            Dconst0 | Dconst1 => Move::Constant(f64::from(value).into()),
            Iload | Iload0 | Iload1 | Iload2 | Iload3 => Move::Load(Kind::Int),
            Lload | Lload0 | Lload1 | Lload2 | Lload3 => Move::Load(Kind::Long),
            Fload | Fload0 | Fload1 | Fload2 | Fload3 => Move::Load(Kind::Float),
            Dload | Dload0 | Dload1 | Dload2 | Dload3 => Move::Load(Kind::Double),
            Aload | Aload0 | Aload1 | Aload2 | Aload3 => Move::Load(Kind::Reference),
            Istore | Istore0 | Istore1 | Istore2 | Istore3 => Move::Store(Kind::Int),
            Lstore | Lstore0 | Lstore1 | Lstore2 | Lstore3 => Move::Store(Kind::Long),
            Fstore | Fstore0 | Fstore1 | Fstore2 | Fstore3 => Move::Store(Kind::Float),
            Dstore | Dstore0 | Dstore1 | Dstore2 | Dstore3 => Move::Store(Kind::Double),
            Astore | Astore0 | Astore1 | Astore2 | Astore3 => Move::Store(Kind::Reference),
            _ => return None,
        })
    }
}

/// Executes `instruction` if it only moves values, and tells whether it did.
#[inline]
pub fn execute_move(m: &mut impl Frame, instruction: &Instruction) -> bool {
    match (Move::of(instruction), instruction.opcode) {
        (Some(Move::Constant(value)), _) => push_constant(m, value),
        (Some(Move::Load(kind)), _) => load(m, kind, instruction.index),
        (Some(Move::Store(kind)), _) => store(m, kind, instruction.index),
        (None, Opcode::Nop) => {}
        (None, Opcode::Pop) => stack::pop(m),
        (None, Opcode::Pop2) => stack::pop2(m),
        (None, Opcode::Dup) => stack::dup(m),
        (None, Opcode::DupX1) => stack::dup_x1(m),
        (None, Opcode::DupX2) => stack::dup_x2(m),
        (None, Opcode::Dup2) => stack::dup2(m),
        (None, Opcode::Dup2X1) => stack::dup2_x1(m),
        (None, Opcode::Dup2X2) => stack::dup2_x2(m),
        (None, Opcode::Swap) => stack::swap(m),
        (None, _) => return false,
    }
    true
}
