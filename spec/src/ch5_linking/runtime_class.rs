//! §5.3: a class or interface once it has been created.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::constant_pool::RuntimeConstantPool;
use super::final_methods::FinalMethods;
use super::initialization::Initialization;
use super::lineage::Lineage;
use super::linking::Linkage;
use super::member_index::IndexedClassFile;
use super::{Class, Loader, Package};
use crate::ch2_structure::Type;
use crate::ch4_class_file::{AccessFlags, ClassFile, Member};

/// The bytes of a class file, however they are held.
pub type Bytes = Box<dyn AsRef<[u8]> + Send + Sync>;

self_cell::self_cell! {
    /// A class file together with the bytes that it borrows from.
    pub struct ParsedClass {
        owner: Bytes,
        #[covariant]
        dependent: IndexedClassFile,
    }
}

impl ParsedClass {
    /// Keeps `bytes` with what `parse` makes of them.
    pub fn from_bytes<E>(
        bytes: Bytes,
        parse: impl for<'a> FnOnce(&'a [u8]) -> Result<ClassFile<'a>, E>,
    ) -> Result<Arc<ParsedClass>, E> {
        ParsedClass::try_new(bytes, |bytes| parse((**bytes).as_ref()).map(IndexedClassFile::new)).map(Arc::new)
    }

    #[inline]
    pub fn file(&self) -> &ClassFile<'_> {
        &self.borrow_dependent().file
    }

    #[inline]
    pub(super) fn get_index(&self) -> &IndexedClassFile<'_> {
        self.borrow_dependent()
    }

    pub fn bytes(&self) -> &[u8] {
        (**self.borrow_owner()).as_ref()
    }
}

/// The component type of an array class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Component {
    Primitive(Type),
    Class(Class),
}

#[derive(Clone)]
pub struct RuntimeClass {
    /// In internal form; for an array class, its descriptor.
    pub name: Arc<[u8]>,
    /// The defining loader.
    pub loader: Loader,
    pub package: Package,
    pub flags: AccessFlags,
    pub superclass: Option<Class>,
    /// The direct superinterfaces.
    pub interfaces: Vec<Class>,
    /// What the class was derived from. An array class has an empty class file.
    pub parsed: Arc<ParsedClass>,
    /// Present for an array class.
    pub component: Option<Component>,
    /// The array class whose component this is, once it has been created.
    pub array_class: Option<Class>,
    /// The nest host, once it has been determined (§5.4.4).
    pub nest_host: Option<Class>,
    pub(super) final_methods: OnceLock<FinalMethods>,
    pub(super) lineage: Lineage,
    pub constant_pool: RuntimeConstantPool,
    pub linkage: Linkage,
    /// The methods, by index, whose early linking (§5.4) has met no error. None stands for the whole class.
    pub(super) linked_early: FxHashSet<Option<u16>>,
    pub initialization: Initialization,
}

impl RuntimeClass {
    #[inline]
    pub fn file(&self) -> &ClassFile<'_> {
        self.parsed.file()
    }

    #[inline]
    pub fn is_interface(&self) -> bool {
        self.flags.contains(AccessFlags::INTERFACE)
    }

    pub fn is_abstract(&self) -> bool {
        self.flags.contains(AccessFlags::ABSTRACT)
    }

    pub fn is_public(&self) -> bool {
        self.flags.contains(AccessFlags::PUBLIC)
    }

    pub fn is_array(&self) -> bool {
        self.component.is_some()
    }
}

/// The declaration of a field or method.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub file: &'a ClassFile<'a>,
    pub member: &'a Member<'a>,
}

impl<'a> Declared<'a> {
    #[inline]
    pub fn name(self) -> &'a [u8] {
        self.file.constant_pool.utf8(self.member.name_index).unwrap_or_default()
    }

    #[inline]
    pub fn descriptor(self) -> &'a [u8] {
        self.file.constant_pool.utf8(self.member.descriptor_index).unwrap_or_default()
    }

    #[inline]
    pub fn flags(self) -> AccessFlags {
        self.member.access_flags
    }

    /// Whether any of `flags` is set.
    #[inline]
    pub fn is(self, flags: AccessFlags) -> bool {
        self.flags().intersects(flags)
    }

    #[inline]
    pub fn is_static(self) -> bool {
        self.is(AccessFlags::STATIC)
    }

    #[inline]
    pub fn matches(self, name: &[u8], descriptor: &[u8]) -> bool {
        self.name() == name && self.descriptor() == descriptor
    }
}
