//! The options that every command takes.

use std::path::PathBuf;
use std::sync::Once;

use anyhow::Context;
pub use refjvm::departures::Like;
use refjvm::sources::{ClassPath, Jdk, JdkError};

use super::{Status, output};

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Common options", about = None, long_about = None)]
pub struct Common {
    /// The class library: a JDK 17, 21 or 25 [default: JAVA_HOME, else the `java` on PATH]
    #[arg(long, global = true, value_name = "DIR")]
    pub jdk: Option<PathBuf>,
    /// Apply this JVM's departures and choices [default: the JVMS as written]
    #[arg(long, global = true, value_name = "JVM")]
    pub like: Option<Like>,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub json: bool,
}

impl Common {
    /// The JDK that the options or the environment name, if any does. An unusable one is an error only if `--jdk`
    /// names it, because the command may not need a JDK.
    pub fn find_jdk(&self) -> Result<Option<Jdk>, JdkError> {
        static REPORTED: Once = Once::new();
        match Jdk::find(self.jdk.as_deref()) {
            Err(error) if self.jdk.is_none() => {
                REPORTED.call_once(|| output::note(format_args!("continuing without a JDK: {error}")));
                Ok(None)
            }
            result => result,
        }
    }

    /// The JDK, for a command that cannot do without one.
    pub fn require_jdk(&self) -> anyhow::Result<Jdk> {
        Jdk::find(self.jdk.as_deref())?.context("no JDK was found; pass one with --jdk or set JAVA_HOME")
    }
}

/// Opens the inputs. Each that cannot be read is reported, and makes the status [`Status::Unusable`].
pub fn open_inputs(inputs: &[PathBuf], jdk: Option<&Jdk>) -> (ClassPath, Status) {
    let mut classes = ClassPath::new(jdk);
    let mut status = Status::Fine;
    for error in inputs.iter().filter_map(|input| classes.add_input(input).err()) {
        output::error(error);
        status = Status::Unusable;
    }
    (classes, status)
}
