//! §4.9.1, §4.7.3, §4.7.13: where instructions start, and the tables that must point at such places.

use super::map_frames::{AT_INSTRUCTION, UNINITIALIZED_IS_NEW};
use super::types::Type;
use super::{Environment, Step, Stop, Verifier};
use crate::ch4_class_file::attributes::{LocalVariable, LocalVariableTable, LocalVariableTypeTable};
use crate::ch4_class_file::format_checking::code_attribute::{CATCH_TYPE, CODE_LENGTH};
use crate::ch4_class_file::stack_map::{StackMapTable, TypeInfo};
use crate::ch4_class_file::{Code, Handler, Table};
use crate::ch7_opcodes::{DecodeError, Instruction, Opcode, decode, decode_operands};
use crate::{Rule, rule};

rule!(
    HANDLER_OFFSETS,
    "4.7.3/handler-offsets",
    ClassFormatError | VerifyError,
    "An exception handler and its range start at instructions, and the range ends at one or at the end of the code."
);
rule!(VARIABLE_OFFSETS, "4.7.13/offsets", ClassFormatError | VerifyError,
    "A local variable's range starts at an instruction, and ends at one or at the end of the code.", binds: Either);
rule!(TYPED_OFFSETS, "4.7.14/offsets", ClassFormatError | VerifyError,
    "A generic variable's range starts at an instruction, and ends at one or at the end of the code.", versions: 49..=u16::MAX, binds: Either);
rule!(OPCODE, "4.9.1/opcode", VerifyError, "The code holds only the documented instructions, and no reserved opcode.");
rule!(WIDE, "4.9.1/wide", VerifyError, "wide modifies a load, a store, iinc or ret.");
rule!(LAST_INSTRUCTION, "4.9.1/last-instruction", VerifyError, "The last instruction ends where the code does.");
rule!(
    TABLESWITCH_BOUNDS,
    "4.9.1/tableswitch-bounds",
    VerifyError,
    "The low value of a tableswitch is not above its high value."
);
rule!(
    LOOKUPSWITCH_COUNT,
    "4.9.1/lookupswitch-count",
    VerifyError,
    "The number of pairs in a lookupswitch is not negative."
);
rule!(CATCHES_THROWABLE, "4.9.2/catch-type", VerifyError, "What a handler catches is Throwable or a subclass.");

/// What is at each offset of the method's code.
#[derive(Default)]
pub(super) struct Layout {
    marks: Vec<Mark>,
    pub handlers: Vec<(Handler, Type)>,
}

#[derive(Clone, Copy, Default)]
struct Mark {
    starts_instruction: bool,
    starts_handler_range: bool,
    /// One more than the number of the stack map frame or block that starts here; 0 for none.
    block: u16,
}

impl Layout {
    /// Fails at the first bytes that are no instruction.
    fn mark_instructions(&mut self, code: &[u8]) -> Result<(), (u32, DecodeError)> {
        self.marks.clear();
        self.marks.resize(code.len(), Mark::default());
        let (marks, mut offset) = (&mut self.marks[..code.len()], 0);
        while offset < code.len() {
            marks[offset].starts_instruction = true;
            offset += match Opcode::from_byte(code[offset]).and_then(Opcode::fixed_length) {
                Some(length) if offset + length as usize <= code.len() => length,
                _ => decoded_length(code, offset as u32)?,
            } as usize;
        }
        Ok(())
    }

    #[inline]
    fn mark(&self, offset: u32) -> Mark {
        self.marks.get(offset as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub fn is_instruction(&self, offset: u32) -> bool {
        self.mark(offset).starts_instruction
    }

    /// What the handlers got from the instruction before holds until the locals change or another range starts.
    /// `shown_at` follows the type state's count of `changes`.
    #[inline(always)]
    pub fn has_news_for_handlers(&self, offset: u32, changes: u64, shown_at: &mut Option<u64>) -> bool {
        shown_at.replace(changes) != Some(changes) || self.mark(offset).starts_handler_range
    }

    #[inline]
    pub fn block_at(&self, offset: u32) -> Option<usize> {
        usize::from(self.mark(offset).block).checked_sub(1)
    }

    /// `offset` is that of an instruction. Each has at most one block, so their numbers fit.
    pub fn start_block(&mut self, offset: u32, number: usize) {
        self.marks[offset as usize].block = number as u16 + 1;
    }

    fn is_range(&self, start: u32, end: u32) -> bool {
        self.is_instruction(start) && (self.is_instruction(end) || end as usize == self.marks.len())
    }
}

#[cold]
fn decoded_length(code: &[u8], offset: u32) -> Result<u32, (u32, DecodeError)> {
    decode(code, offset).map(|instruction| instruction.length).map_err(|error| (offset, error))
}

impl<'c, E: Environment> Verifier<'c, E> {
    pub(super) fn lay_out(&mut self, code: &Code) -> Step {
        let length = self.code.len();
        demand!(self, CODE_LENGTH, (1..=65535).contains(&length).then_some(()), "the code is {length} bytes long");
        if let Err((offset, error)) = self.layout.mark_instructions(self.code) {
            self.undecodable(offset, error);
            return Err(self.tables_past(code, offset));
        }
        for rule in [OPCODE, WIDE, LAST_INSTRUCTION, TABLESWITCH_BOUNDS, LOOKUPSWITCH_COUNT] {
            self.environment.observe(rule, true);
        }

        self.layout.handlers.clear();
        code.exception_table.iter().try_for_each(|handler| self.handler_is_legal(handler))?;
        for LocalVariableTable { variables } in self.class.find_all(&code.attributes) {
            self.variables_span_instructions(VARIABLE_OFFSETS, variables)?;
        }
        for LocalVariableTypeTable { variables } in self.class.find_all(&code.attributes) {
            self.variables_span_instructions(TYPED_OFFSETS, variables)?;
        }
        Ok(())
    }

    /// `offset` is that of an instruction. Laying out the code has decoded each once, so this does not fail.
    #[inline(always)]
    pub(super) fn opcode_at(&self, offset: u32) -> Step<Opcode> {
        Opcode::from_byte(self.code[offset as usize]).ok_or(Stop)
    }

    /// The instruction at `offset`, which starts with `opcode`.
    #[inline(always)]
    pub(super) fn instruction_of(&self, opcode: Opcode, offset: u32) -> Step<Instruction<'c>> {
        decode_operands(opcode, self.code, offset).map_err(|_| Stop)
    }

    #[cold]
    fn undecodable(&mut self, offset: u32, error: DecodeError) {
        let rule = match error {
            DecodeError::UnknownOpcode(_) => OPCODE,
            DecodeError::NotWidenable(_) => WIDE,
            DecodeError::Truncated => LAST_INSTRUCTION,
            DecodeError::LowAboveHigh => TABLESWITCH_BOUNDS,
            DecodeError::NegativePairCount => LOOKUPSWITCH_COUNT,
        };
        self.offset = Some(offset);
        if self.is_news(rule) {
            _ = self.record(rule, error.to_string());
        }
    }

    /// No instruction is known to start after `damage`, so a JVM may fault a table that points there instead.
    #[cold]
    fn tables_past(&mut self, code: &Code, damage: u32) -> Stop {
        let handlers = code.exception_table.iter().flat_map(|entry| [entry.start_pc, entry.end_pc, entry.handler_pc]);
        let tables: Vec<LocalVariableTable> = self.class.find_all(&code.attributes).collect();
        let variables = tables.iter().flat_map(|table| table.variables.iter());
        let ranges =
            variables.flat_map(|variable| [variable.start_pc, variable.start_pc.wrapping_add(variable.length)]);
        let is_past = |offset: &u16| (damage as usize + 1..code.code.len()).contains(&usize::from(*offset));
        let frames = self.class.find_all(&code.attributes).flat_map(|table: StackMapTable| table.entries);
        let frames: Vec<_> = frames.collect();
        let frame_offsets = frames.iter().scan(None, |previous, frame| {
            *previous = Some(frame.offset(*previous));
            u16::try_from((*previous)?).ok()
        });
        let new_offsets = frames.iter().flat_map(|frame| frame.change.list_types()).filter_map(|&info| match info {
            TypeInfo::Uninitialized(offset) => Some(offset),
            _ => None,
        });
        for (rule, past) in [
            (HANDLER_OFFSETS, { handlers }.find(is_past)),
            (VARIABLE_OFFSETS, { ranges }.find(is_past)),
            (AT_INSTRUCTION, { frame_offsets }.find(is_past)),
            (UNINITIALIZED_IS_NEW, { new_offsets }.find(|offset| u32::from(*offset) == damage || is_past(offset))),
        ] {
            if let Some(past) = past.filter(|_| self.recover().is_ok() && self.is_news(rule)) {
                _ = self.record(rule, format!("a table points at {past}, after bytes that are no instruction"));
            }
        }
        Stop
    }

    /// `handlerIsLegal`, but for the stack map frame that type checking also asks for.
    fn handler_is_legal(&mut self, handler: Handler) -> Step {
        let Handler { start_pc, end_pc, handler_pc, catch_type } = handler;
        let is_aligned =
            self.layout.is_range(start_pc.into(), end_pc.into()) && self.layout.is_instruction(handler_pc.into());
        require!(
            self,
            HANDLER_OFFSETS,
            is_aligned,
            "the handler at {handler_pc} for {start_pc} to {end_pc} points inside an instruction"
        );
        let caught = if catch_type == 0 {
            Type::THROWABLE
        } else {
            demand!(
                self,
                CATCH_TYPE,
                self.class.constant_pool.class_name(catch_type),
                "the catch type #{catch_type} is not a class"
            );
            self.class_type(catch_type)?
        };
        let is_throwable = self.is_assignable(caught, Type::THROWABLE)?;
        require!(self, CATCHES_THROWABLE, is_throwable, "the handler at {handler_pc} catches {}", self.show(caught));
        if is_aligned {
            self.layout.marks[usize::from(start_pc)].starts_handler_range = true;
            self.layout.handlers.push((handler, caught));
        }
        Ok(())
    }

    fn variables_span_instructions(&mut self, rule: &'static Rule, variables: Table<LocalVariable>) -> Step {
        for LocalVariable { start_pc, length, index, .. } in variables.iter() {
            let (start, end) = (u32::from(start_pc), u32::from(start_pc) + u32::from(length));
            require!(
                self,
                rule,
                // A range that exceeds the code violates a rule of format instead.
                self.layout.is_range(start, end) || start as usize >= self.code.len() || end as usize > self.code.len(),
                "the range {start} to {end} of variable {index} splits an instruction"
            );
        }
        Ok(())
    }
}
