//! An input that another needs is judged out of turn. Its report is the same, and comes at its turn.

use refjvm::sources::ClassPath;
use refjvm::verify::{Options, Verdict, Verifier};

use crate::{JDK, assemble};

/// `User` needs `Sound` and `Heir`, which need the rest.
const CLASSES: &str = "
    .class User
    .method static m(LHeir;)LSound;\naload_0\nareturn\n.end method
    .class Heir
    .super Faulty
    .class Faulty
    .super Sound
    .method static m()I\nfconst_0\nireturn\n.end method
    .class Sound
    .method static m(LNeedy;)Ljava/lang/Number;\naload_0\nareturn\n.end method
    .class Needy
    .super java/lang/Number
    .method static m(LAbsent;)LUser;\naload_0\nareturn\n.end method";

const VERDICTS: [(&str, Verdict); 5] = [
    ("User", Verdict::Valid),
    ("Heir", Verdict::Invalid),
    ("Faulty", Verdict::Invalid),
    ("Sound", Verdict::Valid),
    ("Needy", Verdict::Incomplete),
];

#[test]
fn each_entry_gets_its_own_report_in_any_order_and_however_often_it_is_listed() {
    let mut path = ClassPath::new(Some(&JDK));
    for class in assemble(CLASSES) {
        path.add_class(class.name.clone(), Some(class.name), class.bytes);
    }
    let mut random = fastrand::Rng::with_seed(5);
    // The longest list is shared among threads.
    for length in (1..=12).chain([1000]) {
        let expected: Vec<_> = (0..length).map(|_| VERDICTS[random.usize(..VERDICTS.len())]).collect();
        let entries: Vec<_> = expected.iter().map(|(name, _)| path.find_class(name).unwrap()).collect();
        let mut reports = Vec::new();
        Verifier::new(&path, Some(&JDK), Options::default()).check_all(&entries, |_, report| reports.push(report));
        let found: Vec<_> = reports.iter().map(|report| (report.class.as_deref().unwrap(), report.verdict())).collect();
        assert_eq!(found, expected);
    }
}
