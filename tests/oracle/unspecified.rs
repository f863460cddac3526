//! Which values from the class library support a forbidden verdict. The permitted outputs come from HotSpot, and
//! whether a value is specified from the Java SE API.

use std::sync::LazyLock;

use refjvm::conformance::subject::Subject;
use refjvm::conformance::{Case, Jvm, Observation, Profile, Reference, Verdict, test_jdks};

use crate::{ON_CORE, hotspot, in_repository, with_jdk};

static HOTSPOT_17: LazyLock<Subject> = LazyLock::new(|| hotspot(17));
static HOTSPOT_25: LazyLock<Subject> = LazyLock::new(|| hotspot(25));
static PROGRAM: LazyLock<Case> = LazyLock::new(|| compile("library-values.java"));

fn compile(name: &str) -> Case {
    Case::load(&in_repository("tests/oracle/inputs").join(name), Some(&test_jdks::home(17))).unwrap()
}

/// Runs `scenario` on HotSpot, and returns the verdicts on its output with 41 for 42: for that JVM, and for an unknown one.
fn judge_wrong_result(release: u16, scenario: &str) -> [Verdict; 2] {
    let subject = if release == 17 { &*HOTSPOT_17 } else { &*HOTSPOT_25 };
    let Subject::Jvm { launcher, profile, .. } = subject else { unreachable!() };
    let (oracle, case) = (with_jdk(release), Case { arguments: vec![scenario.into()], ..PROGRAM.clone() });
    let observed = launcher.clone().run(&case).unwrap();
    assert_eq!(oracle.judge_for(&case, &observed, profile), Verdict::Permitted, "{scenario} on {release}");
    let first_line = observed.stdout.strip_suffix(b"42\n").unwrap();
    let wrong = Observation::exited([first_line, b"41\n"].concat(), 0);
    [profile, &Profile::default()].map(|profile| oracle.judge_for(&case, &wrong, profile))
}

#[test]
fn ordinary_programs_are_decided_on_any_class_library() {
    let scenarios = "strings streams records exact-arithmetic strict-math format seeded-random enum-lookup linked-order \
                     reflection member-count own-property own-message";
    for (scenario, release) in scenarios.split(' ').flat_map(|scenario| [(scenario, 17), (scenario, 25)]) {
        for verdict in judge_wrong_result(release, scenario) {
            assert_eq!(verdict.breach().and_then(|breach| breach.line), Some(2), "{scenario} on {release}: {verdict}");
        }
    }
}

#[test]
fn the_order_of_a_hash_table_is_decided_only_on_the_subjects_library() {
    let [known, unknown] = judge_wrong_result(25, "string-key-order");
    assert!(known.breach().is_some(), "{known}");
    assert!(unknown.to_string().contains("unknown class library"), "{unknown}");
}

#[test]
fn a_line_that_depends_on_the_order_of_members_is_inconclusive() {
    let case = Case { arguments: vec!["last-member".into()], ..PROGRAM.clone() };
    let verdict = with_jdk(17).judge(&case, &Observation::exited("true\n42\n", 0));
    assert!(verdict.to_string().contains("order of a class's members"), "{verdict}");
}

#[test]
fn an_unspecified_value_makes_later_differences_inconclusive() {
    let expected_reasons = [
        ("hash", "an identity hash"),
        ("hash-in-library", "an identity hash"),
        ("hash-by-reflection", "an identity hash"),
        ("enum-key-order", "whose keys have identity hashes"),
        ("concurrent-order", "whose keys have identity hashes"),
        ("set-of-order", "an unmodifiable set"),
        ("member-class-order", "a class's members"),
        ("lambda-name", "hidden or internal class"),
        ("clock", "Instant.now"),
        ("clock-in-library", "System.nanoTime"),
        ("processors", "availableProcessors"),
        ("launch-property", "java.class.path"),
        ("environment", "getenv"),
        ("nan-bits", "bits of a NaN"),
        ("inexact-math", "Math.sin"),
        ("weak-reference", "java.lang.ref"),
        ("intern", "string pool"),
        ("boxing", "two wrappers"),
        ("stack-trace", "getStackTrace"),
        ("thread", "Thread.start"),
        ("deflater", "Deflater"),
        ("early-lookup", "lookup of a method handle"),
        ("unprinted-message", "message of a java.lang.ArithmeticException"),
        ("wrapped-message", "message of a java.lang.RuntimeException"),
    ];
    for ((scenario, expected), release) in expected_reasons.into_iter().flat_map(|row| [(row, 17), (row, 25)]) {
        let [known, unknown] = judge_wrong_result(release, scenario);
        std::assert_matches!(&known, Verdict::Inconclusive { reason } if reason.contains(expected), "{scenario} on {release}");
        std::assert_matches!(unknown, Verdict::Inconclusive { .. }, "{scenario} on {release}");
    }
}

/// Prints the exception of `athrow` on null, its message, and 42.
fn build_message_case() -> Case {
    let print = "getstatic java/lang/System/out Ljava/io/PrintStream;\n swap\n invokevirtual java/io/PrintStream/println(Ljava/lang/Object;)V";
    Case::from_text(format!(
        ".class public Main\n.method public static main([Ljava/lang/String;)V
         .catch java/lang/NullPointerException from a to b using b
         a:\n aconst_null\n athrow\n b:\n dup\n {print}
         invokevirtual java/lang/Throwable/getMessage()Ljava/lang/String;\n {print}
         ldc \"42\"\n {print}\n return\n.end method"
    ))
    .unwrap()
}

#[test]
fn any_message_is_permitted_and_the_rest_of_the_run_is_still_judged() {
    let case = build_message_case();
    let judge = |output: &str| {
        ON_CORE.judge(&case, &Observation::exited(format!("java.lang.NullPointerException{output}\n"), 0))
    };
    for lines in ["\nnull", ": oops: 1\noops: 1"] {
        assert_eq!(judge(&format!("{lines}\n42")), Verdict::Permitted, "{lines}");
        assert_eq!(judge(&format!("{lines}\n41")).breach().and_then(|breach| breach.line), Some(3), "{lines}");
    }
    // One exception has one message.
    assert_eq!(judge(": first\nsecond\n42").breach().and_then(|breach| breach.line), Some(2));
}

#[test]
fn a_handler_for_any_error_explains_only_what_it_prints() {
    let case = Case::from_text(
        ".class public Main\n.method public static main([Ljava/lang/String;)V\n.catch all from a to b using b
         a:\n ldc \"fine\"\n goto c\n b:\n pop\n ldc \"failed\"
         c:\n getstatic java/lang/System/out Ljava/io/PrintStream;\n swap
         invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V\n return\n.end method",
    )
    .unwrap();
    assert!(ON_CORE.judge(&case, &Observation::exited("failed\n", 0)).to_string().contains("§6.3"));
    for observed in [Observation::exited("other\n", 0), Observation::exited("", 1)] {
        assert!(ON_CORE.judge(&case, &observed).breach().is_some(), "{observed:?}");
    }
}
