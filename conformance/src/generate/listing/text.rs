//! A listing as `.j` text.

use refjvm_spec::ch4_class_file::{AccessFlags, MemberKind, ReferenceKind};
use refjvm_spec::ch7_opcodes::Opcode;

use super::{Listing, Reference, Relation, Word};
use crate::generate::driver::emit;
use crate::text::words::{CLASS_FLAGS, FIELD_FLAGS, FlagNames, METHOD_FLAGS, REFERENCE_KINDS, spell_flags};

fn directive(out: &mut String, word: &str, flags: AccessFlags, names: FlagNames) {
    out.push_str(word);
    spell_flags(flags, names, out);
}

/// The kind goes without saying after `invokeinterface`.
fn spelling(Reference { kind, class, name, descriptor }: Reference, is_kind_known: bool) -> String {
    match kind {
        MemberKind::Field => format!("{class}/{name} {descriptor}"),
        MemberKind::InterfaceMethod if !is_kind_known => format!("interface {class}/{name}{descriptor}"),
        _ => format!("{class}/{name}{descriptor}"),
    }
}

impl Listing for String {
    fn class(&mut self, version: u16, flags: AccessFlags, name: Word) {
        emit!(self, "{}.version {version}", if self.is_empty() { "" } else { "\n" });
        directive(self, ".class", flags, CLASS_FLAGS);
        emit!(self, " {name}");
    }

    fn relate(&mut self, relation: Relation, others: impl Iterator<Item = Word>) {
        let word = [".super", ".implements", ".nesthost", ".nestmembers", ".permittedsubclasses"][relation as usize];
        emit!(self, "{word} {}", others.collect::<Vec<_>>().join(" "));
    }

    fn field(&mut self, flags: AccessFlags, name: Word, descriptor: Word, constant: Option<&str>) {
        directive(self, ".field", flags, FIELD_FLAGS);
        emit!(self, " {name} {descriptor}{}", constant.map_or_default(|text| format!(" = \"{text}\"")));
    }

    fn method(&mut self, flags: AccessFlags, name: Word, descriptor: Word, code: impl FnOnce(&mut Self)) {
        directive(self, ".method", flags, METHOD_FLAGS);
        emit!(self, " {name}{descriptor}");
        code(self);
        self.push_str(".end method\n");
    }

    fn op(&mut self, opcode: Opcode) -> &mut Self {
        emit!(self, "    {opcode}");
        self
    }

    fn with_class(&mut self, opcode: Opcode, class: Word) -> &mut Self {
        emit!(self, "    {opcode} {}{class}", if opcode == Opcode::Ldc { "Class " } else { "" });
        self
    }

    fn with_member(&mut self, opcode: Opcode, member: Reference) -> &mut Self {
        emit!(self, "    {opcode} {}", spelling(member, opcode == Opcode::Invokeinterface));
        self
    }

    fn string(&mut self, text: &str) -> &mut Self {
        emit!(self, "    ldc \"{text}\"");
        self
    }

    fn handle(&mut self, kind: ReferenceKind, member: Reference) -> &mut Self {
        emit!(self, "    ldc MethodHandle {} {}", REFERENCE_KINDS[kind as usize - 1], spelling(member, false));
        self
    }

    fn paragraph(&mut self) -> &mut Self {
        self.push('\n');
        self
    }

    fn attempt(&mut self, n: usize, code: impl FnOnce(&mut Self), handler: impl FnOnce(&mut Self)) -> &mut Self {
        emit!(self, "    .catch all from try{n} to caught{n} using caught{n}\ntry{n}:");
        code(self);
        emit!(self, "    goto print{n}\ncaught{n}:");
        handler(self);
        emit!(self, "print{n}:");
        self
    }
}
