//! §5.1, §5.4.3: the run-time constant pool, which remembers how each resolution ended.

use rustc_hash::FxHashMap;

use super::dynamic::Invoker;
use super::events::Event;
use super::loading::{lasting_error, rethrow_error};
use super::{Class, Field, Linker, Method, eagerness};
use crate::ch2_structure::{Abrupt, Completion, Reference, Value};
use crate::{ChoicePoint, ErrorClass, Question, rule};

rule!(
    FAILURE_LASTS,
    "5.4.3/failed-before",
    LinkageError,
    "A symbolic reference whose resolution has failed fails with the same error on every later attempt."
);

/// What is resolved once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    /// An entry of the pool.
    Entry(u16),
    /// The descriptor of a reference to a signature polymorphic method.
    Descriptor(u16),
    /// The `invokedynamic` instruction at an offset in a method of the class.
    Instruction { method: u16, offset: u32 },
    /// How an entry failed when it was resolved before it was needed (§5.4), which a JVM need not have tried.
    EarlyFailure(u16),
    /// How the linking checks of the instruction that first resolved an entry failed.
    InstructionFailure(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolved {
    Class(Class),
    Field(Field),
    Method(Method),
    Value(Value),
    Invoker(Invoker),
    Failed(Reference),
}

pub type RuntimeConstantPool = FxHashMap<Site, Resolved>;

/// A kind of thing that resolution produces.
pub(crate) trait Entity: Copy {
    /// The errors that are remembered. Only a bootstrap method can give one that is not a `LinkageError`.
    const LASTING: ErrorClass;
    fn wrap(self) -> Resolved;
    fn unwrap(resolved: Resolved) -> Option<Self>;
}

macro_rules! entities {
    ($($name:ident $lasting:ident),*) => {$(
        impl Entity for $name {
            const LASTING: ErrorClass = ErrorClass::$lasting;
            fn wrap(self) -> Resolved { Resolved::$name(self) }
            fn unwrap(resolved: Resolved) -> Option<Self> {
                if let Resolved::$name(entity) = resolved { Some(entity) } else { None }
            }
        }
    )*};
}

entities!(Class LinkageError, Field LinkageError, Method LinkageError, Value Error, Invoker Error);

/// §5.4.3: the outcome of the first attempt to resolve `site` in `d`.
pub(crate) fn resolve_once<L: Linker, T: Entity>(
    vm: &mut L,
    d: Class,
    site: Site,
    resolve: impl FnOnce(&mut L) -> Completion<T>,
) -> Completion<T> {
    let earlier = find_earlier_outcome(vm, d, site);
    vm.observe(FAILURE_LASTS, !matches!(earlier, Some(Resolved::Failed(_))));
    let outcome = match earlier {
        Some(outcome) => outcome,
        None => {
            let attempt = resolve(vm);
            let outcome = match lasting_error(vm, &attempt, T::LASTING) {
                Some(error) => Resolved::Failed(error),
                None => attempt?.wrap(),
            };
            record_outcome(vm, d, site, outcome)
        }
    };
    if (earlier.is_none() || matches!(outcome, Resolved::Failed(_))) && !vm.area().is_linking_early {
        vm.trace(Event::Resolved { d, site, outcome, is_first: earlier.is_none() });
    }
    match outcome {
        Resolved::Failed(error) if earlier.is_some() && !vm.area().is_linking_early => {
            Err(rethrow_error(vm, error, Question::ResolutionErrorIdentity))
        }
        Resolved::Failed(error) => Err(Abrupt::Throw(error)),
        resolved => Ok(T::unwrap(resolved).expect("a site resolves to one kind of entity")),
    }
}

fn get_outcome(vm: &impl Linker, d: Class, site: Site) -> Option<Resolved> {
    vm.area()[d].constant_pool.get(&site).copied()
}

/// The outcome that an earlier attempt has fixed for `site`.
#[inline]
fn find_earlier_outcome(vm: &mut impl Linker, d: Class, site: Site) -> Option<Resolved> {
    match (get_outcome(vm, d, site), site) {
        (Some(Resolved::Failed(error)), _) if !vm.rethrows(error) => {
            vm.area_mut()[d].constant_pool.remove(&site);
            None
        }
        (None, Site::Entry(index)) if vm.area().is_linking_early => get_outcome(vm, d, Site::EarlyFailure(index)),
        (Some(outcome), Site::Entry(index)) if vm.area().has_instruction_failures && !vm.area().is_linking_early => {
            let failure = get_outcome(vm, d, Site::InstructionFailure(index));
            failure.filter(|_| vm.choose_reading(Question::InstructionFailureCaching, 2) == 1).or(Some(outcome))
        }
        (outcome, _) => outcome,
    }
}

/// Records the `outcome` of an attempt that has just ended, and returns the outcome that stands.
fn record_outcome(vm: &mut impl Linker, d: Class, mut site: Site, mut outcome: Resolved) -> Resolved {
    if let Site::Entry(index) = site {
        if vm.area().is_linking_early && matches!(outcome, Resolved::Failed(_)) {
            site = Site::EarlyFailure(index);
        } else if let Some(early) = get_outcome(vm, d, Site::EarlyFailure(index))
            && !is_same_outcome(vm, early, outcome)
            && vm.choose(ChoicePoint::EarlyFailure, 2) == 1
        {
            outcome = early;
        }
    }
    // Another attempt may have ended while this one ran.
    if let Some(other) = get_outcome(vm, d, site)
        && (is_same_outcome(vm, other, outcome) || vm.choose_reading(Question::OverlappingResolution, 2) == 0)
    {
        return other;
    }
    vm.area_mut()[d].constant_pool.insert(site, outcome);
    outcome
}

fn is_same_outcome(vm: &impl Linker, one: Resolved, other: Resolved) -> bool {
    match (one, other) {
        (Resolved::Failed(one), Resolved::Failed(other)) => {
            eagerness::classify_error(vm, one) == eagerness::classify_error(vm, other)
        }
        _ => one == other,
    }
}

/// §5.4.3: records that the instruction that first resolved the entry at `index` in `d` then failed with `error`.
pub(crate) fn record_instruction_failure(vm: &mut impl Linker, d: Class, index: u16, error: Reference) {
    vm.area_mut().has_instruction_failures = true;
    vm.area_mut()[d].constant_pool.insert(Site::InstructionFailure(index), Resolved::Failed(error));
}
