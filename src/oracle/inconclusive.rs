//! Why a subject may differ from every run that the search made, and still conform.

use std::time::Duration;

use refjvm_conformance::jvm::OUTPUT_LIMIT;
use refjvm_conformance::{Ending, Observation};
use refjvm_spec::ErrorClass;
use refjvm_spec::ch4_class_file::{AccessFlags, ClassFile};

use super::context::Context;
use super::run::{Experiment, Run, RunConfig};
use super::search::Search;
use super::{MEMORY_LIMIT, choices, virtual_machine_errors};
use crate::machine::supervision::MemberOrder;

/// A run that takes this long by the virtual clock may simply be slow on the subject.
const LONG_RUN: Duration = Duration::from_millis(100);
/// The names through which a case sets its exit status, or keeps an uncaught exception off standard error.
const ENDING_MEMBERS: [&str; 7] = [
    "exit",
    "halt",
    "setErr",
    "setUncaughtExceptionHandler",
    "setDefaultUncaughtExceptionHandler",
    "uncaughtException",
    "raise",
];
const MAX_MEMBER_ORDERS: usize = 16;

const UNKNOWN_DEFAULTS: &str = "the output depends on the default locale or charset, and the subject's are not known";
const MEMBER_ORDER: &str = "the output depends on the order of a class's members, which is not specified";

/// The first line in which an observation differs from the closest run.
pub struct Difference<'a> {
    pub observed: &'a Observation,
    pub run: &'a Run,
    /// How many bytes precede the line.
    pub start: usize,
    pub expected_line: String,
    pub actual_line: String,
}

impl Difference<'_> {
    /// Whether something that happened after `printed` bytes of the run's output can have affected the line.
    pub fn follows(&self, printed: Option<usize>) -> bool {
        printed.is_some_and(|printed| printed <= self.run.find_line_end(self.start))
    }

    /// Repeats the run with `experiment`. If that changes the line, or how the run ends before it, returns the new line.
    fn find_changed_line(&self, config: RunConfig, experiment: Experiment) -> Option<String> {
        let varied = execute_experiment(config, self.run, experiment);
        let line_index = self.run.outcome.stdout[..self.start].iter().filter(|&&byte| byte == b'\n').count();
        let [line, varied_line] =
            [self.run, &varied].map(|run| run.outcome.stdout.split_inclusive(|&byte| byte == b'\n').nth(line_index));
        let has_other_ending = line.is_none() && self.run.outcome.ending != varied.outcome.ending;
        (line != varied_line || has_other_ending).then(|| get_line(varied_line.unwrap_or_default(), 0))
    }
}

/// Returns the line that starts at byte `start`, without its line end.
pub fn get_line(output: &[u8], start: usize) -> String {
    let line = output.get(start..).and_then(|rest| rest.split(|&byte| byte == b'\n').next());
    String::from_utf8_lossy(line.unwrap_or_default()).into_owned()
}

/// Returns why the output of `run` may differ on a conforming JVM once `printed` bytes have been printed.
pub fn find_unspecified_reason(context: &Context, run: &Run, printed: usize) -> Option<String> {
    let messages = context.messages.borrow();
    let unknown_message = messages.find_unknown(&run.library_use.message_reads).filter(|read| read.printed <= printed);
    if let Some(unspecified) = run.choices.unspecified.as_ref().filter(|unspecified| unspecified.printed <= printed) {
        Some(unspecified.reason.clone())
    } else if run.outcome.resource_use.exhausted_at.is_some_and(|exhausted_at| exhausted_at <= printed) {
        Some(format!("the reference ran out of memory or stack (its limits are {} MiB and 1 MiB)", MEMORY_LIMIT >> 20))
    } else {
        unknown_message
            .map(|read| format!("the case depends on the message of a {}, which is the JVM's choice", read.class))
    }
}

/// Returns why runs that differ from `run`, a complete one, may be permitted too.
pub fn find_incompleteness_reason(config: RunConfig, run: &Run) -> Option<String> {
    let changes_output = |experiment| execute_experiment(config, run, experiment).outcome.stdout != run.outcome.stdout;
    let library_use = &run.library_use;
    find_unspecified_reason(config.context, run, usize::MAX).or_else(|| {
        if library_use.unknown_default_at.is_some() && changes_output(Experiment::AlternativeDefaults) {
            Some(UNKNOWN_DEFAULTS.into())
        } else {
            list_member_orders(run).any(changes_output).then(|| MEMBER_ORDER.into())
        }
    })
}

/// `search` is complete, and has found no run that gives `observed`.
pub fn find_inconclusive_reason(config: RunConfig, search: &Search, observed: &Observation) -> Option<String> {
    let (run, start) = (search.closest.first()?, search.agreed);
    let (expected_line, actual_line) = (get_line(&run.outcome.stdout, start), get_line(&observed.stdout, start));
    let difference = &Difference { observed, run, start, expected_line, actual_line };
    let subject_reason = virtual_machine_errors::find_reported_error(difference)
        .or_else(|| run.choices.find_inconclusive_reason(&difference.actual_line, start))
        .or_else(|| find_limit_reason(config, difference));
    // No unspecified value lets a JVM crash, or fail without a cause.
    if subject_reason.is_some()
        || matches!(observed.ending, Ending::Crash(_))
        || has_failed_without_cause(config, observed)
    {
        return subject_reason;
    }
    let has_busy_loader = search.loader_effect.is_some_and(|printed| printed <= start);
    (has_busy_loader.then(|| choices::BUSY_LOADER.into()))
        .or_else(|| search.unspecified.clone())
        .or_else(|| find_profile_reason(config, difference).map(String::from))
        .or_else(|| {
            let changes_line = |experiment| difference.find_changed_line(config, experiment).is_some();
            (difference.follows(run.library_use.member_list_at) && list_member_orders(run).any(changes_line))
                .then(|| MEMBER_ORDER.into())
        })
        .or_else(|| virtual_machine_errors::find_hidden_error(config, difference))
}

/// Whether the subject ended with a failure status although it reports no exception, and the case can neither ask for
/// that status nor suppress the report.
fn has_failed_without_cause(config: RunConfig, observed: &Observation) -> bool {
    // Any constant counts, because reflection finds members by name.
    let may_affect_ending = |bytes: &[u8]| {
        let Ok(file) = ClassFile::read(bytes) else { return false };
        let pool = &file.constant_pool;
        let has_constant = |text: &str| pool.iter().any(|(index, _)| pool.utf8(index) == Some(text.as_bytes()));
        ENDING_MEMBERS.into_iter().any(has_constant) || (has_constant("err") && has_constant("close"))
    };
    config.context.profile.reports_uncaught_exceptions
        && matches!(observed.ending, Ending::Exit(1..))
        && observed.stderr.is_empty()
        && !config.case.list_class_files().any(|(_, bytes)| may_affect_ending(bytes))
}

fn find_limit_reason(config: RunConfig, difference: &Difference) -> Option<String> {
    let Difference { observed, run, .. } = difference;
    let may_be_slow =
        run.outcome.virtual_time > LONG_RUN || (config.jdk.is_some() && config.context.profile.is_slow_to_start);
    if observed.stdout.len() as u64 >= OUTPUT_LIMIT && run.outcome.stdout.starts_with(&observed.stdout) {
        Some("the output is too long to compare".into())
    } else if observed.ending == Ending::Hang && may_be_slow {
        Some("the subject ran out of time on a long case; try a longer --timeout".into())
    } else {
        None
    }
}

/// Returns a reason if the difference may come from something about the subject that its profile does not show.
fn find_profile_reason(config: RunConfig, difference: &Difference) -> Option<&'static str> {
    let (profile, library_use) = (config.context.profile, &difference.run.library_use);
    let Difference { expected_line, actual_line, observed, .. } = difference;
    let find_report = |error: ErrorClass| {
        let reports = [actual_line, &observed.stderr].map(|text| text.split_once(&error.to_string()));
        reports.into_iter().flatten().next().map(|(_, rest)| rest.lines().next().unwrap_or_default())
    };
    let lacks_library_member =
        [ErrorClass::NoSuchMethodError, ErrorClass::NoSuchFieldError, ErrorClass::NoClassDefFoundError]
            .into_iter()
            .any(|error| {
                find_report(error).is_some_and(|message| message.contains("java.") || message.contains("java/"))
            });
    let list_non_ascii = |line: &str| line.chars().filter(|character| !character.is_ascii()).collect::<String>();

    if profile.get_stdout_encoding().is_none()
        && !expected_line.is_ascii()
        && list_non_ascii(expected_line) != list_non_ascii(actual_line)
    {
        Some("the line is not ASCII, and the encoding of the subject's System.out is not known")
    } else if difference.follows(library_use.unknown_default_at) && depends_on_defaults(config, difference) {
        Some(UNKNOWN_DEFAULTS)
    } else if difference.follows(library_use.floating_point_text_at) && has_same_numbers(expected_line, actual_line) {
        Some("class libraries print some floating-point values with different digits; give the subject's with --jdk")
    } else if config.jdk.is_some() && !config.is_subject_library() && lacks_library_member {
        Some("the subject's class library lacks something that the reference's has; give the subject's with --jdk")
    } else if observed.stdout.is_empty() && observed.ending != Ending::Exit(0) && may_fail_in_launcher(config) {
        Some("a public method of the main class names a missing class, and a launcher may load it to find main")
    } else {
        None
    }
}

/// Repeats `run` to its end, with `experiment`.
fn execute_experiment(config: RunConfig, run: &Run, experiment: Experiment) -> Run {
    Run::execute(RunConfig { experiment, instruction_budget: None, expected_output: None, ..config }, &run.script())
}

/// Returns the orders of reflected members to try: each two members swap, and each of the first few comes first.
fn list_member_orders(run: &Run) -> impl Iterator<Item = Experiment> + use<> {
    let count = run.library_use.max_member_count.min(MAX_MEMBER_ORDERS);
    (0..count).map(|index| {
        Experiment::ReorderMembers(if index == 0 { MemberOrder::Reversed } else { MemberOrder::Rotated(index) })
    })
}

/// Whether another default locale or charset could give the subject's line.
fn depends_on_defaults(config: RunConfig, difference: &Difference) -> bool {
    let Difference { expected_line, actual_line, .. } = difference;
    // Some locales have other digits, which an encoding may replace.
    let count_substitutes =
        |line: &str| line.chars().filter(|&character| !character.is_ascii() || character == '?').count();
    if count_substitutes(actual_line) > count_substitutes(expected_line) {
        return true;
    }
    let list_digits = |line: &str| line.chars().filter(char::is_ascii_digit).collect::<String>();
    // If both locales give the same digits, no other gives different ones.
    difference.find_changed_line(config, Experiment::AlternativeDefaults).is_some_and(|line| {
        list_digits(&line) != list_digits(expected_line) || list_digits(actual_line) == list_digits(expected_line)
    })
}

/// Whether the lines differ only in decimal forms of the same `float` or `double` values.
fn has_same_numbers(expected_line: &str, actual_line: &str) -> bool {
    /// The length of the longest decimal form of a `float`.
    const MAX_FLOAT_LENGTH: usize = 15;
    let is_numeric = |byte: &u8| byte.is_ascii_digit() || b".E-".contains(byte);
    let [expected, actual] = [expected_line, actual_line].map(|line| {
        line.as_bytes()
            .chunk_by(|left, right| is_numeric(left) == is_numeric(right))
            .map(String::from_utf8_lossy)
            .collect::<Vec<_>>()
    });
    let is_same_number = |expected: &str, actual: &str| {
        let [expected, actual] = [expected, actual].map(|text| text.trim_end_matches(['.', '-', 'E']));
        let is_same_float =
            expected.len().max(actual.len()) <= MAX_FLOAT_LENGTH && expected.parse::<f32>() == actual.parse();
        expected.contains('.')
            && actual.contains('.')
            && expected.parse::<f64>().is_ok_and(|value| actual.parse() == Ok(value) || is_same_float)
    };
    expected_line != actual_line
        && expected.len() == actual.len()
        && expected.iter().zip(&actual).all(|(expected, actual)| expected == actual || is_same_number(expected, actual))
}

/// The JDK's launcher finds `main` by reflection, which loads the classes in the descriptors of public methods.
fn may_fail_in_launcher(config: RunConfig) -> bool {
    let case = config.case;
    let Some(Ok(file)) = case.classes.get(case.get_main_class()).map(|bytes| ClassFile::read(bytes)) else {
        return false;
    };
    let is_missing =
        |name: &[u8]| !name.starts_with(b"java/") && case.list_class_files().all(|(class, _)| class.as_bytes() != name);
    let public_methods = file.methods.iter().filter(|method| method.access_flags.contains(AccessFlags::PUBLIC));
    public_methods.filter_map(|method| file.constant_pool.utf8(method.descriptor_index)).any(|descriptor| {
        let mut types = descriptor.split_inclusive(|&byte| byte == b';').filter_map(|part| part.strip_suffix(b";"));
        types.any(|part| part.iter().position(|&byte| byte == b'L').is_some_and(|index| is_missing(&part[index + 1..])))
    })
}
