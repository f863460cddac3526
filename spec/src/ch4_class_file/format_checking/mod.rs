//! §4.8: format checking, with the requirements of §4.1 to §4.7 that need no other class and no decoded code.

/// Checks a rule and gives whether it held. The message is built only for a breach that counts.
macro_rules! check {
    ($checker:expr, $rule:expr, $held:expr, $($message:tt)+) => {{
        let held: bool = $held;
        if held {
            $checker.referee.observe($rule, true);
        } else {
            std::hint::cold_path();
            if $checker.breach_counts($rule) {
                let message = format!($($message)+);
                $checker.report($rule, message);
            }
        }
        held
    }};
}

pub mod annotations;
pub mod attribute_tables;
pub mod class_attributes;
pub mod code_attribute;
pub mod constants;
pub mod header;
pub mod members;
pub mod modules;
pub mod signatures;
pub mod spelling;

use super::attributes::Location;
use super::modified_utf8::to_str;
use super::violation::breach_counts;
use super::{ClassFile, Constant, ConstantPool, ReadError, Version, Violation};
use crate::{Referee, Rule, rule};

rule!(MAGIC, "4.8/magic", ClassFormatError, "A class file starts with the bytes CA FE BA BE.");
rule!(NOT_TRUNCATED, "4.8/truncated", ClassFormatError, "A class file holds every item that its counts promise.");
rule!(NO_EXTRA_BYTES, "4.8/extra-bytes", ClassFormatError, "Nothing follows the last attribute of the class.");
rule!(POOL_COUNT, "4.1/pool-count", ClassFormatError, "constant_pool_count is one more than the number of entries.");
rule!(KNOWN_TAG, "4.4/tag", ClassFormatError, "Each constant has one of the 17 defined tags.");
rule!(SECOND_INDEX, "4.4.5/second-index", ClassFormatError, "The index after a long or double is within the pool.");
rule!(
    MAJOR_VERSION,
    "4.1/major-version",
    UnsupportedClassVersionError,
    "The major version is from 45 to that of the JVM's own release."
);
rule!(MINOR_VERSION, "4.1/minor-version", UnsupportedClassVersionError,
    "From major version 56, the minor version is 0 or 65535.", versions: 56..=u16::MAX);
rule!(PREVIEW_RELEASE, "4.1/preview-release", UnsupportedClassVersionError,
    "A class that uses preview features loads only on the release that it was compiled for.", versions: 56..=u16::MAX);
rule!(PREVIEW_ENABLED, "4.1/preview-enabled", UnsupportedClassVersionError,
    "A class that uses preview features loads only if they are enabled.", versions: 56..=u16::MAX);

/// The class-file versions that a JVM accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Supported {
    pub highest_major: u16,
    /// Whether the preview features of that release are enabled.
    pub preview: bool,
}

impl Default for Supported {
    fn default() -> Supported {
        Supported { highest_major: Version::LATEST.major, preview: false }
    }
}

/// The first two checks of §5.3.5 step 2: reads `bytes`, checks their format, and checks their version.
///
/// On failure there is at least one violation, and at most one for each rule. Throw the first; a JVM may throw the
/// error of any. An unsupported version comes first, because it leaves the right format in doubt.
pub fn parse<'a>(
    bytes: &'a [u8],
    supported: Supported,
    referee: &mut impl Referee,
) -> Result<ClassFile<'a>, Vec<Violation>> {
    let mut rest = bytes;
    let read = ClassFile::read_prefix(&mut rest);
    let unreadable = read.as_ref().err().copied();
    let claimed = Version::of(bytes);
    let class = read.unwrap_or_else(|_| ClassFile { version: claimed.unwrap_or_default(), ..Default::default() });

    let mut checker = Checker::new(&class, referee);
    if claimed.is_some() {
        checker.version(supported);
    }
    match unreadable {
        Some(error) => checker.unreadable(error),
        None => checker.structure(rest.len()),
    }
    let violations = checker.violations;
    if violations.is_empty() { Ok(class.without_early_module_flag()) } else { Err(violations) }
}

/// The part of the class that is being checked.
#[derive(Clone, Copy)]
enum Place {
    Class,
    Constant(u16),
    Field(usize),
    Method(usize),
}

struct Checker<'c, R> {
    class: &'c ClassFile<'c>,
    pool: &'c ConstantPool<'c>,
    major: u16,
    /// Whether ACC_MODULE is set and counts.
    is_module: bool,
    referee: &'c mut R,
    place: Place,
    /// For each `Utf8` entry, what it has been checked as. Thousands of items may share one long string.
    spellings: Vec<spelling::Known>,
    /// The index of each dynamic constant and call site, with that of its bootstrap method.
    bootstrapped: Vec<(u16, u16)>,
    variables: code_attribute::Variables,
    violations: Vec<Violation>,
}

impl<'c, R: Referee> Checker<'c, R> {
    fn new(class: &'c ClassFile<'c>, referee: &'c mut R) -> Self {
        Checker {
            class,
            pool: &class.constant_pool,
            major: class.version.major,
            is_module: false,
            referee,
            place: Place::Class,
            spellings: vec![Default::default(); class.constant_pool.entries.len()],
            bootstrapped: Vec::new(),
            variables: Default::default(),
            violations: Vec::new(),
        }
    }

    fn version(&mut self, Supported { highest_major, preview }: Supported) {
        let version @ Version { major, minor } = self.class.version;
        let known = (Version::OLDEST_MAJOR..=highest_major).contains(&major);
        check!(self, MAJOR_VERSION, known, "version {version} is not among the supported 45 to {highest_major}");
        if major >= 56 {
            check!(self, MINOR_VERSION, minor == 0 || minor == Version::PREVIEW_MINOR, "the version is {version}");
            if minor == Version::PREVIEW_MINOR {
                let release = major - 44;
                check!(self, PREVIEW_RELEASE, major == highest_major, "it uses the preview features of Java {release}");
                check!(self, PREVIEW_ENABLED, preview, "it uses preview features, and --enable-preview was not given");
            }
        }
    }

    /// There is no class to carry on with, so no referee can waive these rules.
    fn unreadable(&mut self, error: ReadError) {
        let rule = match error {
            ReadError::Magic => MAGIC,
            ReadError::Truncated(_) => NOT_TRUNCATED,
            ReadError::EmptyPool => POOL_COUNT,
            ReadError::UnknownTag { .. } => KNOWN_TAG,
            ReadError::WideConstantLast => SECOND_INDEX,
            ReadError::ExtraBytes(_) => NO_EXTRA_BYTES,
        };
        self.referee.observe(rule, false);
        self.report(rule, error.to_string());
    }

    fn structure(&mut self, extra_bytes: usize) {
        for rule in [MAGIC, NOT_TRUNCATED, POOL_COUNT, KNOWN_TAG, SECOND_INDEX] {
            self.referee.observe(rule, true);
        }
        self.is_module = self.declares_module();
        self.constant_pool();
        self.place = Place::Class;
        if self.is_module {
            self.module_header();
        } else {
            self.class_header();
        }
        self.fields();
        self.methods();
        self.place = Place::Class;
        let present = self.attribute_table(&self.class.attributes, attribute_tables::Owner::of(Location::Class));
        self.class_attributes_together(present);
        check!(self, NO_EXTRA_BYTES, extra_bytes == 0, "{}", ReadError::ExtraBytes(extra_bytes));
    }

    #[cold]
    fn breach_counts(&mut self, rule: &'static Rule) -> bool {
        breach_counts(self.referee, rule, self.class.version) && self.violations.iter().all(|known| known.rule != rule)
    }

    #[cold]
    fn report(&mut self, rule: &'static Rule, message: String) {
        self.violations.push(match self.place {
            Place::Class => Violation::new(rule, message),
            Place::Constant(index) => Violation::new(rule, format!("constant #{index}: {message}")),
            Place::Field(index) => {
                let name = to_str(self.class.name_and_descriptor(&self.class.fields[index]).0);
                Violation::new(rule, format!("field {name}: {message}"))
            }
            Place::Method(index) => Violation { method: Some(index), ..Violation::new(rule, message) },
        });
    }

    /// Checks that `item` is the index of a constant of the kind `wanted`, which `found` tells.
    #[inline(always)]
    fn refers<T>(&mut self, rule: &'static Rule, item: &str, index: u16, wanted: &str, found: Option<T>) -> Option<T> {
        match found {
            Some(_) => self.referee.observe(rule, true),
            None => self.refers_wrongly(rule, item, index, wanted),
        }
        found
    }

    #[cold]
    fn refers_wrongly(&mut self, rule: &'static Rule, item: &str, index: u16, wanted: &str) {
        check!(self, rule, false, "{item} is #{index} ({}), not a {wanted}", self.pool.get(index).kind_name());
    }

    #[inline(always)]
    fn utf8(&mut self, rule: &'static Rule, item: &str, index: u16) -> Option<&'c [u8]> {
        self.refers(rule, item, index, "Utf8", self.pool.utf8(index))
    }

    /// The name in the `Class` constant at `index`. One with a bad name has been reported already, and gives "".
    #[inline(always)]
    fn class_constant(&mut self, rule: &'static Rule, item: &str, index: u16) -> Option<&'c [u8]> {
        let is_class = matches!(self.pool.get(index), Constant::Class { .. });
        self.refers(rule, item, index, "Class", is_class.then(|| self.pool.class_name(index).unwrap_or_default()))
    }
}

/// The first item that equals an earlier one.
fn first_repeat<T: Copy + Eq + std::hash::Hash>(mut items: impl ExactSizeIterator<Item = T>) -> Option<T> {
    if items.len() < 2 {
        return None;
    }
    let mut seen = rustc_hash::FxHashSet::with_capacity_and_hasher(items.len(), Default::default());
    items.find(|&item| !seen.insert(item))
}
