//! Existing programs as cases: main classes, jars, source trees, class paths, arguments and `--each`.

use std::fs;
use std::path::Path;

use refjvm::cases::{CaseLoader, CaseOptions, LoadedCases};
use refjvm::conformance::jvm::{CommandLine, Launcher, Worker};
use refjvm::conformance::{Case, Jvm, test_jdks};
use refjvm::sources::Jdk;

use crate::commands::Desk;

const GREETER: &str = r#"package lib; public class Greeter { public static String greet() { return "hello"; } }"#;
const APPLICATION: &str = r#"/* A comment. */ package app;
    public class Start {
        public static void main(String[] args) throws Exception {
            System.out.println(lib.Greeter.greet());
            for (String argument : args) System.out.println(argument);
            System.out.println(Start.class.getResourceAsStream("data.txt").read());
        }
    }"#;

fn write_files(directory: &Desk, files: &[(&str, &str)]) {
    for (path, text) in files {
        let path = directory.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

fn format_main_class(name: &str, code: &str) -> String {
    format!(".class public {name}\n.method public static main([Ljava/lang/String;)V\n{code}\nreturn\n.end method\n")
}

fn load_cases(path: &Path, options: CaseOptions) -> LoadedCases {
    let jdk = Jdk::open(&test_jdks::home(17)).unwrap();
    CaseLoader::new(Some(&jdk), options).unwrap().load_cases(path)
}

fn run_jar_tool(directory: &Desk, arguments: &str) {
    let output = directory.run_program(&test_jdks::home(17).join("bin/jar").to_string_lossy(), arguments);
    assert_eq!(output.status, 0, "{}", output.stderr);
}

#[test]
fn a_finding_keeps_its_main_class_arguments_class_path_and_resources() {
    let directory = Desk::new();
    write_files(
        &directory,
        &[("src/app/Start.java", APPLICATION), ("src/app/data.txt", "A"), ("lib/lib/Greeter.java", GREETER)],
    );
    let case = "src --class-path lib --arg 'two words' --arg --flag";
    assert!(directory.run(&format!("diff --jvm ./java {case}"), 0).stdout.contains("1 permitted"));

    let java = test_jdks::java(25);
    write_files(&directory, &[("faulty.sh", &format!("'{}' \"$@\" | sed s/^65$/66/", java.display()))]);
    let jdk = format!("--jdk '{}'", test_jdks::home(17).display());
    directory.run(&format!("diff {jdk} --jvm 'sh faulty.sh' {case} --no-shrink --out out"), 1);
    let finding = &directory.results("out").findings[0];
    fs::remove_dir_all(directory.path("src")).unwrap();
    let rerun = directory.run_program("sh", &format!("-c \"cd out/{} && {}\"", finding.folder(), finding.command));
    assert_eq!(rerun.stdout, "hello\ntwo words\n--flag\n66\n");

    write_files(&directory, &[("expected", "hello\ntwo words\n--flag\n65\n"), ("actual", &rerun.stdout)]);
    directory.run(&format!("judge {jdk} out/{}/case.j --observed expected", finding.folder()), 0);
    directory.run(&format!("judge {jdk} out/{}/case.j --observed actual", finding.folder()), 1);
}

#[test]
fn a_jar_starts_at_its_manifest_class_unless_main_is_given() {
    let directory = Desk::new();
    let classes = [("a/First", "invokestatic Library/run()V"), ("a/Second", "")];
    write_files(
        &directory,
        &[
            ("app.j", &classes.map(|(name, code)| format_main_class(name, code)).concat()),
            ("library.j", ".class public Library\n.method public static run()V\nreturn\n.end method"),
            ("manifest", "Main-Class: a.First\nClass-Path: library/\n"),
        ],
    );
    directory.run("asm app.j --out app", 0);
    directory.run("asm library.j --out library", 0);
    run_jar_tool(&directory, "cfm app.jar manifest -C app .");
    assert!(directory.run("judge app.jar", 0).stdout.contains("1 of 1: exits with status 0"));
    let list_main_classes = |options| {
        let cases = load_cases(&directory.path("app.jar"), options).cases;
        cases.iter().map(|(_, case)| case.get_main_class().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(list_main_classes(CaseOptions::default()), ["a/First"]);
    assert_eq!(
        list_main_classes(CaseOptions { main_class: Some("a.Second".into()), ..Default::default() }),
        ["a/Second"]
    );
    assert_eq!(list_main_classes(CaseOptions { each: true, ..Default::default() }), ["a/First", "a/Second"]);

    for input in ["app", "app.j"] {
        let stderr = directory.run(&format!("judge {input}"), 2).stderr;
        assert!(stderr.contains("a.First") && stderr.contains("a.Second") && stderr.contains("--main"), "{stderr}");
    }
    assert!(directory.run("judge app.jar --main a.Absent", 2).stderr.contains("a.Absent is not in the case"));
    assert!(directory.run("diff --jvm ./java --each app.jar", 0).stdout.contains("2 permitted"));
}

#[test]
fn each_compiles_independent_tests_and_reports_the_one_that_fails() {
    let directory = Desk::new();
    let format_test = |class: &str, value: &str| {
        format!("class {class} {{ public static void main(String[] args) {{ System.out.println({value}); }} }}")
    };
    write_files(
        &directory,
        &[
            ("tests/one/Test.java", &format_test("Test", "lib.Greeter.greet()")),
            ("tests/two/Test.java", &format!("\u{feff}{}\r\n", format_test("Test", "2"))),
            ("tests/flat/first.java", &format_test("Main", "Helper.VALUE")),
            ("tests/flat/second.java", &format_test("Main", "4")),
            ("tests/flat/helpers.java", "class Helper { static int VALUE = 3; }"),
            ("tests/flat/broken.java", &format_test("Broken", "undefined")),
            ("tests/support/lib/Greeter.java", GREETER),
        ],
    );
    let output = directory.run("diff --jvm ./java --each tests", 2);
    assert!(
        output.stderr.contains("tests/flat/broken.java") && output.stderr.contains("undefined"),
        "{}",
        output.stderr
    );
    assert!(output.stdout.contains("cases: 4 ") && output.stdout.contains("4 permitted"), "{}", output.stdout);
    assert!(output.stdout.contains("tests/two/Test.java on"), "{}", output.stdout);
}

#[test]
fn a_main_class_that_looks_like_an_option_is_refused() {
    let directory = Desk::new();
    write_files(&directory, &[("option.j", &format_main_class("\"-version\"", ""))]);
    assert!(directory.run("diff --jvm ./java option.j", 2).stderr.contains("for an option"));
}

#[test]
fn the_worker_reports_an_uncaught_exception_as_a_launch_does() {
    let launcher = Launcher { command: CommandLine::of(&test_jdks::java(25)), time_limit: std::time::Duration::MAX };
    let mut worker = Worker::new(launcher.clone());
    let failing_initializer = ".method static <clinit>()V\naconst_null\nathrow\n.end method";
    for (text, class) in [
        (format_main_class("Main", "iconst_1\niconst_0\nidiv"), "java.lang.ArithmeticException"),
        (format_main_class("Main", "") + failing_initializer, "java.lang.ExceptionInInitializerError"),
    ] {
        let case = Case::from_text(text).unwrap();
        let (hosted, launched) = (worker.try_run(&case).unwrap().unwrap(), launcher.clone().run(&case).unwrap());
        assert_eq!(hosted.stderr, format!("Exception in thread \"main\" {class}\n"));
        assert!(hosted == launched && launched.stderr.starts_with(hosted.stderr.trim_end()), "{}", launched.stderr);
    }
}
