//! §4.10.1.5, §4.10.1.6: verification by type checking.

use super::findings::Suspect;
use super::specialization::specialized;
use super::types::Type;
use super::work::Work;
use super::{Environment, Step, Verifier};
use crate::ch4_class_file::Code;
use crate::ch7_opcodes::{Form, Instruction, Opcode};
use crate::rule;

macro_rules! frame_rule {
    ($name:ident, $id:literal, $statement:literal) => {
        rule!($name, $id, VerifyError, $statement, versions: 50..=u16::MAX);
    };
}

rule!(NEVER_FALLS_OFF, "4.9.2/falls-off-end", VerifyError, "Execution never runs past the last instruction.");
frame_rule!(
    FRAME_LOCALS,
    "4.10.1.4/frame-locals",
    "Each local is assignable to its type in any stack map frame that control reaches."
);
frame_rule!(
    FRAME_HEIGHT,
    "4.10.1.4/frame-stack-height",
    "The stack is as high as in any stack map frame that control reaches."
);
frame_rule!(
    FRAME_STACK,
    "4.10.1.4/frame-stack",
    "Each stack entry is assignable to its type in any stack map frame that control reaches."
);
frame_rule!(
    FRAME_FLAG,
    "4.10.1.4/frame-this-uninitialized",
    "While this is uninitialized, control reaches only stack map frames with uninitializedThis in a local."
);
frame_rule!(HANDLER_HAS_FRAME, "4.10.1.5/handler-frame", "There is a stack map frame at each exception handler.");
frame_rule!(TARGET_HAS_FRAME, "4.10.1.6/target-frame", "There is a stack map frame at each target of a jump.");
frame_rule!(
    FRAME_AFTER_JUMP,
    "4.10.1.6/frame-after-jump",
    "There is a stack map frame after each instruction that does not fall through."
);

impl<E: Environment> Verifier<'_, E> {
    /// `methodIsTypeSafe` and `mergedCodeIsTypeSafe`.
    pub(super) fn method_is_type_safe(&mut self, code: &Code) -> Step {
        self.read_stack_map(code)?;
        for position in 0..self.layout.handlers.len() {
            let start = self.layout.handlers[position].0.handler_pc;
            require!(
                self,
                HANDLER_HAS_FRAME,
                self.layout.block_at(start.into()).is_some(),
                "the handler at {start} has no stack map frame"
            );
        }

        // Each block runs up to the next frame. The first, which may be empty, has the method's initial type state.
        self.state.block_start = Some(0);
        let mut start = 0;
        for next in 0..=self.map.frames.len() {
            let end = self.map.frames.get(next).map_or(self.code.len() as u32, |frame| frame.offset);
            if self.block_is_type_safe(start, end).is_err() {
                self.recover()?;
            }
            if next < self.map.frames.len() {
                self.adopt_frame(next)?;
            }
            start = end;
        }
        Ok(())
    }

    fn block_is_type_safe(&mut self, start: u32, end: u32) -> Step {
        let mut handlers_proved_at = None;
        let (mut offset, mut falls_through) = (start, true);
        while offset < end {
            self.begin_instruction(offset);
            demand!(
                self,
                FRAME_AFTER_JUMP,
                falls_through.then_some(()),
                "no stack map frame is here, after an unconditional jump"
            );
            let opcode = self.opcode_at(offset)?;
            (offset, falls_through) =
                specialized!(opcode => self.step_is_type_safe(opcode, offset, &mut handlers_proved_at))?;
        }
        match self.layout.block_at(end) {
            Some(frame) if falls_through => {
                // What is shown is the state that arrives at the frame.
                self.begin_instruction(end);
                self.frame_is_assignable(frame, None)?;
            }
            Some(_) => {}
            None => require!(self, NEVER_FALLS_OFF, !falls_through, "execution runs past the end of the code"),
        }
        Ok(())
    }

    /// Gives the offset of the next instruction, and whether control falls through to it.
    #[inline(always)]
    fn step_is_type_safe(&mut self, opcode: Opcode, offset: u32, proved_at: &mut Option<u64>) -> Step<(u32, bool)> {
        let instruction = self.instruction_of(opcode, offset)?;
        self.operands_are_legal(&instruction)?;
        if !self.layout.handlers.is_empty() {
            self.with_exception_locals(instruction.opcode, instruction.index, |verifier| {
                let has_news = verifier.layout.has_news_for_handlers(offset, verifier.state.changes, proved_at);
                if has_news { verifier.satisfies_handlers(offset) } else { Ok(()) }
            })?;
        }
        self.instruction_is_type_safe(&instruction)?;
        match instruction.opcode.form() {
            Form::Branch | Form::WideBranch => self.target_is_type_safe(instruction.target)?,
            Form::Tableswitch | Form::Lookupswitch => self.switch_is_type_safe(instruction)?,
            _ => {}
        }
        Ok((instruction.next_offset(), instruction.opcode.falls_through()))
    }

    fn switch_is_type_safe(&mut self, switch: Instruction) -> Step {
        switch.targets().try_for_each(|target| self.target_is_type_safe(target))
    }

    /// `targetIsTypeSafe`.
    fn target_is_type_safe(&mut self, target: u32) -> Step {
        let frame = self.layout.block_at(target);
        require!(self, TARGET_HAS_FRAME, frame.is_some(), "jumps to {target}, where there is no stack map frame");
        frame.map_or(Ok(()), |frame| self.frame_is_assignable(frame, None))
    }

    /// `instructionSatisfiesHandlers`.
    fn satisfies_handlers(&mut self, offset: u32) -> Step {
        self.spend(Work::Comparison, self.layout.handlers.len())?;
        for position in 0..self.layout.handlers.len() {
            let (handler, caught) = self.layout.handlers[position];
            if let Some(frame) = self.layout.block_at(handler.handler_pc.into()).filter(|_| handler.covers(offset)) {
                self.has_room(1)?;
                self.frame_is_assignable(frame, Some(caught))?;
            }
        }
        Ok(())
    }

    /// `frameIsAssignable`, from the current type state. For a handler, the stack is just what it catches.
    fn frame_is_assignable(&mut self, number: usize, caught: Option<Type>) -> Step {
        let frame = self.map.frames[number].clone();
        let at = frame.offset;
        let place = if caught.is_some() { "the handler's frame" } else { "the frame" };

        let (height, wanted_height) = (if caught.is_some() { 1 } else { self.state.height }, frame.stack.len());
        require!(
            self,
            FRAME_HEIGHT,
            height == wanted_height,
            "the stack has height {height}; {place} at {at} has {wanted_height}"
        );
        self.spend(Work::Comparison, height)?;
        for (index, position) in frame.stack.enumerate().take(height) {
            let (found, wanted) = (caught.unwrap_or_else(|| self.state.stack[index].held), self.map.stacks[position]);
            let held = self.is_assignable(found, wanted)?;
            if !held && caught.is_none() {
                self.findings.suspect = Some((found, Suspect::Stack(index)));
            }
            require!(
                self,
                FRAME_STACK,
                held,
                "stack entry {index} is {}; {place} at {at} needs {}",
                self.show(found),
                self.show(wanted)
            );
        }

        if frame.proved_at != self.state.changes {
            let mismatch = self.unassignable_local(frame.locals)?;
            let found = mismatch.map_or_default(|(index, _)| self.suspect_local(index));
            let (index, wanted) = mismatch.unwrap_or_default();
            require!(
                self,
                FRAME_LOCALS,
                mismatch.is_none(),
                "local {index} holds {found}; {place} at {at} needs {}",
                self.show(wanted)
            );
            let keeps_flag = frame.locals.this_uninit || !self.state.this_uninit;
            require!(self, FRAME_FLAG, keeps_flag, "this is uninitialized; {place} at {at} has no uninitializedThis");
            self.map.frames[number].proved_at = self.state.changes;
        }
        Ok(())
    }
}
