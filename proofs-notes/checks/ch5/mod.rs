//! The claims about chapter 5.

mod access;
mod confusion;
mod constraints;
mod dispatch;
mod hierarchy;
mod host;
mod initialization;
mod records;
mod selection;
mod statement;
mod sweep;

/// The number of things checked, or a counterexample.
type Checked<T = u64> = Result<T, String>;

/// Leaves the current check with a counterexample unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $($counterexample:tt)*) => {
        if !$holds {
            return Err(format!($($counterexample)*));
        }
    };
}
use ensure;

/// The sum of what `check` counts for each item, on every core.
fn check_each<T: Sync>(items: &[T], check: impl Fn(&T) -> Checked + Send + Sync) -> Checked {
    use rayon::prelude::*;
    items.par_iter().map(check).try_reduce(|| 0, |sum, count| Ok(sum + count))
}

/// The count of a check that must pass, and must not be empty.
#[track_caller]
fn assert_holds(checked: Checked) -> u64 {
    let count = checked.unwrap_or_else(|counterexample| panic!("{counterexample}"));
    assert!(count > 0, "nothing was checked");
    count
}

/// Asserts that a check gave a counterexample to the named property.
#[track_caller]
fn assert_refutes(checked: Checked, property: &str) {
    let counterexample = checked.expect_err("the weakening went unnoticed");
    assert!(counterexample.starts_with(property), "expected \"{property}\", found: {counterexample}");
}
