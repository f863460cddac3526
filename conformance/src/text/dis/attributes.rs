//! Attributes, by their layouts if they fit and otherwise as bytes.

use refjvm_spec::ch4_class_file::attributes::Location;
use refjvm_spec::ch4_class_file::items::Item;
use refjvm_spec::ch4_class_file::{AccessFlags, Attribute};

use super::Printer;
use crate::text::layout::{self, MAX_DEPTH, Part, Want, take_number};
use crate::text::words;

/// The rest of an attribute's body, and how far into its structure that is.
struct Reading<'b> {
    rest: &'b [u8],
    indent: usize,
    depth: usize,
    /// The last offset read, from which a length counts.
    offset: u32,
}

impl Printer<'_> {
    pub(super) fn attributes(&mut self, attributes: &[Attribute], location: Location, indent: usize) {
        attributes.iter().for_each(|attribute| self.attribute(attribute, location, indent));
    }

    pub(super) fn attribute(&mut self, attribute: &Attribute, location: Location, indent: usize) {
        let start = self.out.text.len();
        if let Some((directive, parts)) = self.kind(attribute.name_index).and_then(|kind| layout::of(kind, location)) {
            self.out.line(indent, directive);
            let mut reading = Reading { rest: &attribute.info, indent, depth: 0, offset: 0 };
            if self.parts(parts, &mut reading).is_some() && reading.rest.is_empty() {
                return;
            }
        }
        self.out.text.truncate(start);
        self.out.line(indent, ".attribute").constant(attribute.name_index, Want::Utf8);
        self.out.data(indent, &attribute.info);
    }

    /// None if the bytes do not fit.
    fn parts(&mut self, parts: &[Part], reading: &mut Reading) -> Option<()> {
        // The assembler also counts the levels inside a constant, and those around a record component.
        reading.depth = Some(reading.depth + 1).filter(|&depth| depth < MAX_DEPTH - 16)?;
        parts.iter().try_for_each(|part| self.part(part, reading))?;
        reading.depth -= 1;
        Some(())
    }

    fn part(&mut self, part: &Part, reading: &mut Reading) -> Option<()> {
        let rest = &mut reading.rest;
        match *part {
            Part::Number(_, width) => _ = self.out.word(take_number(rest, width)?),
            Part::Index(_, want) => self.out.constant(Item::read(rest)?, want),
            Part::Flags(_, names) => words::spell_flags(AccessFlags::read(rest)?, names, &mut self.out.text),
            Part::Offset(_) => {
                reading.offset = take_number(rest, 2)?;
                self.label(reading.offset);
            }
            Part::Length => self.label(reading.offset + take_number(rest, 2)?),
            Part::Variable => {
                let items = rest.split_off(..10)?;
                let reordered = [&items[8..], &items[4..8], &items[..4]].concat();
                let mut reordered = Reading { rest: &reordered, ..*reading };
                layout::VARIABLE_SYNTAX.iter().try_for_each(|part| self.part(part, &mut reordered))?;
            }
            Part::Word(word) => _ = self.out.word(word),
            Part::List(_, width, word, item) => {
                let count = take_number(rest, width)?;
                if count > 0 && !word.is_empty() {
                    self.out.word(word);
                }
                (0..count).try_for_each(|_| self.parts(item, reading))?;
            }
            Part::Lines(_, width, word, item) => {
                let count = take_number(rest, width)?;
                reading.indent += 1;
                for _ in 0..count {
                    self.out.line(reading.indent, word);
                    self.parts(item, reading)?;
                }
                reading.indent -= 1;
            }
            Part::End(word) => _ = self.out.line(reading.indent, ".end").word(word),
            Part::Choice(_, choices) => {
                let tag = u8::read(rest)?;
                let &(_, word, parts) = choices.iter().find(|choice| choice.0 == tag)?;
                self.out.word(word);
                self.parts(parts, reading)?;
            }
            Part::Group(parts) => self.parts(parts, reading)?,
            Part::Attributes => {
                let attributes: Vec<Attribute> = Item::read(rest)?;
                if !attributes.is_empty() {
                    self.out.word(".attributes");
                    self.attributes(&attributes, Location::RecordComponent, reading.indent + 1);
                    self.out.line(reading.indent, ".end attributes");
                }
            }
            Part::Rest(_) => self.out.quoted(std::mem::take(rest)),
        }
        Some(())
    }
}
