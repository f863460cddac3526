//! `run --trace`, its page, and the tour that shows them.

use std::path::Path;
use std::process::{Command, Output};

use pretty_assertions::assert_eq;
use refjvm::conformance::test_jdks;
use serde_json::Value;

const TOUR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/tour");
const REFJVM: &str = env!("CARGO_BIN_EXE_refjvm");

fn in_tour(program: &str, arguments: &[&str]) -> Output {
    let path = format!("{}:{}", Path::new(REFJVM).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut command = Command::new(program);
    command.args(arguments).current_dir(TOUR).env("PATH", path).env("JAVA_HOME", test_jdks::home(25)).output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

/// With `RECORD=1`, it rewrites the tour's outputs.
#[test]
fn the_tour_shows_what_its_commands_print() {
    let tour = std::fs::read_to_string(format!("{TOUR}.md")).unwrap();
    let (mut rewritten, mut in_console) = (String::new(), false);
    for line in tour.lines() {
        in_console = if line.starts_with("```") { line == "```console" } else { in_console };
        if let Some(command) = line.strip_prefix("$ ") {
            let printed = in_tour("sh", &["-c", &format!("exec 2>&1; {command}")]).stdout;
            assert!(!printed.is_empty(), "{command} prints nothing");
            rewritten += &format!("{line}\n{}", text(&printed));
        } else if !in_console || line.starts_with("```") {
            rewritten += &format!("{line}\n");
        }
    }
    if std::env::var_os("RECORD").is_some() {
        return std::fs::write(format!("{TOUR}.md"), rewritten).unwrap();
    }
    assert_eq!(tour, rewritten);
}

#[test]
fn hotspot_runs_the_tours_programs_alike() {
    use refjvm::conformance::jvm::{CommandLine, Launcher};
    use refjvm::conformance::{Case, Jvm};

    let (home, time_limit) = (test_jdks::home(25), std::time::Duration::from_secs(120));
    let ours = CommandLine::of(Path::new(REFJVM)).with(["run", "--jdk", home.to_str().unwrap()]);
    let mut jvms = [ours, CommandLine::of(&test_jdks::java(25))].map(|command| Launcher { command, time_limit });
    for file in std::fs::read_dir(TOUR).unwrap().map(|entry| entry.unwrap().path()) {
        let case = Case::load(&file, Some(&home)).unwrap();
        let [ours, theirs] = jvms.each_mut().map(|jvm| jvm.run(&case).unwrap());
        assert_eq!((text(&ours.stdout), ours.ending), (text(&theirs.stdout), theirs.ending), "{}", file.display());
    }
}

/// Prints text that would end a script element or clear a terminal.
const HOSTILE: &str = r#"
.class public Main
.method public static main([Ljava/lang/String;)V
    getstatic java/lang/System/out Ljava/io/PrintStream;
    ldc "</script><img src=x id=injected>\u001b[2J"
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V
    return
.end method
"#;

fn run_hostile(options: &[&str]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let case = folder.path().join("a case.j");
    std::fs::write(&case, HOSTILE).unwrap();
    in_tour(REFJVM, &[&["run"], options, &[case.to_str().unwrap()]].concat())
}

#[test]
fn json_has_an_object_on_each_line_and_the_output_among_them() {
    let output = run_hostile(&["--json", "--trace", "all"]);
    let lines: Vec<Value> = text(&output.stdout).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let of = |kind: &'static str| lines.iter().filter(move |line| line["kind"] == kind);
    let printed: String = of("output").map(|line| line["text"].as_str().unwrap()).collect();
    assert_eq!(printed, "</script><img src=x id=injected>\u{1b}[2J\n");
    assert_eq!(of("exec").map(|line| line["frame"]["offset"].as_u64().unwrap()).collect::<Vec<_>>(), [0, 3, 5, 8]);
}

#[test]
fn text_from_the_program_stays_text_on_a_terminal() {
    let trace = run_hostile(&["--trace", "all"]).stderr;
    assert!(text(&trace).contains("id=injected") && !trace.contains(&0x1b), "{}", text(&trace));
}

#[test]
fn the_jdks_classes_are_shown_only_when_asked_for() {
    let mentions_it = |options: &[&str]| text(&run_hostile(options).stderr).contains("defines java.util.HashMap\n");
    assert!(!mentions_it(&["--trace", "load"]));
    assert!(mentions_it(&["--trace", "load", "--trace-classes", "java.util."]));
}

#[test]
fn an_unknown_kind_is_refused_with_the_known_ones() {
    let output = run_hostile(&["--trace", "load,inti"]);
    assert_eq!(output.status.code(), Some(2));
    assert!(text(&output.stderr).contains("\"inti\"; choose from load, verify"));
}

#[test]
fn the_page_opens_at_a_step_and_keeps_text_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("trace.html");
    assert!(text(&run_hostile(&["--trace", "exec", "--html", page.to_str().unwrap()]).stdout).contains("injected"));
    let shown = |step: usize| crate::browser::document(&format!("file://{}#{step}", page.display()));
    let (third, last) = (shown(3), shown(5));
    assert!(third.contains("step 3 of 5") && third.contains("<div class=\"current\">   5  invokevirtual"), "{third}");
    assert!(third.contains("stack: java.io.PrintStream, \"&lt;/script&gt;"), "{third}");
    assert!(last.contains("<div class=\"\">&lt;/script&gt;&lt;img") && !last.contains("<img"), "{last}");
}
