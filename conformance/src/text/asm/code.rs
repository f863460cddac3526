//! The lines of a method's code: labels, instructions, handlers and limits.

use refjvm_spec::ch4_class_file::attributes::Location;
use refjvm_spec::ch4_class_file::{FieldType, Predefined};
use refjvm_spec::ch7_opcodes::{Form, Instruction, Opcode};
use rustc_hash::FxHashMap;

use super::Assembler;
use super::attributes::take_directive;
use crate::builder::{CodeBuilder, Label, argument_count};
use crate::text::layout::{self, Part, Want};
use crate::text::lexer::{Cursor, Parsed, Token};
use crate::text::{literals, words};

/// The code of the method that is being read.
pub(super) struct Body<'t> {
    method: usize,
    /// Where the `Code` attribute goes among the method's.
    position: usize,
    /// Whether `.code` opened it, so that every attribute up to `.end code` is its own.
    is_block: bool,
    code: CodeBuilder,
    /// The lines that need the offsets of labels, each with its own offset. They are read again at the end.
    deferred: Vec<(Cursor<'t>, u32)>,
}

#[derive(Default)]
pub(super) struct Labels<'t> {
    /// Each label, with the place that first names it.
    by_name: FxHashMap<&'t str, (Label, Token<'t>)>,
    offsets: FxHashMap<&'t str, u32>,
    /// Whether a label that has no offset yet may still get one.
    are_pending: bool,
}

impl<'t> Assembler<'t> {
    /// Whether the next line is an attribute of the method itself.
    pub(super) fn is_for_method(&self, body: Option<&Body>) -> bool {
        let mut line = self.tokens;
        if !line.peek().word().starts_with('.') || body.is_some_and(|body| body.is_block) {
            false
        } else if line.accept(".attribute") {
            body.is_none() || !layout::is_for_code(line.bytes("").ok().as_deref())
        } else {
            take_directive(&mut line)
                .is_some_and(|(kind, _)| kind.appears_in(Location::Method) || !kind.appears_in(Location::Code))
        }
    }

    pub(super) fn open_body(&mut self, method: usize) -> Body<'t> {
        self.class.pool.utf8(Predefined::Code.name());
        self.labels.are_pending = true;
        let position = self.class.methods[method].attributes.to_mut().len();
        Body { method, position, is_block: false, code: CodeBuilder::new(), deferred: Vec::new() }
    }

    pub(super) fn close_body(&mut self, mut body: Body<'t>) -> Parsed<()> {
        let undefined = self.labels.by_name.iter().filter(|(name, _)| !self.labels.offsets.contains_key(*name));
        if let Some((name, (_, token))) = undefined.min_by_key(|(_, (_, token))| token.at) {
            return Err(token.fault(format_args!("this method has no label `{name}`")));
        }
        self.labels.are_pending = false;
        let resume = self.tokens;
        for (line, offset) in body.deferred {
            self.tokens = line;
            self.table_line(&mut body.code, offset)?;
        }
        self.tokens = resume;
        self.labels = Labels::default();
        self.class.insert_code(body.method, body.position, body.code);
        Ok(())
    }

    pub(super) fn code_line(&mut self, body: &mut Body<'t>) -> Parsed<()> {
        let code = &mut body.code;
        while self.tokens.peek_at(1).word() == ":" && !self.tokens.peek().word().is_empty() {
            let token = self.tokens.take();
            self.tokens.take();
            if self.labels.offsets.insert(token.text, code.offset()).is_some() {
                return Err(token.fault("this label is already defined"));
            }
            let label = self.named_label(token.text, token, code);
            code.bind(label);
        }
        let (line, first) = (self.tokens, self.tokens.peek());
        if first.ends_line() {
            Ok(())
        } else if !first.word().starts_with('.') {
            self.places[body.method].1.push((code.offset(), first));
            self.instruction(code)
        } else if self.tokens.accept(".code") {
            body.is_block = true;
            self.limits(code)
        } else if self.tokens.accept(".limit") {
            self.limits(code)
        } else if self.tokens.accept(".catch") {
            let catches_all = self.tokens.accept("all");
            let catch_type = if catches_all { 0 } else { self.constant(Want::Class)? };
            let mut label = |word| self.tokens.expect(word).and_then(|()| self.label(code));
            let (start, end, handler) = (label("from")?, label("to")?, label("using")?);
            code.handler(start, end, handler, catch_type);
            Ok(())
        } else if self.tokens.accept(".bytes") {
            self.places[body.method].1.push((code.offset(), first));
            code.bytes(&self.data()?);
            Ok(())
        } else if self.tokens.accept(".repeat") {
            self.repeat(code)
        } else {
            body.deferred.push((line, code.offset()));
            self.table_line(&mut CodeBuilder::new(), code.offset())
        }
    }

    /// A line that adds to the attributes of the code.
    fn table_line(&mut self, code: &mut CodeBuilder, offset: u32) -> Parsed<()> {
        let first = self.tokens.peek();
        if self.tokens.accept(".stack") {
            self.frame(code, offset)
        } else if self.tokens.accept(".stackmaptable") {
            code.place_stack_map();
            Ok(())
        } else if self.tokens.accept(".line") {
            let offset = u16::try_from(offset).map_err(|_| first.fault("this offset is past 65535"))?;
            let row = [offset, self.tokens.number("a line number")?].map(u16::to_be_bytes);
            self.append_row(&mut code.attributes, Predefined::LineNumberTable, row.as_flattened())
        } else if self.tokens.accept(".var") {
            let mut row = Vec::new();
            self.parts(&[Part::Variable], &mut row)?;
            self.append_row(&mut code.attributes, Predefined::LocalVariableTable, &row)
        } else {
            code.attributes.push(self.attribute("an instruction or a directive of a method")?);
            Ok(())
        }
    }

    fn limits(&mut self, code: &mut CodeBuilder) -> Parsed<()> {
        while self.tokens.has(1) {
            let token = self.tokens.take();
            let limit = match token.word() {
                "stack" => &mut code.max_stack,
                "locals" => &mut code.max_locals,
                _ => return Err(token.expected("`stack` or `locals`")),
            };
            *limit = Some(self.tokens.number("a limit")?);
        }
        Ok(())
    }

    fn repeat(&mut self, code: &mut CodeBuilder) -> Parsed<()> {
        let token = self.tokens.peek();
        let count: usize = self.tokens.number("a count")?;
        self.spend_repeats(count, token)?;
        let token = self.tokens.peek();
        let form = Opcode::from_mnemonic(token.word()).map(Opcode::form);
        if matches!(form, Some(Form::Branch | Form::WideBranch | Form::Tableswitch | Form::Lookupswitch)) {
            return Err(token.fault("a jump cannot be repeated"));
        }
        let mut once = CodeBuilder::new();
        self.instruction(&mut once)?;
        code.bytes(&once.code().repeat(count));
        Ok(())
    }

    fn instruction(&mut self, code: &mut CodeBuilder) -> Parsed<()> {
        let wide = self.tokens.has(2) && self.tokens.accept("wide");
        let token = self.tokens.take();
        let opcode = Opcode::from_mnemonic(token.word()).ok_or_else(|| token.expected("an instruction"))?;
        let mut instruction = Instruction::new(opcode);
        instruction.wide = wide;
        match opcode.form() {
            Form::Local | Form::Iinc => instruction.index = self.tokens.number("a local variable")?,
            _ if wide => return Err(token.fault("`wide` cannot modify this instruction; state it with `.bytes`")),
            Form::NarrowPool | Form::Pool | Form::Invokeinterface | Form::Invokedynamic | Form::Multianewarray => {
                // A class's name stands alone, so a kind's name with more after it is that kind.
                let names_kind = words::constant_kind(self.tokens.peek().word()).is_some() && self.tokens.has(2);
                instruction.index = self.constant(if names_kind { Want::Any } else { Want::of_operand(opcode) })?;
            }
            Form::Branch | Form::WideBranch => {
                let target = self.label(code)?;
                code.branch(opcode, target);
                return Ok(());
            }
            Form::Tableswitch | Form::Lookupswitch => return self.switch(opcode, code),
            _ => {}
        }
        instruction.value = match opcode.form() {
            Form::Byte => self.tokens.number::<i8>("a signed byte")?.into(),
            Form::Short | Form::Iinc => self.tokens.number::<i16>("a signed short")?.into(),
            Form::Invokeinterface if !self.tokens.has(1) => {
                argument_count(self.class.pool.pool(), instruction.index).into()
            }
            Form::Invokeinterface | Form::Multianewarray => self.tokens.number::<u8>("a count")?.into(),
            Form::Newarray => {
                let keyword = |&atype: &i32| Some(FieldType::of_array_type_code(atype)?.spellings()?.1);
                match (4..12).find(|atype| keyword(atype).is_some_and(|keyword| self.tokens.accept(keyword))) {
                    Some(atype) => atype,
                    None => self.tokens.number::<u8>("a primitive type")?.into(),
                }
            }
            _ => 0,
        };
        code.instruction(instruction);
        Ok(())
    }

    fn switch(&mut self, opcode: Opcode, code: &mut CodeBuilder) -> Parsed<()> {
        let low = if opcode == Opcode::Tableswitch { Some(self.tokens.number::<i32>("the lowest key")?) } else { None };
        let high_token = self.tokens.peek();
        let high = if low.is_some() && self.tokens.has(1) {
            Some(self.tokens.number::<i64>("the highest key")?)
        } else {
            None
        };
        let (mut keys, mut targets) = (Vec::new(), Vec::new());
        self.tokens.end_line()?;
        while !self.tokens.accept("default") {
            if low.is_none() {
                keys.push(self.tokens.number("a key or `default`")?);
                self.tokens.expect(":")?;
            }
            targets.push(self.label(code)?);
            self.tokens.end_line()?;
        }
        self.tokens.accept(":");
        let default = self.label(code)?;
        match low {
            Some(low) if high.is_some_and(|high| high != i64::from(low) + targets.len() as i64 - 1) => {
                return Err(
                    high_token.fault(format_args!("this does not fit the {} label(s) that follow", targets.len()))
                );
            }
            Some(low) => code.tableswitch(low, &targets, default),
            None => code.lookupswitch(&keys.into_iter().zip(targets).collect::<Vec<_>>(), default),
        };
        Ok(())
    }

    fn named_label(&mut self, name: &'t str, token: Token<'t>, code: &mut CodeBuilder) -> Label {
        self.labels.by_name.entry(name).or_insert_with(|| (code.label(), token)).0
    }

    /// `NAME`, `NAME+BYTES` or `@OFFSET`: the name if there is one, and what is added to it.
    fn label_parts(&mut self) -> Parsed<(Token<'t>, Option<&'t str>, i32)> {
        let token = self.tokens.take();
        let number = |digits| i32::try_from(literals::integer(digits)?).ok();
        let parts = match (token.word().strip_prefix('@'), token.word().rsplit_once('+')) {
            (Some(offset), _) => number(offset).map(|offset| (token, None, offset)),
            (None, Some((name, more))) => number(more).map(|more| (token, Some(name), more)),
            (None, None) => Some((token, Some(token.word()), 0)),
        };
        parts
            .filter(|_| !token.word().is_empty() && !token.word().starts_with('.'))
            .ok_or_else(|| token.expected("a label"))
    }

    fn label(&mut self, code: &mut CodeBuilder) -> Parsed<Label> {
        let (token, name, more) = self.label_parts()?;
        Ok(name.map_or(Label::START, |name| self.named_label(name, token, code)).plus(more))
    }

    /// Takes a label and gives its distance from `start`.
    pub(super) fn offset_from(&mut self, start: u16) -> Parsed<u16> {
        let (token, name, more) = self.label_parts()?;
        let base = match name.map_or(Some(&0), |name| self.labels.offsets.get(name)) {
            Some(&base) => base,
            None if self.labels.are_pending => return Ok(0),
            None => return Err(token.fault("this method has no such label")),
        };
        let distance = i64::from(base) + i64::from(more) - i64::from(start);
        u16::try_from(distance)
            .map_err(|_| token.fault(format_args!("an offset or length of {distance} cannot be stated")))
    }
}
