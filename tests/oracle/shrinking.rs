//! Shrinking large cases and cases with resources, and stopping at the deadline.

use std::convert::Infallible;
use std::time::Duration;

use refjvm::conformance::case::FileMap;
use refjvm::conformance::shrink::shrink;
use refjvm::conformance::{Case, Reference};

use crate::ON_CORE;

const DIVISION_RULE: &str = "6.5/division-by-zero";

/// `app/Start` calls a method in each of `class_count` classes, and then divides by zero.
fn build_case(class_count: usize) -> Case {
    let calls: String = (0..class_count).map(|index| format!("invokestatic C{index}/f()V\n")).collect();
    let mut text = format!(
        "; main-class: app.Start\n; main-arguments: [\"one\"]
        .class public app/Start\n.method public static main([Ljava/lang/String;)V
        invokestatic Caller/run()V\niconst_1\niconst_0\nidiv\nreturn\n.end method
        .class public Caller\n.method public static run()V\n{calls}return\n.end method\n"
    );
    text.extend(
        (0..class_count)
            .map(|index| format!(".class public C{index}\n.method public static f()V\nreturn\n.end method\n")),
    );
    Case::from_text(text).unwrap()
}

fn divides_by_zero(case: &Case) -> bool {
    ON_CORE.rules_met(case).is_some_and(|met| met.failed.iter().eq([&DIVISION_RULE]))
}

#[test]
fn hundreds_of_classes_are_removed_in_fewer_attempts_than_there_are_classes() {
    let mut attempt_count = 0;
    let count_attempt = |case: &Case| {
        attempt_count += 1;
        Ok::<_, Infallible>(divides_by_zero(case))
    };
    let Ok(shrunk) = shrink(&build_case(300), Duration::from_secs(600), count_attempt);
    assert_eq!(shrunk.classes.keys().collect::<Vec<_>>(), ["app/Start"]);
    assert!(attempt_count < 300, "{attempt_count}");
    let reread = Case::from_text(shrunk.to_text()).unwrap();
    assert_eq!((reread.get_main_class(), &reread.arguments[..]), ("app/Start", &["one".to_owned()][..]));
}

#[test]
fn no_attempt_starts_after_the_deadline_and_the_progress_is_returned() {
    let (original, time_limit) = (build_case(300), Duration::from_secs(2));
    let mut accepted = None;
    let Ok(shrunk) = shrink(&original, time_limit, |case| {
        assert!(accepted.is_none(), "an attempt started after the deadline");
        std::thread::sleep(time_limit);
        accepted = Some(case.classes.clone());
        Ok::<_, Infallible>(true)
    });
    assert_eq!(shrunk.classes, accepted.unwrap_or(original.classes));
}

#[test]
fn only_the_resources_that_matter_remain() {
    let mut case = build_case(2);
    let mut files: FileMap = (0..50).map(|index| (format!("data/{index}.txt"), [index].into())).collect();
    files.insert("Caller.class".into(), case.classes.remove("Caller").unwrap().into());
    (case.resources, case.text) = (files.into(), None);
    let is_interesting =
        |case: &Case| Ok::<_, Infallible>(case.resources.get("data/7.txt").is_some() && divides_by_zero(case));
    let Ok(shrunk) = shrink(&case, Duration::from_secs(600), is_interesting);
    assert_eq!(shrunk.list_files().map(|(path, _)| path).collect::<Vec<_>>(), ["app/Start.class", "data/7.txt"]);
}
