//! Writes a seed corpus for each target: `seed FOLDER [small]`. The same JDK always gives the same files.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use refjvm::conformance::generate::{Family, Source, entropy};
use refjvm::conformance::recorded::Recorded;
use refjvm::conformance::{javac, text};
use refjvm::sources::Jdk;

const OF_CLASS_FILES: [&str; 4] = ["class_file", "disassembler", "verifier", "outside_in_process"];
/// Larger inputs slow a fuzzer down for little gain.
const MOST_BYTES: usize = 16 << 10;

struct Corpora {
    folder: PathBuf,
    count: usize,
}

impl Corpora {
    fn add(&mut self, targets: &[&str], extension: &str, bytes: &[u8]) -> Result<()> {
        self.count += 1;
        for target in targets {
            fs::create_dir_all(self.folder.join(target))?;
            fs::write(self.folder.join(format!("{target}/{}.{extension}", self.count)), bytes)?;
        }
        Ok(())
    }

    /// Each class alone, and all of them in a row if they are a program.
    fn add_classes(&mut self, classes: Vec<(String, Vec<u8>)>) -> Result<()> {
        for (_, bytes) in classes.iter().filter(|(_, bytes)| bytes.len() <= MOST_BYTES) {
            self.add(&OF_CLASS_FILES, "class", bytes)?;
        }
        if classes.iter().any(|(name, _)| name == "Main") {
            self.add(&["engines"], "classes", &classes.into_iter().flat_map(|(_, bytes)| bytes).collect::<Vec<_>>())?;
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let folder = env::args_os().nth(1).context("usage: seed FOLDER [small]")?.into();
    let is_small = env::args().nth(2).is_some_and(|size| size == "small");
    let jdk = Jdk::find(None)?.context("set JAVA_HOME to a JDK 17, 21 or 25")?;
    let (mut corpora, project) = (Corpora { folder, count: 0 }, Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));

    for file in
        ["conformance", "tests"].iter().flat_map(|top| walkdir::WalkDir::new(project.join(top)).sort_by_file_name())
    {
        let path = file?.into_path();
        if path.extension().is_some_and(|extension| extension == "j") {
            let source = fs::read_to_string(&path)?;
            corpora.add(&["assembler"], "j", source.as_bytes())?;
            let classes = text::assemble(&source).with_context(|| path.display().to_string())?;
            // A command is slow, so these are the only class files that it starts with.
            classes
                .iter()
                .filter(|class| class.bytes.len() <= MOST_BYTES)
                .try_for_each(|class| corpora.add(&["outside"], "class", &class.bytes))?;
            corpora.add_classes(classes.into_iter().map(|class| (class.name, class.bytes)).collect())?;
        }
    }

    let source = Source { families: Family::ALL.into(), seed: 0, corpus: Default::default() };
    for index in 0..if is_small { 50 } else { 1000 } {
        corpora.add_classes(source.case(index).1.classes.into_iter().collect())?;
        corpora.add(&["engines", "generated", "outside"], "choices", &entropy(1, index))?;
        for seed in 2..6 {
            corpora.add(&["soundness"], "choices", &entropy(seed, index)[..128])?;
        }
    }
    if is_small {
        return Ok(());
    }

    let mut records = Recorded::all_in(&project.join("conformance/cases"))?;
    records.retain(|record| record.header.release <= jdk.release());
    let sources: Vec<&Path> = records.iter().map(|record| record.source.as_path()).collect();
    for case in javac::compile_each(jdk.home(), &sources, tempfile::tempdir()?.path())? {
        corpora.add_classes(case.classes.into_iter().collect())?;
    }
    let of_base = jdk.image().classes().into_iter().filter(|class| class.module() == "java.base").step_by(20);
    let descriptors =
        ["java.base", "java.sql", "jdk.httpserver"].map(|module| jdk.image().resource(module, "module-info.class"));
    for class in of_base.chain(descriptors.into_iter().flatten()) {
        corpora.add_classes(vec![(String::new(), class.read()?.into_owned())])?;
    }
    Ok(())
}
