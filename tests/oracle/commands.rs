//! `diff`, `shrink`, `judge`, `gen` and `report`, as a user runs them. Faulty JVMs are HotSpot behind a script.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use refjvm::conformance::campaign::Results;
use refjvm::conformance::test_jdks;
use serde_json::Value;
use tempfile::TempDir;

use crate::in_repository;

const REFJVM: &str = env!("CARGO_BIN_EXE_refjvm");

/// A working folder that holds `defaults.j`, and `java`, which is HotSpot 25.
pub struct Desk(TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Desk {
    pub fn new() -> Desk {
        let desk = Desk(TempDir::with_prefix("a desk ").unwrap());
        fs::copy(in_repository("examples/defaults.j"), desk.path("defaults.j")).unwrap();
        std::os::unix::fs::symlink(test_jdks::java(25), desk.path("java")).unwrap();
        desk
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).args(shlex::split(line).unwrap());
        command
    }

    pub fn run_program(&self, program: &str, line: &str) -> Ran {
        let output =
            self.command(program, line).output().unwrap_or_else(|error| panic!("{program}: {error}; run scripts/test"));
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code().unwrap(), stdout, stderr }
    }

    pub fn run(&self, line: &str, status: i32) -> Ran {
        let ran = self.run_program(REFJVM, line);
        assert_eq!(ran.status, status, "{line}\n{}{}", ran.stdout, ran.stderr);
        ran
    }

    /// A JVM, `sh mock.sh`, that runs `script` for a case that has the class `Both`.
    fn mock(&self, script: &str) {
        let java = test_jdks::java(25);
        fs::write(
            self.path("mock.sh"),
            format!("if [ -f classes/Both.class ]; then {script}; else exec '{}' \"$@\"; fi", java.display()),
        )
        .unwrap();
    }

    pub fn results(&self, out: &str) -> Results {
        Results::read(&self.path(out)).unwrap()
    }
}

fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let mut polls = (0..3000).inspect(|_| std::thread::sleep(Duration::from_millis(20)));
    assert!(polls.any(|_| holds()), "{what}");
}

fn is_running(pid_file: &Path) -> bool {
    let state =
        Command::new("ps").args(["-o", "stat=", "-p", fs::read_to_string(pid_file).unwrap().trim()]).output().unwrap();
    state.stdout.trim_ascii().first().is_some_and(|&letter| letter != b'Z')
}

#[test]
fn given_cases_get_a_verdict_each() {
    let desk = Desk::new();
    fs::copy(in_repository("conformance/cases/dispatch/default_methods.java"), desk.path("Case.java")).unwrap();
    desk.run("asm defaults.j --out folder", 0);
    let ran = desk.run("diff --jvm ./java defaults.j Case.java folder --json", 0);
    let lines: Vec<Value> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines[..3].iter().all(|line| line["verdict"] == "permitted"), "{}", ran.stdout);
    assert_eq!(
        ["cases", "permitted", "forbidden", "inconclusive", "findings"].map(|key| &lines[3][key]),
        [3, 3, 0, 0, 0]
    );
}

#[test]
fn judge_needs_no_jdk() {
    let desk = Desk::new();
    fs::write(desk.path("seen"), "left\n").unwrap();
    let judge = |line: &str| desk.command(REFJVM, line).env_clear().output().unwrap();
    let listed = judge("judge defaults.j");
    assert!(
        listed.status.success() && String::from_utf8_lossy(&listed.stdout).contains("IncompatibleClassChangeError")
    );
    let judged = judge("judge defaults.j --observed seen --json");
    assert_eq!(judged.status.code(), Some(1));
    assert_eq!(serde_json::from_slice::<Value>(&judged.stdout).unwrap()["rule"], "6.5/conflicting-defaults");
}

#[test]
fn a_jvm_without_its_verifier_is_caught_and_the_finding_stands_alone() {
    let desk = Desk::new();
    desk.run("diff --jvm './java -Xverify:none' --family verifier --count 8 --out out", 1);
    let finding = desk
        .results("out")
        .findings
        .into_iter()
        .find(|finding| finding.breach.expected[0] == "java.lang.VerifyError")
        .unwrap();
    assert!(finding.size.classes == 1 && finding.size.instructions <= 25, "{:?}", finding.size);
    let folder = format!("out/{}", finding.folder());
    assert_eq!(desk.run_program("./java", &format!("-cp {folder}/classes Main")).stdout, "java.lang.VerifyError\n");
    desk.run(&format!("diff --jvm ./java {folder}/case.j"), 0);
    assert!(fs::read_to_string(desk.path(&folder).join("README.md")).unwrap().contains(&finding.command));
    assert!(fs::read_to_string(desk.path("out/junit.xml")).unwrap().contains("<failure"));
}

#[test]
fn a_known_departure_fails_only_under_strict() {
    let desk = Desk::new();
    fs::copy(in_repository("conformance/departures/special-selects-early.j"), desk.path("known.j")).unwrap();
    assert!(desk.run("diff --jvm ./java known.j --no-shrink", 0).stdout.contains("special-selects-early"));
    desk.run("diff --jvm ./java known.j --no-shrink --strict", 1);
    desk.run("shrink known.j --jvm ./java --out small", 1);
    assert_eq!(desk.results("small").findings[0].size.classes, 1);
}

#[test]
fn a_crash_and_a_hang_are_findings_and_leave_no_process() {
    let desk = Desk::new();
    let pid = desk.path("pid");
    for (script, symptom) in [("kill -s SEGV $$", "crash"), ("wait", "hang")] {
        desk.mock(&format!("sleep 600 & echo $! > '{}'; {script}", pid.display()));
        desk.run(&format!("diff --jvm 'sh mock.sh' defaults.j --timeout 3s --no-shrink --out {symptom}"), 1);
        assert_eq!(desk.results(symptom).findings[0].breach.cause.symptom, symptom);
        wait_until("the subject's child is gone", || !is_running(&pid));
    }
    fs::remove_file(&pid).unwrap();
    let mut diff = desk.command(REFJVM, "diff --jvm 'sh mock.sh' defaults.j --timeout 600s").spawn().unwrap();
    wait_until("the subject starts", || fs::read(&pid).is_ok_and(|bytes| !bytes.is_empty()));
    diff.kill().and_then(|()| diff.wait()).unwrap();
    wait_until("the subject goes when refjvm is killed", || !is_running(&pid));
}

#[test]
fn a_subjects_output_stays_text() {
    let desk = Desk::new();
    desk.mock(r"printf '<b>\033[2J```\n'");
    let ran = desk.run("diff --jvm 'sh mock.sh' defaults.j --no-shrink --out out", 1);
    desk.run("report out --out page.html", 1);
    assert!(!ran.stdout.contains('\x1b'));
    for file in ["page.html", "out/junit.xml"] {
        let text = fs::read_to_string(desk.path(file)).unwrap();
        assert!(text.contains("&lt;b&gt;") && !text.contains(['\x1b']) && !text.contains("<b>"), "{text}");
    }
}

#[test]
fn what_is_not_a_jvm_or_a_case_is_reported_as_that() {
    let desk = Desk::new();
    fs::write(desk.path("bad.j"), ".class Main\n.bogus").unwrap();
    for (line, message) in [
        ("diff --jvm true", "is not a working JVM"),
        ("diff --jvm ./absent", "cannot start"),
        ("diff --verifier true", "has no {}"),
        ("diff --verifier 'true {}'", "is not a working verifier"),
        ("diff --jvm ./java bad.j", "bad.j:2:1"),
        ("diff --jvm ./java --shard 0/2", "from 1 to N"),
        ("judge .", "has no class Main"),
    ] {
        assert!(desk.run(line, 2).stderr.contains(message), "{line}");
    }
}

#[test]
fn a_verifier_that_checks_only_the_magic_number_is_caught() {
    let desk = Desk::new();
    fs::write(desk.path("magic.sh"), "od -An -tx1 -N4 \"$1\" | tr -d ' ' | grep -q cafebabe").unwrap();
    desk.run(
        &format!(
            "diff --jdk '{}' --verifier 'sh magic.sh {{}}' --count 12 --no-shrink --out out",
            test_jdks::home(25).display()
        ),
        1,
    );
    let results = desk.results("out");
    assert!(
        results.total().permitted > 0
            && results.findings.iter().all(|finding| finding.breach.cause.symptom == "no error")
    );
}

#[test]
fn out_never_replaces_what_refjvm_did_not_write() {
    let desk = Desk::new();
    fs::create_dir(desk.path("out")).unwrap();
    for (file, line) in
        [("out/results.json", "diff --jvm ./java defaults.j --out out"), ("out/run.sh", "gen --count 1 --out out")]
    {
        fs::write(desk.path(file), "mine").unwrap();
        desk.run(line, 2);
        assert_eq!(fs::read_to_string(desk.path(file)).unwrap(), "mine");
    }
    let escaping = fs::read_to_string(desk.path("defaults.j")).unwrap() + ".class X\n.file \"../../escaped\"\n";
    fs::write(desk.path("escaping.j"), escaping).unwrap();
    assert!(desk.run("diff --jvm ./java escaping.j", 2).stderr.contains("escaped"));
}

#[test]
fn a_killed_run_resumes_and_shards_add_up_to_the_whole() {
    let desk = Desk::new();
    let plan = "diff --jvm ./java --family format --count 600 --no-shrink -j 1";
    desk.run(&format!("{plan} --out whole"), 0);
    let whole = desk.results("whole");
    let causes = |results: &Results| {
        results.findings.iter().map(|finding| (finding.name.clone(), finding.cases)).collect::<Vec<_>>()
    };

    let mut killed = desk.command(REFJVM, &format!("{plan} --out killed")).stdout(Stdio::null()).spawn().unwrap();
    wait_until("it saves some results", || Results::read(&desk.path("killed")).is_ok_and(|results| results.done > 0));
    killed.kill().and_then(|()| killed.wait()).unwrap();
    assert!(desk.run(&format!("{plan} --out killed"), 0).stderr.contains("resuming"));
    assert_eq!((desk.results("killed").total(), causes(&desk.results("killed"))), (whole.total(), causes(&whole)));
    desk.run("diff --jvm ./java defaults.j --out killed", 2);

    let shards = desk
        .run_program("parallel", &format!("--will-cite -q '{REFJVM}' {plan} --shard {{}}/2 --out shard-{{}} ::: 1 2"));
    assert_eq!(shards.status, 0, "{}", shards.stderr);
    let merged: Value =
        serde_json::from_str(&desk.run("report shard-1 shard-2 shard-2 --out all.html --json", 0).stdout).unwrap();
    assert_eq!(
        [&merged["cases"], &merged["forbidden"], &merged["findings"]],
        [600, whole.total().forbidden, whole.findings.len() as u64]
    );
}

#[test]
fn a_suite_runs_without_refjvm_and_tells_a_sound_jvm_from_a_faulty_one() {
    let desk = Desk::new();
    assert!(
        desk.command(REFJVM, "gen --family verifier --count 8 --seed 1 --out suite")
            .env_clear()
            .status()
            .unwrap()
            .success()
    );
    let index: Value = serde_json::from_slice(&fs::read(desk.path("suite/index.json")).unwrap()).unwrap();
    assert_eq!(index["cases"].as_array().unwrap().len(), 8);
    let failures =
        |java: &str| desk.run_program("sh", &format!("suite/run.sh {java}")).stdout.matches("FAILED").count();
    assert_eq!(failures(&format!("'{REFJVM}' run --jdk '{}'", test_jdks::home(25).display())), 0);
    assert!(failures("./java -Xverify:none") >= 3);
}
