//! Starting, watching and inspecting other processes.

use std::ffi::OsStr;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::LazyLock;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};

use super::c_library::{self, AccountKey, Disposition};
use super::os::{self, Attempt, Errno, IO_EXCEPTION, io};
use crate::natives::prelude::*;

const PROCESSES: &str = "other processes";

pub fn register(registry: &mut Registry) {
    registry.class("java/lang/ProcessImpl").add("init", prepare_for_children).add("forkAndExec", start);
    registry
        .class("java/lang/ProcessHandleImpl")
        .nothing_to_do("initNative")
        .add("getCurrentPid0", |vm: &mut Vm| own_id(vm).map(i64::from))
        .add("waitForProcessExit0", await_exit)
        .add("isAlive0", |vm: &mut Vm, id: i64| {
            vm.permit(PROCESSES).map(|()| Facts::of(id).map_or(-1, |facts| facts.started))
        })
        .add("parent0", |vm: &mut Vm, id: i64, started: i64| {
            vm.permit(PROCESSES).map(|()| Facts::of_same(id, started).map_or(-1, |facts| facts.parent))
        })
        .add("destroy0", |vm: &mut Vm, id: i64, started: i64, forcibly: bool| {
            vm.permit(PROCESSES)?;
            let target = Facts::of_same(id, started).and_then(|_| Pid::from_raw(id as i32));
            Ok(target.is_some_and(|id| {
                rustix::process::kill_process(id, if forcibly { Signal::KILL } else { Signal::TERM }).is_ok()
            }))
        })
        .add("getProcessPids0", list);
    registry.class("java/lang/ProcessHandleImpl$Info").nothing_to_do("initIDs").add("info0", describe);
}

/// Undoes two things that the process may have inherited, if the program owns it.
fn prepare_for_children(vm: &mut Vm) {
    if vm.options.handles_signals {
        // While `SIGCHLD` is ignored, the kernel discards exit statuses.
        c_library::handle_signal(libc::SIGCHLD, Disposition::Default);
        // The machine's own descriptors are created with this flag.
        c_library::set_close_on_exec_for_all();
    }
}

pub fn own_id(vm: &mut Vm) -> Completion<i32> {
    vm.permit("the id of its process").map(|()| std::process::id() as i32)
}

/// The first `count` of the C strings in a byte array.
fn strings(vm: &Vm, block: Reference, count: i32) -> Vec<PathBuf> {
    vm.array_bytes(block)
        .split(|&byte| byte == 0)
        .take(count as usize)
        .map(|bytes| os::path_of_bytes(bytes).into())
        .collect()
}

/// Each of `streams` is a descriptor for the child, or -1 for a new pipe, whose other end takes its place.
#[expect(clippy::too_many_arguments, reason = "the method's own")]
fn start(
    vm: &mut Vm,
    _: Reference,
    _mechanism: i32,
    _helper: Option<Reference>,
    program: Reference,
    arguments: Reference,
    argument_count: i32,
    environment: Option<Reference>,
    variable_count: i32,
    directory: Option<Reference>,
    streams: Reference,
    merges_errors: bool,
) -> Completion<i32> {
    vm.permit(PROCESSES)?;
    let name = strings(vm, program, 1).remove(0);
    let arguments = strings(vm, arguments, argument_count);
    let directory = directory.map(|directory| strings(vm, directory, 1).remove(0));
    let started = os::caught(vm, |vm| {
        let (mut theirs, ours) = connect(vm, streams)?;
        if merges_errors {
            theirs[2] = theirs[1].try_clone()?;
        }
        let spawn = |command: &mut Command| {
            command
                .args(&arguments)
                .stdin(theirs[0].try_clone()?)
                .stdout(theirs[1].try_clone()?)
                .stderr(theirs[2].try_clone()?);
            if let Some(environment) = environment {
                command.env_clear();
                for variable in strings(vm, environment, variable_count) {
                    let mut parts =
                        variable.as_os_str().as_bytes().splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
                    command.env(parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
                }
            }
            if let Some(directory) = &directory {
                command.current_dir(directory);
            }
            command.spawn()
        };
        let child =
            search_path(&name, directory.as_deref(), |program| match spawn(Command::new(program).arg0(&name)) {
                // A script may lack its first line.
                Err(error) if Errno::from_io_error(&error) == Some(Errno::NOEXEC) => {
                    spawn(Command::new("/bin/sh").arg(program))
                }
                child => child,
            })?;
        for (end, index) in ours.into_iter().zip(0..) {
            let number = end.map_or(-1, |end| os::adopt(vm, end, true));
            vm.set_component(streams, index, number);
        }
        Ok(child.id() as i32)
    });
    started?.map_err(|errno| {
        let (number, text) = (errno.raw_os_error(), os::describe(errno));
        let message = if vm.release() >= 25 {
            format!("Exec failed, error: {number} ({text}) ")
        } else {
            format!("error={number}, {text}")
        };
        vm.throw(IO_EXCEPTION, message)
    })
}

/// Calls `spawn` on each candidate for `name` on this process's `PATH`, never the child's, as `execvp` would.
/// Relative entries start from `directory`, the child's working directory.
fn search_path(
    name: &Path,
    directory: Option<&Path>,
    spawn: impl Fn(&Path) -> std::io::Result<Child>,
) -> std::io::Result<Child> {
    if name.as_os_str().as_bytes().contains(&b'/') {
        return spawn(name);
    }
    let directory = directory.unwrap_or(".".as_ref());
    // An unusable working directory is reported ahead of a missing program.
    directory.join(".").metadata()?;
    let mut errno = Errno::NOENT;
    let path = std::env::var_os("PATH").unwrap_or_else(|| ":/bin:/usr/bin".into());
    for entry in std::env::split_paths(&path).filter(|_| !name.as_os_str().is_empty()) {
        let program = if entry.as_os_str().is_empty() { Path::new(".").join(name) } else { entry.join(name) };
        let error = match directory.join(&program).metadata().and_then(|_| spawn(&program)) {
            Ok(child) => return Ok(child),
            Err(error) => error,
        };
        match Errno::from_io_error(&error) {
            Some(Errno::ACCESS) => errno = Errno::ACCESS,
            Some(Errno::NOENT | Errno::NOTDIR | Errno::LOOP | Errno::STALE | Errno::NODEV | Errno::TIMEDOUT) => {}
            _ => return Err(error),
        }
    }
    Err(errno.into())
}

/// The child's standard streams, and our ends of those that are pipes.
fn connect(vm: &Vm, streams: Reference) -> Attempt<(Vec<OwnedFd>, Vec<Option<OwnedFd>>)> {
    let ends = vm.components::<i32>(streams).into_iter().enumerate().map(|(index, number)| {
        if number != -1 {
            // It may be our end of an earlier child's pipe, which this child now takes over.
            let given = os::descriptor(vm, number)?;
            if given.is_private {
                rustix::io::ioctl_fionbio(&given, false)?;
            }
            return Ok((given.as_fd().try_clone_to_owned()?, None));
        }
        let (source, sink) = std::io::pipe()?;
        Ok(if index == 0 { (source.into(), Some(sink.into())) } else { (sink.into(), Some(source.into())) })
    });
    ends.collect()
}

/// Gives the exit status, or 128 plus the number of the signal that ended the process.
fn await_exit(vm: &mut Vm, id: i64, reaps: bool) -> Completion<i32> {
    const NOT_A_CHILD: i32 = -2;
    vm.permit(PROCESSES)?;
    let Some(id) = i32::try_from(id).ok().filter(|&id| id > 0).and_then(Pid::from_raw) else { return Ok(NOT_A_CHILD) };
    let options = if reaps { WaitIdOptions::EXITED } else { WaitIdOptions::EXITED | WaitIdOptions::NOWAIT };
    let wait = move || {
        let ended = rustix::io::retry_on_intr(|| rustix::process::waitid(WaitId::Pid(id), options)).ok()??;
        ended.exit_status().or(ended.terminating_signal().map(|signal| 128 + signal))
    };
    io(vm, |vm| Ok(os::in_background(vm, wait)?.unwrap_or(NOT_A_CHILD)))
}

/// What the kernel tells of a process.
pub struct Facts {
    parent: i64,
    /// In milliseconds since 1970.
    started: i64,
    /// In nanoseconds.
    pub cpu_time: i64,
    pub virtual_size: i64,
}

impl Facts {
    pub fn of(id: i64) -> Option<Facts> {
        let status = std::fs::read(format!("/proc/{id}/stat")).ok()?;
        // The second field is the program's name in brackets, and may hold anything.
        let rest = String::from_utf8_lossy(status.rsplit(|&byte| byte == b')').next()?);
        let field = |number: usize| rest.split_whitespace().nth(number - 3)?.parse::<i64>().ok();
        // The kernel's boot time moves when the clock is set, and a start time must keep identifying its process.
        static BOOT_TIME: LazyLock<Option<i64>> = LazyLock::new(|| {
            let system = std::fs::read_to_string("/proc/stat").ok()?;
            system.lines().find_map(|line| line.strip_prefix("btime "))?.parse().ok()
        });
        let booted = BOOT_TIME.unwrap_or(0);
        let ticks = rustix::param::clock_ticks_per_second() as i64;
        Some(Facts {
            parent: field(4)?,
            started: booted * 1000 + field(22)? * 1000 / ticks,
            cpu_time: (field(14)? + field(15)?) * (1_000_000_000 / ticks),
            virtual_size: field(23)?,
        })
    }

    /// None if the id has passed to a process that started at another time. A time of 0 matches any.
    fn of_same(id: i64, started: i64) -> Option<Facts> {
        Facts::of(id).filter(|facts| started == 0 || facts.started == started)
    }
}

/// Lists the children of `parent`, or all processes if that is 0, as far as they fit, and gives their number.
fn list(
    vm: &mut Vm,
    parent: i64,
    ids: Reference,
    parents: Option<Reference>,
    starts: Option<Reference>,
) -> Completion<i32> {
    vm.permit(PROCESSES)?;
    let all =
        io(vm, |_| Ok(std::fs::read_dir("/proc")?))?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    let mut count = 0;
    for (id, facts) in
        all.filter_map(|id| Some((id, Facts::of(id)?))).filter(|(_, facts)| parent == 0 || facts.parent == parent)
    {
        for (array, value) in [(Some(ids), id), (parents, facts.parent), (starts, facts.started)] {
            if let Some(array) = array.filter(|&array| count < vm.array_length(array)) {
                vm.set_component(array, count, value);
            }
        }
        count += 1;
    }
    Ok(count)
}

fn describe(vm: &mut Vm, info: Reference, id: i64) -> Completion {
    vm.permit(PROCESSES)?;
    let Some(facts) = Facts::of(id) else { return Ok(()) };
    vm.set(info, "startTime", facts.started);
    vm.set(info, "totalTime", facts.cpu_time);
    let folder = PathBuf::from(format!("/proc/{id}"));
    let line = String::from_utf8_lossy_owned(std::fs::read(folder.join("cmdline")).unwrap_or_default());
    let mut words: Vec<_> = line.split_terminator('\0').map(String::from).collect();
    if let (Ok(program), Some(first)) = (folder.join("exe").read_link(), words.first_mut()) {
        *first = program.display().to_string();
    }
    let user = folder.metadata().ok().and_then(|found| c_library::user(AccountKey::Id(found.uid())).ok()?);
    let texts = [
        ("user", user.map(|user| user.name.to_string_lossy().into_owned())),
        ("command", words.first().cloned()),
        ("commandLine", words.first().map(|_| words.join(" "))),
    ];
    for (field, text) in texts {
        let string = text.map(|text| vm.string(&text)).transpose()?;
        vm.set(info, field, string.unwrap_or_default());
    }
    if !words.is_empty() {
        let arguments = vm.string_array(&words[1..])?;
        vm.set(info, "arguments", arguments);
    }
    Ok(())
}
