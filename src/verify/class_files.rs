//! Reading and format-checking class files, each as seldom as memory allows.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use refjvm_spec::ch4_class_file::{self, ClassFile, Supported, Version};
use refjvm_spec::ch5_linking::ParsedClass;
use refjvm_spec::rule;

use super::catalog::{Catalog, locked};
use super::outline::outline;
use super::referee::{BreachesOnly, Stance, Umpire};
use super::{Finding, Phase, Report, Weight};
use crate::sources::{Entry, SourceError};

rule!(READABLE, "5.3/unreadable", ClassFormatError | NoClassDefFoundError, "A loader can read the bytes of the class.", binds: Nobody);
rule!(WITHIN_LIMITS, "5.3/resources", OutOfMemoryError | StackOverflowError,
    "A JVM may run out of resources while it loads a class (§6.3). This says nothing about the class.", binds: Nobody);

/// An input that another class needs before its own turn is kept until it is judged, up to this many bytes of them in all.
const KEPT_BYTES: usize = 2 << 20;

/// One class file.
pub(super) struct File<'a> {
    /// None for one that was given as bytes.
    entry: Option<Entry<'a>>,
    has_passed_format: AtomicBool,
    progress: Mutex<Progress>,
    /// What format checking found in a class that passed.
    pub format_notes: OnceLock<Box<[Finding]>>,
    outline: OnceLock<Result<Arc<[u8]>, Box<Finding>>>,
    /// What verifying it found, apart from what it inherits.
    pub own_findings: OnceLock<Box<[Finding]>>,
}

/// How far a file is on the way to its report.
pub(super) enum Progress {
    Due,
    /// It is due, and has passed format checking.
    Kept(Arc<ParsedClass>),
    /// It was judged before its turn.
    Judged(Box<Report>),
    /// It is being judged, or no report is wanted.
    Settled,
}

/// What is known of a file that is unreadable or fails format checking.
#[derive(Default)]
pub(super) struct Refused {
    pub name: Option<Vec<u8>>,
    pub interfaces: Vec<Vec<u8>>,
    pub major: u16,
    pub findings: Vec<Finding>,
}

impl Refused {
    /// The first finding, with the errors of all.
    pub fn summary(self) -> Finding {
        let mut report = Report::new(None, self.findings);
        Finding { errors: report.errors(), ..report.findings.swap_remove(0) }
    }
}

impl From<SourceError> for Refused {
    fn from(error: SourceError) -> Refused {
        let rule = if error.is_past_a_limit() { WITHIN_LIMITS } else { READABLE };
        Refused { findings: vec![Finding::new(rule, Phase::Loading, error.cause)], ..Refused::default() }
    }
}

impl<'a> File<'a> {
    pub fn new(entry: Option<Entry<'a>>, is_due: bool) -> Arc<File<'a>> {
        let (has_passed_format, format_notes, outline, own_findings) = Default::default();
        let progress = Mutex::new(if is_due { Progress::Due } else { Progress::Settled });
        Arc::new(File { entry, has_passed_format, progress, format_notes, outline, own_findings })
    }

    pub fn is_in_jdk(&self) -> bool {
        self.entry.as_ref().is_some_and(|entry| entry.module().is_some())
    }

    pub fn is_at(&self, entry: &Entry<'a>) -> bool {
        self.entry.as_ref() == Some(entry)
    }

    pub fn leave_early_report(&self, report: Report) {
        *locked(&self.progress) = Progress::Judged(Box::new(report));
    }
}

/// Reads bytes that are known to be a class file.
fn trusting(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Arc<ParsedClass> {
    let read = ParsedClass::from_bytes(Box::new(bytes), |bytes| {
        ClassFile::read(bytes).map(ClassFile::without_early_module_flag)
    });
    read.expect("the bytes have been read before")
}

impl<'a> Catalog<'a> {
    /// All of a class, if it passes format checking.
    pub fn whole(&self, file: &File<'a>) -> Result<Arc<ParsedClass>, Refused> {
        if let Progress::Kept(whole) = &*locked(&file.progress) {
            return Ok(whole.clone());
        }
        let entry = file.entry.as_ref().expect("a class that was given as bytes is read only as the subject");
        self.check_format(file, entry.read()?.into_owned())
    }

    /// Saves the work of expanding and checking the class again, if it is due and there is room. Answers whether it did.
    fn keep(&self, file: &File<'a>, whole: Arc<ParsedClass>) -> bool {
        let (size, mut progress) = (whole.bytes().len(), locked(&file.progress));
        let keeps = matches!(*progress, Progress::Due) && self.kept_bytes.load(Ordering::Relaxed) + size <= KEPT_BYTES;
        if keeps {
            self.kept_bytes.fetch_add(size, Ordering::Relaxed);
            *progress = Progress::Kept(whole);
        }
        keeps
    }

    /// Takes over the work on `file`, if `is_wanted` says so of how far that has come.
    pub fn take_over(&self, file: &File<'a>, is_wanted: impl FnOnce(&Progress) -> bool) -> Option<Progress> {
        let mut progress = locked(&file.progress);
        let taken = is_wanted(&progress).then(|| std::mem::replace(&mut *progress, Progress::Settled));
        if let Some(Progress::Kept(whole)) = &taken {
            self.kept_bytes.fetch_sub(whole.bytes().len(), Ordering::Relaxed);
        }
        taken
    }

    /// What other classes need to know of a class. If all of it is kept on the way, its file is added to `kept`.
    pub fn outline(
        &self,
        file: &Arc<File<'a>>,
        kept: &mut Vec<Arc<File<'a>>>,
    ) -> Result<Arc<ParsedClass>, Box<Finding>> {
        let made = file.outline.get_or_init(|| {
            // The JDK's classes are trusted here, and judged only as inputs.
            let is_sound = file.is_in_jdk() || file.has_passed_format.load(Ordering::Relaxed);
            let bytes = file.entry.as_ref().filter(|_| is_sound).and_then(|entry| entry.read().ok());
            if let Some(class) = bytes.as_ref().and_then(|bytes| ClassFile::read(bytes).ok()) {
                return Ok(outline(&class.without_early_module_flag()).into());
            }
            let whole = self.whole(file).map_err(Refused::summary)?;
            let made = outline(whole.file());
            kept.extend(self.keep(file, whole).then(|| file.clone()));
            Ok(made.into())
        });
        made.clone().map(trusting)
    }

    /// Whether `name` leads to a class that no other class could tell from `whole`.
    pub fn finds_twin(&self, name: &[u8], whole: &ParsedClass) -> bool {
        let namesake = self.find(name).and_then(|file| self.outline(&file, &mut Vec::new()).ok());
        namesake.is_some_and(|namesake| namesake.bytes() == outline(whole.file()))
    }

    fn supported(&self) -> Supported {
        let highest_major = self.options.like.map_or(Version::LATEST.major, |like| like.highest_major());
        Supported { highest_major, preview: self.options.enable_preview }
    }

    pub fn check_format(&self, file: &File<'a>, bytes: Vec<u8>) -> Result<Arc<ParsedClass>, Refused> {
        let mut umpire = Umpire::new(self.options, Stance::Lenient);
        let parsed = ParsedClass::from_bytes(Box::new(bytes), |bytes| {
            let parsed = match self.options.observer {
                Some(_) => ch4_class_file::parse(bytes, self.supported(), &mut umpire),
                None => ch4_class_file::parse(bytes, self.supported(), &mut BreachesOnly(&mut umpire)),
            };
            parsed.map_err(|_| self.explain_format(bytes))
        })?;
        file.has_passed_format.store(true, Ordering::Relaxed);
        if umpire.overlooked {
            file.format_notes.get_or_init(|| self.explain_format(parsed.bytes()).findings.into());
        }
        Ok(parsed)
    }

    /// Checks the format again, strictly, and puts all that is wrong into words.
    #[cold]
    fn explain_format(&self, bytes: &[u8]) -> Refused {
        let violations =
            ch4_class_file::parse(bytes, self.supported(), &mut Umpire::new(self.options, Stance::Strict)).err();
        let version = Version::of(bytes).unwrap_or_default();
        let class =
            ClassFile::read_prefix(&mut &*bytes).unwrap_or_else(|_| ClassFile { version, ..ClassFile::default() });
        let weigh = |finding: Finding| match Umpire::refuses(&self.options, finding.rule, version.major) {
            true => Finding { weight: Weight::Invalid, ..finding },
            false => finding.overlooked(&self.options, version.major),
        };
        Refused {
            name: class.name().map(<[u8]>::to_vec),
            interfaces: class.interface_names().map(<[u8]>::to_vec).collect(),
            major: version.major,
            findings: violations
                .into_iter()
                .flatten()
                .map(|violation| weigh(Finding::of(violation, Phase::Format, &class)))
                .collect(),
        }
    }
}
