//! The oracle, the generators, the embedded core, and the commands that check other JVMs.

mod attribution;
mod commands;
mod core;
mod departures;
mod handles;
mod open_questions;
mod readings;
mod shrinking;
mod steps;
mod subjects;
mod unspecified;
mod user_cases;
mod verdicts;

use std::path::{Path, PathBuf};
use std::time::Duration;

use refjvm::conformance::generate::{Family, Source};
use refjvm::conformance::jvm::CommandLine;
use refjvm::conformance::subject::Subject;
use refjvm::conformance::test_jdks;
use refjvm::oracle::Oracle;
use refjvm::sources::Jdk;

const ON_CORE: Oracle = Oracle::ON_CORE;

fn with_jdk(release: u16) -> Oracle {
    Oracle { jdk: Some(Jdk::open(&test_jdks::home(release)).unwrap()), ..Oracle::default() }
}

fn hotspot(release: u16) -> Subject {
    Subject::jvm(CommandLine::of(&test_jdks::java(release)), Duration::from_secs(60), true).unwrap()
}

fn source(family: Family) -> Source {
    Source { families: vec![family], seed: 0, corpus: Default::default() }
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
