//! §4.4.7: modified UTF-8, which encodes any sequence of UTF-16 code units, lone surrogates included.

use std::borrow::Cow;

use super::scan::{self, Block, is_among};

/// How a byte string falls short of modified UTF-8. A later variant is worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    /// A code unit takes more bytes than its range calls for.
    Overlong,
    /// A forbidden byte, or a sequence that is broken off.
    Malformed,
}

/// The first code unit of `bytes` and its length, overlong or not.
#[inline]
fn first_unit(bytes: &[u8]) -> Option<(u16, usize)> {
    let bits = |byte: u8, mask: u8| u16::from(byte & mask);
    match *bytes {
        [x @ 0x01..=0x7f, ..] => Some((x.into(), 1)),
        [x @ 0xc0..=0xdf, y @ 0x80..=0xbf, ..] => Some((bits(x, 0x1f) << 6 | bits(y, 0x3f), 2)),
        [x @ 0xe0..=0xef, y @ 0x80..=0xbf, z @ 0x80..=0xbf, ..] => {
            Some((bits(x, 0x0f) << 12 | bits(y, 0x3f) << 6 | bits(z, 0x3f), 3))
        }
        _ => None,
    }
}

fn encoded_length(unit: u16) -> usize {
    match unit {
        0x01..=0x7f => 1,
        0 | 0x80..=0x7ff => 2,
        _ => 3,
    }
}

/// Whether every byte stands for itself.
#[inline(always)]
fn is_plain_ascii(bytes: &[u8]) -> bool {
    !scan::any(bytes, |bytes| is_among(bytes, [0]) | bytes.simd_ge(Block::splat(0x80)))
}

/// The worst flaw in `bytes`, if they have one.
#[inline(always)]
pub fn flaw(bytes: &[u8]) -> Option<Flaw> {
    if is_plain_ascii(bytes) { None } else { flaw_by_units(bytes) }
}

fn flaw_by_units(mut bytes: &[u8]) -> Option<Flaw> {
    let mut flaw = None;
    while !bytes.is_empty() {
        let Some((unit, length)) = first_unit(bytes) else { return Some(Flaw::Malformed) };
        if length != encoded_length(unit) {
            flaw = Some(Flaw::Overlong);
        }
        bytes = &bytes[length..];
    }
    flaw
}

/// The UTF-16 code units of `bytes`. A malformed byte gives U+FFFD.
pub fn to_utf16(mut bytes: &[u8]) -> impl Iterator<Item = u16> + Clone {
    std::iter::from_fn(move || {
        let (unit, length) = first_unit(bytes).unwrap_or((0xfffd, 1));
        bytes = bytes.get(length..)?;
        Some(unit)
    })
}

pub fn from_utf16(units: impl IntoIterator<Item = u16>) -> Vec<u8> {
    let units = units.into_iter();
    let mut bytes = Vec::with_capacity(units.size_hint().0);
    for unit in units {
        let six_bits = |shift: u32| 0x80 | (unit >> shift) as u8 & 0x3f;
        match encoded_length(unit) {
            1 => bytes.push(unit as u8),
            2 => bytes.extend([0xc0 | (unit >> 6) as u8, six_bits(0)]),
            _ => bytes.extend([0xe0 | (unit >> 12) as u8, six_bits(6), six_bits(0)]),
        }
    }
    bytes
}

/// The text of `bytes`. A malformed byte or a lone surrogate gives U+FFFD.
pub fn to_str(bytes: &[u8]) -> Cow<'_, str> {
    if is_plain_ascii(bytes) {
        return str::from_utf8(bytes).unwrap_or_default().into();
    }
    char::decode_utf16(to_utf16(bytes)).map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

pub fn from_str(text: &str) -> Cow<'_, [u8]> {
    if is_plain_ascii(text.as_bytes()) {
        Cow::Borrowed(text.as_bytes())
    } else {
        from_utf16(text.encode_utf16()).into()
    }
}
