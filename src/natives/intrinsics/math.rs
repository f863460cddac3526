//! The methods of `Math` whose results may differ from those of `StrictMath`.
//!
//! `pxfm` rounds correctly. That meets each method's error bound and monotonicity, and gives the same bits on every host.

use crate::natives::prelude::*;
use crate::natives::shortcuts::DECLINED;

pub fn register(registry: &mut Registry) {
    let bind_unary = |function: fn(f64) -> f64| move |_: &mut Vm, x: f64| decline_nan(function(x));
    registry
        .class("java/lang/Math")
        .shortcut("sin", bind_unary(pxfm::f_sin))
        .shortcut("cos", bind_unary(pxfm::f_cos))
        .shortcut("tan", bind_unary(pxfm::f_tan))
        .shortcut("tanh", bind_unary(pxfm::f_tanh))
        .shortcut("exp", bind_unary(pxfm::f_exp))
        .shortcut("log", bind_unary(pxfm::f_log))
        .shortcut("log10", bind_unary(pxfm::f_log10))
        .shortcut("cbrt", bind_unary(pxfm::f_cbrt))
        .shortcut("pow", |_: &mut Vm, base: f64, exponent: f64| match exponent.is_finite() {
            true => decline_nan(pxfm::f_pow(base, exponent)),
            // Java gives NaN for a base of 1 or -1 here, and C gives 1.
            false => Err(DECLINED),
        });
}

/// Leaves it to the class library which NaN is returned.
fn decline_nan(result: f64) -> Completion<f64> {
    if result.is_nan() { Err(DECLINED) } else { Ok(result) }
}
