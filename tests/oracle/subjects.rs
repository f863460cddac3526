//! Verdicts that depend on the subject's profile, on how a run ends, and on the oracle's limits.

use std::fs;

use refjvm::conformance::test_jdks;

use crate::commands::Desk;
use crate::in_repository;

const PERMITTED: i32 = 0;
const FORBIDDEN: i32 = 1;
const INCONCLUSIVE: i32 = 3;

/// Returns a working directory with the input `name`. A Java source is compiled, into `case`, by the JDK of `release`.
fn prepare_input(name: &str, release: u16) -> Desk {
    let directory = Desk::new();
    fs::copy(in_repository("tests/oracle/inputs").join(name), directory.path(name)).unwrap();
    if name.ends_with(".java") {
        let javac = test_jdks::home(release).join("bin/javac");
        assert_eq!(
            directory.run_program(javac.to_str().unwrap(), &format!("-J-XX:TieredStopAtLevel=1 -d case {name}")).status,
            0
        );
    }
    directory
}

fn format_jdk_option(release: u16) -> String {
    format!("--jdk '{}'", test_jdks::home(release).display())
}

/// Writes `mock.sh`, a JVM that runs the shell code `script` instead of a case whose `Main` contains `text`.
fn write_mock(directory: &Desk, text: &str, script: &str) {
    let java = test_jdks::java(25);
    let code =
        format!("if grep -qs '{text}' classes/Main.class; then {script}; else exec '{}' \"$@\"; fi", java.display());
    fs::write(directory.path("mock.sh"), code).unwrap();
}

#[test]
fn what_the_reference_lacks_is_not_held_against_hotspot() {
    for (name, status) in
        [("core-message.java", PERMITTED), ("code-source.java", PERMITTED), ("native-linker.java", INCONCLUSIVE)]
    {
        prepare_input(name, 25).run("diff case --jvm ./java", status);
    }
}

#[test]
fn a_stack_overflow_that_the_case_catches_is_inconclusive() {
    let output = prepare_input("caught-overflow.java", 25).run("diff case --jvm './java -Xint -Xss256k'", INCONCLUSIVE);
    assert!(output.stdout.contains("§6.3"), "{}", output.stdout);
}

#[test]
fn the_reference_takes_the_subjects_locale() {
    let directory = prepare_input("locale.java", 25);
    directory.run("diff case --jvm './java -Duser.language=de'", PERMITTED);
    let judge = |output: &str, options: &str, status| {
        fs::write(directory.path("out.txt"), output).unwrap();
        directory.run(&format!("judge case --observed out.txt {} {options}", format_jdk_option(25)), status);
    };
    judge("1,5\n", "", INCONCLUSIVE);
    judge("1.6\n", "", FORBIDDEN);
    judge("1,5\n", "--jvm './java -Duser.language=en'", FORBIDDEN);
    judge("1.5\n", "--jvm './java -Duser.language=de'", FORBIDDEN);
}

#[test]
fn the_reference_takes_the_subjects_encoding() {
    let directory = prepare_input("non-ascii.java", 17);
    for release in [17, 25] {
        let java = test_jdks::java(release);
        directory.run(&format!("diff case --jvm 'env LC_ALL=C {}'", java.display()), PERMITTED);
    }
    fs::write(directory.path("out.txt"), "caf?\n").unwrap();
    directory.run(&format!("judge case --observed out.txt {}", format_jdk_option(17)), INCONCLUSIVE);
}

#[test]
fn the_release_decides_which_forms_of_main_must_start() {
    let directory = prepare_input("non-public-main.j", 25);
    for release in [17, 21, 25] {
        directory.run(&format!("diff non-public-main.j --jvm '{}'", test_jdks::java(release).display()), PERMITTED);
    }
    directory.run("judge non-public-main.j --observed /dev/null --status 1 --release 25", FORBIDDEN);
}

#[test]
fn the_release_decides_which_class_files_must_load() {
    let directory = prepare_input("version-69.j", 25);
    write_mock(&directory, "hello", "echo 'java.lang.UnsupportedClassVersionError: Main' >&2; exit 1");
    directory.run("diff version-69.j --jvm 'sh mock.sh' --no-shrink", FORBIDDEN);
    directory.run(&format!("diff version-69.j --jvm '{}'", test_jdks::java(17).display()), PERMITTED);
}

#[test]
fn a_jvm_that_cannot_run_the_probe_is_still_judged() {
    let directory = prepare_input("version-69.j", 25);
    for release in [17, 25] {
        let java = test_jdks::java(release);
        let script = format!(
            "[ $1 = -version ] || grep -qs printChars classes/Main.class && exit 1; exec '{}' \"$@\"",
            java.display()
        );
        fs::write(directory.path("young.sh"), script).unwrap();
        directory.run("diff version-69.j --jvm 'sh young.sh'", PERMITTED);
    }
    fs::write(directory.path("out.txt"), "").unwrap();
    directory.run("judge version-69.j --observed out.txt --status 1 --jvm 'sh young.sh'", FORBIDDEN);
}

#[test]
fn a_jvm_cannot_pass_by_dying() {
    for (name, status) in [("lambda.java", 1), ("exit-status.java", 42)] {
        let line = format!("judge case --observed /dev/null --status {status} {}", format_jdk_option(25));
        prepare_input(name, 25).run(&line, FORBIDDEN);
    }
}

#[test]
fn an_unspecified_value_does_not_explain_a_failure_without_an_exception() {
    let directory = prepare_input("slow-verdict.java", 25);
    for (script, status) in
        [("exit 1", FORBIDDEN), ("echo 'Exception in thread \"main\" java.lang.Error' >&2; exit 1", INCONCLUSIVE)]
    {
        write_mock(&directory, "nanoTime", script);
        directory.run("diff case --jvm 'sh mock.sh' --no-shrink", status);
    }
}

#[test]
fn the_class_of_an_uncaught_exception_is_judged() {
    let directory = prepare_input("uncaught.j", 25);
    let listing = directory.run("judge uncaught.j", PERMITTED).stdout;
    assert!(listing.contains("uncaught java.lang.IllegalAccessError [6.5/"), "{listing}");
    let judge = |class: &str, status| {
        fs::write(directory.path("err.txt"), format!("Exception in thread \"main\" java.lang.{class}: a.Low\r\n"))
            .unwrap();
        directory.run("judge uncaught.j --observed /dev/null --status 1 --stderr err.txt", status).stdout
    };
    judge("IllegalAccessError", PERMITTED);
    let verdict = judge("AbstractMethodError", FORBIDDEN);
    assert!(
        verdict.contains("uncaught java.lang.IllegalAccessError")
            && verdict.contains("uncaught java.lang.AbstractMethodError"),
        "{verdict}"
    );
    directory.run("judge uncaught.j --observed /dev/null --status 1", PERMITTED);
    directory.run("judge uncaught.j --observed /dev/null --status 1 --stderr /dev/null --jvm ./java", FORBIDDEN);
}

#[test]
fn a_limit_that_is_reached_is_named() {
    let directory = prepare_input("long-loop.java", 25);
    fs::write(directory.path("out.txt"), directory.run_program("./java", "-cp case Main").stdout).unwrap();
    let line = format!("judge case --observed out.txt {}", format_jdk_option(25));
    assert!(directory.run(&format!("{line} --fuel 1000000"), INCONCLUSIVE).stdout.contains("--fuel"));
    assert!(directory.run(&format!("{line} --judge-timeout 10ms"), INCONCLUSIVE).stdout.contains("--judge-timeout"));
    directory.run(&format!("{line} --judge-timeout 10m"), PERMITTED);
}

#[test]
fn a_printed_clock_is_inconclusive() {
    let output = prepare_input("slow-verdict.java", 25).run("diff case --jvm ./java", INCONCLUSIVE);
    assert!(output.stdout.contains("System.nanoTime"), "{}", output.stdout);
}

#[test]
fn the_case_cannot_read_the_oracles_standard_input() {
    let directory = prepare_input("read-stdin.java", 25);
    fs::write(directory.path("secret.txt"), "secret").unwrap();
    let command = format!("'{}' judge case {} < secret.txt", env!("CARGO_BIN_EXE_refjvm"), format_jdk_option(25));
    fs::write(directory.path("judge.sh"), command).unwrap();
    let output = directory.run_program("sh", "judge.sh");
    assert!(output.stdout.contains("    read: \n"), "{}{}", output.stdout, output.stderr);
}

#[test]
fn native_memory_and_output_are_limited() {
    let inputs = [
        ("native-memory.java", "case", "memory limit of 256 MiB"),
        ("endless-output.j", "endless-output.j", "output limit"),
    ];
    for (name, case, expected) in inputs {
        let output = prepare_input(name, 25).run(&format!("judge {case} {}", format_jdk_option(25)), INCONCLUSIVE);
        assert!(output.stdout.contains(expected), "{}", output.stdout);
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_do_not_change_a_verdict() {
    let directory = prepare_input("version-69.j", 25);
    let judge = |output: &str, status| {
        fs::write(directory.path("saved output.txt"), output).unwrap();
        directory.run("judge version-69.j --observed 'saved output.txt'", status).stdout
    };
    judge("\u{feff}hello\r\n", PERMITTED);
    assert_eq!(judge("\u{feff}hullo\r\n", FORBIDDEN), judge("hullo\n", FORBIDDEN));
    for (output, expected) in [("hello \n", "U+0020"), ("hel\u{200b}lo\n", "U+200B"), ("hello", "no line end")] {
        let verdict = judge(output, FORBIDDEN);
        assert!(verdict.contains(expected), "{verdict}");
    }
}
