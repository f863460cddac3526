//! `refjvm judge`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use refjvm::conformance::jvm::CommandLine;
use refjvm::conformance::printable::lines_safe;
use refjvm::conformance::subject::Subject;
use refjvm::conformance::verdict::Outcomes;
use refjvm::conformance::{Ending, Observation, Profile, Reference, Verdict};
use refjvm::oracle::Oracle;

use super::checking::{CASE_HELP, CaseArgs, oracle, status_of};
use super::limits::LimitArgs;
use super::output::Stdout;
use super::{Common, Outcome, Status, output};

const PROBE_TIMEOUT: Duration = Duration::from_secs(60);
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Print what the JVMS permits a case to do, or judge what a JVM did with it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  java -cp case Main > out.txt 2> err.txt\n  \
                        refjvm judge case --observed out.txt --stderr err.txt --status $? --jvm java")]
pub struct Args {
    #[arg(help = CASE_HELP)]
    case: PathBuf,
    #[command(flatten)]
    case_args: CaseArgs,
    /// The standard output of a run; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "each")]
    observed: Option<PathBuf>,
    /// The standard error of that run, which gives the class of an uncaught exception
    #[arg(long, value_name = "FILE", requires = "observed")]
    stderr: Option<PathBuf>,
    /// The exit status of that run
    #[arg(long, value_name = "N", default_value_t = 0, requires = "observed")]
    status: u8,
    /// The JVM that is judged. It is probed for its release, class library, locale and so on, and does not run the case
    #[arg(long, value_name = "COMMAND")]
    jvm: Option<CommandLine>,
    /// The Java SE release of the JVM that is judged [default: any that can load the case]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(17..=27), conflicts_with = "jvm")]
    release: Option<u16>,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn main(args: Args, common: &Common) -> Outcome {
    let mut oracle = Oracle { limits: args.limits.to_limits(), ..oracle(common)? };
    let profile = match args.jvm.clone().map(|command| Subject::jvm(command, PROBE_TIMEOUT, false)).transpose()? {
        Some(Subject::Jvm { profile, .. }) => *profile,
        // A JDK that is found by default may not be the subject's.
        _ => {
            let class_library = oracle.jdk.as_ref().filter(|_| common.jdk.is_some()).map(|jdk| jdk.home().to_owned());
            Profile { release: args.release, class_library, ..Profile::default() }
        }
    };
    if common.jdk.is_none() {
        // Its javac writes class files that the subject loads.
        oracle.jdk = refjvm::oracle::open_subject_jdk(&profile).or(oracle.jdk);
    }
    let (cases, mut status) = args.case_args.load_cases(std::slice::from_ref(&args.case), oracle.jdk.as_ref())?;
    let mut out = output::stdout();
    for (name, case) in &cases {
        args.case_args.print_case_name(name, common)?;
        let case_status = match &args.observed {
            Some(path) => {
                let (observed, has_bom) = read_observation(path, &args)?;
                let profile = Profile {
                    normalizes_line_ends: true,
                    reports_uncaught_exceptions: profile.reports_uncaught_exceptions && args.stderr.is_some(),
                    ..profile.clone()
                };
                let mut verdict = oracle.judge_for(case, &observed, &profile);
                // The mark may be the program's own output.
                if has_bom && verdict != Verdict::Permitted {
                    let with_bom = Observation { stdout: [BYTE_ORDER_MARK, &observed.stdout].concat(), ..observed };
                    verdict = Some(oracle.judge_for(case, &with_bom, &profile))
                        .filter(|other| *other == Verdict::Permitted)
                        .unwrap_or(verdict);
                }
                print_verdict(&mut out, &verdict, common)?
            }
            None => print_outcomes(&mut out, oracle.list_outcomes_for(case, &profile), common)?,
        };
        out.flush()?;
        status = status.max(case_status);
    }
    Ok(status)
}

fn read_file(path: &Path) -> anyhow::Result<Vec<u8>> {
    let path = if path.as_os_str() == "-" { Path::new("/dev/stdin") } else { path };
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Returns the observation with `\n` line ends and no byte order mark, and whether it had such a mark.
fn read_observation(stdout_path: &Path, args: &Args) -> anyhow::Result<(Observation, bool)> {
    let bytes = read_file(stdout_path)?;
    let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes);
    let mut stdout = Vec::with_capacity(text.len());
    text.split_inclusive(|&byte| byte == b'\n')
        .for_each(|line| refjvm::conformance::profile::append_normalized_line(&mut stdout, line));
    let stderr = args.stderr.as_deref().map(read_file).transpose()?.unwrap_or_default();
    let stderr = String::from_utf8_lossy(&stderr).into_owned();
    Ok((Observation { stdout, ending: Ending::Exit(args.status.into()), stderr }, text.len() < bytes.len()))
}

fn print_verdict(out: &mut Stdout, verdict: &Verdict, common: &Common) -> Outcome {
    if common.json {
        out.json(verdict)?;
    } else {
        writeln!(out, "{}", lines_safe(&verdict.to_string()))?;
    }
    Ok(status_of(verdict))
}

fn print_outcomes(out: &mut Stdout, outcomes: Outcomes, common: &Common) -> Outcome {
    for (index, outcome) in outcomes.permitted.iter().enumerate() {
        let text = String::from_utf8_lossy(&outcome.stdout);
        let (uncaught, rule) = (outcome.find_uncaught_class(), outcomes.uncaught_rules.get(&index));
        if common.json {
            let status = if let Ending::Exit(status) = outcome.ending { Some(status) } else { None };
            out.json(&serde_json::json!({
                "verdict": "permitted", "stdout": text, "status": status, "uncaught": uncaught, "rule": rule,
            }))?;
        } else {
            let cause = uncaught.map_or_default(|class| format!(", after an uncaught {}", output::safe(&class)));
            let rule = rule.map_or_default(|id| format!(" [{id}]"));
            writeln!(
                out,
                "permitted outcome {} of {}: {}{cause}{rule}",
                index + 1,
                outcomes.permitted.len(),
                outcome.ending
            )?;
            text.lines().try_for_each(|line| writeln!(out, "    {}", output::safe(line)))?;
        }
    }
    outcomes.incomplete.map_or(Ok(Status::Fine), |reason| print_verdict(out, &Verdict::inconclusive(reason), common))
}
