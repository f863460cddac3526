//! Reading, writing, locking and mapping for the channels of `sun.nio.ch`.

use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::rc::Rc;
use std::time::Duration;

use refjvm_spec::ch2_structure::Thread;
use rustix::fs::{self, FileType, OFlags, SeekFrom};

use super::c_library;
use super::os::{self, Attempt, Buffer, Descriptor, Errno, IO_EXCEPTION, io};
use crate::machine::native_memory::mapping_faults;
use crate::machine::threads::Awaited;

use crate::natives::prelude::*;
use crate::natives::registry::Natives;

/// The values of `IOStatus`.
pub const END_OF_FILE: i64 = -1;
pub const UNAVAILABLE: i64 = -2;
pub const INTERRUPTED: i64 = -3;
/// Makes the library do the job with reads and writes.
pub const UNSUPPORTED: i64 = -4;

/// Makes the exception for a failed call.
pub type Thrower = fn(&mut Vm, Errno) -> Abrupt;

pub fn register(registry: &mut Registry) {
    // JDK 21 split the one class of JDK 17.
    for name in ["sun/nio/ch/FileDispatcherImpl", "sun/nio/ch/UnixFileDispatcherImpl"] {
        files(transfers(registry.class(name), throw_io_exception, throw_io_exception));
    }
    transfers(registry.class("sun/nio/ch/SocketDispatcher"), super::net::stream_error, throw_io_exception);
    transfers(registry.class("sun/nio/ch/DatagramDispatcher"), super::net::datagram_error, super::net::datagram_error);
    for name in ["FileDispatcherImpl", "UnixDispatcher", "DatagramDispatcher"].map(|name| format!("sun/nio/ch/{name}"))
    {
        closing(registry.class(name.leak()));
    }
    registry
        .class("sun/nio/ch/FileDispatcherImpl")
        .any_descriptor("transferTo0|transferFrom0", |_| Ok(UNSUPPORTED as u64))
        .add("canTransferToFromOverlappedMap0", |_: &mut Vm| true);
    registry
        .class("sun/nio/ch/FileChannelImpl")
        .add("initIDs", page_size)
        .add("map0", |vm: &mut Vm, channel: Reference, mode: i32, offset: i64, length: i64, is_synchronous: bool| {
            map(vm, vm.get(channel, "fd"), mode, offset, length, is_synchronous)
        })
        .add("unmap0", unmap)
        .any_descriptor("transferTo0", |_| Ok(UNSUPPORTED as u64))
        .add("maxDirectTransferSize0", |_: &mut Vm| i32::MAX);
    registry
        .class("sun/nio/ch/FileKey")
        .nothing_to_do("initIDs")
        .add("init(Ljava/io/FileDescriptor;)", |vm: &mut Vm, key: Reference, holder: Reference| {
            file_key(vm, holder).map(|values| {
                ["st_dev", "st_ino"].into_iter().zip(values).for_each(|(name, value)| vm.set(key, name, value))
            })
        })
        .add("init", |vm: &mut Vm, holder: Reference, key: Reference| {
            file_key(vm, holder)
                .map(|values| (0..).zip(values).for_each(|(index, value)| vm.set_component(key, index, value)))
        });
    registry
        .class("java/nio/MappedMemoryUtils")
        // Giving pages back is only advice.
        .nothing_to_do("registerNatives|unload0")
        .add("isLoaded0", |vm: &mut Vm, address: i64, length: i64, _: i64| {
            with_pages(vm, address, length, c_library::are_resident)
        })
        .add("load0", |vm: &mut Vm, address: i64, length: i64| {
            with_pages(vm, address, length, c_library::prefetch_pages)
        })
        .add("force0", |vm: &mut Vm, _: Reference, address: i64, length: i64| {
            with_pages(vm, address, length, c_library::flush_pages)
        });
    // A channel that is being closed signals the threads that are blocked on it.
    registry
        .class("sun/nio/ch/NativeThread")
        .nothing_to_do("init")
        .add("supportPendingSignals0", |_: &mut Vm| false)
        .add("current|current0", |vm: &mut Vm| i64::from(vm.threads.current.0) + 1)
        .add("signal|signal0", |vm: &mut Vm, id: i64| {
            let Some(thread) = vm.threads.all.get_mut((id as usize).wrapping_sub(1)) else { return };
            thread.is_io_cancelled = true;
            if let Some(Awaited::Descriptor(..) | Awaited::Time(_)) = thread.awaiting {
                vm.threads.wake(Thread(id as u32 - 1));
            }
        });
    utilities(registry.class("sun/nio/ch/IOUtil"));
}

pub fn throw_io_exception(vm: &mut Vm, errno: Errno) -> Abrupt {
    vm.throw(IO_EXCEPTION, os::describe(errno))
}

/// Runs `calls`, and gives their count or an `IOStatus`.
pub fn status(vm: &mut Vm, thrower: Thrower, calls: impl FnOnce(&mut Vm) -> Attempt<i64>) -> Completion<i64> {
    match os::caught(vm, calls)? {
        Ok(count) => Ok(count),
        Err(Errno::AGAIN) => Ok(UNAVAILABLE),
        Err(Errno::INTR) => Ok(INTERRUPTED),
        Err(errno) => Err(thrower(vm, errno)),
    }
}

/// The buffers of an array of `iovec`.
fn vectors(vm: &Vm, address: i64, count: i32) -> Result<Vec<Buffer>, Errno> {
    let words = Buffer::at(address, count.saturating_mul(16))
        .get(vm)?
        .as_chunks()
        .0
        .iter()
        .map(|&word| i64::from_ne_bytes(word));
    Ok(words.collect::<Vec<_>>().chunks(2).map(|vector| Buffer::at(vector[0], vector[1] as i32)).collect())
}

/// `thrower` reports a failed read, and `write_thrower` a failed write.
fn transfers(class: Natives, thrower: Thrower, write_thrower: Thrower) -> Natives {
    let count_read = |count: usize| if count == 0 { END_OF_FILE } else { count as i64 };
    class
        .add("read0", move |vm: &mut Vm, holder: Reference, address: i64, length: i32| {
            status(vm, thrower, |vm| os::read(vm, os::number(vm, holder), Buffer::at(address, length)).map(count_read))
                .map(|count| count as i32)
        })
        .add("write0", move |vm: &mut Vm, holder: Reference, address: i64, length: i32| {
            status(vm, write_thrower, |vm| Ok(write_fully(vm, holder, &mut [Buffer::at(address, length)])? as i64))
                .map(|count| count as i32)
        })
        .add("readv0", move |vm: &mut Vm, holder: Reference, address: i64, count: i32| {
            status(vm, thrower, |vm| {
                os::read_vectored(vm, os::number(vm, holder), &vectors(vm, address, count)?).map(count_read)
            })
        })
        .add("writev0", move |vm: &mut Vm, holder: Reference, address: i64, count: i32| {
            status(vm, write_thrower, |vm| Ok(write_fully(vm, holder, &mut vectors(vm, address, count)?)? as i64))
        })
        .add("pread0", move |vm: &mut Vm, holder: Reference, address: i64, length: i32, offset: i64| {
            let read = |vm: &mut Vm| {
                Ok(rustix::io::pread(
                    os::held_by(vm, holder)?,
                    Buffer::at(address, length).get_mut(vm)?,
                    offset as u64,
                )?)
            };
            status(vm, thrower, |vm| read(vm).map(count_read)).map(|count| count as i32)
        })
        .add("pwrite0", move |vm: &mut Vm, holder: Reference, address: i64, length: i32, offset: i64| {
            vm.permit("files for writing")?;
            io(vm, |vm| {
                Ok(rustix::io::pwrite(os::held_by(vm, holder)?, Buffer::at(address, length).get(vm)?, offset as u64)?
                    as i32)
            })
        })
}

/// In blocking mode a write takes every byte, unless it fails or the channel is closed meanwhile. Advances `buffers`.
fn write_fully(vm: &mut Vm, holder: Reference, buffers: &mut [Buffer]) -> Attempt<usize> {
    let (number, is_blocking) = (os::number(vm, holder), os::held_by(vm, holder)?.is_blocking.get());
    vm.threads.this().is_io_cancelled = false;
    let mut count = os::write_vectored(vm, number, buffers)?;
    let mut total_count = 0;
    loop {
        total_count += count;
        for buffer in &mut *buffers {
            let consumed_count = count.min(buffer.length);
            (*buffer, count) = (buffer.after(consumed_count), count - consumed_count);
        }
        if !is_blocking || vm.threads.this().is_io_cancelled || buffers.iter().all(|buffer| buffer.length == 0) {
            return Ok(total_count);
        }
        count = match os::caught(vm, |vm| os::write_vectored(vm, number, buffers))? {
            Ok(count @ 1..) => count,
            Err(Errno::INTR) => 0,
            // The next write reports the error.
            Ok(0) | Err(_) => return Ok(total_count),
        };
    }
}

fn with_file<T>(vm: &mut Vm, holder: Reference, call: impl FnOnce(&Descriptor) -> Attempt<T>) -> Completion<T> {
    io(vm, |vm| call(&*os::descriptor(vm, os::number(vm, holder))?))
}

fn files(class: Natives) -> Natives {
    /// What `lock0` gives.
    const LOCKED: i32 = 0;
    const NO_LOCK: i32 = -1;
    const LOCK_INTERRUPTED: i32 = 2;
    let reach = |length: i64| if length == i64::MAX { 0 } else { length };
    class
        .nothing_to_do("init|init0")
        .add("force0", |vm: &mut Vm, holder: Reference, with_metadata: bool| {
            with_file(vm, holder, |file| {
                Ok(if with_metadata { fs::fsync(file) } else { fs::fdatasync(file) }.map(|()| 0)?)
            })
        })
        .add("seek0", |vm: &mut Vm, holder: Reference, offset: i64| {
            with_file(vm, holder, |file| {
                Ok(fs::seek(file, offset.try_into().map_or(SeekFrom::Current(0), SeekFrom::Start))? as i64)
            })
        })
        .add("truncate0", |vm: &mut Vm, holder: Reference, size: i64| {
            with_file(vm, holder, |file| Ok(fs::ftruncate(file, size as u64).map(|()| 0)?))
        })
        .add("size0", |vm: &mut Vm, holder: Reference| with_file(vm, holder, |file| Ok(os::get_file_size(file)?)))
        .add("available0", |vm: &mut Vm, holder: Reference| io(vm, |vm| os::available(vm, os::number(vm, holder))))
        .add("isOther0", |vm: &mut Vm, holder: Reference| {
            let kind = with_file(vm, holder, |file| Ok(FileType::from_raw_mode(fs::fstat(file)?.st_mode)));
            kind.map(|kind| !(kind.is_file() || kind.is_dir() || kind.is_symlink()))
        })
        .add("lock0", move |vm: &mut Vm, holder: Reference, waits: bool, start: i64, length: i64, is_shared: bool| {
            vm.permit("file locks")?;
            let kind = if is_shared { libc::F_RDLCK } else { libc::F_WRLCK };
            match os::caught(vm, |vm| Ok(c_library::lock_range(os::held_by(vm, holder)?, kind, start, reach(length))?))?
            {
                Ok(()) => Ok(LOCKED),
                Err(Errno::AGAIN | Errno::ACCESS) if !waits => Ok(NO_LOCK),
                // The library tries again.
                Err(Errno::AGAIN | Errno::ACCESS) => vm
                    .block(Awaited::Time(vm.threads.current), Some(Duration::from_millis(10)))
                    .map(|()| LOCK_INTERRUPTED),
                Err(errno) => Err(vm.throw(IO_EXCEPTION, os::describe(errno))),
            }
        })
        .add("release0", move |vm: &mut Vm, holder: Reference, start: i64, length: i64| {
            with_file(vm, holder, |file| Ok(c_library::lock_range(file, libc::F_UNLCK, start, reach(length))?))
        })
        .add("closeIntFD", os::close)
        .add("allocationGranularity0", page_size)
        .add("map0", map)
        .add("unmap0", unmap)
        .add("setDirect0", |vm: &mut Vm, holder: Reference| {
            with_file(vm, holder, |file| {
                fs::fcntl_setfl(file, fs::fcntl_getfl(file)? | OFlags::DIRECT)?;
                Ok(fs::fstatvfs(file)?.f_frsize as i32)
            })
        })
}

/// Returns a socket on which a read finds end of file and a write fails, so that no write to a closed channel succeeds.
fn get_disconnected_socket(vm: &mut Vm) -> Attempt<Rc<Descriptor>> {
    if let Some(socket) = &vm.natives.host.disconnected_socket {
        return Ok(Rc::clone(socket));
    }
    let socket = Descriptor::private(UnixStream::pair()?.0.into());
    Ok(Rc::clone(vm.natives.host.disconnected_socket.insert(socket)))
}

fn closing(class: Natives) -> Natives {
    class
        .nothing_to_do("init")
        .add("close0", |vm: &mut Vm, holder: Reference| os::close(vm, os::number(vm, holder)))
        // Keeps the number taken while other threads may still use it.
        .add("preClose0", |vm: &mut Vm, holder: Reference| {
            io(vm, |vm| {
                let socket = get_disconnected_socket(vm)?;
                os::replace_descriptor(vm, os::number(vm, holder), socket)
            })
        })
        .add("dup0", |vm: &mut Vm, from: Reference, to: Reference| {
            let (file, number) = (os::held_by(vm, from), os::number(vm, to));
            io(vm, |vm| os::replace_descriptor(vm, number, file?))
        })
}

fn utilities(class: Natives) -> Natives {
    /// Reads what is there, up to `limit` bytes, and gives their number.
    fn drain(vm: &mut Vm, number: i32, limit: usize) -> Completion<i32> {
        io(vm, |vm| match rustix::io::read(os::descriptor(vm, number)?, &mut vec![0; limit][..]) {
            Err(Errno::AGAIN) => Ok(0),
            count => Ok(count? as i32),
        })
    }
    class
        .nothing_to_do("initIDs")
        .add("iovMax", |_: &mut Vm| libc::UIO_MAXIOV)
        .add("writevMax", |_: &mut Vm| i64::from(i32::MAX))
        .add("fdLimit", |_: &mut Vm| descriptor_limit().min(i32::MAX.into()) as i32)
        .add("fdVal", |vm: &mut Vm, holder: Reference| os::number(vm, holder))
        .add("setfdVal", |vm: &mut Vm, holder: Reference, number: i32| vm.set(holder, "fd", number))
        .add("configureBlocking", |vm: &mut Vm, holder: Reference, is_blocking: bool| {
            with_file(vm, holder, |file| Ok(file.is_blocking.replace(is_blocking))).map(drop)
        })
        .add("makePipe", |vm: &mut Vm, is_blocking: bool| {
            vm.permit("pipes")?;
            let (source, sink) = io(vm, |_| Ok(std::io::pipe()?))?;
            Ok(i64::from(os::adopt(vm, source.into(), is_blocking)) << 32
                | i64::from(os::adopt(vm, sink.into(), is_blocking)))
        })
        .add("write1", |vm: &mut Vm, number: i32, byte: i32| {
            io(vm, |vm| Ok(rustix::io::write(os::descriptor(vm, number)?, &[byte as u8])? as i32))
        })
        .add("drain", |vm: &mut Vm, number: i32| drain(vm, number, 1 << 16).map(|count| count > 0))
        .add("drain1", |vm: &mut Vm, number: i32| drain(vm, number, 1))
}

pub fn descriptor_limit() -> i64 {
    rustix::process::getrlimit(rustix::process::Resource::Nofile).current.map_or(i64::MAX, |limit| limit as i64)
}

fn page_size(_: &mut Vm) -> i64 {
    rustix::param::page_size() as i64
}

fn file_key(vm: &mut Vm, holder: Reference) -> Completion<[i64; 2]> {
    with_file(vm, holder, |file| Ok(fs::fstat(file).map(|status| [status.st_dev as i64, status.st_ino as i64])?))
}

fn map(vm: &mut Vm, holder: Reference, mode: i32, offset: i64, length: i64, is_synchronous: bool) -> Completion<i64> {
    if is_synchronous {
        return Err(vm.throw(IO_EXCEPTION, "map with mode MAP_SYNC unsupported"));
    }
    if !vm.host.is_isolated() {
        mapping_faults::install_handler();
    }
    let address = os::caught(vm, |vm| {
        let block = c_library::map_file(os::held_by(vm, holder)?.as_fd(), mode, offset as u64, length as usize)?;
        Ok(vm.native_memory.insert(block).ok_or(Errno::NOMEM)?)
    });
    address?.map_err(
        |errno| if errno == Errno::NOMEM { vm.out_of_memory("Map failed") } else { throw_io_exception(vm, errno) },
    )
}

fn unmap(vm: &mut Vm, address: i64, _: i64) -> Completion<i32> {
    io(vm, |vm| Ok(vm.native_memory.remove(address).map(|_| 0).ok_or(Errno::INVAL)?))
}

fn with_pages<T>(vm: &mut Vm, address: i64, length: i64, call: fn(&[u8]) -> std::io::Result<T>) -> Completion<T> {
    io(vm, |vm| Ok(call(vm.native_memory.get_file_pages(address, length as usize).ok_or(Errno::FAULT)?)?))
}
