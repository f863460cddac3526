//! Steering a series of cases towards the rules that it has not yet broken and the opcodes that it has not executed.

use std::cmp::Reverse;
use std::sync::Mutex;

use super::{Family, Source};
use crate::verdict::RulesMet;
use crate::{Case, Reference};

/// How many cases are drawn for each place.
const CANDIDATES: u64 = 4;
/// How many places of a [`Steered`] series have a choice. After that, chance alone soon reaches the rest.
const STEERED_PLACES: u64 = 500;

pub struct Candidate {
    /// Its number in the source.
    pub index: u64,
    pub family: Family,
    pub case: Case,
    /// None if the reference cannot finish it.
    pub met: Option<RulesMet>,
}

/// What the cases taken so far have reached.
#[derive(Default)]
pub struct Steering {
    places: u64,
    reached: RulesMet,
}

impl Steering {
    /// The candidates for the next place, with the one that reaches the most that is new first.
    pub fn candidates(&mut self, source: &Source, guide: &dyn Reference) -> Vec<Candidate> {
        let candidate = |index| {
            let (family, case) = source.case(index);
            Candidate { index, family, met: guide.rules_met(&case), case }
        };
        let mut candidates: Vec<_> = (self.places * CANDIDATES..).take(CANDIDATES as usize).map(candidate).collect();
        self.places += 1;
        let novelty = |met: &RulesMet| {
            (met.failed.difference(&self.reached.failed).count(), met.opcodes.difference(&self.reached.opcodes).count())
        };
        candidates.sort_by_cached_key(|candidate| Reverse(candidate.met.as_ref().map_or_default(novelty)));
        candidates
    }

    pub fn take(&mut self, met: &RulesMet) {
        self.reached.failed.extend(&met.failed);
        self.reached.opcodes.extend(&met.opcodes);
    }
}

/// A series whose first places are steered. Only the guide has a say in that, so every shard of a campaign, and a
/// campaign that resumes, finds the same case in each place.
pub struct Steered {
    pub source: Source,
    guide: Box<dyn Reference>,
    /// With the source's number for each place that has been settled.
    settled: Mutex<(Steering, Vec<u64>)>,
}

impl Steered {
    pub fn new(source: Source, guide: impl Reference + 'static) -> Steered {
        Steered { source, guide: Box::new(guide), settled: Mutex::default() }
    }

    /// The source's number for the case in `place`.
    pub fn index_at(&self, place: u64) -> u64 {
        if place >= STEERED_PLACES {
            return place.wrapping_add(STEERED_PLACES * (CANDIDATES - 1));
        }
        let (steering, indices) = &mut *self.settled.lock().expect("steering does not panic");
        while indices.len() as u64 <= place {
            let best = steering.candidates(&self.source, &*self.guide).swap_remove(0);
            best.met.iter().for_each(|met| steering.take(met));
            indices.push(best.index);
        }
        indices[place as usize]
    }
}
