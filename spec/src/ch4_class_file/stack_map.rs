//! §4.7.4: the `StackMapTable` attribute, as it is written.

use super::items::{Item, TooLong, read_many};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StackMapTable {
    pub entries: Vec<StackMapFrame>,
}

/// A `verification_type_info`. One `Long` or `Double` stands for two locations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeInfo {
    Top,
    Integer,
    Float,
    Double,
    Long,
    Null,
    UninitializedThis,
    /// The index of a `Class` constant.
    Object(u16),
    /// The offset of a `new` instruction.
    Uninitialized(u16),
}

/// A `stack_map_frame`: a change from the frame before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StackMapFrame {
    pub offset_delta: u16,
    pub change: FrameChange,
}

/// `extended` asks for the form with an explicit `offset_delta`, which is used anyway if the delta is over 63.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FrameChange {
    Same {
        extended: bool,
    },
    SameLocals1StackItem {
        extended: bool,
        stack: TypeInfo,
    },
    /// Drops the last 1 to 3 locals.
    Chop(u8),
    /// Adds 1 to 3 locals.
    Append(Vec<TypeInfo>),
    Full {
        locals: Vec<TypeInfo>,
        stack: Vec<TypeInfo>,
    },
}

impl FrameChange {
    /// Returns the types that the frame itself lists, its locals first.
    pub fn list_types(&self) -> impl Iterator<Item = &TypeInfo> {
        let (locals, stack): (&[TypeInfo], &[TypeInfo]) = match self {
            FrameChange::Same { .. } | FrameChange::Chop(_) => (&[], &[]),
            FrameChange::SameLocals1StackItem { stack, .. } => (&[], std::slice::from_ref(stack)),
            FrameChange::Append(locals) => (locals, &[]),
            FrameChange::Full { locals, stack } => (locals, stack),
        };
        locals.iter().chain(stack)
    }

    /// The shortest way to state a frame that follows one with the locals `previous`.
    pub fn between(previous: &[TypeInfo], locals: &[TypeInfo], stack: &[TypeInfo]) -> FrameChange {
        match (stack, locals.strip_prefix(previous), previous.strip_prefix(locals)) {
            ([], Some([]), _) => FrameChange::Same { extended: false },
            (&[stack], Some([]), _) => FrameChange::SameLocals1StackItem { extended: false, stack },
            ([], Some(added), _) if added.len() <= 3 => FrameChange::Append(added.to_vec()),
            ([], _, Some(dropped)) if dropped.len() <= 3 => FrameChange::Chop(dropped.len() as u8),
            _ => FrameChange::Full { locals: locals.to_vec(), stack: stack.to_vec() },
        }
    }
}

/// The items of a frame that come before its types.
#[derive(Clone, Copy)]
pub(super) struct FrameHead {
    pub offset_delta: u16,
    extended: bool,
    pub kind: FrameKind,
}

/// A [`FrameChange`] without its types.
#[derive(Clone, Copy)]
pub(super) enum FrameKind {
    Same,
    SameLocals1StackItem,
    Chop(u8),
    Append(u8),
    Full,
}

impl FrameHead {
    #[inline(always)]
    pub fn read(input: &mut &[u8]) -> Option<FrameHead> {
        let tag = u8::read(input)?;
        let extended = tag >= 128;
        let offset_delta = if extended { u16::read(input)? } else { u16::from(tag % 64) };
        let kind = match tag {
            0..=63 | 251 => FrameKind::Same,
            64..=127 | 247 => FrameKind::SameLocals1StackItem,
            128..=246 => return None,
            248..=250 => FrameKind::Chop(251 - tag),
            252..=254 => FrameKind::Append(tag - 251),
            255 => FrameKind::Full,
        };
        Some(FrameHead { offset_delta, extended, kind })
    }
}

#[inline]
pub(super) fn offset_after(previous: Option<u32>, offset_delta: u16) -> u32 {
    previous.map_or(0, |previous| previous + 1) + u32::from(offset_delta)
}

impl StackMapFrame {
    /// The offset at which the frame applies, given that of the explicit frame before it.
    pub fn offset(&self, previous: Option<u32>) -> u32 {
        offset_after(previous, self.offset_delta)
    }
}

impl Item<'_> for StackMapTable {
    fn read(input: &mut &[u8]) -> Option<Self> {
        Item::read(input).map(|entries| StackMapTable { entries })
    }

    fn write(&self, out: &mut Vec<u8>) -> Result<(), TooLong> {
        self.entries.write(out)
    }
}

impl Item<'_> for TypeInfo {
    #[inline]
    fn read(input: &mut &[u8]) -> Option<Self> {
        Some(match u8::read(input)? {
            0 => TypeInfo::Top,
            1 => TypeInfo::Integer,
            2 => TypeInfo::Float,
            3 => TypeInfo::Double,
            4 => TypeInfo::Long,
            5 => TypeInfo::Null,
            6 => TypeInfo::UninitializedThis,
            7 => TypeInfo::Object(u16::read(input)?),
            8 => TypeInfo::Uninitialized(u16::read(input)?),
            _ => return None,
        })
    }

    fn write(&self, out: &mut Vec<u8>) -> Result<(), TooLong> {
        let (tag, operand) = match *self {
            TypeInfo::Top => (0, None),
            TypeInfo::Integer => (1, None),
            TypeInfo::Float => (2, None),
            TypeInfo::Double => (3, None),
            TypeInfo::Long => (4, None),
            TypeInfo::Null => (5, None),
            TypeInfo::UninitializedThis => (6, None),
            TypeInfo::Object(index) => (7, Some(index)),
            TypeInfo::Uninitialized(offset) => (8, Some(offset)),
        };
        out.push(tag);
        operand.map_or(Ok(()), |operand| operand.write(out))
    }
}

impl Item<'_> for StackMapFrame {
    #[inline]
    fn read(input: &mut &[u8]) -> Option<Self> {
        let FrameHead { offset_delta, extended, kind } = FrameHead::read(input)?;
        let change = match kind {
            FrameKind::Same => FrameChange::Same { extended },
            FrameKind::SameLocals1StackItem => {
                FrameChange::SameLocals1StackItem { extended, stack: Item::read(input)? }
            }
            FrameKind::Chop(count) => FrameChange::Chop(count),
            FrameKind::Append(count) => FrameChange::Append(read_many(input, count.into())?),
            FrameKind::Full => FrameChange::Full { locals: Item::read(input)?, stack: Item::read(input)? },
        };
        Some(StackMapFrame { offset_delta, change })
    }

    fn write(&self, out: &mut Vec<u8>) -> Result<(), TooLong> {
        let short_delta = u8::try_from(self.offset_delta).ok().filter(|&delta| delta < 64);
        let at_most_three = |length: usize| if length <= 3 { Ok(length as u8) } else { Err(TooLong { length }) };
        let tag = match (&self.change, short_delta) {
            (FrameChange::Same { extended: false }, Some(delta)) => delta,
            (FrameChange::SameLocals1StackItem { extended: false, .. }, Some(delta)) => 64 + delta,
            (FrameChange::SameLocals1StackItem { .. }, _) => 247,
            (FrameChange::Chop(count), _) => 251 - at_most_three(usize::from(*count))?,
            (FrameChange::Same { .. }, _) => 251,
            (FrameChange::Append(locals), _) => 251 + at_most_three(locals.len())?,
            (FrameChange::Full { .. }, _) => 255,
        };
        out.push(tag);
        if tag >= 128 {
            self.offset_delta.write(out)?;
        }
        match &self.change {
            FrameChange::Same { .. } | FrameChange::Chop(_) => Ok(()),
            FrameChange::SameLocals1StackItem { stack, .. } => stack.write(out),
            FrameChange::Append(locals) => locals.iter().try_for_each(|local| local.write(out)),
            FrameChange::Full { locals, stack } => locals.write(out).and_then(|()| stack.write(out)),
        }
    }
}
