//! `Unsafe`'s memory outside the heap, and its bulk operations.

use super::unsafe_access::{UNSAFE, check_mapping_fault, fail_access, heap_address, wild, writable};
use crate::machine::native_memory::mapping_faults::MAX_ACCESS_SIZE;
use crate::machine::stack::Stack;
use crate::natives::prelude::*;

type Base = Option<Reference>;

pub fn register(registry: &mut Registry) {
    registry
        .class(UNSAFE)
        .add("allocateMemory0", |vm: &mut Vm, _: Reference, size: i64| allocate(vm, size))
        .add("freeMemory0", |vm: &mut Vm, _: Reference, address: i64| free(vm, address))
        .add("reallocateMemory0", |vm: &mut Vm, _: Reference, old: i64, size: i64| {
            let kept = vm.native_memory.tail(old).map_or(0, |bytes| bytes.len() as i64).min(size);
            let new = allocate(vm, size)?;
            if new != 0 {
                copy(vm, (None, old), (None, new), kept, 1)?;
                free(vm, old)?;
            }
            Ok(new)
        })
        .add("setMemory0", |vm: &mut Vm, _: Reference, base: Base, offset: i64, size: i64, value: i32| {
            split_into_chunks(size).try_for_each(|(start, length)| {
                writable(vm, base, offset.wrapping_add(start), length, false)?.fill(value as u8);
                check_mapping_fault(base)
            })
        })
        .add(
            "copyMemory0",
            |vm: &mut Vm, _: Reference, source: Base, from: i64, destination: Base, to: i64, size: i64| {
                copy(vm, (source, from), (destination, to), size, 1)
            },
        )
        .add(
            "copySwapMemory0",
            |vm: &mut Vm,
             _: Reference,
             source: Base,
             from: i64,
             destination: Base,
             to: i64,
             size: i64,
             element: i64| { copy(vm, (source, from), (destination, to), size, element as usize) },
        );
    registry
        .class("jdk/internal/misc/ScopedMemoryAccess")
        .nothing_to_do("registerNatives")
        .any_descriptor("closeScope0", close_shared_scope);
}

/// The scope is marked as closed. Its memory may be freed once the accesses that have passed their check have ended.
fn close_shared_scope(vm: &mut Vm) -> Completion<u64> {
    let is_accessing = |vm: &Vm, stack: &Stack| {
        let mut methods = stack.frames.iter().map(|frame| frame.routine.method);
        methods.any(|method| vm.has_annotation(method, "Ljdk/internal/misc/ScopedMemoryAccess$Scoped;"))
    };
    let mut pending: Vec<_> = vm.threads.all.iter().map(|(key, _)| key).collect();
    loop {
        pending.retain(|&key| vm.threads.all.get(key).is_some_and(|thread| is_accessing(vm, &thread.stack)));
        if pending.is_empty() {
            return Ok(true.into());
        }
        vm.sleep_briefly()?;
    }
}

/// 0 if there is no room.
fn allocate(vm: &mut Vm, size: i64) -> Completion<i64> {
    vm.check_memory_limit(size as usize)?;
    Ok(vm.native_memory.allocate(size as usize).unwrap_or(0))
}

/// Reverses each element of `element_size` bytes. The loops are vectorized because their element sizes are constants.
fn swap_byte_order(bytes: &mut [u8], element_size: usize) {
    match element_size {
        2 => bytes.as_chunks_mut().0.iter_mut().for_each(|item| *item = u16::from_be_bytes(*item).to_le_bytes()),
        4 => bytes.as_chunks_mut().0.iter_mut().for_each(|item| *item = u32::from_be_bytes(*item).to_le_bytes()),
        8 => bytes.as_chunks_mut().0.iter_mut().for_each(|item| *item = u64::from_be_bytes(*item).to_le_bytes()),
        _ => {}
    }
}

fn free(vm: &mut Vm, address: i64) -> Completion {
    vm.native_memory.remove(address).map(drop).ok_or_else(|| wild(vm, None, address))
}

/// Returns the offset and length of each part of a bulk operation on `size` bytes.
fn split_into_chunks(size: i64) -> impl DoubleEndedIterator<Item = (i64, usize)> {
    let size = size as usize;
    (0..size).step_by(MAX_ACCESS_SIZE).map(move |start| (start as i64, MAX_ACCESS_SIZE.min(size - start)))
}

/// Copies `size` bytes, reversing each `element` bytes of them. The two ranges may overlap.
fn copy(
    vm: &mut Vm,
    (source, from): (Base, i64),
    (destination, to): (Base, i64),
    size: i64,
    element: usize,
) -> Completion {
    let copy_at = |(start, length)| {
        copy_chunk(vm, (source, from.wrapping_add(start)), (destination, to.wrapping_add(start)), length, element)
    };
    let mut chunks = split_into_chunks(size);
    let overwrites_unread_bytes = source == destination && (0..size).contains(&to.wrapping_sub(from));
    if overwrites_unread_bytes { chunks.rev().try_for_each(copy_at) } else { chunks.try_for_each(copy_at) }
}

fn copy_chunk(
    vm: &mut Vm,
    (source, from): (Base, i64),
    (destination, to): (Base, i64),
    size: usize,
    element: usize,
) -> Completion {
    // The heap and native memory do not overlap, so a plain copy between them needs no buffer.
    let find_range = |array, offset| heap_address(vm, array, offset, size, false).map(|start| start..start + size);
    match (source.map(|array| find_range(array, from)), destination.map(|array| find_range(array, to)), element) {
        (Some(Some(range)), None, 1) if let Some(target) = vm.native_memory.get_mut(to, size) => {
            target.copy_from_slice(vm.heap.bytes(range));
            return check_mapping_fault(None);
        }
        (None, Some(Some(range)), 1) if let Some(bytes) = vm.native_memory.get(from, size) => {
            vm.heap.bytes_mut(range).copy_from_slice(bytes);
            return check_mapping_fault(None);
        }
        _ => {}
    }
    let bytes = match source {
        Some(source) => {
            heap_address(vm, source, from, size, false).map(|address| vm.heap.bytes(address..address + size))
        }
        None => vm.native_memory.get(from, size),
    };
    let mut bytes = bytes.map(<[u8]>::to_vec).ok_or_else(|| fail_access(vm, source, from, size))?;
    check_mapping_fault(source)?;
    swap_byte_order(&mut bytes, element);
    writable(vm, destination, to, size, false)?.copy_from_slice(&bytes);
    check_mapping_fault(destination)
}
