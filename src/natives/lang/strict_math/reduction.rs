//! Taking multiples of π/2 out of an angle.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

use super::rank;

/// An angle to more than a double's precision.
#[derive(Clone, Copy)]
pub struct Angle {
    pub head: f64,
    pub tail: f64,
}

/// π/2 in successive pieces of 33 bits, each with all that follows it.
const PIECES: [(f64, f64); 3] = [
    (1.5707963267341256, 6.077100506506192e-11),
    (6.077100506303966e-11, 2.0222662487959506e-21),
    (2.0222662487111665e-21, 8.4784276603689e-32),
];

const DIGIT_BITS: i32 = 24;
const DIGIT: u64 = (1 << DIGIT_BITS) - 1;
/// π/2 in successive pieces of 24 bits.
const SHORT_PIECES: [f64; 5] =
    [1.570796251296997, 7.549789415861596e-08, 5.390302529957765e-15, 3.282003415807913e-22, 1.270655753080676e-29];
/// The digits of 2/π after the point.
const TWO_OVER_PI: [u64; 66] = [
    0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62, 0x95993c, 0x439041, 0xfe5163, 0xabdebb, 0xc561b7,
    0x246e3a, 0x424dd2, 0xe00649, 0x2eea09, 0xd1921c, 0xfe1deb, 0x1cb129, 0xa73ee8, 0x8235f5, 0x2ebb44, 0x84e99c,
    0x7026b4, 0x5f7e41, 0x3991d6, 0x398353, 0x39f49c, 0x845f8b, 0xbdf928, 0x3b1ff8, 0x97ffde, 0x05980f, 0xef2f11,
    0x8b5a0a, 0x6d1f6d, 0x367ecf, 0x27cb09, 0xb74f46, 0x3f669e, 0x5fea2d, 0x7527ba, 0xc7ebe5, 0xf17b3d, 0x0739f7,
    0x8a5292, 0xea6bfb, 0x5fb11f, 0x8d5d08, 0x560330, 0x46fc7b, 0x6babf0, 0xcfbc20, 0x9af436, 0x1da9e3, 0x91615e,
    0xe61b08, 0x659985, 0x5f14a0, 0x68408d, 0xffd880, 0x4d7327, 0x310606, 0x1556ca, 0x73a8c9, 0x60e27b, 0xc08c6b,
];

/// The number of right angles nearest to `x`, of which only the last two bits count, and what is left over.
pub fn reduce(x: f64) -> Option<(i32, Angle)> {
    let (turns, Angle { head, tail }) = match rank(x) {
        ..=0x3fe9_21fb => (0, Angle { head: x.abs(), tail: 0.0 }),
        0x3fe9_21fc..0x4002_d97c => reduce_once(x.abs()),
        0x4002_d97c..=0x4139_21fb => reduce_moderate(x.abs()),
        0x4139_21fc..0x7ff0_0000 => reduce_huge(x.abs()),
        _ => return None,
    };
    let sign = x.signum();
    Some((turns * sign as i32, Angle { head: head * sign, tail: tail * sign }))
}

fn difference(minuend: f64, subtrahend: f64) -> Angle {
    let head = minuend - subtrahend;
    Angle { head, tail: (minuend - head) - subtrahend }
}

fn reduce_once(x: f64) -> (i32, Angle) {
    let rest = x - PIECES[0].0;
    (
        1,
        if rank(x) == rank(FRAC_PI_2) {
            difference(rest - PIECES[1].0, PIECES[1].1)
        } else {
            difference(rest, PIECES[0].1)
        },
    )
}

fn reduce_moderate(x: f64) -> (i32, Angle) {
    let turns = (x * FRAC_2_PI + 0.5).trunc();
    let (mut rest, mut owed) = (x - turns * PIECES[0].0, turns * PIECES[0].1);
    let may_cancel = turns >= 32.0 || rank(x) == rank(turns * FRAC_PI_2);
    // Each further piece is needed only once that many leading bits have cancelled.
    for ((piece, following), tolerated) in PIECES[1..].iter().zip([16, 49]) {
        if !may_cancel || (rank(x) >> 20) - (rank(rest - owed) >> 20) <= tolerated {
            break;
        }
        let step = difference(rest, turns * piece);
        (rest, owed) = (step.head, turns * following - step.tail);
    }
    (turns as i32, difference(rest, owed))
}

/// Payne and Hanek's method: multiplies by just those digits of 2/π that bear on the fraction.
fn reduce_huge(x: f64) -> (i32, Angle) {
    let exponent = (rank(x) >> 20) - 1023 - (DIGIT_BITS - 1);
    let significand = u128::from(x.to_bits() << 11 | 1 << 63) << 8;
    let factors = [2, 1, 0].map(|place| (significand >> (DIGIT_BITS * place)) as u64 & DIGIT);
    let skipped = ((exponent - 3) / DIGIT_BITS).max(0);

    let mut length = 4;
    let (turns, is_over_half, fraction) = loop {
        // Each digit of the product with the power of two that it stands for, the least first.
        let mut carry = 0;
        let product = (-1..=length).rev().map(|place| {
            let term = |(factor, at): (&u64, i32)| Some(factor * TWO_OVER_PI.get((skipped + place - at) as usize)?);
            let sum = carry + if place < 0 { 0 } else { factors.iter().zip(0..).filter_map(term).sum() };
            carry = sum >> DIGIT_BITS;
            (sum & DIGIT, exponent - DIGIT_BITS * (skipped + 1 + place))
        });
        let (turns, is_over_half, fraction) = nearest_integer(product.collect());
        if fraction.len() > 4 {
            break (turns, is_over_half, fraction);
        }
        length += 5 - fraction.len() as i32;
    };

    let column =
        |at: usize| SHORT_PIECES.iter().zip(fraction[..=at].iter().rev()).map(|(piece, digit)| piece * digit).sum();
    let columns: Vec<f64> = (0..fraction.len()).map(column).collect();
    let head: f64 = columns.iter().rev().sum();
    let tail = columns[1..].iter().fold(columns[0] - head, |sum, column| sum + column);
    (turns, if is_over_half { Angle { head: -head, tail: -tail } } else { Angle { head, tail } })
}

/// The last bits of the integer nearest to `digits`, whether it is above them, and the digits of the distance, from
/// the greatest that is not zero.
fn nearest_integer(digits: Vec<(u64, i32)>) -> (i32, bool, Vec<f64>) {
    let bit = |power: i32| {
        let holder = digits.iter().find(|&&(_, lowest)| (0..DIGIT_BITS).contains(&(power - lowest)));
        holder.map_or(0, |(digit, lowest)| (digit >> (power - lowest)) as i32 & 1)
    };
    let is_over_half = bit(-1) == 1;
    let mut carry = 1;
    let distance = digits.iter().map(|&(mut digit, power)| {
        if is_over_half {
            digit = (!digit & DIGIT) + carry;
            carry = digit >> DIGIT_BITS;
        }
        libm::scalbn((digit & ((1 << (-power).clamp(0, DIGIT_BITS)) - 1)) as f64, power)
    });
    let distance: Vec<_> = distance.collect();
    (
        2 * bit(1) + bit(0) + bit(-1),
        is_over_half,
        distance.into_iter().rev().skip_while(|&digit| digit == 0.0).collect(),
    )
}
