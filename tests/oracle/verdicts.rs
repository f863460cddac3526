//! Verdicts on observations that are made up, with what the JVMS text allows as the expected value.

use refjvm::conformance::verdict::{Breach, Severity};
use refjvm::conformance::{Case, Ending, Observation, Profile, Reference, Verdict};
use refjvm::oracle::Oracle;

use crate::{ON_CORE, in_repository, with_jdk};

const PRINT: &str = "getstatic java/lang/System/out Ljava/io/PrintStream;\n swap\n invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V";

/// `Main` prints the string that `code` leaves, or the class of what it throws.
fn case(code: &str, others: &str) -> Case {
    Case::from_text(format!(
        ".class public Main\n.method public static main([Ljava/lang/String;)V\n.catch all from a to b using b
         a:\n{code}\n goto c
         b:\n invokevirtual java/lang/Object/getClass()Ljava/lang/Class;\n invokevirtual java/lang/Class/getName()Ljava/lang/String;
         c:\n{PRINT}\n return\n.end method\n{others}"
    ))
    .unwrap()
}

fn touching_t(class: &str) -> Case {
    case("getstatic T/f I\n pop\n ldc \"linked\"", &format!("{class}\n.field static f I"))
}

fn judge(oracle: &Oracle, case: &Case, line: &str) -> Verdict {
    oracle.judge(case, &Observation::exited(format!("{line}\n"), 0))
}

fn breach(case: &Case, line: &str) -> Breach {
    let verdict = judge(&ON_CORE, case, line);
    verdict.breach().unwrap_or_else(|| panic!("{line} is {verdict}")).clone()
}

fn assert_permits(case: &Case, lines: &[&str]) {
    lines.iter().for_each(|line| assert_eq!(judge(&ON_CORE, case, line), Verdict::Permitted, "{line}"));
}

fn assert_inconclusive(verdict: Verdict, why: &str) {
    std::assert_matches!(&verdict, Verdict::Inconclusive { reason } if reason.contains(why), "{verdict}");
}

#[test]
fn a_case_finds_its_own_class_files_on_a_jdk() {
    let reading = |file| {
        let code = format!(
            "new java/util/BitSet\n pop\n ldc Class Main\n ldc \"{file}\"
            invokevirtual java/lang/Class/getResourceAsStream(Ljava/lang/String;)Ljava/io/InputStream;
            invokevirtual java/io/InputStream/read()I\n invokestatic java/lang/String/valueOf(I)Ljava/lang/String;"
        );
        case(&code, "")
    };
    // 202 is 0xCA.
    assert_eq!(judge(&with_jdk(17), &reading("Main.class"), "202"), Verdict::Permitted);
    assert_eq!(judge(&with_jdk(25), &reading("Main.class"), "202"), Verdict::Permitted);
    assert_eq!(judge(&with_jdk(25), &reading("Absent.class"), "java.lang.NullPointerException"), Verdict::Permitted);
}

#[test]
fn a_forbidden_verdict_names_the_line_the_rule_and_the_severity() {
    let case = Case::load(&in_repository("examples/defaults.j"), None).unwrap();
    assert_permits(&case, &["java.lang.IncompatibleClassChangeError"]);
    for (line, symptom, severity) in [
        ("left", "no error", Severity::High),
        ("java.lang.VerifyError", "java.lang.VerifyError", Severity::Medium),
        ("java.lang.NoSuchMethodError", "java.lang.NoSuchMethodError", Severity::Low),
    ] {
        let Breach { cause, line, severity: found, .. } = breach(&case, line);
        assert_eq!(
            (&*cause.rule, &*cause.symptom, line, found),
            ("6.5/conflicting-defaults", symptom, Some(1), severity)
        );
    }
    for ending in [Ending::Exit(3), Ending::Crash(11), Ending::Hang] {
        let observed = Observation { ending, ..Observation::exited("java.lang.IncompatibleClassChangeError\n", 0) };
        assert_eq!(ON_CORE.judge(&case, &observed).breach().unwrap().line, Some(2));
    }
}

#[test]
fn a_wrong_value_is_blamed_on_the_instruction_that_made_it() {
    let case = case("bipush -7\n iconst_2\n irem\n invokestatic java/lang/String/valueOf(I)Ljava/lang/String;", "");
    assert_permits(&case, &["-1"]);
    assert_eq!(breach(&case, "1").cause.rule, "6.5/irem");
}

#[test]
fn an_initializers_line_is_blamed_on_order_unless_it_is_worked_out() {
    let printing =
        |code| touching_t(&format!(".class T\n.method static <clinit>()V\n{code}\n{PRINT}\n return\n.end method"));
    assert_eq!(breach(&printing("ldc \"T\""), "linked").cause.rule, "5.5/order");
    let test = "ldc \"T\"\n instanceof T\n invokestatic java/lang/String/valueOf(Z)Ljava/lang/String;";
    assert_eq!(breach(&printing(test), "true\nlinked").cause.rule, "6.5/instanceof");
}

#[test]
fn either_of_two_faults_may_be_met_first() {
    let case = touching_t(
        ".class T\n.method static a()V\n pop\n return\n.end method\n.method static b(LMissing;)LT;\n aload_0\n areturn\n.end method",
    );
    assert_permits(&case, &["java.lang.VerifyError", "java.lang.NoClassDefFoundError"]);
    assert_eq!(breach(&case, "linked").cause.rule, "4.9.2/stack-underflow");
    assert_permits(
        &touching_t(".class T\n.implements Missing Main"),
        &["java.lang.NoClassDefFoundError", "java.lang.IncompatibleClassChangeError"],
    );
}

/// HotSpot gives `ClassFormatError` for the first: the frame names no `new` that it can find.
#[test]
fn a_frame_that_points_past_an_undefined_opcode_may_be_met_first() {
    let with_frames = |frames: &str| {
        touching_t(&format!(
            ".class T\n.method static m()V\n.limit stack 1\n.limit locals 0\n.bytes 0xec\n a:\n new T\n b:\n{frames}\n return\n.end method"
        ))
    };
    assert_permits(
        &with_frames(".stack stack_1 uninitialized a"),
        &["java.lang.ClassFormatError", "java.lang.VerifyError"],
    );
    breach(&with_frames(".stack none"), "java.lang.ClassFormatError");
}

#[test]
fn references_may_be_resolved_early_or_late() {
    let case = touching_t(".class T\n.method static unused()V\n invokestatic T/absent()V\n return\n.end method");
    assert_permits(&case, &["linked", "java.lang.NoSuchMethodError"]);
    assert_eq!(ON_CORE.judge(&case, &Observation::exited("", 1)), Verdict::Permitted);
    breach(&case, "java.lang.NoSuchFieldError");
    assert_eq!(ON_CORE.outcomes(&case).permitted.len(), 3);
}

/// §5.4 lets a JVM load any class at any time, so no order of these lines is wrong.
#[test]
fn what_a_loader_prints_is_never_forbidden() {
    let (string, class) = ("Ljava/lang/String;", "Ljava/lang/Class;");
    let loader = format!(
        ".class L\n.super java/lang/ClassLoader
         .method <init>()V\n aload_0\n invokespecial java/lang/ClassLoader/<init>()V\n return\n.end method
         .method public loadClass({string}){class}\n aload_1\n{PRINT}
         aload_1\n invokestatic java/lang/Class/forName({string}){class}\n areturn\n.end method"
    );
    let code = format!(
        "ldc \"L\"\n iconst_0\n new L\n dup\n invokespecial L/<init>()V
         invokestatic java/lang/Class/forName({string}ZLjava/lang/ClassLoader;){class}\n pop\n ldc \"done\""
    );
    assert_permits(&case(&code, &loader), &["L\ndone"]);
    assert_inconclusive(judge(&ON_CORE, &case(&code, &loader), "Main\nL\ndone"), "may ask it at any time");
}

#[test]
fn a_class_that_is_only_named_may_be_linked_then() {
    let others = ".class T\n.method static unused()V\n invokestatic T/absent()V\n return\n.end method";
    assert_permits(&case("ldc Class T\n pop\n ldc \"named\"", others), &["named", "java.lang.NoSuchMethodError"]);
}

#[test]
fn getfield_of_an_interfaces_field_fails_to_link_whatever_the_object() {
    let case = case(
        "ldc \"no I\"\n getfield I/f Ljava/lang/String;",
        ".interface I\n.field public static final f Ljava/lang/String;",
    );
    assert_permits(&case, &["java.lang.IncompatibleClassChangeError"]);
}

#[test]
fn field_lookup_may_take_superinterfaces_in_any_order() {
    let declaring = |name: &str, supertypes: &str| {
        format!(".interface {name}\n{supertypes}\n.field public static final f Ljava/lang/String; = \"{name}\"\n")
    };
    let interfaces = [("A", ".implements Hidden"), ("B", ""), ("Hidden", ""), ("OfSuperclass", "")];
    let classes = ".class T\n.super S\n.implements A Between\n.class S\n.implements OfSuperclass\n.interface Between\n.implements B\n";
    let others = interfaces.map(|(name, supertypes)| declaring(name, supertypes)).concat() + classes;
    let case = case("getstatic T/f Ljava/lang/String;", &others);
    assert_permits(&case, &["A", "B"]);
    breach(&case, "Hidden");
    breach(&case, "OfSuperclass");
}

#[test]
fn method_lookup_may_choose_any_abstract_superinterface_method() {
    let others = ".interface A\n.method public abstract m([I)V\n.end method
        .interface B\n.method public abstract varargs m([I)V\n.end method\n.class abstract T\n.implements A B";
    let code = "ldc MethodHandle invokeVirtual T/m([I)V
        invokevirtual java/lang/invoke/MethodHandle/isVarargsCollector()Z
        invokestatic java/lang/String/valueOf(Z)Ljava/lang/String;";
    for line in ["false", "true"] {
        assert_eq!(judge(&with_jdk(25), &case(code, others), line), Verdict::Permitted, "{line}");
    }
    let with_a_default = others.replace("abstract m([I)V", "m([I)V\n return");
    assert_ne!(judge(&with_jdk(25), &case(code, &with_a_default), "true"), Verdict::Permitted);
}

#[test]
fn an_error_that_is_thrown_again_need_not_be_the_same_object() {
    let failing = ".class T\n.method static m()Ljava/lang/Object;\n.catch all from a to b using b
        a:\n new Missing\n pop\n aconst_null\n areturn\n b:\n areturn\n.end method";
    let comparing = |second: &str| {
        let code = format!(
            "invokestatic T/m()Ljava/lang/Object;\n {second}\n if_acmpeq same\n ldc \"new\"\n goto c\n same:\n ldc \"same\""
        );
        case(&code, failing)
    };
    assert_permits(&comparing("invokestatic T/m()Ljava/lang/Object;"), &["same", "new"]);
    breach(&comparing("dup"), "new");
}

#[test]
fn only_version_50_may_fail_over() {
    let frameless = |version| {
        touching_t(&format!(
            ".version {version}\n.class T\n.method static m()V\n.stack none\n goto end\n end:\n return\n.end method"
        ))
    };
    assert_permits(&frameless(50), &["linked", "java.lang.VerifyError"]);
    breach(&frameless(49), "java.lang.VerifyError");
    breach(&frameless(51), "linked");
}

#[test]
fn structured_locking_is_optional() {
    let class = ".class T\n.method static m()V\n ldc Class T\n monitorenter\n return\n.end method";
    assert_permits(
        &case("invokestatic T/m()V\n ldc \"returned\"", class),
        &["returned", "java.lang.IllegalMonitorStateException"],
    );
}

#[test]
fn a_jvm_of_java_17_may_refuse_later_class_files() {
    assert_permits(&touching_t(".version 65\n.class T"), &["linked", "java.lang.UnsupportedClassVersionError"]);
    breach(&touching_t(".version 61\n.class T"), "java.lang.UnsupportedClassVersionError");
    let too_new = (touching_t(".version 70\n.class T"), Observation::exited("linked\n", 0));
    let judge_on = |release| ON_CORE.judge_for(&too_new.0, &too_new.1, &Profile { release, ..Profile::default() });
    assert!(judge_on(Some(25)).breach().is_some());
    [None, Some(26)].into_iter().for_each(|release| assert_inconclusive(judge_on(release), "newer than"));
}

#[test]
fn a_known_departure_is_forbidden_and_marked_and_like_permits_it() {
    let case = touching_t(
        ".version 49\n.class T\n.field static \"a-b\" I\n.implements java/lang/Cloneable java/lang/Cloneable",
    );
    assert_eq!(breach(&case, "java.lang.ClassFormatError").cause.departure.as_deref(), Some("repeated-interface"));
    let like = Oracle { like: Some(refjvm::departures::Like::HotSpot25), ..ON_CORE };
    assert_eq!(judge(&like, &case, "java.lang.ClassFormatError"), Verdict::Permitted);
}

#[test]
fn what_is_not_fixed_is_never_forbidden() {
    let hash = "new java/lang/Object\n dup\n invokespecial java/lang/Object/<init>()V\n invokevirtual java/lang/Object/toString()Ljava/lang/String;";
    assert_inconclusive(judge(&ON_CORE, &case(hash, ""), "java.lang.Object@1"), "identity hash");
    for error in ["OutOfMemoryError", "StackOverflowError", "InternalError", "UnknownError"] {
        assert_inconclusive(judge(&ON_CORE, &case("ldc \"a\"", ""), &format!("java.lang.{error}")), "§6.3");
    }
    let recursion =
        ".class T\n.method static m()Ljava/lang/String;\n invokestatic T/m()Ljava/lang/String;\n areturn\n.end method";
    let deeper = Observation { ending: Ending::Hang, ..Observation::exited("", 0) };
    assert_inconclusive(
        ON_CORE.judge(&case("invokestatic T/m()Ljava/lang/String;", recursion), &deeper),
        "memory or stack",
    );
}

#[test]
fn a_verifier_is_held_to_chapter_4_and_to_no_one_release() {
    let oracle = with_jdk(25);
    let may_accept =
        |text: &str| oracle.judge_verifier(&Case::from_text(text).unwrap().classes["T"], true) == Verdict::Permitted;
    assert!(may_accept(".class T\n.implements java/lang/Throwable"));
    for version in ["69 65535", "60 65535", "70"] {
        assert!(may_accept(&format!(".version {version}\n.class T")), "{version}");
    }
    for text in [".version 44\n.class T", ".version 61 1\n.class T", ".class final abstract T"] {
        assert!(!may_accept(text), "{text}");
    }
}

#[test]
fn what_the_core_lacks_is_judged_on_a_jdk() {
    let case = case("ldc \"abc\"\n invokevirtual java/lang/String/toUpperCase()Ljava/lang/String;", "");
    assert_inconclusive(judge(&ON_CORE, &case, "java.lang.NoSuchMethodError"), "needs a JDK");
    let oracle = with_jdk(17);
    assert_eq!(judge(&oracle, &case, "ABC"), Verdict::Permitted);
    assert!(judge(&oracle, &case, "abc").breach().is_some());
}
