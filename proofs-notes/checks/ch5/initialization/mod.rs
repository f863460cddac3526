//! initialization.md: §5.5 under every interleaving of three threads, whatever they and the initializers request.

mod model;
mod replay;

use std::collections::BTreeMap;
use std::sync::Mutex;

use refjvm::conformance::builder::CodeBuilder;
use refjvm::spec::ch5_linking::{Loader, linking};
use refjvm::spec::ch7_opcodes::Opcode;
use stateright::{Checker, Model};

use super::hierarchy::{ABSTRACT, Edges, Hierarchy, Kind, OBJECT, PUBLIC, STATIC, declare};
use super::host::{Host, Weakening, file_of};
use super::statement::Statement;
use super::sweep::{METHOD, NAME};
use super::{Checked, assert_holds, assert_refutes, check_each, ensure};
use crate::bound;
use model::*;

/// A hierarchy in which each type has an initializer, and each interface a method.
struct Classes {
    hierarchy: Hierarchy,
    methods: Vec<Kind>,
}

impl Classes {
    /// The method of an interface is abstract if its bit is set.
    fn new(hierarchy: &Hierarchy, is_abstract: usize) -> Classes {
        let kind = |t: usize| if is_abstract >> t & 1 == 1 { PUBLIC | ABSTRACT } else { PUBLIC };
        let methods = hierarchy.types.iter().enumerate().map(|(t, found)| found.is_interface.then(|| kind(t)));
        Classes { methods: methods.collect(), hierarchy: hierarchy.clone() }
    }

    /// One for each table of step 7's lists, which is all that the procedure reads of a hierarchy.
    fn all(size: usize) -> Vec<Classes> {
        let hierarchies = Hierarchy::all(size, Edges::All, |_| true);
        let all = hierarchies.iter().flat_map(|hierarchy| (0..2 << size).map(|bits| Classes::new(hierarchy, bits)));
        // Object is initialized already, so it makes no difference to a list.
        let table = |classes: &Classes| -> Vec<Vec<_>> {
            classes.before().into_iter().map(|list| list.into_iter().filter(|&s| s != OBJECT).collect()).collect()
        };
        BTreeMap::from_iter(all.map(|classes| (table(&classes), classes))).into_values().collect()
    }

    fn text(&self) -> Statement<'_> {
        Statement { hierarchy: &self.hierarchy, methods: &self.methods }
    }

    fn before(&self) -> Vec<Vec<usize>> {
        (0..self.methods.len()).map(|t| self.text().initialized_before(t)).collect()
    }

    fn threads(&self, weakening: Weakening) -> Threads {
        let mut host = Host::new(weakening, Default::default());
        for (t, &kind) in self.methods.iter().enumerate() {
            let (mut class, mut code) = (self.hierarchy.builder(t), CodeBuilder::new());
            declare(&mut class, kind, NAME, METHOD, t);
            code.op(Opcode::Return);
            class.method(STATIC, "<clinit>", "()V", Some(code));
            let class = host.define(Loader::BOOTSTRAP, &file_of(class)).unwrap();
            linking::link(&mut host, class).unwrap();
        }
        Threads { host: Mutex::new(host), before: self.before(), fault: None, merges: true }
    }

    /// Explores every state, and counts them. The counterexample is to the first of `properties` that fails.
    fn check(&self, threads: Threads, properties: &[&'static str]) -> Checked {
        let checker = threads.checker().spawn_bfs().join();
        for &property in properties {
            let steps = checker.discovery(property).map(|path| path.into_actions());
            ensure!(steps.is_none(), "{property}: not after {steps:?} in {}", self.text());
        }
        // These two show that the model reaches the hard cases.
        let needs_another = self.before().iter().flatten().any(|&s| s != OBJECT);
        ensure!(checker.discovery(DEADLOCK).is_some() == (self.hierarchy.last() > 1), "{DEADLOCK}: {}", self.text());
        ensure!(
            checker.discovery(SUBCLASS_SURVIVES).is_some() == needs_another,
            "{SUBCLASS_SURVIVES}: {}",
            self.text()
        );
        Ok(checker.unique_state_count() as u64)
    }
}

const CLAIMS: &[&str] = &[AT_MOST_ONCE, SUPERTYPES_FIRST, NOBODY_PASSES, FAILURE_LASTS, ONLY_CYCLES_DEADLOCK];

fn assert_all_hold(size: usize, merges: bool) {
    let all = Classes::all(size);
    let check = |classes: &Classes| classes.check(Threads { merges, ..classes.threads(Weakening::None) }, CLAIMS);
    let (states, calls) = (assert_holds(check_each(&all, check)), if merges { "merged" } else { "unmerged" });
    println!("initialization, {calls}, {size} types: {} hierarchies, {states} states", all.len());
}

#[test]
fn in_every_hierarchy() {
    assert_all_hold(bound(3, 4), true);
}

#[test]
fn without_merging_calls() {
    assert_all_hold(2, false);
}

#[test]
fn each_weakening_gives_a_counterexample() {
    let classes = Classes::new(&Hierarchy::new().and(false, OBJECT, &[]), 0);
    for (fault, property) in [
        (Fault::NoLock, AT_MOST_ONCE),
        (Fault::OneThread, NOBODY_PASSES),
        (Fault::ForgetsFailure, FAILURE_LASTS),
        (Fault::NoNotification, ONLY_CYCLES_DEADLOCK),
    ] {
        let threads = Threads { fault: Some(fault), ..classes.threads(Weakening::None) };
        assert_refutes(classes.check(threads, &[property]), property);
    }

    // Step 7 then takes an interface that it should leave alone.
    let classes = Classes::new(&Hierarchy::new().and(true, OBJECT, &[]).and(false, OBJECT, &[1]), 1 << 1);
    assert_refutes(classes.check(classes.threads(Weakening::HideFlag(ABSTRACT)), CLAIMS), SUPERTYPES_FIRST);
    // Here a class goes ahead while another thread is still initializing its superclass.
    let classes = Classes::new(&Hierarchy::new().and(false, OBJECT, &[]).and(false, 1, &[]), 0);
    let threads = Threads { fault: Some(Fault::OneThread), ..classes.threads(Weakening::None) };
    assert_refutes(classes.check(threads, &[SUPERTYPES_FIRST]), SUPERTYPES_FIRST);
}
