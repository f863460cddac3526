//! The referee of a check.

use refjvm_spec::ch4_class_file::verification::map_frames::makes_map_unreadable;
use refjvm_spec::ch4_class_file::verification::subtyping::LOADS_FOR_OBJECT;
use refjvm_spec::{Binds, ChoicePoint, Referee, Rule};

use super::Options;

/// How a referee treats what the JVMS leaves open. A check is first lenient, which settles whether the class can be
/// accepted. Only if that overlooked something is it run again, to put that into words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stance {
    Lenient,
    /// Enforces the rules that a JVM need not, too.
    Strict,
    /// Never falls back on type inference.
    WithoutFailover,
    StrictWithoutFailover,
}

pub(super) struct Umpire<'a> {
    pub options: Options<'a>,
    pub stance: Stance,
    /// Whether a rule that is not enforced has been broken.
    pub overlooked: bool,
    pub failed_over: bool,
    pub met_unreadable_map: bool,
}

impl<'a> Umpire<'a> {
    pub fn new(options: Options<'a>, stance: Stance) -> Umpire<'a> {
        Umpire { options, stance, overlooked: false, failed_over: false, met_unreadable_map: false }
    }

    /// Whether a breach of `rule` makes the class invalid.
    pub fn refuses(options: &Options, rule: &'static Rule, major: u16) -> bool {
        options.like.map_or(rule.get_binding(major) == Binds::Jvm, |like| like.enforces(rule, major))
    }

    /// Whether a violation of `rule` that does not make the class invalid is reported.
    fn is_reported(&self, rule: &'static Rule) -> bool {
        match (rule.binds, self.options.like) {
            (Binds::Jvm, like) => rule.optional_in.is_some() && like.is_none(),
            (Binds::Compiler, _) | (_, None) => true,
            (binds, Some(_)) => binds == Binds::Either && self.options.lint,
        }
    }
}

/// An umpire who has no observer, and so is spared hearing of the checks that pass.
pub(super) struct BreachesOnly<'u, 'a>(pub &'u mut Umpire<'a>);

impl Referee for BreachesOnly<'_, '_> {
    #[inline(always)]
    fn observe(&mut self, rule: &'static Rule, held: bool) {
        if !held {
            self.0.observe(rule, held);
        }
    }

    fn enforces(&mut self, rule: &'static Rule, major: u16, minor: u16) -> bool {
        self.0.enforces(rule, major, minor)
    }

    fn checks_compiler_rules(&self) -> bool {
        self.0.checks_compiler_rules()
    }

    fn checks_optional_rules(&self) -> bool {
        self.0.checks_optional_rules()
    }
}

impl Referee for Umpire<'_> {
    #[inline(always)]
    fn observe(&mut self, rule: &'static Rule, held: bool) {
        if let Some(observer) = self.options.observer {
            std::hint::cold_path();
            observer(rule, held);
        }
        if !held {
            self.overlooked |= self.is_reported(rule);
            self.met_unreadable_map |= makes_map_unreadable(rule);
        }
    }

    fn enforces(&mut self, rule: &'static Rule, major: u16, _minor: u16) -> bool {
        // A violation shows only if the load is attempted. The finding that it gives is never worse than unportable.
        if rule == LOADS_FOR_OBJECT {
            return self.options.like.is_none();
        }
        let is_strict = matches!(self.stance, Stance::Strict | Stance::StrictWithoutFailover);
        Umpire::refuses(&self.options, rule, major) || is_strict && self.is_reported(rule)
    }

    fn checks_compiler_rules(&self) -> bool {
        self.options.lint
    }

    fn checks_optional_rules(&self) -> bool {
        self.options.lint || self.options.like.is_none()
    }

    fn choose(&mut self, point: ChoicePoint, _options: usize) -> usize {
        self.failed_over |= point == ChoicePoint::Failover;
        let declines = matches!(self.stance, Stance::WithoutFailover | Stance::StrictWithoutFailover);
        usize::from(point == ChoicePoint::Failover && declines)
    }
}
