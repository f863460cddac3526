//! Ways to run a case on a JVM, and what can be seen of the run.

mod launcher;
mod process;
mod verifier;
mod worker;

use std::{fmt, io};

pub use launcher::Launcher;
pub use process::{CommandLine, OUTPUT_LIMIT};
pub use verifier::Verifier;
pub use worker::Worker;

use crate::Case;

/// Anything that runs cases. A crash or a hang is an [`Observation`]; an error means that nothing could be observed.
pub trait Jvm {
    fn run(&mut self, case: &Case) -> Result<Observation, JvmError>;
}

/// One run of a case. Equality is that of the output and the ending.
#[derive(Clone, Debug, Eq)]
pub struct Observation {
    pub stdout: Vec<u8>,
    pub ending: Ending,
    /// The start of standard error. A verdict uses it only for the class of an uncaught exception.
    pub stderr: String,
}

impl Observation {
    pub fn exited(stdout: impl Into<Vec<u8>>, status: i32) -> Observation {
        Observation { stdout: stdout.into(), ending: Ending::Exit(status), stderr: String::new() }
    }
}

impl Observation {
    /// Returns the binary name of the class of the exception that ended the main thread, if standard error reports one.
    pub fn find_uncaught_class(&self) -> Option<String> {
        find_uncaught_class(&self.stderr)
    }
}

/// The start of the report of an uncaught exception in the main thread.
pub const UNCAUGHT_PREFIX: &str = "Exception in thread \"main\" ";

/// Returns the class in the first report in `stderr` of a failure of the main thread, or of the JDK's launcher.
pub fn find_uncaught_class(stderr: &str) -> Option<String> {
    let find_launcher_report = || {
        let headings = ["Error: LinkageError occurred while loading main", "Error: Unable to initialize main class"];
        let report = headings.iter().find_map(|heading| stderr.split_once(heading))?.1;
        Some(report.lines().nth(1)?.trim_start().trim_start_matches("Caused by: "))
    };
    let report = stderr.split_once(UNCAUGHT_PREFIX).map(|(_, report)| report).or_else(find_launcher_report)?;
    let name = report.split([':', '\r', '\n']).next()?;
    // The report is the result of `toString`, which a class may override.
    (!name.is_empty() && !name.contains(' ')).then(|| name.replace('/', "."))
}

impl PartialEq for Observation {
    fn eq(&self, other: &Observation) -> bool {
        self.ending == other.ending && self.stdout == other.stdout
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Exit(i32),
    /// A signal ended the process.
    Crash(i32),
    /// It was still running at the time limit.
    Hang,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ending::Exit(status) => write!(f, "exits with status {status}"),
            Ending::Crash(signal) => write!(f, "crashes with signal {signal}"),
            Ending::Hang => f.write_str("is still running at the time limit"),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum JvmError {
    #[error("{0:?} is not a command: it is empty, or a quote is not closed")]
    BadCommand(String),
    #[error("cannot start `{command}`: {cause}")]
    Start { command: String, cause: io::Error },
    #[error("`{command}` {problem}")]
    Unfit { command: String, problem: String },
    #[error(transparent)]
    Io(#[from] io::Error),
}
