//! The totals of a run: by verdict, by rule and by missing class.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use refjvm::departures::{Effect, Like};
use refjvm::verify::{Finding, Report, Verdict, Weight};

use crate::cli::output::safe;

/// How many missing classes are listed.
const MOST_MISSED: usize = 10;

#[derive(Default)]
pub struct Summary {
    verdicts: BTreeMap<Verdict, usize>,
    rules: BTreeMap<(Reverse<Weight>, &'static str), Tally>,
    /// How many classes need each missing one.
    missing: BTreeMap<String, usize>,
    left_out: usize,
}

#[derive(Default)]
struct Tally {
    classes: usize,
    diagnostics: usize,
    /// How many of the classes break it in a way that HotSpot accepts.
    accepted_by_hotspot: usize,
}

impl Summary {
    /// Counts `report`, and gives those of its findings that are among the first `most` of their rules.
    pub fn add<'r>(&mut self, report: &'r Report, most: usize) -> Vec<&'r Finding> {
        *self.verdicts.entry(report.verdict()).or_default() += 1;
        let (mut shown, mut counted_rules, mut counted_missing) = (Vec::new(), Vec::new(), Vec::new());
        for finding in &report.findings {
            let key = (Reverse(finding.weight), finding.rule.id);
            let tally = self.rules.entry(key).or_default();
            if !counted_rules.contains(&key) {
                counted_rules.push(key);
                tally.classes += 1;
                tally.accepted_by_hotspot +=
                    usize::from(finding.departure.is_some_and(|row| row.effect == Effect::Waives));
            }
            tally.diagnostics += 1;
            if tally.diagnostics <= most {
                shown.push(finding);
            } else {
                self.left_out += 1;
            }
            counted_missing.extend(&finding.missing);
        }
        counted_missing.sort_unstable();
        counted_missing.dedup();
        counted_missing.into_iter().for_each(|class| *self.missing.entry(class.clone()).or_default() += 1);
        shown
    }

    pub fn worst(&self) -> Verdict {
        self.verdicts.last_key_value().map_or(Verdict::Valid, |(verdict, _)| *verdict)
    }

    pub fn write(&self, out: &mut impl Write, like: Option<Like>) -> io::Result<()> {
        let total: usize = self.verdicts.values().sum();
        if total > 1 && !self.rules.is_empty() {
            writeln!(out, "{:>8}  {:<10}  rule", "classes", "verdict")?;
            let mut rules: Vec<_> = self.rules.iter().collect();
            rules.sort_by_key(|((weight, _), tally)| (*weight, Reverse(tally.classes)));
            for ((Reverse(weight), id), tally) in rules {
                let accepted = match tally.accepted_by_hotspot {
                    count if count == 0 || like.is_some() => String::new(),
                    count => format!("  (HotSpot accepts this in {count}: see --like)"),
                };
                writeln!(out, "{:>8}  {weight:<10}  {id}{accepted}", tally.classes)?;
            }
            self.write_missing(out)?;
            writeln!(out)?;
        }
        if self.left_out > 0 {
            writeln!(out, "{} more diagnostics are left out; --all shows them", self.left_out)?;
        }
        let counts: Vec<_> = self.verdicts.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect();
        writeln!(out, "{total} {}: {}", if total == 1 { "class" } else { "classes" }, counts.join(", "))
    }

    fn write_missing(&self, out: &mut impl Write) -> io::Result<()> {
        let mut missing: Vec<_> = self.missing.iter().collect();
        missing.sort_by_key(|(_, count)| Reverse(**count));
        if !missing.is_empty() {
            writeln!(out, "\n{:>8}  need this missing class", "classes")?;
        }
        for (class, count) in missing.iter().take(MOST_MISSED) {
            writeln!(out, "{count:>8}  {}", safe(class))?;
        }
        if missing.len() > MOST_MISSED {
            writeln!(out, "{:>8}  and {} more", "", missing.len() - MOST_MISSED)?;
        }
        Ok(())
    }
}
