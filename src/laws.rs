//! What must hold of the machine for any case. Tests and fuzz targets share these.

use refjvm_conformance::Case;

use crate::machine::{self, Engine, Isolation, Options, Outcome};
use crate::sources::Jdk;

/// The options of an isolated run of `case`, on the embedded core unless a JDK is given.
pub fn isolated(case: &Case, jdk: Option<&Jdk>, fuel: u64) -> Options {
    let mut options = Options::for_case(jdk.cloned(), case);
    (options.isolation, options.max_heap) = (Some(Isolation { fuel, readable: Vec::new() }), 64 << 20);
    options
}

/// A run on the checked engine, and one on the fast engine.
pub fn on_both_engines(options: impl Fn() -> Options) -> [Outcome; 2] {
    [Engine::Checked, Engine::Fast].map(|engine| machine::run(Options { engine, ..options() }))
}

/// What the engines must agree on: the output, the ending and the thread schedule.
pub fn transcript(outcome: &Outcome) -> String {
    let [stdout, stderr] = [&outcome.stdout, &outcome.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    format!("{stdout}{stderr}[{}; schedule {:x}]", outcome.ending, outcome.schedule)
}
