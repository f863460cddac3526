//! Searching the tables of one class file without a scan, which would make linking a large class quadratic.

use std::hash::{BuildHasher, Hash};
use std::sync::OnceLock;

use rustc_hash::FxBuildHasher;

use crate::ch4_class_file::attributes::{NestMembers, PermittedSubclasses};
use crate::ch4_class_file::{ClassFile, Member};

/// Tables with up to this many entries are scanned.
const MAX_SCANNED_COUNT: usize = 32;

/// A class file with an index of each table that is searched by name.
pub struct IndexedClassFile<'a> {
    pub file: ClassFile<'a>,
    fields: TableIndex,
    methods: TableIndex,
    nest_members: TableIndex,
    permitted_subclasses: TableIndex,
}

/// Each entry of a table after the hash of its key, sorted. It is built by the first search.
#[derive(Default)]
struct TableIndex(OnceLock<Box<[(u32, u16)]>>);

impl TableIndex {
    /// Returns the least of `entries` that has `key`. Every call must pass the same `entries` and `get_key`.
    fn find_entry<Key: Hash + Eq>(
        &self,
        mut entries: impl ExactSizeIterator<Item = u16>,
        get_key: impl Fn(u16) -> Key,
        key: Key,
    ) -> Option<u16> {
        if entries.len() <= MAX_SCANNED_COUNT {
            return entries.find(|&entry| get_key(entry) == key);
        }
        let compute_hash = |key: &Key| FxBuildHasher.hash_one(key) as u32;
        let sorted = self.0.get_or_init(|| {
            let mut sorted: Box<[_]> = entries.map(|entry| (compute_hash(&get_key(entry)), entry)).collect();
            sorted.sort_unstable();
            sorted
        });
        let hash = compute_hash(&key);
        let candidates = sorted[sorted.partition_point(|&(other, _)| other < hash)..].iter();
        candidates
            .take_while(|&&(other, _)| other == hash)
            .map(|&(_, entry)| entry)
            .find(|&entry| get_key(entry) == key)
    }
}

impl<'a> IndexedClassFile<'a> {
    pub fn new(file: ClassFile<'a>) -> Self {
        let (fields, methods, nest_members, permitted_subclasses) = Default::default();
        IndexedClassFile { file, fields, methods, nest_members, permitted_subclasses }
    }

    /// Returns the index in `fields` of the field with this name and descriptor.
    pub fn find_field(&self, name: &[u8], descriptor: &[u8]) -> Option<u16> {
        self.find_member(&self.fields, &self.file.fields, name, descriptor)
    }

    /// Returns the index in `methods` of the method with this name and descriptor.
    pub fn find_method(&self, name: &[u8], descriptor: &[u8]) -> Option<u16> {
        self.find_member(&self.methods, &self.file.methods, name, descriptor)
    }

    fn find_member(&self, index: &TableIndex, members: &[Member], name: &[u8], descriptor: &[u8]) -> Option<u16> {
        let get_key = |position: u16| self.file.name_and_descriptor(&members[usize::from(position)]);
        index.find_entry(0..members.len() as u16, get_key, (name, descriptor))
    }

    /// Whether there is a `NestMembers` attribute that lists the class `name`.
    pub fn lists_nest_member(&self, name: &[u8]) -> bool {
        let lists_name = |NestMembers { classes }| self.lists_class(&self.nest_members, classes.iter(), name);
        self.file.attribute().is_some_and(lists_name)
    }

    /// Whether there is a `PermittedSubclasses` attribute that lists the class `name`.
    pub fn lists_permitted_subclass(&self, name: &[u8]) -> bool {
        let lists_name =
            |PermittedSubclasses { classes }| self.lists_class(&self.permitted_subclasses, classes.iter(), name);
        self.file.attribute().is_some_and(lists_name)
    }

    fn lists_class(&self, index: &TableIndex, classes: impl ExactSizeIterator<Item = u16>, name: &[u8]) -> bool {
        index.find_entry(classes, |class| self.file.constant_pool.class_name(class), Some(name)).is_some()
    }
}
