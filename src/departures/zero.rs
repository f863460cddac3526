//! Departures that only Zero makes, which is HotSpot with a portable interpreter.

use refjvm_spec::ch4_class_file::{AccessFlags, ReferenceKind};
use refjvm_spec::ch5_linking::Loader;
use refjvm_spec::ch6_instructions::invocation;
use refjvm_spec::ch7_opcodes::Opcode;

use super::{Deviation, History, Occasion, Situation};

super::departures! {
    "zero-abstract-crash": WrongResult (Duty::NO_CRASH), in 17..=17;
        "departures/zero-abstract-crash.j", "Crashes if a handle, or at times invokevirtual, selects an abstract method.",
        crash_on_abstract_method;
    "zero-handle-null-receiver": WrongResult invocation::RECEIVER_IS_NOT_NULL, in 17..=17;
        "departures/zero-handle-null-receiver.j", "Runs the method of a handle on a null receiver if no selection is needed.",
        invoke_on_null;
    "zero-return-skips-handler": WrongResult (Duty::HANDLER), in 17..=17;
        "departures/zero-return-skips-handler.j", "Throws to the caller when a return breaks structured locking, past a handler that covers the return.",
        skip_handlers_of_return;
}

fn crash_on_abstract_method(at: &Situation, _: &History) -> Option<Deviation> {
    let is_affected = at.get_invoked_handle().is_some() || at.get_opcode() == Some(Opcode::Invokevirtual);
    at.get_call().filter(|call| is_affected && call.selects_no_body()).map(|_| Deviation::Crash("assembler_zero.cpp"))
}

fn invoke_on_null(at: &Situation, _: &History) -> Option<Deviation> {
    at.get_violation(invocation::RECEIVER_IS_NOT_NULL)?;
    let handle = at.get_invoked_handle()?;
    let flags = handle.target.get_flags(at.area, handle.named);
    let is_fixed = handle.kind == ReferenceKind::InvokeSpecial
        || flags.intersects(AccessFlags::PRIVATE | AccessFlags::FINAL)
        || at.area[handle.target.get_declaring_class()].flags.contains(AccessFlags::FINAL);
    // The reference cannot lock null, or run its own library on it.
    let is_case_method = at.area[handle.target.get_declaring_class()].loader != Loader::BOOTSTRAP;
    (is_fixed && is_case_method && !flags.contains(AccessFlags::SYNCHRONIZED)).then_some(Deviation::Skip)
}

fn skip_handlers_of_return(at: &Situation, history: &History) -> Option<Deviation> {
    let is_at_return = matches!(at.occasion, Occasion::HandlerSearch) && at.get_opcode()?.is_return();
    (is_at_return && history.has_unbalanced_return).then_some(Deviation::Skip)
}
