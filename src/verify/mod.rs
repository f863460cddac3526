//! Judging class files without running them: format checking, derivation, verification and, if asked, resolution.
//!
//! ```no_run
//! use refjvm::sources::{ClassPath, Jdk};
//! use refjvm::verify::{Options, Verifier};
//!
//! let jdk = Jdk::find(None)?;
//! let mut classes = ClassPath::new(jdk.as_ref());
//! classes.add_input("app.jar".as_ref())?;
//! let verifier = Verifier::new(&classes, jdk.as_ref(), Options::default());
//! verifier.check_all(&classes.entries(), |entry, report| println!("{}: {}", entry.location(), report.verdict()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod catalog;
mod class_files;
mod dispatch;
mod excerpt;
mod judge;
mod linker;
mod links;
mod messages;
mod outline;
mod referee;
mod report;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use refjvm_spec::Rule;

pub use dispatch::{Dispatch, DispatchTables};
pub use excerpt::{Excerpt, ExcerptLine};
pub(crate) use excerpt::{spell_constant, spell_instruction};
pub use linker::MAX_HIERARCHY_DEPTH;
pub use report::{Finding, Phase, Report, Verdict, Weight};

use self::catalog::Catalog;
use self::judge::Judge;
use crate::departures::Like;
use crate::sources::{ClassPath, Entry, Jdk, release_mapped_pages};

/// Hears of each check of a rule, and whether the rule held.
pub type Observer<'a> = &'a (dyn Fn(&'static Rule, bool) + Sync);

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Apply this JVM's departures and choices, rather than the JVMS as written.
    pub like: Option<Like>,
    /// Also resolve every reference, and apply each instruction's linking checks.
    pub links: bool,
    /// Also check the rules that bind only compilers. They give notes, and never change a verdict.
    pub lint: bool,
    pub enable_preview: bool,
    pub observer: Option<Observer<'a>>,
}

/// Judges classes, finding those that they need in the JDK and then in a class path.
pub struct Verifier<'a> {
    catalog: Catalog<'a>,
}

/// Derivation recurses through the hierarchy. Only the pages that are used cost memory.
const STACK_BYTES: usize = MAX_HIERARCHY_DEPTH * (16 << 10);
/// How many classes a thread takes at a time.
const BATCH: usize = 128;
/// A jar's pages would otherwise count as ours long after its classes have been judged.
const BATCHES_BETWEEN_RELEASES: usize = 16;

impl<'a> Verifier<'a> {
    pub fn new(classes: &'a ClassPath, jdk: Option<&'a Jdk>, options: Options<'a>) -> Verifier<'a> {
        Verifier { catalog: Catalog::new(classes, jdk, options) }
    }

    /// Judges `entries`, which come from the class path, on every core. Reports are handed over in order.
    pub fn check_all(&self, entries: &[Entry<'a>], mut receive: impl FnMut(&Entry<'a>, Report)) {
        let files = self.catalog.expect(entries);
        self.in_parallel(
            &files,
            |judge, file| judge.input(file.clone()),
            |index, report| receive(&entries[index], report),
        );
    }

    /// Judges class files that are in memory. Each stands in for any class of its name, and sees none of the others.
    pub fn check_bytes(&self, files: &[impl AsRef<[u8]> + Sync]) -> Vec<Report> {
        let mut reports = Vec::with_capacity(files.len());
        self.in_parallel(
            files,
            |judge, bytes| judge.stand_in(bytes.as_ref().to_vec()),
            |_, report| reports.push(report),
        );
        reports
    }

    fn in_parallel<T: Sync>(
        &self,
        items: &[T],
        check: impl Fn(&mut Judge<'_, 'a>, &T) -> Report + Sync,
        mut receive: impl FnMut(usize, Report),
    ) {
        let batches: Vec<&[T]> = items.chunks(BATCH).collect();
        let threads = if batches.len() > 1 { thread::available_parallelism().map_or(1, usize::from) } else { 1 };
        let (next, (sender, receiver)) = (AtomicUsize::new(0), mpsc::channel());
        let work = |sender: mpsc::Sender<(usize, Vec<Report>)>| {
            let mut judge = Judge::new(&self.catalog);
            loop {
                let number = next.fetch_add(1, Ordering::Relaxed);
                let Some(batch) = batches.get(number) else { return };
                if number % BATCHES_BETWEEN_RELEASES == 0 && batches.len() > 1 {
                    release_mapped_pages();
                }
                if sender.send((number, batch.iter().map(|item| check(&mut judge, item)).collect())).is_err() {
                    return;
                }
            }
        };
        thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, threads.min(batches.len())) {
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                builder.spawn_scoped(scope, || work(sender)).expect("the system can start a thread");
            }
            let (mut early, mut due) = (BTreeMap::new(), 0);
            for (number, reports) in receiver {
                early.insert(number, reports);
                while let Some(reports) = early.remove(&due) {
                    (due * BATCH..).zip(reports).for_each(|(index, report)| receive(index, report));
                    due += 1;
                }
            }
        });
    }
}
