//! The Java Virtual Machine Specification (Java SE 25) as Rust: a module a chapter, a file a section.
//!
//! This crate states the rules and nothing else. It does no I/O, and it reaches class loaders, the heap and
//! threads through traits.

pub mod choice;
pub mod error_class;
pub mod rule;

pub mod ch2_structure;
pub mod ch4_class_file;
pub mod ch5_linking;
pub mod ch6_instructions;
pub mod ch7_opcodes;

pub use choice::{ChoicePoint, Gap, Question};
pub use error_class::ErrorClass;
pub use rule::{AsWritten, Binds, Referee, Rule};
