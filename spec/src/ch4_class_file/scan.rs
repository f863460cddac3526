//! Testing the bytes of a string 16 at a time. Class files are mostly short strings, for which a plain loop mispredicts
//! its end.

const LANES: usize = 16;

/// Some bytes of a string, or the outcome of a test on each.
pub(super) type Block = wide::u8x16;

/// Tests each byte of `block` for being one of `wanted`.
#[inline(always)]
pub(super) fn is_among<const N: usize>(block: Block, wanted: [u8; N]) -> Block {
    wanted.into_iter().fold(Block::ZERO, |found, byte| found | block.simd_eq(Block::splat(byte)))
}

/// Whether `test` holds for any byte.
#[inline(always)]
pub(super) fn any(bytes: &[u8], test: impl Fn(Block) -> Block) -> bool {
    any_pair(bytes, bytes, |block, _| test(block))
}

/// Whether `test` holds for any byte of `ones` with the byte at the same place in `others`, which is no shorter.
#[inline(always)]
pub(super) fn any_pair(ones: &[u8], others: &[u8], test: impl Fn(Block, Block) -> Block) -> bool {
    let others = &others[..ones.len()];
    let (Some(&last), Some(&other_last)) = (ones.last_chunk(), others.last_chunk()) else {
        return !ones.is_empty() && test(repeated(ones), repeated(others)).any();
    };
    let mut found = test(Block::from_array(last), Block::from_array(other_last));
    for (&ones, &others) in ones.as_chunks().0.iter().zip(others.as_chunks().0) {
        found |= test(Block::from_array(ones), Block::from_array(others));
    }
    found.any()
}

/// Where `byte` first is.
#[inline(always)]
pub(super) fn position(bytes: &[u8], byte: u8) -> Option<usize> {
    let Some(last) = bytes.len().checked_sub(LANES) else { return bytes.iter().position(|&found| found == byte) };
    let mut start = 0;
    loop {
        let found = is_among(Block::from_array(*bytes[start..].first_chunk()?), [byte]).to_bitmask();
        if found != 0 {
            return Some(start + found.trailing_zeros() as usize);
        }
        if start == last {
            return None;
        }
        start = last.min(start + LANES);
    }
}

/// A block that holds each of the 1 to 15 `bytes` at least once, and no other.
#[inline(always)]
fn repeated(bytes: &[u8]) -> Block {
    let mut block = [0; LANES];
    if bytes.len() < 4 {
        block.as_chunks_mut().0.fill([bytes[0], bytes[0], bytes[bytes.len() / 2], bytes[bytes.len() - 1]]);
        return Block::from_array(block);
    }
    // Four overlapping pieces cover them.
    let last = bytes.len() - 4;
    for (piece, start) in block.as_chunks_mut::<4>().0.iter_mut().zip([0, last.min(4), last.min(8), last]) {
        piece.copy_from_slice(&bytes[start..start + 4]);
    }
    Block::from_array(block)
}
