//! Telling a judge what leads up to each piece of a run's output.

use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::{Kind, Reference, Type, Value};
use refjvm_spec::ch4_class_file::MemberRef;
use refjvm_spec::ch5_linking::{Class, Method, MethodArea};
use refjvm_spec::ch7_opcodes::{Form, Instruction, Opcode};
use refjvm_spec::{ErrorClass, Rule};

use super::Vm;
use super::routine::Body;
use super::stack::Frame;

/// Gets each event with the number of bytes that an isolated run has printed so far.
pub type Witness = Box<dyn FnMut(usize, Event)>;

pub enum Event<'a> {
    /// The referee is about to be asked something, or told of a breach.
    Consulting,
    Raised {
        rule: &'static Rule,
        error: ErrorClass,
        message: &'a str,
    },
    /// The initialization of a class that the bootstrap loader did not define is starting.
    Initializing,
    /// The checked engine is about to execute an instruction of a class that is not in the class library.
    Executing {
        method: &'a [u8],
        descriptor: &'a [u8],
        opcode: Opcode,
        is_wide: bool,
        /// Whether the method has exception handlers.
        may_catch: bool,
        /// Whether the machine is waiting for a `loadClass` that it invoked.
        is_loading: bool,
        member: Option<MemberRef<'a>>,
        frame: FrameView<'a>,
    },
}

/// How control came to an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// The frame has just been made.
    Entry,
    /// The frame's last instruction completed normally.
    Step,
    /// A handler has caught an exception.
    Catch,
}

/// The current frame of the checked engine.
#[derive(Clone, Copy)]
pub struct FrameView<'a> {
    pub area: &'a MethodArea,
    pub method: Method,
    pub instruction: &'a Instruction<'a>,
    pub arrival: Arrival,
    /// How many frames the thread has, counting this one.
    pub depth: usize,
    pub max_locals: usize,
    /// The local variables and then the operand stack.
    kinds: &'a [Option<Kind>],
    slots: &'a [u64],
    vm: &'a Vm,
}

impl FrameView<'_> {
    /// The local variables and then the operand stack. The second slot of a `long` or `double` holds nothing.
    pub fn slots(&self) -> impl DoubleEndedIterator<Item = Option<Value>> + ExactSizeIterator {
        self.kinds.iter().zip(self.slots).map(|(kind, &bits)| kind.map(|kind| Value { kind, bits }))
    }

    pub fn class_of(&self, object: Reference) -> Class {
        self.vm.class_of(object)
    }

    /// Returns the type and the bits of the value in a wrapper, or none for any other object.
    pub fn unbox(&self, object: Reference) -> Option<(Type, u64)> {
        self.vm.unboxed(object)
    }
}

impl Vm {
    #[inline]
    pub(super) fn tell_witness(&mut self, event: Event) {
        if let Some(witness) = &mut self.options.witness {
            witness(self.host.stdout.len(), event);
        }
    }

    /// The operand stack ends at the slot `top`.
    #[inline]
    pub(super) fn witness_instruction(&mut self, instruction: &Instruction, arrival: Arrival, top: usize) {
        let Frame { routine, base, .. } = self.frame();
        let method = routine.method;
        if let Some(mut witness) = self.options.witness.take() {
            let (declared, opcode) = (self.area.method(method), instruction.opcode);
            let member = matches!(opcode.form(), Form::Pool | Form::Invokeinterface).then_some(instruction.index);
            let member = member.and_then(|index| declared.file.constant_pool.member_ref(index));
            let frame = FrameView {
                area: &self.area,
                method,
                instruction,
                arrival,
                depth: self.stack.frames.len(),
                max_locals: routine.max_locals,
                kinds: &self.stack.kinds[base as usize..top],
                slots: &self.stack.slots[base as usize..top],
                vm: self,
            };
            witness(
                self.host.stdout.len(),
                Event::Executing {
                    method: declared.name(),
                    descriptor: declared.descriptor(),
                    opcode,
                    is_wide: instruction.wide,
                    may_catch: matches!(&routine.body, Body::Bytecode { handlers, .. } if !handlers.is_empty()),
                    is_loading: self.stack.loads > 0,
                    member,
                    frame,
                },
            );
            self.options.witness = Some(witness);
        }
    }
}
