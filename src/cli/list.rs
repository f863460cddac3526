//! `refjvm list`.

use std::io::Write;
use std::path::PathBuf;

use super::common::open_inputs;
use super::{Common, Outcome, output};

/// List the class files in the inputs, as the other commands see them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  refjvm list app.jar build/classes")]
pub struct Args {
    /// A class file, a folder, a jar, a war, a jmod, `dir/*`, or `jrt:` for the JDK's image
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
}

pub fn main(args: Args, common: &Common) -> Outcome {
    let (classes, mut status) = open_inputs(&args.inputs, common.find_jdk()?.as_ref());
    let mut out = output::stdout();
    for entry in classes.entries() {
        match entry.read() {
            Ok(bytes) if common.json => {
                out.json(&serde_json::json!({ "source": entry.location(), "size": bytes.len() }))?;
            }
            Ok(bytes) => writeln!(out, "{:>8} {}", bytes.len(), output::safe(&entry.location()))?,
            Err(error) => {
                output::error(error);
                status = super::Status::Unusable;
            }
        }
    }
    out.flush()?;
    Ok(status)
}
