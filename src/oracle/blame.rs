//! Naming the rule that decides the line at which an observation leaves the permitted runs.

use std::cmp::Reverse;
use std::rc::Rc;

use refjvm_conformance::attribution::cite_instruction;
use refjvm_conformance::duty::Duty;
use refjvm_conformance::verdict::{Breach, Cause, Severity};
use refjvm_conformance::{Ending, Observation};
use refjvm_spec::ch5_linking::initialization::INITIALIZER_COMPLETES;
use refjvm_spec::ch7_opcodes::Opcode::{Ldc2W, Return};
use refjvm_spec::{Binds, ErrorClass, Rule};

use super::notes::Note;
use super::run::{Experiment, Run, RunConfig};
use super::search::Search;
use super::slice::{Role, Site, Slice};

/// How many instructions are sliced of a run that the search did not trace.
const SLICE_INSTRUCTION_BUDGET: u64 = 2_000_000;

/// The line that starts at byte `start`, or how the program ended if there is none.
fn next_of(stdout: &[u8], start: usize, ending: Option<Ending>, uncaught_class: Option<&str>) -> String {
    let cause = uncaught_class.map_or_default(|class| format!(", after an uncaught {class:.400}"));
    let rest = String::from_utf8_lossy(stdout.get(start..).unwrap_or_default());
    match (rest.split_once('\n'), ending) {
        (Some((line, _)), _) => format!("{line:.400}"),
        (None, Some(ending)) if rest.is_empty() => format!("(no more output; {ending}{cause})"),
        (None, _) => format!("{rest:.400} (and no line end)"),
    }
}

pub fn next_of_run(run: &Run, start: usize) -> String {
    next_of(&run.outcome.stdout, start, run.get_ending().ok(), run.get_uncaught_class())
}

/// The error that a line names, if it is one of those that the JVMS raises.
pub fn error_named(line: &str) -> Option<ErrorClass> {
    ErrorClass::ALL.iter().copied().find(|error| line.split(':').next() == Some(&error.to_string()))
}

/// `closest` is not empty, and each of its runs agrees with `observed` on the first `agreed` bytes.
pub fn breach(closest: &[Run], agreed: usize, observed: &Observation) -> Breach {
    let run = &closest[0];
    let expected: Vec<String> = closest.iter().map(|run| next_of_run(run, agreed)).collect();
    let has_ended = observed.stdout.len() == agreed;
    let seen = match observed.ending {
        Ending::Exit(_) => {
            next_of(&observed.stdout, agreed, Some(observed.ending), observed.find_uncaught_class().as_deref())
        }
        ending => format!("({ending})"),
    };
    // An exception that nothing caught is named on standard error.
    let uncaught = || match observed.find_uncaught_class() {
        Some(class) => error_named(&class),
        None => observed.stderr.lines().take(3).flat_map(|line| line.split(' ')).find_map(error_named),
    };
    let seen_error = if has_ended && observed.ending != Ending::Exit(0) { uncaught() } else { error_named(&seen) };
    let notes: Vec<&Note> = run.notes.iter().filter(|(printed, _)| *printed == agreed).map(|(_, note)| note).collect();
    let fails = run.outcome.stdout.len() == agreed && run.outcome.main_failure.is_some();
    let due = error_due(&notes, error_named(&expected[0]), fails).map(|(rule, error, message)| {
        // What matters is why the initializer threw, unless the subject merely failed to wrap it.
        let is_wrapping = |note: &&Note| matches!(note, Note::Raised { rule, .. } if *rule == INITIALIZER_COMPLETES);
        let unwrapped: Vec<_> = notes.iter().copied().filter(|note| !is_wrapping(note)).collect();
        let inner = error_due(&unwrapped, None, true).filter(|_| rule == INITIALIZER_COMPLETES);
        inner
            .filter(|inner| seen_error != Some(inner.1))
            .map_or((rule, error, message), |(rule, _, message)| (rule, error, message))
    });
    let is_through_handle = notes.iter().any(|note| matches!(note, Note::InvokedHandle));

    let symptom = match (observed.ending, seen_error) {
        (Ending::Crash(_), _) => "crash".into(),
        (Ending::Hang, _) => "hang".into(),
        (_, Some(error)) => error.to_string(),
        _ if seen.starts_with("java.") && seen.ends_with("Exception") && is_through_handle => seen.clone(),
        (Ending::Exit(status), None) if has_ended && (due.is_none() || status != 0) => "wrong exit".into(),
        _ if due.is_some() => "no error".into(),
        _ => "wrong output".to_owned(),
    };
    let severity = match (due, seen_error) {
        _ if !matches!(observed.ending, Ending::Exit(_)) => Severity::High,
        (Some((_, due, _)), Some(seen)) if seen.is_a(due) => Severity::Low,
        (Some((_, due, _)), None) if due.is_a(ErrorClass::ClassFormatError) => Severity::Medium,
        (_, Some(_)) => Severity::Medium,
        (_, None) => Severity::High,
    };
    let is_about_order = seen_error.is_none()
        && (notes.iter().any(|note| matches!(note, Note::Initializing { .. })) || seen.ends_with("<clinit>"));
    let is_in_handler = match run.notes.iter().rfind(|(printed, _)| *printed <= agreed) {
        Some(&(_, Note::Caught { at_return })) => at_return || error_due(&notes, seen_error, false).is_some(),
        _ => false,
    };
    let detail = due.map_or("", |(.., message)| message).into();
    let (rule, statement) = match (due, extra_check(&notes, seen_error)) {
        (Some((rule, ..)), _) => (rule.id.into(), rule.statement.into()),
        (None, Some(rule)) => (rule.id.into(), format!("The JVMS has no such rule: {}", rule.statement)),
        (None, None) if notes.iter().any(|note| matches!(note, Note::Initializing { has_parameters: true })) => {
            Duty::WITH_PARAMETERS.cited()
        }
        (None, None) if is_in_handler => Duty::HANDLER.cited(),
        (None, None) if is_through_handle && !is_about_order => Duty::BYTECODE_BEHAVIOR.cited(),
        (None, None) => select_duty(&symptom, seen_error, is_about_order).cited(),
    };
    // Where a JVM says where it crashed, that is a better sign of the cause than what the case was doing.
    let ((rule, statement), symptom) = match crash_site(observed) {
        Some(site) => (Duty::NO_CRASH.cited(), format!("crash in {site}")),
        None => ((rule, statement), symptom),
    };
    let line = Some(1 + observed.stdout[..agreed].iter().filter(|&&byte| byte == b'\n').count());
    Breach {
        cause: Cause { rule, instruction: None, symptom, departure: None },
        severity,
        statement,
        detail,
        line,
        expected,
        observed: seen,
        ..Breach::default()
    }
}

/// Replays the closest run of `search` to find what its first differing line depends on.
fn compute_slice(config: RunConfig, search: &Search, observed: &Observation) -> Slice {
    let (closest, expected_output) = (&search.closest[0], Rc::from(&observed.stdout[..]));
    let line_end = closest.find_line_end(search.agreed).saturating_add(1);
    let config = RunConfig {
        experiment: Experiment::Slice(search.agreed, line_end),
        instruction_budget: config.instruction_budget.or(Some(SLICE_INSTRUCTION_BUDGET)),
        expected_output: Some(&expected_output),
        ..config
    };
    let replay = Run::execute(config, &closest.script());
    let has_reached_line = replay.outcome.stdout.len() >= line_end || replay.get_ending().is_ok();
    match replay.slicer {
        Some(slicer) if has_reached_line => slicer.finish(),
        _ => Slice { is_truncated: true, ..Slice::default() },
    }
}

/// Completes `breach` with the slice of its expected line. Where no check decides that line, the slice gives the rule.
pub fn add_slice(breach: &mut Breach, config: RunConfig, search: &Search, observed: &Observation) {
    let slice = compute_slice(config, search, observed);
    if [Duty::COMPUTED_VALUE.id, Duty::MAIN.id].contains(&breach.cause.rule.as_str()) {
        if breach.cause.symptom == "wrong output" {
            (breach.cause.rule, breach.statement) = cite_deciding_instructions(&slice);
        }
        breach.dependencies = format_dependencies(&slice);
    }
    breach.operations = slice.operations;
}

/// The rule for a wrong value. It is specific only if `slice` has one candidate for it.
fn cite_deciding_instructions(slice: &Slice) -> (String, String) {
    let deciding: Vec<&Site> = slice.sites.iter().filter(|site| site.role != Role::Transfer).collect();
    let Some(first) = deciding.first() else {
        let is_constant =
            !slice.is_truncated && slice.sites.iter().all(|site| site.opcode <= Ldc2W || site.opcode >= Return);
        return if is_constant { Duty::MAIN.cited() } else { Duty::COMPUTED_VALUE.cited() };
    };
    let is_like_first =
        |site: &&Site| site.role == first.role && (site.role != Role::Computation || site.opcode == first.opcode);
    match first.role {
        _ if slice.is_truncated || !deciding.iter().all(is_like_first) => Duty::COMPUTED_VALUE.cited(),
        Role::Computation => cite_instruction(first.opcode),
        Role::MethodSelection => Duty::SELECTION.cited(),
        Role::MethodLookup => Duty::METHOD_LOOKUP.cited(),
        Role::FieldLookup => Duty::FIELD_LOOKUP.cited(),
        Role::LibraryCall | Role::Transfer => Duty::COMPUTED_VALUE.cited(),
    }
}

/// The instructions of `slice` in order. If there are too many, those that only transfer a value are left out first,
/// and then the earliest.
fn format_dependencies(slice: &Slice) -> Vec<String> {
    const MAX_LISTED: usize = 20;
    let mut listed: Vec<_> = slice.sites.iter().enumerate().collect();
    listed.sort_by_key(|&(index, site)| Reverse((site.role != Role::Transfer, index)));
    listed.truncate(MAX_LISTED);
    listed.sort_by_key(|&(index, _)| index);
    let mut lines: Vec<_> = listed.iter().map(|(_, site)| format!("{} at {}", site.opcode, site.location)).collect();
    match slice.sites.len() - listed.len() {
        _ if slice.sites.is_empty() => {}
        _ if slice.is_truncated => lines.push("and possibly others".into()),
        0 => {}
        omitted_count => lines.push(format!("and {omitted_count} more")),
    }
    lines
}

/// Where HotSpot's report of a crash says that it happened: the check that failed, the function, or else the address.
fn crash_site(observed: &Observation) -> Option<String> {
    let stdout = matches!(observed.ending, Ending::Crash(_)).then(|| String::from_utf8_lossy(&observed.stdout))?;
    let check = || stdout.split_once("Internal Error (")?.1.split(')').next();
    let frame = || {
        let (address, function) =
            stdout.split_once("Problematic frame:")?.1.lines().nth(1)?.split_once('[')?.1.split_once(']')?;
        function.trim().split(['(', '+']).next().filter(|name| !name.is_empty()).or(Some(address))
    };
    check().or_else(frame).map(|site| format!("{site:.80}"))
}

/// The rule behind the error that the run prints next or, if it `fails`, ends with.
fn error_due<'n>(
    notes: &[&'n Note],
    printed: Option<ErrorClass>,
    fails: bool,
) -> Option<(&'static Rule, ErrorClass, &'n str)> {
    notes.iter().rev().find_map(|note| match **note {
        Note::Raised { rule, error, ref message } if fails || printed == Some(error) => {
            Some((rule, error, message.as_str()))
        }
        // An earlier failure is thrown again without being raised again.
        Note::Broken(rule) if rule.id.ends_with("/failed-before") => Some((rule, printed?, "")),
        _ => None,
    })
}

/// A check that binds no JVM, that the case fails, and that would give the error which was seen.
fn extra_check(notes: &[&Note], seen: Option<ErrorClass>) -> Option<&'static Rule> {
    notes.iter().find_map(|note| match **note {
        Note::Broken(rule) if rule.binds == Binds::Nobody && rule.errors.contains(&seen?) => Some(rule),
        _ => None,
    })
}

/// The duty for a point at which no check fails. [`add_slice`] may replace that of a wrong value.
fn select_duty(symptom: &str, actual_error: Option<ErrorClass>, is_about_order: bool) -> Duty {
    match (actual_error, symptom) {
        (Some(error), _) if error.is_a(ErrorClass::ClassFormatError) => Duty::WELL_FORMED,
        (Some(ErrorClass::VerifyError), _) => Duty::TYPE_SAFE,
        (Some(error), _) if error.is_a(ErrorClass::LinkageError) => Duty::LINKABLE,
        (None, _) if is_about_order => Duty::INITIALIZATION_ORDER,
        (Some(_), _) | (None, "wrong output") => Duty::COMPUTED_VALUE,
        (None, "crash") => Duty::NO_CRASH,
        (None, _) => Duty::MAIN,
    }
}
