//! Executing one instruction with the full machine, and then giving its operation what was linked.

use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::{Abrupt, Completion, Computational, Detail, Enforcer, Kind, Reference, Type, Value};
use refjvm_spec::ch4_class_file::{AccessFlags, names};
use refjvm_spec::ch5_linking::initialization::Initialization;
use refjvm_spec::ch5_linking::{Class, Method, resolution};
use refjvm_spec::ch6_instructions::{self, Caller, Flow, Frame, Interpreter, Machine, Operands, arrays, invocation};
use refjvm_spec::ch7_opcodes::{self, Instruction, Opcode};
use refjvm_spec::{Referee, Rule};

use super::calls::{self, Call};
use super::code::{Op, Position};
use super::operations;
use super::view::IMMEDIATE;
use crate::machine::Vm;
use crate::machine::library::handles::Trampoline;
use crate::machine::routine::{Body, RoutineRef};

/// The machine at one operation. Operands are read from its slots, and a result is written to its slot.
struct Full<'a> {
    vm: &'a mut Vm,
    method: Method,
    /// The first slot of the frame.
    base: usize,
    position: Position,
    op: Op,
    unpopped: usize,
    instruction: &'a Instruction<'a>,
}

pub fn current_instruction(vm: &mut Vm) -> Completion {
    let frame = vm.frame();
    let (routine, position) = (frame.routine, frame.position.expect("the frame is this engine's"));
    let Body::Bytecode { code, .. } = &routine.body else { unreachable!("only bytecode is translated") };
    let instruction = &ch7_opcodes::decode(code, routine.code().offset_at(position)).expect("it has been translated");
    let (op, base) = (position.op(), frame.base as usize);
    let mut m = Full { vm, method: routine.method, base, position, op, unpopped: op.count.into(), instruction };
    if instruction.opcode.invokes() {
        return m.invoke();
    }
    ch6_instructions::execute(&mut m, instruction)?;
    m.link()?;
    m.vm.stack.frame_mut().position = Some(position.next());
    Ok(())
}

impl Full<'_> {
    fn slot(&mut self, slot: u16) -> &mut u64 {
        &mut self.vm.stack.slots[self.base + usize::from(slot)]
    }

    /// Until then, each use must ask again whether it has to wait (§5.5).
    fn is_initialized(&self, class: Class) -> bool {
        self.vm.area[class].initialization == Initialization::Done
    }

    /// Everything asked here was resolved when the instruction was executed.
    fn link(&mut self) -> Completion {
        use Opcode::*;
        let (Instruction { opcode, index, .. }, current, op) = (*self.instruction, self.method.class, self.op);
        let linked = match opcode {
            Ldc | LdcW | Ldc2W => Op { handler: operations::copy(IMMEDIATE), wide: *self.slot(op.result), ..op },
            Getfield | Putfield | Getstatic | Putstatic => {
                let field = resolution::resolve_field(self.vm, current, index)?;
                let stored = Type::of_descriptor(self.vm.area.field(field).descriptor()).expect("a field descriptor");
                let op = Op { narrow: self.vm.instance_place(field), ..op };
                let holder = |vm: &Vm| vm.static_place(field).holder.to_slot();
                match opcode {
                    Getfield => Op { handler: operations::getfield(stored, op.mode), ..op },
                    Putfield => Op { handler: operations::putfield(stored, op.mode), ..op },
                    _ if !self.is_initialized(field.class) => return Ok(()),
                    Getstatic => Op { handler: operations::getstatic(stored), wide: holder(self.vm), ..op },
                    _ => Op { handler: operations::putstatic(stored, op.mode), wide: holder(self.vm), ..op },
                }
            }
            New => match resolution::resolve_class(self.vm, current, index)? {
                class if self.is_initialized(class) => Op { handler: operations::new(), narrow: class.0, ..op },
                _ => return Ok(()),
            },
            Newarray | Anewarray => {
                let class = match opcode {
                    Newarray => arrays::link_newarray(self.vm, self.instruction.value)?,
                    _ => arrays::link_anewarray(self.vm, current, index)?,
                };
                Op { handler: operations::newarray(), narrow: class.0, ..op }
            }
            // Its handler comes here only with an object, and so the type has been resolved.
            Checkcast | Instanceof => {
                let class = resolution::resolve_class(self.vm, current, index)?;
                Op { handler: operations::type_test(opcode, op.mode), narrow: class.0, ..op }
            }
            _ => return Ok(()),
        };
        self.position.patch(linked);
        Ok(())
    }

    fn invoke(&mut self) -> Completion {
        let op = self.op;
        for (at, source) in (0..).zip(op.operands) {
            *self.slot(op.mode + at) = *self.slot(source);
        }
        let (mut slots, start) = (usize::from(op.count), self.base + usize::from(op.mode));
        let routine = match ch6_instructions::execute(self, self.instruction)? {
            Flow::Invoke(method) => {
                let routine = self.vm.routine(method);
                self.link_call(routine)?;
                routine
            }
            Flow::InvokeHandle(invoker) => {
                let routine = self.vm.routine(invoker.method);
                let call = match (&routine.body, self.instruction.opcode) {
                    (Body::Trampoline(Trampoline::InvokeBasic), _) => Call::InvokeBasic,
                    (Body::Trampoline(Trampoline::LinkToStatic), _) => Call::LinkToStatic,
                    (Body::Trampoline(Trampoline::LinkToSpecial), _) => Call::LinkToSpecial,
                    (Body::Trampoline(_), _) => Call::LinkToSelected,
                    (_, Opcode::Invokevirtual) => Call::Handle,
                    _ => Call::Dynamic,
                };
                self.patch_call(call, routine, invoker.appendix.0);
                *self.slot(op.mode + op.count) = invoker.appendix.to_slot();
                slots += usize::from(!invoker.appendix.is_null());
                routine
            }
            _ => unreachable!("an invoke instruction invokes"),
        };
        let routine = self.vm.follow_trampolines(routine, start, slots)?;
        self.vm.push_frame(routine, start)?;
        calls::start(self.vm)
    }

    fn link_call(&mut self, routine: RoutineRef) -> Completion {
        let (opcode, method) = (self.instruction.opcode, routine.method);
        if opcode == Opcode::Invokestatic {
            if self.is_initialized(method.class) {
                self.patch_call(Call::Static, routine, 0);
            }
            return Ok(());
        }
        if opcode == Opcode::Invokespecial {
            let is_of_object =
                self.vm.area[method.class].superclass.is_none() && self.vm.area.method(method).name() == names::INIT;
            self.patch_call(if is_of_object { Call::ObjectConstructor } else { Call::Direct }, routine, 0);
            return Ok(());
        }
        let linked = invocation::link_instance_method(self.vm, self.method.class, self.instruction.index)?;
        let is_fixed = self.vm.area.method(linked.resolved).is(AccessFlags::PRIVATE | AccessFlags::FINAL)
            || self.vm.area[linked.named].flags.contains(AccessFlags::FINAL);
        // Another thread may have linked the call while this one resolved it.
        let (class, op) = (self.receiver_class(), self.position.op());
        let was_monomorphic = self.vm.answers.inline_caches.0.remove(&self.position).is_some();
        if opcode == Opcode::Invokevirtual && is_fixed {
            self.patch_call(Call::Direct, routine, 0);
        } else if op.wide == 0 || was_monomorphic && op.narrow == class.0 {
            self.vm.answers.inline_caches.0.insert(self.position, self.method.class);
            self.patch_call(Call::Monomorphic, routine, class.0);
        } else {
            let selector = self.vm.answers.selector(linked);
            self.patch_call(Call::Polymorphic, routine, selector.0);
        }
        Ok(())
    }

    fn receiver_class(&mut self) -> Class {
        let receiver = self.receiver();
        self.vm.class_of(receiver)
    }

    fn patch_call(&mut self, call: Call, routine: RoutineRef, narrow: u32) {
        let call = match (call, routine.shortcut.filter(|_| routine.watch_key.is_none())) {
            (Call::Static, Some(_)) => Call::StaticShortcut,
            (Call::Direct, Some(_)) => Call::DirectShortcut,
            _ => call,
        };
        self.position.patch(Op { handler: calls::call(call, &self.op), wide: routine.address(), narrow, ..self.op });
    }
}

impl Operands for Full<'_> {
    fn pop<T: Computational>(&mut self) -> T {
        self.unpopped -= 1;
        // Only `multianewarray` has more operands than an operation can list, and they follow the first.
        let is_listed = usize::from(self.op.count) <= self.op.operands.len();
        let slot = if is_listed { self.op.operands[self.unpopped] } else { self.op.operands[0] + self.unpopped as u16 };
        T::from_slot(*self.slot(slot))
    }

    fn push<T: Computational>(&mut self, value: T) {
        *self.slot(self.op.result) = value.to_slot();
    }
}

/// Translation has done away with every move except that of `ldc`.
impl Frame for Full<'_> {
    type Operand = Value;

    fn constant(&mut self, value: Value) -> Value {
        value
    }

    fn push_operand(&mut self, operand: Value) {
        *self.slot(self.op.result) = operand.bits;
    }

    fn kind_of(&self, operand: Value) -> Kind {
        operand.kind
    }

    fn pop_operand(&mut self) -> Value {
        unreachable!("moves are translated away")
    }

    fn local(&mut self, _: u16, _: Kind) -> Value {
        unreachable!("moves are translated away")
    }

    fn set_local(&mut self, _: u16, _: Kind, _: Value) {
        unreachable!("moves are translated away")
    }
}

impl Referee for Full<'_> {}

impl Enforcer for Full<'_> {
    fn raise_from(&mut self, rule: &'static Rule, detail: Detail<'_>, cause: Reference) -> Abrupt {
        self.vm.raise_from(rule, detail, cause)
    }
}

impl Machine for Full<'_> {
    type Vm = Vm;

    fn vm(&mut self) -> &mut Vm {
        self.vm
    }

    fn conforms(&mut self, class: Class, target: Class) -> bool {
        self.vm.conforms(class, target)
    }
}

impl Caller for Full<'_> {
    type Target = Method;

    fn receiver(&mut self) -> Reference {
        Reference::from_slot(*self.slot(self.op.mode))
    }

    fn target(&mut self, class: Class, select: impl FnOnce(&mut Vm) -> Completion<Method>) -> Completion<Method> {
        let linked = invocation::link_instance_method(self.vm, self.method.class, self.instruction.index)?;
        let selector = self.vm.answers.selector(linked);
        self.vm.selected(class, selector, select).map(|routine| routine.method)
    }
}

impl Interpreter for Full<'_> {
    fn current_method(&self) -> Method {
        self.method
    }
}
