//! §2.11.8: the five invoke instructions. Each gives the method to invoke; the engine then makes its frame, and
//! enters the monitor of a synchronized method.

use super::Caller;
use crate::ch2_structure::runtime::Heap;
use crate::ch2_structure::special_methods::{is_instance_initializer, is_signature_polymorphic};
use crate::ch2_structure::{Completion, Detail, Runtime};
use crate::ch4_class_file::AccessFlags;
use crate::ch4_class_file::descriptors::mentioned_classes;
use crate::ch5_linking::constant_pool::{Site, resolve_once};
use crate::ch5_linking::dynamic::{InvokeLibrary, Invoker};
use crate::ch5_linking::events::Event;
use crate::ch5_linking::selection::{self, Overrider, Unselected};
use crate::ch5_linking::{Class, Linker, Method, MethodArea, constraints, lookup, resolution, subtyping};
use crate::{ChoicePoint, Question, rule};

rule!(METHOD_IS_STATIC, "6.5/method-not-static", IncompatibleClassChangeError, "The method of invokestatic is static.");
rule!(
    METHOD_IS_NOT_STATIC,
    "6.5/method-is-static",
    IncompatibleClassChangeError,
    "The method of invokevirtual, invokespecial or invokeinterface is not static."
);
rule!(
    CONSTRUCTOR_IS_DECLARED,
    "6.5/inherited-constructor",
    NoSuchMethodError,
    "The constructor that invokespecial resolves is declared by the class that it names."
);
rule!(
    RECEIVER_IS_NOT_NULL,
    "6.5/null-receiver",
    NullPointerException,
    "The receiver of invokevirtual, invokespecial or invokeinterface is not null."
);
rule!(
    RECEIVER_IMPLEMENTS,
    "6.5/receiver-lacks-interface",
    IncompatibleClassChangeError,
    "The class of the receiver of invokeinterface implements the interface that the instruction names."
);
rule!(
    SELECTED_IS_PUBLIC_OR_PRIVATE,
    "6.5/selected-not-public",
    IllegalAccessError,
    "The method that invokeinterface selects is public or private."
);
rule!(SELECTED_IS_NOT_ABSTRACT, "6.5/selected-abstract", AbstractMethodError, "The selected method is not abstract.");
rule!(
    NATIVE_IS_BOUND,
    "6.5/native-not-bound",
    UnsatisfiedLinkError,
    "A native method that is invoked can be bound to its code."
);
rule!(
    DEFAULTS_DO_NOT_CONFLICT,
    "6.5/conflicting-defaults",
    IncompatibleClassChangeError,
    "When no class provides the method, at most one maximally-specific superinterface method has a body."
);
rule!(
    SOME_METHOD_IS_SELECTED,
    "6.5/nothing-selected",
    AbstractMethodError,
    "When no class provides the method, some maximally-specific superinterface method has a body."
);

/// A resolved instance method, and the class or interface that the instruction named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Linked {
    pub named: Class,
    pub resolved: Method,
}

/// Between this and [`invokestatic`], the class that declares the method is initialized (§5.5).
pub fn link_invokestatic(vm: &mut impl Linker, current: Class, index: u16) -> Completion<Method> {
    let resolved = resolution::resolve_method(vm, current, index)?;
    vm.require(METHOD_IS_STATIC, vm.area().method(resolved).is_static(), Detail::Method(current, resolved))?;
    Ok(resolved)
}

/// Links `invokevirtual` or `invokeinterface`.
pub fn link_instance_method(vm: &mut impl Linker, current: Class, index: u16) -> Completion<Linked> {
    let resolved = resolution::resolve_method(vm, current, index)?;
    vm.require(METHOD_IS_NOT_STATIC, !vm.area().method(resolved).is_static(), Detail::Method(current, resolved))?;
    Ok(Linked { named: resolution::resolve_named_class(vm, current, index)?, resolved })
}

pub fn link_invokespecial(vm: &mut impl Linker, current: Class, index: u16) -> Completion<Linked> {
    // A constructor is never static, so the order of the two checks cannot be seen.
    let linked @ Linked { named, resolved } = link_instance_method(vm, current, index)?;
    if is_instance_initializer(vm.area().method(resolved)) {
        vm.require(CONSTRUCTOR_IS_DECLARED, resolved.class == named, Detail::Method(named, resolved))?;
    }
    Ok(linked)
}

/// If the method that the reference at `index` resolved to is signature polymorphic, the way to invoke it.
pub fn link_polymorphic(
    vm: &mut impl InvokeLibrary,
    current: Class,
    index: u16,
    resolved: Method,
) -> Completion<Option<Invoker>> {
    if !is_signature_polymorphic(vm.area(), resolved) {
        return Ok(None);
    }
    let parsed = vm.area()[current].parsed.clone();
    let descriptor = parsed.file().constant_pool.member_ref(index).expect("a member reference").descriptor;
    resolve_once(vm, current, Site::Descriptor(index), |vm| vm.polymorphic_invoker(current, resolved, descriptor))
        .map(Some)
}

pub fn invokestatic(vm: &mut impl Runtime, resolved: Method) -> Completion<Method> {
    check_invocable(vm, resolved.class, resolved, Ok(resolved))
}

#[inline(always)]
pub fn invokevirtual<M: Caller>(m: &mut M, linked: impl FnOnce(&M::Vm) -> Linked) -> Completion<M::Target> {
    let class = receiver_class(m)?;
    m.target(class, |vm| select_virtual(vm, class, linked(vm).resolved))
}

#[inline(always)]
pub fn invokeinterface<M: Caller>(m: &mut M, linked: impl FnOnce(&M::Vm) -> Linked) -> Completion<M::Target> {
    let class = receiver_class(m)?;
    m.target(class, |vm| select_interface(vm, class, linked(vm)))
}

/// Checks the receiver of an instruction whose target does not depend on it: `invokespecial`, before
/// [`select_special`], and `invokevirtual` of a signature polymorphic method.
#[inline(always)]
pub fn check_receiver(m: &mut impl Caller) -> Completion {
    let objectref = m.receiver();
    m.require(RECEIVER_IS_NOT_NULL, !objectref.is_null(), Detail::None)
}

#[inline(always)]
fn receiver_class(m: &mut impl Caller) -> Completion<Class> {
    check_receiver(m)?;
    let objectref = m.receiver();
    Ok(m.vm().class_of(objectref))
}

fn select(vm: &mut impl Runtime, class: Class, resolved: Method) -> Result<Method, Unselected> {
    let selection = selection::select(vm.area(), class, resolved);
    let selection = vm.review_selection(class, resolved, selection);
    vm.trace(Event::Selected { class, resolved, selection, is_special: false });
    selection
}

/// The method that `invokevirtual` invokes on an object of `class`.
pub fn select_virtual(vm: &mut impl Runtime, class: Class, resolved: Method) -> Completion<Method> {
    let selection = select(vm, class, resolved);
    check_invocable(vm, class, resolved, selection)
}

/// The method that `invokeinterface` invokes on an object of `class`.
pub fn select_interface(vm: &mut impl Runtime, class: Class, Linked { named, resolved }: Linked) -> Completion<Method> {
    // The "resolved interface" is the one that is named, or else the one that declares the method.
    let implements = subtyping::is_value_of(vm.area(), class, named)
        || vm.area()[resolved.class].is_interface()
            && subtyping::is_value_of(vm.area(), class, resolved.class)
            && vm.choose_reading(Question::ResolvedInterface, 2) == 1;
    vm.require(RECEIVER_IMPLEMENTS, implements, Detail::Classes(class, named))?;
    let selection = select(vm, class, resolved);
    if let Ok(selected) = selection {
        let held = vm.area().method(selected).is(AccessFlags::PUBLIC | AccessFlags::PRIVATE);
        vm.require_of(selected.class, SELECTED_IS_PUBLIC_OR_PRIVATE, held, Detail::Method(class, selected))?;
    }
    check_invocable(vm, class, resolved, selection)
}

/// The method that `invokespecial` invokes from code in `current`.
pub fn select_special(vm: &mut impl Runtime, current: Class, linked: Linked) -> Completion<Method> {
    let (class, selection) = (special_start(vm.area(), current, linked), lookup_special(vm.area(), current, linked));
    let selection = vm.review_selection(class, linked.resolved, selection);
    vm.trace(Event::Selected { class, resolved: linked.resolved, selection, is_special: true });
    selection.map_or(Ok(()), |selected| constrain_special(vm, linked.resolved, selected))?;
    check_invocable(vm, linked.named, linked.resolved, selection)
}

/// `invokespecial` may select a method that does not override the resolved one. Preparation (§5.4.2) has then not
/// made their loaders agree on the descriptor, which §5.3.4 calls essential.
pub fn constrain_special(vm: &mut impl Linker, resolved: Method, selected: Method) -> Completion {
    let area = vm.area();
    let (first, second) = (area[selected.class].loader, area[resolved.class].loader);
    if first == second || selection::can_override(area, Overrider::of(area, selected), resolved) {
        return Ok(());
    }
    let descriptor = area.method(resolved).descriptor().to_vec();
    if mentioned_classes(&descriptor).next().is_none() || vm.choose(ChoicePoint::SpecialConstraints, 2) == 1 {
        return Ok(());
    }
    constraints::impose(vm, &descriptor, first, second)
}

/// The class C at which the lookup of `invokespecial` starts. Every class file is taken to have ACC_SUPER (§4.1).
fn special_start(area: &MethodArea, current: Class, Linked { named, resolved }: Linked) -> Class {
    let superclass = area[current].superclass.filter(|&superclass| area.extends(superclass, named));
    superclass.filter(|_| !is_instance_initializer(area.method(resolved))).unwrap_or(named)
}

/// The lookup procedure of `invokespecial`.
pub fn lookup_special(area: &MethodArea, current: Class, linked: Linked) -> Result<Method, Unselected> {
    let (c, declared) = (special_start(area, current, linked), area.method(linked.resolved));
    let (name, descriptor) = (declared.name(), declared.descriptor());
    let in_class = |class| area.declared_method(class, name, descriptor).filter(|&m| !area.method(m).is_static());
    let found = match area[c].is_interface() {
        // 1. C itself. 2. Its superclasses.
        false => area.class_chain(c).find_map(in_class),
        // 1. C itself. 3. The public methods of Object.
        true => in_class(c).or_else(|| lookup::public_method_of_object(area, c, name, descriptor)),
    };
    // 4. The superinterfaces.
    found.map_or_else(|| selection::select_default(area, c, name, descriptor), Ok)
}

/// The run-time exceptions that the instructions share.
fn check_invocable(
    vm: &mut impl Runtime,
    class: Class,
    resolved: Method,
    selection: Result<Method, Unselected>,
) -> Completion<Method> {
    let detail = Detail::Method(class, resolved);
    vm.require(DEFAULTS_DO_NOT_CONFLICT, selection != Err(Unselected::Ambiguous), detail)?;
    let selected = vm.require_some(SOME_METHOD_IS_SELECTED, selection.ok(), detail)?;
    let flags = vm.area().method(selected).flags();
    vm.require(SELECTED_IS_NOT_ABSTRACT, !flags.contains(AccessFlags::ABSTRACT), detail)?;
    if flags.contains(AccessFlags::NATIVE) {
        let is_bound = vm.bind_native(selected);
        vm.require(NATIVE_IS_BOUND, is_bound, Detail::Method(class, selected))?;
    }
    Ok(selected)
}
