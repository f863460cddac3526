//! §2.5.4: the method area, which holds the classes and what has been recorded about their loaders.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use slab::Slab;

use super::constraints::Constraints;
use super::modules::{RuntimeModule, RuntimePackage};
use super::{Component, Declared, RuntimeClass, lineage};
use crate::ch2_structure::Thread;
use crate::ch4_class_file::names;

macro_rules! handles {
    ($($(#[$note:meta])* $name:ident => $table:ident: $record:ty,)*) => {$(
        $(#[$note])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl Index<$name> for MethodArea {
            type Output = $record;
            #[inline]
            fn index(&self, handle: $name) -> &$record { &self.$table[handle.0 as usize] }
        }

        impl IndexMut<$name> for MethodArea {
            #[inline]
            fn index_mut(&mut self, handle: $name) -> &mut $record { &mut self.$table[handle.0 as usize] }
        }
    )*};
}

handles! {
    /// A class, an interface or an array class.
    Class => classes: RuntimeClass,
    /// A class loader.
    Loader => loaders: LoaderRecords,
    /// A run-time package (§5.3).
    Package => packages: RuntimePackage,
    /// A named run-time module (§5.3.6).
    Module => modules: RuntimeModule,
}

impl Loader {
    pub const BOOTSTRAP: Loader = Loader(0);
}

/// A field, by its place in the class file that declares it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub class: Class,
    pub index: u16,
}

/// A method, by its place in the class file that declares it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Method {
    pub class: Class,
    pub index: u16,
}

#[derive(Clone, Default)]
pub struct LoaderRecords {
    /// The classes and interfaces of which this is a recorded initiating loader.
    pub initiated: FxHashMap<Arc<[u8]>, Class>,
    /// The names that are being derived at this loader's request, and by whom.
    pub deriving: FxHashMap<Arc<[u8]>, Thread>,
    pub packages: FxHashMap<Arc<[u8]>, Package>,
}

#[derive(Clone)]
pub struct MethodArea {
    pub classes: Slab<RuntimeClass>,
    pub loaders: Slab<LoaderRecords>,
    pub packages: Slab<RuntimePackage>,
    pub modules: Slab<RuntimeModule>,
    pub constraints: Constraints,
    /// The array classes of the primitive types, by [`Type`](crate::ch2_structure::Type).
    pub primitive_arrays: [Option<Class>; 8],
    /// Whether linking is being done before it is needed (§5.4).
    pub(super) is_linking_early: bool,
    /// Whether any constant pool has a [`Site::InstructionFailure`](super::constant_pool::Site::InstructionFailure).
    pub(super) has_instruction_failures: bool,
}

impl Default for MethodArea {
    fn default() -> MethodArea {
        MethodArea {
            is_linking_early: false,
            has_instruction_failures: false,
            classes: Slab::new(),
            loaders: Slab::from_iter([(0, LoaderRecords::default())]),
            packages: Slab::new(),
            modules: Slab::new(),
            constraints: Constraints::default(),
            primitive_arrays: [None; 8],
        }
    }
}

impl MethodArea {
    pub fn new_loader(&mut self) -> Loader {
        Loader(self.loaders.insert(LoaderRecords::default()) as u32)
    }

    /// The class of this name that has `loader` as a recorded initiating loader.
    #[inline]
    pub fn recorded(&self, loader: Loader, name: &[u8]) -> Option<Class> {
        self[loader].initiated.get(name).copied()
    }

    /// The run-time package with this name and defining loader.
    pub fn package(&mut self, loader: Loader, name: &[u8]) -> Package {
        if let Some(&package) = self[loader].packages.get(name) {
            return package;
        }
        let name: Arc<[u8]> = name.into();
        let package = Package(self.packages.insert(RuntimePackage::new(name.clone(), loader)) as u32);
        self[loader].packages.insert(name, package);
        package
    }

    #[inline]
    pub fn field(&self, field: Field) -> Declared<'_> {
        let file = self[field.class].file();
        Declared { file, member: &file.fields[usize::from(field.index)] }
    }

    #[inline]
    pub fn method(&self, method: Method) -> Declared<'_> {
        let file = self[method.class].file();
        Declared { file, member: &file.methods[usize::from(method.index)] }
    }

    /// The fields that `class` declares, in order.
    pub fn fields(&self, class: Class) -> impl Iterator<Item = (Field, Declared<'_>)> + Clone {
        let file = self[class].file();
        file.fields
            .iter()
            .zip(0..=u16::MAX)
            .map(move |(member, index)| (Field { class, index }, Declared { file, member }))
    }

    /// The methods that `class` declares, in order.
    pub fn methods(&self, class: Class) -> impl Iterator<Item = (Method, Declared<'_>)> + Clone {
        let file = self[class].file();
        file.methods
            .iter()
            .zip(0..=u16::MAX)
            .map(move |(member, index)| (Method { class, index }, Declared { file, member }))
    }

    pub fn declared_field(&self, class: Class, name: &[u8], descriptor: &[u8]) -> Option<Field> {
        self[class].parsed.get_index().find_field(name, descriptor).map(|index| Field { class, index })
    }

    pub fn declared_method(&self, class: Class, name: &[u8], descriptor: &[u8]) -> Option<Method> {
        self[class].parsed.get_index().find_method(name, descriptor).map(|index| Method { class, index })
    }

    /// `class` and then each of its superclasses.
    pub fn class_chain(&self, class: Class) -> impl Iterator<Item = Class> + Clone {
        std::iter::successors(Some(class), |&class| self[class].superclass)
    }

    /// Whether `class` is `ancestor` or one of its subclasses.
    pub fn extends(&self, class: Class, ancestor: Class) -> bool {
        let known = lineage::common_superclass(self, class, ancestor);
        known.map_or_else(|| self.class_chain(class).any(|class| class == ancestor), |common| common == ancestor)
    }

    /// Every superinterface of `class`, direct or not, once each.
    pub fn superinterfaces(&self, class: Class) -> Vec<Class> {
        self.interfaces_above(self.class_chain(class).flat_map(|class| self[class].interfaces.iter().copied()))
    }

    /// `direct` and all their superinterfaces, once each, and each after its own superinterfaces.
    pub fn interfaces_above(&self, direct: impl Iterator<Item = Class>) -> Vec<Class> {
        let (mut order, mut seen, mut path) = (Vec::new(), FxHashSet::default(), Vec::new());
        for root in direct {
            path.extend(seen.insert(root).then(|| (root, self[root].interfaces.iter())));
            while let Some((interface, unvisited)) = path.last_mut() {
                match unvisited.next() {
                    Some(&next) => path.extend(seen.insert(next).then(|| (next, self[next].interfaces.iter()))),
                    None => {
                        order.push(*interface);
                        path.pop();
                    }
                }
            }
        }
        order
    }

    /// The element type of an array class; any other class is its own.
    pub fn element(&self, class: Class) -> Component {
        let mut element = Component::Class(class);
        while let Component::Class(class) = element
            && let Some(component) = self[class].component
        {
            element = component;
        }
        element
    }

    /// Whether `class` is the one of this name that the bootstrap loader defined.
    pub fn is_bootstrap_class(&self, class: Class, name: &[u8]) -> bool {
        self[class].loader == Loader::BOOTSTRAP && *self[class].name == *name
    }

    /// The name of `class` as `Class.getName` spells it.
    pub fn dotted_name(&self, class: Class) -> String {
        names::dotted(&self[class].name)
    }
}
