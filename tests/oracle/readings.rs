//! Cases in `inputs` whose verdict depends on how the JVMS text is read. The first line of each gives the reason.

use std::time::Duration;

use refjvm::conformance::jvm::{CommandLine, Launcher};
use refjvm::conformance::verdict::Make;
use refjvm::conformance::{Case, Jvm, Observation, Profile, Reference, Verdict, test_jdks};
use refjvm::sources::ClassPath;
use refjvm::verify::{self, Options, Report, Verifier};

use crate::{in_repository, with_jdk};

pub const HOTSPOT_25: Make = Make::HotSpot { release: 25, is_zero: false };

fn load_input(name: &str) -> Case {
    Case::from_text(std::fs::read_to_string(in_repository(&format!("tests/oracle/inputs/{name}.j"))).unwrap()).unwrap()
}

/// What `case` does on HotSpot 25 with these options.
pub fn run_on_hotspot(case: &Case, options: &[&str]) -> Observation {
    let command = CommandLine::of(&test_jdks::java(25)).with(options.iter().copied());
    Launcher { command, time_limit: Duration::from_secs(60) }.run(case).unwrap()
}

fn judge_output(name: &str, stdout: &str) -> Verdict {
    with_jdk(25).judge(&load_input(name), &Observation::exited(stdout, 0))
}

fn verify_class(name: &str, class: &str) -> Report {
    let (directory, jdk) = (tempfile::tempdir().unwrap(), with_jdk(25).jdk);
    let case = load_input(name);
    case.write_to(directory.path()).unwrap();
    let mut classes = ClassPath::new(jdk.as_ref());
    classes.add_input(directory.path()).unwrap();
    Verifier::new(&classes, jdk.as_ref(), Options::default()).check_bytes(&[&case.classes[class]]).remove(0)
}

fn get_rule(verdict: &Verdict) -> &str {
    &verdict.breach().unwrap_or_else(|| panic!("expected a forbidden run: {verdict}")).cause.rule
}

#[test]
fn hotspot_is_permitted_where_the_text_has_several_readings() {
    for name in [
        "catch-type",
        "debug-table-offsets",
        "variable-entry-twice",
        "protected-in-interface",
        "optional-dependency",
        "special-handle-type",
        "variable-in-two-attributes",
        "garbage-annotation",
        "inherited-protected",
    ] {
        let case = load_input(name);
        assert_eq!(
            with_jdk(25).judge_for(&case, &run_on_hotspot(&case, &[]), &Profile::from_make(HOTSPOT_25)),
            Verdict::Permitted,
            "{name}"
        );
    }
}

#[test]
fn the_other_reading_is_permitted_too() {
    for (name, stdout) in [
        ("variable-entry-twice", "java.lang.ClassFormatError\n"),
        ("variable-in-two-attributes", "java.lang.ClassFormatError\n"),
        ("protected-in-interface", "linked\n"),
        ("special-handle-type", "(LA;)V\n"),
        ("eager-then-define", "start\njava.lang.NoClassDefFoundError\n"),
        ("eager-then-define", "start\nran\n"),
    ] {
        assert_eq!(judge_output(name, stdout), Verdict::Permitted, "{name}");
    }
    let refused = Observation::exited("", 1);
    for name in ["debug-table-offsets", "optional-dependency"] {
        assert_eq!(with_jdk(25).judge(&load_input(name), &refused), Verdict::Permitted, "{name}");
    }
}

#[test]
fn a_constant_that_does_not_fit_its_field_decides_nothing() {
    std::assert_matches!(judge_output("constant-too-wide", "1\n44\n"), Verdict::Inconclusive { reason } if reason.contains("§5.5"));
}

#[test]
fn a_handle_has_its_bytecode_behavior_on_a_jdk() {
    assert_eq!(judge_output("handle-on-jdk", "java.lang.InstantiationError\n"), Verdict::Permitted);
    let case = load_input("handle-on-jdk");
    let verdict = with_jdk(25).judge_for(&case, &run_on_hotspot(&case, &[]), &Profile::from_make(HOTSPOT_25));
    assert_eq!(verdict.breach().unwrap().cause.departure.as_deref(), Some("handle-new-abstract"), "{verdict}");
}

#[test]
fn every_jvm_must_check_an_inherited_protected_member() {
    let case = load_input("inherited-protected");
    let verdict =
        with_jdk(25).judge_for(&case, &run_on_hotspot(&case, &["-Xverify:none"]), &Profile::from_make(HOTSPOT_25));
    assert_eq!(get_rule(&verdict), "4.10.1.8/inherited-member");
    assert_eq!(verify_class("inherited-protected", "T").verdict(), verify::Verdict::Invalid);
}

#[test]
fn verify_calls_unportable_what_judge_lets_a_jvm_refuse() {
    for (name, class, rule) in [
        ("variable-in-two-attributes", "T", "4.7.13/several-tables"),
        ("variable-entry-twice", "T", "4.7.13/duplicate"),
        ("debug-table-offsets", "Main", "4.7.13/offsets"),
        ("protected-in-interface", "T", "4.10.1.8/object-as-interface"),
        ("optional-dependency", "Main", "4.10.1.2/class-needed-for-object"),
    ] {
        let report = verify_class(name, class);
        assert_eq!((report.verdict(), report.first().unwrap().rule.id), (verify::Verdict::Unportable, rule));
    }
}

#[test]
fn no_jvm_may_refuse_a_malformed_annotation() {
    assert_eq!(verify_class("garbage-annotation", "Main").verdict(), verify::Verdict::Valid);
    let verdict = with_jdk(25).judge(&load_input("garbage-annotation"), &Observation::exited("", 1));
    assert!(verdict.breach().is_some(), "{verdict}");
}

#[test]
fn a_difference_after_a_known_departure_is_a_new_finding() {
    let case = load_input("hidden-after-sign");
    let mut observed = run_on_hotspot(&case, &[]);
    let judge = |observed: &Observation| {
        with_jdk(25).judge_for(&case, observed, &Profile::from_make(HOTSPOT_25)).breach().unwrap().clone()
    };
    assert_eq!(judge(&observed).cause.departure.as_deref(), Some("handle-static-mismatch"));

    observed.stdout = String::from_utf8(observed.stdout).unwrap().replace("42", "41").into_bytes();
    let later = judge(&observed);
    assert_eq!((later.cause.departure, later.line, later.expected), (None, Some(2), vec!["42".to_owned()]));
}
