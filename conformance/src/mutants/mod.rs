//! The `mutants` family: real classes with one edit each, to be loaded and linked but never run.

mod code;
mod structure;

use arbitrary::{Error, Result, Unstructured};
use refjvm_spec::ch4_class_file::{ClassFile, Constant, ConstantPool};

/// The part of a class that an edit changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    Code,
    Frames,
    Limits,
    Handlers,
    Flags,
    Pool,
    Names,
    Attributes,
    Version,
}

impl Target {
    pub const ALL: [Target; 9] = {
        use Target::*;
        [Code, Frames, Limits, Handlers, Flags, Pool, Names, Attributes, Version]
    };
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mutant {
    pub bytes: Vec<u8>,
    pub target: Target,
    /// What was changed, for a reader.
    pub edit: String,
}

/// How many edits are tried before one fits the class and changes it.
const ATTEMPTS: usize = 16;

/// `original` with one edit, which may or may not make it invalid. None if `original` is not a class file.
pub fn mutate(u: &mut Unstructured, original: &[u8]) -> Option<Mutant> {
    let class = ClassFile::read(original).ok()?;
    let mut attempt = |fallback: bool| {
        // Code has by far the most rules, so it is drawn three times as often.
        let drawn = Target::ALL[u.int_in_range(0..=Target::ALL.len() + 1).ok()?.saturating_sub(2)];
        let (mut class, target) = (class.clone(), if fallback { Target::Flags } else { drawn });
        let edit = match target {
            Target::Code => code::edit_method(u, &mut class, |_, _| true, code::instruction),
            Target::Frames => code::edit_method(u, &mut class, code::has_frames, code::frames),
            Target::Limits => code::edit_method(u, &mut class, |_, _| true, code::limits),
            Target::Handlers => code::handlers(u, &mut class),
            Target::Flags => structure::flags(u, &mut class),
            Target::Pool => structure::pool(u, &mut class),
            Target::Names => structure::names(u, &mut class),
            Target::Attributes => structure::attributes(u, &mut class),
            Target::Version => structure::version(u, &mut class),
        };
        let (edit, bytes) = (edit.ok()?, class.write().ok()?);
        (bytes != original).then_some(Mutant { bytes, target, edit })
    };
    (1..=ATTEMPTS).find_map(|number| attempt(number == ATTEMPTS))
}

fn pick<T>(u: &mut Unstructured, options: impl IntoIterator<Item = T>) -> Result<T> {
    let mut options: Vec<T> = options.into_iter().collect();
    Ok(options.swap_remove(u.choose_index(options.len())?))
}

/// A number near `value`, or one at an edge.
fn nudge(u: &mut Unstructured, value: u16) -> Result<u16> {
    let near = [-1, 1, -1, 1, -2, 2].map(|step| value.wrapping_add_signed(step));
    pick(u, near.into_iter().chain([0, 255, 256, u16::MAX]))
}

/// Another index: usually of a constant of the same kind, sometimes of any, and sometimes of none.
fn other_index(u: &mut Unstructured, pool: &ConstantPool, index: u16) -> Result<u16> {
    let count = pool.entries.len() as u16;
    let is_like = |constant: &Constant| constant.tag() == pool.get(index).tag();
    match u.int_in_range(0..=7)? {
        0..=4 => pick(u, pool.iter().filter(|(_, constant)| is_like(constant)).map(|(index, _)| index)),
        5..=6 => u.int_in_range(0..=count),
        _ => pick(u, [0, count, u16::MAX]),
    }
}

/// Changes, drops or adds one byte, or changes one two-byte item.
fn edit_bytes(u: &mut Unstructured, pool: &ConstantPool, bytes: &mut Vec<u8>) -> Result<String> {
    let at = u.int_in_range(0..=bytes.len().saturating_sub(1))?;
    let kind = if bytes.len() < 2 { u.int_in_range(3..=5)? } else { u.int_in_range(0..=5)? };
    match kind {
        0..=2 => {
            let at = at.min(bytes.len() - 2) & !1;
            let old = u16::from_be_bytes([bytes[at], bytes[at + 1]]);
            let new = if kind == 0 { nudge(u, old)? } else { other_index(u, pool, old)? };
            bytes[at..at + 2].copy_from_slice(&new.to_be_bytes());
            Ok(format!("the item at byte {at} goes from {old} to {new}"))
        }
        3 => {
            *bytes.get_mut(at).ok_or(Error::EmptyChoose)? = u.arbitrary()?;
            Ok(format!("byte {at} becomes {:#04x}", bytes[at]))
        }
        4 => bytes.pop().map(|_| "the last byte is dropped".into()).ok_or(Error::EmptyChoose),
        _ => {
            bytes.push(0);
            Ok("a byte is added".into())
        }
    }
}
