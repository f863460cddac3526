//! `refjvm run` beside HotSpot 25's interpreter and Zero 17, each as a whole process, with HotSpot's JIT for scale.
//!
//! `scripts/benchmark [NAME...]` installs what this needs and runs it. It fails if refjvm prints anything other than
//! HotSpot does.

mod library;
#[path = "../measure/mod.rs"]
mod measure;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use measure::{Measure, measure};
use refjvm::conformance::test_jdks;

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/engine");
const RUNS: usize = 3;
const START_UP: &str = "Hello";
const START_UP_RUNS: usize = 30;

/// Arguments for `java`, in which `@` is this folder, `%` a scratch folder and `KERNELS` their sources.
const APPLICATIONS: [(&str, &str); 6] = [
    ("javac", "-m jdk.compiler/com.sun.tools.javac.Main -version -d %/javac KERNELS"),
    ("Clojure", "-cp /usr/share/java/clojure.jar clojure.main @/applications/words.clj"),
    ("Rhino", "-cp /usr/share/java/js.jar org.mozilla.javascript.tools.shell.Main @/applications/queens.js"),
    (
        "H2",
        "-cp /usr/share/java/h2.jar org.h2.tools.RunScript -url jdbc:h2:mem: -showResults -script @/applications/orders.sql",
    ),
    (
        "Jython",
        "-Dpython.home=/usr/share/jython -Dpython.cachedir.skip=true -jar /usr/share/java/jython.jar -B -S @/applications/paths.jy",
    ),
    ("Groovy", "-cp /usr/share/groovy/lib/* groovy.ui.GroovyMain @/applications/ledger.groovy"),
];

fn main() -> Result<()> {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().display().to_string();
    let sources = compile_sources("kernels", &folder)?;

    let expand = |word: &str| match word {
        "KERNELS" => sources.iter().map(|source| source.display().to_string()).collect(),
        _ if let Some(rest) = word.strip_prefix('@') => vec![format!("{HERE}{rest}")],
        _ => vec![word.replace('%', &folder)],
    };
    let names = sources.iter().filter_map(|source| source.file_stem()?.to_str());
    let (start_up, kernels): (Vec<_>, Vec<_>) =
        names.map(|name| (name, format!("-cp % {name}"))).partition(|&(name, _)| name == START_UP);
    let applications = APPLICATIONS.map(|(name, arguments)| (name, arguments.to_owned())).into();

    println!("| Program | refjvm | MB | `-Xint` 25 | MB | Zero 17 | JIT 25 |\n|---|---|---|---|---|---|---|");
    for (group, programs) in [("kernels", kernels), ("applications", applications), (START_UP, start_up)] {
        let mut ratios = Vec::new();
        for (name, arguments) in
            programs.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|one| one == name))
        {
            let arguments: Vec<String> = arguments.split(' ').flat_map(expand).collect();
            ratios.push(compare(name, &arguments.iter().map(String::as_str).collect::<Vec<_>>())?);
        }
        if ratios.len() > 1 {
            let mean =
                |at: usize| (ratios.iter().map(|ratios| ratios[at].ln()).sum::<f64>() / ratios.len() as f64).exp();
            println!(
                "| **Geometric mean of the {group}** | | | **{:.2}** | | {:.2} | {:.2} |",
                mean(0),
                mean(1),
                mean(2)
            );
        }
    }
    library::compare_workloads(&chosen)
}

/// Compiles the Java sources in the subdirectory `name` into `output_directory`, and returns their paths.
fn compile_sources(name: &str, output_directory: &str) -> Result<Vec<PathBuf>> {
    let mut sources: Vec<_> =
        std::fs::read_dir(format!("{HERE}/{name}"))?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    sources.sort();
    let mut javac = Command::new(test_jdks::home(17).join("bin/javac"));
    ensure!(javac.args(["-d", output_directory]).args(&sources).status()?.success(), "javac failed");
    Ok(sources)
}

/// Prints a row, and gives each other JVM's time as a multiple of refjvm's.
fn compare(name: &str, arguments: &[&str]) -> Result<[f64; 3]> {
    let runs = if name == START_UP { START_UP_RUNS } else { RUNS };
    let time = |runs, program: &Path, options: &[&str]| measure(runs, program, &[options, arguments].concat());
    let (home, java) = (test_jdks::home(25).display().to_string(), test_jdks::java(25));
    let ours = time(runs, Path::new(env!("CARGO_BIN_EXE_refjvm")), &["run", "--jdk", &home, "--like", "hotspot-25"])?;
    let theirs =
        [time(runs, &java, &["-Xint"])?, time(runs / RUNS, &test_jdks::java(17), &["-zero"])?, time(runs, &java, &[])?];
    let Measure { seconds, cpu_seconds, megabytes, stdout } = ours;
    ensure!(stdout == theirs[0].stdout, "{name} printed\n{stdout}\nwhere HotSpot printed\n{}", theirs[0].stdout);
    if cpu_seconds < 0.8 * seconds && name != START_UP {
        eprintln!("{name} had the processor for only {cpu_seconds:.2} s of {seconds:.2} s: is something else running?");
    }
    let ratios @ [interpreter, zero, compiler] = theirs.each_ref().map(|other| other.seconds / seconds);
    let their_megabytes = theirs[0].megabytes;
    println!(
        "| {name} | {seconds:.3} s | {megabytes:.0} | {interpreter:.2} | {their_megabytes:.0} | {zero:.2} | {compiler:.2} |"
    );
    Ok(ratios)
}
