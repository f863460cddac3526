//! One launch a case: all that it asks of a JVM is `-cp DIR MAIN ARGUMENTS`.

use std::time::Duration;

use super::process::{CommandLine, Enclosure};
use super::{Jvm, JvmError, Observation};
use crate::case::Case;

#[derive(Clone, Debug)]
pub struct Launcher {
    pub command: CommandLine,
    pub time_limit: Duration,
}

impl Launcher {
    /// Whatever it prints for `-version`.
    pub fn version(&self) -> Result<String, JvmError> {
        let printed = Enclosure::new()?.run(&self.command.with(["-version"]), self.time_limit)?;
        Ok(printed.stderr + &String::from_utf8_lossy(&printed.stdout))
    }

    /// The command that runs `case` from the folder above `classes`.
    pub fn command_for(&self, case: &Case) -> CommandLine {
        let main_class = case.get_main_class().replace('/', ".");
        let launch = self.command.with(case.options.iter().map(String::as_str).chain(["-cp", "classes", &main_class]));
        launch.with(case.arguments.iter().map(String::as_str))
    }
}

impl Jvm for Launcher {
    fn run(&mut self, case: &Case) -> Result<Observation, JvmError> {
        let enclosure = Enclosure::new()?;
        case.write_to(&enclosure.folder().join("classes"))?;
        enclosure.run(&self.command_for(case), self.time_limit)
    }
}
