//! §2.2 to §2.4, §2.11.1: the types of variables, and the types that instructions compute with.

use crate::ch4_class_file::FieldType;

/// The type of a field or an array component, with all reference types taken as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Reference,
}

/// A computational type (Table 2.11.1-B): what a local variable or an operand holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Reference,
    ReturnAddress,
}

impl Type {
    pub const PRIMITIVES: [Type; 8] =
        [Type::Boolean, Type::Byte, Type::Char, Type::Short, Type::Int, Type::Long, Type::Float, Type::Double];

    pub fn of(field_type: FieldType) -> Type {
        field_type.spellings().and_then(|(letter, _)| Type::of_descriptor(&[letter])).unwrap_or(Type::Reference)
    }

    /// The type whose descriptor (§4.3.2) this is. There is none for `V`.
    pub fn of_descriptor(descriptor: &[u8]) -> Option<Type> {
        Some(match descriptor.first()? {
            b'Z' => Type::Boolean,
            b'B' => Type::Byte,
            b'C' => Type::Char,
            b'S' => Type::Short,
            b'I' => Type::Int,
            b'J' => Type::Long,
            b'F' => Type::Float,
            b'D' => Type::Double,
            b'L' | b'[' => Type::Reference,
            _ => return None,
        })
    }

    /// The first character of the type's descriptor.
    pub fn letter(self) -> u8 {
        b"ZBCSIJFDL"[self as usize]
    }

    pub fn keyword(self) -> &'static str {
        ["boolean", "byte", "char", "short", "int", "long", "float", "double", "reference"][self as usize]
    }

    pub fn kind(self) -> Kind {
        match self {
            Type::Boolean | Type::Byte | Type::Char | Type::Short | Type::Int => Kind::Int,
            Type::Long => Kind::Long,
            Type::Float => Kind::Float,
            Type::Double => Kind::Double,
            Type::Reference => Kind::Reference,
        }
    }
}

impl Kind {
    /// The category: how many local variables, or units of operand stack depth, a value takes.
    pub const fn category(self) -> usize {
        match self {
            Kind::Long | Kind::Double => 2,
            _ => 1,
        }
    }
}

/// Evaluates `$body` with `$T` naming the [`Stored`](super::Stored) type that a [`Type`] stands for.
#[macro_export]
macro_rules! with_stored_type {
    ($type:expr, $T:ident => $body:expr) => {
        $crate::with_stored_type!(@each $type, $T, $body, Boolean $crate::ch2_structure::Boolean, Byte i8, Char u16,
            Short i16, Int i32, Long i64, Float f32, Double f64, Reference $crate::ch2_structure::Reference)
    };
    (@each $type:expr, $T:ident, $body:expr, $($variant:ident $stored:ty),*) => {
        match $type {
            $($crate::ch2_structure::Type::$variant => {
                type $T = $stored;
                $body
            })*
        }
    };
}
