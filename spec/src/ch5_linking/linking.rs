//! §5.4, §5.4.1, §5.4.2: linking, which is verification and preparation. Resolution is left until use, unless
//! [`eagerness`] has it otherwise.

use super::events::{Event, Need};
use super::loading::{self, lasting_error, rethrow_error};
use super::selection::{self, Overrider};
use super::{Class, Linker, Loader, Method, MethodArea, constraints, eagerness, lineage};
use crate::ch2_structure::{Abrupt, Completion, Detail, Reference};
use crate::ch4_class_file::descriptors::mentioned_classes;
use crate::ch4_class_file::verification::{Mark, Survey, survey};
use crate::ch4_class_file::{self, AccessFlags, Environment, Failure};
use crate::{ChoicePoint, ErrorClass, Gap, Question, Referee, Rule, rule};

rule!(
    VERIFICATION_FAILURE_LASTS,
    "5.4.1/failed-before",
    LinkageError,
    "A class whose verification failed with a LinkageError fails with the same error on every later attempt."
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    Unverified,
    /// Verification threw this error.
    Failed(Reference),
    Verified,
    Linked,
}

/// §5.4: verifies and prepares a class, after its supertypes.
pub fn link(vm: &mut impl Linker, class: Class) -> Completion {
    if vm.area()[class].linkage == Linkage::Linked {
        return Ok(());
    }
    vm.check_depth()?;
    let record = &vm.area()[class];
    let supertypes = record.superclass.into_iter().chain(record.interfaces.clone());
    eagerness::in_any_order(vm, supertypes.map(Some).chain([None]), |vm, supertype| match supertype {
        Some(supertype) => link(vm, supertype),
        None => verify(vm, class),
    })?;
    // Verification runs class loaders, whose code may have linked the class.
    if vm.area()[class].linkage != Linkage::Linked {
        prepare(vm, class).inspect_err(|_| vm.observe_gap(Gap::PreparationErrorIdentity))?;
        vm.area_mut()[class].linkage = Linkage::Linked;
        vm.trace(Event::Prepared(class));
    }
    Ok(())
}

/// §5.4.1.
fn verify(vm: &mut impl Linker, class: Class) -> Completion {
    let (linkage, version) = (vm.area()[class].linkage, vm.area()[class].file().version);
    vm.observe(VERIFICATION_FAILURE_LASTS, !matches!(linkage, Linkage::Failed(_)));
    match linkage {
        Linkage::Verified | Linkage::Linked => return Ok(()),
        Linkage::Failed(error) if vm.enforces(VERIFICATION_FAILURE_LASTS, version.major, version.minor) => {
            return Err(rethrow_error(vm, error, Question::VerificationErrorIdentity));
        }
        Linkage::Failed(_) | Linkage::Unverified => {}
    }
    let attempt = vm.verify(class);
    vm.trace(Event::Verified { class, outcome: attempt });
    if vm.area()[class].linkage == linkage {
        let failure = lasting_error(vm, &attempt, ErrorClass::LinkageError).map(Linkage::Failed);
        vm.area_mut()[class].linkage = failure.unwrap_or(if attempt.is_ok() { Linkage::Verified } else { linkage });
    }
    attempt
}

/// Runs chapter 4's verifier on `class`.
pub fn verify_class_file(vm: &mut impl Linker, class: Class) -> Completion {
    let parsed = vm.area()[class].parsed.clone();
    let Err(mut failure) = ch4_class_file::verify(parsed.file(), &mut Verifying::<_, true> { vm, class }) else {
        return Ok(());
    };
    if !matches!(failure, Failure::Load(Abrupt::Halt)) && vm.choose(ChoicePoint::OrderOfChecks, 2) == 1 {
        let Survey { violations, unloadable } = survey(parsed.file(), &mut Verifying::<_, true> { vm, class });
        let invalid = violations.into_iter().map(|violation| Failure::Invalid(Box::new(violation)));
        let mut all: Vec<_> = invalid.chain(unloadable.into_iter().map(|needed| Failure::Load(needed.error))).collect();
        if all.iter().any(|failure| matches!(failure, Failure::Load(Abrupt::Halt))) {
            return Err(Abrupt::Halt);
        }
        if !all.is_empty() {
            failure = all.swap_remove(vm.choose(ChoicePoint::WhichError, all.len()));
        }
    }
    Err(match failure {
        Failure::Load(abrupt) => abrupt,
        Failure::Invalid(violation) => {
            vm.raise_from(violation.rule, Detail::Violation(class, &violation), Reference::NULL)
        }
    })
}

/// The verifier's view of the method area. Without `REPORTS_ALL`, the referee observes only breaches.
pub struct Verifying<'a, L, const REPORTS_ALL: bool> {
    pub vm: &'a mut L,
    pub class: Class,
}

impl<L: Linker, const REPORTS_ALL: bool> Referee for Verifying<'_, L, REPORTS_ALL> {
    #[inline(always)]
    fn observe(&mut self, rule: &'static Rule, held: bool) {
        if REPORTS_ALL || !held {
            self.vm.observe(rule, held);
        }
    }

    fn enforces(&mut self, rule: &'static Rule, major: u16, minor: u16) -> bool {
        self.vm.enforces(rule, major, minor)
    }

    fn choose(&mut self, point: ChoicePoint, options: usize) -> usize {
        self.vm.choose(point, options)
    }

    fn observe_gap(&mut self, gap: Gap) {
        self.vm.observe_gap(gap);
    }
}

impl<L: Linker, const REPORTS_ALL: bool> Environment for Verifying<'_, L, REPORTS_ALL> {
    type Class = Class;
    type Error = Abrupt;

    fn current_class(&self) -> Class {
        self.class
    }

    fn load(&mut self, name: &[u8]) -> Completion<Class> {
        self.vm.trace(Event::Needed { name, why: Need::Verification(self.class) });
        let current = &self.vm.area()[self.class];
        if *current.name == *name { Ok(self.class) } else { loading::load(self.vm, current.loader, name) }
    }

    fn name(&self, class: Class) -> &[u8] {
        &self.vm.area()[class].name
    }

    fn is_interface(&self, class: Class) -> bool {
        self.vm.area()[class].is_interface()
    }

    fn superclass(&self, class: Class) -> Option<Class> {
        self.vm.area()[class].superclass
    }

    #[inline]
    fn ancestry_with(&self, class: Class, mark: Mark) -> impl Iterator<Item = Class> {
        lineage::ancestry_with(self.vm.area(), class, mark)
    }

    fn known_common_superclass(&self, one: Class, other: Class) -> Option<Class> {
        lineage::common_superclass(self.vm.area(), one, other)
    }

    fn member_flags(&self, class: Class, name: &[u8], descriptor: &[u8]) -> Option<AccessFlags> {
        let area = self.vm.area();
        match descriptor.starts_with(b"(") {
            true => area.declared_method(class, name, descriptor).map(|method| area.method(method).flags()),
            false => area.declared_field(class, name, descriptor).map(|field| area.field(field).flags()),
        }
    }

    fn in_current_package(&self, class: Class) -> bool {
        self.vm.area()[class].package == self.vm.area()[self.class].package
    }

    fn is_bootstrap(&self, class: Class) -> bool {
        self.vm.area()[class].loader == Loader::BOOTSTRAP
    }
}

/// §5.4.2.
fn prepare(vm: &mut impl Linker, class: Class) -> Completion {
    for (method, other, question) in constrained_pairs(vm.area(), class) {
        let parsed = vm.area()[method.class].parsed.clone();
        let (_, descriptor) = parsed.file().name_and_descriptor(&parsed.file().methods[usize::from(method.index)]);
        let (first, second) = (vm.area()[method.class].loader, vm.area()[other].loader);
        match question {
            None => constraints::impose(vm, descriptor, first, second)?,
            Some(question) => constraints::impose_if_chosen(vm, question, descriptor, first, second)?,
        }
    }
    vm.create_static_fields(class)
}

/// Each method of a supertype of `c`, with a class whose loader must agree with the supertype's on its descriptor,
/// and the question that decides it if the text does not.
fn constrained_pairs(area: &MethodArea, c: Class) -> Vec<(Method, Class, Option<Question>)> {
    let supertypes: Vec<_> = area.class_chain(c).skip(1).chain(area.superinterfaces(c)).collect();
    let mut pairs = Vec::new();
    // A loader always agrees with itself.
    if supertypes.iter().all(|&supertype| area[supertype].loader == area[c].loader) {
        return pairs;
    }
    for (inherited, declared) in supertypes.iter().flat_map(|&supertype| area.methods(supertype)) {
        if declared.is(AccessFlags::PRIVATE | AccessFlags::STATIC)
            || mentioned_classes(declared.descriptor()).next().is_none()
        {
            continue;
        }
        let own = area.declared_method(c, declared.name(), declared.descriptor());
        if !selection::takes_part(declared) {
            pairs.extend(own.map(|_| (inherited, c, Some(Question::InitializerConstraints))));
        } else if own.is_some_and(|own| selection::can_override(area, Overrider::of(area, own), inherited)) {
            // 1. C declares a method that can override it.
            pairs.push((inherited, c, None));
        } else if area[inherited.class].is_interface() {
            // 2. C gets the interface's method from elsewhere.
            pairs.push(match selection::select(area, c, inherited) {
                Ok(selected) => (inherited, selected.class, None),
                Err(_) => (inherited, c, Some(Question::UnselectedConstraints)),
            });
        }
    }
    pairs
}
