//! The embedded core against the JDK that it stands in for.

use refjvm::conformance::generate::Family;
use refjvm::conformance::jvm::{CommandLine, Launcher};
use refjvm::conformance::{Case, Jvm, Reference, test_jdks};
use refjvm::machine::CORE_CLASSES;
use refjvm::sources::Jdk;
use refjvm::spec::ch4_class_file::{AccessFlags, ClassFile};

use crate::{ON_CORE, source};

#[test]
fn whatever_a_program_can_name_is_declared_as_in_the_jdk() {
    let jdk = Jdk::open(&test_jdks::home(25)).unwrap();
    let visible = AccessFlags::PUBLIC | AccessFlags::PROTECTED;
    let mut differences = Vec::new();
    for (name, bytes) in CORE_CLASSES.iter() {
        let ours = ClassFile::read(bytes).unwrap();
        if !ours.access_flags.contains(AccessFlags::PUBLIC) {
            continue;
        }
        let theirs = jdk.image().resource("java.base", &format!("{name}.class")).unwrap().read().unwrap().into_owned();
        let theirs = ClassFile::read(&theirs).unwrap();
        let in_core = |name: &&[u8]| CORE_CLASSES.contains_key(str::from_utf8(name).unwrap());
        let is_alike = ours.access_flags == theirs.access_flags
            && ours.superclass_name()
                == theirs.superclass_name().map(|name| if in_core(&name) { name } else { b"java/lang/Object" })
            && ours.interface_names().eq(theirs.interface_names().filter(in_core));
        differences.extend((!is_alike).then(|| name.clone()));
        for member in ours.fields.iter().chain(&ours.methods).filter(|member| member.access_flags.intersects(visible)) {
            let (member_name, descriptor) = ours.name_and_descriptor(member);
            let linking = |flags: AccessFlags| {
                flags & (visible | AccessFlags::STATIC | AccessFlags::FINAL | AccessFlags::ABSTRACT)
            };
            let same = theirs
                .declared_member(member_name, descriptor)
                .is_some_and(|their| linking(their.access_flags) == linking(member.access_flags));
            differences.extend(
                (!same).then(|| format!("{name}.{}", String::from_utf8_lossy(&[member_name, descriptor].concat()))),
            );
        }
    }
    assert_eq!(differences, [""; 0]);
}

#[test]
fn generated_cases_need_no_jdk() {
    for family in [Family::Linking, Family::Loaders, Family::Execution, Family::Dynamic] {
        for case in (0..200).map(|index| source(family).case(index).1) {
            assert!(ON_CORE.rules_met(&case).is_some(), "{}", case.to_text());
        }
    }
}

#[test]
fn it_prints_as_hotspot_does() {
    let doubles = [
        "0.0",
        "-0.0",
        "100.0",
        "0.001",
        "9.999e-4",
        "1.0e7",
        "1.0e23",
        "4.9e-324",
        "0.30000000000000004",
        "NaN",
        "-Infinity",
    ];
    let mut values: Vec<_> = doubles.iter().map(|value| (format!("ldc2_w Double {value}"), "D")).collect();
    values.extend(["0.1", "1.4e-45", "3.4e38", "16777216.0"].map(|value| (format!("ldc Float {value}"), "F")));
    values.extend(
        [
            ("bipush 65", "C"),
            ("iconst_1", "Z"),
            ("ldc2_w Long -9", "J"),
            ("aconst_null", "Ljava/lang/Object;"),
            ("ldc Class [I", "Ljava/lang/Object;"),
        ]
        .map(|(code, of)| (code.into(), of)),
    );
    let print = |(code, of): &(String, &str)| {
        format!(
            "getstatic java/lang/System/out Ljava/io/PrintStream;\n new java/lang/StringBuilder\n dup\n invokespecial java/lang/StringBuilder/<init>()V
             {code}\n invokevirtual java/lang/StringBuilder/append({of})Ljava/lang/StringBuilder;\n invokevirtual java/io/PrintStream/println(Ljava/lang/Object;)V\n"
        )
    };
    let body: String = values.iter().map(print).collect();
    let case = Case::from_text(format!(
        ".class Main\n.method public static main([Ljava/lang/String;)V\n{body}aconst_null\n athrow\n.end method"
    ))
    .unwrap();
    let run = |command| Launcher { command, time_limit: std::time::Duration::from_secs(60) }.run(&case).unwrap();
    let expected = run(CommandLine::of(&test_jdks::java(25)));

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("case.j"), case.to_text()).unwrap();
    let ours = std::process::Command::new(env!("CARGO_BIN_EXE_refjvm"))
        .env_clear()
        .current_dir(&folder)
        .args(["run", "case.j"])
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&ours.stdout), String::from_utf8_lossy(&expected.stdout));
    assert_eq!(ours.status.code(), Some(1));
}
