//! Campaigns: many cases against several subjects, with the distinct findings shrunk and written as they come.
//!
//! Cases are examined in parallel but counted in order, so the results depend on the plan and not on timing, and one
//! number says where to resume.

mod finding;
mod investigator;
mod junit;
mod plan;
mod report;
mod results;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

pub use finding::Finding;
pub use plan::{Drawn, Plan, Shard};
pub use report::Report;
pub use results::{Results, Tally};

use self::investigator::{Investigator, Reproducer};
use crate::out_folder::{OutError, OutFolder};
use crate::printable::safe;
use crate::shrink::{self, Size};
use crate::subject::{Examination, Examiner, Route, Subject};
use crate::verdict::Breach;
use crate::{JvmError, Reference, Verdict};

const SAVE_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
pub enum CampaignError {
    #[error(transparent)]
    Subject(#[from] JvmError),
    #[error(transparent)]
    Out(#[from] OutError),
}

pub struct Campaign<'a> {
    pub plan: &'a Plan,
    pub subjects: &'a [Subject],
    pub reference: &'a dyn Reference,
    /// How many cases are examined at once.
    pub jobs: usize,
}

/// What a campaign tells its caller as it goes.
pub enum Event<'a> {
    /// An interrupted run of the same plan got this far.
    Resumed(&'a Results),
    Judged {
        case: &'a Drawn,
        subject: &'a Subject,
        verdict: &'a Verdict,
    },
    /// The subject does not run the instruction sweep in the worker as it does in a launch, so the worker is not used.
    WorkerRejected(&'a Subject),
    Found(&'a Finding),
    Advanced(&'a Results),
}

/// A case, and what each subject that takes such cases did with it.
type Examined = (Drawn, Vec<Option<Examination>>);

impl Campaign<'_> {
    pub fn run(&self, out: &std::path::Path, mut tell: impl FnMut(Event)) -> Result<Results, CampaignError> {
        let (out, mut results) = Results::open(out, self.plan.describe(self.subjects))?;
        if results.done > 0 {
            tell(Event::Resumed(&results));
        }
        let mut investigators: Vec<_> =
            self.subjects.iter().map(|subject| Investigator::new(subject, self.reference)).collect();
        for investigator in investigators.iter_mut().filter(|_| self.plan.has_instruction_sweep()) {
            if !investigator.validate_worker()? {
                tell(Event::WorkerRejected(investigator.subject));
            }
        }
        let routes: Vec<Route> = investigators.iter().map(|investigator| investigator.quickest_route).collect();
        let (started, earlier) = (Instant::now(), results.seconds);
        let seconds = || earlier + started.elapsed().as_secs_f64();
        let deadline = self.plan.time.and_then(|time| {
            started.checked_add(time.saturating_sub(Duration::try_from_secs_f64(earlier).unwrap_or_default()))
        });
        let next = AtomicU64::new(results.done);
        thread::scope(|scope| {
            let (send, examined) = mpsc::sync_channel(64);
            for _ in 0..self.jobs.max(1) {
                let (send, next, routes) = (send.clone(), &next, &routes);
                scope.spawn(move || {
                    let mut examiners = self.examiners();
                    loop {
                        let position = next.fetch_add(1, Ordering::Relaxed);
                        let Some(drawn) = self.plan.draw(position) else { break };
                        if send.send((position, self.examine(&mut examiners, routes, drawn))).is_err() {
                            break;
                        }
                    }
                });
            }
            drop(send);
            let (mut early, mut saved) = (BTreeMap::new(), Instant::now());
            'cases: for (position, outcome) in examined {
                early.insert(position, outcome);
                while let Some(outcome) = early.remove(&results.done) {
                    let known = results.findings.len();
                    self.count(outcome?, &mut investigators, &mut results, &out, deadline, &mut tell)?;
                    (results.done, results.seconds) = (results.done + 1, seconds());
                    tell(Event::Advanced(&results));
                    if results.findings.len() > known || saved.elapsed() > SAVE_INTERVAL {
                        results.save(&out)?;
                        saved = Instant::now();
                    }
                    if self.plan.is_out_of_time(results.done, results.seconds) {
                        break 'cases;
                    }
                }
            }
            Ok::<(), CampaignError>(())
        })?;
        results.finish(&out)?;
        Ok(results)
    }

    fn examiners(&self) -> Vec<Examiner<'_>> {
        self.subjects.iter().map(|subject| Examiner::new(subject, self.reference)).collect()
    }

    /// `routes` has each subject's route for generated cases.
    fn examine(&self, examiners: &mut [Examiner], routes: &[Route], drawn: Drawn) -> Result<Examined, JvmError> {
        let for_verifiers = drawn.family.is_none_or(|family| family.suits_verifiers());
        let examinations = examiners.iter_mut().zip(self.subjects).zip(routes).map(|((examiner, subject), &route)| {
            let takes = for_verifiers || matches!(subject, Subject::Jvm { .. });
            takes.then(|| examiner.examine(&drawn.case, drawn.select_route(route))).transpose()
        });
        let examinations = examinations.collect::<Result<_, _>>()?;
        Ok((drawn, examinations))
    }

    fn count(
        &self,
        (drawn, examinations): Examined,
        investigators: &mut [Investigator],
        results: &mut Results,
        out: &OutFolder,
        deadline: Option<Instant>,
        tell: &mut impl FnMut(Event),
    ) -> Result<(), CampaignError> {
        for (investigator, examination) in investigators.iter_mut().zip(examinations) {
            let Some(mut examination) = examination else { continue };
            let (subject, route) = (investigator.subject, drawn.select_route(investigator.quickest_route));
            let name = subject.command().to_string();
            let is_new = |examination: &Examination| {
                examination.verdict.breach().is_some_and(|breach| results.position_of(&name, &breach.cause).is_none())
            };
            let mut evidence = investigator.attribute_verdict(&drawn.case, &mut examination.verdict, route)?;
            if is_new(&examination) && drawn.family.is_some() {
                examination = investigator.examiner.examine(&drawn.case, Route::OwnLaunch)?;
                if examination.verdict == Verdict::Permitted {
                    examination.verdict = Verdict::inconclusive("a launch of its own did not repeat the breach");
                }
                evidence = investigator.attribute_verdict(&drawn.case, &mut examination.verdict, Route::OwnLaunch)?;
            }
            tell(Event::Judged { case: &drawn, subject, verdict: &examination.verdict });
            if is_new(&examination) {
                let original = Reproducer { case: drawn.case.clone(), examination: examination.clone(), evidence };
                let finding = self.write_finding(investigator, &drawn, original, deadline, &results.findings, out)?;
                finding.iter().for_each(|finding| tell(Event::Found(finding)));
                results.findings.extend(finding);
            }
            if let Verdict::Inconclusive { reason } = &examination.verdict
                && drawn.family.is_some()
                && !results.reasons.contains_key(results::kind_of_reason(reason))
            {
                out.write(
                    &format!("inconclusive/{}.j", drawn.name),
                    format!("; {}\n{}", safe(reason), drawn.case.to_text()),
                )?;
            }
            results.count(&name, drawn.group(), &examination.verdict);
        }
        Ok(())
    }

    /// When the shrinking of `drawn`, which starts now, must end. `deadline` is the end of the campaign.
    fn compute_shrink_deadline(&self, drawn: &Drawn, deadline: Option<Instant>) -> Instant {
        // One slow finding must not take all of a timed run. Given cases are not held to its end.
        let share = self
            .plan
            .time
            .map_or(shrink::TIME_LIMIT, |time| (time / 12).clamp(Duration::from_secs(1), shrink::TIME_LIMIT));
        let end_of_share = Instant::now() + share;
        deadline.filter(|_| drawn.family.is_some()).map_or(end_of_share, |end| end.min(end_of_share))
    }

    /// Shrinks a new divergence if the plan says so, and writes it as a finding. `existing` are the findings so far.
    fn write_finding(
        &self,
        investigator: &mut Investigator,
        drawn: &Drawn,
        original: Reproducer,
        deadline: Option<Instant>,
        existing: &[Finding],
        out: &OutFolder,
    ) -> Result<Option<Finding>, CampaignError> {
        let started = Instant::now();
        let Reproducer { case, examination, evidence } = match self.plan.shrink {
            false => original,
            true if drawn.family.is_some() && original.evidence.is_some() => original.replace_with_probe(),
            true => investigator.shrink_reproducer(original, self.compute_shrink_deadline(drawn, deadline))?,
        };
        let Some(breach) = examination.verdict.breach() else { return Ok(None) };
        let finding = Finding {
            version: finding::VERSION,
            name: Finding::name_for(&breach.cause, existing),
            subject: investigator.subject.command().to_string(),
            subject_version: match investigator.subject {
                Subject::Jvm { profile, .. } => Some(profile.version.trim().to_owned()),
                Subject::Verifier(_) => None,
            },
            breach: Breach { operations: Vec::new(), ..breach.clone() },
            cases: 0,
            origin: drawn.name.clone(),
            command: examination.command.to_string(),
            size: Size::of(&case),
            shrink_seconds: started.elapsed().as_secs_f64(),
        };
        finding.write(&case, evidence.as_ref().map(|evidence| &evidence.probe), &examination.observed, out)?;
        Ok(Some(finding))
    }
}
