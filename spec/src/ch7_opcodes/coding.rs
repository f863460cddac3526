//! Instructions to and from the bytes of a code array.

use std::fmt;

use super::{Form, Opcode};

/// One instruction. [`Form`] says which operand fields its opcode uses; the others are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction<'a> {
    /// Never `Wide` once decoded.
    pub opcode: Opcode,
    /// Whether a `wide` prefix comes first. The offset and length include it.
    pub wide: bool,
    pub offset: u32,
    pub length: u32,
    /// A local variable or constant pool index.
    pub index: u16,
    /// A constant, increment, count, array type code or number of dimensions.
    pub value: i32,
    /// The absolute target of a branch, or a switch's default. One before the start of the code wraps round.
    pub target: u32,
    /// The bytes of `invokeinterface` and `invokedynamic` that must be zero.
    pub reserved: u16,
    /// All that follows the opcode of a switch.
    switch_operands: &'a [u8],
}

/// Why the bytes at an offset are not an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    UnknownOpcode(u8),
    /// `wide` precedes this byte, which is not an opcode that it can modify.
    NotWidenable(u8),
    Truncated,
    LowAboveHigh,
    NegativePairCount,
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            DecodeError::UnknownOpcode(byte) => write!(f, "{byte:#04x} is not an opcode"),
            DecodeError::NotWidenable(byte) => write!(f, "wide cannot modify opcode {byte:#04x}"),
            DecodeError::Truncated => f.write_str("the code ends inside an instruction"),
            DecodeError::LowAboveHigh => f.write_str("a tableswitch has low above high"),
            DecodeError::NegativePairCount => f.write_str("a lookupswitch has a negative number of pairs"),
        }
    }
}

impl std::error::Error for DecodeError {}

#[inline(always)]
fn bytes_at<const N: usize>(bytes: &[u8], at: usize) -> Result<[u8; N], DecodeError> {
    bytes.get(at..).and_then(<[u8]>::first_chunk).copied().ok_or(DecodeError::Truncated)
}

/// The number of bytes between the opcode of a switch at `offset` and its first operand.
fn padding_length(offset: u32) -> usize {
    3 - offset as usize % 4
}

/// Decodes the instruction that starts at `offset`.
#[inline(always)]
pub fn decode(code: &[u8], offset: u32) -> Result<Instruction<'_>, DecodeError> {
    let [byte] = bytes_at(code, offset as usize)?;
    decode_operands(Opcode::from_byte(byte).ok_or(DecodeError::UnknownOpcode(byte))?, code, offset)
}

/// As [`decode`], when `opcode` is known to be at `offset`.
#[inline(always)]
pub fn decode_operands(opcode: Opcode, code: &[u8], offset: u32) -> Result<Instruction<'_>, DecodeError> {
    let start = offset as usize;
    let u1 = |at| bytes_at(code, start + at).map(u8::from_be_bytes);
    let u2 = |at| bytes_at(code, start + at).map(u16::from_be_bytes);
    let s4 = |at| bytes_at(code, start + at).map(i32::from_be_bytes);

    let bare = Instruction { offset, ..Instruction::new(opcode) };
    Ok(match opcode.form() {
        Form::Bare => bare,
        Form::ImplicitConstant(value) => Instruction { value: value.into(), ..bare },
        Form::ImplicitLocal(index) => Instruction { index: index.into(), ..bare },
        Form::Byte => Instruction { length: 2, value: (u1(1)? as i8).into(), ..bare },
        Form::Short => Instruction { length: 3, value: (u2(1)? as i16).into(), ..bare },
        Form::Local | Form::NarrowPool => Instruction { length: 2, index: u1(1)?.into(), ..bare },
        Form::Iinc => Instruction { length: 3, index: u1(1)?.into(), value: (u1(2)? as i8).into(), ..bare },
        Form::Pool => Instruction { length: 3, index: u2(1)?, ..bare },
        Form::Branch => Instruction { length: 3, target: offset.wrapping_add_signed((u2(1)? as i16).into()), ..bare },
        Form::WideBranch => Instruction { length: 5, target: offset.wrapping_add_signed(s4(1)?), ..bare },
        Form::Invokeinterface => {
            Instruction { length: 5, index: u2(1)?, value: u1(3)?.into(), reserved: u1(4)?.into(), ..bare }
        }
        Form::Invokedynamic => Instruction { length: 5, index: u2(1)?, reserved: u2(3)?, ..bare },
        Form::Newarray => Instruction { length: 2, value: u1(1)?.into(), ..bare },
        Form::Multianewarray => Instruction { length: 4, index: u2(1)?, value: u1(3)?.into(), ..bare },
        Form::Wide => {
            let byte = u1(1)?;
            let opcode = Opcode::from_byte(byte).ok_or(DecodeError::NotWidenable(byte))?;
            let wide = Instruction { opcode, wide: true, ..bare };
            match opcode.form() {
                Form::Local => Instruction { length: 4, index: u2(2)?, ..wide },
                Form::Iinc => Instruction { length: 6, index: u2(2)?, value: (u2(4)? as i16).into(), ..wide },
                _ => return Err(DecodeError::NotWidenable(byte)),
            }
        }
        Form::Tableswitch | Form::Lookupswitch => {
            let first = 1 + padding_length(offset);
            let operand_words = if opcode == Opcode::Tableswitch {
                let span = i64::from(s4(first + 8)?) - i64::from(s4(first + 4)?);
                4 + u64::try_from(span).map_err(|_| DecodeError::LowAboveHigh)?
            } else {
                2 + 2 * u64::try_from(s4(first + 4)?).map_err(|_| DecodeError::NegativePairCount)?
            };
            let length = u32::try_from(first as u64 + 4 * operand_words).map_err(|_| DecodeError::Truncated)?;
            let switch_operands = code[start..].get(1..length as usize).ok_or(DecodeError::Truncated)?;
            Instruction { length, target: offset.wrapping_add_signed(s4(first)?), switch_operands, ..bare }
        }
    })
}

/// Every instruction of `code` in order. An error is the last item.
pub fn instructions(code: &[u8]) -> impl Iterator<Item = Result<Instruction<'_>, DecodeError>> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let decoded = decode(code, next.filter(|&offset| (offset as usize) < code.len())?);
        next = decoded.as_ref().ok().map(Instruction::next_offset);
        Some(decoded)
    })
}

impl<'a> Instruction<'a> {
    /// `opcode` at offset 0 with every operand zero. Set the fields that it uses, then [`encode`](Self::encode).
    #[inline(always)]
    pub const fn new(opcode: Opcode) -> Instruction<'a> {
        let switch_operands = &[];
        Instruction {
            opcode,
            wide: false,
            offset: 0,
            length: 1,
            index: 0,
            value: 0,
            target: 0,
            reserved: 0,
            switch_operands,
        }
    }

    pub const fn with_index(self, index: u16) -> Self {
        Instruction { index, ..self }
    }

    pub const fn with_value(self, value: i32) -> Self {
        Instruction { value, ..self }
    }

    pub const fn with_target(self, target: u32) -> Self {
        Instruction { target, ..self }
    }

    #[inline(always)]
    pub const fn next_offset(&self) -> u32 {
        self.offset + self.length
    }

    /// The cases of a decoded `tableswitch` or `lookupswitch`.
    #[inline]
    pub fn switch(&self) -> Option<Switch<'a>> {
        let (padding, operands) = self.switch_operands.split_at_checked(padding_length(self.offset))?;
        let (low, words) = match (self.opcode, operands.as_chunks().0) {
            (Opcode::Tableswitch, [_default, low, _high, jumps @ ..]) => (Some(i32::from_be_bytes(*low)), jumps),
            (Opcode::Lookupswitch, [_default, _count, pairs @ ..]) => (None, pairs),
            _ => return None,
        };
        Some(Switch { offset: self.offset, default: self.target, padding, low, words })
    }

    /// Whether it is a branch or a switch.
    #[inline]
    pub fn jumps(&self) -> bool {
        matches!(self.opcode.form(), Form::Branch | Form::WideBranch | Form::Tableswitch | Form::Lookupswitch)
    }

    /// Every offset that the instruction names as a jump target, a switch's default first.
    pub fn targets(&self) -> impl Iterator<Item = u32> + use<'a> {
        let cases = self.switch().into_iter().flat_map(Switch::cases);
        self.jumps().then_some(self.target).into_iter().chain(cases.map(|(_, target)| target))
    }

    /// Appends the instruction to `code`, whose length is taken as its offset. A `wide` prefix is written if it
    /// was asked for or is needed. Returns false, with the operands cut down to size, if one does not fit.
    #[must_use]
    pub fn encode(&self, code: &mut Vec<u8>) -> bool {
        let Instruction { opcode, index, value, .. } = *self;
        if let Some(switch) = self.switch() {
            match switch.low {
                Some(low) => encode_tableswitch(code, self.target, low, switch.cases().map(|(_, target)| target)),
                None => encode_lookupswitch(code, self.target, switch.cases()),
            }
            return true;
        }
        let jump = self.target.wrapping_sub(code.len() as u32) as i32;
        let widenable = matches!(opcode.form(), Form::Local | Form::Iinc);
        let wide = widenable && (self.wide || index > 255 || i8::try_from(value).is_err());
        let ([i1, i2], [_, _, v1, v2], [j1, j2, j3, j4]) =
            (index.to_be_bytes(), value.to_be_bytes(), jump.to_be_bytes());
        let [r1, r2] = self.reserved.to_be_bytes();
        let (operands, fits): (&[u8], bool) = match opcode.form() {
            Form::Bare | Form::ImplicitConstant(_) | Form::ImplicitLocal(_) | Form::Wide => (&[], true),
            Form::Byte => (&[v2], i8::try_from(value).is_ok()),
            Form::Short => (&[v1, v2], i16::try_from(value).is_ok()),
            Form::Local if wide => (&[i1, i2], true),
            Form::Local | Form::NarrowPool => (&[i2], i1 == 0),
            Form::Iinc if wide => (&[i1, i2, v1, v2], i16::try_from(value).is_ok()),
            Form::Iinc => (&[i2, v2], true),
            Form::Pool => (&[i1, i2], true),
            Form::Branch => (&[j3, j4], i16::try_from(jump).is_ok()),
            Form::WideBranch => (&[j1, j2, j3, j4], true),
            Form::Invokeinterface => (&[i1, i2, v2, r2], u8::try_from(value).is_ok() && r1 == 0),
            Form::Invokedynamic => (&[i1, i2, r1, r2], true),
            Form::Newarray => (&[v2], u8::try_from(value).is_ok()),
            Form::Multianewarray => (&[i1, i2, v2], u8::try_from(value).is_ok()),
            // A switch that was not decoded has no cases: the functions below write those.
            Form::Tableswitch | Form::Lookupswitch => (&[], false),
        };
        code.extend(wide.then_some(Opcode::Wide as u8));
        code.push(opcode as u8);
        code.extend_from_slice(operands);
        fits
    }
}

/// Appends a `tableswitch` whose keys count up from `low`. Targets are absolute.
pub fn encode_tableswitch(code: &mut Vec<u8>, default: u32, low: i32, targets: impl ExactSizeIterator<Item = u32>) {
    let offset = begin_switch(code, Opcode::Tableswitch, default);
    let high = low.wrapping_add(targets.len() as i32).wrapping_sub(1);
    code.extend([low, high].into_iter().flat_map(i32::to_be_bytes));
    code.extend(targets.flat_map(|target| target.wrapping_sub(offset).to_be_bytes()));
}

/// Appends a `lookupswitch` with the keys in the order given. Targets are absolute.
pub fn encode_lookupswitch(code: &mut Vec<u8>, default: u32, cases: impl ExactSizeIterator<Item = (i32, u32)>) {
    let offset = begin_switch(code, Opcode::Lookupswitch, default);
    code.extend((cases.len() as u32).to_be_bytes());
    code.extend(cases.flat_map(|(key, target)| [key as u32, target.wrapping_sub(offset)]).flat_map(u32::to_be_bytes));
}

fn begin_switch(code: &mut Vec<u8>, opcode: Opcode, default: u32) -> u32 {
    let offset = code.len() as u32;
    code.push(opcode as u8);
    code.resize(code.len() + padding_length(offset), 0);
    code.extend(default.wrapping_sub(offset).to_be_bytes());
    offset
}

/// A view of the jump table of a `tableswitch` or `lookupswitch`. Targets are absolute.
#[derive(Clone, Copy, Debug)]
pub struct Switch<'a> {
    offset: u32,
    pub default: u32,
    pub padding: &'a [u8],
    /// The first key of a `tableswitch`; none for a `lookupswitch`.
    pub low: Option<i32>,
    words: &'a [[u8; 4]],
}

impl<'a> Switch<'a> {
    /// Each key with its target, in the order of the table.
    pub fn cases(self) -> impl ExactSizeIterator<Item = (i32, u32)> + Clone + use<'a> {
        let count = if self.low.is_some() { self.words.len() } else { self.words.len() / 2 };
        (0..count).map(move |n| match self.low {
            Some(low) => (low.wrapping_add(n as i32), self.absolute(self.words[n])),
            None => (i32::from_be_bytes(self.words[2 * n]), self.absolute(self.words[2 * n + 1])),
        })
    }

    /// Where the switch goes for `key`. The keys of a `lookupswitch` must be sorted, as in verified code.
    pub fn target_for(self, key: i32) -> u32 {
        let jump = match self.low {
            Some(low) => usize::try_from(i64::from(key) - i64::from(low)).ok().and_then(|n| self.words.get(n)),
            None => {
                let pairs = self.words.as_chunks::<2>().0;
                pairs.binary_search_by_key(&key, |pair| i32::from_be_bytes(pair[0])).ok().map(|n| &pairs[n][1])
            }
        };
        jump.map_or(self.default, |&jump| self.absolute(jump))
    }

    fn absolute(self, jump: [u8; 4]) -> u32 {
        self.offset.wrapping_add(u32::from_be_bytes(jump))
    }
}
