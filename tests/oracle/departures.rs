//! Which breaches are marked as known departures, and which are not.

use std::time::Duration;

use refjvm::conformance::jvm::CommandLine;
use refjvm::conformance::subject::{Examination, Examiner, Route, Subject};
use refjvm::conformance::verdict::Make;
use refjvm::conformance::{Case, Ending, Observation, Reference, test_jdks};
use refjvm::departures::{Departure, Like};

use crate::{ON_CORE, hotspot, in_repository, with_jdk};

const HOTSPOT_25: Make = Make::HotSpot { release: 25, is_zero: false };

fn case_of(id: &str) -> Case {
    Case::load(&in_repository("conformance/departures").join(format!("{id}.j")), None).unwrap()
}

/// The departure with which the breach that `output` must be is marked.
fn mark(case: &Case, output: &str, make: Make) -> Option<String> {
    let verdict = ON_CORE.judge_for(
        case,
        &Observation::exited(format!("{output}\n"), 0),
        &refjvm::conformance::Profile::from_make(make),
    );
    verdict.breach().unwrap_or_else(|| panic!("{verdict}")).cause.departure.clone()
}

fn edited(case: &Case, old: &str, new: &str) -> Case {
    assert!(case.to_text().contains(old));
    Case::from_text(case.to_text().replace(old, new)).unwrap()
}

#[test]
fn each_departure_with_a_case_that_runs_shows_on_its_releases_and_no_other() {
    let zero = Subject::jvm(CommandLine::of(&test_jdks::java(17)).with(["-zero"]), Duration::from_secs(60), false);
    let zero = zero.expect("this needs Debian's openjdk-17-jre-zero, which scripts/test installs");
    let mut problems = Vec::new();
    for subject in Like::ALL.map(|like| hotspot(like.release())).into_iter().chain([zero]) {
        let Subject::Jvm { profile, .. } = &subject else { panic!("it is a JVM") };
        let make = profile.make;
        let mut examiner = Examiner::new(&subject, &ON_CORE);
        for row in Departure::all().filter(|row| row.case.starts_with("departures/")) {
            let Examination { verdict, mut observed, .. } =
                examiner.examine(&case_of(row.id), Route::OwnLaunch).unwrap();
            let mark = verdict.breach().map(|breach| breach.cause.departure.as_deref());
            let is_right = if row.may_be_made_by(make) { mark == Some(Some(row.id)) } else { mark != Some(None) };
            problems.extend((!is_right).then(|| format!("{} on {make:?}: {verdict}", row.id)));

            // Whatever follows a departure is still judged.
            if row.may_be_made_by(make) && matches!(observed.ending, Ending::Exit(_)) {
                observed.stdout.extend(b"one line too many\n");
                let verdict = ON_CORE.judge_for(&case_of(row.id), &observed, profile);
                let is_new = verdict.breach().is_some_and(|breach| breach.cause.departure.is_none());
                problems.extend((!is_new).then(|| format!("{} hides a later line on {make:?}: {verdict}", row.id)));
            }
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn the_same_symptom_without_the_precondition_is_a_new_finding() {
    for (id, symptom, old, new) in [
        ("private-hides-default", "java.lang.AbstractMethodError", "private m(", "private other("),
        ("conflict-as-abstract", "java.lang.AbstractMethodError", "private m(", "private other("),
        ("static-keeps-conflict", "java.lang.IncompatibleClassChangeError", "static m(", "static other("),
        ("special-passes-over-private", "java.lang.IncompatibleClassChangeError", ".implements I J", ".implements I"),
        ("handle-special-checks-selected", "java.lang.IllegalAccessError", "private m(", "public m("),
    ] {
        assert_eq!(mark(&case_of(id), symptom, HOTSPOT_25).as_deref(), Some(id));
        assert_eq!(mark(&edited(&case_of(id), old, new), symptom, HOTSPOT_25), None, "{id}");
    }
}

#[test]
fn a_departure_is_known_only_in_the_jvms_that_make_it() {
    let (case, symptom) = (case_of("interface-conflict-as-abstract"), "java.lang.AbstractMethodError");
    assert!(mark(&case, symptom, Make::HotSpot { release: 17, is_zero: false }).is_some());
    assert_eq!([HOTSPOT_25, Make::Other].map(|make| mark(&case, symptom, make)), [None, None]);

    let case = edited(&case_of("old-slash-at-edge"), ".const #1 = Class /a", ".field \"a-b\" I");
    let makes = [HOTSPOT_25, Make::HotSpot { release: 26, is_zero: false }, Make::Other];
    let marks = makes.map(|make| mark(&case, "java.lang.ClassFormatError", make).is_some());
    assert_eq!(marks, [true, false, false]);
}

#[test]
fn an_imitated_departure_does_not_excuse_what_follows_it() {
    let case = edited(&case_of("old-slash-at-edge"), ".const #1 = Class /a", ".field \"a-b\" I");
    assert_eq!(mark(&case, "java.lang.ClassFormatError", HOTSPOT_25).as_deref(), Some("java-identifiers"));
    assert_eq!(mark(&case, "java.lang.ClassFormatError\nmore", HOTSPOT_25), None);
}

#[test]
fn a_run_goes_on_after_a_name_that_hotspot_accepts() {
    let case = edited(&case_of("old-slash-at-edge"), ".const #1", ".super Missing\n.const #1");
    assert_eq!(mark(&case, "java.lang.NoClassDefFoundError", HOTSPOT_25).as_deref(), Some("old-slash-at-edge"));
}

#[test]
fn a_departure_is_known_where_only_the_run_that_makes_it_needs_a_jdk() {
    let faulty = ".super java/lang/Absent\n.method abstract synchronized a()V\n.end method";
    let case = edited(&case_of("old-slash-at-edge"), ".const #1 = Class /a", faulty);
    let verdict = with_jdk(25).judge_for(
        &case,
        &Observation::exited("java.lang.NoClassDefFoundError\n", 0),
        &refjvm::conformance::Profile::from_make(HOTSPOT_25),
    );
    assert_eq!(verdict.breach().unwrap().cause.departure.as_deref(), Some("abstract-synchronized"));
}
