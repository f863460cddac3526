//! Traces: what the machine does, a line at a time, each with the section of the JVMS that says so.

mod execution;
mod linking;
mod page;
pub(crate) mod selection;

use std::str::FromStr;

use refjvm_spec::ch4_class_file::names;
use refjvm_spec::ch5_linking::{Class, Method};
use rustc_hash::FxHashSet;
use serde::Serialize;

pub use page::Page;

use crate::machine::{Entry, Vm};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Load,
    Verify,
    Resolve,
    Select,
    Init,
    Exec,
    Threads,
    Unload,
    /// What the program writes on standard output.
    Output,
}

impl Kind {
    /// All but [`Kind::Output`].
    pub const ALL: [Kind; 8] =
        [Kind::Load, Kind::Verify, Kind::Resolve, Kind::Select, Kind::Init, Kind::Exec, Kind::Threads, Kind::Unload];

    pub fn name(self) -> &'static str {
        ["load", "verify", "resolve", "select", "init", "exec", "threads", "unload", "output"][self as usize]
    }
}

impl FromStr for Kind {
    type Err = String;

    fn from_str(name: &str) -> Result<Kind, String> {
        let known = || {
            format!(
                "there is no kind of trace called {name:?}; choose from {}, or all",
                Kind::ALL.map(Kind::name).join(", ")
            )
        };
        Kind::ALL.into_iter().find(|kind| kind.name() == name).ok_or_else(known)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Line {
    pub kind: Kind,
    /// The section of the JVMS, or of another specification if it says which.
    pub section: &'static str,
    pub thread: String,
    pub text: String,
    /// The class that has come to a new state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<ClassState>,
    /// The current frame, just before an instruction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<FrameState>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ClassState {
    pub name: String,
    /// The defining loader, and then each of its parents.
    pub loaders: Vec<String>,
    pub state: &'static str,
}

#[derive(Clone, Debug, Serialize)]
pub struct FrameState {
    pub method: String,
    /// How many frames the thread has.
    pub depth: usize,
    pub offset: u32,
    /// The path of the source file under a source root, and the line.
    pub source: Option<(String, u16)>,
    pub locals: Vec<String>,
    pub operands: Vec<String>,
    /// The method's instructions with their offsets, the first time that it appears.
    #[serde(skip)]
    pub listing: Vec<(u32, String)>,
}

/// What to trace, and where the lines go.
pub struct Trace {
    pub kinds: Vec<Kind>,
    /// Classes of the JDK are left out, unless their binary names start with one of these.
    pub prefixes: Vec<String>,
    /// Whether lines of [`Kind::Output`] take the place of the output itself.
    pub replaces_output: bool,
    /// Gives false once it wants no more lines. The program runs on.
    pub sink: Box<dyn FnMut(Line) -> bool>,
    /// The class that is about to be loaded, and why.
    need: Option<(Vec<u8>, String)>,
    /// The class that is about to be initialized for the sake of another, and that one.
    initializing_for: Option<(Class, Class)>,
    listed: FxHashSet<Method>,
}

impl Trace {
    pub fn new(kinds: Vec<Kind>, sink: impl FnMut(Line) -> bool + 'static) -> Trace {
        Trace {
            kinds,
            prefixes: Vec::new(),
            replaces_output: false,
            sink: Box::new(sink),
            need: None,
            initializing_for: None,
            listed: FxHashSet::default(),
        }
    }

    /// Whether it has kinds that only the checked engine reports in full.
    pub(crate) fn needs_checked_engine(&self) -> bool {
        self.kinds.iter().any(|kind| matches!(kind, Kind::Exec | Kind::Select))
    }
}

impl Vm {
    #[inline]
    pub(crate) fn traces(&self, kind: Kind) -> bool {
        self.options.trace.as_ref().is_some_and(|trace| trace.kinds.contains(&kind))
    }

    fn is_asked_for(&self, name: &[u8]) -> bool {
        let prefixes = self.options.trace.iter().flat_map(|trace| &trace.prefixes);
        prefixes.into_iter().any(|prefix| names::dotted(name).starts_with(prefix))
    }

    /// Whether lines about a class of this name are shown, before it is known which loader will define it.
    fn shows_name(&self, name: &[u8]) -> bool {
        let package = || String::from_utf8_lossy(names::package_of(name));
        let is_library = name.starts_with(b"java/")
            || self.options.jdk.as_ref().is_some_and(|jdk| jdk.image().module_of_package(&package()).is_some());
        !is_library || self.is_asked_for(name)
    }

    fn shows(&self, class: Class) -> bool {
        let loader = self.area[class].loader;
        // The application loader defines the source launcher and its compiler.
        let is_launcher =
            matches!(self.options.entry, Entry::SourceFile(_)) && !self.shows_name(&self.area[class].name);
        let is_library =
            loader == refjvm_spec::ch5_linking::Loader::BOOTSTRAP || self.is_platform_loader(loader) || is_launcher;
        !is_library || self.is_asked_for(&self.area[class].name)
    }

    fn line(&self, kind: Kind, section: &'static str, text: String) -> Line {
        let thread = Some(self.thread_name(self.threads.current)).filter(|name| !name.is_empty());
        Line { kind, section, thread: thread.unwrap_or_else(|| "main".into()), text, class: None, frame: None }
    }

    fn emit(&mut self, line: Line) {
        if let Some(trace) = &mut self.options.trace
            && trace.kinds.contains(&line.kind)
            && !(trace.sink)(line)
        {
            trace.kinds.clear();
        }
    }

    fn say(&mut self, kind: Kind, section: &'static str, text: String) {
        self.emit(self.line(kind, section, text));
    }

    /// Tells whether the trace has taken the place of standard output.
    pub(crate) fn trace_output(&mut self, bytes: &[u8]) -> bool {
        self.say(Kind::Output, "", String::from_utf8_lossy(bytes).into());
        self.options.trace.as_ref().is_some_and(|trace| trace.replaces_output)
    }
}
