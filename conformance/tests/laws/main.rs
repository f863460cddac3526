//! Laws of small values, with the JVMS's text as the source of every expected result. They need no JDK.
//!
//! `CASES=10000000` makes each run longer, and `SEED=7` draws other values.

mod exact;
mod floats;
mod integers;
mod operands;
mod spelling;

use quickcheck::{Gen, QuickCheck, Testable};

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn holds(law: impl Testable) {
    let (cases, source) = (setting("CASES", 20_000), Gen::from_size_and_seed(12, setting("SEED", 0)));
    QuickCheck::new().rng(source).tests(cases).max_tests(cases).quickcheck(law);
}
