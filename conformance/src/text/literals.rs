//! Numbers and strings, to and from their spellings.

use std::fmt::Write;

use refjvm_spec::ch4_class_file::{Constant, modified_utf8};

use super::layout::Want;

/// A decimal or `0x` number with an optional sign.
pub fn integer(word: &str) -> Option<i128> {
    let digits = word.trim_prefix(['-', '+']);
    let (digits, radix) = digits.strip_prefix("0x").map_or((digits, 10), |digits| (digits, 16));
    let size = i128::from(u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?);
    Some(if word.starts_with('-') { -size } else { size })
}

const FLOAT_NAN: u32 = 0x7fc0_0000;
const DOUBLE_NAN: u64 = 0x7ff8 << 48;

/// The constant that `word` spells. Its suffix gives its type, or else `want` does.
pub fn number(word: &str, want: Want) -> Option<Constant<'static>> {
    let whole = integer(word).is_some();
    let (digits, want) = match (word.as_bytes().last()?.to_ascii_lowercase(), want) {
        (b'l', _) => (&word[..word.len() - 1], Want::Long),
        (b'f', _) if !whole => (&word[..word.len() - 1], Want::Float),
        (b'd', _) if !whole => (&word[..word.len() - 1], Want::Double),
        (_, Want::Float | Want::Double) => (word, want),
        (_, Want::Long) if whole => (word, Want::Long),
        (_, _) if whole => (word, Want::Int),
        (_, Want::Int) => (word, Want::Float),
        _ => (word, Want::Double),
    };
    // Hexadecimal may spell the bits of a negative number.
    let bits = digits.starts_with("0x").then(|| integer(digits)).flatten();
    let nan = digits.trim_start_matches('+').strip_prefix("NaN");
    let payload = |rest: &str| integer(rest.strip_circumfix('<', '>')?);
    Some(match (want, nan) {
        (Want::Int, _) => Constant::Integer {
            value: bits.map_or(integer(digits)?.try_into().ok(), |bits| Some(u32::try_from(bits).ok()? as i32))?,
        },
        (Want::Long, _) => {
            Constant::Long { value: bits.map_or(integer(digits)?.try_into().ok(), |bits| Some(bits as i64))? }
        }
        (Want::Float, Some("")) => Constant::Float { bits: FLOAT_NAN },
        (Want::Float, Some(rest)) => Constant::Float { bits: payload(rest)?.try_into().ok()? },
        (Want::Float, None) => Constant::Float { bits: digits.parse::<f32>().ok()?.to_bits() },
        (_, Some("")) => Constant::Double { bits: DOUBLE_NAN },
        (_, Some(rest)) => Constant::Double { bits: payload(rest)?.try_into().ok()? },
        (_, None) => Constant::Double { bits: digits.parse::<f64>().ok()?.to_bits() },
    })
}

/// The spelling of a numeric constant, with the suffix that gives its type.
pub fn spell_number(constant: &Constant) -> Option<String> {
    Some(match *constant {
        Constant::Integer { value } => value.to_string(),
        Constant::Long { value } => format!("{value}L"),
        Constant::Float { bits } if f32::from_bits(bits).is_nan() && bits != FLOAT_NAN => format!("NaN<{bits:#x}>f"),
        Constant::Float { bits } => format!("{:?}f", f32::from_bits(bits)).replace("inf", "Infinity"),
        Constant::Double { bits } if f64::from_bits(bits).is_nan() && bits != DOUBLE_NAN => format!("NaN<{bits:#x}>d"),
        Constant::Double { bits } => format!("{:?}d", f64::from_bits(bits)).replace("inf", "Infinity"),
        _ => return None,
    })
}

/// The bytes of a quoted token: text in modified UTF-8, or pairs of digits after `x`.
pub fn unquote(token: &str) -> Result<Vec<u8>, String> {
    let open = usize::from(token.starts_with(['b', 'x']));
    let mut rest = &token[open + 1..token.len() - 1];
    let mut bytes = Vec::with_capacity(rest.len());
    if token.starts_with('x') {
        while !rest.trim_start().is_empty() {
            rest = rest.trim_start();
            bytes.push(take_hex(&mut rest, 2)? as u8);
        }
        return Ok(bytes);
    }
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend_from_slice(&modified_utf8::from_str(plain));
        let mut letters = escape.chars();
        let letter = letters.next().unwrap_or_default();
        rest = letters.as_str();
        let code_point = match letter {
            'x' => {
                bytes.push(take_hex(&mut rest, 2)? as u8);
                continue;
            }
            'u' => take_hex(&mut rest, 4)?,
            'U' => take_hex(&mut rest, 8)?,
            '\\' | '"' | '\'' => letter.into(),
            _ => ESCAPES.iter().find(|pair| pair.0 == letter).ok_or(format!("`\\{letter}` is not an escape"))?.1.into(),
        };
        bytes.extend(match (u16::try_from(code_point), char::from_u32(code_point)) {
            (Ok(unit), _) => modified_utf8::from_utf16([unit]),
            (_, Some(c)) => modified_utf8::from_str(&c.to_string()).into_owned(),
            _ => return Err(format!("{code_point:#x} is not a code point")),
        });
    }
    bytes.extend_from_slice(&modified_utf8::from_str(rest));
    Ok(bytes)
}

const ESCAPES: [(char, char); 6] = [('n', '\n'), ('r', '\r'), ('t', '\t'), ('b', '\x08'), ('f', '\x0c'), ('0', '\0')];

fn take_hex(text: &mut &str, count: usize) -> Result<u32, String> {
    let split =
        text.split_at_checked(count).filter(|(digits, _)| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
    let (digits, rest) = split.ok_or_else(|| format!("expected {count} hexadecimal digits in this string"))?;
    *text = rest;
    u32::from_str_radix(digits, 16).map_err(|error| error.to_string())
}

/// Appends any bytes as a string that shows no control character.
pub fn quote(bytes: &[u8], out: &mut String) {
    let push = |c: char, out: &mut String| match ESCAPES.iter().find(|pair| pair.1 == c) {
        Some(&(letter, _)) => out.extend(['\\', letter]),
        None if c == '"' || c == '\\' => out.extend(['\\', c]),
        None if c == '\'' || c.escape_debug().len() == 1 => out.push(c),
        None => c.encode_utf16(&mut [0; 2]).iter().for_each(|unit| _ = write!(out, "\\u{unit:04x}")),
    };
    out.push('"');
    if modified_utf8::flaw(bytes).is_some() {
        for &byte in bytes {
            if (1..0x80).contains(&byte) { push(byte.into(), out) } else { _ = write!(out, "\\x{byte:02x}") }
        }
    } else {
        for decoded in char::decode_utf16(modified_utf8::to_utf16(bytes)) {
            match decoded {
                Ok(c) => push(c, out),
                Err(lone) => _ = write!(out, "\\u{:04x}", lone.unpaired_surrogate()),
            }
        }
    }
    out.push('"');
}
