//! Properties against a live HotSpot: on every generated case it does what the JVMS permits, or departs from it in a
//! way that the table lists.

use std::collections::BTreeMap;
use std::time::Duration;

use arbitrary::Unstructured;
use proptest::prelude::*;
use refjvm_conformance::generate::linking::Hierarchy;
use refjvm_conformance::generate::{self, Family};
use refjvm_conformance::jvm::CommandLine;
use refjvm_conformance::subject::{Examiner, Route, Subject};
use refjvm_conformance::{Case, Verdict, test_jdks};

use crate::{ON_CORE, for_all};

/// Gives each case to HotSpot 25, and its model and verdict to `note`.
fn check<Model>(cases: u32, draw: impl Fn(&mut Unstructured) -> (Model, Case), mut note: impl FnMut(Model, &Verdict)) {
    let subject = Subject::jvm(CommandLine::of(&test_jdks::java(25)), Duration::from_secs(60), true).unwrap();
    let (mut examiner, mut counts) = (Examiner::new(&subject, &ON_CORE), BTreeMap::<String, u32>::new());
    let cases = for_all(cases, |u| {
        let (model, case) = draw(u);
        let verdict = examiner.examine(&case, Route::Quickest).unwrap().verdict;
        let kind = match &verdict {
            Verdict::Permitted => Some("permitted".into()),
            Verdict::Inconclusive { .. } => Some("inconclusive".into()),
            Verdict::Forbidden(breach) => breach.cause.departure.clone(),
        };
        prop_assert!(kind.is_some(), "{verdict}\n{}", case.to_text());
        *counts.entry(kind.unwrap_or_default()).or_default() += 1;
        note(model, &verdict);
        Ok(())
    });
    println!("{counts:#?}");
    assert!(counts["permitted"] * 4 > cases * 3, "{counts:?}");
    assert!(counts.get("inconclusive").unwrap_or(&0) * 25 < cases, "{counts:?}");
}

#[test]
fn ten_thousand_call_sites_link_as_chapter_5_says() {
    let mut sites = 0;
    let draw = |u: &mut Unstructured| {
        let hierarchy: Hierarchy = generate::draw(u);
        (hierarchy.sites.len(), hierarchy.into_case())
    };
    check(2400, draw, |count, verdict| sites += if *verdict == Verdict::Permitted { count } else { 0 });
    println!("{sites} call sites agree");
    assert!(sites >= 10_000 || std::env::var_os("CASES").is_some(), "{sites}");
}

fn family(family: Family, cases: u32) {
    check(cases, |u| ((), family.generate(u, &Default::default())), |(), _| {});
}

#[test]
fn format() {
    family(Family::Format, 1000);
}

#[test]
fn verifier() {
    family(Family::Verifier, 600);
}

#[test]
fn loaders() {
    family(Family::Loaders, 150);
}

#[test]
fn execution() {
    family(Family::Execution, 400);
}

#[test]
fn dynamic() {
    family(Family::Dynamic, 200);
}

#[test]
fn mutants() {
    family(Family::Mutants, 400);
}
