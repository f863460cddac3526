//! The items that class files are made of: big-endian numbers, and tables that begin with their length.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

/// Something with one layout in a class file.
pub trait Item<'a>: Sized {
    /// Takes the item from the front of `input`. None if the bytes run out or cannot be this item.
    fn read(input: &mut &'a [u8]) -> Option<Self>;

    fn write(&self, out: &mut Vec<u8>) -> Result<(), TooLong>;

    /// Reads an item that fills `bytes` exactly.
    #[inline]
    fn from_bytes(mut bytes: &'a [u8]) -> Option<Self> {
        Self::read(&mut bytes).filter(|_| bytes.is_empty())
    }

    fn to_bytes(&self) -> Result<Vec<u8>, TooLong> {
        let mut out = Vec::new();
        self.write(&mut out).map(|()| out)
    }
}

/// An item that always takes the same number of bytes.
pub trait Fixed: for<'a> Item<'a> {
    const SIZE: usize;
}

/// A table has more entries than its length item can count (§4.11).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLong {
    pub length: usize,
}

impl fmt::Display for TooLong {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a table or string of length {} is too long for a class file", self.length)
    }
}

impl std::error::Error for TooLong {}

/// Writes `length` as the number type `N`.
pub(super) fn write_length<N: TryFrom<usize> + Fixed>(length: usize, out: &mut Vec<u8>) -> Result<(), TooLong> {
    N::try_from(length).map_err(|_| TooLong { length })?.write(out)
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Item<'_> for $number {
            #[inline(always)]
            fn read(input: &mut &[u8]) -> Option<Self> {
                let (bytes, rest) = input.split_first_chunk()?;
                *input = rest;
                Some(Self::from_be_bytes(*bytes))
            }

            fn write(&self, out: &mut Vec<u8>) -> Result<(), TooLong> {
                out.extend(self.to_be_bytes());
                Ok(())
            }
        }

        impl Fixed for $number {
            const SIZE: usize = size_of::<$number>();
        }
    )*};
}

numbers!(u8, u16, u32, i32, u64, i64);

/// Bytes that follow a `u4` length.
impl<'a> Item<'a> for Cow<'a, [u8]> {
    #[inline(always)]
    fn read(input: &mut &'a [u8]) -> Option<Self> {
        let length = u32::read(input)? as usize;
        input.split_off(..length).map(Cow::Borrowed)
    }

    fn write(&self, out: &mut Vec<u8>) -> Result<(), TooLong> {
        write_length::<u32>(self.len(), out)?;
        out.extend_from_slice(self);
        Ok(())
    }
}

/// Items of varying size that follow a `u2` count.
impl<'a, T: Item<'a>> Item<'a> for Vec<T> {
    #[inline]
    fn read(input: &mut &'a [u8]) -> Option<Self> {
        let count = u16::read(input)?.into();
        read_many(input, count)
    }

    fn write(&self, out: &mut Vec<u8>) -> Result<(), TooLong> {
        write_length::<u16>(self.len(), out)?;
        self.iter().try_for_each(|item| item.write(out))
    }
}

#[inline]
pub(super) fn read_many<'a, T: Item<'a>>(input: &mut &'a [u8], count: usize) -> Option<Vec<T>> {
    let mut items = Vec::with_capacity(count.min(input.len()));
    for _ in 0..count {
        items.push(T::read(input)?);
    }
    Some(items)
}

/// Fixed-size items that follow a count of type `N`, left as bytes until they are asked for. Build one by collecting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table<'a, T, N = u16> {
    bytes: Cow<'a, [u8]>,
    layout: PhantomData<(N, T)>,
}

impl<T: Fixed, N> Table<'_, T, N> {
    pub fn len(&self) -> usize {
        self.bytes.len() / T::SIZE
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn get(&self, index: usize) -> Option<T> {
        T::read(&mut self.bytes.chunks_exact(T::SIZE).nth(index)?)
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = T> + DoubleEndedIterator + Clone {
        self.bytes.chunks_exact(T::SIZE).map(|mut bytes| T::read(&mut bytes).expect("a fixed item fits its size"))
    }
}

impl<T, N> Default for Table<'_, T, N> {
    fn default() -> Self {
        Table { bytes: Cow::Borrowed(&[]), layout: PhantomData }
    }
}

impl<T: Fixed, N> FromIterator<T> for Table<'_, T, N> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut bytes = Vec::new();
        items.into_iter().try_for_each(|item| item.write(&mut bytes)).expect("a fixed item holds no table");
        Table { bytes: Cow::Owned(bytes), layout: PhantomData }
    }
}

impl<'a, T: Fixed, N: Fixed + Into<usize> + TryFrom<usize>> Item<'a> for Table<'a, T, N> {
    #[inline]
    fn read(input: &mut &'a [u8]) -> Option<Self> {
        let length = N::read(input)?.into() * T::SIZE;
        Some(Table { bytes: Cow::Borrowed(input.split_off(..length)?), layout: PhantomData })
    }

    fn write(&self, out: &mut Vec<u8>) -> Result<(), TooLong> {
        write_length::<N>(self.len(), out)?;
        out.extend_from_slice(&self.bytes);
        Ok(())
    }
}

/// Declares structures whose fields are their items in order. One that borrows nothing is [`Fixed`].
macro_rules! structures {
    ($($(#[$doc:meta])* struct $name:ident $(<$life:lifetime>)? { $($(#[$note:meta])* $field:ident: $item:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        pub struct $name $(<$life>)? { $($(#[$note])* pub $field: $item),* }

        impl<'a> $crate::ch4_class_file::items::Item<'a> for $name $(<$life>)? {
            #[inline]
            fn read(_input: &mut &'a [u8]) -> Option<Self> {
                Some($name { $($field: $crate::ch4_class_file::items::Item::read(_input)?),* })
            }

            fn write(&self, _out: &mut Vec<u8>) -> Result<(), $crate::ch4_class_file::TooLong> {
                $($crate::ch4_class_file::items::Item::write(&self.$field, _out)?;)*
                Ok(())
            }
        }

        structures!(@fixed $name $($life)? [$($item),*]);
    )*};
    (@fixed $name:ident [$($item:ty),*]) => {
        impl Copy for $name {}

        impl $crate::ch4_class_file::items::Fixed for $name {
            const SIZE: usize = 0 $(+ <$item as $crate::ch4_class_file::items::Fixed>::SIZE)*;
        }
    };
    (@fixed $name:ident $life:lifetime $items:tt) => {};
}

pub(super) use structures;
