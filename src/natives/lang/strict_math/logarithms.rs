//! Logarithms. Each writes its argument as 2^k (1 + f), and expands log(1 + f) in s = f / (2 + f).

use super::{horner, rank};

/// log 2, in a part whose multiples are exact and the rest.
const LN_2: [f64; 2] = [0.6931471803691238, 1.9082149292705877e-10];
const SERIES: [f64; 7] = [
    0.6666666666666735,
    0.3999999999940942,
    0.2857142874366239,
    0.22222198432149784,
    0.1818357216161805,
    0.15313837699209373,
    0.14798198605116586,
];
const FRACTION: i32 = 0xf_ffff;

/// A positive, finite `x` as a power of two and a number from 1 up to 2.
fn split(x: f64) -> (i32, f64) {
    let (half, exponent) = libm::frexp(x);
    (exponent - 1, 2.0 * half)
}

/// k log 2 + f - `deficit`, where `correction` is what f lacks.
fn assemble(k: i32, f: f64, correction: f64, deficit: impl FnOnce(f64) -> f64) -> f64 {
    let k = f64::from(k);
    k * LN_2[0] - (deficit(k * LN_2[1] + correction) - f)
}

pub fn natural(x: f64) -> f64 {
    if !(x > 0.0 && x.is_finite()) {
        return x.ln();
    }
    let (k, scaled) = split(x);
    let leading = rank(scaled) & FRACTION;
    let (k, f) = if leading >= 0x6_a09c { (k + 1, 0.5 * scaled - 1.0) } else { (k, scaled - 1.0) };
    if (leading + 2) & FRACTION < 3 {
        return assemble(k, f, 0.0, |tail| f * f * (0.5 - f * (1.0 / 3.0)) - tail);
    }
    let s = f / (2.0 + f);
    let (square, [a, b, c, d, e, g, h]) = (s * s, SERIES);
    let series =
        square * horner(square * square, &[a, c, e, h]) + square * square * horner(square * square, &[b, d, g]);
    let half_square = 0.5 * f * f;
    match leading {
        0x6_147a..=0x6_b851 => assemble(k, f, 0.0, |tail| half_square - (s * (half_square + series) + tail)),
        _ => assemble(k, f, 0.0, |tail| s * (f - series) - tail),
    }
}

pub fn decimal(x: f64) -> f64 {
    const LOG10_2: [f64; 2] = [0.30102999566361177, 3.694239077158931e-13];
    if !(x > 0.0 && x.is_finite()) {
        return x.ln();
    }
    let (k, scaled) = split(x);
    let (k, scaled) = if k < 0 { (f64::from(k + 1), 0.5 * scaled) } else { (f64::from(k), scaled) };
    k * LOG10_2[1] + std::f64::consts::LOG10_E * natural(scaled) + k * LOG10_2[0]
}

pub fn of_one_plus(x: f64) -> f64 {
    if !(x > -1.0 && x.is_finite()) {
        return x.ln_1p();
    }
    if rank(x) < 0x3e20_0000 {
        return if rank(x) < 0x3c90_0000 { x } else { x - x * x * 0.5 };
    }
    let (mut k, mut f, mut correction, mut is_near_power) = (0, x, 0.0, false);
    if rank(x) >= if x > 0.0 { 0x3fda_827a } else { 0x3fd2_bec4 } {
        let is_huge = rank(x) >= 0x4340_0000;
        let sum = if is_huge { x } else { 1.0 + x };
        let (power, scaled) = split(sum);
        if !is_huge {
            correction = if power > 0 { 1.0 - (sum - x) } else { x - (sum - 1.0) } / sum;
        }
        let leading = rank(scaled) & FRACTION;
        (k, f) = if leading < 0x6_a09e { (power, scaled - 1.0) } else { (power + 1, 0.5 * scaled - 1.0) };
        is_near_power = leading == 0 || leading > FRACTION - 3;
    }
    let (half_square, correction) = (0.5 * f * f, if k == 0 { 0.0 } else { correction });
    if is_near_power {
        return assemble(k, f, correction, |tail| half_square * (1.0 - f * (2.0 / 3.0)) - tail);
    }
    let s = f / (2.0 + f);
    assemble(k, f, correction, |tail| half_square - (s * (half_square + s * s * horner(s * s, &SERIES)) + tail))
}
