//! A folder for `--out`. It lists each file that it writes, and never replaces or removes any other.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use crate::Case;
use crate::printable::escape_json;

pub(crate) const LEDGER: &str = ".refjvm-files";

#[derive(Debug, thiserror::Error)]
pub enum OutError {
    #[error("{path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
    #[error("{0} exists and refjvm did not write it; choose another folder with --out")]
    Foreign(PathBuf),
    #[error("{0} exists and refjvm did not write it as such a page; choose another file name")]
    ForeignPage(PathBuf),
    #[error("another refjvm is writing to {0}; give each run a folder of its own")]
    Busy(PathBuf),
    #[error("{0} holds the results of a different run; choose another folder with --out, or remove that one")]
    OtherRun(PathBuf),
    #[error("{0:?} cannot be a path inside the output folder")]
    Escapes(String),
}

impl OutError {
    pub(crate) fn at<E: Into<io::Error>>(path: &Path) -> impl Fn(E) -> OutError {
        move |cause| OutError::Io { path: path.to_owned(), cause: cause.into() }
    }
}

pub struct OutFolder {
    root: PathBuf,
    /// Locked for as long as this exists. A line is a path as a JSON string.
    ledger: File,
    ours: Mutex<BTreeSet<String>>,
}

/// Whether `path` stays inside whatever folder it is joined to.
pub fn stays_inside(path: &str) -> bool {
    Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

/// Writes the page `contents` to `path`. An existing file is replaced only if it is empty or starts with `signature`.
pub fn write_page(path: &Path, signature: &str, contents: &str) -> Result<(), OutError> {
    check_page_is_replaceable(path, signature)?;
    fs::write(path, contents).map_err(OutError::at(path))
}

/// Fails if `path` is a regular file that is not empty and does not start with `signature`.
pub fn check_page_is_replaceable(path: &Path, signature: &str) -> Result<(), OutError> {
    let mut prefix = Vec::new();
    if path.is_file() {
        let file = File::open(path).map_err(OutError::at(path))?;
        file.take(signature.len() as u64).read_to_end(&mut prefix).map_err(OutError::at(path))?;
    }
    (prefix.is_empty() || prefix == signature.as_bytes()).ok_or_else(|| OutError::ForeignPage(path.to_owned()))
}

impl OutFolder {
    /// Fails if another process has the directory open.
    pub fn open(root: &Path) -> Result<OutFolder, OutError> {
        OutFolder::open_with(root, |ledger| ledger.try_lock().map_err(|_| OutError::Busy(root.to_owned())))
    }

    /// Waits until no other process has the directory open.
    pub fn open_when_unlocked(root: &Path) -> Result<OutFolder, OutError> {
        OutFolder::open_with(root, |ledger| ledger.lock().map_err(OutError::at(root)))
    }

    fn open_with(root: &Path, lock: impl FnOnce(&File) -> Result<(), OutError>) -> Result<OutFolder, OutError> {
        fs::create_dir_all(root).map_err(OutError::at(root))?;
        let path = root.join(LEDGER);
        if path.is_symlink() {
            return Err(OutError::Foreign(path));
        }
        let mut ledger =
            File::options().read(true).append(true).create(true).open(&path).map_err(OutError::at(&path))?;
        lock(&ledger)?;
        let mut listed = String::new();
        ledger.read_to_string(&mut listed).map_err(OutError::at(&path))?;
        let ours = listed.lines().filter_map(|line| serde_json::from_str::<String>(line).ok());
        Ok(OutFolder {
            root: root.to_owned(),
            ledger,
            ours: Mutex::new(ours.filter(|path| stays_inside(path)).collect()),
        })
    }

    /// Whether refjvm has written nothing here.
    pub fn is_empty(&self) -> bool {
        self.ours().is_empty()
    }

    fn ours(&self) -> std::sync::MutexGuard<'_, BTreeSet<String>> {
        self.ours.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    /// Whether an earlier run wrote `file`.
    pub fn has(&self, file: &str) -> bool {
        self.ours().contains(file) && self.root.join(file).exists()
    }

    /// Writes `file`. One that is replaced is replaced whole, even if we are killed.
    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) -> Result<(), OutError> {
        let path = self.claim(file)?;
        fs::create_dir_all(path.parent().unwrap_or(&self.root)).map_err(OutError::at(&path))?;
        let first = if path.symlink_metadata().is_ok() { self.claim(".refjvm-partial")? } else { path.clone() };
        fs::write(&first, bytes).and_then(|()| fs::rename(&first, &path)).map_err(OutError::at(&path))
    }

    /// Writes each of `files` that does not already have its contents. Writes none if one would replace a foreign file.
    pub fn write_all(&self, files: &[(String, &[u8])]) -> Result<(), OutError> {
        let is_current = |file: &str, bytes: &[u8]| {
            let path = self.root.join(file);
            !self.has(file) && stays_inside(file) && path.is_file() && fs::read(path).is_ok_and(|old| old == bytes)
        };
        let outdated: Vec<_> = files.iter().filter(|(file, bytes)| !is_current(file, bytes)).collect();
        outdated.iter().try_for_each(|(file, _)| self.check_is_replaceable(file, &self.ours()))?;
        outdated.iter().try_for_each(|(file, bytes)| self.write(file, bytes))
    }

    pub fn write_json(&self, file: &str, value: &impl serde::Serialize) -> Result<(), OutError> {
        self.write(file, escape_json(serde_json::to_string_pretty(value).map_err(OutError::at(&self.root))?) + "\n")
    }

    /// Writes `folder/classes/` and `folder/case.j`.
    pub fn write_case(&self, folder: &str, case: &Case) -> Result<(), OutError> {
        for (path, bytes) in case.list_files() {
            self.write(&format!("{folder}/classes/{path}"), bytes)?;
        }
        self.write(&format!("{folder}/case.j"), case.to_text())
    }

    fn check_is_replaceable(&self, file: &str, ours: &BTreeSet<String>) -> Result<(), OutError> {
        let path = self.root.join(file);
        stays_inside(file).ok_or_else(|| OutError::Escapes(file.to_owned()))?;
        (ours.contains(file) || path.symlink_metadata().is_err()).ok_or(OutError::Foreign(path))
    }

    fn claim(&self, file: &str) -> Result<PathBuf, OutError> {
        let (path, mut ours) = (self.root.join(file), self.ours());
        self.check_is_replaceable(file, &ours)?;
        if !ours.contains(file) {
            let line = escape_json(format!("{}\n", serde_json::Value::from(file)));
            (&self.ledger).write_all(line.as_bytes()).map_err(OutError::at(&self.root))?;
            ours.insert(file.to_owned());
        }
        Ok(path)
    }

    /// Removes every file that refjvm wrote here, and each folder that this leaves empty.
    pub fn clear(&self) -> Result<(), OutError> {
        for file in std::mem::take(&mut *self.ours()) {
            let path = self.root.join(&file);
            if path.exists() {
                fs::remove_file(&path).map_err(OutError::at(&path))?;
            }
            let folders = path.ancestors().skip(1).take_while(|&folder| folder != self.root);
            folders.map_while(|folder| fs::remove_dir(folder).ok()).for_each(drop);
        }
        self.ledger.set_len(0).map_err(OutError::at(&self.root))
    }
}
