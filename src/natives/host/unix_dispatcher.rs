//! `sun.nio.fs.UnixNativeDispatcher`: the system calls behind `java.nio.file`.

use std::ffi::CString;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::{self, Access, AtFlags, CWD, Dir, FileType, Gid, Mode, OFlags, StatxFlags, Timespec, Timestamps, Uid};

use super::c_library::{self, Account, AccountKey};
use super::os::{self, Attempt, Buffer, Descriptor, Errno, Use};
use crate::machine::throwing::thrown;
use crate::natives::prelude::*;
use crate::natives::registry::Natives;

const HERE: i32 = libc::AT_FDCWD;
const NO_FOLLOW: i32 = libc::AT_SYMLINK_NOFOLLOW;
const MICROSECOND: i64 = 1000;

pub fn register(registry: &mut Registry) {
    let class = registry.class("sun/nio/fs/UnixNativeDispatcher");
    // The capabilities: `openat` and its kin, every way to set times, extended attributes and birth times.
    let class = class.add("init", |vm: &mut Vm| if vm.release() >= 25 { 0x1_000a } else { 0x1_003e });
    accounts(extended_attributes(attributes(directories(names(files(class))))));
}

/// Runs `calls`, and throws a `UnixException` if one fails.
pub fn unix<T>(vm: &mut Vm, calls: impl FnOnce(&mut Vm) -> Attempt<T>) -> Completion<T> {
    let made =
        |vm: &mut Vm, errno: Errno| vm.construct("sun/nio/fs/UnixException", "(I)V", &[errno.raw_os_error().into()]);
    os::caught(vm, calls)?.map_err(|errno| thrown(made(vm, errno)))
}

/// Runs `calls`, and gives the number of the error, or 0.
pub fn errno_of(vm: &mut Vm, calls: impl FnOnce(&mut Vm) -> Attempt) -> Completion<i32> {
    Ok(os::caught(vm, calls)?.map_or_else(Errno::raw_os_error, |()| 0))
}

pub fn path(vm: &mut Vm, address: i64, purpose: Use) -> Attempt<PathBuf> {
    let path = os::path_of_bytes(os::c_string(vm, address)?.to_bytes()).to_owned();
    Ok(os::permitted(vm, path, purpose)?)
}

/// Makes a call on the path at `address`, which starts from the open `directory`.
fn at<T>(
    vm: &mut Vm,
    directory: i32,
    address: i64,
    purpose: Use,
    call: impl FnOnce(BorrowedFd, &Path) -> Result<T, Errno>,
) -> Attempt<T> {
    let path = path(vm, address, purpose)?;
    Ok(if directory == HERE { call(CWD, &path) } else { call(os::descriptor(vm, directory)?.as_fd(), &path) }?)
}

fn change_at(
    vm: &mut Vm,
    directory: i32,
    address: i64,
    call: impl FnOnce(BorrowedFd, &Path) -> Result<(), Errno>,
) -> Completion {
    unix(vm, |vm| at(vm, directory, address, Use::Change, call))
}

fn change_open(vm: &mut Vm, number: i32, call: impl FnOnce(BorrowedFd) -> Result<(), Errno>) -> Completion {
    vm.permit("files for writing")?;
    unix(vm, |vm| Ok(call(os::descriptor(vm, number)?.as_fd())?))
}

fn at_flags(flags: i32) -> AtFlags {
    AtFlags::from_bits_retain(flags as u32)
}

fn mode(bits: i32) -> Mode {
    Mode::from_raw_mode(bits as u32)
}

fn files(class: Natives) -> Natives {
    fn open(vm: &mut Vm, directory: i32, address: i64, flags: i32, bits: i32) -> Completion<i32> {
        let flags = OFlags::from_bits_retain(flags as u32);
        let file = unix(vm, |vm| {
            let path = path(vm, address, Use::of(flags))?;
            let directory = (directory != HERE).then(|| os::descriptor(vm, directory)).transpose()?;
            os::open(vm, directory, &path, flags, mode(bits))
        })?;
        Ok(vm.natives.host.descriptors.insert(Descriptor::shared(file)))
    }
    class
        .add("open0", |vm: &mut Vm, address: i64, flags: i32, bits: i32| open(vm, HERE, address, flags, bits))
        .add("openat0", open)
        .add("dup", |vm: &mut Vm, number: i32| unix(vm, |vm| os::duplicate_descriptor(vm, number)))
        .add("close0", |vm: &mut Vm, number: i32| unix(vm, |vm| os::close_descriptor(vm, number)))
        .add("read|read0", |vm: &mut Vm, number: i32, address: i64, length: i32| {
            unix(vm, |vm| os::retrying(vm, |vm| os::read(vm, number, Buffer::at(address, length))))
                .map(|count| count as i32)
        })
        .add("write|write0", |vm: &mut Vm, number: i32, address: i64, length: i32| {
            unix(vm, |vm| os::retrying(vm, |vm| os::write(vm, number, Buffer::at(address, length))))
                .map(|count| count as i32)
        })
        .add("strerror", |vm: &mut Vm, number: i32| {
            vm.byte_array(os::describe(Errno::from_raw_os_error(number.clamp(1, 4095))).as_bytes())
        })
}

fn names(class: Natives) -> Natives {
    fn unlink(vm: &mut Vm, directory: i32, address: i64, flags: i32) -> Completion {
        change_at(vm, directory, address, |from, path| fs::unlinkat(from, path, at_flags(flags)))
    }
    fn with_two(vm: &mut Vm, first: i64, second: i64, call: fn(PathBuf, PathBuf) -> Result<(), Errno>) -> Completion {
        unix(vm, |vm| Ok(call(path(vm, first, Use::Change)?, path(vm, second, Use::Change)?)?))
    }
    fn path_bytes(vm: &mut Vm, find: impl FnOnce(&mut Vm) -> Attempt<PathBuf>) -> Completion<Reference> {
        let found = unix(vm, find)?;
        vm.byte_array(found.as_os_str().as_bytes())
    }
    class
        .add("getcwd", |vm: &mut Vm| {
            path_bytes(vm, |vm| Ok(if vm.host.is_isolated() { "/".into() } else { std::env::current_dir()? }))
        })
        .add("readlink0", |vm: &mut Vm, address: i64| {
            path_bytes(vm, |vm| Ok(path(vm, address, Use::Read)?.read_link()?))
        })
        .add("realpath0", |vm: &mut Vm, address: i64| {
            path_bytes(vm, |vm| Ok(path(vm, address, Use::Read)?.canonicalize()?))
        })
        .add("link0", |vm: &mut Vm, old: i64, new: i64| with_two(vm, old, new, fs::link))
        .add("symlink0", |vm: &mut Vm, old: i64, new: i64| with_two(vm, old, new, fs::symlink))
        .add("rename0", |vm: &mut Vm, old: i64, new: i64| with_two(vm, old, new, fs::rename))
        .add("renameat0", |vm: &mut Vm, old_directory: i32, old: i64, new_directory: i32, new: i64| {
            let (to, new) = unix(vm, |vm| Ok((os::descriptor(vm, new_directory)?, path(vm, new, Use::Change)?)))?;
            change_at(vm, old_directory, old, |from, old| fs::renameat(from, old, to, new))
        })
        .add("unlink0", |vm: &mut Vm, address: i64| unlink(vm, HERE, address, 0))
        .add("rmdir0", |vm: &mut Vm, address: i64| unlink(vm, HERE, address, libc::AT_REMOVEDIR))
        .add("unlinkat0", unlink)
        .add("mkdir0", |vm: &mut Vm, address: i64, bits: i32| {
            change_at(vm, HERE, address, |from, path| fs::mkdirat(from, path, mode(bits)))
        })
        .add("mknod0", |vm: &mut Vm, address: i64, bits: i32, device: i64| {
            let kind = FileType::from_raw_mode(bits as u32);
            change_at(vm, HERE, address, |from, path| fs::mknodat(from, path, kind, mode(bits), device as u64))
        })
}

/// A stream is known by the number of its descriptor, which is closed with it.
fn directories(class: Natives) -> Natives {
    fn stream(vm: &mut Vm, number: i32) -> Attempt<i64> {
        let directory = os::descriptor(vm, number)?;
        if !FileType::from_raw_mode(fs::fstat(&directory)?.st_mode).is_dir() {
            return Err(Errno::NOTDIR.into());
        }
        // Opening the directory again would need search permission, which listing it does not.
        let entries = Dir::new(rustix::io::fcntl_dupfd_cloexec(directory, 0)?)?;
        Ok((vm.natives.host.directories.insert(entries) as i64) << 32 | i64::from(number))
    }
    class
        .add("opendir0", |vm: &mut Vm, address: i64| {
            unix(vm, |vm| {
                let opened =
                    fs::open(path(vm, address, Use::Read)?, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
                let number = vm.natives.host.descriptors.insert(Descriptor::shared(opened));
                stream(vm, number)
            })
        })
        .add("fdopendir", |vm: &mut Vm, number: i32| unix(vm, |vm| stream(vm, number)))
        .add("closedir", |vm: &mut Vm, stream: i64| {
            vm.natives.host.directories.try_remove((stream >> 32) as usize);
            unix(vm, |vm| os::close_descriptor(vm, stream as i32))
        })
        .add("readdir|readdir0", |vm: &mut Vm, stream: i64| {
            let entry = unix(vm, |vm| {
                Ok(vm
                    .natives
                    .host
                    .directories
                    .get_mut((stream >> 32) as usize)
                    .ok_or(Errno::BADF)?
                    .read()
                    .transpose()?)
            })?;
            entry.map(|entry| vm.byte_array(entry.file_name().to_bytes())).transpose()
        })
}

fn store_status(vm: &mut Vm, status: fs::Statx, into: Reference) {
    let ints = [
        ("st_mode", status.stx_mode.into()),
        ("st_nlink", status.stx_nlink),
        ("st_uid", status.stx_uid),
        ("st_gid", status.stx_gid),
    ];
    ints.into_iter().for_each(|(name, value)| vm.set(into, name, value as i32));
    let longs = [
        ("st_ino", status.stx_ino),
        ("st_size", status.stx_size),
        ("st_dev", fs::makedev(status.stx_dev_major, status.stx_dev_minor)),
        ("st_rdev", fs::makedev(status.stx_rdev_major, status.stx_rdev_minor)),
    ];
    longs.into_iter().for_each(|(name, value)| vm.set(into, name, value as i64));
    // The fields for birth times were added in update releases of JDK 17 and 21.
    let has_field =
        |vm: &Vm, name: &str| !name.contains("birthtime") || vm.find_field(vm.class_of(into), name).is_some();
    let has_birth = status.stx_mask & StatxFlags::BTIME.bits() != 0;
    for (seconds, nanoseconds, time) in [
        ("st_atime_sec", "st_atime_nsec", status.stx_atime),
        ("st_mtime_sec", "st_mtime_nsec", status.stx_mtime),
        ("st_ctime_sec", "st_ctime_nsec", status.stx_ctime),
        ("st_birthtime_sec", "st_birthtime_nsec", if has_birth { status.stx_btime } else { status.stx_mtime }),
    ] {
        vm.set(into, seconds, time.tv_sec);
        if has_field(vm, nanoseconds) {
            vm.set(into, nanoseconds, i64::from(time.tv_nsec));
        }
    }
    if has_field(vm, "birthtime_available") {
        vm.set_flag(into, "birthtime_available", has_birth);
    }
}

/// Each time is a count of `unit` nanoseconds.
fn times(access: i64, modification: i64, unit: i64) -> Timestamps {
    let per_second = 1_000_000_000 / unit;
    let time =
        |count: i64| Timespec { tv_sec: count.div_euclid(per_second), tv_nsec: count.rem_euclid(per_second) * unit };
    Timestamps { last_access: time(access), last_modification: time(modification) }
}

fn attributes(class: Natives) -> Natives {
    fn status(vm: &mut Vm, directory: i32, address: i64, flags: i32) -> Attempt<fs::Statx> {
        at(vm, directory, address, Use::Read, |from, path| fs::statx(from, path, at_flags(flags), StatxFlags::ALL))
    }
    fn stat_at(vm: &mut Vm, directory: i32, address: i64, flags: i32, into: Reference) -> Completion {
        unix(vm, |vm| status(vm, directory, address, flags)).map(|status| store_status(vm, status, into))
    }
    fn access(vm: &mut Vm, address: i64, wanted: i32) -> Attempt {
        Ok(fs::access(path(vm, address, Use::Read)?, Access::from_bits_truncate(wanted as _))?)
    }
    fn owners(user: i32, group: i32) -> (Option<Uid>, Option<Gid>) {
        ((user != -1).then(|| Uid::from_raw(user as u32)), (group != -1).then(|| Gid::from_raw(group as u32)))
    }
    fn chown(vm: &mut Vm, address: i64, (user, group): (Option<Uid>, Option<Gid>), flags: i32) -> Completion {
        change_at(vm, HERE, address, |from, path| fs::chownat(from, path, user, group, at_flags(flags)))
    }
    fn chmod(vm: &mut Vm, directory: i32, address: i64, bits: i32, flags: i32) -> Completion {
        change_at(vm, directory, address, |from, path| fs::chmodat(from, path, mode(bits), at_flags(flags)))
    }
    fn touch(vm: &mut Vm, directory: i32, address: i64, times: Timestamps, flags: i32) -> Completion {
        change_at(vm, directory, address, |from, path| fs::utimensat(from, path, &times, at_flags(flags)))
    }
    let touch_open = |unit| {
        move |vm: &mut Vm, number: i32, read: i64, written: i64| {
            change_open(vm, number, |file| fs::futimens(file, &times(read, written, unit)))
        }
    };
    let touch_named = |flags| {
        move |vm: &mut Vm, address: i64, read: i64, written: i64| {
            touch(vm, HERE, address, times(read, written, MICROSECOND), flags)
        }
    };
    class
        .add("stat0", |vm: &mut Vm, address: i64, into: Reference| stat_at(vm, HERE, address, 0, into))
        .add("stat0", |vm: &mut Vm, address: i64, into: Reference| {
            errno_of(vm, |vm| status(vm, HERE, address, 0).map(|status| store_status(vm, status, into)))
        })
        .add("stat1", |vm: &mut Vm, address: i64| {
            os::caught(vm, |vm| status(vm, HERE, address, 0))
                .map(|found| found.map_or(0, |status| i32::from(status.stx_mode)))
        })
        .add("lstat0", |vm: &mut Vm, address: i64, into: Reference| stat_at(vm, HERE, address, NO_FOLLOW, into))
        .add("fstatat0", stat_at)
        .add("fstat|fstat0", |vm: &mut Vm, number: i32, into: Reference| {
            let status =
                unix(vm, |vm| Ok(fs::statx(os::descriptor(vm, number)?, c"", AtFlags::EMPTY_PATH, StatxFlags::ALL)?));
            status.map(|status| store_status(vm, status, into))
        })
        .add("access0", |vm: &mut Vm, address: i64, wanted: i32| unix(vm, |vm| access(vm, address, wanted)))
        .add("access0", |vm: &mut Vm, address: i64, wanted: i32| errno_of(vm, |vm| access(vm, address, wanted)))
        .add("exists0", |vm: &mut Vm, address: i64| errno_of(vm, |vm| access(vm, address, 0)).map(|errno| errno == 0))
        .add("chown0", |vm: &mut Vm, address: i64, user: i32, group: i32| chown(vm, address, owners(user, group), 0))
        .add("lchown0", |vm: &mut Vm, address: i64, user: i32, group: i32| {
            chown(vm, address, owners(user, group), NO_FOLLOW)
        })
        .add("fchown|fchown0", |vm: &mut Vm, number: i32, user: i32, group: i32| {
            let (user, group) = owners(user, group);
            change_open(vm, number, |file| fs::fchown(file, user, group))
        })
        .add("chmod0", |vm: &mut Vm, address: i64, bits: i32| chmod(vm, HERE, address, bits, 0))
        .add("fchmodat0", chmod)
        .add("fchmodatNoFollowSupported0", |_: &mut Vm| false)
        .add("fchmod|fchmod0", |vm: &mut Vm, number: i32, bits: i32| {
            change_open(vm, number, |file| fs::fchmod(file, mode(bits)))
        })
        .add("utimes0", touch_named(0))
        .add("lutimes0", touch_named(NO_FOLLOW))
        .add("futimes|futimes0", touch_open(MICROSECOND))
        .add("futimens|futimens0", touch_open(1))
        .add("utimensat0", |vm: &mut Vm, directory: i32, address: i64, read: i64, written: i64, flags: i32| {
            touch(vm, directory, address, times(read, written, 1), flags)
        })
        .add("statvfs0", |vm: &mut Vm, address: i64, into: Reference| {
            vm.permit("the sizes of file systems")?;
            unix(vm, |vm| Ok(fs::statvfs(path(vm, address, Use::Read)?)?)).map(|store| {
                let sizes = [
                    ("f_frsize", store.f_frsize),
                    ("f_blocks", store.f_blocks),
                    ("f_bfree", store.f_bfree),
                    ("f_bavail", store.f_bavail),
                ];
                sizes.into_iter().for_each(|(name, value)| vm.set(into, name, value as i64));
            })
        })
}

fn name(vm: &mut Vm, address: i64) -> Completion<CString> {
    unix(vm, |vm| Ok(os::c_string(vm, address)?.to_owned()))
}

fn extended_attributes(class: Natives) -> Natives {
    class
        .add("fgetxattr0", |vm: &mut Vm, number: i32, key: i64, address: i64, length: i32| {
            let key = name(vm, key)?;
            unix(vm, |vm| {
                let (file, buffer) = (os::descriptor(vm, number)?, Buffer::at(address, length).get_mut(vm)?);
                // An empty buffer asks for the size.
                Ok(if length == 0 { fs::fgetxattr_query(file, key) } else { fs::fgetxattr(file, key, buffer) }? as i32)
            })
        })
        .add("fsetxattr0", |vm: &mut Vm, number: i32, key: i64, address: i64, length: i32| {
            let (key, value) = (name(vm, key)?, Buffer::at(address, length).get(vm).map(<[u8]>::to_vec));
            change_open(vm, number, |file| fs::fsetxattr(file, key, &value?, fs::XattrFlags::empty()))
        })
        .add("fremovexattr0", |vm: &mut Vm, number: i32, key: i64| {
            let key = name(vm, key)?;
            change_open(vm, number, |file| fs::fremovexattr(file, key))
        })
        .add("flistxattr", |vm: &mut Vm, number: i32, address: i64, length: i32| {
            unix(vm, |vm| {
                let (file, buffer) = (os::descriptor(vm, number)?, Buffer::at(address, length).get_mut(vm)?);
                Ok(if length == 0 { fs::flistxattr_query(file) } else { fs::flistxattr(file, buffer) }? as i32)
            })
        })
}

fn accounts(class: Natives) -> Natives {
    type Lookup = fn(AccountKey) -> Result<Option<Account>, Errno>;
    let name_of = |look_up: Lookup| {
        move |vm: &mut Vm, id: i32| {
            vm.permit("user accounts")?;
            let account = unix(vm, |_| Ok(look_up(AccountKey::Id(id as u32))?.ok_or(Errno::NOENT)?))?;
            vm.byte_array(account.name.to_bytes())
        }
    };
    let id_of = |look_up: Lookup| {
        move |vm: &mut Vm, address: i64| {
            vm.permit("user accounts")?;
            let name = name(vm, address)?;
            unix(vm, |_| Ok(look_up(AccountKey::Name(&name))?.map_or(-1, |account| account.id as i32)))
        }
    };
    class
        .add("getpwuid", name_of(c_library::user))
        .add("getgrgid", name_of(c_library::group))
        .add("getpwnam0", id_of(c_library::user))
        .add("getgrnam0", id_of(c_library::group))
}
