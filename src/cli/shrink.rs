//! `refjvm shrink`.

use std::path::PathBuf;

use refjvm::conformance::campaign::{Campaign, Plan};

use super::checking::{CASE_HELP, CaseArgs};
use super::diff::{self, Subjects};
use super::{Common, Outcome, output};

/// Make a case smaller while a JVM or verifier still breaks the same rule on it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  refjvm shrink Case.j --jvm java --out small")]
pub struct Args {
    #[arg(help = CASE_HELP)]
    case: PathBuf,
    #[command(flatten)]
    case_args: CaseArgs,
    #[command(flatten)]
    subjects: Subjects,
    /// The folder for the finding
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn main(args: Args, common: &Common) -> Outcome {
    let oracle = args.subjects.oracle(common)?;
    let (given, load_status) = args.case_args.load_cases(&[args.case], oracle.jdk.as_ref())?;
    if given.is_empty() {
        return Ok(load_status);
    }
    let (plan, subjects) = (Plan { given, shrink: true, ..Plan::default() }, args.subjects.open(true)?);
    let results =
        diff::run(&Campaign { plan: &plan, subjects: &subjects, reference: &oracle, jobs: 1 }, &args.out, common)?;
    if results.findings.is_empty() {
        output::note("nothing was forbidden, so there is nothing to shrink");
    }
    Ok(diff::status_of(&results, true).max(load_status))
}
