//! Holds the tables of `proofs-notes/gaps*.md` to the code, and the code to the cases in `open_questions.txt`.

use std::collections::BTreeSet;

use refjvm::conformance::{Case, Observation, Reference, Verdict};
use refjvm::spec::{Binds, Rule};

use crate::ON_CORE;

const TABLES: [&str; 2] =
    [include_str!("../../proofs-notes/gaps.md"), include_str!("../../proofs-notes/gaps-verification.md")];
const CHOICES: &str = include_str!("../../spec/src/choice.rs");
const CASES: &str = include_str!("open_questions.txt");

/// The names of the variants of the enum `name` in `choice.rs`.
fn list_variants(name: &str) -> Vec<&'static str> {
    let body = CHOICES.split_once(&format!("pub enum {name} {{")).unwrap().1.split_once("\n}").unwrap().0;
    let variants = body.lines().map(str::trim).filter(|line| line.starts_with(char::is_uppercase));
    variants.map(|line| line.split(['(', ',']).next().unwrap()).collect()
}

/// The last cell of each row of each table whose last column is "Oracle".
fn list_oracle_cells() -> Vec<&'static str> {
    let tables = TABLES.iter().flat_map(|text| text.split("\n\n")).filter(|block| block.starts_with('|'));
    let get_last_cell = |row: &'static str| row.rsplit('|').nth(1).unwrap().trim();
    let rows = tables
        .filter(|table| get_last_cell(table.lines().next().unwrap()) == "Oracle")
        .flat_map(|table| table.lines().skip(2));
    rows.map(get_last_cell).collect()
}

#[test]
fn only_errata_have_no_oracle_column() {
    for section in TABLES.iter().flat_map(|text| text.split("\n## ")).filter(|section| section.contains("\n| § |")) {
        assert_eq!(section.contains("| Oracle |"), !section.starts_with("Errata"), "{section}");
    }
}

#[test]
fn each_row_names_how_the_oracle_covers_it() {
    let (questions, points, gaps) = (list_variants("Question"), list_variants("ChoicePoint"), list_variants("Gap"));
    let is_optional =
        |id| Rule::by_id(id).is_some_and(|rule| rule.binds == Binds::Either || rule.optional_in.is_some());
    let mut named = BTreeSet::new();
    for cell in list_oracle_cells() {
        let (kind, rest) = cell.split_once(": ").unwrap_or_else(|| panic!("{cell:?} has no kind"));
        let names: Vec<_> = rest.split('`').skip(1).step_by(2).collect();
        let is_covered = match kind {
            "Choice" => {
                !names.is_empty()
                    && names.iter().all(|name| questions.contains(name) || points.contains(name) || is_optional(name))
            }
            "Inconclusive" => {
                rest.contains("§6.3") || !names.is_empty() && names.iter().all(|name| gaps.contains(name))
            }
            "One outcome" => !rest.is_empty(),
            _ => false,
        };
        assert!(is_covered, "{cell:?} names nothing that the code has");
        named.extend(names);
    }
    let optional_rules = Rule::all().into_iter().map(|rule| rule.id).filter(|id| is_optional(id));
    let unnamed: Vec<_> =
        questions.into_iter().chain(gaps).chain(optional_rules).filter(|name| !named.contains(name)).collect();
    assert_eq!(unnamed, [""; 0], "no row of the tables names these");
}

#[test]
fn each_question_and_gap_has_a_case() {
    // It needs two threads to wait for each other, and a case that does is inconclusive for that reason already.
    let has_case = |name: &&str| CASES.contains(&format!("\n== {name}\n")) || *name == "ConcurrentDerivation";
    let missing: Vec<_> =
        list_variants("Question").into_iter().chain(list_variants("Gap")).filter(|name| !has_case(name)).collect();
    assert_eq!(missing, [""; 0]);
}

fn expand_abbreviations(text: &str) -> String {
    let replacements = [
        (
            "PRINT",
            "getstatic java/lang/System/out Ljava/io/PrintStream;\nswap\ninvokevirtual java/io/PrintStream/println(STRING)V",
        ),
        (
            "CONSTRUCTOR",
            ".method public <init>()V\naload_0\ninvokespecial java/lang/Object/<init>()V\nreturn\n.end method",
        ),
        ("BOOTSTRAP", "bootstrap(Ljava/lang/invoke/MethodHandles$Lookup;OBJECTOBJECT)OBJECT"),
        ("STRING", "Ljava/lang/String;"),
        ("OBJECT", "Ljava/lang/Object;"),
    ];
    let code: Vec<_> = text.lines().filter(|line| !line.starts_with(';')).collect();
    let expanded = replacements.iter().fold(code.join("\n"), |text, (short, long)| text.replace(short, long));
    expanded.replace(" // ", "\n")
}

/// A `Main` that calls each of the methods `steps` of `T`, and prints its result or the class of what it throws.
fn write_main(steps: &str) -> String {
    let write_step = |(number, method)| {
        format!(
            ".catch all from Try{number} to Caught{number} using Caught{number}
             Try{number}: // invokestatic T/{method}()STRING // goto Print{number}
             Caught{number}: // invokevirtual java/lang/Object/getClass()Ljava/lang/Class;
             invokevirtual java/lang/Class/getName()STRING // Print{number}: // PRINT\n"
        )
    };
    let code: String = steps.split(' ').enumerate().map(write_step).collect();
    format!(".class public Main\n.method public static main([STRING)V\n{code}return\n.end method\n")
}

#[test]
fn each_case_gets_the_verdicts_that_it_lists() {
    let mut sections = CASES.split("\n== ");
    let (shared_classes, mut problems) = (sections.next().unwrap(), Vec::new());
    for section in sections {
        let (name, text) = section.split_once('\n').unwrap();
        let get_values = |key: &'static str| {
            text.lines().filter_map(move |line| line.strip_prefix("; ")?.strip_prefix(key)?.strip_prefix(": "))
        };
        let main = write_main(get_values("steps").next().unwrap_or("site"));
        let shared_classes = if text.contains("Loader/run") { shared_classes } else { "" };
        let case = Case::from_text(expand_abbreviations(&format!("{main}{shared_classes}\n{text}")));
        let case = case.unwrap_or_else(|error| panic!("{name}: {error}"));
        for (expected, lines) in ["permitted", "forbidden", "inconclusive"]
            .into_iter()
            .flat_map(|key| get_values(key).map(move |lines| (key, lines)))
        {
            let qualify =
                |line: &str| if line.ends_with("Error") || line.ends_with("Exception") { "java.lang." } else { "" };
            let stdout: String = lines.split(", ").map(|line| format!("{}{line}\n", qualify(line))).collect();
            let verdict = ON_CORE.judge(&case, &Observation::exited(stdout, 0));
            let is_expected = match &verdict {
                Verdict::Inconclusive { reason } => {
                    get_values("reason").any(|part| expected == "inconclusive" && reason.contains(part))
                }
                _ => verdict.to_string().starts_with(expected),
            };
            problems
                .extend((!is_expected).then(|| format!("{name}: {lines:?} should be {expected}, but is {verdict}")));
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}
