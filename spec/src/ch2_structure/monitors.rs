//! §2.11.10: monitors, synchronized methods and structured locking.

use super::{Completion, Detail, Enforcer, Reference, Thread};
use crate::{ChoicePoint, rule};

rule!(
    EXIT_BY_OWNER,
    "6.5/monitor-not-owned",
    IllegalMonitorStateException,
    "A thread exits only a monitor that it owns, by monitorexit or by leaving a synchronized method."
);
rule!(ENTRIES_ARE_EXITED, "2.11.10/unmatched-entry", IllegalMonitorStateException,
    "By the time an invocation completes, it has exited each monitor as often as it entered it.", binds: Either);
rule!(EXITS_FOLLOW_ENTRIES, "2.11.10/unmatched-exit", IllegalMonitorStateException,
    "An invocation never exits a monitor more often than it has entered it.", binds: Either);

/// A monitor that has an owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Locked {
    pub owner: Thread,
    pub entry_count: u32,
}

/// How the current invocation entered a monitor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    SynchronizedMethod,
    Instruction,
}

pub trait Monitors: Enforcer {
    /// The thread on whose behalf monitors are entered.
    fn locking_thread(&self) -> Thread;
    fn monitor(&self, object: Reference) -> Option<Locked>;
    /// Setting no owner lets blocked threads try again.
    fn set_monitor(&mut self, object: Reference, state: Option<Locked>);
    /// Blocks until the monitor has been without an owner.
    fn await_monitor(&mut self, object: Reference) -> Completion;

    /// Notes an entry made for the current invocation.
    fn note_entry(&mut self, object: Reference, entry: Entry);
    /// The monitor of the current invocation's latest noted entry of this kind.
    fn noted_entry(&self, entry: Entry) -> Option<Reference>;
    /// Removes one note, and tells whether the current invocation had it.
    fn forget_entry(&mut self, object: Reference, entry: Entry) -> bool;
}

/// Gains the monitor, as §6.5 monitorenter describes.
#[inline(always)]
pub fn enter(vm: &mut impl Monitors, object: Reference, entry: Entry) -> Completion {
    let owner = vm.locking_thread();
    let entry_count = loop {
        match vm.monitor(object) {
            None => break 1,
            Some(locked) if locked.owner == owner => break locked.entry_count.saturating_add(1),
            Some(_) => vm.await_monitor(object)?,
        }
    };
    vm.set_monitor(object, Some(Locked { owner, entry_count }));
    vm.note_entry(object, entry);
    Ok(())
}

/// Gives up one entry of the monitor, as §6.5 monitorexit describes.
#[inline(always)]
pub fn exit(vm: &mut impl Monitors, object: Reference, entry: Entry) -> Completion {
    let matched = vm.forget_entry(object, entry);
    let owned = vm.monitor(object).filter(|locked| locked.owner == vm.locking_thread());
    let Locked { owner, entry_count } = vm.require_some(EXIT_BY_OWNER, owned, Detail::None)?;
    if matched || enforces_structured_locking(vm) {
        vm.require(EXITS_FOLLOW_ENTRIES, matched, Detail::None)?;
    }
    vm.set_monitor(object, (entry_count > 1).then(|| Locked { owner, entry_count: entry_count - 1 }));
    Ok(())
}

/// What every return instruction does about monitors before it pops the frame.
#[inline(always)]
pub fn complete_normally(vm: &mut impl Monitors) -> Completion {
    if let Some(object) = vm.noted_entry(Entry::SynchronizedMethod) {
        exit(vm, object, Entry::SynchronizedMethod)?;
    }
    let balanced = vm.noted_entry(Entry::Instruction).is_none();
    if balanced || enforces_structured_locking(vm) {
        return vm.require(ENTRIES_ARE_EXITED, balanced, Detail::None);
    }
    while let Some(object) = vm.noted_entry(Entry::Instruction) {
        vm.forget_entry(object, Entry::Instruction);
    }
    Ok(())
}

/// What happens to monitors when an exception leaves a frame. An error from here replaces that exception.
pub fn complete_abruptly(vm: &mut impl Monitors) -> Completion {
    let completion = complete_normally(vm);
    // Under structured locking no other invocation could exit these.
    while let Some(object) = vm.noted_entry(Entry::Instruction) {
        let _already_failing = exit(vm, object, Entry::Instruction);
    }
    completion
}

fn enforces_structured_locking(vm: &mut impl Monitors) -> bool {
    vm.choose(ChoicePoint::StructuredLocking, 2) == 0
}
