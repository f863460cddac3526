//! The heap: one reserved range of memory in which objects never move.
//!
//! A reference is an object's offset in 8-byte words. An object starts with its class (4 bytes) and its monitor word
//! (4 bytes). An array has its length next, and its components from byte 16.
//!
//! One bit for each word says whether the last collection found it in use or it has been handed out since. Eight
//! words make a line, and allocation bumps a pointer through runs of free lines.

pub mod collector;
mod objects;
mod reservation;
mod unloading;

use std::cell::Cell;
use std::ops::Range;

use refjvm_spec::ch2_structure::{Computational, Reference, Stored, Type};

pub use objects::StaticPlace;
pub use reservation::get_default_heap_limit;
use reservation::{Reservation, get_reservation_size};

pub const WORD: usize = 8;
pub const MONITOR_WORD: usize = 4;
pub const HEADER: usize = 8;
pub const ARRAY_LENGTH: usize = 8;
pub const ARRAY_BASE: usize = 16;

const LINE: usize = 8 * WORD;
/// The most that one refill takes and clears, so that it stays in the cache.
const CHUNK: usize = 16 << 10;
/// Larger objects search on their own, so that small holes are not passed over.
const SMALL: usize = 4 * LINE;
/// The least that may be allocated between two collections of a heap that has room.
const LEAST_BUDGET: usize = 8 << 20;
/// In a small heap, an object of at least this size is charged half of its size against the budget.
const DISCOUNTED_SIZE: usize = 4 << 10;
/// What a reference can address.
const ADDRESSABLE: usize = WORD << 32;
/// The most that a machine may have used for its memory to be cleared and used again.
const WORTH_CLEARING: usize = 128 << 10;

thread_local! {
    /// Mapping a heap costs more than running a small case.
    static SPARE: Cell<Option<Reservation>> = const { Cell::new(None) };
}

/// The bytes that a field or component takes.
#[inline(always)]
pub const fn size_of_type(stored: Type) -> usize {
    match stored {
        Type::Boolean | Type::Byte => 1,
        Type::Char | Type::Short => 2,
        Type::Int | Type::Float | Type::Reference => 4,
        Type::Long | Type::Double => 8,
    }
}

#[inline(always)]
pub fn address_of(object: Reference) -> usize {
    object.0 as usize * WORD
}

/// The value in the first bytes of `bytes`.
#[inline(always)]
pub fn decode<T: Stored>(bytes: &[u8]) -> T {
    let mut word = [0; 8];
    word[..size_of_type(T::TYPE)].copy_from_slice(&bytes[..size_of_type(T::TYPE)]);
    T::narrow(T::Loaded::from_slot(u64::from_le_bytes(word)))
}

#[inline(always)]
pub fn encode<T: Stored>(bytes: &mut [u8], value: T) {
    bytes[..size_of_type(T::TYPE)].copy_from_slice(&value.to_loaded().to_slot().to_le_bytes()[..size_of_type(T::TYPE)]);
}

/// The contents of a [`Space`], without its reservation.
pub struct SpaceSnapshot {
    bytes: Vec<u8>,
    lines: Vec<u8>,
    used: usize,
    budget: usize,
    free: Range<usize>,
    searches: [usize; 2],
}

pub struct Space {
    memory: Reservation,
    /// One less than the usable size of the memory, which is a power of two.
    mask: usize,
    /// The run of cleared memory that small objects come from.
    free: Range<usize>,
    /// A byte for each line that has ever been used.
    lines: Vec<u8>,
    /// The lines at which the searches for small and for large holes go on.
    searches: [usize; 2],
    /// How many more bytes may be taken before a collection.
    budget: usize,
    /// The bytes that survived the last collection, and those taken since.
    pub used: usize,
    pub limit: usize,
}

impl Space {
    pub fn new(limit: usize) -> std::io::Result<Space> {
        let limit = limit.min(ADDRESSABLE / 8 * 7);
        let size = get_reservation_size(limit).min(ADDRESSABLE);
        let spare = SPARE.take().filter(|spare| spare.len() == size + WORD);
        let memory = spare.map_or_else(|| Reservation::new(size + WORD), Ok)?;
        // The first line is never handed out, so that no object is null.
        let lines = vec![u8::MAX];
        Ok(Space {
            memory,
            mask: size - 1,
            free: 0..0,
            lines,
            searches: [0; 2],
            budget: LEAST_BUDGET.min(limit),
            used: 0,
            limit,
        })
    }

    pub fn take_snapshot(&self) -> SpaceSnapshot {
        let Space { used, budget, searches, .. } = *self;
        let bytes = self.memory[..self.lines.len() * LINE].to_vec();
        SpaceSnapshot { bytes, lines: self.lines.clone(), used, budget, free: self.free.clone(), searches }
    }

    /// Copies `snapshot` into this space, in which nothing has been allocated.
    /// Returns false if the host has no memory for it.
    pub fn restore_snapshot(&mut self, snapshot: &SpaceSnapshot) -> bool {
        if !self.memory.commit_prefix(snapshot.bytes.len()) {
            return false;
        }
        self.memory[..snapshot.bytes.len()].copy_from_slice(&snapshot.bytes);
        (self.lines, self.free) = (snapshot.lines.clone(), snapshot.free.clone());
        (self.used, self.budget, self.searches) = (snapshot.used, snapshot.budget, snapshot.searches);
        true
    }

    /// Keeps the memory for this thread's next machine. Nothing may have been written outside the objects.
    pub fn recycle(mut self) {
        let used = self.lines.len() * LINE;
        if used <= WORTH_CLEARING && self.memory.commit_prefix(used) {
            self.memory[..used].fill(0);
            SPARE.set(Some(self.memory));
        }
    }

    /// Only a program that has broken the rules through `Unsafe` can ask for an address outside the heap. Wrapping
    /// it round protects the host as well as a check would, in fewer instructions.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn read<T: Stored>(&self, address: usize) -> T {
        let start = address & self.mask;
        // SAFETY: the memory is a word longer than the mask allows.
        decode(unsafe { self.memory.get_unchecked(start..start + WORD) })
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn write<T: Stored>(&mut self, address: usize, value: T) {
        let start = address & self.mask;
        // SAFETY: as in `read`.
        encode(unsafe { self.memory.get_unchecked_mut(start..start + WORD) }, value);
    }

    #[inline(always)]
    pub fn bytes(&self, range: Range<usize>) -> &[u8] {
        &self.memory[range]
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self, range: Range<usize>) -> &mut [u8] {
        &mut self.memory[range]
    }

    #[inline(always)]
    pub fn copy(&mut self, from: usize, to: usize, length: usize) {
        self.memory.copy_within(from..from + length, to);
    }

    /// Whether an object of this size can be allocated at once.
    #[inline(always)]
    pub fn has_room(&self, size: usize) -> bool {
        self.free.start + size <= self.free.end
    }

    /// `size` cleared bytes, a multiple of [`WORD`], if the current run has them.
    #[inline(always)]
    fn bump(&mut self, size: usize) -> Option<usize> {
        let start = self.free.start;
        self.has_room(size).then(|| {
            self.free.start += size;
            start
        })
    }

    /// `size` cleared bytes from a new run, whatever the budget.
    fn take(&mut self, size: usize) -> Option<usize> {
        let is_large = size > SMALL;
        let (least, most) = (size.div_ceil(LINE), if is_large { size } else { CHUNK }.div_ceil(LINE));
        let run = self.find_free_lines(self.searches[usize::from(is_large)], least, most);
        let bytes = run.start * LINE..run.end * LINE;
        if bytes.end > self.mask || !self.memory.commit_prefix(bytes.end) {
            return None;
        }
        // Memory that was never used is clear already, and touching it would make it resident.
        self.memory[bytes.start..bytes.end.min(self.lines.len() * LINE)].fill(0);
        self.lines.resize(self.lines.len().max(run.end), 0);
        self.lines[run.clone()].fill(u8::MAX);
        self.searches[usize::from(is_large)] = run.end;
        // Large arrays are cheap to allocate, so a small heap of them would spend its time tracing the same classes.
        let is_discounted = size >= DISCOUNTED_SIZE && self.used + size < (4 * LEAST_BUDGET).min(self.limit / 2);
        self.budget = self.budget.saturating_sub(if is_discounted { bytes.len() / 2 } else { bytes.len() });
        self.used += bytes.len();
        if !is_large {
            self.free = bytes.start + size..bytes.end;
        }
        Some(bytes.start)
    }

    /// The first run of at least `least` free lines, cut to `most`.
    fn find_free_lines(&self, mut start: usize, least: usize, most: usize) -> Range<usize> {
        loop {
            let rest = &self.lines[start..];
            start += rest.iter().position(|&line| line == 0).unwrap_or(rest.len());
            let length = self.lines[start..].iter().take(most).position(|&line| line != 0).unwrap_or(most);
            if length >= least {
                return start..start + length;
            }
            start += length;
        }
    }

    fn begin_collection(&mut self) {
        self.lines[1..].fill(0);
        (self.free, self.searches, self.used) = (0..0, [0; 2], 0);
    }

    #[inline(always)]
    pub fn is_marked(&self, object: Reference) -> bool {
        self.lines[object.0 as usize / 8] & (1 << (object.0 % 8)) != 0
    }

    /// Marks the first word, which is how an object is known to have been reached, and lists it if it is new. Null
    /// lies in the first line, which is always marked.
    #[inline(always)]
    fn reach(&mut self, object: Reference, pending: &mut Vec<Reference>) {
        if !self.is_marked(object) {
            self.lines[object.0 as usize / 8] |= 1 << (object.0 % 8);
            pending.push(object);
        }
    }

    /// Keeps the later lines of a reached object from being handed out.
    #[inline(always)]
    fn mark_extent(&mut self, object: Reference, size: usize) {
        let (first, last) = (address_of(object) / LINE, (address_of(object) + size - 1) / LINE);
        // The object holds the first word of each of them, so that bit names no other object.
        self.lines[last] |= u8::from(last != first);
        if last > first + 1 {
            self.lines[first + 1..last].fill(1);
        }
        self.used += size;
    }

    /// Lets the heap double before the next collection, so that collecting costs a fixed share of allocating.
    fn end_collection(&mut self, live_size: usize) {
        let room = self.limit.saturating_sub(live_size);
        self.budget = if room == 0 { 0 } else { live_size.max(LEAST_BUDGET).min(room.max(self.limit / 16)) };
    }

    /// The bytes that the heap may reach before it is next collected.
    pub fn committed(&self) -> usize {
        (self.used + self.budget).min(self.limit).max(self.used)
    }
}
