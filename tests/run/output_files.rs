//! No command replaces a file that it did not write, hides a failed write, or prints a control character in JSON.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, Output};

use pretty_assertions::assert_eq;
use tempfile::TempDir;

const CASE: &str = ".class public super Main\n.method public static main([Ljava/lang/String;)V\n\
    getstatic java/lang/System/out Ljava/io/PrintStream;\nldc \"a\\u007f\\u009b\\u202e\"\n\
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V\nreturn\n.end method\n";

/// Returns a directory that holds [`CASE`] as `case.j`.
fn create_directory() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("case.j"), CASE).unwrap();
    directory
}

/// Returns a command that finds no JDK unless `directory/bin` holds one.
fn create_command(directory: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_refjvm"));
    command.args(line.split(' ')).current_dir(directory).env_remove("JAVA_HOME").env("PATH", directory.join("bin"));
    command
}

fn assert_status(output: &Output, status: i32, message: &str) {
    assert_eq!(output.status.code(), Some(status), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{output:?}");
}

#[test]
fn a_trace_page_replaces_only_a_trace_page() {
    let directory = create_directory();
    let run = |line| create_command(directory.path(), line).output().unwrap();
    assert_status(&run("run --html case.j case.j"), 2, "refjvm did not write it");
    assert_eq!(fs::read_to_string(directory.path().join("case.j")).unwrap(), CASE);
    for line in ["run --html trace.html case.j", "run --html trace.html --trace init case.j"] {
        assert_status(&run(line), 0, "");
    }
    assert_status(&run("run --html /dev/full case.j"), 2, "cannot write the trace");
}

#[test]
fn asm_replaces_only_its_own_class_files() {
    let directory = create_directory();
    let run = |line| create_command(directory.path(), line).output().unwrap();
    let read_file = |name| fs::read(directory.path().join(name)).unwrap();
    fs::write(directory.path().join("two.j"), ".class super Extra\n.class super Main\n").unwrap();
    assert_status(&run("asm case.j --out own"), 0, "");
    fs::create_dir(directory.path().join("other")).unwrap();
    fs::write(directory.path().join("other/Main.class"), read_file("own/Main.class")).unwrap();

    // A file that already has the right contents needs no replacing.
    assert_status(&run("asm case.j --out other"), 0, "");
    assert_status(&run("asm two.j --out other"), 2, "refjvm did not write it");
    assert_eq!(read_file("other/Main.class"), read_file("own/Main.class"));
    assert!(!directory.path().join("other/Extra.class").exists());

    assert_status(&run("asm two.j --out own"), 0, "");
    assert_ne!(read_file("other/Main.class"), read_file("own/Main.class"));

    fs::remove_file(directory.path().join("own/Main.class")).unwrap();
    symlink("../outside", directory.path().join("own/Main.class")).unwrap();
    assert_status(&run("asm case.j --out own"), 0, "");
    assert!(!directory.path().join("outside").exists());
}

#[test]
fn a_failed_write_to_a_standard_stream_is_an_error() {
    let directory = create_directory();
    let open_full_device = || File::options().write(true).open("/dev/full").unwrap();
    for line in [
        "--help",
        "--version",
        "run -help",
        "completions bash",
        "explain iadd",
        "list case.j",
        "dis case.j",
        "--json asm case.j --out classes",
        "judge case.j",
        "run --json --trace load case.j",
    ] {
        let output = create_command(directory.path(), line).stdout(open_full_device()).output().unwrap();
        assert_status(&output, 2, "cannot write to standard output");
    }
    let read_only_file = File::open(directory.path().join("case.j")).unwrap();
    let output = create_command(directory.path(), "dis case.j").stdout(read_only_file).output().unwrap();
    assert_status(&output, 2, "cannot write to standard output");
    let mut command = create_command(directory.path(), "run --trace load case.j");
    assert_status(&command.stderr(open_full_device()).output().unwrap(), 2, "");
}

#[test]
fn json_escapes_every_control_character() {
    let directory = create_directory();
    let name = "a\u{7f}\u{9b}\u{202e}";
    fs::write(directory.path().join(format!("{name}.j")), CASE).unwrap();
    for (line, field) in [
        (format!("--json dis {name}.j"), "source"),
        (format!("--json list {name}.j"), "source"),
        ("run --json --trace init case.j".into(), "text"),
    ] {
        let stdout = String::from_utf8(create_command(directory.path(), &line).output().unwrap().stdout).unwrap();
        assert!(!stdout.contains(['\u{7f}', '\u{9b}', '\u{202e}']), "{stdout:?}");
        let mut objects = stdout.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        assert!(objects.any(|object| object[field].as_str().unwrap().contains(name)), "{stdout:?}");
    }
}

#[test]
fn an_unusable_jdk_stops_only_the_commands_that_need_one() {
    let directory = create_directory();
    let empty_case =
        ".class public super Main\n.method public static main([Ljava/lang/String;)V\nreturn\n.end method\n";
    fs::write(directory.path().join("empty.j"), empty_case).unwrap();
    fs::create_dir(directory.path().join("bin")).unwrap();
    fs::write(directory.path().join("bin/java"), "").unwrap();
    fs::write(directory.path().join("release"), "JAVA_VERSION=\"11.0.2\"\n").unwrap();
    let run = |line| create_command(directory.path(), line).output().unwrap();
    for line in ["dis case.j", "list case.j", "asm case.j --out classes", "run empty.j", "judge empty.j"] {
        assert_status(&run(line), 0, "");
    }
    for line in ["natives", "run Main", "--jdk . dis case.j"] {
        assert_status(&run(line), 2, "is Java 11.0.2, which is not supported");
    }
}
