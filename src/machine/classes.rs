//! What the machine keeps about each class and loader beside the method area: layouts, mirrors and routines.

use std::ops::{Index, IndexMut};

use refjvm_spec::ch2_structure::{Reference, Type};
use refjvm_spec::ch5_linking::{Class, Component, Loader, MethodArea, Module};
use rustc_hash::FxHashMap;

use super::heap::{ARRAY_BASE, HEADER, WORD, size_of_type};
use super::routine::Routine;

/// The offset of the word that the machine adds to instances of a few library classes, for its own use.
pub const HIDDEN_WORD: u32 = HEADER as u32;

/// How the collector treats an instance, beyond following its reference fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Plain,
    ReferenceArray,
    Mirror,
    Loader,
    ResolvedMethod,
    Continuation,
    Reference(Strength),
}

/// The kinds of `java.lang.ref.Reference`, in the order in which they are cleared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    Soft,
    Weak,
    Final,
    Phantom,
}

pub struct ClassData {
    /// In bytes; 0 for an array class.
    pub instance_size: u32,
    /// The collection that last reached the class.
    pub marked: u32,
    pub role: Role,
    pub component_type: Type,
    /// The base-2 logarithm of a component's size.
    pub component_shift: u8,
    pub component_class: Class,
    pub has_finalizer: bool,
    /// Where an instance's own fields start, after the header and any hidden word.
    pub first_field: u32,
    /// The offsets of the reference fields of an instance, in order, without a `Reference`'s referent.
    pub reference_offsets: Box<[u32]>,
    /// For each declared field, its offset in an instance or in the array that holds it.
    pub field_offsets: Box<[u32]>,
    /// Where the last field ends.
    fields_end: u32,
    /// How many static fields are primitive and how many are references, and the arrays that hold them.
    pub static_counts: [usize; 2],
    pub statics: [Reference; 2],
    /// The `Class` object, once it has been needed.
    pub mirror: Reference,
    pub protection_domain: Reference,
    pub signers: Reference,
    /// Made on each method's first invocation.
    pub routines: Vec<Option<Box<Routine>>>,
    /// For a hidden class, the number in its name.
    pub hidden_number: Option<u64>,
}

impl ClassData {
    /// The bytes of an array of this class.
    #[inline(always)]
    pub fn array_size(&self, length: i32) -> usize {
        (ARRAY_BASE + ((length as usize) << self.component_shift) + WORD - 1) & !(WORD - 1)
    }
}

impl Default for ClassData {
    fn default() -> ClassData {
        ClassData {
            instance_size: 0,
            marked: 0,
            role: Role::Plain,
            component_type: Type::Reference,
            component_shift: 0,
            component_class: Class::default(),
            has_finalizer: false,
            first_field: HEADER as u32,
            reference_offsets: Box::default(),
            field_offsets: Box::default(),
            fields_end: HEADER as u32,
            static_counts: [0; 2],
            statics: [Reference::NULL; 2],
            mirror: Reference::NULL,
            protection_domain: Reference::NULL,
            signers: Reference::NULL,
            routines: Vec::new(),
            hidden_number: None,
        }
    }
}

#[derive(Clone, Default)]
pub struct LoaderData {
    /// The `ClassLoader`; null for the bootstrap loader.
    pub object: Reference,
    pub marked: u32,
    /// Hidden classes that live as long as the loader.
    pub strong_hidden_classes: Vec<Class>,
    pub modules: FxHashMap<Module, ModuleData>,
}

#[derive(Clone)]
pub struct ModuleData {
    /// The `java.lang.Module`.
    pub object: Reference,
    pub version: Option<String>,
    pub location: Option<String>,
}

pub struct Classes {
    classes: Vec<ClassData>,
    loaders: Vec<LoaderData>,
}

impl Default for Classes {
    fn default() -> Classes {
        Classes { classes: Vec::new(), loaders: vec![LoaderData::default()] }
    }
}

macro_rules! tables {
    ($($handle:ty => $table:ident: $data:ty),*) => {$(
        impl Index<$handle> for Classes {
            type Output = $data;
            #[inline(always)]
            fn index(&self, handle: $handle) -> &$data { &self.$table[handle.0 as usize] }
        }

        impl IndexMut<$handle> for Classes {
            #[inline(always)]
            fn index_mut(&mut self, handle: $handle) -> &mut $data { &mut self.$table[handle.0 as usize] }
        }
    )*};
}

tables!(Class => classes: ClassData, Loader => loaders: LoaderData);

fn put<T: Default>(table: &mut Vec<T>, index: u32, data: T) {
    table.resize_with(table.len().max(index as usize + 1), T::default);
    table[index as usize] = data;
}

impl Classes {
    /// Returns a copy in which no method has been prepared to run.
    pub fn clone_without_routines(&self) -> Classes {
        let clone_data = |data: &ClassData| ClassData {
            reference_offsets: data.reference_offsets.clone(),
            field_offsets: data.field_offsets.clone(),
            routines: Vec::new(),
            ..*data
        };
        Classes { classes: self.classes.iter().map(clone_data).collect(), loaders: self.loaders.clone() }
    }

    pub fn add_loader(&mut self, loader: Loader, object: Reference) {
        put(&mut self.loaders, loader.0, LoaderData { object, ..LoaderData::default() });
    }

    pub fn add_class(&mut self, area: &MethodArea, class: Class) {
        let data = match area[class].component {
            Some(component) => array_layout(component),
            None => self.instance_layout(area, class),
        };
        put(&mut self.classes, class.0, data);
    }

    fn instance_layout(&self, area: &MethodArea, class: Class) -> ClassData {
        let of_object = ClassData::default();
        let inherited = area[class].superclass.map_or(&of_object, |superclass| &self[superclass]);
        let library_name = if area[class].loader == Loader::BOOTSTRAP { &area[class].name[..] } else { b"" };
        let (role, has_hidden_word) = special_treatment(library_name).unwrap_or((inherited.role, false));
        let hidden_size = if has_hidden_word { WORD as u32 } else { 0 };

        let mut fields: Vec<_> = area
            .fields(class)
            .map(|(field, declared)| {
                (
                    usize::from(field.index),
                    Type::of_descriptor(declared.descriptor()).expect("a field descriptor"),
                    declared,
                )
            })
            .collect();
        // From the largest to the smallest, so that only the first needs padding.
        fields.sort_by_key(|&(_, stored, _)| std::cmp::Reverse(size_of_type(stored)));
        let mut field_offsets = vec![0; fields.len()];
        let mut reference_offsets = inherited.reference_offsets.to_vec();
        let (mut end, mut static_counts) = (inherited.fields_end + hidden_size, [0; 2]);
        for (index, stored, declared) in fields {
            let (size, is_reference) = (size_of_type(stored) as u32, stored == Type::Reference);
            if declared.is_static() {
                let count = &mut static_counts[usize::from(is_reference)];
                field_offsets[index] =
                    ARRAY_BASE as u32 + *count as u32 * if is_reference { size } else { WORD as u32 };
                *count += 1;
                continue;
            }
            field_offsets[index] = end.next_multiple_of(size);
            end = field_offsets[index] + size;
            if is_reference && !(library_name == b"java/lang/ref/Reference" && declared.name() == b"referent") {
                reference_offsets.push(field_offsets[index]);
            }
        }

        // A finalizer that only returns need not be run (JLS §12.6).
        let finalizer = area.declared_method(class, b"finalize", b"()V").map(|method| area.method(method));
        let has_finalizer = finalizer.map_or(inherited.has_finalizer, |declared| {
            declared.file.code(declared.member).is_none_or(|code| code.code.len() > 1)
        });
        ClassData {
            instance_size: end.next_multiple_of(WORD as u32),
            role,
            has_finalizer,
            first_field: inherited.first_field + hidden_size,
            reference_offsets: reference_offsets.into(),
            field_offsets: field_offsets.into(),
            fields_end: end,
            static_counts,
            ..ClassData::default()
        }
    }
}

fn array_layout(component: Component) -> ClassData {
    let (role, component_type, component_class) = match component {
        Component::Primitive(primitive) => (Role::Plain, primitive, Class::default()),
        Component::Class(class) => (Role::ReferenceArray, Type::Reference, class),
    };
    let component_shift = size_of_type(component_type).ilog2() as u8;
    ClassData { role, component_type, component_class, component_shift, ..ClassData::default() }
}

/// The role of a library class, and whether it has a hidden word. Those that have one extend `Object` directly.
fn special_treatment(name: &[u8]) -> Option<(Role, bool)> {
    Some(match name {
        b"java/lang/Class" => (Role::Mirror, true),
        b"java/lang/ClassLoader" => (Role::Loader, true),
        b"java/lang/invoke/ResolvedMethodName" => (Role::ResolvedMethod, true),
        b"java/lang/Module" | b"java/lang/invoke/MemberName" => (Role::Plain, true),
        b"jdk/internal/vm/Continuation" => (Role::Continuation, false),
        // `Reference` itself is never instantiated, but its referent is not among the offsets.
        b"java/lang/ref/Reference" | b"java/lang/ref/WeakReference" => (Role::Reference(Strength::Weak), false),
        b"java/lang/ref/SoftReference" => (Role::Reference(Strength::Soft), false),
        b"java/lang/ref/FinalReference" => (Role::Reference(Strength::Final), false),
        b"java/lang/ref/PhantomReference" => (Role::Reference(Strength::Phantom), false),
        _ => return None,
    })
}
