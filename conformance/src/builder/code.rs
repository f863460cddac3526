//! A method's code under construction.

use refjvm_spec::ch4_class_file::stack_map::FrameChange;
use refjvm_spec::ch4_class_file::{
    Attribute, Code, Constant, ConstantPool, Handler, Member, MemberKind, MethodDescriptor, PoolBuilder,
};
use refjvm_spec::ch7_opcodes::{Form, Instruction, Opcode, encode_lookupswitch, encode_tableswitch};

use super::frames::StackMap;
use super::{BuildError, limits};

/// A place in one method's code, which may be named before it is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    id: usize,
    distance: i32,
}

impl Label {
    /// Offset 0 of any method.
    pub const START: Label = Label { id: 0, distance: 0 };

    /// The place so many bytes further on, which need not be the start of an instruction.
    pub fn plus(self, bytes: i32) -> Label {
        Label { distance: self.distance.wrapping_add(bytes), ..self }
    }
}

/// An operand that is filled in once its label is bound.
#[derive(Clone, Debug)]
struct Jump {
    instruction: u32,
    operand: std::ops::Range<usize>,
    target: Label,
}

/// Instructions are written as they are given, and so each one's offset is known at once. A mistake is reported when
/// the class is built.
#[derive(Clone, Debug)]
pub struct CodeBuilder {
    /// Computed if none.
    pub max_stack: Option<u16>,
    /// Computed if none.
    pub max_locals: Option<u16>,
    pub attributes: Vec<Attribute<'static>>,
    code: Vec<u8>,
    labels: Vec<Option<u32>>,
    jumps: Vec<Jump>,
    handlers: Vec<([Label; 3], u16)>,
    stack_map: StackMap,
    mistake: Option<BuildError>,
}

/// The `count` operand that an `invokeinterface` of this constant should have.
pub fn argument_count(pool: &ConstantPool, index: u16) -> u8 {
    let descriptor = pool.member_ref(index).and_then(|method| MethodDescriptor::parse(method.descriptor));
    (descriptor.map_or(0, |descriptor| descriptor.parameter_slots) + 1).try_into().unwrap_or(u8::MAX)
}

impl Default for CodeBuilder {
    fn default() -> CodeBuilder {
        CodeBuilder::new()
    }
}

impl CodeBuilder {
    pub fn new() -> CodeBuilder {
        CodeBuilder {
            max_stack: None,
            max_locals: None,
            attributes: Vec::new(),
            code: Vec::with_capacity(32),
            labels: vec![Some(0)],
            jumps: Vec::new(),
            handlers: Vec::new(),
            stack_map: StackMap::default(),
            mistake: None,
        }
    }

    /// The offset of the next instruction.
    pub fn offset(&self) -> u32 {
        self.code.len() as u32
    }

    /// The bytes so far, with jumps not yet filled in.
    pub fn code(&self) -> &[u8] {
        &self.code
    }

    /// A new label, to be bound later.
    pub fn label(&mut self) -> Label {
        self.labels.push(None);
        Label { id: self.labels.len() - 1, distance: 0 }
    }

    /// A label for the next instruction.
    pub fn here(&self) -> Label {
        Label::START.plus(self.offset() as i32)
    }

    /// Binds `label` to the next instruction.
    pub fn bind(&mut self, label: Label) -> &mut Self {
        self.labels[label.id] = Some(self.offset());
        self
    }

    /// Appends any bytes.
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.code.extend_from_slice(bytes);
        self
    }

    /// Appends an instruction. It gets `wide`, or turns from `ldc` to `ldc_w`, if its operands need that.
    pub fn instruction(&mut self, mut instruction: Instruction) -> &mut Self {
        if instruction.opcode == Opcode::Ldc && instruction.index > 255 {
            instruction.opcode = Opcode::LdcW;
        }
        let offset = self.offset();
        if !instruction.encode(&mut self.code) {
            let problem = format!("an operand of {} is out of range", instruction.opcode);
            self.mistake.get_or_insert(BuildError::at(Some(offset), problem));
        }
        self
    }

    /// An instruction without operands.
    pub fn op(&mut self, opcode: Opcode) -> &mut Self {
        self.instruction(Instruction::new(opcode))
    }

    /// A load, a store or `ret`, in the form that has an operand.
    pub fn local(&mut self, opcode: Opcode, variable: u16) -> &mut Self {
        self.with_constant(opcode, variable)
    }

    /// An instruction whose one operand is an index, such as `new` or `invokedynamic`.
    pub fn with_constant(&mut self, opcode: Opcode, index: u16) -> &mut Self {
        self.instruction(Instruction::new(opcode).with_index(index))
    }

    /// The shortest instruction that pushes `value`.
    pub fn int(&mut self, pool: &mut PoolBuilder, value: i32) -> &mut Self {
        let opcode = match value {
            -1..=5 => Opcode::ALL[(Opcode::Iconst0 as i32 + value) as usize],
            -128..=127 => Opcode::Bipush,
            -32768..=32767 => Opcode::Sipush,
            _ => return self.constant(pool, Constant::Integer { value }),
        };
        self.instruction(Instruction::new(opcode).with_value(value))
    }

    /// `ldc`, `ldc_w` or `ldc2_w`.
    pub fn constant<'a>(&mut self, pool: &mut PoolBuilder<'a>, constant: Constant<'a>) -> &mut Self {
        self.with_constant(if constant.is_wide() { Opcode::Ldc2W } else { Opcode::Ldc }, pool.add(constant))
    }

    /// A field or invoke instruction, with the kind of reference that it usually has.
    pub fn member(
        &mut self,
        pool: &mut PoolBuilder,
        opcode: Opcode,
        class: impl AsRef<[u8]>,
        name: impl AsRef<[u8]>,
        descriptor: impl AsRef<[u8]>,
    ) -> &mut Self {
        let kind = match opcode {
            Opcode::Getfield | Opcode::Putfield | Opcode::Getstatic | Opcode::Putstatic => MemberKind::Field,
            Opcode::Invokeinterface => MemberKind::InterfaceMethod,
            _ => MemberKind::Method,
        };
        let index = pool.member_ref(kind, class, name, descriptor);
        self.with_pool_entry(pool.pool(), opcode, index)
    }

    /// As [`CodeBuilder::with_constant`], but an `invokeinterface` gets its count.
    pub fn with_pool_entry(&mut self, pool: &ConstantPool, opcode: Opcode, index: u16) -> &mut Self {
        let count = if opcode == Opcode::Invokeinterface { argument_count(pool, index) } else { 0 };
        self.instruction(Instruction::new(opcode).with_index(index).with_value(count.into()))
    }

    /// A conditional branch, `goto` or `jsr`, narrow or wide.
    pub fn branch(&mut self, opcode: Opcode, target: Label) -> &mut Self {
        let instruction = self.offset();
        self.instruction(Instruction::new(opcode).with_target(instruction));
        let width = if opcode.form() == Form::WideBranch { 4 } else { 2 };
        self.jumps.push(Jump { instruction, operand: self.code.len() - width..self.code.len(), target });
        self
    }

    pub fn tableswitch(&mut self, low: i32, targets: &[Label], default: Label) -> &mut Self {
        let instruction = self.offset();
        encode_tableswitch(&mut self.code, 0, low, targets.iter().map(|_| 0));
        self.switch_jumps(instruction, default, targets.iter().copied(), 4)
    }

    /// The keys stay in the order given.
    pub fn lookupswitch(&mut self, cases: &[(i32, Label)], default: Label) -> &mut Self {
        let instruction = self.offset();
        encode_lookupswitch(&mut self.code, 0, cases.iter().map(|&(key, _)| (key, 0)));
        self.switch_jumps(instruction, default, cases.iter().map(|&(_, target)| target), 8)
    }

    /// In both switches the default is the first aligned word, and the first case's jump is the fourth.
    fn switch_jumps(
        &mut self,
        instruction: u32,
        default: Label,
        cases: impl Iterator<Item = Label>,
        stride: usize,
    ) -> &mut Self {
        let first = (instruction as usize + 1).next_multiple_of(4);
        let operands = [first].into_iter().chain((first + 12..).step_by(stride));
        let targets = [default].into_iter().chain(cases);
        self.jumps.extend(targets.zip(operands).map(|(target, at)| Jump { instruction, operand: at..at + 4, target }));
        self
    }

    /// Appends an entry to the exception table. A `catch_type` of 0 catches everything.
    pub fn handler(&mut self, start: Label, end: Label, handler: Label, catch_type: u16) -> &mut Self {
        self.handlers.push(([start, end, handler], catch_type));
        self
    }

    /// States a stack map frame, after which none is computed. Offsets must rise.
    pub fn frame_at(&mut self, offset: u32, change: FrameChange) -> &mut Self {
        self.stack_map.stated.get_or_insert_default().push((offset, change));
        self
    }

    /// Asks that no stack map be computed.
    pub fn omit_stack_map(&mut self) -> &mut Self {
        self.stack_map.stated.get_or_insert_default();
        self
    }

    /// Puts the stack map after the attributes that there are so far, instead of last.
    pub fn place_stack_map(&mut self) -> &mut Self {
        self.stack_map.position = Some(self.attributes.len());
        self
    }

    /// The `Code` attribute without its stack map.
    pub(super) fn finish(
        mut self,
        pool: &ConstantPool,
        method: &Member,
    ) -> Result<(Code<'static>, StackMap), BuildError> {
        if let Some(mistake) = self.mistake {
            return Err(mistake);
        }
        let offset_of = |label: Label| match self.labels.get(label.id) {
            Some(&Some(offset)) => Ok(i64::from(offset) + i64::from(label.distance)),
            _ => Err(BuildError::at(None, "a label is never bound")),
        };
        for Jump { instruction, operand, target } in self.jumps {
            let distance = offset_of(target)? - i64::from(instruction);
            if operand.len() == 2 && i16::try_from(distance).is_err() {
                return Err(BuildError::at(
                    Some(instruction),
                    format!("a jump of {distance} bytes needs goto_w or jsr_w"),
                ));
            }
            self.code[operand.clone()].copy_from_slice(&distance.to_be_bytes()[8 - operand.len()..]);
        }
        let pc = |label| {
            u16::try_from(offset_of(label)?).map_err(|_| BuildError::at(None, "a handler's offsets must be 0 to 65535"))
        };
        let handler = |&([start, end, handler], catch_type): &([Label; 3], u16)| {
            Ok(Handler { start_pc: pc(start)?, end_pc: pc(end)?, handler_pc: pc(handler)?, catch_type })
        };
        let exception_table = self.handlers.iter().map(handler).collect::<Result<_, BuildError>>()?;
        let mut code =
            Code { code: self.code.into(), exception_table, attributes: self.attributes.into(), ..Code::default() };
        let frames = self.stack_map.stated.as_deref().unwrap_or_default();
        code.max_stack = self.max_stack.unwrap_or_else(|| limits::max_stack(pool, &code, frames));
        code.max_locals = self.max_locals.unwrap_or_else(|| limits::max_locals(pool, method, &code, frames));
        Ok((code, self.stack_map))
    }
}
