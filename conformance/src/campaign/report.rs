//! The results of several runs or shards, merged into one HTML page that needs no other file.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Finding, Results};
use crate::out_folder::{OutError, stays_inside, write_page};
use crate::page;

/// How the page starts, and so how a later run knows that it may replace the file.
const OPENING: &str = "<!DOCTYPE html>\n<meta name=\"generator\" content=\"refjvm report\">\n";

#[derive(Default)]
pub struct Report {
    pub results: Results,
    pub unfinished: Vec<PathBuf>,
    /// The folder of each finding and the text of its case, by its subject, origin and name.
    cases: BTreeMap<[String; 3], (PathBuf, String)>,
}

fn key(finding: &Finding) -> [String; 3] {
    [&finding.subject, &finding.origin, &finding.name].map(String::clone)
}

fn section(finding: &Finding) -> &str {
    finding.breach.cause.rule.split('/').next().unwrap_or_default()
}

fn is_known(finding: &Finding) -> bool {
    finding.breach.cause.departure.is_some()
}

impl Report {
    /// A run whose plan has been seen already counts once.
    pub fn of(runs: &[PathBuf]) -> Result<Report, OutError> {
        let (mut report, mut plans) = (Report::default(), Vec::new());
        for run in runs {
            let results = Results::read(run)?;
            if plans.contains(&results.plan) {
                continue;
            }
            for finding in results.findings.iter().filter(|finding| stays_inside(&finding.name)) {
                let folder = run.join(finding.folder());
                let path = folder.join("case.j");
                report.cases.insert(key(finding), (folder, fs::read_to_string(&path).map_err(OutError::at(&path))?));
            }
            plans.push(results.plan.clone());
            report.unfinished.extend((!results.finished).then(|| run.clone()));
            report.results.merge(results);
        }
        Ok(report)
    }

    /// `title_of` gives the title of a section of the JVMS from its number.
    pub fn write(&self, file: &Path, title_of: fn(&str) -> Option<&'static str>) -> Result<(), OutError> {
        fs::create_dir_all(file.parent().unwrap_or(file)).map_err(OutError::at(file))?;
        write_page(file, OPENING, &self.html(title_of))
    }

    fn html(&self, title_of: fn(&str) -> Option<&'static str>) -> String {
        let Results { tallies, findings, reasons, .. } = &self.results;
        let mut findings: Vec<_> = findings.iter().collect();
        findings.sort_by_key(|each| (is_known(each), std::cmp::Reverse(each.breach.severity), &each.breach.cause));
        let of = |subject: &str| -> Vec<(usize, &Finding)> {
            findings.iter().copied().enumerate().filter(|(_, finding)| finding.subject == subject).collect()
        };

        let mut sections: Vec<_> = findings.iter().map(|finding| section(finding)).collect();
        sections.sort_by_key(|number| number.split('.').map(|part| part.parse().ok()).collect::<Vec<Option<u32>>>());
        sections.dedup();
        let grid = sections.into_iter().map(|number| {
            let cells = tallies.keys().map(|subject| {
                let mut here = of(subject);
                here.retain(|(_, finding)| section(finding) == number);
                let known = here.iter().filter(|(_, finding)| is_known(finding)).count();
                json!({ "new": here.len() - known, "known": known, "first": here.first().map(|(at, _)| at) })
            });
            json!({ "section": number, "title": title_of(number).unwrap_or_default(), "cells": cells.collect::<Value>() })
        });
        let subjects = tallies.iter().map(|(subject, tallies)| {
            let findings: Value = of(subject).into_iter().map(|(at, finding)| self.entry(at, finding)).collect();
            json!({ "command": subject, "tallies": tallies, "findings": findings })
        });
        let context = json!({
            "total": self.results.total(), "grid": grid.collect::<Value>(), "subjects": subjects.collect::<Value>(),
            "reasons": reasons, "unfinished": self.unfinished.iter().map(|run| run.to_string_lossy()).collect::<Value>(),
        });
        page::render(&[("report.html", include_str!("report.html"))], &context)
    }

    fn entry(&self, number: usize, finding: &Finding) -> Value {
        let (folder, text) = self.cases.get(&key(finding)).cloned().unwrap_or_default();
        let mut entry = json!(finding);
        (entry["number"], entry["title"]) = (number.into(), finding.title().into());
        (entry["folder"], entry["text"]) = (folder.to_string_lossy().into(), text.into());
        entry
    }
}
