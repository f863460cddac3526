//! `refjvm gen`.

use std::io::Write;
use std::path::PathBuf;

use refjvm::conformance::generate::Family;
use refjvm::conformance::suite;

use super::checking::{Generation, oracle};
use super::{Common, Outcome, Status, output};

/// Write a test suite that any JVM can run without refjvm
#[derive(clap::Args)]
#[command(after_help = "Example:\n  refjvm gen --count 500 --out suite && sh suite/run.sh java")]
pub struct Args {
    #[command(flatten)]
    generation: Generation,
    /// How many cases to write
    #[arg(long, value_name = "N")]
    count: u64,
    /// The folder for the suite
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn main(args: Args, common: &Common) -> Outcome {
    let source = args.generation.source(Family::ALL)?;
    // Without a JDK the same seed gives the same suite on every machine, so only a corpus brings one in.
    let oracle = if source.corpus.is_empty() {
        refjvm::oracle::Oracle { like: common.like, ..Default::default() }
    } else {
        oracle(common)?
    };
    let index = suite::write(&source, args.count, &oracle, &args.out)?;
    let (cases, rules) = (index.cases.len(), index.rules.values().filter(|cases| !cases.broken_by.is_empty()).count());
    let mut out = output::stdout();
    if common.json {
        out.json(&serde_json::json!({ "cases": cases, "rules_broken": rules, "out": args.out.to_string_lossy() }))?;
    } else {
        writeln!(out, "cases: {cases}; rules broken: {rules}; suite: {}", output::safe(&args.out.to_string_lossy()))?;
    }
    out.flush()?;
    if (cases as u64) < args.count {
        output::note("the permitted outcomes of too many cases could not be listed, so the suite is short");
        return Ok(Status::Undecided);
    }
    Ok(Status::Fine)
}
