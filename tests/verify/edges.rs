//! The one-line cases of `edges.txt`, which describes its own notation.

use std::collections::BTreeSet;
use std::fs;

use refjvm::verify::{Finding, Options};

use crate::rules::{assert_none, in_repository};
use crate::{assemble, check};

pub struct Edge {
    pub text: String,
    pub breaks: BTreeSet<String>,
    said: Option<String>,
}

/// A class that names itself `$` is called `Line` and its line's number.
pub fn all() -> Vec<Edge> {
    let table = fs::read_to_string(in_repository("tests/verify/edges.txt")).unwrap();
    let (mut edges, mut template) = (Vec::new(), "%");
    for (number, line) in (1..).zip(table.lines()).filter(|(_, line)| !line.is_empty() && !line.starts_with('#')) {
        if let Some(next) = line.strip_prefix("with ") {
            template = next;
            continue;
        }
        let (claims, rest) = line.split_once(" = ").unwrap_or_else(|| panic!("line {number} has no ="));
        let (filling, said) = rest.split_once(" ==> ").map_or((rest, None), |(text, said)| (text, Some(said.into())));
        let (versions, breaks): (Vec<_>, Vec<_>) =
            claims.split(' ').filter(|&word| word != "valid").partition(|word| word.starts_with('v'));
        let version = versions.first().map_or("61", |version| &version[1..]).replace('.', " ");
        let body = template.replace('%', filling);
        let header =
            if body.starts_with(".class") || body.starts_with(".interface") { "" } else { ".class public $ | " };
        let text = format!(".version {version} | {header}{body} | .end class | ");
        let text = text.replace(" | ", "\n").replace('$', &format!("Line{number}"));
        edges.push(Edge { text, breaks: breaks.into_iter().map(String::from).collect(), said });
    }
    edges
}

/// Its message, where the type at fault came from, and its place.
fn said(finding: &Finding) -> String {
    let excerpt = finding.excerpt.as_ref();
    let origin = excerpt.and_then(|excerpt| excerpt.types.as_ref()?.origin.clone());
    let parts = [
        Some(finding.message.clone()),
        origin.map(|(offset, words)| format!("{offset}: {words}")),
        finding.method.clone(),
        excerpt.and_then(|excerpt| Some(excerpt.lines.first()?.text.clone())),
        excerpt.and_then(|excerpt| excerpt.source_line).map(|line| format!("line {line}")),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(" / ")
}

#[test]
fn a_diagnostic_names_the_types_and_where_they_came_from() {
    let mut problems = Vec::new();
    for edge in all() {
        let Some(expected) = edge.said else { continue };
        let report = check(&assemble(&edge.text), Options::default()).remove(0);
        let said: Vec<_> = report.findings.iter().map(said).collect();
        if !said.iter().any(|said| said.contains(&expected)) {
            problems.push(format!("{:?} should say {expected:?}, but says {said:?}", report.class));
        }
    }
    assert_none(problems);
}

#[test]
fn rules_that_bind_only_compilers_are_left_alone_unless_asked_for() {
    let binds_compilers = |id: &String| refjvm::spec::Rule::by_id(id).unwrap().binds == refjvm::spec::Binds::Compiler;
    let cases = refjvm::conformance::rule_cases::RuleCase::all()
        .into_iter()
        .map(|case| (case.code().to_owned(), case.breaks.into_iter().map(String::from).collect::<BTreeSet<_>>()));
    let chosen = cases.filter(|(_, breaks)| !breaks.is_empty() && breaks.iter().all(binds_compilers));
    let reports = check(&assemble(&Vec::from_iter(chosen.map(|(text, _)| text)).join("\n")), Options::default());
    assert!(reports.len() > 10);
    let noted = reports.iter().flat_map(|report| &report.findings);
    assert_none(noted.map(|finding| format!("{} is noted: {}", finding.rule.id, finding.message)).collect());
}
