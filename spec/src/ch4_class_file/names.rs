//! §4.2: names, in modified UTF-8.

use super::scan::{self, is_among};
use super::{FieldType, modified_utf8};

pub const INIT: &[u8] = b"<init>";
pub const CLINIT: &[u8] = b"<clinit>";
pub const OBJECT: &[u8] = b"java/lang/Object";

const SEPARATORS: [u8; 4] = *b".;[/";

/// §4.2.1: a binary class or interface name in internal form, or a package name (§4.2.3).
#[inline(always)]
pub fn is_binary_name(name: &[u8]) -> bool {
    let (Some(&first), Some(&last)) = (name.first(), name.last()) else { return false };
    // A slash may only stand between two unqualified names.
    let misplaced = |bytes, before| is_among(bytes, *b".;[") | is_among(bytes, *b"/") & is_among(before, *b"/");
    let any_misplaced = scan::any_pair(&name[1..], name, misplaced);
    !matches!(first, b'.' | b';' | b'[' | b'/') && last != b'/' && !any_misplaced
}

/// §4.4.1: what a `Class` constant may hold, a binary name or the descriptor of an array type.
#[inline]
pub fn is_class_or_array_name(name: &[u8]) -> bool {
    if name.starts_with(b"[") { FieldType::parse(name).is_some() } else { is_binary_name(name) }
}

/// §4.2.2: the name of a field, local variable or formal parameter.
#[inline]
pub fn is_unqualified_name(name: &[u8]) -> bool {
    !name.is_empty() && !scan::any(name, |bytes| is_among(bytes, SEPARATORS))
}

/// §4.2.2: the name of a method, which may be one of the two special names.
#[inline]
pub fn is_method_name(name: &[u8]) -> bool {
    let is_barred = |bytes| is_among(bytes, SEPARATORS) | is_among(bytes, *b"<>");
    !name.is_empty() && !scan::any(name, is_barred) || name == INIT || name == CLINIT
}

/// §4.2.3: the name of a module.
pub fn is_module_name(name: &[u8]) -> bool {
    let mut units = modified_utf8::to_utf16(name).map(u8::try_from);
    while let Some(unit) = units.next() {
        match unit {
            Ok(0..=0x1f | b':' | b'@') => return false,
            Ok(b'\\') if !matches!(units.next(), Some(Ok(b'\\' | b':' | b'@'))) => return false,
            _ => {}
        }
    }
    true
}

/// The package of a class or interface, in internal form; empty for the unnamed package.
pub fn package_of(name: &[u8]) -> &[u8] {
    &name[..name.iter().rposition(|&byte| byte == b'/').unwrap_or(0)]
}

/// An internal name with dots for its slashes, as `Class.getName` gives it.
pub fn dotted(name: &[u8]) -> String {
    modified_utf8::to_str(name).replace('/', ".")
}
