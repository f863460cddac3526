//! whole-runs.md: every short program over two alphabets, for what no one instruction shows: subroutines, and
//! uninitialized objects in loops and handlers.

use super::{Context, INFERENCE, Tally, VERIFIERS, VOID, class, is_full, sequences};

/// Invocations and backward jumps. The programs may loop.
pub const FUEL: u64 = 60;

macro_rules! maybe {
    ($label:literal) => {
        concat!("iconst_2, invokestatic Main/choose(I)I, ifne ", $label)
    };
}

const OF_SUBROUTINES: [&str; 12] = [
    "jsr S",
    "jsr R",
    "ret 2",
    "ret 3",
    "fconst_0, fstore_0",
    "lconst_0, lstore_0",
    "iconst_0, istore_1",
    "iload_0, pop",
    maybe!("Main"),
    maybe!("End"),
    maybe!("InS"),
    maybe!("InR"),
];

const OF_OBJECTS: [&str; 10] = [
    "new B, astore_1",
    "aload_1, astore_2",
    "aload_1, invokespecial B/<init>()V",
    "aload_2, invokespecial B/<init>()V",
    "aload_0, invokespecial p/A/<init>()V",
    "aconst_null, astore_0",
    "iconst_2, invokestatic Main/choose(I)I, ifeq Skip#, return, Skip#:",
    maybe!("Label"),
    // A constructor that may fail, under a handler that goes on at the label.
    ".catch all from Try# to Caught# using Caught#, Try#:, aload_1, iconst_2, invokestatic Main/choose(I)I, \
     invokespecial B/<init>(I)V, goto Skip#, Caught#:, pop, goto Label, Skip#:",
    "aload_0, astore_1",
];

fn code(statements: &[&str], first: usize) -> String {
    (first..).zip(statements).map(|(number, statement)| statement.replace('#', &number.to_string()) + ", ").collect()
}

/// The statements are shared among a main part, which calls the subroutine S, and the bodies of S and R.
pub fn with_subroutines() -> impl Iterator<Item = String> {
    let longest = if is_full() { 5 } else { 3 };
    (1..=longest).flat_map(|length| sequences(&OF_SUBROUTINES, length)).flat_map(|all| {
        let (length, calls_r) = (all.len(), all.contains(&"jsr R"));
        let first_call = all.iter().position(|&statement| statement == "jsr S").unwrap_or(length);
        let cuts = (first_call + 1..=length).flat_map(move |s| (if calls_r { s } else { length }..=length).map(move |r| (s, r)));
        cuts.map(move |(s, r)| {
            let [main, s, r] = [&all[..s], &all[s..r], &all[r..]].map(|statements| code(statements, 0));
            let body = format!(
                "iconst_0, istore_0, Main:, {main}End:, return, S:, astore_2, InS:, {s}ret 2, R:, astore_3, InR:, {r}ret 3"
            );
            class(INFERENCE, VOID, &body)
        })
    })
}

/// The bodies of constructors that start with a new object in a variable, and have one label.
pub fn with_objects() -> impl Iterator<Item = String> {
    let longest = if is_full() { 5 } else { 3 };
    (1..=longest).flat_map(|length| sequences(&OF_OBJECTS, length)).flat_map(|all| {
        let jumps = all.iter().any(|statement| statement.contains("Label"));
        (0..=if jumps { all.len() } else { 0 }).map(move |label| {
            let (before, after) = (code(&all[..label], 0), code(&all[label..], label));
            format!("new B, astore_1, {before}Label:, {after}aconst_null, athrow")
        })
    })
}

pub fn programs() -> impl Iterator<Item = String> {
    let objects = with_objects().flat_map(|body| VERIFIERS.map(|version| class(version, Context::Constructor, &body)));
    with_subroutines().chain(objects)
}

#[test]
fn no_short_program_that_verifies_goes_wrong() {
    let mut tally = Tally::default();
    programs().for_each(|text| tally.check(&text, FUEL));
    println!("{tally:?}");
    assert!(tally.verified > 1000);
}
