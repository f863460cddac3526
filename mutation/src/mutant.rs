//! The mutants that cargo-mutants lists.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

#[derive(Clone, Deserialize)]
pub struct Mutant {
    /// Its place in the whole list.
    #[serde(skip)]
    pub number: usize,
    /// `FILE:LINE:COLUMN: WHAT`.
    pub name: String,
    pub file: String,
    span: Span,
    pub replacement: String,
    genre: String,
}

#[derive(Clone, Deserialize)]
struct Span {
    start: Position,
    end: Position,
}

#[derive(Clone, Copy, Deserialize)]
struct Position {
    line: usize,
    column: usize,
}

impl Position {
    fn offset_in(self, source: &str) -> usize {
        let start = source.split_inclusive('\n').take(self.line - 1).map(str::len).sum::<usize>();
        start + source[start..].chars().take(self.column - 1).map(char::len_utf8).sum::<usize>()
    }
}

impl Mutant {
    pub fn all(workspace: &Path) -> Result<Vec<Mutant>> {
        let arguments = ["mutants", "--list", "--json", "--no-shuffle", "--package", "refjvm-spec"];
        let listed = Command::new("cargo").args(arguments).current_dir(workspace).output()?;
        ensure!(listed.status.success(), "cargo-mutants failed: {}", String::from_utf8_lossy(&listed.stderr));
        let all: Vec<Mutant> = serde_json::from_slice(&listed.stdout)?;
        Ok(all.into_iter().enumerate().map(|(number, mutant)| Mutant { number, ..mutant }).collect())
    }

    /// The bytes of `source` that it replaces.
    pub fn range_in(&self, source: &str) -> Range<usize> {
        self.span.start.offset_in(source)..self.span.end.offset_in(source)
    }

    pub fn replaces_body(&self) -> bool {
        self.genre == "FnValue"
    }

    /// What names it whatever happens to other lines: its file, what it does, and the line that it changes.
    pub fn key(&self, source: &str) -> String {
        let (file, what) =
            (self.file.trim_start_matches("spec/src/"), self.name.split_once(": ").unwrap_or_default().1);
        let line = source.lines().nth(self.span.start.line - 1).unwrap_or_default().trim();
        format!("{file}: {what}: {line}")
    }
}

/// The reason why each listed mutant is equivalent, by its key. A line that starts with `#` is the reason for those below it.
pub fn equivalents(list: &Path) -> Result<BTreeMap<String, String>> {
    let text = fs::read_to_string(list).with_context(|| list.display().to_string())?;
    let (mut reasons, mut reason) = (BTreeMap::new(), "");
    for line in text.lines().filter(|line| !line.is_empty()) {
        match line.strip_prefix("# ") {
            Some(stated) => reason = stated,
            None => _ = reasons.insert(line.to_owned(), reason.to_owned()),
        }
    }
    Ok(reasons)
}
