//! The objects that stand for classes, loaders and modules.

use refjvm_spec::ch2_structure::{Completion, Reference, Type};
use refjvm_spec::ch4_class_file::attributes::InnerClass;
use refjvm_spec::ch4_class_file::attributes::InnerClasses;
use refjvm_spec::ch4_class_file::{AccessFlags, FieldType};
use refjvm_spec::ch5_linking::{Class, Component, Loader, Package};

use crate::machine::Vm;

/// What a `Class` object stands for; none is `void`.
pub type Mirrored = Option<Component>;

/// A mirror's hidden word is its class, or this plus the place of its primitive type.
const PRIMITIVE: u64 = 1 << 32;
const VOID: usize = Type::PRIMITIVES.len();

impl Vm {
    #[inline]
    pub fn mirror(&mut self, class: Class) -> Completion<Reference> {
        match self.classes[class].mirror.non_null() {
            Some(mirror) => Ok(mirror),
            None => self.make_mirror(class),
        }
    }

    #[cold]
    fn make_mirror(&mut self, class: Class) -> Completion<Reference> {
        let component = self.area[class].component.map(|component| self.type_mirror(Some(component))).transpose()?;
        let mirror = self.new_mirror(class.0.into(), Some(Component::Class(class)))?;
        self.set(mirror, "classLoader", self.classes[self.area[class].loader].object);
        self.set(mirror, "componentType", component.unwrap_or_default());
        self.classes[class].mirror = mirror;
        Ok(mirror)
    }

    fn new_mirror(&mut self, word: u64, mirrored: Mirrored) -> Completion<Reference> {
        let class = self.bootstrap_class("java/lang/Class")?;
        let mirror = self.instance(class)?;
        self.set_hidden_word(mirror, word);
        self.set(
            mirror,
            "module",
            self.module_object(self.area[self.class_of_mirror(mirror).unwrap_or(class)].package),
        );
        if self.release() >= 25 {
            self.set(mirror, "modifiers", self.modifiers(mirrored).bits());
            self.set_flag(mirror, "primitive", word >= PRIMITIVE);
        }
        Ok(mirror)
    }

    pub fn type_mirror(&mut self, mirrored: Mirrored) -> Completion<Reference> {
        let place = match mirrored {
            Some(Component::Class(class)) => return self.mirror(class),
            Some(Component::Primitive(primitive)) => primitive as usize,
            None => VOID,
        };
        if self.library.primitive_mirrors[place].is_null() {
            self.library.primitive_mirrors[place] = self.new_mirror(PRIMITIVE + place as u64, mirrored)?;
        }
        Ok(self.library.primitive_mirrors[place])
    }

    /// A pinned `Class[]`.
    pub fn mirror_array(&mut self, types: impl IntoIterator<Item = Component>) -> Completion<Reference> {
        let mirrors: Vec<_> =
            types.into_iter().map(|found| self.type_mirror(Some(found))).collect::<Completion<_>>()?;
        self.reference_array("java/lang/Class", &mirrors)
    }

    /// None for a primitive type.
    #[inline]
    pub fn class_of_mirror(&self, mirror: Reference) -> Option<Class> {
        self.hidden_word(mirror).try_into().ok().map(Class)
    }

    #[inline]
    pub fn mirrored(&self, mirror: Reference) -> Mirrored {
        match self.class_of_mirror(mirror) {
            Some(class) => Some(Component::Class(class)),
            None => {
                Type::PRIMITIVES.get((self.hidden_word(mirror) - PRIMITIVE) as usize).copied().map(Component::Primitive)
            }
        }
    }

    /// The descriptor (§4.3) of a type.
    pub fn descriptor_of(&self, mirrored: Mirrored) -> Vec<u8> {
        match mirrored {
            Some(Component::Class(class)) => FieldType::of_class_name(&self.area[class].name).descriptor(),
            Some(Component::Primitive(primitive)) => vec![primitive.letter()],
            None => vec![b'V'],
        }
    }

    /// The entry that describes `class` itself in its `InnerClasses` attribute.
    pub fn inner_class_entry(&self, class: Class) -> Option<InnerClass> {
        let file = self.area[class].file();
        let InnerClasses { classes } = file.attribute()?;
        classes.iter().find(|entry| file.constant_pool.class_name(entry.inner_class_info_index) == file.name())
    }

    /// `Class.getModifiers`.
    pub fn modifiers(&self, mirrored: Mirrored) -> AccessFlags {
        let closed = AccessFlags::ABSTRACT | AccessFlags::FINAL;
        let Some(Component::Class(class)) = mirrored else { return AccessFlags::PUBLIC | closed };
        if self.area[class].is_array() {
            let access = AccessFlags::PUBLIC | AccessFlags::PRIVATE | AccessFlags::PROTECTED;
            return (self.modifiers(Some(self.area.element(class))) & access) | closed;
        }
        let flags =
            self.inner_class_entry(class).map_or(self.area[class].flags, |entry| entry.inner_class_access_flags);
        flags - AccessFlags::SUPER - AccessFlags::MODULE
    }

    /// The `Module` that a package is in; null before the library has made it.
    pub fn module_object(&self, package: Package) -> Reference {
        let (loader, module) = (&self.classes[self.area[package].loader], self.area[package].module);
        match (module, loader.object.non_null()) {
            (Some(module), _) => loader.modules[&module].object,
            (None, Some(loader)) => self.get(loader, "unnamedModule"),
            // Until `java.base` is defined, every class is one of its own and has no module.
            (None, None) if !self.library.has_modules => Reference::NULL,
            (None, None) => self.library.bootstrap_unnamed_module,
        }
    }

    /// Tells each `Class` object made so far of its module, once `java.base` exists.
    pub fn assign_modules_to_mirrors(&mut self) -> Completion {
        let object = self.bootstrap_class("java/lang/Object")?;
        let classes = self.area.classes.iter().map(|(key, _)| Class(key as u32));
        let mirrors = classes.map(|class| (self.classes[class].mirror, class));
        for (mirror, class) in
            mirrors.chain(self.library.primitive_mirrors.map(|mirror| (mirror, object))).collect::<Vec<_>>()
        {
            if !mirror.is_null() {
                self.set(mirror, "module", self.module_object(self.area[class].package));
            }
        }
        Ok(())
    }

    /// The loader that a `ClassLoader` stands for; null is the bootstrap loader.
    pub fn loader_of(&mut self, object: Option<Reference>) -> Loader {
        let Some(object) = object else { return Loader::BOOTSTRAP };
        self.known_loader(object).unwrap_or_else(|| {
            let loader = self.area.new_loader();
            self.classes.add_loader(loader, object);
            self.set_hidden_word(object, loader.0.into());
            loader
        })
    }

    /// None until the machine has had to do with this `ClassLoader`.
    pub fn known_loader(&self, object: Reference) -> Option<Loader> {
        Some(Loader(self.hidden_word(object) as u32)).filter(|&loader| loader != Loader::BOOTSTRAP)
    }

    pub fn is_platform_loader(&self, loader: Loader) -> bool {
        let object = self.classes[loader].object;
        !object.is_null() && self.is_instance_of(object, "jdk/internal/loader/ClassLoaders$PlatformClassLoader")
    }
}
