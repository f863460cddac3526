//! Method handles get the same verdicts on a JDK as on the embedded core.

use refjvm::conformance::generate::Family;
use refjvm::conformance::subject::{Examiner, Route};
use refjvm::conformance::{Case, Reference, Verdict};
use refjvm::departures::Departure;

use crate::{ON_CORE, hotspot, in_repository, source, with_jdk};

/// `case`, whose `main` first names a class that the embedded core lacks.
pub fn require_jdk(case: &Case) -> Case {
    let text = case.to_text();
    let (before, after) = text.split_once(" main([Ljava/lang/String;)V\n").expect("the case has a main method");
    Case::from_text(format!("{before} main([Ljava/lang/String;)V\nldc Class java/util/BitSet\npop\n{after}")).unwrap()
}

/// The kind of a verdict, and for a forbidden run its line and its departure.
fn summarize(verdict: &Verdict) -> String {
    match verdict.breach() {
        Some(breach) => format!("forbidden at {:?} by {:?}", breach.line, breach.cause.departure),
        None => verdict.to_string(),
    }
}

/// Judges what HotSpot of `release` does with each case on both libraries, and returns the differences.
fn compare_libraries(release: u16, cases: impl Iterator<Item = Case>) -> Vec<String> {
    let (subject, on_jdk) = (hotspot(release), with_jdk(release));
    let (mut core_examiner, mut jdk_examiner) = (Examiner::new(&subject, &ON_CORE), Examiner::new(&subject, &on_jdk));
    let differences = cases.filter_map(|case| {
        let expected = summarize(&core_examiner.examine(&case, Route::Quickest).unwrap().verdict);
        let actual = jdk_examiner.examine(&require_jdk(&case), Route::Quickest).unwrap().verdict;
        (summarize(&actual) != expected)
            .then(|| format!("on the core: {expected}\non a JDK: {actual}\n{}", case.to_text()))
    });
    differences.collect()
}

#[test]
fn departures_of_handles_are_the_same_on_both_libraries() {
    for release in [17, 25] {
        let is_tested = |row: &&Departure| {
            let is_about_handles =
                ["handle-", "bootstrap-", "arguments-"].iter().any(|start| row.id.starts_with(start));
            is_about_handles && *row.releases.end() == release
        };
        let read_case = |row: &Departure| std::fs::read_to_string(in_repository("conformance").join(row.case)).unwrap();
        let cases = Departure::all().filter(is_tested).map(|row| Case::from_text(read_case(row)).unwrap());
        assert_eq!(compare_libraries(release, cases).join("\n"), "");
    }
}

/// `CASES` makes a long run.
#[test]
fn generated_cases_run_the_same_on_both_libraries() {
    let case_count = std::env::var("CASES").map_or(25, |count| count.parse().unwrap());
    let on_jdk = with_jdk(25);
    for case in (0..case_count).map(|index| source(Family::Dynamic).case(index).1) {
        let on_core = ON_CORE.outcomes(&case).permitted.remove(0);
        assert_eq!(on_jdk.judge(&require_jdk(&case), &on_core), Verdict::Permitted, "{}", case.to_text());
    }
}
