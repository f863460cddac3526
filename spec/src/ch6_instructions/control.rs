//! §2.11.7, §2.11.8: branches, switches, subroutines and returns. A conditional branch tells whether it is taken.

use super::{Frame, Operands};
use crate::ch2_structure::{Kind, Reference, ReturnAddress, Stored, Value};
use crate::ch7_opcodes::Instruction;

macro_rules! conditions {
    ($($with_zero:ident $with_other:ident $operator:tt,)*) => {$(
        #[inline(always)]
        pub fn $with_zero(m: &mut impl Operands) -> bool {
            m.pop::<i32>() $operator 0
        }

        #[inline(always)]
        pub fn $with_other(m: &mut impl Operands) -> bool {
            let value2: i32 = m.pop();
            let value1: i32 = m.pop();
            value1 $operator value2
        }
    )*};
}

conditions! {
    ifeq if_icmpeq ==,
    ifne if_icmpne !=,
    iflt if_icmplt <,
    ifge if_icmpge >=,
    ifgt if_icmpgt >,
    ifle if_icmple <=,
}

#[inline(always)]
pub fn if_acmpeq(m: &mut impl Operands) -> bool {
    let value2: Reference = m.pop();
    let value1: Reference = m.pop();
    value1 == value2
}

#[inline(always)]
pub fn if_acmpne(m: &mut impl Operands) -> bool {
    !if_acmpeq(m)
}

#[inline(always)]
pub fn ifnull(m: &mut impl Operands) -> bool {
    m.pop::<Reference>().is_null()
}

#[inline(always)]
pub fn ifnonnull(m: &mut impl Operands) -> bool {
    !ifnull(m)
}

/// `tableswitch` and `lookupswitch`: the target that `case` has for the key, or else the default.
#[inline(always)]
pub fn switch<Target>(m: &mut impl Operands, default: Target, case: impl FnOnce(i32) -> Option<Target>) -> Target {
    case(m.pop()).unwrap_or(default)
}

/// `jsr` and `jsr_w`: gives the offset at which execution goes on.
pub fn jsr(m: &mut impl Operands, instruction: &Instruction) -> u32 {
    m.push(ReturnAddress(instruction.offset + instruction.length));
    instruction.target
}

pub fn ret(m: &mut impl Frame<Operand = Value>, index: u16) -> u32 {
    m.local(index, Kind::ReturnAddress).bits as u32
}

/// What the invoker gets from a method whose return type is `T`: `ireturn` narrows the value to that type.
///
/// Before this, each return instruction settles its monitors ([`crate::ch2_structure::monitors::complete_normally`]).
#[inline(always)]
pub fn returned_value<T: Stored>(m: &mut impl Operands) -> T::Loaded {
    T::narrow(m.pop()).to_loaded()
}
