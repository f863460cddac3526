//! `refjvm completions`.

use std::io::Write;

use clap::CommandFactory;
use clap::builder::PossibleValuesParser;
use refjvm::explain::Topic;

use super::{Cli, Common, Outcome, Status, output};

/// Print a script that makes a shell complete refjvm's commands, options and rule ids
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(refjvm completions bash)")]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn main(args: Args, _: &Common) -> Outcome {
    let names = PossibleValuesParser::new(Topic::names());
    let mut cli =
        Cli::command().mut_subcommand("explain", |explain| explain.mut_arg("name", |name| name.value_parser(names)));
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli, "refjvm", &mut script);
    let mut out = output::stdout();
    out.write_all(&script)?;
    out.flush()?;
    Ok(Status::Fine)
}
