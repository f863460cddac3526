//! A safe interface to zlib's streams. Statuses are zlib's own.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_uint, c_void};
use std::ptr::{NonNull, null_mut};

use libz_sys as zlib;

use super::os::{Buffer, Errno};
use crate::machine::Vm;

const WINDOW_BITS: i32 = 15;
const MEMORY_LEVEL: i32 = 8;

#[derive(Clone, Copy)]
pub struct DeflateParameters {
    pub level: i32,
    pub strategy: i32,
}

pub enum Operation {
    Inflate,
    Deflate {
        flush: i32,
    },
    /// Compresses the input with the current parameters, and then changes them.
    SetParameters(DeflateParameters),
}

pub struct Progress {
    pub status: i32,
    pub input_count: u32,
    pub output_count: u32,
}

pub struct Stream {
    /// A leaked box. zlib's state points back to it, so it must not move.
    raw: NonNull<zlib::z_stream>,
    is_deflater: bool,
}

unsafe extern "C" fn allocate_state(_: *mut c_void, count: c_uint, size: c_uint) -> *mut c_void {
    // SAFETY: `calloc` accepts any arguments.
    unsafe { libc::calloc(count as usize, size as usize) }
}

unsafe extern "C" fn free_state(_: *mut c_void, address: *mut c_void) {
    // SAFETY: zlib passes each result of `allocate_state` once.
    unsafe { libc::free(address) }
}

impl Stream {
    /// Creates a deflater if there are `parameters`, else an inflater. A raw stream has no header or checksum.
    pub fn new(parameters: Option<DeflateParameters>, is_raw: bool) -> Result<Stream, i32> {
        let raw = NonNull::from(Box::leak(Box::new(zlib::z_stream {
            next_in: null_mut(),
            avail_in: 0,
            total_in: 0,
            next_out: null_mut(),
            avail_out: 0,
            total_out: 0,
            msg: null_mut(),
            state: null_mut(),
            zalloc: allocate_state,
            zfree: free_state,
            opaque: null_mut(),
            data_type: 0,
            adler: 0,
            reserved: 0,
        })));
        let stream = Stream { raw, is_deflater: parameters.is_some() };
        let (window_bits, size) = (if is_raw { -WINDOW_BITS } else { WINDOW_BITS }, size_of::<zlib::z_stream>() as i32);
        // SAFETY: the stream is initialized as zlib requires, and has the stated size.
        let status = unsafe {
            let (raw, version) = (raw.as_ptr(), zlib::zlibVersion());
            match parameters {
                Some(DeflateParameters { level, strategy }) => zlib::deflateInit2_(
                    raw,
                    level,
                    zlib::Z_DEFLATED,
                    window_bits,
                    MEMORY_LEVEL,
                    strategy,
                    version,
                    size,
                ),
                None => zlib::inflateInit2_(raw, window_bits, version, size),
            }
        };
        if status == zlib::Z_OK { Ok(stream) } else { Err(status) }
    }

    /// Runs `operation` once on all of `input` and `output`, which may be parts of one array.
    pub fn process(
        &mut self,
        vm: &mut Vm,
        operation: Operation,
        input: Buffer,
        output: Buffer,
    ) -> Result<Progress, Errno> {
        if self.is_deflater == matches!(operation, Operation::Inflate) {
            return Err(Errno::INVAL);
        }
        let (next_in, next_out) = (input.get(vm)?.as_ptr().cast_mut(), output.get_mut(vm)?.as_mut_ptr());
        let (input_length, output_length) = (input.length as c_uint, output.length as c_uint);
        let raw = self.raw.as_ptr();
        // SAFETY: both ranges were just checked to be memory of `vm`, which is borrowed for the call. zlib only reads the
        // input, and the pointers are cleared afterwards.
        unsafe {
            ((*raw).next_in, (*raw).avail_in) = (next_in, input_length);
            ((*raw).next_out, (*raw).avail_out) = (next_out, output_length);
            let status = match operation {
                Operation::Inflate => zlib::inflate(raw, zlib::Z_SYNC_FLUSH),
                Operation::Deflate { flush } => zlib::deflate(raw, flush),
                Operation::SetParameters(DeflateParameters { level, strategy }) => {
                    zlib::deflateParams(raw, level, strategy)
                }
            };
            let (input_count, output_count) = (input_length - (*raw).avail_in, output_length - (*raw).avail_out);
            ((*raw).next_in, (*raw).avail_in, (*raw).next_out, (*raw).avail_out) = (null_mut(), 0, null_mut(), 0);
            Ok(Progress { status, input_count, output_count })
        }
    }

    pub fn set_dictionary(&mut self, dictionary: &[u8]) -> i32 {
        let set = if self.is_deflater { zlib::deflateSetDictionary } else { zlib::inflateSetDictionary };
        // SAFETY: the stream is of that kind, and the dictionary has the stated length.
        unsafe { set(self.raw.as_ptr(), dictionary.as_ptr(), dictionary.len() as c_uint) }
    }

    pub fn reset(&mut self) -> i32 {
        let reset = if self.is_deflater { zlib::deflateReset } else { zlib::inflateReset };
        // SAFETY: the stream is of that kind.
        unsafe { reset(self.raw.as_ptr()) }
    }

    /// Returns the checksum of the uncompressed bytes so far, or of the dictionary that is needed.
    pub fn get_adler(&self) -> u32 {
        // SAFETY: the stream is live.
        unsafe { self.raw.as_ref().adler as u32 }
    }

    pub fn get_error_message(&self) -> Option<String> {
        // SAFETY: the stream is live, and its message is null or a static C string.
        unsafe {
            NonNull::new(self.raw.as_ref().msg)
                .map(|message| CStr::from_ptr(message.as_ptr()).to_string_lossy().into_owned())
        }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        let end = if self.is_deflater { zlib::deflateEnd } else { zlib::inflateEnd };
        // SAFETY: the stream is of that kind, or has no state because its initialization failed. `new` leaked the box.
        unsafe {
            end(self.raw.as_ptr());
            drop(Box::from_raw(self.raw.as_ptr()));
        }
    }
}
