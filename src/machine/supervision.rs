//! The hooks and limits through which the oracle supervises an isolated run.

use std::cell::OnceCell;
use std::rc::Rc;
use std::time::Instant;

use refjvm_conformance::jvm::OUTPUT_LIMIT;
use refjvm_conformance::profile::append_normalized_line;
use refjvm_spec::ch2_structure::{Abrupt, Completion, Reference};
use refjvm_spec::ch5_linking::constant_pool::{Resolved, Site};
use refjvm_spec::ch5_linking::{Class, Linker, Loader, Method, events};

use super::routine::RoutineRef;
use super::snapshot::BootSnapshot;
use super::{Ending, Interruption, Vm};

/// The heap and native memory in use, and the number of frames, above which a JVM with small limits may run out.
const HIGH_MEMORY_USE: usize = 12 << 20;
pub(super) const HIGH_FRAME_COUNT: usize = 200;
/// What a thread and a class count as against the memory limit.
const BYTES_PER_THREAD: usize = 16 << 10;
const BYTES_PER_CLASS: usize = 2 << 10;

/// Identifies, for the [`Supervisor`], why it watches a method.
pub type WatchKey = u8;

pub(crate) trait Supervisor {
    /// Called before the first invocation of each method. Returns a key if every invocation is to be reported.
    fn prepare_method(&self, vm: &Vm, method: Method, is_native: bool) -> Option<WatchKey>;

    /// Called when the current frame, of a watched method, holds its arguments and has not started.
    fn handle_invocation(&self, vm: &mut Vm, key: WatchKey) -> Completion;

    /// Called when code of `class`, which is not in the class library, has resolved its constant `index`.
    fn handle_resolution(&self, vm: &Vm, class: Class, index: u16, outcome: Resolved);

    /// Called when making a method handle fails for a reason that another JVM may meet only when the handle is invoked.
    fn handle_early_lookup_failure(&self, vm: &Vm);

    /// Picks one of `0..options`, where the API lets a native method behave in several ways.
    fn choose(&self, vm: &Vm, options: usize) -> usize;

    /// Decides what the launcher does with an initial class that has no `public static main(String[])`.
    /// `is_startable` is whether Java SE 25 starts it.
    fn choose_launch(&self, vm: &Vm, class: Class, is_startable: bool) -> Launch;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Launch {
    Start,
    Refuse,
    RefuseAfterInitialization,
}

pub struct Supervision {
    pub(crate) supervisor: Rc<dyn Supervisor>,
    /// Filled by the first run that boots the JDK, and shared by runs whose options differ in nothing that booting reads.
    pub(crate) boot_snapshot: Rc<OnceCell<BootSnapshot>>,
    pub deadline: Option<Instant>,
    /// The run is interrupted at the end of the first line in which its output differs from this.
    pub expected_output: Option<Rc<[u8]>>,
    /// Whether `\r\n` on standard output is captured as `\n`.
    pub normalizes_line_ends: bool,
    /// Present if the program's own classes run on the checked engine: how many instructions they may execute.
    pub instruction_budget: Option<u64>,
    /// The index of the program's instruction that throws `StackOverflowError` instead of executing (§6.3).
    pub injected_overflow: Option<u64>,
    pub member_order: MemberOrder,
}

/// The order in which reflection lists a class's members, relative to that of its class file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberOrder {
    Rotated(usize),
    Reversed,
}

/// The number of bytes that a run had printed when it first needed more than a small JVM has, and more than it had itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct ResourceUse {
    pub high_at: Option<usize>,
    pub exhausted_at: Option<usize>,
}

#[derive(Default)]
pub struct SupervisionState {
    pub resource_use: ResourceUse,
    instruction_count: u64,
    /// The length of the common prefix of the output and [`Supervision::expected_output`].
    matched_length: usize,
}

impl Vm {
    pub fn is_library_class(&self, class: Class) -> bool {
        let loader = self.area[class].loader;
        loader == Loader::BOOTSTRAP || self.is_platform_loader(loader) || self.is_exempt_from_access_control(class)
    }

    pub(super) fn get_supervisor(&self) -> Option<Rc<dyn Supervisor>> {
        self.options.supervision.as_ref().map(|supervision| Rc::clone(&supervision.supervisor))
    }

    /// Reports the invocation of `routine`, whose frame is the current one, if it is watched.
    #[inline(always)]
    pub(super) fn report_invocation(&mut self, routine: RoutineRef) -> Completion {
        routine.watch_key.map_or(Ok(()), |key| self.report_watched_invocation(key))
    }

    #[inline(never)]
    fn report_watched_invocation(&mut self, key: WatchKey) -> Completion {
        self.get_supervisor().map_or(Ok(()), |supervisor| supervisor.handle_invocation(self, key))
    }

    /// Resolutions that no code of the class is waiting for are eager, and may never be used.
    pub(super) fn report_resolution(&self, event: events::Event) {
        if let events::Event::Resolved { d, site: Site::Entry(index), outcome, .. } = event
            && self.stack.frames.last().is_some_and(|frame| frame.routine.method.class == d)
            && !self.is_library_class(d)
            && let Some(supervisor) = self.get_supervisor()
        {
            supervisor.handle_resolution(self, d, index, outcome);
        }
    }

    /// Whether `routine` must run on the checked engine, so that its instructions are reported.
    pub(super) fn is_traced(&self, routine: RoutineRef) -> bool {
        !routine.is_library
            && self.options.supervision.as_ref().is_some_and(|supervision| supervision.instruction_budget.is_some())
    }

    /// Counts an instruction of the program against its budget, and throws the injected error if it is due.
    pub(super) fn count_instruction(&mut self) -> Completion {
        let Some(supervision) = &self.options.supervision else { return Ok(()) };
        let index = self.supervision_state.instruction_count;
        self.supervision_state.instruction_count += 1;
        if supervision.instruction_budget.is_some_and(|budget| index >= budget) {
            Err(self.stop(Ending::Interrupted(Interruption::InstructionBudget)))
        } else if supervision.injected_overflow == Some(index) {
            Err(self.stack_overflow())
        } else {
            Ok(())
        }
    }

    /// Tracing nests the engines on the host's stack, which the untraced run does not.
    pub(super) fn stop_tracing_at_low_stack(&mut self) -> Option<Abrupt> {
        let is_tracing = self.options.supervision.as_ref()?.instruction_budget.is_some();
        (is_tracing && self.options.engine == super::Engine::Fast)
            .then(|| self.stop(Ending::Interrupted(Interruption::InstructionBudget)))
    }

    pub fn report_early_lookup_failure(&self) {
        if let Some(supervisor) = self.get_supervisor() {
            supervisor.handle_early_lookup_failure(self);
        }
    }

    /// See [`Supervisor::choose`]. An unsupervised run takes option 0.
    pub fn choose_library_behavior(&self, options: usize) -> usize {
        self.get_supervisor().map_or(0, |supervisor| supervisor.choose(self, options))
    }

    /// Puts `members` in the order that the supervision asks for.
    pub fn reorder_members<T>(&self, members: &mut [T]) {
        match self.options.supervision.as_ref().map(|supervision| supervision.member_order) {
            Some(MemberOrder::Rotated(count)) => members.rotate_left(count % members.len().max(1)),
            Some(MemberOrder::Reversed) => members.reverse(),
            None => {}
        }
    }

    /// Marks `object` for the supervisor. The mark does not keep it alive.
    pub fn tag_object(&mut self, object: Reference) {
        if self.options.supervision.is_some() {
            self.library.tagged_objects.insert(object);
        }
    }

    pub(super) fn record_high_resource_use(&mut self) {
        self.supervision_state.resource_use.high_at.get_or_insert(self.host.stdout.len());
    }

    /// Returns the bytes of native memory in use, plus `extra_bytes`.
    pub(super) fn record_memory_use(&mut self, extra_bytes: usize) -> usize {
        let native_bytes = self.native_memory.get_allocated_size().saturating_add(extra_bytes);
        if self.heap.used.saturating_add(native_bytes) > HIGH_MEMORY_USE {
            self.record_high_resource_use();
        }
        native_bytes
    }

    pub(super) fn record_resource_exhaustion(&mut self) {
        self.ran_short = true;
        self.supervision_state.resource_use.exhausted_at.get_or_insert(self.host.stdout.len());
    }

    /// Stops an isolated run that would pass its memory limit if it took `extra_bytes` more outside the heap.
    pub fn check_memory_limit(&mut self, extra_bytes: usize) -> Completion {
        if !self.host.is_isolated() {
            return Ok(());
        }
        let native_bytes = self.record_memory_use(extra_bytes);
        let metadata_bytes = self.threads.all.len() * BYTES_PER_THREAD + self.area.classes.len() * BYTES_PER_CLASS;
        let external_bytes =
            native_bytes.saturating_add(self.host.stdout.len() + self.host.stderr.len() + metadata_bytes);
        // The heap gets the rest. When its live objects no longer fit, it throws `OutOfMemoryError`.
        match self.options.max_heap.checked_sub(external_bytes) {
            Some(heap_limit) if self.collector.retained_size <= heap_limit || extra_bytes == 0 => {
                self.heap.limit = heap_limit;
                Ok(())
            }
            _ => Err(self.stop(Ending::Interrupted(Interruption::MemoryLimit))),
        }
    }

    /// Called at the end of each time slice of an isolated run.
    pub(super) fn check_limits(&mut self) -> Completion {
        if self.ending.is_some() {
            return Err(Abrupt::Halt);
        }
        let deadline = self.options.supervision.as_ref().and_then(|supervision| supervision.deadline);
        if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(self.stop(Ending::Interrupted(Interruption::Deadline)));
        }
        self.check_memory_limit(0)
    }

    /// Appends `bytes` to a standard stream of an isolated run.
    pub fn capture_output(&mut self, is_error: bool, bytes: &[u8]) -> Completion {
        self.check_memory_limit(bytes.len())?;
        if is_error {
            self.host.stderr.extend(bytes);
            return Ok(());
        }
        let stdout = &mut self.host.stdout;
        let Some(supervision) = &self.options.supervision else {
            stdout.extend(bytes);
            return Ok(());
        };
        let matched_length = &mut self.supervision_state.matched_length;
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if supervision.normalizes_line_ends {
                append_normalized_line(stdout, line);
                *matched_length = (*matched_length).min(stdout.len() - 1);
            } else {
                stdout.extend(line);
            }
        }
        let expected_length = supervision.expected_output.as_ref().map_or(0, |expected| expected.len());
        if stdout.len() > expected_length + OUTPUT_LIMIT as usize {
            return Err(self.stop(Ending::Interrupted(Interruption::OutputLimit)));
        }
        let Some(expected) = supervision.expected_output.as_deref().filter(|_| bytes.contains(&b'\n')) else {
            return Ok(());
        };
        let unmatched = stdout[*matched_length..].iter().zip(&expected[*matched_length..]);
        *matched_length += unmatched.take_while(|(actual, expected)| actual == expected).count();
        match stdout[*matched_length..].contains(&b'\n') {
            true => Err(self.stop(Ending::Interrupted(Interruption::OutputDiffers))),
            false => Ok(()),
        }
    }
}
