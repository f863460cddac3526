//! `asm`, `dis` and `list` as whole processes.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use pretty_assertions::assert_eq;
use refjvm::conformance::test_jdks;

pub fn refjvm(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_refjvm"));
    command.current_dir(folder).env("JAVA_HOME", test_jdks::home(25)).args(arguments);
    command
}

/// The exit status, standard output and standard error.
pub fn outcome(mut command: Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

/// Assembles `text`, disassembles and assembles that, and gives what HotSpot prints for `Main`.
pub fn run_on_hotspot(text: &str) -> String {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    fs::write(folder.join("a case.j"), text).unwrap();
    assert_eq!(outcome(refjvm(folder, &["asm", "a case.j", "--out", "first"])), (0, String::new(), String::new()));
    fs::write(folder.join("again.j"), outcome(refjvm(folder, &["dis", "first"])).1).unwrap();
    assert_eq!(outcome(refjvm(folder, &["asm", "again.j", "--out", "second"])).0, 0);
    assert_eq!(fs::read(folder.join("first/Main.class")).unwrap(), fs::read(folder.join("second/Main.class")).unwrap());
    let mut java = Command::new(test_jdks::java(25));
    java.current_dir(folder).args(["-cp", "second", "Main"]);
    let (status, stdout, stderr) = outcome(java);
    assert_eq!((status, stderr.as_str()), (0, ""));
    stdout
}

#[test]
fn hotspot_runs_what_asm_writes() {
    let expected = "tab\tA\n-1 2.0 1.0E300 NaN 5\nclass java.lang.ArrayIndexOutOfBoundsException\n";
    assert_eq!(run_on_hotspot(include_str!("everything.j")), expected);
}

#[test]
fn asm_writes_nothing_after_a_mistake_and_nothing_outside_its_folder() {
    let scratch = tempfile::tempdir().unwrap();
    for (text, expected) in [
        (".class A\n.class B\n.supper A", "--> bad.j:3:1"),
        (".class A\n.class A", "A is defined twice"),
        (".class \"../Escape\\u001b\"", "cannot be a file's path"),
    ] {
        fs::write(scratch.path().join("bad.j"), text).unwrap();
        let (status, _, stderr) = outcome(refjvm(scratch.path(), &["asm", "bad.j", "--out", "out"]));
        assert!(status == 2 && stderr.contains(expected) && !stderr.contains('\x1b'), "{stderr}");
        assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 1);
    }
}

#[test]
fn an_unreadable_input_is_reported_and_the_rest_are_still_printed() {
    let object = "jrt:/java.base/java/lang/Object.class";
    let (status, stdout, stderr) = outcome(refjvm(Path::new("."), &["--json", "dis", "absent.jar", object]));
    let line: serde_json::Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!((status, line["source"].as_str(), line["class"].as_str()), (2, Some(object), Some("java.lang.Object")));
    assert!(stderr.starts_with("error: absent.jar: No such file"), "{stderr}");
}

#[test]
fn the_jdk_is_found_by_option_then_java_home_then_path() {
    let version = |option: Option<u16>, java_home: Option<u16>, path: Option<u16>| {
        let mut command = refjvm(Path::new("."), &["dis", "jrt:/java.base/java/lang/Void.class"]);
        command.args(option.into_iter().flat_map(|release| ["--jdk".into(), test_jdks::home(release)]));
        command.env("JAVA_HOME", java_home.map_or_default(test_jdks::home));
        command.env("PATH", path.map_or_default(|release| test_jdks::home(release).join("bin")));
        let (_, stdout, stderr) = outcome(command);
        stdout.lines().nth(1).unwrap_or(stderr.trim()).to_owned()
    };
    assert_eq!(version(Some(17), Some(25), Some(25)), ".version 61 0");
    assert_eq!(version(None, Some(25), Some(17)), ".version 69 0");
    assert_eq!(version(None, None, Some(17)), ".version 61 0");
    assert!(version(None, None, None).ends_with("no JDK was found; pass one with --jdk or set JAVA_HOME"));
}

#[test]
fn a_closed_pipe_is_quiet() {
    let mut child =
        refjvm(Path::new("."), &["dis", "jrt:"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn hotspot_accepts_computed_frames_that_merge_classes_of_the_file_and_of_the_jdk() {
    let choose = |first: &str, second: &str, call: &str, n: u8| {
        let new = |class| format!("new {class}\ndup\ninvokespecial {class}/<init>()V");
        format!(
            "getstatic java/lang/System/out Ljava/io/PrintStream;\naload_0\nifnull Second{n}\n{}\ngoto Both{n}\n\
             Second{n}: {}\nBoth{n}: invokevirtual {call}\ninvokevirtual java/io/PrintStream/println(I)V\n",
            new(first),
            new(second)
        )
    };
    let class = |name: &str, parent: &str| {
        format!(
            ".class {name}\n.super {parent}\n.method <init>()V\naload_0\ninvokespecial {parent}/<init>()V\nreturn\n\
             .end method\n.method size()I\nbipush {}\nireturn\n.end method\n",
            name.len()
        )
    };
    let text = format!(
        ".class public Main\n.method public static main([Ljava/lang/String;)V\n{}{}return\n.end method\n{}{}{}",
        choose("Right", "Left", "Top/size()I", 1),
        choose("java/util/ArrayList", "java/util/LinkedList", "java/util/AbstractList/size()I", 2),
        class("Top", "java/lang/Object"),
        class("Left", "Top"),
        class("Right", "Top"),
    );
    assert_eq!(run_on_hotspot(&text), "5\n0\n");
}
