//! What the reference says about a run.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use refjvm_spec::ch7_opcodes::Opcode;
use serde::{Deserialize, Serialize};

use crate::attribution::Operation;
use crate::{Case, Observation, Profile};

/// The JVMS as a judge. `refjvm::oracle::Oracle` is the implementation.
pub trait Reference: Sync {
    /// Whether some run that the JVMS permits gives `observed`, on a JVM of which nothing is known.
    fn judge(&self, case: &Case, observed: &Observation) -> Verdict {
        self.judge_for(case, observed, &Profile::default())
    }

    /// As [`Reference::judge`], on the JVM that `profile` describes.
    fn judge_for(&self, case: &Case, observed: &Observation, profile: &Profile) -> Verdict;

    /// Whether a verifier may accept, or may refuse, the class file `bytes` when it sees no other class of its case.
    fn judge_verifier(&self, bytes: &[u8], accepted: bool) -> Verdict;

    /// The rules that a run with every default keeps and breaks. None if that run cannot be finished.
    fn rules_met(&self, case: &Case) -> Option<RulesMet>;

    /// The runs that the JVMS permits a JVM of which nothing is known.
    fn outcomes(&self, case: &Case) -> Outcomes {
        self.list_outcomes_for(case, &Profile::default())
    }

    /// The runs that the JVMS permits the JVM that `profile` describes.
    fn list_outcomes_for(&self, case: &Case, profile: &Profile) -> Outcomes;
}

/// Which JVM made a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Make {
    #[default]
    Unknown,
    HotSpot {
        release: u16,
        is_zero: bool,
    },
    Other,
}

impl Make {
    /// From what `-version` prints.
    pub fn of(version: &str) -> Make {
        let is_hotspot = ["HotSpot", "Server VM", "Client VM", "Zero VM"].iter().any(|name| version.contains(name));
        let number = version.split_once("version \"").and_then(|(_, rest)| rest.split(['.', '-', '"']).next());
        let release = number.and_then(|number| number.parse().ok()).filter(|_| is_hotspot);
        release.map_or(Make::Other, |release| Make::HotSpot { release, is_zero: version.contains("Zero VM") })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum Verdict {
    Permitted,
    Forbidden(Box<Breach>),
    Inconclusive { reason: String },
}

impl Verdict {
    pub fn inconclusive(reason: impl fmt::Display) -> Verdict {
        Verdict::Inconclusive { reason: reason.to_string() }
    }

    pub fn breach(&self) -> Option<&Breach> {
        if let Verdict::Forbidden(breach) = self { Some(breach) } else { None }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Verdict::Permitted => f.write_str("permitted"),
            Verdict::Inconclusive { reason } => write!(f, "inconclusive: {reason}"),
            Verdict::Forbidden(breach) => write!(f, "forbidden{breach}"),
        }
    }
}

/// The first point at which an observation leaves every permitted run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Breach {
    #[serde(flatten)]
    pub cause: Cause,
    pub severity: Severity,
    /// What the rule says.
    pub statement: String,
    /// The reference's account of the point, such as the message of the error that it threw.
    pub detail: String,
    /// The line of output, from 1. None where a verifier was judged.
    pub line: Option<usize>,
    /// What the runs that agree up to that point do there.
    pub expected: Vec<String>,
    pub observed: String,
    /// The instructions that the expected result depends on, as `idiv at Main.main:6`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dependencies: Vec<String>,
    /// A sample of what the reference executed up to this point, for probes to repeat on the subject.
    #[serde(skip)]
    pub operations: Vec<Operation>,
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "[{}]: {}", self.cause.rule, self.statement)?;
        if let Some(line) = self.line {
            writeln!(f, "  at line {line} of the output")?;
        }
        writeln!(f, "  permitted: {}", self.expected.join(" | "))?;
        writeln!(f, "  observed:  {}", self.observed)?;
        if !self.detail.is_empty() {
            writeln!(f, "  because:   {}", self.detail)?;
        }
        for (index, dependency) in self.dependencies.iter().enumerate() {
            writeln!(f, "  {:10} {dependency}", if index == 0 { "slice:" } else { "" })?;
        }
        write!(f, "  severity:  {}", self.severity)?;
        self.cause.departure.iter().try_for_each(|id| write!(f, "\n  known HotSpot departure: {id}"))
    }
}

/// What breaches must share to be one finding. Shrinking keeps it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cause {
    /// A rule's id. Where no check is involved, it is a section and a name, such as `6.5/irem`.
    pub rule: String,
    /// The faulty opcode, if experiments on the subject single one out.
    pub instruction: Option<String>,
    /// The error that the subject gave, or one of `no error`, `wrong output`, `wrong exit`, `crash` and `hang`.
    pub symptom: String,
    /// The id of the known departure that explains the whole observation.
    pub departure: Option<String>,
}

impl Cause {
    /// One departure or one faulty opcode is one cause, whatever its symptom.
    pub fn is_same_as(&self, other: &Cause) -> bool {
        let is_same_opcode =
            self.instruction.is_some() && self.instruction == other.instruction && self.rule == other.rule;
        self == other || (self.departure == other.departure && (self.departure.is_some() || is_same_opcode))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// A subclass of the required error.
    Low,
    /// The wrong error, an error where none is due, or a malformed class accepted.
    Medium,
    /// A crash, a hang, a wrong result, or code run that verification or linking must stop.
    #[default]
    High,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["low", "medium", "high"][*self as usize])
    }
}

#[derive(Clone, Debug, Default)]
pub struct Outcomes {
    /// The distinct permitted runs. The first is that of a JVM that takes every default.
    pub permitted: Vec<Observation>,
    /// For each run of `permitted` that ends with an exception that a rule raised, its index and the rule's id.
    pub uncaught_rules: BTreeMap<usize, &'static str>,
    /// Why other runs may be permitted too.
    pub incomplete: Option<String>,
}

/// Rules by id, and opcodes.
#[derive(Clone, Debug, Default)]
pub struct RulesMet {
    pub held: BTreeSet<&'static str>,
    pub failed: BTreeSet<&'static str>,
    /// What the case's own code executed.
    pub opcodes: BTreeSet<Opcode>,
}
