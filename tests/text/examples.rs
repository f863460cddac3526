//! The cases that `explain` and the book show: each does what it is shown to do.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use rayon::prelude::*;
use refjvm::conformance::jvm::{CommandLine, Launcher};
use refjvm::conformance::{Case, Ending, Jvm, Observation, Reference, Verdict, test_jdks, text};
use refjvm::departures::{Departure, Like};
use refjvm::explain::Duty;
use refjvm::explain::cases::{Cases, Example, Language};
use refjvm::oracle::Oracle;
use refjvm::sources::{ClassPath, Jdk};
use refjvm::spec::{Binds, Rule};
use refjvm::verify::{self, Options, Verifier};

use crate::commands::outcome;

static JDK: LazyLock<Jdk> = LazyLock::new(|| crate::jdk(25));

fn assert_none(problems: Vec<String>) {
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}

fn on_hotspot(case: &Case) -> Observation {
    Launcher { command: CommandLine::of(&test_jdks::java(25)), time_limit: Duration::from_secs(300) }.run(case).unwrap()
}

/// What is wrong with the cases of `rule`, if anything is.
fn problem(rule: &'static Rule, cases: &Cases) -> Option<String> {
    let [Some(breaking), Some(keeping)] = cases.of(rule.id) else { return Some("it lacks a case".into()) };
    if let Some(seen) = cases.coverage(rule).filter(|seen| *seen != [true, true]) {
        return Some(format!("seen to fail and to hold: {seen:?}"));
    }
    match (&breaking.file, breaking.language) {
        (Some(_), _) => problem_with_classes(rule, [breaking, keeping]),
        (None, Language::Shell) => problem_with_commands(rule, [breaking, keeping]),
        (None, _) => problem_with_programs(rule, [breaking, keeping]),
    }
}

/// Taken out of their file, the classes must still be all that they need.
fn problem_with_classes(rule: &Rule, [breaking, keeping]: [Example; 2]) -> Option<String> {
    let check = |example: &Example, like| {
        let (classes, mut path) = (text::assemble(&example.text).unwrap(), ClassPath::new(Some(&JDK)));
        classes.iter().for_each(|class| path.add_class(String::new(), Some(class.name.clone()), class.bytes.clone()));
        let options = Options { lint: true, like, ..Options::default() };
        Verifier::new(&path, Some(&JDK), options).check_bytes(&[&classes[0].bytes]).remove(0)
    };
    let is_broken = |like| check(&breaking, like).findings.iter().any(|finding| finding.rule == rule);
    let is_right = (is_broken(None) || is_broken(Some(Like::HotSpot25)))
        && check(&keeping, None).verdict() == verify::Verdict::Valid;
    (!is_right).then(|| "on their own they do not break it and keep it".into())
}

fn problem_with_commands(rule: &Rule, examples: [Example; 2]) -> Option<String> {
    let [broken, kept] = examples.map(|example| {
        let (folder, home) = (tempfile::tempdir().unwrap(), test_jdks::home(25));
        let ours = Path::new(env!("CARGO_BIN_EXE_refjvm")).parent().unwrap().display();
        let path = format!("{ours}:{}/bin:{}", home.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.current_dir(&folder).env("PATH", path).env("JAVA_HOME", home).args(["-ec", &example.text]);
        outcome(shell)
    });
    (!broken.1.contains(rule.id) || kept.0 != 0).then(|| format!("{:.300} {:.300}, {kept:?}", broken.1, broken.2))
}

fn problem_with_programs(rule: &'static Rule, examples: [Example; 2]) -> Option<String> {
    let [broken, kept] = examples.map(|example| on_hotspot(&example.program(Some(&JDK)).unwrap()));
    let may_differ = rule.binds == Binds::Either || Departure::all().any(|departure| departure.rule == rule);
    // The error that is thrown again is whichever was thrown first.
    let is_thrown = rule.errors.iter().any(|error| broken.stderr.contains(&error.to_string()))
        || (rule.id.ends_with("/failed-before") && broken.ending == Ending::Exit(1));
    (kept.ending != Ending::Exit(0) || !(is_thrown || may_differ)).then(|| format!("HotSpot: {broken:?}, {kept:?}"))
}

#[test]
fn every_rule_has_a_case_that_breaks_it_and_one_that_keeps_it() {
    let cases = Cases::new(Some(&JDK));
    let rules = Rule::all().into_par_iter().with_max_len(1);
    assert_none(rules.filter_map(|rule| Some(format!("{}: {}", rule.id, problem(rule, &cases)?))).collect());
}

#[test]
fn judge_cites_each_duty_for_the_output_that_is_shown_to_break_it() {
    let (cases, oracle) = (Cases::new(None), Oracle { jdk: Some(JDK.clone()), ..Oracle::default() });
    let mut problems = Vec::new();
    for duty in Duty::ALL {
        let verdicts = cases.of(duty.id).map(Option::unwrap).map(|example| {
            let (_, rest) = example.text.split_once("; A JVM prints:")?;
            let line = rest.lines().next()?.trim();
            let output = if line.is_empty() { String::new() } else { format!("{line}\n") };
            Some(oracle.judge(&example.program(None).unwrap(), &Observation::exited(output, 0)))
        });
        match verdicts {
            [Some(Verdict::Forbidden(breach)), Some(Verdict::Permitted)] if breach.cause.rule == duty.id => {}
            [None, None] if ["4.10/answer", "6.3/no-crash"].contains(&duty.id) => {}
            verdicts => problems.push(format!("{}: {verdicts:?}", duty.id)),
        }
    }
    assert_none(problems);
}

#[test]
fn every_departure_has_its_case() {
    let cases = Cases::new(None);
    assert_none(Departure::all().filter(|row| cases.showing(row).is_none()).map(|row| row.id.into()).collect());
}
