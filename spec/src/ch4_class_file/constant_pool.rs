//! §4.4: the constant pool.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::items::{Item, TooLong, write_length};
use super::{Attribute, AttributeBody, ReadError};

macro_rules! constants {
    ($($tag:literal $name:ident since $major:literal { $($field:ident: $item:ty),* },)*) => {
        /// An entry of the constant pool. Floats and doubles are kept as bits, so that every NaN survives.
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum Constant<'a> {
            /// Index 0, and the index after a long or a double. It takes no bytes.
            Unusable,
            Utf8(Cow<'a, [u8]>),
            $($name { $($field: $item),* },)*
        }

        impl<'a> Constant<'a> {
            /// The tag byte; 0 for an unusable index.
            pub fn tag(&self) -> u8 {
                match self { Constant::Unusable => 0, Constant::Utf8(_) => 1, $(Constant::$name { .. } => $tag,)* }
            }

            /// The kind's name in Table 4.4-A, without `CONSTANT_`.
            pub fn kind_name(&self) -> &'static str {
                match self {
                    Constant::Unusable => "unusable",
                    Constant::Utf8(_) => "Utf8",
                    $(Constant::$name { .. } => stringify!($name),)*
                }
            }

            /// The first major version that has this kind of constant (Table 4.4-B).
            pub fn since(&self) -> u16 {
                match self { Constant::Unusable | Constant::Utf8(_) => 45, $(Constant::$name { .. } => $major,)* }
            }

            pub fn into_owned(self) -> Constant<'static> {
                match self {
                    Constant::Unusable => Constant::Unusable,
                    Constant::Utf8(bytes) => Constant::Utf8(Cow::Owned(bytes.into_owned())),
                    $(Constant::$name { $($field),* } => Constant::$name { $($field),* },)*
                }
            }

            pub fn read(input: &mut &'a [u8], index: u16) -> Result<Constant<'a>, ReadError> {
                Constant::read_then(input, index, |constant| constant)
            }

            /// `then` is inlined for each kind, which spares it a second look at the tag.
            #[inline(always)]
            fn read_then<T>(input: &mut &'a [u8], index: u16, then: impl FnOnce(Self) -> T) -> Result<T, ReadError> {
                Ok(match u8::read(input).ok_or(TRUNCATED)? {
                    1 => {
                        let length = usize::from(u16::read(input).ok_or(TRUNCATED)?);
                        then(Constant::Utf8(Cow::Borrowed(input.split_off(..length).ok_or(TRUNCATED)?)))
                    }
                    $($tag => then(Constant::$name { $($field: Item::read(input).ok_or(TRUNCATED)?),* }),)*
                    tag => return Err(ReadError::UnknownTag { index, tag }),
                })
            }

            pub fn write(&self, out: &mut Vec<u8>) -> Result<(), TooLong> {
                match self {
                    Constant::Unusable => {}
                    Constant::Utf8(bytes) => {
                        out.push(self.tag());
                        write_length::<u16>(bytes.len(), out)?;
                        out.extend_from_slice(bytes);
                    }
                    $(Constant::$name { $($field),* } => {
                        out.push($tag);
                        $($field.write(out)?;)*
                    })*
                }
                Ok(())
            }
        }
    };
}

const TRUNCATED: ReadError = ReadError::Truncated("constant pool");

constants! {
    3 Integer since 45 { value: i32 },
    4 Float since 45 { bits: u32 },
    5 Long since 45 { value: i64 },
    6 Double since 45 { bits: u64 },
    7 Class since 45 { name_index: u16 },
    8 String since 45 { string_index: u16 },
    9 Fieldref since 45 { class_index: u16, name_and_type_index: u16 },
    10 Methodref since 45 { class_index: u16, name_and_type_index: u16 },
    11 InterfaceMethodref since 45 { class_index: u16, name_and_type_index: u16 },
    12 NameAndType since 45 { name_index: u16, descriptor_index: u16 },
    15 MethodHandle since 51 { reference_kind: u8, reference_index: u16 },
    16 MethodType since 51 { descriptor_index: u16 },
    17 Dynamic since 55 { bootstrap_method_attr_index: u16, name_and_type_index: u16 },
    18 InvokeDynamic since 51 { bootstrap_method_attr_index: u16, name_and_type_index: u16 },
    19 Module since 53 { name_index: u16 },
    20 Package since 53 { name_index: u16 },
}

impl Constant<'_> {
    /// Whether the entry also takes the next index (§4.4.5).
    pub fn is_wide(&self) -> bool {
        matches!(self, Constant::Long { .. } | Constant::Double { .. })
    }

    /// Whether the entry is loadable in a class file of this major version (Table 4.4-C).
    #[inline]
    pub fn is_loadable(&self, major: u16) -> bool {
        use Constant::*;
        match self {
            Integer { .. } | Float { .. } | Long { .. } | Double { .. } | String { .. } => true,
            Class { .. } => major >= 49,
            MethodHandle { .. } | MethodType { .. } | Dynamic { .. } => major >= self.since(),
            _ => false,
        }
    }
}

/// Which of the three structures of §4.4.2 a reference is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemberKind {
    Field,
    Method,
    InterfaceMethod,
}

/// A `Fieldref`, `Methodref` or `InterfaceMethodref` with its indices followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberRef<'p> {
    pub kind: MemberKind,
    pub class_index: u16,
    pub class: &'p [u8],
    pub name: &'p [u8],
    pub descriptor: &'p [u8],
}

/// The `reference_kind` of a method handle (§4.4.8, §5.4.3.5).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReferenceKind {
    GetField = 1,
    GetStatic,
    PutField,
    PutStatic,
    InvokeVirtual,
    InvokeStatic,
    InvokeSpecial,
    NewInvokeSpecial,
    InvokeInterface,
}

impl ReferenceKind {
    pub const ALL: [ReferenceKind; 9] = {
        use ReferenceKind::*;
        [
            GetField,
            GetStatic,
            PutField,
            PutStatic,
            InvokeVirtual,
            InvokeStatic,
            InvokeSpecial,
            NewInvokeSpecial,
            InvokeInterface,
        ]
    };

    pub fn from_byte(byte: u8) -> Option<ReferenceKind> {
        ReferenceKind::ALL.into_iter().find(|&kind| kind as u8 == byte)
    }
}

/// The constant pool. Each accessor gives none if its index, or one that it follows, names the wrong kind of entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConstantPool<'a> {
    /// Indexed as the class file indexes it, so the length is `constant_pool_count`.
    pub entries: Vec<Constant<'a>>,
}

impl Default for ConstantPool<'_> {
    fn default() -> Self {
        ConstantPool { entries: vec![Constant::Unusable] }
    }
}

impl Drop for ConstantPool<'_> {
    /// A pool that was read owns no text. Counting finds that out with no branch to mispredict for each entry.
    fn drop(&mut self) {
        if self.entries.iter().filter(|constant| matches!(constant, Constant::Utf8(Cow::Owned(_)))).count() == 0 {
            self.entries.drain(..).for_each(std::mem::forget);
        }
    }
}

impl<'a> ConstantPool<'a> {
    pub(super) fn read(input: &mut &'a [u8]) -> Result<ConstantPool<'a>, ReadError> {
        let count = usize::from(u16::read(input).ok_or(TRUNCATED)?);
        let mut entries = Vec::with_capacity(count.min(input.len()));
        entries.push(Constant::Unusable);
        let mut rest = *input;
        while entries.len() < count {
            Constant::read_then(
                &mut rest,
                entries.len() as u16,
                #[inline(always)]
                |constant| {
                    let second_half = constant.is_wide().then_some(Constant::Unusable);
                    entries.extend(std::iter::once(constant));
                    entries.extend(second_half);
                },
            )?;
        }
        *input = rest;
        match count {
            0 => Err(ReadError::EmptyPool),
            _ if entries.len() > count => Err(ReadError::WideConstantLast),
            _ => Ok(ConstantPool { entries }),
        }
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) -> Result<(), TooLong> {
        write_length::<u16>(self.entries.len(), out)?;
        self.entries.iter().try_for_each(|constant| constant.write(out))
    }

    pub fn into_owned(mut self) -> ConstantPool<'static> {
        ConstantPool { entries: self.entries.drain(..).map(Constant::into_owned).collect() }
    }

    /// The entry at `index`, which is `Unusable` for any index that is not valid.
    #[inline]
    pub fn get(&self, index: u16) -> &Constant<'a> {
        self.entries.get(usize::from(index)).unwrap_or(&Constant::Unusable)
    }

    /// Each usable entry with its index.
    pub fn iter(&self) -> impl Iterator<Item = (u16, &Constant<'a>)> {
        (0..=u16::MAX).zip(&self.entries).filter(|(_, constant)| !matches!(constant, Constant::Unusable))
    }

    #[inline]
    pub fn utf8(&self, index: u16) -> Option<&[u8]> {
        if let Constant::Utf8(bytes) = self.get(index) { Some(bytes) } else { None }
    }

    /// The name in a `Class` entry.
    #[inline]
    pub fn class_name(&self, index: u16) -> Option<&[u8]> {
        if let Constant::Class { name_index } = *self.get(index) { self.utf8(name_index) } else { None }
    }

    /// The text of a `String` entry.
    pub fn string(&self, index: u16) -> Option<&[u8]> {
        if let Constant::String { string_index } = *self.get(index) { self.utf8(string_index) } else { None }
    }

    pub fn module_name(&self, index: u16) -> Option<&[u8]> {
        if let Constant::Module { name_index } = *self.get(index) { self.utf8(name_index) } else { None }
    }

    pub fn package_name(&self, index: u16) -> Option<&[u8]> {
        if let Constant::Package { name_index } = *self.get(index) { self.utf8(name_index) } else { None }
    }

    /// The name and descriptor in a `NameAndType` entry.
    #[inline]
    pub fn name_and_type(&self, index: u16) -> Option<(&[u8], &[u8])> {
        let Constant::NameAndType { name_index, descriptor_index } = *self.get(index) else { return None };
        Some((self.utf8(name_index)?, self.utf8(descriptor_index)?))
    }

    #[inline]
    pub fn member_ref(&self, index: u16) -> Option<MemberRef<'_>> {
        let (kind, class_index, name_and_type) = match *self.get(index) {
            Constant::Fieldref { class_index, name_and_type_index } => {
                (MemberKind::Field, class_index, name_and_type_index)
            }
            Constant::Methodref { class_index, name_and_type_index } => {
                (MemberKind::Method, class_index, name_and_type_index)
            }
            Constant::InterfaceMethodref { class_index, name_and_type_index } => {
                (MemberKind::InterfaceMethod, class_index, name_and_type_index)
            }
            _ => return None,
        };
        let (name, descriptor) = self.name_and_type(name_and_type)?;
        Some(MemberRef { kind, class_index, class: self.class_name(class_index)?, name, descriptor })
    }

    /// The bootstrap method's index, the name and the descriptor of a `Dynamic` or `InvokeDynamic` entry.
    pub fn dynamic(&self, index: u16) -> Option<(u16, &[u8], &[u8])> {
        let (Constant::Dynamic { bootstrap_method_attr_index, name_and_type_index }
        | Constant::InvokeDynamic { bootstrap_method_attr_index, name_and_type_index }) = *self.get(index)
        else {
            return None;
        };
        let (name, descriptor) = self.name_and_type(name_and_type_index)?;
        Some((bootstrap_method_attr_index, name, descriptor))
    }
}

/// Adds constants to a pool, each only once. If the pool overflows, the indices are meaningless and writing the
/// class fails.
#[derive(Clone, Debug, Default)]
pub struct PoolBuilder<'a> {
    pool: ConstantPool<'a>,
    indices: FxHashMap<Constant<'a>, u16>,
}

impl<'a> From<ConstantPool<'a>> for PoolBuilder<'a> {
    fn from(pool: ConstantPool<'a>) -> Self {
        let mut indices = FxHashMap::default();
        for (index, constant) in pool.iter() {
            indices.entry(constant.clone()).or_insert(index);
        }
        PoolBuilder { pool, indices }
    }
}

impl<'a> PoolBuilder<'a> {
    pub fn pool(&self) -> &ConstantPool<'a> {
        &self.pool
    }

    pub fn finish(self) -> ConstantPool<'a> {
        self.pool
    }

    /// The index of the first entry equal to `constant`, which is appended if there is none.
    pub fn add(&mut self, constant: Constant<'a>) -> u16 {
        self.indices.get(&constant).copied().unwrap_or_else(|| self.append(constant))
    }

    /// Appends `constant` even if the pool has it.
    pub fn append(&mut self, constant: Constant<'a>) -> u16 {
        let index = self.pool.entries.len() as u16;
        self.pool.entries.push(constant.clone());
        self.pool.entries.extend(constant.is_wide().then_some(Constant::Unusable));
        self.indices.entry(constant).or_insert(index);
        index
    }

    /// A `Utf8` entry of these bytes, which are taken to be modified UTF-8 already.
    pub fn utf8(&mut self, bytes: impl AsRef<[u8]>) -> u16 {
        self.add(Constant::Utf8(Cow::Owned(bytes.as_ref().to_vec())))
    }

    pub fn class(&mut self, name: impl AsRef<[u8]>) -> u16 {
        let name_index = self.utf8(name);
        self.add(Constant::Class { name_index })
    }

    pub fn string(&mut self, text: impl AsRef<[u8]>) -> u16 {
        let string_index = self.utf8(text);
        self.add(Constant::String { string_index })
    }

    pub fn name_and_type(&mut self, name: impl AsRef<[u8]>, descriptor: impl AsRef<[u8]>) -> u16 {
        let constant = Constant::NameAndType { name_index: self.utf8(name), descriptor_index: self.utf8(descriptor) };
        self.add(constant)
    }

    pub fn member_ref(
        &mut self,
        kind: MemberKind,
        class: impl AsRef<[u8]>,
        name: impl AsRef<[u8]>,
        descriptor: impl AsRef<[u8]>,
    ) -> u16 {
        let (class_index, name_and_type_index) = (self.class(class), self.name_and_type(name, descriptor));
        self.add(match kind {
            MemberKind::Field => Constant::Fieldref { class_index, name_and_type_index },
            MemberKind::Method => Constant::Methodref { class_index, name_and_type_index },
            MemberKind::InterfaceMethod => Constant::InterfaceMethodref { class_index, name_and_type_index },
        })
    }

    pub fn method_handle(&mut self, kind: ReferenceKind, reference_index: u16) -> u16 {
        self.add(Constant::MethodHandle { reference_kind: kind as u8, reference_index })
    }

    /// An attribute that holds `body`, with its name added to the pool.
    pub fn attribute<'b, T: AttributeBody<'b>>(&mut self, body: &T) -> Result<Attribute<'static>, TooLong> {
        Ok(Attribute { name_index: self.utf8(T::KIND.name()), info: Cow::Owned(body.to_bytes()?) })
    }
}
