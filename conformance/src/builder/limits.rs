//! `max_stack` and `max_locals`. They are counted without types, so that ill-typed code gets limits that suffice.

use refjvm_spec::ch4_class_file::stack_map::{FrameChange, TypeInfo};
use refjvm_spec::ch4_class_file::{AccessFlags, Code, ConstantPool, FieldType, Member, MethodDescriptor};
use refjvm_spec::ch7_opcodes::{Instruction, Opcode, decode, instructions};

fn slots(kind: &TypeInfo) -> usize {
    if matches!(kind, TypeInfo::Long | TypeInfo::Double) { 2 } else { 1 }
}

fn clamp(limit: usize) -> u16 {
    limit.try_into().unwrap_or(u16::MAX)
}

pub(super) fn max_locals(pool: &ConstantPool, method: &Member, code: &Code, frames: &[(u32, FrameChange)]) -> u16 {
    let receiver = (!method.access_flags.contains(AccessFlags::STATIC)).then_some(1);
    let descriptor = pool.utf8(method.descriptor_index).and_then(MethodDescriptor::parse);
    let parameters = descriptor.iter().flat_map(|descriptor| descriptor.parameters().map(FieldType::slots));
    let mut locals: Vec<usize> = receiver.into_iter().chain(parameters).collect();
    let mut size: usize = locals.iter().sum();
    let mut max = size;
    for (_, change) in frames {
        let (kept, added) = match change {
            FrameChange::Chop(count) => (locals.len().saturating_sub((*count).into()), &[][..]),
            FrameChange::Append(added) => (locals.len(), &added[..]),
            FrameChange::Full { locals, .. } => (0, &locals[..]),
            _ => continue,
        };
        size = size - locals.drain(kept..).sum::<usize>() + added.iter().map(slots).sum::<usize>();
        locals.extend(added.iter().map(slots));
        max = max.max(size);
    }
    let accesses = instructions(&code.code).flatten().filter(|instruction| instruction.opcode.local_slots() > 0);
    clamp(
        accesses
            .map(|access| usize::from(access.index) + usize::from(access.opcode.local_slots()))
            .fold(max, usize::max),
    )
}

pub(super) fn max_stack(pool: &ConstantPool, code: &Code, frames: &[(u32, FrameChange)]) -> u16 {
    let depth_of = |change: &FrameChange| match change {
        FrameChange::SameLocals1StackItem { stack, .. } => slots(stack),
        FrameChange::Full { stack, .. } => stack.iter().map(slots).sum(),
        _ => 0,
    };
    // Taken from the end: the entry, the handlers, the stated frames, and last whatever none of those reaches.
    let (mut pending, mut dead) =
        (Vec::with_capacity(frames.len() + code.exception_table.len() + 4), instructions(&code.code).flatten());
    pending.extend(frames.iter().map(|(offset, change)| (*offset, depth_of(change))));
    pending.extend(code.exception_table.iter().map(|handler| (handler.handler_pc.into(), 1)));
    pending.push((0, 0));
    let mut seen = vec![false; code.code.len()];
    let (mut max, mut reached) = (0, 0);
    while let Some((offset, before)) = pending
        .pop()
        .or_else(|| (reached != code.code.len()).then(|| dead.next()).flatten().map(|dead| (dead.offset, 0)))
    {
        max = max.max(before);
        let is_new = seen.get_mut(offset as usize).is_some_and(|seen| !std::mem::replace(seen, true));
        let Some(instruction) = is_new.then(|| decode(&code.code, offset).ok()).flatten() else { continue };
        reached += instruction.length as usize;
        let after = before.saturating_add_signed(growth(pool, &instruction));
        if matches!(instruction.opcode, Opcode::Jsr | Opcode::JsrW) {
            pending.push((instruction.next_offset(), before));
        }
        pending.extend(instruction.targets().map(|target| (target, after)));
        pending.extend(instruction.opcode.falls_through().then_some((instruction.next_offset(), after)));
    }
    clamp(max)
}

/// How many slots an instruction adds to the operand stack.
fn growth(pool: &ConstantPool, instruction: &Instruction) -> isize {
    use Opcode::*;
    let descriptor = || {
        let member = pool.member_ref(instruction.index).map(|member| member.descriptor);
        member.or_else(|| Some(pool.dynamic(instruction.index)?.2)).unwrap_or_default()
    };
    let field = || FieldType::parse(descriptor()).map_or(1, FieldType::slots) as isize;
    let call = || {
        let descriptor = MethodDescriptor::parse(descriptor());
        descriptor
            .map_or(0, |call| call.return_type.map_or(0, FieldType::slots) as isize - call.parameter_slots as isize)
    };
    match instruction.opcode {
        Getstatic => field(),
        Putstatic => -field(),
        Getfield => field() - 1,
        Putfield => -field() - 1,
        Invokestatic | Invokedynamic => call(),
        Invokevirtual | Invokespecial | Invokeinterface => call() - 1,
        Multianewarray => 1 - instruction.value as isize,
        load if (Iload..=Aload3).contains(&load) => load.local_slots() as isize,
        store if (Istore..=Astore3).contains(&store) => -(store.local_slots() as isize),
        Lconst0 | Lconst1 | Dconst0 | Dconst1 | Ldc2W | Dup2 | Dup2X1 | Dup2X2 => 2,
        constant if (AconstNull..=LdcW).contains(&constant) => 1,
        Dup | DupX1 | DupX2 | I2l | I2d | F2l | F2d | Jsr | JsrW | New => 1,
        Iaload | Faload | Aaload | Baload | Caload | Saload | Pop | L2i | L2f | D2i | D2f | Fcmpl | Fcmpg => -1,
        Iadd | Isub | Imul | Idiv | Irem | Iand | Ior | Ixor | Fadd | Fsub | Fmul | Fdiv | Frem => -1,
        Ishl | Ishr | Iushr | Lshl | Lshr | Lushr | Monitorenter | Monitorexit | Tableswitch | Lookupswitch => -1,
        Ifeq | Ifne | Iflt | Ifge | Ifgt | Ifle | Ifnull | Ifnonnull => -1,
        Ladd | Lsub | Lmul | Ldiv | Lrem | Land | Lor | Lxor | Dadd | Dsub | Dmul | Ddiv | Drem | Pop2 => -2,
        comparison if (IfIcmpeq..=IfAcmpne).contains(&comparison) => -2,
        Iastore | Fastore | Aastore | Bastore | Castore | Sastore | Lcmp | Dcmpl | Dcmpg => -3,
        Lastore | Dastore => -4,
        _ => 0,
    }
}
