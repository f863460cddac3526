//! The inputs of every command, the text format, mutants, `explain` and the pages.

#[path = "../browser/mod.rs"]
mod browser;
mod commands;
mod examples;
mod explain;
mod format;
mod inputs;
mod pages;
mod round_trip;

use refjvm::conformance::test_jdks;
use refjvm::sources::Jdk;

fn jdk(release: u16) -> Jdk {
    Jdk::open(&test_jdks::home(release)).unwrap()
}
