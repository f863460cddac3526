//! What must hold for any input. Each function panics if its law is broken.

use std::sync::LazyLock;

use refjvm::conformance::Case;
use refjvm::laws::{isolated, on_both_engines, transcript};
use refjvm::machine::{Ending, Options};
use refjvm::sources::ClassPath;
use refjvm::spec::ch5_linking::Class;
use refjvm::spec::{ChoicePoint, Referee};
use refjvm::verify::{self, Verdict, Verifier};

use crate::JDK;

/// Invocations and backward jumps. A run that needs more is compared up to there.
const FUEL: u64 = 3000;

static NO_CLASSES: LazyLock<ClassPath> = LazyLock::new(|| ClassPath::new(Some(&JDK)));
static VERIFIER: LazyLock<Verifier> = LazyLock::new(|| {
    Verifier::new(&NO_CLASSES, Some(&JDK), verify::Options { links: true, lint: true, ..Default::default() })
});

/// `verify --links` gives each class a verdict, and names errors exactly when the class is not valid.
pub fn verification_gives_a_verdict(classes: &[&[u8]]) {
    for report in VERIFIER.check_bytes(classes) {
        assert_eq!(report.verdict() == Verdict::Valid, report.errors().is_empty());
    }
}

/// On the embedded core the checked engine does not get stuck, and the fast one does just what it does. The bits of
/// `policy` settle what the JVMS leaves open.
pub fn engines_agree(case: &Case, policy: u8) {
    let options = || Options {
        referee: Box::new(Policy { bits: policy, linked: Vec::new() }),
        max_heap: 4 << 20,
        ..isolated(case, None, FUEL)
    };
    let outcomes = on_both_engines(options);
    for outcome in &outcomes {
        assert!(
            !matches!(outcome.ending, Ending::Stuck(_) | Ending::Fatal(_)),
            "{}\n{}",
            outcome.ending,
            case.to_text()
        );
    }
    // The engines keep different objects alive, and so may run short at different points.
    if outcomes.iter().all(|outcome| !outcome.ran_short) {
        let [checked, fast] = outcomes.each_ref().map(transcript);
        assert!(checked == fast, "the checked engine gives\n{checked}\nand the fast one\n{fast}\n{}", case.to_text());
    }
}

/// The engines ask different numbers of questions, so the answer to each kind is fixed.
struct Policy {
    bits: u8,
    /// The classes that have had their one chance to be linked early.
    linked: Vec<Class>,
}

impl Referee for Policy {
    fn choose(&mut self, point: ChoicePoint, options: usize) -> usize {
        let bit = match point {
            ChoicePoint::Failover => 0,
            ChoicePoint::StructuredLocking => 1,
            ChoicePoint::OrderOfChecks => 2,
            ChoicePoint::WhichError => 3,
            ChoicePoint::EagerLinking(class) if !self.linked.contains(&class) => {
                self.linked.push(class);
                4
            }
            _ => return 0,
        };
        usize::from(self.bits >> bit & 1) * options.saturating_sub(1)
    }
}
