//! §4.9, §4.10: verification of the code in a class file.
//!
//! Type checking and type inference share the static constraints and each instruction's type rule. They differ in
//! where the type state at the start of a block comes from.

/// Checks a rule. Verification can carry on past a breach, and does if the rule is waived or this is a survey.
macro_rules! require {
    ($verifier:expr, $rule:expr, $held:expr, $($message:tt)+) => {
        if $held {
            $verifier.environment.observe($rule, true);
        } else {
            std::hint::cold_path();
            if $verifier.is_news($rule) {
                let message = format!($($message)+);
                $verifier.record($rule, message)?;
            }
        }
    };
}

/// Unwraps an option that is none if a rule is broken. What follows a breach, as far as the next block, is skipped.
macro_rules! demand {
    ($verifier:expr, $rule:expr, $found:expr, $($message:tt)+) => {{
        let found = $found;
        require!($verifier, $rule, found.is_some(), $($message)+);
        found.ok_or($crate::ch4_class_file::verification::Stop)?
    }};
}

mod buffers;
mod findings;
pub mod inference;
mod inferred_frames;
pub mod layout;
pub mod map_frames;
pub mod member_rules;
mod pool_types;
mod predictions;
pub mod protected_check;
mod saved_state;
mod specialization;
pub mod static_constraints;
pub mod subroutines;
pub mod subtyping;
pub mod type_checking;
pub mod type_rules;
pub mod type_state;
mod types;
mod work;

pub use findings::{Survey, Unloadable};
pub use inferred_frames::{InferredFrame, InferredFrames, VerificationType, infer_frames, infer_stack_map};
pub use predictions::{Predicted, Prediction};
pub use work::{WITHIN_LIMITS, WORK_LIMIT};

use self::buffers::Buffers;
use self::types::Type;
use super::violation::breach_counts;
use super::{AccessFlags, ClassFile, Code, Member, Violation};
use crate::{ChoicePoint, Referee, rule};

rule!(FAILOVER_VERSION, "4.10.1/failover-version", VerifyError,
    "Only at version 50.0 may a class that fails type checking be verified by inference instead.", versions: 50..=50);
rule!(FAILOVER_NEEDS_MAP, "4.10.1/failover-with-unreadable-map", ClassFormatError,
    "A class whose StackMapTable cannot be read does not fail over.", versions: 50..=50, binds: Nobody);

/// What the verifier may ask about other classes (§4.10.1.1).
pub trait Environment: Referee {
    /// A loaded class or interface.
    type Class: Copy + Eq;
    /// Why a class could not be loaded.
    type Error;

    /// The class being verified. It and its superclasses are loaded already.
    fn current_class(&self) -> Self::Class;

    /// `loadedClass`: loads a class or interface, never an array, with the current class's defining loader.
    fn load(&mut self, name: &[u8]) -> Result<Self::Class, Self::Error>;

    fn name(&self, class: Self::Class) -> &[u8];

    fn is_interface(&self, class: Self::Class) -> bool;

    fn superclass(&self, class: Self::Class) -> Option<Self::Class>;

    /// `class` and then `loadedSuperclasses`. Any that lack `mark` may be left out, to save time in a deep hierarchy.
    fn ancestry_with(&self, class: Self::Class, _mark: Mark) -> impl Iterator<Item = Self::Class> {
        std::iter::successors(Some(class), |&class| self.superclass(class))
    }

    /// The nearest class that both are or extend, if there is a quicker way to it than through all their superclasses.
    fn known_common_superclass(&self, _one: Self::Class, _other: Self::Class) -> Option<Self::Class> {
        None
    }

    /// The flags of the field or method that `class` itself declares with this name and descriptor.
    fn member_flags(&self, class: Self::Class, name: &[u8], descriptor: &[u8]) -> Option<AccessFlags>;

    /// Whether `class` is in the run-time package of the current class.
    fn in_current_package(&self, class: Self::Class) -> bool;

    /// Whether the bootstrap loader defined `class`.
    fn is_bootstrap(&self, class: Self::Class) -> bool;

    /// The most steps to spend on one method.
    #[inline(always)]
    fn work_limit(&self) -> u64 {
        WORK_LIMIT
    }

    /// Hears the type state before an instruction, each time that the verifier comes to it.
    #[inline(always)]
    fn predicted<'n>(&mut self, _prediction: Prediction<impl Iterator<Item = Predicted<'n>>>) {}
}

/// What a class is looked for by.
#[derive(Clone, Copy, Debug, Hash)]
pub enum Mark<'a> {
    Name(&'a [u8]),
    /// A field or method that it declares.
    Member {
        name: &'a [u8],
        descriptor: &'a [u8],
    },
}

/// Why verification failed.
#[derive(Debug)]
pub enum Failure<E> {
    Invalid(Box<Violation>),
    /// A class that the rules needed could not be loaded.
    Load(E),
}

/// §4.10: verifies a class that has passed format checking, stopping at the first failure.
pub fn verify<E: Environment>(class: &ClassFile, environment: &mut E) -> Result<(), Failure<E::Error>> {
    let Survey { mut violations, mut unloadable } = Verifier::new(class, environment, false).verify_class();
    match (violations.pop(), unloadable.pop()) {
        (Some(violation), _) => Err(Failure::Invalid(Box::new(violation))),
        (None, Some(unloadable)) => Err(Failure::Load(unloadable.error)),
        (None, None) => Ok(()),
    }
}

/// As [`verify`], but carries on past failures. The JVMS fixes no order of checks, so a JVM may meet any of them first.
pub fn survey<E: Environment>(class: &ClassFile, environment: &mut E) -> Survey<E::Error> {
    Verifier::new(class, environment, true).verify_class()
}

/// The work in hand cannot go on. Any failure has been recorded.
struct Stop;

type Step<T = ()> = Result<T, Stop>;

struct Verifier<'c, E: Environment> {
    class: &'c ClassFile<'c>,
    environment: &'c mut E,
    findings: findings::Findings<E::Error>,
    by_inference: bool,
    /// Whether widening to `Object` loads classes, as it does in the JVMS.
    loads_for_object: bool,
    names: types::Names<'c, E::Class>,
    pool_types: pool_types::PoolTypes,
    this_type: Type,

    // The rest describes the method in hand, and keeps its buffers from one method to the next.
    method: usize,
    code: &'c [u8],
    meter: work::Meter,
    max_locals: u16,
    return_type: Type,
    layout: layout::Layout,
    state: type_state::TypeState,
    map: map_frames::StackMap,
    /// The instruction in hand.
    offset: Option<u32>,
}

impl<'c, E: Environment> Verifier<'c, E> {
    fn new(class: &'c ClassFile<'c>, environment: &'c mut E, is_survey: bool) -> Self {
        let Buffers { mut pool_types, layout, state, map } = Buffers::take();
        pool_types.reset(&class.constant_pool);
        let mut names = types::Names::new(&class.constant_pool);
        let this_type = names.class(class.name().unwrap_or_default()).unwrap_or(Type::OBJECT);
        names[this_type].loaded = Some(Some(environment.current_class()));
        Verifier {
            loads_for_object: environment.enforces(
                subtyping::LOADS_FOR_OBJECT,
                class.version.major,
                class.version.minor,
            ),
            class,
            environment,
            findings: findings::Findings::new(is_survey),
            by_inference: class.version.major < 50,
            names,
            pool_types,
            this_type,
            method: 0,
            code: &[],
            meter: Default::default(),
            max_locals: 0,
            return_type: Type::VOID,
            layout,
            state,
            map,
            offset: None,
        }
    }

    fn verify_class(mut self) -> Survey<E::Error> {
        self.verify_methods();
        if self.findings.has_violation()
            && self.may_fail_over()
            && self.environment.choose(ChoicePoint::Failover, 2) == 0
        {
            self.forget_since_first_violation();
            self.by_inference = true;
            self.verify_methods();
        }
        Buffers { pool_types: self.pool_types, layout: self.layout, state: self.state, map: self.map }.give_back();
        self.findings.survey
    }

    /// §4.10.1.
    fn may_fail_over(&mut self) -> bool {
        let version = self.class.version;
        // The methods may be checked in any order, so any of them may be the one that fails first.
        let map_is_readable =
            self.findings.survey.first_of_each_method().any(|first| !map_frames::makes_map_unreadable(first.rule));
        let mut passes = |rule, held| {
            if held {
                self.environment.observe(rule, true);
            }
            held || !breach_counts(self.environment, rule, version)
        };
        version.major == 50
            && passes(FAILOVER_VERSION, version.minor == 0)
            && passes(FAILOVER_NEEDS_MAP, map_is_readable)
    }

    fn verify_methods(&mut self) {
        for (index, method) in self.class.methods.iter().enumerate() {
            let Some(code) = self.class.code(method) else { continue };
            let verified = self.begin_method(index, method, &code).and_then(|()| {
                if self.by_inference { self.infer_types().map(drop) } else { self.method_is_type_safe(&code) }
            });
            if verified.is_err() && self.findings.is_over() {
                return;
            }
        }
    }

    fn begin_method(&mut self, index: usize, method: &'c Member<'c>, code: &Code<'c>) -> Step {
        let std::borrow::Cow::Borrowed(bytes) = code.code else { unreachable!("code that was read is borrowed") };
        (self.method, self.code, self.max_locals, self.offset) = (index, bytes, code.max_locals, None);
        self.meter = work::Meter::default();
        self.state.reset(code.max_stack);
        self.lay_out(code)?;
        self.initial_type_state(method)
    }
}
