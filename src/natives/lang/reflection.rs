//! Reflective invocation, and finding a method's caller.

use refjvm_spec::ch2_structure::{Computational, Kind, Type, Value};
use refjvm_spec::ch4_class_file::AccessFlags;
use refjvm_spec::ch5_linking::initialization::initialize;
use refjvm_spec::ch5_linking::{Class, Component, access};
use refjvm_spec::ch6_instructions::invocation::{self, Linked};

use super::members::method_of;
use super::{ILLEGAL_ARGUMENT, class_in};
use crate::machine::stack::Frame;
use crate::machine::throwing::thrown;
use crate::natives::prelude::*;

pub fn register(registry: &mut Registry) {
    registry.class("jdk/internal/reflect/Reflection").add("getCallerClass", caller_class).add(
        "areNestMates",
        |vm: &mut Vm, one: Reference, other: Reference| {
            let (one, other) = (class_in(vm, one)?, class_in(vm, other)?);
            access::are_nestmates(vm, one, other)
        },
    );
    for class in [
        "jdk/internal/reflect/NativeMethodAccessorImpl",
        "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor",
    ] {
        registry.class(class).add("invoke0", invoke);
    }
    for class in [
        "jdk/internal/reflect/NativeConstructorAccessorImpl",
        "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor",
    ] {
        registry.class(class).add("newInstance0", new_instance);
    }
}

/// Whether the class is part of how `Method.invoke` works.
pub fn is_accessor(vm: &Vm, class: Class) -> bool {
    vm.area
        .class_chain(class)
        .any(|class| vm.area.is_bootstrap_class(class, b"jdk/internal/reflect/MethodAccessorImpl"))
}

/// Whether the frame only carries a reflective or method handle call, and so is nobody's caller.
pub fn is_plumbing(vm: &Vm, frame: &Frame) -> bool {
    let method = frame.routine.method;
    vm.area.is_bootstrap_class(method.class, b"java/lang/reflect/Method") && vm.area.method(method).name() == b"invoke"
        || is_accessor(vm, method.class)
        || frame.routine.is_hidden && vm.has_annotation(method, "Ljava/lang/invoke/LambdaForm$Compiled;")
}

fn caller_class(vm: &mut Vm) -> Completion<Option<Reference>> {
    // The first two frames are this native's and that of the method that asks.
    let caller = vm.stack.frames.iter().rev().skip(2).find(|frame| !is_plumbing(vm, frame));
    caller.map(|frame| frame.routine.method.class).map(|class| vm.mirror(class)).transpose()
}

/// JLS §5.1.2: the value in `bits`, of type `from`, widened to `to`; none if that is no widening.
pub fn widen(from: Type, bits: u64, to: Type) -> Option<Value> {
    use Type::*;
    let integer = if from == Long { bits as i64 } else { i32::from_slot(bits).into() };
    Some(match (from, to) {
        _ if from == to => Value { kind: to.kind(), bits },
        (Byte, Short) | (Byte | Short | Char, Int) => (integer as i32).into(),
        (Byte | Short | Char | Int, Long) => integer.into(),
        (Byte | Short | Char | Int | Long, Float) => (integer as f32).into(),
        (Byte | Short | Char | Int | Long, Double) => (integer as f64).into(),
        (Float, Double) => f64::from(f32::from_slot(bits)).into(),
        _ => return None,
    })
}

/// An object as a value of type `target`, unboxed and widened if that is primitive.
pub fn convert(vm: &mut Vm, object: Reference, target: Component) -> Option<Value> {
    match target {
        Component::Class(class) => (object.is_null() || vm.conforms(vm.class_of(object), class)).then(|| object.into()),
        Component::Primitive(to) => vm.unboxed(object.non_null()?).and_then(|(from, bits)| widen(from, bits, to)),
    }
}

fn converted_arguments(vm: &mut Vm, executable: Reference, given: Option<Reference>) -> Completion<Vec<Value>> {
    let parameters: Vec<Reference> = vm.components(vm.get(executable, "parameterTypes"));
    let given: Vec<Reference> = given.map_or_default(|given| vm.components(given));
    if given.len() != parameters.len() {
        let counts = if vm.release() >= 21 {
            format!(": {} expected: {}", given.len(), parameters.len())
        } else {
            String::new()
        };
        return Err(vm.throw(ILLEGAL_ARGUMENT, format!("wrong number of arguments{counts}")));
    }
    let convert_argument = |(object, parameter): (Reference, Reference)| {
        let value = vm.mirrored(parameter).and_then(|target| convert(vm, object, target));
        value.ok_or_else(|| {
            if object.is_null() {
                vm.throw_bare(ILLEGAL_ARGUMENT)
            } else {
                vm.throw(ILLEGAL_ARGUMENT, "argument type mismatch")
            }
        })
    };
    given.into_iter().zip(parameters).map(convert_argument).collect()
}

/// Wraps what the invoked method threw.
fn as_target<T>(vm: &mut Vm, outcome: Completion<T>) -> Completion<T> {
    outcome.map_err(|abrupt| match abrupt {
        Abrupt::Throw(target) => thrown(vm.construct(
            "java/lang/reflect/InvocationTargetException",
            "(Ljava/lang/Throwable;)V",
            &[target.into()],
        )),
        Abrupt::Halt => abrupt,
    })
}

fn invoke(
    vm: &mut Vm,
    reflected: Reference,
    receiver: Option<Reference>,
    given: Option<Reference>,
) -> Completion<Reference> {
    let resolved = method_of(vm, reflected);
    initialize(vm, resolved.class)?;
    let receiver = match receiver {
        _ if vm.area.method(resolved).is_static() => None,
        None => return Err(vm.throw_bare("java/lang/NullPointerException")),
        Some(receiver) if vm.conforms(vm.class_of(receiver), resolved.class) => Some(receiver),
        Some(_) => return Err(vm.throw(ILLEGAL_ARGUMENT, "object is not an instance of declaring class")),
    };
    let arguments: Vec<_> =
        receiver.map(Value::from).into_iter().chain(converted_arguments(vm, reflected, given)?).collect();
    let is_signature_polymorphic = vm.area.method(resolved).is(AccessFlags::NATIVE)
        && [&b"java/lang/invoke/MethodHandle"[..], b"java/lang/invoke/VarHandle"]
            .iter()
            .any(|name| vm.area.is_bootstrap_class(resolved.class, name));
    let selected = match receiver.map(|receiver| vm.class_of(receiver)) {
        _ if is_signature_polymorphic => {
            let message = format!(
                "cannot reflectively invoke {}",
                vm.class_name(resolved.class).trim_start_matches("java.lang.invoke.")
            );
            Err(vm.throw("java/lang/UnsupportedOperationException", message))
        }
        None => invocation::invokestatic(vm, resolved),
        Some(class) if vm.area[resolved.class].is_interface() => {
            invocation::select_interface(vm, class, Linked { named: resolved.class, resolved })
        }
        Some(class) => invocation::select_virtual(vm, class, resolved),
    };
    let selected = as_target(vm, selected)?;
    let outcome = vm.call(selected, &arguments);
    match (as_target(vm, outcome)?, vm.routine(selected).result) {
        (_, None) => Ok(Reference::NULL),
        (bits, Some(result)) if result.kind() == Kind::Reference => Ok(Reference::from_slot(bits)),
        (bits, Some(primitive)) => vm.boxed(primitive, bits),
    }
}

fn new_instance(vm: &mut Vm, reflected: Reference, given: Option<Reference>) -> Completion<Reference> {
    let constructor = method_of(vm, reflected);
    let object = allocate_instance(vm, constructor.class)?;
    let arguments = [vec![object.into()], converted_arguments(vm, reflected, given)?].concat();
    let outcome = vm.call(constructor, &arguments);
    as_target(vm, outcome).map(|_| object)
}

/// An instance for code that is not bound by `new`, with its class initialized.
pub fn allocate_instance(vm: &mut Vm, class: Class) -> Completion<Reference> {
    if vm.area[class].is_abstract() || vm.area[class].is_interface() {
        return Err(vm.throw("java/lang/InstantiationException", vm.class_name(class)));
    }
    if vm.area.is_bootstrap_class(class, b"java/lang/Class") {
        return Err(vm.throw("java/lang/IllegalAccessException", "java.lang.Class"));
    }
    initialize(vm, class)?;
    vm.instance(class)
}
