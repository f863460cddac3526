//! What the verifier has found wrong.

use super::types::Type;
use super::{Environment, Step, Stop, Verifier, WITHIN_LIMITS};
use crate::Rule;
use crate::ch4_class_file::Violation;
use crate::ch4_class_file::violation::{TypeReport, breach_counts};

/// Every failure that verification of a class can meet.
#[derive(Debug)]
pub struct Survey<E> {
    /// For each method, the first breach that gives each set of errors.
    pub violations: Vec<Violation>,
    /// Each class once. The survey goes on as if the class had passed the test that it was needed for.
    pub unloadable: Vec<Unloadable<E>>,
}

impl<E> Survey<E> {
    /// The violations that a JVM may stop at, by which method it checks first.
    pub fn first_of_each_method(&self) -> impl Iterator<Item = &Violation> {
        self.violations.chunk_by(|one, other| one.method == other.method).map(|of_method| &of_method[0])
    }
}

/// A class that the rules needed and that could not be loaded.
#[derive(Debug)]
pub struct Unloadable<E> {
    pub name: Vec<u8>,
    pub error: E,
    /// Where it was needed, and why.
    pub need: Violation,
}

pub(super) struct Findings<E> {
    pub survey: Survey<E>,
    is_survey: bool,
    /// How many classes had failed to load when the first violation was found.
    unloadable_before_violation: usize,
    has_given_up: bool,
    /// The type that the next violation is about, with the offset of the instruction that produced it.
    pub suspect: Option<(Type, Suspect)>,
}

#[derive(Clone, Copy)]
pub(super) enum Suspect {
    Stack(usize),
    Local(usize),
}

impl<E> Findings<E> {
    pub fn new(is_survey: bool) -> Self {
        let survey = Survey { violations: Vec::new(), unloadable: Vec::new() };
        Findings { survey, is_survey, unloadable_before_violation: 0, has_given_up: false, suspect: None }
    }

    pub fn has_violation(&self) -> bool {
        self.survey.violations.iter().any(|violation| violation.rule != WITHIN_LIMITS)
    }

    /// Whether verification of the class has ended.
    pub fn is_over(&self) -> bool {
        let has_failed = !self.survey.violations.is_empty() || !self.survey.unloadable.is_empty();
        self.has_given_up || has_failed && !self.is_survey
    }

    fn carry_on(&self) -> Step {
        if self.is_over() { Err(Stop) } else { Ok(()) }
    }
}

impl<E: Environment> Verifier<'_, E> {
    /// Tells the referee of a breach, and answers whether it is an error and adds to what is known of the method.
    #[cold]
    pub(super) fn is_news(&mut self, rule: &'static Rule) -> bool {
        let mut of_method =
            self.findings.survey.violations.iter().rev().take_while(|known| known.method == Some(self.method));
        let is_known = of_method.any(|known| known.rule.errors == rule.errors && known.rule.binds == rule.binds);
        let is_news = breach_counts(self.environment, rule, self.class.version) && !is_known;
        self.findings.suspect.take_if(|_| !is_news);
        is_news
    }

    /// Whether the referee would overlook a breach of `rule` here.
    pub(super) fn waives(&mut self, rule: &'static Rule) -> bool {
        !self.environment.enforces(rule, self.class.version.major, self.class.version.minor)
    }

    fn violation(&self, rule: &'static Rule, message: String) -> Violation {
        Violation { method: Some(self.method), offset: self.offset, ..Violation::new(rule, message) }
    }

    #[cold]
    pub(super) fn record(&mut self, rule: &'static Rule, message: String) -> Step {
        if self.findings.survey.violations.is_empty() {
            self.findings.unloadable_before_violation = self.findings.survey.unloadable.len();
        }
        let violation = Violation { types: self.type_report().map(Box::new), ..self.violation(rule, message) };
        self.findings.survey.violations.push(violation);
        self.findings.carry_on()
    }

    #[cold]
    pub(super) fn record_unloadable(
        &mut self,
        class: Type,
        error: E::Error,
        rule: &'static Rule,
        purpose: String,
    ) -> Step {
        self.environment.observe(rule, false);
        let need = self.violation(rule, format!("{} is needed {purpose}", self.show(class)));
        self.findings.survey.unloadable.push(Unloadable { name: self.names[class].text.to_vec(), error, need });
        self.findings.carry_on()
    }

    pub(super) fn is_survey(&self) -> bool {
        self.findings.is_survey
    }

    /// A JVM that fails over does so at the first violation, and never meets what type checking found after it.
    pub(super) fn forget_since_first_violation(&mut self) {
        self.findings.survey.violations.clear();
        for forgotten in self.findings.survey.unloadable.drain(self.findings.unloadable_before_violation..) {
            self.names.forget_load(&forgotten.name);
        }
    }

    /// After a block has stopped short: whether to go on with the next.
    pub(super) fn recover(&self) -> Step {
        self.findings.carry_on()
    }

    /// Records a failure that ends verification of the class, even in a survey.
    pub(super) fn record_last(&mut self, rule: &'static Rule, message: String) -> Stop {
        self.findings.survey.violations.push(self.violation(rule, message));
        self.findings.has_given_up = true;
        Stop
    }

    fn type_report(&mut self) -> Option<TypeReport> {
        let suspect = self.findings.suspect.take();
        let (state, offset) = (&self.state, self.offset?);
        let block_start = state.block_start?;
        let origin = suspect.map(|(found, place)| {
            let (slot, verb) = match place {
                Suspect::Stack(index) => (state.stack.get(index), "pushed"),
                Suspect::Local(index) => (state.locals.get(index), "stored"),
            };
            let found = self.show(found);
            match slot.map(|slot| u32::from(slot.origin)).filter(|origin| (block_start..=offset).contains(origin)) {
                Some(origin) => (origin, format!("this {verb} {found}")),
                None if self.layout.block_at(block_start).is_some() && !self.by_inference => {
                    (block_start, format!("the stack map frame here gives {found}"))
                }
                None if block_start == 0 => (0, format!("the method starts with {found}")),
                None => (block_start, format!("the paths that lead here give {found}")),
            }
        });
        let show_all = |slots: &[super::type_state::Slot]| self.show_values(slots.iter().map(|slot| slot.held));
        Some(TypeReport {
            locals: show_all(&state.locals),
            stack: show_all(&state.stack[..state.incoming_height]),
            origin,
        })
    }

    /// The types in words, without the second half of a long or double. Very many are cut short.
    pub(super) fn show_values(&self, types: impl Iterator<Item = Type>) -> Vec<String> {
        const MOST: usize = 256;
        let mut shown: Vec<_> = Type::values(types).take(MOST + 1).map(|held| self.show(held)).collect();
        if let Some(last) = shown.get_mut(MOST) {
            *last = "...".into();
        }
        shown
    }
}
