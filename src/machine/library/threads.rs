//! The life of a `java.lang.Thread`.

use std::time::Duration;

use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::{Abrupt, Completion, Reference, Thread};

use crate::machine::Vm;
use crate::machine::stack::Stack;
use crate::machine::threads::Awaited;

const THREAD: &str = "java/lang/Thread";
const NORMAL_PRIORITY: i32 = 5;
/// The priority of the library's finalizer and cleaner threads.
const CLEANER_PRIORITY: i32 = 8;

/// The values of `threadStatus`, which are sums of JVMTI's state bits.
#[derive(Clone, Copy)]
pub enum Status {
    Terminated = 0x2,
    Runnable = 0x5,
    Sleeping = 0xe1,
    InWait = 0x191,
    InTimedWait = 0x1a1,
    Parked = 0x291,
    TimedParked = 0x2a1,
    Blocked = 0x401,
}

impl Vm {
    /// The object that has the fields of a platform thread. It is null early in the thread's constructor.
    fn thread_fields(&self, thread: Reference) -> Option<Reference> {
        if self.release() >= 21 {
            self.get::<Reference>(thread.non_null()?, "holder").non_null()
        } else {
            thread.non_null()
        }
    }

    fn set_status(&mut self, thread: Reference, status: Status) {
        if let Some(fields) = self.thread_fields(thread) {
            self.set(fields, "threadStatus", status as i32);
        }
    }

    /// [`Vm::block`], with the status that other threads see meanwhile.
    pub fn block_as(&mut self, status: Status, awaited: Awaited, timeout: Option<Duration>) -> Completion {
        let this = self.threads.this();
        *if let Status::Blocked = status { &mut this.times_blocked } else { &mut this.times_waited } += 1;
        let object = this.object;
        self.set_status(object, status);
        let start_time = self.threads.is_contention_monitored.then(|| self.host.elapsed());
        self.block(awaited, timeout)?;
        if let Some(start_time) = start_time {
            let index = usize::from(!matches!(status, Status::Blocked));
            self.threads.this().contention_times[index] += self.host.elapsed() - start_time;
        }
        self.set_status(object, Status::Runnable);
        Ok(())
    }

    /// Runs `wait`, which may block. A virtual thread keeps its carrier meanwhile. From JDK 24 a program may count on
    /// monitors not doing that, so the library's scheduler is told to make up for the carrier. Other threads may run
    /// before `wait` starts.
    pub fn with_spare_carrier(&mut self, wait: impl FnOnce(&mut Vm) -> Completion) -> Completion {
        const BLOCKER: &str = "jdk/internal/misc/Blocker";
        let this = self.threads.this();
        if this.current == this.object || self.release() < 24 {
            return wait(self);
        }
        let has_begun: i32 = self.call_static(BLOCKER, "begin()Z", &[])?;
        let outcome = wait(self);
        if outcome != Err(Abrupt::Halt) {
            self.call_static::<i32>(BLOCKER, "end(Z)V", &[has_begun.into()])?;
        }
        outcome
    }

    /// The `threadStatus` of a platform thread.
    pub fn thread_status(&self, thread: Reference) -> i32 {
        self.thread_fields(thread).map_or(0, |fields| self.get(fields, "threadStatus"))
    }

    /// The `Thread` of each live platform thread.
    pub fn thread_objects(&self) -> Vec<Reference> {
        self.threads.all.iter().filter_map(|(_, thread)| thread.object.non_null()).collect()
    }

    pub fn stack_of(&self, thread: Thread) -> &Stack {
        if thread == self.threads.current { &self.stack } else { &self.threads[thread].stack }
    }

    pub fn thread_name(&self, thread: Thread) -> String {
        self.threads[thread].object.non_null().and_then(|object| self.get_text(object, "name")).unwrap_or_default()
    }

    /// The thread of a `Thread` that is alive. The library takes an `eetop` other than 0 to mean that.
    pub fn thread_of(&self, object: Reference) -> Option<Thread> {
        (self.get::<i64>(object, "eetop") as u32).checked_sub(1).map(Thread)
    }

    fn bind_thread(&mut self, object: Reference, thread: Thread) {
        (self.threads[thread].object, self.threads[thread].current) = (object, object);
        self.set(object, "eetop", i64::from(thread.0) + 1);
    }

    /// Gives the running thread a new `Thread` object.
    pub fn attach_thread(&mut self, group: Reference, name: &str) -> Completion {
        let class = self.initialized_class(THREAD)?;
        let (object, name) = (self.instance(class)?, self.string(name)?);
        self.bind_thread(object, self.threads.current);
        // The constructor copies the priority of the current thread, which is this very object.
        if self.release() < 21 {
            self.set(object, "priority", NORMAL_PRIORITY);
        }
        self.run_constructor(object, "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", &[group.into(), name.into()])?;
        self.set_status(object, Status::Runnable);
        Ok(())
    }

    /// `Thread.start0`.
    pub fn start_thread(&mut self, object: Reference) -> Completion {
        let fields =
            self.thread_fields(object).ok_or_else(|| self.throw_bare("java/lang/IllegalThreadStateException"))?;
        let asked = usize::try_from(self.get::<i64>(fields, "stackSize")).ok().filter(|&size| size > 0);
        let stack = Stack::new(asked.unwrap_or(self.options.stack_size));
        let body = |vm: &mut Vm| {
            let object = vm.threads.this().object;
            let has_high_priority = |fields| vm.get::<i32>(fields, "priority") >= CLEANER_PRIORITY;
            let is_prioritized = !vm.is_on_core() && vm.thread_fields(object).is_some_and(has_high_priority);
            vm.threads.this().is_reference_processor = is_prioritized && vm.threads.this().is_daemon;
            let outcome = vm.call_virtual::<i32>(THREAD, "run()V", &[object.into()]);
            let _halted = vm.end_thread(outcome.map(drop));
        };
        let spawned = self.threads.spawn(object, self.get_flag(fields, "daemon"), stack, body);
        let thread =
            spawned.map_err(|error| self.out_of_memory(&format!("unable to create native thread: {error}")))?;
        self.bind_thread(object, thread);
        self.trace_start(thread);
        self.set_status(object, Status::Runnable);
        Ok(())
    }

    /// §2.10, §5.7: hands an uncaught exception to its handler, and terminates the running thread's `Thread`.
    pub fn end_thread(&mut self, outcome: Completion) -> Completion {
        let object = self.threads.this().object;
        match outcome {
            Ok(()) => self.trace_end("the thread terminates"),
            Err(Abrupt::Throw(_)) => {
                self.trace_end("the thread hands an uncaught exception to its handler, and terminates")
            }
            Err(Abrupt::Halt) => {}
        }
        self.threads.grant_heap_reserve();
        let handled = match outcome {
            Err(Abrupt::Throw(exception)) => {
                let signature = "dispatchUncaughtException(Ljava/lang/Throwable;)V";
                self.call_virtual::<i32>(THREAD, signature, &[object.into(), exception.into()]).map(drop)
            }
            other => other,
        };
        if let Err(Abrupt::Throw(exception)) = handled {
            let (class, thread) = (self.class_name(self.class_of(exception)), self.thread_name(self.threads.current));
            let message =
                format!("\nException: {class} thrown from the UncaughtExceptionHandler in thread \"{thread}\"\n");
            self.write_standard_stream(true, message.as_bytes());
        }
        // Whatever `exit` throws is ignored.
        if handled == Err(Abrupt::Halt)
            || self.call_virtual::<i32>(THREAD, "exit()V", &[object.into()]) == Err(Abrupt::Halt)
        {
            return Err(Abrupt::Halt);
        }
        self.synchronized(object, |vm| {
            vm.set_status(object, Status::Terminated);
            vm.set(object, "eetop", 0i64);
            vm.threads.wake_all(Awaited::Notification(object));
            Ok(())
        })
    }

    pub fn is_interrupted(&mut self) -> bool {
        let object = self.threads.this().object;
        self.get_flag(object, "interrupted")
    }

    /// Throws `InterruptedException` if the running thread has been interrupted, and clears that status.
    pub fn check_interrupt(&mut self, message: Option<&str>) -> Completion {
        if !self.is_interrupted() {
            return Ok(());
        }
        let object = self.threads.this().object;
        self.set_flag(object, "interrupted", false);
        Err(crate::machine::throwing::thrown(self.new_throwable(
            "java/lang/InterruptedException",
            message,
            Reference::NULL,
        )))
    }
}
