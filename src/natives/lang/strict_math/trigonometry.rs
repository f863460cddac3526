//! Sine, cosine and tangent, as polynomials on an angle of at most π/4 that is given in two parts.

use std::f64::consts::FRAC_PI_4;

use super::reduction::{Angle, reduce};
use super::{horner, rank};

const SINE: [f64; 6] = [
    -0.16666666666666632,
    0.00833333333332249,
    -0.0001984126982985795,
    2.7557313707070068e-06,
    -2.5050760253406863e-08,
    1.58969099521155e-10,
];
const COSINE: [f64; 6] = [
    0.0416666666666666,
    -0.001388888888887411,
    2.480158728947673e-05,
    -2.7557314351390663e-07,
    2.087572321298175e-09,
    -1.1359647557788195e-11,
];
/// The coefficient of the cube, and then those of the higher odd powers, dealt alternately into two series.
const TANGENT_CUBE: f64 = 0.3333333333333341;
const TANGENT: [[f64; 6]; 2] = [
    [
        0.13333333333320124,
        0.021869488294859542,
        0.0035920791075913124,
        0.0005880412408202641,
        7.817944429395571e-05,
        -1.8558637485527546e-05,
    ],
    [
        0.05396825397622605,
        0.0088632398235993,
        0.0014562094543252903,
        0.0002464631348184699,
        7.140724913826082e-05,
        2.590730518636337e-05,
    ],
];

/// The sine of `x` plus `quarter_turns` right angles.
pub fn sine(x: f64, quarter_turns: i32) -> f64 {
    let Some((turns, angle)) = reduce(x) else { return f64::NAN };
    let turns = turns + quarter_turns;
    let magnitude = if turns & 1 == 0 { small_sine(angle, angle.head != x) } else { small_cosine(angle) };
    if turns & 2 == 0 { magnitude } else { -magnitude }
}

fn small_sine(Angle { head, tail }: Angle, was_reduced: bool) -> f64 {
    let square = head * head;
    let (cube, higher) = (square * head, horner(square, &SINE[1..]));
    match was_reduced {
        _ if rank(head) < 0x3e40_0000 => head,
        false => head + cube * (SINE[0] + square * higher),
        true => head - ((square * (0.5 * tail - cube * higher) - tail) - cube * SINE[0]),
    }
}

fn small_cosine(Angle { head, tail }: Angle) -> f64 {
    // An exact part of half the square is taken from 1 first, which keeps the error of the subtraction small.
    let exact = match rank(head) {
        ..0x3e40_0000 => return 1.0,
        0x3e40_0000..0x3fd3_3333 => 0.0,
        0x3fd3_3333..=0x3fe9_0000 => 0.25 * shorten(head.abs()),
        _ => 0.28125,
    };
    let square = head * head;
    (1.0 - exact) - ((0.5 * square - exact) - (square * (square * horner(square, &COSINE)) - head * tail))
}

pub fn tangent(x: f64) -> f64 {
    let Some((turns, Angle { head, tail })) = reduce(x) else { return f64::NAN };
    let is_cotangent = turns & 1 != 0;
    if rank(head) < 0x3e30_0000 {
        return if is_cotangent { negative_reciprocal(head, tail) } else { head };
    }
    if rank(head) < 0x3fe5_9428 {
        let excess = tangent_excess(head, tail);
        return if is_cotangent { negative_reciprocal(head, excess) } else { head + excess };
    }
    // Close to π/4, the tangent of the distance from it is more exact.
    let distance = (FRAC_PI_4 - head.abs()) + (3.061616997868383e-17 - tail * head.signum());
    let (excess, unit) = (tangent_excess(distance, 0.0), if is_cotangent { -1.0 } else { 1.0 });
    let near = distance + excess;
    head.signum() * (unit - 2.0 * (distance - (near * near / (near + unit) - excess)))
}

/// By how much the tangent of `head + tail` exceeds `head`.
fn tangent_excess(head: f64, tail: f64) -> f64 {
    let square = head * head;
    let [first, second] = TANGENT.map(|series| horner(square * square, &series));
    let cube = square * head;
    tail + square * (cube * (first + square * second) + tail) + TANGENT_CUBE * cube
}

/// -1 / (`head` + `tail`), with the first quotient's error put right.
fn negative_reciprocal(head: f64, tail: f64) -> f64 {
    let (divisor, quotient) = (shorten(head + tail), -1.0 / (head + tail));
    let (short, lost) = (shorten(quotient), tail - (divisor - head));
    short + quotient * ((1.0 + short * divisor) + short * lost)
}

/// `x` without its lower 32 bits, so that products of two are exact.
fn shorten(x: f64) -> f64 {
    f64::from_bits(x.to_bits() >> 32 << 32)
}
