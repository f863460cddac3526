//! The machine that the rules run on. It stores, schedules and remembers; [`crate::spec`] decides.
//!
//! [`run`] is the way in. Objects never move. Rust code may hold a reference across anything that collects, because
//! each one that it allocates or gets from a call is pinned until the current native method or instruction ends.

mod calls;
pub(crate) mod classes;
pub(crate) mod engine;
pub(crate) mod heap;
pub(crate) mod host;
mod imitation;
pub(crate) mod library;
mod linker;
mod messages;
pub(crate) mod native_memory;
mod options;
pub(crate) mod routine;
pub(crate) mod snapshot;
pub(crate) mod stack;
pub(crate) mod supervision;
pub(crate) mod threads;
pub(crate) mod throwing;

pub use crate::natives::census::{NativeMethod, native_methods};
pub(crate) use linker::Representation;
mod witness;

pub use host::physical_memory;
pub use imitation::Imitator;
pub use library::core::CLASSES as CORE_CLASSES;
pub use options::{
    Assertions, Ending, Engine, Entry, Flags, Interruption, Isolation, LauncherOptions, MainFailure, Options, Outcome,
};
pub use witness::{Arrival, Event, FrameView, Witness};

use refjvm_spec::ch2_structure::Abrupt;
use refjvm_spec::ch5_linking::MethodArea;

use classes::Classes;
use engine::Answers;
use heap::Space;
use heap::collector::Collector;
use host::Host;
use library::Library;
use native_memory::NativeMemory;
use stack::Stack;
use threads::Threads;
use threads::monitors::MonitorTable;

use crate::sources::Jdk;

/// The release whose classes the embedded core follows.
const CORE_RELEASE: u16 = 25;

/// One Java Virtual Machine.
pub(crate) struct Vm {
    pub options: Options,
    pub area: MethodArea,
    pub classes: Classes,
    pub heap: Space,
    pub collector: Collector,
    pub native_memory: NativeMemory,
    pub monitors: MonitorTable,
    pub threads: Threads,
    /// The running thread's stack.
    pub stack: Stack,
    /// How many more invocations and backward jumps pass before [`Vm::tick`] looks at the clock and the schedule.
    pub ticks: i32,
    pub answers: Answers,
    pub library: Library,
    pub host: Host,
    pub natives: crate::natives::State,
    /// Set when the machine stops.
    pub ending: Option<Ending>,
    /// Whether the program was refused memory or stack, which another JVM might have granted.
    pub ran_short: bool,
    pub main_failure: Option<MainFailure>,
    pub supervision_state: supervision::SupervisionState,
}

/// Runs a program to its end.
pub fn run(mut options: Options) -> Outcome {
    if options.trace.as_ref().is_some_and(|trace| trace.needs_checked_engine()) {
        options.engine = Engine::Checked;
    }
    let mut vm = match Vm::new(options) {
        Ok(vm) => Box::new(vm),
        Err(error) => return Outcome::of(Ending::Fatal(format!("cannot reserve the heap: {error}"))),
    };
    let main_thread = if vm.is_on_core() { library::core::main_thread } else { library::launch::main_thread };
    threads::run_program(&mut vm, main_thread);
    vm.record_memory_use(0);
    let outcome = Outcome {
        ending: vm.ending.take().expect("the scheduler runs until the machine stops"),
        stdout: std::mem::take(&mut vm.host.stdout),
        stderr: std::mem::take(&mut vm.host.stderr),
        ran_short: vm.ran_short,
        resource_use: vm.supervision_state.resource_use,
        main_failure: vm.main_failure.take(),
        schedule: vm.threads.schedule,
        virtual_time: vm.host.elapsed(),
    };
    // The core has no `Unsafe`.
    if vm.is_on_core() {
        vm.heap.recycle();
    }
    outcome
}

impl Vm {
    fn new(options: Options) -> std::io::Result<Vm> {
        Ok(Vm {
            area: MethodArea::default(),
            classes: Classes::default(),
            heap: Space::new(options.max_heap)?,
            collector: Collector::default(),
            native_memory: NativeMemory::default(),
            monitors: MonitorTable::new(options.seed.unwrap_or_default()),
            threads: Threads::new(options.seed),
            stack: Stack::default(),
            ticks: 0,
            answers: Answers::default(),
            library: Library::default(),
            host: Host::new(options.isolation.is_some()),
            natives: Default::default(),
            ending: None,
            ran_short: false,
            main_failure: None,
            supervision_state: Default::default(),
            options,
        })
    }

    /// Stops the machine. The first reason stands.
    #[cold]
    pub fn stop(&mut self, ending: Ending) -> Abrupt {
        self.ending.get_or_insert(ending);
        Abrupt::Halt
    }

    /// The feature release of the class library.
    pub fn release(&self) -> u16 {
        self.options.jdk.as_ref().map_or(CORE_RELEASE, Jdk::release)
    }
}
