//! Timing a whole process. It needs GNU time.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

pub struct Measure {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub megabytes: f64,
    pub stdout: String,
}

/// The quickest of several runs.
pub fn measure(runs: usize, program: &Path, arguments: &[&str]) -> Result<Measure> {
    let once = || -> Result<Measure> {
        let start = Instant::now();
        let output = Command::new("time").args(["-f", "%U %S %M"]).arg(program).args(arguments).output();
        let (output, seconds) = (output.context("this needs GNU time")?, start.elapsed().as_secs_f64());
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(!output.stdout.is_empty(), "{} printed nothing: {stderr}", program.display());
        let figures: Vec<f64> = stderr.lines().last().unwrap_or_default().split(' ').flat_map(str::parse).collect();
        let [user, system, kilobytes] = figures[..] else { anyhow::bail!("GNU time printed {stderr}") };
        Ok(Measure {
            seconds,
            cpu_seconds: user + system,
            megabytes: kilobytes / 1024.0,
            stdout: String::from_utf8(output.stdout)?,
        })
    };
    quickest((0..runs).map(|_| once()).collect::<Result<_>>()?)
}

pub fn quickest(runs: Vec<Measure>) -> Result<Measure> {
    runs.into_iter().min_by(|one, other| one.seconds.total_cmp(&other.seconds)).context("there is a run")
}
