//! `MethodHandleNatives`: resolving a `MemberName` by the rules of chapter 5.

use refjvm_spec::ErrorClass;
use refjvm_spec::ch2_structure::special_methods::is_signature_polymorphic;
use refjvm_spec::ch4_class_file::{AccessFlags, MemberKind, ReferenceKind, names};
use refjvm_spec::ch5_linking::{Class, Field, Linker, Method, access, linking, lookup, resolution};
use refjvm_spec::ch6_instructions::invocation::{self, Linked};

use super::members::{FIELD_FLAGS, METHOD_FLAGS, field_of, is_trusted_final, method_of};
use super::unsafe_access::{prepare_static_field_base, unsafe_offset};
use super::{ILLEGAL_ARGUMENT, class_in};
use crate::machine::library::backtrace::{pack_method, unpack_method};
use crate::machine::library::direct_handles::BEHAVIOR_CLASS;
use crate::machine::library::handles::Trampoline;
use crate::natives::prelude::*;

/// The bits of `MemberName.flags` above the modifiers.
const IS_METHOD: i32 = 0x1_0000;
const IS_CONSTRUCTOR: i32 = 0x2_0000;
const IS_FIELD: i32 = 0x4_0000;
pub const CALLER_SENSITIVE: i32 = 0x10_0000;
const TRUSTED_FINAL: i32 = 0x20_0000;
const KIND_SHIFT: i32 = 24;

pub fn register(registry: &mut Registry) {
    let offset = |vm: &mut Vm, member: Reference| unsafe_offset(vm, member_field(vm, member));
    registry
        .class("java/lang/invoke/MethodHandleNatives")
        .add("registerNatives", Vm::load_handle_layout)
        .nothing_to_do("clearCallSiteContext")
        .add("init", init)
        .add("expand", expand)
        .add("resolve", resolve)
        .add("objectFieldOffset|staticFieldOffset", offset)
        .add("staticFieldBase", |vm: &mut Vm, member: Reference| {
            prepare_static_field_base(vm, member_field(vm, member))
        })
        .add("setCallSiteTargetNormal|setCallSiteTargetVolatile", |vm: &mut Vm, site: Reference, target: Reference| {
            vm.set(site, "target", target)
        })
        // Only assertions ask. We give no constants of our own to compare with the library's.
        .add("getNamedCon", |_: &mut Vm, _which: i32, _name: Reference| 0)
        .add("getMemberVMInfo", move |vm: &mut Vm, member: Reference| {
            let (index, target) = match reference_kind(vm, member) {
                _ if vm.get::<i32>(member, "flags") & IS_FIELD != 0 => (offset(vm, member), vm.get(member, "clazz")),
                Some(ReferenceKind::InvokeVirtual | ReferenceKind::InvokeInterface) => {
                    (vm.hidden_word(member) as i64, member)
                }
                _ => (-1, member),
            };
            let index = vm.boxed(refjvm_spec::ch2_structure::Type::Long, index as u64)?;
            vm.reference_array("java/lang/Object", &[index, target])
        });
    registry.class(BEHAVIOR_CLASS).add("invoke", |vm: &mut Vm, record: Reference, arguments: Reference| {
        vm.invoke_handle_record(record, &vm.components(arguments))
    });
    registry.class("java/lang/invoke/MethodHandle").any_descriptor("invoke|invokeExact", |vm| {
        Err(vm.throw("java/lang/UnsupportedOperationException", "cannot reflectively invoke MethodHandle"))
    });
}

fn reference_kind(vm: &Vm, member: Reference) -> Option<ReferenceKind> {
    ReferenceKind::from_byte((vm.get::<i32>(member, "flags") >> KIND_SHIFT & 0xf) as u8)
}

/// A field's `MemberName` keeps the field in its hidden word, and a virtual method's keeps its selector.
fn member_field(vm: &Vm, member: Reference) -> Field {
    let Method { class, index } = unpack_method(vm.hidden_word(member));
    Field { class, index }
}

/// Makes `member` stand for the member that a reflective object describes.
fn init(vm: &mut Vm, member: Reference, reflected: Reference) -> Completion {
    if vm.is_instance_of(reflected, "java/lang/reflect/Field") {
        return bind_field(vm, member, field_of(vm, reflected), false);
    }
    let resolved = method_of(vm, reflected);
    // The library has its own stand-ins for these.
    if is_signature_polymorphic(&vm.area, resolved) {
        return Ok(());
    }
    bind_method(vm, member, Linked { named: resolved.class, resolved }, true)
}

fn bind_field(vm: &mut Vm, member: Reference, field: Field, is_setter: bool) -> Completion {
    let kind = match (vm.area.field(field).is_static(), is_setter) {
        (false, false) => ReferenceKind::GetField,
        (true, false) => ReferenceKind::GetStatic,
        (false, true) => ReferenceKind::PutField,
        (true, true) => ReferenceKind::PutStatic,
    };
    let trusted = if is_trusted_final(vm, field) { TRUSTED_FINAL } else { 0 };
    let flags = i32::from(vm.area.field(field).flags().bits() & FIELD_FLAGS) | IS_FIELD | trusted;
    vm.set_hidden_word(member, pack_method(Method { class: field.class, index: field.index }));
    bind(vm, member, field.class, flags, kind)
}

/// `dispatches` is false if the method must be invoked whatever the receiver's class.
pub fn bind_method(vm: &mut Vm, member: Reference, Linked { named, resolved }: Linked, dispatches: bool) -> Completion {
    let (declared, holder) = (vm.area.method(resolved), &vm.area[resolved.class]);
    let is_constructor = declared.name() == names::INIT;
    let is_fixed = declared.is(AccessFlags::PRIVATE | AccessFlags::FINAL) || holder.flags.contains(AccessFlags::FINAL);
    let (kind, class) = match () {
        () if declared.is_static() => (ReferenceKind::InvokeStatic, resolved.class),
        () if !dispatches || is_constructor || is_fixed => (ReferenceKind::InvokeSpecial, resolved.class),
        () if !holder.is_interface() => (ReferenceKind::InvokeVirtual, resolved.class),
        () if vm.area[named].is_interface() => (ReferenceKind::InvokeInterface, resolved.class),
        // A class that inherits an interface's method is invoked as a class.
        () => (ReferenceKind::InvokeVirtual, named),
    };
    let mut flags =
        i32::from(declared.flags().bits() & METHOD_FLAGS) | if is_constructor { IS_CONSTRUCTOR } else { IS_METHOD };
    if Trampoline::of(&vm.area, resolved).is_some() {
        flags &= !i32::from(AccessFlags::VARARGS.bits());
    }
    if vm.has_annotation(resolved, "Ljdk/internal/reflect/CallerSensitive;") {
        flags |= CALLER_SENSITIVE;
    }
    if matches!(kind, ReferenceKind::InvokeVirtual | ReferenceKind::InvokeInterface) {
        let selector = vm.answers.selector(Linked { named: class, resolved });
        vm.set_hidden_word(member, selector.0.into());
    }
    let object = vm.resolved_method_name(resolved)?;
    vm.set(member, "method", object);
    bind(vm, member, class, flags, kind)
}

fn bind(vm: &mut Vm, member: Reference, class: Class, flags: i32, kind: ReferenceKind) -> Completion {
    let mirror = vm.mirror(class)?;
    vm.set(member, "clazz", mirror);
    vm.set(member, "flags", flags | (kind as i32) << KIND_SHIFT);
    Ok(())
}

/// Fills in the name and the type of a resolved method.
fn expand(vm: &mut Vm, member: Reference) -> Completion {
    if vm.get::<i32>(member, "flags") & IS_FIELD != 0 {
        return Ok(());
    }
    let method = vm.member_method(member)?;
    let declared = vm.area.method(method);
    for (field, text) in [("name", declared.name().to_vec()), ("type", declared.descriptor().to_vec())] {
        if vm.get::<Reference>(member, field).is_null() {
            let string = vm.interned(&text)?;
            vm.set(member, field, string);
        }
    }
    Ok(())
}

/// The descriptor of a `MemberName`'s type, which is a `Class`, a `MethodType` or the descriptor itself.
fn descriptor_of(vm: &Vm, member_type: Reference) -> Vec<u8> {
    let of = |mirror| vm.descriptor_of(vm.mirrored(mirror));
    if vm.is_instance_of(member_type, "java/lang/Class") {
        of(member_type)
    } else if vm.is_instance_of(member_type, "java/lang/String") {
        vm.modified_utf8(member_type)
    } else {
        let parameters = vm.components(vm.get(member_type, "ptypes")).into_iter().flat_map(of);
        b"(".iter().copied().chain(parameters).chain(*b")").chain(of(vm.get(member_type, "rtype"))).collect()
    }
}

fn resolve(
    vm: &mut Vm,
    member: Reference,
    caller: Option<Reference>,
    _modes: i32,
    is_speculative: bool,
) -> Completion<Option<Reference>> {
    let caller = caller.and_then(|caller| vm.class_of_mirror(caller));
    let [class, name, member_type] = ["clazz", "name", "type"].map(|field| vm.get::<Reference>(member, field));
    let kind = reference_kind(vm, member).filter(|_| ![class, name, member_type].contains(&Reference::NULL));
    let kind = kind.ok_or_else(|| vm.throw(ILLEGAL_ARGUMENT, "nothing to resolve"))?;
    if !vm.get::<Reference>(member, "method").is_null() {
        return Ok(Some(member));
    }
    let (class, name, descriptor) = (class_in(vm, class)?, vm.modified_utf8(name), descriptor_of(vm, member_type));
    // The library tries many names that may not exist, so finding that out must be cheap.
    if is_speculative
        && descriptor.starts_with(b"(")
        && lookup::class_method(&vm.area, class, &name, &descriptor).is_none()
    {
        return Ok(None);
    }
    match resolve_member(vm, member, caller, kind, class, &name, &descriptor) {
        Err(Abrupt::Throw(error)) if is_speculative && vm.is_error(error, ErrorClass::LinkageError) => Ok(None),
        outcome => outcome.map(|()| Some(member)),
    }
}

/// With no `caller`, the library is trusted and no access control applies.
fn resolve_member(
    vm: &mut Vm,
    member: Reference,
    caller: Option<Class>,
    kind: ReferenceKind,
    class: Class,
    name: &[u8],
    descriptor: &[u8],
) -> Completion {
    use ReferenceKind::*;
    linking::link(vm, class).inspect_err(|_| vm.report_early_lookup_failure())?;
    if let GetField | GetStatic | PutField | PutStatic = kind {
        // The library checks access to fields itself.
        let declaring = lookup::field(&vm.area, class, name, descriptor).map(|field| field.class);
        let field =
            resolution::resolve_field_in(vm, declaring.unwrap_or(class), declaring.unwrap_or(class), name, descriptor)?;
        return bind_field(vm, member, field, matches!(kind, PutField | PutStatic));
    }
    let is_interface = kind == InvokeInterface || kind != InvokeVirtual && vm.area[class].is_interface();
    let member_kind = if is_interface { MemberKind::InterfaceMethod } else { MemberKind::Method };
    let mut resolved = resolution::find_method(vm, member_kind, class, name, descriptor)?;
    let is_polymorphic = is_signature_polymorphic(&vm.area, resolved);
    if name == names::INIT && resolved.class != class || is_polymorphic && Trampoline::of(&vm.area, resolved).is_none()
    {
        return Err(vm.throw(ErrorClass::NoSuchMethodError.internal_name(), vm.describe_method(resolved)));
    }
    match caller {
        Some(caller) if is_polymorphic => access::check_method(vm, caller, class, resolved)?,
        Some(caller) => resolution::admit_method(vm, caller, class, resolved, descriptor)?,
        None => {}
    }
    if vm.area.method(resolved).is_static() != (kind == InvokeStatic) {
        let expected = if kind == InvokeStatic { "static" } else { "non-static" };
        let message = format!("Expected {expected} method {}", vm.describe_method(resolved));
        return Err(vm.throw(ErrorClass::IncompatibleClassChangeError.internal_name(), message));
    }
    if kind == InvokeSpecial && !is_polymorphic && !vm.area.method(resolved).is(AccessFlags::NATIVE) {
        resolved = invocation::select_special(vm, caller.unwrap_or(class), Linked { named: class, resolved })
            .inspect_err(|_| vm.report_early_lookup_failure())?;
    }
    bind_method(vm, member, Linked { named: class, resolved }, matches!(kind, InvokeVirtual | InvokeInterface))
}
