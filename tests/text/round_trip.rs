//! `dis` then `asm` gives back the same bytes, and `dis --hex` accounts for each of them.

use arbitrary::Unstructured;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use rayon::prelude::*;
use refjvm::conformance::laws::{bytes_survive_text, class_file_is_written_as_read, text_assembles_or_is_refused};
use refjvm::conformance::mutants::{Target, mutate};
use refjvm::conformance::rule_cases::RuleCase;
use refjvm::conformance::text::{assemble, assemble_with, disassemble_without_pool, meanings};
use refjvm::sources::{ClassPath, Resource};
use refjvm::spec::ch4_class_file::ClassFile;
use refjvm::verify::{Options, Phase, Verifier};

use crate::jdk;

/// Every so many classes of both JDKs, and all their modules.
pub fn sample(step: usize) -> Vec<Vec<u8>> {
    let of = |release| {
        let jdk = jdk(release);
        let classes = jdk.image().classes().into_iter().enumerate();
        let chosen = classes.filter(|(index, class)| index % step == 0 || class.name() == "module-info.class");
        chosen.map(|(_, class)| class.read().unwrap().into_owned()).collect::<Vec<_>>()
    };
    [17, 25].into_iter().flat_map(of).collect()
}

fn check<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let config = ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
    TestRunner::new(config)
        .run(&strategy, |value| {
            test(value);
            Ok(())
        })
        .unwrap();
}

#[test]
fn the_jdks_classes_come_back_and_need_no_raw_bytes() {
    sample(16).par_iter().for_each(|bytes| {
        bytes_survive_text(bytes);
        assert!(!meanings(bytes).iter().any(|meaning| meaning.is_damage));
        let brief = disassemble_without_pool(bytes);
        let is_raw = |line: &str| line.trim().starts_with(".bytes") || line.trim().starts_with(".attribute ");
        // The JDK's own ModuleHashes, ModuleTarget and ModuleResolution are not in the JVMS.
        assert_eq!(brief.lines().find(|line| is_raw(line) && !line.starts_with(".attribute Module")), None);
        // In a larger pool, a constant that moves may turn `ldc` into `ldc_w`.
        let again = disassemble_without_pool(&assemble(&brief).unwrap()[0].bytes);
        assert!(again == brief || ClassFile::read(bytes).unwrap().constant_pool.entries.len() > 256);
    });
}

#[test]
fn mutants_come_back() {
    let mut classes = sample(64);
    classes.retain(|bytes| bytes.len() < 4000);
    let seen = std::cell::RefCell::new(std::collections::BTreeSet::new());
    check(6000, (0..classes.len(), any::<[u8; 32]>()), |(class, dice)| {
        let mutant = mutate(&mut Unstructured::new(&dice), &classes[class]).unwrap();
        assert_ne!(mutant.bytes, classes[class]);
        bytes_survive_text(&mutant.bytes);
        class_file_is_written_as_read(&mutant.bytes);
        seen.borrow_mut().insert(mutant.target);
    });
    assert_eq!(Vec::from_iter(seen.take()), Target::ALL);
}

#[test]
fn every_cut_or_changed_byte_comes_back() {
    let bytes = &assemble(include_str!("everything.j")).unwrap()[0].bytes;
    (0..bytes.len()).into_par_iter().for_each(|at| {
        bytes_survive_text(&bytes[..at]);
        for change in [1, 0x80] {
            let mut changed = bytes.clone();
            changed[at] ^= change;
            bytes_survive_text(&changed);
        }
    });
}

#[test]
fn any_name_comes_back_in_any_place() {
    let pieces = [
        "a",
        "/",
        ".",
        "(",
        ")V",
        "I",
        "La;",
        " ",
        ":",
        "#",
        ";",
        "[",
        "]",
        "=",
        "@",
        "1",
        "\\\\",
        "\\\"",
        "'",
        "x",
        "none",
        "public",
        "Class",
        "Field",
        "stack",
        "int",
        "all",
        "to",
        "path",
        "bootstrap",
        "end",
        "\\xff",
        "\\ud800",
        "\\ufeff",
        "\\u00a0",
        "\\n",
        "é",
    ];
    let name = proptest::collection::vec(proptest::sample::select(pieces.to_vec()), 0..3)
        .prop_map(|parts| format!("\"{}\"", parts.concat()));
    check(4000, [name.clone(), name.clone(), name], |[a, b, c]| {
        let text = format!(
            ".class {a}\n.super {b}\n.implements {c}\n.field {b} {c} = {a}\n.method {b} {c}\n.stack full locals {a} stack {b}\n\
             A: getstatic {a} {b} {c}\ninvokeinterface {a} {b} {c} 9\nmultianewarray {a} 1\nnew {a}\nldc MethodType {a}\n\
             invokedynamic getField {a} {b} {c} {a} Class {b} : {b} {c}\n.catch {a} from A to A using A\n\
             .var 0 is {a} {b} from A to A\n.attribute {a}\n.end method\n.innerclasses\n{a} {b} {c}\n.end innerclasses\n\
             .enclosing method {a} {b} {c}\n.source {a}\n.module {a} version {b}\n.exports {b} to {c}\n.end module\n\
             .runtime visible typeannotations\n.annotation field : {a}\n{b} = enum {a} {c}\n.end annotation\n.end runtime"
        );
        bytes_survive_text(&assemble(&text).unwrap()[0].bytes);
    });
}

#[test]
fn a_very_deep_annotation_is_stated_as_bytes() {
    for depth in [80, 91, 92, 100, 20_000] {
        let text = format!(
            ".class A\n.method m()V\n.attribute AnnotationDefault {} \"I\" Int 1\n.end method",
            "\"[\" u2 1 ".repeat(depth)
        );
        bytes_survive_text(&assemble(&text).unwrap()[0].bytes);
    }
}

#[test]
fn shuffled_words_never_panic() {
    let words: Vec<&str> = include_str!("everything.j").split(' ').collect();
    check(3000, [(0..words.len(), 0..words.len()), (0..words.len(), 0..words.len())], |copies| {
        let mut words = words.clone();
        copies.into_iter().for_each(|(from, to)| words[to] = words[from]);
        text_assembles_or_is_refused(words.join(" ").as_bytes());
    });
}

#[test]
fn a_long_string_is_spelled_once() {
    let text = format!(".class A\n.method m()V\n.repeat 1000 getstatic A/{} I\n.end method", "x".repeat(60_000));
    let bytes = &assemble(&text).unwrap()[0].bytes;
    bytes_survive_text(bytes);
    assert!(disassemble_without_pool(bytes).len() < 2 * bytes.len());
}

#[test]
fn a_number_of_any_type_comes_back_in_a_place_for_any_other() {
    for number in ["Int 1", "1L", "1f", "1d"] {
        let fields = ["I", "J", "F", "D"].map(|descriptor| format!(".field x {descriptor} = {number}\n")).concat();
        let text = format!(".class A\n{fields}.method m()V\nldc {number}\nldc2_w {number}\n.end method");
        bytes_survive_text(&assemble(&text).unwrap()[0].bytes);
    }
}

#[test]
fn the_rule_cases_come_back() {
    RuleCase::all().iter().for_each(|case| bytes_survive_text(&assemble(case.text).unwrap()[0].bytes));
}

#[test]
fn computed_frames_and_limits_serve_for_the_jdks_classes() {
    let jdk = jdk(25);
    let library = ClassPath::new(Some(&jdk));
    let stack_sizes = |bytes: &[u8]| {
        let class = ClassFile::read(bytes).unwrap();
        class.methods.iter().filter_map(|method| Some(class.code(method)?.max_stack)).collect::<Vec<_>>()
    };
    let rebuild = |class: &Resource| {
        let original = class.read().unwrap();
        let text = disassemble_without_pool(&original);
        let is_computed = |line: &str| [".stack", ".limit stack"].iter().any(|start| line.trim().starts_with(start));
        let bare: Vec<&str> = text.lines().filter(|line| !is_computed(line)).collect();
        let rebuilt = assemble_with(&bare.join("\n"), &library).unwrap().remove(0).bytes;
        // javac sometimes asks for more than it uses.
        assert!(stack_sizes(&rebuilt).iter().zip(stack_sizes(&original)).all(|(ours, javac)| *ours <= javac));
        rebuilt
    };
    let rebuilt: Vec<_> = jdk.image().classes().par_iter().step_by(16).map(rebuild).collect();
    for report in Verifier::new(&library, Some(&jdk), Options::default()).check_bytes(&rebuilt) {
        assert!(report.findings.iter().all(|finding| finding.phase != Phase::Verification), "{report:?}");
    }
}
