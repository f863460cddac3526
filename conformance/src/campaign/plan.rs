//! Which cases a campaign runs.

use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::time::Duration;

use crate::Case;
use crate::attribution::build_instruction_sweep;
use crate::generate::Family;
use crate::generate::steering::Steered;
use crate::subject::{Route, Subject};

#[derive(Default)]
pub struct Plan {
    /// Named cases, which come first.
    pub given: Vec<(String, Case)>,
    /// Where the generated cases come from, if there are any.
    pub series: Option<Steered>,
    /// How many cases all the shards together generate.
    pub count: Option<u64>,
    /// How long to go on generating.
    pub time: Option<Duration>,
    pub shard: Shard,
    pub shrink: bool,
}

/// One part of a plan. `2/4` takes the second of every four cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Default for Shard {
    fn default() -> Shard {
        Shard { index: 1, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, &'static str> {
        let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let shard = numbers.map(|(index, count)| Shard { index, count });
        shard.filter(|shard| (1..=shard.count).contains(&shard.index)).ok_or("write it as I/N, with I from 1 to N")
    }
}

/// A case of a plan.
#[derive(Clone, Debug)]
pub struct Drawn {
    pub name: String,
    /// None for a given case.
    pub family: Option<Family>,
    pub case: Case,
}

impl Drawn {
    /// What it is counted under: its family, or its own name.
    pub fn group(&self) -> &str {
        self.family.map_or(&self.name, |family| family.name())
    }

    /// A generated case takes `quickest_route`. A given case may do what a worker cannot isolate.
    pub(super) fn select_route(&self, quickest_route: Route) -> Route {
        if self.family.is_some() { quickest_route } else { Route::OwnLaunch }
    }
}

impl Plan {
    /// This shard's case at `position`, or none past the end.
    pub fn draw(&self, position: u64) -> Option<Drawn> {
        let index = self.index_at(position)?;
        let Some(index) = index.checked_sub(self.given.len() as u64) else {
            let (name, case) = self.given[index as usize].clone();
            return Some(Drawn { name, family: None, case });
        };
        let series = self.series.as_ref().filter(|_| self.count.is_none_or(|count| index < count))?;
        if index == 0 && self.has_instruction_sweep() {
            let (family, case) = (Family::Execution, build_instruction_sweep());
            return Some(Drawn { name: format!("{}-sweep", family.name()), family: Some(family), case });
        }
        let index = index - u64::from(self.has_instruction_sweep());
        let (source, index) = (&series.source, series.index_at(index));
        let (family, case) = source.case(index);
        Some(Drawn { name: source.name(family, index), family: Some(family), case })
    }

    /// Whether the first generated case is the one that probes every opcode.
    pub(super) fn has_instruction_sweep(&self) -> bool {
        self.series.as_ref().is_some_and(|series| series.source.families.contains(&Family::Execution))
    }

    /// How many cases this shard has, unless only time limits it.
    pub fn length(&self) -> Option<u64> {
        let generated = if self.series.is_some() { self.count? } else { 0 };
        let all = generated.saturating_add(self.given.len() as u64);
        Some(all.saturating_sub(self.shard.index - 1).div_ceil(self.shard.count))
    }

    /// Given cases are run however long they take.
    pub(super) fn is_out_of_time(&self, position: u64, seconds: f64) -> bool {
        self.index_at(position).is_none_or(|index| index >= self.given.len() as u64)
            && self.time.is_some_and(|time| seconds >= time.as_secs_f64())
    }

    fn index_at(&self, position: u64) -> Option<u64> {
        position.checked_mul(self.shard.count)?.checked_add(self.shard.index - 1)
    }

    /// What two runs must share for one to resume the other.
    pub(super) fn describe(&self, subjects: &[Subject]) -> serde_json::Value {
        let source = self.series.as_ref().map(|series| &series.source);
        let mut inputs = std::hash::DefaultHasher::new();
        (&self.given, source.map(|source| &source.corpus)).hash(&mut inputs);
        let families = source.iter().flat_map(|source| &source.families).map(|family| family.name());
        serde_json::json!({
            "refjvm": env!("CARGO_PKG_VERSION"),
            "subjects": subjects.iter().map(|subject| subject.command().to_string()).collect::<Vec<_>>(),
            "cases": self.given.iter().map(|(name, _)| name).collect::<Vec<_>>(),
            "families": families.collect::<Vec<_>>(),
            "seed": source.map(|source| source.seed),
            "count": self.count,
            "milliseconds": self.time.map(|time| time.as_millis() as u64),
            "shard": format!("{}/{}", self.shard.index, self.shard.count),
            "shrink": self.shrink,
            "inputs": format!("{:016x}", inputs.finish()),
        })
    }
}
