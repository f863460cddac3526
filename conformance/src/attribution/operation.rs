//! Executions of single instructions, as the reference records them and probes repeat them.

use refjvm_spec::ch7_opcodes::Opcode::{self, *};

/// A value on the operand stack. A `float` or `double` is given by its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    Null,
    /// Two operands of one operation are the same object if their numbers are equal.
    Object(u8),
}

impl Operand {
    /// The first letter of the instructions that load and store it.
    pub fn get_prefix(self) -> char {
        match self {
            Operand::Int(_) => 'i',
            Operand::Long(_) => 'l',
            Operand::Float(_) => 'f',
            Operand::Double(_) => 'd',
            Operand::Null | Operand::Object(_) => 'a',
        }
    }

    pub fn count_slots(self) -> u16 {
        if matches!(self, Operand::Long(_) | Operand::Double(_)) { 2 } else { 1 }
    }

    /// Converts `number` to the type `prefix`.
    pub(super) fn from_number(prefix: char, number: f64) -> Operand {
        match prefix {
            'i' => Operand::Int(number as i32),
            'l' => Operand::Long(number as i64),
            'f' => Operand::Float((number as f32).to_bits()),
            'd' => Operand::Double(number.to_bits()),
            _ => Operand::Object(number as u8),
        }
    }
}

/// One execution of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operation {
    pub opcode: Opcode,
    pub is_wide: bool,
    /// The index of the local variable that it accesses, or else 0.
    pub local_index: u16,
    /// The immediate operand of `bipush`, `sipush` or `iinc`, or else 0.
    pub immediate: i32,
    /// The values that it takes from the stack, the deepest first; or the variable or constant that it reads.
    pub operands: [Option<Operand>; 4],
}

impl Operation {
    pub fn new(opcode: Opcode, operands: impl IntoIterator<Item = Operand>) -> Operation {
        let mut operands = operands.into_iter().fuse();
        let operands = std::array::from_fn(|_| operands.next());
        Operation { opcode, is_wide: false, local_index: 0, immediate: 0, operands }
    }

    pub fn list_operands(&self) -> Vec<Operand> {
        self.operands.iter().flatten().copied().collect()
    }
}

/// Each form of each stack instruction: the slot count of each value that it takes, and the indexes of the values that
/// it leaves. Both lists start at the deepest value.
pub const STACK_FORMS: [(Opcode, &[u16], &[usize]); 16] = [
    (Pop, &[1], &[]),
    (Pop2, &[2], &[]),
    (Pop2, &[1, 1], &[]),
    (Swap, &[1, 1], &[1, 0]),
    (Dup, &[1], &[0, 0]),
    (DupX1, &[1, 1], &[1, 0, 1]),
    (DupX2, &[1, 1, 1], &[2, 0, 1, 2]),
    (DupX2, &[2, 1], &[1, 0, 1]),
    (Dup2, &[2], &[0, 0]),
    (Dup2, &[1, 1], &[0, 1, 0, 1]),
    (Dup2X1, &[1, 1, 1], &[1, 2, 0, 1, 2]),
    (Dup2X1, &[1, 2], &[1, 0, 1]),
    (Dup2X2, &[1, 1, 1, 1], &[2, 3, 0, 1, 2, 3]),
    (Dup2X2, &[1, 1, 2], &[2, 0, 1, 2]),
    (Dup2X2, &[2, 1, 1], &[1, 2, 0, 1, 2]),
    (Dup2X2, &[2, 2], &[1, 0, 1]),
];

/// For a stack instruction, returns the number of slots that it takes and the indexes of the slots that it leaves.
pub fn find_slot_permutation(opcode: Opcode) -> Option<(usize, &'static [usize])> {
    let mut forms = STACK_FORMS.iter().filter(|_| (Pop..=Swap).contains(&opcode));
    let (_, taken, left) = forms.find(|(each, taken, _)| *each == opcode && !taken.contains(&2))?;
    Some((taken.len(), left))
}

/// The number of values on top of the stack that [`Operation::operands`] holds for any other instruction.
pub fn count_recorded_operands(opcode: Opcode) -> usize {
    let is_in = |first: Opcode, last: Opcode| (first..=last).contains(&opcode);
    if is_in(Iadd, Drem) || is_in(Ishl, Lxor) || is_in(Lcmp, Dcmpg) || is_in(IfIcmpeq, IfAcmpne) {
        return 2;
    }
    let is_unary = is_in(Ineg, Dneg) || is_in(I2l, I2s) || is_in(Ifeq, Ifle) || is_in(Ifnull, Ifnonnull);
    usize::from(is_unary || is_in(Istore, Sastore) || is_in(Tableswitch, Areturn))
}
