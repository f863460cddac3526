//! Keeping text from a class file or a subject as text, wherever it is shown.

use std::borrow::Cow;

/// Whether `c` can move the cursor, start a line or reorder text.
fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}

/// Escapes whatever could move the cursor, start a line or reorder text.
pub fn safe(text: &str) -> Cow<'_, str> {
    if !text.contains(needs_escape) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|c| if needs_escape(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// Escapes the characters of [`safe`] that JSON allows unescaped, from U+007F up, in the serialized document `json`.
pub fn escape_json(json: String) -> String {
    let is_unescaped = |c: char| c >= '\u{7F}' && needs_escape(c);
    if !json.contains(is_unescaped) {
        return json;
    }
    json.chars().map(|c| if is_unescaped(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }).collect()
}

/// As [`safe`], but the lines stay lines.
pub fn lines_safe(text: &str) -> String {
    text.lines().map(safe).collect::<Vec<_>>().join("\n")
}

/// For the content or a quoted attribute of an XML or HTML element.
pub fn markup(text: &str) -> String {
    html_escape::encode_double_quoted_attribute(&lines_safe(text)).into_owned()
}
