//! What the machine knows about the class library: the fields and methods through which the two cooperate.

pub mod backtrace;
pub mod core;
pub mod direct_handles;
mod fields;
pub mod handles;
pub mod launch;
pub mod mirrors;
mod strings;
pub mod threads;

use std::cell::RefCell;

use hashbrown::HashTable;
use refjvm_spec::ch2_structure::{Reference, Type};
use refjvm_spec::ch5_linking::method_handles::DirectHandle;
use refjvm_spec::ch5_linking::{Class, Loader};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Default)]
pub struct Library {
    /// The string pool. The collector removes the strings that nothing else reaches.
    pub interned: HashTable<Reference>,
    /// By class and by the address of the field's name.
    pub field_offsets: RefCell<FxHashMap<(Class, usize), u32>>,
    pub referent_offset: u32,
    /// `java.lang.Cloneable`, once `Object.clone` has needed it.
    pub cloneable_class: Option<Class>,
    string: Option<strings::Layout>,
    handles: handles::Layout,
    /// The handle whose bytecode behavior was entered last, until that ends.
    pub invoked_handle: Option<DirectHandle>,
    /// The `Class` objects of the primitive types, by [`Type`], and of `void`.
    primitive_mirrors: [Reference; 9],
    pub bootstrap_unnamed_module: Reference,
    /// The group of the threads that the machine itself starts.
    pub main_group: Reference,
    pub system_loader: Option<Loader>,
    /// Thrown when there is not even room to make an error.
    pub last_resort_error: Reference,
    /// Whether enough of the library is initialized to construct an exception.
    pub can_throw: bool,
    /// Whether `java.base` has been defined. Until then every class is taken to be in it.
    pub has_modules: bool,
    pub hidden_classes_defined: u64,
    /// On the embedded core, the objects that `valueOf` has given for small integers.
    pub small_wrappers: Vec<((Type, i8), Reference)>,
    /// See [`Vm::tag_object`](super::Vm::tag_object). The collector removes the objects that nothing else reaches.
    pub tagged_objects: FxHashSet<Reference>,
}

impl Library {
    pub fn roots(&self, roots: &mut Vec<Reference>) {
        roots.extend(self.primitive_mirrors);
        roots.extend([self.bootstrap_unnamed_module, self.last_resort_error, self.main_group]);
        roots.extend(self.small_wrappers.iter().map(|&(_, wrapper)| wrapper));
    }
}
