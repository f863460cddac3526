//! The disassembler: classes, fields and methods. Whatever has no exact spelling is stated as an index or as bytes.

mod attributes;
mod code;
mod constants;
pub mod hex;

use std::fmt::Write;

use refjvm_spec::ch4_class_file::attributes::{ConstantValue, Location};
use refjvm_spec::ch4_class_file::items::Item;
use refjvm_spec::ch4_class_file::{AccessFlags, ClassFile, Code, Constant, ConstantPool, Member, Predefined, names};

use self::constants::Speller;
use super::layout::{self, Want};
use super::{assemble, words};

/// Text that assembles to exactly `bytes`, whatever they are.
pub fn disassemble(bytes: &[u8]) -> String {
    print(bytes, true)
}

/// Text for the same class, without the lines that fix the order of its constant pool. They stay if something in the
/// text depends on that order.
pub fn disassemble_without_pool(bytes: &[u8]) -> String {
    print(bytes, false)
}

fn print(bytes: &[u8], exact: bool) -> String {
    let mut extra = bytes;
    let class = match ClassFile::read_prefix(&mut extra) {
        Ok(class) => class,
        Err(error) => {
            let pool = ConstantPool::default();
            let mut out = Speller::new(&pool);
            let _ = write!(out.text, "; This is not a class file: {error}.\n.rawclass Unnamed");
            out.byte_lines(0, bytes);
            return out.text + "\n.end class\n";
        }
    };
    let mut printer = Printer { class: &class, out: Speller::new(&class.constant_pool), labels: Vec::new() };
    printer.class();
    let mut out = printer.out;
    out.byte_lines(0, extra);
    // The assembler starts a pool with the class's own name, and a pool that it made need not be listed.
    let may_be_assembled = class.this_class == 2 && matches!(class.constant_pool.get(4), Constant::Class { .. });
    let comes_back = |text: &str| may_be_assembled && assemble(text).is_ok_and(|classes| classes[0].bytes == bytes);
    if (exact || out.uses_indices) && !comes_back(&out.text) {
        out.pool();
    }
    out.text + "\n.end class\n"
}

struct Printer<'c> {
    class: &'c ClassFile<'c>,
    out: Speller<'c>,
    /// For each offset in the code that is being printed.
    labels: Vec<code::Mark>,
}

impl<'c> Printer<'c> {
    fn class(&mut self) {
        let class = self.class;
        let _ = write!(self.out.text, ".version {} {}\n.class", class.version.major, class.version.minor);
        words::spell_flags(class.access_flags, words::CLASS_FLAGS, &mut self.out.text);
        self.out.constant(class.this_class, Want::Class);
        let is_root = class.name() == Some(names::OBJECT) || class.access_flags.contains(AccessFlags::MODULE);
        if class.super_class != 0 || !is_root {
            self.out.line(0, ".super").constant(class.super_class, Want::Class);
        }
        for &interface in &class.interfaces {
            self.out.line(0, ".implements").constant(interface, Want::Class);
        }
        self.out.blank_line_before(&class.fields);
        class.fields.iter().for_each(|field| self.field(field));
        class.methods.iter().for_each(|method| self.method(method));
        let attributes = class.attributes.to_vec();
        self.out.blank_line_before(&attributes);
        self.attributes(&attributes, Location::Class, 0);
    }

    fn member(&mut self, directive: &str, member: &Member, flags: words::FlagNames) {
        words::spell_flags(member.access_flags, flags, &mut self.out.line(0, directive).text);
        self.out.name_and_descriptor(member.name_index, member.descriptor_index);
    }

    /// The kind of an attribute, if naming it gives back its `name_index`.
    fn kind(&self, name_index: u16) -> Option<Predefined> {
        Predefined::from_name(self.out.spellable_utf8(name_index)?)
    }

    fn field(&mut self, field: &'c Member) {
        self.member(".field", field, words::FIELD_FLAGS);
        let mut attributes = &field.attributes.to_vec()[..];
        if let [first, rest @ ..] = attributes
            && self.kind(first.name_index) == Some(Predefined::ConstantValue)
            && let Some(value) = ConstantValue::from_bytes(&first.info)
        {
            let want = Want::of_field(self.class.name_and_descriptor(field).1);
            self.out.word("=").constant(value.constantvalue_index, want);
            attributes = rest;
        }
        if !attributes.is_empty() {
            self.attributes(attributes, Location::Field, 1);
            self.out.line(0, ".end field");
        }
    }

    fn method(&mut self, method: &'c Member) {
        self.out.text.push('\n');
        self.member(".method", method, words::METHOD_FLAGS);
        let as_code =
            |(name_index, info)| Code::from_bytes(info).filter(|_| self.kind(name_index) == Some(Predefined::Code));
        let bodies: Vec<Option<Code>> = method.attributes.iter().map(as_code).collect();
        let is_for_code = |(name_index, _)| layout::is_for_code(self.out.spellable_utf8(name_index));
        let needs_block = bodies.iter().flatten().count() > 1
            || method.attributes.iter().any(is_for_code)
            || !bodies.iter().flatten().flat_map(|code| code.attributes.iter()).all(is_for_code);
        for (attribute, body) in method.attributes.to_vec().iter().zip(&bodies) {
            match body {
                Some(code) => self.code(code, needs_block),
                None => self.attribute(attribute, Location::Method, 1),
            }
        }
        self.out.line(0, ".end method");
    }
}
