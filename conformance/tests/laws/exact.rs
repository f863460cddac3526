//! Floating point as §2.3.2, §2.8 and §6.5 describe it, worked out in integers so that it owes nothing to the host's.

use Number::*;

/// A binary format, by the bits of its significand (N) and of its exponent (K).
#[derive(Clone, Copy)]
pub struct Format(pub i32, pub i32);

pub const FLOAT: Format = Format(24, 8);
pub const DOUBLE: Format = Format(53, 11);

/// The flag is set for a negative sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Nan,
    Infinite(bool),
    /// A magnitude, times two to a power.
    Finite(bool, u128, i32),
}

impl Format {
    /// The power of the least positive value.
    fn least_power(self) -> i32 {
        3 - (1 << (self.1 - 1)) - self.0
    }

    pub fn decode(self, bits: u64) -> Number {
        let (hidden, highest) = (1 << (self.0 - 1), (1 << self.1) - 1);
        let (fraction, exponent) = (u128::from(bits) % hidden, (bits >> (self.0 - 1)) as i32 & highest);
        let is_negative = bits >> (self.0 + self.1 - 1) & 1 == 1;
        match exponent {
            0 => Finite(is_negative, fraction, self.least_power()),
            _ if exponent < highest => Finite(is_negative, hidden + fraction, self.least_power() + exponent - 1),
            _ if fraction == 0 => Infinite(is_negative),
            _ => Nan,
        }
    }

    /// The nearest value, or of two the even one, in the form that [`Format::decode`] gives.
    pub fn round(self, number: Number) -> Number {
        let Finite(is_negative, magnitude, power) = number else { return number };
        let length = magnitude.bit_width() as i32;
        let unit = if length == 0 { i32::MIN } else { power + length - self.0 }.max(self.least_power());
        let units = match unit - power {
            _ if length == 0 => 0,
            dropped @ ..=0 => magnitude << -dropped,
            dropped @ ..128 => {
                let (kept, rest, half) = (magnitude >> dropped, magnitude % (1 << dropped), 1 << (dropped - 1));
                kept + u128::from(rest > half || (rest == half && kept % 2 == 1))
            }
            _ => 0,
        };
        let (units, unit) = if units >> self.0 == 0 { (units, unit) } else { (units / 2, unit + 1) };
        if unit + self.0 > 1 << (self.1 - 1) { Infinite(is_negative) } else { Finite(is_negative, units, unit) }
    }
}

fn signed(is_negative: bool, magnitude: u128) -> i128 {
    if is_negative { -(magnitude as i128) } else { magnitude as i128 }
}

pub fn of_integer(value: i64) -> Number {
    Finite(value < 0, value.unsigned_abs().into(), 0)
}

/// Rounded towards zero, and then brought within `width` bits. NaN gives 0.
pub fn to_integer(number: Number, width: u32) -> i128 {
    let whole = match number {
        Nan => 0,
        Infinite(is_negative) => signed(is_negative, 1 << 64),
        Finite(is_negative, magnitude, power @ 0..) => signed(is_negative, magnitude << power.min(64)),
        Finite(is_negative, magnitude, power) => signed(is_negative, magnitude >> (-power).min(64)),
    };
    whole.clamp(-(1 << (width - 1)), (1 << (width - 1)) - 1)
}

pub fn negation(number: Number) -> Number {
    match number {
        Nan => Nan,
        Infinite(is_negative) => Infinite(!is_negative),
        Finite(is_negative, magnitude, power) => Finite(!is_negative, magnitude, power),
    }
}

pub fn sum(a: Number, b: Number) -> Number {
    match (a, b) {
        (Nan, _) | (_, Nan) => Nan,
        (Infinite(s), Infinite(t)) if s != t => Nan,
        (Infinite(_), _) => a,
        (_, Infinite(_)) => b,
        (Finite(.., e), Finite(.., f)) if e < f => sum(b, a),
        (Finite(s, m, e), Finite(t, n, f)) => {
            // So far below the other's last bit, all that matters of a term is its sign.
            let (n, f) = if e - f > 64 { (n.min(1), e - 64) } else { (n, f) };
            let total = signed(s, m << (e - f)) + signed(t, n);
            Finite(total < 0 || (s && t), total.unsigned_abs(), f)
        }
    }
}

pub fn product(a: Number, b: Number) -> Number {
    match (a, b) {
        (Nan, _) | (_, Nan) | (Infinite(_), Finite(_, 0, _)) | (Finite(_, 0, _), Infinite(_)) => Nan,
        (Finite(s, m, e), Finite(t, n, f)) => Finite(s != t, m * n, e + f),
        (Infinite(s) | Finite(s, ..), Infinite(t) | Finite(t, ..)) => Infinite(s != t),
    }
}

/// Its last bit is set if the quotient goes on, which is enough to round it by.
pub fn quotient(a: Number, b: Number) -> Number {
    match (a, b) {
        (Nan, _) | (_, Nan) | (Infinite(_), Infinite(_)) | (Finite(_, 0, _), Finite(_, 0, _)) => Nan,
        (Infinite(s), Finite(t, ..)) | (Finite(s, ..), Finite(t, 0, _)) => Infinite(s != t),
        (Finite(s, ..), Infinite(t)) => Finite(s != t, 0, 0),
        (Finite(s, m, e), Finite(t, n, f)) => {
            let room = m.leading_zeros() as i32 - 2;
            Finite(s != t, (m << room) / n * 2 + u128::from(!(m << room).is_multiple_of(n)), e - f - room - 1)
        }
    }
}

/// What is left after a division that rounds towards zero.
pub fn remainder(a: Number, b: Number) -> Number {
    match (a, b) {
        (Nan | Infinite(_), _) | (_, Nan | Finite(_, 0, _)) => Nan,
        (_, Infinite(_)) => a,
        (Finite(s, m, e), Finite(_, n, f)) if e < f => Finite(s, m % (n << (f - e).min(64)), e),
        (Finite(s, m, e), Finite(_, n, f)) => Finite(s, (f..e).fold(m % n, |rest, _| rest * 2 % n), f),
    }
}

/// -1, 0 or 1; none if they are unordered.
pub fn order(a: Number, b: Number) -> Option<i32> {
    match sum(a, negation(b)) {
        Nan => (a != Nan && b != Nan).then_some(0),
        Finite(_, 0, _) => Some(0),
        Infinite(is_less) | Finite(is_less, ..) => Some(if is_less { -1 } else { 1 }),
    }
}
