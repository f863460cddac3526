//! §5.3.4: loading constraints.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Class, Linker, Loader, MethodArea};
use crate::ch2_structure::{Completion, Detail};
use crate::ch4_class_file::descriptors::mentioned_classes;
use crate::{Question, rule};

rule!(
    RECORD_KEEPS_CONSTRAINTS,
    "5.3.4/violated-by-loading",
    LinkageError,
    "A loader does not come to initiate a class while a loader constrained to agree has another of that name."
);
rule!(
    CONSTRAINT_IS_SATISFIABLE,
    "5.3.4/violated-when-imposed",
    LinkageError,
    "A constraint is not imposed on two loaders for which its name already denotes different classes."
);

/// For each name, the sets of loaders that must agree on it: the closure of the constraints imposed so far.
#[derive(Clone, Default)]
pub struct Constraints(FxHashMap<Arc<[u8]>, Vec<FxHashSet<Loader>>>);

impl Constraints {
    fn agreeing(&self, name: &[u8], loader: Loader) -> Option<&FxHashSet<Loader>> {
        self.0.get(name)?.iter().find(|set| set.contains(&loader))
    }

    fn join(&mut self, name: &[u8], first: Loader, second: Loader) {
        let sets = self.0.entry(name.into()).or_default();
        let [mut larger, mut smaller] = [first, second].map(|loader| {
            let found = sets.iter().position(|set| set.contains(&loader));
            found.map_or_else(|| FxHashSet::from_iter([loader]), |at| sets.swap_remove(at))
        });
        if larger.len() < smaller.len() {
            std::mem::swap(&mut larger, &mut smaller);
        }
        larger.extend(smaller);
        sets.push(larger);
    }

    /// Forgets the loaders that have been unloaded.
    pub fn retain_loaders(&mut self, is_live: impl Fn(Loader) -> bool) {
        self.0.retain(|_, sets| {
            sets.retain_mut(|set| {
                set.retain(|&loader| is_live(loader));
                set.len() > 1
            });
            !sets.is_empty()
        });
    }
}

/// The class that `name` must denote for `loader`, and a loader for which it already does.
fn settled(area: &MethodArea, name: &[u8], loader: Loader) -> Option<(Class, Loader)> {
    let agreeing = area.constraints.agreeing(name, loader).into_iter().flatten().copied();
    // Nearly every constraint includes the bootstrap loader, so asking it early keeps the search short.
    let bootstrap = area.constraints.agreeing(name, loader).and_then(|set| set.get(&Loader::BOOTSTRAP)).copied();
    std::iter::once(loader)
        .chain(bootstrap)
        .chain(agreeing)
        .find_map(|loader| Some((area.recorded(loader, name)?, loader)))
}

/// Checks that `loader` may be recorded as an initiating loader of `class`; none is a class not yet created.
pub(super) fn check_record(vm: &mut impl Linker, loader: Loader, name: &[u8], class: Option<Class>) -> Completion {
    let conflict = settled(vm.area(), name, loader).filter(|&(settled, _)| Some(settled) != class);
    let second = conflict.map_or(loader, |(_, other)| other);
    vm.require(RECORD_KEEPS_CONSTRAINTS, conflict.is_none(), Detail::Loaders { name, first: loader, second })
}

pub(super) fn record_initiating_loader(vm: &mut impl Linker, loader: Loader, class: Class) -> Completion {
    let name = vm.area()[class].name.clone();
    check_record(vm, loader, &name, Some(class))?;
    vm.area_mut()[loader].initiated.insert(name, class);
    Ok(())
}

/// Requires that each class that `descriptor` mentions be the same for both loaders.
pub fn impose(vm: &mut impl Linker, descriptor: &[u8], first: Loader, second: Loader) -> Completion {
    if first == second {
        return Ok(());
    }
    let is_satisfiable = |area: &MethodArea, name: &[u8]| {
        let [one, other] = [first, second].map(|loader| settled(area, name, loader).map(|(class, _)| class));
        one.zip(other).is_none_or(|(one, other)| one == other)
    };
    let violated = mentioned_classes(descriptor).find(|name| !is_satisfiable(vm.area(), name));
    // The text retracts the violated constraint, and does not say what becomes of those for the other names.
    let has_others = violated.is_some()
        && mentioned_classes(descriptor)
            .any(|name| may_denote_several_classes(name) && is_satisfiable(vm.area(), name));
    let reading = if has_others { vm.choose_reading(Question::PartialConstraints, 3) } else { 0 };
    for name in mentioned_classes(descriptor).take_while(|&name| reading == 2 || reading == 0 && Some(name) != violated)
    {
        if reading == 0 || is_satisfiable(vm.area(), name) {
            vm.observe(CONSTRAINT_IS_SATISFIABLE, true);
            vm.area_mut().constraints.join(name, first, second);
        }
    }
    violated
        .map_or(Ok(()), |name| vm.require(CONSTRAINT_IS_SATISFIABLE, false, Detail::Loaders { name, first, second }))
}

/// [`impose`], for constraints that only the second reading of `question` calls for.
pub(super) fn impose_if_chosen(
    vm: &mut impl Linker,
    question: Question,
    descriptor: &[u8],
    first: Loader,
    second: Loader,
) -> Completion {
    let can_matter = first != second && mentioned_classes(descriptor).any(may_denote_several_classes);
    if can_matter && vm.choose_reading(question, 2) == 1 { impose(vm, descriptor, first, second) } else { Ok(()) }
}

/// `ClassLoader` lets no loader of a program define a class in a `java` package.
fn may_denote_several_classes(name: &[u8]) -> bool {
    !name.starts_with(b"java/")
}
