//! A copy of a machine that has just booted its JDK, from which later isolated runs start.

use std::rc::Rc;

use refjvm_spec::AsWritten;
use refjvm_spec::ch2_structure::{Completion, Reference};
use refjvm_spec::ch5_linking::MethodArea;

use super::classes::Classes;
use super::engine::Answers;
use super::heap::SpaceSnapshot;
use super::heap::collector::Collector;
use super::library::Library;
use super::native_memory::NativeMemory;
use super::stack::Stack;
use super::threads::monitors::MonitorTable;
use super::{Ending, Vm};

pub struct BootSnapshot {
    method_area: MethodArea,
    classes: Classes,
    heap: SpaceSnapshot,
    collector: Collector,
    native_memory: NativeMemory,
    monitors: MonitorTable,
    answers: Answers,
    library: Library,
    natives: crate::natives::State,
    main_thread: Reference,
    /// The threads that the library started, none of which has run.
    other_threads: Vec<UnstartedThread>,
}

struct UnstartedThread {
    object: Reference,
    is_daemon: bool,
    body: fn(&mut Vm),
}

impl Vm {
    /// Runs `boot` on the main thread. A supervised run restores the shared snapshot instead if there is one, and
    /// otherwise takes it. Either way the run continues from the same state.
    pub(super) fn boot_or_restore(&mut self, boot: fn(&mut Vm) -> Completion) -> Completion {
        let Some(supervision) = &self.options.supervision else { return boot(self) };
        let shared = Rc::clone(&supervision.boot_snapshot);
        if let Some(snapshot) = shared.get() {
            return self.restore_snapshot(snapshot);
        }
        // Booting meets no choice point of the case's, and ends no time slice.
        let policy = std::mem::replace(&mut self.options.referee, Box::new(AsWritten));
        let (witness, ticks) = (self.options.witness.take(), std::mem::replace(&mut self.ticks, i32::MAX));
        let outcome = boot(self);
        (self.options.referee, self.options.witness, self.ticks) = (policy, witness, ticks);
        if let Some(snapshot) = outcome.ok().and_then(|()| self.take_snapshot()) {
            shared.get_or_init(|| snapshot);
        }
        outcome
    }

    /// Returns none if another thread has run, because a suspended coroutine cannot be copied.
    fn take_snapshot(&self) -> Option<BootSnapshot> {
        let other_threads = self.threads.all.iter().skip(1).map(|(_, thread)| {
            let (object, is_daemon, body) = (thread.object, thread.is_daemon, thread.body);
            thread.stack.frames.is_empty().then_some(UnstartedThread { object, is_daemon, body })
        });
        Some(BootSnapshot {
            other_threads: other_threads.collect::<Option<_>>()?,
            native_memory: self.native_memory.try_clone()?,
            method_area: self.area.clone(),
            classes: self.classes.clone_without_routines(),
            heap: self.heap.take_snapshot(),
            collector: self.collector.clone(),
            monitors: self.monitors.clone(),
            answers: self.answers.clone_selectors(),
            library: self.library.clone(),
            natives: self.natives.clone_after_boot(),
            main_thread: self.threads[self.threads.current].object,
        })
    }

    fn restore_snapshot(&mut self, snapshot: &BootSnapshot) -> Completion {
        self.area = snapshot.method_area.clone();
        self.classes = snapshot.classes.clone_without_routines();
        if !self.heap.restore_snapshot(&snapshot.heap) {
            return Err(self.stop(Ending::Fatal("cannot commit memory for the heap".into())));
        }
        self.collector = snapshot.collector.clone();
        self.native_memory = snapshot.native_memory.try_clone().expect("the snapshot is a clone itself");
        self.monitors = snapshot.monitors.clone();
        self.answers = snapshot.answers.clone_selectors();
        self.library = snapshot.library.clone();
        self.natives = snapshot.natives.clone_after_boot();
        let main = self.threads.this();
        (main.object, main.current) = (snapshot.main_thread, snapshot.main_thread);
        for &UnstartedThread { object, is_daemon, body } in &snapshot.other_threads {
            if let Err(error) = self.threads.spawn(object, is_daemon, Stack::new(self.options.stack_size), body) {
                return Err(self.stop(Ending::Fatal(format!("cannot make a stack: {error}"))));
            }
        }
        Ok(())
    }
}
