//! §6.3: a JVM may throw a `VirtualMachineError` at any time, and the case may catch it.
//!
//! Taken literally that would permit any JVM to die at once. A difference is put down to such an error only on evidence:
//! the subject names one, the case asks for one, the reference needed much memory or stack, or throwing one in the
//! reference gives the subject's line.

use std::rc::Rc;

use refjvm_conformance::{Ending, Observation};
use refjvm_spec::ErrorClass;
use refjvm_spec::ch5_linking::Method;

use super::inconclusive::Difference;
use super::run::{Experiment, Run, RunConfig};
use super::search::agreed_lines;
use crate::machine::FrameView;

/// How many of the handlers that a run entered last are tried.
const MAX_INJECTED_HANDLERS: usize = 6;

pub const INJECTED_ERROR: &str = "the subject's output is that of a run in which the case catches a VirtualMachineError, which §6.3 allows at any time";

/// Returns the simple names of `VirtualMachineError` and its subclasses in `java.lang`.
pub fn list_error_names() -> impl Iterator<Item = &'static str> {
    let errors = ErrorClass::ALL.iter().filter(|error| error.is_a(ErrorClass::VirtualMachineError));
    errors.filter_map(|error| error.internal_name().strip_prefix("java/lang/")).chain(["UnknownError"])
}

/// Returns a reason if the subject shows a `VirtualMachineError` that the reference does not.
pub fn find_reported_error(difference: &Difference) -> Option<String> {
    let Difference { observed, run, .. } = difference;
    let reference_stderr = String::from_utf8_lossy(&run.outcome.stderr);
    let is_reported = |name: &&str| {
        (difference.actual_line.contains(name) && !difference.expected_line.contains(name))
            || (observed.stderr.contains(name) && !reference_stderr.contains(name))
    };
    list_error_names()
        .find(is_reported)
        .map(|name| format!("the subject threw java.lang.{name}, as §6.3 lets it at any time"))
}

/// Returns a reason if the subject may have met a `VirtualMachineError` without showing it.
pub fn find_hidden_error(config: RunConfig, difference: &Difference) -> Option<String> {
    let Difference { observed, run, .. } = difference;
    let has_failed_silently = matches!(observed.ending, Ending::Exit(1..))
        && observed.stdout.len() == difference.start
        && observed.find_uncaught_class().is_none();
    let has_general_handler = run.library_use.has_general_handler;
    let reason = if difference.follows(run.library_use.error_handler_at) {
        "the case catches a VirtualMachineError"
    } else if difference.follows(run.outcome.resource_use.high_at) && (has_general_handler || has_failed_silently) {
        "the case needs much memory or stack, and the subject may have thrown a VirtualMachineError"
    } else if has_general_handler && is_explained_by_injected_error(config, difference) {
        return Some(INJECTED_ERROR.into());
    } else {
        return None;
    };
    Some(format!("{reason}, which §6.3 allows at any time"))
}

fn is_explained_by_injected_error(config: RunConfig, difference: &Difference) -> bool {
    if config.instruction_budget.is_none() {
        return false;
    }
    let Difference { observed, run, start, .. } = *difference;
    let (script, expected_output) = (run.script(), Rc::from(&observed.stdout[..]));
    let execute =
        |experiment| Run::execute(RunConfig { experiment, expected_output: Some(&expected_output), ..config }, &script);
    let Some(sites) = execute(Experiment::FindOverflowSites(start)).overflow_sites else { return false };
    let handler_entries = sites.handler_entries.iter().rev().take(MAX_INJECTED_HANDLERS).map(|&(_, index)| index);
    sites.line_start.into_iter().chain(handler_entries).any(|index| {
        let injected = execute(Experiment::InjectOverflow(index));
        is_caught(&injected, observed) && (injected.matches(observed) || agreed_lines(&injected, observed) > start)
    })
}

/// An error that ends the program counts only if the subject reports it.
fn is_caught(run: &Run, observed: &Observation) -> bool {
    run.get_uncaught_class().is_none() || observed.find_uncaught_class().is_some()
}

/// The instructions, by their index in a run, at which an error could explain one line of its output.
pub struct OverflowSites {
    /// How many bytes precede the line.
    start: usize,
    instruction_count: u64,
    /// The first instruction after the previous line.
    line_start: Option<u64>,
    /// For each handler that can catch any error, the first instruction that it covered.
    handler_entries: Vec<((Method, u16), u64)>,
}

impl OverflowSites {
    pub fn new(start: usize) -> OverflowSites {
        OverflowSites { start, instruction_count: 0, line_start: None, handler_entries: Vec::new() }
    }

    pub fn handle_instruction(&mut self, printed: usize, frame: FrameView) {
        let index = self.instruction_count;
        self.instruction_count += 1;
        if printed >= self.start {
            self.line_start.get_or_insert(index);
        }
        let declared = frame.area.method(frame.method);
        let Some(code) = declared.file.code(declared.member) else { return };
        let is_covering = |handler: &refjvm_spec::ch4_class_file::Handler| {
            (handler.start_pc.into()..handler.end_pc.into()).contains(&frame.instruction.offset)
                && is_general_catch_type(declared.file.constant_pool.class_name(handler.catch_type))
        };
        let Some(handler) = code.exception_table.iter().find(is_covering) else { return };
        let key = (frame.method, handler.handler_pc);
        if self.handler_entries.iter().all(|&(entered, _)| entered != key) {
            self.handler_entries.push((key, index));
        }
    }
}

/// Whether a handler for the class `name`, or for any exception, catches every `VirtualMachineError` among others.
pub fn is_general_catch_type(name: Option<&[u8]>) -> bool {
    matches!(name, None | Some(b"java/lang/Throwable" | b"java/lang/Error"))
}
