//! `refjvm verify`.

mod diagnostic;
mod summary;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use refjvm::sources::Entry;
use refjvm::verify::{Finding, Options, Report, Verdict, Verifier};
use serde::Serialize;

use self::summary::Summary;
use super::common::open_inputs;
use super::{Common, Outcome, Status, output};

/// Load and link classes without running anything, and say which rule each breaks
#[derive(clap::Args)]
#[command(
    after_help = "Verdicts: valid; unportable (a JVM may accept or refuse it); incomplete (a class that it needs is \
    missing); invalid.\n\nExamples:\n  refjvm verify build/classes --class-path 'lib/*'\n  \
    refjvm verify --like hotspot-25 --links app.jar\n  refjvm verify --json jrt:"
)]
pub struct Args {
    /// A class file, a .j file, a folder, a jar, a war, a jmod, or `jrt:[/MODULE[/PATH]]` for the JDK's image
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Where else to look for the classes that the inputs need
    #[arg(long, visible_alias = "cp", alias = "classpath", value_name = "PATH")]
    class_path: Vec<OsString>,
    /// Also resolve every reference, and apply each instruction's linking checks
    #[arg(long)]
    links: bool,
    /// Also note breaches of the rules that bind only compilers, such as those for signatures and annotations
    #[arg(long)]
    lint: bool,
    /// Accept classes that use the preview features of the newest release
    #[arg(long)]
    enable_preview: bool,
    /// Show every diagnostic, not only the first few of each rule
    #[arg(long)]
    all: bool,
}

/// How many diagnostics of one rule are shown without `--all`.
const SHOWN_PER_RULE: usize = 10;
/// Smaller runs end before a progress bar could be seen.
const WORTH_A_BAR: usize = 2000;

pub fn main(args: Args, common: &Common) -> Outcome {
    let jdk = common.find_jdk()?;
    let (mut classes, status) = open_inputs(&args.inputs, jdk.as_ref());
    args.class_path.iter().try_for_each(|list| classes.add_paths(list))?;
    classes.follow_manifests();
    let entries = classes.entries();
    if entries.is_empty() {
        anyhow::ensure!(status != Status::Fine, "the inputs hold no class file");
        return Ok(status);
    }
    if jdk.is_none() {
        output::note(
            "no JDK was found, so only a few classes of java.lang are known; pass one with --jdk or set JAVA_HOME",
        );
    }

    let Args { links, lint, enable_preview, .. } = args;
    let verifier = Verifier::new(
        &classes,
        jdk.as_ref(),
        Options { like: common.like, links, lint, enable_preview, observer: None },
    );
    let progress = progress_bar(entries.len())?;
    let has_bar = !progress.is_hidden();
    let (mut out, mut summary, mut written) = (output::stdout(), Summary::default(), Ok(()));
    let style = diagnostic::Style { has_colour: output::has_colour(&io::stdout()), like: common.like };
    let mut print = |entry: &Entry, report: &Report| -> io::Result<()> {
        let shown = summary.add(report, if args.all { usize::MAX } else { SHOWN_PER_RULE });
        if common.json {
            return out.json(&Line::of(entry, report));
        }
        for finding in shown {
            let text = diagnostic::render(&entry.location(), report, finding, style);
            progress.suspend(|| writeln!(out, "{text}").and_then(|()| if has_bar { out.flush() } else { Ok(()) }))?;
        }
        Ok(())
    };
    verifier.check_all(&entries, |entry, report| {
        if written.is_ok() {
            written = print(entry, &report);
        }
        progress.inc(1);
    });
    progress.finish_and_clear();
    written?;
    if !common.json {
        summary.write(&mut out, common.like)?;
    }
    out.flush()?;
    // The process is about to end, and freeing every class one by one takes a while.
    std::mem::forget(verifier);
    Ok(status.max(match summary.worst() {
        Verdict::Valid | Verdict::Unportable => Status::Fine,
        Verdict::Incomplete => Status::Undecided,
        Verdict::Invalid => Status::Wrong,
    }))
}

/// It is drawn on standard error, and only if that is a terminal.
fn progress_bar(classes: usize) -> anyhow::Result<ProgressBar> {
    if classes < WORTH_A_BAR {
        return Ok(ProgressBar::hidden());
    }
    Ok(ProgressBar::new(classes as u64)
        .with_style(ProgressStyle::with_template("verifying {wide_bar} {human_pos}/{human_len}")?))
}

/// The JSON object for one class. The fields of the finding that decides the verdict are also at the top.
#[derive(Serialize)]
struct Line<'r> {
    source: String,
    class: Option<&'r str>,
    verdict: String,
    errors: Vec<String>,
    #[serde(flatten)]
    first: Place<'r>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    findings: Vec<Detail<'r>>,
}

#[derive(Default, Serialize)]
struct Place<'r> {
    rule: Option<&'static str>,
    phase: Option<String>,
    message: Option<&'r str>,
    method: Option<&'r str>,
    offset: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    missing: Option<&'r str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    departure: Option<&'static str>,
}

#[derive(Serialize)]
struct Detail<'r> {
    verdict: String,
    errors: Vec<String>,
    #[serde(flatten)]
    place: Place<'r>,
}

fn words(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

impl<'r> Line<'r> {
    fn of(entry: &Entry, report: &'r Report) -> Line<'r> {
        let detail = |finding: &'r Finding| Detail {
            verdict: finding.weight.to_string(),
            errors: words(&finding.errors),
            place: Place::of(finding),
        };
        Line {
            source: entry.location(),
            class: report.class.as_deref(),
            verdict: report.verdict().to_string(),
            errors: words(&report.errors()),
            first: report.first().map_or_default(Place::of),
            findings: report.findings.iter().map(detail).collect(),
        }
    }
}

impl<'r> Place<'r> {
    fn of(finding: &'r Finding) -> Place<'r> {
        Place {
            rule: Some(finding.rule.id),
            phase: Some(finding.phase.to_string()),
            message: Some(&finding.message),
            method: finding.method.as_deref(),
            offset: finding.offset,
            line: finding.excerpt.as_ref().and_then(|excerpt| excerpt.source_line),
            missing: finding.missing.as_deref(),
            departure: finding.departure.map(|departure| departure.id),
        }
    }
}
