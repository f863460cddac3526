//! Someone else's verifier or JVM against the oracle.
//!
//! A forbidden answer is a panic, which makes libFuzzer stop and keep the input. If `FINDINGS` names a folder, the
//! first case of each cause is written there instead and fuzzing goes on. HotSpot's known departures are passed over.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;
use std::{env, fs};

use refjvm::conformance::generate::mutants::linking;
use refjvm::conformance::jvm::CommandLine;
use refjvm::conformance::subject::{Examiner, Route, Subject};
use refjvm::conformance::verdict::Cause;
use refjvm::conformance::{Case, Reference, Verdict};
use refjvm::oracle::Oracle;

use crate::{JDK, inputs};

const TIME_LIMIT: Duration = Duration::from_secs(20);

static ORACLE: LazyLock<Oracle> = LazyLock::new(|| Oracle { jdk: Some(JDK.clone()), ..Oracle::default() });

/// `VERIFIER` or `JVM`, as `refjvm diff` takes them. The default is the JDK's own `java`.
static SUBJECT: LazyLock<Subject> = LazyLock::new(|| {
    let subject = match (env::var("VERIFIER"), env::var("JVM")) {
        (Ok(command), _) => command.parse().and_then(|command| Subject::verifier(command, TIME_LIMIT)),
        (_, Ok(command)) => command.parse().and_then(|command| Subject::jvm(command, TIME_LIMIT, true)),
        _ => Subject::jvm(CommandLine::of(&JDK.program("java")), TIME_LIMIT, true),
    };
    subject.unwrap_or_else(|error| panic!("{error}"))
});

static EXAMINER: LazyLock<Mutex<Examiner>> = LazyLock::new(|| Mutex::new(Examiner::new(&SUBJECT, &*ORACLE)));

/// Judges a verifier in this process, which has or has not `accepted` the class file `bytes`.
pub fn judge_verifier(bytes: &[u8], accepted: bool) {
    report(&ORACLE.judge_verifier(bytes, accepted), &alone(bytes));
}

/// Judges the command in `VERIFIER` or `JVM`. It is not isolated, so a class file from the fuzzer is only linked, and
/// only the generators' code is run.
pub fn judge_command(input: &[u8]) {
    let case = match (&*SUBJECT, input) {
        (Subject::Verifier(_), [0xca, 0xfe, ..]) => Some(alone(input)),
        (Subject::Jvm { .. }, [0xca, 0xfe, ..]) => linking(input),
        _ => Some(inputs::of_a_family(input)),
    };
    let Some(case) = case else { return };
    let mut examiner = EXAMINER.lock().expect("a panic ends the process");
    let mut examine = |route| examiner.examine(&case, route).unwrap_or_else(|error| panic!("{error}")).verdict;
    // A JVM that has run other cases may be wrong only for that reason.
    if is_news(&examine(Route::Quickest)) {
        report(&examine(Route::OwnLaunch), &case);
    }
}

/// A class file under its own name, if that can be a file's.
fn alone(bytes: &[u8]) -> Case {
    let is_word = |part: &str| (1..100).contains(&part.len()) && part.chars().all(|c| c.is_alphanumeric() || c == '$');
    let is_plain = |name: &String| name.len() < 1000 && name.split('/').all(is_word);
    let name = inputs::class_files(bytes).next().map(|(name, _)| name).filter(is_plain).unwrap_or("T".into());
    Case { classes: [(name, bytes.to_vec())].into(), ..Case::default() }
}

static KNOWN: Mutex<BTreeSet<Cause>> = Mutex::new(BTreeSet::new());

fn is_news(verdict: &Verdict) -> bool {
    let known = KNOWN.lock().expect("a panic ends the process");
    verdict.breach().is_some_and(|breach| breach.cause.departure.is_none() && !known.contains(&breach.cause))
}

fn report(verdict: &Verdict, case: &Case) {
    let Some(breach) = verdict.breach().filter(|_| is_news(verdict)) else { return };
    let Some(findings) = env::var_os("FINDINGS").map(PathBuf::from) else { panic!("{verdict}\n{}", case.to_text()) };
    KNOWN.lock().expect("a panic ends the process").insert(breach.cause.clone());
    let Cause { rule, instruction, symptom, .. } = &breach.cause;
    let name = [rule, symptom].into_iter().chain(instruction).cloned().collect::<Vec<_>>().join("-");
    let folder = findings.join(name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-"));
    fs::create_dir_all(&folder)
        .and_then(|()| case.write_to(&folder.join("classes")))
        .and_then(|()| fs::write(folder.join("verdict.txt"), format!("{verdict}\n")))
        .unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    eprintln!("finding: {}", folder.display());
}
