//! The thing under test, a JVM or a verifier, put together with the reference that judges it.

use std::time::Duration;

use refjvm_spec::ch4_class_file::ClassFile;

use crate::case::MAIN;
use crate::duty::Duty;
use crate::jvm::{CommandLine, Launcher, Verifier, Worker};
use crate::verdict::{Breach, Cause, Reference, Severity, Verdict};
use crate::{Case, Ending, Jvm, JvmError, Observation, Profile};

pub(crate) const TRIVIAL: &str = include_str!("jvm/trivial.j");
pub(crate) const TRIVIAL_OUTPUT: &str = "ready\n";

#[derive(Clone, Debug)]
pub enum Subject {
    Jvm { launcher: Launcher, hosts_worker: bool, profile: Box<Profile> },
    Verifier(Verifier),
}

/// A verdict with the run that it is about.
#[derive(Clone, Debug)]
pub struct Examination {
    pub verdict: Verdict,
    pub observed: Observation,
    /// The command that repeats the run from the folder above `classes`.
    pub command: CommandLine,
}

impl Subject {
    /// A JVM that has run a trivial case and the probe. If `try_worker`, it gets later cases through a worker if it can host one.
    pub fn jvm(command: CommandLine, time_limit: Duration, try_worker: bool) -> Result<Subject, JvmError> {
        let mut launcher = Launcher { command, time_limit };
        let observed = launcher.run(&trivial_case()?)?;
        if observed != Observation::exited(TRIVIAL_OUTPUT, 0) {
            return Err(unfit(&launcher.command, "is not a working JVM: given a class that prints `ready`", &observed));
        }
        let hosts_worker = try_worker && keeps_cases_apart(Worker::new(launcher.clone()))?;
        Ok(Subject::Jvm { profile: Box::new(Profile::probe(&launcher)?), launcher, hosts_worker })
    }

    /// A verifier that has accepted a trivial class and refused a file that is not a class.
    pub fn verifier(command: CommandLine, time_limit: Duration) -> Result<Subject, JvmError> {
        if command.replacing("{}", "") == command {
            return Err(JvmError::Unfit {
                command: command.to_string(),
                problem: "has no {} for the class file".into(),
            });
        }
        let verifier = Verifier { command, time_limit };
        for (bytes, valid, trial) in [
            (&trivial_case()?.classes[MAIN][..], true, "is not a working verifier: given a valid class"),
            (b"not a class", false, "is not a working verifier: given a file that is not a class"),
        ] {
            let observed = verifier.check(MAIN, bytes)?;
            if (observed.ending == Ending::Exit(0)) != valid {
                return Err(unfit(&verifier.command, trial, &observed));
            }
        }
        Ok(Subject::Verifier(verifier))
    }

    pub fn command(&self) -> &CommandLine {
        match self {
            Subject::Jvm { launcher, .. } => &launcher.command,
            Subject::Verifier(verifier) => &verifier.command,
        }
    }
}

fn trivial_case() -> Result<Case, JvmError> {
    Ok(Case::from_text(TRIVIAL).map_err(std::io::Error::other)?)
}

/// Whether the worker runs, and gives each case its own classes. A young JVM may know a class by its name alone.
fn keeps_cases_apart(mut worker: Worker) -> Result<bool, JvmError> {
    for word in ["first", "second"] {
        let main = TRIVIAL.replace("ldc \"ready\"", "invokestatic T/word()Ljava/lang/String;");
        let other = format!(".class T\n.method static word()Ljava/lang/String;\nldc \"{word}\"\nareturn\n.end method");
        let case = Case::from_text(main + &other).map_err(std::io::Error::other)?;
        if worker.try_run(&case)? != Some(Observation::exited(format!("{word}\n"), 0)) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn unfit(command: &CommandLine, trial: &str, observed: &Observation) -> JvmError {
    let start = |text: &str| text.chars().take(300).collect::<String>();
    let (stdout, stderr) = (start(&String::from_utf8_lossy(&observed.stdout)), start(&observed.stderr));
    let problem = format!("{trial}, it prints {stdout:?} and {}\n{stderr}", observed.ending);
    JvmError::Unfit { command: command.to_string(), problem }
}

/// One thread's connection to a subject.
pub struct Examiner<'a> {
    subject: &'a Subject,
    reference: &'a dyn Reference,
    worker: Option<Worker>,
}

/// How a case reaches a JVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Through the worker, if the JVM hosts one.
    Quickest,
    OwnLaunch,
}

impl<'a> Examiner<'a> {
    pub fn new(subject: &'a Subject, reference: &'a dyn Reference) -> Examiner<'a> {
        let worker = match subject {
            Subject::Jvm { launcher, hosts_worker: true, .. } => Some(Worker::new(launcher.clone())),
            _ => None,
        };
        Examiner { subject, reference, worker }
    }

    pub fn examine(&mut self, case: &Case, route: Route) -> Result<Examination, JvmError> {
        match self.subject {
            Subject::Jvm { launcher, profile, .. } => {
                let observed = match &mut self.worker {
                    Some(worker) if route == Route::Quickest => worker.run(case)?,
                    _ => launcher.clone().run(case)?,
                };
                let verdict = self.reference.judge_for(case, &observed, profile);
                Ok(Examination { verdict, observed, command: launcher.command_for(case) })
            }
            Subject::Verifier(verifier) => self.examine_classes(verifier, case),
        }
    }

    /// The worst verdict on any class. `Main` is only a driver, unless it is alone.
    fn examine_classes(&self, verifier: &Verifier, case: &Case) -> Result<Examination, JvmError> {
        let mut last = None;
        let mut undecided = None;
        for (name, bytes) in case.classes.iter().filter(|(name, _)| *name != MAIN || case.classes.len() == 1) {
            let observed = verifier.check(name, bytes)?;
            let verdict = match observed.ending {
                // A verifier may or may not expect a class to be in the file of its own name.
                Ending::Exit(1..)
                    if ClassFile::read(bytes).is_ok_and(|class| class.name() != Some(name.as_bytes())) =>
                {
                    Verdict::Permitted
                }
                Ending::Exit(status) => self.reference.judge_verifier(bytes, status == 0),
                ending => Verdict::Forbidden(Box::new(no_answer(ending))),
            };
            let examination = Examination { verdict, observed, command: verifier.command_for(name) };
            match examination.verdict {
                Verdict::Forbidden(_) => return Ok(examination),
                Verdict::Inconclusive { .. } => undecided = Some(examination),
                Verdict::Permitted => last = Some(examination),
            }
        }
        Ok(undecided.or(last).ok_or_else(|| std::io::Error::other("the case has no classes"))?)
    }
}

fn no_answer(ending: Ending) -> Breach {
    let symptom = if ending == Ending::Hang { "hang" } else { "crash" };
    Breach {
        cause: Cause { rule: Duty::ANSWER.id.into(), instruction: None, symptom: symptom.into(), departure: None },
        severity: Severity::High,
        statement: Duty::ANSWER.summary.into(),
        detail: String::new(),
        line: None,
        expected: vec!["accepts the class".into(), "refuses the class".into()],
        observed: ending.to_string(),
        ..Breach::default()
    }
}
