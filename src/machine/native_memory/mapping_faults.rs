//! Recovery from `SIGBUS` in a file mapping: the file was truncated, its device is full, or a read failed.
//!
//! The handler moves the faulting page to another address and maps zeros in its stead, so that the access completes.
//! [`take_fault`] then moves the page back, and its caller discards the result of the access.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::{Ordering, compiler_fence};

/// The most bytes of a mapping that may be accessed between two calls of [`take_fault`].
pub const MAX_ACCESS_SIZE: usize = 64 << 10;
/// An access of [`MAX_ACCESS_SIZE`] bytes spans at most this many pages of 4 KiB.
const MAX_MOVED_PAGES: usize = MAX_ACCESS_SIZE / 4096 + 1;

/// The host addresses of a page.
#[derive(Clone, Copy)]
struct MovedPage {
    original: *mut c_void,
    temporary: *mut c_void,
}

// These have constant initializers and no destructors, so a signal handler may use them.
thread_local! {
    /// The host address and length of the range that is being accessed.
    static WATCHED_RANGE: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
    static MOVED_PAGE_COUNT: Cell<usize> = const { Cell::new(0) };
    static MOVED_PAGES: [Cell<Option<MovedPage>>; MAX_MOVED_PAGES] = const { [const { Cell::new(None) }; MAX_MOVED_PAGES] };
}

static PREVIOUS_ACTION: OnceLock<libc::sigaction> = OnceLock::new();

/// Installs the `SIGBUS` handler, once for the process.
pub fn install_handler() {
    PREVIOUS_ACTION.get_or_init(|| {
        // SAFETY: `sigaction` is plain data, and the handler has the signature that `SA_SIGINFO` requires.
        unsafe {
            let [mut action, mut previous]: [libc::sigaction; 2] = std::mem::zeroed();
            action.sa_sigaction = handle_bus_error as *const () as libc::sighandler_t;
            action.sa_flags = libc::SA_SIGINFO;
            libc::sigaction(libc::SIGBUS, &action, &mut previous);
            previous
        }
    });
}

extern "C" fn handle_bus_error(_: i32, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel passes a valid `siginfo_t`, which has an address for this signal.
    let address = unsafe { (*info).si_addr() };
    let (start, length) = WATCHED_RANGE.get();
    let page_size = rustix::param::page_size();
    let page = address.map_addr(|address| address & !(page_size - 1));
    let is_watched = page.addr() < start + length && start < page.addr() + page_size;
    if !(is_watched && replace_page(page, page_size))
        && let Some(previous) = PREVIOUS_ACTION.get()
    {
        // SAFETY: this restores an action that the kernel returned. The access is retried, and faults under it.
        unsafe { libc::sigaction(libc::SIGBUS, previous, null_mut()) };
    }
}

/// Moves `page` to a new address and maps zeros at its old one. Returns false on failure.
fn replace_page(page: *mut c_void, page_size: usize) -> bool {
    let index = MOVED_PAGE_COUNT.get();
    if index == MAX_MOVED_PAGES {
        return false;
    }
    let (protection, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: `page` is in a mapping that this thread's machine owns, and is mapped again before the access resumes.
    let temporary = unsafe {
        let temporary = libc::mmap(null_mut(), page_size, libc::PROT_NONE, flags, -1, 0);
        if temporary == libc::MAP_FAILED
            || !move_page(page, temporary)
            || libc::mmap(page, page_size, protection, flags | libc::MAP_FIXED, -1, 0) != page
        {
            return false;
        }
        temporary
    };
    MOVED_PAGES.with(|pages| pages[index].set(Some(MovedPage { original: page, temporary })));
    MOVED_PAGE_COUNT.set(index + 1);
    true
}

/// # Safety
/// The caller must own both pages. Whatever is mapped at `target` is unmapped.
unsafe fn move_page(source: *mut c_void, target: *mut c_void) -> bool {
    let size = rustix::param::page_size();
    // SAFETY: the caller owns both pages.
    unsafe { libc::mremap(source, size, size, libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED, target) == target }
}

/// Enables recovery for `bytes`, a non-empty part of a file mapping. Returns false if the file ends before its last page.
#[inline]
pub(super) fn watch_range(bytes: &[u8]) -> bool {
    WATCHED_RANGE.set((bytes.as_ptr().addr(), bytes.len()));
    compiler_fence(Ordering::SeqCst);
    // SAFETY: the pointer comes from a reference.
    unsafe { std::ptr::read_volatile(&bytes[bytes.len() - 1]) };
    !take_fault()
}

/// Must be called before a file mapping is unmapped.
pub(super) fn stop_watching() {
    take_fault();
    WATCHED_RANGE.set((0, 0));
}

/// Returns whether an access has faulted since the last call, and restores the pages that it faulted on.
#[inline(always)]
pub fn take_fault() -> bool {
    compiler_fence(Ordering::SeqCst);
    let has_faulted = MOVED_PAGE_COUNT.get() != 0;
    if has_faulted {
        restore_pages();
    }
    has_faulted
}

#[cold]
fn restore_pages() {
    MOVED_PAGE_COUNT.set(0);
    MOVED_PAGES.with(|pages| {
        for page in pages.iter().filter_map(Cell::take) {
            // SAFETY: `replace_page` mapped both, and `stop_watching` runs before the file mapping is unmapped.
            let is_restored = unsafe { move_page(page.temporary, page.original) };
            assert!(is_restored, "cannot restore a page of a file mapping: {}", std::io::Error::last_os_error());
        }
    });
}
