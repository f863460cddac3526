//! Declarations of the JVMS's checkable requirements, and the referee who watches them being checked.

use std::ops::RangeInclusive;

use crate::{ChoicePoint, ErrorClass, Gap, Question};

/// One requirement, declared with [`rule!`](crate::rule!) beside the code that enforces it.
#[derive(Debug)]
pub struct Rule {
    /// The JVMS section, a slash and a short name. Users store these, so they never change.
    pub id: &'static str,
    /// The requirement, in our own words.
    pub statement: &'static str,
    /// Each error that a JVM may throw for a breach. We throw the first.
    pub errors: &'static [ErrorClass],
    /// The class-file major versions that it covers.
    pub versions: RangeInclusive<u16>,
    pub binds: Binds,
    /// The major versions for which the text also has a reading without the rule, though `binds` is [`Binds::Jvm`].
    pub optional_in: Option<RangeInclusive<u16>>,
    /// The source file and line of the declaration.
    pub declared_at: (&'static str, u32),
}

/// What a breach of a rule means for a JVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binds {
    /// Every JVM must throw.
    Jvm,
    /// The text allows a JVM to throw or to carry on, or is unclear.
    Either,
    /// Only compilers are bound: the JVMS tells a JVM to ignore the data, so none may refuse the class.
    Compiler,
    /// The JVMS has no such requirement, but some JVM checks it. It is enforced only on request.
    Nobody,
}

impl Rule {
    /// Every declared rule, in the order of the JVMS's sections.
    pub fn all() -> Vec<&'static Rule> {
        let mut rules: Vec<_> = inventory::iter::<Declared>.into_iter().map(|declared| declared.0).collect();
        rules.sort_by_cached_key(|rule| {
            let numbers: Vec<u32> = rule.section().split('.').filter_map(|number| number.parse().ok()).collect();
            (numbers, rule.declared_at)
        });
        rules
    }

    pub fn by_id(id: &str) -> Option<&'static Rule> {
        inventory::iter::<Declared>.into_iter().map(|declared| declared.0).find(|rule| rule.id == id)
    }

    /// Whom the rule binds in a class file of version `major`.
    pub fn get_binding(&self, major: u16) -> Binds {
        if self.optional_in.as_ref().is_some_and(|versions| versions.contains(&major)) {
            Binds::Either
        } else {
            self.binds
        }
    }

    /// The JVMS section, such as `5.4.3.3`.
    pub fn section(&self) -> &'static str {
        self.id.split_once('/').map_or(self.id, |(section, _)| section)
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Rule) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Rule {}

#[doc(hidden)]
pub struct Declared(pub &'static Rule);
inventory::collect!(Declared);
#[doc(hidden)]
pub use inventory::submit;

/// Declares a [`Rule`] as a `&'static Rule`: name, id, errors joined by `|`, statement, and then optionally
/// `versions: 51..=u16::MAX`, `binds: Compiler` and `optional_in: 45..=48`.
#[macro_export]
macro_rules! rule {
    ($name:ident, $id:literal, $($error:ident)|+, $statement:literal
        $(, versions: $versions:expr)? $(, binds: $binds:ident)? $(, optional_in: $optional:expr)? $(,)?) => {
        #[doc = $statement]
        pub static $name: &$crate::Rule = {
            static RULE: $crate::Rule = $crate::Rule {
                id: $id,
                statement: $statement,
                errors: &[$($crate::ErrorClass::$error),+],
                versions: $crate::rule!(@or $($versions,)? 0..=u16::MAX),
                binds: $crate::rule!(@or $($crate::Binds::$binds,)? $crate::Binds::Jvm),
                optional_in: $crate::rule!(@or $(Some($optional),)? None),
                declared_at: (file!(), line!()),
            };
            $crate::rule::submit!($crate::rule::Declared(&RULE));
            &RULE
        };
    };
    (@or $first:expr $(, $default:expr)?) => { $first };
}

/// Watches rules being checked and settles what the JVMS leaves open. Coverage, departures and the oracle's
/// choices all enter the chapters through this trait.
pub trait Referee {
    /// Called each time that a rule is checked.
    #[inline(always)]
    fn observe(&mut self, _rule: &'static Rule, _held: bool) {}

    /// Whether a breach of `rule`, in a class file of this version, is an error. Asked after a breach, or before
    /// the check where checking would itself load a class.
    fn enforces(&mut self, rule: &'static Rule, _major: u16, _minor: u16) -> bool {
        rule.binds == Binds::Jvm
    }

    /// Whether to spend time on the rules that bind only compilers.
    fn checks_compiler_rules(&self) -> bool {
        false
    }

    /// Whether to spend time on the optional rules that are costly to check, such as the grammar of signatures.
    fn checks_optional_rules(&self) -> bool {
        self.checks_compiler_rules()
    }

    /// Picks one of `0..options`.
    fn choose(&mut self, _point: ChoicePoint, _options: usize) -> usize {
        0
    }

    /// Picks one of the `count` readings of `question`.
    fn choose_reading(&mut self, question: Question, count: usize) -> usize {
        self.choose(ChoicePoint::Reading(question), count)
    }

    /// Called when a run reaches `gap`. It goes on in one of the ways that a JVM may.
    fn observe_gap(&mut self, _gap: Gap) {}
}

/// The referee who applies the JVMS as written and takes every default.
#[derive(Clone, Copy, Debug, Default)]
pub struct AsWritten;

impl Referee for AsWritten {}
