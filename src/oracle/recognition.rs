//! Telling whether known departures explain a forbidden run.

use refjvm_conformance::verdict::{Breach, Make};
use refjvm_conformance::{Ending, Observation};

use super::blame;
use super::inconclusive::find_inconclusive_reason;
use super::run::{Run, RunConfig};
use super::search::Search;
use crate::departures::Departure;

pub enum Recognition {
    /// Known departures explain every difference that can be judged. This one explains the first.
    Known(&'static Departure),
    /// Known departures explain the first difference, but not this later one.
    LaterDivergence(Box<Breach>),
}

/// Searches the runs in which the departures of `make` are imitated. The first `permitted_length` bytes of `observed` are
/// permitted without them. The flag is whether one of those runs needed more of a class library.
pub fn recognize(
    config: RunConfig,
    observed: &Observation,
    make: Make,
    permitted_length: usize,
) -> (Option<Recognition>, bool) {
    if !Departure::all().any(|departure| departure.may_be_made_by(make)) {
        return (None, false);
    }
    let config = RunConfig { departs_as: Some(make), ..config };
    let rest = observed.stdout.get(permitted_length..).unwrap_or_default();
    let line_end = permitted_length + rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len());
    let find_cause = |run: &Run| {
        let made = &run.choices.departures;
        let in_line = made.iter().find(|(printed, _)| (permitted_length..=line_end).contains(printed));
        let earlier = made.iter().rfind(|&&(printed, _)| printed < permitted_length);
        in_line.or(earlier).or(made.first()).map(|&(_, departure)| departure)
    };

    let mut crash = None;
    let departed = Search::showing_misses(config, observed, |run, common_length| {
        crash = crash.or_else(|| find_known_crash(run, common_length, observed, make));
    });
    if departed.has_matched || crash.is_some() {
        return (crash.or_else(|| find_cause(&departed.closest[0])).map(Recognition::Known), false);
    }
    let cause = departed.closest.first().filter(|_| departed.agreed > permitted_length).and_then(find_cause);
    let recognition = cause.and_then(|cause| {
        if departed.undecided.is_some() || find_inconclusive_reason(config, &departed, observed).is_some() {
            return Some(Recognition::Known(cause));
        }
        // For a JVM that is not known to be HotSpot, the first difference remains the one to report.
        let mut later = (make != Make::Unknown).then(|| blame::breach(&departed.closest, departed.agreed, observed))?;
        blame::add_slice(&mut later, config, &departed, observed);
        Some(Recognition::LaterDivergence(Box::new(later)))
    });
    (recognition, departed.lacked_library)
}

/// The departure by which HotSpot crashes where `observed` does, after the `common_length` bytes that it shares with `run`.
fn find_known_crash(run: &Run, common_length: usize, observed: &Observation, make: Make) -> Option<&'static Departure> {
    let output = matches!(observed.ending, Ending::Crash(_)).then(|| &observed.stdout[common_length..])?;
    // Each line of the report starts with #, and nothing of the program's may come before it. Zero names no function.
    let report = String::from_utf8_lossy(output);
    let is_zero = matches!(make, Make::HotSpot { is_zero: true, .. });
    let is_reported = |site| report.trim_start().starts_with('#') && (report.contains(site) || is_zero);
    let crashes = &run.choices.possible_crashes;
    crashes.iter().find(|crash| crash.printed == common_length && is_reported(crash.site)).map(|crash| crash.departure)
}
