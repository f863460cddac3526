//! `refjvm verify` against HotSpot 25 loading and linking the same jars, each as a whole process.
//!
//! `cargo bench --bench verify -- JAR...` compares their time and memory, and their outcomes class by class. It fails if
//! `--like hotspot-25` refuses a class that HotSpot links. It needs GNU time.

#[path = "../measure/mod.rs"]
mod measure;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use measure::{Measure, measure, quickest};
use refjvm::conformance::test_jdks;
use serde_json::Value;

const RUNS: usize = 7;
const SHORT_RUNS: usize = 30;

fn print_row(what: &str, measure: &Measure) {
    println!(
        "{what:<32} {:>8.3} s {:>8.2} s of CPU {:>7.0} MB",
        measure.seconds, measure.cpu_seconds, measure.megabytes
    );
}

fn main() -> Result<()> {
    let jars: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    ensure!(!jars.is_empty(), "usage: cargo bench --bench verify -- JAR...");
    let jars: Vec<&str> = jars.iter().map(String::as_str).collect();
    let (home, java, refjvm) = (test_jdks::home(25), test_jdks::java(25), PathBuf::from(env!("CARGO_BIN_EXE_refjvm")));
    let scratch = tempfile::tempdir()?;
    let classes = scratch.path().to_str().context("the temporary folder's name is text")?;
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/verify/LinkAll.java");
    ensure!(Command::new(home.join("bin/javac")).args(["-d", classes]).arg(source).status()?.success());
    let verify = ["verify", "--like", "hotspot-25", "--jdk", home.to_str().context("the JDK's path is text")?];
    let link_all = |mode| [&["-cp", classes, "LinkAll", mode], &jars[..]].concat();
    let commands = [
        (&refjvm, [&verify[..], &jars].concat()),
        (&refjvm, [&verify[..], &["--json"], &jars].concat()),
        (&java, link_all("serial")),
        (&java, link_all("parallel")),
    ];

    // They take turns, because a shared machine's speed drifts.
    let mut runs: [Vec<Measure>; 4] = Default::default();
    for _ in 0..RUNS {
        for (runs, (program, arguments)) in runs.iter_mut().zip(&commands) {
            runs.push(measure(1, program, arguments)?);
        }
    }
    let [ours, as_json, serial, parallel] = runs.map(quickest);
    let (ours, as_json, serial, parallel) = (&ours?, &as_json?, &serial?, &parallel?);
    print_row("refjvm verify", ours);
    print_row("refjvm verify --json", as_json);
    print_row("HotSpot 25, one thread", serial);
    print_row("HotSpot 25, a thread a core", parallel);
    println!(
        "{} classes; against HotSpot's better figures, {:.1} times as fast in {:.2} of the memory\n",
        as_json.stdout.lines().count(),
        serial.seconds.min(parallel.seconds) / ours.seconds,
        ours.megabytes / serial.megabytes.min(parallel.megabytes),
    );

    let one = measure(SHORT_RUNS, &refjvm, &[&verify[..], &[&format!("{classes}/LinkAll.class")]].concat())?;
    let start_up = measure(SHORT_RUNS, &java, &["--version"])?;
    print_row("refjvm verify, one class file", &one);
    print_row("java --version", &start_up);
    println!("one class takes {:.2} of the time that java takes to start\n", one.seconds / start_up.seconds);
    compare(&as_json.stdout, &serial.stdout)
}

fn compare(ours: &str, hotspot: &str) -> Result<()> {
    let reports = ours.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
    let by_source: HashMap<_, _> = reports.iter().map(|report| (report["source"].as_str(), report)).collect();
    let mut counts = BTreeMap::new();
    let mut refused = 0;
    for (outcome, source) in hotspot.lines().filter_map(|line| line.split_once(' ')) {
        let report = by_source.get(&Some(source)).with_context(|| format!("there is no report on {source}"))?;
        let verdict = report["verdict"].as_str().unwrap_or_default();
        *counts.entry((outcome, verdict)).or_insert(0) += 1;
        if outcome == "linked" && !matches!(verdict, "valid" | "unportable") {
            println!("HotSpot links {source}, but: {}", report["message"]);
            refused += 1;
        }
    }
    println!("{:>8}  {:<10}  HotSpot", "classes", "refjvm");
    for ((outcome, verdict), count) in counts {
        println!("{count:>8}  {verdict:<10}  {outcome}");
    }
    ensure!(refused == 0, "{refused} classes that HotSpot links were refused");
    Ok(())
}
