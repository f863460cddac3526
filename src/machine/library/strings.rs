//! `java.lang.String`, whose bytes are Latin-1 if they can be and otherwise UTF-16, and the string pool.

use std::hash::BuildHasher;

use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::{Completion, Reference};
use refjvm_spec::ch4_class_file::modified_utf8;
use refjvm_spec::ch5_linking::Class;
use rustc_hash::FxBuildHasher;

use crate::machine::Vm;

#[derive(Clone, Copy)]
pub struct Layout {
    class: Class,
    value: u32,
    coder: u32,
}

/// Whether the text is UTF-16, and its bytes.
type Contents<'a> = (bool, &'a [u8]);

fn encode(units: impl Iterator<Item = u16> + Clone) -> (bool, Vec<u8>) {
    match units.clone().any(|unit| unit > 0xff) {
        true => (true, units.flat_map(u16::to_le_bytes).collect()),
        false => (false, units.map(|unit| unit as u8).collect()),
    }
}

impl Vm {
    pub(super) fn load_string_class(&mut self) -> Completion {
        let class = self.bootstrap_class("java/lang/String")?;
        let [value, coder] = ["value", "coder"].map(|name| self.field_offset(class, name));
        self.library.string = Some(Layout { class, value, coder });
        Ok(())
    }

    #[inline]
    fn string_layout(&self) -> Layout {
        self.library.string.expect("String is loaded first")
    }

    #[inline]
    pub fn string_contents(&self, string: Reference) -> Contents<'_> {
        let layout = self.string_layout();
        (self.field::<i8>(string, layout.coder) != 0, self.array_bytes(self.field(string, layout.value)))
    }

    fn string_of_contents(&mut self, (is_wide, bytes): Contents) -> Completion<Reference> {
        let layout = self.string_layout();
        let (value, string) = (self.byte_array(bytes)?, self.instance(layout.class)?);
        self.set_field(string, layout.value, value);
        self.set_field(string, layout.coder, i8::from(is_wide));
        Ok(string)
    }

    /// A new, pinned string.
    pub fn string(&mut self, text: &str) -> Completion<Reference> {
        let (is_wide, bytes) = encode(text.encode_utf16());
        self.string_of_contents((is_wide, &bytes))
    }

    /// A new, pinned string of these UTF-16 code units.
    pub fn string_of_units(&mut self, units: &[u16]) -> Completion<Reference> {
        let (is_wide, bytes) = encode(units.iter().copied());
        self.string_of_contents((is_wide, &bytes))
    }

    /// A pinned `String[]`.
    pub fn string_array<S: AsRef<str>>(&mut self, texts: impl IntoIterator<Item = S>) -> Completion<Reference> {
        let strings: Vec<_> = texts.into_iter().map(|text| self.string(text.as_ref())).collect::<Completion<_>>()?;
        self.reference_array("java/lang/String", &strings)
    }

    pub fn code_units(&self, string: Reference) -> Vec<u16> {
        match self.string_contents(string) {
            (true, bytes) => bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect(),
            (false, bytes) => bytes.iter().copied().map(u16::from).collect(),
        }
    }

    /// The text of a string. A lone surrogate gives U+FFFD.
    pub fn text(&self, string: Reference) -> String {
        String::from_utf16_lossy(&self.code_units(string))
    }

    pub fn modified_utf8(&self, string: Reference) -> Vec<u8> {
        modified_utf8::from_utf16(self.code_units(string))
    }

    /// The internal form of the binary name or package name in `string`.
    pub fn internal_name(&self, string: Reference) -> Vec<u8> {
        self.modified_utf8(string).into_iter().map(|byte| if byte == b'.' { b'/' } else { byte }).collect()
    }

    /// The pinned, interned string of an internal name with dots for its slashes.
    pub fn binary_name(&mut self, name: &[u8]) -> Completion<Reference> {
        self.interned(&name.iter().map(|&byte| if byte == b'/' { b'.' } else { byte }).collect::<Vec<_>>())
    }

    /// The pinned string in the pool that has this modified UTF-8 text.
    pub fn interned(&mut self, text: &[u8]) -> Completion<Reference> {
        let encoded = (!text.is_ascii()).then(|| encode(modified_utf8::to_utf16(text)));
        let contents = encoded.as_ref().map_or((false, text), |(is_wide, bytes)| (*is_wide, bytes));
        let string = match self.find_interned(contents) {
            Some(string) => string,
            None => self.string_of_contents(contents).map(|string| self.intern_string(string))?,
        };
        Ok(self.pin(string))
    }

    fn find_interned(&self, contents: Contents) -> Option<Reference> {
        let is_equal = |&string: &Reference| self.string_contents(string) == contents;
        self.library.interned.find(FxBuildHasher.hash_one(contents), is_equal).copied()
    }

    /// `String.intern`.
    pub fn intern_string(&mut self, string: Reference) -> Reference {
        self.find_interned(self.string_contents(string)).unwrap_or_else(|| {
            let mut interned = std::mem::take(&mut self.library.interned);
            let hash = |&string: &Reference| FxBuildHasher.hash_one(self.string_contents(string));
            interned.insert_unique(hash(&string), string, hash);
            self.library.interned = interned;
            string
        })
    }
}
