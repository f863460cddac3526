//! The book and the report, driven in headless Chromium by `pages.html`.

use std::fs;
use std::path::Path;

use pretty_assertions::assert_eq;
use refjvm::conformance::test_jdks;
use refjvm::explain::{Section, Topic};
use serde_json::{Value, json};

use crate::commands::{outcome, refjvm};

const MARKUP: &str = "</pre></code><img src=x onerror=alert(1)>";

/// Calls a function of `pages.html`, put in `folder`, and gives its result.
fn drive(folder: &Path, function: &str) -> Value {
    fs::write(folder.join("driver.html"), include_str!("pages.html")).unwrap();
    let page = crate::browser::document(&format!("file://{}/driver.html#{function}", folder.display()));
    let result = page.split_once("<output>").and_then(|(_, rest)| rest.split_once("</output>"));
    let result = percent_encoding::percent_decode_str(result.unwrap_or_default().0).decode_utf8_lossy();
    serde_json::from_str(&result).unwrap_or_else(|_| panic!("{page}"))
}

#[test]
fn the_book_lists_every_topic_and_finds_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut book = refjvm(folder.path(), &["book", "--out", "book"]);
    book.env_clear();
    assert_eq!(outcome(book).0, 0);
    let seen = drive(folder.path(), "book");

    let mut missing = Topic::names();
    missing.retain(|name| !name.starts_with('3') && !seen["ids"].as_array().unwrap().contains(&json!(name)));
    assert_eq!(missing, Vec::<&str>::new());
    assert_eq!(seen["reasons"], Section::all().filter_map(Section::why_no_rules).count());
    assert_eq!((&seen["deadLinks"], &seen["remoteResources"]), (&json!([]), &json!([])));
    assert_eq!(seen["byError"], json!(["6.5/division-by-zero"]));
    assert_eq!(seen["byName"][0], "invokespecial");
    assert_eq!(seen["markup"], "Nothing matches <img src=x>");
    assert_eq!(seen["reached"], "6.5/division-by-zero");
    assert!(seen["opened"].as_str().unwrap().contains("iconst_0\n    idiv"), "{}", seen["opened"]);
}

#[test]
fn the_book_replaces_only_its_own_files() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("book.css"), "mine").unwrap();
    let (status, _, stderr) = outcome(refjvm(folder.path(), &["book", "--out", "."]));
    assert!(status == 2 && stderr.contains("refjvm did not write it"), "{stderr}");
    assert_eq!(fs::read_to_string(folder.path().join("book.css")).unwrap(), "mine");
}

#[test]
fn the_report_has_a_grid_and_keeps_output_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let java = test_jdks::java(25).display().to_string();
    let case = ".class public Main\n.method public static main([Ljava/lang/String;)V\n\
        getstatic java/lang/System/out Ljava/io/PrintStream;\niconst_5\niconst_3\nirem\n\
        invokevirtual java/io/PrintStream/println(I)V\nreturn\n.end method\n";
    fs::write(folder.path().join("case.j"), format!("; {MARKUP}\n{case}")).unwrap();
    fs::write(folder.path().join("faulty.sh"), format!("'{java}' \"$@\" | sed 's|^2$|{MARKUP}|'")).unwrap();
    let (sound, faulty) = (format!("'{java}'"), "sh faulty.sh");
    let diff = ["diff", "--jvm", &sound, "--jvm", faulty, "case.j", "--no-shrink", "--out", "run"];
    for arguments in [&diff[..], &["report", "run", "--out", "report.html"]] {
        let (status, stdout, stderr) = outcome(refjvm(folder.path(), arguments));
        assert_eq!(status, 1, "{stdout}{stderr}");
    }
    let seen = drive(folder.path(), "report");

    assert_eq!(seen["grid"][1], json!(["2.11 Instruction Set Summary", "none", "1 new"]));
    assert_eq!(seen["finding"].as_str().unwrap().matches(MARKUP).count(), 2, "as output and in the case: {seen}");
    assert_eq!(seen["images"], 0);
}
