//! Reaching the fields of library objects by name, and boxing values.

use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::{Completion, Computational, Reference, Stored, Type, Value};
use refjvm_spec::ch4_class_file::attributes::Predefined;
use refjvm_spec::ch5_linking::{Class, Field, Loader, Method};
use refjvm_spec::with_stored_type;

use crate::machine::Vm;
use crate::machine::classes::HIDDEN_WORD;

/// The wrapper classes, by [`Type`].
const WRAPPERS: [&str; 8] = [
    "java/lang/Boolean",
    "java/lang/Byte",
    "java/lang/Character",
    "java/lang/Short",
    "java/lang/Integer",
    "java/lang/Long",
    "java/lang/Float",
    "java/lang/Double",
];

impl Vm {
    /// The field called `name` in the highest class that has one, so that no subclass can hide the library's.
    pub fn find_field(&self, class: Class, name: &str) -> Option<Field> {
        let declared = self.area.class_chain(class).flat_map(|class| self.area.fields(class));
        declared.filter(|(_, declared)| declared.name() == name.as_bytes()).map(|(field, _)| field).last()
    }

    fn library_field(&self, class: Class, name: &str) -> Field {
        self.find_field(class, name).unwrap_or_else(|| panic!("{} has no field {name}", self.class_name(class)))
    }

    pub fn field_offset(&self, class: Class, name: &'static str) -> u32 {
        let mut offsets = self.library.field_offsets.borrow_mut();
        *offsets
            .entry((class, name.as_ptr().addr() ^ name.len() << 48))
            .or_insert_with(|| self.instance_place(self.library_field(class, name)))
    }

    /// Reads an instance field that the object's class is known to have.
    pub fn get<T: Stored>(&self, object: Reference, name: &'static str) -> T {
        self.field(object, self.field_offset(self.class_of(object), name))
    }

    pub fn set<T: Stored>(&mut self, object: Reference, name: &'static str, value: T) {
        self.set_field(object, self.field_offset(self.class_of(object), name), value);
    }

    pub fn get_flag(&self, object: Reference, name: &'static str) -> bool {
        self.get::<i8>(object, name) != 0
    }

    pub fn set_flag(&mut self, object: Reference, name: &'static str, value: bool) {
        self.set(object, name, i8::from(value));
    }

    /// The text of a `String` field, unless it is null.
    pub fn get_text(&self, object: Reference, name: &'static str) -> Option<String> {
        self.get::<Reference>(object, name).non_null().map(|string| self.text(string))
    }

    /// Writes a static field of a library class, which is initialized first.
    pub fn set_static<T: Stored>(&mut self, class: &str, name: &str, value: T) -> Completion {
        let class = self.initialized_class(class)?;
        self.set_static_field(self.static_place(self.library_field(class, name)), value);
        Ok(())
    }

    #[inline(always)]
    pub fn hidden_word(&self, object: Reference) -> u64 {
        self.field::<i64>(object, HIDDEN_WORD) as u64
    }

    pub fn set_hidden_word(&mut self, object: Reference, word: u64) {
        self.set_field(object, HIDDEN_WORD, word as i64);
    }

    /// Whether `object` is an instance of the bootstrap class (not interface) with this internal name.
    pub fn is_instance_of(&self, object: Reference, name: &str) -> bool {
        self.area.class_chain(self.class_of(object)).any(|class| self.area.is_bootstrap_class(class, name.as_bytes()))
    }

    /// A wrapper for the `primitive` value in `bits`, as its `valueOf` gives it.
    pub fn boxed(&mut self, primitive: Type, bits: u64) -> Completion<Reference> {
        let wrapper = WRAPPERS[primitive as usize];
        let signature = format!("valueOf({})L{wrapper};", char::from(primitive.letter()));
        self.call_static(wrapper, &signature, &[Value { kind: primitive.kind(), bits }])
    }

    /// The type and the bits of the value in a wrapper; none for any other object.
    pub fn unboxed(&self, object: Reference) -> Option<(Type, u64)> {
        let class = self.class_of(object);
        let is_wrapper =
            |primitive: &Type| self.area.is_bootstrap_class(class, WRAPPERS[*primitive as usize].as_bytes());
        let primitive = Type::PRIMITIVES.into_iter().find(is_wrapper)?;
        Some((primitive, with_stored_type!(primitive, T => self.get::<T>(object, "value").to_loaded().to_slot())))
    }

    /// Whether a method of the JDK bears one of the marker annotations through which the JDK instructs its JVM.
    pub fn has_annotation(&self, method: Method, descriptor: &str) -> bool {
        let (loader, declared) = (self.area[method.class].loader, self.area.method(method));
        let mut tables = declared.file.predefined(&declared.member.attributes, Predefined::RuntimeVisibleAnnotations);
        let Some(table) = tables.next().filter(|_| loader == Loader::BOOTSTRAP || self.is_platform_loader(loader))
        else {
            return false;
        };
        // A marker is the index of its type and a count of zero. No element value in the JDK names these types.
        let is_marker = |bytes: &[u8]| {
            let type_index = u16::from_be_bytes([bytes[0], bytes[1]]);
            bytes[2..] == [0, 0] && declared.file.constant_pool.utf8(type_index) == Some(descriptor.as_bytes())
        };
        table.windows(4).skip(2).any(is_marker)
    }
}
