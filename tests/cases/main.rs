//! Each javac case of `conformance/cases` as named tests: `hotspot-25::exit/halt` checks the record against a live
//! HotSpot, and `fast-25::exit/halt` checks one of refjvm's engines, on the same JDK, against the record.
//! The `engines` tests compare the two engines with each other, and the `verdict` tests judge HotSpot.
//!
//! With `RECORD=1`, the `hotspot-25` tests write the records.

mod configurations;
mod engines;

use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use libtest_mimic::{Arguments, Failed, Trial};
use pretty_assertions::StrComparison;
use refjvm::conformance::generate::Family;
use refjvm::conformance::jvm::{CommandLine, Launcher};
use refjvm::conformance::recorded::Recorded;
use refjvm::conformance::{Case, Jvm, Observation, javac, test_jdks};
use refjvm::sources::Jdk;

const RELEASES: [u16; 2] = [17, 25];
type Check = fn(u16, &Recorded, &Case) -> Result<(), Failed>;
/// The checked engine is slow, so each of its two checks takes one release.
const CHECKS: [(&str, &[u16], Check); 4] = [
    ("hotspot", &RELEASES, on_hotspot),
    ("fast", &RELEASES, |release, record, case| on_refjvm("fast", release, record, case)),
    ("checked", &[25], |release, record, case| on_refjvm("checked", release, record, case)),
    ("engines", &[17], |release, _, case| {
        engines::compare(case, Some(&Jdk::open(&test_jdks::home(release))?), Some(1))
    }),
];

fn main() {
    let all = Recorded::all_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance/cases")).unwrap();
    let mut trials = Vec::new();
    for release in RELEASES {
        let records: Vec<Recorded> = all.iter().filter(|record| record.header.release <= release).cloned().collect();
        let sources = records.clone();
        let cases = Arc::new(LazyLock::new(move || compile(release, &sources)));
        for (index, record) in records.into_iter().enumerate() {
            for configuration in configurations::list_configurations(release, index) {
                let (cases, name) = (Arc::clone(&cases), configurations::CONFIGURATIONS[configuration].0);
                // HotSpot's compilers omit this case's IncompatibleClassChangeError, so the forbidden verdict is right.
                if (name, record.name.as_str()) == ("xcomp", "rules/interface_field") {
                    continue;
                }
                trials.push(Trial::test(format!("verdict-{release}-{name}::{}", record.name), move || {
                    configurations::check_verdict(release, configuration, &cases.as_ref().as_ref()?[index])
                }));
            }
            for (jvm, _, check) in CHECKS.into_iter().filter(|(_, releases, _)| releases.contains(&release)) {
                let (cases, record) = (Arc::clone(&cases), record.clone());
                trials.push(Trial::test(format!("{jvm}-{release}::{}", record.name), move || {
                    check(release, &record, &cases.as_ref().as_ref()?[index])
                }));
            }
        }
    }
    for family in Family::ALL {
        trials.push(Trial::test(format!("engines::{}", family.name()), move || engines::compare_generated(family)));
    }
    trials.push(Trial::test("engines::halt_while_linking", engines::nothing_runs_after_a_halt_while_linking));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn compile(release: u16, records: &[Recorded]) -> Result<Vec<Case>, String> {
    let sources: Vec<&Path> = records.iter().map(|record| record.source.as_path()).collect();
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("javac");
    javac::compile_each(&test_jdks::home(release), &sources, &cache).map_err(|error| error.to_string())
}

fn on_hotspot(release: u16, record: &Recorded, case: &Case) -> Result<(), Failed> {
    let observed = launch(CommandLine::of(&test_jdks::java(release)), case)?;
    if release == 25 && std::env::var_os("RECORD").is_some() {
        record.record(&observed)?;
    }
    compare(record, &observed)
}

fn on_refjvm(engine: &str, release: u16, record: &Recorded, case: &Case) -> Result<(), Failed> {
    let jdk = test_jdks::home(release).display().to_string();
    let command =
        CommandLine::of(Path::new(env!("CARGO_BIN_EXE_refjvm"))).with(["run", "--engine", engine, "--jdk", &jdk]);
    compare(record, &launch(command, case)?)
}

fn launch(command: CommandLine, case: &Case) -> Result<Observation, Failed> {
    Ok(Launcher { command, time_limit: Duration::from_secs(300) }.run(case)?)
}

fn compare(record: &Recorded, observed: &Observation) -> Result<(), Failed> {
    let expected = record.expected()?;
    if expected == *observed {
        return Ok(());
    }
    let show = |run: &Observation| format!("{}[{}]\n", String::from_utf8_lossy(&run.stdout), run.ending);
    let difference = StrComparison::new(&show(&expected), &show(observed)).to_string();
    Err(format!("the record is on the left\n{difference}\n{}", observed.stderr).into())
}
