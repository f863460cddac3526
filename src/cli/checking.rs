//! What `diff`, `shrink`, `judge` and `gen` share.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use refjvm::cases::{CaseLoader, CaseOptions};
use refjvm::conformance::generate::mutants::Corpus;
use refjvm::conformance::generate::{Family, Source};
use refjvm::conformance::{Case, Verdict};
use refjvm::oracle::Oracle;
use refjvm::sources::{ClassPath, Jdk};

use super::{Common, Status, output};

pub const CASE_HELP: &str = "A .j or .java file, a jar, or a directory of class files or sources";

/// How the given cases are found and started.
#[derive(clap::Args)]
pub struct CaseArgs {
    /// The main class [default: Main, else the manifest's, else the only class with a main method]
    #[arg(long = "main", value_name = "CLASS", conflicts_with = "each")]
    main_class: Option<String>,
    /// Directories and jars that the case needs, as for `java`
    #[arg(long, value_name = "PATH", visible_alias = "cp")]
    class_path: Option<OsString>,
    /// An argument for main; repeat it for each
    #[arg(long = "arg", value_name = "TEXT", allow_hyphen_values = true)]
    arguments: Vec<String>,
    /// Make a case of every class with a main method
    #[arg(long)]
    each: bool,
}

impl CaseArgs {
    /// Returns the named cases at `paths`. Each that cannot be loaded is reported, and makes the status
    /// [`Status::Unusable`].
    pub fn load_cases(&self, paths: &[PathBuf], jdk: Option<&Jdk>) -> anyhow::Result<(Vec<(String, Case)>, Status)> {
        let has_options =
            self.each || self.main_class.is_some() || self.class_path.is_some() || !self.arguments.is_empty();
        anyhow::ensure!(!paths.is_empty() || !has_options, "--main, --class-path, --arg and --each need a CASE");
        let options = CaseOptions {
            main_class: self.main_class.clone(),
            class_path: self.class_path.iter().flat_map(std::env::split_paths).collect(),
            arguments: self.arguments.clone(),
            each: self.each,
        };
        let mut loader = CaseLoader::new(jdk, options)?;
        let (mut cases, mut status) = (Vec::new(), Status::Fine);
        for path in paths {
            let loaded = loader.load_cases(path);
            cases.extend(loaded.cases);
            for error in loaded.errors {
                output::error(error);
                status = Status::Unusable;
            }
        }
        Ok((cases, status))
    }

    /// With `--each`, prints the line that starts the results of the case `name`.
    pub fn print_case_name(&self, name: &str, common: &Common) -> io::Result<()> {
        let mut out = output::stdout();
        match (self.each, common.json) {
            (false, _) => {}
            (true, true) => out.json(&serde_json::json!({ "case": name }))?,
            (true, false) => writeln!(out, "{}:", output::safe(name))?,
        }
        out.flush()
    }
}

/// Which cases to generate.
#[derive(clap::Args)]
pub struct Generation {
    /// A family of generated cases: format, verifier, linking, loaders, execution, dynamic or mutants [default: all]
    #[arg(long = "family", value_name = "F", value_delimiter = ',')]
    pub families: Vec<Family>,
    /// A jar or folder of classes for `mutants` to change [default: generated classes]
    #[arg(long, value_name = "JAR")]
    pub corpus: Vec<PathBuf>,
    /// The same seed gives the same cases
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

impl Generation {
    pub fn source(&self, default: impl IntoIterator<Item = Family>) -> anyhow::Result<Source> {
        let mut families = if self.families.is_empty() { default.into_iter().collect() } else { self.families.clone() };
        families.sort();
        families.dedup();
        let (mut inputs, mut corpus) = (ClassPath::new(None), Corpus::default());
        self.corpus.iter().try_for_each(|path| inputs.add_input(path))?;
        inputs.entries().iter().try_for_each(|entry| entry.read().map(|bytes| corpus.add(&bytes)))?;
        anyhow::ensure!(
            self.corpus.is_empty() || !corpus.is_empty(),
            "--corpus holds no class that an application may define"
        );
        anyhow::ensure!(
            corpus.is_empty() || families.contains(&Family::Mutants),
            "only the family `mutants` uses --corpus"
        );
        Ok(Source { families, seed: self.seed, corpus })
    }
}

pub fn oracle(common: &Common) -> anyhow::Result<Oracle> {
    Ok(Oracle {
        jdk: common.find_jdk()?,
        uses_subject_jdk: common.jdk.is_none(),
        like: common.like,
        ..Oracle::default()
    })
}

pub fn load_case(path: &Path, jdk: Option<&Jdk>) -> anyhow::Result<Case> {
    Ok(Case::load_with(path, jdk.map(Jdk::home), &ClassPath::new(jdk))?)
}

pub fn status_of(verdict: &Verdict) -> Status {
    match verdict {
        Verdict::Permitted => Status::Fine,
        Verdict::Forbidden(_) => Status::Wrong,
        Verdict::Inconclusive { .. } => Status::Undecided,
    }
}
