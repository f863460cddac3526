//! The two engines against each other: the same output, ending and thread schedule in isolated runs.

use libtest_mimic::Failed;
use refjvm::conformance::Case;
use refjvm::conformance::generate::{Family, Source};
use refjvm::laws;
use refjvm::machine::{Ending, Options};
use refjvm::sources::Jdk;
use refjvm::spec::{ChoicePoint, Referee};

/// Enough for the JDK to start and for most cases to end. The others are compared up to there.
const FUEL: u64 = 3_000_000;

/// With a `seed`, threads take turns of random lengths in random order.
pub fn compare(case: &Case, jdk: Option<&Jdk>, seed: Option<u64>) -> Result<(), Failed> {
    let outcomes = laws::on_both_engines(|| Options { seed, ..laws::isolated(case, jdk, FUEL) });
    let [checked, fast] = outcomes.each_ref().map(laws::transcript);
    if checked == fast {
        return Ok(());
    }
    Err(format!("the checked engine is on the left\n{}", pretty_assertions::StrComparison::new(&checked, &fast)).into())
}

/// `CASES` sets how many cases of the family are drawn, and `SEED` which.
pub fn compare_generated(family: Family) -> Result<(), Failed> {
    let setting = |name, default| std::env::var(name).map_or(Ok(default), |number| number.parse::<u64>());
    let source = Source { families: vec![family], seed: setting("SEED", 0)?, corpus: Default::default() };
    for index in 0..setting("CASES", 300)? {
        let (_, case) = source.case(index);
        let explain = |failure: Failed| format!("{}\n{}", failure.message().unwrap_or_default(), case.to_text());
        compare(&case, None, (index % 2 == 0).then_some(index)).map_err(explain)?;
    }
    Ok(())
}

/// A JVM that looks at all of a class's faults before it throws may meet a loader that stops the machine.
pub fn nothing_runs_after_a_halt_while_linking() -> Result<(), Failed> {
    struct Thorough;
    impl Referee for Thorough {
        fn choose(&mut self, point: ChoicePoint, _options: usize) -> usize {
            usize::from(point == ChoicePoint::OrderOfChecks)
        }
    }
    let case = Case::from_text(include_str!("halt_while_linking.j"))?;
    for outcome in
        laws::on_both_engines(|| Options { referee: Box::new(Thorough), ..laws::isolated(&case, None, FUEL) })
    {
        assert_eq!((outcome.ending, &*String::from_utf8_lossy(&outcome.stdout)), (Ending::Exit(7), "First\n"));
    }
    Ok(())
}
