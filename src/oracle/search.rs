//! The search over a case's choices.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use refjvm_conformance::Observation;

use super::inconclusive::find_unspecified_reason;
use super::run::{Run, RunConfig};

/// How many runs one search may make, on the core and on a JDK.
const MOST_RUNS: [usize; 2] = [1000, 200];
pub const CUT_SHORT: &str = "the search of permitted runs was cut short";

#[derive(Default)]
pub struct Search {
    pub has_matched: bool,
    /// Why runs that were not made, or not finished, might have matched.
    pub undecided: Option<String>,
    /// Why a run might have matched if an unspecified value had been another.
    pub unspecified: Option<String>,
    pub lacked_library: bool,
    /// The earliest `loader_effect` of any run.
    pub loader_effect: Option<usize>,
    /// The bytes of the whole lines that the closest runs share with the observation.
    pub agreed: usize,
    /// One run for each thing that the closest runs do next; or the run that matched.
    pub closest: Vec<Run>,
}

impl Search {
    /// Looks for a run that gives `observed`.
    pub fn towards(config: RunConfig, observed: &Observation) -> Search {
        Search::showing_misses(config, observed, |_, _| {})
    }

    /// The same, giving `see` each run that differs, with the bytes of the whole lines that it shares.
    pub fn showing_misses(config: RunConfig, observed: &Observation, mut see: impl FnMut(&Run, usize)) -> Search {
        let mut search = Search::default();
        let expected_output = Rc::from(&observed.stdout[..]);
        let config = RunConfig { expected_output: Some(&expected_output), ..config };
        let is_complete = explore(config, |run| {
            search.note(&run);
            let shared = shared_bytes(&run, observed);
            let is_prefix = shared == run.outcome.stdout.len();
            if run.matches(observed) {
                (search.has_matched, search.closest) = (true, vec![run]);
                return None;
            }
            if let (Err(reason), true) = (run.get_ending(), is_prefix) {
                return search.give_up(&run, reason).then_some(shared);
            }
            let agreed = agreed_lines(&run, observed);
            if search.unspecified.is_none() {
                search.unspecified = find_unspecified_reason(config.context, &run, run.find_line_end(agreed));
            }
            see(&run, agreed);
            if agreed > search.agreed {
                (search.agreed, search.closest) = (agreed, Vec::new());
            }
            let next = |run: &Run| super::blame::next_of_run(run, agreed);
            if agreed == search.agreed && search.closest.iter().all(|other| next(other) != next(&run)) {
                search.closest.push(run);
            }
            Some(shared)
        });
        search.finish(is_complete)
    }

    /// Makes every run.
    pub fn everything(config: RunConfig, mut visit: impl FnMut(&Run)) -> Search {
        let mut search = Search::default();
        let is_complete = explore(config, |run| {
            search.note(&run);
            visit(&run);
            run.get_ending().err().is_none_or(|reason| search.give_up(&run, reason)).then_some(usize::MAX)
        });
        search.finish(is_complete)
    }

    fn note(&mut self, run: &Run) {
        self.loader_effect = self.loader_effect.into_iter().chain(run.choices.loader_effect).min();
    }

    /// Notes an unfinished run, and says whether other runs are worth making.
    fn give_up(&mut self, run: &Run, reason: String) -> bool {
        self.undecided.get_or_insert(reason);
        self.lacked_library |= run.lacked_library();
        run.choices.made.iter().any(|choice| choice.taken > 0) && run.lacked_library()
    }

    fn finish(mut self, is_complete: bool) -> Search {
        if !is_complete && !self.has_matched {
            self.undecided.get_or_insert(CUT_SHORT.into());
        }
        self
    }
}

fn shared_bytes(run: &Run, observed: &Observation) -> usize {
    run.outcome.stdout.iter().zip(&observed.stdout).take_while(|(ours, theirs)| ours == theirs).count()
}

/// The bytes of the whole lines that the two share.
pub fn agreed_lines(run: &Run, observed: &Observation) -> usize {
    observed.stdout[..shared_bytes(run, observed)].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1)
}

/// Gives each run to `visit`, which answers how many bytes of its output are of interest: choices made after more
/// than that are not varied. An answer of none ends the search. The result is whether nothing was left out.
fn explore(config: RunConfig, mut visit: impl FnMut(Run) -> Option<usize>) -> bool {
    let mut pending = BinaryHeap::from([Pending::default()]);
    for remaining_count in (0..MOST_RUNS[usize::from(config.jdk.is_some())]).rev() {
        let Some(next) = pending.pop() else { break };
        let (Reverse(deviations), script) = (next.deviations, next.build_script());
        let run = Run::execute(config, &script);
        let (choices, taken) = (run.choices.made.clone(), Rc::<[usize]>::from(run.script()));
        let Some(of_interest) = visit(run) else { return false };
        for (at, choice) in
            choices.iter().enumerate().skip(script.len()).filter(|(_, choice)| choice.printed <= of_interest)
        {
            pending.extend((1..choice.options).map(|option| Pending {
                of_interest,
                deviations: Reverse(deviations + 1),
                at,
                parent_script: Rc::clone(&taken),
                option: Some(option),
            }));
        }
        // Only the likeliest runs will be made. One more is retained, to show that the search is incomplete.
        if pending.len() > 2 * (remaining_count + 1) {
            pending = std::iter::from_fn(|| pending.pop()).take(remaining_count + 1).collect();
        }
    }
    pending.is_empty()
}

/// A run still to be made. The greatest is the likeliest to match: it varies the run that got furthest, leaves the
/// fewest defaults, and does so the latest.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Pending {
    of_interest: usize,
    deviations: Reverse<usize>,
    at: usize,
    /// The options that the varied run took. All of its variations share them.
    parent_script: Rc<[usize]>,
    /// The option to take at the choice `at`. None for the first run.
    option: Option<usize>,
}

impl Pending {
    fn build_script(&self) -> Vec<usize> {
        self.parent_script[..self.at].iter().copied().chain(self.option).collect()
    }
}
