//! What the reference must say about any generated case.

use proptest::prelude::*;
use refjvm::oracle::Oracle;
use refjvm_conformance::generate::linking::Hierarchy;
use refjvm_conformance::generate::steering::Steered;
use refjvm_conformance::generate::{self, Family, Source, case_of};
use refjvm_conformance::{Case, Reference, Verdict, text};

use crate::{ON_CORE, for_all};

#[test]
fn each_listed_outcome_is_permitted_and_one_more_line_is_not() {
    for family in Family::ALL {
        for_all(25, |u| {
            let case = family.generate(u, &Default::default());
            let outcomes = ON_CORE.outcomes(&case);
            for mut outcome in outcomes.permitted.into_iter().take(3).filter(|_| outcomes.incomplete.is_none()) {
                prop_assert_eq!(ON_CORE.judge(&case, &outcome), Verdict::Permitted, "{}", case.to_text());
                outcome.stdout.extend(b"more\n");
                prop_assert!(ON_CORE.judge(&case, &outcome).breach().is_some(), "{}", case.to_text());
            }
            Ok(())
        });
    }
}

#[test]
fn a_hierarchy_gives_the_classes_that_its_text_does() {
    for_all(500, |u| {
        let plain: Hierarchy = generate::draw(u);
        let listed =
            |case: Case| Vec::from_iter(case.classes.values().map(|file| text::disassemble_without_pool(file)));
        for hierarchy in [plain.clone().through_handles(), plain] {
            prop_assert_eq!(listed(case_of(&hierarchy)), listed(hierarchy.into_case()));
        }
        Ok(())
    });
}

#[test]
fn steering_breaks_more_rules_and_does_not_depend_on_the_order_of_asking() {
    let source = Source { families: Family::ALL.into(), seed: 0, corpus: Default::default() };
    let steered = || Steered::new(source.clone(), Oracle::default());
    let (forwards, backwards) = (steered(), steered());
    let indices: Vec<u64> = (0..100).map(|place| forwards.index_at(place)).collect();
    assert!((0..100).rev().map(|place| backwards.index_at(place)).eq(indices.iter().rev().copied()));
    let broken = |indices: Vec<u64>| {
        let met = indices.into_iter().filter_map(|index| ON_CORE.rules_met(&source.case(index).1));
        met.flat_map(|met| met.failed).collect::<std::collections::BTreeSet<_>>().len()
    };
    let (with, without) = (broken(indices), broken((0..100).collect()));
    println!("100 cases break {with} rules with steering, and {without} without");
    assert!(with * 2 > without * 3);
}
