//! `results.json`: what a campaign has counted and found so far.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::{Finding, junit};
use crate::generate::Family;
use crate::out_folder::{OutError, OutFolder};
use crate::verdict::{Cause, Verdict};

const FILE: &str = "results.json";
const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Results {
    pub version: u32,
    pub plan: serde_json::Value,
    /// How many of the plan's cases have been counted.
    pub done: u64,
    pub finished: bool,
    pub seconds: f64,
    /// By subject, then by family or given case.
    pub tallies: BTreeMap<String, BTreeMap<String, Tally>>,
    /// How often each reason made a verdict inconclusive.
    pub reasons: BTreeMap<String, u64>,
    pub findings: Vec<Finding>,
}

/// Counts of verdicts. A case counts once for each subject.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub cases: u64,
    pub permitted: u64,
    pub forbidden: u64,
    pub inconclusive: u64,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Tally) {
        self.cases += other.cases;
        self.permitted += other.permitted;
        self.forbidden += other.forbidden;
        self.inconclusive += other.inconclusive;
    }
}

/// What follows a colon is particular to the case.
pub(super) fn kind_of_reason(reason: &str) -> &str {
    reason.split(':').next().unwrap_or(reason)
}

impl Results {
    /// The results in the `--out` folder of a campaign.
    pub fn read(folder: &Path) -> Result<Results, OutError> {
        let path = folder.join(FILE);
        let json: serde_json::Value =
            serde_json::from_slice(&fs::read(&path).map_err(OutError::at(&path))?).map_err(OutError::at(&path))?;
        if json["version"] != VERSION {
            let problem = format!("its version is {}, and this refjvm reads version {VERSION}", json["version"]);
            return Err(OutError::at(&path)(io::Error::other(problem)));
        }
        serde_json::from_value(json).map_err(OutError::at(&path))
    }

    /// Resumes an interrupted run of `plan`, or starts afresh. Only a run of the same plan replaces findings.
    pub(super) fn open(folder: &Path, plan: serde_json::Value) -> Result<(OutFolder, Results), OutError> {
        let out = OutFolder::open(folder)?;
        if out.has(FILE) {
            let earlier = Results::read(folder)?;
            if earlier.plan == plan && !earlier.finished {
                return Ok((out, earlier));
            }
            if earlier.plan != plan && !earlier.findings.is_empty() {
                return Err(OutError::OtherRun(folder.to_owned()));
            }
            out.clear()?;
        } else if out.has("run.sh") {
            return Err(OutError::OtherRun(folder.to_owned()));
        }
        let results = Results { version: VERSION, plan, ..Results::default() };
        // A file in the way is better reported now than after the run.
        out.write(junit::FILE, junit::xml(&results)).and_then(|()| results.save(&out))?;
        Ok((out, results))
    }

    pub(super) fn save(&self, out: &OutFolder) -> Result<(), OutError> {
        out.write_json(FILE, self)
    }

    pub(super) fn finish(&mut self, out: &OutFolder) -> Result<(), OutError> {
        self.findings.iter().try_for_each(|finding| finding.write_json(out))?;
        out.write(junit::FILE, junit::xml(self))?;
        self.finished = true;
        self.save(out)
    }

    pub fn total(&self) -> Tally {
        let mut total = Tally::default();
        self.tallies.values().flat_map(BTreeMap::values).for_each(|&tally| total += tally);
        total
    }

    /// Whether a given case is inconclusive, or more than one in twenty of a subject's generated cases are.
    pub fn is_undecided(&self) -> bool {
        const CASES_PER_TOLERATED_INCONCLUSIVE: u64 = 20;
        let is_given = |group: &str| {
            group.parse::<Family>().is_err()
                || self.plan["cases"].as_array().is_some_and(|names| names.iter().any(|name| name == group))
        };
        self.tallies.values().any(|groups| {
            let (mut given, mut generated) = (Tally::default(), Tally::default());
            for (group, &tally) in groups {
                *(if is_given(group) { &mut given } else { &mut generated }) += tally;
            }
            given.inconclusive > 0 || generated.inconclusive * CASES_PER_TOLERATED_INCONCLUSIVE > generated.cases
        })
    }

    pub(super) fn position_of(&self, subject: &str, cause: &Cause) -> Option<usize> {
        self.findings.iter().position(|finding| finding.subject == subject && finding.breach.cause.is_same_as(cause))
    }

    pub(super) fn count(&mut self, subject: &str, group: &str, verdict: &Verdict) {
        let tally = self.tallies.entry(subject.to_owned()).or_default().entry(group.to_owned()).or_default();
        tally.cases += 1;
        match verdict {
            Verdict::Permitted => tally.permitted += 1,
            Verdict::Inconclusive { reason } => {
                tally.inconclusive += 1;
                *self.reasons.entry(kind_of_reason(reason).to_owned()).or_default() += 1;
            }
            Verdict::Forbidden(breach) => {
                tally.forbidden += 1;
                self.position_of(subject, &breach.cause).into_iter().for_each(|at| self.findings[at].cases += 1);
            }
        }
    }

    /// Adds the counts and findings of another shard or run. Of two findings with one cause, the smaller stays.
    pub fn merge(&mut self, other: Results) {
        self.done += other.done;
        self.seconds += other.seconds;
        for (subject, groups) in other.tallies {
            for (group, tally) in groups {
                *self.tallies.entry(subject.clone()).or_default().entry(group).or_default() += tally;
            }
        }
        other.reasons.into_iter().for_each(|(reason, count)| *self.reasons.entry(reason).or_default() += count);
        for finding in other.findings {
            match self.position_of(&finding.subject, &finding.breach.cause).map(|at| &mut self.findings[at]) {
                Some(kept) if finding.size < kept.size => {
                    *kept = Finding { cases: kept.cases + finding.cases, ..finding }
                }
                Some(kept) => kept.cases += finding.cases,
                None => self.findings.push(finding),
            }
        }
    }
}
