//! The CPU time of a verdict on a JDK, as a multiple of that of `refjvm run`.
//!
//! `judge` is the whole process, with `--jdk`. `library` is `Oracle::judge_for` with HotSpot's profile, which also searches
//! the known departures. The forbidden run is HotSpot's with its last line changed, so that the reference runs to the end.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Result, ensure};
use refjvm::conformance::jvm::{CommandLine, Launcher};
use refjvm::conformance::{Case, Jvm, Observation, Profile, Reference, Verdict, test_jdks};
use refjvm::oracle::Oracle;
use refjvm::sources::Jdk;

const RUN_COUNT: usize = 3;
/// Paths in the repository. The short programs are mostly start-up, and the long ones mostly execution.
const PROGRAMS: [&str; 7] = [
    "conformance/cases/compiling/control.java",
    "conformance/cases/library/big_numbers.java",
    "conformance/cases/library/records.java",
    "conformance/cases/library/regex.java",
    "benches/engine/kernels/Maps.java",
    "benches/engine/kernels/Streams.java",
    "benches/engine/kernels/Strings.java",
];

/// As in the `refjvm` command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<()> {
    let home = test_jdks::home(25);
    let mut launcher = Launcher {
        command: CommandLine::of(&test_jdks::java(25)).with(["-Dstdout.encoding=UTF-8"]),
        time_limit: Duration::from_secs(60),
    };
    let profile = Profile::probe(&launcher)?;
    let oracle = Oracle { jdk: Some(Jdk::open(&home)?), ..Oracle::default() };
    println!(
        "| Program | `run` | Permitted: `judge` | library | Forbidden: `judge` | library |\n|---|---|---|---|---|---|"
    );
    for program in PROGRAMS {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(program);
        let directory = tempfile::tempdir()?;
        let case = compile_case(&home, &source, directory.path())?;
        let permitted = launcher.run(&case)?;
        let mut forbidden = permitted.clone();
        forbidden.stdout.insert(forbidden.stdout.len() - 1, b'0');

        let run_refjvm = |arguments: &[&str]| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_refjvm"));
            command.arg("--jdk").arg(&home).args(arguments).current_dir(&directory).stdout(Stdio::null());
            Ok(command.status()?.code())
        };
        let run_time = measure_cpu_time(|| run_refjvm(&["run", "-cp", "classes", case.get_main_class()]).map(drop))?;
        print!("| {} | {:.0} ms |", source.file_stem().unwrap_or_default().display(), run_time * 1000.0);
        for (observed, expected_status) in [(&permitted, 0), (&forbidden, 1)] {
            std::fs::write(directory.path().join("out.txt"), &observed.stdout)?;
            let command_time = measure_cpu_time(|| {
                let status = run_refjvm(&["judge", "classes", "--observed", "out.txt"])?;
                ensure!(status == Some(expected_status), "judge exits with {status:?} on {program}");
                Ok(())
            })?;
            let library_time = measure_cpu_time(|| check_verdict(&oracle, &case, observed, &profile, expected_status))?;
            print!(" {:.1} | {:.1} |", command_time / run_time, library_time / run_time);
        }
        println!();
    }
    Ok(())
}

/// Compiles `source` into `classes` under `directory`.
fn compile_case(home: &Path, source: &Path, directory: &Path) -> Result<Case> {
    let classes: PathBuf = directory.join("classes");
    ensure!(Command::new(home.join("bin/javac")).arg("-d").arg(&classes).arg(source).status()?.success());
    let case = Case::from_folder(&classes)?;
    let main_class =
        source.file_stem().map(|stem| stem.display().to_string()).filter(|_| !case.classes.contains_key("Main"));
    Ok(Case { main_class, ..case })
}

fn check_verdict(oracle: &Oracle, case: &Case, observed: &Observation, profile: &Profile, status: i32) -> Result<()> {
    let verdict = oracle.judge_for(case, observed, profile);
    ensure!(if status == 0 { verdict == Verdict::Permitted } else { verdict.breach().is_some() }, "{verdict}");
    Ok(())
}

/// Returns the least CPU time, in seconds, that `work` takes in this process and its children.
fn measure_cpu_time(mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    let mut measure_once = || {
        let before = get_cpu_time();
        work().map(|()| get_cpu_time() - before)
    };
    (0..RUN_COUNT).try_fold(f64::INFINITY, |least, _| Ok(least.min(measure_once()?)))
}

#[allow(unsafe_code)]
fn get_cpu_time() -> f64 {
    let get_usage = |who| {
        // SAFETY: `rusage` is plain data, for which all zeros are valid, and the pointer is to a live value.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(who, &raw mut usage);
            usage
        };
        [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum::<f64>()
    };
    get_usage(libc::RUSAGE_SELF) + get_usage(libc::RUSAGE_CHILDREN)
}
