//! assignability.md: the order laws of assignability and merging. The verifier's answers come from small methods.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use refjvm::spec::ch4_class_file::verification::type_checking::FRAME_LOCALS;
use refjvm_proofs::Waiver;

use super::edges::{flow, merge};
use super::probe::Frame;
use super::universe::{A, DOUBLE, FLOAT, INT, LONG, NEW_A, NEW_B, NULL, OBJECT, THIS, TOP, Type};
use super::{INFERENCE, METHOD, VOID, class, is_full, sequences, verify};

const B: Type = Type("B");
const I: Type = Type("I");
const INTS: Type = Type("[I");
const INTERFACES: [&str; 3] = ["I", "java/lang/Cloneable", "java/io/Serializable"];
const CLASSES: [&str; 6] = ["java/lang/Object", "p/A", "B", "T", "java/lang/Throwable", "java/lang/Error"];

/// Each class and interface, and arrays of those and of two primitive types.
static NAMED: LazyLock<Vec<Type>> = LazyLock::new(|| {
    let classes = CLASSES.iter().chain(&INTERFACES).map(|&name| Type(name));
    let elements: Vec<_> = classes.clone().map(Type::descriptor).chain(["I".into(), "B".into()]).collect();
    let of_depth = |depth| elements.iter().map(move |element| Type(("[".repeat(depth) + element).leak()));
    classes.chain((1..=if is_full() { 4 } else { 2 }).flat_map(of_depth)).collect()
});

static TYPES: LazyLock<Vec<Type>> =
    LazyLock::new(|| [&NAMED[..], &[NULL, INT, FLOAT, LONG, DOUBLE, NEW_A, NEW_B, THIS, TOP]].concat());

fn table<T>(types: &[Type], answer: impl Fn(Type, Type) -> T) -> BTreeMap<(Type, Type), T> {
    sequences(types, 2).map(|pair| ((pair[0], pair[1]), answer(pair[0], pair[1]))).collect()
}

/// The variables before it are those that a constructor starts with.
fn in_a_variable(held: Type) -> Frame {
    Frame { locals: vec![TOP, TOP, held], stack: Vec::new() }
}

/// Under type checking: whether a variable of one type may flow into a frame that gives it the other.
fn assignable(from: Type, to: Type) -> bool {
    static TABLE: LazyLock<BTreeMap<(Type, Type), bool>> =
        LazyLock::new(|| table(&TYPES, |from, to| flows(from, to, Waiver::NONE)));
    TABLE[&(from, to)]
}

fn flows(from: Type, to: Type, waiver: Waiver) -> bool {
    verify(&flow(&in_a_variable(from), &in_a_variable(to), "nop"), waiver).is_ok()
}

/// Under inference: whether a value of one class or array type may be stored in a field of the other.
fn storable(from: Type, to: Type) -> bool {
    static TABLE: LazyLock<BTreeMap<(Type, Type), bool>> = LazyLock::new(|| {
        let body = |from: Type, to: Type| format!("{}, putstatic T/f {}, return", from.push(""), to.descriptor());
        table(&NAMED, |from, to| verify(&class(INFERENCE, VOID, &body(from, to)), Waiver::NONE).is_ok())
    });
    TABLE[&(from, to)]
}

/// The type of a variable where a path with `known` in it meets a later one with `arriving`.
fn merged(known: Type, arriving: Type) -> Type {
    static TABLE: LazyLock<BTreeMap<(Type, Type), Type>> = LazyLock::new(|| {
        table(&TYPES, |known, arriving| {
            let verified = verify(&merge(&in_a_variable(known), &in_a_variable(arriving)), Waiver::NONE).unwrap();
            let (_, last) = verified
                .predictions
                .all()
                .filter(|((method, _), _)| *method == METHOD)
                .max_by_key(|(place, _)| *place)
                .unwrap();
            match last.locals.get(2).map_or("top".into(), |&held| verified.predictions.spell(held)).as_str() {
                "uninitialized" => known,
                name => *TYPES.iter().find(|held| held.0 == name).expect("the types are closed under merging"),
            }
        })
    });
    TABLE[&(known, arriving)]
}

/// Each list of `N` types that breaks `law`.
fn breaches<const N: usize>(types: &[Type], law: impl Fn([Type; N]) -> bool) -> Vec<[Type; N]> {
    sequences(types, N).map(|list| list.try_into().unwrap()).filter(|&list| !law(list)).collect()
}

#[track_caller]
fn holds<const N: usize>(types: &[Type], law: impl Fn([Type; N]) -> bool) {
    assert_eq!(breaches(types, law).first(), None);
}

fn mentions_interface(held: Type) -> bool {
    INTERFACES.iter().any(|name| held.0 == *name || held.0.ends_with(&format!("[L{name};")))
}

fn is_array(held: Type) -> bool {
    held.0.starts_with('[')
}

#[test]
fn assignability_is_reflexive_with_top_above_and_null_below() {
    println!("{} types", TYPES.len());
    holds(&TYPES, |[x]| {
        assignable(x, x) && assignable(x, TOP) && assignable(NULL, x) == (x.is_named() || x == NULL || x == TOP)
    });
    holds(&TYPES, |[x, y]| x == y || y == TOP || !assignable(x, y) || y.is_named() && (x.is_named() || x == NULL));
}

#[test]
fn assignability_is_transitive_except_towards_an_interface() {
    let breaches = breaches(&TYPES, |[x, y, z]| !(assignable(x, y) && assignable(y, z)) || assignable(x, z));
    assert!(breaches.contains(&[INTS, OBJECT, I]));
    assert_eq!(breaches.iter().find(|[x, _, z]| !(is_array(*x) && (z.0 == "I" || z.0.ends_with("[LI;")))), None);
}

/// Two different types, neither of an interface, that are each assignable to the other.
fn mutually_assignable(assignable: impl Fn(Type, Type) -> bool) -> Option<[Type; 2]> {
    let breaches = breaches(&TYPES, |[x, y]| !(assignable(x, y) && assignable(y, x)) || x == y);
    assert!(breaches.contains(&[OBJECT, I]));
    breaches.into_iter().find(|pair| !pair.iter().copied().any(mentions_interface))
}

#[test]
fn assignability_is_antisymmetric_except_with_an_interface() {
    assert_eq!(mutually_assignable(assignable), None);
}

#[test]
fn a_waived_rule_for_frames_gives_a_counterexample() {
    assert!(mutually_assignable(|from, to| flows(from, to, Waiver(Some(FRAME_LOCALS)))).is_some());
}

#[test]
fn arrays_of_references_are_covariant() {
    let array_of =
        |held: Type| NAMED.iter().copied().find(|array| array.0.strip_prefix('[') == Some(&held.descriptor()));
    holds(&NAMED, |[x, y]| array_of(x).zip(array_of(y)).is_none_or(|(xs, ys)| assignable(xs, ys) == assignable(x, y)));
}

/// Inference may take an array as any interface.
#[test]
fn assignability_under_inference_is_the_transitive_closure() {
    holds(&NAMED, |[x, y, z]| !(storable(x, y) && storable(y, z)) || storable(x, z));
    holds(&NAMED, |[x, z]| storable(x, z) == NAMED.iter().any(|&y| assignable(x, y) && assignable(y, z)));
}

#[test]
fn merging_is_a_semilattice() {
    holds(&TYPES, |[x]| merged(x, x) == x && merged(x, TOP) == TOP);
    holds(&TYPES, |[x, y]| merged(x, y) == merged(y, x));
    holds(&TYPES, |[x, y, z]| merged(merged(x, y), z) == merged(x, merged(y, z)));
}

#[test]
fn a_merged_type_is_a_least_upper_bound() {
    holds(&TYPES, |[x, y]| assignable(x, merged(x, y)));
    holds(&TYPES, |[x, y, z]| !(assignable(x, z) && assignable(y, z)) || assignable(merged(x, y), z));
}

#[test]
fn merging_gives_the_supertype_unless_that_is_an_interface() {
    let breaches = breaches(&TYPES, |[x, y]| assignable(x, y) == (merged(x, y) == y));
    assert!(breaches.contains(&[B, I]) && merged(B, I) == OBJECT && merged(B, Type("T")) == A);
    assert_eq!(breaches.iter().find(|[_, y]| !mentions_interface(*y)), None);
}

/// This is the measure by which inference ends.
#[test]
fn a_merge_that_changes_a_type_lowers_its_rank() {
    let rank = |held: Type| {
        let element = held.0.trim_start_matches('[');
        let class = element.strip_circumfix('L', ';').unwrap_or(element);
        let depth = match class {
            "java/lang/Object" => 0,
            "B" | "T" | "java/lang/Error" if element.len() > 1 || !is_array(held) => 2,
            _ => 1,
        };
        (held == NULL, held != TOP, held.0.len() - element.len(), depth)
    };
    holds(&TYPES, |[x, y]| merged(x, y) == x || rank(merged(x, y)) < rank(x));
}
