//! whole-runs.md: the law of the `soundness` fuzz target, on a fixed series of inputs.

use refjvm::conformance::generate::entropy;
use refjvm_proofs::verified_code_does_not_go_wrong;

use super::{INFERENCE, Tally, VOID, class};

#[test]
fn generated_classes_that_verify_do_not_go_wrong() {
    let count = if super::is_full() { 200_000 } else { 10_000 };
    let runs: Vec<_> = (0..count).filter_map(|index| verified_code_does_not_go_wrong(&entropy(0, index))).collect();
    let steps: usize = runs.iter().map(|run| run.steps.len()).sum();
    println!("{} of {count} classes verify, and take {steps} steps", runs.len());
    assert!(runs.len() as u64 > count / 4 && steps > 20 * runs.len(), "the generator has become too weak");
}

#[test]
fn a_field_called_init_is_no_constructor() {
    let mut tally = Tally::default();
    tally.check(&class(INFERENCE, VOID, "new B, dup, invokespecial B/<init>()V, getfield B/<init> I, return"), 100);
    assert_eq!(tally.verified, 1);
}
