//! `.stack` lines.

use refjvm_spec::ch4_class_file::stack_map::{FrameChange, TypeInfo};

use super::Assembler;
use crate::builder::CodeBuilder;
use crate::text::layout::Want;
use crate::text::lexer::Parsed;
use crate::text::words;

impl Assembler<'_> {
    pub(super) fn frame(&mut self, code: &mut CodeBuilder, offset: u32) -> Parsed<()> {
        let token = self.tokens.peek();
        let extended = token.word().ends_with("_extended");
        let kind = if matches!(token.word(), "locals" | "stack") { "full" } else { self.tokens.take().word() };
        let change = match kind {
            "none" => {
                code.omit_stack_map();
                return Ok(());
            }
            "same" | "same_extended" => FrameChange::Same { extended },
            "stack_1" | "stack_1_extended" => FrameChange::SameLocals1StackItem { extended, stack: self.frame_type()? },
            "chop" => FrameChange::Chop(self.tokens.number("a number of locals")?),
            "append" => FrameChange::Append(self.frame_types()?),
            "full" => self.full_frame()?,
            _ => return Err(token.expected("same, stack_1, chop, append, full or none")),
        };
        let count = match &change {
            FrameChange::Chop(count) => usize::from(*count),
            FrameChange::Append(locals) => locals.len(),
            _ => 1,
        };
        if !(1..=3).contains(&count) {
            return Err(token.fault("this frame changes 1 to 3 locals; state any other with `full`"));
        }
        code.frame_at(offset, change);
        Ok(())
    }

    /// `locals TYPE... stack TYPE...` on this line, or on lines of their own before `.end stack`.
    fn full_frame(&mut self) -> Parsed<FrameChange> {
        let next = [1, 2].map(|ahead| self.tokens.peek_at(ahead).word());
        let is_block =
            !self.tokens.has(1) && (matches!(next, ["locals" | "stack", _] | [".end", "stack"]) && next[1] != ":");
        let mut lists = [Vec::new(), Vec::new()];
        for (word, list) in ["locals", "stack"].into_iter().zip(&mut lists) {
            if is_block && self.tokens.peek_at(1).word() == word {
                self.tokens.end_line()?;
            }
            if self.tokens.accept(word) {
                *list = self.frame_types()?;
            }
        }
        if is_block {
            self.tokens.end_line()?;
            self.tokens.expect(".end stack")?;
        }
        let [locals, stack] = lists;
        Ok(FrameChange::Full { locals, stack })
    }

    fn frame_types(&mut self) -> Parsed<Vec<TypeInfo>> {
        let mut types = Vec::new();
        while self.tokens.has(1) && self.tokens.peek().word() != "stack" {
            types.push(self.frame_type()?);
        }
        Ok(types)
    }

    fn frame_type(&mut self) -> Parsed<TypeInfo> {
        let word = self.tokens.peek().word();
        if let Some(&(simple, ..)) =
            words::FRAME_TYPES.iter().find(|&&(_, ours, theirs)| word == ours || word == theirs)
        {
            self.tokens.take();
            Ok(simple)
        } else if self.tokens.accept("uninitialized") || self.tokens.accept("Uninitialized") {
            self.offset_from(0).map(TypeInfo::Uninitialized)
        } else {
            self.tokens.accept("Object");
            self.constant(Want::Class).map(TypeInfo::Object)
        }
    }
}
