//! Checks that `dis` then `asm` gives back the same bytes for every class of the inputs.
//!
//! `cargo run --release --example round_trip -- jrt: /usr/share/java`

use std::path::Path;
use std::process::ExitCode;

use rayon::prelude::*;
use refjvm::conformance::text::{assemble, disassemble};
use refjvm::sources::{ClassPath, Entry, Jdk};

fn check(entry: &Entry) -> anyhow::Result<()> {
    let bytes = entry.read()?;
    anyhow::ensure!(assemble(&disassemble(&bytes))?[0].bytes == *bytes, "the bytes differ");
    Ok(())
}

fn main() -> anyhow::Result<ExitCode> {
    let mut classes = ClassPath::new(Jdk::find(None)?.as_ref());
    std::env::args_os().skip(1).try_for_each(|input| classes.add_input(Path::new(&input)))?;
    let entries = classes.entries();
    let fails = |entry: &&Entry| check(entry).inspect_err(|error| println!("{}: {error}", entry.location())).is_err();
    let failures = entries.par_iter().filter(fails).count();
    println!("{} classes, {failures} failures", entries.len());
    Ok(ExitCode::from(u8::from(failures > 0)))
}
