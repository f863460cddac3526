//! §2.6.4, §2.6.5: normal and abrupt completion, and how a broken rule becomes an exception.

use super::Reference;
use crate::ch4_class_file::Violation;
use crate::ch5_linking::{Class, Field, Loader, Method, Package};
use crate::{Referee, Rule};

/// The result of anything that may throw.
pub type Completion<T = ()> = Result<T, Abrupt>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abrupt {
    Throw(Reference),
    /// The thread stops here and no handler runs, as at termination (§5.7). The machine knows why.
    Halt,
}

/// What a broken rule was about. Messages are made from this; the JVMS prescribes none.
#[derive(Clone, Copy, Debug)]
pub enum Detail<'a> {
    None,
    Text(&'a str),
    /// The name of a class, which may not exist.
    Name(&'a [u8]),
    /// A class was asked for by one name and has another.
    WrongName {
        expected: &'a [u8],
        found: &'a [u8],
    },
    /// Two loaders would disagree on a name, or one (given twice) would define it again.
    Loaders {
        name: &'a [u8],
        first: Loader,
        second: Loader,
    },
    Class(Class),
    /// A class and another that it uses, extends or should conform to.
    Classes(Class, Class),
    /// A class that is being derived, and its supertype.
    Supertype(&'a [u8], Class),
    /// A class that is being derived, and a method that it overrides.
    Overridden(&'a [u8], Method),
    /// The class `user` of `package`, and a class that it may not use.
    Inaccessible {
        user: &'a [u8],
        package: Package,
        class: Class,
    },
    /// What the verifier found in a class.
    Violation(Class, &'a Violation),
    /// A class and the field that it uses.
    Field(Class, Field),
    /// A class and the method that it uses or lacks.
    Method(Class, Method),
    /// A member that was looked for in a class.
    Member {
        class: Class,
        name: &'a [u8],
        descriptor: &'a [u8],
    },
    Index {
        index: i32,
        length: i32,
    },
    Count(i32),
}

/// Turns broken rules into exceptions.
pub trait Enforcer: Referee {
    /// Throws the rule's error, with a cause unless that is null.
    fn raise_from(&mut self, rule: &'static Rule, detail: Detail<'_>, cause: Reference) -> Abrupt;

    /// Records a breach of the rule and throws its error.
    #[inline(always)]
    fn breach(&mut self, rule: &'static Rule, detail: Detail<'_>, cause: Reference) -> Abrupt {
        self.observe(rule, false);
        self.raise_from(rule, detail, cause)
    }

    #[inline(always)]
    fn require(&mut self, rule: &'static Rule, held: bool, detail: Detail<'_>) -> Completion {
        self.require_some(rule, held.then_some(()), detail)
    }

    #[inline(always)]
    fn require_some<T>(&mut self, rule: &'static Rule, found: Option<T>, detail: Detail<'_>) -> Completion<T> {
        let Some(found) = found else {
            std::hint::cold_path();
            return Err(self.breach(rule, detail, Reference::NULL));
        };
        self.observe(rule, true);
        Ok(found)
    }
}
