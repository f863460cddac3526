//! §2.5: the run-time data areas, as the rules see them. A machine stores; it decides nothing.

use super::monitors::Monitors;
use super::{Completion, Reference, Stored, Type};
use crate::ch5_linking::dynamic::InvokeLibrary;
use crate::ch5_linking::initialization::Initializer;
use crate::ch5_linking::selection::Selection;
use crate::ch5_linking::{Class, Field, Method};

/// A thread of the machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Thread(pub u32);

/// §2.5.3: the heap. Its callers have checked for null and for bounds.
pub trait Heap {
    /// Where each instance keeps a field.
    type InstancePlace: Copy;
    /// Where a static field is kept.
    type StaticPlace: Copy;

    fn class_of(&self, object: Reference) -> Class;

    /// An instance whose fields hold their default values.
    fn new_instance(&mut self, class: Class) -> Completion<Reference>;
    fn instance_place(&self, field: Field) -> Self::InstancePlace;
    fn field<T: Stored>(&self, object: Reference, place: Self::InstancePlace) -> T;
    fn set_field<T: Stored>(&mut self, object: Reference, place: Self::InstancePlace, value: T);

    /// The place of a static field of a prepared class.
    fn static_place(&self, field: Field) -> Self::StaticPlace;
    fn static_field<T: Stored>(&self, place: Self::StaticPlace) -> T;
    fn set_static_field<T: Stored>(&mut self, place: Self::StaticPlace, value: T);

    /// An array whose components hold their default values.
    fn new_array(&mut self, array_class: Class, length: i32) -> Completion<Reference>;
    fn array_length(&self, array: Reference) -> i32;
    fn component_type(&self, array: Reference) -> Type;
    /// The class of the components of an array of references.
    fn component_class(&self, array: Reference) -> Class;
    fn component<T: Stored>(&self, array: Reference, index: i32) -> T;
    fn set_component<T: Stored>(&mut self, array: Reference, index: i32, value: T);

    /// Keeps an object that only the current instruction refers to from being collected.
    fn keep(&mut self, object: Reference);
}

/// A whole machine.
pub trait Runtime: Heap + Monitors + Initializer + InvokeLibrary {
    /// §5.6: binds a native method to its code, and tells whether there is any.
    fn bind_native(&mut self, method: Method) -> bool;

    /// The outcome of a selection that starts at `class`. A host that models a nonconforming JVM may change it.
    fn review_selection(&mut self, _class: Class, _resolved: Method, selection: Selection) -> Selection {
        selection
    }
}
