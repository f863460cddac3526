//! Properties of the generated cases, against the reference and against a live HotSpot.
//!
//! `CASES=100000` makes each run longer, and `SEED=7` draws other cases.

mod generators;
mod hotspot;
mod reference;

use std::cell::RefCell;

use arbitrary::Unstructured;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use refjvm::oracle::Oracle;
use refjvm_conformance::generate::{ENTROPY_BYTES, Family, Source};

const ON_CORE: Oracle = Oracle::ON_CORE;

fn setting(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn source(family: Family) -> Source {
    Source { families: vec![family], seed: 0, corpus: Default::default() }
}

/// Tries `property` on the bytes from which generators draw, and gives the number of tries.
fn for_all(cases: u32, property: impl FnMut(&mut Unstructured) -> Result<(), TestCaseError>) -> u32 {
    let (cases, rng_seed) = (setting("CASES", cases), RngSeed::Fixed(setting("SEED", 0).into()));
    let mut runner = TestRunner::new(Config { cases, rng_seed, failure_persistence: None, ..Config::default() });
    let (bytes, property) = (prop::collection::vec(any::<u8>(), ENTROPY_BYTES), RefCell::new(property));
    match runner.run(&bytes, |bytes| property.borrow_mut()(&mut Unstructured::new(&bytes))) {
        Ok(()) => cases,
        Err(TestError::Fail(reason, _) | TestError::Abort(reason)) => panic!("{reason}"),
    }
}
