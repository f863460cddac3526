//! The embedded core's `java.lang.invoke`: direct method handles, invoked by carrying out their bytecode behavior.

use refjvm_spec::ErrorClass;
use refjvm_spec::ch2_structure::{Computational, Type};
use refjvm_spec::ch4_class_file::MethodDescriptor;
use refjvm_spec::ch5_linking::bootstrapping::convert_object;
use refjvm_spec::ch5_linking::dynamic::{Bootstrap, Invoker, method_type_object};
use refjvm_spec::ch5_linking::method_handles::{DirectHandle, MethodType};
use refjvm_spec::ch5_linking::{Class, Method};

use crate::natives::prelude::*;

const HANDLE: &str = "java/lang/invoke/MethodHandle";
const OBJECT: &str = "Ljava/lang/Object;";

pub fn register(registry: &mut Registry) {
    registry.class("java/lang/invoke/MethodType").add("toMethodDescriptorString", |vm: &mut Vm, this: Reference| {
        vm.string(&String::from_utf8_lossy(&descriptor(vm, this)))
    });
    registry
        .class(HANDLE)
        .any_descriptor("callExact", |vm| call_polymorphic(vm, true))
        .any_descriptor("callAdapted", |vm| call_polymorphic(vm, false))
        .any_descriptor("callTarget", |vm| {
            let (arguments, site) = arguments_and_appendix(vm);
            vm.invoke_handle_record(vm.get(site, "target"), &arguments).map(Computational::to_slot)
        });
}

/// What the running native was given, all of it references.
fn arguments_and_appendix(vm: &Vm) -> (Vec<Reference>, Reference) {
    let frame = vm.frame();
    let slots = &vm.stack.slots[frame.base as usize..][..frame.routine.arguments.len()];
    let mut arguments: Vec<_> = slots.iter().map(|&slot| Reference::from_slot(slot)).collect();
    let appendix = arguments.pop().unwrap_or_default();
    (arguments, appendix)
}

fn call_polymorphic(vm: &mut Vm, is_exact: bool) -> Completion<u64> {
    let (arguments, wanted) = arguments_and_appendix(vm);
    let (handle, arguments) = (arguments[0], &arguments[1..]);
    let own = vm.get(handle, "type");
    if is_exact && !is_same_type(vm, own, wanted) {
        return Err(vm.throw_bare(ErrorClass::WrongMethodTypeException.internal_name()));
    }
    let is_of_references = parameters(vm, own).into_iter().all(|mirror| vm.class_of_mirror(mirror).is_some());
    if !is_exact && (!is_of_references || vm.is_variable_arity(vm.read_handle_record(handle))) {
        return Err(vm.core_lacks("MethodHandle.asType"));
    }
    let result = vm.invoke_handle_record(handle, arguments)?;
    match vm.mirrored(vm.get(wanted, "rtype")) {
        Some(wanted) => convert_object(vm, result, wanted).map(|value| value.bits),
        None => Ok(0),
    }
}

fn parameters(vm: &Vm, method_type: Reference) -> Vec<Reference> {
    vm.components(vm.get(method_type, "ptypes"))
}

pub fn is_same_type(vm: &Vm, one: Reference, other: Reference) -> bool {
    parameters(vm, one) == parameters(vm, other) && vm.get::<Reference>(one, "rtype") == vm.get(other, "rtype")
}

fn descriptor(vm: &Vm, method_type: Reference) -> Vec<u8> {
    let of = |mirror| vm.descriptor_of(vm.mirrored(mirror));
    [
        &b"("[..],
        &parameters(vm, method_type).into_iter().flat_map(of).collect::<Vec<_>>(),
        b")",
        &of(vm.get(method_type, "rtype")),
    ]
    .concat()
}

fn new_object(vm: &mut Vm, class: &str, fields: &[(&'static str, Reference)]) -> Completion<Reference> {
    let object = vm.initialized_class(class).and_then(|class| vm.instance(class))?;
    fields.iter().for_each(|&(name, value)| vm.set(object, name, value));
    Ok(object)
}

pub fn new_method_type(vm: &mut Vm, resolved: &MethodType) -> Completion<Reference> {
    let (result, parameters) =
        (vm.type_mirror(resolved.result)?, vm.mirror_array(resolved.parameters.iter().copied())?);
    new_object(vm, "java/lang/invoke/MethodType", &[("rtype", result), ("ptypes", parameters)])
}

pub fn new_method_handle(vm: &mut Vm, handle: DirectHandle, handle_type: &MethodType) -> Completion<Reference> {
    if vm.area.is_bootstrap_class(handle.target.get_declaring_class(), HANDLE.as_bytes()) {
        return Err(vm.core_lacks("handles to the methods of MethodHandle"));
    }
    let class = vm.initialized_class(HANDLE)?;
    vm.create_handle_record(class, handle, handle_type)
}

/// `invokeWithArguments` of a bootstrap method.
pub fn invoke_bootstrap_method(vm: &mut Vm, bootstrap: &Bootstrap) -> Completion<Reference> {
    let caller = vm.mirror(bootstrap.caller)?;
    let lookup = new_object(vm, "java/lang/invoke/MethodHandles$Lookup", &[("lookupClass", caller)])?;
    let mut arguments = [&[lookup, bootstrap.name, bootstrap.type_object], &bootstrap.arguments[..]].concat();
    let types = parameters(vm, vm.get(bootstrap.handle, "type"));
    if let Some((&last, fixed)) = types.split_last().filter(|(_, fixed)| {
        fixed.len() <= arguments.len() && vm.is_variable_arity(vm.read_handle_record(bootstrap.handle))
    }) {
        if vm.descriptor_of(vm.mirrored(last)) != format!("[{OBJECT}").as_bytes() {
            return Err(vm.core_lacks("variable arity other than Object..."));
        }
        let rest = vm.reference_array("java/lang/Object", &arguments.split_off(fixed.len()))?;
        arguments.push(rest);
    }
    vm.invoke_handle_record(bootstrap.handle, &arguments)
}

pub fn link_call_site(vm: &mut Vm, site: Reference, method_type: Reference) -> Completion<Invoker> {
    let descriptor = descriptor(vm, method_type);
    invoker(vm, "callTarget", &descriptor, 0, site)
}

pub fn polymorphic_invoker(vm: &mut Vm, caller: Class, method: Method, descriptor: &[u8]) -> Completion<Invoker> {
    let name = if vm.area.method(method).name() == b"invokeExact" { "callExact" } else { "callAdapted" };
    let wanted = method_type_object(vm, caller, descriptor)?;
    invoker(vm, name, descriptor, 1, wanted)
}

/// The native called `name` that takes so many receivers, the arguments of `descriptor` and the appendix.
fn invoker(vm: &mut Vm, name: &str, descriptor: &[u8], receivers: usize, appendix: Reference) -> Completion<Invoker> {
    let parsed = MethodDescriptor::of(descriptor).expect("a method descriptor");
    let is_of_references = parsed.parameters().chain(parsed.return_type).all(|each| Type::of(each) == Type::Reference);
    let shape = format!("({}){OBJECT}", OBJECT.repeat(receivers + parsed.parameters().count() + 1));
    let class = vm.initialized_class(HANDLE)?;
    let method = vm.area.declared_method(class, name.as_bytes(), shape.as_bytes());
    // An `invokedynamic` would be left with the invoker's result.
    let method = method.filter(|_| is_of_references && (receivers == 1 || parsed.return_type.is_some()));
    let method = method.ok_or_else(|| {
        vm.core_lacks(format_args!("method handle calls of the type {}", String::from_utf8_lossy(descriptor)))
    })?;
    Ok(Invoker { method, appendix })
}
