//! How fast each family is generated and judged on one core, and how much the worker gains over a launch a case.

use std::hint::black_box;
use std::time::Duration;

use refjvm::conformance::generate::{Family, Source};
use refjvm::conformance::jvm::CommandLine;
use refjvm::conformance::subject::{Examiner, Route, Subject};
use refjvm::conformance::{Observation, Reference, test_jdks};
use refjvm::oracle::Oracle;
use rustix::time::{ClockId, clock_gettime};

const CASES: u64 = 5000;
const LAUNCHES: u64 = 40;

/// As in the `refjvm` command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Cases a second by `clock`.
fn rate(clock: ClockId, count: u64, mut each: impl FnMut(u64)) -> f64 {
    let started = clock_gettime(clock);
    (0..count).for_each(&mut each);
    count as f64 / Duration::try_from(clock_gettime(clock) - started).unwrap().as_secs_f64()
}

fn main() {
    let oracle = Oracle::default();
    let subject = Subject::jvm(CommandLine::of(&test_jdks::java(25)), Duration::from_secs(60), true).unwrap();
    let asked: Vec<Family> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    println!("Cases a second. `judge` generates a case and judges a permitted run; it and `generate` count CPU time.");
    println!("The last two check HotSpot 25, by the wall clock.");
    println!("{:10} {:>9} {:>9} {:>9} {:>9}", "family", "generate", "judge", "worker", "launch");
    for family in Family::ALL.into_iter().filter(|family| asked.is_empty() || asked.contains(family)) {
        let source = Source { families: vec![family], seed: 1, corpus: Default::default() };
        let mut examiner = Examiner::new(&subject, &oracle);
        let mut permitted: Vec<(u64, Observation)> = Vec::new();
        let worker = rate(ClockId::Monotonic, CASES, |index| {
            let examination = examiner.examine(&source.case(index).1, Route::Quickest).unwrap();
            permitted.extend(
                (examination.verdict == refjvm::conformance::Verdict::Permitted)
                    .then_some((index, examination.observed)),
            );
        });
        let launch = rate(ClockId::Monotonic, LAUNCHES, |index| {
            drop(examiner.examine(&source.case(index).1, Route::OwnLaunch).unwrap())
        });
        let generate = rate(ClockId::ThreadCPUTime, CASES, |index| drop(black_box(source.case(index))));
        let judge = rate(ClockId::ThreadCPUTime, permitted.len() as u64, |at| {
            let (index, observed) = &permitted[at as usize];
            black_box(oracle.judge(&source.case(*index).1, observed));
        });
        println!("{:10} {generate:9.0} {judge:9.0} {worker:9.0} {launch:9.1}", family.name());
    }
}
