//! Short workloads over the class library, timed by CPU time beside HotSpot 25's interpreter.

use std::path::Path;

use anyhow::{Result, ensure};
use refjvm::conformance::test_jdks;

use crate::measure::measure;
use crate::{RUNS, compile_sources};

/// Prints a row for each workload that `names` selects by `library`, its class or its full name. No names select all.
pub fn compare_workloads(names: &[String]) -> Result<()> {
    let directory = tempfile::tempdir()?;
    let class_path = directory.path().display().to_string();
    compile_sources("library", &class_path)?;
    let (home, java) = (test_jdks::home(25).display().to_string(), test_jdks::java(25));
    let listing = measure(1, &java, &["-cp", &class_path, "Library"])?.stdout;
    let is_selected = |workload: &&str| {
        let aliases = [Some("library"), Some(*workload), workload.split('.').next()];
        names.is_empty() || names.iter().any(|name| aliases.contains(&Some(name)))
    };

    let mut ratios = Vec::new();
    for workload in listing.lines().filter(is_selected) {
        if ratios.is_empty() {
            println!("\n| Workload | refjvm, CPU time | `-Xint` 25 |\n|---|---|---|");
        }
        let run_once = |program: &Path, options: &[&str]| {
            measure(1, program, &[options, &["-cp", &class_path, "Library", workload]].concat())
        };
        // The JVMs alternate, so that a change in the machine's load affects both.
        let (mut refjvm_seconds, mut hotspot_seconds) = (f64::MAX, f64::MAX);
        for _ in 0..RUNS {
            let actual = run_once(Path::new(env!("CARGO_BIN_EXE_refjvm")), &["run", "--jdk", &home])?;
            let expected = run_once(&java, &["-Xint"])?;
            ensure!(actual.stdout == expected.stdout, "{workload} printed {}, not {}", actual.stdout, expected.stdout);
            refjvm_seconds = refjvm_seconds.min(actual.cpu_seconds);
            hotspot_seconds = hotspot_seconds.min(expected.cpu_seconds);
        }
        let ratio = hotspot_seconds / refjvm_seconds;
        println!("| {workload} | {refjvm_seconds:.2} s | {ratio:.2} |");
        ratios.push(ratio);
    }
    if ratios.len() > 1 {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("| **Geometric mean of the library workloads** | | **{mean:.2}** |");
    }
    Ok(())
}
