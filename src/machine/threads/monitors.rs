//! How monitors and identity hashes are stored, and `Object.wait`.
//!
//! An object's monitor word holds its hash, or its owner and entry count, or else the index of a record that has both.

use std::time::Duration;

use refjvm_spec::ch2_structure::monitors::{self, Entry, Locked, Monitors};
use refjvm_spec::ch2_structure::{Completion, Reference, Thread};
use slab::Slab;

use super::Awaited;
use crate::machine::Vm;
use crate::machine::heap::{MONITOR_WORD, address_of};
use crate::machine::library::threads::Status;
use crate::machine::stack::Held;

/// The top two bits of a monitor word. With both clear, the rest is the hash, or 0 if there is none yet.
const THIN: u32 = 1 << 30;
const INFLATED: u32 = 1 << 31;
const PAYLOAD: u32 = THIN - 1;
const COUNT_BITS: u32 = 8;

#[derive(Clone)]
struct Record {
    object: Reference,
    hash: u32,
    state: Option<Locked>,
    /// Whether a thread may be waiting to enter.
    is_contended: bool,
}

#[derive(Clone)]
pub struct MonitorTable {
    records: Slab<Record>,
    hashes: fastrand::Rng,
}

impl MonitorTable {
    pub fn new(seed: u64) -> MonitorTable {
        MonitorTable { records: Slab::new(), hashes: fastrand::Rng::with_seed(!seed) }
    }
}

impl Monitors for Vm {
    #[inline(always)]
    fn locking_thread(&self) -> Thread {
        self.threads.current
    }

    #[inline(always)]
    fn monitor(&self, object: Reference) -> Option<Locked> {
        match self.monitor_word(object) {
            ..THIN => None,
            word @ ..INFLATED => Some(Locked {
                owner: Thread((word & PAYLOAD) >> COUNT_BITS),
                entry_count: word & ((1 << COUNT_BITS) - 1),
            }),
            word => self.monitors.records[(word & PAYLOAD) as usize].state,
        }
    }

    #[inline(always)]
    fn set_monitor(&mut self, object: Reference, state: Option<Locked>) {
        let word = self.monitor_word(object);
        let is_plain = word == 0 || word & THIN != 0;
        match state {
            None if is_plain => self.set_monitor_word(object, 0),
            Some(Locked { owner, entry_count }) if is_plain && entry_count >> COUNT_BITS == 0 => {
                self.set_monitor_word(object, THIN | owner.0 << COUNT_BITS | entry_count);
            }
            _ => self.set_inflated_monitor(object, state),
        }
    }

    #[cold]
    fn await_monitor(&mut self, object: Reference) -> Completion {
        self.pin(object);
        self.with_spare_carrier(|vm| {
            if vm.monitor(object).is_none() {
                return Ok(());
            }
            vm.inflate(object).is_contended = true;
            vm.block_as(Status::Blocked, Awaited::Monitor(object), None)
        })
    }

    #[inline(always)]
    fn note_entry(&mut self, object: Reference, entry: Entry) {
        self.stack.held.push(Held { depth: self.stack.frames.len() as u32, object, entry });
    }

    #[inline(always)]
    fn noted_entry(&self, entry: Entry) -> Option<Reference> {
        self.held_by_frame().find(|(_, held)| held.entry == entry).map(|(_, held)| held.object)
    }

    #[inline(always)]
    fn forget_entry(&mut self, object: Reference, entry: Entry) -> bool {
        let found = self.held_by_frame().find(|(_, held)| held.object == object && held.entry == entry);
        match found.map(|(at, _)| at) {
            Some(at) if at + 1 == self.stack.held.len() => self.stack.held.pop().is_some(),
            Some(at) => self.stack.held.drain(at..=at).count() == 1,
            None => false,
        }
    }
}

impl Vm {
    #[inline(always)]
    fn monitor_word(&self, object: Reference) -> u32 {
        self.heap.read::<i32>(address_of(object) + MONITOR_WORD) as u32
    }

    #[inline(always)]
    fn set_monitor_word(&mut self, object: Reference, word: u32) {
        self.heap.write(address_of(object) + MONITOR_WORD, word as i32);
    }

    /// The current frame's entries, the latest first.
    #[inline(always)]
    fn held_by_frame(&self) -> impl Iterator<Item = (usize, &Held)> {
        self.stack.held.iter().enumerate().rev().take_while(|(_, held)| held.depth as usize == self.stack.frames.len())
    }

    fn inflate(&mut self, object: Reference) -> &mut Record {
        let word = self.monitor_word(object);
        if word < INFLATED {
            let hash = if word < THIN { word } else { 0 };
            let record = Record { object, hash, state: self.monitor(object), is_contended: false };
            let index = self.monitors.records.insert(record);
            self.set_monitor_word(object, INFLATED | index as u32);
        }
        let index = self.monitor_word(object) & PAYLOAD;
        &mut self.monitors.records[index as usize]
    }

    #[inline(never)]
    fn set_inflated_monitor(&mut self, object: Reference, state: Option<Locked>) {
        let record = self.inflate(object);
        record.state = state;
        if state.is_none() && record.is_contended {
            self.inflate(object).is_contended = self.threads.wake_one(Awaited::Monitor(object));
        }
    }

    /// Drops the records of dead objects and of idle monitors.
    pub fn sweep_monitors(&mut self) {
        let mut records = std::mem::take(&mut self.monitors.records);
        records.retain(|_, record| {
            let is_live = self.heap.is_marked(record.object);
            let is_idle = record.state.is_none() && !self.threads.is_awaited(Awaited::Monitor(record.object));
            if is_live && is_idle {
                self.set_monitor_word(record.object, record.hash);
            }
            is_live && !is_idle
        });
        self.monitors.records = records;
    }

    #[inline]
    pub fn identity_hash(&mut self, object: Reference) -> i32 {
        let word = self.monitor_word(object);
        let mut hash = if word < THIN { word } else { self.inflate(object).hash };
        if hash == 0 {
            hash = self.monitors.hashes.u32(1..=PAYLOAD);
            if word < THIN { self.set_monitor_word(object, hash) } else { self.inflate(object).hash = hash }
        }
        hash as i32
    }

    /// Runs `body` as a `synchronized` statement would.
    pub fn synchronized<T>(&mut self, object: Reference, body: impl FnOnce(&mut Vm) -> Completion<T>) -> Completion<T> {
        monitors::enter(self, object, Entry::Instruction)?;
        let result = body(self);
        if self.ending.is_none() {
            monitors::exit(self, object, Entry::Instruction)?;
        }
        result
    }

    /// The state of a monitor that the running thread must own.
    pub fn owned_monitor(&mut self, object: Reference) -> Completion<Locked> {
        let owned = self.monitor(object).filter(|locked| locked.owner == self.locking_thread());
        owned.ok_or_else(|| self.throw("java/lang/IllegalMonitorStateException", "current thread is not owner"))
    }

    /// Gives up an owned monitor until a notification, an interrupt or the timeout, and then regains it (JLS §17.2.1).
    pub fn wait_on(&mut self, object: Reference, owned: Locked, timeout: Option<Duration>) -> Completion {
        self.set_monitor(object, None);
        let status = if timeout.is_some() { Status::InTimedWait } else { Status::InWait };
        self.block_as(status, Awaited::Notification(object), timeout)?;
        while self.monitor(object).is_some() {
            self.await_monitor(object)?;
        }
        self.set_monitor(object, Some(owned));
        Ok(())
    }
}
