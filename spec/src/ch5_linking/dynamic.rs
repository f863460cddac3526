//! §5.1, §5.4.3.6: loadable constants, dynamically-computed constants and call sites.

use super::constant_pool::{Resolved, Site, resolve_once};
use super::method_handles::{self, DirectHandle, MethodType};
use super::{Class, Component, Linker, Loader, Method, MethodArea, resolution};
use crate::ch2_structure::{Abrupt, Completion, Computational, Detail, Kind, Reference, Type, Value};
use crate::ch4_class_file::attributes::BootstrapMethods;
use crate::ch4_class_file::{ClassFile, Constant, FieldType, ReferenceKind};
use crate::{ErrorClass, Gap, rule};

rule!(
    CONSTANT_TAKES_LOOKUP,
    "5.4.3.6/first-parameter",
    BootstrapMethodError,
    "The first parameter of a dynamic constant's bootstrap method is a MethodHandles.Lookup."
);
rule!(
    CONSTANT_IS_NOT_CIRCULAR,
    "5.4.3.6/circular",
    StackOverflowError,
    "A dynamic constant is not among its own static arguments, directly or through others."
);
rule!(
    BOOTSTRAP_SUCCEEDS,
    "5.4.3.6/bootstrap-failed",
    BootstrapMethodError,
    "A bootstrap method returns a value of the constant's type, or a CallSite of the call site's type. An Error that it throws is passed on."
);

/// How a machine reaches a method handle from an instruction: it invokes the static `method` with the instruction's
/// arguments and then, unless it is null, `appendix`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Invoker {
    pub method: Method,
    pub appendix: Reference,
}

/// A bootstrap method handle and its arguments, apart from the `Lookup` on `caller`.
pub struct Bootstrap {
    pub caller: Class,
    pub handle: Reference,
    pub name: Reference,
    /// A `Class` or a `MethodType`.
    pub type_object: Reference,
    pub arguments: Vec<Reference>,
}

/// The objects and the invocations that the JVMS leaves to the class library (§2.12).
pub trait InvokeLibrary: Linker {
    /// The interned `String` with this modified UTF-8 text.
    fn intern(&mut self, text: &[u8]) -> Completion<Reference>;
    fn class_object(&mut self, of: Component) -> Completion<Reference>;
    fn box_value(&mut self, primitive: Type, value: Value) -> Completion<Reference>;
    fn new_method_type(&mut self, resolved: &MethodType) -> Completion<Reference>;
    /// A `MethodHandle` of type `handle_type` that has the bytecode behavior of `handle`.
    fn new_method_handle(&mut self, handle: DirectHandle, handle_type: &MethodType) -> Completion<Reference>;
    /// The second and third tasks for a constant. A machine calls [`compute_constant`](super::bootstrapping::compute_constant).
    fn bootstrap_constant(&mut self, bootstrap: &Bootstrap) -> Completion<Value>;
    /// The same for a call site, by [`compute_call_site`](super::bootstrapping::compute_call_site).
    fn bootstrap_call_site(&mut self, bootstrap: &Bootstrap) -> Completion<Invoker>;
    /// The way to invoke a signature polymorphic method from `caller` with this descriptor.
    fn polymorphic_invoker(&mut self, caller: Class, method: Method, descriptor: &[u8]) -> Completion<Invoker>;
}

/// The value of a numeric constant, which needs no resolution.
pub fn numeric_constant(constant: &Constant) -> Option<Value> {
    Some(match *constant {
        Constant::Integer { value } => value.into(),
        Constant::Long { value } => value.into(),
        Constant::Float { bits } => f32::from_bits(bits).into(),
        Constant::Double { bits } => f64::from_bits(bits).into(),
        _ => return None,
    })
}

/// The type of the loadable entry at `index`.
pub fn constant_type(file: &ClassFile, index: u16) -> Type {
    match file.constant_pool.entries[usize::from(index)] {
        Constant::Integer { .. } => Type::Int,
        Constant::Long { .. } => Type::Long,
        Constant::Float { .. } => Type::Float,
        Constant::Double { .. } => Type::Double,
        _ => file
            .constant_pool
            .dynamic(index)
            .and_then(|(.., descriptor)| Type::of_descriptor(descriptor))
            .unwrap_or(Type::Reference),
    }
}

/// The value of the loadable entry at `index` in `d`.
pub fn resolve_constant(vm: &mut impl InvokeLibrary, d: Class, index: u16) -> Completion<Value> {
    if !vm.area()[d].constant_pool.contains_key(&Site::Entry(index)) {
        observe_identity(vm, d, index);
    }
    resolve_loadable(vm, d, index, &mut Vec::new())
}

/// §5.4.3.5: a JVM need not intern method types or method handles. The entry at `index` in `d` is about to reach the program.
fn observe_identity(vm: &mut impl Linker, d: Class, index: u16) {
    let constant = vm.area()[d].file().constant_pool.get(index);
    if matches!(constant, Constant::MethodType { .. } | Constant::MethodHandle { .. } | Constant::InvokeDynamic { .. })
        && vm.area()[d].loader != Loader::BOOTSTRAP
    {
        vm.observe_gap(Gap::HandleIdentity);
    }
}

/// `pending` holds the dynamic constants whose static arguments are being resolved.
fn resolve_loadable(vm: &mut impl InvokeLibrary, d: Class, index: u16, pending: &mut Vec<u16>) -> Completion<Value> {
    let parsed = vm.area()[d].parsed.clone();
    let pool = &parsed.file().constant_pool;
    let constant = &pool.entries[usize::from(index)];
    if let Some(value) = numeric_constant(constant) {
        return Ok(value);
    }
    if let Constant::Class { .. } = constant {
        let class = resolution::resolve_class(vm, d, index)?;
        return vm.class_object(Component::Class(class)).map(Value::from);
    }
    let utf8 = |index| pool.utf8(index).expect("a Utf8 entry");
    resolve_once(vm, d, Site::Entry(index), |vm| match *constant {
        Constant::String { string_index } => vm.intern(utf8(string_index)).map(Value::from),
        Constant::MethodType { descriptor_index } => method_type_object(vm, d, utf8(descriptor_index)).map(Value::from),
        Constant::MethodHandle { reference_kind, reference_index } => {
            let kind = ReferenceKind::from_byte(reference_kind).expect("a reference kind");
            method_handles::resolve_method_handle(vm, d, kind, reference_index).map(Value::from)
        }
        _ => {
            vm.require(CONSTANT_IS_NOT_CIRCULAR, !pending.contains(&index), Detail::None)?;
            vm.check_depth()?;
            pending.push(index);
            let bootstrap = gather_bootstrap(vm, d, index, pending);
            pending.pop();
            let result = vm.bootstrap_constant(&bootstrap?);
            bootstrap_outcome(vm, result)
        }
    })
}

/// Resolves the call site at `index` for the one `invokedynamic` instruction at `offset` in `method`.
pub fn resolve_call_site(vm: &mut impl InvokeLibrary, method: Method, offset: u32, index: u16) -> Completion<Invoker> {
    resolve_once(vm, method.class, Site::Instruction { method: method.index, offset }, |vm| {
        let bootstrap = gather_bootstrap(vm, method.class, index, &mut Vec::new())?;
        let result = vm.bootstrap_call_site(&bootstrap);
        bootstrap_outcome(vm, result)
    })
}

pub fn method_type_object(vm: &mut impl InvokeLibrary, d: Class, descriptor: &[u8]) -> Completion<Reference> {
    let resolved = method_handles::resolve_method_type(vm, d, descriptor)?;
    vm.new_method_type(&resolved)
}

/// The first task.
fn gather_bootstrap(
    vm: &mut impl InvokeLibrary,
    d: Class,
    index: u16,
    pending: &mut Vec<u16>,
) -> Completion<Bootstrap> {
    let parsed = vm.area()[d].parsed.clone();
    let file = parsed.file();
    let (bootstrap_index, name, descriptor) = file.constant_pool.dynamic(index).expect("a dynamic entry");
    let BootstrapMethods { methods } = file.attribute().expect("a BootstrapMethods attribute");
    let given = &methods[usize::from(bootstrap_index)];

    // 1. The bootstrap method handle.
    let handle = Reference::from_slot(resolve_loadable(vm, d, given.method_ref, pending)?.bits);

    let type_object = match FieldType::of(descriptor) {
        // 2. The type of a constant.
        Some(field_type) => {
            vm.require_of(d, CONSTANT_TAKES_LOOKUP, takes_lookup_first(file, given.method_ref), Detail::None)?;
            let resolved = method_handles::resolve_type(vm, d, field_type)?;
            vm.class_object(resolved)?
        }
        // 3. The type of a call site.
        None => method_type_object(vm, d, descriptor)?,
    };

    // 4. The static arguments, in order, with primitive values boxed.
    let mut arguments = Vec::with_capacity(given.arguments.len());
    for argument in given.arguments.iter() {
        let value = resolve_loadable(vm, d, argument, pending)?;
        arguments.push(match value.kind {
            Kind::Reference => Reference::from_slot(value.bits),
            _ => vm.box_value(constant_type(file, argument), value)?,
        });
    }
    if !is_library_handle(vm.area(), d, given.method_ref) {
        given.arguments.iter().chain([index]).for_each(|passed| observe_identity(vm, d, passed));
    }
    Ok(Bootstrap { caller: d, handle, name: vm.intern(name)?, type_object, arguments })
}

/// Whether the resolved handle at `index` in `d` refers to a method of the bootstrap loader's classes.
fn is_library_handle(area: &MethodArea, d: Class, index: u16) -> bool {
    let &Constant::MethodHandle { reference_index, .. } = area[d].file().constant_pool.get(index) else { return false };
    let resolved = area[d].constant_pool.get(&Site::Entry(reference_index));
    matches!(resolved, Some(Resolved::Method(method)) if area[method.class].loader == Loader::BOOTSTRAP)
}

/// Whether the type of the handle at `index` (Table 5.4.3.5-B) starts with a `Lookup`.
fn takes_lookup_first(file: &ClassFile, index: u16) -> bool {
    use ReferenceKind::*;
    const LOOKUP: &str = "java/lang/invoke/MethodHandles$Lookup";
    let Constant::MethodHandle { reference_kind, reference_index } = file.constant_pool.entries[usize::from(index)]
    else {
        return false;
    };
    let Some(member) = file.constant_pool.member_ref(reference_index) else { return false };
    match ReferenceKind::from_byte(reference_kind) {
        Some(InvokeStatic | NewInvokeSpecial) => member.descriptor.starts_with(format!("(L{LOOKUP};").as_bytes()),
        Some(PutStatic) => member.descriptor == format!("L{LOOKUP};").as_bytes(),
        Some(GetStatic) | None => false,
        Some(_) => member.class == LOOKUP.as_bytes(),
    }
}

/// An `Error` stands as it is, and any other exception becomes the cause of a `BootstrapMethodError`.
fn bootstrap_outcome<T>(vm: &mut impl Linker, result: Completion<T>) -> Completion<T> {
    match result {
        Err(Abrupt::Throw(thrown)) if !vm.is_error(thrown, ErrorClass::Error) => {
            Err(vm.breach(BOOTSTRAP_SUCCEEDS, Detail::None, thrown))
        }
        _ => {
            vm.observe(BOOTSTRAP_SUCCEEDS, result.is_ok());
            result
        }
    }
}
