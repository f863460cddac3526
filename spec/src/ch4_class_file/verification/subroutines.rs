//! §4.10.2.5, §4.9.2: `jsr` and `ret`.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::inference::Analysis;
use super::saved_state::{Local, SavedState};
use super::types::Type;
use super::work::Work;
use super::{Environment, Step, Verifier};
use crate::ch7_opcodes::{Instruction, Opcode};
use crate::{Gap, rule};

macro_rules! subroutine_rule {
    ($name:ident, $id:literal, $statement:literal $(, $binds:ident)?) => {
        rule!($name, $id, VerifyError, $statement, versions: 0..=50 $(, binds: $binds)?);
    };
}

subroutine_rule!(
    NOTHING_UNINITIALIZED,
    "4.9.2/jsr-uninitialized",
    "No uninitialized object is on the stack or in a local at a jsr."
);
subroutine_rule!(SINGLE_RET, "4.9.2/single-ret", "Only one ret returns to the instruction after a jsr.");
subroutine_rule!(
    NO_RECURSION,
    "4.9.2/recursive-jsr",
    "A jsr that is returned to does not call a subroutine that is in progress."
);
subroutine_rule!(
    NO_ENDLESS_RECURSION,
    "4.9.2/recursive-jsr-without-return",
    "A jsr that is never returned to does not call a subroutine that is in progress.",
    Either
);
subroutine_rule!(
    RETURNS_ONCE,
    "4.9.2/stale-return-address",
    "ret returns from a subroutine that is in progress on every path to it."
);
subroutine_rule!(
    RETURN_ADDRESS,
    "4.10.2.5/return-address",
    "The local that ret uses holds a return address of one subroutine."
);
rule!(NOT_BY_TYPE_CHECKING, "4.10.1.9/subroutine", VerifyError, "Type checking has no rule for jsr, jsr_w or ret.", versions: 50..=u16::MAX);

/// The subroutines of a method, by their offsets.
#[derive(Default)]
pub(super) struct Calls(FxHashMap<u16, Subroutine>);

#[derive(Default)]
struct Subroutine {
    /// The offset of each `jsr` to it, and of the instruction after that.
    callers: Vec<(u32, u32)>,
    /// The offset of its `ret`, and the type state there, once that has been reached.
    exit: Option<(u32, SavedState)>,
}

impl Calls {
    /// Notes a `jsr`, and answers whether this is one. Each starts a block, so that its type state is kept.
    #[inline(always)]
    pub fn note(&mut self, instruction: &Instruction) -> bool {
        let is_jsr = matches!(instruction.opcode, Opcode::Jsr | Opcode::JsrW);
        if is_jsr {
            let subroutine = self.0.entry(instruction.target as u16).or_default();
            subroutine.callers.push((instruction.offset, instruction.next_offset()));
        }
        is_jsr
    }
}

impl<E: Environment> Verifier<'_, E> {
    fn is_inferring(&mut self) -> Step {
        demand!(
            self,
            NOT_BY_TYPE_CHECKING,
            self.by_inference.then_some(()),
            "type checking has no rule for subroutines"
        );
        Ok(())
    }

    /// The effect of `jsr` on the type state.
    pub(super) fn jsr(&mut self, subroutine: u32) -> Step {
        self.is_inferring()?;
        let any_uninitialized = self.holds_uninitialized()?;
        require!(
            self,
            NOTHING_UNINITIALIZED,
            !any_uninitialized,
            "calls a subroutine while an object is uninitialized"
        );
        if any_uninitialized {
            // Where that is overlooked, new objects must at least be out of reach: the subroutine may run the same `new`.
            let is_new = |held: Type| held.new_offset().is_some();
            self.substitute_locals(is_new, Type::TOP)?;
            self.substitute_operands(is_new, Type::TOP);
        }
        self.push(Type::return_address(subroutine as u16))
    }

    /// The subroutine that `ret` of local `index` returns from.
    pub(super) fn returning_subroutine(&mut self, index: u16) -> Step<u16> {
        self.is_inferring()?;
        let subroutine = self.state.local(index.into()).subroutine();
        let found = if subroutine.is_none() { self.suspect_local(index.into()) } else { String::new() };
        Ok(demand!(self, RETURN_ADDRESS, subroutine, "needs a return address in local {index}, which holds {found}"))
    }

    pub(super) fn call_subroutine(&mut self, analysis: &mut Analysis, jsr: Instruction) -> Step {
        let target = jsr.target as u16;
        let mut state = self.save(analysis)?;
        self.spend(Work::ByteKept, size_of_val(&*state.subroutines))?;
        // What looks like recursion may yet merge with a path that is outside the subroutine, so it is judged last.
        if !state.subroutines.contains(&target) {
            state.subroutines = state.subroutines.iter().copied().chain([target]).collect();
        }
        self.merge_into(analysis, jsr.target, state)?;
        self.resume_caller(analysis, target, (jsr.offset, jsr.next_offset()))
    }

    pub(super) fn return_from_subroutine(&mut self, analysis: &mut Analysis, ret: Instruction) -> Step {
        let target = self.returning_subroutine(ret.index)?;
        let state = self.save(analysis)?;
        let is_in_progress = state.subroutines.contains(&target).then_some(());
        // Whether the subroutine is in progress depends on how the lists of subroutines merge.
        if is_in_progress.is_none() {
            self.environment.observe_gap(Gap::SubroutineMerge);
        }
        demand!(
            self,
            RETURNS_ONCE,
            is_in_progress,
            "returns from the subroutine at {target}, which may not be in progress"
        );
        let subroutine = analysis.calls.0.entry(target).or_default();
        let first = subroutine.exit.as_ref().map_or(ret.offset, |(offset, _)| *offset);
        demand!(
            self,
            SINGLE_RET,
            (first == ret.offset).then_some(()),
            "the subroutine at {target} also returns at {first}"
        );
        subroutine.exit = Some((ret.offset, state));
        subroutine.callers.clone().into_iter().try_for_each(|caller| self.resume_caller(analysis, target, caller))
    }

    fn state_before<'a>(&self, analysis: &'a Analysis, jsr: u32) -> Option<&'a SavedState> {
        analysis.blocks[self.layout.block_at(jsr)?].incoming.as_ref()
    }

    /// Once both a `jsr` and its subroutine's `ret` have been reached, control passes to the instruction after the `jsr`.
    fn resume_caller(&mut self, analysis: &mut Analysis, target: u16, (jsr, next): (u32, u32)) -> Step {
        let exit = analysis.calls.0.get(&target).and_then(|subroutine| subroutine.exit.as_ref());
        let (Some((_, exit)), Some(before)) = (exit, self.state_before(analysis, jsr)) else { return Ok(()) };
        let outer = exit.subroutines.iter().position(|&subroutine| subroutine == target).unwrap_or(0) as u16;
        let mut state = SavedState {
            stack: exit.stack.clone(),
            this_uninit: exit.this_uninit && before.this_uninit,
            ..before.clone()
        };
        let used_by = before.subroutines.len() as u16;

        // A local that the subroutine used has its type at the ret; any other has its type before the jsr.
        self.meter.count(Work::Comparison, exit.locals.page_count());
        for (index, local) in exit.locals.unshared(&before.locals) {
            let kept = before.locals.get(index);
            let is_split = kept.held.size() == 2 && exit.locals.get(index + 1).used_by > outer;
            self.meter.count(Work::Comparison, 1);
            if local.used_by > outer {
                state.locals.set(index, Local { held: local.held, used_by }, &mut self.meter);
            } else if is_split || kept.held.new_offset().is_some() {
                state.locals.set(index, Local { held: Type::TOP, used_by }, &mut self.meter);
            }
        }
        self.spend(Work::Comparison, outer.into())?;
        self.merge_into(analysis, next, state)
    }

    /// Where paths meet, only the subroutines on both are known to be in progress. Answers whether `known` lost any.
    pub(super) fn keep_common_subroutines(&mut self, known: &mut SavedState, arriving: &mut SavedState) -> Step<bool> {
        self.spend(Work::Look, known.subroutines.len())?;
        if known.subroutines == arriving.subroutines {
            return Ok(false);
        }
        let positions: FxHashMap<u16, usize> = arriving.subroutines.iter().copied().zip(0..).collect();
        let mut last = None;
        let in_order = |subroutine: &u16| {
            positions.get(subroutine).filter(|&&at| Some(at) > last).inspect(|&&at| last = Some(at)).is_some()
        };
        let common: Rc<[u16]> = known.subroutines.iter().copied().filter(in_order).collect();
        self.meter.count(Work::Hashing, positions.len());
        self.spend(Work::Hashing, known.subroutines.len())?;
        self.narrow_subroutines(arriving, &common)?;
        self.narrow_subroutines(known, &common)
    }

    fn narrow_subroutines(&mut self, state: &mut SavedState, kept: &Rc<[u16]>) -> Step<bool> {
        if state.subroutines.len() == kept.len() {
            return Ok(false);
        }
        let is_kept: FxHashSet<u16> = kept.iter().copied().collect();
        let mut kept_among_first = vec![0];
        for subroutine in state.subroutines.iter() {
            kept_among_first
                .push(kept_among_first[kept_among_first.len() - 1] + u16::from(is_kept.contains(subroutine)));
        }
        let before = state.locals.clone();
        for (index, local) in before.iter().filter(|(_, local)| local.used_by > 0) {
            let used_by = kept_among_first[usize::from(local.used_by)];
            state.locals.set(index, Local { used_by, ..local }, &mut self.meter);
        }
        state.subroutines = kept.clone();
        self.spend(Work::Comparison, self.state.locals.len()).map(|()| true)
    }

    pub(super) fn no_recursive_calls(&mut self, analysis: &Analysis) -> Step {
        self.state.block_start = None;
        let mut subroutines: Vec<_> = analysis.calls.0.iter().collect();
        subroutines.sort_by_key(|(target, _)| **target);
        for (target, subroutine) in subroutines {
            for &(jsr, _) in &subroutine.callers {
                self.offset = Some(jsr);
                let recurses = self.state_before(analysis, jsr).is_some_and(|state| state.subroutines.contains(target));
                let rule = if subroutine.exit.is_some() { NO_RECURSION } else { NO_ENDLESS_RECURSION };
                require!(self, rule, !recurses, "calls the subroutine at {target} from within itself");
            }
        }
        Ok(())
    }
}
