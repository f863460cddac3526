//! two-verifiers.md: where type checking and type inference must agree, and where they need not.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use refjvm::spec::ch4_class_file::verification::map_frames::LOCALS_FIT;
use refjvm::spec::ch4_class_file::verification::type_rules::RETURNS_INITIALIZED;
use refjvm_proofs::{Refusal, Verified, Waiver};

use self::Difference::*;
use super::probe::Probe;
use super::steps::{Trial, explore, trial};
use super::universe::THIS;
use super::{Context, INFERENCE, METHOD, TYPE_CHECKING, class, instructions, short_programs, verify};

/// The type state at `offset`, in words, without the unusable variables at its end.
fn state(verified: &Verified, offset: u32, first_local: usize) -> Option<(String, String, bool)> {
    let (state, predictions) = (verified.predictions.at(METHOD, offset)?, &verified.predictions);
    let spell = |types: &[_]| types.iter().map(|&held| predictions.spell(held) + " ").collect::<String>();
    Some((spell(&state.locals[first_local..]).trim_end_matches("top ").into(), spell(state.stack), state.this_uninit))
}

/// Why one verifier may accept what the other refuses.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Difference {
    /// The constant or the instruction exists in only one of the two versions.
    Version,
    /// Inference takes an array as any interface.
    ArrayAsInterface,
    /// The stack map frame of a handler keeps an object that the constructor has spoiled. Inference has no such frame.
    SpoiledInFrame,
    /// No stack map frame can say that `this` is uninitialized unless a variable holds it.
    FlagWithoutThis,
}

fn difference(
    checked: &Result<Verified, Refusal>,
    inferred: &Result<Verified, Refusal>,
    text: &str,
) -> Option<Difference> {
    let [checked, inferred] = [checked, inferred].map(|verdict| verdict.as_ref().err());
    Some(match (checked, inferred) {
        (None, None) | (Some(_), Some(_)) => return None,
        (None, Some(Refusal::Invalid(fault)))
            if ["4.4/tag-version", "4.9.1/method-operand"].contains(&fault.rule.id) =>
        {
            Version
        }
        (Some(Refusal::Invalid(fault)), None) => match fault.rule.id {
            "4.9.1/subroutine" => Version,
            "4.10.1.9/operand-type" if fault.message.starts_with("needs I;") && fault.message.ends_with("[]") => {
                ArrayAsInterface
            }
            "4.10.1.4/frame-locals"
                if fault.message.contains("the handler's frame") && fault.message.contains("needs uninitialized") =>
            {
                SpoiledInFrame
            }
            "4.10.1.4/frame-this-uninitialized" => FlagWithoutThis,
            _ => panic!("only inference accepts this, despite: {fault}\n{text}"),
        },
        (checked, inferred) => panic!("type checking gives {checked:?} and inference {inferred:?} for\n{text}"),
    })
}

#[test]
fn an_instruction_has_one_type_rule_in_both() {
    let (mut compared, mut differences) = (0, BTreeSet::new());
    for instruction in instructions::all() {
        explore(TYPE_CHECKING, &instruction, Waiver::NONE, &mut |Trial { probe, offset, verdict: checked }| {
            let old = Probe { version: INFERENCE, ..probe.clone() };
            // The probe's own stack map frame may list more variables than a tight max_locals allows.
            if old.exists() && checked.as_ref().err().and_then(Refusal::rule) != Some(LOCALS_FIT) {
                let inferred = trial(&old, Waiver::NONE).verdict;
                compared += 1;
                differences.extend(difference(&checked, &inferred, &instruction.text));
                if let (Ok(checked), Ok(inferred), true) = (&checked, &inferred, probe.falls_through) {
                    // Only a stack map frame can forget a constructor's two arguments.
                    let first = if probe.frame.holds(THIS) { 2 } else { 0 };
                    let next = (offset + 1..).find(|&next| state(checked, next, 0).is_some()).unwrap();
                    assert_eq!(state(checked, next, first), state(inferred, next, first), "in\n{}", probe.text());
                }
            }
            ControlFlow::Continue(())
        });
    }
    println!("{compared} frames");
    assert_eq!(differences, [Version, ArrayAsInterface, SpoiledInFrame, FlagWithoutThis].into());
}

/// The assembler writes the frames that inference finds. Only inference has the `waiver`.
fn differences_in_short_programs(waiver: Waiver) -> BTreeSet<Difference> {
    let differences = short_programs::with_objects().filter_map(|body| {
        let verdict = |version, waiver| verify(&class(version, Context::Constructor, &body), waiver);
        difference(&verdict(TYPE_CHECKING, Waiver::NONE), &verdict(INFERENCE, waiver), &body)
    });
    differences.collect()
}

#[test]
fn inferred_frames_pass_type_checking() {
    assert_eq!(differences_in_short_programs(Waiver::NONE), [FlagWithoutThis].into());
}

#[test]
#[should_panic(expected = "only inference accepts this")]
fn a_rule_that_one_verifier_waives_gives_a_counterexample() {
    differences_in_short_programs(Waiver(Some(RETURNS_INITIALIZED)));
}
