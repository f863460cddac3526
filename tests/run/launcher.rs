//! The options of `refjvm run`, and the ways in which a run ends. Where `java` takes the same options, it is the judge.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use pretty_assertions::assert_eq;
use refjvm::conformance::test_jdks;

const RELEASE: u16 = 25;

/// A folder, with a space in its name, that holds `Probe` as a class file, in jars and in a module.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("launcher files");
    let _ = fs::remove_dir_all(&folder);
    for (name, text) in [
        ("Probe.java", include_str!("Probe.java")),
        ("module-info.java", "module probes { requires java.management; requires jdk.unsupported; }"),
        (
            "manifest",
            "Main-Class: probes.Probe\nClass-Path: lib/other.jar\nAdd-Opens: java.base/java.lang\nMulti-Release: true\n",
        ),
        ("old/resource", "old"),
        ("old/META-INF/versions/21/resource", "new"),
        ("extra/other", "other"),
        ("words", "-cp classes # comment\n'-Da=b c' -Dd=\"e\\tf \\\n   g\"h -Di=j\\k\nprobes.Probe properties a d\n"),
        (
            "saved",
            "\u{feff}-cp classes # comment\r\n'-Da=b c' -Dd=\"e\\tf \\\r\n   g\"h -Di=j\\k\r\nprobes.Probe properties a d",
        ),
    ] {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    }
    for line in [
        "javac -nowarn -d classes Probe.java module-info.java",
        "jar cf lib/other.jar -C extra other",
        "jar cfm app.jar manifest -C classes probes -C old .",
    ] {
        let (tool, words) = line.split_once(' ').unwrap();
        let output = Command::new(test_jdks::home(RELEASE).join("bin").join(tool))
            .args(words.split(' '))
            .current_dir(&folder)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    folder
});

fn refjvm(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_refjvm"));
    command.args(["run", "--jdk"]).arg(test_jdks::home(RELEASE)).args(line.split(' ')).current_dir(&*FOLDER);
    command
}

fn observed(Output { status, stdout, .. }: &Output) -> (Option<i32>, String) {
    (status.code(), String::from_utf8_lossy(stdout).into_owned())
}

#[test]
fn options_mean_what_they_mean_to_java() {
    for (line, status) in [
        ("@words i @@ @words", 0),
        (
            "-cp lib/*:classes:missing/* -Da -Db=1 -Db=2=3 probes.Probe properties java.class.path a b sun.java.command",
            0,
        ),
        ("-jar -Xint app.jar resources resource other", 0),
        ("-jar app.jar opens", 0),
        (
            "--class-path=classes --add-opens java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED probes.Probe opens",
            0,
        ),
        ("-p classes --add-modules java.sql -m probes/probes.Probe modules", 0),
        ("-cp classes -ea -da:probes... probes.Probe assertions", 0),
        ("-cp classes -ea:probes.Probe -Xss2m -Xmx64m -XX:+UseSerialGC probes.Probe assertions", 0),
        ("-cp classes probes.Absent", 1),
        ("-jar lib/other.jar", 1),
        ("-p classes -m absent/absent.Main", 1),
    ] {
        let theirs =
            Command::new(test_jdks::java(RELEASE)).args(line.split(' ')).current_dir(&*FOLDER).output().unwrap();
        assert_eq!(theirs.status.code(), Some(status), "{line}: {theirs:?}");
        let ours = refjvm(line).output().unwrap();
        assert_eq!(observed(&ours), observed(&theirs), "{line}: {ours:?}");
    }
}

#[test]
fn an_argument_file_may_have_a_byte_order_mark_and_crlf() {
    assert_eq!(observed(&refjvm("@saved i").output().unwrap()), observed(&refjvm("@words i").output().unwrap()));
}

#[test]
fn a_case_finds_its_classes_as_resources() {
    let case = Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance/cases/rules/loaders.java");
    let output = refjvm("-cp classes").arg(&case).output().unwrap();
    assert_eq!(observed(&output), (Some(0), fs::read_to_string(case.with_extension("out")).unwrap()));
}

#[test]
fn what_cannot_go_on_says_why() {
    for (line, status, reason) in [
        ("-Xmx1z Main", 2, "1z is not a size"),
        ("--unheard-of Main", 2, "unknown option --unheard-of"),
        ("-cp", 2, "-cp needs a value"),
        ("@absent", 2, "cannot read the argument file absent"),
        ("-javaagent:agent.jar Main", 2, "agents are not supported"),
        ("-cp classes probes.Probe wild", 2, "wild access through Unsafe"),
        ("-cp classes probes.Probe truncated", 1, "InternalError"),
        ("-cp classes probes.Probe deadlock", 2, "awaits the monitor of java.lang.Object"),
        ("-cp classes probes.Probe library", 1, "does not support JNI"),
        ("-cp classes probes.Probe linker", 1, "does not support native linker"),
    ] {
        let output = refjvm(line).output().unwrap();
        assert!(
            output.status.code() == Some(status) && String::from_utf8_lossy(&output.stderr).contains(reason),
            "{line}: {output:?}"
        );
    }
}

#[test]
fn a_request_to_terminate_runs_the_shutdown_hooks() {
    let mut child = refjvm("-cp classes probes.Probe hook").stdout(Stdio::piped()).spawn().unwrap();
    let (mut output, mut text) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    output.read_line(&mut text).unwrap();
    rustix::process::kill_process(rustix::process::Pid::from_child(&child), rustix::process::Signal::TERM).unwrap();
    output.read_to_string(&mut text).unwrap();
    assert_eq!((child.wait().unwrap().code(), text.as_str()), (Some(143), "ready\nhook\n"));
}

#[test]
fn a_seed_picks_the_schedule() {
    let order = |seed| observed(&refjvm(&format!("--seed {seed} -cp classes probes.Probe race")).output().unwrap());
    assert_eq!(order(1), order(1));
    assert_ne!(order(1), order(2));
}

#[test]
fn standard_input_may_be_a_socket() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let theirs = std::os::fd::OwnedFd::from(std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap());
    assert!(refjvm("-cp classes probes.Probe inherited hello").stdin(theirs).status().unwrap().success());
    assert_eq!(std::io::read_to_string(listener.accept().unwrap().0).unwrap(), "hello");
}
