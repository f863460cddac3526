//! §4.10.2.2: verification by type inference.
//!
//! The data-flow analyzer keeps a type state only where paths can meet, and works a block at a time.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::saved_state::{Local, SavedLocals, SavedState};
use super::specialization::specialized;
use super::subroutines::Calls;
use super::type_checking::NEVER_FALLS_OFF;
use super::type_state::Slot;
use super::types::Type;
use super::work::Work;
use super::{Environment, Step, Verifier};
use crate::ch7_opcodes::{Instruction, Opcode};
use crate::rule;

rule!(SAME_HEIGHT, "4.10.2.2/stack-height", VerifyError, "The stack has the same height on every path to an instruction.", versions: 0..=50);
rule!(STACKS_MERGE, "4.10.2.2/stack-types", VerifyError,
    "Each stack entry has the same type on every path to an instruction, unless all are class or array types.", versions: 0..=50);

rule!(HANDLER_NOT_AT_START, "4.10.2.2/handler-at-start", ClassFormatError,
    "Under type inference, no exception handler starts at offset 0.", versions: 0..=50, binds: Nobody);

pub(super) struct Block {
    pub start: u32,
    /// The type state before its first instruction; none until a path reaches it.
    pub incoming: Option<SavedState>,
    /// Whether it starts with an instruction that breaks a static constraint, and so cannot be modelled.
    is_malformed: bool,
}

pub(super) struct Analysis {
    pub blocks: Vec<Block>,
    /// The blocks whose "changed" bit is set.
    pub changed: BTreeSet<usize>,
    pub calls: Calls,
    /// The verifier's own type state, in the form in which it is saved.
    pub current: SavedState,
}

/// What a look over the instructions finds.
#[derive(Default)]
struct Found {
    /// Of blocks, in any order and with repeats.
    starts: Vec<u32>,
    /// The offsets of the instructions that break a static constraint.
    malformed: Vec<u32>,
    calls: Calls,
    local_count: usize,
}

impl<E: Environment> Verifier<'_, E> {
    pub(super) fn infer_types(&mut self) -> Step<Analysis> {
        let is_at_start = self.layout.handlers.iter().any(|(handler, _)| handler.handler_pc == 0);
        require!(self, HANDLER_NOT_AT_START, !is_at_start, "a handler starts at offset 0");
        let mut analysis = self.find_blocks()?;
        analysis.blocks[0].incoming = Some(analysis.current.clone());
        analysis.changed.insert(0);
        while let Some(block) = analysis.changed.pop_first() {
            if self.model_block(&mut analysis, block).is_err() {
                self.recover()?;
            }
        }
        self.no_recursive_calls(&analysis)?;
        Ok(analysis)
    }

    /// Checks the operands of every instruction, reachable or not, and notes where paths can meet.
    fn find_blocks(&mut self) -> Step<Analysis> {
        let starts = self.layout.handlers.iter().map(|(handler, _)| handler.handler_pc.into()).chain([0]).collect();
        let mut found = Found { starts, local_count: self.state.locals.len(), ..Found::default() };
        let mut offset = 0;
        while (offset as usize) < self.code.len() {
            self.offset = Some(offset);
            let opcode = self.opcode_at(offset)?;
            offset = specialized!(opcode => self.look_over(opcode, offset, &mut found))?;
        }
        let Found { mut starts, malformed, calls, local_count } = found;
        starts.extend(&malformed);
        starts.sort_unstable();
        starts.dedup();
        starts.iter().enumerate().for_each(|(number, &start)| self.layout.start_block(start, number));
        let block = |start| Block { start, incoming: None, is_malformed: malformed.binary_search(&start).is_ok() };

        let mut locals = SavedLocals::new(local_count);
        for (index, slot) in self.state.locals.iter().enumerate() {
            locals.set(index, Local { held: slot.held, used_by: 0 }, &mut self.meter);
        }
        self.state.locals.resize(local_count, Slot::given(Type::TOP));
        let current =
            SavedState { locals, stack: Rc::new([]), this_uninit: self.state.this_uninit, subroutines: Rc::new([]) };
        Ok(Analysis { blocks: starts.into_iter().map(block).collect(), changed: BTreeSet::new(), calls, current })
    }

    /// Gives the offset of the next instruction.
    #[inline(always)]
    fn look_over(&mut self, opcode: Opcode, offset: u32, found: &mut Found) -> Step<u32> {
        let instruction = self.instruction_of(opcode, offset)?;
        if self.operands_are_legal(&instruction).is_err() {
            self.recover()?;
            found.malformed.push(offset);
        } else if instruction.jumps() {
            instruction.targets().for_each(|target| found.starts.push(target));
        }
        if found.calls.note(&instruction) {
            found.starts.push(offset);
        }
        if instruction.opcode.local_slots() > 0 {
            found.local_count = found.local_count.max(usize::from(instruction.index) + 2);
        }
        let next = instruction.next_offset();
        if !instruction.opcode.falls_through() && (next as usize) < self.code.len() {
            found.starts.push(next);
        }
        Ok(next)
    }

    /// Steps 2 to 4, for each instruction of a block.
    fn model_block(&mut self, analysis: &mut Analysis, number: usize) -> Step {
        let Block { start, incoming: Some(incoming), is_malformed: false } = &analysis.blocks[number] else {
            return Ok(());
        };
        let (mut offset, incoming) = (*start, incoming.clone());
        self.restore(analysis, offset, incoming)?;
        let mut handlers_reached_at = None;
        loop {
            self.spend(Work::Instruction, 1)?;
            self.begin_instruction(offset);
            let opcode = self.opcode_at(offset)?;
            let next = specialized!(opcode => self.model(analysis, opcode, offset, &mut handlers_reached_at))?;
            let Some(next) = next else { return Ok(()) };
            if self.layout.block_at(next).is_some() || next as usize == self.code.len() {
                return self.flow_to(analysis, next);
            }
            offset = next;
        }
    }

    /// Gives the offset of the next instruction, if control falls through to it.
    #[inline(always)]
    fn model(
        &mut self,
        analysis: &mut Analysis,
        opcode: Opcode,
        offset: u32,
        handlers_reached_at: &mut Option<u64>,
    ) -> Step<Option<u32>> {
        let instruction = self.instruction_of(opcode, offset)?;
        if !self.layout.handlers.is_empty() {
            self.with_exception_locals(instruction.opcode, instruction.index, |verifier| {
                let has_news =
                    verifier.layout.has_news_for_handlers(offset, verifier.state.changes, handlers_reached_at);
                if has_news { verifier.reach_handlers(analysis, offset) } else { Ok(()) }
            })?;
        }
        self.instruction_is_type_safe(&instruction)?;
        self.note_use(analysis, &instruction);
        match instruction.opcode {
            Opcode::Jsr | Opcode::JsrW => self.call_subroutine(analysis, instruction)?,
            Opcode::Ret => self.return_from_subroutine(analysis, instruction)?,
            _ if instruction.jumps() => instruction.targets().try_for_each(|target| self.flow_to(analysis, target))?,
            _ => {}
        }
        Ok(instruction.opcode.falls_through().then_some(instruction.next_offset()))
    }

    fn restore(&mut self, analysis: &mut Analysis, start: u32, incoming: SavedState) -> Step {
        self.save_locals(analysis);
        self.meter.count(Work::Look, incoming.stack.len());
        for (index, local) in incoming.locals.unshared(&analysis.current.locals) {
            self.state.locals[index] = Slot::given(local.held);
            self.meter.count(Work::Comparison, 1);
        }
        self.state.begin_block(start, &incoming.stack, incoming.this_uninit);
        analysis.current = incoming;
        self.spend(Work::Comparison, analysis.current.locals.page_count())
    }

    /// Brings the locals of `analysis.current` up to date.
    fn save_locals(&mut self, analysis: &mut Analysis) {
        let current = &mut analysis.current;
        current.this_uninit = self.state.this_uninit;
        for index in self.state.written.drain(..) {
            let slot = &mut self.state.locals[index];
            slot.is_written = false;
            current.locals.set(
                index,
                Local { held: slot.held, used_by: current.subroutines.len() as u16 },
                &mut self.meter,
            );
        }
    }

    /// §4.10.2.5: a subroutine has used the locals that an instruction in it reads or writes, whatever their types.
    #[inline(always)]
    fn note_use(&mut self, analysis: &mut Analysis, instruction: &Instruction) {
        let current = &mut analysis.current;
        let used_by = current.subroutines.len() as u16;
        if used_by > 0 {
            for index in (usize::from(instruction.index)..).take(instruction.opcode.local_slots().into()) {
                current.locals.set(index, Local { held: self.state.local(index), used_by }, &mut self.meter);
                self.state.changes += 1;
            }
        }
    }

    /// The type state now.
    pub(super) fn save(&mut self, analysis: &mut Analysis) -> Step<SavedState> {
        self.save_locals(analysis);
        let stack = self.state.operands().iter().map(|slot| slot.held);
        if !stack.clone().eq(analysis.current.stack.iter().copied()) {
            analysis.current.stack = stack.collect();
            self.meter.count(Work::ByteKept, size_of_val(&*analysis.current.stack));
        }
        self.spend(Work::Look, self.state.height).map(|()| analysis.current.clone())
    }

    fn flow_to(&mut self, analysis: &mut Analysis, offset: u32) -> Step {
        let state = self.save(analysis)?;
        self.merge_into(analysis, offset, state)
    }

    fn reach_handlers(&mut self, analysis: &mut Analysis, offset: u32) -> Step {
        self.spend(Work::Comparison, self.layout.handlers.len())?;
        self.save_locals(analysis);
        for position in 0..self.layout.handlers.len() {
            let (handler, caught) = self.layout.handlers[position];
            if handler.covers(offset) {
                self.has_room(1)?;
                let state = SavedState { stack: Rc::new([caught]), ..analysis.current.clone() };
                self.merge_into(analysis, handler.handler_pc.into(), state)?;
            }
        }
        Ok(())
    }

    /// Step 4: merges `arriving` into the type state at `offset`, which is the start of a block or the end of the code.
    pub(super) fn merge_into(&mut self, analysis: &mut Analysis, offset: u32, arriving: SavedState) -> Step {
        let number =
            demand!(self, NEVER_FALLS_OFF, self.layout.block_at(offset), "execution runs past the end of the code");
        let changed = match &mut analysis.blocks[number].incoming {
            Some(known) => {
                let flag_rises = arriving.this_uninit && !std::mem::replace(&mut known.this_uninit, true);
                self.merge_stacks(offset, known, &arriving)? | self.merge_locals(known, arriving)? | flag_rises
            }
            unreached => unreached.replace(arriving).is_none(),
        };
        analysis.changed.extend(changed.then_some(number));
        Ok(())
    }

    fn merge_stacks(&mut self, at: u32, known: &mut SavedState, arriving: &SavedState) -> Step<bool> {
        let (height, other_height) = (arriving.stack.len(), known.stack.len());
        require!(
            self,
            SAME_HEIGHT,
            height == other_height,
            "the stack has height {height}, and {other_height} on another path to {at}"
        );
        self.spend(Work::Merge, 1)?;
        if height != other_height || Rc::ptr_eq(&known.stack, &arriving.stack) {
            return Ok(false);
        }
        self.spend(Work::Comparison, height)?;
        let mut changed = false;
        for (index, &found) in arriving.stack.iter().enumerate() {
            let other = known.stack[index];
            let merged = self.merged(other, found)?;
            let held = merged != Type::TOP || found == other;
            require!(
                self,
                STACKS_MERGE,
                held,
                "stack entry {index} is {}, and {} on another path to {at}",
                self.show(found),
                self.show(other)
            );
            if held && merged != other {
                self.spend(Work::ByteKept, if changed { 0 } else { size_of_val(&*known.stack) })?;
                Rc::make_mut(&mut known.stack)[index] = merged;
                changed = true;
            }
        }
        Ok(changed)
    }

    fn merge_locals(&mut self, known: &mut SavedState, mut arriving: SavedState) -> Step<bool> {
        let mut changed = self.keep_common_subroutines(known, &mut arriving)?;
        let before = known.locals.clone();
        for (index, found) in arriving.locals.unshared(&before) {
            let other = before.get(index);
            self.meter.count(Work::Comparison, 1);
            if found != other {
                let merged =
                    Local { held: self.merged(other.held, found.held)?, used_by: other.used_by.max(found.used_by) };
                changed |= merged != other;
                known.locals.set(index, merged, &mut self.meter);
            }
        }
        self.spend(Work::Comparison, before.page_count()).map(|()| changed)
    }
}
