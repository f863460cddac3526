//! Where a model writes its classes. It describes them once, and gets them as `.j` text or, several times as fast, as
//! the class files that the text assembles to.

mod files;
mod text;

use refjvm_spec::ch4_class_file::{AccessFlags, MemberKind, ReferenceKind};
use refjvm_spec::ch7_opcodes::Opcode;

pub use files::Files;

/// ASCII that lasts for ever, so that a pool need not copy it.
pub type Word = &'static str;

#[derive(Clone, Copy)]
pub struct Reference {
    pub kind: MemberKind,
    pub class: Word,
    pub name: Word,
    pub descriptor: Word,
}

impl Reference {
    pub const fn field(class: Word, name: Word, descriptor: Word) -> Reference {
        Reference { kind: MemberKind::Field, class, name, descriptor }
    }

    pub const fn method(class: Word, name: Word, descriptor: Word) -> Reference {
        Reference { kind: MemberKind::Method, class, name, descriptor }
    }
}

/// What other classes may be to a class.
#[derive(Clone, Copy)]
pub enum Relation {
    Superclass,
    Interfaces,
    NestHost,
    NestMembers,
    PermittedSubclasses,
}

pub trait Listing: Sized {
    /// Starts a class, which extends `Object` unless it is told otherwise.
    fn class(&mut self, version: u16, flags: AccessFlags, name: Word);
    /// `others` is not empty.
    fn relate(&mut self, relation: Relation, others: impl Iterator<Item = Word>);
    fn field(&mut self, flags: AccessFlags, name: Word, descriptor: Word, constant: Option<&str>);
    /// A method has a body if `code` writes any.
    fn method(&mut self, flags: AccessFlags, name: Word, descriptor: Word, code: impl FnOnce(&mut Self));

    fn op(&mut self, opcode: Opcode) -> &mut Self;
    fn with_class(&mut self, opcode: Opcode, class: Word) -> &mut Self;
    fn with_member(&mut self, opcode: Opcode, member: Reference) -> &mut Self;
    /// Pushes a string that needs no escapes.
    fn string(&mut self, text: &str) -> &mut Self;
    fn handle(&mut self, kind: ReferenceKind, member: Reference) -> &mut Self;
    /// Sets the code that follows apart, in text. Shrinking removes a paragraph as one.
    fn paragraph(&mut self) -> &mut Self {
        self
    }
    /// The `number`th piece of a method whose `handler` gets whatever is thrown. Each leaves just a string on the stack.
    fn attempt(&mut self, number: usize, code: impl FnOnce(&mut Self), handler: impl FnOnce(&mut Self)) -> &mut Self;
}
