//! The oracle: which runs of a case the JVMS permits, and the verdict on an observed one.
//!
//! A run is fixed by the answers given at its choice points. The oracle searches those answers, abandoning each branch
//! as soon as its output leaves the observation. A verdict is permitted only if a run gives the observation. It is
//! forbidden only if the search is complete, and no unspecified value reached the case before the difference.

mod blame;
mod case_traits;
mod choices;
mod context;
mod environment;
mod inconclusive;
mod messages;
mod notes;
mod operations;
mod recognition;
mod run;
mod schedule;
mod search;
mod site_sets;
mod slice;
mod unspecified;
mod verifiers;
mod virtual_machine_errors;

use std::rc::Rc;
use std::time::Duration;

use refjvm_conformance::verdict::{Outcomes, RulesMet};
use refjvm_conformance::{Case, Observation, Profile, Reference, Verdict};

use self::context::Context;
pub use self::environment::open_subject_jdk;
use self::inconclusive::{find_incompleteness_reason, find_inconclusive_reason, get_line};
use self::recognition::Recognition;
use self::run::{Experiment, Run, RunConfig};
use self::search::Search;
use crate::departures::Like;
use crate::sources::Jdk;

/// The bytes that one run of the reference may use for its heap, native memory and output together.
pub const MEMORY_LIMIT: usize = 256 << 20;
/// How often the search is repeated with more of the subject's exception messages.
const MAX_MESSAGE_ROUNDS: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Oracle {
    /// The class library for cases that need more than the embedded core.
    pub jdk: Option<Jdk>,
    /// Whether a subject's own JDK takes the place of `jdk`, if the reference can boot it.
    pub uses_subject_jdk: bool,
    /// Judges by this JVM's checks instead of those of the JVMS.
    pub like: Option<Like>,
    pub limits: Limits,
}

/// A verdict that reaches a limit is inconclusive, and names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The invocations and backward jumps of one run of the reference.
    pub fuel: u64,
    /// The wall-clock time of one verdict.
    pub timeout: Duration,
}

impl Limits {
    pub const DEFAULT: Limits = Limits { fuel: 1_000_000_000, timeout: Duration::from_secs(30) };
}

impl Default for Limits {
    fn default() -> Limits {
        Limits::DEFAULT
    }
}

impl Oracle {
    /// The default oracle, which has only the embedded core.
    pub const ON_CORE: Oracle = Oracle { jdk: None, uses_subject_jdk: false, like: None, limits: Limits::DEFAULT };
}

impl Reference for Oracle {
    fn judge_for(&self, case: &Case, observed: &Observation, profile: &Profile) -> Verdict {
        let context = Context::new(self, case, profile, Some(observed));
        let try_default_run = |config: RunConfig| {
            let expected_output = Rc::from(&observed.stdout[..]);
            let run = Run::execute(RunConfig { expected_output: Some(&expected_output), ..config }, &[]);
            match run.get_ending() {
                _ if run.matches(observed) => Some(Verdict::Permitted),
                // The search would begin with this run, and end at it.
                Err(reason) if observed.stdout.starts_with(&run.outcome.stdout) => Some(Verdict::inconclusive(reason)),
                _ => None,
            }
        };
        context.try_configurations_with_shortcut(try_default_run, |config| {
            let search = search_with_observed_messages(config, observed);
            let lacked_library = search.lacked_library && !search.has_matched;
            // A JVM that overlooks a fault goes on, perhaps to classes that the permitted runs never needed.
            let agreed = search.agreed;
            let find_departure =
                || context.try_configurations(|config| recognition::recognize(config, observed, profile.make, agreed));
            (decide_verdict(config, search, observed, find_departure), lacked_library)
        })
    }

    fn judge_verifier(&self, bytes: &[u8], accepted: bool) -> Verdict {
        verifiers::judge(self, bytes, accepted)
    }

    fn rules_met(&self, case: &Case) -> Option<RulesMet> {
        Context::new(self, case, &Profile::default(), None).try_configurations(|config| {
            let run = Run::execute(RunConfig { notes_rules: true, ..config }, &[]);
            let lacked_library = run.lacked_library() && self.jdk.is_some();
            (run.get_ending().is_ok().then_some(run.rules), lacked_library)
        })
    }

    fn list_outcomes_for(&self, case: &Case, profile: &Profile) -> Outcomes {
        Context::new(self, case, profile, None).try_configurations(|config| {
            let mut outcomes = Outcomes::default();
            let search = Search::everything(config, |run| {
                let Ok(observation) = run.observation() else { return };
                let is_same = |listed: &Observation| *listed == observation && listed.stderr == observation.stderr;
                if !outcomes.permitted.iter().any(is_same) {
                    outcomes.incomplete =
                        outcomes.incomplete.take().or_else(|| find_incompleteness_reason(config, run));
                    outcomes
                        .uncaught_rules
                        .extend(run.find_uncaught_rule().map(|rule| (outcomes.permitted.len(), rule.id)));
                    outcomes.permitted.push(observation);
                }
            });
            let of_loader = search.loader_effect.map(|_| choices::BUSY_LOADER.into());
            outcomes.incomplete = search.undecided.or(of_loader).or(outcomes.incomplete);
            (outcomes, search.lacked_library)
        })
    }
}

/// Searches for a run that gives `observed`, taking each exception message that the case prints from it.
fn search_with_observed_messages(config: RunConfig, observed: &Observation) -> Search {
    let mut search = Search::towards(config, observed);
    for _ in 0..MAX_MESSAGE_ROUNDS {
        let Some(closest) = search.closest.first().filter(|_| !search.has_matched && !search.lacked_library) else {
            break;
        };
        let messages = Rc::clone(&config.context.messages.borrow());
        let unknown = messages.find_unknown(&closest.library_use.message_reads);
        if unknown.is_none_or(|read| read.printed > closest.find_line_end(search.agreed)) {
            break;
        }
        let marked = Run::execute(RunConfig { experiment: Experiment::MarkMessages, ..config }, &closest.script());
        search.lacked_library |= marked.lacked_library();
        let inferred = messages.infer(&marked.library_use.message_reads, &marked.outcome.stdout, &observed.stdout);
        let Some(inferred) = inferred else { break };
        config.context.messages.replace(Rc::new(inferred));
        search = Search::towards(config, observed);
    }
    search
}

fn decide_verdict(
    config: RunConfig,
    search: Search,
    observed: &Observation,
    find_departure: impl Fn() -> Option<Recognition>,
) -> Verdict {
    if search.has_matched {
        return Verdict::Permitted;
    }
    if let Some(reason) = search.undecided {
        // What is left unexplained then stands out among a campaign's reasons.
        return match (reason == search::CUT_SHORT).then(find_departure).flatten() {
            Some(Recognition::Known(known)) => {
                Verdict::inconclusive(format_args!("{reason}, in a run with a known departure: {}", known.id))
            }
            _ => Verdict::inconclusive(reason),
        };
    }
    if search.closest.is_empty() {
        return Verdict::inconclusive("no run could be made");
    }
    let mut breach = blame::breach(&search.closest, search.agreed, observed);
    // A known departure is a better explanation than an error of which the subject shows nothing.
    if let Some(reason) = find_inconclusive_reason(config, &search, observed)
        && (reason != virtual_machine_errors::INJECTED_ERROR || find_departure().is_none())
    {
        let (expected, actual) = (breach.expected.join(" | "), &breach.observed);
        return Verdict::inconclusive(format_args!(
            "{reason}: where the reference gives {expected}, the subject gives {actual}"
        ));
    }
    blame::add_slice(&mut breach, config, &search, observed);
    if breach.detail.is_empty() {
        let [expected, actual] =
            [&search.closest[0].outcome.stdout, &observed.stdout].map(|output| get_line(output, search.agreed));
        breach.detail = describe_invisible_difference(&expected, &actual).unwrap_or_default();
    }
    match find_departure() {
        Some(Recognition::Known(departure)) => breach.cause.departure = Some(departure.id.into()),
        Some(Recognition::LaterDivergence(later)) => breach = *later,
        None => {}
    }
    Verdict::Forbidden(Box::new(breach))
}

/// Names the first differing character of two lines if it is not printable ASCII, or is too far into them to be shown.
fn describe_invisible_difference(expected_line: &str, actual_line: &str) -> Option<String> {
    const MAX_VISIBLE_COLUMN: usize = 120;
    let column =
        expected_line.chars().zip(actual_line.chars()).take_while(|(expected, actual)| expected == actual).count();
    let characters = [expected_line, actual_line].map(|line| line.chars().nth(column));
    let is_invisible =
        column > MAX_VISIBLE_COLUMN || characters.iter().flatten().any(|character| !character.is_ascii_graphic());
    let [expected, actual] = characters.map(|character| {
        character.map_or("the end of the line".into(), |character| format!("U+{:04X}", u32::from(character)))
    });
    (is_invisible && expected != actual).then(|| format!("column {} has {actual} instead of {expected}", column + 1))
}
