//! A reference Java Virtual Machine: the machine that the rules of [`spec`] run on.
//!
#![doc = include_str!("../docs/library.md")]

pub mod book;
pub mod cases;
pub mod departures;
pub mod explain;
pub mod laws;
pub mod machine;
mod natives;
pub mod oracle;
pub mod sources;
pub mod trace;
pub mod verify;

pub use refjvm_conformance as conformance;
pub use refjvm_spec as spec;
