//! `java.io.UnixFileSystem`, which serves `java.io.File`.

use std::fs::Metadata;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use rustix::fs::{Access, AtFlags, CWD, OFlags, Timespec, Timestamps};

use super::os::{self, Descriptor, Errno, Use, io};
use crate::natives::prelude::*;

pub fn register(registry: &mut Registry) {
    registry
        .class("java/io/UnixFileSystem")
        .nothing_to_do("initIDs")
        .add("canonicalize0", |vm: &mut Vm, _: Reference, path: Reference| {
            let path = os::encode_path(vm, path, Use::Read)?;
            let canonical_path = io(vm, |_| Ok(canonical(&path)?))?;
            os::decode_path(vm, canonical_path.as_os_str())
        })
        .add("getBooleanAttributes0", |vm: &mut Vm, _: Reference, file: Reference| {
            inspect(vm, file, |found| 1 | i32::from(found.is_file()) << 1 | i32::from(found.is_dir()) << 2)
        })
        .add("checkAccess|checkAccess0", |vm: &mut Vm, _: Reference, file: Reference, access: i32| {
            path(vm, file, Use::Read)
                .map(|path| rustix::fs::access(path, Access::from_bits_truncate(access as _)).is_ok())
        })
        .add("getLastModifiedTime|getLastModifiedTime0", |vm: &mut Vm, _: Reference, file: Reference| {
            inspect(vm, file, |found| found.mtime().saturating_mul(1000).saturating_add(found.mtime_nsec() / 1_000_000))
        })
        .add("getLength|getLength0", |vm: &mut Vm, _: Reference, file: Reference| {
            inspect(vm, file, |found| found.len() as i64)
        })
        .add(
            "setPermission|setPermission0",
            |vm: &mut Vm, _: Reference, file: Reference, access: i32, enable: bool, owner_only: bool| {
                set_permission(vm, file, (access as u32 & 7) * if owner_only { 0o100 } else { 0o111 }, enable)
            },
        )
        .add("setReadOnly|setReadOnly0", |vm: &mut Vm, _: Reference, file: Reference| {
            set_permission(vm, file, 0o222, false)
        })
        .add("createFileExclusively|createFileExclusively0", |vm: &mut Vm, _: Reference, path: Reference| {
            let path = os::encode_path(vm, path, Use::Change)?;
            let flags = OFlags::RDWR | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
            io(vm, |_| match rustix::fs::open(path, flags, 0o666.into()) {
                Err(Errno::EXIST) => Ok(false),
                opened => {
                    Ok(Rc::into_inner(Descriptor::shared(opened?)).map_or(Ok(()), Descriptor::close).map(|()| true)?)
                }
            })
        })
        .add("delete0", |vm: &mut Vm, _: Reference, file: Reference| {
            change(vm, file, |path| std::fs::remove_file(path).or_else(|_| std::fs::remove_dir(path)))
        })
        .add("list|list0", |vm: &mut Vm, _: Reference, file: Reference| {
            let Ok(entries) = std::fs::read_dir(path(vm, file, Use::Read)?) else { return Ok(None) };
            // A listing that fails part of the way must not pass for a complete one.
            let Ok(entries) = entries.collect::<Result<Vec<_>, _>>() else { return Ok(None) };
            let names =
                entries.iter().map(|entry| os::decode_path(vm, &entry.file_name())).collect::<Completion<Vec<_>>>()?;
            vm.reference_array("java/lang/String", &names).map(Some)
        })
        .add("createDirectory|createDirectory0", |vm: &mut Vm, _: Reference, file: Reference| {
            change(vm, file, |path| std::fs::create_dir(path))
        })
        .add("rename0", |vm: &mut Vm, _: Reference, from: Reference, to: Reference| {
            let to = path(vm, to, Use::Change)?;
            change(vm, from, |from| std::fs::rename(from, to))
        })
        .add("setLastModifiedTime|setLastModifiedTime0", |vm: &mut Vm, _: Reference, file: Reference, time: i64| {
            let times = Timestamps {
                last_access: Timespec { tv_sec: 0, tv_nsec: rustix::fs::UTIME_OMIT },
                last_modification: Timespec { tv_sec: time / 1000, tv_nsec: time % 1000 * 1_000_000 },
            };
            change(vm, file, |path| Ok(rustix::fs::utimensat(CWD, path, &times, AtFlags::empty())?))
        })
        .add("getSpace|getSpace0", |vm: &mut Vm, _: Reference, file: Reference, which: i32| {
            vm.permit("the sizes of file systems")?;
            let blocks = |store: &rustix::fs::StatVfs| match which {
                0 => store.f_blocks,
                1 => store.f_bfree,
                _ => store.f_bavail,
            };
            path(vm, file, Use::Read).map(|path| {
                rustix::fs::statvfs(path)
                    .map_or(0, |store| blocks(&store).saturating_mul(store.f_frsize).min(i64::MAX as u64) as i64)
            })
        })
        .add("getNameMax0", |vm: &mut Vm, _: Reference, path: Option<Reference>| {
            let store =
                path.filter(|_| !vm.host.is_isolated()).and_then(|path| rustix::fs::statvfs(vm.text(path)).ok());
            store.map_or(255, |store| store.f_namemax as i64)
        });
}

fn path(vm: &mut Vm, file: Reference, purpose: Use) -> Completion<PathBuf> {
    let name =
        vm.get::<Reference>(file, "path").non_null().ok_or_else(|| vm.throw_bare("java/lang/NullPointerException"))?;
    let is_current_directory = vm.release() >= 25 && vm.string_contents(name).1.is_empty();
    if is_current_directory { os::permitted(vm, ".".into(), purpose) } else { os::encode_path(vm, name, purpose) }
}

/// Zero if there is no such file.
fn inspect<T: Default>(vm: &mut Vm, file: Reference, attribute: impl FnOnce(Metadata) -> T) -> Completion<T> {
    Ok(path(vm, file, Use::Read)?.metadata().map_or_default(attribute))
}

fn change(vm: &mut Vm, file: Reference, call: impl FnOnce(&Path) -> std::io::Result<()>) -> Completion<bool> {
    Ok(call(&path(vm, file, Use::Change)?).is_ok())
}

fn set_permission(vm: &mut Vm, file: Reference, bits: u32, enable: bool) -> Completion<bool> {
    change(vm, file, |path| {
        let mode = path.metadata()?.mode();
        std::fs::set_permissions(path, PermissionsExt::from_mode(if enable { mode | bits } else { mode & !bits }))
    })
}

/// Resolves the longest part of `path` that exists, and takes `.` and `..` out of the rest.
fn canonical(path: &Path) -> std::io::Result<PathBuf> {
    const MAX_LENGTH: usize = libc::PATH_MAX as usize;
    if path.as_os_str().len() > MAX_LENGTH {
        return Err(Errno::NAMETOOLONG.into());
    }
    let (mut resolved, mut rest) = (PathBuf::new(), path);
    for prefix in path.ancestors() {
        match prefix.canonicalize() {
            Ok(existing) => {
                (resolved, rest) = (existing, path.strip_prefix(prefix).unwrap_or(path));
                break;
            }
            // As in the JDK, any error in resolving the whole path is ignored.
            Err(_) if prefix == path => {}
            Err(error)
                if matches!(Errno::from_io_error(&error), Some(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS)) => {}
            Err(error) => return Err(error),
        }
    }
    for part in rest.components() {
        match part {
            Component::ParentDir => drop(resolved.pop()),
            Component::CurDir => {}
            _ => resolved.push(part),
        }
    }
    Ok(resolved)
}
