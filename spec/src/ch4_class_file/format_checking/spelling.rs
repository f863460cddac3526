//! §4.2, §4.3: the checks of names and descriptors.

use super::Checker;
use crate::ch4_class_file::descriptors::{MAX_DIMENSIONS, mentioned_classes};
use crate::ch4_class_file::modified_utf8::to_str;
use crate::ch4_class_file::{FieldType, MethodDescriptor, Predefined, names};
use crate::{Referee, Rule, rule};

rule!(
    BINARY_NAME,
    "4.2.1/binary-name",
    ClassFormatError,
    "A class name is one or more unqualified names joined by slashes."
);
rule!(
    UNQUALIFIED_NAME,
    "4.2.2/unqualified-name",
    ClassFormatError,
    "The name of a field or variable is not empty and has none of . ; [ /"
);
rule!(
    METHOD_NAME,
    "4.2.2/method-name",
    ClassFormatError,
    "A method's name is <init>, <clinit>, or an unqualified name without < or >."
);
rule!(JAVA_IDENTIFIER, "4.2.2/java-identifier", ClassFormatError,
    "Names are made of identifiers of the Java language.", versions: 0..=48, binds: Nobody);
rule!(FIELD_DESCRIPTOR, "4.3.2/field-descriptor", ClassFormatError, "A field descriptor follows the grammar of types.");
rule!(DIMENSIONS, "4.3.2/dimensions", ClassFormatError, "An array type has at most 255 dimensions.");
rule!(
    METHOD_DESCRIPTOR,
    "4.3.3/method-descriptor",
    ClassFormatError,
    "A method descriptor is parameter types in parentheses, then a type or V."
);

/// What a string is used as.
#[derive(Clone, Copy)]
pub(super) enum Spelling {
    ClassName,
    UnqualifiedName,
    MethodName,
    FieldDescriptor,
    MethodDescriptor,
}

impl Spelling {
    #[inline]
    fn is_descriptor(self) -> bool {
        matches!(self, Spelling::FieldDescriptor | Spelling::MethodDescriptor)
    }
}

/// What has been worked out about one `Utf8` entry.
#[derive(Clone, Copy, Default)]
pub(super) struct Known {
    /// A bit for each [`Spelling`] that it has been checked as.
    checked: u8,
    /// As a method descriptor, the slots of its parameters.
    pub parameter_slots: u16,
    /// As an attribute's name, what it names.
    pub attribute: Option<Option<Predefined>>,
}

impl<'c, R: Referee> Checker<'c, R> {
    /// Checks that `item` is the index of a `Utf8`, under `rule`, and that the string is spelled as it should be.
    #[inline(always)]
    pub(super) fn spelled(
        &mut self,
        rule: &'static Rule,
        item: &str,
        index: u16,
        spelling: Spelling,
    ) -> Option<&'c [u8]> {
        let text = self.utf8(rule, item, index)?;
        let known = &mut self.spellings[usize::from(index)];
        if known.checked & 1 << spelling as u8 == 0 {
            known.checked |= 1 << spelling as u8;
            self.check_spelling(index, text, spelling);
        }
        Some(text)
    }

    #[inline(always)]
    fn check_spelling(&mut self, index: u16, text: &[u8], spelling: Spelling) {
        let spelling = match spelling {
            Spelling::ClassName if text.starts_with(b"[") => Spelling::FieldDescriptor,
            other => other,
        };
        let (rule, what, held) = match spelling {
            Spelling::ClassName => (BINARY_NAME, "class name", names::is_binary_name(text)),
            Spelling::UnqualifiedName => (UNQUALIFIED_NAME, "name", names::is_unqualified_name(text)),
            Spelling::MethodName => (METHOD_NAME, "method name", names::is_method_name(text)),
            Spelling::FieldDescriptor => (FIELD_DESCRIPTOR, "field descriptor", FieldType::parse(text).is_some()),
            Spelling::MethodDescriptor => {
                let slots = MethodDescriptor::parse(text).map(|descriptor| descriptor.parameter_slots);
                self.spellings[usize::from(index)].parameter_slots =
                    slots.map_or(0, |n| n.try_into().unwrap_or(u16::MAX));
                (METHOD_DESCRIPTOR, "method descriptor", slots.is_some())
            }
        };
        if spelling.is_descriptor() {
            check!(
                self,
                DIMENSIONS,
                held || !is_too_deep(text),
                "a {what} has an array type of more than 255 dimensions"
            );
        }
        if check!(self, rule, held, "{:?} is not a legal {what}", to_str(text)) && self.major <= 48 {
            self.java_identifiers(text, spelling, what);
        }
    }

    fn java_identifiers(&mut self, text: &[u8], spelling: Spelling, what: &str) {
        let plain =
            if spelling.is_descriptor() { mentioned_classes(text).all(is_java_name) } else { is_java_name(text) };
        let special = matches!(spelling, Spelling::MethodName) && text.starts_with(b"<");
        check!(
            self,
            JAVA_IDENTIFIER,
            plain || special,
            "the {what} {:?} is not made of Java identifiers",
            to_str(text)
        );
    }
}

fn is_too_deep(descriptor: &[u8]) -> bool {
    descriptor.split(|&byte| byte != b'[').any(|run| run.len() > MAX_DIMENSIONS)
}

/// Characters beyond ASCII all count as letters here: which are letters depends on the release of Unicode.
fn is_java_name(name: &[u8]) -> bool {
    let allowed = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'/' | 0x80..);
    // The null character, in its two bytes, may be part of an identifier but not start one.
    !matches!(name, [b'0'..=b'9', ..] | [0xc0, 0x80, ..]) && name.iter().all(allowed)
}
