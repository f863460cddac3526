//! §4.3: field and method descriptors.

use std::fmt;

use super::{names, scan};

/// The most dimensions that an array type may have (§4.3.2).
pub const MAX_DIMENSIONS: usize = 255;
/// The most local variables that a method's parameters may fill, `this` included (§4.3.3).
pub const MAX_PARAMETER_SLOTS: usize = 255;

/// What a field descriptor denotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FieldType<'a> {
    Byte,
    Char,
    Double,
    Float,
    Int,
    Long,
    Short,
    Boolean,
    /// A class or interface, by its binary name in internal form.
    Class(&'a [u8]),
    /// An array, by its whole descriptor, which is also the name of the array class.
    Array(&'a [u8]),
}

impl<'a> FieldType<'a> {
    /// The type that `descriptor` denotes, if it is a valid field descriptor.
    pub fn parse(descriptor: &'a [u8]) -> Option<FieldType<'a>> {
        FieldType::of(descriptor).filter(|found| found.is_valid())
    }

    /// As [`parse`](Self::parse) for a descriptor known to be valid: it skips the check of names and dimensions.
    #[inline(always)]
    pub fn of(mut descriptor: &'a [u8]) -> Option<FieldType<'a>> {
        if let [b'L', name @ .., b';'] = descriptor {
            return Some(FieldType::Class(name));
        }
        FieldType::split_off(&mut descriptor).filter(|_| descriptor.is_empty())
    }

    /// The type that the name in a `Class` constant denotes.
    #[inline]
    pub fn of_class_name(name: &'a [u8]) -> FieldType<'a> {
        if name.starts_with(b"[") { FieldType::Array(name) } else { FieldType::Class(name) }
    }

    /// The element type that `newarray` means by `atype`.
    pub fn of_array_type_code(atype: i32) -> Option<FieldType<'a>> {
        use FieldType::*;
        [Boolean, Char, Float, Double, Byte, Short, Int, Long]
            .get(usize::try_from(atype).ok()?.checked_sub(4)?)
            .copied()
    }

    #[inline(always)]
    fn split_off(input: &mut &'a [u8]) -> Option<FieldType<'a>> {
        let whole = *input;
        let dimensions = whole.iter().position(|&byte| byte != b'[')?;
        let mut rest = &whole[dimensions + 1..];
        let element = match whole[dimensions] {
            b'B' => FieldType::Byte,
            b'C' => FieldType::Char,
            b'D' => FieldType::Double,
            b'F' => FieldType::Float,
            b'I' => FieldType::Int,
            b'J' => FieldType::Long,
            b'S' => FieldType::Short,
            b'Z' => FieldType::Boolean,
            b'L' => {
                let (name, after) = rest.split_at(scan::position(rest, b';')?);
                rest = &after[1..];
                FieldType::Class(name)
            }
            _ => return None,
        };
        *input = rest;
        Some(if dimensions == 0 { element } else { FieldType::Array(&whole[..whole.len() - rest.len()]) })
    }

    #[inline(always)]
    fn is_valid(self) -> bool {
        match self {
            FieldType::Class(name) => names::is_binary_name(name),
            FieldType::Array(_) => {
                self.dimensions() <= MAX_DIMENSIONS && self.mentioned_class().is_none_or(names::is_binary_name)
            }
            _ => true,
        }
    }

    /// How many local variables or operand stack entries a value fills.
    #[inline]
    pub fn slots(self) -> usize {
        if matches!(self, FieldType::Long | FieldType::Double) { 2 } else { 1 }
    }

    #[inline]
    pub fn is_reference(self) -> bool {
        self.class_name().is_some()
    }

    /// The name of a reference type, as a `Class` constant would hold it.
    #[inline]
    pub fn class_name(self) -> Option<&'a [u8]> {
        if let FieldType::Class(name) | FieldType::Array(name) = self { Some(name) } else { None }
    }

    #[inline]
    pub fn dimensions(self) -> usize {
        if let FieldType::Array(name) = self { name.iter().take_while(|&&byte| byte == b'[').count() } else { 0 }
    }

    /// The component type of an array type.
    pub fn component(self) -> Option<FieldType<'a>> {
        if let FieldType::Array([_, component @ ..]) = self { FieldType::of(component) } else { None }
    }

    /// The element type of an array type; any other type is its own.
    #[inline]
    pub fn element(self) -> FieldType<'a> {
        if let FieldType::Array(name) = self { FieldType::of(&name[self.dimensions()..]).unwrap_or(self) } else { self }
    }

    /// The class or interface that the descriptor mentions (§4.3.2).
    #[inline]
    pub fn mentioned_class(self) -> Option<&'a [u8]> {
        if let FieldType::Class(name) = self.element() { Some(name) } else { None }
    }

    pub fn descriptor(self) -> Vec<u8> {
        match self {
            FieldType::Class(name) => [b"L", name, b";"].concat(),
            FieldType::Array(descriptor) => descriptor.to_vec(),
            primitive => primitive.spellings().map(|(letter, _)| letter).into_iter().collect(),
        }
    }

    /// The descriptor of an array of this type.
    pub fn array_descriptor(self) -> Vec<u8> {
        [b"[", &self.descriptor()[..]].concat()
    }

    /// The descriptor letter and the keyword of a primitive type.
    pub fn spellings(self) -> Option<(u8, &'static str)> {
        Some(match self {
            FieldType::Byte => (b'B', "byte"),
            FieldType::Char => (b'C', "char"),
            FieldType::Double => (b'D', "double"),
            FieldType::Float => (b'F', "float"),
            FieldType::Int => (b'I', "int"),
            FieldType::Long => (b'J', "long"),
            FieldType::Short => (b'S', "short"),
            FieldType::Boolean => (b'Z', "boolean"),
            FieldType::Class(_) | FieldType::Array(_) => return None,
        })
    }
}

/// The type as Java source spells it, such as `java.lang.String[]`.
impl fmt::Display for FieldType<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let element = self.element();
        match element.spellings() {
            Some((_, keyword)) => f.write_str(keyword)?,
            None => f.write_str(&names::dotted(element.class_name().unwrap_or_default()))?,
        }
        f.write_str(&"[]".repeat(self.dimensions()))
    }
}

/// What a method descriptor denotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MethodDescriptor<'a> {
    parameters: &'a [u8],
    /// How many local variables the parameters fill, not counting `this`.
    pub parameter_slots: usize,
    /// None for `void`.
    pub return_type: Option<FieldType<'a>>,
}

impl<'a> MethodDescriptor<'a> {
    /// Parses by the grammar of §4.3.3. The limit on parameters depends on `this`, so the caller applies it.
    pub fn parse(descriptor: &'a [u8]) -> Option<MethodDescriptor<'a>> {
        MethodDescriptor::split(
            descriptor,
            #[inline(always)]
            |found| found.is_valid(),
        )
    }

    /// As [`parse`](Self::parse) for a descriptor known to be valid: it skips the check of names and dimensions.
    #[inline]
    pub fn of(descriptor: &'a [u8]) -> Option<MethodDescriptor<'a>> {
        MethodDescriptor::split(descriptor, |_| true)
    }

    /// As [`of`](Self::of), but shows `accepts` the type of each parameter and then of any result.
    #[inline(always)]
    pub(super) fn split(
        descriptor: &'a [u8],
        mut accepts: impl FnMut(FieldType<'a>) -> bool,
    ) -> Option<MethodDescriptor<'a>> {
        let inside = descriptor.strip_prefix(b"(")?;
        let (mut rest, mut parameter_slots) = (inside, 0);
        while !rest.starts_with(b")") {
            let parameter = FieldType::split_off(&mut rest)?;
            parameter_slots += accepts(parameter).then_some(parameter.slots())?;
        }
        let return_type = match &rest[1..] {
            b"V" => None,
            result => {
                let result = FieldType::of(result)?;
                Some(accepts(result).then_some(result)?)
            }
        };
        Some(MethodDescriptor { parameters: &inside[..inside.len() - rest.len()], parameter_slots, return_type })
    }

    #[inline]
    pub fn parameters(&self) -> impl Iterator<Item = FieldType<'a>> + Clone + use<'a> {
        let mut rest = self.parameters;
        std::iter::from_fn(move || FieldType::split_off(&mut rest))
    }
}

/// The classes and interfaces that a valid field or method descriptor mentions, in order, with repeats.
pub fn mentioned_classes(descriptor: &[u8]) -> impl Iterator<Item = &[u8]> {
    let of_method =
        MethodDescriptor::of(descriptor).into_iter().flat_map(|method| method.parameters().chain(method.return_type));
    of_method.chain(FieldType::of(descriptor)).filter_map(FieldType::mentioned_class)
}
