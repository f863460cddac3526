//! A generator of small classes that are nearly well typed, with any flow of control: loops, overlapping handlers,
//! subroutines, and uninitialized objects that cross all three. It writes bytes, so that a fuzzer can draw thousands
//! of classes a second.

mod blocks;
mod statements;
mod values;

use arbitrary::Unstructured;
use refjvm::conformance::builder::{ClassBuilder, CodeBuilder, Hierarchy};
use refjvm::spec::ch4_class_file::{AccessFlags, Version};
use refjvm::spec::ch7_opcodes::Opcode::*;

use self::statements::Writer;
use self::values::Guess;
use crate::{SUBJECT, WORLD};

/// The class `T` for [`WORLD`], from any bytes. If it `prints`, it shows the integers that it computes.
pub fn draw(u: &mut Unstructured, prints: bool) -> Vec<u8> {
    let major = *u.choose(&[49, 61, 49, 61, 49, 61, 50]).unwrap_or(&49);
    let mut class = ClassBuilder::new(SUBJECT, AccessFlags::PUBLIC | AccessFlags::SUPER);
    class.version = Version::new(major, 0);
    class.extends("p/A").field(AccessFlags::empty(), "own", "Lp/A;");

    let mut constructor = CodeBuilder::new();
    constructor.op(Aload0).member(&mut class.pool, Invokespecial, "p/A", "<init>", "()V").op(Return);
    class.method(AccessFlags::PUBLIC, "<init>", "()V", Some(constructor));

    let (mut run, is_constructor) = (CodeBuilder::new(), u.ratio(3, 4) == Ok(false));
    let receiver = is_constructor.then_some(Guess::UnmadeThis);
    let body = Writer::new(u, &mut class.pool, receiver, prints).method(major <= 50);
    if is_constructor {
        run.with_constant(New, class.this_class).op(Iconst0);
        run.member(&mut class.pool, Invokespecial, SUBJECT, "<init>", "(I)V").op(Return);
        class.method(AccessFlags::PUBLIC, "<init>", "(I)V", Some(body));
    } else {
        run = body;
    }
    class.method(AccessFlags::STATIC, "run", "()V", Some(run));
    class.build_in(&Hierarchy::new([], &*WORLD)).map_or_default(|built| built.bytes)
}
