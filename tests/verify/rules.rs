//! The cases in `conformance/rules`: each breaks the rules that it says, and the real HotSpot treats it as `--like` does.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex};
use std::{fs, iter};

use refjvm::conformance::builder::NamedClass;
use refjvm::conformance::rule_cases::RuleCase;
use refjvm::conformance::test_jdks;
use refjvm::departures::{Departure, Effect, Like};
use refjvm::spec::Rule;
use refjvm::spec::ch4_class_file::Version;
use refjvm::verify::{Options, Report, Verdict};

use crate::{assemble, check, edges, sizes};

struct File {
    /// As a departure's `case` spells it.
    name: String,
    classes: Vec<NamedClass>,
    /// For each class, the ids of the rules that it says it breaks.
    breaks: Vec<BTreeSet<String>>,
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

static FILES: LazyLock<Vec<File>> = LazyLock::new(|| {
    let read = |entry: fs::DirEntry| {
        let (name, source) =
            (format!("rules/{}", entry.file_name().display()), fs::read_to_string(entry.path()).unwrap());
        let cases = RuleCase::all().into_iter().filter(|case| entry.file_name() == case.file);
        let breaks: Vec<_> = cases.map(|case| case.breaks.into_iter().map(String::from).collect()).collect();
        let classes = assemble(&source);
        assert_eq!(classes.len(), breaks.len(), "in {name}, each class has one comment");
        File { name, classes, breaks }
    };
    let (texts, breaks): (Vec<_>, _) = edges::all().into_iter().map(|edge| (edge.text, edge.breaks)).unzip();
    let edges = File { name: "edges".into(), classes: assemble(&texts.concat()), breaks };
    fs::read_dir(in_repository("conformance/rules")).unwrap().flatten().map(read).chain([edges]).collect()
});

impl File {
    fn check(&self, options: Options) -> Vec<Report> {
        check(&self.classes, Options { lint: true, links: self.name == "rules/5.j", ..options })
    }

    fn case(&self, index: usize) -> String {
        format!("{}#{}", self.name, self.classes[index].name)
    }
}

/// The small class files of the sections about code.
pub fn cases_with_code() -> impl Iterator<Item = &'static [u8]> {
    let about_code =
        FILES.iter().filter(|file| ["4.7-code", "4.9", "4.10"].iter().any(|section| file.name.contains(section)));
    about_code.flat_map(|file| &file.classes).map(|class| &class.bytes[..]).filter(|bytes| bytes.len() < 1000)
}

pub fn assert_none(problems: Vec<String>) {
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}

#[test]
fn each_case_breaks_exactly_the_rules_that_it_says() {
    let mut problems = Vec::new();
    for file in FILES.iter() {
        let as_written = file.check(Options::default());
        let like_hotspot = file.check(Options { like: Some(Like::HotSpot25), ..Options::default() });
        for (index, claimed) in file.breaks.iter().enumerate() {
            let findings = || as_written[index].findings.iter().chain(&like_hotspot[index].findings);
            let mut found: BTreeSet<String> = findings().map(|finding| finding.rule.id.into()).collect();
            // These rules only decide whether another's breach stands, so the observer's test shows that they fail.
            found.extend(claimed.iter().filter(|id| id.starts_with("4.10.1/failover")).cloned());
            if found != *claimed {
                let messages: Vec<_> = findings().map(|finding| (finding.rule.id, &finding.message)).collect();
                problems.push(format!("{} says {claimed:?}, but: {messages:?}", file.case(index)));
            }
        }
    }
    assert_none(problems);
}

#[test]
fn every_rule_of_chapter_4_is_seen_to_hold_and_to_fail() {
    let seen = Mutex::new(BTreeSet::new());
    let observer = |rule: &'static Rule, held| _ = seen.lock().unwrap().insert((rule.id, held));
    for file in FILES.iter() {
        for (enable_preview, like) in [(false, None), (true, Some(Like::HotSpot25))] {
            file.check(Options { observer: Some(&observer), enable_preview, like, ..Options::default() });
        }
    }
    let only_failures = |rule, held: bool| _ = (!held).then(|| observer(rule, held));
    check(&sizes::past_the_work_limit(), Options { observer: Some(&only_failures), ..Options::default() });

    let seen = seen.into_inner().unwrap();
    let rules: Vec<_> = Rule::all().into_iter().filter(|rule| rule.id.starts_with("4.")).collect();
    assert_eq!(rules.iter().map(|rule| rule.id).collect::<BTreeSet<_>>().len(), rules.len(), "ids are unique");
    let unseen =
        rules.iter().flat_map(|rule| [(rule.id, true), (rule.id, false)]).filter(|outcome| !seen.contains(outcome));
    assert_none(
        unseen.map(|(id, held)| format!("no case makes {id} {}", if held { "hold" } else { "fail" })).collect(),
    );
}

/// For each case in turn, "ok" or the error that the real JVM throws, with its message.
fn on_hotspot(like: Like) -> Vec<String> {
    let scratch = tempfile::tempdir().unwrap();
    let mut list = String::new();
    for file in FILES.iter() {
        let folder = scratch.path().join(&file.name);
        for NamedClass { name, bytes } in &file.classes {
            let path = folder.join(format!("{name}.class"));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
            list += &format!("{}\n{name}\n", folder.display());
        }
    }
    let list_path = scratch.path().join("list");
    fs::write(&list_path, list).unwrap();
    let mut java = Command::new(test_jdks::java(like.release()));
    let output = java.arg(in_repository("tests/verify/LoadEach.java")).arg(list_path).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).lines().map(String::from).collect()
}

fn permits(report: &Report, outcome: &str) -> bool {
    match outcome.split(':').next().unwrap_or_default() {
        "ok" => report.verdict() <= Verdict::Unportable,
        // A module is sound, but is no class.
        "java.lang.NoClassDefFoundError" if report.class.as_deref() == Some("module-info") => true,
        thrown => report.errors().iter().any(|error| error.to_string() == thrown),
    }
}

/// `--like` must predict every case. The JVMS as written must permit what HotSpot does, except where a row says not.
fn hotspot_departs_only_as_the_table_says(like: Like) {
    let mut outcomes = on_hotspot(like).into_iter();
    let mut problems = Vec::new();
    let rows =
        || Departure::all().filter(|row| row.case.starts_with("rules/") && row.releases.contains(&like.release()));
    let mut shown = BTreeSet::new();
    for file in FILES.iter() {
        let reports =
            iter::zip(file.check(Options::default()), file.check(Options { like: Some(like), ..Options::default() }));
        for (index, (as_written, predicted)) in reports.enumerate() {
            let (case, outcome) = (file.case(index), outcomes.next().expect("an outcome for each case"));
            let is_too_new =
                Version::of(&file.classes[index].bytes).is_some_and(|version| version.major > like.highest_major());
            if !permits(&predicted, &outcome) {
                problems.push(format!("{case}: {outcome}; predicted {} {:?}", predicted.verdict(), predicted.errors()));
            }
            for row in
                rows().filter(|row| row.case == case && file.breaks[index].contains(row.rule.get_id()) && !is_too_new)
            {
                let is_shown = match row.effect {
                    Effect::Enforces => outcome != "ok" && as_written.verdict() <= Verdict::Unportable,
                    Effect::Accepts => outcome == "ok" && as_written.verdict() == Verdict::Unportable,
                    _ => !permits(&as_written, &outcome),
                };
                shown.extend(is_shown.then_some(row.id));
            }
        }
    }
    problems.extend(
        rows().filter(|row| !shown.contains(row.id)).map(|row| format!("{} does not show {}", row.case, row.id)),
    );
    assert_none(problems);
}

#[test]
fn hotspot_17() {
    hotspot_departs_only_as_the_table_says(Like::HotSpot17);
}

#[test]
fn hotspot_21() {
    hotspot_departs_only_as_the_table_says(Like::HotSpot21);
}

#[test]
fn hotspot_25() {
    hotspot_departs_only_as_the_table_says(Like::HotSpot25);
}

#[test]
fn the_manual_lists_each_departure() {
    let manual = fs::read_to_string(in_repository("docs/departures.md")).unwrap();
    let unlisted = Departure::all().filter(|row| !manual.contains(&format!("| `{}` |", row.id)));
    assert_none(unlisted.map(|row| format!("docs/departures.md has no row for {}", row.id)).collect());
}
