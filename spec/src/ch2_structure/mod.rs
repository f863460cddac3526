//! Chapter 2: the structure of the Java Virtual Machine.

pub mod completion;
pub mod exceptions;
pub mod monitors;
pub mod runtime;
pub mod special_methods;
pub mod types;
pub mod values;

pub use completion::{Abrupt, Completion, Detail, Enforcer};
pub use runtime::{Runtime, Thread};
pub use types::{Kind, Type};
pub use values::{Boolean, Computational, Reference, ReturnAddress, Stored, Value};
