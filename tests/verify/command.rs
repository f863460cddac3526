//! What the command prints, and how it exits.

use std::fs;
use std::path::Path;
use std::process::Command;

use pretty_assertions::assert_eq;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{JDK, assemble};

const CART: &str = "
.class public shop/Cart
.source Cart.java
.method total(Ljava/lang/String;)I
    .line 31
    aload_1
    nop
    nop
    getstatic shop/Cart/TAX I
    iadd
    ireturn
.end method";

const NEEDS_SHAPE: &str = "
.class Square
.method static m(LShape;)Ljava/lang/Number;
    aload_0
    areturn
.end method";

/// A folder with each source's classes in a folder of its own.
fn project(folders: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (folder, source) in folders {
        for class in assemble(source) {
            let path = root.path().join(folder).join(format!("{}.class", class.name));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, class.bytes).unwrap();
        }
    }
    root
}

fn verify(folder: impl AsRef<Path>, arguments: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_refjvm"));
    let output =
        command.current_dir(&folder).arg("verify").arg("--jdk").arg(JDK.home()).args(arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

/// The exit status, and the chosen fields of each line.
fn fields(folder: impl AsRef<Path>, arguments: &[&str], names: &[&str]) -> (i32, Value) {
    let (status, text) = verify(folder, &[&["--json"], arguments].concat());
    let pick = |line: Value| names.iter().map(|name| line[name].clone()).collect::<Value>();
    (status, text.lines().map(|line| pick(serde_json::from_str(line).unwrap())).collect())
}

#[test]
fn a_diagnostic_shows_the_rule_the_place_the_frame_and_the_origin() {
    let expected = "\
error[4.10.1.9/operand-type]: VerifyError in shop.Cart.total(Ljava/lang/String;)I
  --> my app/shop/Cart.class, offset 6 (Cart.java:31)
 0 | aload_1
   | ------- this pushed java.lang.String
   :
 2 | nop
 3 | getstatic shop.Cart.TAX:I
 6 | iadd
   | ^^^^ needs int; the stack holds java.lang.String
   = locals: shop.Cart, java.lang.String
   = stack: java.lang.String, int
   = rule: Each operand of an instruction is assignable to the type that it needs.
   = see `refjvm explain 4.10.1.9/operand-type`

1 class: 1 invalid
";
    assert_eq!(verify(project(&[("my app", CART)]), &["my app"]), (1, expected.into()));
}

#[test]
fn json_has_the_documented_fields() {
    let names = ["source", "class", "verdict", "errors", "rule", "phase", "method", "offset"];
    let method = "total(Ljava/lang/String;)I";
    let expected = json!([
        ["a/Fine.class", "Fine", "valid", [], null, null, null, null],
        [
            "a/shop/Cart.class",
            "shop.Cart",
            "invalid",
            ["java.lang.VerifyError"],
            "4.10.1.9/operand-type",
            "verification",
            method,
            6
        ],
    ]);
    assert_eq!(fields(project(&[("a", CART), ("a", ".class Fine")]), &["a"], &names), (1, expected));
}

#[test]
fn a_missing_class_is_named_with_the_reason_and_found_on_the_class_path() {
    let root =
        project(&[("a", NEEDS_SHAPE), ("lib", ".class Shape\n.super java/lang/Number"), ("other", ".class Shape")]);
    let message = "Shape is needed to check that Shape is assignable to java.lang.Number, but it was not found";
    let expected = json!([["incomplete", ["java.lang.NoClassDefFoundError"], "Shape", message]]);
    assert_eq!(fields(&root, &["a"], &["verdict", "errors", "missing", "message"]), (3, expected));
    assert_eq!(verify(&root, &["a", "--class-path", "lib"]), (0, "1 class: 1 valid\n".into()));
    assert_eq!(verify(&root, &["a", "--class-path", "other"]).0, 1);
}

#[test]
fn a_class_with_two_faults_may_give_either_error() {
    let source = format!("{NEEDS_SHAPE}\n.method static n()V\npop\nreturn\n.end method");
    let expected = json!([["invalid", ["java.lang.VerifyError", "java.lang.NoClassDefFoundError"]]]);
    assert_eq!(fields(project(&[("a", &source)]), &["a"], &["verdict", "errors"]), (1, expected));
}

#[test]
fn failover_is_unportable_unless_a_jvm_is_named() {
    let root =
        project(&[("a", ".version 50 0\n.class Old\n.method static m()V\n.stack none\nreturn\nreturn\n.end method")]);
    assert_eq!(fields(&root, &["a"], &["verdict", "errors"]), (0, json!([["unportable", ["java.lang.VerifyError"]]])));
    assert_eq!(fields(&root, &["a", "--like", "hotspot-25"], &["verdict"]), (0, json!([["valid"]])));
}

/// HotSpot checks methods in the order of their names' addresses, and fails over unless the first to fail is unreadable.
#[test]
fn failover_that_hangs_on_the_order_of_methods_is_unportable() {
    let unmapped = ".method static unmapped()V\n.stack none\nreturn\nreturn\n.end method";
    for map in ["00", "000100ff"] {
        let unreadable =
            format!(".method static unreadable()V\nreturn\n.attribute StackMapTable x\"{map}\"\n.end method");
        for methods in [[unmapped, &unreadable], [&unreadable, unmapped]] {
            let root = project(&[("a", &format!(".version 50 0\n.class Old\n{}", methods.join("\n")))]);
            for arguments in [&["a"][..], &["a", "--like", "hotspot-25"]] {
                let (_, found) = fields(&root, arguments, &["verdict", "errors"]);
                assert_eq!(found[0][0], "unportable", "{map} {arguments:?}");
                assert!(found[0][1].as_array().unwrap().contains(&json!("java.lang.ClassFormatError")), "{found}");
            }
        }
        let root = project(&[("a", &format!(".version 50 0\n.class Old\n{unreadable}"))]);
        assert_eq!(fields(&root, &["a", "--like", "hotspot-25"], &["verdict"]), (1, json!([["invalid"]])));
    }
}

#[test]
fn a_refusal_that_hotspot_would_not_make_names_the_flag() {
    let root = project(&[("a", ".version 48 0\n.class interface Old")]);
    let (status, text) = verify(&root, &["a"]);
    assert!(status == 1 && text.contains("interface-not-abstract") && text.contains("--like hotspot-25"), "{text}");
    assert_eq!(verify(&root, &["a", "--like", "hotspot-25"]).0, 0);
}

/// The second `Base` is judged with itself, not its namesake, as the superclass of `Derived`.
#[test]
fn each_of_several_files_with_one_name_is_judged_on_its_own_bytes() {
    let base = |body| format!(".class Base\n.method static m(LDerived;)LBase;\n{body}\nareturn\n.end method");
    let derived = ".class Derived\n.super Base";
    let root = project(&[("a", &base("aload_0")), ("a", derived), ("b", &base("aload_0")), ("c", &base("iconst_0"))]);
    fs::rename(root.path().join("b/Base.class"), root.path().join("b/Renamed.class")).unwrap();
    let expected = json!([["Base", "valid"], ["Derived", "valid"], ["Base", "valid"], ["Base", "invalid"]]);
    assert_eq!(fields(&root, &["a", "b", "c"], &["class", "verdict"]), (1, expected));
}

/// `Base` verifies with the first `Part`, which is a `Middle`, and not with the second. Neither verdict may leak.
#[test]
fn a_supertype_is_verified_against_the_file_being_judged() {
    let base = ".class Base\n.super Root\n.method static m(LPart;)LMiddle;\naload_0\nareturn\n.end method\n.class Root";
    let others = format!("{base}\n.class Middle\n.super Base\n.class Part\n.super Middle");
    let root = project(&[("a", &others), ("b", ".class Part\n.super Base")]);
    fs::rename(root.path().join("b/Part.class"), root.path().join("b/Second.class")).unwrap();
    let (_, verdicts) = fields(&root, &["b", "a"], &["verdict"]);
    assert_eq!(verdicts, json!([["invalid"], ["valid"], ["valid"], ["valid"], ["valid"]]));
}

#[test]
fn a_damaged_file_gets_its_own_verdict() {
    let root = project(&[("a", ".class Fine")]);
    fs::write(root.path().join("a/Empty.class"), "").unwrap();
    fs::write(root.path().join("a/broken.jar"), "PK").unwrap();
    let expected =
        json!([[null, "invalid", "4.8/truncated"], ["Fine", "valid", null], [null, "invalid", "5.3/unreadable"]]);
    assert_eq!(fields(&root, &["a"], &["class", "verdict", "rule"]), (1, expected));
    assert_eq!(verify(&root, &["absent.jar", "a/Fine.class"]), (2, "1 class: 1 valid\n".into()));
}

#[test]
fn references_are_resolved_only_when_asked() {
    let root = project(&[(
        "a",
        ".class User\n.method static m()V\ninvokestatic java/lang/System/absent()V\nreturn\n.end method",
    )]);
    assert_eq!(verify(&root, &["a"]).0, 0);
    let expected = json!([[["java.lang.NoSuchMethodError"], "resolution", "m()V", 0]]);
    assert_eq!(fields(&root, &["a", "--links"], &["errors", "phase", "method", "offset"]), (1, expected));
}

#[test]
fn without_a_jdk_the_embedded_core_decides_what_it_can() {
    let root = project(&[(
        "a",
        ".class Fine\n.class Listing\n.super java/util/ArrayList\n.class Text\n.super java/lang/String",
    )]);
    let output = Command::new(env!("CARGO_BIN_EXE_refjvm"))
        .env_clear()
        .arg("verify")
        .arg(root.path().join("a"))
        .output()
        .unwrap();
    assert!(output.stdout.ends_with(b"3 classes: 1 valid, 1 incomplete, 1 invalid\n"), "{output:?}");
}

#[test]
fn a_big_run_ends_with_a_summary_by_rule() {
    let orphans: String = (0..12).map(|n| format!(".class Orphan{n}\n.super Parent\n")).collect();
    let (status, text) = verify(project(&[("a", &orphans), ("a", CART)]), &["a"]);
    let expected = " classes  verdict     rule
       1  invalid     4.10.1.9/operand-type
      12  incomplete  5.3/class-not-found

 classes  need this missing class
      12  Parent

2 more diagnostics are left out; --all shows them
13 classes: 12 incomplete, 1 invalid
";
    assert_eq!((status, &text[text.find(" classes  verdict").unwrap()..]), (1, expected));
}

#[test]
fn text_from_a_class_cannot_reach_the_terminal() {
    let source = ".class \"A\\u001b[2J\"\n.file A\n.super \"B\\u001b\\n\"";
    let (_, text) = verify(project(&[("a", source)]), &["a"]);
    assert!(text.contains("A\\u{1b}[2J") && !text.contains('\u{1b}'), "{text}");
}

#[test]
fn a_class_is_derived_alike_whether_or_not_another_needs_it_first() {
    let overrider = ".class final Late\n.super java/lang/Throwable\n.method public native notify()V\n.end method";
    let user = ".class Early\n.method static m(LLate;)V\naload_0\nathrow\n.end method";
    let root = project(&[("a", &format!("{user}\n{overrider}"))]);
    let expected = json!([["Early", "5.3.5/overrides-final"], ["Late", "5.3.5/overrides-final"]]);
    assert_eq!(fields(&root, &["a"], &["class", "rule"]), (1, expected));
}
