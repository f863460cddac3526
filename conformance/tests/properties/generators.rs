//! What the generators reach, as the reference sees it.

use std::collections::BTreeSet;

use arbitrary::Unstructured;
use refjvm_conformance::generate::{self, Family, case_of, format, verifier};
use refjvm_conformance::verdict::RulesMet;
use refjvm_conformance::{Ending, Reference};
use refjvm_spec::Rule;
use refjvm_spec::ch7_opcodes::Opcode;

use crate::{ON_CORE, source};

#[test]
fn no_input_gives_a_case_that_breaks_nothing() {
    for family in Family::ALL.into_iter().filter(|&family| family != Family::Mutants) {
        let case = family.generate(&mut Unstructured::new(&[]), &Default::default());
        assert_eq!(ON_CORE.outcomes(&case).permitted[0].ending, Ending::Exit(0), "{family:?}");
    }
}

#[test]
fn each_entry_of_a_catalog_can_break_its_rule() {
    type Draw = fn(&mut Unstructured, &generate::catalog::Entry) -> format::Specimen;
    let mut idle = Vec::new();
    for (catalog, draw) in
        [(&*format::CATALOG, format::Specimen::of_entry as Draw), (&*verifier::CATALOG, verifier::of_entry)]
    {
        for entry in catalog {
            let case = |index| case_of(&draw(&mut Unstructured::new(&generate::entropy(0, index)), entry));
            let breaks_it = |index| ON_CORE.rules_met(&case(index)).is_some_and(|met| met.failed.contains(entry.rule));
            idle.extend((!(0..400).any(breaks_it)).then_some(entry.rule));
        }
    }
    assert_eq!(idle, [""; 0]);
}

#[test]
fn code_that_is_to_be_run_is_well_typed_and_ends() {
    for index in 0..500 {
        let case = source(Family::Execution).case(index).1;
        let met = ON_CORE.rules_met(&case).unwrap_or_else(|| panic!("it does not end:\n{}", case.to_text()));
        let refusals: Vec<_> = met.failed.iter().filter(|id| id.starts_with("4.")).collect();
        assert!(refusals.is_empty(), "{refusals:?}\n{}", case.to_text());
    }
}

/// `-- --nocapture` prints the figures and the rules that are missed.
#[test]
fn generators_make_nearly_every_rule_hold_and_fail_and_execute_every_opcode() {
    let mut all = RulesMet::default();
    for family in Family::ALL {
        let count = if matches!(family, Family::Format | Family::Verifier) { 5000 } else { 1200 };
        for met in (0..count).filter_map(|index| ON_CORE.rules_met(&source(family).case(index).1)) {
            all.held.extend(met.held);
            all.failed.extend(met.failed);
            all.opcodes.extend(met.opcodes);
        }
    }
    // `verify` declares a few rules of its own, about inputs that it cannot judge.
    let rules: Vec<_> = Rule::all().into_iter().filter(|rule| rule.declared_at.0.starts_with("spec/")).collect();
    let missed: Vec<_> =
        rules.iter().map(|rule| rule.id).filter(|id| !all.held.contains(id) || !all.failed.contains(id)).collect();
    println!("{} of {} rules hold and fail; missed: {missed:?}", rules.len() - missed.len(), rules.len());
    assert!(missed.len() * 100 <= rules.len() * 5, "{missed:?}");
    assert_eq!(all.opcodes, BTreeSet::from_iter(Opcode::ALL.iter().copied()));
}
