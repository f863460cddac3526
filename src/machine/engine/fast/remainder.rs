//! The common case of `frem` and `drem`, without the bit-by-bit division of `fmod`.

use refjvm_spec::ch2_structure::Computational;
use refjvm_spec::ch6_instructions::Operands;

/// Every integer up to this one is a `double`.
const MAX_EXACT_INTEGER: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

#[inline(always)]
pub fn frem(m: &mut impl Operands) {
    // The remainder of two floats is a float, so the narrowing is exact.
    apply_binary(m, |dividend: f32, divisor| {
        compute_remainder(dividend.into(), divisor.into()).map_or_else(|| dividend % divisor, |result| result as f32)
    });
}

#[inline(always)]
pub fn drem(m: &mut impl Operands) {
    apply_binary(m, |dividend, divisor| compute_remainder(dividend, divisor).unwrap_or_else(|| dividend % divisor));
}

#[inline(always)]
fn apply_binary<T: Computational>(m: &mut impl Operands, operation: impl Fn(T, T) -> T) {
    let divisor = m.pop();
    let dividend = m.pop();
    m.push(operation(dividend, divisor));
}

/// Returns `dividend % divisor` if the divisor is finite and the quotient is below [`MAX_EXACT_INTEGER`].
#[inline(always)]
fn compute_remainder(dividend: f64, divisor: f64) -> Option<f64> {
    let (magnitude, modulus) = (dividend.abs(), divisor.abs());
    let quotient = magnitude / modulus;
    (quotient < MAX_EXACT_INTEGER && modulus.is_finite()).then(|| {
        // Rounding makes the integer quotient too large by at most 1. In both cases the difference is a multiple of
        // the modulus's unit in the last place and no larger than the modulus, so the fused operation is exact.
        let difference = (quotient as i64 as f64).mul_add(-modulus, magnitude);
        (if difference < 0.0 { difference + modulus } else { difference }).copysign(dividend)
    })
}

#[cfg(test)]
mod tests {
    use super::compute_remainder;

    #[test]
    fn the_result_is_that_of_the_remainder_operator() {
        let (mut random, mut computed_count) = (fastrand::Rng::with_seed(1), 0);
        let edges = [0.0, -0.0, 1.0, 0.1, 5e-324, f64::MIN_POSITIVE, f64::MAX, f64::INFINITY, f64::NAN];
        let mut pairs: Vec<_> = edges.iter().flat_map(|&dividend| edges.map(|divisor| (dividend, divisor))).collect();
        for _ in 0..50_000 {
            let divisor = f64::from_bits(random.u64(..) >> [0, 0, 12][random.usize(..3)]);
            let multiple = divisor * (random.i64(..) >> random.u32(8..64)) as f64;
            let dividends = [multiple, multiple.next_down(), multiple.next_up(), multiple * random.f64()];
            pairs.extend(dividends.map(|dividend| (dividend, divisor)));
        }
        for (dividend, divisor) in pairs {
            let Some(actual) = compute_remainder(dividend, divisor) else { continue };
            assert_eq!(actual.to_bits(), (dividend % divisor).to_bits(), "{dividend:e} % {divisor:e}");
            computed_count += 1;
        }
        assert!(computed_count > 150_000);
    }
}
