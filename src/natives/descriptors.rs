//! Open files, pipes and sockets.
//!
//! The integers that Java code holds are keys into a table of its own machine. So a program reaches no descriptor of
//! the process that hosts it, and whatever it leaves open is closed with the machine.

#![allow(unsafe_code)]

use std::cell::{Cell, OnceCell};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, IntoRawFd, OwnedFd, RawFd};
use std::rc::Rc;
use std::time::Duration;

use rustix::fs::{FileType, OFlags};
use rustix::io::Errno;
use rustix::net::{SocketType, sockopt};
use slab::Slab;

const STANDARD_STREAM_COUNT: usize = 3;

pub struct Descriptor {
    raw: RawFd,
    /// None for a standard stream of the process, which is never closed.
    owner: Option<OwnedFd>,
    /// `POLLIN` if a read could block the whole process, so that it must be polled first, and `POLLOUT` for a write.
    polled_events: i16,
    /// Whether the host's descriptor is in non-blocking mode only because this machine set it so.
    pub is_private: bool,
    /// Whether Java code expects a read or a write to wait.
    pub is_blocking: Cell<bool>,
}

impl AsFd for Descriptor {
    fn as_fd(&self) -> BorrowedFd<'_> {
        // SAFETY: the descriptor is `owner`, which is taken only when `self` is consumed, or is a standard stream.
        unsafe { BorrowedFd::borrow_raw(self.raw) }
    }
}

/// Returns the events to poll for before a call on `file`, whose mode is blocking.
fn get_polled_events(file: BorrowedFd) -> i16 {
    use libc::{POLLIN, POLLOUT};
    let events = match rustix::fs::fstat(file).map(|status| FileType::from_raw_mode(status.st_mode)) {
        // A polled write is split into parts, which a datagram must not be.
        Ok(FileType::Socket) if sockopt::socket_type(file) != Ok(SocketType::STREAM) => POLLIN,
        Ok(FileType::Fifo | FileType::Socket) => POLLIN | POLLOUT,
        Ok(FileType::CharacterDevice) if rustix::termios::isatty(file) => POLLIN | POLLOUT,
        // Some devices, such as /dev/random, accept writes and never report `POLLOUT`.
        Ok(FileType::CharacterDevice) => POLLIN,
        _ => return 0,
    };
    // A call in a direction that is not open fails at once, and its event never occurs.
    match rustix::fs::fcntl_getfl(file).map(|flags| flags & OFlags::ACCMODE) {
        Ok(OFlags::RDONLY) => events & POLLIN,
        Ok(OFlags::WRONLY) => events & POLLOUT,
        _ => events,
    }
}

impl Descriptor {
    fn new(raw: RawFd, owner: Option<OwnedFd>, polled_events: i16, is_private: bool) -> Rc<Descriptor> {
        Rc::new(Descriptor { raw, owner, polled_events, is_private, is_blocking: Cell::new(true) })
    }

    /// For a descriptor that other processes may share, whose mode must stay as it is.
    pub fn shared(host: impl Into<OwnedFd>) -> Rc<Descriptor> {
        let host = host.into();
        let polled_events = get_polled_events(host.as_fd());
        Descriptor::new(host.as_raw_fd(), Some(host), polled_events, false)
    }

    /// For a socket or the end of a pipe that only this machine uses.
    pub fn private(host: OwnedFd) -> Rc<Descriptor> {
        match rustix::fs::fcntl_setfl(&host, OFlags::NONBLOCK) {
            Ok(()) => Descriptor::new(host.as_raw_fd(), Some(host), 0, true),
            Err(_) => Descriptor::shared(host),
        }
    }

    /// Creates another descriptor for the same open file, as `dup` does.
    pub fn duplicate(&self) -> Result<Rc<Descriptor>, Errno> {
        let host = rustix::io::fcntl_dupfd_cloexec(self, STANDARD_STREAM_COUNT as RawFd)?;
        let duplicate = Descriptor::new(host.as_raw_fd(), Some(host), self.polled_events, self.is_private);
        duplicate.is_blocking.set(self.is_blocking.get());
        Ok(duplicate)
    }

    /// Returns whether a call that needs `events` could block the whole process.
    pub fn must_poll(&self, events: i16) -> bool {
        self.polled_events & events != 0
    }

    /// Returns whether closing blocks until unsent data is acknowledged, as `SO_LINGER` requests.
    pub fn is_lingering(&self) -> bool {
        self.is_private
            && sockopt::socket_linger(self).is_ok_and(|timeout| timeout.is_some_and(|timeout| !timeout.is_zero()))
    }

    /// Closes the descriptor. Some file systems report a failed write only here.
    pub fn close(mut self) -> Result<(), Errno> {
        // SAFETY: the descriptor is owned, and is not used again.
        let has_failed = self.owner.take().is_some_and(|owner| unsafe { libc::close(owner.into_raw_fd()) } == -1);
        match has_failed.then(std::io::Error::last_os_error).as_ref().and_then(Errno::from_io_error) {
            None | Some(Errno::INTR) => Ok(()),
            Some(errno) => Err(errno),
        }
    }

    pub fn raw(&self) -> RawFd {
        self.raw
    }

    pub fn is_ready(&self, events: i16) -> bool {
        self.events(events) != 0
    }

    /// Those of the `wanted` events that hold now, and any error.
    pub fn events(&self, wanted: i16) -> i16 {
        poll_events(&[(self.raw(), wanted)], Some(Duration::ZERO))[0]
    }
}

/// The last reference may be that of a thread that was blocked on the descriptor while another closed it.
impl Drop for Descriptor {
    fn drop(&mut self) {
        if self.owner.is_some() && self.is_lingering() {
            let owner = self.owner.take();
            // If no thread can be created, the closure is dropped and so closes the descriptor here.
            let _ = std::thread::Builder::new().spawn(move || drop(owner));
        }
    }
}

#[derive(Default)]
pub struct Descriptors {
    /// Numbers 0 to 2, which are bound to the process's streams on first use and are never given out again.
    standard_streams: [OnceCell<Rc<Descriptor>>; STANDARD_STREAM_COUNT],
    /// Numbers from 3.
    others: Slab<Rc<Descriptor>>,
}

impl Descriptors {
    pub fn insert(&mut self, descriptor: Rc<Descriptor>) -> i32 {
        (self.others.insert(descriptor) + STANDARD_STREAM_COUNT) as i32
    }

    pub fn get(&self, number: i32) -> Result<Rc<Descriptor>, Errno> {
        let index = number as usize;
        let Some(stream) = self.standard_streams.get(index) else {
            return self.others.get(index - STANDARD_STREAM_COUNT).cloned().ok_or(Errno::BADF);
        };
        let bind_stream = || {
            let host = [rustix::stdio::stdin(), rustix::stdio::stdout(), rustix::stdio::stderr()][index];
            Descriptor::new(number, None, get_polled_events(host), false)
        };
        Ok(Rc::clone(stream.get_or_init(bind_stream)))
    }

    /// Makes `number` stand for `descriptor`, and returns what it stood for, if that was in use.
    pub fn replace(&mut self, number: i32, descriptor: Rc<Descriptor>) -> Result<Option<Rc<Descriptor>>, Errno> {
        let index = number as usize;
        if let Some(stream) = self.standard_streams.get_mut(index) {
            return Ok(std::mem::replace(stream, descriptor.into()).into_inner());
        }
        let entry = self.others.get_mut(index - STANDARD_STREAM_COUNT).ok_or(Errno::BADF)?;
        Ok(Some(std::mem::replace(entry, descriptor)))
    }

    /// Frees `number`, which is not that of a standard stream, and returns what it stood for.
    pub fn remove(&mut self, number: i32) -> Result<Rc<Descriptor>, Errno> {
        self.others.try_remove((number as usize).wrapping_sub(STANDARD_STREAM_COUNT)).ok_or(Errno::BADF)
    }
}

pub fn null_device() -> Result<Rc<Descriptor>, Errno> {
    rustix::fs::open("/dev/null", OFlags::RDWR | OFlags::CLOEXEC, 0.into()).map(Descriptor::shared)
}

/// Tells which descriptors are ready for their events, waiting up to `patience` for the first.
pub fn poll(interests: &[(RawFd, i16)], patience: Option<Duration>) -> Vec<bool> {
    poll_events(interests, patience).into_iter().map(|events| events != 0).collect()
}

/// As [`poll`], with the events that came about.
fn poll_events(interests: &[(RawFd, i16)], patience: Option<Duration>) -> Vec<i16> {
    let mut entries: Vec<_> = interests.iter().map(|&(fd, events)| libc::pollfd { fd, events, revents: 0 }).collect();
    let limit = patience.map(|time| libc::timespec {
        tv_sec: time.as_secs().min(i32::MAX as u64) as _,
        tv_nsec: time.subsec_nanos().into(),
    });
    let limit = limit.as_ref().map_or(std::ptr::null(), std::ptr::from_ref);
    // SAFETY: the pointers are to live values of the stated length. Polling changes no descriptor.
    unsafe { libc::ppoll(entries.as_mut_ptr(), entries.len() as _, limit, std::ptr::null()) };
    entries.iter().map(|entry| entry.revents).collect()
}
