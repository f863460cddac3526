//! Copying files and reading the table of mounts, for `java.nio.file`.

use std::io::{BufRead, Read, Write};

use rustix::fs::{Mode, OFlags, SeekFrom};

use super::channels::UNSUPPORTED;
use super::os::{self, Attempt, Buffer, Descriptor, Errno, Use};
use super::unix_dispatcher::{path, unix};
use crate::natives::prelude::*;

pub fn register(registry: &mut Registry) {
    registry.class("sun/nio/fs/UnixCopyFile").add("transfer", copy);
    registry
        .class("sun/nio/fs/UnixFileSystem")
        .add("bufferedCopy0", |vm: &mut Vm, to: i32, from: i32, _: i64, _: i32, cancelled: i64| {
            copy(vm, to, from, cancelled)
        });
    // A `FILE` is the number of a descriptor.
    registry
        .class("sun/nio/fs/LinuxNativeDispatcher")
        .nothing_to_do("init")
        .add("directCopy0", |_: &mut Vm, _: i32, _: i32, _: i64| UNSUPPORTED as i32)
        // Advice may be ignored.
        .any_descriptor("posix_fadvise", |_| Ok(0))
        .add("setmntent0", |vm: &mut Vm, address: i64, _: i64| {
            let table = unix(vm, |vm| {
                // The kernel's file cannot be read from the middle of a line, so this reads from a copy.
                let mut copy =
                    std::fs::File::from(rustix::fs::memfd_create("mounts", rustix::fs::MemfdFlags::CLOEXEC)?);
                let mut text = Vec::new();
                std::fs::File::from(rustix::fs::open(path(vm, address, Use::Read)?, OFlags::CLOEXEC, Mode::empty())?)
                    .read_to_end(&mut text)?;
                copy.write_all(&text)?;
                rustix::fs::seek(&copy, SeekFrom::Start(0))?;
                Ok(copy)
            });
            table.map(|table| i64::from(vm.natives.host.descriptors.insert(Descriptor::shared(table))))
        })
        .add("getmntent0", |vm: &mut Vm, table: i64, entry: Reference, _: i64, _: i32| {
            let Some(line) = unix(vm, |vm| next_line(vm, table))? else { return Ok(-1) };
            for (field, text) in ["name", "dir", "fstype", "opts"].into_iter().zip(line.split(|&byte| byte == b' ')) {
                let text = vm.byte_array(&unescape_octal(text))?;
                vm.set(entry, field, text);
            }
            Ok(0)
        })
        .add("endmntent", |vm: &mut Vm, table: i64| os::close(vm, table as i32));
    registry
        .class("sun/nio/fs/UnixNativeDispatcher")
        .add("getlinelen", |vm: &mut Vm, table: i64| {
            unix(vm, |vm| Ok(next_line(vm, table)?.map_or(-1, |line| line.len() as i32)))
        })
        .add("rewind", |vm: &mut Vm, table: i64| {
            unix(vm, |vm| Ok(rustix::fs::seek(os::descriptor(vm, table as i32)?, SeekFrom::Start(0)).map(drop)?))
        });
}

/// Decodes the escapes of the mount table, each a backslash and three octal digits.
fn unescape_octal(mut text: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    loop {
        let byte;
        (byte, text) = match *text {
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', ref rest @ ..] => {
                ((high & 7) << 6 | (middle & 7) << 3 | low & 7, rest)
            }
            [first, ref rest @ ..] => (first, rest),
            [] => return bytes,
        };
        bytes.push(byte);
    }
}

fn next_line(vm: &mut Vm, table: i64) -> Attempt<Option<Vec<u8>>> {
    let (table, mut ahead, mut line) = (os::descriptor(vm, table as i32)?, vec![0; 1 << 16], Vec::new());
    let count = rustix::io::pread(&table, &mut ahead[..], rustix::fs::tell(&table)?)?;
    let length = (&ahead[..count]).read_until(b'\n', &mut line)?;
    rustix::fs::seek(&table, SeekFrom::Current(length as i64))?;
    Ok((length > 0).then_some(line))
}

/// Another thread cancels the copy by setting the `int` at `cancelled`, unless that address is 0.
fn copy(vm: &mut Vm, to: i32, from: i32, cancelled: i64) -> Completion {
    const CHUNK: usize = 1 << 16;
    let array = vm.byte_array(&[0; CHUNK])?;
    let whole = Buffer::in_array(vm, array, 0, CHUNK as i32)?;
    unix(vm, |vm| {
        while let count @ 1.. = os::retrying(vm, |vm| os::read(vm, from, whole))? {
            let mut rest = Buffer::in_array(vm, array, 0, count as i32)?;
            while rest.length > 0 {
                rest = rest.after(os::retrying(vm, |vm| os::write(vm, to, rest))?);
            }
            vm.yield_now()?;
            if cancelled != 0 && Buffer::at(cancelled, 4).get(vm)? != [0; 4] {
                return Err(Errno::CANCELED.into());
            }
        }
        Ok(())
    })
}
