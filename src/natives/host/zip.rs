//! `java.util.zip`.

use libz_sys::{Z_BUF_ERROR, Z_DATA_ERROR, Z_MEM_ERROR, Z_NEED_DICT, Z_OK, Z_STREAM_END, Z_STREAM_ERROR};
use zlib_rs::adler32::adler32;

use super::os::{Buffer, io};
use super::zlib::{DeflateParameters, Operation, Progress, Stream};
use crate::machine::throwing::thrown;
use crate::natives::intrinsics::checksums::update_crc32;
use crate::natives::prelude::*;
use crate::natives::registry::Natives;

const ILLEGAL_ARGUMENT: &str = "java/lang/IllegalArgumentException";
/// The flags above the two counts in the result of a step.
const FINISHED: i64 = 1 << 62;
const NEEDS_DICTIONARY: i64 = 1 << 63;
const PARAMETERS_PENDING: i64 = 1 << 63;

/// Binds the four natives that differ in whether the input and the output are in arrays or at addresses.
macro_rules! steps {
    ($class:expr, $verb:literal, $step:ident $(, $more:ident)*) => {
        $class
            .add(concat!($verb, "BytesBytes"), |vm: &mut Vm, this: Reference, handle: i64, input: Reference, from: i32, count: i32, output: Reference, to: i32, room: i32 $(, $more: i32)*| {
                let (input, output) = (Buffer::in_array(vm, input, from, count)?, Buffer::in_array(vm, output, to, room)?);
                $step(vm, this, handle, input, output $(, $more)*)
            })
            .add(concat!($verb, "BytesBuffer"), |vm: &mut Vm, this: Reference, handle: i64, input: Reference, from: i32, count: i32, output: i64, room: i32 $(, $more: i32)*| {
                Buffer::in_array(vm, input, from, count).and_then(|input| $step(vm, this, handle, input, Buffer::at(output, room) $(, $more)*))
            })
            .add(concat!($verb, "BufferBytes"), |vm: &mut Vm, this: Reference, handle: i64, input: i64, count: i32, output: Reference, to: i32, room: i32 $(, $more: i32)*| {
                Buffer::in_array(vm, output, to, room).and_then(|output| $step(vm, this, handle, Buffer::at(input, count), output $(, $more)*))
            })
            .add(concat!($verb, "BufferBuffer"), |vm: &mut Vm, this: Reference, handle: i64, input: i64, count: i32, output: i64, room: i32 $(, $more: i32)*| {
                $step(vm, this, handle, Buffer::at(input, count), Buffer::at(output, room) $(, $more)*)
            })
    };
}

pub fn register(registry: &mut Registry) {
    for (class, update) in
        [("java/util/zip/CRC32", update_crc32 as fn(u32, &[u8]) -> u32), ("java/util/zip/Adler32", adler32)]
    {
        let over =
            move |vm: &mut Vm, sum: i32, buffer: Buffer| io(vm, |vm| Ok(update(sum as u32, buffer.get(vm)?) as i32));
        registry
            .class(class)
            .add("update", move |_: &mut Vm, sum: i32, byte: i32| update(sum as u32, &[byte as u8]) as i32)
            .add("updateBytes|updateBytes0", move |vm: &mut Vm, sum: i32, array: Reference, start: i32, length: i32| {
                Buffer::in_array(vm, array, start, length).and_then(|buffer| over(vm, sum, buffer))
            })
            .add(
                "updateByteBuffer|updateByteBuffer0",
                move |vm: &mut Vm, sum: i32, address: i64, start: i32, length: i32| {
                    over(vm, sum, Buffer::at(address + i64::from(start), length))
                },
            );
    }
    let inflater = register_stream_natives(registry.class("java/util/zip/Inflater"))
        .add("init", |vm: &mut Vm, is_raw: bool| open_stream(vm, None, is_raw));
    steps!(inflater, "inflate", inflate);
    let deflater = register_stream_natives(registry.class("java/util/zip/Deflater")).add(
        "init",
        |vm: &mut Vm, level: i32, strategy: i32, is_raw: bool| {
            open_stream(vm, Some(DeflateParameters { level, strategy }), is_raw)
        },
    );
    steps!(deflater, "deflate", deflate, flush, parameters);
}

/// Binds the natives that `Inflater` and `Deflater` share.
fn register_stream_natives(class: Natives) -> Natives {
    let set_dictionary = |vm: &mut Vm, handle: i64, dictionary: Buffer| {
        with_stream(vm, handle, |vm, stream| match io(vm, |vm| Ok(stream.set_dictionary(dictionary.get(vm)?)))? {
            Z_OK => Ok(()),
            Z_STREAM_ERROR | Z_DATA_ERROR => Err(throw_stream_error(vm, ILLEGAL_ARGUMENT, stream)),
            status => Err(throw_unexpected_status(vm, status)),
        })
    };
    class
        .nothing_to_do("initIDs")
        .add("setDictionary", move |vm: &mut Vm, handle: i64, array: Reference, start: i32, length: i32| {
            Buffer::in_array(vm, array, start, length).and_then(|dictionary| set_dictionary(vm, handle, dictionary))
        })
        .add("setDictionaryBuffer", move |vm: &mut Vm, handle: i64, address: i64, length: i32| {
            set_dictionary(vm, handle, Buffer::at(address, length))
        })
        .add("getAdler", |vm: &mut Vm, handle: i64| with_stream(vm, handle, |_, stream| Ok(stream.get_adler() as i32)))
        .add("reset", |vm: &mut Vm, handle: i64| {
            with_stream(vm, handle, |vm, stream| match stream.reset() {
                Z_OK => Ok(()),
                status => Err(throw_unexpected_status(vm, status)),
            })
        })
        .add("end", |vm: &mut Vm, handle: i64| {
            drop(vm.natives.host.zlib_streams.try_remove((handle as usize).wrapping_sub(1)))
        })
}

fn throw_stream_error(vm: &mut Vm, class: &str, stream: &Stream) -> Abrupt {
    thrown(vm.new_throwable(class, stream.get_error_message().as_deref(), Reference::NULL))
}

fn throw_unexpected_status(vm: &mut Vm, status: i32) -> Abrupt {
    match status {
        Z_MEM_ERROR => vm.out_of_memory("zlib cannot allocate its state"),
        _ => vm.throw("java/lang/InternalError", format!("zlib returned status {status}")),
    }
}

fn open_stream(vm: &mut Vm, parameters: Option<DeflateParameters>, is_raw: bool) -> Completion<i64> {
    /// The approximate size of a deflater's state. An inflater's is smaller.
    const STREAM_SIZE: usize = 256 << 10;
    vm.check_memory_limit((vm.natives.host.zlib_streams.len() + 1) * STREAM_SIZE)?;
    match Stream::new(parameters, is_raw) {
        Ok(stream) => Ok(vm.natives.host.zlib_streams.insert(Some(stream)) as i64 + 1),
        Err(Z_STREAM_ERROR) => Err(vm.throw_bare(ILLEGAL_ARGUMENT)),
        Err(status) => Err(throw_unexpected_status(vm, status)),
    }
}

fn with_stream<T>(vm: &mut Vm, handle: i64, body: impl FnOnce(&mut Vm, &mut Stream) -> Completion<T>) -> Completion<T> {
    let key = (handle as usize).wrapping_sub(1);
    let stream = vm.natives.host.zlib_streams.get_mut(key).and_then(Option::take);
    let mut stream = stream.ok_or_else(|| vm.throw_bare("java/lang/NullPointerException"))?;
    let result = body(vm, &mut stream);
    vm.natives.host.zlib_streams[key] = Some(stream);
    result
}

fn pack_counts(progress: &Progress) -> i64 {
    i64::from(progress.input_count) | i64::from(progress.output_count) << 31
}

fn inflate(vm: &mut Vm, this: Reference, handle: i64, input: Buffer, output: Buffer) -> Completion<i64> {
    with_stream(vm, handle, |vm, stream| {
        let progress = io(vm, |vm| Ok(stream.process(vm, Operation::Inflate, input, output)?))?;
        let flags = match progress.status {
            Z_OK | Z_BUF_ERROR => 0,
            Z_STREAM_END => FINISHED,
            Z_NEED_DICT => NEEDS_DICTIONARY,
            Z_DATA_ERROR => {
                vm.set(this, "inputConsumed", progress.input_count as i32);
                vm.set(this, "outputConsumed", progress.output_count as i32);
                return Err(throw_stream_error(vm, "java/util/zip/DataFormatException", stream));
            }
            status => return Err(throw_unexpected_status(vm, status)),
        };
        Ok(pack_counts(&progress) | flags)
    })
}

/// If the low bit of `parameters` is set, the next two hold a new strategy and the rest a new level.
fn deflate(
    vm: &mut Vm,
    _: Reference,
    handle: i64,
    input: Buffer,
    output: Buffer,
    flush: i32,
    parameters: i32,
) -> Completion<i64> {
    let sets_parameters = parameters & 1 != 0;
    let operation = if sets_parameters {
        Operation::SetParameters(DeflateParameters { level: parameters >> 3, strategy: parameters >> 1 & 3 })
    } else {
        Operation::Deflate { flush }
    };
    with_stream(vm, handle, |vm, stream| {
        let progress = io(vm, |vm| Ok(stream.process(vm, operation, input, output)?))?;
        let flags = match progress.status {
            Z_BUF_ERROR if sets_parameters => PARAMETERS_PENDING,
            Z_OK | Z_BUF_ERROR => 0,
            Z_STREAM_END => FINISHED,
            status => return Err(throw_unexpected_status(vm, status)),
        };
        Ok(pack_counts(&progress) | flags)
    })
}
