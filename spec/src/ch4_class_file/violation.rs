//! What chapter 4 reports about a class that breaks a rule.

use std::fmt;

use super::Version;
use crate::{ErrorClass, Referee, Rule};

/// One breach of a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    pub rule: &'static Rule,
    /// What is wrong, in terms of this class.
    pub message: String,
    /// The index in `methods` of the method at fault.
    pub method: Option<usize>,
    /// The offset in that method's code.
    pub offset: Option<u32>,
    /// What the verifier knew at that offset.
    pub types: Option<Box<TypeReport>>,
}

/// The type state before a faulty instruction, in words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TypeReport {
    pub locals: Vec<String>,
    /// From the bottom up.
    pub stack: Vec<String>,
    /// The offset at which the offending type arose, and how.
    pub origin: Option<(u32, String)>,
}

impl Violation {
    pub fn new(rule: &'static Rule, message: String) -> Violation {
        Violation { rule, message, method: None, offset: None, types: None }
    }

    /// The error to throw.
    pub fn error(&self) -> ErrorClass {
        self.rule.errors[0]
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}]", self.message, self.rule.id)
    }
}

/// Tells the referee that `rule` does not hold, if it covers this version, and answers whether that is an error.
pub(super) fn breach_counts(referee: &mut impl Referee, rule: &'static Rule, version: Version) -> bool {
    rule.versions.contains(&version.major) && {
        referee.observe(rule, false);
        referee.enforces(rule, version.major, version.minor)
    }
}
