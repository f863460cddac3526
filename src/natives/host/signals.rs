//! `jdk.internal.misc.Signal`, through which shutdown hooks run when the process is asked to end.

use std::io::{PipeReader, PipeWriter};
use std::os::fd::{AsRawFd, RawFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use refjvm_spec::ch2_structure::Stored;
use refjvm_spec::ch5_linking::Loader;
use refjvm_spec::ch5_linking::initialization::Initialization;
use rustc_hash::FxHashMap;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::c_library::{self, Disposition};
use crate::machine::stack::Stack;
use crate::natives::prelude::*;

const SIGNAL: &str = "jdk/internal/misc/Signal";
/// The handlers that the library names. The last stands for `Signal.dispatch`.
const DEFAULT: i64 = 0;
const IGNORE: i64 = 1;
const JAVA: i64 = 2;

/// In the order of their numbers, from 1.
const NAMES: &str = "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN \
                     TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS";

const ALIASES: [(&str, i32); 3] = [("IOT", libc::SIGIOT), ("CLD", libc::SIGCHLD), ("POLL", libc::SIGPOLL)];

/// By signal number, how many signals have arrived and await their handlers.
static PENDING_COUNTS: [AtomicU32; 32] = [const { AtomicU32::new(0) }; 32];
/// Set after each byte that is written to [`ALARM`].
static IS_PENDING: AtomicBool = AtomicBool::new(false);
/// Written to when a signal arrives, to end the scheduler's wait. Both ends are non-blocking.
static ALARM: OnceLock<Option<(PipeReader, PipeWriter)>> = OnceLock::new();

#[derive(Default)]
pub struct Handlers {
    by_signal: FxHashMap<i32, i64>,
    /// A bit for each signal whose handler was installed by the program, not by the class library's start-up code.
    program_handlers: u32,
}

pub fn register(registry: &mut Registry) {
    registry
        .class(SIGNAL)
        .add("findSignal0", |vm: &mut Vm, name: Reference| {
            let name = vm.text(name);
            NAMES.split(' ').zip(1..).chain(ALIASES).find(|&(known, _)| known == name).map_or(-1, |(_, number)| number)
        })
        .add("handle0", handle)
        .add("raise0", |vm: &mut Vm, number: i32| vm.permit("signals").map(|()| c_library::raise(number)));
}

/// Sets the signal dispositions and the descriptor limit that HotSpot sets, if the program owns the process.
pub fn configure_process(vm: &Vm) {
    /// Unlike `SIG_IGN`, a handler is not inherited by child processes.
    extern "C" fn discard_signal(_: i32) {}

    if !vm.options.handles_signals {
        return;
    }
    ALARM.get_or_init(|| {
        let (reader, writer) = std::io::pipe().ok()?;
        rustix::io::ioctl_fionbio(&reader, true).and(rustix::io::ioctl_fionbio(&writer, true)).ok()?;
        Some((reader, writer))
    });
    c_library::handle_signal(libc::SIGQUIT, Disposition::Call(on_signal));
    // A write past the file size limit then fails with `EFBIG`.
    c_library::handle_signal(libc::SIGXFSZ, Disposition::Call(discard_signal));
    c_library::unblock_signals(&[libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGBUS]);
    let maximum = getrlimit(Resource::Nofile).maximum;
    // On failure the inherited limit stays in force.
    let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
}

extern "C" fn on_signal(number: i32) {
    PENDING_COUNTS[number as usize].fetch_add(1, Ordering::SeqCst);
    if let Some(Some((_, alarm))) = ALARM.get() {
        let _ = rustix::io::write(alarm, &[0]);
    }
    IS_PENDING.store(true, Ordering::SeqCst);
}

/// Gives the former handler, or -1 if the signal is not the program's to handle.
fn handle(vm: &mut Vm, number: i32, handler: i64) -> i64 {
    use libc::{SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGKILL, SIGQUIT, SIGSEGV, SIGSTOP, SIGTERM};
    if !(1..32).contains(&number) || matches!(number, SIGQUIT | SIGILL | SIGBUS | SIGFPE | SIGKILL | SIGSEGV | SIGSTOP)
    {
        return -1;
    }
    let former = vm.natives.host.signals.by_signal.get(&number).copied();
    if vm.options.handles_signals {
        let disposition = match handler {
            DEFAULT => Disposition::Default,
            IGNORE => Disposition::Ignore,
            _ => Disposition::Call(on_signal),
        };
        // Whoever starts a process with these ignored, as `nohup` does, means them to stay so.
        if c_library::handle_signal(number, disposition)
            && former.is_none()
            && matches!(number, SIGHUP | SIGINT | SIGTERM)
        {
            c_library::handle_signal(number, Disposition::Ignore);
            return IGNORE;
        }
    }
    let (handlers, is_booted) = (&mut vm.natives.host.signals, vm.library.system_loader.is_some());
    handlers.by_signal.insert(number, handler.min(JAVA));
    handlers.program_handlers =
        handlers.program_handlers & !(1 << number) | u32::from(is_booted && handler >= JAVA) << number;
    former.unwrap_or(DEFAULT)
}

/// The descriptor that becomes readable when a signal arrives.
pub fn alarm(vm: &Vm) -> Option<RawFd> {
    ALARM.get()?.as_ref().filter(|_| vm.options.handles_signals).map(|(source, _)| source.as_raw_fd())
}

/// Returns whether a signal would run a handler or shutdown hook of the program's, or delete its temporary files.
pub fn can_signal_run_program_code(vm: &Vm) -> bool {
    let has_entries = |class, field, size_field: fn(&Vm, Reference) -> i32| {
        read_static_field::<Reference>(vm, class, field)
            .and_then(Reference::non_null)
            .is_some_and(|set| size_field(vm, set) > 0)
    };
    // The library sets both collections to null when it has run them.
    vm.options.handles_signals
        && (vm.natives.host.signals.program_handlers != 0
            || has_entries("java/lang/ApplicationShutdownHooks", "hooks", |vm, map| vm.get(map, "size"))
            || has_entries("java/io/DeleteOnExitHook", "files", |vm, set| vm.get(vm.get(set, "map"), "size")))
}

/// Returns none if the bootstrap class `class` is not initialized.
fn read_static_field<T: Stored>(vm: &Vm, class: &str, field: &str) -> Option<T> {
    let class = vm.area.recorded(Loader::BOOTSTRAP, class.as_bytes())?;
    let field = vm.find_field(class, field).filter(|_| vm.area[class].initialization == Initialization::Done)?;
    Some(vm.static_field(vm.static_place(field)))
}

/// Starts a thread to hand the signals that have arrived to the library.
pub fn deliver_pending(vm: &mut Vm) {
    let is_booting = vm.library.system_loader.is_none() && !vm.is_on_core();
    if !vm.options.handles_signals || is_booting || !IS_PENDING.swap(false, Ordering::SeqCst) {
        return;
    }
    if let Some(Some((reader, _))) = ALARM.get() {
        while rustix::io::read(reader, &mut [0; 64]) == Ok(64) {}
    }
    // If no thread can be created, the next signal tries again.
    let _ = vm.threads.spawn(Reference::NULL, true, Stack::new(vm.options.stack_size), dispatch_signals);
}

fn dispatch_signals(vm: &mut Vm) {
    let take_count = |number: i32| PENDING_COUNTS[number as usize].swap(0, Ordering::SeqCst) as usize;
    if take_count(libc::SIGQUIT) > 0 {
        vm.print_line(&vm.format_thread_dump());
    }
    let numbers = (1..32).filter(|&number| number != libc::SIGQUIT);
    let numbers: Vec<_> = numbers.flat_map(|number| std::iter::repeat_n(number, take_count(number))).collect();
    vm.threads.grant_heap_reserve();
    if !numbers.is_empty() && vm.attach_thread(vm.library.main_group, "Signal Dispatcher").is_ok() {
        let dispatch = |number: i32| vm.call_static::<i32>(SIGNAL, "dispatch(I)V", &[number.into()]).map(drop);
        let outcome = numbers.into_iter().try_for_each(dispatch);
        let _halted = vm.end_thread(outcome);
    }
}
