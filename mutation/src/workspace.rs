//! Building the tests of a copy of the workspace that has the mutants woven in.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::mutant::Mutant;
use crate::weave::Woven;

pub struct Workspace<'p> {
    pub original: &'p Path,
    pub copy: &'p Path,
}

/// A test binary, and the folder that it runs in.
pub struct Suite {
    pub name: String,
    pub executable: PathBuf,
    pub folder: PathBuf,
}

impl Workspace<'_> {
    /// Copies every file that git does not ignore, but for the sources of spec/.
    pub fn refresh(&self) -> Result<()> {
        for file in self.files()?.iter().filter(|file| !file.starts_with("spec/src/")) {
            self.write(file, &fs::read(self.original.join(file))?)?;
        }
        self.write("spec/src/switch.rs", include_bytes!("../switch.rs"))
    }

    fn files(&self) -> Result<Vec<String>> {
        let listed =
            Command::new("git").args(["ls-files", "-co", "--exclude-standard"]).current_dir(self.original).output()?;
        let files = str::from_utf8(&listed.stdout)?.lines().filter(|file| self.original.join(file).is_file());
        Ok(files.map(String::from).collect())
    }

    /// A file that has not changed is left alone, so that cargo builds only what has.
    fn write(&self, file: &str, bytes: &[u8]) -> Result<()> {
        let path = self.copy.join(file);
        if fs::read(&path).ok().as_deref() != Some(bytes) {
            fs::create_dir_all(path.parent().context("a file is in a folder")?)?;
            fs::write(path, bytes)?;
        }
        Ok(())
    }

    /// Weaves in those of `mutants` that compile, and gives them.
    pub fn weave(&self, mut mutants: Vec<Mutant>) -> Result<Vec<Mutant>> {
        // Finding them rewrites the sources, so it is not done again for the same ones.
        let mut sources = DefaultHasher::new();
        for mutant in &mutants {
            (&mutant.name, fs::read(self.original.join(&mutant.file))?).hash(&mut sources);
        }
        let remembered = format!("target/compiling-{:x}.json", sources.finish());
        if let Ok(numbers) = fs::read(self.copy.join(&remembered)) {
            let numbers: BTreeSet<usize> = serde_json::from_slice(&numbers)?;
            mutants.retain(|mutant| numbers.contains(&mutant.number));
        }
        let mutants = self.weave_until_it_compiles(mutants)?;
        self.write(&remembered, &serde_json::to_vec(&Vec::from_iter(mutants.iter().map(|mutant| mutant.number)))?)?;
        Ok(mutants)
    }

    fn weave_until_it_compiles(&self, mut mutants: Vec<Mutant>) -> Result<Vec<Mutant>> {
        loop {
            let mut files = BTreeMap::new();
            for file in self.files()?.into_iter().filter(|file| file.starts_with("spec/src/")) {
                let own: Vec<_> = mutants.iter().filter(|mutant| mutant.file == file).collect();
                let mut woven = Woven::new(&fs::read_to_string(self.original.join(&file))?, &own)?;
                if file == "spec/src/lib.rs" {
                    woven.text += "mod switch;\n";
                }
                self.write(&file, woven.text.as_bytes())?;
                files.insert(file, woven);
            }
            let errors = errors(&self.cargo(&["check", "--package", "refjvm-spec"])?);
            let Some(first) = errors.first() else { return Ok(mutants) };
            let blame = |span: &Value| {
                let bytes = span["byte_start"].as_u64()? as usize..span["byte_end"].as_u64()? as usize;
                files.get(span["file_name"].as_str()?)?.culprit(bytes)
            };
            let culprits: BTreeSet<_> =
                errors.iter().filter_map(|error| spans(error).into_iter().find_map(blame)).collect();
            ensure!(
                !culprits.is_empty(),
                "no mutant is to blame for {}",
                first["rendered"].as_str().unwrap_or_default()
            );
            mutants.retain(|mutant| !culprits.contains(&mutant.number));
        }
    }

    pub fn build(&self) -> Result<Vec<Suite>> {
        let messages = self.cargo(&["test", "--workspace", "--exclude", "refjvm-mutation", "--tests", "--no-run"])?;
        if let Some(error) = errors(&messages).first() {
            anyhow::bail!("the tests do not compile: {}", error["rendered"].as_str().unwrap_or_default());
        }
        let suite = |message: &Value| {
            Some(Suite {
                name: message["target"]["name"].as_str()?.into(),
                executable: message["executable"].as_str().filter(|_| message["profile"]["test"] == true)?.into(),
                folder: Path::new(message["manifest_path"].as_str()?).parent()?.into(),
            })
        };
        Ok(messages.iter().filter_map(suite).collect())
    }

    fn cargo(&self, arguments: &[&str]) -> Result<Vec<Value>> {
        let mut cargo = Command::new("cargo");
        cargo.args(arguments).arg("--message-format=json").current_dir(self.copy);
        let output = cargo.env("RUSTFLAGS", "--cap-lints=allow").env_remove("CARGO_TARGET_DIR").output()?;
        let messages: Vec<Value> =
            str::from_utf8(&output.stdout)?.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        ensure!(
            output.status.success() || !errors(&messages).is_empty(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(messages)
    }
}

fn errors(messages: &[Value]) -> Vec<Value> {
    messages.iter().map(|message| &message["message"]).filter(|message| message["level"] == "error").cloned().collect()
}

/// The places that an error names, its own first, each followed by the macro calls that it came from.
fn spans(error: &Value) -> Vec<&Value> {
    let notes = error["children"].as_array().into_iter().flatten();
    let mut named: Vec<_> =
        [error].into_iter().chain(notes).filter_map(|part| part["spans"].as_array()).flatten().collect();
    named.sort_by_key(|span| span["is_primary"] != true);
    named.into_iter().flat_map(|span| std::iter::successors(Some(span), |span| span["expansion"].get("span"))).collect()
}
