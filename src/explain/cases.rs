//! The cases that show a rule or a departure, and what is seen when they run.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Mutex, OnceLock};

use refjvm_conformance::builder::NamedClass;
use refjvm_conformance::case::MAIN;
use refjvm_conformance::rule_cases::{self, RuleCase};
use refjvm_conformance::{Case, Reference, text};
use refjvm_spec::{Referee, Rule};
use rustc_hash::FxHashSet;

use super::pairs::pair;
use crate::departures::{Departure, Like};
use crate::machine::{self, Entry, Isolation};
use crate::oracle::Oracle;
use crate::sources::{ClassPath, Jdk};
use crate::verify::{Options, Verifier};

const FUEL: u64 = 100_000_000;

/// Each rule that was checked, and whether it held.
type Checks = FxHashSet<(&'static str, bool)>;

#[derive(Clone, Default)]
struct Recorder(Rc<RefCell<Checks>>);

impl Referee for Recorder {
    fn observe(&mut self, rule: &'static Rule, held: bool) {
        self.0.borrow_mut().insert((rule.id, held));
    }
}

/// A case as it is shown to a reader, complete in itself.
#[derive(Clone, Debug)]
pub struct Example {
    pub language: Language,
    /// The file under `conformance/` that it is taken from. One that has none is a program to run.
    pub file: Option<String>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// The text format.
    Assembly,
    Java,
    /// Commands, for an input that is too big or too damaged to be text.
    Shell,
    /// A description, for a fault that only a JVM or a verifier can have.
    Prose,
}

impl Example {
    /// The case to run, if it is a program and can be assembled or compiled.
    pub fn program(&self, jdk: Option<&Jdk>) -> Option<Case> {
        match self.language {
            Language::Assembly if self.file.is_none() => Case::from_text(&*self.text).ok(),
            Language::Java => {
                let folder = tempfile::tempdir().ok()?;
                let source = folder.path().join("Main.java");
                std::fs::write(&source, &self.text).ok()?;
                Case::load(&source, jdk.map(Jdk::home)).ok()
            }
            _ => None,
        }
    }

    /// Runs it, on the embedded core if that will do.
    fn checks(&self, jdk: Option<&Jdk>) -> Option<Checks> {
        let case = self.program(jdk)?;
        if self.language == Language::Assembly {
            let met = Oracle { jdk: jdk.cloned(), ..Oracle::default() }.rules_met(&case)?;
            return Some(
                met.held.iter().map(|&id| (id, true)).chain(met.failed.iter().map(|&id| (id, false))).collect(),
            );
        }
        // The programs in Java read their own class files, which must therefore be in a folder.
        let (folder, recorder) = (tempfile::tempdir().ok()?, Recorder::default());
        case.write_to(folder.path()).ok()?;
        let mut options = machine::Options::new(jdk.cloned(), Entry::Class(MAIN.into()));
        options.set_property("java.class.path", folder.path().to_str()?);
        options.isolation = Some(Isolation { fuel: FUEL, readable: vec![folder.path().into()] });
        (options.referee, options.observed) = (Box::new(recorder.clone()), true);
        machine::run(options);
        Some(recorder.0.take())
    }
}

/// Finds cases. Each file of `conformance/rules` is verified when it is first needed.
pub struct Cases<'a> {
    jdk: Option<&'a Jdk>,
    files: Vec<File>,
}

struct File {
    cases: Vec<RuleCase>,
    classes: OnceLock<Vec<NamedClass>>,
    checks: OnceLock<Vec<Checks>>,
}

impl<'a> Cases<'a> {
    pub fn new(jdk: Option<&'a Jdk>) -> Cases<'a> {
        let file = |cases: &[RuleCase]| File { cases: cases.into(), classes: OnceLock::new(), checks: OnceLock::new() };
        Cases { jdk, files: RuleCase::all().chunk_by(|one, other| one.file == other.file).map(file).collect() }
    }

    /// A case that breaks the rule or duty `id`, and one as like it as can be that keeps it.
    pub fn of(&self, id: &str) -> [Option<Example>; 2] {
        if let Some(pair) = pair(id) {
            return pair.map(Some);
        }
        let breaking = self.breaking(id);
        let keeping = breaking.and_then(|(_, breaking)| self.keeping(id, breaking));
        [breaking, keeping].map(|found| found.map(|(file, case)| file.example(case.index)))
    }

    /// Runs the two cases of `rule`, and tells whether it was seen to fail in the first and to hold in the second.
    /// None if they are commands.
    pub fn coverage(&self, rule: &Rule) -> Option<[bool; 2]> {
        let Some([breaking, keeping]) = pair(rule.id) else {
            let Some((file, case)) = self.breaking(rule.id) else { return Some([false; 2]) };
            let fails = file.checks(self.jdk)[case.index].contains(&(rule.id, false));
            return Some([fails, self.keeping(rule.id, case).is_some()]);
        };
        let sees =
            |example: &Example, held| example.checks(self.jdk).is_some_and(|seen| seen.contains(&(rule.id, held)));
        (breaking.language != Language::Shell).then(|| [sees(&breaking, false), sees(&keeping, true)])
    }

    /// The case that shows `departure` on HotSpot.
    pub fn showing(&self, departure: &Departure) -> Option<Example> {
        if let Some(name) = departure.case.strip_prefix("departures/") {
            let text = rule_cases::departure_case(name)?.trim_end().into();
            return Some(Example { language: Language::Assembly, file: Some(departure.case.into()), text });
        }
        let (file, name) = departure.case.strip_prefix("rules/")?.split_once('#')?;
        let file = self.files.iter().find(|each| each.cases[0].file == file)?;
        Some(file.example(file.classes().iter().position(|class| class.name == name)?))
    }

    fn all(&self) -> impl Iterator<Item = (&File, &RuleCase)> {
        self.files.iter().flat_map(|file| file.cases.iter().map(move |case| (file, case)))
    }

    fn breaking(&self, id: &str) -> Option<(&File, &RuleCase)> {
        let breaking = self.all().filter(|(_, case)| case.breaks.contains(&id));
        breaking.min_by_key(|(_, case)| (case.breaks.len(), case.text.len()))
    }

    fn keeping(&self, id: &str, near: &RuleCase) -> Option<(&File, &RuleCase)> {
        let mut valid: Vec<_> = self.all().filter(|(_, case)| case.breaks.is_empty()).collect();
        valid.sort_by_key(|(_, case)| (case.file != near.file, case.file, case.index.abs_diff(near.index)));
        valid.into_iter().find(|(file, case)| file.checks(self.jdk)[case.index].contains(&(id, true)))
    }
}

impl File {
    fn classes(&self) -> &[NamedClass] {
        self.classes.get_or_init(|| text::assemble(self.cases[0].file_text).expect("the rule cases assemble"))
    }

    fn checks(&self, jdk: Option<&Jdk>) -> &[Checks] {
        self.checks.get_or_init(|| {
            let mut path = ClassPath::new(jdk);
            for class in self.classes() {
                path.add_class(class.name.clone(), Some(class.name.clone()), class.bytes.clone());
            }
            let check = |class: &NamedClass| {
                let seen = Mutex::new(Checks::default());
                let observer = |rule: &'static Rule, held| _ = seen.lock().map(|mut seen| seen.insert((rule.id, held)));
                // A rule that binds nobody is checked only for a JVM that has it.
                for like in [None, Some(Like::HotSpot25)] {
                    let options = Options { observer: Some(&observer), like, lint: true, ..Options::default() };
                    Verifier::new(&path, jdk, options).check_bytes(&[&class.bytes]);
                }
                seen.into_inner().unwrap_or_default()
            };
            self.classes().iter().map(check).collect()
        })
    }

    /// The case at `index`, and after it the other classes of the file that it needs.
    fn example(&self, index: usize) -> Example {
        let names = |text: &str, class: &str| {
            let mut words = text.split(|c: char| c.is_whitespace() || "();[\"".contains(c));
            let is_class =
                |word: &str| word.strip_prefix(class).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
            words.any(|word| is_class(word) || word.strip_prefix('L').is_some_and(is_class))
        };
        let (mut shown, mut next) = (vec![index], 0);
        while let Some(&user) = shown.get(next) {
            let is_needed = |other: &usize| names(self.cases[user].code(), &self.classes()[*other].name);
            let needed: Vec<_> =
                (0..self.cases.len()).filter(|other| !shown.contains(other)).filter(is_needed).collect();
            shown.extend(needed);
            next += 1;
        }
        let text = shown.iter().map(|&at| self.cases[at].code()).collect::<Vec<_>>().join("\n\n");
        Example { language: Language::Assembly, file: Some(format!("rules/{}", self.cases[0].file)), text }
    }
}
