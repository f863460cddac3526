//! §4.7.16 to §4.7.22: annotations. A JVM may ignore them (§4.7, §4.8), so these rules bind only compilers.

use super::Checker;
use super::attribute_tables::Owner;
use crate::ch4_class_file::attributes::{Exceptions, Location};
use crate::ch4_class_file::items::Item;
use crate::ch4_class_file::{Constant, FieldType, Predefined};
use crate::{Referee, Rule, rule};

macro_rules! annotation_rule {
    ($name:ident, $id:literal, $since:literal, $statement:literal) => {
        rule!($name, $id, ClassFormatError, $statement, versions: $since..=u16::MAX, binds: Compiler);
    };
}

annotation_rule!(
    STRUCTURE,
    "4.7.16/structure",
    49,
    "An attribute of annotations is exactly the structures that it counts, with known tags."
);
annotation_rule!(TYPE, "4.7.16/type", 49, "An annotation's type is a field descriptor.");
annotation_rule!(ELEMENT_NAME, "4.7.16/element-name", 49, "An element's name is a Utf8 constant.");
annotation_rule!(VALUE, "4.7.16.1/value", 49, "An element value refers to constants that suit its tag.");
annotation_rule!(
    TARGET_LOCATION,
    "4.7.20/target-location",
    52,
    "A type annotation is in the attribute table that its target belongs to."
);
annotation_rule!(
    TARGET_EXISTS,
    "4.7.20.1/target",
    52,
    "The interface, exception, handler, variable or offset that a type annotation is on exists."
);
annotation_rule!(
    PATH,
    "4.7.20.2/path",
    52,
    "Each step of a type path has a kind from 0 to 3, and only kind 3 has an argument index."
);

/// A list of element values that is partly read.
struct OpenList {
    remaining: u16,
    /// Whether each value follows an element's name.
    named: bool,
}

impl<R: Referee> Checker<'_, R> {
    pub(super) fn annotations(&mut self, kind: Predefined, mut info: &[u8], owner: Owner) {
        use Predefined::*;
        let input = &mut info;
        let read = match kind {
            RuntimeVisibleParameterAnnotations | RuntimeInvisibleParameterAnnotations => {
                u8::read(input).and_then(|count| (0..count).try_for_each(|_| self.annotation_list(input, None)))
            }
            RuntimeVisibleTypeAnnotations | RuntimeInvisibleTypeAnnotations => self.annotation_list(input, Some(owner)),
            AnnotationDefault => self.element_values(input, OpenList { remaining: 1, named: false }),
            _ => self.annotation_list(input, None),
        };
        check!(self, STRUCTURE, read.is_some() && info.is_empty(), "{} is malformed", kind.name());
    }

    /// A counted list of annotations, or of type annotations if they have an owner.
    fn annotation_list(&mut self, input: &mut &[u8], owner: Option<Owner>) -> Option<()> {
        for _ in 0..u16::read(input)? {
            if let Some(owner) = owner {
                self.target(input, owner)?;
                self.type_path(input)?;
            }
            let pairs = self.annotation_start(input)?;
            self.element_values(input, pairs)?;
        }
        Some(())
    }

    fn annotation_start(&mut self, input: &mut &[u8]) -> Option<OpenList> {
        self.annotation_text(TYPE, input, "a field descriptor", is_field_descriptor)?;
        Some(OpenList { remaining: u16::read(input)?, named: true })
    }

    /// Values may nest as deep as the attribute is long, so the open lists are not kept on the call stack.
    fn element_values(&mut self, input: &mut &[u8], outermost: OpenList) -> Option<()> {
        let mut open = vec![outermost];
        while let Some(OpenList { remaining, named }) = open.pop() {
            let Some(remaining) = remaining.checked_sub(1) else { continue };
            open.push(OpenList { remaining, named });
            if named {
                self.annotation_text(ELEMENT_NAME, input, "a name", |_| true)?;
            }
            match u8::read(input)? {
                b'@' => open.push(self.annotation_start(input)?),
                b'[' => open.push(OpenList { remaining: u16::read(input)?, named: false }),
                b'e' => {
                    self.annotation_text(VALUE, input, "a field descriptor", is_field_descriptor)?;
                    self.annotation_text(VALUE, input, "a name", |_| true)?;
                }
                b'c' => self.annotation_text(VALUE, input, "a return descriptor", |text| {
                    text == b"V" || is_field_descriptor(text)
                })?,
                tag => {
                    let index = u16::read(input)?;
                    let constant = self.pool.get(index);
                    let suits = match tag {
                        b'B' | b'C' | b'I' | b'S' | b'Z' => matches!(constant, Constant::Integer { .. }),
                        b'D' => matches!(constant, Constant::Double { .. }),
                        b'F' => matches!(constant, Constant::Float { .. }),
                        b'J' => matches!(constant, Constant::Long { .. }),
                        b's' => matches!(constant, Constant::Utf8(_)),
                        _ => return None,
                    };
                    check!(
                        self,
                        VALUE,
                        suits,
                        "an element of type {} is #{index} ({})",
                        char::from(tag),
                        constant.kind_name()
                    );
                }
            }
        }
        Some(())
    }

    fn annotation_text(
        &mut self,
        rule: &'static Rule,
        input: &mut &[u8],
        wanted: &str,
        is_legal: fn(&[u8]) -> bool,
    ) -> Option<()> {
        let index = u16::read(input)?;
        check!(
            self,
            rule,
            self.pool.utf8(index).is_some_and(is_legal),
            "an annotation has #{index} where it needs {wanted}"
        );
        Some(())
    }

    /// §4.7.20, §4.7.20.1.
    fn target(&mut self, input: &mut &[u8], Owner { location, member, code }: Owner) -> Option<()> {
        let target_type = u8::read(input)?;
        let belongs = match target_type {
            0x00 | 0x10 | 0x11 => location == Location::Class,
            0x01 | 0x12 | 0x14..=0x17 => location == Location::Method,
            0x13 => matches!(location, Location::Field | Location::RecordComponent),
            0x40..=0x4b => location == Location::Code,
            _ => return None,
        };
        check!(
            self,
            TARGET_LOCATION,
            belongs,
            "a type annotation with target {target_type:#04x} is in the wrong table"
        );

        let next = |input: &mut &[u8]| u16::read(input).map(usize::from);
        let (code_length, max_locals, handlers) =
            code.map_or((0, 0, 0), |code| (code.code.len(), usize::from(code.max_locals), code.exception_table.len()));
        let exists = match target_type {
            0x10 => next(input).map(|index| index == 65535 || index < self.class.interfaces.len())?,
            0x17 => {
                let declared = member.and_then(|method| self.class.find::<Exceptions>(&method.attributes));
                next(input)? < declared.map_or(0, |declared| declared.classes.len())
            }
            0x40 | 0x41 => (0..next(input)?).try_fold(true, |all, _| {
                Some(all & (next(input)? + next(input)? <= code_length) & (next(input)? < max_locals))
            })?,
            0x42 => next(input)? < handlers,
            0x43..=0x4b => next(input)? < code_length,
            _ => true,
        };
        check!(
            self,
            TARGET_EXISTS,
            exists || !belongs,
            "a type annotation's target {target_type:#04x} is out of range"
        );

        // The indices of type parameters, bounds, formal parameters and type arguments mean something only in source.
        let source_indices = match target_type {
            0x00 | 0x01 | 0x16 | 0x47..=0x4b => 1,
            0x11 | 0x12 => 2,
            _ => 0,
        };
        input.split_off(..source_indices).map(|_| ())
    }

    /// §4.7.20.2.
    fn type_path(&mut self, input: &mut &[u8]) -> Option<()> {
        for _ in 0..u8::read(input)? {
            let (kind, argument) = (u8::read(input)?, u8::read(input)?);
            check!(
                self,
                PATH,
                matches!((kind, argument), (0..=2, 0) | (3, _)),
                "a type path has the step ({kind}, {argument})"
            );
        }
        Some(())
    }
}

fn is_field_descriptor(text: &[u8]) -> bool {
    FieldType::parse(text).is_some()
}
