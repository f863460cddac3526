//! The work limit sees each kind of work that can grow faster than a method does.

use refjvm::spec::ch4_class_file::ClassFile;
use refjvm::spec::ch4_class_file::verification::{WITHIN_LIMITS, survey};

use crate::assemble;
use crate::flat::Flat;
use crate::sizes::{each, method};

/// The rules that the class breaks when a method may take this many steps.
fn breaches(bytes: &[u8], work_limit: u64) -> Vec<&'static str> {
    let found = survey(&ClassFile::read(bytes).unwrap(), &mut Flat { enforces: true, work_limit });
    found.violations.iter().map(|violation| violation.rule.id).collect()
}

/// `steps` is the price that the manual gives for the method's largest piece of work.
#[track_caller]
fn assert_takes_about(steps: u64, major: u16, code: &str) {
    let bytes = &method(major, code)[0].bytes;
    assert_eq!(breaches(bytes, steps - 1), [WITHIN_LIMITS.id]);
    assert_eq!(breaches(bytes, 2 * steps), [""; 0]);
}

#[test]
fn each_new_looks_at_every_local_and_stack_entry() {
    let objects = "new A\npop\n".repeat(100);
    assert_takes_about(100 * 1000, 61, &format!("iconst_0\nistore 999\n{objects}return"));
    assert_takes_about(100 * 1000, 61, &format!(".repeat 1000 iconst_0\n{objects}return"));
}

#[test]
fn each_store_is_compared_with_every_handler() {
    let handlers = ".catch all from H to End using H\n".repeat(500);
    let stores = "iconst_0\nistore_0\nfconst_0\nfstore_0\n".repeat(50);
    let code = format!("{handlers}{stores}return\nH:\n.stack stack_1 java/lang/Throwable\nathrow\nEnd:");
    assert_takes_about(4 * 500 * 100, 61, &code);
}

#[test]
fn each_jump_compares_the_stack_with_its_frame() {
    let jumps = "iconst_0\nifeq B\n".repeat(100);
    let code = format!(".repeat 1000 iconst_0\n{jumps}B:\n.stack full locals stack{}\nreturn", " int".repeat(1000));
    assert_takes_about(4 * 1000 * 100, 61, &code);
}

/// Inference keeps locals in pages of 256, at 8 bytes each.
#[test]
fn a_block_that_stores_a_local_keeps_one_page_of_them() {
    let stores = |n| format!("iconst_0\nistore {}\niconst_0\nistore {}\ngoto A{n}\nA{n}:\n", 254 - 2 * n, 253 - 2 * n);
    assert_takes_about(4 * 256 * 8 * 100, 49, &format!("{}return", each(100, stores)));
}

#[test]
fn the_limit_is_for_each_method_and_ends_a_survey() {
    let costly = |name| format!(".method static {name}()V\niconst_0\nistore 999\nnew A\nreturn\n.end method\n");
    let ill_typed = ".method static c()V\n.limit stack 1\niconst_0\nathrow\n.end method";
    let bytes = &assemble(&format!(".class A\n{}{}{ill_typed}", costly("a"), costly("b")))[0].bytes;
    assert_eq!(breaches(bytes, 1000), ["4.10.1.9/operand-type"]);
    assert_eq!(breaches(bytes, 999), [WITHIN_LIMITS.id]);
}
