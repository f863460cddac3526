//! A closed world of classes around the one under test: the embedded core, and those of `world.j`.

use std::collections::BTreeMap;
use std::sync::Arc;

use refjvm::conformance::Case;
use refjvm::conformance::builder::Library;
use refjvm::conformance::text::assemble;
use refjvm::machine::{CORE_CLASSES, Options};
use refjvm::spec::ch4_class_file::verification::{Predicted, Prediction};
use refjvm::spec::ch4_class_file::{
    AccessFlags, ClassFile, Environment, Failure, Supported, Violation, names, parse, verify,
};
use refjvm::spec::{Binds, Referee, Rule};
use rustc_hash::FxHashMap;

use crate::monitor::{self, Run};
use crate::predictions::Predictions;

/// The name of the class under test.
pub const SUBJECT: &str = "T";

/// The most lenient JVM that the JVMS allows, which may also overlook one rule that it must not.
#[derive(Clone, Copy, Debug)]
pub struct Waiver(pub Option<&'static Rule>);

impl Waiver {
    pub const NONE: Waiver = Waiver(None);
}

impl Referee for Waiver {
    fn enforces(&mut self, rule: &'static Rule, _major: u16, _minor: u16) -> bool {
        rule.binds == Binds::Jvm && self.0 != Some(rule)
    }
}

pub struct World {
    files: FxHashMap<Vec<u8>, ClassFile<'static>>,
    /// Those that are not the core's.
    application: BTreeMap<Vec<u8>, Arc<[u8]>>,
}

#[derive(Debug)]
pub enum Refusal {
    Invalid(Box<Violation>),
    /// The class needs one that the world lacks, or has the wrong name.
    Missing,
}

impl Refusal {
    pub fn rule(&self) -> Option<&'static Rule> {
        if let Refusal::Invalid(violation) = self { Some(violation.rule) } else { None }
    }
}

/// A class that has passed format checking and verification.
pub struct Verified<'w> {
    world: &'w World,
    bytes: Arc<[u8]>,
    waiver: Waiver,
    pub predictions: Predictions,
}

impl World {
    /// The usual classes, and those of `more_text`.
    pub fn with(more_text: &str) -> World {
        let own = assemble(&[include_str!("world.j"), more_text].concat()).expect("the world assembles");
        let application: BTreeMap<Vec<u8>, Arc<[u8]>> =
            own.into_iter().map(|class| (class.name.into(), class.bytes.into())).collect();
        let all = CORE_CLASSES.values().map(|bytes| &bytes[..]).chain(application.values().map(|bytes| &bytes[..]));
        let files = all.map(|bytes| ClassFile::read(bytes).expect("a class file").into_owned());
        World { files: files.map(|file| (file.name().unwrap_or_default().to_vec(), file)).collect(), application }
    }

    pub fn verify(&self, bytes: &[u8], mut waiver: Waiver) -> Result<Verified<'_>, Refusal> {
        let subject = parse(bytes, Supported::default(), &mut waiver)
            .map_err(|mut violations| Refusal::Invalid(Box::new(violations.swap_remove(0))))?;
        let has_superclass = subject.superclass_name().is_some_and(|name| self.files.contains_key(name));
        if subject.name() != Some(SUBJECT.as_bytes()) || !has_superclass {
            return Err(Refusal::Missing);
        }
        let mut around = Surroundings { world: self, subject: &subject, waiver, predictions: Predictions::default() };
        match verify(&subject, &mut around) {
            Ok(()) => Ok(Verified { world: self, bytes: bytes.into(), waiver, predictions: around.predictions }),
            Err(Failure::Invalid(violation)) => Err(Refusal::Invalid(violation)),
            Err(Failure::Load(())) => Err(Refusal::Missing),
        }
    }

    /// The world and a class under test, as a case that any JVM can run.
    pub fn case(&self, subject: Vec<u8>) -> Case {
        let own = self.application.iter().map(|(name, bytes)| (String::from_utf8_lossy(name).into(), bytes.to_vec()));
        Case { classes: own.chain([(SUBJECT.into(), subject)]).collect(), ..Case::default() }
    }
}

impl Library for World {
    fn class_file(&self, name: &[u8]) -> Option<Vec<u8>> {
        let in_core = || CORE_CLASSES.get(str::from_utf8(name).ok()?).cloned();
        self.application.get(name).map(|bytes| bytes.to_vec()).or_else(in_core)
    }
}

impl Verified<'_> {
    /// Runs `T.run` along each of its paths on a new machine, which verifies the class again.
    pub fn run(self, fuel: u64) -> Run {
        let mut classes = self.world.application.clone();
        classes.insert(SUBJECT.into(), self.bytes);
        let isolated = refjvm::laws::isolated(&Case::default(), None, fuel);
        let options = Options { classes, max_heap: 1 << 20, referee: Box::new(self.waiver), ..isolated };
        monitor::run(options, self.predictions)
    }
}

struct Surroundings<'a> {
    world: &'a World,
    subject: &'a ClassFile<'a>,
    waiver: Waiver,
    predictions: Predictions,
}

/// A class of the world, or the subject. No two have one name.
#[derive(Clone, Copy)]
struct Known<'a>(&'a ClassFile<'a>);

impl PartialEq for Known<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Known<'_> {}

impl Referee for Surroundings<'_> {
    fn enforces(&mut self, rule: &'static Rule, major: u16, minor: u16) -> bool {
        self.waiver.enforces(rule, major, minor)
    }
}

impl<'a> Environment for Surroundings<'a> {
    type Class = Known<'a>;
    type Error = ();

    fn current_class(&self) -> Known<'a> {
        Known(self.subject)
    }

    fn load(&mut self, name: &[u8]) -> Result<Known<'a>, ()> {
        let found = if name == SUBJECT.as_bytes() { Some(self.subject) } else { self.world.files.get(name) };
        found.map(Known).ok_or(())
    }

    fn name(&self, class: Known<'a>) -> &[u8] {
        class.0.name().unwrap_or_default()
    }

    fn is_interface(&self, class: Known<'a>) -> bool {
        class.0.is_interface()
    }

    fn superclass(&self, class: Known<'a>) -> Option<Known<'a>> {
        self.world.files.get(class.0.superclass_name()?).map(Known)
    }

    fn member_flags(&self, class: Known<'a>, name: &[u8], descriptor: &[u8]) -> Option<AccessFlags> {
        class.0.declared_member(name, descriptor).map(|member| member.access_flags)
    }

    fn in_current_package(&self, class: Known<'a>) -> bool {
        names::package_of(self.name(class)).is_empty()
    }

    fn is_bootstrap(&self, class: Known<'a>) -> bool {
        self.name(class).starts_with(b"java/")
    }

    fn predicted<'n>(&mut self, prediction: Prediction<impl Iterator<Item = Predicted<'n>>>) {
        self.predictions.record(prediction);
    }
}
