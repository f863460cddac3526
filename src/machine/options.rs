//! What a run is given, and what it gives back.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use refjvm_conformance::Case;
use refjvm_spec::ch4_class_file::modified_utf8;
use refjvm_spec::{AsWritten, Referee};

use crate::sources::Jdk;

pub struct Options {
    /// The class library. None is the embedded core, which runs only [`Options::classes`].
    pub jdk: Option<Jdk>,
    pub entry: Entry,
    pub arguments: Vec<OsString>,
    /// System properties, such as `java.class.path`. A later one replaces an earlier one of the same name.
    pub properties: Vec<(String, String)>,
    /// Class files by their internal names, which the system class loader finds as if they were first on the class path.
    pub classes: BTreeMap<Vec<u8>, Arc<[u8]>>,
    /// The options as the user wrote them, for programs that ask.
    pub spelling: Vec<String>,
    /// The most bytes that reachable objects may take.
    pub max_heap: usize,
    /// The size of each thread's stack, in the bytes of `-Xss`.
    pub stack_size: usize,
    pub assertions: Assertions,
    pub enable_preview: bool,
    /// Whether the classes of the JDK's image are checked too.
    pub verify_all: bool,
    pub verbose_class: bool,
    pub engine: Engine,
    /// One that follows instructions or selection makes the engine the checked one.
    pub trace: Option<crate::trace::Trace>,
    /// Varies the thread schedule and identity hashes.
    pub seed: Option<u64>,
    pub referee: Box<dyn Referee>,
    /// Whether the referee is told of each check. Only the checked engine reports those of instructions.
    pub observed: bool,
    pub witness: Option<super::Witness>,
    /// Makes the run imitate known departures.
    pub imitator: Option<super::Imitator>,
    /// Whether a class's superinterfaces are loaded before the rest of it is looked at, as in HotSpot.
    pub loads_interfaces_first: bool,
    /// The newest class files that load, if not those of the class library's release.
    pub highest_major: Option<u16>,
    pub isolation: Option<Isolation>,
    /// Only the oracle can make one.
    pub supervision: Option<super::supervision::Supervision>,
    /// Whether the program gets the signals of this process, so that its shutdown hooks run on `SIGTERM`.
    pub handles_signals: bool,
    pub flags: Flags,
    pub launcher: LauncherOptions,
}

/// The `-XX:` flags of HotSpot that change what a program observes.
#[derive(Clone, Debug)]
pub struct Flags {
    /// `ActiveProcessorCount`. None is the host's count.
    pub processor_count: Option<i32>,
    /// `ExitOnOutOfMemoryError`.
    pub exits_on_out_of_memory: bool,
    /// `DisableExplicitGC`.
    pub ignores_explicit_gc: bool,
    /// `StackTraceInThrowable`.
    pub records_stack_traces: bool,
    /// `MaxJavaStackTraceDepth`.
    pub max_stack_trace_depth: usize,
    /// `ShowCodeDetailsInExceptionMessages`.
    pub describes_null_pointers: bool,
    /// `--finalization`.
    pub runs_finalizers: bool,
}

impl Default for Flags {
    fn default() -> Flags {
        Flags {
            processor_count: None,
            exits_on_out_of_memory: false,
            ignores_explicit_gc: false,
            records_stack_traces: true,
            max_stack_trace_depth: 1024,
            describes_null_pointers: true,
            runs_finalizers: true,
        }
    }
}

/// What the launcher does between booting a JDK and invoking `main`.
#[derive(Clone, Debug, Default)]
pub struct LauncherOptions {
    /// Present if the version is printed first: true for standard output, false for standard error.
    pub version_on_stdout: Option<bool>,
    /// The whole `-XshowSettings` option.
    pub settings_option: Option<String>,
    /// Whether the main class is only loaded.
    pub is_dry_run: bool,
}

/// Where the program starts.
#[derive(Clone, Debug)]
pub enum Entry {
    /// A binary name.
    Class(String),
    Jar(String),
    /// `MODULE` or `MODULE/CLASS`.
    Module(String),
    /// No program: the class library prints its version.
    Version {
        on_stdout: bool,
    },
    /// No program: the version is printed as one line.
    FullVersion {
        on_stdout: bool,
    },
    /// A path, which the JDK's source launcher compiles and runs.
    SourceFile(String),
    /// No program: the observable modules are listed.
    ListModules,
    /// No program: the module with this name is described.
    DescribeModule(String),
    /// No program: the class library only boots, which validates the modules if `jdk.module.validation` is set.
    ValidateModules,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// Keeps the type of every operand, and stops if verified code misuses one.
    Checked,
    /// Translates each method on its first invocation, and links each instruction once.
    #[default]
    Fast,
}

#[derive(Clone, Debug, Default)]
pub struct Assertions {
    pub user: bool,
    pub system: bool,
    /// Classes, and packages that end in `...`, in the order given.
    pub named: Vec<(String, bool)>,
}

/// A run that depends on nothing outside: its clock is virtual, its output is captured and its input is empty. It
/// ends as [`Ending::Unsupported`] if it reaches for other files, processes or the network.
/// [`Options::max_heap`] limits its heap, native memory and output together.
#[derive(Clone, Debug)]
pub struct Isolation {
    /// How many invocations and backward jumps it may make.
    pub fuel: u64,
    /// The folders and files that it may read, besides the JDK's.
    pub readable: Vec<PathBuf>,
}

impl Options {
    /// The defaults of `java`.
    pub fn new(jdk: impl Into<Option<Jdk>>, entry: Entry) -> Options {
        Options {
            jdk: jdk.into(),
            entry,
            arguments: Vec::new(),
            properties: Vec::new(),
            classes: BTreeMap::new(),
            spelling: Vec::new(),
            max_heap: super::heap::get_default_heap_limit(),
            stack_size: 1 << 20,
            assertions: Assertions::default(),
            enable_preview: false,
            verify_all: false,
            verbose_class: false,
            engine: Engine::default(),
            trace: None,
            seed: None,
            referee: Box::new(AsWritten),
            observed: false,
            witness: None,
            imitator: None,
            loads_interfaces_first: false,
            highest_major: None,
            isolation: None,
            supervision: None,
            handles_signals: false,
            flags: Flags::default(),
            launcher: LauncherOptions::default(),
        }
    }

    /// The defaults of `java`, with the main class, the arguments and the classes of `case`.
    pub fn for_case(jdk: impl Into<Option<Jdk>>, case: &Case) -> Options {
        let mut options = Options::new(jdk, Entry::Class(case.get_main_class().replace('/', ".")));
        options.arguments = case.arguments.iter().map(OsString::from).collect();
        options.set_classes(case);
        options
    }

    /// Makes the classes of `case`, those among its resources included, the ones in memory.
    pub fn set_classes(&mut self, case: &Case) {
        let shared =
            case.list_resources().filter_map(|(path, bytes)| Some((path.strip_suffix(".class")?, bytes.clone())));
        let classes = case.classes.iter().map(|(name, bytes)| (name.as_str(), bytes[..].into())).chain(shared);
        self.classes = classes.map(|(name, bytes)| (modified_utf8::from_str(name).into(), bytes)).collect();
    }

    pub fn get_property(&self, name: &str) -> Option<&str> {
        self.properties.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn set_property(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.properties.push((name.into(), value.into()));
    }
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub ending: Ending,
    /// What an isolated run printed.
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// Whether the machine threw `OutOfMemoryError` or `StackOverflowError` for lack of room.
    pub ran_short: bool,
    pub(crate) resource_use: super::supervision::ResourceUse,
    /// Present if the exit status reports that `main` did not return normally.
    pub main_failure: Option<MainFailure>,
    /// A digest of which thread had each turn, and after how many invocations and backward jumps.
    pub schedule: u64,
    /// How long an isolated run took by its own clock.
    pub virtual_time: std::time::Duration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MainFailure {
    /// An exception of the class with this binary name ended the main thread.
    Uncaught(String),
    /// The initial class has no `main` method that the launcher starts.
    NotStarted,
}

impl Outcome {
    pub(super) fn of(ending: Ending) -> Outcome {
        Outcome {
            ending,
            stdout: Vec::new(),
            stderr: Vec::new(),
            ran_short: false,
            resource_use: Default::default(),
            main_failure: None,
            schedule: 0,
            virtual_time: Default::default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The program ended, with this status.
    Exit(i32),
    OutOfFuel,
    /// An isolated run was stopped before its end.
    Interrupted(Interruption),
    /// The program needs something that this machine lacks or, being isolated, withholds.
    Unsupported(String),
    /// No thread can ever run again. The text says what each holds and awaits.
    Deadlock(String),
    /// Verified code did what verification rules out: a fault in the verifier or in the engine.
    Stuck(String),
    /// The machine could not start or go on.
    Fatal(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interruption {
    /// The heap, native memory and output together needed more than [`Options::max_heap`].
    MemoryLimit,
    /// The program printed more than is captured of a subject.
    OutputLimit,
    Deadline,
    /// The program executed more instructions than are traced.
    InstructionBudget,
    OutputDiffers,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ending::Exit(status) => write!(f, "exit status {status}"),
            Ending::OutOfFuel => f.write_str("the program ran out of fuel"),
            Ending::Interrupted(interruption) => f.write_str(match interruption {
                Interruption::MemoryLimit => "the program reached the memory limit",
                Interruption::OutputLimit => "the program reached the output limit of 16 MiB",
                Interruption::Deadline => "the program ran out of time",
                Interruption::InstructionBudget => "the program is too long to trace",
                Interruption::OutputDiffers => "the program's output differs from the expected one",
            }),
            Ending::Unsupported(what) => write!(f, "not supported: {what}"),
            Ending::Deadlock(threads) => write!(f, "deadlock: no thread can ever run again\n{threads}"),
            Ending::Stuck(what) => write!(f, "verified code got stuck, which is a fault in refjvm: {what}"),
            Ending::Fatal(what) => f.write_str(what),
        }
    }
}

impl Assertions {
    /// Whether assertions are enabled for the class with this binary name. The closest name wins, and then the last.
    pub fn apply_to(&self, class: &str, is_system: bool) -> bool {
        let closeness = |pattern: &str| match pattern.strip_suffix("...") {
            None => (pattern == class).then_some(usize::MAX),
            Some("") => (!class.contains('.')).then_some(0),
            Some(package) => class.strip_prefix(package)?.starts_with('.').then_some(package.len()),
        };
        let matching = self.named.iter().filter_map(|(pattern, enabled)| Some((closeness(pattern)?, *enabled)));
        matching
            .max_by_key(|&(closeness, _)| closeness)
            .map_or(if is_system { self.system } else { self.user }, |found| found.1)
    }
}
