//! The heap's range of addresses, and its default size.

#![allow(unsafe_code)]

use std::io;
use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use memmap2::MmapMut;
use rustix::process::{Resource, getrlimit};

/// Pages are made writable in multiples of this size.
const COMMIT_GRANULARITY: usize = 4 << 20;
/// What must remain of a data limit after the heap has grown, so that the machine can report a full heap.
const HOST_HEADROOM: usize = 32 << 20;
/// The address range that a heap needs beyond twice its limit.
const MIN_SLACK: usize = 32 << 20;

/// Zeroed private memory. All of it is readable.
pub struct Reservation {
    start: *mut u8,
    size: usize,
    /// The length of the writable prefix. Only writable pages count against `RLIMIT_DATA`.
    writable_size: usize,
}

impl Reservation {
    /// All `size` bytes are writable at once, unless the host limits writable memory.
    pub fn new(size: usize) -> io::Result<Reservation> {
        if getrlimit(Resource::Data).current.is_none()
            && let Ok(reservation) = Reservation::map_pages(size, true)
        {
            return Ok(reservation);
        }
        Reservation::map_pages(size, false)
    }

    fn map_pages(size: usize, is_writable: bool) -> io::Result<Reservation> {
        let protection = libc::PROT_READ | if is_writable { libc::PROT_WRITE } else { 0 };
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: the kernel picks the address, so no existing mapping is affected.
        let start = unsafe { libc::mmap(std::ptr::null_mut(), size, protection, flags, -1, 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        Ok(Reservation { start: start.cast(), size, writable_size: if is_writable { size } else { 0 } })
    }

    /// Makes the first `size` bytes writable. Returns false if the host refuses.
    pub fn commit_prefix(&mut self, size: usize) -> bool {
        if size <= self.writable_size {
            return true;
        }
        let size = size.next_multiple_of(COMMIT_GRANULARITY).min(self.size);
        let Ok(_headroom) = MmapMut::map_anon(HOST_HEADROOM) else { return false };
        // SAFETY: the range is within this mapping, and no access is revoked.
        let is_committed = unsafe { libc::mprotect(self.start.cast(), size, libc::PROT_READ | libc::PROT_WRITE) == 0 };
        if is_committed {
            self.writable_size = size;
        }
        is_committed
    }
}

impl Deref for Reservation {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        // SAFETY: the range is mapped until `self` is dropped.
        unsafe { std::slice::from_raw_parts(self.start, self.size) }
    }
}

impl DerefMut for Reservation {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `deref`. A write past `writable_size` ends the process and corrupts nothing.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.size) }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        // SAFETY: this is the range that `map_pages` mapped, and nothing borrows it.
        unsafe { libc::munmap(self.start.cast(), self.size) };
    }
}

/// Returns the size of the address range for a heap of `limit` bytes, a power of two. The slack absorbs fragmentation,
/// so that only reachable bytes count against the limit.
pub(super) fn get_reservation_size(limit: usize) -> usize {
    (2 * limit + MIN_SLACK).next_power_of_two()
}

/// Returns a quarter of the memory of the host or container, reduced to use at most half of any address space limit.
pub fn get_default_heap_limit() -> usize {
    static LIMIT: LazyLock<usize> = LazyLock::new(|| {
        let container_limits = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]
            .into_iter()
            .filter_map(|path| std::fs::read_to_string(path).ok()?.trim().parse().ok());
        let memory_size = container_limits.fold(crate::machine::host::physical_memory(), usize::min);
        let address_limit = getrlimit(Resource::As).current.map_or(usize::MAX, |limit| limit as usize);
        let max_reservation_size = 1usize << (address_limit / 2).max(2 * MIN_SLACK).ilog2();
        (memory_size / 4).min((max_reservation_size - MIN_SLACK) / 2)
    });
    *LIMIT
}
