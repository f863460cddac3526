//! §5.4.3, §6.5: linking an instruction, which is resolution and then the instruction's own checks.

use super::{arrays, fields, invocation, objects};
use crate::ch2_structure::{Abrupt, Completion, Runtime};
use crate::ch5_linking::constant_pool::{Resolved, Site, record_instruction_failure};
use crate::ch5_linking::initialization::{Initialization, initialize};
use crate::ch5_linking::{Class, Linker, Method, resolution};
use crate::ch7_opcodes::{Instruction, Opcode};
use crate::{ErrorClass, Question};

/// Links an instruction of `method` that names a class, a field or a method, without executing it.
pub fn link_instruction(vm: &mut impl Linker, method: Method, instruction: &Instruction) -> Completion {
    use Opcode::*;
    let (class, index) = (method.class, instruction.index);
    match instruction.opcode {
        Getstatic => fields::link_getstatic(vm, class, index).map(drop),
        Putstatic => fields::link_putstatic(vm, method, index).map(drop),
        Getfield => fields::link_getfield(vm, class, index).map(drop),
        Putfield => fields::link_putfield(vm, method, index).map(drop),
        Invokevirtual | Invokeinterface => invocation::link_instance_method(vm, class, index).map(drop),
        Invokespecial => invocation::link_invokespecial(vm, class, index).map(drop),
        Invokestatic => invocation::link_invokestatic(vm, class, index).map(drop),
        New => objects::link_new(vm, class, index).map(drop),
        Anewarray => arrays::link_anewarray(vm, class, index).map(drop),
        Checkcast | Instanceof | Multianewarray => resolution::resolve_class(vm, class, index).map(drop),
        _ => Ok(()),
    }
}

/// Runs `link` for an `instruction` of `current` that is being executed. The text has several readings of what else
/// happens if resolution succeeds and the instruction's own checks then fail.
#[inline]
pub fn link_for_execution<V: Runtime, T>(
    vm: &mut V,
    current: Class,
    instruction: &Instruction,
    link: impl FnOnce(&mut V) -> Completion<T>,
) -> Completion<T> {
    let site = Site::Entry(instruction.index);
    let was_resolved = vm.area()[current].constant_pool.contains_key(&site);
    let error = match link(vm) {
        Err(Abrupt::Throw(error)) if vm.is_error(error, ErrorClass::IncompatibleClassChangeError) => error,
        other => return other,
    };
    let class = match vm.area()[current].constant_pool.get(&site) {
        Some(&Resolved::Class(class)) => class,
        Some(Resolved::Field(field)) => field.class,
        Some(Resolved::Method(method)) => method.class,
        _ => return Err(Abrupt::Throw(error)),
    };
    if !was_resolved {
        record_instruction_failure(vm, current, instruction.index, error);
    }
    if matches!(instruction.opcode, Opcode::Getstatic | Opcode::Putstatic | Opcode::Invokestatic | Opcode::New)
        && !matches!(vm.area()[class].initialization, Initialization::Done | Initialization::InProgress(_))
        && vm.choose_reading(Question::InitializationBeforeChecks, 2) == 1
    {
        vm.keep(error);
        initialize(vm, class)?;
    }
    Err(Abrupt::Throw(error))
}
