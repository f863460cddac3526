//! What the natives that make system calls share: errors, buffers, and reads and writes that wait.

use std::ffi::{CStr, OsStr};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::fs::{AtFlags, CWD, FileType, Mode, OFlags, SeekFrom};
pub use rustix::io::Errno;

use crate::machine::native_memory::mapping_faults;
use crate::machine::threads::Awaited;
pub use crate::natives::descriptors::Descriptor;
use crate::natives::descriptors::null_device;
use crate::natives::prelude::*;

pub const IO_EXCEPTION: &str = "java/io/IOException";

/// A system call has failed, or the native is completing abruptly.
pub enum Failure {
    Os(Errno),
    Abrupt(Abrupt),
}

pub type Attempt<T = ()> = Result<T, Failure>;

impl From<Errno> for Failure {
    fn from(errno: Errno) -> Failure {
        Failure::Os(errno)
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Failure {
        Failure::Os(Errno::from_io_error(&error).unwrap_or(Errno::INVAL))
    }
}

impl From<Abrupt> for Failure {
    fn from(abrupt: Abrupt) -> Failure {
        Failure::Abrupt(abrupt)
    }
}

/// What `strerror` says.
pub fn describe(errno: Errno) -> String {
    let text = errno.to_string();
    text.split(" (os error").next().unwrap_or_default().into()
}

/// Runs `calls`, and gives the error of a failed system call as a value.
pub fn caught<T>(vm: &mut Vm, calls: impl FnOnce(&mut Vm) -> Attempt<T>) -> Completion<Result<T, Errno>> {
    match calls(vm) {
        Ok(_) if mapping_faults::take_fault() => Ok(Err(Errno::FAULT)),
        Ok(value) => Ok(Ok(value)),
        Err(Failure::Os(errno)) => Ok(Err(errno)),
        Err(Failure::Abrupt(abrupt)) => Err(abrupt),
    }
}

/// Runs `calls`, and throws an `IOException` if one fails.
pub fn io<T>(vm: &mut Vm, calls: impl FnOnce(&mut Vm) -> Attempt<T>) -> Completion<T> {
    caught(vm, calls)?.map_err(|errno| vm.throw(IO_EXCEPTION, describe(errno)))
}

/// A standard stream of an isolated run is the null device, never that of the process.
pub fn descriptor(vm: &Vm, number: i32) -> Result<Rc<Descriptor>, Errno> {
    if is_captured(vm, number) { null_device() } else { vm.natives.host.descriptors.get(number) }
}

/// Whether a use of a file can change anything.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Read,
    Change,
}

impl Use {
    pub fn of(flags: OFlags) -> Use {
        if flags.intersects(OFlags::WRONLY | OFlags::RDWR | OFlags::CREATE | OFlags::TRUNC) {
            Use::Change
        } else {
            Use::Read
        }
    }
}

pub fn permitted(vm: &mut Vm, path: PathBuf, purpose: Use) -> Completion<PathBuf> {
    match purpose {
        Use::Read => vm.permit_reading(&path)?,
        Use::Change => vm.permit("files for writing")?,
    }
    Ok(path)
}

pub fn c_string(vm: &Vm, address: i64) -> Result<&CStr, Errno> {
    vm.native_memory.tail(address).and_then(|bytes| CStr::from_bytes_until_nul(bytes).ok()).ok_or(Errno::FAULT)
}

pub fn path_of_bytes(bytes: &[u8]) -> &Path {
    OsStr::from_bytes(bytes).as_ref()
}

/// Returns the character set of file names if it is not UTF-8. An ASCII locale is treated as UTF-8.
fn get_legacy_charset(vm: &Vm) -> Option<&'static str> {
    static CHARSET: LazyLock<Option<String>> = LazyLock::new(super::c_library::locale_charset);
    if vm.host.is_isolated() {
        None
    } else {
        CHARSET.as_deref().filter(|name| !matches!(*name, "UTF-8" | "ANSI_X3.4-1968"))
    }
}

/// Encodes a file name as `java.nio.file` does, and checks that the run may use the file.
pub fn encode_path(vm: &mut Vm, name: Reference, purpose: Use) -> Completion<PathBuf> {
    let text: String = char::decode_utf16(vm.code_units(name)).map(|decoded| decoded.unwrap_or('?')).collect();
    let path = match get_legacy_charset(vm).filter(|_| !text.is_ascii()) {
        None => text.into(),
        Some(charset) => {
            let arguments = [name.into(), vm.string(charset)?.into()];
            let bytes = vm.call_virtual("java/lang/String", "getBytes(Ljava/lang/String;)[B", &arguments)?;
            path_of_bytes(vm.array_bytes(bytes)).into()
        }
    };
    permitted(vm, path, purpose)
}

/// Returns a pinned string for a file name. The inverse of [`encode_path`].
pub fn decode_path(vm: &mut Vm, name: &OsStr) -> Completion<Reference> {
    let Some(charset) = get_legacy_charset(vm).filter(|_| !name.is_ascii()) else {
        return vm.string(&name.to_string_lossy());
    };
    let arguments = [vm.byte_array(name.as_bytes())?.into(), vm.string(charset)?.into()];
    vm.construct("java/lang/String", "([BLjava/lang/String;)V", &arguments)
}

/// Bytes that Java code lends to a native.
#[derive(Clone, Copy)]
pub struct Buffer {
    /// None for memory outside the heap.
    array: Option<Reference>,
    start: i64,
    pub length: usize,
}

impl Buffer {
    pub fn in_array(vm: &mut Vm, array: Reference, start: i32, length: i32) -> Completion<Buffer> {
        if start < 0 || length < 0 || vm.array_length(array) - start < length {
            return Err(vm.throw_bare("java/lang/IndexOutOfBoundsException"));
        }
        Ok(Buffer { array: Some(array), start: start.into(), length: length as usize })
    }

    pub fn at(address: i64, length: i32) -> Buffer {
        Buffer { array: None, start: address, length: length as u32 as usize }
    }

    pub fn after(self, count: usize) -> Buffer {
        Buffer { start: self.start + count as i64, length: self.length - count, ..self }
    }

    pub fn get(self, vm: &Vm) -> Result<&[u8], Errno> {
        match self.array {
            Some(array) => Ok(&vm.array_bytes(array)[self.start as usize..][..self.length]),
            None => vm.native_memory.get(self.start, self.length).ok_or(Errno::FAULT),
        }
    }

    pub fn get_mut(self, vm: &mut Vm) -> Result<&mut [u8], Errno> {
        match self.array {
            Some(array) => Ok(&mut vm.array_bytes_mut(array)[self.start as usize..][..self.length]),
            None => vm.native_memory.get_mut(self.start, self.length).ok_or(Errno::FAULT),
        }
    }
}

/// Makes a call that needs `events`. If it would block and Java code expects it to, only this Java thread waits,
/// and the call then fails with `EINTR`: the caller may want to look at the world again before it retries.
pub fn when_ready<T>(
    vm: &mut Vm,
    file: &Descriptor,
    events: i16,
    call: impl FnOnce(&mut Vm) -> Result<T, Errno>,
) -> Attempt<T> {
    let result = if file.must_poll(events) && !file.is_ready(events) { Err(Errno::AGAIN) } else { call(vm) };
    match result {
        Err(Errno::AGAIN) if file.is_blocking.get() => {
            vm.block(Awaited::Descriptor(file.raw(), events), None)?;
            Err(Errno::INTR.into())
        }
        result => Ok(result?),
    }
}

/// Repeats `call` while it is interrupted.
pub fn retrying<T>(vm: &mut Vm, mut call: impl FnMut(&mut Vm) -> Attempt<T>) -> Attempt<T> {
    loop {
        match call(vm) {
            Err(Failure::Os(Errno::INTR)) => {}
            result => return result,
        }
    }
}

pub fn is_captured(vm: &Vm, number: i32) -> bool {
    vm.host.is_isolated() && (0..=2).contains(&number)
}

/// One `read`, as [`when_ready`] makes it.
pub fn read(vm: &mut Vm, number: i32, buffer: Buffer) -> Attempt<usize> {
    if is_captured(vm, number) {
        return Ok(0);
    }
    let file = descriptor(vm, number)?;
    when_ready(vm, &file, libc::POLLIN, |vm| rustix::io::read(&file, buffer.get_mut(vm)?))
}

/// One `write`, as [`when_ready`] makes it.
pub fn write(vm: &mut Vm, number: i32, buffer: Buffer) -> Attempt<usize> {
    if number == 1 && vm.traces(crate::trace::Kind::Output) {
        // Written whole, so that the trace never holds a part twice.
        let bytes = buffer.get(vm)?.to_vec();
        vm.write_standard_stream(false, &bytes);
        return Ok(buffer.length);
    }
    if is_captured(vm, number) {
        let bytes = buffer.get(vm)?.to_vec();
        vm.capture_output(number == 2, &bytes)?;
        return Ok(buffer.length);
    }
    let file = descriptor(vm, number)?;
    // A pipe that polls as writable has room for this much.
    let length = if file.must_poll(libc::POLLOUT) { buffer.length.min(libc::PIPE_BUF) } else { buffer.length };
    when_ready(vm, &file, libc::POLLOUT, |vm| rustix::io::write(&file, &buffer.get(vm)?[..length]))
}

/// One `readv`, as [`when_ready`] makes it.
pub fn read_vectored(vm: &mut Vm, number: i32, buffers: &[Buffer]) -> Attempt<usize> {
    let file = descriptor(vm, number)?;
    when_ready(vm, &file, libc::POLLIN, |vm| super::c_library::read_vectored(vm, &file, buffers))
}

/// One `writev`, as [`when_ready`] makes it. Where [`write`] captures or splits its output, this writes one buffer.
pub fn write_vectored(vm: &mut Vm, number: i32, buffers: &[Buffer]) -> Attempt<usize> {
    let file = descriptor(vm, number)?;
    if buffers.len() == 1 || number <= 2 || file.must_poll(libc::POLLOUT) {
        return write(vm, number, buffers.iter().copied().find(|buffer| buffer.length > 0).unwrap_or(Buffer::at(0, 0)));
    }
    when_ready(vm, &file, libc::POLLOUT, |vm| {
        let slices = buffers.iter().map(|buffer| buffer.get(vm).map(std::io::IoSlice::new));
        rustix::io::writev(&file, &slices.collect::<Result<Vec<_>, _>>()?)
    })
}

/// Returns the size of a file or block device. `stat` reports 0 for the latter.
pub fn get_file_size(file: &Descriptor) -> Result<i64, Errno> {
    let status = rustix::fs::fstat(file)?;
    if !FileType::from_raw_mode(status.st_mode).is_block_device() {
        return Ok(status.st_size);
    }
    let (position, size) = (rustix::fs::tell(file)?, rustix::fs::seek(file, SeekFrom::End(0))?);
    rustix::fs::seek(file, SeekFrom::Start(position)).map(|_| size as i64)
}

/// How many bytes can be read without waiting.
pub fn available(vm: &mut Vm, number: i32) -> Attempt<i32> {
    if is_captured(vm, number) {
        return Ok(0);
    }
    let file = descriptor(vm, number)?;
    let count = match file.must_poll(libc::POLLIN).then(|| rustix::io::ioctl_fionread(&file)) {
        Some(Ok(count)) => count,
        _ => match rustix::fs::tell(&file) {
            Ok(position) => (get_file_size(&file)? as u64).saturating_sub(position),
            Err(_) => rustix::io::ioctl_fionread(&file)?,
        },
    };
    Ok(count.min(i32::MAX as u64) as i32)
}

/// Runs a call that cannot be polled on a thread of the host, so that only this Java thread waits for it.
pub fn in_background<T: Send + 'static>(vm: &mut Vm, call: impl FnOnce() -> T + Send + 'static) -> Attempt<T> {
    let (finished, running) = std::io::pipe()?;
    let worker = std::thread::Builder::new().spawn(move || (call(), drop(running)).0)?;
    let finished = Descriptor::private(finished.into());
    while !finished.is_ready(libc::POLLIN) {
        vm.block(Awaited::Descriptor(finished.raw(), libc::POLLIN), None)?;
    }
    worker.join().map_err(|_| Errno::IO.into())
}

/// Waits once for `events`, for `milliseconds` unless that is negative. Gives the events that there are then.
pub fn await_events(vm: &mut Vm, file: &Descriptor, events: i16, milliseconds: i64) -> Completion<i16> {
    if milliseconds != 0 && !file.is_ready(events) {
        vm.block(Awaited::Descriptor(file.raw(), events), milliseconds.try_into().ok().map(Duration::from_millis))?;
    }
    Ok(file.events(events))
}

/// The number in a `FileDescriptor`.
pub fn number(vm: &Vm, holder: Reference) -> i32 {
    vm.get(holder, "fd")
}

pub fn held_by(vm: &Vm, holder: Reference) -> Result<Rc<Descriptor>, Errno> {
    descriptor(vm, number(vm, holder))
}

/// Gives a number to a new socket, pipe or the like.
pub fn adopt(vm: &mut Vm, host: OwnedFd, is_blocking: bool) -> i32 {
    let descriptor = Descriptor::private(host);
    descriptor.is_blocking.set(is_blocking);
    vm.natives.host.descriptors.insert(descriptor)
}

/// Runs [`close_descriptor`] unless `number` is -1, and throws an `IOException` if it fails.
pub fn close(vm: &mut Vm, number: i32) -> Completion {
    if number == -1 { Ok(()) } else { io(vm, |vm| close_descriptor(vm, number)) }
}

/// Closes `number`. A standard stream is redirected to the null device instead.
pub fn close_descriptor(vm: &mut Vm, number: i32) -> Attempt {
    if (0..=2).contains(&number) {
        return replace_descriptor(vm, number, null_device()?);
    }
    let file = vm.natives.host.descriptors.remove(number)?;
    release_descriptor(vm, file)
}

/// Gives a new number to the open file of `number`, as `dup` does.
pub fn duplicate_descriptor(vm: &mut Vm, number: i32) -> Attempt<i32> {
    let duplicate = descriptor(vm, number)?.duplicate()?;
    Ok(vm.natives.host.descriptors.insert(duplicate))
}

/// Makes `number` stand for `file` and closes what it stood for, as `dup2` does.
pub fn replace_descriptor(vm: &mut Vm, number: i32, file: Rc<Descriptor>) -> Attempt {
    // The peer of a standard stream must see end of file. A trace still needs the output streams.
    if vm.options.handles_signals && !vm.host.is_isolated() {
        match number {
            0 => rustix::stdio::dup2_stdin(&file)?,
            1 if vm.options.trace.is_none() => rustix::stdio::dup2_stdout(&file)?,
            2 if vm.options.trace.is_none() => rustix::stdio::dup2_stderr(&file)?,
            _ => {}
        }
    }
    let replaced = vm.natives.host.descriptors.replace(number, file)?;
    replaced.map_or(Ok(()), |replaced| release_descriptor(vm, replaced))
}

/// Closes `file`, unless another number or a blocked thread still refers to it.
fn release_descriptor(vm: &mut Vm, file: Rc<Descriptor>) -> Attempt {
    match Rc::into_inner(file) {
        Some(file) if file.is_lingering() => Ok(in_background(vm, move || file.close())??),
        Some(file) => Ok(file.close()?),
        None => Ok(()),
    }
}

/// Opens `path`, which starts from `directory` or else from the current one.
pub fn open(
    vm: &mut Vm,
    directory: Option<Rc<Descriptor>>,
    path: &Path,
    flags: OFlags,
    mode: Mode,
) -> Attempt<OwnedFd> {
    let (start, flags) = (directory.as_ref().map_or(CWD, |directory| directory.as_fd()), flags | OFlags::CLOEXEC);
    let is_pipe = rustix::fs::statat(start, path, AtFlags::empty())
        .is_ok_and(|found| FileType::from_raw_mode(found.st_mode).is_fifo());
    if !is_pipe {
        return Ok(rustix::fs::openat(start, path, flags, mode)?);
    }
    // Opening a named pipe waits for its other end.
    vm.permit("pipes")?;
    let (start, path) =
        (rustix::fs::openat(start, c".", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?, path.to_owned());
    Ok(in_background(vm, move || rustix::fs::openat(start, path, flags, mode))??)
}
