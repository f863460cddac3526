//! `refjvm book`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use refjvm::book::{self, Contents};

use super::{Common, Outcome, Status, output};

/// Write the rules as a static site with search, with their cases, their coverage and HotSpot's departures
#[derive(clap::Args)]
#[command(after_help = "Example:\n  refjvm book --out book && xdg-open book/index.html")]
pub struct Args {
    /// The folder to write the site in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn main(args: Args, common: &Common) -> Outcome {
    let jdk = common.find_jdk()?;
    if jdk.is_none() {
        output::note("no JDK was found, so the cases that need one are not run; pass one with --jdk or set JAVA_HOME");
    }
    let contents = book::write(&args.out, jdk.as_ref()).context("cannot write the book")?;
    let mut out = output::stdout();
    if common.json {
        out.json(&contents)?;
    } else {
        let (Contents { sections, rules, covered }, index) = (contents, args.out.join("index.html"));
        let index = index.to_string_lossy();
        writeln!(out, "sections: {sections}; rules: {rules}; covered: {covered}; book: {}", output::safe(&index))?;
    }
    out.flush()?;
    Ok(Status::Fine)
}
