//! Memory outside the heap, for `Unsafe` and direct buffers.
//!
//! An address is a block's number and an offset, so every access is checked and no program learns a host address.

pub mod mapping_faults;

use memmap2::{Mmap, MmapMut};
use slab::Slab;

use crate::sources::Image;

/// The width of the offset in the address of a small block, and of a large block, which can fill the host's address space.
const OFFSET_BITS: [u32; 2] = [36, 48];
/// Set in the address of a large block.
const LARGE_BIT: u32 = 62;
/// The range of buffer alignments that direct I/O can require.
const MIN_DIRECT_ALIGNMENT: usize = 512;
const MAX_DIRECT_ALIGNMENT: usize = 4096;
/// Allocations of at least this size are mapped, so that untouched pages are not resident.
const MIN_MAPPED_SIZE: usize = 1 << 20;

pub enum Block {
    /// The block starts at index `start`. The bytes before it are padding for alignment.
    Allocated {
        bytes: Vec<u8>,
        start: usize,
    },
    Anonymous(MmapMut),
    WritableFile(MmapMut),
    ReadOnlyFile(Mmap),
    Image(Image),
}

impl Block {
    #[inline(always)]
    fn as_slice(&self) -> &[u8] {
        match self {
            Block::Allocated { bytes, start } => &bytes[*start..],
            Block::Anonymous(bytes) | Block::WritableFile(bytes) => bytes,
            Block::ReadOnlyFile(bytes) => bytes,
            Block::Image(image) => image.mapping(),
        }
    }

    /// Returns 0 for a file.
    fn get_allocated_size(&self) -> usize {
        if matches!(self, Block::Allocated { .. } | Block::Anonymous(_)) { self.as_slice().len() } else { 0 }
    }

    #[inline(always)]
    fn is_file_mapping(&self) -> bool {
        matches!(self, Block::WritableFile(_) | Block::ReadOnlyFile(_))
    }
}

#[derive(Default)]
pub struct NativeMemory {
    /// The small blocks, and the large ones.
    blocks: [Slab<Block>; 2],
    /// The total size of the blocks that are not files.
    allocated_size: usize,
}

/// Returns the size class of the block that `address` is in, its key, and the offset.
#[inline(always)]
fn split_address(address: i64) -> (usize, usize, usize) {
    let (size_class, rest) = (address as usize >> LARGE_BIT & 1, address as usize & !(1 << LARGE_BIT));
    let offset_bits = OFFSET_BITS[size_class];
    (size_class, (rest >> offset_bits).wrapping_sub(1), rest & ((1 << offset_bits) - 1))
}

impl NativeMemory {
    pub fn get_allocated_size(&self) -> usize {
        self.allocated_size
    }

    /// Returns none if a block is a mapping. The copies are not aligned for direct I/O.
    pub fn try_clone(&self) -> Option<NativeMemory> {
        let clone_block = |(key, block): (usize, &Block)| match block {
            Block::Allocated { .. } => Some((key, Block::Allocated { bytes: block.as_slice().into(), start: 0 })),
            Block::Image(image) => Some((key, Block::Image(image.clone()))),
            _ => None,
        };
        let [small, large] = self.blocks.each_ref().map(|blocks| blocks.iter().map(clone_block).collect::<Option<_>>());
        Some(NativeMemory { blocks: [small?, large?], allocated_size: self.allocated_size })
    }

    /// Returns the address of the block's first byte, or none if all addresses are in use.
    pub fn insert(&mut self, block: Block) -> Option<i64> {
        let size_class = OFFSET_BITS.iter().position(|bits| block.as_slice().len() >> bits == 0)?;
        let entry = self.blocks[size_class].vacant_entry();
        let base = (entry.key() + 1) << OFFSET_BITS[size_class];
        (base >> LARGE_BIT == 0).then(|| {
            self.allocated_size += entry.insert(block).get_allocated_size();
            (size_class << LARGE_BIT | base) as i64
        })
    }

    /// Allocates a block of zeros, if the host has the memory.
    pub fn allocate(&mut self, size: usize) -> Option<i64> {
        if size >= MIN_MAPPED_SIZE {
            return self.insert(Block::Anonymous(MmapMut::map_anon(size).ok()?));
        }
        // An address that Java code aligns for direct I/O must be aligned on the host too.
        let alignment = if size < MIN_DIRECT_ALIGNMENT { 1 } else { MAX_DIRECT_ALIGNMENT.min(1 << size.ilog2()) };
        let mut bytes = Vec::<u8>::new();
        bytes.try_reserve_exact(size + alignment - 1).ok()?;
        let start = bytes.as_ptr().addr().wrapping_neg() % alignment;
        bytes.resize(start + size, 0);
        self.insert(Block::Allocated { bytes, start })
    }

    /// Takes away the block that starts at `address`.
    pub fn remove(&mut self, address: i64) -> Option<Block> {
        let (size_class, key, offset) = split_address(address);
        let block = if offset == 0 { self.blocks[size_class].try_remove(key) } else { None };
        block.inspect(|block| {
            self.allocated_size -= block.get_allocated_size();
            if block.is_file_mapping() {
                mapping_faults::stop_watching();
            }
        })
    }

    #[inline(always)]
    fn find_block(&self, address: i64) -> Option<(&Block, usize)> {
        let (size_class, key, offset) = split_address(address);
        Some((self.blocks[size_class].get(key)?, offset))
    }

    /// The bytes from `address` to the end of its block, which must not be a file mapping.
    pub fn tail(&self, address: i64) -> Option<&[u8]> {
        let (block, offset) = self.find_block(address).filter(|(block, _)| !block.is_file_mapping())?;
        block.as_slice().get(offset..)
    }

    /// Returns the range if it is within one file mapping, even if the file is now shorter. Only system calls may read it.
    pub fn get_file_pages(&self, address: i64, length: usize) -> Option<&[u8]> {
        let (block, offset) = self.find_block(address).filter(|(block, _)| block.is_file_mapping())?;
        block.as_slice().get(offset..)?.get(..length)
    }

    /// Returns none if the range is not within one block, or is past the end of a mapped file.
    #[inline(always)]
    pub fn get(&self, address: i64, length: usize) -> Option<&[u8]> {
        if length == 0 {
            return Some(&[]);
        }
        let (block, offset) = self.find_block(address)?;
        let bytes = block.as_slice().get(offset..)?.get(..length)?;
        (!block.is_file_mapping() || mapping_faults::watch_range(bytes)).then_some(bytes)
    }

    /// As [`NativeMemory::get`]. Also returns none if the block is read-only.
    #[inline(always)]
    pub fn get_mut(&mut self, address: i64, length: usize) -> Option<&mut [u8]> {
        if length == 0 {
            return Some(&mut []);
        }
        let (size_class, key, offset) = split_address(address);
        let (bytes, is_file_mapping) = match self.blocks[size_class].get_mut(key)? {
            Block::Allocated { bytes, start } => (&mut bytes[*start..], false),
            Block::Anonymous(bytes) => (&mut bytes[..], false),
            Block::WritableFile(bytes) => (&mut bytes[..], true),
            Block::ReadOnlyFile(_) | Block::Image(_) => return None,
        };
        let bytes = bytes.get_mut(offset..)?.get_mut(..length)?;
        (!is_file_mapping || mapping_faults::watch_range(bytes)).then_some(bytes)
    }
}

impl Drop for NativeMemory {
    fn drop(&mut self) {
        mapping_faults::stop_watching();
    }
}
