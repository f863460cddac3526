//! A bounded sample of the operations that a run executes, with their operands, for probes to repeat on a subject.

use std::collections::VecDeque;

use refjvm_conformance::attribution::{Operand, Operation, count_recorded_operands, find_slot_permutation};
use refjvm_spec::ch2_structure::{Kind, Value};
use refjvm_spec::ch4_class_file::Constant;
use refjvm_spec::ch7_opcodes::Opcode::{self, *};
use rustc_hash::FxHashSet;

use crate::machine::FrameView;

/// For each opcode, this many of the first distinct operations are retained, and this many of the latest.
const SAMPLE_SIZE: usize = 32;

#[derive(Default)]
pub struct OperationLog {
    /// Indexed by opcode.
    samples: Vec<Sample>,
}

#[derive(Clone, Default)]
struct Sample {
    first: Vec<Operation>,
    latest: VecDeque<Operation>,
}

impl OperationLog {
    /// Records the instruction that `frame` is about to execute.
    pub fn record_operation(&mut self, frame: &FrameView) {
        let instruction = frame.instruction;
        let opcode = instruction.opcode;
        let operation = Operation {
            is_wide: instruction.wide,
            local_index: if opcode.local_slots() > 0 { instruction.index } else { 0 },
            immediate: if matches!(opcode, Bipush | Sipush | Iinc) { instruction.value } else { 0 },
            ..read_operands(frame)
        };
        self.samples.resize_with(Opcode::ALL.len(), Sample::default);
        let Sample { first, latest } = &mut self.samples[opcode as usize];
        if first.len() == SAMPLE_SIZE {
            if latest.len() == SAMPLE_SIZE {
                latest.pop_front();
            }
            latest.push_back(operation);
        } else if !first.iter().rev().any(|earlier| *earlier == operation) {
            first.push(operation);
        }
    }

    /// Returns the distinct operations of the sample.
    pub fn finish(self) -> Vec<Operation> {
        let mut listed = FxHashSet::default();
        let operations = self.samples.into_iter().flat_map(|sample| sample.first.into_iter().chain(sample.latest));
        operations.filter(|&operation| listed.insert(operation)).collect()
    }
}

fn read_operands(frame: &FrameView) -> Operation {
    let (opcode, index) = (frame.instruction.opcode, frame.instruction.index);
    let slot_count = frame.slots().len();
    let range = match find_slot_permutation(opcode) {
        Some((taken_count, _)) => slot_count.saturating_sub(taken_count)..slot_count,
        None if matches!(opcode, Ldc | LdcW | Ldc2W) => {
            let constant = frame.area[frame.method.class].file().constant_pool.get(index);
            return Operation::new(opcode, convert_constant(constant));
        }
        None if opcode == Iinc || (Iload..=Aload3).contains(&opcode) => index.into()..usize::from(index) + 1,
        None => {
            let operands = frame.slots().rev().flatten().take(count_recorded_operands(opcode));
            slot_count.saturating_sub(operands.map(|value| value.kind.category()).sum())..slot_count
        }
    };
    let values = || frame.slots().skip(range.start).take(range.len()).flatten();
    let convert_value = |value: Value| match value.kind {
        Kind::Int => Operand::Int(value.bits as i32),
        Kind::Long => Operand::Long(value.bits as i64),
        Kind::Float => Operand::Float(value.bits as u32),
        Kind::Double => Operand::Double(value.bits),
        Kind::Reference if value.bits == 0 => Operand::Null,
        Kind::Reference | Kind::ReturnAddress => {
            Operand::Object(values().position(|other| other.bits == value.bits).unwrap_or_default() as u8)
        }
    };
    Operation::new(opcode, values().map(convert_value))
}

fn convert_constant(constant: &Constant) -> Option<Operand> {
    match *constant {
        Constant::Integer { value } => Some(Operand::Int(value)),
        Constant::Long { value } => Some(Operand::Long(value)),
        Constant::Float { bits } => Some(Operand::Float(bits)),
        Constant::Double { bits } => Some(Operand::Double(bits)),
        _ => None,
    }
}
