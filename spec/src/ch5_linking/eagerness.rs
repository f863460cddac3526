//! §5.4: linking before it is needed, and checks whose order the JVMS leaves open.
//!
//! By default nothing here happens: classes are linked when they are initialized, references are resolved when they
//! are used, and checks go in the order in which they are written.

use rustc_hash::FxHashSet;

use super::constant_pool::{Resolved, Site};
use super::initialization::Initialization;
use super::{Class, Component, Linker, Loader, Method, linking, loading, method_handles, resolution};
use crate::ch2_structure::{Abrupt, Completion, Reference};
use crate::ch4_class_file::descriptors::mentioned_classes;
use crate::ch4_class_file::{Constant, MemberKind, ReferenceKind};
use crate::ch6_instructions::linking::link_instruction;
use crate::ch7_opcodes::{Form, instructions};
use crate::{ChoicePoint, ErrorClass};

/// What a JVM links in one piece.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Unit {
    /// A class that has not been initialized, with every reference in it.
    Class(Class),
    /// The references in the code of one method.
    Method(Method),
}

impl Unit {
    /// Its class, and its key in that class's `linked_early`.
    fn get_key(self) -> (Class, Option<u16>) {
        match self {
            Unit::Class(class) => (class, None),
            Unit::Method(method) => (method.class, Some(method.index)),
        }
    }
}

/// At a use of a class that has not been initialized, a JVM may link it and resolve its references.
#[inline]
pub fn at_use(vm: &mut impl Linker, class: Class) -> Completion {
    let Component::Class(class) = vm.area().element(class) else { return Ok(()) };
    link_if_chosen(vm, Unit::Class(class), ChoicePoint::EagerLinking(class))
}

/// At an invocation of `method`, a JVM may resolve the references in its code.
#[inline]
pub fn at_invocation(vm: &mut impl Linker, method: Method) -> Completion {
    link_if_chosen(vm, Unit::Method(method), ChoicePoint::EagerResolution(method))
}

#[inline]
fn link_if_chosen(vm: &mut impl Linker, unit: Unit, point: ChoicePoint) -> Completion {
    if vm.area().is_linking_early || !is_unlinked(vm, unit) || vm.choose(point, 2) == 0 {
        return Ok(());
    }
    vm.area_mut().is_linking_early = true;
    let errors = link_transitively(vm, unit);
    vm.area_mut().is_linking_early = false;
    // The use needs all that was linked, directly or indirectly, so it may fail with any of the errors.
    let mut errors: Vec<_> = errors?.into_iter().map(|error| (classify_error(vm, error), error)).collect();
    errors.sort_by_key(|&(class, _)| class);
    errors.dedup_by_key(|&mut (class, _)| class);
    let thrown = errors.into_iter().find(|&(class, _)| vm.choose(ChoicePoint::EarlyError(class), 2) == 1);
    thrown.map_or(Ok(()), |(_, error)| Err(Abrupt::Throw(error)))
}

/// Whether linking `unit` may have an effect. The bootstrap loader's classes are the JVM's own, and always link.
#[inline]
fn is_unlinked(vm: &impl Linker, unit: Unit) -> bool {
    let (class, key) = unit.get_key();
    let record = &vm.area()[class];
    record.loader != Loader::BOOTSTRAP
        && (key.is_some() || record.initialization == Initialization::NotStarted)
        && !record.linked_early.contains(&key)
}

/// Links `start` and each unit that it leads to, and returns the errors.
fn link_transitively(vm: &mut impl Linker, start: Unit) -> Completion<Vec<Reference>> {
    let (mut pending, mut reached, mut errors) = (vec![start], FxHashSet::from_iter([start]), Vec::new());
    while let Some(unit) = pending.pop() {
        let attempts = match unit {
            Unit::Class(class) => link_class(vm, class),
            Unit::Method(method) => link_method(vm, method),
        };
        for attempt in attempts {
            match attempt {
                Ok(next) => pending.extend(next.filter(|&next| is_unlinked(vm, next) && reached.insert(next))),
                Err(Abrupt::Throw(error)) => errors.push(error),
                Err(Abrupt::Halt) => return Err(Abrupt::Halt),
            }
        }
    }
    if errors.is_empty() {
        for (class, key) in reached.into_iter().map(Unit::get_key) {
            vm.area_mut()[class].linked_early.insert(key);
        }
    }
    Ok(errors)
}

/// A unit that linking leads to, or a failure.
type Attempt = Completion<Option<Unit>>;

/// Links `d` and resolves its constant pool. Dynamic constants and call sites may not be resolved early.
fn link_class(vm: &mut impl Linker, d: Class) -> Vec<Attempt> {
    let mut attempts = vec![linking::link(vm, d).map(|()| None)];
    if attempts[0].is_ok() {
        attempts.extend(vm.area().methods(d).map(|(method, _)| Ok(Some(Unit::Method(method)))));
    }
    let (parsed, loader) = (vm.area()[d].parsed.clone(), vm.area()[d].loader);
    let (file, pool) = (parsed.file(), &parsed.file().constant_pool);
    let mut descriptors: Vec<_> =
        file.fields.iter().chain(&file.methods).map(|member| member.descriptor_index).collect();
    for (index, constant) in pool.iter() {
        match *constant {
            Constant::NameAndType { descriptor_index, .. } => descriptors.push(descriptor_index),
            _ => attempts.push(resolve_entry(vm, d, index)),
        }
    }
    // Verification may load the classes that descriptors mention (§5.4.1).
    let mentioned = descriptors.into_iter().filter_map(|index| pool.utf8(index)).flat_map(mentioned_classes);
    let own_name = file.name();
    for name in mentioned.filter(|&name| Some(name) != own_name) {
        attempts.push(loading::load(vm, loader, name).map(|class| Some(Unit::Class(class))));
    }
    attempts
}

/// Resolves what the instructions and handlers of `method` refer to, and makes each instruction's linking checks.
fn link_method(vm: &mut impl Linker, method: Method) -> Vec<Attempt> {
    let (d, parsed) = (method.class, vm.area()[method.class].parsed.clone());
    let code = parsed.file().code(&parsed.file().methods[usize::from(method.index)]);
    let Some(code) = code else { return Vec::new() };
    // Only in verified code does each instruction name a constant of the right kind.
    if let Err(abrupt) = linking::link(vm, d) {
        return vec![Err(abrupt)];
    }
    let mut attempts = Vec::new();
    for instruction in instructions(&code.code).flatten() {
        if matches!(
            instruction.opcode.form(),
            Form::Pool | Form::NarrowPool | Form::Invokeinterface | Form::Multianewarray
        ) {
            let resolved = resolve_entry(vm, d, instruction.index);
            attempts.push(resolved.and_then(|next| link_instruction(vm, method, &instruction).map(|()| next)));
            // The class that a member reference names.
            let member = parsed.file().constant_pool.member_ref(instruction.index);
            attempts.extend(member.map(|member| resolve_entry(vm, d, member.class_index)));
            attempts.push(Ok(match vm.area()[d].constant_pool.get(&Site::Entry(instruction.index)) {
                Some(Resolved::Field(field)) => Some(Unit::Class(field.class)),
                Some(Resolved::Method(method)) => Some(Unit::Class(method.class)),
                _ => None,
            }));
        }
    }
    let catch_types = code.exception_table.iter().map(|handler| handler.catch_type).filter(|&index| index != 0);
    attempts.extend(catch_types.map(|index| resolve_entry(vm, d, index)));
    attempts
}

/// Resolves the entry at `index` in `d`, as far as that needs no object.
fn resolve_entry(vm: &mut impl Linker, d: Class, index: u16) -> Attempt {
    let parsed = vm.area()[d].parsed.clone();
    let pool = &parsed.file().constant_pool;
    match (pool.get(index), pool.member_ref(index)) {
        (_, Some(member)) if member.kind == MemberKind::Field => resolution::resolve_field(vm, d, index).map(|_| None),
        (_, Some(_)) => resolution::resolve_method(vm, d, index).map(|method| Some(Unit::Method(method))),
        (Constant::Class { .. }, _) => {
            let class = resolution::resolve_class_entry(vm, d, index)?;
            Ok(if let Component::Class(class) = vm.area().element(class) { Some(Unit::Class(class)) } else { None })
        }
        (&Constant::MethodType { descriptor_index }, _) => {
            method_handles::resolve_method_type(vm, d, pool.utf8(descriptor_index).expect("a Utf8 entry")).map(|_| None)
        }
        (&Constant::MethodHandle { reference_kind, reference_index }, _) => {
            let kind = ReferenceKind::from_byte(reference_kind).expect("a reference kind");
            method_handles::resolve_direct_handle(vm, d, kind, reference_index)?;
            resolve_entry(vm, d, reference_index)
        }
        _ => Ok(None),
    }
}

/// The nearest of the classes that the JVMS names. Each is listed after its superclass.
pub(super) fn classify_error(vm: &impl Linker, error: Reference) -> ErrorClass {
    ErrorClass::ALL.iter().copied().rfind(|&class| vm.is_error(error, class)).unwrap_or(ErrorClass::Throwable)
}

/// Takes `step` for each item. If several would fail, the failure of any one may be the outcome.
pub fn in_any_order<L: Linker, Item, T>(
    vm: &mut L,
    items: impl IntoIterator<Item = Item>,
    mut step: impl FnMut(&mut L, Item) -> Completion<T>,
) -> Completion<Vec<T>> {
    let (mut items, mut results, mut passed_over) = (items.into_iter().peekable(), Vec::new(), None);
    while let Some(item) = items.next() {
        match step(vm, item) {
            Ok(result) => results.push(result),
            Err(thrown @ Abrupt::Throw(_))
                if items.peek().is_some() && vm.choose(ChoicePoint::OrderOfChecks, 2) == 1 =>
            {
                passed_over = Some(thrown);
            }
            Err(abrupt) => return Err(abrupt),
        }
    }
    passed_over.map_or(Ok(results), Err)
}
