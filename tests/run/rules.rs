//! The rules that the machine enforces as it runs: those of §2.11.10 and of chapters 5 and 6.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use pretty_assertions::assert_eq;
use refjvm::conformance::jvm::{CommandLine, Launcher};
use refjvm::conformance::{Case, Jvm, javac, test_jdks};
use refjvm::machine::{self, Ending, Engine, Entry, Isolation, Options};
use refjvm::sources::Jdk;
use refjvm::spec::{Referee, Rule};
use rustc_hash::FxHashSet;

/// Each rule that has held, and each that has been broken.
#[derive(Clone, Default)]
struct Coverage(Rc<RefCell<FxHashSet<(*const Rule, bool)>>>);

impl Referee for Coverage {
    fn observe(&mut self, rule: &'static Rule, held: bool) {
        self.0.borrow_mut().insert((rule, held));
    }
}

/// The cases whose records come from HotSpot.
fn recorded() -> Vec<PathBuf> {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance/cases/rules")).unwrap();
    files
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension != "out"))
        .collect()
}

fn load(source: &Path) -> Case {
    match source.extension().is_some_and(|extension| extension == "java") {
        true => {
            javac::compile_each(&test_jdks::home(17), &[source], &Path::new(env!("CARGO_TARGET_TMPDIR")).join("javac"))
                .unwrap()
                .remove(0)
        }
        false => Case::load(source, None).unwrap(),
    }
}

fn assert_is_record(output: &[u8], source: &Path) {
    assert_eq!(
        String::from_utf8_lossy(output),
        fs::read_to_string(source.with_extension("out")).unwrap(),
        "{}",
        source.display()
    );
}

fn every_rule_holds_and_is_broken(release: u16) {
    let (jdk, coverage) = (Jdk::open(&test_jdks::home(release)).unwrap(), Coverage::default());
    let as_written = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/run/handles_as_written.j");
    for source in recorded().into_iter().chain([as_written]) {
        let folder = tempfile::tempdir().unwrap();
        load(&source).write_to(folder.path()).unwrap();
        let mut options = Options::new(jdk.clone(), Entry::Class("Main".into()));
        options.set_property("java.class.path", folder.path().to_str().unwrap());
        options.isolation = Some(Isolation { fuel: 100_000_000, readable: vec![folder.path().into()] });
        (options.engine, options.referee, options.observed) = (Engine::Checked, Box::new(coverage.clone()), true);
        let outcome = machine::run(options);
        assert_eq!(
            outcome.ending,
            Ending::Exit(0),
            "{}: {}",
            source.display(),
            String::from_utf8_lossy(&outcome.stderr)
        );
        assert_is_record(&outcome.stdout, &source);
    }

    // `verify` declares a few rules of its own, for inputs that it cannot judge.
    let is_in_scope = |rule: &&Rule| rule.declared_at.0.starts_with("spec/") && !rule.id.starts_with("4.");
    let rules: Vec<_> = Rule::all().into_iter().filter(is_in_scope).collect();
    assert!(rules.len() > 60);
    let lacking = |held| {
        rules
            .iter()
            .filter(|&&rule| !coverage.0.borrow().contains(&(rule, held)))
            .map(|rule| rule.id)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (lacking(true), lacking(false)),
        (vec![], vec![]),
        "the rules that never held, and that were never broken"
    );
}

#[test]
fn every_rule_holds_and_is_broken_on_jdk_17() {
    every_rule_holds_and_is_broken(17);
}

#[test]
fn every_rule_holds_and_is_broken_on_jdk_21() {
    every_rule_holds_and_is_broken(21);
}

#[test]
fn every_rule_holds_and_is_broken_on_jdk_25() {
    every_rule_holds_and_is_broken(25);
}

#[test]
fn the_records_are_what_hotspot_25_prints() {
    let mut hotspot =
        Launcher { command: CommandLine::of(&test_jdks::java(25)), time_limit: std::time::Duration::from_secs(300) };
    for source in recorded() {
        assert_is_record(&hotspot.run(&load(&source)).unwrap().stdout, &source);
    }
}
