//! A class under construction.

use refjvm_spec::ch4_class_file::attributes::{BootstrapMethod, BootstrapMethods};
use refjvm_spec::ch4_class_file::items::Item;
use refjvm_spec::ch4_class_file::{
    AccessFlags, Attribute, ClassFile, Constant, Member, PoolBuilder, Predefined, Version, modified_utf8, names,
};
use rustc_hash::FxHashMap;

use super::{BuildError, CodeBuilder, Hierarchy, Library, NamedClass, NoLibrary, frames};

/// The items of a class file. Set any of them directly; nothing is checked.
#[derive(Clone, Debug)]
pub struct ClassBuilder {
    pub version: Version,
    pub pool: PoolBuilder<'static>,
    pub access_flags: AccessFlags,
    pub this_class: u16,
    pub super_class: u16,
    pub interfaces: Vec<u16>,
    pub fields: Vec<Member<'static>>,
    pub methods: Vec<Member<'static>>,
    pub attributes: Vec<Attribute<'static>>,
    /// How many entries a `BootstrapMethods` in `attributes` has. Those of [`Self::bootstrap_method`] follow them.
    pub stated_bootstrap_methods: usize,
    bootstrap_methods: FxHashMap<(u16, Vec<u16>), usize>,
    /// Each method's index, the index of its `Code` attribute, and the code.
    bodies: Vec<(usize, usize, CodeBuilder)>,
}

impl Default for ClassBuilder {
    fn default() -> ClassBuilder {
        ClassBuilder {
            version: ClassBuilder::DEFAULT_VERSION,
            pool: PoolBuilder::default(),
            access_flags: AccessFlags::empty(),
            this_class: 0,
            super_class: 0,
            interfaces: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
            attributes: Vec::new(),
            stated_bootstrap_methods: 0,
            bootstrap_methods: FxHashMap::default(),
            bodies: Vec::new(),
        }
    }
}

/// Builds classes whose stack maps may depend on one another's superclasses.
pub fn build_all(classes: Vec<ClassBuilder>, library: &dyn Library) -> Result<Vec<NamedClass>, BuildError> {
    let hierarchy = Hierarchy::new(&classes, library);
    classes.into_iter().map(|class| class.build_in(&hierarchy)).collect()
}

impl ClassBuilder {
    /// Java SE 17's, which every supported JDK runs.
    pub const DEFAULT_VERSION: Version = Version::new(61, 0);

    /// A class that extends `Object`. Like every name here, `name` is modified UTF-8 in internal form.
    pub fn new(name: impl AsRef<[u8]>, access_flags: AccessFlags) -> ClassBuilder {
        let mut class = ClassBuilder { access_flags, ..ClassBuilder::default() };
        class.this_class = class.pool.class(name);
        class.super_class = class.pool.class(names::OBJECT);
        class
    }

    pub fn name(&self) -> Option<&[u8]> {
        self.pool.pool().class_name(self.this_class)
    }

    pub fn extends(&mut self, name: impl AsRef<[u8]>) -> &mut Self {
        self.super_class = self.pool.class(name);
        self
    }

    pub fn implements(&mut self, name: impl AsRef<[u8]>) -> &mut Self {
        self.interfaces.push(self.pool.class(name));
        self
    }

    fn member(&mut self, access_flags: AccessFlags, name: &[u8], descriptor: &[u8]) -> Member<'static> {
        let (name_index, descriptor_index) = (self.pool.utf8(name), self.pool.utf8(descriptor));
        Member { access_flags, name_index, descriptor_index, ..Member::default() }
    }

    /// Adds a field and gives its index in `fields`.
    pub fn field(&mut self, flags: AccessFlags, name: impl AsRef<[u8]>, descriptor: impl AsRef<[u8]>) -> usize {
        let field = self.member(flags, name.as_ref(), descriptor.as_ref());
        self.fields.push(field);
        self.fields.len() - 1
    }

    /// Adds a method and gives its index in `methods`.
    pub fn method(
        &mut self,
        flags: AccessFlags,
        name: impl AsRef<[u8]>,
        descriptor: impl AsRef<[u8]>,
        code: Option<CodeBuilder>,
    ) -> usize {
        let method = self.member(flags, name.as_ref(), descriptor.as_ref());
        self.methods.push(method);
        let index = self.methods.len() - 1;
        code.into_iter().for_each(|code| self.insert_code(index, 0, code));
        index
    }

    /// Gives a method a `Code` attribute at `position` among its attributes. Later ones may only be added after it.
    pub fn insert_code(&mut self, method: usize, position: usize, code: CodeBuilder) {
        let name_index = self.pool.add(Constant::Utf8(Predefined::Code.name().as_bytes().into()));
        self.methods[method].attributes.to_mut().insert(position, Attribute { name_index, ..Attribute::default() });
        self.bodies.push((method, position, code));
    }

    /// The index in `BootstrapMethods` of a method handle with these static arguments.
    pub fn bootstrap_method(&mut self, handle: u16, arguments: &[u16]) -> u16 {
        let next = self.stated_bootstrap_methods + self.bootstrap_methods.len();
        *self.bootstrap_methods.entry((handle, arguments.to_vec())).or_insert(next) as u16
    }

    /// An `InvokeDynamic` constant if `descriptor` is a method's, and otherwise a `Dynamic` one.
    pub fn dynamic(
        &mut self,
        handle: u16,
        arguments: &[u16],
        name: impl AsRef<[u8]>,
        descriptor: impl AsRef<[u8]>,
    ) -> u16 {
        let bootstrap_method_attr_index = self.bootstrap_method(handle, arguments);
        let name_and_type_index = self.pool.name_and_type(name, &descriptor);
        self.pool.add(if descriptor.as_ref().starts_with(b"(") {
            Constant::InvokeDynamic { bootstrap_method_attr_index, name_and_type_index }
        } else {
            Constant::Dynamic { bootstrap_method_attr_index, name_and_type_index }
        })
    }

    /// Builds a class alone. See [`build_all`] for several.
    pub fn build(self) -> Result<NamedClass, BuildError> {
        let hierarchy = Hierarchy::new([&self], &NoLibrary);
        self.build_in(&hierarchy)
    }

    pub fn build_in(mut self, hierarchy: &Hierarchy) -> Result<NamedClass, BuildError> {
        self.write_bootstrap_methods()?;
        let name = self.name().map_or("Unnamed".into(), modified_utf8::to_str).into_owned();
        let ClassBuilder {
            version,
            mut pool,
            access_flags,
            this_class,
            super_class,
            interfaces,
            fields,
            methods,
            attributes,
            bodies,
            ..
        } = self;
        let mut class = ClassFile {
            version,
            constant_pool: Default::default(),
            access_flags,
            this_class,
            super_class,
            interfaces,
            fields,
            methods,
            attributes: attributes.into(),
        };
        for (method, position, body) in bodies {
            let finish = || {
                let (mut code, stack_map) = body.finish(pool.pool(), &class.methods[method])?;
                frames::add_stack_map(&mut class, method, &mut code, stack_map, &mut pool, hierarchy)?;
                Ok(code.to_bytes()?)
            };
            let info = { finish }().map_err(|error| BuildError { method: Some(method), ..error })?;
            class.methods[method].attributes.to_mut()[position].info = info.into();
        }
        class.constant_pool = pool.finish();
        Ok(NamedClass { name, bytes: class.write()? })
    }

    fn write_bootstrap_methods(&mut self) -> Result<(), BuildError> {
        if self.bootstrap_methods.is_empty() {
            return Ok(());
        }
        let name_index = self.pool.utf8(Predefined::BootstrapMethods.name());
        let position = self.attributes.iter().position(|attribute| attribute.name_index == name_index);
        let stated = position.map(|position| self.attributes.remove(position));
        let mut table =
            stated.as_ref().and_then(|stated| BootstrapMethods::from_bytes(&stated.info)).unwrap_or_default();
        if table.methods.len() != self.stated_bootstrap_methods {
            return Err(BuildError::at(None, "a bootstrap method cannot be added to a table that is stated as bytes"));
        }
        let mut added: Vec<_> = self.bootstrap_methods.drain().collect();
        added.sort_by_key(|&(_, index)| index);
        let entry = |((method_ref, arguments), _)| BootstrapMethod {
            method_ref,
            arguments: <Vec<u16>>::into_iter(arguments).collect(),
        };
        table.methods.extend(added.into_iter().map(entry));
        self.attributes.insert(position.unwrap_or(self.attributes.len()), self.pool.attribute(&table)?);
        Ok(())
    }
}
