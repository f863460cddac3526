//! `refjvm report`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use refjvm::conformance::campaign::Report;
use refjvm::explain::Section;

use super::{Common, Outcome, diff, output};

/// Merge the results of `diff` runs or shards into one page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  refjvm report shard-* --out report.html")]
pub struct Args {
    /// The --out folder of a run
    #[arg(required = true, value_name = "DIR")]
    runs: Vec<PathBuf>,
    /// The page to write
    #[arg(long, value_name = "FILE.html")]
    out: PathBuf,
    /// Let known departures make the exit status 1 too
    #[arg(long)]
    strict: bool,
}

pub fn main(args: Args, common: &Common) -> Outcome {
    let report = Report::of(&args.runs)?;
    report
        .write(&args.out, |number| Section::by_number(number).map(|section| section.title))
        .context("cannot write the report")?;
    report
        .unfinished
        .iter()
        .for_each(|run| output::note(format_args!("the run in {} has not finished", run.display())));
    let (total, findings) = (report.results.total(), report.results.findings.len());
    let mut out = output::stdout();
    if common.json {
        let mut object = serde_json::to_value(total)?;
        object["findings"] = findings.into();
        out.json(&object)?;
    } else {
        writeln!(
            out,
            "cases: {}; findings: {findings}; report: {}",
            total.cases,
            output::safe(&args.out.to_string_lossy())
        )?;
    }
    out.flush()?;
    Ok(diff::status_of(&report.results, args.strict))
}
