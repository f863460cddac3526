//! One isolated run of a case, with its choices dictated, and the record of what led to each line of its output.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use refjvm_conformance::jvm::{UNCAUGHT_PREFIX, find_uncaught_class};
use refjvm_conformance::verdict::{Make, RulesMet};
use refjvm_conformance::{Case, Observation};
use refjvm_spec::ch4_class_file::Version;
use refjvm_spec::ch4_class_file::format_checking::MAJOR_VERSION;
use refjvm_spec::ch4_class_file::verification::subtyping::LOADS_FOR_OBJECT;
use refjvm_spec::ch7_opcodes::Opcode;
use refjvm_spec::{ChoicePoint, ErrorClass, Gap, Referee, Rule};
use rustc_hash::FxHashSet;

use super::choices::Choices;
use super::context::Context;
use super::environment::is_subject_library;
use super::notes::{Note, NoteRecorder};
use super::slice::Slicer;
use super::unspecified::{LibraryMonitor, LibraryUse, compares_equal_wrappers};
use super::virtual_machine_errors::OverflowSites;
use super::{Limits, MEMORY_LIMIT};
use crate::departures::Like;
use crate::machine::supervision::{MemberOrder, Supervision};
use crate::machine::{self, Ending, Engine, Event, Interruption, Isolation, MainFailure, Options};
use crate::sources::Jdk;

/// The fuel of a run that only notes rules, on the core and on a JDK. Shrinking makes many that never end.
const SURVEY_FUEL: [u64; 2] = [100_000, 10_000_000];
/// The major version of the oldest release whose JVMs are judged.
pub const OLDEST_MAJOR: u16 = 61;
/// The one departure that the machine imitates by an option.
const INTERFACES_FIRST: &str = "interfaces-first";

#[derive(Clone, Copy)]
pub struct RunConfig<'a> {
    pub context: &'a Context<'a>,
    pub case: &'a Case,
    /// None is the embedded core.
    pub jdk: Option<&'a Jdk>,
    /// Present if the case's instructions are traced: how many it may execute. Otherwise it runs on the fast engine.
    pub instruction_budget: Option<u64>,
    /// The JVM of which each known departure is one more choice. HotSpot never links early, so such a run does not.
    pub departs_as: Option<Make>,
    /// The run stops after the first line in which it differs from this.
    pub expected_output: Option<&'a Rc<[u8]>>,
    pub experiment: Experiment,
    /// Whether to fill in [`Run::rules`].
    pub notes_rules: bool,
}

/// A change to a run that shows what its output depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Experiment {
    None,
    /// Each message that is not known for the subject is a marker.
    MarkMessages,
    /// The default locale and charset are others.
    AlternativeDefaults,
    ReorderMembers(MemberOrder),
    /// Fills in [`Run::overflow_sites`] for the line that starts at this byte of the output.
    FindOverflowSites(usize),
    /// The case's instruction with this index throws `StackOverflowError`.
    InjectOverflow(u64),
    /// Fills in [`Run::slicer`] for the output between these two byte offsets.
    Slice(usize, usize),
}

impl<'a> RunConfig<'a> {
    /// An untraced run on the embedded core.
    pub fn new(context: &'a Context<'a>) -> RunConfig<'a> {
        RunConfig {
            context,
            case: context.case,
            jdk: None,
            instruction_budget: None,
            departs_as: None,
            expected_output: None,
            experiment: Experiment::None,
            notes_rules: false,
        }
    }

    pub fn is_subject_library(&self) -> bool {
        self.jdk.is_some_and(|jdk| is_subject_library(self.context.profile, jdk))
    }

    /// Returns the options of a run that `record` follows.
    fn build_options(&self, record: &Rc<RefCell<Record>>) -> Options {
        let context = self.context;
        let mut options = Options::for_case(self.jdk.cloned(), self.case);
        record.borrow_mut().choices.set_class_files(options.classes.values().cloned());
        let class_directory = self.jdk.and_then(|_| context.get_class_directory()).map(|directory| directory.path());
        if let Some(jdk) = self.jdk {
            // The default class path is the working directory, which an isolated run may not read.
            let absent = jdk.home().join("no-classes");
            options.set_property("java.class.path", class_directory.unwrap_or(&absent).to_string_lossy());
            match class_directory {
                Some(_) => options.classes.clear(),
                None => record
                    .borrow_mut()
                    .choices
                    .mark_unspecified("the case's files could not be written out for the reference"),
            }
        }
        let (mut environment, mut boot_snapshot) = (Rc::clone(&context.environment), Rc::clone(&context.boot_snapshot));
        let mut messages = Rc::clone(&context.messages.borrow());
        match self.experiment {
            Experiment::MarkMessages => messages = Rc::new(messages.with_markers()),
            Experiment::AlternativeDefaults => {
                (environment, boot_snapshot) = (Rc::new(environment.with_alternative_defaults()), Rc::default())
            }
            _ => {}
        }
        environment.configure(&mut options);

        let max_fuel = if self.notes_rules { SURVEY_FUEL[usize::from(self.jdk.is_some())] } else { u64::MAX };
        let readable = class_directory.into_iter().map(Into::into).collect();
        options.isolation = Some(Isolation { fuel: context.oracle.limits.fuel.min(max_fuel), readable });
        options.supervision = Some(Supervision {
            supervisor: Rc::new(LibraryMonitor::new(
                Rc::clone(record),
                environment,
                messages,
                self.is_subject_library(),
            )),
            boot_snapshot,
            member_order: if let Experiment::ReorderMembers(order) = self.experiment {
                order
            } else {
                MemberOrder::Rotated(0)
            },
            deadline: context.deadline,
            expected_output: self.expected_output.cloned(),
            normalizes_line_ends: context.profile.normalizes_line_ends,
            instruction_budget: self.instruction_budget.filter(|_| !self.notes_rules),
            injected_overflow: if let Experiment::InjectOverflow(index) = self.experiment { Some(index) } else { None },
        });
        // The core's few methods are not worth translating.
        let is_checked = self.notes_rules || (self.jdk.is_none() && self.instruction_budget.is_some());
        options.engine = if is_checked { Engine::Checked } else { Engine::Fast };
        (options.max_heap, options.observed) = (MEMORY_LIMIT, true);
        options
    }

    /// Returns the newest class files that the subject loads. If its release is unknown, it loads those of the main class
    /// and may refuse newer ones, but only an observation that shows the refusal is taken for one.
    fn choose_highest_major(&self, choices: &mut Choices) -> u16 {
        let Context { oracle, profile, observed, .. } = self.context;
        if let Some(major) = oracle.like.map(Like::highest_major).or(profile.get_highest_major()) {
            return major.min(Version::LATEST.major);
        }
        let get_major = |bytes: &[u8]| Version::of(bytes).map(|version| version.major);
        let error_name = ErrorClass::UnsupportedClassVersionError.to_string();
        let lowest_major = match observed {
            None => self.case.classes.get(self.case.get_main_class()).and_then(|bytes| get_major(bytes)).unwrap_or(0),
            Some(observed) if observed.stderr.contains(&error_name) => 0,
            Some(observed) if String::from_utf8_lossy(&observed.stdout).contains(&error_name) => 0,
            Some(_) => Version::LATEST.major,
        };
        let majors = self.case.list_class_files().filter_map(|(_, bytes)| get_major(bytes));
        let refusable: BTreeSet<u16> = majors
            .filter(|major| (lowest_major.max(OLDEST_MAJOR) + 1..=Version::LATEST.major).contains(major))
            .collect();
        let refused = choices.choose(refusable.len() + 1).checked_sub(1).and_then(|index| refusable.iter().nth(index));
        refused.map_or(Version::LATEST.major, |major| major - 1)
    }

    /// Whether the subject may load class files of the case, or that the case makes, that are too new for the reference.
    fn may_load_newer_classes(&self) -> bool {
        const NEWEST_RELEASED_MAJOR: u16 = 71;
        let is_newer = |major| (Version::LATEST.major + 1..=NEWEST_RELEASED_MAJOR).contains(&major);
        let mut versions = self.case.list_class_files().filter_map(|(_, bytes)| Version::of(bytes));
        match self.context.profile.get_highest_major() {
            _ if self.context.oracle.like.is_some() => false,
            Some(major) => major > Version::LATEST.major,
            None => self.context.observed.is_some() && versions.any(|version| is_newer(version.major)),
        }
    }
}

pub struct Run {
    pub outcome: machine::Outcome,
    pub choices: Choices,
    /// Each with the number of bytes printed before it.
    pub notes: Vec<(usize, Note)>,
    pub slicer: Option<Box<Slicer>>,
    pub rules: RulesMet,
    pub library_use: LibraryUse,
    pub overflow_sites: Option<OverflowSites>,
    has_jdk: bool,
    limits: Limits,
    /// Whether the subject is known to report an uncaught exception on standard error.
    expects_report: bool,
}

impl Run {
    /// Takes the options in `script`, and after those every default.
    pub fn execute(config: RunConfig, script: &[usize]) -> Run {
        let has_instruction_events = config.instruction_budget.is_some() || config.notes_rules;
        let mut choices = Choices::new(script, config.context.oracle.like, config.departs_as, has_instruction_events);
        let highest_major = config.choose_highest_major(&mut choices);
        let loads_interfaces_first = choices.departs(INTERFACES_FIRST);
        let record = Rc::new(RefCell::new(Record {
            choices,
            notes_rules: config.notes_rules,
            may_load_newer_classes: config.may_load_newer_classes(),
            overflow_sites: if let Experiment::FindOverflowSites(start) = config.experiment {
                Some(OverflowSites::new(start))
            } else {
                None
            },
            ..Record::default()
        }));
        if let Experiment::Slice(start, end) = config.experiment {
            record.borrow_mut().notes.slicer = Some(Box::new(Slicer::new(start..end)));
        }
        let mut options = config.build_options(&record);
        (options.highest_major, options.loads_interfaces_first) = (Some(highest_major), loads_interfaces_first);
        if config.departs_as.is_some() {
            let record = Rc::clone(&record);
            options.imitator = Some(Box::new(move |situation| record.borrow_mut().choices.imitate(situation)));
        }
        options.referee = Box::new(ReplayPolicy {
            record: Rc::clone(&record),
            notes_rules: config.notes_rules,
            held: FxHashSet::default(),
        });
        let witness = Rc::clone(&record);
        options.witness = Some(Box::new(move |printed, event| witness.borrow_mut().handle_event(printed, &event)));
        let outcome = machine::run(options);
        let Record { choices, notes, rules, library_use, overflow_sites, .. } = record.take();
        let expects_report = config.context.profile.reports_uncaught_exceptions;
        let (has_jdk, limits) = (config.jdk.is_some(), config.context.oracle.limits);
        Run {
            outcome,
            choices,
            notes: notes.notes,
            slicer: notes.slicer,
            rules,
            library_use,
            overflow_sites,
            has_jdk,
            limits,
            expects_report,
        }
    }

    /// Returns how the run ended, or why it did not get to an end.
    pub fn get_ending(&self) -> Result<refjvm_conformance::Ending, String> {
        match &self.outcome.ending {
            Ending::Exit(status) => Ok(refjvm_conformance::Ending::Exit(status & 0xff)),
            Ending::Deadlock(_) => Ok(refjvm_conformance::Ending::Hang),
            Ending::Unsupported(what) if !self.has_jdk => Err(format!("needs a JDK: {what}")),
            Ending::OutOfFuel => Err(format!(
                "the reference ran out of fuel after {} invocations and backward jumps; raise --fuel",
                self.limits.fuel
            )),
            Ending::Interrupted(Interruption::Deadline) => Err(format!(
                "the verdict took longer than {}; raise --judge-timeout",
                humantime::format_duration(self.limits.timeout)
            )),
            Ending::Interrupted(Interruption::MemoryLimit) => Err(format!(
                "the reference reached its memory limit of {} MiB for the heap, native memory and output",
                MEMORY_LIMIT >> 20
            )),
            other => Err(other.to_string()),
        }
    }

    /// What could be seen of it, or why it did not get to an end. Standard error names only an uncaught exception.
    pub fn observation(&self) -> Result<Observation, String> {
        let stderr = self.get_uncaught_class().map_or_default(|class| format!("{UNCAUGHT_PREFIX}{class}\n"));
        Ok(Observation { ending: self.get_ending()?, stdout: self.outcome.stdout.clone(), stderr })
    }

    pub fn get_uncaught_class(&self) -> Option<&str> {
        if let Some(MainFailure::Uncaught(class)) = &self.outcome.main_failure { Some(class) } else { None }
    }

    /// Returns the rule that raised the uncaught exception, if one did.
    pub fn find_uncaught_rule(&self) -> Option<&'static Rule> {
        let class = self.get_uncaught_class()?;
        self.notes.iter().rev().find_map(|(_, note)| match note {
            Note::Raised { rule, error, .. } if error.to_string() == class => Some(*rule),
            _ => None,
        })
    }

    /// Whether the run has the output and the ending of `observed`. The JVMS gives no status for a program that an
    /// exception ends, so any failure will do, and the exception's class is compared if standard error shows it.
    pub fn matches(&self, observed: &Observation) -> bool {
        use refjvm_conformance::Ending::Exit;
        let Some(ending) = self.get_ending().ok().filter(|_| self.outcome.stdout == observed.stdout) else {
            return false;
        };
        let has_same_status = match self.outcome.main_failure {
            Some(_) => matches!(observed.ending, Exit(1..=127 | 255)),
            None => ending == observed.ending,
        };
        let lacks_report = self.expects_report
            && observed.stderr.is_empty()
            && self.get_uncaught_class().is_some()
            && !self.outcome.stderr.is_empty();
        has_same_status
            && !lacks_report
            && observed.find_uncaught_class().is_none_or(|class| {
                // The case may print such a report itself, or override `toString`.
                self.outcome.main_failure == Some(MainFailure::NotStarted)
                    || self.get_uncaught_class() == Some(&class)
                    || find_uncaught_class(&String::from_utf8_lossy(&self.outcome.stderr)) == Some(class)
            })
    }

    /// Whether the run must be made again in the next configuration: on a JDK, or untraced.
    pub fn lacked_library(&self) -> bool {
        match self.outcome.ending {
            Ending::Unsupported(_) => !self.has_jdk,
            Ending::Interrupted(Interruption::InstructionBudget) => true,
            _ => false,
        }
    }

    pub fn script(&self) -> Vec<usize> {
        self.choices.made.iter().map(|choice| choice.taken).collect()
    }

    /// Returns the number of bytes that were printed before the line end that follows byte `start`, or the maximum.
    pub fn find_line_end(&self, start: usize) -> usize {
        let length = self.outcome.stdout.get(start..).and_then(|rest| rest.iter().position(|&byte| byte == b'\n'));
        length.map_or(usize::MAX, |length| start + length)
    }
}

#[derive(Default)]
pub struct Record {
    choices: Choices,
    notes: NoteRecorder,
    notes_rules: bool,
    may_load_newer_classes: bool,
    rules: RulesMet,
    pub library_use: LibraryUse,
    overflow_sites: Option<OverflowSites>,
}

impl Record {
    /// Returns the choices of a run that has printed `printed` bytes.
    pub fn get_choices(&mut self, printed: usize) -> &mut Choices {
        self.choices.handle_event(printed, &Event::Consulting);
        &mut self.choices
    }

    pub fn is_marked_unspecified(&self) -> bool {
        self.choices.unspecified.is_some()
    }

    fn handle_event(&mut self, printed: usize, event: &Event) {
        self.choices.handle_event(printed, event);
        self.notes.handle_event(printed, event);
        if let Event::Executing { opcode, is_wide, frame, .. } = *event {
            if self.notes_rules {
                self.rules.opcodes.extend([opcode].into_iter().chain(is_wide.then_some(Opcode::Wide)));
            }
            if compares_equal_wrappers(opcode, frame) {
                self.choices.mark_unspecified("the case uses == on two wrappers of one value, which boxing may share");
            }
            if let Some(sites) = &mut self.overflow_sites {
                sites.handle_instruction(printed, frame);
            }
        }
    }
}

struct ReplayPolicy {
    record: Rc<RefCell<Record>>,
    notes_rules: bool,
    /// The rules that the record has as held. An address is quicker to look for than an id.
    held: FxHashSet<*const Rule>,
}

impl Referee for ReplayPolicy {
    fn observe(&mut self, rule: &'static Rule, held: bool) {
        if !held {
            let mut record = self.record.borrow_mut();
            record.rules.failed.insert(rule.id);
            record.choices.handle_violation(rule);
            if rule == MAJOR_VERSION && record.may_load_newer_classes {
                record.choices.mark_unspecified("the case has a class file that is newer than the reference's rules");
            }
            record.notes.record(Note::Broken(rule));
        } else if self.notes_rules && self.held.insert(rule) {
            self.record.borrow_mut().rules.held.insert(rule.id);
        }
    }

    fn enforces(&mut self, rule: &'static Rule, major: u16, _minor: u16) -> bool {
        // A search covers this rule by linking early, which a run that notes rules does not do.
        (self.notes_rules && rule == LOADS_FOR_OBJECT) || self.record.borrow_mut().choices.enforces(rule, major)
    }

    fn checks_compiler_rules(&self) -> bool {
        true
    }

    fn choose(&mut self, point: ChoicePoint, options: usize) -> usize {
        self.record.borrow_mut().choices.choose_at(point, options)
    }

    fn observe_gap(&mut self, gap: Gap) {
        self.record.borrow_mut().choices.handle_gap(gap);
    }
}
