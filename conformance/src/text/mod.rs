//! Class files as text: the `.j` format of `docs/text-format.md`.
//!
//! ```
//! let classes = refjvm_conformance::text::assemble(
//!     ".class public Answer
//!      .method public static get()I
//!          bipush 42
//!          ireturn
//!      .end method",
//! )?;
//! assert_eq!(classes[0].name, "Answer");
//! assert!(refjvm_conformance::text::disassemble(&classes[0].bytes).contains("bipush 42"));
//! # Ok::<(), refjvm_conformance::text::TextError>(())
//! ```

mod asm;
mod dis;
mod layout;
mod lexer;
mod literals;
pub(crate) mod words;

use std::ops::Range;

pub use dis::hex::{Meaning, hex_listing, meanings};
pub use dis::{disassemble, disassemble_without_pool};

use crate::builder::{Library, NamedClass, NoLibrary};

/// The version of the format, which a file may state with `.format`.
pub const FORMAT_VERSION: u16 = 1;

/// A mistake in the text, and where it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct TextError {
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    /// The bytes of the text at fault.
    pub span: Range<usize>,
    pub message: String,
}

impl TextError {
    fn new(text: &str, span: Range<usize>, message: String) -> TextError {
        let before = text[..span.start].trim_start_matches(lexer::BYTE_ORDER_MARK).replace("\r\n", "\n");
        let lines: Vec<&str> = before.split(['\n', '\r']).collect();
        let column = lines.last().map_or(0, |line| line.chars().count()) + 1;
        TextError { line: lines.len(), column, span, message }
    }
}

/// Assembles every class in `text`. Computed stack maps know the classes of the text and the JVMS's throwables.
pub fn assemble(text: &str) -> Result<Vec<NamedClass>, TextError> {
    assemble_with(text, &NoLibrary)
}

/// Assembles the bytes of a `.j` file, which must be UTF-8.
pub fn assemble_file(bytes: &[u8], library: &dyn Library) -> Result<Vec<NamedClass>, TextError> {
    let text = str::from_utf8(bytes).map_err(|error| {
        let valid = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
        TextError::new(&valid, valid.len()..valid.len(), "this is not UTF-8 text; save the file as UTF-8".into())
    })?;
    assemble_with(text, library)
}

/// As [`assemble`], but computed stack maps also know the classes of `library`.
pub fn assemble_with(text: &str, library: &dyn Library) -> Result<Vec<NamedClass>, TextError> {
    asm::assemble(text, library).map_err(|fault| TextError::new(text, fault.span, fault.message))
}
