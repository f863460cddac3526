//! §2.5.2: a thread's stack. Frames are windows on one array of slots: a callee's local variables start where its
//! caller pushed the arguments.

use refjvm_spec::ch2_structure::monitors::Entry;
use refjvm_spec::ch2_structure::{Abrupt, Completion, Kind, Reference};
use refjvm_spec::ch5_linking::{Class, MethodArea};

use super::Vm;
use super::engine::fast::{self, Position};
use super::routine::{Body, RoutineRef};

/// What a frame is charged against `-Xss` at least. It makes the deepest recursion a little deeper than HotSpot's.
const FRAME_BYTES: usize = 40;
/// What a slot is charged against `-Xss`.
const SLOT_BYTES: usize = 4;
/// The largest frame that a class file can ask for.
const LARGEST_FRAME: usize = 2 << 16;

#[derive(Clone, Copy)]
pub struct Frame {
    pub routine: RoutineRef,
    /// The slot of local variable 0.
    pub base: u32,
    /// On the fast engine, the operation being executed, as of when it last left its handlers.
    pub position: Option<Position>,
    /// On the checked engine, the offset of the instruction being executed.
    pub offset: u32,
}

/// A monitor entry that a frame has made and not yet undone.
#[derive(Clone, Copy)]
pub struct Held {
    /// How many frames there were, counting that one.
    pub depth: u32,
    pub object: Reference,
    pub entry: Entry,
}

#[derive(Default)]
pub struct Stack {
    pub slots: Vec<u64>,
    /// What each slot of a checked frame holds. The second slot of a `long` or `double` holds nothing.
    pub kinds: Vec<Option<Kind>>,
    pub frames: Vec<Frame>,
    pub held: Vec<Held>,
    /// References that only Rust code holds.
    pub pins: Vec<Reference>,
    /// A new hidden class, until it has a mirror to pin.
    pub pinned_class: Option<Class>,
    /// How many runs of an engine are in progress, each on the host's stack.
    pub nesting: u32,
    /// How many invocations of `loadClass` by the machine are in progress.
    pub loads: u32,
    /// How many frames lie beneath the fast engine's latest run.
    pub floor: usize,
    /// Left by a handler of the fast engine that stops for it.
    pub abrupt: Option<Abrupt>,
    max_frames: usize,
    max_slots: usize,
}

impl Frame {
    /// The offset of the current instruction; none in a native method.
    pub fn bytecode_offset(&self) -> Option<u32> {
        let offset = match (self.position, self.routine.translated.get()) {
            (Some(position), Some(Some(code))) => code.offset_at(position),
            _ => self.offset,
        };
        matches!(self.routine.body, Body::Bytecode { .. }).then_some(offset)
    }

    pub fn end(&self) -> usize {
        self.base as usize + self.routine.frame_size
    }
}

impl Stack {
    pub fn new(size: usize) -> Stack {
        Stack { max_frames: size / FRAME_BYTES, max_slots: size / SLOT_BYTES + LARGEST_FRAME, ..Stack::default() }
    }

    #[inline(always)]
    pub fn frame_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a method is running")
    }

    /// The first slot that no frame uses.
    pub fn top(&self) -> usize {
        self.frames.last().map_or(0, Frame::end)
    }

    /// Makes room for one more frame, which ends at the slot `end`. False if the stack would pass its size.
    pub fn reserve(&mut self, end: usize) -> bool {
        if end > self.max_slots || self.frames.len() >= self.max_frames {
            return false;
        }
        // The fast engine takes the vectors' sizes as the limits.
        if self.frames.len() == self.frames.capacity() {
            self.frames.reserve_exact((self.frames.len() + 16).min(self.max_frames - self.frames.len()));
        }
        if end > self.slots.len() {
            self.slots.resize((2 * end).min(self.max_slots), 0);
        }
        true
    }

    /// Takes away the frames above the first `floor`, whose slots begin at `start`. They hold no monitors.
    pub fn set_aside(&mut self, floor: usize, start: usize) -> Stack {
        let end = self.top();
        Stack {
            slots: self.slots[start..end].into(),
            kinds: self.kinds.get(start..end.min(self.kinds.len())).unwrap_or_default().into(),
            frames: self
                .frames
                .drain(floor..)
                .map(|frame| Frame { base: frame.base - start as u32, ..frame })
                .collect(),
            ..Stack::default()
        }
    }

    /// Puts frames that were set aside on top. False if the stack would pass its size.
    pub fn restore(&mut self, aside: &Stack) -> bool {
        let start = self.top();
        // A caller's frame can reach further than its callee's.
        let end = start + aside.frames.iter().map(Frame::end).max().unwrap_or(0);
        if !self.reserve(end) {
            return false;
        }
        self.slots[start..][..aside.slots.len()].copy_from_slice(&aside.slots);
        if !aside.kinds.is_empty() {
            self.kinds.resize(self.kinds.len().max(end), None);
            self.kinds[start..][..aside.kinds.len()].copy_from_slice(&aside.kinds);
        }
        self.frames.extend(aside.frames.iter().map(|&frame| Frame { base: frame.base + start as u32, ..frame }));
        true
    }

    /// Adds the objects and the classes that the stack keeps alive.
    pub fn roots(&self, area: &MethodArea, objects: &mut Vec<Reference>, classes: &mut Vec<Class>) {
        objects.extend(self.pins.iter().copied().chain(self.held.iter().map(|held| held.object)));
        classes.extend(self.pinned_class);
        for (at, frame) in self.frames.iter().enumerate() {
            classes.push(frame.routine.method.class);
            let base = frame.base as usize;
            // The slots from there on are the callee's, which may have put other things in its arguments' places.
            let end = self.frames.get(at + 1).map_or(usize::MAX, |callee| callee.base as usize).min(frame.end());
            let mut visit = |slot: usize| objects.extend((slot < end).then(|| Reference(self.slots[slot] as u32)));
            match (&frame.routine.body, frame.position) {
                (Body::Bytecode { .. }, Some(position)) => {
                    let file = area[frame.routine.method.class].file();
                    fast::reference_slots(&frame.routine, file, position, |slot| visit(base + slot));
                }
                (Body::Bytecode { .. }, None) => {
                    (base..end).filter(|&slot| self.kinds[slot] == Some(Kind::Reference)).for_each(visit);
                }
                _ => frame.routine.reference_arguments().for_each(|slot| visit(base + slot)),
            }
        }
    }
}

impl Vm {
    /// Makes a frame for `routine`, whose arguments start at `base`, the current one.
    #[inline]
    pub fn push_frame(&mut self, routine: RoutineRef, base: usize) -> Completion {
        if !self.stack.reserve(base + routine.frame_size) {
            return Err(self.stack_overflow());
        }
        // The fast engine comes here each time that the number of frames has doubled.
        if self.stack.frames.len() > super::supervision::HIGH_FRAME_COUNT {
            self.record_high_resource_use();
        }
        self.stack.frames.push(Frame { routine, base: base as u32, position: None, offset: 0 });
        Ok(())
    }

    #[inline(always)]
    pub fn frame(&self) -> Frame {
        *self.stack.frames.last().expect("a method is running")
    }
}
