//! A stand-alone verifier: any command that exits with 0 when it accepts a class file.

use std::time::Duration;

use super::process::{CommandLine, Enclosure};
use super::{JvmError, Observation};
use crate::Case;

#[derive(Clone, Debug)]
pub struct Verifier {
    /// Each `{}` stands for the class file's path.
    pub command: CommandLine,
    pub time_limit: Duration,
}

impl Verifier {
    pub fn check(&self, name: &str, bytes: &[u8]) -> Result<Observation, JvmError> {
        let enclosure = Enclosure::new()?;
        let alone = Case { classes: [(name.to_owned(), bytes.to_vec())].into(), ..Case::default() };
        alone.write_to(&enclosure.folder().join("classes"))?;
        enclosure.run(&self.command_for(name), self.time_limit)
    }

    /// The command that checks the class `name`, from the folder above `classes`.
    pub fn command_for(&self, name: &str) -> CommandLine {
        self.command.replacing("{}", &format!("classes/{name}.class"))
    }
}
