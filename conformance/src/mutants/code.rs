//! Edits inside a `Code` attribute.

use arbitrary::{Error, Result, Unstructured};
use refjvm_spec::ch4_class_file::items::Item;
use refjvm_spec::ch4_class_file::stack_map::{FrameChange, StackMapFrame, StackMapTable, TypeInfo};
use refjvm_spec::ch4_class_file::{Attributes, ClassFile, Code, Handler, Predefined, modified_utf8};
use refjvm_spec::ch7_opcodes::{Form, Instruction, Opcode, instructions};

use super::{edit_bytes, nudge, other_index, pick};

/// Applies `edit` to the code of one of the methods that `suits` accepts.
pub(super) fn edit_method(
    u: &mut Unstructured,
    class: &mut ClassFile,
    suits: impl Fn(&ClassFile, &Code) -> bool,
    edit: impl FnOnce(&mut Unstructured, &ClassFile, &mut Code) -> Result<String>,
) -> Result<String> {
    let bodies = class.methods.iter().enumerate().filter_map(|(index, method)| Some((index, class.code(method)?)));
    let (index, mut code) = pick(u, bodies.filter(|(_, code)| suits(class, code)))?;
    let what = edit(u, class, &mut code)?;
    let info = code.to_bytes().map_err(|_| Error::IncorrectFormat)?;
    let name = modified_utf8::to_str(class.name_and_descriptor(&class.methods[index]).0).into_owned();
    let position = position_of(class, &class.methods[index].attributes, Predefined::Code)?;
    class.methods[index].attributes.to_mut()[position].info = info.into();
    Ok(format!("in method {index} ({name}), {what}"))
}

fn position_of(class: &ClassFile, table: &Attributes, kind: Predefined) -> Result<usize> {
    let name = Some(kind.name().as_bytes());
    table.iter().position(|(index, _)| class.constant_pool.utf8(index) == name).ok_or(Error::EmptyChoose)
}

/// Usually the start of an instruction or the end of the code; sometimes a byte off.
fn some_offset(u: &mut Unstructured, code: &[u8]) -> Result<u16> {
    let starts = instructions(code).flatten().map(|instruction| instruction.offset as u16);
    let offset = pick(u, starts.chain([code.len() as u16]))?;
    if u.int_in_range(0..=5)? == 5 { nudge(u, offset) } else { Ok(offset) }
}

fn some_class(u: &mut Unstructured, class: &ClassFile) -> Result<u16> {
    other_index(u, &class.constant_pool, class.this_class)
}

/// An edit that moves no other instruction.
pub(super) fn instruction(u: &mut Unstructured, class: &ClassFile, code: &mut Code) -> Result<String> {
    let original = code.code.to_vec();
    let all: Vec<Instruction> = instructions(&original).flatten().collect();
    let index = u.choose_index(all.len())?;
    let old = all[index];
    let place = old.offset as usize..old.next_offset() as usize;
    let bytes = code.code.to_mut();
    let what = match u.int_in_range(0..=11)? {
        0..=3 => {
            let length_of = |&opcode: &Opcode| {
                let mut encoded = Vec::new();
                (Instruction::new(opcode).encode(&mut encoded) && opcode != Opcode::Wide).then_some(encoded.len())
            };
            // Opcodes that are close in the table do like things, and so come closer to passing.
            let reach = if u.arbitrary()? { u8::MAX } else { 6 };
            let is_near = |opcode: &&Opcode| (**opcode as u8).abs_diff(old.opcode as u8) <= reach;
            let opcode =
                pick(u, Opcode::ALL.iter().filter(is_near).filter(|opcode| length_of(opcode) == Some(place.len())))?;
            bytes[place.start] = *opcode as u8;
            format!("becomes {opcode}")
        }
        4..=7 => {
            let mut new = old;
            match old.opcode.form() {
                Form::Local | Form::Iinc => new.index = u.int_in_range(0..=code.max_locals)?,
                Form::Branch | Form::WideBranch | Form::Tableswitch | Form::Lookupswitch => {
                    new.target = some_offset(u, &original)?.into();
                }
                Form::Newarray => new.value = u.int_in_range(3..=12)?,
                Form::Invokeinterface | Form::Multianewarray if u.arbitrary()? => {
                    new.value = nudge(u, old.value as u16)?.into()
                }
                Form::NarrowPool | Form::Pool | Form::Invokeinterface | Form::Invokedynamic | Form::Multianewarray => {
                    new.index = other_index(u, &class.constant_pool, old.index)?;
                }
                _ => return Err(Error::EmptyChoose),
            }
            let mut encoded = original[..place.start].to_vec();
            if !new.encode(&mut encoded) || encoded.len() != place.end {
                return Err(Error::IncorrectFormat);
            }
            bytes[..place.end].copy_from_slice(&encoded);
            "gets another operand".into()
        }
        8 => {
            bytes[place].fill(Opcode::Nop as u8);
            "is wiped with nop".into()
        }
        9 => {
            let next = all.get(index + 1).ok_or(Error::EmptyChoose)?;
            bytes[place.start..next.next_offset() as usize].rotate_left(place.len());
            format!("changes places with {}", next.opcode)
        }
        10 => {
            let at = place.start + u.choose_index(place.len())?;
            bytes[at] = u.arbitrary()?;
            format!("gets {:#04x} as its byte {}", bytes[at], at - place.start)
        }
        _ if u.arbitrary()? => {
            bytes.truncate(place.start + u.choose_index(place.len())?);
            "is where the code is cut off".into()
        }
        _ => {
            bytes.extend_from_slice(&original[place]);
            "is repeated at the end".into()
        }
    };
    Ok(format!("{} at {} {what}", old.opcode, old.offset))
}

pub(super) fn limits(u: &mut Unstructured, _: &ClassFile, code: &mut Code) -> Result<String> {
    let (name, limit) = pick(u, [("max_stack", &mut code.max_stack), ("max_locals", &mut code.max_locals)])?;
    let old = std::mem::replace(limit, nudge(u, *limit)?);
    Ok(format!("{name} goes from {old} to {limit}"))
}

pub(super) fn has_frames(class: &ClassFile, code: &Code) -> bool {
    position_of(class, &code.attributes, Predefined::StackMapTable).is_ok()
}

pub(super) fn frames(u: &mut Unstructured, class: &ClassFile, code: &mut Code) -> Result<String> {
    let position = position_of(class, &code.attributes, Predefined::StackMapTable)?;
    let info = code.attributes.to_mut()[position].info.to_mut();
    let mut table = StackMapTable::from_bytes(info).ok_or(Error::IncorrectFormat)?;
    let index = u.choose_index(table.entries.len())?;
    let some_type = |u: &mut Unstructured| {
        use TypeInfo::*;
        Ok(match u.int_in_range(0..=10)? {
            simple @ 0..=6 => [Top, Integer, Float, Long, Double, Null, UninitializedThis][simple],
            7 => Uninitialized(some_offset(u, &code.code)?),
            _ => Object(some_class(u, class)?),
        })
    };
    let frame = &mut table.entries[index];
    let what = match (u.int_in_range(0..=9)?, &mut frame.change) {
        (0..=3, FrameChange::SameLocals1StackItem { stack, .. }) => replace(stack, some_type(u)?),
        (0..=3, FrameChange::Append(locals)) => replace(pick(u, locals)?, some_type(u)?),
        (0..=3, FrameChange::Full { locals, stack }) => {
            replace(pick(u, locals.iter_mut().chain(stack))?, some_type(u)?)
        }
        (4..=5, FrameChange::Full { locals, stack }) => {
            let list = pick(u, [locals, stack])?;
            if u.arbitrary()? {
                list.push(some_type(u)?)
            } else {
                _ = list.pop()
            }
            "a type is added or dropped".into()
        }
        (0..=5, change) => {
            let new = match u.int_in_range(0..=4)? {
                0 => FrameChange::Same { extended: u.arbitrary()? },
                1 => FrameChange::SameLocals1StackItem { extended: u.arbitrary()?, stack: some_type(u)? },
                2 => FrameChange::Chop(u.int_in_range(1..=3)?),
                3 => FrameChange::Append(vec![some_type(u)?]),
                _ => FrameChange::Full { locals: Vec::new(), stack: Vec::new() },
            };
            replace(change, new)
        }
        (6, _) => {
            let delta = nudge(u, frame.offset_delta)?;
            format!("its offset_delta {}", replace(&mut frame.offset_delta, delta))
        }
        (7, _) => {
            let dropped = table.entries.remove(index);
            if let Some(next) = table.entries.get_mut(index) {
                next.offset_delta = next.offset_delta.wrapping_add(dropped.offset_delta).wrapping_add(1);
            }
            "it is dropped".into()
        }
        (8, _) => {
            let offset_delta = u.int_in_range(0..=frame.offset_delta.saturating_sub(1))?;
            frame.offset_delta = frame.offset_delta.wrapping_sub(offset_delta).wrapping_sub(1);
            table.entries.insert(index, StackMapFrame { offset_delta, change: FrameChange::Same { extended: false } });
            "a frame is put before it".into()
        }
        _ => return Ok(format!("in the stack map {}", edit_bytes(u, &class.constant_pool, info)?)),
    };
    *info = table.to_bytes().map_err(|_| Error::IncorrectFormat)?;
    Ok(format!("frame {index}: {what}"))
}

fn replace<T: std::fmt::Debug>(place: &mut T, new: T) -> String {
    let old = std::mem::replace(place, new);
    format!("{old:?} becomes {place:?}")
}

pub(super) fn handlers(u: &mut Unstructured, class: &mut ClassFile) -> Result<String> {
    let adds = u.int_in_range(0..=7)? == 0;
    let suits = |_: &ClassFile, code: &Code| adds || !code.exception_table.is_empty();
    edit_method(u, class, suits, |u, class, code| {
        let mut table: Vec<Handler> = code.exception_table.iter().collect();
        let mut offset = || some_offset(u, &code.code);
        let (first, second, third) = (offset()?, offset()?, offset()?);
        let what = if adds {
            let added =
                Handler { start_pc: first.min(second), end_pc: first.max(second), handler_pc: third, catch_type: 0 };
            table.push(added);
            format!("{added:?} is added")
        } else {
            let index = u.choose_index(table.len())?;
            let mut new = table[index];
            match u.int_in_range(0..=3)? {
                0 => new.start_pc = first,
                1 => new.end_pc = first,
                2 => new.handler_pc = first,
                _ => new.catch_type = some_class(u, class)?,
            }
            replace(&mut table[index], new)
        };
        code.exception_table = table.into_iter().collect();
        Ok(what)
    })
}
