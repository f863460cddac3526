//! `Code` attributes: instructions, with their labels, lines and frames among them.

use refjvm_spec::ch4_class_file::attributes::{LineNumber, LineNumberTable, Location};
use refjvm_spec::ch4_class_file::items::Item;
use refjvm_spec::ch4_class_file::stack_map::{FrameChange, StackMapFrame, StackMapTable, TypeInfo};
use refjvm_spec::ch4_class_file::{Code, FieldType, Predefined};
use refjvm_spec::ch7_opcodes::{Form, Instruction, instructions};

use super::Printer;
use crate::builder::{argument_count, frame_offsets};
use crate::text::layout::Want;
use crate::text::words;

/// What an offset in the code is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Inside,
    /// The start of a line of the text, or the end of the code.
    Boundary,
    Labelled,
}

impl Printer<'_> {
    pub(super) fn code(&mut self, code: &Code, as_block: bool) {
        let decoded: Vec<Instruction> = instructions(&code.code).flatten().collect();
        let decoded_end = decoded.last().map_or(0, Instruction::next_offset);
        self.labels = vec![Mark::Inside; code.code.len() + 1];
        for offset in decoded.iter().map(|instruction| instruction.offset).chain([decoded_end, code.code.len() as u32])
        {
            self.labels[offset as usize] = Mark::Boundary;
        }
        let (lines_at, lines) = self.first_table(code, Predefined::LineNumberTable, Self::inline_lines);
        let (frames_at, frames) = self.first_table(code, Predefined::StackMapTable, Self::inline_frames);

        if as_block {
            self.out.line(1, ".code stack").word(code.max_stack).word("locals").word(code.max_locals);
        } else {
            self.out.line(1, ".limit stack").word(code.max_stack).line(1, ".limit locals").word(code.max_locals);
        }
        if frames.is_empty() && !frame_offsets(self.class, code).is_empty() {
            self.out.line(1, ".stack none");
        }
        // The first `.line` places its table, so the attributes before that one come before the instructions.
        let table = code.attributes.to_vec();
        let attributes = |this: &mut Self, range: std::ops::Range<usize>| {
            for index in range.filter(|&index| Some(index) != lines_at) {
                if Some(index) != frames_at {
                    this.attribute(&table[index], Location::Code, 1);
                } else if index + 1 < table.len() {
                    this.out.line(1, ".stackmaptable");
                }
            }
        };
        attributes(self, 0..lines_at.unwrap_or(0));

        // Which offsets need labels is known only once everything is spelled, so the labels are put in afterwards.
        let mut line_starts = Vec::with_capacity(decoded.len() + 2);
        let body_start = self.out.text.len();
        let (mut lines, mut frames) = (lines.iter().peekable(), frames.iter().peekable());
        let mut begin = |this: &mut Self, offset: u32| {
            line_starts.push((offset, this.out.text.len() - body_start));
            if let Some((_, frame)) = frames.next_if(|(at, _)| *at == offset) {
                this.frame(frame);
            }
            while let Some(line) = lines.next_if(|line| u32::from(line.start_pc) == offset) {
                this.out.line(1, ".line").word(line.line_number);
            }
        };
        for instruction in &decoded {
            begin(self, instruction.offset);
            self.instruction(instruction, &code.code);
        }
        if (decoded_end as usize) < code.code.len() {
            begin(self, decoded_end);
            self.out.byte_lines(1, &code.code[decoded_end as usize..]);
        }
        begin(self, code.code.len() as u32);
        for handler in code.exception_table.iter() {
            self.out.line(1, ".catch");
            if handler.catch_type == 0 {
                _ = self.out.word("all")
            } else {
                self.out.constant(handler.catch_type, Want::Class)
            }
            for (word, offset) in [("from", handler.start_pc), ("to", handler.end_pc), ("using", handler.handler_pc)] {
                self.out.word(word);
                self.label(offset.into());
            }
        }
        attributes(self, lines_at.unwrap_or(0)..table.len());
        if as_block {
            self.out.line(1, ".end code");
        }
        self.insert_labels(body_start, &line_starts);
    }

    fn insert_labels(&mut self, body_start: usize, line_starts: &[(u32, usize)]) {
        let body = self.out.text.split_off(body_start);
        let labels = std::mem::take(&mut self.labels);
        let mut copied = 0;
        for &(offset, at) in line_starts.iter().filter(|(offset, _)| labels[*offset as usize] == Mark::Labelled) {
            self.out.text.push_str(&body[std::mem::replace(&mut copied, at)..at]);
            self.out.line(0, &format!("L{offset}:"));
        }
        self.out.text.push_str(&body[copied..]);
    }

    /// The index and rows of the first attribute of `kind`, if they can stand among the instructions.
    fn first_table<T>(
        &self,
        code: &Code,
        kind: Predefined,
        rows: fn(&Self, &[u8]) -> Option<Vec<T>>,
    ) -> (Option<usize>, Vec<T>) {
        let first =
            code.attributes.iter().enumerate().find(|&(_, (name_index, _))| self.kind(name_index) == Some(kind));
        let rows = first.and_then(|(_, (_, info))| rows(self, info)).unwrap_or_default();
        (first.map(|(index, _)| index).filter(|_| !rows.is_empty()), rows)
    }

    fn is_boundary(&self, offset: u32) -> bool {
        self.labels.get(offset as usize).is_some_and(|&mark| mark != Mark::Inside)
    }

    fn inline_lines(&self, info: &[u8]) -> Option<Vec<LineNumber>> {
        let lines: Vec<LineNumber> = LineNumberTable::from_bytes(info)?.lines.iter().collect();
        let fits = lines.is_sorted_by_key(|line| line.start_pc)
            && lines.iter().all(|line| self.is_boundary(line.start_pc.into()));
        fits.then_some(lines)
    }

    fn inline_frames(&self, info: &[u8]) -> Option<Vec<(u32, StackMapFrame)>> {
        let mut previous = None;
        let place = |frame: StackMapFrame| {
            let offset = *previous.insert(frame.offset(previous));
            self.is_boundary(offset).then_some((offset, frame))
        };
        StackMapTable::from_bytes(info)?.entries.into_iter().map(place).collect()
    }

    pub(super) fn label(&mut self, offset: u32) {
        if self.is_boundary(offset) {
            self.labels[offset as usize] = Mark::Labelled;
            self.out.word(format_args!("L{offset}"));
        } else {
            self.out.uses_indices = true;
            self.out.word(format_args!("@{}", offset as i32));
        }
    }

    pub(super) fn instruction(&mut self, instruction: &Instruction, code: &[u8]) {
        let Instruction { opcode, index, value, offset, .. } = *instruction;
        let has_odd_padding = instruction.switch().is_some_and(|switch| switch.padding.iter().any(|&byte| byte != 0));
        if instruction.reserved != 0 || has_odd_padding {
            self.out.line(1, &format!("; {opcode}, with bytes that are usually zero"));
            return self.out.byte_lines(1, &code[offset as usize..instruction.next_offset() as usize]);
        }
        self.out.line(1, if instruction.wide { "wide" } else { "" }).word(opcode);
        match opcode.form() {
            Form::Local | Form::Iinc => _ = self.out.word(index),
            Form::NarrowPool | Form::Pool | Form::Invokeinterface | Form::Invokedynamic | Form::Multianewarray => {
                self.out.constant(index, Want::of_operand(opcode));
            }
            Form::Branch | Form::WideBranch => self.label(instruction.target),
            _ => {}
        }
        match opcode.form() {
            Form::Invokeinterface if value == i32::from(argument_count(&self.class.constant_pool, index)) => {}
            Form::Newarray
                if let Some((_, keyword)) = FieldType::of_array_type_code(value).and_then(FieldType::spellings) =>
            {
                self.out.word(keyword);
            }
            Form::Byte | Form::Short | Form::Iinc | Form::Invokeinterface | Form::Multianewarray | Form::Newarray => {
                self.out.word(value);
            }
            _ => {}
        }
        let Some(switch) = instruction.switch() else { return };
        switch.low.into_iter().for_each(|low| _ = self.out.word(low));
        for (key, target) in switch.cases() {
            self.out.line(2, &if switch.low.is_some() { String::new() } else { format!("{key}:") });
            self.label(target);
        }
        self.out.line(2, "default:");
        self.label(switch.default);
    }

    pub(super) fn frame(&mut self, frame: &StackMapFrame) {
        // The extended forms need be asked for only where the short ones would do.
        let suffix = |extended: bool| if extended && frame.offset_delta < 64 { "_extended" } else { "" };
        self.out.line(1, ".stack");
        match &frame.change {
            FrameChange::Same { extended } => self.frame_types(&format!("same{}", suffix(*extended)), &[]),
            FrameChange::SameLocals1StackItem { extended, stack } => {
                self.frame_types(&format!("stack_1{}", suffix(*extended)), &[*stack]);
            }
            FrameChange::Chop(count) => _ = self.out.word("chop").word(count),
            FrameChange::Append(locals) => self.frame_types("append", locals),
            FrameChange::Full { locals, stack } => {
                self.frame_types("full locals", locals);
                if !stack.is_empty() {
                    self.frame_types("stack", stack);
                }
            }
        }
    }

    fn frame_types(&mut self, heading: &str, types: &[TypeInfo]) {
        self.out.word(heading);
        for &kind in types {
            match kind {
                TypeInfo::Object(index) => self.out.constant(index, Want::Class),
                TypeInfo::Uninitialized(offset) => {
                    self.out.word("uninitialized");
                    self.label(offset.into());
                }
                _ => words::FRAME_TYPES
                    .iter()
                    .filter(|entry| entry.0 == kind)
                    .for_each(|entry| _ = self.out.word(entry.1)),
            }
        }
    }
}
