//! dispatch.md: in both engines, each `invokevirtual` and `invokeinterface` reaches the method that §5.4.6 selects.
//!
//! One run tries many choices of methods at once, each under a method name of its own.

use std::sync::Arc;

use refjvm::conformance::builder::{ClassBuilder, CodeBuilder};
use refjvm::machine::{self, Ending, Engine, Entry, Isolation, Options};
use refjvm::spec::ErrorClass::{self, AbstractMethodError, IllegalAccessError, IncompatibleClassChangeError};
use refjvm::spec::ch5_linking::derivation::FINAL_IS_NOT_OVERRIDDEN;
use refjvm::spec::ch7_opcodes::Opcode::*;
use refjvm::spec::{AsWritten, Referee, Rule};

use super::hierarchy::{ABSTRACT, FINAL, Hierarchy, Kind, OBJECT, PACKAGE, PRIVATE, PROTECTED, PUBLIC, STATIC};
use super::hierarchy::{declare, kinds};
use super::host::Weakening;
use super::statement::Statement;
use super::sweep::{METHOD, Sweep};
use super::{Checked, assert_holds, assert_refutes, ensure};
use crate::bound;

/// The choices in a run. The outcome of each takes four bits of a `long`.
const CHOICES: usize = 16;
/// An outcome is 0 if the site is skipped, the number of the type whose method ran, or one of these.
const ERRORS: [(ErrorClass, u64); 4] = [
    (AbstractMethodError, 10),
    (IllegalAccessError, 11),
    (ErrorClass::NoSuchMethodError, 12),
    (IncompatibleClassChangeError, 13),
];
const OTHER_ERROR: i32 = 14;

/// Waives access control, so that one class can make every call that any class could, and the weakening's rule.
struct Lenient(Weakening);

impl Referee for Lenient {
    fn enforces(&mut self, rule: &'static Rule, major: u16, minor: u16) -> bool {
        rule.section() != "5.4.4" && !self.0.waives(rule) && AsWritten.enforces(rule, major, minor)
    }
}

/// The class `Sites`. For each type it has a method that calls each choice whose bit is set, from a site of its own.
fn sites(hierarchy: &Hierarchy) -> ClassBuilder {
    let mut class = ClassBuilder::new("Sites", PUBLIC);
    let (pool, mut code) = (&mut class.pool, CodeBuilder::new());
    for (error, number) in ERRORS {
        let other = code.label();
        code.op(Aload0).with_constant(Instanceof, pool.class(error.internal_name())).branch(Ifeq, other);
        code.int(pool, number as i32).op(Ireturn).bind(other);
    }
    code.int(pool, OTHER_ERROR).op(Ireturn);
    class.method(STATIC, "number", "(Ljava/lang/Throwable;)I", Some(code));

    for named in 1..=hierarchy.last() {
        let (pool, mut code) = (&mut class.pool, CodeBuilder::new());
        let invoke = if hierarchy.types[named].is_interface { Invokeinterface } else { Invokevirtual };
        code.op(Lconst0).op(Lstore2);
        for choice in 0..CHOICES {
            let [start, end, caught, ended, skipped] = [(); 5].map(|()| code.label());
            code.op(Iload1).int(pool, 1 << choice).op(Iand).branch(Ifeq, skipped);
            code.bind(start).op(Aload0).member(pool, invoke, hierarchy.name(named), format!("m{choice}"), METHOD);
            code.bind(end).branch(Goto, ended).handler(start, end, caught, 0);
            code.bind(caught).member(pool, Invokestatic, "Sites", "number", "(Ljava/lang/Throwable;)I");
            code.bind(ended).op(I2l).int(pool, 4 * choice as i32).op(Lshl).op(Lload2).op(Lor).op(Lstore2);
            code.bind(skipped);
        }
        code.member(pool, Getstatic, "java/lang/System", "out", "Ljava/io/PrintStream;").op(Lload2);
        code.member(pool, Invokevirtual, "java/io/PrintStream", "println", "(J)V").op(Return);
        class.method(STATIC, "call", call_descriptor(hierarchy, named), Some(code));
    }
    class
}

fn call_descriptor(hierarchy: &Hierarchy, named: usize) -> String {
    format!("(L{};I)V", hierarchy.name(named))
}

/// One call of a method of `Sites`, with the outcome that the text gives each choice.
struct Call {
    named: usize,
    receiver: usize,
    outcomes: u64,
}

impl Call {
    fn outcome(outcomes: u64, choice: usize) -> u64 {
        outcomes >> (4 * choice) & 15
    }
}

/// Each site gets each class of receiver, and at once again if that selects a method; and at the end those once more.
/// So it is met unlinked, and with a hit and a miss in each of its caches.
fn calls(hierarchy: &Hierarchy, choices: &[Vec<Kind>]) -> Vec<Call> {
    let mut calls = Vec::new();
    for named in 1..=hierarchy.last() {
        let texts = choices.iter().map(|methods| Statement { hierarchy, methods });
        let linked: Vec<_> =
            texts.map(|text| Some((text, *text.lookup(named).first().filter(|&&mr| text.is_instance(mr))?))).collect();
        let call = |receiver, with_errors: bool| {
            let outcome = |&(text, mr): &(Statement, usize)| match text.invoke(named, mr, receiver) {
                Ok(selected) => selected as u64,
                Err(error) => ERRORS.iter().find(|known| with_errors && known.0 == error).map_or(0, |known| known.1),
            };
            let outcomes = linked.iter().rev().fold(0, |all, site| all << 4 | site.as_ref().map_or(0, outcome));
            Call { named, receiver, outcomes }
        };
        let receivers = (named..=hierarchy.last())
            .filter(|&c| !hierarchy.types[c].is_interface && hierarchy.is_at_or_below(c, named));
        calls.extend(receivers.clone().flat_map(|receiver| [call(receiver, true), call(receiver, false)]));
        calls.extend(receivers.map(|receiver| call(receiver, false)));
        // Verification lets any object through to `invokeinterface`.
        calls.extend(hierarchy.types[named].is_interface.then(|| call(OBJECT, true)));
    }
    calls.retain(|call| call.outcomes != 0);
    calls
}

fn main_class(hierarchy: &Hierarchy, calls: &[Call]) -> ClassBuilder {
    let mut class = ClassBuilder::new("Main", PUBLIC);
    let (pool, mut code) = (&mut class.pool, CodeBuilder::new());
    for c in (0..=hierarchy.last()).filter(|&c| !hierarchy.types[c].is_interface) {
        code.with_constant(New, pool.class(hierarchy.name(c))).op(Dup);
        code.member(pool, Invokespecial, hierarchy.name(c), "<init>", "()V").local(Astore, c as u16);
    }
    for &Call { named, receiver, outcomes } in calls {
        let mask = (0..CHOICES).filter(|&choice| Call::outcome(outcomes, choice) != 0).map(|choice| 1 << choice).sum();
        code.local(Aload, receiver as u16).int(pool, mask);
        code.member(pool, Invokestatic, "Sites", "call", call_descriptor(hierarchy, named));
    }
    code.op(Return);
    class.method(PUBLIC | STATIC, "main", "([Ljava/lang/String;)V", Some(code));
    class
}

/// Type `t`, whose method of each choice returns `t`.
fn type_class(hierarchy: &Hierarchy, t: usize, choices: &[Vec<Kind>], weakening: Weakening) -> ClassBuilder {
    let (mut class, found) = (hierarchy.builder(t), &hierarchy.types[t]);
    class.access_flags.set(FINAL, t == hierarchy.last());
    let hidden = if let Weakening::HideFlag(flag) = weakening { flag } else { PACKAGE };
    for (choice, methods) in choices.iter().enumerate() {
        declare(&mut class, methods[t].map(|flags| flags - hidden), &format!("m{choice}"), METHOD, t);
    }
    if let Some(superclass) = found.superclass.filter(|_| !found.is_interface) {
        let mut code = CodeBuilder::new();
        code.op(Aload0).member(&mut class.pool, Invokespecial, hierarchy.name(superclass), "<init>", "()V").op(Return);
        class.method(PUBLIC, "<init>", "()V", Some(code));
    }
    class
}

fn built(class: ClassBuilder) -> (Vec<u8>, Arc<[u8]>) {
    let built = class.build().unwrap();
    (built.name.into(), built.bytes.into())
}

/// Adds a final class with no methods below `cone`, and runs every choice of methods that derivation accepts.
fn check_cone(sweep: &Sweep, cone: &Hierarchy, engines: &[Engine]) -> Checked {
    let mut all = Vec::new();
    sweep.walk(cone, &mut |_, text| {
        all.push([text.methods, &[None]].concat());
        Ok(())
    })?;
    let hierarchy = &match cone.last() {
        last if cone.types[last].is_interface => cone.and(false, OBJECT, &[last]),
        last => cone.and(false, last, &[]),
    };
    let sites = built(sites(hierarchy));
    for choices in all.chunks(CHOICES) {
        let calls = calls(hierarchy, choices);
        let types = (1..=hierarchy.last()).map(|t| type_class(hierarchy, t, choices, sweep.weakening));
        let classes: Vec<_> = types.chain([main_class(hierarchy, &calls)]).map(built).chain([sites.clone()]).collect();
        for &engine in engines {
            let mut options = Options::new(None, Entry::Class("Main".into()));
            options.classes.extend(classes.iter().cloned());
            options.isolation = Some(Isolation { fuel: 1 << 20, readable: Vec::new() });
            (options.engine, options.referee, options.max_heap) = (engine, Box::new(Lenient(sweep.weakening)), 1 << 24);
            let run = machine::run(options);
            let lines: Vec<_> = str::from_utf8(&run.stdout).unwrap().lines().collect();
            let has_ended = run.ending == Ending::Exit(0) && lines.len() == calls.len();
            ensure!(has_ended, "the run: {}, {} in {hierarchy}", run.ending, String::from_utf8_lossy(&run.stderr));
            for (&Call { named, receiver, outcomes }, line) in calls.iter().zip(lines) {
                let printed = line.parse::<i64>().unwrap() as u64;
                let choice = (printed ^ outcomes).trailing_zeros() as usize / 4;
                ensure!(
                    printed == outcomes,
                    "dispatch: the {engine:?} engine gives {} and not {}, through type {named} on a {receiver}, in {}",
                    Call::outcome(printed, choice),
                    Call::outcome(outcomes, choice),
                    Statement { hierarchy, methods: &choices[choice] }
                );
            }
        }
    }
    Ok(all.len() as u64)
}

fn check(sweep: Sweep, engines: &[Engine]) -> Checked {
    sweep.check(|cone| check_cone(&sweep, cone, engines))
}

const BOTH: &[Engine] = &[Engine::Checked, Engine::Fast];

#[test]
fn with_each_flag_that_the_machine_reads() {
    let of_classes =
        kinds(&[PUBLIC, PROTECTED, PACKAGE, PRIVATE, PUBLIC | STATIC, PUBLIC | ABSTRACT, PUBLIC | FINAL, FINAL]);
    let of_interfaces = kinds(&[PUBLIC, PUBLIC | ABSTRACT, PUBLIC | STATIC, PRIVATE]);
    let size = bound(3, 5);
    let count = assert_holds(check(Sweep { of_classes, of_interfaces, ..Sweep::reduced(size) }, BOTH));
    println!("dispatch, 9 and 5 kinds, {size} types: {count} hierarchies");
}

#[test]
fn with_every_kind_of_method() {
    let size = bound(3, 4);
    println!("dispatch, every kind, {size} types: {} hierarchies", assert_holds(check(Sweep::reduced(size), BOTH)));
}

/// The fast engine binds a call to a final method at once, and so relies on §5.3.5. The checked engine does not.
#[test]
fn overriding_a_final_method_misleads_the_fast_engine() {
    let sweep = Sweep { weakening: Weakening::Waive(FINAL_IS_NOT_OVERRIDDEN), ..Sweep::reduced(2) };
    assert_refutes(check(sweep.clone(), &[Engine::Fast]), "dispatch");
    assert_holds(check(sweep, &[Engine::Checked]));
}

#[test]
fn a_hidden_flag_gives_a_counterexample_in_each_engine() {
    for &engine in BOTH {
        let (weakening, of_classes) = (Weakening::HideFlag(PRIVATE), kinds(&[PRIVATE]));
        let sweep = Sweep { weakening, of_classes, of_interfaces: vec![None], ..Sweep::reduced(2) };
        assert_refutes(check(sweep, &[engine]), "dispatch");
    }
}
