//! constraints.md, first claim: loading and imposing fail exactly when §5.3.4 says that a constraint is violated.

use refjvm::conformance::builder::ClassBuilder;
use refjvm::spec::ErrorClass;
use refjvm::spec::ch4_class_file::{AccessFlags, names};
use refjvm::spec::ch5_linking::constraints::{self, CONSTRAINT_IS_SATISFIABLE, RECORD_KEEPS_CONSTRAINTS};
use refjvm::spec::ch5_linking::subtyping::{CLONEABLE, SERIALIZABLE};
use refjvm::spec::ch5_linking::{Loader, loading};

use super::hierarchy::{ABSTRACT, Hierarchy, OBJECT, PUBLIC};
use super::host::{File, Host, Script, Weakening, file_of, outcome};
use super::{Checked, assert_holds, assert_refutes, check_each, ensure};
use crate::bound;

/// The bootstrap loader, which is number 0, and three others.
pub const LOADERS: usize = 4;
/// The name that loaders may disagree on.
pub const X: &[u8] = b"X";

/// Loaders that all have the same class files, and differ in whom they ask.
pub struct Loaders<'a> {
    /// Each file, with the loader that defines it for all. That of `X` is not used.
    pub files: &'a [(File, Loader)],
    /// Whom each loader asks for `X`.
    pub parents: [usize; LOADERS],
}

impl Loaders<'_> {
    /// `X`, and the classes that the bootstrap loader must have.
    pub fn common_files() -> Vec<(File, Loader)> {
        let interface = |name| ClassBuilder::new(name, PUBLIC | AccessFlags::INTERFACE | ABSTRACT);
        let object = Hierarchy::new().builder(OBJECT);
        let classes = [ClassBuilder::new(X, PUBLIC), object, interface(CLONEABLE), interface(SERIALIZABLE)];
        classes.map(|class| (file_of(class), Loader::BOOTSTRAP)).into()
    }

    pub fn into_host(self, weakening: Weakening) -> Host<Self> {
        let mut host = Host::new(weakening, self);
        for _ in 1..LOADERS {
            host.area.new_loader();
        }
        loading::load(&mut host, Loader::BOOTSTRAP, names::OBJECT).unwrap();
        host
    }

    fn find(&self, name: &[u8]) -> Option<&(File, Loader)> {
        self.files.iter().find(|(file, _)| file.file().name() == Some(name))
    }
}

impl Script for Loaders<'_> {
    fn file(&self, name: &[u8]) -> Option<File> {
        self.find(name).map(|(file, _)| file.clone())
    }

    fn delegate(&self, loader: Loader, name: &[u8]) -> Loader {
        if name == X { Loader(self.parents[loader.0 as usize] as u32) } else { self.find(name).unwrap().1 }
    }
}

/// The defining loader of the class that `X` denotes for `loader`, if one has been recorded.
pub fn definer_of_x<S>(host: &Host<S>, loader: Loader) -> Option<usize> {
    host.area.recorded(loader, X).map(|class| host.area[class].loader.0 as usize)
}

#[derive(Clone, Copy, Debug)]
enum Operation {
    /// The JVM asks `loader` for `X` or an array of it, and this time `loader` asks `parent`, which may be itself.
    Load {
        loader: usize,
        parent: usize,
        is_array: bool,
    },
    Impose(usize, usize),
}

impl Operation {
    fn all() -> Vec<Operation> {
        let pairs = (0..LOADERS).flat_map(|first| (0..LOADERS).map(move |second| (first, second)));
        let loads = pairs.clone().filter(|&(loader, parent)| loader != 0 || parent == 0);
        let loads = loads
            .flat_map(|(loader, parent)| [false, true].map(|is_array| Operation::Load { loader, parent, is_array }));
        loads.chain(pairs.filter(|(first, second)| first != second).map(|(a, b)| Operation::Impose(a, b))).collect()
    }

    /// The highest loader in use after this one, unless it skips a loader. The user-defined loaders are all alike.
    fn highest_after(self, highest: usize) -> Option<usize> {
        let (Operation::Load { loader: first, parent: second, .. } | Operation::Impose(first, second)) = self;
        [first, second].into_iter().try_fold(highest, |highest, next| (next <= highest + 1).then(|| highest.max(next)))
    }

    fn perform(self, host: &mut Host<Loaders>) -> Result<(), ErrorClass> {
        outcome(match self {
            Operation::Load { loader, parent, is_array } => {
                host.script.parents = std::array::from_fn(|asked| if asked == loader { parent } else { asked });
                loading::load(host, Loader(loader as u32), if is_array { b"[LX;" } else { X }).map(drop)
            }
            Operation::Impose(first, second) => {
                let descriptor: &[u8] = if first < second { b"(ILX;)V" } else { b"[[LX;" };
                constraints::impose(host, descriptor, Loader(first as u32), Loader(second as u32))
            }
        })
    }
}

/// The state that §5.3.4 speaks of. A class is the number of its defining loader.
#[derive(Clone, Copy, Debug)]
struct Text {
    recorded: [Option<usize>; LOADERS],
    /// Equal for the loaders that the closure of the constraints relates.
    group: [usize; LOADERS],
}

impl Text {
    /// The four conditions.
    fn is_violated(&self) -> bool {
        let differ = |l: usize, m: usize| self.recorded[l].zip(self.recorded[m]).is_some_and(|(c, d)| c != d);
        (0..LOADERS).any(|l| (0..l).any(|m| self.group[l] == self.group[m] && differ(l, m)))
    }

    /// Makes the change, and retracts it if a constraint is then violated.
    fn attempt(&mut self, change: impl FnOnce(&mut Text)) -> Result<(), ErrorClass> {
        let mut changed = *self;
        change(&mut changed);
        (!changed.is_violated()).then(|| *self = changed).ok_or(ErrorClass::LinkageError)
    }

    fn perform(&mut self, operation: Operation) -> Result<(), ErrorClass> {
        match operation {
            Operation::Load { loader, .. } if self.recorded[loader].is_some() => Ok(()),
            Operation::Load { loader, parent, .. } => {
                self.attempt(|text| text.recorded[parent] = text.recorded[parent].or(Some(parent)))?;
                self.attempt(|text| text.recorded[loader] = text.recorded[parent])
            }
            Operation::Impose(first, second) => {
                let (kept, merged) = (self.group[first], self.group[second]);
                self.attempt(|text| text.group = text.group.map(|group| if group == merged { kept } else { group }))
            }
        }
    }
}

fn check_sequence(files: &[(File, Loader)], sequence: &[Operation], weakening: Weakening) -> Checked<()> {
    let host = &mut Loaders { files, parents: [0; LOADERS] }.into_host(weakening);
    let mut text = Text { recorded: [None; LOADERS], group: std::array::from_fn(|loader| loader) };
    for (step, &operation) in sequence.iter().enumerate() {
        let (found, stated) = (operation.perform(host), text.perform(operation));
        let recorded = std::array::from_fn(|loader| definer_of_x(host, Loader(loader as u32)));
        ensure!(
            (found, recorded) == (stated, text.recorded),
            "violation: {found:?} with {recorded:?}, and not {stated:?} with {text:?}, after {:?}",
            &sequence[..=step]
        );
    }
    Ok(())
}

/// Every sequence of `length` operations. Each shorter one is the start of some.
fn check(length: usize, weakening: Weakening) -> Checked {
    fn extend(
        all: &[Operation],
        sequence: &mut Vec<Operation>,
        left: usize,
        check: &dyn Fn(&[Operation]) -> Checked<()>,
    ) -> Checked {
        let Some(_) = sequence.iter().try_fold(0, |highest, operation| operation.highest_after(highest)) else {
            return Ok(0);
        };
        if left == 0 {
            return check(sequence).map(|()| 1);
        }
        all.iter().try_fold(0, |count, &operation| {
            sequence.push(operation);
            let more = extend(all, sequence, left - 1, check)?;
            sequence.pop();
            Ok(count + more)
        })
    }
    let all = Operation::all();
    check_each(&all, |&first| {
        let files = Loaders::common_files();
        extend(&all, &mut vec![first], length - 1, &|sequence| check_sequence(&files, sequence, weakening))
    })
}

#[test]
fn an_operation_fails_exactly_when_it_would_violate_a_constraint() {
    let length = bound(4, 5);
    println!("constraints, {length} operations: {} sequences", assert_holds(check(length, Weakening::None)));
}

#[test]
fn each_waived_rule_gives_a_counterexample() {
    for rule in [RECORD_KEEPS_CONSTRAINTS, CONSTRAINT_IS_SATISFIABLE] {
        assert_refutes(check(3, Weakening::Waive(rule)), "violation");
    }
}
