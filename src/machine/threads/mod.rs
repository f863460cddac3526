//! Java threads: coroutines on one host thread, switched when they block and at counted points.

mod coroutine;
mod dump;
pub mod monitors;
mod scheduler;

use std::collections::{BTreeSet, VecDeque};
use std::os::fd::RawFd;
use std::time::Duration;

use refjvm_spec::ch2_structure::{Abrupt, Completion, Reference, Thread};
use refjvm_spec::ch5_linking::Class;
use rustc_hash::FxHashMap;
use slab::Slab;

pub use scheduler::run_program;

use super::stack::Stack;
use super::{Ending, Vm};
use coroutine::{Coroutine, Running};

/// How many invocations and backward jumps a thread makes before the next one has its turn.
const QUANTUM: i32 = 20_000;
/// What each of them takes on the virtual clock.
const VIRTUAL_TICK: Duration = Duration::from_nanos(20);

/// How many enqueued references one prioritized time slice is granted for.
const REFERENCES_PER_PRIORITY_SLICE: usize = 4;
/// How many bytes a thread may allocate in a full heap to report an uncaught exception or to shut down.
const HEAP_RESERVE: usize = 1 << 20;

/// What a blocked thread is waiting for. Every wait may also end early, so waiters check again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Awaited {
    /// To enter the object's monitor.
    Monitor(Reference),
    /// In `Object.wait`.
    Notification(Reference),
    Initialization(Class),
    Permit(Thread),
    /// Only a deadline or an interrupt.
    Time(Thread),
    PendingReferences,
    /// The end of another thread.
    ThreadEnd,
    /// For a file descriptor to be ready for these `poll` events.
    Descriptor(RawFd, i16),
}

pub struct JavaThread {
    /// The `java.lang.Thread`.
    pub object: Reference,
    /// What `Thread.currentThread` gives: the object, or a virtual thread that is mounted on it.
    pub current: Reference,
    pub scoped_value_cache: Reference,
    pub is_daemon: bool,
    /// For `LockSupport.park`.
    pub has_permit: bool,
    pub was_woken_by_interrupt: bool,
    /// Set by `NativeThread.signal`, which cancels a blocking channel operation.
    pub is_io_cancelled: bool,
    /// Whether this is a high-priority daemon, as the threads that run finalizers and cleaners are.
    pub is_reference_processor: bool,
    /// How many bytes the thread may allocate, once, when the heap is full.
    pub heap_reserve: usize,
    /// For `ThreadInfo`.
    pub times_blocked: i64,
    pub times_waited: i64,
    /// The time spent blocked and the time spent waiting, while contention was monitored.
    pub contention_times: [Duration; 2],
    pub awaiting: Option<Awaited>,
    deadline: Option<Duration>,
    /// Empty while the thread runs.
    pub stack: Stack,
    coroutine: Option<Coroutine>,
    pub body: fn(&mut Vm),
}

#[derive(Default)]
pub struct Threads {
    pub all: Slab<JavaThread>,
    pub current: Thread,
    /// How many there have ever been, and the most at one time.
    pub started: u64,
    pub peak: usize,
    pub is_contention_monitored: bool,
    running: Running,
    ready: VecDeque<Thread>,
    waiting: FxHashMap<Awaited, VecDeque<Thread>>,
    deadlines: BTreeSet<(Duration, Thread)>,
    /// The threads that await a descriptor.
    polling: BTreeSet<Thread>,
    /// How many more time slices reference processors get ahead of other threads.
    priority_slice_count: usize,
    /// Present if the schedule is seeded.
    random: Option<fastrand::Rng>,
    /// What [`Vm::ticks`] last started from, and all the ticks before that.
    quantum: i32,
    spent: u64,
    /// A digest of the turns so far.
    pub schedule: u64,
}

impl std::ops::Index<Thread> for Threads {
    type Output = JavaThread;

    fn index(&self, thread: Thread) -> &JavaThread {
        &self.all[thread.0 as usize]
    }
}

impl std::ops::IndexMut<Thread> for Threads {
    fn index_mut(&mut self, thread: Thread) -> &mut JavaThread {
        &mut self.all[thread.0 as usize]
    }
}

impl Threads {
    pub fn new(seed: Option<u64>) -> Threads {
        Threads { random: seed.map(fastrand::Rng::with_seed), ..Threads::default() }
    }

    /// Adds a runnable thread that will execute `body`.
    pub fn spawn(
        &mut self,
        object: Reference,
        is_daemon: bool,
        stack: Stack,
        body: fn(&mut Vm),
    ) -> std::io::Result<Thread> {
        let thread = Thread(self.all.insert(JavaThread {
            object,
            current: object,
            scoped_value_cache: Reference::NULL,
            is_daemon,
            has_permit: false,
            was_woken_by_interrupt: false,
            is_io_cancelled: false,
            is_reference_processor: false,
            heap_reserve: 0,
            times_blocked: 0,
            times_waited: 0,
            contention_times: Default::default(),
            awaiting: None,
            deadline: None,
            stack,
            coroutine: Some(Coroutine::new(body)?),
            body,
        }) as u32);
        (self.started, self.peak) = (self.started + 1, self.peak.max(self.all.len()));
        self.ready.push_back(thread);
        Ok(thread)
    }

    /// The running thread.
    pub fn this(&mut self) -> &mut JavaThread {
        &mut self.all[self.current.0 as usize]
    }

    /// Lets the running thread allocate [`HEAP_RESERVE`] more bytes even if the heap is full.
    pub fn grant_heap_reserve(&mut self) {
        self.this().heap_reserve = HEAP_RESERVE;
    }

    /// Schedules reference processors first, for a time in proportion to `enqueued_count`. Under round-robin scheduling
    /// alone, a program creates finalizable objects faster than they are finalized.
    pub fn prioritize_reference_processing(&mut self, enqueued_count: usize) {
        if enqueued_count > 0 {
            // The reference handler and each consumer need a slice of their own.
            let slice_count = enqueued_count / REFERENCES_PER_PRIORITY_SLICE + 8;
            self.priority_slice_count = self.priority_slice_count.max(slice_count);
        }
    }

    /// Returns the index in the ready queue of a reference processor that is due to run first.
    fn find_prioritized_thread(&self) -> Option<usize> {
        (self.priority_slice_count > 0)
            .then(|| self.ready.iter().position(|&thread| self[thread].is_reference_processor))?
    }

    pub fn host_stack_is_low(&self) -> bool {
        self.running.is_low()
    }

    pub fn stacks(&self) -> impl Iterator<Item = &Stack> {
        self.all.iter().map(|(_, thread)| &thread.stack)
    }

    pub fn roots(&self, roots: &mut Vec<Reference>) {
        for (_, thread) in &self.all {
            roots.extend([thread.object, thread.current, thread.scoped_value_cache]);
            if let Some(Awaited::Monitor(object) | Awaited::Notification(object)) = thread.awaiting {
                roots.push(object);
            }
        }
    }

    /// Makes `thread` runnable, if it is blocked.
    pub fn wake(&mut self, thread: Thread) {
        let Some(awaited) = self[thread].awaiting.take() else { return };
        if let Some(deadline) = self[thread].deadline.take() {
            self.deadlines.remove(&(deadline, thread));
        }
        self.polling.remove(&thread);
        let queue = self.waiting.get_mut(&awaited).expect("a blocked thread is queued");
        queue.remove(queue.iter().position(|&queued| queued == thread).expect("a blocked thread is queued"));
        if queue.is_empty() {
            self.waiting.remove(&awaited);
        }
        self.ready.push_back(thread);
    }

    /// Wakes the thread that has awaited this longest, and tells whether there was one.
    pub fn wake_one(&mut self, awaited: Awaited) -> bool {
        let first = self.waiting.get(&awaited).and_then(|queue| queue.front().copied());
        first.inspect(|&thread| self.wake(thread)).is_some()
    }

    pub fn wake_all(&mut self, awaited: Awaited) {
        while self.wake_one(awaited) {}
    }

    pub fn is_awaited(&self, awaited: Awaited) -> bool {
        self.waiting.contains_key(&awaited)
    }
}

impl Vm {
    /// Blocks the running thread until it is woken or `timeout` has passed.
    pub fn block(&mut self, awaited: Awaited, timeout: Option<Duration>) -> Completion {
        if self.traces(crate::trace::Kind::Threads) {
            self.trace_block(awaited);
        }
        let (me, threads) = (self.threads.current, &mut self.threads);
        let deadline = timeout.map(|timeout| self.host.elapsed().saturating_add(timeout));
        (threads[me].awaiting, threads[me].deadline) = (Some(awaited), deadline);
        threads.waiting.entry(awaited).or_default().push_back(me);
        threads.deadlines.extend(deadline.map(|deadline| (deadline, me)));
        if let Awaited::Descriptor(..) = awaited {
            threads.polling.insert(me);
        }
        self.switch()
    }

    pub fn sleep_briefly(&mut self) -> Completion {
        self.block(Awaited::Time(self.threads.current), Some(Duration::from_micros(200)))
    }

    /// Lets the other runnable threads go first.
    pub fn yield_now(&mut self) -> Completion {
        self.wake_due_threads(Some(Duration::ZERO));
        if self.threads.ready.is_empty() {
            return Ok(());
        }
        self.threads.ready.push_back(self.threads.current);
        self.switch()
    }

    /// Yields if a backlog of finalizers or cleaners is waiting to run.
    pub fn yield_to_reference_processors(&mut self) -> Completion {
        if self.threads.find_prioritized_thread().is_some() { self.yield_now() } else { Ok(()) }
    }

    fn switch(&mut self) -> Completion {
        if self.ending.is_none() {
            coroutine::suspend(self);
        }
        if self.ending.is_some() { Err(Abrupt::Halt) } else { Ok(()) }
    }

    /// Counts an invocation or a backward jump. These are the points at which a running thread can lose its turn.
    #[inline(always)]
    pub fn tick(&mut self) -> Completion {
        self.ticks -= 1;
        if self.ticks < 0 { self.end_quantum() } else { Ok(()) }
    }

    #[cold]
    #[inline(never)]
    pub fn end_quantum(&mut self) -> Completion {
        let threads = &mut self.threads;
        threads.spent += threads.quantum as u64 + 1;
        self.host.advance(VIRTUAL_TICK * (threads.quantum as u32 + 1));
        // A seeded schedule tries turns of every length, so that narrow races show too.
        threads.quantum = threads.random.as_mut().map_or(QUANTUM, |random| random.i32(1..QUANTUM) >> random.u32(0..10));
        let fuel = self.options.isolation.as_ref().map_or(u64::MAX, |isolation| isolation.fuel);
        threads.quantum = fuel.saturating_sub(threads.spent).min(threads.quantum as u64) as i32;
        self.ticks = threads.quantum;
        if threads.spent > fuel {
            return Err(self.stop(Ending::OutOfFuel));
        }
        if self.host.is_isolated() {
            self.check_limits()?;
        }
        self.yield_now()
    }
}
