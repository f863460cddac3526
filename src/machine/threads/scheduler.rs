//! The loop that picks the next thread, waits when none can run, and reports deadlocks.

use std::fmt::Write;
use std::hash::BuildHasher;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use refjvm_spec::ch2_structure::monitors::Monitors;
use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::{Reference, Thread};
use refjvm_spec::ch5_linking::initialization::Initialization;
use refjvm_spec::{ChoicePoint, Referee};

use rustc_hash::FxBuildHasher;

use super::Awaited;
use crate::machine::stack::Stack;
use crate::machine::{Ending, Vm};
use crate::natives::signals;

/// Runs `main` as the first thread, and every thread that follows, until the machine stops.
pub fn run_program(vm: &mut Vm, main: fn(&mut Vm)) {
    signals::configure_process(vm);
    if let Err(error) = vm.threads.spawn(Reference::NULL, false, Stack::new(vm.options.stack_size), main) {
        vm.stop(Ending::Fatal(format!("cannot make a stack: {error}")));
    }
    while vm.ending.is_none() {
        match vm.next_thread() {
            Some(thread) => vm.give_turn(thread),
            None => vm.idle(),
        }
    }
    // §5.7: the other threads execute no more Java code. Each now only returns from its Rust frames.
    let unfinished: Vec<_> = vm.threads.all.iter().map(|(key, _)| Thread(key as u32)).collect();
    for thread in unfinished {
        if !vm.threads[thread].stack.frames.is_empty() {
            vm.give_turn(thread);
        }
    }
}

impl Vm {
    fn next_thread(&mut self) -> Option<Thread> {
        if let Some(index) = self.threads.find_prioritized_thread() {
            self.threads.priority_slice_count -= 1;
            return self.threads.ready.remove(index);
        }
        let at = match (self.threads.ready.len(), &mut self.threads.random) {
            (0 | 1, _) => 0,
            (count, Some(random)) => random.usize(..count),
            (count, None) => self.choose(ChoicePoint::ThreadSwitch, count),
        };
        self.threads.ready.remove(at)
    }

    fn give_turn(&mut self, thread: Thread) {
        self.threads.current = thread;
        self.stack = std::mem::take(&mut self.threads[thread].stack);
        let coroutine = self.threads[thread].coroutine.take().expect("a thread that is not running has its coroutine");
        // `Unsafe` lets a program give a field a value of the wrong type, which a bounds check of ours then meets.
        let suspended = catch_unwind(AssertUnwindSafe(|| coroutine.resume(self))).unwrap_or_else(|_| {
            self.stop(Ending::Fatal("the machine's state is corrupt, through Unsafe or a fault in refjvm".into()));
            None
        });
        self.threads.schedule = FxBuildHasher.hash_one((self.threads.schedule, thread, self.threads.spent, self.ticks));
        let stack = std::mem::take(&mut self.stack);
        if suspended.is_some() {
            (self.threads[thread].coroutine, self.threads[thread].stack) = (suspended, stack);
        } else {
            self.threads.all.remove(thread.0 as usize);
            self.threads.wake_all(Awaited::ThreadEnd);
        }
    }

    /// Waits until some thread can run.
    fn idle(&mut self) {
        let next_deadline = self.threads.deadlines.first().map(|&(deadline, _)| deadline);
        // The JDK's cleaner wakes each minute for ever, and so ends no deadlock.
        let is_hopeful = |&(_, thread): &(Duration, Thread)| self.thread_name(thread) != "Common-Cleaner";
        if self.threads.polling.is_empty()
            && !self.threads.deadlines.iter().any(is_hopeful)
            && !signals::can_signal_run_program_code(self)
        {
            self.stop(Ending::Deadlock(self.describe_blocked_threads()));
            return;
        }
        self.wake_due_threads(next_deadline.map(|deadline| deadline.saturating_sub(self.host.elapsed())));
    }

    /// Wakes the threads whose descriptors are ready or whose time has come, waiting up to `patience` for one.
    pub(super) fn wake_due_threads(&mut self, patience: Option<Duration>) {
        if self.host.is_isolated() {
            self.host.advance(patience.unwrap_or_default());
        } else if !self.threads.polling.is_empty() || patience != Some(Duration::ZERO) {
            self.poll_descriptors(patience);
        }
        signals::deliver_pending(self);
        while let Some(&(deadline, thread)) = self.threads.deadlines.first()
            && deadline <= self.host.elapsed()
        {
            self.threads.wake(thread);
        }
    }

    fn poll_descriptors(&mut self, patience: Option<Duration>) {
        let polling = self.threads.polling.iter().filter_map(|&thread| match self.threads[thread].awaiting {
            Some(Awaited::Descriptor(descriptor, events)) => Some((thread, (descriptor, events))),
            _ => None,
        });
        let (threads, mut interests): (Vec<_>, Vec<_>) = polling.unzip();
        interests.extend(signals::alarm(self).map(|alarm| (alarm, libc::POLLIN)));
        let ready = crate::natives::descriptors::poll(&interests, patience);
        threads
            .into_iter()
            .zip(ready)
            .filter(|&(_, is_ready)| is_ready)
            .for_each(|(thread, _)| self.threads.wake(thread));
    }

    fn describe_blocked_threads(&self) -> String {
        let describe = |object| format!("{}#{}", self.class_name(self.class_of(object)), object.0);
        let quoted = |thread| format!("{:?}", self.thread_name(thread));
        let mut report = String::new();
        for (key, thread) in &self.threads.all {
            let awaited = match thread.awaiting {
                Some(Awaited::Monitor(object)) => {
                    let owner = self.monitor(object).map_or_else(|| "nobody".into(), |locked| quoted(locked.owner));
                    format!("the monitor of {}, which {owner} holds", describe(object))
                }
                Some(Awaited::Initialization(class)) => match self.area[class].initialization {
                    Initialization::InProgress(by) => {
                        format!("the initialization of {} by {}", self.class_name(class), quoted(by))
                    }
                    _ => continue,
                },
                _ if thread.is_daemon => continue,
                Some(Awaited::Notification(object)) => format!("a notification on {}", describe(object)),
                Some(Awaited::Permit(_)) => match self.get::<Reference>(thread.object, "parkBlocker").non_null() {
                    Some(blocker) => format!("an unpark, for {}", describe(blocker)),
                    None => "an unpark".into(),
                },
                _ => continue,
            };
            let held: Vec<_> = thread.stack.held.iter().map(|held| describe(held.object)).collect();
            let holding = if held.is_empty() { String::new() } else { format!(" holds {} and", held.join(", ")) };
            let _ = writeln!(report, "  {}{holding} awaits {awaited}", quoted(Thread(key as u32)));
        }
        report.trim_end().into()
    }
}
