//! §6.5 on `int` and `long`: each result is the low bits of the mathematical one.

use refjvm_spec::ErrorClass::ArithmeticException;
use refjvm_spec::ch2_structure::Value;
use refjvm_spec::ch6_instructions::arithmetic::*;
use refjvm_spec::ch6_instructions::control::*;
use refjvm_spec::ch6_instructions::conversions::*;

use crate::holds;
use crate::operands::{Bits, attempt, is_taken, result};

/// The number that the low `width` bits of `value` stand for in two's complement.
fn wrap(value: i128, width: u32) -> i128 {
    let half = 1 << (width - 1);
    (value + half).rem_euclid(2 * half) - half
}

/// The number whose each bit is `combine` of the two operands' bits.
fn bitwise(a: i128, b: i128, combine: fn(i128, i128) -> i128) -> i128 {
    let bit = |value: i128, at: u32| value.div_euclid(2i128.pow(at)).rem_euclid(2);
    (0..64).map(|at| combine(bit(a, at), bit(b, at)) << at).sum()
}

macro_rules! laws {
    ($module:ident $type:ty: $add:ident $sub:ident $mul:ident $div:ident $rem:ident $neg:ident
        $shl:ident $shr:ident $ushr:ident $and:ident $or:ident $xor:ident) => {
        mod $module {
            use super::*;

            fn operands(x: Bits, y: Bits) -> ([Value; 2], i128, i128) {
                let (a, b) = (x.0 as $type, y.0 as $type);
                ([a.into(), b.into()], a.into(), b.into())
            }

            fn assert_wraps(found: $type, exact: i128) {
                assert_eq!(i128::from(found), wrap(exact, <$type>::BITS));
            }

            #[test]
            fn sums_and_products_wrap() {
                fn law(x: Bits, y: Bits) {
                    let (both, a, b) = operands(x, y);
                    assert_wraps(result($add, &both), a + b);
                    assert_wraps(result($sub, &both), a - b);
                    assert_wraps(result($mul, &both), a * b);
                    assert_wraps(result($neg, &both[..1]), -a);
                }
                holds(law as fn(_, _));
            }

            #[test]
            fn division_rounds_towards_zero_and_throws_only_for_zero() {
                fn law(x: Bits, y: Bits) {
                    let (both, a, b) = operands(x, y);
                    let (quotient, remainder) = (attempt($div, &both), attempt($rem, &both));
                    if b == 0 {
                        return assert_eq!([quotient, remainder], [Err(ArithmeticException); 2]);
                    }
                    let exact = a.signum() * b.signum() * (a.abs() / b.abs());
                    assert_wraps(quotient.unwrap(), exact);
                    assert_wraps(remainder.unwrap(), a - exact * b);
                }
                holds(law as fn(_, _));
            }

            #[test]
            fn shifts_use_only_the_low_bits_of_the_distance() {
                fn law(x: Bits, y: Bits) {
                    let ([value, _], a, _) = operands(x, y);
                    let (distance, width) = (y.0 as i32, <$type>::BITS);
                    let (both, power) = ([value, distance.into()], 2i128.pow(distance.rem_euclid(width as i32) as u32));
                    assert_wraps(result($shl, &both), a * power);
                    assert_wraps(result($shr, &both), a.div_euclid(power));
                    assert_wraps(result($ushr, &both), a.rem_euclid(2i128.pow(width)) / power);
                }
                holds(law as fn(_, _));
            }

            #[test]
            fn logic_goes_bit_by_bit() {
                fn law(x: Bits, y: Bits) {
                    let (both, a, b) = operands(x, y);
                    assert_wraps(result($and, &both), bitwise(a, b, i128::min));
                    assert_wraps(result($or, &both), bitwise(a, b, i128::max));
                    assert_wraps(result($xor, &both), bitwise(a, b, |p, q| (p + q) % 2));
                }
                holds(law as fn(_, _));
            }
        }
    };
}

laws!(int i32: iadd isub imul idiv irem ineg ishl ishr iushr iand ior ixor);
laws!(long i64: ladd lsub lmul ldiv lrem lneg lshl lshr lushr land lor lxor);

#[test]
fn narrowing_keeps_the_low_bits_and_widening_the_value() {
    fn law(x: Bits) {
        let (long, int) = (x.0 as i64, x.0 as i32);
        let narrowed = |instruction: fn(&mut _)| i128::from(result::<i32>(instruction, &[int.into()]));
        assert_eq!(i128::from(result::<i32>(l2i, &[long.into()])), wrap(long.into(), 32));
        assert_eq!(result::<i64>(i2l, &[int.into()]), i64::from(int));
        assert_eq!(narrowed(i2b), wrap(int.into(), 8));
        assert_eq!(narrowed(i2s), wrap(int.into(), 16));
        assert_eq!(narrowed(i2c), i128::from(int).rem_euclid(1 << 16));
    }
    holds(law as fn(_));
}

#[test]
fn comparisons_are_signed_and_never_overflow() {
    fn law(x: Bits, y: Bits) {
        let sign = |a: i64, b: i64| (i128::from(a) - i128::from(b)).signum() as i32;
        let (a, b) = (x.0 as i64, y.0 as i64);
        assert_eq!(result::<i32>(lcmp, &[a.into(), b.into()]), sign(a, b));
        let (a, b) = (x.0 as i32, y.0 as i32);
        type Branch = fn(&mut crate::operands::Stack) -> bool;
        let conditions: [(Branch, Branch, &[i32]); 6] = [
            (ifeq, if_icmpeq, &[0]),
            (ifne, if_icmpne, &[-1, 1]),
            (iflt, if_icmplt, &[-1]),
            (ifle, if_icmple, &[-1, 0]),
            (ifgt, if_icmpgt, &[1]),
            (ifge, if_icmpge, &[0, 1]),
        ];
        for (with_zero, with_other, signs) in conditions {
            assert_eq!(is_taken(with_zero, &[a.into()]), signs.contains(&sign(a.into(), 0)));
            assert_eq!(is_taken(with_other, &[a.into(), b.into()]), signs.contains(&sign(a.into(), b.into())));
        }
    }
    holds(law as fn(_, _));
}
