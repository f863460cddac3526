//! Departures in the selection of methods.

use refjvm_spec::ch4_class_file::{AccessFlags, ReferenceKind};
use refjvm_spec::ch5_linking::selection::Unselected;
use refjvm_spec::ch5_linking::{Class, Method, MethodArea, lookup};
use refjvm_spec::ch6_instructions::invocation;
use refjvm_spec::ch7_opcodes::Opcode;

use super::imitation::Call;
use super::{Deviation, History, Occasion, Situation, Trigger};

/// These give `AbstractMethodError` and `IncompatibleClassChangeError`.
const SELECT_NOTHING: Deviation = Deviation::Select(Err(Unselected::Missing));
const SELECT_CONFLICT: Deviation = Deviation::Select(Err(Unselected::Ambiguous));

super::departures! {
    "special-selects-early": Reorders invocation::RECEIVER_IS_NOT_NULL;
        "departures/special-selects-early.j", "Reports a failure of selection by invokespecial before it looks for a null receiver.",
        select_before_null_check;
    "conflict-as-abstract": WrongResult invocation::DEFAULTS_DO_NOT_CONFLICT;
        "departures/conflict-as-abstract.j", "Throws AbstractMethodError for some conflicts between default methods.",
        |at, _| at.get_call().filter(|call| call.has_conflict() && call.passes_over_a_namesake()).map(|_| SELECT_NOTHING);
    "interface-conflict-as-abstract": WrongResult invocation::DEFAULTS_DO_NOT_CONFLICT, in 17..=21;
        "departures/interface-conflict-as-abstract.j", "Throws AbstractMethodError for any conflict between default methods that invokeinterface meets.",
        report_interface_conflict_as_abstract;
    "special-passes-over-private": WrongResult invocation::SOME_METHOD_IS_SELECTED;
        "departures/special-passes-over-private.j", "Fails an invokespecial of a superclass's private method if interfaces have methods like it of which none could be selected.",
        pass_over_private_method;
    "special-and-virtual-share": WrongResult (Duty::SELECTION), in 25..=25;
        "departures/special-and-virtual-share.j", "Runs the other instruction's method if invokespecial and invokevirtual use one reference to a private method and select differently.",
        select_as_other_instruction;
    "final-checks-namesake": WrongResult (Duty::SELECTION);
        "departures/final-checks-namesake.j", "Throws AbstractMethodError for a final method if the receiver's class has an abstract one like it that does not override it.",
        |at, _| at.get_call().filter(|&call| is_final_above_an_abstract_namesake(call)).map(|_| SELECT_NOTHING);
    "private-hides-default": WrongResult (Duty::SELECTION);
        "departures/private-hides-default.j", "Selects no default method if a superclass has a private or static method like it.",
        |at, _| at.get_call().filter(|call| call.selects_a_default() && call.passes_over_a_namesake()).map(|_| SELECT_NOTHING);
    "static-keeps-conflict": WrongResult (Duty::SELECTION), in 25..=25;
        "departures/static-keeps-conflict.j", "Keeps a superclass's conflict between defaults that a more specific interface settles, if the class has a static or private method like them.",
        |at, _| at.get_call().filter(|&call| settles_a_conflict(call)).map(|_| SELECT_CONFLICT);
    "vtable-crash": WrongResult (Duty::NO_CRASH);
        "departures/vtable-crash.j", "Crashes as it links a class that overrides an interface's method below a package-private one of another package.",
        crash_in_preparation;
}

/// For a handle, HotSpot selects when it resolves the handle.
fn select_before_null_check(at: &Situation, _: &History) -> Option<Deviation> {
    let is_special = match (at.occasion, at.trigger) {
        (Occasion::HandleResolution(handle), _) => {
            handle.kind == ReferenceKind::InvokeSpecial
                && !handle.target.get_flags(at.area, handle.named).contains(AccessFlags::NATIVE)
        }
        (_, Trigger::Instruction { opcode: Opcode::Invokespecial, .. }) => {
            at.get_error(invocation::RECEIVER_IS_NOT_NULL).is_some()
        }
        _ => false,
    };
    is_special.then_some(Deviation::SelectFirst)
}

/// A virtual handle to a method that a class inherits from an interface dispatches as `invokeinterface` does.
fn report_interface_conflict_as_abstract(at: &Situation, _: &History) -> Option<Deviation> {
    let call = at.get_call().filter(|call| call.has_conflict())?;
    let is_by_interface = at.get_opcode() == Some(Opcode::Invokeinterface)
        || at.get_invoked_handle().is_some() && at.area[call.resolved.class].is_interface();
    is_by_interface.then_some(SELECT_NOTHING)
}

fn pass_over_private_method(at: &Situation, _: &History) -> Option<Deviation> {
    let call =
        at.get_call().filter(|_| !matches!(at.get_opcode(), Some(Opcode::Invokevirtual | Opcode::Invokeinterface)))?;
    let (area, resolved) = (call.area, call.area.method(call.resolved));
    call.selection.ok().filter(|&selected| area.method(selected).is(AccessFlags::PRIVATE))?;
    area.class_chain(call.class).find_map(|class| {
        let inherited = lookup::maximally_specific(area, class, resolved.name(), resolved.descriptor());
        match lookup::non_abstract(area, &inherited).len() {
            0 if !inherited.is_empty() => Some(SELECT_NOTHING),
            0 | 1 => None,
            _ => Some(SELECT_CONFLICT),
        }
    })
}

/// The instruction that is linked second overwrites the method that the first one stored in their common entry.
fn select_as_other_instruction(at: &Situation, history: &History) -> Option<Deviation> {
    let (call, Trigger::Instruction { current, opcode, index }) = (at.get_call()?, at.trigger) else { return None };
    let opcode = match opcode {
        Opcode::Invokespecial => Opcode::Invokevirtual,
        Opcode::Invokevirtual => Opcode::Invokespecial,
        _ => return None,
    };
    let other = Trigger::Instruction { current, opcode, index };
    let &(_, selected) = history.private_selections.iter().find(|(trigger, _)| *trigger == other)?;
    (call.selection != Ok(selected)).then_some(Deviation::Select(Ok(selected)))
}

fn is_final_above_an_abstract_namesake(call: Call) -> bool {
    let mut below = call.namesakes().take_while(|&method| method != call.resolved);
    call.area.method(call.resolved).is(AccessFlags::FINAL)
        && below.any(|method| call.area.method(method).is(AccessFlags::ABSTRACT))
}

fn settles_a_conflict(call: Call) -> bool {
    !call.has_conflict() && call.superclass_has_conflict() && call.passes_over_a_namesake()
}

fn crash_in_preparation(at: &Situation, _: &History) -> Option<Deviation> {
    let Occasion::Preparation(class) = at.occasion else { return None };
    let mut methods = at.area.methods(class).map(|(method, _)| method);
    methods
        .any(|method| overrides_past_package_private(at.area, method))
        .then_some(Deviation::Crash("update_inherited_vtable"))
}

/// Whether two superclasses declare a method like `method`, one of them with default access and below a class that
/// inherits it from an interface.
fn overrides_past_package_private(area: &MethodArea, method: Method) -> bool {
    let declared = area.method(method);
    let find_in = |class: Class| area.declared_method(class, declared.name(), declared.descriptor());
    let stated = AccessFlags::PUBLIC | AccessFlags::PROTECTED | AccessFlags::PRIVATE | AccessFlags::STATIC;
    let hides_interface_method = |above: Method| {
        let interfaces = || area[above.class].superclass.map_or_default(|superclass| area.superinterfaces(superclass));
        !area.method(above).is(stated) && interfaces().into_iter().any(|interface| find_in(interface).is_some())
    };
    let mut inherited = area.class_chain(method.class).skip(1).filter_map(find_in);
    !declared.is(AccessFlags::PRIVATE | AccessFlags::STATIC)
        && inherited.clone().count() >= 2
        && inherited.any(hides_interface_method)
}
