//! selection.md: lookup, overriding and selection give what the text says, in every hierarchy.

use refjvm::spec::ErrorClass::{IncompatibleClassChangeError, NoSuchMethodError};
use refjvm::spec::ch4_class_file::MemberKind;
use refjvm::spec::ch5_linking::selection::{self, Overrider};
use refjvm::spec::ch5_linking::{Class, Method, derivation, initialization, lookup, resolution};
use refjvm::spec::ch6_instructions::invocation::{self, Linked};

use super::hierarchy::{ABSTRACT, Edges, FINAL, PACKAGE, PRIVATE, PROTECTED, PUBLIC, STATIC, class_kinds, kinds};
use super::host::{Host, Weakening, outcome};
use super::statement::Statement;
use super::sweep::{FIELD, METHOD, NAME, Sweep};
use super::{Checked, assert_holds, assert_refutes, ensure};
use crate::bound;

fn method(t: usize) -> Method {
    Method { class: Class(t as u32), index: 0 }
}

fn number(method: Method) -> usize {
    method.class.0 as usize
}

/// Each property, for the last type. Each other type is the last of a smaller hierarchy.
fn check_last(host: &mut Host, text: Statement) -> Checked<()> {
    let c = text.hierarchy.last();
    ensure!(!text.overrides_final(c), "derivation: type {c} overrides a final method in {text}");
    check_lookup(host, text, c)?;
    check_selection(host, text, c)?;
    check_special(host, text, c)?;

    let before = initialization::initialized_before(&host.area, method(c).class);
    let is_as_stated = before.iter().map(|class| class.0 as usize).eq(text.initialized_before(c));
    ensure!(is_as_stated, "initialization order: {before:?} for {text}");
    Ok(())
}

fn check_lookup(host: &mut Host, text: Statement, c: usize) -> Checked<()> {
    let (class, permitted) = (method(c).class, text.lookup(c));
    for kind in [MemberKind::Method, MemberKind::InterfaceMethod] {
        let found = outcome(resolution::find_method(host, kind, class, NAME.as_bytes(), METHOD.as_bytes())).map(number);
        let is_as_stated = match (kind == MemberKind::InterfaceMethod) == text.is_interface(c) {
            false => found == Err(IncompatibleClassChangeError),
            true if permitted.is_empty() => found == Err(NoSuchMethodError),
            true => found.is_ok_and(|m| permitted.contains(&m)),
        };
        ensure!(is_as_stated, "method lookup: a {kind:?} gives {found:?} in {text}");
    }
    let field = lookup::field(&host.area, class, NAME.as_bytes(), FIELD.as_bytes());
    ensure!(field.map(|field| field.class.0 as usize) == text.field(c), "field lookup: {field:?} in {text}");
    Ok(())
}

fn check_selection(host: &Host, text: Statement, c: usize) -> Checked<()> {
    let (area, mut of_interface_methods) = (&host.area, None);
    for mr in (0..=c).filter(|&mr| text.is_instance(mr)) {
        let overrides = text.declares(c) && selection::can_override(area, Overrider::of(area, method(c)), method(mr));
        ensure!(overrides == text.can_override(c, mr), "overriding: {overrides} for method {mr} in {text}");

        let selected = selection::select(area, method(c).class, method(mr)).map(number);
        ensure!(selected == text.select(c, mr), "selection: {selected:?} for method {mr} in {text}");

        // What the rest of the JVMS, and the machine, take for granted about the answer.
        let may_fail = text.is_interface(mr) && !text.is(mr, PRIVATE);
        let is_sound = selected.map_or(may_fail, |m| m == mr || !text.is(mr, FINAL) && text.can_override(m, mr));
        let is_excused = text.is_interface(c) && text.is(mr, FINAL);
        ensure!(is_sound || is_excused, "consequences: {selected:?} for method {mr} in {text}");
        if may_fail {
            let is_same = *of_interface_methods.get_or_insert(selected) == selected;
            ensure!(is_same, "consequences: the arbitrary choice of method {mr} shows in {text}");
        }
    }
    Ok(())
}

/// `invokespecial` in `c`, naming each type that verification lets it name.
fn check_special(host: &Host, text: Statement, c: usize) -> Checked<()> {
    for named in text.chain(c).chain(text.hierarchy.types[c].interfaces.iter().copied()) {
        let Some(&resolved) = text.lookup(named).first().filter(|&&m| text.is_instance(m)) else { continue };
        let linked = Linked { named: method(named).class, resolved: method(resolved) };
        let selected = invocation::lookup_special(&host.area, method(c).class, linked).map(number);
        ensure!(selected == text.special(c, named), "invokespecial: {selected:?} through type {named} in {text}");
    }
    Ok(())
}

fn check(sweep: Sweep) -> Checked {
    sweep.check(|hierarchy| sweep.walk(hierarchy, &mut check_last))
}

#[test]
fn with_every_kind_of_method() {
    let size = bound(4, 5);
    println!("selection, reduced, {size} types: {} hierarchies", assert_holds(check(Sweep::reduced(size))));
}

#[test]
fn with_no_reduction() {
    let size = bound(3, 4);
    println!("selection, whole, {size} types: {} hierarchies", assert_holds(check(Sweep::whole(size))));
}

#[test]
fn with_every_list_of_superinterfaces() {
    let (size, of_classes, of_interfaces) = (bound(4, 5), kinds(&[PUBLIC]), kinds(&[PUBLIC, PUBLIC | ABSTRACT]));
    let sweep = Sweep { edges: Edges::All, of_classes, of_interfaces, ..Sweep::reduced(size) };
    println!("selection, every list, {size} types: {} hierarchies", assert_holds(check(sweep)));
}

#[test]
fn with_a_method_of_object() {
    let size = bound(3, 4);
    let sweep = Sweep { of_object: class_kinds()[1..].into(), ..Sweep::reduced(size) };
    println!("selection, Object, {size} types: {} hierarchies", assert_holds(check(sweep)));
}

#[test]
fn each_weakening_gives_a_counterexample() {
    let with = |weakening, of_classes: &[_], of_interfaces: &[_]| {
        let (of_classes, of_interfaces) = (kinds(of_classes), kinds(of_interfaces));
        check(Sweep { weakening, of_classes, of_interfaces, ..Sweep::whole(2) })
    };
    use Weakening::*;
    assert_refutes(with(Waive(derivation::FINAL_IS_NOT_OVERRIDDEN), &[PUBLIC | FINAL], &[]), "derivation");
    assert_refutes(with(Waive(resolution::CLASS_IS_NOT_INTERFACE), &[], &[]), "method lookup");
    assert_refutes(with(Waive(resolution::INTERFACE_IS_INTERFACE), &[], &[]), "method lookup");
    assert_refutes(with(HideFlag(STATIC), &[], &[PUBLIC | STATIC]), "method lookup");
    assert_refutes(with(HideFlag(PROTECTED), &[PROTECTED], &[]), "overriding");
    assert_refutes(with(HideFlag(PRIVATE), &[PRIVATE], &[]), "overriding");
    assert_refutes(with(OnePackage, &[PACKAGE], &[]), "overriding");
    assert_refutes(with(HideFlag(ABSTRACT), &[], &[PUBLIC | ABSTRACT]), "selection");
    assert_refutes(with(UnrelatedInterfaces, &[], &[PUBLIC]), "method lookup");
}
