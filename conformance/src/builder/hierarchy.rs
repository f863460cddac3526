//! The superclasses that computed stack maps rely on.

use refjvm_spec::ch4_class_file::{AccessFlags, ClassFile, Environment, names};
use refjvm_spec::{ErrorClass, Referee};
use rustc_hash::FxHashMap;

use super::ClassBuilder;

/// Class files that are not being built, such as the JDK's.
pub trait Library {
    /// The bytes of the class with this name in internal form.
    fn class_file(&self, name: &[u8]) -> Option<Vec<u8>>;
}

/// The library that holds nothing.
pub struct NoLibrary;

impl Library for NoLibrary {
    fn class_file(&self, _name: &[u8]) -> Option<Vec<u8>> {
        None
    }
}

/// What is known of a class or interface.
#[derive(Clone, Debug)]
struct Ancestry {
    superclass: Option<Vec<u8>>,
    is_interface: bool,
}

impl Ancestry {
    fn of(class: &ClassFile) -> Ancestry {
        Ancestry { superclass: class.superclass_name().map(<[u8]>::to_vec), is_interface: class.is_interface() }
    }
}

/// The classes that are being built, then a library, then the throwables that the JVMS names. Any other class is
/// taken to extend `Object`.
pub struct Hierarchy<'l> {
    built: FxHashMap<Vec<u8>, Ancestry>,
    library: &'l dyn Library,
}

impl<'l> Hierarchy<'l> {
    pub fn new<'c>(classes: impl IntoIterator<Item = &'c ClassBuilder>, library: &'l dyn Library) -> Hierarchy<'l> {
        let mut built = FxHashMap::default();
        for class in classes {
            built.entry(class.name().unwrap_or_default().to_vec()).or_insert(Ancestry {
                superclass: class.pool.pool().class_name(class.super_class).map(<[u8]>::to_vec),
                is_interface: class.access_flags.contains(AccessFlags::INTERFACE),
            });
        }
        Hierarchy { built, library }
    }

    /// What type inference asks about the classes that `class` names.
    pub(super) fn environment(&self, class: &ClassFile) -> Surroundings<'_> {
        let mut surroundings = Surroundings { hierarchy: self, classes: Vec::new(), by_name: FxHashMap::default() };
        surroundings.add(class.name().unwrap_or_default(), Ancestry::of(class));
        surroundings
    }

    fn ancestry(&self, name: &[u8]) -> Ancestry {
        let from_library = || {
            let bytes = self.library.class_file(name)?;
            ClassFile::read(&bytes).ok().as_ref().map(Ancestry::of)
        };
        self.built.get(name).cloned().or_else(from_library).unwrap_or_else(|| {
            let throwable = ErrorClass::ALL.iter().find(|class| class.internal_name().as_bytes() == name);
            let superclass =
                throwable.and_then(|class| class.superclass()).map(|class| class.internal_name().as_bytes());
            let superclass = (name != names::OBJECT).then(|| superclass.unwrap_or(names::OBJECT).to_vec());
            Ancestry { superclass, is_interface: false }
        })
    }
}

/// The classes that inference has asked for. The first is the one being built.
pub(super) struct Surroundings<'h> {
    hierarchy: &'h Hierarchy<'h>,
    classes: Vec<Known>,
    by_name: FxHashMap<Vec<u8>, usize>,
}

struct Known {
    name: Vec<u8>,
    superclass: Option<usize>,
    is_interface: bool,
}

impl Surroundings<'_> {
    /// Adds a class and those of its superclasses that are new. A circular hierarchy is cut where it closes.
    fn add(&mut self, name: &[u8], ancestry: Ancestry) -> usize {
        let first = self.classes.len();
        let mut next = Some((name.to_vec(), ancestry));
        while let Some((name, Ancestry { superclass, is_interface })) = next.take() {
            let index = self.classes.len();
            self.by_name.insert(name.clone(), index);
            let superclass = superclass.and_then(|superclass| match self.by_name.get(&superclass) {
                Some(&known) => (known < first).then_some(known),
                None => {
                    let ancestry = self.hierarchy.ancestry(&superclass);
                    next = Some((superclass, ancestry));
                    Some(index + 1)
                }
            });
            self.classes.push(Known { name, superclass, is_interface });
        }
        first
    }
}

impl Referee for Surroundings<'_> {}

/// Only the superclasses bear on the frames. The rest serves the protected check, whose verdict is not wanted here.
impl Environment for Surroundings<'_> {
    type Class = usize;
    type Error = !;

    fn current_class(&self) -> usize {
        0
    }

    fn load(&mut self, name: &[u8]) -> Result<usize, !> {
        Ok(self.by_name.get(name).copied().unwrap_or_else(|| self.add(name, self.hierarchy.ancestry(name))))
    }

    fn name(&self, class: usize) -> &[u8] {
        &self.classes[class].name
    }

    fn is_interface(&self, class: usize) -> bool {
        self.classes[class].is_interface
    }

    fn superclass(&self, class: usize) -> Option<usize> {
        self.classes[class].superclass
    }

    fn member_flags(&self, _class: usize, _name: &[u8], _descriptor: &[u8]) -> Option<AccessFlags> {
        None
    }

    fn in_current_package(&self, _class: usize) -> bool {
        true
    }

    fn is_bootstrap(&self, class: usize) -> bool {
        self.classes[class].name.starts_with(b"java/")
    }
}
