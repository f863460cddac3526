//! The sources of options, the `-XX` flags and source-file mode. HotSpot runs each command line for the expected result.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use pretty_assertions::assert_eq;
use refjvm::conformance::{Case, test_jdks};

const REFJVM: &str = env!("CARGO_BIN_EXE_refjvm");

/// The working directory of every command. `classes` holds `Settings`.
static DIRECTORY: LazyLock<PathBuf> = LazyLock::new(|| {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("jvm options");
    let _ = fs::remove_dir_all(&directory);
    let print_main = |text: &str| format!("public static void main(String[] args) {{ System.out.println({text}); }}");
    for (name, text) in [
        ("Settings.java", include_str!("Settings.java").to_owned()),
        ("Main.java", format!("class Main {{ {} }}", print_main("\"case\""))),
        ("sources/Greeter.java", format!("public class Greeter {{ {} }}", print_main("Settings.class + args[0]"))),
        ("sources/Main.java", format!("public class Main {{ {} }}", print_main("Settings.class"))),
        ("sources/script", format!("#!/usr/bin/java --source 17\nclass Script {{ {} }}", print_main("args.length"))),
        ("sources/Broken.java", "class Broken { int x = ; }".into()),
        ("vm.options", "-Da='b c'\n-XX:ActiveProcessorCount=7\n".into()),
        ("saved.options", "\u{feff}-Da='b c'\r\n-XX:ActiveProcessorCount=7\r\n".into()),
        ("arguments", "-Dc=file".into()),
    ] {
        fs::create_dir_all(directory.join(name).parent().unwrap()).unwrap();
        fs::write(directory.join(name), text).unwrap();
    }
    let mut javac = Command::new(test_jdks::home(17).join("bin/javac"));
    let output = javac.args(["-d", "classes", "Settings.java", "Main.java"]).current_dir(&directory).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    // A case whose directory has the name of a class.
    fs::create_dir(directory.join("Settings")).unwrap();
    fs::rename(directory.join("classes/Main.class"), directory.join("Settings/Main.class")).unwrap();
    directory
});

fn create_refjvm_command(release: u16) -> Command {
    let mut command = Command::new(REFJVM);
    command.args(["run", "--jdk"]).arg(test_jdks::home(release));
    command
}

fn run_command(mut command: Command, line: &str, variables: &[(&str, &str)]) -> Output {
    command.args(line.split(' ')).envs(variables.iter().copied()).current_dir(&*DIRECTORY).output().unwrap()
}

fn get_result(output: &Output) -> (Option<i32>, String) {
    (output.status.code(), String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Asserts that both JVMs give the same status and standard output. Returns HotSpot's output and refjvm's.
fn assert_matches_hotspot(release: u16, line: &str, variables: &[(&str, &str)]) -> [Output; 2] {
    let expected = run_command(Command::new(test_jdks::java(release)), line, variables);
    let actual = run_command(create_refjvm_command(release), line, variables);
    assert_eq!(get_result(&actual), get_result(&expected), "{line}: {actual:?}");
    [expected, actual]
}

#[test]
fn flags_have_the_effect_that_they_have_on_hotspot() {
    for (options, queries, expected_stdout) in [
        ("-XX:MaxHeapSize=64m", "heap", "64\n"),
        ("-Xmx256m -mx0x6000000", "heap", "96\n"),
        ("-XX:MaxRAM=2g", "heap", "512\n"),
        ("-XX:MaxRAMPercentage=12.5 -XX:MaxRAM=2g", "heap", "256\n"),
        ("-XX:MaxRAM=128m", "heap", "64\n"),
        ("-XX:MaxRAM=128m -Xms96m", "heap", "96\n"),
        ("-XX:ThreadStackSize=256", "recurse", "StackOverflowError\n"),
        ("-XX:ThreadStackSize=65536", "recurse", "true\n"),
        ("-Xmx32m -XX:+ExitOnOutOfMemoryError -XX:-ExitOnOutOfMemoryError", "exhaust", "caught\n"),
        (
            "-Xmx32m -XX:+ExitOnOutOfMemoryError",
            "exhaust",
            "Terminating due to java.lang.OutOfMemoryError: Java heap space\n",
        ),
        ("-XX:VMOptionsFile=vm.options", "a processors", "b c\n7\n"),
        ("-XX:+DisableExplicitGC -XX:AutoBoxCacheMax=1000", "collected boxes", "false\ntrue\n"),
        ("-XX:MaxJavaStackTraceDepth=5 -XX:-ShowCodeDetailsInExceptionMessages", "trace null", "5\nnull\n"),
        ("-XX:MaxJavaStackTraceDepth=0 --finalization=disabled", "trace finalized", "2003\nfalse\n"),
        ("-XX:-StackTraceInThrowable", "trace finalized", "0\ntrue\n"),
        ("-XX:+NoSuchFlag -XX:+IgnoreUnrecognizedVMOptions -Xlog:disable -XX:-PrintGC", "boxes", "false\n"),
        ("-verify --disable-@files", "arguments", "[-Xverify:all]\n"),
        ("--dry-run", "heap", ""),
    ] {
        let [expected, _] = assert_matches_hotspot(25, &format!("{options} -cp classes Settings {queries}"), &[]);
        assert_eq!(get_result(&expected).1, expected_stdout, "{options}");
    }
}

#[test]
fn an_options_file_may_have_a_byte_order_mark_and_crlf() {
    let line = "-XX:VMOptionsFile=saved.options -cp classes Settings a processors";
    assert_eq!(get_result(&run_command(create_refjvm_command(25), line, &[])), (Some(0), "b c\n7\n".into()));
}

#[test]
fn system_assertions_can_be_enabled() {
    for release in [17, 21, 25] {
        let [expected, _] = assert_matches_hotspot(release, "-esa -cp classes Settings assertions lambda", &[]);
        assert_eq!(get_result(&expected).1, "[false, true]\n[n1, n2]\n");
    }
}

#[test]
fn an_option_is_never_dropped_silently() {
    for (option, status, message) in [
        ("-XX:+CrashOnOutOfMemoryError", 2, "refjvm does not implement it"),
        ("-XX:OnOutOfMemoryError=true", 2, "refjvm does not implement it"),
        ("-XX:-BytecodeVerificationRemote", 2, "refjvm does not implement it"),
        ("-XX:CrashOnOutOfMemoryError=true", 2, "write -XX:+CrashOnOutOfMemoryError or"),
        ("--enable-preview=no", 2, "takes no value"),
        ("-XX:+NoSuchFlag", 2, "not a flag of HotSpot"),
        ("-XX:MaxRAMPercentage=101", 2, "not a percentage"),
        ("-XX:VMOptionsFile=absent", 2, "cannot use the options file absent"),
        ("-Xms64m -Xmx32m", 2, "larger than the maximum"),
        ("-Xinteresting", 2, "unknown option"),
        ("-XX:+HeapDumpOnOutOfMemoryError", 0, "has no effect"),
        ("-XX:MaxMetaspaceSize=1g", 0, "has no effect"),
        ("-Xlog:gc*:file=gc.log", 0, "logs only class+load"),
    ] {
        let output = run_command(create_refjvm_command(25), &format!("{option} -cp classes Settings"), &[]);
        assert_eq!(output.status.code(), Some(status), "{option}: {output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{option}: {output:?}");
    }
}

#[test]
fn environment_variables_add_options_in_the_order_of_java() {
    let variables = [
        ("JAVA_TOOL_OPTIONS", "-Da='tool one' -Db=tool -Dc=tool --add-opens=java.base/java.io=ALL-UNNAMED"),
        ("JDK_JAVA_OPTIONS", "-cp classes -Db=launcher \"-Dd=launcher\" @arguments"),
        ("_JAVA_OPTIONS", "-De=last -Xmx64m"),
    ];
    let line = "-Dd=command -De=command -Xmx256m Settings a b c d e heap arguments";
    let [expected, actual] = assert_matches_hotspot(25, line, &variables);
    assert!(get_result(&expected).1.starts_with("tool one\nlauncher\nfile\ncommand\nlast\n64\n"));
    assert_eq!(String::from_utf8_lossy(&actual.stderr), String::from_utf8_lossy(&expected.stderr));

    for variable in [
        ("JDK_JAVA_OPTIONS", "Settings"),
        ("JDK_JAVA_OPTIONS", "-jar app.jar"),
        ("JAVA_TOOL_OPTIONS", "-cp classes"),
        ("_JAVA_OPTIONS", "-Da='b"),
    ] {
        for command in [Command::new(test_jdks::java(25)), create_refjvm_command(25)] {
            assert!(!run_command(command, "-cp classes Settings", &[variable]).status.success(), "{variable:?}");
        }
    }
}

#[test]
fn options_stored_by_jlink_come_first() {
    let image = DIRECTORY.join("image");
    let mut jlink = Command::new(test_jdks::home(17).join("bin/jlink"));
    jlink.args([
        "-J-XX:TieredStopAtLevel=1",
        "--add-modules",
        "java.base",
        "--add-options=-Da=image -Db=image -Xmx64m",
    ]);
    let output = jlink.arg("--output").arg(&image).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let mut refjvm = Command::new(REFJVM);
    refjvm.args(["run", "--jdk"]).arg(&image);
    for command in [Command::new(image.join("bin/java")), refjvm] {
        let output = run_command(command, "-cp classes Settings a b heap", &[("JAVA_TOOL_OPTIONS", "-Db=tool")]);
        assert_eq!(get_result(&output), (Some(0), "image\ntool\n64\n".into()), "{output:?}");
    }
}

#[test]
fn the_launcher_answers_queries() {
    for line in
        ["--list-modules", "-d java.logging", "--describe-module=absent", "--validate-modules", "--full-version"]
    {
        assert_matches_hotspot(25, line, &[]);
    }
    let line = "-showversion -XshowSettings:properties -Da=b -cp classes Settings a";
    let [expected, actual] =
        assert_matches_hotspot(25, line, &[]).map(|output| String::from_utf8(output.stderr).unwrap());
    let version_line = expected.lines().find(|line| line.starts_with("openjdk version")).unwrap();
    for text in [version_line, "    a = b\n"] {
        assert!(expected.contains(text) && actual.contains(text), "{text}: {actual}");
    }
    let output = run_command(create_refjvm_command(25), "-Xlog:class+load=info -cp classes Settings", &[]);
    assert!(get_result(&output).1.contains("] Settings"), "{output:?}");
}

#[test]
fn a_class_on_the_class_path_precedes_a_directory_of_its_name() {
    assert_matches_hotspot(25, "-cp classes Settings boxes", &[]);
    assert_matches_hotspot(25, "Settings boxes", &[("CLASSPATH", "classes")]);
    assert_eq!(get_result(&run_command(create_refjvm_command(25), "Settings", &[])), (Some(0), "case\n".into()));
}

#[test]
fn source_files_run_with_any_class_name_and_a_class_path() {
    for (release, line, status) in [
        (25, "-cp classes sources/Greeter.java argument", 0),
        (17, "-cp classes sources/Main.java", 0),
        (21, "--source 17 sources/script one two", 0),
        (17, "sources/Broken.java", 1),
    ] {
        let [expected, _] = assert_matches_hotspot(release, line, &[]);
        assert_eq!(expected.status.code(), Some(status), "{line}: {expected:?}");
    }
}

#[test]
fn the_binary_works_as_the_java_of_a_jdk() {
    let home = DIRECTORY.join("jdk");
    fs::create_dir_all(home.join("bin")).unwrap();
    for name in ["lib", "conf", "release"] {
        symlink(test_jdks::home(17).join(name), home.join(name)).unwrap();
    }
    symlink(REFJVM, home.join("bin/java")).unwrap();
    let other_jdk = test_jdks::home(25);
    let variables = [("JAVA_HOME", other_jdk.to_str().unwrap())];
    let output = run_command(Command::new(home.join("bin/java")), "-cp classes Settings java.home", &variables);
    assert_eq!(get_result(&output).1.trim_end(), home.canonicalize().unwrap().to_str().unwrap());

    // The case is compiled by `bin/java`, which must not compile its own driver as a case.
    let mut refjvm = Command::new(REFJVM);
    refjvm.args(["run", "--jdk"]).arg(&home);
    assert_eq!(get_result(&run_command(refjvm, "Main.java", &[])), (Some(0), "case\n".into()));
}

#[test]
fn like_predicts_the_errors_of_hotspot() {
    let catch_error = |class: &str| {
        format!(
            ".class public super Main\n.method public static main([Ljava/lang/String;)V\n\
            .catch java/lang/LinkageError from Start to Handler using Handler\nStart:\nldc Class {class}\nreturn\nHandler:\n\
            invokevirtual java/lang/Object/getClass()Ljava/lang/Class;\n\
            getstatic java/lang/System/out Ljava/io/PrintStream;\nswap\n\
            invokevirtual java/io/PrintStream/println(Ljava/lang/Object;)V\nreturn\n.end method\n"
        )
    };
    for (name, declaration, error) in [
        ("Early", ".class super Early\n.super java/lang/String\n.implements Absent\n", "NoClassDefFoundError"),
        ("Recent", ".end class\n.version 65 0\n.class super Recent\n", "UnsupportedClassVersionError"),
    ] {
        let case = Case::from_text(catch_error(name) + declaration).unwrap();
        case.write_to(&DIRECTORY.join(name)).unwrap();
        let expected = run_command(Command::new(test_jdks::java(17)), &format!("-cp {name} Main"), &[]);
        assert_eq!(get_result(&expected), (Some(0), format!("class java.lang.{error}\n")));
        let actual = run_command(create_refjvm_command(25), &format!("--like hotspot-17 -cp {name} Main"), &[]);
        assert_eq!(get_result(&actual), get_result(&expected));
    }
    // The classes that a newer JDK holds or generates are exempt from the limit on versions.
    let line = "--like hotspot-17 -cp classes Settings lambda arguments";
    assert_eq!(get_result(&run_command(create_refjvm_command(25), line, &[])), (Some(0), "[n1, n2]\n[]\n".into()));
}

#[test]
fn like_checks_in_the_order_of_hotspot() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance/departures/special-selects-early.j");
    Case::load(&path, None).unwrap().write_to(&DIRECTORY.join("reordered")).unwrap();
    let expected = get_result(&run_command(Command::new(test_jdks::java(25)), "-cp reordered Main", &[]));
    let run_refjvm = |line: &str| get_result(&run_command(create_refjvm_command(25), line, &[]));
    assert_eq!(run_refjvm("--like hotspot-25 -cp reordered Main"), expected);
    assert_ne!(run_refjvm("-cp reordered Main"), expected);
}
