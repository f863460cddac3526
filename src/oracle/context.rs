//! What the runs of one verdict share, and the sequence of libraries and engines that it is tried on.

use std::cell::{OnceCell, RefCell};
use std::io;
use std::rc::Rc;
use std::time::Instant;

use refjvm_conformance::{Case, Observation, Profile};
use tempfile::TempDir;

use super::Oracle;
use super::environment::{self, Environment};
use super::messages::Messages;
use super::run::RunConfig;
use crate::machine::snapshot::BootSnapshot;
use crate::sources::Jdk;

/// How many of a case's instructions a traced run may execute. The first is for the embedded core when there is a JDK
/// to go on with, and bounds the time that is lost if the case needs the JDK after all.
const FIRST_INSTRUCTION_BUDGET: u64 = 30_000;
const INSTRUCTION_BUDGET: u64 = 500_000;

pub struct Context<'a> {
    pub oracle: &'a Oracle,
    pub case: &'a Case,
    pub profile: &'a Profile,
    /// None if the permitted runs are being listed.
    pub observed: Option<&'a Observation>,
    pub deadline: Option<Instant>,
    pub environment: Rc<Environment>,
    /// The subject's messages, as far as they are known.
    pub messages: RefCell<Rc<Messages>>,
    pub boot_snapshot: Rc<OnceCell<BootSnapshot>>,
    jdk: OnceCell<Option<Jdk>>,
    class_directory: OnceCell<Option<TempDir>>,
}

impl<'a> Context<'a> {
    pub fn new(
        oracle: &'a Oracle,
        case: &'a Case,
        profile: &'a Profile,
        observed: Option<&'a Observation>,
    ) -> Context<'a> {
        Context {
            oracle,
            case,
            profile,
            observed,
            deadline: Instant::now().checked_add(oracle.limits.timeout),
            environment: Rc::new(Environment::new(profile, case)),
            messages: RefCell::default(),
            boot_snapshot: Rc::default(),
            jdk: OnceCell::new(),
            class_directory: OnceCell::new(),
        }
    }

    fn get_jdk(&self) -> Option<&Jdk> {
        let open_subject_jdk = || self.oracle.uses_subject_jdk.then(|| environment::open_subject_jdk(self.profile))?;
        self.jdk.get_or_init(|| open_subject_jdk().or_else(|| self.oracle.jdk.clone())).as_ref()
    }

    /// Returns a directory with the case's files, for the JDK's own class loader. None if they cannot be written.
    pub fn get_class_directory(&self) -> Option<&TempDir> {
        let write_case = || -> io::Result<TempDir> {
            let directory = TempDir::with_prefix_in("refjvm-", std::env::temp_dir().canonicalize()?)?;
            self.case.write_to(directory.path()).map(|()| directory)
        };
        self.class_directory.get_or_init(|| write_case().ok()).as_ref()
    }

    /// Calls `attempt` with each configuration in turn, until it returns a result with `false`. `true` says that a run
    /// needed more of a class library, or was too long to trace.
    pub fn try_configurations<T>(&self, attempt: impl Fn(RunConfig) -> (T, bool)) -> T {
        self.try_configurations_with_shortcut(|_| None, attempt)
    }

    /// As [`Context::try_configurations`]. Once the embedded core has not sufficed, `shortcut` is called with the fastest
    /// configuration, and any result of it is final.
    pub fn try_configurations_with_shortcut<T>(
        &self,
        shortcut: impl FnOnce(RunConfig) -> Option<T>,
        attempt: impl Fn(RunConfig) -> (T, bool),
    ) -> T {
        let on_core = RunConfig::new(self);
        if let (result, false) = attempt(RunConfig { instruction_budget: Some(FIRST_INSTRUCTION_BUDGET), ..on_core }) {
            return result;
        }
        let untraced = RunConfig { jdk: self.get_jdk(), ..on_core };
        shortcut(untraced).unwrap_or_else(|| {
            match attempt(RunConfig { instruction_budget: Some(INSTRUCTION_BUDGET), ..untraced }) {
                (result, false) => result,
                (_, true) => attempt(untraced).0,
            }
        })
    }
}
