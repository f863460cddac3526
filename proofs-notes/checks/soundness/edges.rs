//! progress-and-preservation.md: a frame that flows into a stack map frame, or merges with another, still fits.

use super::probe::{Frame, Handler, Kept, Probe};
use super::steps::FUEL;
use super::universe::{ALL, FEW, Type};
use super::{INFERENCE, TYPE_CHECKING, Tally, class, is_full, sequences};

const THROW: &str = "aconst_null, athrow";

/// Any two types, and any two short lists over a few, as variables and as stacks.
fn pairs() -> Vec<[Frame; 2]> {
    let longest = if is_full() { 3 } else { 2 };
    let few = if is_full() { &FEW[..] } else { &FEW[..5] };
    let lists: Vec<Vec<Type>> = (0..=longest).flat_map(|length| sequences(few, length)).collect();
    let singles: Vec<Vec<Type>> = sequences(&ALL, 1).collect();
    let mut pairs = Vec::new();
    for (one, other) in [singles, lists]
        .iter()
        .flat_map(|all| all.iter().flat_map(move |one| all.iter().map(move |other| (one, other))))
    {
        pairs.push([one, other].map(|locals| Frame { locals: locals.clone(), stack: Vec::new() }));
        pairs.push([one, other].map(|stack| Frame { locals: Vec::new(), stack: stack.clone() }));
    }
    pairs
}

/// A method in which the state `from` comes to a stack map frame `to` by `code`.
pub fn flow(from: &Frame, to: &Frame, code: &str) -> String {
    let falls_through = code.ends_with("ifeq Target");
    Probe { target: Some(to.clone()), falls_through, ..Probe::new(TYPE_CHECKING, from.clone(), code) }.text()
}

/// A method in which two paths meet, at the instruction before the last two.
pub fn merge(one: &Frame, other: &Frame) -> String {
    let kept = Kept::by(&[one, other]);
    let (objects, one, other) = (kept.set_up(), one.set_up("One"), other.set_up("Other"));
    let choice = "iconst_2, invokestatic Main/choose(I)I, ifne Else";
    let body = format!("{objects}{choice}, {one}goto Join, Else:, {other}goto Join, Join:, nop, {THROW}");
    class(INFERENCE, kept.context(), &body)
}

pub fn programs() -> impl Iterator<Item = String> {
    let handler = |from: &Frame, caught, frame| {
        Probe { handler: Handler::Stated(caught, frame), ..Probe::new(TYPE_CHECKING, from.clone(), THROW) }.text()
    };
    let of_pair = move |[from, to]: [Frame; 2]| {
        let mut texts = Vec::new();
        if from.exists_at(TYPE_CHECKING) && to.exists_at(TYPE_CHECKING) {
            let jumps =
                ["nop", "goto Target", "iconst_0, ifeq Target", "iconst_0, lookupswitch, 0: Target, default: Target"];
            let is_single = from.locals.len() + from.stack.len() == 1;
            texts.extend(jumps[..if is_single { 4 } else { 2 }].iter().map(|code| flow(&from, &to, code)));
            if to.stack.is_empty() {
                texts.push(handler(&from, "all", Frame { stack: vec![Type("java/lang/Throwable")], ..to.clone() }));
            } else if from.stack.is_empty() || from == to {
                let caught = ["all", "java/lang/RuntimeException", "java/lang/Object", "p/A", "I"];
                texts.extend(caught.map(|caught| handler(&from, caught, to.clone())));
            }
        }
        texts.extend((from.exists_at(INFERENCE) && to.exists_at(INFERENCE)).then(|| merge(&from, &to)));
        texts
    };
    pairs().into_iter().flat_map(of_pair)
}

#[test]
fn a_frame_fits_the_state_that_it_flows_into() {
    let mut tally = Tally::default();
    programs().for_each(|text| tally.check(&text, FUEL));
    println!("{tally:?}");
    assert!(tally.verified > 1000);
}
