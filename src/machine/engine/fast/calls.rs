//! The handlers that invoke and return, and the stubs that stand in for a method's code.

use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::{Abrupt, Completion, Computational, Reference, Type, monitors};
use refjvm_spec::ch5_linking::{Class, Method, RuntimeClass};
use refjvm_spec::ch6_instructions::{Caller, control, invocation};
use refjvm_spec::with_stored_type;
use rustc_hash::FxHashMap;
use slab::Slab;

use super::code::{Op, Position};
use super::cpu::{Cpu, Handler, INTERPRET, Step, handler};
use super::translate::translate;
use super::view::{Mode, View, handler_for};
use crate::machine::Vm;
use crate::machine::engine::{Selector, Start, checked};
use crate::machine::routine::{Body, RoutineRef};

/// How a linked call finds its routine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Call {
    /// It is in the operation.
    Static,
    /// It is in the operation, and there is a receiver.
    Direct,
    /// It is in the operation, for the one class of receiver that has been seen, which is there too.
    Monomorphic,
    /// It is among the machine's answers, for the selector in the operation.
    Polymorphic,
    /// It is in the operation, with an appendix for it.
    Dynamic,
    /// As `Dynamic`, and there is a receiver.
    Handle,
    /// A trampoline leads to it.
    InvokeBasic,
    LinkToStatic,
    LinkToSpecial,
    LinkToSelected,
    /// As `Static` and `Direct`, for a routine that has a shortcut.
    StaticShortcut,
    DirectShortcut,
    /// The constructor of `Object`, which has nothing to do for most objects.
    ObjectConstructor,
}

/// A call that first copies `MOVES` arguments into place.
struct Invoke<const CALL: Mode, const MOVES: usize>;

impl<const CALL: Mode, const MOVES: usize> Step for Invoke<CALL, MOVES> {
    #[inline(always)]
    fn run(cpu: &mut Cpu) -> Result<(), Handler> {
        let op = cpu.op();
        let first = cpu.get(if MOVES == 0 { op.mode } else { op.operands[0] });
        for at in 0..MOVES {
            cpu.set(op.mode + at as u16, if at == 0 { first } else { cpu.get(op.operands[at]) });
        }
        let is = |call: Call| CALL == call as Mode;
        cpu.accumulator = first;
        let m = &mut View::<CALL>::new(cpu, 0);
        if is(Call::Monomorphic) || is(Call::Polymorphic) {
            // Both instructions check the receiver and then ask for the target, which is all that a hit needs.
            let routine = invocation::invokevirtual(m, |_| unreachable!("a site does not select"));
            let is_miss = is(Call::Polymorphic) && !m.receiver().is_null();
            return cpu.enter(routine.map_err(|_| if is_miss { handler::<RecallTarget> } else { INTERPRET })?);
        }
        if !(is(Call::Static)
            || is(Call::StaticShortcut)
            || is(Call::Dynamic)
            || is(Call::LinkToStatic)
            || is(Call::ObjectConstructor))
        {
            invocation::check_receiver(m).map_err(|_| INTERPRET)?;
        }
        if is(Call::ObjectConstructor) {
            let class = cpu.vm.class_of(Reference::from_slot(first));
            if cpu.vm.classes[class].has_finalizer || cpu.vm.ticks <= 0 {
                return Err(INTERPRET);
            }
            cpu.vm.ticks -= 1;
            return cpu.advance();
        }
        if is(Call::Dynamic) || is(Call::Handle) {
            cpu.set(op.mode + op.count, op.narrow.into());
        }
        if is(Call::InvokeBasic) || is(Call::LinkToStatic) || is(Call::LinkToSpecial) || is(Call::LinkToSelected) {
            let receiver = Reference::from_slot(first);
            let member = match is(Call::InvokeBasic) {
                true => cpu.vm.entry_of_handle(receiver),
                false => Reference::from_slot(cpu.get(op.mode + op.count - 1)),
            };
            let routine = match is(Call::LinkToSelected) {
                true => cpu.vm.answers.recent_target(cpu.vm.class_of(receiver), cpu.vm.member_selector(member)),
                false => cpu.vm.known_member_method(member).and_then(|method| cpu.vm.known_routine(method)),
            };
            return cpu.enter(routine.filter(|routine| routine.is_runnable).ok_or(INTERPRET)?);
        }
        if (is(Call::StaticShortcut) || is(Call::DirectShortcut)) && cpu.vm.ticks > 0 {
            let (routine, base) = (cpu.callee(), cpu.base() + usize::from(op.mode));
            if let Some(result) = cpu.vm.try_shortcut(routine, base) {
                cpu.vm.ticks -= 1;
                cpu.set_result(result);
                return cpu.advance();
            }
        }
        cpu.enter(cpu.callee())
    }
}

/// Puts a target that has been selected before at hand, and stays at the operation.
struct RecallTarget;

impl Step for RecallTarget {
    #[inline(always)]
    fn run(cpu: &mut Cpu) -> Result<(), Handler> {
        let class = cpu.vm.class_of(Reference::from_slot(cpu.get(cpu.op().mode)));
        cpu.vm.answers.recall_target(class, Selector(cpu.position.op().narrow)).map(drop).ok_or(INTERPRET)
    }
}

/// A view's mode says nothing at a call, so there it is the kind of [`Call`].
impl<const CALL: Mode> Caller for View<'_, '_, CALL> {
    type Target = RoutineRef;

    #[inline(always)]
    fn receiver(&mut self) -> Reference {
        Reference::from_slot(self.cpu.accumulator)
    }

    #[inline(always)]
    fn target(&mut self, class: Class, _: impl FnOnce(&mut Vm) -> Completion<Method>) -> Completion<RoutineRef> {
        let cached = self.cpu.op().narrow;
        let found = match CALL == Call::Monomorphic as Mode {
            true => (class.0 == cached).then(|| self.cpu.callee()),
            false => self.cpu.vm.answers.recent_target(class, Selector(cached)),
        };
        found.ok_or(Abrupt::Halt)
    }
}

pub fn call(call: Call, op: &Op) -> Handler {
    fn with_moves<const CALL: Mode>(op: &Op) -> Handler {
        match (0..3).rposition(|at| op.operands[usize::from(at)] != op.mode + at) {
            None => handler::<Invoke<CALL, 0>>,
            Some(0) => handler::<Invoke<CALL, 1>>,
            Some(1) => handler::<Invoke<CALL, 2>>,
            Some(_) => handler::<Invoke<CALL, 3>>,
        }
    }
    macro_rules! each {
        ($($call:ident)*) => { match call { $(Call::$call => with_moves::<{ Call::$call as Mode }>(op),)* } };
    }
    each!(Static Direct Monomorphic Polymorphic Dynamic Handle InvokeBasic LinkToStatic LinkToSpecial LinkToSelected StaticShortcut DirectShortcut ObjectConstructor)
}

/// The monomorphic calls, each with the class whose code it is in.
#[derive(Default)]
pub struct InlineCaches(pub(super) FxHashMap<Position, Class>);

impl InlineCaches {
    /// Makes each call that has cached an unloaded class miss.
    pub fn forget(&mut self, classes: &Slab<RuntimeClass>) {
        self.0.retain(|_, owner| classes.contains(owner.0 as usize));
        for position in self.0.keys().filter(|position| !classes.contains(position.op().narrow as usize)) {
            position.patch(Op { narrow: u32::MAX, ..position.op() });
        }
    }
}

pub fn return_of(result: Option<Type>, mode: Mode) -> Handler {
    let Some(result) = result else { return handler_for!(0, [], 0, |m| m.cpu.return_to_caller(None)) };
    with_stored_type!(result, T => handler_for!(mode, [1, 4], 1, |m| {
        let value = control::returned_value::<T>(m);
        m.cpu.return_to_caller(Some(value.to_slot()))
    }))
}

/// The first operation of a synchronized method.
pub fn enter_synchronized() -> Handler {
    handler_for!(0, [], 0, |m| {
        m.cpu.outside(Vm::enter_synchronized)?;
        m.cpu.advance()
    })
}

/// Comes before each return in a method that uses monitors.
pub fn settle_monitors() -> Handler {
    handler_for!(0, [], 0, |m| {
        m.cpu.outside(monitors::complete_normally)?;
        m.cpu.advance()
    })
}

macro_rules! stubs {
    ($($(#[$note:meta])* $name:ident |$cpu:ident| $body:block)*) => {$(
        $(#[$note])*
        static $name: [Op; 2] = {
            struct Stub;
            impl Step for Stub {
                #[inline(always)]
                fn run($cpu: &mut Cpu) -> Result<(), Handler> $body
            }
            [Op::new(handler::<Stub>); 2]
        };
    )*};
}

stubs! {
    WATCHED |cpu| {
        let routine = cpu.vm.frame().routine;
        cpu.outside(|vm| vm.report_invocation(routine))?;
        cpu.position = if routine.shortcut.is_some() { Position::of_stub(&SHORTCUT) } else { body_entry(cpu.vm) };
        Ok(())
    }

    SHORTCUT |cpu| {
        let (routine, base) = (cpu.vm.frame().routine, cpu.base());
        match cpu.vm.try_shortcut(routine, base) {
            Some(result) => cpu.return_to_caller(Some(result)),
            None => {
                cpu.position = body_entry(cpu.vm);
                Ok(())
            }
        }
    }

    UNTRANSLATED |cpu| {
        cpu.position = body_entry(cpu.vm);
        cpu.vm.frame().routine.entry.set(cpu.position);
        Ok(())
    }

    NATIVE |cpu| {
        cpu.outside(|vm| {
            let frame = vm.frame();
            let Body::Native(native) = frame.routine.body else { unreachable!("only a native has this stub") };
            vm.run_native(frame.routine, native, frame.base as usize).map(|bits| vm.stack.slots[frame.base as usize] = bits)
        })?;
        cpu.return_to_caller(Some(cpu.get(0)))
    }

    /// For the few methods that are not translated.
    CHECKED |cpu| {
        cpu.outside(|vm| {
            let (frame, floor) = (vm.frame(), vm.stack.frames.len() - 1);
            vm.stack.frame_mut().position = None;
            let result = super::super::nested(vm, |vm| checked::run(vm, floor, Start::Counted))?;
            vm.stack.frames.push(frame);
            vm.stack.slots[frame.base as usize] = result;
            Ok(())
        })?;
        cpu.return_to_caller(Some(cpu.get(0)))
    }

    RETURNING |cpu| {
        cpu.return_to_caller(Some(cpu.get(0)))
    }
}

/// Where the body of the current frame's routine starts. It is translated now if need be.
#[inline(never)]
fn body_entry(vm: &mut Vm) -> Position {
    let routine = vm.frame().routine;
    if let Body::Native(_) = routine.body {
        return Position::of_stub(&NATIVE);
    }
    if vm.is_traced(routine) {
        return Position::of_stub(&CHECKED);
    }
    let code = routine.translated.get_or_init(|| translate(&routine, vm.area[routine.method.class].file()));
    code.as_ref().map_or(Position::of_stub(&CHECKED), |code| code.position(1))
}

impl Position {
    /// Where a new routine starts.
    pub fn first_entry(is_watched: bool, has_shortcut: bool) -> Position {
        Position::of_stub(match (is_watched, has_shortcut) {
            (true, _) => &WATCHED,
            (false, true) => &SHORTCUT,
            (false, false) => &UNTRANSLATED,
        })
    }
}

/// Starts the method whose frame has just been made.
pub fn start(vm: &mut Vm) -> Completion {
    let frame = vm.stack.frame_mut();
    frame.position = Some(frame.routine.entry.get());
    vm.tick()
}

/// Makes the current frame, a native's, return `bits`.
pub fn prepare_return(vm: &mut Vm, bits: u64) {
    let base = vm.frame().base as usize;
    vm.stack.frame_mut().position = Some(Position::of_stub(&RETURNING));
    vm.stack.slots[base] = bits;
}
