//! Chapter 6: what each instruction does, a file for each group of §2.11.
//!
//! An instruction is one function over the smallest of the traits in [`machine`] that it needs. One that names the
//! constant pool has a `link_` function too, whose answer an engine may keep. [`execute`] joins the two for every
//! opcode.

pub mod arithmetic;
pub mod arrays;
pub mod control;
pub mod conversions;
mod dispatch;
pub mod fields;
pub mod handles;
pub mod invocation;
pub mod linking;
pub mod load_store;
pub mod machine;
pub mod objects;
pub mod stack;

pub use dispatch::{Flow, execute, return_type};
pub use machine::{Caller, Frame, Interpreter, Machine, Operands};
