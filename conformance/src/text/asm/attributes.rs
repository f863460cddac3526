//! Attributes, from their layouts or from bytes.

use refjvm_spec::ch4_class_file::items::Item;
use refjvm_spec::ch4_class_file::{Attribute, Predefined};

use super::Assembler;
use crate::text::layout::{self, Part, Want};
use crate::text::lexer::{Cursor, Kind, Parsed};
use crate::text::{literals, words};

/// Takes an attribute's directive, if one comes next.
pub(super) fn take_directive(tokens: &mut Cursor) -> Option<(Predefined, &'static [Part])> {
    let first = tokens.peek().word();
    let alias = tokens.accept(".sourcefile").then_some(Predefined::SourceFile);
    let is_next = |directive: &str, tokens: &mut Cursor| directive.starts_with(first) && tokens.accept(directive);
    let mut all = layout::ATTRIBUTES.iter();
    all.find(|entry| alias.map_or_else(|| is_next(entry.1, tokens), |kind| kind == entry.0))
        .map(|entry| (entry.0, entry.2))
}

impl Assembler<'_> {
    /// Takes an attribute. `what` says what else might have stood here.
    pub(super) fn attribute(&mut self, what: &str) -> Parsed<Attribute<'static>> {
        if self.tokens.accept(".attribute") {
            return Ok(Attribute { name_index: self.constant(Want::Utf8)?, info: self.data()?.into() });
        }
        let (kind, parts) = take_directive(&mut self.tokens).ok_or_else(|| self.tokens.peek().expected(what))?;
        let (name_index, mut info) = (self.class.pool.utf8(kind.name()), Vec::new());
        self.parts(parts, &mut info)?;
        Ok(Attribute { name_index, info: info.into() })
    }

    /// The rest of the line as bytes: numbers, strings, constants for their indices, and `offset LABEL`.
    pub(super) fn data(&mut self) -> Parsed<Vec<u8>> {
        let mut bytes = Vec::new();
        while self.tokens.has(1) {
            let token = self.tokens.peek();
            if token.kind == Kind::Quoted {
                bytes.extend(self.tokens.bytes("bytes")?);
            } else if let Some(width) =
                [("u1", 1), ("u2", 2), ("u4", 4)].iter().find(|width| self.tokens.accept(width.0))
            {
                self.sized_number(width.0, width.1, &mut bytes)?;
            } else if self.tokens.accept("offset") {
                self.parts(&[Part::Offset("")], &mut bytes)?;
            } else if token.reference().is_some() || words::constant_kind(token.word()).is_some() {
                bytes.extend(self.constant(Want::Any)?.to_be_bytes());
            } else if literals::integer(token.word()).is_some() {
                self.sized_number("a byte", 1, &mut bytes)?;
            } else {
                return Err(token.expected("a byte, a string, `u2`, `u4`, `offset` or a constant"));
            }
        }
        Ok(bytes)
    }

    /// A signed or unsigned number of `width` bytes.
    fn sized_number(&mut self, what: &str, width: usize, out: &mut Vec<u8>) -> Parsed<()> {
        let token = self.tokens.peek();
        let number: i64 = self.tokens.number(what)?;
        if !(-1 << (8 * width - 1)..1 << (8 * width)).contains(&number) {
            return Err(token.fault(format_args!("{number} is out of range for {what}")));
        }
        out.extend(&number.to_be_bytes()[8 - width..]);
        Ok(())
    }

    /// Adds a row to the last attribute of `kind`, which is made if there is none.
    pub(super) fn append_row(&mut self, table: &mut Vec<Attribute>, kind: Predefined, row: &[u8]) -> Parsed<()> {
        let name_index = self.class.pool.utf8(kind.name());
        let found = table.iter().rposition(|attribute| attribute.name_index == name_index);
        let at = found.filter(|&at| table[at].info.len() >= 2).unwrap_or_else(|| {
            table.push(Attribute { name_index, info: vec![0, 0].into() });
            table.len() - 1
        });
        let info = table[at].info.to_mut();
        let count = u16::from_be_bytes([info[0], info[1]]).checked_add(1);
        let count = count.ok_or_else(|| self.tokens.peek().fault(format_args!("{} is full", kind.name())))?;
        info[..2].copy_from_slice(&count.to_be_bytes());
        info.extend(row);
        Ok(())
    }

    pub(super) fn parts(&mut self, parts: &[Part], out: &mut Vec<u8>) -> Parsed<()> {
        self.nested(|this| parts.iter().try_for_each(|part| this.part(part, out)))
    }

    fn part(&mut self, part: &Part, out: &mut Vec<u8>) -> Parsed<()> {
        match *part {
            Part::Number(name, width) => self.sized_number(name, width, out)?,
            Part::Index(_, want) => out.extend(self.constant(want)?.to_be_bytes()),
            Part::Flags(..) => out.extend(self.flags(|_| false)?.bits().to_be_bytes()),
            Part::Offset(_) => out.extend(self.offset_from(0)?.to_be_bytes()),
            Part::Length => {
                let start = out.last_chunk().copied().map_or(0, u16::from_be_bytes);
                out.extend(self.offset_from(start)?.to_be_bytes());
            }
            Part::Variable => {
                let mut items = Vec::new();
                self.parts(&layout::VARIABLE_SYNTAX, &mut items)?;
                out.extend([&items[6..], &items[2..6], &items[..2]].concat());
            }
            Part::Word(word) => self.tokens.expect(word)?,
            Part::List(_, width, word, item) => {
                let is_present = word.is_empty() || self.tokens.accept(word);
                self.counted(width, item, out, |tokens| is_present && tokens.has(1) && tokens.peek().word() != ":")?;
            }
            Part::Lines(_, width, word, item) => self.counted(width, item, out, |tokens| {
                let next = tokens.peek_at(1);
                let is_row =
                    if word.is_empty() { !next.ends_line() && next.word() != ".end" } else { next.word() == word };
                !tokens.has(1) && is_row && tokens.take().ends_line() && (word.is_empty() || tokens.accept(word))
            })?,
            Part::End(word) => {
                self.tokens.end_line()?;
                self.tokens.expect(&format!(".end {word}"))?;
            }
            Part::Choice(_, choices) => {
                let token = self.tokens.take();
                let names = || choices.iter().map(|choice| choice.1).collect::<Vec<_>>().join(", ");
                let choice = choices.iter().find(|choice| choice.1 == token.word());
                let &(tag, _, parts) = choice.ok_or_else(|| token.expected(format_args!("one of {}", names())))?;
                out.push(tag);
                self.parts(parts, out)?;
            }
            Part::Group(parts) => self.parts(parts, out)?,
            Part::Attributes => {
                let (start, mut attributes) = (self.tokens.peek(), Vec::new());
                if self.tokens.accept(".attributes") {
                    self.tokens.end_line()?;
                    while !self.tokens.accept(".end attributes") {
                        attributes.push(self.attribute("an attribute or `.end attributes`")?);
                        self.tokens.end_line()?;
                    }
                }
                attributes.write(out).map_err(|error| start.fault(error))?;
            }
            Part::Rest(name) => out.extend(self.tokens.bytes(name)?),
        }
        Ok(())
    }

    /// Writes a count of `width` bytes, and an item for as long as `begin_item` finds the start of one.
    fn counted(
        &mut self,
        width: usize,
        item: &[Part],
        out: &mut Vec<u8>,
        begin_item: impl Fn(&mut Cursor) -> bool,
    ) -> Parsed<()> {
        let count_at = out.len();
        out.resize(count_at + width, 0);
        let mut count = 0u32;
        while begin_item(&mut self.tokens) {
            count += 1;
            if count >> (8 * width) != 0 {
                return Err(self.tokens.peek().fault(format_args!("this table holds at most {} items", count - 1)));
            }
            self.parts(item, out)?;
        }
        out[count_at..count_at + width].copy_from_slice(&count.to_be_bytes()[4 - width..]);
        Ok(())
    }
}
