//! The verdict on a class, and what led to it.

use std::fmt;

use refjvm_spec::ch4_class_file::modified_utf8::to_str;
use refjvm_spec::ch4_class_file::{ClassFile, Violation, names};
use refjvm_spec::{Binds, ErrorClass, Rule};

use super::{Excerpt, Options};
use crate::departures::{Departure, Effect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Every conforming JVM accepts it.
    Valid,
    /// A conforming JVM may accept it or refuse it.
    Unportable,
    /// Nothing is known to be wrong, but a class that it needs is missing, or it is past a limit.
    Incomplete,
    /// No conforming JVM accepts it.
    Invalid,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Valid => "valid",
            Verdict::Unportable => "unportable",
            Verdict::Incomplete => "incomplete",
            Verdict::Invalid => "invalid",
        })
    }
}

/// The verdict that one finding would give by itself. A `Valid` one is a note.
pub type Weight = Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// §4.8.
    Format,
    /// §5.3.
    Loading,
    /// §5.4.1.
    Verification,
    /// §5.4.3, and the linking checks of instructions.
    Resolution,
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Phase::Format => "format",
            Phase::Loading => "loading",
            Phase::Verification => "verification",
            Phase::Resolution => "resolution",
        })
    }
}

/// One broken rule.
#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub weight: Weight,
    pub phase: Phase,
    /// What a JVM may throw for it.
    pub errors: Vec<ErrorClass>,
    pub message: String,
    /// The name and descriptor of the method at fault.
    pub method: Option<String>,
    pub offset: Option<u32>,
    pub excerpt: Option<Excerpt>,
    /// The class that could not be found.
    pub missing: Option<String>,
    /// How HotSpot departs from the rule, for a class file of the version at fault.
    pub departure: Option<&'static Departure>,
}

impl Finding {
    pub(super) fn new(rule: &'static Rule, phase: Phase, message: String) -> Finding {
        let weight = match rule.errors[0] {
            ErrorClass::NoClassDefFoundError | ErrorClass::ClassNotFoundException | ErrorClass::OutOfMemoryError => {
                Weight::Incomplete
            }
            _ => Weight::Invalid,
        };
        let errors = rule.errors.to_vec();
        Finding {
            rule,
            weight,
            phase,
            errors,
            message,
            method: None,
            offset: None,
            excerpt: None,
            missing: None,
            departure: None,
        }
    }

    pub(super) fn of(violation: Violation, phase: Phase, class: &ClassFile) -> Finding {
        let Violation { rule, message, method, offset, types } = violation;
        let finding = Finding::new(rule, phase, message).at_version(class.version.major);
        match method {
            Some(method) => finding.in_method(class, method, offset, types.map(|types| *types)),
            None => finding,
        }
    }

    pub(super) fn at_version(self, major: u16) -> Finding {
        let departure = Departure::from(self.rule, major).find(|row| row.effect != Effect::Reorders);
        Finding { departure, ..self }
    }

    pub(super) fn in_method(
        self,
        class: &ClassFile,
        method: usize,
        offset: Option<u32>,
        types: Option<refjvm_spec::ch4_class_file::violation::TypeReport>,
    ) -> Finding {
        let Some(member) = class.methods.get(method) else { return self };
        let (name, descriptor) = class.name_and_descriptor(member);
        let excerpt = offset.and_then(|offset| Excerpt::at(class, member, offset, types));
        Finding { method: Some(format!("{}{}", to_str(name), to_str(descriptor))), offset, excerpt, ..self }
    }

    /// The finding for a rule that was not enforced in a class file of version `major`. Under `--like` it is a note.
    pub(super) fn overlooked(self, options: &Options, major: u16) -> Finding {
        let may_be_refused = options.like.is_none() && self.rule.get_binding(major) == Binds::Either;
        Finding { weight: if may_be_refused { Weight::Unportable } else { Weight::Valid }, ..self }
    }

    /// The finding as one that a JVM meets only on some of its ways. `unless` says which way avoids it.
    pub(super) fn avoidable(self, unless: &str) -> Finding {
        Finding { message: format!("{} ({unless})", self.message), weight: Weight::Unportable, ..self }
    }

    /// The finding as it bears on a class that needs the one at fault. `context` says how it does.
    pub(super) fn passed_on(&self, context: impl fmt::Display) -> Finding {
        let place = self.method.as_ref().map_or_default(|method| format!("in {method}, "));
        let message = format!("{context}: {place}{}", self.message);
        Finding { message, method: None, offset: None, excerpt: None, ..self.clone() }
    }
}

/// All that was found about one class file.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Its binary name with dots; none if the file is too damaged to tell.
    pub class: Option<String>,
    /// The gravest first, and otherwise in the order of checking.
    pub findings: Vec<Finding>,
}

impl Report {
    pub(super) fn new(class: Option<&[u8]>, mut findings: Vec<Finding>) -> Report {
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.weight));
        Report { class: class.map(names::dotted), findings }
    }

    pub fn verdict(&self) -> Verdict {
        self.findings.first().map_or(Verdict::Valid, |finding| finding.weight)
    }

    /// The finding that decides the verdict.
    pub fn first(&self) -> Option<&Finding> {
        self.findings.first().filter(|finding| finding.weight != Weight::Valid)
    }

    /// Every error that a JVM may throw for the class. The first is the one that refjvm throws.
    pub fn errors(&self) -> Vec<ErrorClass> {
        let mut errors = Vec::new();
        for error in
            self.findings.iter().filter(|finding| finding.weight != Weight::Valid).flat_map(|finding| &finding.errors)
        {
            if !errors.contains(error) {
                errors.push(*error);
            }
        }
        errors
    }
}
