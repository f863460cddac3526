//! assignability.md: type inference ends, by its own measure and not by its limit on work.

use refjvm::spec::ch4_class_file::verification::WITHIN_LIMITS;
use refjvm_proofs::{Verified, Waiver};

use super::{INFERENCE, VOID, class, short_programs, verify};

/// The most times that the verifier came to any one instruction.
fn most_visits(verified: &Verified) -> usize {
    verified.predictions.all().map(|(_, state)| state.visits).max().unwrap_or(0)
}

#[test]
fn inference_ends_on_every_short_program() {
    let verdicts = short_programs::with_subroutines().map(|text| (verify(&text, Waiver::NONE), text));
    let visits = verdicts.map(|(verdict, text)| {
        assert_ne!(verdict.as_ref().err().and_then(|refusal| refusal.rule()), Some(WITHIN_LIMITS), "in\n{text}");
        verdict.as_ref().map_or(0, most_visits)
    });
    let most = visits.max().unwrap_or(0);
    println!("at most {most} visits");
    // Four variables each change at most twice in type and twice in use, and two subroutines leave the list.
    assert!((2..=1 + 4 * 4 + 2).contains(&most));
}

/// A change moves one variable along in each pass, so the passes that the measure allows are all needed.
#[test]
fn a_loop_takes_a_pass_for_each_variable_that_changes() {
    for count in [1, 2, 10, 100] {
        let start: String = (0..count).map(|index| format!("aconst_null, astore {index}, ")).collect();
        let shift: String = (1..count).map(|index| format!("aload {index}, astore {}, ", index - 1)).collect();
        let body = format!("{start}Loop:, {shift}ldc \"\", astore {}, goto Loop", count - 1);
        assert_eq!(most_visits(&verify(&class(INFERENCE, VOID, &body), Waiver::NONE).unwrap()), count + 1);
    }
}
