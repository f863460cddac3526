//! The conversion instructions. Those from an integer to a floating-point type first break a false dependency.

pub use refjvm_spec::ch6_instructions::conversions::*;
use refjvm_spec::ch6_instructions::{Operands, conversions};

macro_rules! conversions_to_floating_point {
    ($($name:ident)*) => {$(
        #[inline(always)]
        pub fn $name(m: &mut impl Operands) {
            clear_result_register();
            conversions::$name(m);
        }
    )*};
}

conversions_to_floating_point!(i2f i2d l2f l2d);

/// `cvtsi2sd` writes only part of its register, and so waits for the latest floating-point result of any handler.
/// The compiler prevents that only if it sees a recent write to the register.
#[inline(always)]
#[allow(unsafe_code)]
fn clear_result_register() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the instruction changes only `xmm0`, which is declared as clobbered.
    unsafe {
        std::arch::asm!("xorps xmm0, xmm0", out("xmm0") _, options(nomem, nostack, preserves_flags));
    }
}
