//! Classes at the limits of the format. Done naively, each takes minutes or gigabytes, or overflows the stack.

use refjvm::conformance::builder::NamedClass;
use refjvm::verify::{MAX_HIERARCHY_DEPTH, Options, Report, Verdict};

use crate::{assemble, check};

pub fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

pub fn method(major: u16, code: &str) -> Vec<NamedClass> {
    let limits = ".limit stack 65535\n.limit locals 65535";
    assemble(&format!(".version {major} 0\n.class Big\n.method static m()V\n{limits}\n{code}\n.end method"))
}

fn assert_all(reports: Vec<Report>, verdict: Verdict) {
    let other = reports.iter().find(|report| report.verdict() != verdict);
    assert!(
        other.is_none(),
        "{:?}",
        other.map(|report| (&report.class, report.first().map(|finding| &finding.message)))
    );
}

fn assert_valid(classes: &[NamedClass]) {
    let reports = check(classes, Options { lint: true, ..Options::default() });
    assert!(reports.iter().all(|report| report.findings.iter().all(|finding| finding.weight != Verdict::Valid)));
    assert_all(reports, Verdict::Valid);
}

#[test]
fn thousands_of_frames_with_65534_locals() {
    let full = format!(".stack full locals{}\nnop\n", " top".repeat(65534));
    let step = |n| format!("goto A{n}\nA{n}:\n.stack chop 1\nnop\n.stack append top\nnop\n");
    assert_valid(&method(61, &format!("{full}{}return", each(13000, step))));
}

#[test]
fn thousands_of_jumps_between_two_huge_frames() {
    let full = |label| format!("{label}:\n.stack full locals{}\n", " top".repeat(65535));
    let jumps = "iconst_0\nifeq B\n".repeat(8000);
    assert_valid(&method(61, &format!("{}{jumps}{}return", full("A"), full("B"))));
}

#[test]
fn thousands_of_blocks_that_each_store_a_far_local() {
    let step = |n| format!("iconst_0\nistore {}\ngoto A{n}\nA{n}:\n", 65534 - 8 * n);
    assert_valid(&method(49, &format!("{}return", each(8000, step))));
}

#[test]
fn a_stack_30000_deep_through_thousands_of_blocks() {
    assert_valid(&method(
        49,
        &format!(".repeat 30000 iconst_0\n{}return", each(10000, |n| format!("goto A{n}\nA{n}:\n"))),
    ));
}

#[test]
fn thousands_of_handlers_over_a_long_method() {
    let handlers = ".catch all from A to H using H\n".repeat(60000);
    assert_valid(&method(49, &format!("{handlers}A:\n.repeat 65000 nop\nreturn\nH:\nathrow")));
    assert_valid(&method(
        61,
        &format!("{handlers}A:\n.repeat 65000 nop\nreturn\nH:\n.stack stack_1 java/lang/Throwable\nathrow"),
    ));
}

#[test]
fn subroutines_nested_5000_deep() {
    let nested = each(5000, |n| format!("S{n}:\nastore {n}\njsr S{}\nret {n}\n", n + 1));
    assert_valid(&method(49, &format!("jsr S0\nreturn\n{nested}S5000:\nastore 5000\nret 5000")));
}

#[test]
fn annotations_and_signatures_nested_thousands_deep() {
    let values = format!("x\"{}5b0000\"", "5b0001".repeat(1_000_000));
    let signature = format!("{}La;{}", "La<".repeat(13000), ">;".repeat(13000));
    let attribute = format!(".attribute RuntimeVisibleAnnotations u2 1 Utf8 LA; u2 1 Utf8 x {values}");
    assert_valid(&assemble(&format!(".class Deep\n.signature {signature}\n{attribute}")));
}

/// The deepest class comes first, so that its supertypes are loaded one inside another.
fn chain(length: usize, root: &str) -> Vec<NamedClass> {
    assemble(&each(length, |n| {
        format!(".class C{n}\n.super {}\n", if n + 1 < length { format!("C{}", n + 1) } else { root.into() })
    }))
}

#[test]
fn a_hierarchy_5000_deep() {
    assert_valid(&chain(5000, "java/lang/Object"));
    assert_all(check(&chain(5000, "Missing"), Options::default()), Verdict::Incomplete);
    assert_all(check(&chain(5000, "C0"), Options::default()), Verdict::Invalid);
}

/// Either method would pass the limit on work if each question walked the chain.
#[test]
fn thousands_of_subclass_tests_and_merges_that_span_a_hierarchy() {
    let call = format!("{}invokestatic Asker/far({})V\n", "aload_0\n".repeat(250), "LC11998;LC11999;".repeat(125));
    let fill = |from| each(200, |n| format!("aload_{from}\nastore {}\n", n + 2));
    let jump = "aconst_null\nifnull Merged\n";
    let merges = format!("{}{jump}{}{}Merged:\nreturn", fill(1), fill(0), jump.repeat(200));
    let tests = format!(".method static tests(LC0;)V\n{}return\n.end method", call.repeat(250));
    let asker =
        format!(".version 49 0\n.class Asker\n{tests}\n.method static merges(LC0;LC1;)V\n{merges}\n.end method");
    assert_valid(&[chain(12000, "java/lang/Object"), assemble(&asker)].concat());
}

#[test]
fn a_hierarchy_past_the_limit_is_undecided() {
    let reports = check(&chain(MAX_HIERARCHY_DEPTH + 1, "Missing"), Options::default());
    assert_eq!(
        reports[0].first().map(|finding| (finding.weight, finding.rule.id)),
        Some((Verdict::Incomplete, "5.3/resources"))
    );
}

/// Each of 16,000 stores must be checked against each of 60,000 handlers.
pub fn past_the_work_limit() -> Vec<NamedClass> {
    let handlers = ".catch all from H to End using H\n".repeat(60000);
    let stores = "iconst_0\nistore_0\nfconst_0\nfstore_0\n".repeat(8000);
    method(61, &format!("{handlers}{stores}return\nH:\n.stack stack_1 java/lang/Throwable\nathrow\nEnd:"))
}

#[test]
fn a_method_past_the_work_limit_is_undecided() {
    assert_all(check(&past_the_work_limit(), Options::default()), Verdict::Incomplete);
}
