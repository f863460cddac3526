//! §5.4.3.6, the second and third tasks: invoking a bootstrap method, and validating its result.

use super::dynamic::{Bootstrap, Invoker};
use super::{Component, subtyping};
use crate::ErrorClass;
use crate::ch2_structure::{Abrupt, Completion, Computational, Reference, Runtime, Type, Value};

/// What these tasks use of the class library (§2.12).
pub trait BootstrapLibrary: Runtime {
    /// The second task: `invokeWithArguments` of the handle, on a `Lookup`, the name, the type and the static arguments.
    fn invoke_bootstrap_method(&mut self, bootstrap: &Bootstrap) -> Completion<Reference>;
    /// The type that a `Class` object represents.
    fn get_represented_type(&self, class_object: Reference) -> Component;
    /// The type and the value in a wrapper such as an `Integer`; none for any other object.
    fn unbox_value(&self, object: Reference) -> Option<(Type, Value)>;
    /// Whether `object` is a `CallSite` whose type equals `method_type`; none if it is not a `CallSite`.
    fn has_call_site_type(&mut self, object: Reference, method_type: Reference) -> Completion<Option<bool>>;
    /// The way to invoke the current target of `call_site`, whose type is `method_type`.
    fn link_call_site(&mut self, call_site: Reference, method_type: Reference) -> Completion<Invoker>;
    /// Throws a new `class`, as a method of the library would.
    fn throw_exception(&mut self, class: ErrorClass) -> Abrupt;
}

/// The value of a dynamically-computed constant. The caller wraps an exception in a `BootstrapMethodError`.
pub fn compute_constant(vm: &mut impl BootstrapLibrary, bootstrap: &Bootstrap) -> Completion<Value> {
    let o = vm.invoke_bootstrap_method(bootstrap)?;
    convert_object(vm, o, vm.get_represented_type(bootstrap.type_object))
}

/// The link to a dynamically-computed call site. The caller wraps an exception in a `BootstrapMethodError`.
pub fn compute_call_site(vm: &mut impl BootstrapLibrary, bootstrap: &Bootstrap) -> Completion<Invoker> {
    let o = vm.invoke_bootstrap_method(bootstrap)?;
    match o.non_null().map_or(Ok(None), |o| vm.has_call_site_type(o, bootstrap.type_object))? {
        Some(true) => vm.link_call_site(o, bootstrap.type_object),
        Some(false) => Err(vm.throw_exception(ErrorClass::WrongMethodTypeException)),
        None => Err(vm.throw_exception(ErrorClass::ClassCastException)),
    }
}

/// Converts `o` to the type `t` as `MethodHandle.invoke` converts an `Object`: by a cast, or by unboxing and widening.
pub fn convert_object(vm: &mut impl BootstrapLibrary, o: Reference, t: Component) -> Completion<Value> {
    let converted = match t {
        Component::Class(class) => {
            (o.is_null() || subtyping::is_value_of(vm.area(), vm.class_of(o), class)).then_some(o.into())
        }
        Component::Primitive(_) if o.is_null() => return Err(vm.throw_exception(ErrorClass::NullPointerException)),
        Component::Primitive(to) => vm.unbox_value(o).and_then(|(from, value)| widen_primitive(value, from, to)),
    };
    converted.ok_or_else(|| vm.throw_exception(ErrorClass::ClassCastException))
}

/// The identity conversion, or a widening primitive conversion (JLS §5.1.2); none if there is neither.
fn widen_primitive(value: Value, from: Type, to: Type) -> Option<Value> {
    use Type::*;
    let (int, long) = (i32::from_slot(value.bits), i64::from_slot(value.bits));
    Some(match (from, to) {
        _ if from == to => value,
        (Byte, Short) | (Byte | Short | Char, Int) => value,
        (Byte | Short | Char | Int, Long) => i64::from(int).into(),
        (Byte | Short | Char | Int, Float) => (int as f32).into(),
        (Byte | Short | Char | Int, Double) => f64::from(int).into(),
        (Long, Float) => (long as f32).into(),
        (Long, Double) => (long as f64).into(),
        (Float, Double) => f64::from(f32::from_slot(value.bits)).into(),
        _ => return None,
    })
}
