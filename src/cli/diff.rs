//! `refjvm diff`.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use refjvm::conformance::campaign::{Campaign, Event, Finding, Plan, Results, Shard};
use refjvm::conformance::generate::Family;
use refjvm::conformance::generate::steering::Steered;
use refjvm::conformance::jvm::CommandLine;
use refjvm::conformance::printable::lines_safe;
use refjvm::conformance::subject::Subject;
use refjvm::oracle::Oracle;
use refjvm::sources::Jdk;
use serde_json::json;

use super::checking::{CASE_HELP, CaseArgs, Generation, oracle};
use super::limits::{LimitArgs, parse_duration};
use super::output::{self, Stdout, safe};
use super::{Common, Outcome, Status};

const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// Check JVMs or verifiers against the JVMS, on given or generated cases
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  refjvm diff --jvm java --time 60s --out results\n  refjvm diff --jvm 'java -Xint' Case.java"
)]
pub struct Args {
    #[arg(value_name = "CASE", help = format!("{CASE_HELP} [default: generated cases]"))]
    cases: Vec<PathBuf>,
    #[command(flatten)]
    case_args: CaseArgs,
    #[command(flatten)]
    subjects: Subjects,
    #[command(flatten)]
    generation: Generation,
    /// How many cases to generate
    #[arg(long, value_name = "N", conflicts_with = "time")]
    count: Option<u64>,
    /// How long to generate cases for [default: 60s]
    #[arg(long, value_name = "60s", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Run only part I of N of the cases, with I from 1 to N
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Keep each finding as it was found
    #[arg(long)]
    no_shrink: bool,
    /// Let known departures make the exit status 1 too
    #[arg(long)]
    strict: bool,
    /// How many cases to run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<u16>>,
    /// The folder for the results. An interrupted run resumes there [default: a new folder in refjvm-out]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Subjects {
    /// A `java`-style launcher with its options
    #[arg(long, value_name = "COMMAND", required_unless_present = "verifier")]
    jvm: Vec<CommandLine>,
    /// A command that exits with 0 when it accepts the class file {}
    #[arg(long, value_name = "COMMAND {}")]
    verifier: Vec<CommandLine>,
    /// Launch the JVM for every case, instead of keeping a worker in it
    #[arg(long)]
    no_worker: bool,
    /// How long a subject may take over one case
    #[arg(long, value_name = "10s", default_value = "10s", value_parser = parse_duration)]
    timeout: Duration,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Subjects {
    /// Tries each on a trivial case.
    pub fn open(&self, wants_worker: bool) -> anyhow::Result<Vec<Subject>> {
        let try_worker = wants_worker && !self.no_worker;
        let jvms = self.jvm.iter().map(|command| Subject::jvm(command.clone(), self.timeout, try_worker));
        let verifiers = self.verifier.iter().map(|command| Subject::verifier(command.clone(), self.timeout));
        let subjects: Vec<Subject> = jvms.chain(verifiers).collect::<Result<_, _>>()?;
        for (at, subject) in subjects.iter().enumerate() {
            let command = subject.command();
            anyhow::ensure!(
                subjects[..at].iter().all(|other| other.command() != command),
                "`{command}` is given twice"
            );
            if try_worker && matches!(subject, Subject::Jvm { hosts_worker: false, .. }) {
                output::note(format_args!("`{command}` cannot host the worker, so each case gets a launch of its own"));
            }
        }
        Ok(subjects)
    }

    /// Unless one is chosen, each subject is judged on its own class library, and cases are compiled by the oldest.
    pub fn oracle(&self, common: &Common) -> anyhow::Result<Oracle> {
        let homes = self
            .jvm
            .iter()
            .filter_map(|command| command.program())
            .filter_map(|java| Some(java.parent()?.parent()?.to_owned()));
        let oldest = homes.filter_map(|home| Jdk::open(&home).ok()).min_by_key(Jdk::release);
        let oracle = match oldest.filter(|_| common.jdk.is_none()) {
            Some(jdk) => Oracle { jdk: Some(jdk), uses_subject_jdk: true, like: common.like, ..Oracle::default() },
            None => oracle(common)?,
        };
        Ok(Oracle { limits: self.limits.to_limits(), ..oracle })
    }
}

pub fn main(args: Args, common: &Common) -> Outcome {
    let oracle = args.subjects.oracle(common)?;
    let (given, load_status) = args.case_args.load_cases(&args.cases, oracle.jdk.as_ref())?;
    if given.is_empty() && !args.cases.is_empty() {
        return Ok(load_status);
    }
    let asks_for_more = args.count.is_some() || args.time.is_some() || !args.generation.corpus.is_empty();
    let generates = given.is_empty() || asks_for_more || !args.generation.families.is_empty();
    let is_useful = |family: &Family| !args.subjects.jvm.is_empty() || family.suits_verifiers();
    if let Some(family) = args.generation.families.iter().find(|family| !is_useful(family)) {
        anyhow::bail!("the family `{}` needs a --jvm; a verifier takes format, verifier and mutants", family.name());
    }
    let source = generates.then(|| args.generation.source(Family::ALL.into_iter().filter(is_useful))).transpose()?;
    let plan = Plan {
        given,
        // With no JDK to guide it, a seed gives the same cases on every machine.
        series: source.map(|source| Steered::new(source, Oracle::default())),
        count: args.count,
        time: args.time.or((generates && args.count.is_none()).then_some(DEFAULT_TIME)),
        shard: args.shard.unwrap_or_default(),
        shrink: !args.no_shrink,
    };
    let subjects = args.subjects.open(generates)?;
    let jobs = args
        .jobs
        .map_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get), |jobs| jobs.get().into());
    let out = args.out.map_or_else(new_out_folder, Ok)?;
    let results = run(&Campaign { plan: &plan, subjects: &subjects, reference: &oracle, jobs }, &out, common)?;
    Ok(status_of(&results, args.strict).max(load_status))
}

fn new_out_folder() -> anyhow::Result<PathBuf> {
    let parent = Path::new("refjvm-out");
    let mut attempts = (1..)
        .map(|number: u64| parent.join(number.to_string()))
        .map(|folder| std::fs::create_dir(&folder).map(|()| folder));
    let made = std::fs::create_dir_all(parent).and_then(|()| {
        attempts
            .find(|made| !made.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::AlreadyExists))
            .expect("numbers never run out")
    });
    anyhow::Context::context(made, "cannot make a folder in refjvm-out; choose another with --out")
}

pub fn status_of(results: &Results, strict: bool) -> Status {
    if results.findings.iter().any(|finding| strict || finding.breach.cause.departure.is_none()) {
        Status::Wrong
    } else if results.is_undecided() {
        Status::Undecided
    } else {
        Status::Fine
    }
}

/// Runs a campaign, and prints the verdicts on given cases, the findings and a summary.
pub fn run(campaign: &Campaign, folder: &Path, common: &Common) -> anyhow::Result<Results> {
    let plan = campaign.plan;
    let length = plan.length().or(plan.time.map(|time| time.as_secs())).filter(|_| plan.series.is_some());
    let bar = length.map_or_else(ProgressBar::hidden, ProgressBar::new);
    bar.set_style(ProgressStyle::with_template("{bar:30} {percent:>3}% {msg}")?);
    let mut printer = Printer { out: output::stdout(), json: common.json, folder };
    let mut printed = Ok(());
    let results = campaign.run(folder, |event| match event {
        Event::Advanced(results) if !bar.is_hidden() => {
            bar.set_message(format!("{} cases, {} findings", results.done, results.findings.len()));
            bar.set_position(if plan.length().is_some() { results.done } else { results.seconds as u64 });
        }
        Event::Advanced(_) => {}
        Event::Judged { case, .. } if case.family.is_some() => {}
        event if printed.is_ok() => printed = bar.suspend(|| printer.event(event)),
        _ => {}
    });
    bar.finish_and_clear();
    let results = results?;
    printed.and_then(|()| printer.summary(&results))?;
    Ok(results)
}

struct Printer<'a> {
    out: Stdout,
    json: bool,
    folder: &'a Path,
}

impl Printer<'_> {
    fn event(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Resumed(results) => {
                output::note(format_args!("resuming after {} cases", results.done));
                results.findings.iter().try_for_each(|finding| self.finding(finding))?;
            }
            Event::Judged { case, subject, verdict } if self.json => {
                let mut object = serde_json::to_value(verdict)?;
                (object["case"], object["subject"]) = (json!(case.name), json!(subject.command().to_string()));
                self.out.json(&object)?;
            }
            Event::Judged { case, subject, verdict } => {
                writeln!(self.out, "{}", lines_safe(&format!("{} on `{}`: {verdict}", case.name, subject.command())))?;
            }
            Event::WorkerRejected(subject) => output::note(format_args!(
                "`{}` gives other results in the worker, so each case gets a launch of its own",
                subject.command()
            )),
            Event::Found(finding) => self.finding(finding)?,
            Event::Advanced(_) => {}
        }
        self.out.flush()
    }

    fn finding(&mut self, finding: &Finding) -> io::Result<()> {
        let folder = self.folder.join(finding.folder()).display().to_string();
        if self.json {
            let mut object = serde_json::to_value(finding)?;
            object["folder"] = json!(folder);
            return self.out.json(&json!({ "finding": object }));
        }
        let known = finding.breach.cause.departure.as_ref().map_or_default(|id| format!(" (known: {id})"));
        writeln!(self.out, "{:6} {}{known}\n       {}", finding.breach.severity, safe(&finding.title()), safe(&folder))
    }

    fn summary(&mut self, results: &Results) -> io::Result<()> {
        let (total, findings) = (results.total(), results.findings.len());
        let known = results.findings.iter().filter(|finding| finding.breach.cause.departure.is_some()).count();
        if self.json {
            let mut object = serde_json::to_value(total)?;
            (object["findings"], object["known"], object["seconds"]) =
                (json!(findings), json!(known), json!(results.seconds));
            object["out"] = json!(self.folder.display().to_string());
            self.out.json(&object)?;
        } else {
            results
                .reasons
                .iter()
                .try_for_each(|(reason, count)| writeln!(self.out, "{count} inconclusive: {}", safe(reason)))?;
            let (cases, permitted, forbidden, inconclusive) =
                (total.cases, total.permitted, total.forbidden, total.inconclusive);
            writeln!(
                self.out,
                "cases: {cases} in {:.1} s ({permitted} permitted, {forbidden} forbidden, {inconclusive} inconclusive); \
                 findings: {findings} ({known} known); results: {}",
                results.seconds,
                safe(&self.folder.display().to_string())
            )?;
        }
        self.out.flush()
    }
}
