//! `refjvm verify`, and through it chapter 4.

mod command;
mod damage;
mod deep_hierarchies;
mod edges;
mod flat;
mod items;
mod laws;
mod order;
mod rules;
mod sizes;
mod stand_ins;
mod work;

use std::sync::LazyLock;

use refjvm::conformance::builder::NamedClass;
use refjvm::conformance::{test_jdks, text};
use refjvm::sources::{ClassPath, Jdk};
use refjvm::verify::{Options, Report, Verifier};

static JDK: LazyLock<Jdk> = LazyLock::new(|| Jdk::open(&test_jdks::home(25)).unwrap());

fn assemble(source: &str) -> Vec<NamedClass> {
    text::assemble_with(source, &ClassPath::new(Some(&JDK))).unwrap_or_else(|error| panic!("{error}"))
}

/// The report on each of `classes`, which can see one another.
fn check(classes: &[NamedClass], options: Options) -> Vec<Report> {
    let mut path = ClassPath::new(Some(&JDK));
    for NamedClass { name, bytes } in classes {
        path.add_class(name.clone(), Some(name.clone()), bytes.clone());
    }
    let mut reports = Vec::new();
    Verifier::new(&path, Some(&JDK), options).check_all(&path.entries(), |_, report| reports.push(report));
    reports
}
