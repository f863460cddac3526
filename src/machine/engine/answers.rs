//! Remembered answers of the rules that are asked most: subtyping and selection.

use refjvm_spec::ch2_structure::Completion;
use refjvm_spec::ch5_linking::{Class, Method, RuntimeClass, subtyping};
use refjvm_spec::ch6_instructions::invocation::Linked;
use rustc_hash::FxHashMap;
use slab::Slab;

use super::fast::InlineCaches;
use crate::machine::Vm;
use crate::machine::routine::RoutineRef;

/// A question about a class: a [`Selector`] to select, or a class to conform to.
type Question = (Class, u32);

/// A table of answers with a direct-mapped cache in front.
struct Memo<T> {
    recent: Box<[(Question, Option<T>); RECENT]>,
    all: FxHashMap<Question, T>,
}

const RECENT: usize = 1 << 11;
const NO_QUESTION: Question = (Class(u32::MAX), 0);

impl<T: Copy> Default for Memo<T> {
    fn default() -> Memo<T> {
        let recent = vec![(NO_QUESTION, None); RECENT].into_boxed_slice().try_into().ok().expect("the length is right");
        Memo { recent, all: FxHashMap::default() }
    }
}

impl<T: Copy> Memo<T> {
    #[inline(always)]
    fn line((class, asked): Question) -> usize {
        class.0.wrapping_mul(41).wrapping_add(asked) as usize % RECENT
    }

    #[inline(always)]
    fn recent(&self, question: Question) -> Option<T> {
        let (cached, answer) = self.recent[Self::line(question)];
        answer.filter(|_| cached == question)
    }

    #[inline(always)]
    fn get(&mut self, question: Question) -> Option<T> {
        self.recent(question).or_else(|| self.recall(question))
    }

    fn insert(&mut self, question: Question, answer: T) {
        self.all.insert(question, answer);
        self.recent[Self::line(question)] = (question, Some(answer));
    }

    #[cold]
    #[inline(never)]
    fn recall(&mut self, question: Question) -> Option<T> {
        let answer = self.all.get(&question).copied();
        self.recent[Self::line(question)] = (question, answer);
        answer
    }

    fn retain(&mut self, keep: impl Fn(Question) -> bool) {
        self.recent.fill((NO_QUESTION, None));
        self.all.retain(|&question, _| keep(question));
    }
}

/// A number for what an `invokevirtual` or `invokeinterface` was linked to.
#[derive(Clone, Copy)]
pub struct Selector(pub u32);

#[derive(Default)]
pub struct Answers {
    subtypes: Memo<bool>,
    targets: Memo<RoutineRef>,
    selectors: FxHashMap<Linked, Selector>,
    linked: Slab<Linked>,
    pub inline_caches: InlineCaches,
    /// The question that [`Answers::recent_subtyping`] last had no answer to.
    pub unanswered: Question,
}

impl Answers {
    /// Returns a copy with the same selectors, which heap objects refer to, and nothing cached.
    pub fn clone_selectors(&self) -> Answers {
        Answers { selectors: self.selectors.clone(), linked: self.linked.clone(), ..Answers::default() }
    }

    /// [`Vm::conforms`], if the answer is at hand.
    #[inline(always)]
    pub fn recent_subtyping(&mut self, class: Class, target: Class) -> Option<bool> {
        let answer = if class == target { Some(true) } else { self.subtypes.recent((class, target.0)) };
        if answer.is_none() {
            self.unanswered = (class, target.0);
        }
        answer
    }

    /// [`Vm::selected`], if the answer is at hand.
    #[inline(always)]
    pub fn recent_target(&self, class: Class, selector: Selector) -> Option<RoutineRef> {
        self.targets.recent((class, selector.0))
    }

    /// Puts an answer at hand, if there has been one.
    pub fn recall_target(&mut self, class: Class, selector: Selector) -> Option<RoutineRef> {
        self.targets.recall((class, selector.0))
    }

    pub fn selector(&mut self, linked: Linked) -> Selector {
        *self.selectors.entry(linked).or_insert_with(|| Selector(self.linked.insert(linked) as u32))
    }

    pub fn linked(&self, selector: Selector) -> Linked {
        self.linked[selector.0 as usize]
    }

    /// Forgets every answer about a class that is no longer among `classes`.
    pub fn forget(&mut self, classes: &Slab<RuntimeClass>) {
        let is_live = |class: Class| classes.contains(class.0 as usize);
        self.inline_caches.forget(classes);
        self.selectors.retain(|linked, _| is_live(linked.named));
        self.linked.retain(|_, linked| is_live(linked.named));
        self.subtypes.retain(|(class, target)| is_live(class) && is_live(Class(target)));
        self.targets.retain(|(class, selector)| is_live(class) && self.linked.contains(selector as usize));
    }
}

impl Vm {
    /// Whether an object of `class` is a value of type `target`.
    #[inline(always)]
    pub fn conforms(&mut self, class: Class, target: Class) -> bool {
        class == target
            || self.answers.subtypes.get((class, target.0)).unwrap_or_else(|| self.ask_subtyping(class, target))
    }

    #[cold]
    #[inline(never)]
    fn ask_subtyping(&mut self, class: Class, target: Class) -> bool {
        let answer = subtyping::is_value_of(&self.area, class, target);
        self.answers.subtypes.insert((class, target.0), answer);
        answer
    }

    /// The routine of the method that `select` gives for this class and selector.
    #[inline(always)]
    pub fn selected(
        &mut self,
        class: Class,
        selector: Selector,
        select: impl FnOnce(&mut Vm) -> Completion<Method>,
    ) -> Completion<RoutineRef> {
        #[cold]
        #[inline(never)]
        fn ask(
            vm: &mut Vm,
            question: Question,
            select: impl FnOnce(&mut Vm) -> Completion<Method>,
        ) -> Completion<RoutineRef> {
            let method = select(vm)?;
            let routine = vm.routine(method);
            vm.answers.targets.insert(question, routine);
            Ok(routine)
        }
        let question = (class, selector.0);
        self.answers.targets.get(question).map_or_else(|| ask(self, question, select), Ok)
    }
}
