//! The claims about chapters 4 and 6: verified code does not go wrong, and what the verifiers' types obey.

mod agreement;
mod breaches;
mod edges;
mod generated_programs;
mod instructions;
mod order;
mod probe;
mod short_programs;
mod steps;
mod termination;
mod universe;
mod weakening;

use refjvm::conformance::text::assemble_with;
use refjvm_proofs::{Refusal, Verified, Waiver};

use self::universe::WORLD;

/// The class-file versions that select each verifier.
const INFERENCE: u16 = 49;
const TYPE_CHECKING: u16 = 61;
const VERIFIERS: [u16; 2] = [INFERENCE, TYPE_CHECKING];

/// The index of the method under test.
const METHOD: usize = 2;

fn is_full() -> bool {
    crate::bound(false, true)
}

/// The kind of method that the code under test is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Context {
    Static { returns: &'static str },
    Constructor,
}

const VOID: Context = Context::Static { returns: "V" };

/// The text of the class `T`, whose `run` invokes a method with this body. Commas separate its lines too.
fn class(version: impl std::fmt::Display, context: Context, body: &str) -> String {
    let (call, head) = match context {
        Context::Static { returns } => (format!("invokestatic T/test(){returns}"), format!("static test(){returns}")),
        Context::Constructor => ("new T, iconst_0, invokespecial T/<init>(I)V".into(), "<init>(I)V".into()),
    };
    format!(
        ".version {version}, .class public super T, .super p/A, .implements I, .field own I, .field object Ljava/lang/Object;, \
         .method <init>()V, aload_0, invokespecial p/A/<init>()V, return, .end method, \
         .method static run()V, {call}, return, .end method, .method {head}, {body}, .end method"
    )
    .replace(", ", "\n")
}

fn assemble(text: &str) -> Vec<u8> {
    assemble_with(text, &*WORLD).unwrap_or_else(|error| panic!("{error} in\n{text}")).remove(0).bytes
}

fn verify(text: &str, waiver: Waiver) -> Result<Verified<'static>, Refusal> {
    WORLD.verify(&assemble(text), waiver)
}

/// How many programs were tried, how many verified, and how many instructions those executed.
#[derive(Debug, Default)]
struct Tally {
    tried: usize,
    verified: usize,
    steps: usize,
}

impl Tally {
    /// Runs the class if it verifies, and panics if it goes wrong.
    fn check(&mut self, text: &str, fuel: u64) {
        self.tried += 1;
        let Ok(verified) = verify(text, Waiver::NONE) else { return };
        let run = verified.run(fuel);
        assert_eq!(run.fault, None, "in\n{text}");
        (self.verified, self.steps) = (self.verified + 1, self.steps + run.steps.len());
    }
}

/// Every sequence of `length` items.
fn sequences<T: Copy>(items: &[T], length: usize) -> impl Iterator<Item = Vec<T>> {
    let digit = move |number: usize, place| items[number / items.len().pow(place) % items.len()];
    (0..items.len().pow(length as u32))
        .map(move |number| (0..length as u32).map(|place| digit(number, place)).collect())
}
