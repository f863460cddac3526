//! Edits to a class's flags, constants, names, attributes and version.

use arbitrary::{Error, Result, Unstructured};
use refjvm_spec::ch4_class_file::{
    AccessFlags, Attribute, ClassFile, Constant, ConstantPool, Predefined, Version, modified_utf8,
};

use super::{code, edit_bytes, nudge, other_index, pick};

pub(super) fn flags(u: &mut Unstructured, class: &mut ClassFile) -> Result<String> {
    let bit = 1 << u.int_in_range(0..=15)?;
    let (kind, members) =
        pick(u, [("the class", &mut [][..]), ("field", &mut class.fields), ("method", &mut class.methods)])?;
    let (owner, flags) = match u.choose_index(members.len()) {
        Ok(index) => (format!("{kind} {index}"), &mut members[index].access_flags),
        Err(_) => ("the class".into(), &mut class.access_flags),
    };
    flags.toggle(AccessFlags::from_bits_retain(bit));
    Ok(format!("flag {bit:#06x} of {owner} is flipped"))
}

pub(super) fn version(u: &mut Unstructured, class: &mut ClassFile) -> Result<String> {
    let old = class.version;
    class.version = match u.int_in_range(0..=7)? {
        0..=3 => Version::new(u.int_in_range(Version::OLDEST_MAJOR..=50)?, 0),
        4..=6 => Version::new(u.int_in_range(Version::OLDEST_MAJOR - 1..=Version::LATEST.major + 1)?, 0),
        _ => Version::new(
            u.int_in_range(Version::OLDEST_MAJOR..=Version::LATEST.major)?,
            pick(u, [1, 3, Version::PREVIEW_MINOR])?,
        ),
    };
    Ok(format!("the version goes from {old} to {}", class.version))
}

pub(super) fn pool(u: &mut Unstructured, class: &mut ClassFile) -> Result<String> {
    let pool = &class.constant_pool;
    if u.int_in_range(0..=5)? == 0 {
        let header = [("this_class", &mut class.this_class), ("super_class", &mut class.super_class)];
        let (name, index) =
            pick(u, header.into_iter().chain(class.interfaces.iter_mut().map(|index| ("an interface", index))))?;
        *index = other_index(u, pool, *index)?;
        return Ok(format!("{name} becomes #{index}"));
    }
    let (index, old) = pick(u, pool.iter().filter(|(_, constant)| !matches!(constant, Constant::Utf8(_))))?;
    let mut bytes = Vec::new();
    old.write(&mut bytes).map_err(|_| Error::IncorrectFormat)?;
    let length = bytes.len();
    match (u.int_in_range(0..=3)?, &mut bytes[..]) {
        (0, [tag, ..]) => *tag = u.int_in_range(3..=20)?,
        (1, [_, reference_kind, _, _]) => *reference_kind = u.int_in_range(0..=10)?,
        (_, bytes) => {
            let at = length - 2 * u.int_in_range(1..=(length - 1) / 2)?;
            let new = other_index(u, pool, u16::from_be_bytes([bytes[at], bytes[at + 1]]))?;
            bytes[at..at + 2].copy_from_slice(&new.to_be_bytes());
        }
    }
    let mut rest = &bytes[..];
    let new =
        Constant::read(&mut rest, index).ok().filter(|_| rest.is_empty()).ok_or(Error::IncorrectFormat)?.into_owned();
    let what = format!("#{index} goes from {old:?} to {new:?}");
    class.constant_pool.entries[usize::from(index)] = new;
    Ok(what)
}

/// What means something in a name or a descriptor, and what is not modified UTF-8.
const PIECES: [&[u8]; 22] = [
    b";",
    b"/",
    b".",
    b"[",
    b"<",
    b">",
    b"(",
    b")",
    b"L",
    b"V",
    b"I",
    b"J",
    b"Z",
    b"D",
    b"-",
    b" ",
    b"1",
    "\u{e9}".as_bytes(),
    b"\xc0\x80",
    b"\xc1\x81",
    b"\0",
    b"\xf0",
];
const WHOLE_NAMES: [&str; 8] = ["", "<init>", "<clinit>", "()V", "I", "[I", "java/lang/Object", "java/lang/String"];

pub(super) fn names(u: &mut Unstructured, class: &mut ClassFile) -> Result<String> {
    if u.int_in_range(0..=3)? == 0 {
        let (kind, members) = pick(u, [("field", &mut class.fields), ("method", &mut class.methods)])?;
        let (index, other) = (u.choose_index(members.len())?, u.choose(members)?.clone());
        let what = match u.int_in_range(0..=4)? {
            0 => {
                members.push(members[index].clone());
                "is declared twice"
            }
            1..=2 => {
                members[index].name_index = other.name_index;
                "takes another's name"
            }
            _ => {
                members[index].descriptor_index = other.descriptor_index;
                "takes another's descriptor"
            }
        };
        return Ok(format!("{kind} {index} {what}"));
    }
    let texts = class.constant_pool.entries.iter_mut().enumerate().filter_map(|(index, constant)| match constant {
        Constant::Utf8(text) => Some((index, text)),
        _ => None,
    });
    let (index, text) = pick(u, texts)?;
    let shown = |bytes: &[u8]| modified_utf8::to_str(bytes).chars().take(100).collect::<String>();
    let (old, text) = (shown(text), text.to_mut());
    let anywhere = u.int_in_range(0..=text.len())?;
    let at = pick(u, [anywhere, anywhere, 0, text.len().saturating_sub(1), text.len()])?;
    let one_byte = at..text.len().min(at + 1);
    match u.int_in_range(0..=5)? {
        0..=1 => _ = text.splice(at..at, pick(u, PIECES)?.iter().copied()),
        2..=3 => _ = text.splice(one_byte, pick(u, PIECES)?.iter().copied()),
        4 => _ = text.drain(one_byte),
        _ => *text = pick(u, WHOLE_NAMES)?.into(),
    }
    Ok(format!("#{index} goes from {old:?} to {:?}", shown(text)))
}

pub(super) fn attributes(u: &mut Unstructured, class: &mut ClassFile) -> Result<String> {
    let kind = u.choose(Predefined::ALL)?;
    let new_name = (u.int_in_range(0..=4)? == 4).then(|| {
        class.constant_pool.entries.push(Constant::Utf8(kind.name().as_bytes().into()));
        (class.constant_pool.entries.len() - 1) as u16
    });
    let ClassFile { constant_pool, fields, methods, attributes, .. } = class;
    let (owner, table) = match u.int_in_range(0..=5)? {
        0..=1 => ("the class".into(), attributes),
        owner @ 2..=3 => {
            let (kind, members) = if owner == 2 { ("field", fields) } else { ("method", methods) };
            let (index, member) =
                pick(u, members.iter_mut().enumerate().filter(|(_, member)| !member.attributes.is_empty()))?;
            (format!("{kind} {index}"), &mut member.attributes)
        }
        _ => {
            let edit = |u: &mut Unstructured, class: &ClassFile, code: &mut refjvm_spec::ch4_class_file::Code| {
                edit_table(u, &class.constant_pool, code.attributes.to_mut(), new_name)
            };
            return code::edit_method(u, class, |_, code| !code.attributes.is_empty(), edit);
        }
    };
    Ok(format!("in {owner}, {}", edit_table(u, constant_pool, table.to_mut(), new_name)?))
}

fn edit_table(
    u: &mut Unstructured,
    pool: &ConstantPool,
    table: &mut Vec<Attribute>,
    new_name: Option<u16>,
) -> Result<String> {
    let index = u.choose_index(table.len())?;
    let name_of = |index| modified_utf8::to_str(pool.utf8(index).unwrap_or_default());
    let name = name_of(table[index].name_index);
    Ok(match (new_name, u.int_in_range(0..=7)?) {
        (Some(new_name), _) => {
            table[index].name_index = new_name;
            format!("{name} is renamed {}", name_of(new_name))
        }
        (_, 0) => {
            table.remove(index);
            format!("{name} is dropped")
        }
        (_, 1) => {
            table.push(table[index].clone());
            format!("{name} is given twice")
        }
        (_, 2) => {
            let old = table[index].name_index;
            table[index].name_index = if u.arbitrary()? { nudge(u, old)? } else { other_index(u, pool, old)? };
            format!("{name} gets the name #{}", table[index].name_index)
        }
        _ => format!("in {name} {}", edit_bytes(u, pool, table[index].info.to_mut())?),
    })
}
