//! Where HotSpot leaves the JVMS, and what it does where the JVMS leaves a choice.
//!
//! The rows are data. A [`Referee`](refjvm_spec::Referee) that should act as HotSpot does asks [`Like::enforces`].

mod class_files;
mod handles;
mod imitation;
mod linking;
mod selection;
mod zero;

use std::fmt;
use std::ops::RangeInclusive;

use refjvm_conformance::duty::Duty;
use refjvm_conformance::verdict::Make;
use refjvm_spec::{Binds, Rule};

pub use imitation::{Deviation, History, Imitation, Occasion, Situation, Trigger};

/// One known difference between HotSpot and the JVMS as written.
#[derive(Debug)]
pub struct Departure {
    /// Users store these, so they never change.
    pub id: &'static str,
    pub rule: Requirement,
    pub effect: Effect,
    /// HotSpot's feature releases.
    pub releases: RangeInclusive<u16>,
    /// The major versions of the class files concerned.
    pub versions: RangeInclusive<u16>,
    /// What HotSpot does.
    pub summary: &'static str,
    /// What shows it on the real JVM: a file under `conformance/`, and after a `#` the class in it.
    pub case: &'static str,
    /// How `diff` imitates a departure that is more than a rule being checked or not.
    pub imitation: Option<Imitation>,
}

/// The part of the JVMS that a departure is about.
#[derive(Clone, Copy, Debug)]
pub enum Requirement {
    /// A check that a class file can fail.
    Check(&'static Rule),
    /// Behavior that has no error of its own.
    Behavior(&'static Duty),
}

impl Requirement {
    pub fn get_id(self) -> &'static str {
        match self {
            Requirement::Check(rule) => rule.id,
            Requirement::Behavior(duty) => duty.id,
        }
    }

    pub fn get_statement(self) -> &'static str {
        match self {
            Requirement::Check(rule) => rule.statement,
            Requirement::Behavior(duty) => duty.summary,
        }
    }

    /// The JVMS section, such as `5.4.6`.
    pub fn get_section(self) -> &'static str {
        match self {
            Requirement::Check(rule) => rule.section(),
            Requirement::Behavior(duty) => duty.section(),
        }
    }
}

impl PartialEq<&Rule> for Requirement {
    fn eq(&self, other: &&Rule) -> bool {
        matches!(self, Requirement::Check(rule) if rule == other)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It overlooks a breach of a rule that binds every JVM.
    Waives,
    /// It does not check a rule that no JVM need check. That is permitted, and so is never a finding.
    Accepts,
    /// It checks a rule that no JVM need check.
    Enforces,
    /// It throws another error than the one that the rule calls for, because it checks in another order.
    Reorders,
    /// It gives a wrong result. `diff` imitates this in order to recognize it; `--like` does not.
    WrongResult,
}

/// Declares a table of departures. A row is an id, the effect and the rule or a duty in parentheses, then optionally `in` releases and `for`
/// class-file versions, then the case, the summary and any imitation.
macro_rules! departures {
    (@requirement ($duty:ident)) => { super::Requirement::Behavior(&super::Duty::$duty) };
    (@requirement $rule:path) => { super::Requirement::Check($rule) };
    ($($id:literal: $effect:ident $($rule:ident)::* $((Duty::$duty:ident))? $(, in $releases:expr)? $(, for $versions:expr)?; $case:literal, $summary:literal $(, $imitation:expr)?;)*) => {
        pub(super) static ROWS: &[super::Departure] = &[$(super::Departure {
            id: $id,
            rule: super::departures!(@requirement $($rule)::* $(($duty))?),
            effect: super::Effect::$effect,
            releases: refjvm_spec::rule!(@or $($releases,)? 17..=25),
            versions: refjvm_spec::rule!(@or $($versions,)? 45..=u16::MAX),
            summary: $summary,
            case: $case,
            imitation: refjvm_spec::rule!(@or $(Some($imitation),)? None),
        },)*];
    };
}

use departures;

impl Departure {
    pub fn all() -> impl Iterator<Item = &'static Departure> {
        [class_files::ROWS, linking::ROWS, selection::ROWS, handles::ROWS, zero::ROWS].into_iter().flatten()
    }

    pub fn with_imitations() -> impl Iterator<Item = &'static Departure> {
        let tables = [linking::ROWS, selection::ROWS, handles::ROWS, zero::ROWS];
        tables.into_iter().flatten().filter(|departure| departure.imitation.is_some())
    }

    pub fn by_id(id: &str) -> Option<&'static Departure> {
        Departure::all().find(|departure| departure.id == id)
    }

    /// Whether only the Zero variant of HotSpot makes it.
    pub fn is_of_zero(&self) -> bool {
        zero::ROWS.iter().any(|row| row.id == self.id)
    }

    /// Whether `make` is a HotSpot of one of its releases. A JVM about which nothing is known may be any HotSpot but Zero.
    pub fn may_be_made_by(&self, make: Make) -> bool {
        match make {
            Make::HotSpot { release, is_zero } => self.releases.contains(&release) && (is_zero || !self.is_of_zero()),
            Make::Unknown => !self.is_of_zero(),
            Make::Other => false,
        }
    }

    /// The departures from `rule`, in any release, for a class file of this major version.
    pub fn from(rule: &'static Rule, major: u16) -> impl Iterator<Item = &'static Departure> {
        Departure::all().filter(move |departure| departure.rule == rule && departure.versions.contains(&major))
    }
}

/// A JVM whose departures and choices are to be applied. At each [`ChoicePoint`](refjvm_spec::ChoicePoint) of
/// chapter 4, HotSpot takes option 0.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Like {
    #[value(name = "hotspot-17")]
    HotSpot17 = 17,
    #[value(name = "hotspot-21")]
    HotSpot21 = 21,
    #[value(name = "hotspot-25")]
    HotSpot25 = 25,
}

impl Like {
    pub const ALL: [Like; 3] = [Like::HotSpot17, Like::HotSpot21, Like::HotSpot25];

    pub fn of_release(release: u16) -> Option<Like> {
        Like::ALL.into_iter().find(|like| like.release() == release)
    }

    /// HotSpot's feature release.
    pub fn release(self) -> u16 {
        self as u16
    }

    /// The newest class files that it loads.
    pub fn highest_major(self) -> u16 {
        self.release() + 44
    }

    /// Its departure with this effect on `rule`, for a class file of this major version.
    pub fn departure(self, effect: Effect, rule: &'static Rule, major: u16) -> Option<&'static Departure> {
        Departure::from(rule, major).find(|row| row.effect == effect && row.releases.contains(&self.release()))
    }

    /// Its answer to [`Referee::enforces`](refjvm_spec::Referee::enforces).
    pub fn enforces(self, rule: &'static Rule, major: u16) -> bool {
        match rule.get_binding(major) {
            Binds::Jvm => self.departure(Effect::Waives, rule, major).is_none(),
            _ => self.departure(Effect::Enforces, rule, major).is_some(),
        }
    }
}

/// As `--like` spells it.
impl fmt::Display for Like {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "hotspot-{}", self.release())
    }
}
