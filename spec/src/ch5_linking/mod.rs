//! Chapter 5: loading, linking and initializing.
//!
//! The state that the chapter speaks of is the [`MethodArea`]. Everything up to the resolution of methods needs only
//! a [`Linker`], which has no heap and runs no code, so a tool can link classes without a machine.

pub mod access;
pub mod bootstrapping;
pub mod constant_pool;
pub mod constraints;
pub mod derivation;
pub mod dynamic;
pub mod eagerness;
pub mod events;
mod final_methods;
pub mod initialization;
mod lineage;
pub mod linker;
pub mod linking;
pub mod loading;
pub mod lookup;
mod member_index;
pub mod method_area;
pub mod method_handles;
pub mod modules;
pub mod resolution;
pub mod runtime_class;
pub mod selection;
pub mod subtyping;
pub mod termination;

pub use linker::Linker;
pub use method_area::{Class, Field, Loader, Method, MethodArea, Module, Package};
pub use runtime_class::{Component, Declared, ParsedClass, RuntimeClass};
