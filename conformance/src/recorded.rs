//! Cases kept in files beside what a JVM did with them: `NAME.out`, and `NAME.status` unless the status is 0.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::case::{CaseError, Header};
use crate::{Ending, Observation};

#[derive(Clone, Debug)]
pub struct Recorded {
    /// The path under the suite's folder, without the extension.
    pub name: String,
    pub source: PathBuf,
    pub header: Header,
}

impl Recorded {
    /// The `.java` cases under `folder`, in order of name.
    pub fn all_in(folder: &Path) -> Result<Vec<Recorded>, CaseError> {
        let mut all = Vec::new();
        for file in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let source = file.map_err(|cause| CaseError::at(folder)(cause.into()))?.into_path();
            if source.extension().is_some_and(|extension| extension == "java") {
                let name = source.strip_prefix(folder).unwrap_or(&source).with_extension("").display().to_string();
                all.push(Recorded { name, header: Header::of(&source)?, source });
            }
        }
        Ok(all)
    }

    pub fn expected(&self) -> Result<Observation, CaseError> {
        let (out, status) = (self.source.with_extension("out"), self.source.with_extension("status"));
        let code = match fs::read_to_string(&status) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(0),
            text => text.and_then(|text| text.trim().parse().map_err(io::Error::other)),
        };
        Ok(Observation::exited(fs::read(&out).map_err(CaseError::at(&out))?, code.map_err(CaseError::at(&status))?))
    }

    pub fn record(&self, observed: &Observation) -> io::Result<()> {
        let status = self.source.with_extension("status");
        match observed.ending {
            Ending::Exit(0) if status.exists() => fs::remove_file(status)?,
            Ending::Exit(0) => {}
            Ending::Exit(code) => fs::write(status, format!("{code}\n"))?,
            ending => return Err(io::Error::other(format!("{} {ending}", self.name))),
        }
        fs::write(self.source.with_extension("out"), &observed.stdout)
    }
}
