//! §2.11.3: arithmetic, shifts, bitwise operations and comparisons.
//!
//! Integer results wrap. Rust's `f32` and `f64` operators are IEEE 754's with rounding to nearest, and its `%`
//! truncates, as §2.8 requires.

use std::cmp::Ordering;

use super::Operands;
use crate::ch2_structure::{Completion, Computational, Detail, Enforcer};
use crate::rule;

rule!(
    DIVISOR_IS_NOT_ZERO,
    "6.5/division-by-zero",
    ArithmeticException,
    "The divisor of idiv, irem, ldiv or lrem is not zero."
);

/// Defines instructions that pop their operands, the last one first, and push one result.
macro_rules! computations {
    ($($name:ident($($operand:ident: $type:ty),+) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        pub fn $name(m: &mut impl Operands) {
            computations!(@pop m $($operand: $type),+);
            m.push::<$result>($body);
        }
    )*};
    (@pop $m:ident $first:ident: $type:ty $(, $second:ident: $second_type:ty)?) => {
        $(let $second: $second_type = $m.pop();)?
        let $first: $type = $m.pop();
    };
}
pub(super) use computations;

computations! {
    iadd(value1: i32, value2: i32) -> i32 = value1.wrapping_add(value2);
    ladd(value1: i64, value2: i64) -> i64 = value1.wrapping_add(value2);
    fadd(value1: f32, value2: f32) -> f32 = value1 + value2;
    dadd(value1: f64, value2: f64) -> f64 = value1 + value2;

    isub(value1: i32, value2: i32) -> i32 = value1.wrapping_sub(value2);
    lsub(value1: i64, value2: i64) -> i64 = value1.wrapping_sub(value2);
    fsub(value1: f32, value2: f32) -> f32 = value1 - value2;
    dsub(value1: f64, value2: f64) -> f64 = value1 - value2;

    imul(value1: i32, value2: i32) -> i32 = value1.wrapping_mul(value2);
    lmul(value1: i64, value2: i64) -> i64 = value1.wrapping_mul(value2);
    fmul(value1: f32, value2: f32) -> f32 = value1 * value2;
    dmul(value1: f64, value2: f64) -> f64 = value1 * value2;

    fdiv(value1: f32, value2: f32) -> f32 = value1 / value2;
    ddiv(value1: f64, value2: f64) -> f64 = value1 / value2;
    frem(value1: f32, value2: f32) -> f32 = value1 % value2;
    drem(value1: f64, value2: f64) -> f64 = value1 % value2;

    ineg(value: i32) -> i32 = value.wrapping_neg();
    lneg(value: i64) -> i64 = value.wrapping_neg();
    fneg(value: f32) -> f32 = -value;
    dneg(value: f64) -> f64 = -value;

    ishl(value1: i32, value2: i32) -> i32 = value1 << (value2 & 0x1f);
    lshl(value1: i64, value2: i32) -> i64 = value1 << (value2 & 0x3f);
    ishr(value1: i32, value2: i32) -> i32 = value1 >> (value2 & 0x1f);
    lshr(value1: i64, value2: i32) -> i64 = value1 >> (value2 & 0x3f);
    iushr(value1: i32, value2: i32) -> i32 = (value1 as u32 >> (value2 & 0x1f)) as i32;
    lushr(value1: i64, value2: i32) -> i64 = (value1 as u64 >> (value2 & 0x3f)) as i64;

    iand(value1: i32, value2: i32) -> i32 = value1 & value2;
    land(value1: i64, value2: i64) -> i64 = value1 & value2;
    ior(value1: i32, value2: i32) -> i32 = value1 | value2;
    lor(value1: i64, value2: i64) -> i64 = value1 | value2;
    ixor(value1: i32, value2: i32) -> i32 = value1 ^ value2;
    lxor(value1: i64, value2: i64) -> i64 = value1 ^ value2;

    lcmp(value1: i64, value2: i64) -> i32 = value1.cmp(&value2) as i32;
    fcmpl(value1: f32, value2: f32) -> i32 = compare(value1, value2, Ordering::Less);
    fcmpg(value1: f32, value2: f32) -> i32 = compare(value1, value2, Ordering::Greater);
    dcmpl(value1: f64, value2: f64) -> i32 = compare(value1, value2, Ordering::Less);
    dcmpg(value1: f64, value2: f64) -> i32 = compare(value1, value2, Ordering::Greater);
}

#[inline(always)]
fn compare<T: PartialOrd>(value1: T, value2: T, if_nan: Ordering) -> i32 {
    value1.partial_cmp(&value2).unwrap_or(if_nan) as i32
}

/// Rounds towards zero. The least `int` divided by -1 overflows to itself.
#[inline(always)]
pub fn idiv(m: &mut (impl Operands + Enforcer)) -> Completion {
    divide(m, i32::wrapping_div)
}

#[inline(always)]
pub fn ldiv(m: &mut (impl Operands + Enforcer)) -> Completion {
    divide(m, i64::wrapping_div)
}

/// The result has the sign of the dividend.
#[inline(always)]
pub fn irem(m: &mut (impl Operands + Enforcer)) -> Completion {
    divide(m, i32::wrapping_rem)
}

#[inline(always)]
pub fn lrem(m: &mut (impl Operands + Enforcer)) -> Completion {
    divide(m, i64::wrapping_rem)
}

#[inline(always)]
fn divide<T>(m: &mut (impl Operands + Enforcer), operation: impl FnOnce(T, T) -> T) -> Completion
where
    T: Computational + PartialEq + From<i8>,
{
    let value2: T = m.pop();
    let value1: T = m.pop();
    m.require(DIVISOR_IS_NOT_ZERO, value2 != T::from(0), Detail::None)?;
    m.push(operation(value1, value2));
    Ok(())
}
