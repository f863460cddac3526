//! §5.4.3.5: resolution of method types and method handles.

use super::dynamic::InvokeLibrary;
use super::{Class, Component, Field, Linker, Method, MethodArea, access, resolution};
use crate::ch2_structure::{Completion, Detail, Reference, Type};
use crate::ch4_class_file::{AccessFlags, FieldType, MethodDescriptor, ReferenceKind};
use crate::ch6_instructions::fields::FINAL_WRITTEN_BY_INITIALIZER;
use crate::{Question, rule};

rule!(
    SPECIAL_NAMES_A_SUPERTYPE,
    "5.4.3.5/special-of-stranger",
    IllegalAccessError,
    "A REF_invokeSpecial handle names the current class, a superclass or a direct superinterface."
);
rule!(
    CONSTRUCTOR_IS_DECLARED,
    "5.4.3.5/inherited-constructor",
    IllegalAccessError | NoSuchMethodError,
    "A REF_newInvokeSpecial handle resolves to a constructor that the named class itself declares."
);
rule!(
    PROTECTED_THROUGH_SUBCLASS,
    "5.4.3.5/protected-member",
    IllegalAccessError,
    "A handle names a protected instance member through a class of another package only if that is a subclass of the current class."
);
rule!(
    PROTECTED_CONSTRUCTOR_IS_NEAR,
    "5.4.3.5/protected-constructor",
    IllegalAccessError,
    "A handle to a protected constructor is made only in the run-time package of its class."
);
rule!(
    STATIC_MATCHES_KIND,
    "5.4.3.5/static-mismatch",
    IllegalAccessError,
    "A handle's member is static if its kind is REF_getStatic, REF_putStatic or REF_invokeStatic, and otherwise is not."
);
rule!(
    VARARGS_ENDS_IN_ARRAY,
    "5.4.3.5/varargs-without-array",
    IncompatibleClassChangeError,
    "The last parameter of a variable arity method that a handle refers to is an array."
);

/// A resolved method descriptor. No result is `void`.
pub struct MethodType {
    pub parameters: Vec<Component>,
    pub result: Option<Component>,
}

/// What a method handle refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Field(Field),
    Method(Method),
}

impl Target {
    pub fn get_declaring_class(self) -> Class {
        match self {
            Target::Field(Field { class, .. }) | Target::Method(Method { class, .. }) => class,
        }
    }

    /// Its flags as a member of `named`.
    pub fn get_flags(self, area: &MethodArea, named: Class) -> AccessFlags {
        match self {
            Target::Field(field) => area.field(field).flags(),
            Target::Method(method) => access::method_flags(area, named, method),
        }
    }
}

/// A resolved method handle constant. [`crate::ch6_instructions::handles`] has its bytecode behavior.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DirectHandle {
    /// The class whose constant it is.
    pub caller: Class,
    pub kind: ReferenceKind,
    /// The class C that its reference names.
    pub named: Class,
    pub target: Target,
}

impl DirectHandle {
    pub fn has_receiver(self) -> bool {
        use ReferenceKind::*;
        !matches!(self.kind, GetStatic | PutStatic | InvokeStatic | NewInvokeSpecial)
    }

    /// Whether verification of the bytecode behavior would demand a receiver of a narrower type than the named class,
    /// namely the caller (§4.9.2).
    pub fn needs_caller_as_receiver(self, area: &MethodArea) -> bool {
        let is_guarded = self.target.get_flags(area, self.named).contains(AccessFlags::PROTECTED)
            && area[self.target.get_declaring_class()].package != area[self.caller].package;
        self.has_receiver()
            && (self.kind == ReferenceKind::InvokeSpecial || is_guarded)
            && !area.extends(self.named, self.caller)
    }

    pub fn writes_final_field(self, area: &MethodArea) -> bool {
        matches!(self.kind, ReferenceKind::PutField | ReferenceKind::PutStatic)
            && self.target.get_flags(area, self.named).contains(AccessFlags::FINAL)
    }
}

/// The type that a field descriptor in `d` denotes.
pub fn resolve_type(vm: &mut impl Linker, d: Class, descriptor: FieldType) -> Completion<Component> {
    match descriptor.class_name() {
        Some(name) => resolution::resolve_class_named(vm, d, name).map(Component::Class),
        None => Ok(Component::Primitive(Type::of(descriptor))),
    }
}

/// Resolves the classes that a method descriptor in `d` mentions, in order.
pub fn resolve_method_type(vm: &mut impl Linker, d: Class, descriptor: &[u8]) -> Completion<MethodType> {
    let descriptor = MethodDescriptor::of(descriptor).expect("a method descriptor");
    let parameters = descriptor.parameters().map(|found| resolve_type(vm, d, found)).collect::<Completion<_>>()?;
    let result = descriptor.return_type.map(|found| resolve_type(vm, d, found)).transpose()?;
    Ok(MethodType { parameters, result })
}

/// Steps 1 and 2, for a handle in `d` whose reference R is at `index`.
fn resolve_target(vm: &mut impl Linker, d: Class, kind: ReferenceKind, index: u16) -> Completion<DirectHandle> {
    use ReferenceKind::*;

    // 1. R is resolved. §4.4.8 lets kinds 6 and 7 name an interface, so R's own tag chooses the procedure.
    let c = resolution::resolve_named_class(vm, d, index)?;
    let (target, holder, flags, detail) = if matches!(kind, GetField | GetStatic | PutField | PutStatic) {
        let field = resolution::resolve_field(vm, d, index)?;
        (Target::Field(field), field.class, vm.area().field(field).flags(), Detail::Field(d, field))
    } else {
        let method = resolution::resolve_method(vm, d, index)?;
        (Target::Method(method), method.class, access::method_flags(vm.area(), c, method), Detail::Method(d, method))
    };

    // 2. The constraints that verification or execution would put on the bytecode behavior.
    let area = vm.area();
    let is_guarded = flags.contains(AccessFlags::PROTECTED) && area[c].package != area[d].package;
    match kind {
        InvokeSpecial => {
            let is_supertype = area.extends(d, c) || area[d].interfaces.contains(&c);
            vm.require_of(d, SPECIAL_NAMES_A_SUPERTYPE, is_supertype, detail)?;
        }
        NewInvokeSpecial => {
            vm.require(CONSTRUCTOR_IS_DECLARED, holder == c, detail)?;
            vm.require_of(d, PROTECTED_CONSTRUCTOR_IS_NEAR, !is_guarded, detail)?;
        }
        GetField | PutField | InvokeVirtual => {
            vm.require_of(d, PROTECTED_THROUGH_SUBCLASS, !is_guarded || area.extends(c, d), detail)?;
        }
        GetStatic | PutStatic | InvokeStatic | InvokeInterface => {}
    }
    let wants_static = matches!(kind, GetStatic | PutStatic | InvokeStatic);
    vm.require(STATIC_MATCHES_KIND, flags.contains(AccessFlags::STATIC) == wants_static, detail)?;
    let handle = DirectHandle { caller: d, kind, named: c, target };
    // No constraint is listed for a final field, though a handle is meant to resolve only if its instruction would link.
    if handle.writes_final_field(vm.area()) && vm.choose_reading(Question::FinalFieldHandle, 3) == 0 {
        vm.require(FINAL_WRITTEN_BY_INITIALIZER, false, detail)?;
    }
    Ok(handle)
}

/// Resolves a handle in `d` whose reference R is at `index`, and returns it with its type.
pub(super) fn resolve_direct_handle(
    vm: &mut impl Linker,
    d: Class,
    kind: ReferenceKind,
    index: u16,
) -> Completion<(DirectHandle, MethodType)> {
    use ReferenceKind::*;
    let handle = resolve_target(vm, d, kind, index)?;

    // 3. Table 5.4.3.5-B makes the handle's type of C, which is resolved, and of the types in R's descriptor.
    let parsed = vm.area()[d].parsed.clone();
    let descriptor = parsed.file().constant_pool.member_ref(index).expect("a member reference").descriptor;
    let mut handle_type = match handle.target {
        Target::Field(_) => {
            let t = resolve_type(vm, d, FieldType::of(descriptor).expect("a field descriptor"))?;
            match kind {
                PutField | PutStatic => MethodType { parameters: vec![t], result: None },
                _ => MethodType { parameters: Vec::new(), result: Some(t) },
            }
        }
        Target::Method(method) => {
            let resolved = resolve_method_type(vm, d, descriptor)?;
            let declared = vm.area().method(method);
            let last = MethodDescriptor::of(declared.descriptor()).and_then(|found| found.parameters().last());
            let held = !declared.is(AccessFlags::VARARGS) || matches!(last, Some(FieldType::Array(_)));
            vm.require(VARARGS_ENDS_IN_ARRAY, held, Detail::Method(d, method))?;
            resolved
        }
    };
    if kind == NewInvokeSpecial {
        handle_type.result = Some(Component::Class(handle.named));
    } else if handle.has_receiver() {
        let narrows =
            handle.needs_caller_as_receiver(vm.area()) && vm.choose_reading(Question::HandleReceiverType, 2) == 0;
        handle_type.parameters.insert(0, Component::Class(if narrows { d } else { handle.named }));
    }
    Ok((handle, handle_type))
}

/// The `MethodHandle` for a handle in `d` whose reference R is at `index`.
pub fn resolve_method_handle(
    vm: &mut impl InvokeLibrary,
    d: Class,
    kind: ReferenceKind,
    index: u16,
) -> Completion<Reference> {
    let (handle, handle_type) = resolve_direct_handle(vm, d, kind, index)?;
    vm.new_method_handle(handle, &handle_type)
}
