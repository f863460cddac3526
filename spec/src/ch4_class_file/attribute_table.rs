//! §4.7: a table of attributes.

use std::borrow::Cow;

use super::items::{Item, TooLong, write_length};

/// An `attribute_info`, with its body still as bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attribute<'a> {
    pub name_index: u16,
    pub info: Cow<'a, [u8]>,
}

/// Takes the `name_index` and the body of an attribute from the front of `input`.
#[inline(always)]
fn split_off<'a>(input: &mut &'a [u8]) -> Option<(u16, &'a [u8])> {
    let (name_index, length) = (u16::read(input)?, u32::read(input)?);
    Some((name_index, input.split_off(..length as usize)?))
}

impl<'a> Item<'a> for Attribute<'a> {
    fn read(input: &mut &'a [u8]) -> Option<Self> {
        split_off(input).map(|(name_index, info)| Attribute { name_index, info: info.into() })
    }

    fn write(&self, out: &mut Vec<u8>) -> Result<(), TooLong> {
        self.name_index.write(out).and_then(|()| self.info.write(out))
    }
}

impl Attribute<'_> {
    pub fn into_owned(self) -> Attribute<'static> {
        Attribute { name_index: self.name_index, info: Cow::Owned(self.info.into_owned()) }
    }
}

/// The attributes of one structure. Those that were read stay as bytes until they are edited, because a class has a
/// table for every member and every method's code.
#[derive(Clone, Debug)]
pub struct Attributes<'a>(Form<'a>);

#[derive(Clone, Debug)]
enum Form<'a> {
    /// Whole attributes, end to end.
    Read(&'a [u8]),
    Listed(Vec<Attribute<'a>>),
}

impl<'a> Attributes<'a> {
    pub const NONE: Attributes<'static> = Attributes(Form::Read(&[]));

    /// The `name_index` and the body of each attribute.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (u16, &[u8])> {
        let (mut read, mut listed): (&[u8], _) = match &self.0 {
            Form::Read(bytes) => (bytes, [].iter()),
            Form::Listed(list) => (&[], list.iter()),
        };
        std::iter::from_fn(move || {
            split_off(&mut read).or_else(|| listed.next().map(|next| (next.name_index, &*next.info)))
        })
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    pub fn to_vec(&self) -> Vec<Attribute<'_>> {
        self.iter().map(|(name_index, info)| Attribute { name_index, info: info.into() }).collect()
    }

    /// The attributes as a list to edit.
    pub fn to_mut(&mut self) -> &mut Vec<Attribute<'a>> {
        if let Form::Read(mut bytes) = self.0 {
            self.0 = Form::Listed(std::iter::from_fn(|| Attribute::read(&mut bytes)).collect());
        }
        let Form::Listed(list) = &mut self.0 else { unreachable!("they have just been listed") };
        list
    }

    pub fn into_owned(mut self) -> Attributes<'static> {
        Vec::from_iter(self.to_mut().drain(..).map(Attribute::into_owned)).into()
    }
}

impl Default for Attributes<'_> {
    fn default() -> Self {
        Attributes::NONE
    }
}

impl<'a> From<Vec<Attribute<'a>>> for Attributes<'a> {
    fn from(list: Vec<Attribute<'a>>) -> Self {
        Attributes(Form::Listed(list))
    }
}

impl PartialEq for Attributes<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Attributes<'_> {}

impl<'a> Item<'a> for Attributes<'a> {
    #[inline(always)]
    fn read(input: &mut &'a [u8]) -> Option<Self> {
        let count = u16::read(input)?;
        let mut rest = *input;
        for _ in 0..count {
            split_off(&mut rest)?;
        }
        input.split_off(..input.len() - rest.len()).map(|bytes| Attributes(Form::Read(bytes)))
    }

    fn write(&self, out: &mut Vec<u8>) -> Result<(), TooLong> {
        match &self.0 {
            Form::Read(bytes) => write_length::<u16>(self.iter().count(), out).map(|()| out.extend_from_slice(bytes)),
            Form::Listed(list) => list.write(out),
        }
    }
}
