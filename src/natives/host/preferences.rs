//! `java.util.prefs`, which keeps its nodes in files.

use rustix::fs::{Mode, OFlags};

use super::c_library;
use super::os::{self, Descriptor, Use};
use crate::natives::prelude::*;

pub fn register(registry: &mut Registry) {
    // Each gives the number of an error, or 0.
    registry
        .class("java/util/prefs/FileSystemPreferences")
        .add("chmod", |vm: &mut Vm, path: Reference, mode: i32| {
            let path = os::encode_path(vm, path, Use::Change)?;
            Ok(rustix::fs::chmod(path, Mode::from_raw_mode(mode as u32))
                .map_or_else(|errno| errno.raw_os_error(), |()| 0))
        })
        .add("lockFile0", |vm: &mut Vm, path: Reference, mode: i32, is_shared: bool| {
            let path = os::encode_path(vm, path, Use::Change)?;
            let (flags, kind) = if is_shared {
                (OFlags::RDONLY, libc::F_RDLCK)
            } else {
                (OFlags::WRONLY | OFlags::CREATE, libc::F_WRLCK)
            };
            let locked = os::caught(vm, |vm| {
                let file = os::open(vm, None, &path, flags, Mode::from_raw_mode(mode as u32))?;
                c_library::lock_range(&file, kind, 0, 0)?;
                Ok(vm.natives.host.descriptors.insert(Descriptor::shared(file)))
            });
            vm.primitive_array(&locked?.map_or_else(|errno| [0, errno.raw_os_error()], |number| [number, 0]))
        })
        // Closing the file releases its lock.
        .add("unlockFile0", |vm: &mut Vm, number: i32| {
            super::unix_dispatcher::errno_of(vm, |vm| os::close_descriptor(vm, number))
        });
}
