//! `--trace`, `--trace-classes` and `--html`.

use std::cell::{Cell, RefCell};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, bail};
use refjvm::conformance::out_folder::{check_page_is_replaceable, write_page};
use refjvm::machine::{Entry, Options};
use refjvm::trace::{Kind, Line, Page, Trace};

use crate::cli::output;

#[derive(Default)]
pub struct Tracing {
    kinds: Vec<Kind>,
    prefixes: Vec<String>,
    file: Option<PathBuf>,
    page: Rc<RefCell<Page>>,
    /// The error that ended a trace on a standard stream.
    write_error: Rc<Cell<Option<std::io::Error>>>,
    title: String,
    /// Where the page looks for source files.
    roots: Vec<PathBuf>,
}

pub const OPTIONS: [&str; 3] = ["--trace", "--trace-classes", "--html"];

impl Tracing {
    /// Takes one of [`OPTIONS`].
    pub fn set(&mut self, option: &str, value: &str) -> anyhow::Result<()> {
        for word in value.split(',').map(str::trim) {
            match (option, word) {
                ("--trace", "all") => self.kinds.extend(Kind::ALL),
                ("--trace", _) => self.kinds.push(word.parse().map_err(anyhow::Error::msg)?),
                ("--trace-classes", _) => self.prefixes.push(word.trim_end_matches('*').into()),
                _ => self.file = Some(value.into()),
            }
        }
        Ok(())
    }

    /// `entry` is what the user named to be run.
    pub fn attach(&mut self, options: &mut Options, entry: &Entry, as_json: bool) -> anyhow::Result<()> {
        let mut kinds = match (self.kinds.is_empty(), &self.file) {
            (true, None) if self.prefixes.is_empty() => return Ok(()),
            (true, None) => bail!("--trace-classes needs --trace"),
            (true, Some(_)) => Kind::ALL.into(),
            (false, _) => self.kinds.clone(),
        };
        kinds.extend((as_json || self.file.is_some()).then_some(Kind::Output));
        let mut trace = match &self.file {
            Some(file) => {
                // Finding out after a long run would lose the trace.
                check_page_is_replaceable(file, Page::get_signature())?;
                std::fs::File::options()
                    .append(true)
                    .create(true)
                    .open(file)
                    .with_context(|| format!("cannot write {}", file.display()))?;
                let page = Rc::clone(&self.page);
                Trace::new(kinds, move |line| page.borrow_mut().add(line))
            }
            None if as_json => {
                let mut out = output::stdout();
                self.trace_to_stream(kinds, move |line| out.json(&line).and_then(|()| out.flush()))
            }
            None => self.trace_to_stream(kinds, text_sink()),
        };
        (trace.prefixes, trace.replaces_output) = (self.prefixes.clone(), as_json && self.file.is_none());
        options.trace = Some(trace);

        if let Entry::Class(name) | Entry::Jar(name) | Entry::Module(name) = entry {
            self.title = name.clone();
            self.roots.extend(Path::new(name).ancestors().take(2).map(PathBuf::from));
        }
        let class_path = options.get_property("java.class.path").unwrap_or_default();
        self.roots.extend(class_path.split(':').chain([".", "src", "src/main/java"]).map(PathBuf::from));
        Ok(())
    }

    /// Returns a trace that ends at the first error of `write_line`, and records that error.
    fn trace_to_stream(
        &self,
        kinds: Vec<Kind>,
        mut write_line: impl FnMut(Line) -> std::io::Result<()> + 'static,
    ) -> Trace {
        let write_error = Rc::clone(&self.write_error);
        Trace::new(kinds, move |line| write_line(line).map_err(|error| write_error.set(Some(error))).is_ok())
    }

    /// Writes the page, if one was asked for. Fails if a line of the trace could not be written.
    pub fn finish(self) -> anyhow::Result<()> {
        if let Some(error) = self.write_error.take().filter(|error| error.kind() != std::io::ErrorKind::BrokenPipe) {
            return Err(error).context("cannot write the trace");
        }
        let Some(file) = self.file else { return Ok(()) };
        let page = self.page.take();
        if page.is_cut() {
            output::note("the trace is longer than a page can hold, and is cut; trace fewer kinds or classes");
        }
        write_page(&file, Page::get_signature(), &page.render(&self.title, &self.roots))
            .context("cannot write the trace")
    }
}

/// Prints on standard error, and names the thread when it changes.
fn text_sink() -> impl FnMut(Line) -> std::io::Result<()> {
    let mut latest_thread = String::from("main");
    move |Line { kind, section, thread, mut text, frame, .. }| {
        if let Some(frame) = frame {
            let (locals, operands) = (frame.locals.join(", "), frame.operands.join(", "));
            text = format!("{} {}: {text} | locals [{locals}] stack [{operands}]", frame.method, frame.offset);
        }
        let heading = if thread == latest_thread { String::new() } else { format!("-- thread {thread:?}\n") };
        latest_thread = thread;
        let citation = if section.starts_with("JLS") { section.replace(' ', " §") } else { format!("§{section}") };
        std::io::stderr()
            .write_all(format!("{heading}[{} {citation}] {}\n", kind.name(), output::safe(&text)).as_bytes())
    }
}
