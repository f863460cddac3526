//! Small steps of chapters 2, 5 and 6 on the embedded core. Each has one lazy outcome, which HotSpot 25 must give too.

use std::time::Duration;

use refjvm::conformance::jvm::{CommandLine, Launcher};
use refjvm::conformance::{Case, Jvm, test_jdks};
use refjvm::machine::{self, Engine, Entry, Isolation, Options};

/// Code that leaves a string, the classes that it needs, and that string or the class of what is thrown.
/// A `|` starts a line, and `@` in a class's name stands for the step's number.
const STEPS: &[(&str, &str, &str)] = &[
    ("ldc Class p/T@ | pop | OK", ".class p/T@", "java.lang.IllegalAccessError"),
    ("ldc Class p/T@ | pop | OK", ".class public p/T@", "ok"),
    ("ldc Class [Lp/T@; | pop | OK", ".class p/T@", "java.lang.IllegalAccessError"),
    ("ldc Class [Lp/T@; | pop | OK", ".class public p/T@", "ok"),
    ("ldc Class T@ | pop | OK", ".class T@ | .super [I", "java.lang.ClassFormatError"),
    ("iconst_0 | newarray int | invokevirtual [I/clone()Ljava/lang/Object; | pop | OK", "", "ok"),
    ("iconst_0 | newarray int | invokevirtual [I/finalize()V | OK", "", "java.lang.IllegalAccessError"),
    ("iconst_0 | newarray int | checkcast [I | pop | OK", "", "ok"),
    (
        "invokestatic T@/m()V | OK",
        ".class T@ | .super p/S@ | .method static m()V | aconst_null | getfield p/U@/f I | return | .end method
         .class public p/S@ | .field protected f I | .class public p/U@ | .super p/S@",
        "java.lang.IllegalAccessError",
    ),
    (
        "invokestatic T@/m()V | OK",
        ".class T@ | .super p/S@ | .method static m()V | aconst_null | getfield U@/f I | return | .end method
         .class public p/S@ | .field protected f I | .class U@ | .super T@",
        "java.lang.NullPointerException",
    ),
    (
        "invokestatic T@/m()V | OK",
        ".class T@ | .super p/S@ | .method static m()V | aconst_null | getfield p/S@/f I | return | .end method
         .class public p/S@ | .field protected f I",
        "java.lang.NullPointerException",
    ),
    ("ldc \"\" | checkcast T@ | pop | OK", ".class T@", "java.lang.ClassCastException"),
    ("iconst_1 | newarray boolean | dup | iconst_0 | iconst_3 | bastore | iconst_0 | baload | INT", "", "1"),
    ("iconst_3 | tableswitch 2 | A | B | default: A | A: | ldc \"a\" | areturn | B: | OK", "", "ok"),
    (
        "invokestatic T@/m()I | INT",
        ".version 49 | .class T@ | .method static m()I | nop | nop | jsr S | iconst_2 | ireturn | S: | astore_0 | ret 0 | .end method",
        "2",
    ),
    (
        "invokestatic T@/m()V | OK",
        ".class T@ | .nesthost H@ | .method static m()V | invokestatic H@/m()V | return | .end method
         .class H@ | .nestmembers T@ | .method private static m()V | return | .end method",
        "ok",
    ),
    (
        "invokestatic T@/m()V | OK",
        ".class T@ | .nesthost H@ | .method static m()V | invokestatic H@/m()V | return | .end method
         .class H@ | .nestmembers Main | .method private static m()V | return | .end method",
        "java.lang.IllegalAccessError",
    ),
    (
        "invokestatic T@/m()V | OK",
        ".class T@ | .nesthost p/H@ | .method static m()V | invokestatic p/H@/m()V | return | .end method
         .class public p/H@ | .nestmembers T@ | .method private static m()V | return | .end method",
        "java.lang.IllegalAccessError",
    ),
    (
        "invokestatic T@/m()V | OK",
        ".class T@ | .nesthost Missing | .method private static m()V | return | .end method",
        "java.lang.IllegalAccessError",
    ),
    (
        "invokestatic T@/m()V | OK",
        ".class T@ | .super p/S@ | .method static m()V | getstatic p/U@/f I | return | .end method
         .class public p/S@ | .field protected static f I | .class public p/U@ | .super p/S@",
        "ok",
    ),
    ("aconst_null | invokeinterface I@/clone()Ljava/lang/Object; | OK", ".interface I@", "java.lang.NoSuchMethodError"),
    (
        "aconst_null | invokevirtual T@/m()V | OK",
        ".class abstract T@ | .implements I@ | .interface I@ | .method public static m()V | return | .end method",
        "java.lang.NoSuchMethodError",
    ),
    (
        "getstatic T@/f I | INT",
        ".class T@ | .implements I@ | .field static f I
         .interface I@ | .method public abstract m()V | .end method
         .method static <clinit>()V | iconst_1 | putstatic T@/f I | return | .end method",
        "0",
    ),
    (
        "aconst_null | iconst_0 | invokevirtual T@/m(I)V | OK",
        ".class T@ | .method native varargs m([Ljava/lang/Object;)Ljava/lang/Object; | .end method",
        "java.lang.NoSuchMethodError",
    ),
    (
        "ldc Dynamic invokeStatic T@/m(HEAD)Ljava/lang/String; : c Ljava/lang/String;",
        ".class T@ | .method static m(HEAD)Ljava/lang/String; | aconst_null | athrow | .end method",
        "java.lang.BootstrapMethodError",
    ),
    (
        "ldc Dynamic invokeStatic T@/m(HEAD)Ljava/lang/String; : c Ljava/lang/String;",
        ".class T@ | .method static m(HEAD)Ljava/lang/String; | getstatic T@/absent I | OK | areturn | .end method",
        "java.lang.NoSuchFieldError",
    ),
    (
        "ldc Dynamic invokeStatic T@/m(HEADIJFD)I 1 2L 4.0f 8.0d : c I | INT",
        ".class T@ | .method static m(HEADIJFD)I | iload_3 | lload 4 | l2i | iadd | fload 6 | f2i | iadd
         dload 7 | d2i | iadd | ireturn | .end method",
        "15",
    ),
    (
        "ldc Dynamic invokeStatic T@/m(Ljava/lang/Object;Ljava/lang/String;Ljava/lang/Class;)I : c I | INT",
        ".class T@ | .method static m(Ljava/lang/Object;Ljava/lang/String;Ljava/lang/Class;)I | iconst_1 | ireturn | .end method",
        "java.lang.BootstrapMethodError",
    ),
    (
        "invokestatic T@/m()V | OK",
        ".class T@ | .method static m()V | ldc Class T@ | dup | dup | monitorenter | monitorexit | monitorexit | return | .end method",
        "java.lang.IllegalMonitorStateException",
    ),
];

/// One program that prints a line for each step.
fn program() -> Case {
    let (mut main, mut others) = (String::new(), String::new());
    for (number, (code, classes, _)) in STEPS.iter().enumerate() {
        main += &format!(
            ".catch all from a{number} to b{number} using b{number}
             a{number}: | invokestatic Step{number}/run()Ljava/lang/String; | goto c{number}
             b{number}: | invokevirtual java/lang/Object/getClass()Ljava/lang/Class;
             invokevirtual java/lang/Class/getName()Ljava/lang/String;
             c{number}: | getstatic java/lang/System/out Ljava/io/PrintStream; | swap
             invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V | "
        );
        let step = format!(".class Step@ | .method static run()Ljava/lang/String; | {code} | areturn | .end method");
        others += &format!("{step} | {classes} | ").replace('@', &number.to_string());
    }
    let text = format!(
        ".class public Main | .method public static main([Ljava/lang/String;)V | {main} return | .end method | {others}"
    );
    let spelled = [
        ("OK", "ldc \"ok\""),
        ("INT", "invokestatic java/lang/String/valueOf(I)Ljava/lang/String;"),
        ("HEAD", "Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;"),
        ("|", "\n"),
    ];
    Case::from_text(spelled.iter().fold(text, |text, (short, long)| text.replace(short, long))).unwrap()
}

fn assert_as_expected(stdout: &[u8]) {
    let printed = String::from_utf8_lossy(stdout);
    pretty_assertions::assert_eq!(Vec::from_iter(printed.lines()), Vec::from_iter(STEPS.iter().map(|step| step.2)));
}

#[test]
fn both_engines_take_each_step() {
    for engine in [Engine::Checked, Engine::Fast] {
        let mut options = Options::new(None, Entry::Class("Main".into()));
        options.set_classes(&program());
        (options.engine, options.isolation) = (engine, Some(Isolation { fuel: 100_000, readable: Vec::new() }));
        assert_as_expected(&machine::run(options).stdout);
    }
}

#[test]
fn hotspot_25_takes_each_step() {
    let mut hotspot = Launcher { command: CommandLine::of(&test_jdks::java(25)), time_limit: Duration::from_secs(300) };
    assert_as_expected(&hotspot.run(&program()).unwrap().stdout);
}
