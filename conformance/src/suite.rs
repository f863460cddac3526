//! A suite that a JVM's own CI can run without refjvm: classes, permitted outputs, an index by rule and a script.

use std::collections::BTreeMap;
use std::path::Path;

use refjvm_spec::Rule;
use serde::Serialize;

use crate::generate::Source;
use crate::generate::steering::{Candidate, Steering};
use crate::out_folder::{OutError, OutFolder};
use crate::verdict::RulesMet;
use crate::{Ending, Reference};

const VERSION: u32 = 1;
const INDEX: &str = "index.json";
const SCRIPT: &str = include_str!("suite.sh");
/// Drawing stops after this many places in a row that no case with a known set of outcomes could fill.
const PATIENCE: usize = 50;

#[derive(Debug, Default, Serialize)]
pub struct Index {
    pub version: u32,
    pub seed: u64,
    /// The names of the folders under `cases/`.
    pub cases: Vec<String>,
    pub rules: BTreeMap<&'static str, RuleCases>,
}

#[derive(Debug, Default, Serialize)]
pub struct RuleCases {
    pub statement: &'static str,
    /// The cases in which the rule is broken.
    pub broken_by: Vec<String>,
    /// How many cases keep it.
    pub kept_by: u64,
}

/// Writes up to `count` cases whose permitted outcomes can all be listed. It replaces an earlier suite in `folder`.
pub fn write(source: &Source, count: u64, reference: &dyn Reference, folder: &Path) -> Result<Index, OutError> {
    let out = OutFolder::open(folder)?;
    if !out.is_empty() && !out.has("run.sh") {
        return Err(OutError::OtherRun(folder.to_owned()));
    }
    out.clear()?;
    out.write("run.sh", SCRIPT)?;
    let mut index = Index { version: VERSION, seed: source.seed, ..Index::default() };
    let (mut steering, mut misses) = (Steering::default(), 0);
    while (index.cases.len() as u64) < count && misses < PATIENCE {
        let mut candidates = steering.candidates(source, reference).into_iter();
        let listed = candidates.find_map(|Candidate { index, family, case, met }| {
            let (met, outcomes) = (met?, reference.outcomes(&case));
            outcomes.incomplete.is_none().then(|| (source.name(family, index), case, met, outcomes))
        });
        let Some((name, case, met, outcomes)) = listed else {
            misses += 1;
            continue;
        };
        misses = 0;
        out.write_case(&format!("cases/{name}"), &case)?;
        // The runner compares only the output and the status.
        let runs = &outcomes.permitted;
        let distinct = runs.iter().enumerate().filter(|&(index, run)| !runs[..index].contains(run));
        for (number, (_, outcome)) in (1..).zip(distinct) {
            if let Ending::Exit(status) = outcome.ending {
                out.write(&format!("cases/{name}/permitted/{number}.exit-{status}.txt"), &outcome.stdout)?;
            }
        }
        steering.take(&met);
        index.add(&name, &met);
    }
    out.write_json(INDEX, &index)?;
    Ok(index)
}

impl Index {
    fn add(&mut self, name: &str, met: &RulesMet) {
        self.cases.push(name.to_owned());
        for &id in met.held.union(&met.failed) {
            let statement = || Rule::by_id(id).map_or("", |rule| rule.statement);
            let cases =
                self.rules.entry(id).or_insert_with(|| RuleCases { statement: statement(), ..RuleCases::default() });
            if met.failed.contains(id) { cases.broken_by.push(name.to_owned()) } else { cases.kept_by += 1 }
        }
    }
}
