//! The `Main` of a generated case. It takes steps, and prints the result of each or the class of what it threw.

use std::fmt;

use refjvm_spec::ch4_class_file::AccessFlags;
use refjvm_spec::ch7_opcodes::Opcode::*;

use super::listing::{Listing, Reference, Word};
use crate::case::MAIN;

pub const STRING: &str = "Ljava/lang/String;";
pub const GIVES_STRING: &str = "()Ljava/lang/String;";
pub const CLASS_NAME: Reference = Reference::method("java/lang/Class", "getName", GIVES_STRING);

/// Appends a line to a `String`.
macro_rules! emit {
    ($out:expr, $($format:tt)*) => {{
        use std::fmt::Write as _;
        writeln!($out, $($format)*).expect("a String takes any text")
    }};
}
pub(super) use emit;

/// The code that every family needs.
pub trait Idioms: Listing {
    /// Prints the string on the stack.
    fn print(&mut self) -> &mut Self {
        self.with_member(Getstatic, Reference::field("java/lang/System", "out", "Ljava/io/PrintStream;"))
            .op(Swap)
            .with_member(Invokevirtual, Reference::method("java/io/PrintStream", "println", "(Ljava/lang/String;)V"))
    }

    fn run_constructor(&mut self, class: Word) -> &mut Self {
        self.with_member(Invokespecial, Reference::method(class, "<init>", "()V"))
    }

    /// Leaves a new instance on the stack.
    fn new_instance(&mut self, class: Word) -> &mut Self {
        self.with_class(New, class).op(Dup).run_constructor(class)
    }

    fn constructor(&mut self, access: AccessFlags, superclass: Word, more: impl FnOnce(&mut Self)) {
        self.method(access, "<init>", "()V", |out| {
            more(out.op(Aload0).run_constructor(superclass));
            out.op(Return);
        });
    }

    /// `take` writes the code of a step, which leaves a string on the stack.
    fn main_class<Step>(
        &mut self,
        prelude: impl FnOnce(&mut Self),
        steps: impl IntoIterator<Item = Step>,
        take: impl Fn(&mut Self, Step),
    ) {
        let name_its_class = |out: &mut Self| {
            out.with_member(Invokevirtual, Reference::method("java/lang/Object", "getClass", "()Ljava/lang/Class;"))
                .with_member(Invokevirtual, CLASS_NAME);
        };
        self.class(52, AccessFlags::PUBLIC | AccessFlags::SUPER, MAIN);
        self.method(AccessFlags::PUBLIC | AccessFlags::STATIC, "main", "([Ljava/lang/String;)V", |out| {
            prelude(out);
            for (number, step) in steps.into_iter().enumerate() {
                out.paragraph().attempt(number, |out| take(out, step), name_its_class).print();
            }
            out.paragraph().op(Return);
        });
    }
}

impl<L: Listing> Idioms for L {}

/// [`Idioms::print`], for a family that writes text.
pub const PRINT: Print = Print;

pub struct Print;

impl fmt::Display for Print {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(String::new().print())
    }
}

/// [`Idioms::main_class`], where `prelude` and each step are lines of code.
pub fn main_class(prelude: &str, steps: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut text = String::new();
    text.main_class(|out| out.push_str(prelude), steps, |out, step| emit!(out, "    {}", step.as_ref()));
    text
}

pub fn new_instance(class: Word) -> String {
    std::mem::take(String::new().new_instance(class))
}
