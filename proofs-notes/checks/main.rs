//! The checks behind the notes in this folder, a module a claim.

mod ch5;
mod soundness;

/// `small`, or `full` if the environment has `BOUND=full`.
fn bound<T>(small: T, full: T) -> T {
    if std::env::var_os("BOUND").is_some_and(|bound| bound == "full") { full } else { small }
}
