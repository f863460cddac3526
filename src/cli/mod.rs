//! The command line: a file a command, each a thin layer over the library.

mod checking;
mod common;
mod output;

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use common::Common;

/// Declares the commands. Each module has a `clap::Args` struct `Args`, whose doc comment is the command's help, and
/// `pub fn main(args: Args, common: &Common) -> Outcome`.
macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(Subcommand)]
        enum Command {
            $($variant($module::Args),)*
        }

        impl Command {
            fn run(self, common: &Common) -> Outcome {
                match self {
                    $(Command::$variant(args) => $module::main(args, common),)*
                }
            }
        }
    };
}

mod asm;
mod book;
mod completions;
mod diff;
mod dis;
mod explain;
mod generate;
mod judge;
mod limits;
mod list;
mod natives;
mod report;
mod run;
mod shrink;
mod verify;

commands! {
    Diff => diff,
    Judge => judge,
    Gen => generate,
    Shrink => shrink,
    Report => report,
    Asm => asm,
    Dis => dis,
    Explain => explain,
    Book => book,
    List => list,
    Completions => completions,
    Verify => verify,
    Run => run,
    Natives => natives,
}

/// The Java Virtual Machine Specification (Java SE 25) as a program.
#[derive(Parser)]
#[command(name = "refjvm", version, after_help = EXIT_STATUSES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

const EXIT_STATUSES: &str = "Exit status: 0 nothing wrong; 1 something invalid or forbidden; 2 a wrong call or \
    unreadable input; 3 nothing wrong, but something undecided.";

/// How a command ended. The greater of two is the one to report, so combine them with `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Nothing is wrong.
    Fine,
    /// Nothing is wrong, but something is undecided.
    Undecided,
    /// Something is invalid or forbidden.
    Wrong,
    /// The call was wrong, or an input could not be read.
    Unusable,
    /// The status of the program that was run.
    Program(u8),
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(match status {
            Status::Fine => 0,
            Status::Wrong => 1,
            Status::Unusable => 2,
            Status::Undecided => 3,
            Status::Program(status) => status,
        })
    }
}

/// An error is printed with its causes and ends the command as [`Status::Unusable`].
pub type Outcome = anyhow::Result<Status>;

pub fn main() -> ExitCode {
    let outcome = match Cli::try_parse_from(arguments()) {
        Ok(Cli { command, common }) => command.run(&common),
        Err(message) => print_usage_message(&message),
    };
    let status = outcome.unwrap_or_else(|error| {
        output::error(format_args!("{error:#}"));
        Status::Unusable
    });
    status.into()
}

/// Prints clap's help, version or error. Unlike `clap::Error::exit`, it reports a failed write.
fn print_usage_message(message: &clap::Error) -> Outcome {
    match message.print() {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(output::describe_stdout_error(error).into())
        }
        _ => Ok(if message.use_stderr() { Status::Unusable } else { Status::Fine }),
    }
}

/// Whether this program was started under the name `java`.
fn is_invoked_as_java() -> bool {
    env::args_os().next().is_some_and(|name| Path::new(&name).file_stem() == Some("java".as_ref()))
}

/// The arguments for clap. `run` reads `java`'s spellings by hand, so it gets all of its own as positional ones.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = env::args_os().collect();
    if is_invoked_as_java() {
        arguments.insert(1, "run".into());
    }
    // Common options may come before the command's name.
    let cli = Cli::command();
    let takes_value = |word: &OsString| {
        let name = word.to_str().and_then(|word| word.strip_prefix("--"));
        cli.get_arguments()
            .any(|option| name.is_some() && option.get_long() == name && option.get_action().takes_values())
    };
    let mut at = 1;
    while let Some(option) = arguments.get(at).filter(|word| word.as_encoded_bytes().starts_with(b"-")) {
        at += if takes_value(option) { 2 } else { 1 };
    }
    let asks_for_help = arguments.get(at + 1).is_some_and(|word| word == "--help" || word == "-h");
    if arguments.get(at).is_some_and(|word| word == "run") && !asks_for_help {
        arguments.insert(at + 1, "--".into());
    }
    arguments
}
