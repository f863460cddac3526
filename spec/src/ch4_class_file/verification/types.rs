//! §4.10.1.2: verification types.

use std::borrow::Cow;
use std::hash::Hasher;
use std::ops::{Index, IndexMut};

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use super::{Environment, Verifier};
use crate::ch4_class_file::descriptors::MAX_DIMENSIONS;
use crate::ch4_class_file::{ConstantPool, FieldType};

/// A verification type, packed so that equal types have equal bits. Two bits give the sort. A class or array type
/// then has eight for its dimensions, and the rest for its element: a primitive type or an entry of [`Names`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Type(u32);

const SORT: u32 = 3 << 30;
const NAMED: u32 = 1 << 30;
const UNINITIALIZED: u32 = 2 << 30;
const RETURN_ADDRESS: u32 = 3 << 30;
const DIMENSION: u32 = 1 << 22;

const PRIMITIVES: [FieldType; 8] = {
    use FieldType::*;
    [Byte, Char, Double, Float, Int, Long, Short, Boolean]
};

/// The classes that the type rules name.
const WELL_KNOWN: [&str; 8] = [
    "java/lang/Object",
    "java/lang/Cloneable",
    "java/io/Serializable",
    "java/lang/Throwable",
    "java/lang/String",
    "java/lang/Class",
    "java/lang/invoke/MethodHandle",
    "java/lang/invoke/MethodType",
];

impl Type {
    pub const TOP: Type = Type(0);
    pub const INT: Type = Type(1);
    pub const FLOAT: Type = Type(2);
    pub const NULL: Type = Type(3);
    pub const LONG: Type = Type(4);
    pub const DOUBLE: Type = Type(5);
    /// Only ever a result.
    pub const VOID: Type = Type(6);
    /// Only ever asked for: any class, array, null or uninitialized object.
    pub const REFERENCE: Type = Type(7);
    pub const UNINITIALIZED_THIS: Type = Type(UNINITIALIZED | 1 << 16);

    pub const OBJECT: Type = Type::name(0);
    pub const CLONEABLE: Type = Type::name(1);
    pub const SERIALIZABLE: Type = Type::name(2);
    pub const THROWABLE: Type = Type::name(3);
    pub const STRING: Type = Type::name(4);
    pub const CLASS: Type = Type::name(5);
    pub const METHOD_HANDLE: Type = Type::name(6);
    pub const METHOD_TYPE: Type = Type::name(7);

    const fn name(index: usize) -> Type {
        Type(NAMED | (PRIMITIVES.len() + index) as u32)
    }

    /// A one-dimensional array of a primitive type.
    #[inline]
    pub fn array_of_primitive(element: FieldType) -> Type {
        Type(NAMED | DIMENSION | PRIMITIVES.iter().position(|&primitive| primitive == element).unwrap_or(0) as u32)
    }

    /// The object that the `new` at `offset` made.
    pub fn uninitialized(offset: u16) -> Type {
        Type(UNINITIALIZED | u32::from(offset))
    }

    /// An address that the subroutine at `subroutine` may return to (§4.10.2.5).
    pub fn return_address(subroutine: u16) -> Type {
        Type(RETURN_ADDRESS | u32::from(subroutine))
    }

    /// `sizeOf`.
    #[inline(always)]
    pub fn size(self) -> usize {
        if self == Type::LONG || self == Type::DOUBLE { 2 } else { 1 }
    }

    /// Whether this is a class or array type.
    #[inline(always)]
    pub fn is_named(self) -> bool {
        self.0 & SORT == NAMED
    }

    #[inline(always)]
    pub fn is_uninitialized(self) -> bool {
        self.0 & SORT == UNINITIALIZED
    }

    #[inline(always)]
    pub fn is_reference(self) -> bool {
        self.is_named() || self.is_uninitialized() || self == Type::NULL
    }

    pub fn new_offset(self) -> Option<u16> {
        (self.is_uninitialized() && self != Type::UNINITIALIZED_THIS).then_some(self.0 as u16)
    }

    pub fn subroutine(self) -> Option<u16> {
        (self.0 & SORT == RETURN_ADDRESS).then_some(self.0 as u16)
    }

    #[inline]
    pub fn dimensions(self) -> usize {
        if self.is_named() { ((self.0 & !SORT) / DIMENSION) as usize } else { 0 }
    }

    /// A class or array type with the same element and this many dimensions.
    #[inline]
    pub fn with_dimensions(self, dimensions: usize) -> Type {
        Type(NAMED | (dimensions.min(MAX_DIMENSIONS) as u32 * DIMENSION) | self.element_index() as u32)
    }

    /// The class of a class type, or of the elements of an array type; none if they are primitive.
    #[inline]
    pub fn element_class(self) -> Option<Type> {
        (self.element_index() >= PRIMITIVES.len()).then(|| self.with_dimensions(0))
    }

    #[inline]
    fn element_index(self) -> usize {
        (self.0 % DIMENSION) as usize
    }

    /// The types in a list of locations, without the `top` that follows a long or double.
    pub fn values(mut locations: impl Iterator<Item = Type>) -> impl Iterator<Item = Type> {
        std::iter::from_fn(move || locations.next().inspect(|first| _ = (first.size() == 2).then(|| locations.next())))
    }
}

/// The class names that one class's code deals with, indexed by their class type.
pub(super) struct Names<'c, Class> {
    entries: Vec<Name<'c, Class>>,
    /// The index of each entry, by the hash of its text.
    indices: HashTable<u32>,
}

pub(super) struct Name<'c, Class> {
    pub text: Cow<'c, [u8]>,
    /// The outcome of loading it, once that has been tried.
    pub loaded: Option<Option<Class>>,
    /// Whether it failed to load when it was assigned to `Object`, for which a JVM need not load it.
    pub failed_optional_load: bool,
    /// The last class that it was found to widen to.
    pub widens_to: Type,
}

#[inline(always)]
fn hash(text: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(text);
    hasher.finish()
}

impl<'c, Class> Names<'c, Class> {
    pub fn new(pool: &ConstantPool) -> Self {
        let usual = WELL_KNOWN.len() + pool.entries.len() / 4;
        let mut names = Names { entries: Vec::with_capacity(usual), indices: HashTable::with_capacity(2 * usual) };
        for name in WELL_KNOWN {
            names.class(name.as_bytes());
        }
        names
    }

    /// The type of the class called `text`; none if there are more names than a [`Type`] can tell apart.
    #[inline(never)]
    pub fn class(&mut self, text: &'c [u8]) -> Option<Type> {
        self.intern(Cow::Borrowed(text))
    }

    /// The type of a class that the class file need not mention.
    pub fn loaded_class(&mut self, text: &[u8], class: Class) -> Option<Type> {
        let named = self.intern(Cow::Owned(text.to_vec()))?;
        self[named].loaded.get_or_insert(Some(class));
        Some(named)
    }

    #[inline(always)]
    fn intern(&mut self, text: Cow<'c, [u8]>) -> Option<Type> {
        let text_hash = hash(&text);
        let index = self.index_of(&text, text_hash).unwrap_or(self.entries.len());
        if index == self.entries.len() {
            self.indices.insert_unique(text_hash, index as u32, |&other| hash(&self.entries[other as usize].text));
            self.entries.push(Name { text, loaded: None, failed_optional_load: false, widens_to: Type::TOP });
        }
        let class = Type::name(index);
        (class.dimensions() == 0).then_some(class)
    }

    #[inline(always)]
    fn index_of(&self, text: &[u8], hash: u64) -> Option<usize> {
        self.indices.find(hash, |&index| self.entries[index as usize].text == text).map(|&index| index as usize)
    }

    /// `parseFieldDescriptor`.
    #[inline(always)]
    pub fn of_field(&mut self, field_type: FieldType<'c>) -> Option<Type> {
        Some(match field_type {
            FieldType::Float => Type::FLOAT,
            FieldType::Long => Type::LONG,
            FieldType::Double => Type::DOUBLE,
            FieldType::Class(name) => self.class(name)?,
            FieldType::Array(_) => match field_type.element() {
                FieldType::Class(name) => self.class(name)?,
                primitive => Type::array_of_primitive(primitive),
            }
            .with_dimensions(field_type.dimensions()),
            _ => Type::INT,
        })
    }

    pub fn forget_load(&mut self, text: &[u8]) {
        if let Some(index) = self.index_of(text, hash(text)) {
            self.entries[index].loaded = None;
        }
    }

    /// A class type itself, or the element type of an array type.
    pub fn element(&self, named: Type) -> FieldType<'_> {
        let class = named.element_class();
        class.map_or_else(|| PRIMITIVES[named.element_index()], |class| FieldType::Class(&self[class].text))
    }

    /// The name of a class or array type, as a `Class` constant would hold it.
    pub fn class_name(&self, named: Type) -> Vec<u8> {
        match (named.dimensions(), self.element(named)) {
            (0, FieldType::Class(name)) => name.to_vec(),
            (dimensions, element) => [b"[".repeat(dimensions), element.descriptor()].concat(),
        }
    }
}

impl<'c, Class> Index<Type> for Names<'c, Class> {
    type Output = Name<'c, Class>;

    fn index(&self, class: Type) -> &Self::Output {
        &self.entries[class.element_index() - PRIMITIVES.len()]
    }
}

impl<Class> IndexMut<Type> for Names<'_, Class> {
    fn index_mut(&mut self, class: Type) -> &mut Self::Output {
        &mut self.entries[class.element_index() - PRIMITIVES.len()]
    }
}

impl<E: Environment> Verifier<'_, E> {
    /// The type in words.
    #[cold]
    pub(super) fn show(&self, shown: Type) -> String {
        match shown {
            Type::TOP => "top".into(),
            Type::INT => "int".into(),
            Type::FLOAT => "float".into(),
            Type::LONG => "long".into(),
            Type::DOUBLE => "double".into(),
            Type::NULL => "null".into(),
            Type::VOID => "void".into(),
            Type::REFERENCE => "a reference".into(),
            Type::UNINITIALIZED_THIS => "uninitializedThis".into(),
            _ if shown.is_named() => FieldType::of_class_name(&self.names.class_name(shown)).to_string(),
            _ if shown.is_uninitialized() => format!("uninitialized({})", shown.0 as u16),
            _ => format!("returnAddress({})", shown.0 as u16),
        }
    }
}
