//! Departures in method handles and dynamically-computed constants.

use refjvm_spec::ErrorClass;
use refjvm_spec::ch2_structure::Detail;
use refjvm_spec::ch4_class_file::ReferenceKind::*;
use refjvm_spec::ch4_class_file::{AccessFlags, Constant};
use refjvm_spec::ch5_linking::method_handles::{self, DirectHandle, Target};
use refjvm_spec::ch5_linking::{Method, MethodArea, access, constant_pool, dynamic, initialization, lookup};
use refjvm_spec::ch6_instructions::{invocation, objects};

use super::{Deviation, History, Occasion, Situation, Trigger};

const THROW_ILLEGAL_ACCESS: Deviation = Deviation::Throw(ErrorClass::IllegalAccessError.internal_name());
const THROW_INCOMPATIBLE: Deviation = Deviation::Throw(ErrorClass::IncompatibleClassChangeError.internal_name());

super::departures! {
    "bootstrap-error-forgotten": WrongResult constant_pool::FAILURE_LASTS;
        "departures/bootstrap-error-forgotten.j", "Runs a bootstrap method again if what it threw is not a LinkageError.",
        |at, _| matches!(at.occasion, Occasion::Rethrow { is_linkage_error: false }).then_some(Deviation::Skip);
    "arguments-before-lookup-check": Reorders dynamic::CONSTANT_TAKES_LOOKUP;
        "departures/arguments-before-lookup-check.j", "Resolves a dynamic constant's type and static arguments before it checks the bootstrap method's first parameter.",
        |at, _| at.get_violation(dynamic::CONSTANT_TAKES_LOOKUP).map(|_| Deviation::Skip);
    "handle-static-mismatch": WrongResult method_handles::STATIC_MATCHES_KIND;
        "departures/handle-static-mismatch.j", "Throws IncompatibleClassChangeError for a handle whose kind does not suit a static or instance method.",
        |at, _| matches!(at.get_error(method_handles::STATIC_MATCHES_KIND)?, Detail::Method(..)).then_some(THROW_INCOMPATIBLE);
    "handle-special-of-stranger": WrongResult method_handles::SPECIAL_NAMES_A_SUPERTYPE;
        "departures/handle-special-of-stranger.j", "Resolves an invokeSpecial handle that names a subclass, and throws another error for one that names an unrelated interface.",
        resolve_special_of_non_supertype;
    "handle-to-inherited-protected": WrongResult method_handles::PROTECTED_THROUGH_SUBCLASS;
        "departures/handle-to-inherited-protected.j", "Resolves a handle that names a protected member through a superclass in another package, and narrows its receiver.",
        |at, _| at.get_violation(method_handles::PROTECTED_THROUGH_SUBCLASS).map(|_| Deviation::Skip);
    "handle-protected-through-sibling": WrongResult access::PROTECTED_THROUGH_RELATIVE;
        "departures/handle-protected-through-sibling.j", "Resolves a handle that names a protected field through an unrelated class, and narrows its receiver.",
        resolve_field_through_unrelated_class;
    "handle-varargs-error": WrongResult method_handles::VARARGS_ENDS_IN_ARRAY;
        "departures/handle-varargs-error.j", "Throws IllegalAccessError for a handle to a variable arity method that takes no array.",
        |at, _| at.get_error(method_handles::VARARGS_ENDS_IN_ARRAY).map(|_| THROW_ILLEGAL_ACCESS);
    "handle-new-abstract": WrongResult objects::CLASS_IS_INSTANTIABLE;
        "departures/handle-new-abstract.j", "Throws InstantiationException when a handle would make an instance of an abstract class.",
        |at, _| at.get_error(objects::CLASS_IS_INSTANTIABLE).and(at.get_invoked_handle()).map(|_| Deviation::Throw("java/lang/InstantiationException"));
    "handle-interface-as-virtual": WrongResult invocation::SELECTED_IS_PUBLIC_OR_PRIVATE;
        "departures/handle-interface-as-virtual.j", "Treats an invokeInterface handle to a method of Object as virtual, and so runs a method that is not public.",
        invoke_interface_as_virtual;
    "handle-special-checks-selected": WrongResult (Duty::BYTECODE_BEHAVIOR);
        "departures/handle-special-checks-selected.j", "Applies access control to the method that an invokeSpecial handle selects, and not only to the one that it resolves.",
        |at, _| refuse_if(at, finds_non_public_method_first, THROW_ILLEGAL_ACCESS);
    "handle-to-inherited-clone": WrongResult (Duty::BYTECODE_BEHAVIOR);
        "departures/handle-to-inherited-clone.j", "Refuses an invokeInterface handle to an inherited method that is like a protected one of Object.",
        |at, _| refuse_if(at, is_like_protected_method_of_object, THROW_ILLEGAL_ACCESS);
    "handle-protected-static": WrongResult (Duty::BYTECODE_BEHAVIOR);
        "departures/handle-protected-static.j", "Refuses a handle that names a protected static member through a class that is unrelated to the current one.",
        |at, _| refuse_if(at, names_protected_static_through_unrelated_class, THROW_ILLEGAL_ACCESS);
    "handle-special-in-interface": WrongResult (Duty::BYTECODE_BEHAVIOR), in 17..=17;
        "departures/handle-special-in-interface.j", "Throws IllegalArgumentException for an interface's invokeSpecial handle to a method of Object.",
        |at, _| refuse_if(at, is_special_of_object_in_interface, Deviation::Throw("java/lang/IllegalArgumentException"));
    "handle-after-failed-initialization": WrongResult initialization::NOT_ERRONEOUS, in 17..=17;
        "departures/handle-after-failed-initialization.j", "Lets a handle use a static field after its class has failed to initialize, if the initializer used the handle.",
        use_field_of_erroneous_class;
}

/// Returns `deviation` if a handle that meets `precondition` has just been resolved.
fn refuse_if(
    at: &Situation,
    precondition: fn(&MethodArea, DirectHandle) -> bool,
    deviation: Deviation,
) -> Option<Deviation> {
    matches!(at.occasion, Occasion::HandleResolution(handle) if precondition(at.area, handle)).then_some(deviation)
}

/// The reference of the handle that the current `ldc` loads, with the handle's kind.
fn get_loaded_reference<'a>(at: &Situation<'a>) -> Option<(u8, &'a [u8])> {
    let Trigger::Instruction { current, index, .. } = at.trigger else { return None };
    let pool = &at.area[current].file().constant_pool;
    let &Constant::MethodHandle { reference_kind, reference_index } = pool.get(index) else { return None };
    Some((reference_kind, pool.member_ref(reference_index)?.class))
}

fn resolve_special_of_non_supertype(at: &Situation, _: &History) -> Option<Deviation> {
    let rule = method_handles::SPECIAL_NAMES_A_SUPERTYPE;
    let Detail::Method(current, method) = at.get_violation(rule).or(at.get_error(rule))? else { return None };
    let area = at.area;
    let named = get_loaded_reference(at).and_then(|(_, name)| area.recorded(area[current].loader, name));
    let names_interface = area[named.unwrap_or(method.class)].is_interface();
    match at.occasion {
        Occasion::Error(..) => (names_interface || area.method(method).is_static()).then_some(THROW_INCOMPATIBLE),
        _ => (!names_interface).then_some(Deviation::Skip),
    }
}

fn resolve_field_through_unrelated_class(at: &Situation, _: &History) -> Option<Deviation> {
    at.get_violation(access::PROTECTED_THROUGH_RELATIVE)?;
    let (kind, _) = get_loaded_reference(at)?;
    (kind == GetField as u8 || kind == PutField as u8).then_some(Deviation::Skip)
}

fn invoke_interface_as_virtual(at: &Situation, _: &History) -> Option<Deviation> {
    at.get_violation(invocation::SELECTED_IS_PUBLIC_OR_PRIVATE)?;
    let DirectHandle { named, target: Target::Method(method), .. } = at.get_invoked_handle()? else { return None };
    let declared = at.area.method(method);
    lookup::public_method_of_object(at.area, named, declared.name(), declared.descriptor()).map(|_| Deviation::Skip)
}

fn use_field_of_erroneous_class(at: &Situation, history: &History) -> Option<Deviation> {
    at.get_violation(initialization::NOT_ERRONEOUS)?;
    let handle = at.get_invoked_handle().filter(|handle| matches!(handle.kind, GetStatic | PutStatic))?;
    history.handles_used_in_initializer.contains(&handle).then_some(Deviation::Skip)
}

/// Whether a method that is not public stands between the caller and the method of an `invokeSpecial` handle.
fn finds_non_public_method_first(area: &MethodArea, handle: DirectHandle) -> bool {
    let (InvokeSpecial, Target::Method(resolved)) = (handle.kind, handle.target) else { return false };
    let declared = area.method(resolved);
    let between = area.class_chain(handle.caller).skip(1).take_while(|&class| class != resolved.class);
    let mut matching = between.filter_map(|class| area.declared_method(class, declared.name(), declared.descriptor()));
    matching.any(|method| !area.method(method).is(AccessFlags::PUBLIC))
}

fn is_like_protected_method_of_object(area: &MethodArea, DirectHandle { named, target, .. }: DirectHandle) -> bool {
    let Target::Method(resolved) = target else { return false };
    let declared = area.method(resolved);
    let in_object =
        area[named].superclass.and_then(|object| area.declared_method(object, declared.name(), declared.descriptor()));
    let is_protected = |method: Method| area.method(method).is(AccessFlags::PROTECTED);
    area[named].is_interface() && resolved.class != named && in_object.is_some_and(is_protected)
}

fn names_protected_static_through_unrelated_class(area: &MethodArea, handle: DirectHandle) -> bool {
    let DirectHandle { caller, named, target, .. } = handle;
    target.get_flags(area, named).contains(AccessFlags::PROTECTED | AccessFlags::STATIC)
        && area[target.get_declaring_class()].package != area[caller].package
        && !area.extends(named, caller)
        && !area.extends(caller, named)
}

fn is_special_of_object_in_interface(area: &MethodArea, handle: DirectHandle) -> bool {
    handle.kind == InvokeSpecial && area[handle.caller].is_interface() && area[handle.named].superclass.is_none()
}
