//! `CRC32` and `CRC32C`.

use crc_fast::{CrcAlgorithm, Digest};

use crate::machine::native_memory::mapping_faults::{MAX_ACCESS_SIZE, take_fault};
use crate::natives::prelude::*;
use crate::natives::shortcuts::{DECLINED, part};

pub fn register(registry: &mut Registry) {
    registry.class("java/util/zip/CRC32").shortcut(
        "updateBytes",
        |vm: &mut Vm, checksum: i32, array: Option<Reference>, start: i32, length: i32| {
            part(vm, array, start, length).map(|range| update_crc32(checksum as u32, vm.heap.bytes(range)) as i32)
        },
    );
    registry
        .class("java/util/zip/CRC32C")
        .shortcut("updateBytes", |vm: &mut Vm, state: i32, array: Option<Reference>, start: i32, end: i32| {
            part(vm, array, start, end.wrapping_sub(start)).map(|range| update_crc32c(state, vm.heap.bytes(range)))
        })
        .shortcut("updateDirectByteBuffer", update_crc32c_from_memory);
}

/// Declines if the range is past the end of a mapped file, so that the bytecode reports that.
fn update_crc32c_from_memory(vm: &mut Vm, state: i32, address: i64, start: i32, end: i32) -> Completion<i32> {
    (start..end).step_by(MAX_ACCESS_SIZE).try_fold(state, |state, offset| {
        let length = MAX_ACCESS_SIZE.min(end.abs_diff(offset) as usize);
        let bytes = vm.native_memory.get(address.wrapping_add(offset.into()), length).ok_or(DECLINED)?;
        let state = update_crc32c(state, bytes);
        if take_fault() { Err(DECLINED) } else { Ok(state) }
    })
}

/// `state` and the result are the shift register, without the final inversion.
fn update_register(algorithm: CrcAlgorithm, state: u32, bytes: &[u8]) -> u32 {
    let mut digest = Digest::new_with_init_state(algorithm, state.into());
    digest.update(bytes);
    digest.get_state() as u32
}

fn update_crc32c(state: i32, bytes: &[u8]) -> i32 {
    update_register(CrcAlgorithm::Crc32Iscsi, state as u32, bytes) as i32
}

/// Extends `checksum`, the CRC-32 of the preceding bytes.
pub fn update_crc32(checksum: u32, bytes: &[u8]) -> u32 {
    !update_register(CrcAlgorithm::Crc32IsoHdlc, !checksum, bytes)
}
