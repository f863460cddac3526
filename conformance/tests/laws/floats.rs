//! §6.5 on `float` and `double`: each result is the exact one, rounded to nearest.

use quickcheck::{Arbitrary, Gen};
use refjvm_spec::ch2_structure::Value;
use refjvm_spec::ch6_instructions::arithmetic::*;
use refjvm_spec::ch6_instructions::conversions::*;

use crate::exact::{self, DOUBLE, FLOAT, Format, Number};
use crate::holds;
use crate::operands::{Bits, Stack, result};

type Instruction = fn(&mut Stack);

/// The parts of a value of either format. Its exponent is often at an end of the range, or where integers are.
#[derive(Clone, Copy, Debug)]
struct Parts {
    is_negative: bool,
    /// Which part of the range, and how far into it.
    exponent: (u8, u16),
    fraction: Bits,
}

impl Arbitrary for Parts {
    fn arbitrary(source: &mut Gen) -> Parts {
        let (is_negative, exponent, fraction) = Arbitrary::arbitrary(source);
        Parts { is_negative, exponent, fraction }
    }
}

impl Parts {
    fn bits(self, Format(n, k): Format) -> u64 {
        let (highest, offset) = ((1 << k) - 1, u64::from(self.exponent.1));
        let exponent = match self.exponent.0 % 6 {
            0 => offset % 2,
            1 => highest - offset % 2,
            2 => offset & highest,
            // The ends of the range of `float`.
            3 if k > 8 => highest / 2 + [127, 128][offset as usize % 2] - offset / 2 % 2 * (253 + offset / 4 % 27),
            _ => highest / 2 - 2 + offset % 68,
        };
        (u64::from(self.is_negative) << k | exponent) << (n - 1) | (self.fraction.0 % (1 << (n - 1)))
    }

    fn float(self) -> (Value, Number) {
        (f32::from_bits(self.bits(FLOAT) as u32).into(), FLOAT.decode(self.bits(FLOAT)))
    }

    fn double(self) -> (Value, Number) {
        (f64::from_bits(self.bits(DOUBLE)).into(), DOUBLE.decode(self.bits(DOUBLE)))
    }
}

fn assert_float(instruction: Instruction, operands: &[Value], exact: Number) {
    assert_eq!(FLOAT.decode(result::<f32>(instruction, operands).to_bits().into()), FLOAT.round(exact));
}

fn assert_double(instruction: Instruction, operands: &[Value], exact: Number) {
    assert_eq!(DOUBLE.decode(result::<f64>(instruction, operands).to_bits()), DOUBLE.round(exact));
}

macro_rules! laws {
    ($format:ident $assert:ident: $add:ident $sub:ident $mul:ident $div:ident $rem:ident $neg:ident
        $cmpl:ident $cmpg:ident $to_int:ident $to_long:ident $of_int:ident $of_long:ident) => {
        mod $format {
            use super::*;

            #[test]
            fn arithmetic_is_exact_and_then_rounded() {
                fn law(x: Parts, y: Parts) {
                    let ((first, a), (second, b)) = (x.$format(), y.$format());
                    $assert($add, &[first, second], exact::sum(a, b));
                    $assert($sub, &[first, second], exact::sum(a, exact::negation(b)));
                    $assert($mul, &[first, second], exact::product(a, b));
                    $assert($div, &[first, second], exact::quotient(a, b));
                    $assert($rem, &[first, second], exact::remainder(a, b));
                    $assert($neg, &[first], exact::negation(a));
                }
                holds(law as fn(_, _));
            }

            #[test]
            fn the_two_comparisons_differ_only_on_nan() {
                fn law(x: Parts, y: Parts) {
                    for ((first, a), (second, b)) in [(x.$format(), y.$format()), (x.$format(), x.$format())] {
                        assert_eq!(result::<i32>($cmpl, &[first, second]), exact::order(a, b).unwrap_or(-1));
                        assert_eq!(result::<i32>($cmpg, &[first, second]), exact::order(a, b).unwrap_or(1));
                    }
                }
                holds(law as fn(_, _));
            }

            #[test]
            fn conversion_to_an_integer_truncates_and_saturates() {
                fn law(x: Parts) {
                    let (value, a) = x.$format();
                    assert_eq!(i128::from(result::<i32>($to_int, &[value])), exact::to_integer(a, 32));
                    assert_eq!(i128::from(result::<i64>($to_long, &[value])), exact::to_integer(a, 64));
                }
                holds(law as fn(_));
            }

            #[test]
            fn conversion_from_an_integer_rounds_once() {
                fn law(x: Bits) {
                    let (int, long) = (x.0 as i32, x.0 as i64);
                    $assert($of_int, &[int.into()], exact::of_integer(int.into()));
                    $assert($of_long, &[long.into()], exact::of_integer(long));
                }
                holds(law as fn(_));
            }
        }
    };
}

laws!(float assert_float: fadd fsub fmul fdiv frem fneg fcmpl fcmpg f2i f2l i2f l2f);
laws!(double assert_double: dadd dsub dmul ddiv drem dneg dcmpl dcmpg d2i d2l i2d l2d);

#[test]
fn conversion_between_the_formats_rounds_to_nearest() {
    fn law(x: Parts) {
        assert_double(f2d, &[x.float().0], x.float().1);
        assert_float(d2f, &[x.double().0], x.double().1);
    }
    holds(law as fn(_));
}
