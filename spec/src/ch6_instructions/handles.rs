//! Table 5.4.3.5-A: the bytecode behavior of a method handle, which is that of an instruction after it is linked.

use super::invocation::{self, Linked};
use super::{fields, objects};
use crate::ch2_structure::{Completion, Computational, Detail, Reference, Runtime, Stored, Type, Value};
use crate::ch4_class_file::ReferenceKind::*;
use crate::ch5_linking::initialization::initialize;
use crate::ch5_linking::method_handles::{DirectHandle, Target};
use crate::ch5_linking::{Field, Method, eagerness, subtyping};
use crate::{ChoicePoint, Gap, Question, with_stored_type};

/// A machine that can run a method to its end from outside any instruction.
pub trait MethodRunner: Runtime {
    /// Invokes exactly `method`, and returns the bits of its result.
    fn run_method(&mut self, method: Method, arguments: &[Value]) -> Completion<u64>;
}

/// Invokes `handle` on `arguments` of the types that it declares, and returns the bits of its result.
pub fn invoke_direct_handle(vm: &mut impl MethodRunner, handle: DirectHandle, arguments: &[Value]) -> Completion<u64> {
    let DirectHandle { caller, kind, named, target } = handle;
    let receiver = arguments.first().and_then(|first| first.get::<Reference>()).filter(|_| handle.has_receiver());
    let receiver_class = receiver.and_then(Reference::non_null).map(|object| vm.class_of(object));
    if handle.needs_caller_as_receiver(vm.area())
        && receiver_class.is_some_and(|class| !subtyping::is_value_of(vm.area(), class, caller))
    {
        vm.observe_gap(Gap::UnverifiableReceiver);
    }
    let resolved = match target {
        Target::Field(field) => return access_field(vm, handle, field, receiver, arguments),
        Target::Method(method) => method,
    };
    if handle.has_receiver() {
        vm.require_of(caller, invocation::RECEIVER_IS_NOT_NULL, receiver_class.is_some(), Detail::None)?;
    }
    let (class, linked) = (receiver_class.unwrap_or(named), Linked { named, resolved });
    let selected = match kind {
        InvokeVirtual => invocation::select_virtual(vm, class, resolved)?,
        InvokeSpecial => invocation::select_special(vm, caller, linked)?,
        InvokeInterface => invocation::select_interface(vm, class, linked)?,
        NewInvokeSpecial => return construct_object(vm, linked, arguments),
        _ => initialize(vm, resolved.class).and_then(|()| invocation::invokestatic(vm, resolved))?,
    };
    eagerness::at_invocation(vm, selected)?;
    vm.run_method(selected, arguments)
}

/// Kind 8.
fn construct_object(
    vm: &mut impl MethodRunner,
    Linked { named, resolved }: Linked,
    arguments: &[Value],
) -> Completion<u64> {
    // §5.5 makes the first invocation a reason to initialize, and does not say whether that comes first.
    let is_abstract = vm.area()[named].is_abstract();
    if is_abstract && vm.choose(ChoicePoint::OrderOfChecks, 2) == 1 {
        initialize(vm, named)?;
    }
    vm.require(objects::CLASS_IS_INSTANTIABLE, !is_abstract, Detail::Class(named))?;
    initialize(vm, named)?;
    let object = vm.new_instance(named)?;
    vm.keep(object);
    eagerness::at_invocation(vm, resolved)?;
    vm.run_method(resolved, &[&[object.into()], arguments].concat()).map(|_| object.to_slot())
}

/// Kinds 1 to 4. `object` is none for a static field.
fn access_field(
    vm: &mut impl Runtime,
    handle: DirectHandle,
    field: Field,
    object: Option<Reference>,
    arguments: &[Value],
) -> Completion<u64> {
    if handle.writes_final_field(vm.area()) && vm.choose_reading(Question::FinalFieldHandle, 3) == 1 {
        vm.require(fields::FINAL_WRITTEN_BY_INITIALIZER, false, Detail::Field(handle.caller, field))?;
    }
    match object {
        Some(object) => vm.require(fields::OBJECT_IS_NOT_NULL, !object.is_null(), Detail::None)?,
        None => initialize(vm, field.class)?,
    }
    let stored = arguments.last().filter(|_| matches!(handle.kind, PutField | PutStatic));
    let field_type = Type::of_descriptor(vm.area().field(field).descriptor()).expect("a field descriptor");
    Ok(with_stored_type!(field_type, T => {
        match (object, stored.map(|value| T::narrow(Computational::from_slot(value.bits)))) {
            (Some(object), None) => return Ok(vm.field::<T>(object, vm.instance_place(field)).to_loaded().to_slot()),
            (None, None) => return Ok(vm.static_field::<T>(vm.static_place(field)).to_loaded().to_slot()),
            (Some(object), Some(value)) => vm.set_field(object, vm.instance_place(field), value),
            (None, Some(value)) => vm.set_static_field(vm.static_place(field), value),
        }
        0
    }))
}
