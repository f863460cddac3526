//! The checked engine: a real operand stack on which every value has its type.
//!
//! It links each instruction every time, tells the referee of every check, and stops the machine if verified code
//! does what verification rules out.

use refjvm_spec::ch2_structure::{Abrupt, Completion, Computational, Detail, Enforcer, Kind, Reference, Value};
use refjvm_spec::ch4_class_file::MethodDescriptor;
use refjvm_spec::ch5_linking::{Class, Linker, Method};
use refjvm_spec::ch6_instructions::{self, Caller, Flow, Frame, Interpreter, Machine, Operands};
use refjvm_spec::ch7_opcodes::{self, Instruction, Opcode};
use refjvm_spec::{Referee, Rule};

use super::Start;
use crate::machine::routine::{Body, RoutineRef, SPARE_SLOTS, argument_kinds, with_slots};
use crate::machine::{Arrival, Ending, Engine, Vm};

pub(super) struct Checked<'a> {
    pub vm: &'a mut Vm,
    pub routine: RoutineRef,
    base: usize,
    /// The first free slot of the operand stack.
    pub top: usize,
    /// At an invoke instruction, the slot of the first argument.
    pub arguments: usize,
    arrival: Arrival,
    /// The first broken promise. The instruction goes on with zeros, and the machine stops after it.
    stuck: Option<String>,
}

pub(super) fn run(vm: &mut Vm, floor: usize, start: Start) -> Completion<u64> {
    let (pins, frame) = (vm.stack.pins.len(), vm.frame());
    let (routine, base) = (frame.routine, frame.base as usize);
    let mut engine = Checked { vm, routine, base, top: 0, arguments: 0, arrival: Arrival::Step, stuck: None };
    let mut step = match start {
        Start::Enter | Start::Counted => engine.enter(floor, matches!(start, Start::Enter)),
        Start::Return(bits) => Ok(engine.leave(floor, bits)),
    };
    loop {
        if let Some(what) = engine.stuck.take() {
            let place = engine.vm.describe_method(engine.routine.method);
            return Err(engine
                .vm
                .stop(Ending::Stuck(format!("{what} at offset {} of {place}", engine.vm.frame().offset))));
        }
        match step {
            Ok(Some(result)) => return Ok(result),
            Ok(None) => {}
            Err(Abrupt::Halt) => return Err(Abrupt::Halt),
            Err(Abrupt::Throw(exception)) => {
                let (handler, exception) = super::unwind(engine.vm, floor, exception)?;
                engine.reinstate(|routine, base| base + routine.max_locals);
                engine.push(exception);
                engine.set_offset(handler.into());
                engine.arrival = Arrival::Catch;
                // A handler may catch what it throws itself, which is a loop too.
                engine.vm.tick()?;
            }
        }
        engine.vm.stack.pins.truncate(pins);
        step = engine.step(floor);
    }
}

impl Checked<'_> {
    /// Executes one instruction. Gives the result if that ends the run.
    fn step(&mut self, floor: usize) -> Completion<Option<u64>> {
        let routine = self.routine;
        let Some(instruction) = self.current_instruction(&routine) else { return Ok(None) };
        let arrival = std::mem::replace(&mut self.arrival, Arrival::Step);
        if !routine.is_library {
            self.vm.witness_instruction(&instruction, arrival, self.top);
            self.vm.count_instruction()?;
        }
        if self.vm.traces(crate::trace::Kind::Exec) {
            self.vm.trace_instruction(&instruction, self.top);
        }
        let arguments = self.check_arguments(&instruction);
        self.check_promises(&instruction)?;
        if self.stuck.is_some() {
            return Ok(None);
        }
        let flow = ch6_instructions::execute(self, &instruction)?;
        if self.top + SPARE_SLOTS > self.base + routine.frame_size {
            self.get_stuck(format_args!("the operand stack passed max_stack"));
        }
        match flow {
            _ if self.stuck.is_some() => {}
            Flow::Next => self.set_offset(instruction.offset + instruction.length),
            Flow::Jump(target) => self.jump(target)?,
            Flow::Invoke(method) => return self.invoke(floor, method, arguments),
            Flow::InvokeHandle(invoker) => {
                let appendix = invoker.appendix.non_null().inspect(|&appendix| self.push(appendix));
                return self.invoke(floor, invoker.method, arguments + usize::from(appendix.is_some()));
            }
            Flow::Return(value) => return Ok(self.leave(floor, value.map_or(0, |value| value.bits))),
        }
        Ok(None)
    }

    fn current_instruction<'r>(&mut self, routine: &'r RoutineRef) -> Option<Instruction<'r>> {
        let Body::Bytecode { code, .. } = &routine.body else { unreachable!("only bytecode is interpreted") };
        let decoded = ch7_opcodes::decode(code, self.vm.frame().offset);
        decoded.inspect_err(|error| self.get_stuck(format_args!("{error}"))).ok()
    }

    fn set_offset(&mut self, offset: u32) {
        self.vm.stack.frame_mut().offset = offset;
    }

    fn jump(&mut self, target: u32) -> Completion {
        let is_backward = target <= self.vm.frame().offset;
        self.set_offset(target);
        if is_backward { self.vm.tick() } else { Ok(()) }
    }

    /// At an invoke instruction, checks the arguments against its descriptor and gives the number of their slots.
    fn check_arguments(&mut self, instruction: &Instruction) -> usize {
        use Opcode::*;
        let pool = &self.vm.area[self.routine.method.class].file().constant_pool;
        let descriptor = match instruction.opcode {
            Invokedynamic => pool.dynamic(instruction.index).map(|(.., descriptor)| descriptor),
            Invokestatic | Invokespecial | Invokevirtual | Invokeinterface => {
                pool.member_ref(instruction.index).map(|member| member.descriptor)
            }
            _ => return 0,
        };
        let has_receiver = !matches!(instruction.opcode, Invokestatic | Invokedynamic);
        let kinds = descriptor.and_then(MethodDescriptor::of).map(|found| argument_kinds(&found, has_receiver));
        let slots = kinds.iter().flatten().map(|kind| kind.category()).sum();
        self.arguments = self.top.wrapping_sub(slots);
        let are_there = |kinds: Box<[Kind]>| {
            self.top >= self.operands_start() + slots
                && with_slots(&kinds).all(|(slot, kind)| self.vm.stack.kinds[self.arguments + slot] == Some(kind))
        };
        if !kinds.is_some_and(are_there) {
            self.get_stuck(format_args!("the operand stack does not hold the arguments"));
        }
        slots
    }

    /// Invokes `method` on the top `slots` of the operand stack.
    fn invoke(&mut self, floor: usize, method: Method, slots: usize) -> Completion<Option<u64>> {
        let (routine, base) = (self.vm.routine(method), self.top - slots);
        let routine = self.vm.follow_trampolines(routine, base, slots)?;
        let result = match routine.body {
            Body::Native(native) => self.vm.tick().and_then(|()| self.vm.invoke_native(routine, native, base))?,
            // Only a method that is traced, or that could not be translated, is this engine's to run.
            _ if self.vm.options.engine == Engine::Fast && !self.vm.is_traced(routine) => {
                self.vm.check_depth().and_then(|()| self.vm.invoke(routine, base))?
            }
            _ => return self.vm.push_frame(routine, base).and_then(|()| self.enter(floor, true)),
        };
        self.receive(routine, base, result);
        Ok(None)
    }

    /// Starts the method whose frame has just been made.
    fn enter(&mut self, floor: usize, counts: bool) -> Completion<Option<u64>> {
        self.reinstate(|routine, base| base + routine.max_locals);
        let (routine, base) = (self.routine, self.base);
        self.vm.stack.kinds[base..base + routine.max_locals].fill(None);
        with_slots(&routine.arguments).for_each(|(slot, kind)| self.vm.stack.kinds[base + slot] = Some(kind));
        if counts {
            self.vm.tick()?;
            self.vm.report_invocation(routine)?;
        }
        if let Some(result) = self.vm.try_shortcut(routine, base) {
            return Ok(self.leave(floor, result));
        }
        if routine.is_synchronized {
            self.vm.enter_synchronized()?;
        }
        self.arrival = Arrival::Entry;
        Ok(None)
    }

    /// Pops the current frame. Gives the result if that ends the run, and otherwise hands it to the invoker.
    fn leave(&mut self, floor: usize, result: u64) -> Option<u64> {
        let callee = self.vm.stack.frames.pop().expect("a method is running");
        if self.vm.stack.frames.len() == floor {
            return Some(result);
        }
        self.receive(callee.routine, callee.base as usize, result);
        None
    }

    /// Goes on after an invoke instruction whose arguments started at `arguments`.
    fn receive(&mut self, callee: RoutineRef, arguments: usize, bits: u64) {
        self.reinstate(|_, _| arguments);
        let routine = self.routine;
        let Some(instruction) = self.current_instruction(&routine) else { return };
        // A method handle's code may return a value that its caller has no use for.
        let pool = &self.vm.area[routine.method.class].file().constant_pool;
        let is_void = pool.member_ref(instruction.index).is_some_and(|member| member.descriptor.ends_with(b")V"));
        if let Some(result) = callee.result.filter(|_| !is_void) {
            self.push_operand(Value { kind: result.kind(), bits });
        }
        self.set_offset(instruction.offset + instruction.length);
    }

    /// Makes the top frame the current one, with an operand stack that ends at `top`.
    fn reinstate(&mut self, top: impl FnOnce(RoutineRef, usize) -> usize) {
        let frame = self.vm.frame();
        (self.routine, self.base) = (frame.routine, frame.base as usize);
        self.top = top(self.routine, self.base);
        let kinds = &mut self.vm.stack.kinds;
        kinds.resize(kinds.len().max(frame.end()), None);
        kinds[self.top..frame.end()].fill(None);
    }

    fn operands_start(&self) -> usize {
        self.base + self.routine.max_locals
    }

    /// The reference that is `depth` slots below the top of the operand stack, if one is there and it is not null.
    pub fn peek_object(&self, depth: usize) -> Option<Reference> {
        let slot = self.top.checked_sub(depth + 1).filter(|&slot| slot >= self.operands_start())?;
        (self.vm.stack.kinds[slot] == Some(Kind::Reference))
            .then(|| Reference::from_slot(self.vm.stack.slots[slot]))?
            .non_null()
    }

    #[cold]
    pub fn get_stuck(&mut self, what: std::fmt::Arguments) {
        self.stuck.get_or_insert_with(|| what.to_string());
    }

    fn write(&mut self, slot: usize, value: Value) {
        self.vm.stack.slots[slot] = value.bits;
        self.vm.stack.kinds[slot..slot + value.kind.category()].fill(None);
        self.vm.stack.kinds[slot] = Some(value.kind);
    }
}

impl Frame for Checked<'_> {
    type Operand = Value;

    fn constant(&mut self, value: Value) -> Value {
        value
    }

    fn kind_of(&self, operand: Value) -> Kind {
        operand.kind
    }

    fn pop_operand(&mut self) -> Value {
        let operands = &self.vm.stack.kinds[self.operands_start()..self.top];
        let Some((at, kind)) = operands.iter().enumerate().rev().find_map(|(at, kind)| Some((at, (*kind)?))) else {
            self.get_stuck(format_args!("the operand stack is empty"));
            return Value::from(0);
        };
        self.top = self.operands_start() + at;
        self.vm.stack.kinds[self.top] = None;
        let value = Value { kind, bits: self.vm.stack.slots[self.top] };
        if let Some(object) = value.get() {
            self.vm.pin(object);
        }
        value
    }

    fn push_operand(&mut self, operand: Value) {
        if self.top + operand.kind.category() > self.base + self.routine.frame_size {
            return self.get_stuck(format_args!("the operand stack passed max_stack"));
        }
        self.write(self.top, operand);
        self.top += operand.kind.category();
    }

    fn local(&mut self, index: u16, kind: Kind) -> Value {
        let slot = self.base + usize::from(index);
        if slot >= self.operands_start() || self.vm.stack.kinds[slot] != Some(kind) {
            self.get_stuck(format_args!("local variable {index} holds no {kind:?}"));
            return Value { kind, bits: 0 };
        }
        Value { kind, bits: self.vm.stack.slots[slot] }
    }

    fn set_local(&mut self, index: u16, kind: Kind, operand: Value) {
        let slot = self.base + usize::from(index);
        let is_right = operand.kind == kind || (operand.kind, kind) == (Kind::ReturnAddress, Kind::Reference);
        if !is_right || slot + kind.category() > self.operands_start() {
            return self
                .get_stuck(format_args!("a {:?} cannot be stored as the {kind:?} in local {index}", operand.kind));
        }
        // Overwriting the second half of a long or a double destroys it.
        if index > 0 && self.vm.stack.kinds[slot - 1].is_some_and(|below| below.category() == 2) {
            self.vm.stack.kinds[slot - 1] = None;
        }
        self.write(slot, operand);
    }
}

impl Operands for Checked<'_> {
    fn pop<T: Computational>(&mut self) -> T {
        let value = self.pop_operand();
        value.get().unwrap_or_else(|| {
            self.get_stuck(format_args!("a {:?} was used as a {:?}", value.kind, T::KIND));
            T::from_slot(0)
        })
    }

    fn push<T: Computational>(&mut self, value: T) {
        self.push_operand(value.into());
    }
}

impl Referee for Checked<'_> {
    fn observe(&mut self, rule: &'static Rule, held: bool) {
        self.vm.observe(rule, held);
    }
}

impl Enforcer for Checked<'_> {
    fn raise_from(&mut self, rule: &'static Rule, detail: Detail<'_>, cause: Reference) -> Abrupt {
        self.vm.raise_from(rule, detail, cause)
    }
}

impl Machine for Checked<'_> {
    type Vm = Vm;

    fn vm(&mut self) -> &mut Vm {
        self.vm
    }

    fn conforms(&mut self, class: Class, target: Class) -> bool {
        self.vm.conforms(class, target)
    }
}

impl Caller for Checked<'_> {
    type Target = Method;

    fn receiver(&mut self) -> Reference {
        Reference::from_slot(self.vm.stack.slots[self.arguments])
    }

    fn target(&mut self, _class: Class, select: impl FnOnce(&mut Vm) -> Completion<Method>) -> Completion<Method> {
        select(self.vm)
    }
}

impl Interpreter for Checked<'_> {
    fn current_method(&self) -> Method {
        self.routine.method
    }
}
