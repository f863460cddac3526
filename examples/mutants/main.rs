//! Compares `verify` with HotSpot on one-edit mutants of real classes. Mutants are loaded and linked, never run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use arbitrary::Unstructured;
use clap::Parser;
use refjvm::conformance::generate::entropy;
use refjvm::conformance::jvm::{CommandLine, Launcher};
use refjvm::conformance::mutants::{Mutant, Target, mutate};
use refjvm::conformance::{Case, Jvm};
use refjvm::departures::Like;
use refjvm::sources::{ClassPath, Jdk};
use refjvm::spec::ch4_class_file::ClassFile;
use refjvm::verify::{Options, Report, Verdict, Verifier};

/// How many mutants one launch of HotSpot takes.
const BATCH: usize = 20_000;
const LINKED: &str = "linked";

/// Compare `refjvm verify` with HotSpot on mutants of the classes in some jars
#[derive(Parser)]
struct Args {
    #[arg(required = true, value_name = "JAR")]
    jars: Vec<PathBuf>,
    /// The HotSpot to compare with [default: JAVA_HOME, else the `java` on PATH]
    #[arg(long)]
    jdk: Option<PathBuf>,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[arg(long, default_value_t = 10_000)]
    count: usize,
    /// First give each class this major version; one that is then not valid is passed over
    #[arg(long, value_name = "MAJOR")]
    as_version: Option<u16>,
    /// A folder for the class files on which the two differ
    #[arg(long)]
    out: Option<PathBuf>,
}

#[derive(Default)]
struct Tally {
    mutants: usize,
    linked: usize,
    /// Those whose outcome `verify` does not permit with `--like`, and without it.
    differences: [usize; 2],
}

fn main() -> anyhow::Result<ExitCode> {
    let args = Args::parse();
    let jdk = Jdk::find(args.jdk.as_deref())?.context("no JDK was found")?;
    let mut jars: Vec<PathBuf> = args.jars.iter().filter_map(|jar| jar.canonicalize().ok()).collect();
    jars.sort();
    jars.dedup();
    let (mut inputs, mut class_path) = (ClassPath::new(Some(&jdk)), ClassPath::new(Some(&jdk)));
    jars.iter().try_for_each(|jar| inputs.add_input(jar).and_then(|()| class_path.add_path(jar)))?;
    let entries = inputs.entries();
    anyhow::ensure!(!entries.is_empty(), "the jars hold no class");
    let verifier = |like| Verifier::new(&class_path, Some(&jdk), Options { like, ..Options::default() });
    let verifiers = [verifier(Like::of_release(jdk.release())), verifier(None)];
    let hotspot = HotSpot::new(&jdk, &jars)?;

    let mut tallies: BTreeMap<Target, Tally> = BTreeMap::new();
    let (mut drawn, mut done) = (0, 0);
    while done < args.count {
        // Only a class that is valid and complete to begin with shows the effect of one edit.
        let wanted = BATCH.min(args.count - done) as u64;
        let dice: Vec<_> = (drawn..drawn + wanted).map(|number| (number, entropy(args.seed, number))).collect();
        drawn += wanted;
        let mut draws = Vec::new();
        for (number, dice) in &dice {
            let mut u = Unstructured::new(dice);
            let entry = u.choose(&entries)?;
            let mut original = entry.read()?.into_owned();
            if let Some((major, version)) = args.as_version.zip(original.get_mut(4..8)) {
                version.copy_from_slice(&u32::from(major).to_be_bytes());
            }
            let mutant = mutate(&mut u, &original).filter(|mutant| can_be_defined(&mutant.bytes));
            draws.extend(mutant.map(|mutant| (number, entry, original, mutant)));
        }
        let before = verifiers[0].check_bytes(&draws.iter().map(|draw| &draw.2).collect::<Vec<_>>());
        let mut before = before.iter();
        draws.retain(|_| before.next().is_some_and(|report| is_ordinary(report, &jdk)));
        anyhow::ensure!(done > 0 || !draws.is_empty() || drawn < 1000, "the jars hold no valid class");

        let files: Vec<&Vec<u8>> = draws.iter().map(|draw| &draw.3.bytes).collect();
        let reports = verifiers.each_ref().map(|verifier| verifier.check_bytes(&files));
        let outcomes = hotspot.link(&files, &reports[0])?;
        for (index, (number, entry, _, mutant)) in draws.iter().enumerate() {
            let (outcome, tally) = (&outcomes[index], tallies.entry(mutant.target).or_default());
            tally.mutants += 1;
            tally.linked += usize::from(outcome == LINKED);
            for (differences, reports) in tally.differences.iter_mut().zip(&reports) {
                *differences += usize::from(!permits(&reports[index], outcome));
            }
            let report = &reports[0][index];
            if !permits(report, outcome) {
                let name = format!("{}-{number}", args.seed);
                show(&name, &entry.location(), mutant, outcome, report);
                if let Some(out) = &args.out {
                    fs::create_dir_all(out).and_then(|()| fs::write(out.join(name + ".class"), &mutant.bytes))?;
                }
            }
        }
        done += draws.len();
    }
    Ok(summarize(&tallies))
}

/// `ClassLoader` keeps the package `java` from the JVM, with a `SecurityException`.
fn can_be_defined(bytes: &[u8]) -> bool {
    !ClassFile::read(bytes).is_ok_and(|class| class.name().is_some_and(|name| name.starts_with(b"java/")))
}

/// Whether the class is valid, and neither a module nor in a package of the JDK.
fn is_ordinary(report: &Report, jdk: &Jdk) -> bool {
    let is_in_jdk =
        |name: &str| name.rsplit_once('.').and_then(|(package, _)| jdk.image().module_of_package(package)).is_some();
    report.verdict() == Verdict::Valid
        && report.class.as_ref().is_some_and(|name| name != "module-info" && !is_in_jdk(name))
}

fn permits(report: &Report, outcome: &str) -> bool {
    match outcome.split(' ').next() {
        Some(LINKED) => report.verdict() <= Verdict::Unportable,
        error => report.errors().iter().any(|permitted| Some(&*permitted.to_string()) == error),
    }
}

fn show(name: &str, location: &str, mutant: &Mutant, outcome: &str, report: &Report) {
    let ours = report.first().map(|first| format!("{:?} {} {}", report.errors(), first.rule.id, first.message));
    println!("{name}: {}", location.escape_debug());
    println!("  edit: {}", mutant.edit.escape_debug());
    println!("  HotSpot: {outcome}");
    println!("  refjvm: {} {}", report.verdict(), ours.unwrap_or_default().escape_debug());
}

fn summarize(tallies: &BTreeMap<Target, Tally>) -> ExitCode {
    let row = |name: &str, Tally { mutants, linked, differences: [like, as_written] }: &Tally| {
        println!("{name:<12}{mutants:>9}{linked:>9}{like:>14}{as_written:>20}");
    };
    println!("{:<12}{:>9}{:>9}{:>14}{:>20}", "edit", "mutants", "linked", "differ (like)", "differ (as written)");
    let mut all = Tally::default();
    for (target, tally) in tallies {
        row(&format!("{target:?}"), tally);
        all.mutants += tally.mutants;
        all.linked += tally.linked;
        all.differences = [0, 1].map(|mode| all.differences[mode] + tally.differences[mode]);
    }
    row("All", &all);
    ExitCode::from(u8::from(all.differences[0] > 0))
}

struct HotSpot {
    launcher: Launcher,
    linker: Case,
    /// The jars' paths, as each batch starts with them.
    header: Vec<u8>,
}

fn put(out: &mut Vec<u8>, bytes: &[u8]) {
    out.extend((bytes.len() as u32).to_be_bytes());
    out.extend(bytes);
}

impl HotSpot {
    fn new(jdk: &Jdk, jars: &[PathBuf]) -> anyhow::Result<HotSpot> {
        let command = CommandLine::of(&jdk.program("java")).with([
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-CreateCoredumpOnCrash",
        ]);
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/mutants/Main.java");
        let mut header = (jars.len() as u32).to_be_bytes().to_vec();
        jars.iter().for_each(|jar| put(&mut header, jar.as_os_str().as_encoded_bytes()));
        let launcher = Launcher { command, time_limit: Duration::from_secs(900) };
        Ok(HotSpot { launcher, linker: Case::load(&source, Some(jdk.home()))?, header })
    }

    /// The outcome of each class file. One that ends HotSpot has that as its outcome, and the rest get a new launch.
    fn link(&self, files: &[&Vec<u8>], reports: &[Report]) -> anyhow::Result<Vec<String>> {
        let mut outcomes = Vec::new();
        while outcomes.len() < files.len() {
            let mut batch = [&self.header[..], &((files.len() - outcomes.len()) as u32).to_be_bytes()].concat();
            for (bytes, report) in files.iter().zip(reports).skip(outcomes.len()) {
                put(&mut batch, report.class.as_deref().unwrap_or_default().as_bytes());
                put(&mut batch, bytes);
            }
            let mut case = self.linker.clone();
            case.classes.insert("batch".into(), batch);
            let observed = self.launcher.clone().run(&case)?;
            let stdout = String::from_utf8_lossy(&observed.stdout);
            let is_outcome = |line: &&str| *line == LINKED || line.starts_with("java.");
            outcomes.extend(stdout.lines().filter(is_outcome).map(String::from));
            anyhow::ensure!(!observed.stderr.contains("Exception in thread"), "the linker failed: {}", observed.stderr);
            if outcomes.len() < files.len() {
                outcomes.push(format!("HotSpot {}", observed.ending));
            }
        }
        Ok(outcomes)
    }
}
