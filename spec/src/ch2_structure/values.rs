//! §2.3, §2.4: values. Rust's integers and IEEE 754 floats are the JVM's, so most values are plain Rust types.

use super::{Kind, Type};

/// Names an object, or is null. What the number means is the machine's business (§2.7).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reference(pub u32);

impl Reference {
    pub const NULL: Reference = Reference(0);

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self == Reference::NULL
    }

    #[inline(always)]
    pub fn non_null(self) -> Option<Reference> {
        (!self.is_null()).then_some(self)
    }
}

/// §2.3.3: the offset of an instruction in the current method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReturnAddress(pub u32);

/// §2.3.4: a `boolean` variable, which holds 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Boolean(pub u8);

/// A value of any computational type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub kind: Kind,
    pub bits: u64,
}

impl Value {
    /// The value as a `T`, if that is its type.
    pub fn get<T: Computational>(self) -> Option<T> {
        (self.kind == T::KIND).then(|| T::from_slot(self.bits))
    }
}

impl<T: Computational> From<T> for Value {
    #[inline(always)]
    fn from(value: T) -> Value {
        Value { kind: T::KIND, bits: value.to_slot() }
    }
}

/// A type that instructions pop and push. Each fits 64 bits, and all bits zero is its default value.
pub trait Computational: Copy {
    const KIND: Kind;
    fn from_slot(bits: u64) -> Self;
    fn to_slot(self) -> u64;
}

macro_rules! computational {
    ($($type:ty: $kind:ident, |$bits:ident| $from:expr, |$value:ident| $to:expr;)*) => {$(
        impl Computational for $type {
            const KIND: Kind = Kind::$kind;
            #[inline(always)]
            fn from_slot($bits: u64) -> Self { $from }
            #[inline(always)]
            fn to_slot(self) -> u64 { let $value = self; $to }
        }
    )*};
}

computational! {
    i32: Int, |bits| bits as i32, |value| u64::from(value as u32);
    i64: Long, |bits| bits as i64, |value| value as u64;
    f32: Float, |bits| f32::from_bits(bits as u32), |value| u64::from(value.to_bits());
    f64: Double, |bits| f64::from_bits(bits), |value| value.to_bits();
    Reference: Reference, |bits| Reference(bits as u32), |value| u64::from(value.0);
    ReturnAddress: ReturnAddress, |bits| ReturnAddress(bits as u32), |value| u64::from(value.0);
}

/// The type of a field or an array component, with the conversions made on loading and storing (§2.11.1).
pub trait Stored: Copy {
    const TYPE: Type;
    type Loaded: Computational;

    /// Extends a `byte` or `short` by its sign, and a `char` or `boolean` with zeros.
    fn to_loaded(self) -> Self::Loaded;

    /// Truncates an `int` to a smaller type. A `boolean` keeps the lowest bit.
    fn narrow(value: Self::Loaded) -> Self;
}

macro_rules! stored {
    ($($type:ty: $name:ident as $loaded:ty, |$stored:ident| $widen:expr, |$value:ident| $narrow:expr;)*) => {$(
        impl Stored for $type {
            const TYPE: Type = Type::$name;
            type Loaded = $loaded;
            #[inline(always)]
            fn to_loaded(self) -> $loaded { let $stored = self; $widen }
            #[inline(always)]
            fn narrow($value: $loaded) -> Self { $narrow }
        }
    )*};
}

stored! {
    Boolean: Boolean as i32, |stored| i32::from(stored.0), |value| Boolean((value & 1) as u8);
    i8: Byte as i32, |stored| i32::from(stored), |value| value as i8;
    u16: Char as i32, |stored| i32::from(stored), |value| value as u16;
    i16: Short as i32, |stored| i32::from(stored), |value| value as i16;
    i32: Int as i32, |stored| stored, |value| value;
    i64: Long as i64, |stored| stored, |value| value;
    f32: Float as f32, |stored| stored, |value| value;
    f64: Double as f64, |stored| stored, |value| value;
    Reference: Reference as Reference, |stored| stored, |value| value;
}
