//! The streams of `java.io`, `RandomAccessFile` and `Console`.

use std::rc::Rc;

use rustix::fs::{FileType, OFlags, SeekFrom};

use super::os::{self, Attempt, Buffer, Descriptor, Errno, IO_EXCEPTION, Use, io};
use crate::natives::prelude::*;

pub fn register(registry: &mut Registry) {
    registry
        .class("java/io/FileDescriptor")
        .nothing_to_do("initIDs")
        // Only Windows has handles.
        .add("getHandle", |_: &mut Vm, _: i32| -1i64)
        .add("getAppend", |vm: &mut Vm, number: i32| {
            let get_flags = || os::descriptor(vm, number).and_then(rustix::fs::fcntl_getfl);
            !os::is_captured(vm, number) && get_flags().is_ok_and(|flags| flags.contains(OFlags::APPEND))
        })
        .add("sync|sync0", |vm: &mut Vm, this: Reference| {
            let synced = os::descriptor(vm, vm.get(this, "fd")).and_then(rustix::fs::fsync);
            synced.map_err(|_| vm.throw("java/io/SyncFailedException", "sync failed"))
        })
        .add("close0", |vm: &mut Vm, this: Reference| {
            let number = vm.get::<i32>(this, "fd");
            vm.set(this, "fd", -1);
            os::close(vm, number)
        });
    registry
        .class("java/io/FileCleanable")
        .add("cleanupClose0", |vm: &mut Vm, number: i32, _: i64| os::close(vm, number));
    registry
        .class("java/io/FileInputStream")
        .nothing_to_do("initIDs")
        .add("open0", |vm: &mut Vm, this: Reference, name: Reference| open(vm, this, name, OFlags::RDONLY))
        .add("read0", read_byte)
        .add("readBytes", read_bytes)
        .add("length0", length)
        .add("position0", position)
        .add("skip0", |vm: &mut Vm, this: Reference, count: i64| {
            with_file(vm, this, |file| {
                let before = rustix::fs::tell(file)?;
                Ok(rustix::fs::seek(file, SeekFrom::Current(count))? as i64 - before as i64)
            })
        })
        .add("available0", |vm: &mut Vm, this: Reference| {
            let number = number_of(vm, this)?;
            io(vm, |vm| os::available(vm, number))
        })
        .add("isRegularFile0", |vm: &mut Vm, _: Reference, descriptor: Reference| {
            let number = vm.get(descriptor, "fd");
            let status = os::descriptor(vm, number).and_then(rustix::fs::fstat);
            status.is_ok_and(|status| FileType::from_raw_mode(status.st_mode).is_file())
        });
    registry
        .class("java/io/FileOutputStream")
        .nothing_to_do("initIDs")
        .add("open0", |vm: &mut Vm, this: Reference, name: Reference, append: bool| {
            open(vm, this, name, OFlags::WRONLY | OFlags::CREATE | if append { OFlags::APPEND } else { OFlags::TRUNC })
        })
        .add("write", |vm: &mut Vm, this: Reference, byte: i32, _: bool| write_byte(vm, this, byte))
        .add("writeBytes", |vm: &mut Vm, this: Reference, array: Reference, start: i32, length: i32, _: bool| {
            write_bytes(vm, this, array, start, length)
        });
    registry
        .class("java/io/RandomAccessFile")
        .nothing_to_do("initIDs")
        .add("open0", |vm: &mut Vm, this: Reference, name: Reference, mode: i32| {
            let meanings = [(2, OFlags::RDWR | OFlags::CREATE), (4, OFlags::SYNC), (8, OFlags::DSYNC)];
            open(
                vm,
                this,
                name,
                meanings.into_iter().filter(|(bit, _)| mode & bit != 0).map(|(_, flags)| flags).collect(),
            )
        })
        .add("read0", read_byte)
        .add("readBytes|readBytes0", read_bytes)
        .add("write0", write_byte)
        .add("writeBytes|writeBytes0", write_bytes)
        .add("getFilePointer", position)
        .add("seek0", |vm: &mut Vm, this: Reference, position: i64| {
            with_file(vm, this, |file| Ok(rustix::fs::seek(file, SeekFrom::Start(position as u64)).map(drop)?))
        })
        .add("length|length0", length)
        .add("setLength|setLength0", |vm: &mut Vm, this: Reference, length: i64| {
            with_file(vm, this, |file| {
                rustix::fs::ftruncate(file, length as u64)?;
                rustix::fs::seek(file, SeekFrom::Start(rustix::fs::tell(file)?.min(length as u64)))?;
                Ok(())
            })
        });
    registry
        .class("java/io/Console")
        // Null stands for the default.
        .add("encoding", |_: &mut Vm| None::<Reference>)
        .add("istty", |vm: &mut Vm| is_terminal(vm, 0) && is_terminal(vm, 1))
        .add("ttyStatus", |vm: &mut Vm| (0..3).map(|number| i32::from(is_terminal(vm, number)) << number).sum::<i32>())
        .add("echo", echo);
    registry.class("jdk/internal/io/JdkConsoleImpl").add("echo", echo);
}

pub fn is_terminal(vm: &Vm, number: i32) -> bool {
    !vm.host.is_isolated() && os::descriptor(vm, number).is_ok_and(rustix::termios::isatty)
}

/// Gives the former setting.
fn echo(vm: &mut Vm, on: bool) -> Completion<bool> {
    use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};
    vm.permit("the terminal")?;
    io(vm, |vm| {
        let terminal = os::descriptor(vm, 0)?;
        let mut settings = tcgetattr(&terminal)?;
        let was_on = settings.local_modes.contains(LocalModes::ECHO);
        settings.local_modes.set(LocalModes::ECHO, on);
        tcsetattr(&terminal, OptionalActions::Now, &settings)?;
        Ok(was_on)
    })
}

fn open(vm: &mut Vm, stream: Reference, name: Reference, flags: OFlags) -> Completion {
    let path = os::encode_path(vm, name, Use::of(flags))?;
    let opened = os::caught(vm, |vm| os::open(vm, None, &path, flags, 0o666.into()))?.and_then(|file| {
        if FileType::from_raw_mode(rustix::fs::fstat(&file)?.st_mode).is_dir() { Err(Errno::ISDIR) } else { Ok(file) }
    });
    let file = opened.map_err(|errno| {
        vm.throw("java/io/FileNotFoundException", format!("{} ({})", vm.text(name), os::describe(errno)))
    })?;
    let (holder, number) = (vm.get(stream, "fd"), vm.natives.host.descriptors.insert(Descriptor::shared(file)));
    vm.set(holder, "fd", number);
    vm.set_flag(holder, "append", flags.contains(OFlags::APPEND));
    Ok(())
}

fn number_of(vm: &mut Vm, stream: Reference) -> Completion<i32> {
    let number = vm.get::<Reference>(stream, "fd").non_null().map(|holder| vm.get::<i32>(holder, "fd"));
    number.filter(|&number| number != -1).ok_or_else(|| vm.throw(IO_EXCEPTION, "Stream Closed"))
}

fn with_file<T>(vm: &mut Vm, stream: Reference, call: impl FnOnce(&Rc<Descriptor>) -> Attempt<T>) -> Completion<T> {
    let number = number_of(vm, stream)?;
    io(vm, |vm| call(&os::descriptor(vm, number)?))
}

fn length(vm: &mut Vm, stream: Reference) -> Completion<i64> {
    with_file(vm, stream, |file| Ok(os::get_file_size(file)?))
}

fn position(vm: &mut Vm, stream: Reference) -> Completion<i64> {
    with_file(vm, stream, |file| Ok(rustix::fs::tell(file)? as i64))
}

fn read_byte(vm: &mut Vm, stream: Reference) -> Completion<i32> {
    let array = vm.byte_array(&[0])?;
    Ok(if read_bytes(vm, stream, array, 0, 1)? == 1 { vm.array_bytes(array)[0].into() } else { -1 })
}

fn read_bytes(vm: &mut Vm, stream: Reference, array: Reference, start: i32, length: i32) -> Completion<i32> {
    let buffer = Buffer::in_array(vm, array, start, length)?;
    if length == 0 {
        return Ok(0);
    }
    let count = io(vm, |vm| {
        os::retrying(vm, |vm| number_of(vm, stream).map_err(Into::into).and_then(|number| os::read(vm, number, buffer)))
    })?;
    Ok(if count == 0 { -1 } else { count as i32 })
}

fn write_byte(vm: &mut Vm, stream: Reference, byte: i32) -> Completion {
    let array = vm.byte_array(&[byte as u8])?;
    write_bytes(vm, stream, array, 0, 1)
}

fn write_bytes(vm: &mut Vm, stream: Reference, array: Reference, start: i32, length: i32) -> Completion {
    let mut rest = Buffer::in_array(vm, array, start, length)?;
    while rest.length > 0 {
        let number = number_of(vm, stream)?;
        rest = rest.after(io(vm, |vm| os::retrying(vm, |vm| os::write(vm, number, rest)))?);
    }
    Ok(())
}
