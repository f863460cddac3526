//! Every byte of a class file beside its meaning.

use std::fmt::{Display, Write};
use std::ops::Range;

use refjvm_spec::ch4_class_file::attributes::Location;
use refjvm_spec::ch4_class_file::class_file::MAGIC;
use refjvm_spec::ch4_class_file::items::Item;
use refjvm_spec::ch4_class_file::stack_map::StackMapFrame;
use refjvm_spec::ch4_class_file::{AccessFlags, ClassFile, Constant, Predefined, ReadError};
use refjvm_spec::ch7_opcodes::instructions;

use super::constants::LONGEST_INLINE;
use super::{Printer, Speller};
use crate::text::layout::{self, MAX_DEPTH, Part, Want, take_number};
use crate::text::words::{self, FlagNames};

/// Some bytes of a class file, and what they mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Meaning {
    pub bytes: Range<usize>,
    /// How many structures they lie inside.
    pub depth: usize,
    pub text: String,
    /// Whether they fail to be the structure that should stand here.
    pub is_damage: bool,
}

/// The meanings of all of `bytes`, in order. Damage takes the rest of its attribute, or of the file.
pub fn meanings(bytes: &[u8]) -> Vec<Meaning> {
    // The constants are read first, because they refer to later ones.
    let mut class = ClassFile::default();
    let mut rest = bytes.get(8..).unwrap_or_default();
    let count = u16::read(&mut rest).unwrap_or(0);
    let entries = &mut class.constant_pool.entries;
    while let Some(Ok(constant)) = (entries.len() < count.into()).then(|| Constant::read(&mut rest, 0)) {
        let filler = constant.is_wide().then_some(Constant::Unusable);
        entries.extend([constant].into_iter().chain(filler));
    }
    let printer = Printer { class: &class, out: Speller::new(&class.constant_pool), labels: Vec::new() };
    let mut walk = Walk { printer, rest: bytes, at: 0, depth: 0, meanings: Vec::new() };
    walk.region(bytes.len(), "the file", Walk::class);
    walk.meanings
}

/// [`meanings`] as a table of offsets, bytes and text.
pub fn hex_listing(bytes: &[u8], meanings: &[Meaning]) -> String {
    const BYTES_A_ROW: usize = 8;
    let mut out = String::new();
    for meaning in meanings {
        let mark = if meaning.is_damage { "DAMAGE: " } else { "" };
        let mut text = format!("{:1$}{mark}{2}", "", 2 * meaning.depth, meaning.text);
        for start in (meaning.bytes.start..meaning.bytes.end.max(meaning.bytes.start + 1)).step_by(BYTES_A_ROW) {
            let row = &bytes[start..meaning.bytes.end.min(start + BYTES_A_ROW)];
            let row: String = row.iter().map(|byte| format!("{byte:02x} ")).collect();
            let line = format!("{start:06x}  {row:width$} {}", std::mem::take(&mut text), width = 3 * BYTES_A_ROW);
            let _ = writeln!(out, "{}", line.trim_end());
        }
    }
    out
}

enum Stop {
    /// The bytes end inside the named item.
    Short(&'static str),
    Damage(String),
    TooDeep,
}

type Walked<T = ()> = Result<T, Stop>;

struct Walk<'c> {
    printer: Printer<'c>,
    /// What remains of the innermost region.
    rest: &'c [u8],
    at: usize,
    depth: usize,
    meanings: Vec<Meaning>,
}

impl<'c> Walk<'c> {
    fn note(&mut self, length: usize, text: impl Display) {
        let bytes = self.at..self.at + length;
        (self.at, self.rest) = (bytes.end, &self.rest[length..]);
        self.meanings.push(Meaning { bytes, depth: self.depth, text: text.to_string(), is_damage: false });
    }

    /// What the disassembler prints for something, on one line.
    fn spelled(&mut self, print: impl FnOnce(&mut Printer<'c>)) -> String {
        print(&mut self.printer);
        let text = std::mem::take(&mut self.printer.out.text);
        text.trim().lines().map(str::trim).collect::<Vec<_>>().join(", ")
    }

    /// Walks the next `length` bytes, which are all accounted for whatever goes wrong inside.
    fn region(&mut self, length: usize, name: &str, walk: impl FnOnce(&mut Self) -> Walked) {
        let (inside, after) = self.rest.split_at(length);
        let depth = self.depth;
        self.rest = inside;
        let damage = match walk(self) {
            Ok(()) => (!self.rest.is_empty()).then(|| format!("extra bytes at the end of {name}")),
            Err(Stop::Short(item)) => Some(format!("{name} ends inside {item}")),
            Err(Stop::Damage(damage)) => Some(damage),
            Err(Stop::TooDeep) => {
                self.note(self.rest.len(), format_args!("structures nested deeper than {MAX_DEPTH} are not shown"));
                None
            }
        };
        if let Some(damage) = damage {
            self.note(self.rest.len(), damage);
            self.meanings.last_mut().into_iter().for_each(|last| last.is_damage = true);
        }
        (self.rest, self.depth) = (after, depth);
    }

    fn item(
        &mut self,
        name: &'static str,
        width: usize,
        describe: impl FnOnce(&mut Self, u32) -> String,
    ) -> Walked<u32> {
        let value = take_number(&mut { self.rest }, width).ok_or(Stop::Short(name))?;
        let description = describe(self, value);
        self.note(width, format_args!("{name}: {description}"));
        Ok(value)
    }

    fn number(&mut self, name: &'static str, width: usize) -> Walked<u32> {
        self.item(name, width, |_, value| value.to_string())
    }

    fn index(&mut self, name: &'static str) -> Walked<u16> {
        let index = self.item(name, 2, |this, index| match this.printer.class.constant_pool.get(index as u16) {
            Constant::Unusable if index == 0 => "none".into(),
            Constant::Unusable => format!("#{index}, which is not a constant"),
            Constant::Utf8(bytes) if bytes.len() > LONGEST_INLINE => format!("#{index}"),
            constant => format!("#{index} = {}", this.spelled(|printer| printer.out.any(constant))),
        });
        Ok(index? as u16)
    }

    /// A count, and then that many items one level deeper.
    fn table(&mut self, name: &'static str, width: usize, mut item: impl FnMut(&mut Self) -> Walked) -> Walked {
        let count = self.number(name, width)?;
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Stop::TooDeep);
        }
        (0..count).try_for_each(|_| item(self))?;
        self.depth -= 1;
        Ok(())
    }

    fn class(&mut self) -> Walked {
        if u32::read(&mut { self.rest }).is_some_and(|magic| magic != MAGIC) {
            return Err(Stop::Damage(ReadError::Magic.to_string()));
        }
        self.item("magic", 4, |_, magic| format!("{magic:#X}"))?;
        self.parts(&[Part::Number("minor_version", 2), Part::Number("major_version", 2)])?;
        self.constants()?;
        self.part(&Part::Flags("access_flags", words::CLASS_FLAGS))?;
        self.index("this_class")?;
        self.index("super_class")?;
        self.table("interfaces_count", 2, |this| this.index("interface").map(drop))?;
        self.table("fields_count", 2, |this| this.member(words::FIELD_FLAGS, Location::Field))?;
        self.table("methods_count", 2, |this| this.member(words::METHOD_FLAGS, Location::Method))?;
        self.attributes(Location::Class)
    }

    fn constants(&mut self) -> Walked {
        let count = self.number("constant_pool_count", 2)?;
        let mut index = 1;
        self.depth += 1;
        while index < count {
            let mut after = self.rest;
            let constant = Constant::read(&mut after, index as u16).map_err(|error| Stop::Damage(error.to_string()))?;
            let text = self.spelled(|printer| printer.out.any(&constant));
            self.note(self.rest.len() - after.len(), format_args!("#{index} = {text}"));
            index += 1 + u32::from(constant.is_wide());
        }
        self.depth -= 1;
        match count {
            0 => Err(Stop::Damage(ReadError::EmptyPool.to_string())),
            _ if index > count => Err(Stop::Damage(ReadError::WideConstantLast.to_string())),
            _ => Ok(()),
        }
    }

    fn member(&mut self, flags: FlagNames, location: Location) -> Walked {
        self.part(&Part::Flags("access_flags", flags))?;
        self.index("name_index")?;
        self.index("descriptor_index")?;
        self.attributes(location)
    }

    fn attributes(&mut self, location: Location) -> Walked {
        self.table("attributes_count", 2, |this| {
            let name = this.index("attribute_name_index")?;
            let kind = this.printer.class.constant_pool.utf8(name).and_then(Predefined::from_name);
            let length = this.number("attribute_length", 4)? as usize;
            let available = length.min(this.rest.len());
            this.region(available, "the attribute", |this| {
                this.depth += 1;
                this.attribute_body(kind.filter(|kind| kind.appears_in(location)), location)
            });
            if available < length { Err(Stop::Short("an attribute")) } else { Ok(()) }
        })
    }

    fn attribute_body(&mut self, kind: Option<Predefined>, location: Location) -> Walked {
        match (kind, kind.and_then(|kind| layout::of(kind, location))) {
            (_, Some((_, parts))) => self.parts(parts),
            (Some(Predefined::Code), _) => self.code(),
            (Some(Predefined::StackMapTable), _) => self.frames(),
            _ if self.rest.is_empty() => Ok(()),
            _ => {
                self.note(self.rest.len(), "info, to which the JVMS gives no meaning here");
                Ok(())
            }
        }
    }

    fn code(&mut self) -> Walked {
        self.parts(&[Part::Number("max_stack", 2), Part::Number("max_locals", 2)])?;
        let length = self.number("code_length", 4)? as usize;
        self.region(length.min(self.rest.len()), "the code", |this| {
            this.depth += 1;
            let code = this.rest;
            for instruction in instructions(code) {
                let instruction = instruction.map_err(|error| Stop::Damage(error.to_string()))?;
                let text = this.spelled(|printer| printer.instruction(&instruction, code));
                this.note(instruction.length as usize, format_args!("{}: {text}", instruction.offset));
            }
            Ok(())
        });
        const HANDLER: &[Part] = &[
            Part::Offset("start_pc"),
            Part::Offset("end_pc"),
            Part::Offset("handler_pc"),
            Part::Index("catch_type", Want::Class),
        ];
        self.table("exception_table_length", 2, |this| this.parts(HANDLER))?;
        self.attributes(Location::Code)
    }

    fn frames(&mut self) -> Walked {
        let mut previous = None;
        self.table("number_of_entries", 2, |this| {
            let mut after = this.rest;
            let frame = StackMapFrame::read(&mut after).ok_or(Stop::Damage("this is not a stack map frame".into()))?;
            let offset = *previous.insert(frame.offset(previous));
            let text = this.spelled(|printer| printer.frame(&frame));
            this.note(this.rest.len() - after.len(), format_args!("{offset}: {text}"));
            Ok(())
        })
    }

    fn parts(&mut self, parts: &[Part]) -> Walked {
        parts.iter().try_for_each(|part| self.part(part))
    }

    fn part(&mut self, part: &Part) -> Walked {
        match *part {
            Part::Number(name, width) => self.number(name, width).map(drop),
            Part::Offset(name) => self.number(name, 2).map(drop),
            Part::Length => self.number("length", 2).map(drop),
            Part::Index(name, _) => self.index(name).map(drop),
            Part::Flags(name, names) => {
                let describe = |this: &mut Self, bits| match AccessFlags::from_bits_retain(bits as u16) {
                    flags if flags.is_empty() => "none".into(),
                    flags => this.spelled(|printer| words::spell_flags(flags, names, &mut printer.out.text)),
                };
                self.item(name, 2, describe).map(drop)
            }
            Part::Variable => {
                [5, 7, 2, 3, 0].into_iter().try_for_each(|item| self.part(&layout::VARIABLE_SYNTAX[item]))
            }
            Part::Word(_) | Part::End(_) => Ok(()),
            Part::List(name, width, _, item) | Part::Lines(name, width, _, item) => {
                self.table(name, width, |this| this.parts(item))
            }
            Part::Choice(name, choices) => {
                let tag = *self.rest.first().ok_or(Stop::Short(name))?;
                let choice = choices.iter().find(|choice| choice.0 == tag);
                let &(_, word, parts) =
                    choice.ok_or_else(|| Stop::Damage(format!("{tag:#04x} is not a valid {name}")))?;
                self.note(1, format_args!("{name}: {word}"));
                self.parts(parts)
            }
            Part::Group(parts) => self.parts(parts),
            Part::Attributes => self.attributes(Location::RecordComponent),
            Part::Rest(name) => {
                let rest = self.rest;
                let text = self.spelled(|printer| printer.out.quoted(rest));
                self.note(rest.len(), format_args!("{name}: {text}"));
                Ok(())
            }
        }
    }
}
