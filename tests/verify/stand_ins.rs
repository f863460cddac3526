//! A file that its name does not lead to stands in for that class, and leaves no mark on the next file's verdict.

use refjvm::sources::ClassPath;
use refjvm::verify::{Options, Verdict, Verifier};

use crate::{JDK, assemble};

/// `Base` verifies only if `X` is a `Side`, and `Needy` only if `Absent` is.
const PATH: &str = "
    .class Side
    .class X
    .super Side
    .class Base
    .method static m(LX;)LSide;\naload_0\nareturn\n.end method
    .class Needy
    .method static m(LAbsent;)LSide;\naload_0\nareturn\n.end method
    .class BelowX
    .super X";

const STAND_INS: [(&str, Verdict); 9] = [
    (".class X\n.super Base", Verdict::Invalid),
    (".class Y\n.super Base", Verdict::Valid),
    (".class final X", Verdict::Valid),
    (".class X\n.method static m(LBelowX;)LX;\naload_0\nareturn\n.end method", Verdict::Valid),
    (".class Y\n.method static m(LBelowX;)LSide;\naload_0\nareturn\n.end method", Verdict::Valid),
    (".class Y\n.super Needy", Verdict::Incomplete),
    (".class Absent\n.super Needy", Verdict::Invalid),
    (".class Y\n.implements sun/nio/ch/DirectBuffer", Verdict::Unportable),
    (".class Y", Verdict::Valid),
];

#[test]
fn the_verdict_is_the_same_after_any_other_file() {
    let mut path = ClassPath::new(Some(&JDK));
    for class in assemble(PATH) {
        path.add_class(class.name.clone(), Some(class.name), class.bytes);
    }
    let verifier = Verifier::new(&path, Some(&JDK), Options::default());
    let files = STAND_INS.map(|(text, verdict)| (text, assemble(text).remove(0).bytes, verdict));
    for (earlier, first, _) in &files {
        for (later, second, expected) in &files {
            assert_eq!(verifier.check_bytes(&[first, second])[1].verdict(), *expected, "{later:?} after {earlier:?}");
        }
    }
}
