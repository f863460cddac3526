//! constraints.md, second claim: the two ends of an invocation or a field access never disagree on a name.

use refjvm::spec::ch2_structure::Completion;
use refjvm::spec::ch4_class_file::MemberKind;
use refjvm::spec::ch5_linking::constraints::{CONSTRAINT_IS_SATISFIABLE, RECORD_KEEPS_CONSTRAINTS};
use refjvm::spec::ch5_linking::{Class, Loader, linking, loading, resolution, selection};
use refjvm::spec::ch6_instructions::invocation;
use refjvm::spec::{ChoicePoint, ErrorClass};

use super::constraints::{LOADERS, Loaders, X, definer_of_x};
use super::hierarchy::{ABSTRACT, Hierarchy, Kind, OBJECT, PACKAGE, PRIVATE, PUBLIC, STATIC, declare, kinds};
use super::host::{File, Host, Weakening, file_of, outcome};
use super::statement::Statement;
use super::{Checked, assert_holds, assert_refutes, check_each, ensure};
use crate::bound;

/// C extends B, which extends A, and one of them implements I. C makes the reference, and is the receiver.
const I: usize = 1;
const A: usize = 2;
const B: usize = 3;
const C: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Use {
    Field,
    /// `invokevirtual` or `invokeinterface`, naming this type.
    Selecting(usize),
    Special(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Step {
    Load(usize),
    Link,
    Resolve,
    Execute,
}

#[derive(Clone)]
struct Program {
    hierarchy: Hierarchy,
    methods: [Kind; 5],
    /// The defining loader of each type.
    homes: [usize; 5],
    used: Use,
}

/// Every list that takes one item from each of `options`.
fn product<T: Clone>(options: &[Vec<T>]) -> Vec<Vec<T>> {
    options.iter().fold(vec![Vec::new()], |lists, items| {
        lists
            .iter()
            .flat_map(|list| items.iter().map(|item| [&list[..], std::slice::from_ref(item)].concat()))
            .collect()
    })
}

/// Every order of the steps in which execution follows linking and resolution.
fn orders() -> Vec<Vec<Step>> {
    let steps: Vec<_> = (1..LOADERS).map(Step::Load).chain([Step::Link, Step::Resolve, Step::Execute]).collect();
    let mut orders = product(&vec![steps.clone(); steps.len()]);
    orders.retain(|order| {
        let at = |step| order.iter().position(|&other| other == step);
        steps.iter().all(|&step| at(step).is_some()) && at(Step::Execute) > at(Step::Link).max(at(Step::Resolve))
    });
    orders
}

/// Every way in which the user-defined loaders can define `X` or pass it on among themselves without a cycle.
fn delegation_graphs() -> Vec<[usize; LOADERS]> {
    let all = product(&vec![Vec::from_iter(1..LOADERS); LOADERS - 1]);
    let graphs = all.into_iter().map(|parents| [&[0], &parents[..]].concat().try_into().unwrap());
    graphs
        .filter(|parents| (1..LOADERS).all(|loader| parents[root(parents, loader)] == root(parents, loader)))
        .collect()
}

fn root(parents: &[usize; LOADERS], loader: usize) -> usize {
    (0..LOADERS).fold(loader, |loader, _| parents[loader])
}

impl Program {
    fn all(is_whole: bool) -> Vec<Program> {
        let of_i = vec![Some(PUBLIC), Some(PUBLIC | ABSTRACT)];
        let methods = product(&match is_whole {
            true => [
                vec![None],
                of_i,
                kinds(&[PUBLIC, PACKAGE]),
                kinds(&[PUBLIC, PACKAGE, PRIVATE, PUBLIC | STATIC]),
                kinds(&[PUBLIC]),
            ],
            false => [vec![None], vec![Some(PUBLIC)], vec![Some(PUBLIC)], kinds(&[PUBLIC, PRIVATE]), vec![None]],
        });
        // The loaders are all alike, so they are numbered in the order of their first classes.
        let mut homes = product(&[vec![0], vec![1], vec![1, 2], vec![1, 2, 3], vec![1, 2, 3]]);
        homes
            .retain(|homes| (I..=C).all(|t| homes[..t].contains(&(homes[t] - 1))) && (is_whole || !homes.contains(&3)));
        let mut programs = Vec::new();
        for &implementer in if is_whole { &[A, B, C][..] } else { &[C] } {
            let mut hierarchy = Hierarchy::new().and(true, OBJECT, &[]);
            for (t, superclass) in [(A, OBJECT), (B, A), (C, B)] {
                hierarchy = hierarchy.and(false, superclass, if t == implementer { &[I] } else { &[] });
            }
            let uses = [Use::Field, Use::Selecting(I), Use::Selecting(A), Use::Selecting(C), Use::Special(A)];
            for used in uses.into_iter().chain((implementer == C).then_some(Use::Special(I))) {
                // A field access is the same whatever the methods are.
                for methods in &methods[..if used == Use::Field { 1 } else { methods.len() }] {
                    programs.extend(homes.iter().map(|homes| Program {
                        hierarchy: hierarchy.clone(),
                        methods: methods[..].try_into().unwrap(),
                        homes: homes[..].try_into().unwrap(),
                        used,
                    }));
                }
            }
        }
        programs
    }

    /// The class files, and the index of the reference in that of C.
    fn files(&self) -> (Vec<(File, Loader)>, u16) {
        let (mut files, mut index) = (Loaders::common_files(), 0);
        for t in I..=C {
            let mut class = self.hierarchy.builder(t);
            declare(&mut class, self.methods[t], "m", "(LX;)I", t);
            if t == A {
                class.field(PUBLIC, "m", "LX;");
            }
            let (kind, named, descriptor) = match self.used {
                Use::Field => (MemberKind::Field, B, "LX;"),
                Use::Selecting(I) | Use::Special(I) => (MemberKind::InterfaceMethod, I, "(LX;)I"),
                Use::Selecting(named) | Use::Special(named) => (MemberKind::Method, named, "(LX;)I"),
            };
            index = class.pool.member_ref(kind, self.hierarchy.name(named), "m", descriptor);
            files.push((file_of(class), Loader(self.homes[t] as u32)));
        }
        (files, index)
    }

    /// The class whose field is used or whose method is invoked, if a method is selected.
    fn execute(&self, host: &mut Host<Loaders>, c: Class, index: u16) -> Completion<Option<Class>> {
        if self.used == Use::Field {
            return resolution::resolve_field(host, c, index).map(|field| Some(field.class));
        }
        let linked = invocation::link_instance_method(host, c, index)?;
        let Use::Special(_) = self.used else {
            return Ok(selection::select(&host.area, c, linked.resolved).ok().map(|selected| selected.class));
        };
        let Ok(selected) = invocation::lookup_special(&host.area, c, linked) else { return Ok(None) };
        invocation::constrain_special(host, linked.resolved, selected).map(|()| Some(selected.class))
    }

    /// Takes the steps. Gives the two ends of the use if it was executed, and whether a constraint refused anything.
    fn run(&self, host: &mut Host<Loaders>, name: &[u8], index: u16, order: &[Step]) -> (Option<[Class; 2]>, bool) {
        let c = loading::load(host, Loader(self.homes[C] as u32), name).unwrap();
        let (mut may_execute, mut ends, mut is_refused) = (true, None, false);
        for &step in order {
            let taken = outcome(match step {
                Step::Load(loader) => loading::load(host, Loader(loader as u32), X).map(drop),
                Step::Link => linking::link(host, c),
                Step::Resolve if self.used == Use::Field => resolution::resolve_field(host, c, index).map(drop),
                Step::Resolve => resolution::resolve_method(host, c, index).map(drop),
                Step::Execute if !may_execute => Ok(()),
                Step::Execute => self.execute(host, c, index).map(|other| ends = other.map(|other| [c, other])),
            });
            may_execute &= taken.is_ok() || matches!(step, Step::Load(_));
            is_refused |= taken == Err(ErrorClass::LinkageError);
        }
        (ends, is_refused)
    }

    fn check(&self, graphs: &[[usize; LOADERS]], orders: &[Vec<Step>], weakening: Weakening) -> Checked {
        let ((files, index), name) = (self.files(), self.hierarchy.name(C));
        let host = |parents| Loaders { files: &files, parents }.into_host(weakening);
        // A use that fails for another reason, with one `X` for all, is never executed.
        if self.run(&mut host([0; LOADERS]), name.as_bytes(), index, &orders[0]) == (None, false) {
            return Ok(0);
        }
        for (&parents, order) in graphs.iter().flat_map(|parents| orders.iter().map(move |order| (parents, order))) {
            let host = &mut host(parents);
            let (ends, is_refused) = self.run(host, name.as_bytes(), index, order);
            let describe = || {
                let text = Statement { hierarchy: &self.hierarchy, methods: &self.methods };
                format!(
                    "{:?} after {order:?}, with loaders {:?} that ask {parents:?}, in {text}",
                    self.used, self.homes
                )
            };
            // Records are never withdrawn, so a disagreement at any time is still there at the end.
            let seen = ends.map(|ends| ends.map(|end| definer_of_x(host, host.area[end].loader)));
            ensure!(!matches!(seen, Some([Some(one), Some(other)]) if one != other), "confusion: {}", describe());
            let all_agree = self.homes[I..].iter().all(|&home| root(&parents, home) == root(&parents, 1));
            ensure!(!(all_agree && is_refused), "needless refusal: {}", describe());
        }
        Ok((graphs.len() * orders.len()) as u64)
    }
}

fn check(is_whole: bool, wanted: impl Fn(Use) -> bool, weakening: Weakening) -> Checked {
    let (mut programs, mut graphs, orders) = (Program::all(is_whole), delegation_graphs(), orders());
    programs.retain(|program| wanted(program.used));
    graphs.retain(|parents| is_whole || parents[3] == 3 && parents[1] == 1 && parents[2] != 3);
    check_each(&programs, |program| program.check(&graphs, &orders, weakening))
}

#[test]
fn the_ends_of_a_use_agree() {
    println!("confusion: {} runs", assert_holds(check(bound(false, true), |_| true, Weakening::None)));
}

#[test]
fn each_weakening_gives_a_counterexample() {
    for rule in [RECORD_KEEPS_CONSTRAINTS, CONSTRAINT_IS_SATISFIABLE] {
        assert_refutes(check(false, |used| used == Use::Field, Weakening::Waive(rule)), "confusion");
    }
    for named in [A, I] {
        assert_refutes(check(false, |used| used == Use::Selecting(named), Weakening::NoPreparation), "confusion");
    }
}

/// The gap in the JVMS that `constrain_special` closes.
#[test]
fn the_constraints_that_the_text_lists_do_not_cover_invokespecial() {
    assert_refutes(check(false, |_| true, Weakening::Choose(ChoicePoint::SpecialConstraints)), "confusion: Special");
}
