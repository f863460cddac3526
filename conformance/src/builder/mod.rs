//! Building class files, valid or not. The pool, jumps, limits and stack maps are computed unless they are given.
//!
//! ```
//! use refjvm_conformance::builder::{ClassBuilder, CodeBuilder};
//! use refjvm_spec::ch4_class_file::AccessFlags;
//! use refjvm_spec::ch7_opcodes::Opcode;
//!
//! let mut class = ClassBuilder::new("Sign", AccessFlags::PUBLIC);
//! let mut code = CodeBuilder::new();
//! let negative = code.label();
//! code.local(Opcode::Iload, 0).branch(Opcode::Iflt, negative).int(&mut class.pool, 1).op(Opcode::Ireturn);
//! code.bind(negative).int(&mut class.pool, -1).op(Opcode::Ireturn);
//! class.method(AccessFlags::STATIC, "of", "(I)I", Some(code));
//! assert_eq!(class.build()?.name, "Sign");
//! # Ok::<(), refjvm_conformance::builder::BuildError>(())
//! ```

mod class;
mod code;
mod frames;
mod hierarchy;
mod limits;

pub use class::{ClassBuilder, build_all};
pub use code::{CodeBuilder, Label, argument_count};
pub(crate) use frames::frame_offsets;
pub use hierarchy::{Hierarchy, Library, NoLibrary};

/// The bytes of a class, and the name in internal form that its file should have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedClass {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Why a class cannot be written as it was described.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}")]
pub struct BuildError {
    pub problem: String,
    /// The index of the method at fault.
    pub method: Option<usize>,
    /// The offset in its code.
    pub offset: Option<u32>,
}

impl BuildError {
    fn at(offset: Option<u32>, problem: impl ToString) -> BuildError {
        BuildError { problem: problem.to_string(), method: None, offset }
    }
}

impl From<refjvm_spec::ch4_class_file::TooLong> for BuildError {
    fn from(error: refjvm_spec::ch4_class_file::TooLong) -> BuildError {
        BuildError::at(None, error)
    }
}
