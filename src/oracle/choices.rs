//! The oracle's answers at the JVMS's choice points, and the record of those that one run met.

use std::cell::OnceCell;
use std::sync::Arc;

use refjvm_conformance::verdict::Make;
use refjvm_spec::ch2_structure::Reference;
use refjvm_spec::ch4_class_file::verification::subtyping::{LOADS_CLASSES, LOADS_FOR_OBJECT};
use refjvm_spec::ch4_class_file::{MemberRef, names};
use refjvm_spec::ch5_linking::derivation::NOT_ALREADY_LOADED;
use refjvm_spec::ch7_opcodes::Opcode;
use refjvm_spec::{Binds, ChoicePoint, ErrorClass, Gap, Question, Rule};

use super::case_traits::CaseTraits;
use super::schedule::Schedule;
use crate::departures::{Departure, Deviation, Effect, History, Like, Situation};
use crate::machine::{Arrival, Event, FrameView};

#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub options: usize,
    pub taken: usize,
    /// How many bytes had been printed.
    pub printed: usize,
}

/// The point from which a conforming JVM may differ from a run in ways that the search does not cover.
#[derive(Clone, Debug)]
pub struct Unspecified {
    /// How many bytes had been printed.
    pub printed: usize,
    pub reason: String,
}

/// A point at which a known departure may crash HotSpot.
pub struct PossibleCrash {
    /// How many bytes had been printed.
    pub printed: usize,
    pub departure: &'static Departure,
    /// Text in the report of the crash.
    pub site: &'static str,
}

/// A matter on which one JVM always gives one answer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Policy {
    Point(ChoicePoint),
    Checks(&'static Rule, u16),
    LinksEarly,
}

#[derive(Default)]
pub struct Choices {
    /// The options to take at the first choices. Later choices take option 0.
    sequence: Vec<usize>,
    like: Option<Like>,
    departs_as: Option<Make>,
    /// Whether the run emits [`Event::Executing`]. A long run does not, and what those events would show must then be assumed.
    has_instruction_events: bool,
    printed: usize,
    policies: Vec<(Policy, usize)>,
    /// The case's class files, and what they show when first needed.
    class_files: Vec<Arc<[u8]>>,
    traits: OnceCell<CaseTraits>,
    schedule: Schedule,
    history: History,
    /// The case's latest instruction, and whether it ran for a load that the JVM had asked for.
    latest: Option<(Opcode, bool)>,
    /// Whether verification has failed to load a class in a run that links early.
    has_early_load_failure: bool,
    /// Whether a method type or method handle constant has reached the program.
    has_handle_constant: bool,
    /// Whether the case has class loaders of its own.
    defines_classes: bool,
    /// Each number of printed bytes at which a loader that the JVM had invoked tried to define a class again.
    repeated_definitions: Vec<usize>,
    pub made: Vec<Choice>,
    pub unspecified: Option<Unspecified>,
    /// The bytes printed before a loader that the JVM had invoked first printed or changed something.
    pub loader_effect: Option<usize>,
    /// Each departure that the run made, with the bytes printed before it.
    pub departures: Vec<(usize, &'static Departure)>,
    pub possible_crashes: Vec<PossibleCrash>,
}

impl Choices {
    pub fn new(
        sequence: &[usize],
        like: Option<Like>,
        departs_as: Option<Make>,
        has_instruction_events: bool,
    ) -> Choices {
        Choices { sequence: sequence.to_vec(), like, departs_as, has_instruction_events, ..Choices::default() }
    }

    pub fn set_class_files(&mut self, class_files: impl Iterator<Item = Arc<[u8]>>) {
        self.class_files = class_files.collect();
    }

    fn get_traits(&self) -> CaseTraits {
        *self.traits.get_or_init(|| CaseTraits::scan(&self.class_files))
    }

    /// Makes inconclusive any difference in the line that is being printed, or in a later one.
    pub fn mark_unspecified(&mut self, reason: impl Into<String>) {
        let printed = self.printed;
        self.unspecified.get_or_insert_with(|| Unspecified { printed, reason: reason.into() });
    }

    /// Why a subject that printed `actual_line` after `printed` bytes of this run's output may have linked in another order.
    pub fn find_inconclusive_reason(&self, actual_line: &str, printed: usize) -> Option<String> {
        if self.defines_classes && actual_line == ErrorClass::LinkageError.to_string() {
            Some("a JVM that loads some classes early may meet a loading constraint early".into())
        } else if self.repeated_definitions.contains(&printed) {
            Some("a loader of the case fails only the first time that it is asked, which may be early".into())
        } else {
            None
        }
    }

    /// Picks one of `0..options`, as the choice sequence dictates.
    pub fn choose(&mut self, options: usize) -> usize {
        if options < 2 {
            return 0;
        }
        let taken = self.sequence.get(self.made.len()).copied().unwrap_or(0).min(options - 1);
        self.made.push(Choice { options, taken, printed: self.printed });
        taken
    }

    fn policy(&mut self, policy: Policy, options: usize) -> usize {
        if let Some(&(_, taken)) = self.policies.iter().find(|(known, _)| *known == policy) {
            return taken;
        }
        let taken = self.choose(options);
        self.policies.push((policy, taken));
        taken
    }

    fn may_make(&self, departure: &Departure) -> bool {
        self.departs_as.is_some_and(|make| departure.may_be_made_by(make))
    }

    /// Whether this run makes the departure wherever it can. `--like` permits one that only reorders.
    pub fn departs(&mut self, id: &str) -> bool {
        let is_open = self.departs_as.is_some() || self.like.is_some();
        let departure = is_open.then(|| Departure::by_id(id)).flatten().filter(|_| self.choose(2) == 1);
        self.departures.extend(departure.filter(|_| self.like.is_none()).map(|departure| (0, departure)));
        departure.is_some()
    }

    /// Picks among conforming and each known departure whose precondition holds in `situation`.
    pub fn imitate(&mut self, situation: &Situation) -> Option<Deviation> {
        let find_deviation =
            |departure: &'static Departure| Some((departure, departure.imitation?(situation, &self.history)?));
        let mut options: Vec<_> = Departure::with_imitations().filter_map(find_deviation).collect();
        self.history.record(situation);
        options.retain(|&(departure, deviation)| match deviation {
            _ if !self.may_make(departure) => false,
            Deviation::Crash(site) => {
                self.possible_crashes.push(PossibleCrash { printed: self.printed, departure, site });
                false
            }
            _ => true,
        });
        // Where two departures have one effect, the first is taken to be the cause.
        options.dedup_by_key(|&mut (_, deviation)| deviation);
        let (departure, deviation) = options[self.choose(options.len() + 1).checked_sub(1)?];
        self.departures.push((self.printed, departure));
        Some(deviation)
    }

    pub fn enforces(&mut self, rule: &'static Rule, major: u16) -> bool {
        if let Some(like) = self.like {
            return like.enforces(rule, major);
        }
        let (as_written, effect) = match rule.get_binding(major) {
            // A run that links early loads every class that this rule would.
            _ if rule == LOADS_FOR_OBJECT => return false,
            Binds::Either => return self.policy(Policy::Checks(rule, major), 2) == 1,
            Binds::Compiler => return false,
            Binds::Jvm => (true, Effect::Waives),
            Binds::Nobody => (false, Effect::Enforces),
        };
        if self.departs_as.is_none() {
            return as_written;
        }
        let departure =
            Departure::from(rule, major).find(|departure| self.may_make(departure) && departure.effect == effect);
        let departure = departure.filter(|_| self.policy(Policy::Checks(rule, major), 2) == 1);
        self.departures.extend(departure.map(|departure| (self.printed, departure)));
        as_written != departure.is_some()
    }

    /// HotSpot links nothing early that the reference does not, so neither does a run that imitates it.
    fn links_early(&mut self, point: ChoicePoint) -> bool {
        if self.departs_as.is_some() || self.policy(Policy::LinksEarly, 2) == 0 {
            return false;
        }
        let defines_classes = self.get_traits().defines_classes;
        // Only instruction events would show that the case's loaders have no effects.
        if defines_classes && !self.has_instruction_events {
            self.loader_effect.get_or_insert(self.printed);
        }
        self.schedule.start_linking(point, defines_classes)
    }

    fn throws_early(&mut self, error: ErrorClass) -> bool {
        let choice_index = (!self.schedule.is_offered(error)).then_some(self.made.len());
        let is_thrown = choice_index.is_some() && self.choose(2) == 1;
        self.schedule.record_error(error, choice_index, is_thrown);
        is_thrown
    }

    /// Whether the case could tell the readings of `question` apart.
    fn can_observe(&self, question: Question) -> bool {
        use Question::*;
        match question {
            ResolutionErrorIdentity | VerificationErrorIdentity => self.get_traits().compares_references,
            PartialConstraints | UnselectedConstraints | InitializerConstraints | PolymorphicConstraints => {
                self.get_traits().defines_classes
            }
            _ => true,
        }
    }

    pub fn choose_at(&mut self, point: ChoicePoint, options: usize) -> usize {
        match point {
            // A case that starts threads is never forbidden, so its schedules need no search.
            ChoicePoint::ThreadSwitch => 0,
            ChoicePoint::WhichError | ChoicePoint::OrderOfChecks => self.choose(options),
            ChoicePoint::Reading(question) if !self.can_observe(question) => 0,
            ChoicePoint::Reading(_) => self.policy(Policy::Point(point), options),
            _ if self.like.is_some() => 0,
            ChoicePoint::WhichSuperinterface | ChoicePoint::EarlyFailure => self.choose(options),
            ChoicePoint::Failover | ChoicePoint::StructuredLocking | ChoicePoint::SpecialConstraints => {
                self.policy(Policy::Point(point), options)
            }
            ChoicePoint::EagerLinking(_) | ChoicePoint::EagerResolution(_) => usize::from(self.links_early(point)),
            ChoicePoint::EarlyError(error) => usize::from(self.throws_early(error)),
        }
    }

    pub fn handle_gap(&mut self, gap: Gap) {
        let is_observable = match gap {
            // It takes two constants to compare them.
            Gap::HandleIdentity => {
                std::mem::replace(&mut self.has_handle_constant, true) && self.get_traits().compares_references
            }
            Gap::PreparationErrorIdentity => self.get_traits().compares_references,
            _ => true,
        };
        if is_observable {
            self.mark_unspecified(gap.get_description());
        }
    }

    pub fn handle_violation(&mut self, rule: &'static Rule) {
        self.has_early_load_failure |= rule == LOADS_CLASSES && self.policies.contains(&(Policy::LinksEarly, 1));
    }

    /// Withdraws an early error from the search if the run has gone on to throw the same one, to the same effect.
    fn handle_catch(&mut self, frame: FrameView) {
        let exception = frame.slots().rev().flatten().next().and_then(|value| value.get::<Reference>());
        let Some(class) = exception.map(|exception| frame.class_of(exception)) else { return };
        let is_caught = |error: ErrorClass| frame.area.is_bootstrap_class(class, error.internal_name().as_bytes());
        if let Some(index) = self.schedule.find_redundant_choice(is_caught) {
            self.made[index].options = 1;
        }
    }

    /// Handles `event`, which occurs after `printed` bytes of output.
    pub fn handle_event(&mut self, printed: usize, event: &Event) {
        if std::mem::replace(&mut self.printed, printed) != printed || !self.has_instruction_events {
            self.schedule.handle_observable_action();
        }
        match *event {
            Event::Raised { rule, .. } => {
                if rule == NOT_ALREADY_LOADED && self.latest.is_some_and(|(_, is_loading)| is_loading) {
                    self.repeated_definitions.push(printed);
                }
            }
            Event::Initializing => self.schedule.handle_initialization(),
            Event::Executing { method, opcode, may_catch, is_loading, member, frame, .. } => {
                let is_write = matches!(opcode, Opcode::Putstatic | Opcode::Putfield)
                    || (Opcode::Iastore..=Opcode::Sastore).contains(&opcode);
                if frame.arrival == Arrival::Catch {
                    self.handle_catch(frame);
                }
                if may_catch
                    || is_write
                    || method == names::CLINIT
                    || member.is_some_and(may_have_effect) && opcode.invokes()
                {
                    self.schedule.handle_observable_action();
                }
                self.latest = Some((opcode, is_loading));
                if is_loading && (is_write || member.is_some_and(may_have_effect)) {
                    self.loader_effect.get_or_insert(printed);
                }
                if member.is_some_and(|member| member.name.starts_with(b"define") && member.name.ends_with(b"Class")) {
                    self.defines_classes = true;
                    // Which classes were verified before this definition is not searched.
                    if self.has_early_load_failure && !is_loading {
                        self.loader_effect.get_or_insert(printed);
                    }
                }
            }
            _ => {}
        }
    }
}

/// The search loads all classes early or none, which covers every JVM only while loading has no effects to order.
pub const BUSY_LOADER: &str =
    "a class loader of the case prints or changes something, and a JVM may ask it at any time";

/// The library classes that a loader may use and yet leave no trace, besides throwables.
const QUIET_CLASSES: [&str; 6] = [
    "java/lang/Object",
    "java/lang/Class",
    "java/lang/ClassLoader",
    "java/lang/String",
    "java/lang/StringBuilder",
    "java/io/InputStream",
];

/// Whether using the member may change what a program sees later. The case's own code is watched as it runs.
fn may_have_effect(member: MemberRef) -> bool {
    let is_throwable = member.class.ends_with(b"Exception") || member.class.ends_with(b"Error");
    member.class.starts_with(b"java/")
        && !is_throwable
        && QUIET_CLASSES.iter().all(|class| class.as_bytes() != member.class)
}
