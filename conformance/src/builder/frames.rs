//! Stack maps, stated or computed.

use std::collections::BTreeSet;

use refjvm_spec::ch4_class_file::stack_map::{FrameChange, StackMapFrame, StackMapTable};
use refjvm_spec::ch4_class_file::verification::{WITHIN_LIMITS, WORK_LIMIT, infer_stack_map};
use refjvm_spec::ch4_class_file::{ClassFile, Code, PoolBuilder, Predefined};
use refjvm_spec::ch7_opcodes::{Opcode, instructions};

use super::{BuildError, Hierarchy};

#[derive(Clone, Debug, Default)]
pub(super) struct StackMap {
    /// Each frame with its offset. None asks for them to be computed.
    pub stated: Option<Vec<(u32, FrameChange)>>,
    /// Its index among the code's attributes, if it is not the last.
    pub position: Option<usize>,
}

/// The offsets at which a stack map is computed: each instruction that is jumped to or follows a jump. There are none
/// if the class file is too old for one, or if no stack map could describe the code.
pub fn frame_offsets(class: &ClassFile, code: &Code) -> BTreeSet<u32> {
    let mut offsets: BTreeSet<u32> = code.exception_table.iter().map(|handler| handler.handler_pc.into()).collect();
    for instruction in instructions(&code.code) {
        match instruction {
            Ok(instruction) if !matches!(instruction.opcode, Opcode::Jsr | Opcode::JsrW | Opcode::Ret) => {
                offsets.extend(instruction.targets());
                offsets.extend((!instruction.opcode.falls_through()).then_some(instruction.next_offset()));
            }
            _ => return BTreeSet::new(),
        }
    }
    if offsets.first().is_none_or(|&first| first as usize >= code.code.len())
        || class.version.major < Predefined::StackMapTable.since()
    {
        return BTreeSet::new();
    }
    instructions(&code.code)
        .flatten()
        .map(|instruction| instruction.offset)
        .filter(|offset| offsets.contains(offset))
        .collect()
}

pub(super) fn add_stack_map(
    class: &mut ClassFile<'static>,
    method: usize,
    code: &mut Code,
    stack_map: StackMap,
    pool: &mut PoolBuilder<'static>,
    hierarchy: &Hierarchy,
) -> Result<(), BuildError> {
    let name = Predefined::StackMapTable.name();
    let has_one = code.attributes.iter().any(|(index, _)| pool.pool().utf8(index) == Some(name.as_ref()));
    let frames = match stack_map.stated {
        Some(frames) => frames,
        None if has_one => Vec::new(),
        None => compute(class, method, code, pool, hierarchy)?,
    };
    let mut table = StackMapTable::default();
    let mut next_free = 0;
    for (offset, change) in frames {
        let offset_delta = offset.checked_sub(next_free).and_then(|delta| delta.try_into().ok());
        let problem = "each frame must lie 1 to 65536 bytes after the one before it";
        table
            .entries
            .push(StackMapFrame { offset_delta: offset_delta.ok_or(BuildError::at(Some(offset), problem))?, change });
        next_free = offset + 1;
    }
    if !table.entries.is_empty() {
        let position = stack_map.position.unwrap_or(usize::MAX).min(code.attributes.to_mut().len());
        code.attributes.to_mut().insert(position, pool.attribute(&table)?);
    }
    Ok(())
}

/// Code that breaks a rule gets inference's best guess, so that the verifier finds that fault and not a missing frame.
fn compute(
    class: &mut ClassFile<'static>,
    method: usize,
    code: &Code,
    pool: &mut PoolBuilder<'static>,
    hierarchy: &Hierarchy,
) -> Result<Vec<(u32, FrameChange)>, BuildError> {
    let Some(&first) = frame_offsets(class, code).first() else { return Ok(Vec::new()) };
    // Most classes need no frames, and so no copy of the pool.
    if class.constant_pool.iter().next().is_none() {
        class.constant_pool = pool.pool().clone();
    }
    let unlimited = Code { max_stack: u16::MAX, max_locals: u16::MAX, attributes: Default::default(), ..code.clone() };
    let attributes = std::mem::replace(&mut class.methods[method].attributes, vec![pool.attribute(&unlimited)?].into());
    let inferred = infer_stack_map(class, method, &mut hierarchy.environment(class), pool);
    class.methods[method].attributes = attributes;
    let reason = match inferred {
        Some(Ok(frames)) if !frames.is_empty() => return Ok(frames),
        Some(Err(faults)) if faults.violations.iter().any(|violation| violation.rule == WITHIN_LIMITS) => {
            format!(", which takes more than the limit of {WORK_LIMIT} steps")
        }
        _ => String::new(),
    };
    let problem =
        format!("no stack map can be computed for this code{reason}; state one with `.stack`, or say `.stack none`");
    Err(BuildError::at(Some(first), problem))
}
