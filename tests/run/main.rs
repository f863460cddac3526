//! `refjvm run` and the machine behind it.

#[path = "../browser/mod.rs"]
mod browser;
mod contracts;
mod growth;
mod jvm_options;
mod launcher;
mod natives;
mod output_files;
mod rules;
mod traces;
