//! §4.7.4, §4.10.1.4: the type states that a `StackMapTable` gives.

use std::ops::Range;

use super::type_state::Slot;
use super::types::Type;
use super::work::Work;
use super::{Environment, Step, Verifier};
use crate::ch4_class_file::items::Item;
use crate::ch4_class_file::stack_map::{FrameHead, FrameKind, TypeInfo, offset_after};
use crate::ch4_class_file::{Code, Predefined};
use crate::ch7_opcodes::Opcode;
use crate::{Rule, rule};

macro_rules! map_rule {
    ($name:ident, $id:literal, $statement:literal $(, $binds:ident)?) => {
        rule!($name, $id, ClassFormatError | VerifyError, $statement, versions: 50..=u16::MAX $(, binds: $binds)?);
    };
}

map_rule!(
    STRUCTURE,
    "4.7.4/structure",
    "A StackMapTable holds as many frames as it counts, with no reserved frame type or unknown tag."
);
map_rule!(NOT_EMPTY, "4.7.4/empty", "A StackMapTable holds at least its count.", Either);
map_rule!(NO_EXTRA_BYTES, "4.7.4/extra-bytes", "Nothing follows the last frame of a StackMapTable.", Either);
map_rule!(
    NOTHING_AFTER_COUNT,
    "4.7.4/bytes-without-frames",
    "Nothing follows the count of a StackMapTable with no frames.",
    Either
);
map_rule!(OBJECT_IS_CLASS, "4.7.4/object", "A class or array type in a frame refers to a Class constant.");
map_rule!(
    UNINITIALIZED_IS_NEW,
    "4.7.4/uninitialized",
    "An uninitialized type in a frame gives the offset of a new instruction."
);
map_rule!(CHOP, "4.7.4/chop", "A frame drops no more locals than the one before it has.");
map_rule!(LOCALS_FIT, "4.7.4/max-locals", "The locals of a frame fit in max_locals.");
map_rule!(STACK_FITS, "4.7.4/max-stack", "The stack of a frame fits in max_stack.");
rule!(AT_INSTRUCTION, "4.10.1.5/frame-offset", VerifyError | ClassFormatError, "Each stack map frame is at an instruction.",
    versions: 50..=u16::MAX);

/// Whether a breach of `rule` leaves the attribute without a meaning, rather than with one that does not suit the code.
pub fn makes_map_unreadable(rule: &'static Rule) -> bool {
    [STRUCTURE, OBJECT_IS_CLASS, NO_EXTRA_BYTES, NOTHING_AFTER_COUNT].contains(&rule)
}

/// The frames of one method. They share the locals that they have in common, as the attribute does, so their size
/// is that of the attribute however many locals there are.
#[derive(Default)]
pub(super) struct StackMap {
    pub frames: Vec<MapFrame>,
    pub stacks: Vec<Type>,
    nodes: Vec<Node>,
    /// The node of each local of the frame that the current block started with.
    basis: Vec<u32>,
}

#[derive(Clone)]
pub(super) struct MapFrame {
    pub offset: u32,
    pub locals: Locals,
    pub stack: Range<usize>,
    /// The count of changes to the type state when its locals last proved assignable to these.
    pub proved_at: u64,
}

/// A list of locals, by its last node.
#[derive(Clone, Copy, Default)]
pub(super) struct Locals {
    last: u32,
    length: u32,
    pub this_uninit: bool,
}

#[derive(Clone, Copy)]
struct Node {
    held: Type,
    before: Locals,
}

/// What is left of the attribute, within the frame of this number. Each list is held against the code once it is read.
struct FrameInput<'i, 'b> {
    rest: &'i mut &'b [u8],
    number: u16,
    /// The offset in an uninitialized type of the list, if no `new` is there.
    without_new: Option<u16>,
}

impl StackMap {
    fn append(&mut self, before: Locals, held: Type) -> Locals {
        self.nodes.push(Node { held, before });
        let this_uninit = before.this_uninit || held == Type::UNINITIALIZED_THIS;
        Locals { last: self.nodes.len() as u32 - 1, length: before.length + 1, this_uninit }
    }

    fn last(&self, locals: Locals) -> Option<Node> {
        (locals.length > 0).then(|| self.nodes[locals.last as usize])
    }

    /// Drops the last local, or both halves of a long or double.
    fn chop(&self, locals: Locals) -> Option<Locals> {
        let before = self.last(locals)?.before;
        Some(
            self.last(before)
                .filter(|first_half| first_half.held.size() == 2)
                .map_or(before, |first_half| first_half.before),
        )
    }

    /// The index and type of the last of `locals`, and those before it; none once they are all part of the basis.
    #[inline]
    fn split_unshared(&self, locals: Locals) -> Option<(usize, Node)> {
        let index = (locals.length as usize).checked_sub(1)?;
        (self.basis.get(index) != Some(&locals.last)).then(|| (index, self.nodes[locals.last as usize]))
    }
}

impl<E: Environment> Verifier<'_, E> {
    /// The stack map of `parseCodeAttribute`, and `mergeStackMapAndCode`.
    pub(super) fn read_stack_map(&mut self, code: &Code) -> Step {
        let map = &mut self.map;
        map.frames.clear();
        map.stacks.clear();
        map.nodes.clear();
        map.basis.clear();
        let Some(mut input) = self.class.predefined(&code.attributes, Predefined::StackMapTable).next() else {
            return Ok(());
        };
        require!(self, NOT_EMPTY, !input.is_empty(), "the StackMapTable has no bytes");
        if input.is_empty() {
            return Ok(());
        }
        let map = &mut self.map;
        let mut locals = self.state.locals.iter().fold(Locals::default(), |before, slot| map.append(before, slot.held));
        map.basis.extend(0..locals.length);

        let mut previous = None;
        for number in 0..demand!(self, STRUCTURE, u16::read(&mut input), "the StackMapTable has no count") {
            let input = &mut FrameInput { rest: &mut input, number, without_new: None };
            let head = self.read_part(input, FrameHead::read)?;
            let offset = offset_after(previous, head.offset_delta);
            previous = Some(offset.min(u16::MAX.into()));
            self.offset = Some(offset).filter(|&offset| self.layout.is_instruction(offset));
            locals = self.read_locals(input, head.kind, locals)?;
            let stack = self.read_stack(input, head.kind)?;
            require!(
                self,
                AT_INSTRUCTION,
                self.offset.is_some(),
                "a stack map frame is at {offset}, where no instruction starts"
            );
            if self.offset.take().is_some() {
                self.layout.start_block(offset, self.map.frames.len());
                self.map.frames.push(MapFrame { offset, locals, stack, proved_at: 0 });
            }
        }
        let rule = if previous.is_some() { NO_EXTRA_BYTES } else { NOTHING_AFTER_COUNT };
        require!(self, rule, input.is_empty(), "{} byte(s) follow the frames of the StackMapTable", input.len());
        Ok(())
    }

    #[inline(always)]
    fn read_part<T>(&mut self, input: &mut FrameInput, read: impl FnOnce(&mut &[u8]) -> Option<T>) -> Step<T> {
        Ok(demand!(self, STRUCTURE, read(input.rest), "frame {} of the StackMapTable is malformed", input.number))
    }

    #[inline(always)]
    fn read_count(&mut self, input: &mut FrameInput) -> Step<u16> {
        self.read_part(input, |rest| Item::read(rest))
    }

    #[inline(always)]
    fn read_locals(&mut self, input: &mut FrameInput, kind: FrameKind, previous: Locals) -> Step<Locals> {
        let (mut locals, added) = match kind {
            FrameKind::Same | FrameKind::SameLocals1StackItem => (previous, 0),
            FrameKind::Chop(count) => {
                let kept = (0..count).try_fold(previous, |locals, _| self.map.chop(locals));
                (demand!(self, CHOP, kept, "a frame drops {count} local(s), and the one before it has fewer"), 0)
            }
            FrameKind::Append(count) => (previous, count.into()),
            FrameKind::Full => (Locals::default(), self.read_count(input)?),
        };
        for _ in 0..added {
            let held = self.read_type(input)?;
            locals = self.map.append(locals, held);
            if held.size() == 2 {
                locals = self.map.append(locals, Type::TOP);
            }
        }
        self.end_list(input)?;
        let (length, most) = (locals.length, self.max_locals);
        let fitting = (length <= most.into()).then_some(locals);
        Ok(demand!(self, LOCALS_FIT, fitting, "a frame has {length} locals, and max_locals is {most}"))
    }

    /// Appends the frame's stack to the map's, and says where it is.
    #[inline(always)]
    fn read_stack(&mut self, input: &mut FrameInput, kind: FrameKind) -> Step<Range<usize>> {
        let count = match kind {
            FrameKind::SameLocals1StackItem => 1,
            FrameKind::Full => self.read_count(input)?,
            _ => 0,
        };
        let start = self.map.stacks.len();
        for _ in 0..count {
            let held = self.read_type(input)?;
            self.map.stacks.push(held);
            self.map.stacks.extend((held.size() == 2).then_some(Type::TOP));
        }
        self.end_list(input)?;
        let (height, most) = (self.map.stacks.len() - start, self.state.max_stack);
        let fitting = (height <= most).then_some(start..self.map.stacks.len());
        Ok(demand!(self, STACK_FITS, fitting, "a frame has a stack of {height}, and max_stack is {most}"))
    }

    #[inline(always)]
    fn end_list(&mut self, input: &FrameInput) -> Step {
        let Some(offset) = input.without_new else { return Ok(()) };
        demand!(self, UNINITIALIZED_IS_NEW, None::<Step>, "a frame has uninitialized({offset}), and no new is there")
    }

    #[inline(always)]
    fn read_type(&mut self, input: &mut FrameInput) -> Step<Type> {
        Ok(match self.read_part(input, |rest| Item::read(rest))? {
            TypeInfo::Top => Type::TOP,
            TypeInfo::Integer => Type::INT,
            TypeInfo::Float => Type::FLOAT,
            TypeInfo::Double => Type::DOUBLE,
            TypeInfo::Long => Type::LONG,
            TypeInfo::Null => Type::NULL,
            TypeInfo::UninitializedThis => Type::UNINITIALIZED_THIS,
            TypeInfo::Object(index) => {
                demand!(
                    self,
                    OBJECT_IS_CLASS,
                    self.class.constant_pool.class_name(index),
                    "a frame has #{index} as a class"
                );
                self.class_type(index)?
            }
            TypeInfo::Uninitialized(offset) => {
                if self.layout.is_instruction(offset.into()) && self.code[usize::from(offset)] == Opcode::New as u8 {
                    self.environment.observe(UNINITIALIZED_IS_NEW, true);
                } else {
                    input.without_new.get_or_insert(offset);
                }
                Type::uninitialized(offset)
            }
        })
    }

    /// A local whose type is not assignable to the one in `wanted`, with that type.
    pub(super) fn unassignable_local(&mut self, mut wanted: Locals) -> Step<Option<(usize, Type)>> {
        let mut mismatch = None;
        while let Some((index, node)) = self.map.split_unshared(wanted) {
            if !self.is_assignable(self.state.local(index), node.held)? {
                mismatch = Some((index, node.held));
            }
            self.meter.count(Work::Comparison, 1);
            wanted = node.before;
        }
        // The rest are as the block found them, unless they have been written since.
        for position in 0..self.state.written.len() {
            let index = self.state.written[position];
            if index < wanted.length as usize {
                let given = self.map.nodes[self.map.basis[index] as usize].held;
                if !self.is_assignable(self.state.local(index), given)? {
                    mismatch = Some((index, given));
                }
            }
        }
        self.spend(Work::Comparison, self.state.written.len())?;
        Ok(mismatch)
    }

    /// Starts a block with the type state of a frame.
    pub(super) fn adopt_frame(&mut self, number: usize) -> Step {
        let (map, state) = (&mut self.map, &mut self.state);
        let frame = map.frames[number].clone();
        let length = frame.locals.length as usize;
        let mut is_changed = state.locals.len() != length || !state.written.is_empty();
        self.meter.count(Work::Look, state.written.len());
        let resized = state.locals.len().abs_diff(length);
        state.locals.resize(length, Slot::given(Type::TOP));
        map.basis.resize(length, u32::MAX);
        let mut rest = frame.locals;
        while let Some((index, node)) = map.split_unshared(rest) {
            (state.locals[index], map.basis[index]) = (Slot::given(node.held), rest.last);
            (rest, is_changed) = (node.before, true);
            self.meter.count(Work::Comparison, 1);
        }
        for index in state.written.drain(..).filter(|&index| index < length) {
            state.locals[index] = Slot::given(map.nodes[map.basis[index] as usize].held);
        }
        state.changes += u64::from(is_changed);
        state.begin_block(frame.offset, &map.stacks[frame.stack], frame.locals.this_uninit);
        self.spend(Work::Look, resized)
    }
}
