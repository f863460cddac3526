//! Spelling names and constants so that the assembler finds the same index for them.

use std::fmt::{Display, Write};

use refjvm_spec::ch4_class_file::{Constant, ConstantPool, FieldType, modified_utf8};
use rustc_hash::FxHashSet;

use crate::text::layout::Want;
use crate::text::{literals, words};

/// The text so far. Each piece is added with a space before it, unless it starts a line.
pub struct Speller<'c> {
    pub text: String,
    /// Whether any of the text depends on the order of the pool.
    pub uses_indices: bool,
    pool: &'c ConstantPool<'c>,
    /// For each index, whether it is the first that holds its constant, and short enough.
    is_spellable: Vec<bool>,
}

/// A longer string is spelled once, in the pool, so that the text stays in proportion to the class.
pub const LONGEST_INLINE: usize = 1024;
const BYTES_A_LINE: usize = 32;

/// The text of `bytes` if it reads back as one word with no special meaning to the lexer.
fn as_word(bytes: &[u8]) -> Option<std::borrow::Cow<'_, str>> {
    let text = modified_utf8::flaw(bytes).is_none().then(|| modified_utf8::to_str(bytes))?;
    let is_plain = |c: char| c.is_alphanumeric() || c.is_ascii_graphic() && !matches!(c, '"' | '\'' | '\\');
    let starts_well = text.starts_with(|c: char| !matches!(c, ';' | '#' | '.' | '+' | '-' | '0'..='9'));
    (starts_well && !text.ends_with([':', ']']) && text.chars().all(is_plain)).then_some(text)
}

impl<'c> Speller<'c> {
    pub fn new(pool: &'c ConstantPool) -> Speller<'c> {
        let mut seen = FxHashSet::with_capacity_and_hasher(pool.entries.len(), Default::default());
        let is_spellable = pool.entries.iter().map(|constant| match constant {
            Constant::Unusable => false,
            Constant::Utf8(bytes) if bytes.len() > LONGEST_INLINE => false,
            _ => seen.insert(constant),
        });
        Speller { text: String::new(), uses_indices: false, pool, is_spellable: is_spellable.collect() }
    }

    pub fn line(&mut self, indent: usize, start: &str) -> &mut Self {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n("    ", indent));
        self.text.push_str(start);
        self
    }

    pub fn blank_line_before<T>(&mut self, items: &[T]) {
        self.text.extend((!items.is_empty()).then_some('\n'));
    }

    fn space(&mut self) -> &mut String {
        if !self.text.is_empty() && !self.text.ends_with(' ') {
            self.text.push(' ');
        }
        &mut self.text
    }

    pub fn word(&mut self, word: impl Display) -> &mut Self {
        let _ = write!(self.space(), "{word}");
        self
    }

    pub fn quoted(&mut self, bytes: &[u8]) {
        literals::quote(bytes, self.space());
    }

    /// Bytes in hexadecimal, continued on as many lines as they need.
    pub fn data(&mut self, indent: usize, bytes: &[u8]) {
        self.uses_indices |= !bytes.is_empty();
        for chunk in bytes.chunks(BYTES_A_LINE) {
            if bytes.len() > BYTES_A_LINE {
                self.word("\\").line(indent + 1, "");
            }
            self.space().push_str("x\"");
            chunk.iter().for_each(|byte| _ = write!(self.text, "{byte:02x}"));
            self.text.push('"');
        }
    }

    pub fn byte_lines(&mut self, indent: usize, bytes: &[u8]) {
        bytes.chunks(BYTES_A_LINE).for_each(|chunk| self.line(indent, ".bytes").data(indent, chunk));
    }

    fn name(&mut self, bytes: &[u8]) {
        match as_word(bytes).filter(|word| !words::is_reserved(word)) {
            Some(word) => self.space().push_str(&word),
            None => self.quoted(bytes),
        }
    }

    fn index(&mut self, index: u16) {
        self.uses_indices |= index != 0;
        if index == 0 {
            self.word("none")
        } else {
            self.word(format_args!("#{index}"))
        };
    }

    pub fn spellable_utf8(&self, index: u16) -> Option<&'c [u8]> {
        self.pool.utf8(index).filter(|_| self.is_spellable[usize::from(index)])
    }

    /// The kind of the constant at `index`, if spelling it out gives back that index.
    fn spellable(&self, index: u16) -> Option<Want> {
        self.is_spellable.get(usize::from(index)).filter(|&&is_spellable| is_spellable)?;
        words::constant_kind(self.pool.get(index).kind_name())
    }

    /// The constant at `index` in a place that expects `want`.
    pub fn constant(&mut self, index: u16, want: Want) {
        let constant = self.pool.get(index);
        let is_member = |kind| matches!(kind, Want::Field | Want::Method | Want::InterfaceMethod);
        match (self.spellable(index), constant) {
            (Some(_), Constant::Utf8(bytes)) if want == Want::Text => self.quoted(bytes),
            // Here a number without a suffix would get another type.
            (Some(_), Constant::Integer { value }) if matches!(want, Want::Long | Want::Float | Want::Double) => {
                self.word("Int").word(value);
            }
            (Some(_), _) if want.takes_literals() => self.any(constant),
            // Where the kind goes unsaid, an index would be taken for the constant's own.
            (Some(kind), _) if kind == want && !self.starts_with_index(constant) => self.operands(constant),
            (Some(kind), _) if is_member(kind) && is_member(want) => self.any(constant),
            _ => self.index(index),
        }
    }

    fn starts_with_index(&self, constant: &Constant) -> bool {
        use Constant::*;
        match *constant {
            Class { name_index } | Module { name_index } | Package { name_index } | NameAndType { name_index, .. } => {
                self.spellable_utf8(name_index).is_none()
            }
            Fieldref { class_index, .. } | Methodref { class_index, .. } | InterfaceMethodref { class_index, .. } => {
                self.spellable_class(class_index).is_none()
            }
            _ => false,
        }
    }

    fn spellable_class(&self, index: u16) -> Option<&'c [u8]> {
        let Constant::Class { name_index } = *self.pool.get(index) else { return None };
        self.spellable(index).and(self.spellable_utf8(name_index))
    }

    /// A constant with whatever says its kind.
    pub fn any(&mut self, constant: &Constant) {
        if let Some(number) = literals::spell_number(constant) {
            self.word(number);
        } else if let Constant::String { string_index } = *constant
            && let Some(text) = self.spellable_utf8(string_index)
        {
            self.quoted(text);
        } else {
            self.word(constant.kind_name().trim_end_matches("ref")).operands(constant);
        }
    }

    fn operands(&mut self, constant: &Constant) {
        use Constant::*;
        match *constant {
            Utf8(ref bytes) => self.name(bytes),
            Class { name_index: index }
            | Module { name_index: index }
            | Package { name_index: index }
            | String { string_index: index }
            | MethodType { descriptor_index: index } => self.constant(index, Want::Utf8),
            NameAndType { name_index, descriptor_index } => self.name_and_descriptor(name_index, descriptor_index),
            Fieldref { class_index, name_and_type_index }
            | Methodref { class_index, name_and_type_index }
            | InterfaceMethodref { class_index, name_and_type_index } => self.member(class_index, name_and_type_index),
            MethodHandle { reference_kind, reference_index } => {
                match words::REFERENCE_KINDS.get(usize::from(reference_kind).wrapping_sub(1)) {
                    Some(kind) => self.word(kind),
                    None => self.word(reference_kind),
                };
                self.constant(reference_index, words::handle_target(reference_kind));
            }
            Dynamic { bootstrap_method_attr_index: index, name_and_type_index }
            | InvokeDynamic { bootstrap_method_attr_index: index, name_and_type_index } => {
                self.word(format_args!("bootstrap {index} :")).constant(name_and_type_index, Want::NameAndType);
            }
            Unusable | Integer { .. } | Float { .. } | Long { .. } | Double { .. } => {}
        }
    }

    pub fn name_and_descriptor(&mut self, name_index: u16, descriptor_index: u16) {
        let (name, descriptor) = (self.spellable_utf8(name_index), self.spellable_utf8(descriptor_index));
        if let (Some(name), Some(descriptor @ [b'(', ..])) = (name, descriptor)
            && !name.is_empty()
            && !name.contains(&b'(')
            && let Some(joined) = as_word(&[name, descriptor].concat())
        {
            self.word(joined);
            return;
        }
        match name {
            // A parenthesis in a bare name would start its descriptor.
            Some(name) if name.contains(&b'(') => self.quoted(name),
            _ => self.constant(name_index, Want::Utf8),
        }
        self.constant(descriptor_index, Want::Utf8);
    }

    fn member(&mut self, class_index: u16, name_and_type_index: u16) {
        let class = self.spellable_class(class_index);
        let pair = match *self.pool.get(name_and_type_index) {
            Constant::NameAndType { name_index, descriptor_index } if self.spellable(name_and_type_index).is_some() => {
                self.spellable_utf8(name_index).zip(self.spellable_utf8(descriptor_index))
            }
            _ => None,
        };
        if let (Some(class), Some((name, descriptor))) = (class, pair)
            && !class.contains(&b'(')
            && !name.iter().any(|byte| b"/.(".contains(byte))
        {
            let is_method = descriptor.starts_with(b"(");
            let path = [class, b"/", name, if is_method { descriptor } else { b"" }].concat();
            let field_type = as_word(descriptor).filter(|_| FieldType::parse(descriptor).is_some());
            if let Some(path) = as_word(&path).filter(|_| is_method || field_type.is_some()) {
                self.word(path);
                field_type.into_iter().for_each(|field_type| _ = self.word(field_type));
                return;
            }
        }
        // The quotes, or the index, tell the assembler that the class stands apart from the name.
        match class {
            Some(class) => self.quoted(class),
            None => self.index(class_index),
        }
        match pair {
            Some(_) => self.constant(name_and_type_index, Want::NameAndType),
            None => self.index(name_and_type_index),
        }
    }

    /// A `.const` line for every constant.
    pub fn pool(&mut self) {
        self.blank_line_before(&self.pool.entries[1..]);
        for (index, constant) in self.pool.iter() {
            self.line(0, ".const").word(format_args!("#{index} =")).any(constant);
        }
    }
}
