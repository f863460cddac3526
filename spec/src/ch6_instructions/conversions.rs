//! §2.11.4: conversions. Rust's `as` is the JVM's rule in each case: integers truncate or extend, integers and
//! `double`s round to the nearest float, and floats round towards zero, saturate, and turn NaN into 0.

use super::Operands;
use super::arithmetic::computations;

computations! {
    i2l(value: i32) -> i64 = value as i64;
    i2f(value: i32) -> f32 = value as f32;
    i2d(value: i32) -> f64 = value as f64;
    l2i(value: i64) -> i32 = value as i32;
    l2f(value: i64) -> f32 = value as f32;
    l2d(value: i64) -> f64 = value as f64;
    f2i(value: f32) -> i32 = value as i32;
    f2l(value: f32) -> i64 = value as i64;
    f2d(value: f32) -> f64 = value as f64;
    d2i(value: f64) -> i32 = value as i32;
    d2l(value: f64) -> i64 = value as i64;
    d2f(value: f64) -> f32 = value as f32;
    i2b(value: i32) -> i32 = value as i8 as i32;
    i2c(value: i32) -> i32 = value as u16 as i32;
    i2s(value: i32) -> i32 = value as i16 as i32;
}
