//! Inputs that are far larger than real ones in one dimension get the right result, or are refused at a stated limit.

use std::process::{Command, Output};

use pretty_assertions::assert_eq;
use refjvm::conformance::{Case, test_jdks};

fn run_refjvm(arguments: &[&str], source: &str) -> Output {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("case.j"), source).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_refjvm"));
    command
        .arg("--jdk")
        .arg(test_jdks::home(25))
        .args(arguments)
        .arg("case.j")
        .current_dir(&directory)
        .output()
        .unwrap()
}

fn repeat_text(count: usize, format_item: impl Fn(usize) -> String) -> String {
    (0..count).map(format_item).collect()
}

/// Returns a class `Main` that prints the `int` that each of `expressions` pushes, or the class of its linkage error.
fn format_main_class(expressions: &[String]) -> String {
    let statements = repeat_text(expressions.len(), |i| {
        format!(
            ".catch java/lang/LinkageError from Start{i} to Failed{i} using Failed{i}\nStart{i}:\n{}\n\
            invokestatic java/lang/Integer/valueOf(I)Ljava/lang/Integer;\ngoto Print{i}\nFailed{i}:\n\
            invokevirtual java/lang/Object/getClass()Ljava/lang/Class;\nPrint{i}:\n\
            getstatic java/lang/System/out Ljava/io/PrintStream;\nswap\n\
            invokevirtual java/io/PrintStream/println(Ljava/lang/Object;)V\n",
            expressions[i]
        )
    });
    format!(
        ".class public super Main\n.method public static main([Ljava/lang/String;)V\n{statements}return\n.end method\n"
    )
}

#[test]
fn indexed_tables_are_searched_as_on_hotspot() {
    const COUNT: usize = 100;
    let format_method = |access: &str, name: &str, body: &str| {
        format!(".method {access} static {name}()I\n{body}\nireturn\n.end method\n")
    };
    let names = repeat_text(COUNT, |i| format!(" Member{i}"));
    let host = format!(".class super Host\n.nestmembers{names}\n.permittedsubclasses{names}\n")
        + &repeat_text(COUNT, |i| format!(".field static final f{i} I = {i}\n.field static f{i} J\n"))
        + &repeat_text(COUNT, |i| format_method("", &format!("m{i}"), &format!("sipush {i}")))
        + &format_method("private", "secret", "iconst_m1");
    let indexes = [0, 57, COUNT - 1, COUNT];
    let members = indexes.map(|i| {
        format!(".class super Member{i}\n.super Host\n.nesthost Host\n")
            + &format_method("", "reveal", "invokestatic Host/secret()I")
    });
    let outsider = ".class super Outsider\n.nesthost Host\n".to_owned()
        + &format_method("", "reveal", "invokestatic Host/secret()I");
    let uses = indexes.iter().flat_map(|i| {
        [
            format!("getstatic Host/f{i} I"),
            format!("invokestatic Host/m{i}()I"),
            format!("invokestatic Member{i}/reveal()I"),
        ]
    });
    let uses: Vec<_> = uses.chain(["getstatic Host/f1 S".into(), "invokestatic Outsider/reveal()I".into()]).collect();
    let source = format_main_class(&uses) + &host + &members.concat() + &outsider;

    let directory = tempfile::tempdir().unwrap();
    Case::from_text(&source).unwrap().write_to(directory.path()).unwrap();
    let expected = Command::new(test_jdks::java(25)).arg("-cp").arg(directory.path()).arg("Main").output().unwrap();
    let expected = String::from_utf8(expected.stdout).unwrap();
    assert!(expected.starts_with("0\n0\n-1\n57\n57\n-1\n99\n99\n-1\nclass java.lang.NoSuchFieldError\n"), "{expected}");
    assert_eq!(String::from_utf8(run_refjvm(&["run"], &source).stdout).unwrap(), expected);
}

#[test]
fn a_dispatch_table_has_a_short_row_for_each_interface() {
    const COUNT: usize = 3000;
    let source = format!(".class super C\n.implements{}\n", repeat_text(COUNT, |i| format!(" I{i}")))
        + &repeat_text(COUNT, |i| format!(".interface I{i}\n.method public abstract m()V\n.end method\n"))
        + ".interface Default\n.method public m()V\nreturn\n.end method\n.class super D\n.super C\n.implements Default\n";
    let stdout = String::from_utf8(run_refjvm(&["dis", "--dispatch"], &source).stdout).unwrap();
    assert_eq!(stdout.matches(".m() -> nothing\n").count(), COUNT);
    assert_eq!(stdout.matches(".m() -> Default.m()\n").count(), COUNT + 1);
    assert!(stdout.lines().all(|line| line.len() < 300));
}

#[test]
fn a_dispatch_table_past_a_limit_is_refused() {
    let chain = repeat_text(128, |i| format!(".class super C{}\n.super C{i}\n", i + 1)) + ".class super C0\n";
    let wide = format!(".class super C\n.implements{}\n", repeat_text(2000, |i| format!(" I{i}")))
        + &repeat_text(2000, |i| format!(".interface I{i}\n.method public abstract m{i}()V\n.end method\n"));
    for (source, message) in [(chain, "limit of 128 superclasses"), (wide, "limit of 4000000")] {
        let output = run_refjvm(&["dis", "--dispatch"], &source);
        assert_eq!(output.status.code(), Some(2));
        assert_eq!(String::from_utf8(output.stderr).unwrap().matches(message).count(), 1);
    }
}

#[test]
fn a_stack_map_is_computed_from_the_changes_between_frames() {
    let format_class = |body: String| format!(".class super Main\n.method static m()V\n{body}return\n.end method\n");
    // Storing each of these frames whole would pass the verifier's limit on work.
    let many_locals = format_class(
        "iconst_0\nistore 9999\n".to_owned() + &repeat_text(3000, |i| format!("iconst_0\nifeq L{i}\nL{i}:\n")),
    );
    let output = run_refjvm(&["verify"], &many_locals);
    assert_eq!(output.status.code(), Some(0), "{output:?}");

    let deep_stack = format_class(
        ".repeat 25000 iconst_0\n".to_owned() + &repeat_text(2500, |i| format!("iconst_0\nifeq L{i}\nL{i}:\n")),
    );
    let output = run_refjvm(&["verify"], &deep_stack);
    assert!(String::from_utf8_lossy(&output.stderr).contains("more than the limit of"), "{output:?}");
}

#[test]
fn a_hierarchy_too_deep_for_the_stack_is_inconclusive() {
    const DEPTH: usize = 10_000;
    let format_level =
        |i: usize| format!(".interface A{0}\n.implements A{i} B{i}\n.interface B{0}\n.implements A{i} B{i}\n", i + 1);
    let source = ".class public super Main\n.method public static main([Ljava/lang/String;)V\n".to_owned()
        + &format!("ldc Class A{DEPTH}\nreturn\n.end method\n.interface A0\n.interface B0\n")
        + &repeat_text(DEPTH, format_level);
    let output = run_refjvm(&["judge"], &source);
    assert_eq!(output.status.code(), Some(3), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stdout).contains("ran out of memory or stack"), "{output:?}");
}
