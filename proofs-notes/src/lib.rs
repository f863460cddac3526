//! Type soundness as something to run: verify a class, execute it on the checked engine, and compare each frame with
//! the verifier's prediction. The bounded checks and the `soundness` fuzz target share this.

mod ghost;
mod monitor;
mod operands;
mod predictions;
pub mod programs;
mod world;

use std::sync::LazyLock;

use arbitrary::Unstructured;
use refjvm::conformance::mutants::mutate;
use refjvm::conformance::text::disassemble;

pub use monitor::{Fault, Run};
pub use predictions::{Predictions, State, Type};
pub use world::{Refusal, SUBJECT, Verified, Waiver, World};

/// The classes that generated programs use.
pub static WORLD: LazyLock<World> = LazyLock::new(|| World::with(""));

/// Invocations and backward jumps: enough for a few paths through a generated method.
const FUEL: u64 = 24;

/// Draws a class and up to three edits of it from any bytes, and runs it if it verifies. Panics if it goes wrong.
pub fn verified_code_does_not_go_wrong(entropy: &[u8]) -> Option<Run> {
    let u = &mut Unstructured::new(entropy);
    let edits = [0, 0, 0, 1, 1, 1, 2, 3][u.int_in_range(0..=7).unwrap_or(0)];
    // The edits read bytes of their own, so that a change to the program does not shift them.
    let edit_choices = &mut Unstructured::new(u.bytes((12 * edits).min(u.len())).unwrap_or_default());
    let mut class = programs::draw(u, false);
    for _ in 0..edits {
        class = mutate(edit_choices, &class).map_or(class, |mutant| mutant.bytes);
    }
    let run = WORLD.verify(&class, Waiver::NONE).ok()?.run(FUEL);
    if let Some(fault) = &run.fault {
        panic!("{fault}, in\n{}", disassemble(&class));
    }
    Some(run)
}
