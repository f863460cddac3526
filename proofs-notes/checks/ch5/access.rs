//! access.md: resolving a reference in a constant pool is lookup and then §5.4.4, and its outcome never changes.

use refjvm::spec::ErrorClass::{self, IllegalAccessError, IncompatibleClassChangeError};
use refjvm::spec::ErrorClass::{NoSuchFieldError, NoSuchMethodError};
use refjvm::spec::Rule;
use refjvm::spec::ch4_class_file::MemberKind;
use refjvm::spec::ch4_class_file::attributes::{NestHost, NestMembers};
use refjvm::spec::ch5_linking::{Class, Loader, access, resolution};

use super::hierarchy::{ABSTRACT, Edges, FINAL, Hierarchy, Kind, OBJECT, PUBLIC, STATIC};
use super::hierarchy::{class_kinds, declare, interface_kinds};
use super::host::{File, Host, Weakening, file_of, outcome};
use super::statement::Statement;
use super::sweep::{FIELD, METHOD, NAME};
use super::{Checked, assert_holds, assert_refutes, check_each, ensure};
use crate::bound;

/// Type 1 lists every type as a member of its nest, and these claim it as their host.
const CLAIMANTS: [usize; 2] = [2, 3];

/// A reference in a constant pool: its index, its kind and the type that it names.
type Reference = (u16, MemberKind, usize);

/// Type `t`, with each kind of reference to each type.
fn file(hierarchy: &Hierarchy, t: usize, kind: Kind) -> (File, Vec<Reference>) {
    let (mut class, mut references) = (hierarchy.builder(t), Vec::new());
    declare(&mut class, kind, NAME, METHOD, t);
    if let Some(flags) = kind {
        class.field(
            if hierarchy.types[t].is_interface { PUBLIC | STATIC | FINAL } else { flags - ABSTRACT },
            NAME,
            FIELD,
        );
    }
    if t == 1 {
        let classes = (2..=hierarchy.last()).map(|member| class.pool.class(hierarchy.name(member))).collect();
        class.attributes.push(class.pool.attribute(&NestMembers { classes }).unwrap());
    } else if CLAIMANTS.contains(&t) {
        let host_class_index = class.pool.class(hierarchy.name(1));
        class.attributes.push(class.pool.attribute(&NestHost { host_class_index }).unwrap());
    }
    for named in 0..=hierarchy.last() {
        for kind in [MemberKind::Field, MemberKind::Method, MemberKind::InterfaceMethod] {
            let descriptor = if kind == MemberKind::Field { FIELD } else { METHOD };
            references.push((class.pool.member_ref(kind, hierarchy.name(named), NAME, descriptor), kind, named));
        }
    }
    (file_of(class), references)
}

/// What the text gives for a reference in `d`, if only one type declares the member.
fn stated(text: Statement, d: usize, (_, kind, named): Reference) -> Result<usize, ErrorClass> {
    let types = &text.hierarchy.types;
    let host = |t: usize| if CLAIMANTS.contains(&t) && types[t].package == types[1].package { 1 } else { t };
    let found = match kind {
        MemberKind::Field => text.field(named).ok_or(NoSuchFieldError)?,
        _ if (kind == MemberKind::InterfaceMethod) != text.is_interface(named) => Err(IncompatibleClassChangeError)?,
        _ => *text.lookup(named).first().ok_or(NoSuchMethodError)?,
    };
    let is_constant = kind == MemberKind::Field && text.is_interface(found);
    let is_accessible = is_constant || text.is_accessible(d, named, found, host(d) == host(found));
    is_accessible.then_some(found).ok_or(IllegalAccessError)
}

fn check_hierarchy(hierarchy: &Hierarchy, weakening: Weakening) -> Checked {
    let (types, mut count) = (0..=hierarchy.last(), 0);
    let bare: Vec<_> = types.clone().map(|t| file(hierarchy, t, None)).collect();
    for declarer in types.clone() {
        let kinds = if hierarchy.types[declarer].is_interface { interface_kinds() } else { class_kinds() };
        for &kind in &kinds[1..] {
            let (mut files, mut methods) = (bare.clone(), vec![None; bare.len()]);
            (files[declarer], methods[declarer]) = (file(hierarchy, declarer, kind), kind);
            let (text, host) = (Statement { hierarchy, methods: &methods }, &mut Host::new(weakening, ()));
            for (file, _) in &files {
                host.define(Loader::BOOTSTRAP, file).unwrap();
            }
            // The second round gets what the constant pool remembers.
            for (d, (_, references)) in [1, 2].iter().flat_map(|_| files.iter().enumerate().skip(OBJECT + 1)) {
                for &reference @ (index, kind, _) in references {
                    let resolved = outcome(match kind {
                        MemberKind::Field => resolution::resolve_field(host, Class(d as u32), index).map(|f| f.class),
                        _ => resolution::resolve_method(host, Class(d as u32), index).map(|method| method.class),
                    });
                    let is_as_stated = resolved.map(|class| class.0 as usize) == stated(text, d, reference);
                    ensure!(is_as_stated, "resolution: {reference:?} in type {d} gives {resolved:?} in {text}");
                    count += 1;
                }
            }
        }
    }
    Ok(count)
}

fn check(size: usize, weakening: Weakening) -> Checked {
    let shapes = Hierarchy::all(size, Edges::Minimal, |_| true);
    let placed: Vec<_> = shapes.iter().flat_map(Hierarchy::in_two_packages).collect();
    check_each(&placed, |hierarchy| check_hierarchy(hierarchy, weakening))
}

#[test]
fn resolution_is_lookup_and_then_access_control() {
    let size = bound(4, 5);
    println!("access, {size} types: {} resolutions", assert_holds(check(size, Weakening::None)));
}

#[test]
fn each_waived_rule_gives_a_counterexample() {
    let rules: [&Rule; 4] = [
        access::PRIVATE_FROM_NEST,
        access::DEFAULT_FROM_PACKAGE,
        access::PROTECTED_FROM_SUBCLASS,
        access::PROTECTED_THROUGH_RELATIVE,
    ];
    for rule in rules {
        assert_refutes(check(3, Weakening::Waive(rule)), "resolution");
    }
}
