//! Programs for the rules that the enumerations do not break, or not to any effect: they are about malformed bytes and
//! tables, or take a longer program.

use refjvm::spec::Rule;
use refjvm_proofs::Waiver;

use super::{Context, VOID, class, verify};

/// A rule, a version, and the body of a method that breaks only that rule. `MAYBE` jumps on some runs.
const BREACHES: &[(&str, &str, &str)] = &[
    ("4.7.3/handler-offsets", "49", ".catch all from A to B using B+2, A:, aconst_null, athrow, B:, sipush 96, return"),
    ("4.7.4/structure", "61", "return, .attribute StackMapTable u2 1"),
    ("4.7.4/object", "61", "return, .attribute StackMapTable u2 1 64 7 u2 0"),
    ("4.7.4/uninitialized", "61", "return, .attribute StackMapTable u2 1 64 8 u2 0"),
    ("4.7.4/chop", "61", ".stack chop 1, return"),
    ("4.7.4/max-stack", "61", ".limit stack 0, return, .stack stack_1 int, return"),
    ("4.9.1/opcode", "61", ".bytes 0xca"),
    ("4.9.1/wide", "61", ".bytes 0xc4 0 0 0"),
    ("4.9.1/last-instruction", "61", ".bytes 0x11 0"),
    ("4.9.1/tableswitch-bounds", "61", "iconst_0, .bytes 0xaa 0 0 u4 15 u4 1 u4 0, return"),
    ("4.9.1/lookupswitch-count", "61", "iconst_0, .bytes 0xab 0 0 u4 11 u4 0xffffffff, return"),
    ("4.9.1/branch-target", "49", "goto A+2, A:, sipush 96, return"),
    ("4.9.1/reserved-operand", "61", "aconst_null, .bytes 0xb9 InterfaceMethod I/m()I 1 1, return"),
    ("4.9.1/anewarray-dimensions", "61", "iconst_1, anewarray DEEPEST, return"),
    ("4.9.1/newarray-type", "61", "iconst_1, .bytes 0xbc 3, return"),
    ("4.9.2/falls-off-end", "61", "nop"),
    (
        "4.9.2/single-ret",
        "49",
        "iconst_0, istore_0, jsr S, iload_0, return, S:, astore_1, MAYBE A, ret 1, A:, fconst_0, fstore_0, ret 1",
    ),
    (
        "4.9.2/recursive-jsr",
        "49",
        "iconst_0, istore_0, jsr S, return, S:, astore_1, MAYBE A, ret 1, A:, fconst_0, fstore_0, jsr S, return",
    ),
    // The subroutine initializes this, and one caller's copy of it still passes for uninitialized.
    (
        "4.9.2/jsr-uninitialized",
        "49",
        "aload_0, astore_2, MAYBE A, jsr S, aload_2, invokespecial p/A/<init>()V, return, A:, iconst_0, istore_2, jsr S, \
         return, S:, astore_3, aload_0, invokespecial p/A/<init>()V, ret 3",
    ),
    ("4.10.1/failover-version", "50 1", "goto A, A:, return, .stack none"),
    ("4.10.1.5/frame-offset", "61", ".limit stack 1, .bytes 0x11 0, .stack same, .bytes 0, return"),
    (
        "4.10.1.5/handler-frame",
        "61",
        ".catch all from A to B using B, A:, iconst_1, iconst_0, idiv, B:, ineg, return, .stack none",
    ),
    ("4.10.1.6/target-frame", "61", "MAYBE A, iconst_0, A:, ineg, return, .stack none"),
    ("4.10.1.6/frame-after-jump", "61", "return, iadd, .stack none"),
    (
        "4.10.1.9/invokespecial-interface-as-class",
        "61",
        "aload_0, dup, invokespecial p/A/<init>()V, invokespecial Defaults/m()I, return",
    ),
    ("4.10.1.8/inherited-member", "61", "new B, dup, invokespecial B/<init>()V, invokevirtual p/A/finalize()V, return"),
    ("4.10.1.9/init-is-void", "61", "new B, invokespecial InterfaceMethod B/<init>()I, return"),
    ("4.10.1.9/new-on-stack", "61", "return, A:, .stack stack_1 uninitialized A, new B, return"),
    ("4.10.1.9/subroutine", "50", "ret 0"),
];

pub fn programs() -> impl Iterator<Item = (&'static Rule, String)> {
    BREACHES.iter().map(|&(id, version, body)| {
        let body = body.replace("MAYBE", "iconst_2, invokestatic Main/choose(I)I, ifne");
        let body = body.replace("DEEPEST", &("[".repeat(255) + "I"));
        let text = class(version, if body.starts_with("aload_0") { Context::Constructor } else { VOID }, &body);
        (Rule::by_id(id).expect("a rule"), text)
    })
}

#[test]
fn each_is_refused_for_its_rule_alone() {
    for (rule, text) in programs() {
        assert!(verify(&text, Waiver::NONE).is_err(), "{} is kept by\n{text}", rule.id);
        assert_eq!(verify(&text, Waiver(Some(rule))).err().map(|refusal| format!("{refusal:?}")), None, "in\n{text}");
    }
}
