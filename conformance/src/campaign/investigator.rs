//! The further runs that a campaign makes on one subject: to check its worker, and to attribute and shrink a divergence.

use std::time::{Duration, Instant};

use crate::attribution::{Attributor, Evidence, build_instruction_sweep, remove_unconfirmed_opcode};
use crate::subject::{Examination, Examiner, Route, Subject};
use crate::verdict::Breach;
use crate::{Case, Ending, JvmError, Reference, Verdict, shrink};

/// While shrinking, a candidate's timeout is this many times the original's running time, but at least `MIN_TIMEOUT`.
const TIMEOUT_FACTOR: u32 = 4;
const MIN_TIMEOUT: Duration = Duration::from_secs(2);

/// A case with its forbidden run.
pub(super) struct Reproducer {
    pub case: Case,
    pub examination: Examination,
    /// The probe that singled out a faulty opcode, unless that is `case` itself.
    pub evidence: Option<Evidence>,
}

impl Reproducer {
    /// A probe is a minimal case of its fault.
    pub fn replace_with_probe(self) -> Reproducer {
        let Some(evidence) = &self.evidence else { return self };
        let mut examination = evidence.examination.clone();
        if let Verdict::Forbidden(breach) = &mut examination.verdict {
            evidence.apply_to(breach);
        }
        Reproducer { case: evidence.probe.clone(), examination, evidence: None }
    }
}

pub(super) struct Investigator<'a> {
    pub subject: &'a Subject,
    pub examiner: Examiner<'a>,
    /// The route of generated cases.
    pub quickest_route: Route,
    reference: &'a dyn Reference,
    /// Indexed by route, because a fault may show on only one.
    attributors: [Attributor; 2],
}

impl<'a> Investigator<'a> {
    pub fn new(subject: &'a Subject, reference: &'a dyn Reference) -> Investigator<'a> {
        let hosts_worker = matches!(subject, Subject::Jvm { hosts_worker: true, .. });
        Investigator {
            subject,
            examiner: Examiner::new(subject, reference),
            quickest_route: if hosts_worker { Route::Quickest } else { Route::OwnLaunch },
            reference,
            attributors: Default::default(),
        }
    }

    /// Stops using the worker, and returns false, if the instruction sweep diverges differently there than in a launch.
    /// The worker would hide a fault that affects only the classes on the class path.
    pub fn validate_worker(&mut self) -> Result<bool, JvmError> {
        if self.quickest_route == Route::OwnLaunch {
            return Ok(true);
        }
        let sweep = build_instruction_sweep();
        let mut find_divergence = |route| {
            let verdict = self.examiner.examine(&sweep, route)?.verdict;
            Ok::<_, JvmError>(verdict.breach().map(|breach| (breach.line, breach.observed.clone())))
        };
        let is_faithful = find_divergence(Route::Quickest)? == find_divergence(Route::OwnLaunch)?;
        if !is_faithful {
            self.quickest_route = Route::OwnLaunch;
        }
        Ok(is_faithful)
    }

    /// If `verdict`, which `case` got by `route`, is forbidden, settles its cause by probes on the same route.
    pub fn attribute_verdict(
        &mut self,
        case: &Case,
        verdict: &mut Verdict,
        route: Route,
    ) -> Result<Option<Evidence>, JvmError> {
        let Verdict::Forbidden(breach) = verdict else { return Ok(None) };
        if breach.cause.departure.is_some() || matches!(self.subject, Subject::Verifier(_)) {
            remove_unconfirmed_opcode(breach);
            return Ok(None);
        }
        let mut run_case = |probe: &Case| self.examiner.examine(probe, route);
        Ok(self.attributors[route as usize].attribute_breach(case, breach, self.reference, &mut run_case)?.cloned())
    }

    /// Returns a smaller case with the same cause, as a launch of its own confirms, or else `original`.
    pub fn shrink_reproducer(&mut self, original: Reproducer, deadline: Instant) -> Result<Reproducer, JvmError> {
        if Instant::now() >= deadline {
            return Ok(original);
        }
        let (case, reference) = (&original.case, self.reference);
        let mut limited_subject = self.subject.clone();
        let mut routes = vec![Route::OwnLaunch];
        if matches!(original.examination.observed.ending, Ending::Exit(_)) {
            let started = Instant::now();
            let mut examination = self.examiner.examine(case, self.quickest_route)?;
            if let Subject::Jvm { launcher, .. } = &mut limited_subject {
                launcher.time_limit = launcher.time_limit.min((started.elapsed() * TIMEOUT_FACTOR).max(MIN_TIMEOUT));
            }
            if self.quickest_route == Route::Quickest && self.has_same_cause(&original, case, &mut examination)? {
                routes.insert(0, Route::Quickest);
            }
        }
        let mut limited_examiner = Examiner::new(&limited_subject, reference);
        // A candidate that breaks a new rule or never ends is not worth the subject's time.
        let broken = reference.rules_met(case).unwrap_or_default().failed;
        let is_sound =
            |candidate: &Case| reference.rules_met(candidate).is_some_and(|met| met.failed.is_subset(&broken));
        for route in routes {
            let Some(time_limit) = deadline.checked_duration_since(Instant::now()) else { break };
            let mut latest = None;
            let shrunk = shrink::shrink(case, time_limit, |candidate| {
                if !is_sound(candidate) {
                    return Ok::<bool, JvmError>(false);
                }
                let mut examination = limited_examiner.examine(candidate, route)?;
                let is_same = self.has_same_cause(&original, candidate, &mut examination)?;
                if is_same {
                    latest = Some(examination);
                }
                Ok(is_same)
            })?;
            let Some(mut examination) = latest else { continue };
            if route == Route::Quickest {
                examination = self.examiner.examine(&shrunk, Route::OwnLaunch)?;
                if !self.has_same_cause(&original, &shrunk, &mut examination)? {
                    continue;
                }
            }
            return Ok(Reproducer { case: shrunk, examination, evidence: original.evidence });
        }
        Ok(original)
    }

    /// Whether `examination`, a run of `candidate`, has the cause of `original`. If so, it is attributed likewise.
    fn has_same_cause(
        &mut self,
        original: &Reproducer,
        candidate: &Case,
        examination: &mut Examination,
    ) -> Result<bool, JvmError> {
        let (Verdict::Forbidden(breach), Some(expected)) =
            (&mut examination.verdict, original.examination.verdict.breach())
        else {
            return Ok(false);
        };
        if let Some(evidence) = &original.evidence {
            let mut run_case = |probe: &Case| self.examiner.examine(probe, Route::OwnLaunch);
            let attributor = &mut self.attributors[Route::OwnLaunch as usize];
            let is_same = breach.cause.symptom == expected.cause.symptom
                && attributor.is_explained_by(evidence.opcode, candidate, breach, &mut run_case)?;
            evidence.apply_to(breach);
            return Ok(is_same);
        }
        remove_unconfirmed_opcode(breach);
        // The expected line stays as it is, which keeps the case readable, unless it is a value that shrinking changes.
        let get_expected_line =
            |breach: &Breach| breach.expected.first().filter(|_| breach.cause.symptom != "wrong output").cloned();
        Ok(breach.cause == expected.cause && get_expected_line(breach) == get_expected_line(expected))
    }
}
