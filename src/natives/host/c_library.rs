//! The calls into the C library that have no safe wrapper.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString};
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};

use memmap2::MmapOptions;

use super::os::{Buffer, Errno};
use crate::machine::Vm;
use crate::machine::native_memory::Block;

fn checked(result: libc::c_int) -> io::Result<()> {
    if result == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// The character set of the locale that the environment names, if that locale is installed.
pub fn locale_charset() -> Option<String> {
    // SAFETY: the locale is checked before use, and the text is copied before the locale is freed.
    unsafe {
        let locale = libc::newlocale(libc::LC_ALL_MASK, c"".as_ptr(), std::ptr::null_mut());
        if locale.is_null() {
            return None;
        }
        let charset = CStr::from_ptr(libc::nl_langinfo_l(libc::CODESET, locale)).to_string_lossy().into_owned();
        libc::freelocale(locale);
        Some(charset)
    }
}

/// A user or a group.
pub struct Account {
    pub id: u32,
    pub name: CString,
    /// Empty for a group.
    pub home: CString,
}

pub enum AccountKey<'a> {
    Id(u32),
    Name(&'a CStr),
}

/// Calls `look_up` with ever larger buffers until the entry fits. It returns an error number and any account.
fn find_account(
    mut look_up: impl FnMut(&mut [libc::c_char]) -> (i32, Option<Account>),
) -> Result<Option<Account>, Errno> {
    let mut buffer = vec![0; 4096];
    loop {
        match look_up(&mut buffer) {
            (libc::ERANGE, _) => buffer.resize(2 * buffer.len(), 0),
            (libc::EINTR, _) => {}
            // getpwnam(3) lists these errors as meaning that there is no such entry.
            (0 | libc::ENOENT | libc::ESRCH | libc::EBADF | libc::EPERM, account) => return Ok(account),
            (errno, _) => return Err(Errno::from_raw_os_error(errno)),
        }
    }
}

pub fn user(key: AccountKey) -> Result<Option<Account>, Errno> {
    // SAFETY: the entry is plain data. If it is found, its strings lie in `buffer`, which outlives their copying.
    find_account(|buffer| unsafe {
        let (mut entry, mut result): (libc::passwd, _) = (std::mem::zeroed(), std::ptr::null_mut());
        let (start, length) = (buffer.as_mut_ptr(), buffer.len());
        let errno = match key {
            AccountKey::Id(id) => libc::getpwuid_r(id, &mut entry, start, length, &mut result),
            AccountKey::Name(name) => libc::getpwnam_r(name.as_ptr(), &mut entry, start, length, &mut result),
        };
        let copy = |text| CStr::from_ptr(text).into();
        (
            errno,
            result.as_ref().map(|user| Account { id: user.pw_uid, name: copy(user.pw_name), home: copy(user.pw_dir) }),
        )
    })
}

pub fn group(key: AccountKey) -> Result<Option<Account>, Errno> {
    // SAFETY: as in `user`.
    find_account(|buffer| unsafe {
        let (mut entry, mut result): (libc::group, _) = (std::mem::zeroed(), std::ptr::null_mut());
        let (start, length) = (buffer.as_mut_ptr(), buffer.len());
        let errno = match key {
            AccountKey::Id(id) => libc::getgrgid_r(id, &mut entry, start, length, &mut result),
            AccountKey::Name(name) => libc::getgrnam_r(name.as_ptr(), &mut entry, start, length, &mut result),
        };
        let to_account = |group: &libc::group| Account {
            id: group.gr_gid,
            name: CStr::from_ptr(group.gr_name).into(),
            home: CString::default(),
        };
        (errno, result.as_ref().map(to_account))
    })
}

/// One `readv` into `buffers`, which may overlap.
pub fn read_vectored(vm: &mut Vm, file: impl AsFd, buffers: &[Buffer]) -> Result<usize, Errno> {
    let to_vector =
        |buffer: &Buffer| Ok(libc::iovec { iov_base: buffer.get_mut(vm)?.as_mut_ptr().cast(), iov_len: buffer.length });
    let vectors = buffers.iter().map(to_vector).collect::<Result<Vec<_>, Errno>>()?;
    // SAFETY: each range was just checked to be writable memory of `vm`, which is borrowed for the call.
    let count = unsafe { libc::readv(file.as_fd().as_raw_fd(), vectors.as_ptr(), vectors.len() as _) };
    count.try_into().map_err(|_| Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::IO))
}

/// Sets `FD_CLOEXEC` on every descriptor of the process except the standard streams.
pub fn set_close_on_exec_for_all() {
    let entries = std::fs::read_dir("/proc/self/fd").into_iter().flatten();
    let numbers = entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse::<i32>().ok());
    for number in numbers.filter(|&number| number > 2) {
        // SAFETY: the call takes no pointer, and fails without effect if the descriptor has been closed.
        unsafe { libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
}

pub fn socket_option<const N: usize>(socket: impl AsFd, level: i32, name: i32) -> io::Result<[i32; N]> {
    let mut value = [0; N];
    let mut length = size_of_val(&value) as libc::socklen_t;
    // SAFETY: the buffer has the stated length.
    checked(unsafe {
        libc::getsockopt(socket.as_fd().as_raw_fd(), level, name, value.as_mut_ptr().cast(), &mut length)
    })?;
    Ok(value)
}

pub fn set_socket_option(socket: impl AsFd, level: i32, name: i32, value: &[u8]) -> io::Result<()> {
    // SAFETY: the buffer has the stated length, and is only read.
    checked(unsafe {
        libc::setsockopt(socket.as_fd().as_raw_fd(), level, name, value.as_ptr().cast(), value.len() as _)
    })
}

/// Sets or clears a lock on part of a file, without waiting. A length of 0 reaches to any end.
pub fn lock_range(file: impl AsFd, kind: i32, start: i64, length: i64) -> io::Result<()> {
    let lock =
        libc::flock { l_type: kind as _, l_whence: libc::SEEK_SET as _, l_start: start, l_len: length, l_pid: 0 };
    // SAFETY: `F_SETLK` reads one `flock`.
    checked(unsafe { libc::fcntl(file.as_fd().as_raw_fd(), libc::F_SETLK, &lock) })
}

/// `mode` is one of `FileChannelImpl`'s: read-only, shared or private.
pub fn map_file(file: BorrowedFd, mode: i32, offset: u64, length: usize) -> io::Result<Block> {
    let mut options = MmapOptions::new();
    options.offset(offset).len(length);
    // SAFETY: the bytes are only ever copied, so it does no harm that another process may change them.
    unsafe {
        match mode {
            0 => options.map(&file).map(Block::ReadOnlyFile),
            1 => options.map_mut(&file).map(Block::WritableFile),
            _ => options.map_copy(&file).map(Block::WritableFile),
        }
    }
}

/// Writes back the pages of a mapping. `pages` starts on a page boundary, here and below.
pub fn flush_pages(pages: &[u8]) -> io::Result<()> {
    // SAFETY: the range is mapped, and its contents do not change.
    checked(unsafe { libc::msync(pages.as_ptr().cast_mut().cast(), pages.len(), libc::MS_SYNC) })
}

pub fn prefetch_pages(pages: &[u8]) -> io::Result<()> {
    // SAFETY: as in `flush_pages`.
    checked(unsafe { libc::madvise(pages.as_ptr().cast_mut().cast(), pages.len(), libc::MADV_WILLNEED) })
}

pub fn are_resident(pages: &[u8]) -> io::Result<bool> {
    let mut states = vec![0u8; pages.len().div_ceil(rustix::param::page_size())];
    // SAFETY: the range is mapped, and there is a byte for each of its pages.
    checked(unsafe { libc::mincore(pages.as_ptr().cast_mut().cast(), pages.len(), states.as_mut_ptr()) })?;
    Ok(states.iter().all(|state| state & 1 != 0))
}

pub enum Disposition {
    Default,
    Ignore,
    /// The function may do only what a signal handler may.
    Call(extern "C" fn(i32)),
}

/// Tells whether the signal was being ignored.
pub fn handle_signal(number: i32, disposition: Disposition) -> bool {
    let handler = match disposition {
        Disposition::Default => libc::SIG_DFL,
        Disposition::Ignore => libc::SIG_IGN,
        Disposition::Call(function) => function as libc::sighandler_t,
    };
    // SAFETY: the handler is one of the three kinds that `signal` takes.
    unsafe { libc::signal(number, handler) == libc::SIG_IGN }
}

pub fn unblock_signals(numbers: &[i32]) {
    // SAFETY: the set is plain data, and is initialized before it is read.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigemptyset(&mut set);
        for &number in numbers {
            libc::sigaddset(&mut set, number);
        }
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &set, std::ptr::null_mut());
    }
}

pub fn raise(number: i32) {
    // SAFETY: any number may be passed.
    unsafe { libc::raise(number) };
}

/// How far local time is ahead of UTC now, in seconds.
pub fn utc_offset() -> i64 {
    // SAFETY: `tm` is plain data, which the call fills.
    unsafe {
        let mut local: libc::tm = std::mem::zeroed();
        libc::localtime_r(&libc::time(std::ptr::null_mut()), &mut local);
        local.tm_gmtoff
    }
}

/// The name that the resolver has for an address.
pub fn host_name(address: IpAddr) -> Option<String> {
    use rustix::net::addr::SocketAddrArg;
    let (address, mut name) = (SocketAddr::new(address, 0).as_any(), [0u8; 1025]);
    // SAFETY: both buffers have the stated lengths.
    let failure = unsafe {
        let (into, room) = (name.as_mut_ptr().cast(), name.len() as _);
        libc::getnameinfo(
            address.as_ptr().cast(),
            address.addr_len(),
            into,
            room,
            std::ptr::null_mut(),
            0,
            libc::NI_NAMEREQD,
        )
    };
    CStr::from_bytes_until_nul(&name).ok().filter(|_| failure == 0).map(|name| name.to_string_lossy().into_owned())
}

/// One address of a network interface.
pub struct Binding {
    pub interface: String,
    pub index: i32,
    pub flags: i32,
    pub address: IpAddr,
    pub mask: IpAddr,
}

pub fn bindings() -> io::Result<Vec<Binding>> {
    let (mut first, mut found) = (std::ptr::null_mut(), Vec::new());
    // SAFETY: the list is read before it is freed, and each address as the type that its family names.
    unsafe {
        let ip = |address: *mut libc::sockaddr| match i32::from(address.as_ref()?.sa_family) {
            libc::AF_INET => {
                Some(Ipv4Addr::from((*address.cast::<libc::sockaddr_in>()).sin_addr.s_addr.to_ne_bytes()).into())
            }
            libc::AF_INET6 => Some(Ipv6Addr::from((*address.cast::<libc::sockaddr_in6>()).sin6_addr.s6_addr).into()),
            _ => None,
        };
        checked(libc::getifaddrs(&mut first))?;
        for entry in std::iter::successors(first.as_ref(), |entry| entry.ifa_next.as_ref()) {
            if let (Some(address), Some(mask)) = (ip(entry.ifa_addr), ip(entry.ifa_netmask)) {
                let interface = CStr::from_ptr(entry.ifa_name).to_string_lossy().into_owned();
                let index = libc::if_nametoindex(entry.ifa_name) as i32;
                found.push(Binding { interface, index, flags: entry.ifa_flags as i32, address, mask });
            }
        }
        libc::freeifaddrs(first);
    }
    Ok(found)
}
