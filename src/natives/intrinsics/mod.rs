//! Replacements for library methods that HotSpot's interpreter also runs as machine code.

pub mod checksums;
mod math;

use super::prelude::*;

pub fn register(registry: &mut Registry) {
    checksums::register(registry);
    math::register(registry);
}
