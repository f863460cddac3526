//! §2.11.6: operand stack management.
//!
//! The forms of each instruction differ only in whether two units of depth are one value or two, so each is
//! stated once, in units.

use super::Frame;

pub fn pop(m: &mut impl Frame) {
    take(m, 1);
}

pub fn pop2(m: &mut impl Frame) {
    take(m, 2);
}

pub fn dup(m: &mut impl Frame) {
    duplicate(m, 1, 0);
}

pub fn dup_x1(m: &mut impl Frame) {
    duplicate(m, 1, 1);
}

pub fn dup_x2(m: &mut impl Frame) {
    duplicate(m, 1, 2);
}

pub fn dup2(m: &mut impl Frame) {
    duplicate(m, 2, 0);
}

pub fn dup2_x1(m: &mut impl Frame) {
    duplicate(m, 2, 1);
}

pub fn dup2_x2(m: &mut impl Frame) {
    duplicate(m, 2, 2);
}

pub fn swap(m: &mut impl Frame) {
    let value1 = take(m, 1);
    let value2 = take(m, 1);
    restore(m, value1);
    restore(m, value2);
}

/// Copies the top `units` to beneath the next `beneath` units.
fn duplicate(m: &mut impl Frame, units: usize, beneath: usize) {
    let top = take(m, units);
    let skipped = take(m, beneath);
    restore(m, top);
    restore(m, skipped);
    restore(m, top);
}

/// Pops the values that fill `units` of depth, and gives them in the order that they were pushed.
fn take<F: Frame>(m: &mut F, units: usize) -> [Option<F::Operand>; 2] {
    let upper = (units > 0).then(|| m.pop_operand());
    let lower = upper.is_some_and(|upper| m.kind_of(upper).category() < units).then(|| m.pop_operand());
    [lower, upper]
}

fn restore<F: Frame>(m: &mut F, operands: [Option<F::Operand>; 2]) {
    operands.into_iter().flatten().for_each(|operand| m.push_operand(operand));
}
