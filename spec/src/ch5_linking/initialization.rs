//! §5.5: initialization. The instructions and library methods that trigger it call [`initialize`].

use super::events::{Event, Step};
use super::{Class, Declared, Field, Linker, Loader, Method, MethodArea, eagerness, linking};
use crate::ch2_structure::{Abrupt, Completion, Detail, Reference, Thread, special_methods};
use crate::ch4_class_file::attributes::ConstantValue;
use crate::ch4_class_file::{AccessFlags, Constant};
use crate::{ErrorClass, Gap, Question, rule};

rule!(
    NOT_ERRONEOUS,
    "5.5/erroneous",
    NoClassDefFoundError,
    "A class whose initialization has failed can never be initialized."
);
rule!(
    INITIALIZER_COMPLETES,
    "5.5/initializer-threw",
    ExceptionInInitializerError,
    "A class initialization method completes normally. An Error that it throws is passed on."
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Initialization {
    NotStarted,
    InProgress(Thread),
    Done,
    /// With what the failed attempt threw.
    Erroneous(Reference),
}

/// The initialization lock LC of each class, and the running of code.
pub trait Initializer: Linker {
    fn acquire_lock(&mut self, class: Class) -> Completion;
    fn release_lock(&mut self, class: Class);
    /// Releases the lock and blocks until [`Initializer::notify_waiters`]. Interrupts have no effect on it.
    fn release_lock_and_wait(&mut self, class: Class) -> Completion;
    fn notify_waiters(&mut self, class: Class);

    /// Sets a static field to the loadable constant at `index`.
    fn assign_constant(&mut self, field: Field, index: u16) -> Completion;
    fn run_initializer(&mut self, method: Method) -> Completion;
}

/// Links `c` and runs the procedure of §5.5 for it.
pub fn initialize(vm: &mut impl Initializer, c: Class) -> Completion {
    // The lock may be elided once initialization is known to be complete.
    if vm.area()[c].initialization == Initialization::Done {
        vm.observe(NOT_ERRONEOUS, true);
        return Ok(());
    }
    eagerness::at_use(vm, c)?;
    linking::link(vm, c)?;
    vm.check_depth()?;

    // 1. Take the lock. 2. While another thread is initializing C, wait and start again.
    let me = vm.current_thread();
    vm.acquire_lock(c)?;
    while matches!(vm.area()[c].initialization, Initialization::InProgress(thread) if thread != me) {
        tell(vm, c, Step::Waits);
        vm.release_lock_and_wait(c)?;
        vm.acquire_lock(c)?;
    }
    let state = vm.area()[c].initialization;
    if state == Initialization::NotStarted {
        // 6. Claim the class.
        vm.area_mut()[c].initialization = Initialization::InProgress(me);
    }
    vm.release_lock(c);
    match state {
        // 3. A recursive request.
        Initialization::InProgress(_) => {
            tell(vm, c, Step::Recurs);
            return Ok(());
        }
        // 4. Nothing is left to do.
        Initialization::Done => return Ok(()),
        // 5. An earlier attempt failed.
        Initialization::Erroneous(_) if vm.ignores_violation(NOT_ERRONEOUS, Detail::Class(c)) => return Ok(()),
        Initialization::Erroneous(cause) => {
            tell(vm, c, Step::IsErroneous);
            return Err(vm.breach(NOT_ERRONEOUS, Detail::Class(c), cause));
        }
        Initialization::NotStarted => vm.observe(NOT_ERRONEOUS, true),
    }

    // 10. Success. 7, 12. Failure.
    tell(vm, c, Step::Starts);
    let outcome = run_initialization(vm, c);
    tell(vm, c, Step::Ends(outcome));
    let state = match outcome {
        Ok(()) => Initialization::Done,
        Err(Abrupt::Throw(thrown)) => Initialization::Erroneous(thrown),
        Err(Abrupt::Halt) => return outcome,
    };
    vm.acquire_lock(c)?;
    vm.area_mut()[c].initialization = state;
    vm.notify_waiters(c);
    vm.release_lock(c);
    outcome
}

fn tell(vm: &mut impl Initializer, class: Class, step: Step) {
    vm.trace(Event::Initialization { class, step });
}

/// What the initializing thread does while it does not hold the lock.
fn run_initialization(vm: &mut impl Initializer, c: Class) -> Completion {
    // 6. Static fields with a ConstantValue, in order.
    let statics = vm.area().fields(c).filter(|(_, declared)| declared.is_static());
    let constants =
        statics.filter_map(|(field, declared)| Some((field, declared.file.find(&declared.member.attributes)?)));
    for (field, ConstantValue { constantvalue_index }) in constants.collect::<Vec<_>>() {
        tell(vm, c, Step::AssignsConstant(field));
        if !fits_field(vm.area().field(field), constantvalue_index) {
            vm.observe_gap(Gap::ConstantOutOfRange);
        }
        vm.assign_constant(field, constantvalue_index)?;
    }

    // 7. The superclass, and the superinterfaces that have instance methods with bodies.
    for supertype in initialized_before(vm.area(), c) {
        tell(vm, c, Step::NeedsFirst(supertype));
        initialize(vm, supertype)?;
        if Some(supertype) == vm.area()[c].superclass && vm.area()[supertype].initialization != Initialization::Done {
            initialize_inherited_interfaces(vm, supertype)?;
        }
    }

    // 8. The class's own code asks its loader about assertions. 9. The initialization method.
    let Some(method) = special_methods::class_initializer(vm.area(), c) else { return Ok(()) };
    tell(vm, c, Step::RunsInitializer);
    match vm.run_initializer(method) {
        // 11. Only an Error is thrown as it is.
        Err(Abrupt::Throw(thrown)) if !vm.is_error(thrown, ErrorClass::Error) => {
            Err(vm.breach(INITIALIZER_COMPLETES, Detail::None, thrown))
        }
        outcome => {
            vm.observe(INITIALIZER_COMPLETES, outcome.is_ok());
            outcome
        }
    }
}

/// Whether the type of `field` can represent the constant at `index`.
fn fits_field(field: Declared, index: u16) -> bool {
    let &Constant::Integer { value } = field.file.constant_pool.get(index) else { return true };
    match field.descriptor() {
        b"Z" => matches!(value, 0 | 1),
        b"B" => i8::try_from(value).is_ok(),
        b"C" => u16::try_from(value).is_ok(),
        b"S" => i16::try_from(value).is_ok(),
        _ => true,
    }
}

/// Step 7 speaks of all superinterfaces, but enumerates only those above the class's own `interfaces`. The others are
/// still uninitialized only if the request for `superclass` was recursive.
fn initialize_inherited_interfaces(vm: &mut impl Initializer, superclass: Class) -> Completion {
    let area = vm.area();
    let is_pending = |&i: &Class| area[i].initialization == Initialization::NotStarted && declares_body(area, i);
    let pending: Vec<_> = area.superinterfaces(superclass).into_iter().filter(is_pending).collect();
    if pending.iter().any(|&i| area[i].loader != Loader::BOOTSTRAP)
        && vm.choose_reading(Question::InheritedInterfaceInitialization, 2) == 1
    {
        return pending.into_iter().try_for_each(|interface| initialize(vm, interface));
    }
    Ok(())
}

/// Whether the interface `i` declares a method that is neither abstract nor static.
fn declares_body(area: &MethodArea, i: Class) -> bool {
    area.methods(i)
        .any(|(_, m)| !m.is(AccessFlags::ABSTRACT | AccessFlags::STATIC) && !special_methods::is_class_initializer(m))
}

/// The list of step 7, which is empty for an interface.
pub fn initialized_before(area: &MethodArea, c: Class) -> Vec<Class> {
    if area[c].is_interface() {
        return Vec::new();
    }
    let interfaces = area.interfaces_above(area[c].interfaces.iter().copied());
    area[c].superclass.into_iter().chain(interfaces.into_iter().filter(|&i| declares_body(area, i))).collect()
}
