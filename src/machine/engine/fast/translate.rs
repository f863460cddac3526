//! From a method's bytecode to operations. The result depends on the class file alone, never on what has been linked.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use refjvm_spec::ch2_structure::{Kind, Type};
use refjvm_spec::ch4_class_file::{ClassFile, MethodDescriptor};
use refjvm_spec::ch5_linking::dynamic;
use refjvm_spec::ch6_instructions::{Frame, load_store};
use refjvm_spec::ch7_opcodes::{self, Instruction, Opcode};

use super::branches::{self, Lead, Test};
use super::calls;
use super::code::{Code, Op, Switch};
use super::cpu::INTERPRET;
use super::operand_stack::{Emitter, Operand, Place};
use super::operations::{self, Constants, Plain};
use super::view::IMMEDIATE;
use crate::machine::routine::{Body, Routine, SPARE_SLOTS};

/// Methods with larger frames run on the checked engine, which keeps translation's time in proportion to the code.
const MAX_FRAME: usize = 2048;

/// An offset that is jumped to.
#[derive(Default)]
struct Label {
    /// The operands there, once a way there has been translated.
    kinds: Option<Box<[Kind]>>,
    /// Its operation, once it has been reached; 0 before.
    op: u32,
    /// The conditional branch that is its first operation.
    test: Option<Test>,
}

struct Translator<'a> {
    routine: &'a Routine,
    file: &'a ClassFile<'a>,
    code: &'a [u8],
    out: Emitter,
    /// For each offset, the place of its label plus one, or 0.
    label_at: Vec<u16>,
    labels: Vec<Label>,
    pending: BinaryHeap<Reverse<u32>>,
    /// Operations that jump, and the offsets that they jump to.
    jumps: Vec<(usize, u32)>,
    switches: Vec<(usize, Instruction<'a>)>,
    uses_monitors: bool,
    /// The offset and the first operation of the latest label.
    block: (u32, usize),
    /// The operation that could lead a fused sequence, if it is the last one.
    lead: Option<(usize, Lead)>,
}

/// None for a method that must run on the checked engine: one with subroutines or a huge frame, or unsound code.
pub fn translate(routine: &Routine, file: &ClassFile) -> Option<Code> {
    Translator::run(routine, file, None)?.finish()
}

/// The slots in which the operand stack holds references just before an operation.
pub fn operand_references(routine: &Routine, file: &ClassFile, op: usize) -> Vec<u16> {
    Translator::run(routine, file, Some(op)).and_then(|translator| translator.out.watched).expect("it was translated").1
}

impl<'a> Translator<'a> {
    fn run(routine: &'a Routine, file: &'a ClassFile, watched: Option<usize>) -> Option<Translator<'a>> {
        let Body::Bytecode { code, handlers } = &routine.body else { return None };
        if routine.frame_size > MAX_FRAME {
            return None;
        }
        let mut out =
            Emitter::new(routine.max_locals as u16, (routine.frame_size - SPARE_SLOTS) as u16, code.len() / 3 + 3);
        out.watched = watched.map(|op| (op, Vec::new()));
        let mut this = Translator {
            routine,
            file,
            code,
            out,
            label_at: vec![0; code.len()],
            labels: Vec::new(),
            pending: BinaryHeap::new(),
            jumps: Vec::new(),
            switches: Vec::new(),
            uses_monitors: routine.is_synchronized,
            block: (u32::MAX, 0),
            lead: None,
        };
        for instruction in ch7_opcodes::instructions(code) {
            let instruction = instruction.ok()?;
            this.uses_monitors |= instruction.opcode == Opcode::Monitorenter;
            instruction.targets().try_for_each(|target| this.add_label(target))?;
        }
        for handler in handlers {
            this.add_label(handler.handler_pc.into())?;
            this.expect_at(handler.handler_pc.into(), Box::new([Kind::Reference]));
        }
        if routine.is_synchronized {
            this.out.emit(Op::new(calls::enter_synchronized()), &[]);
        }
        this.translate_from(0)?;
        while let Some(Reverse(offset)) = this.pending.pop() {
            let label = this.label(offset)?;
            if label.op == 0 {
                let kinds = label.kinds.clone()?;
                this.out.restart(&kinds);
                this.translate_from(offset)?;
            }
        }
        Some(this)
    }

    fn add_label(&mut self, offset: u32) -> Option<()> {
        let place = self.label_at.get_mut(offset as usize)?;
        if *place == 0 {
            self.labels.push(Label::default());
            *place = self.labels.len().try_into().ok()?;
        }
        Some(())
    }

    fn label(&mut self, offset: u32) -> Option<&mut Label> {
        let place = usize::from(*self.label_at.get(offset as usize)?).checked_sub(1)?;
        Some(&mut self.labels[place])
    }

    /// Notes a way to the label at `offset`.
    fn expect_at(&mut self, offset: u32, kinds: Box<[Kind]>) {
        match self.label(offset).map(|label| &mut label.kinds) {
            Some(Some(known)) if *known == kinds => {}
            Some(unknown @ None) => {
                *unknown = Some(kinds);
                self.pending.push(Reverse(offset));
            }
            _ => self.out.is_sound = false,
        }
    }

    fn kinds(&self) -> Box<[Kind]> {
        self.out.operands.iter().map(|operand| operand.kind).collect()
    }

    /// Translates straight on, until control leaves or meets code that is translated already.
    fn translate_from(&mut self, mut offset: u32) -> Option<()> {
        loop {
            self.out.offset = offset as u16;
            if let Some(is_done) = self.label(offset).map(|label| label.op != 0) {
                self.out.settle_all_but(0);
                if is_done {
                    self.jump(Op::new(branches::goto(false)), offset, &[]);
                    return self.out.is_sound.then_some(());
                }
                self.expect_at(offset, self.kinds());
                self.out.restart(&self.kinds());
                (self.block, self.lead) = ((offset, self.out.ops.len()), None);
                self.label(offset)?.op = self.out.ops.len() as u32;
            }
            let instruction = ch7_opcodes::decode(self.code, offset).ok()?;
            self.translate(&instruction).filter(|()| self.out.is_sound)?;
            if !instruction.opcode.falls_through() {
                return Some(());
            }
            offset += instruction.length;
        }
    }

    fn translate(&mut self, instruction: &Instruction<'a>) -> Option<()> {
        use Opcode::*;
        let (opcode, index, pool) = (instruction.opcode, instruction.index, &self.file.constant_pool);
        if load_store::execute_move(&mut self.out, instruction) {
            if matches!(opcode, DupX1 | DupX2 | Dup2X1 | Dup2X2 | Swap) {
                self.out.stabilize();
            }
            return Some(());
        }
        let field_kind = || Some(Type::of_descriptor(pool.member_ref(index)?.descriptor)?.kind());
        match opcode {
            Iinc => {
                self.out.release_local(index, Kind::Int, &[]);
                let iadd = operations::plain(Iadd)?;
                load_store::iinc(&mut self.out, index, instruction.value, |out| emit_plain(out, iadd));
                self.lead = Some((self.out.ops.len() - 1, Lead::CountedLoop));
            }
            Ldc | LdcW | Ldc2W => match dynamic::numeric_constant(pool.get(index)) {
                Some(value) => load_store::push_constant(&mut self.out, value),
                None => self.unlinked(0, Some(dynamic::constant_type(self.file, index).kind())),
            },
            Getstatic => self.unlinked(0, Some(field_kind()?)),
            Putstatic | Athrow => self.unlinked(1, None),
            Getfield => self.unlinked(1, Some(field_kind()?)),
            Putfield => self.unlinked(2, None),
            New => self.unlinked(0, Some(Kind::Reference)),
            Newarray | Anewarray => self.unlinked(1, Some(Kind::Reference)),
            Multianewarray => self.multianewarray(instruction.value as usize)?,
            Checkcast | Instanceof => self.type_test(opcode),
            Invokevirtual | Invokespecial | Invokeinterface => self.invoke(pool.member_ref(index)?.descriptor, true)?,
            Invokestatic => self.invoke(pool.member_ref(index)?.descriptor, false)?,
            Invokedynamic => self.invoke(pool.dynamic(index)?.2, false)?,
            Goto | GotoW => self.goto(instruction),
            Tableswitch | Lookupswitch => self.switch(instruction),
            Jsr | JsrW | Ret => return None,
            _ if opcode.is_return() => self.leave(),
            _ if let Some(test) = branches::test(opcode) => self.branch(instruction, test)?,
            _ => {
                emit_plain(&mut self.out, operations::plain(opcode)?);
                let at = self.out.ops.len() - 1;
                let has_constant = self.out.ops[at].mode & IMMEDIATE != 0;
                let lead = if has_constant { Lead::LongComparisonWithConstant } else { Lead::LongComparison };
                self.lead = (opcode == Lcmp).then_some((at, lead));
            }
        }
        Some(())
    }

    /// An instruction that is interpreted until it has been linked, or always.
    fn unlinked(&mut self, operands: usize, result: Option<Kind>) {
        let (op, popped) = self.out.pop_into_op(operands, |_| false);
        self.out.emit_pushing(result, op, &popped);
    }

    fn multianewarray(&mut self, dimensions: usize) -> Option<()> {
        self.out.settle_all_but(0);
        let popped = self.out.operands.split_off(self.out.operands.len().checked_sub(dimensions)?);
        self.out.top = popped.first()?.own;
        let op = Op { count: dimensions as u16, operands: [0, 1, 2].map(|at| self.out.top + at), ..Op::new(INTERPRET) };
        self.out.emit_pushing(Some(Kind::Reference), op, &popped);
        Some(())
    }

    fn type_test(&mut self, opcode: Opcode) {
        let (op, popped) = self.out.pop_into_op(1, |_| false);
        let op = Op { handler: operations::unresolved_type_test(opcode), ..op };
        match opcode {
            Opcode::Instanceof => self.out.emit_pushing(Some(Kind::Int), op, &popped),
            // It pushes its operand again before it checks, so the result must stay in that slot.
            _ => {
                self.out.emit_into(op.operands[0], op, &popped);
                self.out.push_operand(popped[0]);
            }
        }
    }

    fn invoke(&mut self, descriptor: &[u8], has_receiver: bool) -> Option<()> {
        let descriptor = MethodDescriptor::of(descriptor)?;
        let first = self.out.operands.len().checked_sub(descriptor.parameters().count() + usize::from(has_receiver))?;
        let start = self.out.operands.get(first).map_or(self.out.top, |operand| operand.own);
        let mut op = Op {
            operands: [0, 1, 2].map(|at| start + at),
            count: self.out.top - start,
            mode: start,
            ..Op::new(INTERPRET)
        };
        for at in first..self.out.operands.len() {
            let Operand { place, own, .. } = self.out.operands[at];
            match (place, op.operands.get_mut(usize::from(own - start))) {
                (Place::Slot(slot), Some(source)) => *source = slot,
                _ => self.out.settle(at),
            }
        }
        let popped = self.out.operands.split_off(first);
        self.out.top = start;
        match descriptor.return_type {
            Some(result) => self.out.emit_pushing(Some(Type::of(result).kind()), op, &popped),
            // A callee may return a value that this caller has no use for.
            None => {
                self.out.emit_into(start, op, &popped);
                self.out.accumulated = None;
            }
        }
        Some(())
    }

    fn leave(&mut self) {
        if self.uses_monitors {
            self.out.emit(Op::new(calls::settle_monitors()), &[]);
        }
        let (op, popped) = self.out.pop_into_op(self.routine.result.iter().count(), |_| true);
        self.out.emit(Op { handler: calls::return_of(self.routine.result, op.mode), ..op }, &popped);
    }

    fn jump(&mut self, op: Op, target: u32, popped: &[Operand]) {
        self.expect_at(target, self.kinds());
        self.jumps.push((self.out.ops.len(), target));
        self.out.emit(op, popped);
    }

    /// The lead that the last operation gives.
    fn last_lead(&self) -> Option<(usize, Lead)> {
        self.lead.filter(|&(at, _)| at + 1 == self.out.ops.len())
    }

    fn branch(&mut self, instruction: &Instruction, test: Test) -> Option<()> {
        self.out.settle_all_but(test.operands);
        let (op, popped) = self.out.pop_into_op(test.operands, |_| test.operands == 2);
        let is_backward = instruction.target <= instruction.offset;
        if let Some((at, lead)) = self.last_lead().filter(|&(_, lead)| lead != Lead::CountedLoop)
            && let Some(fused) = (test.handler)(op.mode, is_backward, lead)
        {
            self.out.ops[at].handler = fused;
        }
        if self.block.1 == self.out.ops.len() && !is_backward {
            self.label(self.block.0)?.test = Some(test);
        }
        self.jump(
            Op { handler: (test.handler)(op.mode, is_backward, Lead::Nothing)?, ..op },
            instruction.target,
            &popped,
        );
        Some(())
    }

    fn goto(&mut self, instruction: &Instruction) {
        self.out.settle_all_but(0);
        let is_backward = instruction.target <= instruction.offset;
        let head = self.label(instruction.target).and_then(|label| Some((label.test?, label.op as usize)));
        let with_head = |lead| head.and_then(|(test, at)| (test.handler)(self.out.ops[at].mode, false, lead));
        let (fused, counted) = (with_head(Lead::Loop).filter(|_| is_backward), with_head(Lead::CountedLoop));
        if let Some((at, Lead::CountedLoop)) = self.last_lead().filter(|_| is_backward) {
            self.out.ops[at].handler = counted.unwrap_or(branches::counted_goto());
        }
        self.jump(Op::new(fused.unwrap_or(branches::goto(is_backward))), instruction.target, &[]);
    }

    fn switch(&mut self, instruction: &Instruction<'a>) {
        self.out.settle_all_but(1);
        let (op, popped) = self.out.pop_into_op(1, |_| false);
        instruction.targets().for_each(|target| self.expect_at(target, self.kinds()));
        self.switches.push((self.out.ops.len(), *instruction));
        self.out.emit(Op { handler: branches::switch(instruction.opcode, op.mode), ..op }, &popped);
    }

    fn finish(self) -> Option<Code> {
        let op_at = |offset: u32| self.labels[usize::from(self.label_at[offset as usize]) - 1].op;
        let distance = |from: usize, offset| (op_at(offset) as i32 - from as i32) * size_of::<Op>() as i32;
        let switches = self.switches.iter().map(|&(from, instruction)| {
            let target = |offset| distance(from, offset) | i32::from(offset <= instruction.offset);
            let (keys, targets): (Vec<_>, Vec<_>) =
                instruction.switch()?.cases().map(|(key, to)| (key, target(to))).unzip();
            let low = keys.first().copied().unwrap_or(0);
            let keys = if instruction.opcode == Opcode::Lookupswitch { keys.into() } else { Box::default() };
            Some(Switch { default: target(instruction.target), keys, low, targets: targets.into() })
        });
        let switches: Box<[Switch]> = switches.collect::<Option<_>>()?;

        let ops: Box<[_]> = self.out.ops.iter().copied().map(Cell::new).collect();
        for &(from, target) in &self.jumps {
            ops[from].update(|op| Op { narrow: distance(from, target) as u32, ..op });
        }
        for (&(from, _), switch) in self.switches.iter().zip(&switches) {
            ops[from].update(|op| Op { wide: std::ptr::from_ref(switch).expose_provenance() as u64, ..op });
        }
        let Body::Bytecode { handlers, .. } = &self.routine.body else { return None };
        let mut handlers: Box<[_]> =
            handlers.iter().map(|handler| (handler.handler_pc, op_at(handler.handler_pc.into()))).collect();
        handlers.sort_unstable();
        let offsets = self.out.offsets[..].into();
        self.out.is_sound.then(|| Code { ops, offsets, handlers, _switches: switches, references: RefCell::default() })
    }
}

fn emit_plain(out: &mut Emitter, plain: Plain) {
    let may_be_immediate = |bits| plain.immediate.is_some_and(|constants| constants == Constants::Any || bits != 0);
    let (op, popped) = out.pop_into_op(plain.operands, may_be_immediate);
    out.emit_pushing(plain.result, Op { handler: (plain.handler)(op.mode), ..op }, &popped);
}
