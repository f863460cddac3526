//! The natives of JDK 17's `StrictMath`. Later releases have them in Java, which these outrun.
//!
//! Its specification fixes every result to the bit: that of the fdlibm 5.3 algorithms. The `libm` crate descends from
//! those, and serves where it still rounds alike. The order of each operation here matters.

mod logarithms;
mod reduction;
mod trigonometry;

use std::f64::consts::{FRAC_PI_2, PI};

use crate::natives::prelude::*;

pub fn register(registry: &mut Registry) {
    let unary = |function: fn(f64) -> f64| move |_: &mut Vm, x: f64| function(x);
    registry
        .class("java/lang/StrictMath")
        .shortcut("sin", unary(|x| trigonometry::sine(x, 0)))
        .shortcut("cos", unary(|x| trigonometry::sine(x, 1)))
        .shortcut("tan", unary(trigonometry::tangent))
        .shortcut("asin", unary(libm::asin))
        .shortcut("acos", unary(libm::acos))
        .shortcut("atan", unary(libm::atan))
        .shortcut("log", unary(logarithms::natural))
        .shortcut("log10", unary(logarithms::decimal))
        .shortcut("log1p", unary(logarithms::of_one_plus))
        .shortcut("expm1", unary(libm::expm1))
        .shortcut("sinh", unary(sinh))
        .shortcut("cosh", unary(cosh))
        .shortcut("tanh", unary(tanh))
        .shortcut("atan2", |_: &mut Vm, y: f64, x: f64| atan2(y, x))
        .shortcut("IEEEremainder", |_: &mut Vm, x: f64, y: f64| libm::remainder(x, y))
        .shortcut("exp", unary(libm::exp))
        .shortcut("sqrt", unary(f64::sqrt));
}

/// The upper 32 bits of the magnitude of `x`, by which the algorithms choose their ranges.
fn rank(x: f64) -> i32 {
    (x.abs().to_bits() >> 32) as i32
}

/// The polynomial with these coefficients, the constant first, by Horner's rule.
fn horner(x: f64, coefficients: &[f64]) -> f64 {
    coefficients.iter().rev().copied().reduce(|sum, coefficient| coefficient + x * sum).unwrap_or(0.0)
}

fn atan2(y: f64, x: f64) -> f64 {
    const PI_TAIL: f64 = 1.2246467991473532e-16;
    let is_steep = y.is_finite() && x != 0.0 && x.is_finite() && (rank(y) - rank(x)) >> 20 > 60;
    // Only there does fdlibm's reflection into the left half plane round differently.
    if is_steep && x < 0.0 { (PI - (FRAC_PI_2 - PI_TAIL)).copysign(y) } else { libm::atan2(y, x) }
}

/// From here on, `exp(-x)` is lost beside `exp(x)`.
const ONE_SIDED: f64 = 22.0;

/// Half of `exp(x)`, which may be finite although `exp(x)` is not.
fn half_exp(x: f64) -> f64 {
    if rank(x) < 0x4086_2e42 {
        return 0.5 * libm::exp(x);
    }
    let root = libm::exp(0.5 * x);
    0.5 * root * root
}

fn sinh(x: f64) -> f64 {
    let grown = libm::expm1(x.abs());
    let magnitude = match x.abs() {
        tiny if rank(tiny) < 0x3e30_0000 => tiny,
        ..1.0 => 0.5 * (2.0 * grown - grown * grown / (grown + 1.0)),
        ..ONE_SIDED => 0.5 * (grown + grown / (grown + 1.0)),
        large => half_exp(large),
    };
    magnitude.copysign(x)
}

fn cosh(x: f64) -> f64 {
    match x.abs() {
        small if rank(small) < 0x3fd6_2e43 => {
            let grown = libm::expm1(small);
            1.0 + grown * grown / (2.0 * (1.0 + grown))
        }
        middling @ ..ONE_SIDED => 0.5 * libm::exp(middling) + 0.5 / libm::exp(middling),
        large => half_exp(large),
    }
}

fn tanh(x: f64) -> f64 {
    let magnitude = match x.abs() {
        tiny if rank(tiny) < 0x3c80_0000 => tiny,
        small @ ..1.0 => {
            let shrunk = libm::expm1(-2.0 * small);
            -shrunk / (shrunk + 2.0)
        }
        larger => 1.0 - 2.0 / (libm::expm1(2.0 * larger) + 2.0),
    };
    magnitude.copysign(x)
}
