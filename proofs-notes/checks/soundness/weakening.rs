//! weakening.md: the checks notice the loss of each rule of the verifier that matters to safety.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use refjvm::spec::ch7_opcodes::Opcode;
use refjvm::spec::{Binds, Rule};
use refjvm_proofs::{Fault, Verified, Waiver};

use super::steps::{self, FINDINGS, Findings, explore};
use super::{breaches, edges, short_programs, verify};

/// What running the programs that break one rule has shown, once the rule is waived. The later is the stronger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    /// Another rule refuses them.
    NoneRan,
    Harmless,
    /// The verifier skipped code that then ran.
    Unchecked,
    GoesWrong,
}

fn effect(verified: Verified, fuel: u64) -> Effect {
    match verified.run(fuel).fault {
        None => Effect::Harmless,
        Some(Fault::Unforeseen(_)) => Effect::Unchecked,
        Some(_) => Effect::GoesWrong,
    }
}

/// Waives each rule for each opcode that it refused in some frame.
fn of_steps() -> BTreeMap<(&'static str, Opcode), Effect> {
    let mut effects = BTreeMap::new();
    for Findings { version, instruction, refusals, .. } in &*FINDINGS {
        for &id in refusals {
            let worst = effects.entry((id, instruction.opcode)).or_insert(Effect::NoneRan);
            explore(*version, instruction, Waiver(Rule::by_id(id)), &mut |trial| {
                if *worst < Effect::GoesWrong
                    && let Ok(verified) = trial.verdict
                {
                    *worst = effect(verified, steps::FUEL).max(*worst);
                }
                if *worst == Effect::GoesWrong { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
        }
    }
    effects
}

static OF_STEPS: LazyLock<BTreeMap<(&str, Opcode), Effect>> = LazyLock::new(of_steps);

/// The strongest effect of waiving each rule, over all the programs of all the checks.
fn of_rules() -> BTreeMap<&'static str, Effect> {
    let mut effects = BTreeMap::new();
    for (&(id, _), &effect) in &*OF_STEPS {
        effects.entry(id).and_modify(|worst| *worst = effect.max(*worst)).or_insert(effect);
    }
    let broken = edges::programs().chain(short_programs::programs());
    let broken = broken.filter_map(|text| Some((verify(&text, Waiver::NONE).err()?.rule()?, text)));
    for (rule, text) in breaches::programs().chain(broken) {
        let worst = effects.entry(rule.id).or_insert(Effect::NoneRan);
        if *worst < Effect::GoesWrong
            && let Ok(verified) = verify(&text, Waiver(Some(rule)))
        {
            *worst = effect(verified, short_programs::FUEL).max(*worst);
        }
    }
    effects
}

/// The rules in the table under a heading of the note, each of which has its reason there.
fn listed_under(heading: &str) -> Vec<&'static str> {
    let (_, rest) = include_str!("../../weakening.md").split_once(&format!("\n## {heading}\n")).expect("the heading");
    let rows = rest.lines().take_while(|line| !line.starts_with("## ")).filter_map(|line| line.strip_prefix("| `"));
    rows.flat_map(|row| row.split_once("` | ").expect("a reason").0.split("`, `")).collect()
}

#[test]
fn each_rule_has_a_counterexample_or_a_reason_for_none() {
    let effects = of_rules();
    let lists = [
        ("Rules that safety needs", &[Some(Effect::GoesWrong)][..]),
        ("Rules without which code goes unchecked", &[Some(Effect::Unchecked), Some(Effect::GoesWrong)]),
        ("Rules that safety does not need", &[Some(Effect::Harmless)]),
        ("Rules that a waiver does not remove", &[Some(Effect::NoneRan), None]),
    ];
    let mut listed: Vec<_> = lists
        .iter()
        .flat_map(|&(heading, allowed)| listed_under(heading).into_iter().map(move |id| (id, allowed)))
        .collect();
    // Every check already runs without the rules that a JVM need not enforce.
    let of_verifier = |rule: &&Rule| rule.declared_at.0.contains("verification") && rule.binds == Binds::Jvm;
    let mut wrong = Vec::new();
    for Rule { id, .. } in Rule::all().into_iter().filter(of_verifier) {
        let (effect, place) = (effects.get(id).copied(), listed.iter().position(|(listed, _)| listed == id));
        if !place.is_some_and(|place| listed.remove(place).1.contains(&effect)) {
            wrong.push((id, effect));
        }
    }
    assert_eq!(wrong, [], "weakening.md lists these under the wrong heading, or under none");
    assert_eq!(listed, [], "weakening.md lists these twice, or they are not rules of the verifier");
}

/// One rule, such as `operand-type`, stands for a part of many instructions' type rules.
#[test]
fn a_rule_that_safety_needs_has_a_counterexample_for_each_opcode_that_it_refuses() {
    let needed = listed_under("Rules that safety needs");
    let (shown, unshown): (Vec<_>, Vec<_>) = OF_STEPS
        .iter()
        .filter(|((id, _), _)| needed.contains(id))
        .partition(|(_, effect)| **effect == Effect::GoesWrong);
    println!("{} pairs of a rule and an opcode have a counterexample", shown.len());
    let exceptions = [
        // Linking refuses it, because a constructor is not static.
        ("4.9.1/special-method", Opcode::Invokestatic),
        // The harm takes a second call of the subroutine, as in `breaches`.
        ("4.9.2/jsr-uninitialized", Opcode::Jsr),
        ("4.9.2/jsr-uninitialized", Opcode::JsrW),
    ];
    assert_eq!(unshown.into_iter().map(|(&pair, _)| pair).collect::<Vec<_>>(), exceptions);
}
