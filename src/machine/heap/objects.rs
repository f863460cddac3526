//! Allocating objects, and reading and writing their fields and components.

use std::ops::Range;

use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::{Completion, Reference, Stored, Type};
use refjvm_spec::ch5_linking::{Class, Component, Field, loading};

use super::collector::Soft;
use super::{ARRAY_BASE, ARRAY_LENGTH, HEADER, WORD, address_of, size_of_type};
use crate::machine::Vm;

/// The longest array that HotSpot makes, which the class library plans around.
const MAX_ARRAY_LENGTH: i32 = i32::MAX - 2;

/// Static fields live in arrays that belong to their class.
#[derive(Clone, Copy, Debug)]
pub struct StaticPlace {
    pub holder: Reference,
    pub offset: u32,
}

impl Heap for Vm {
    type InstancePlace = u32;
    type StaticPlace = StaticPlace;

    #[inline(always)]
    fn class_of(&self, object: Reference) -> Class {
        Class(self.heap.read::<i32>(address_of(object)) as u32)
    }

    #[inline(always)]
    fn new_instance(&mut self, class: Class) -> Completion<Reference> {
        self.allocate(class, self.classes[class].instance_size as usize)
    }

    fn instance_place(&self, field: Field) -> u32 {
        self.classes[field.class].field_offsets[usize::from(field.index)]
    }

    #[inline(always)]
    fn field<T: Stored>(&self, object: Reference, place: u32) -> T {
        self.heap.read(address_of(object) + place as usize)
    }

    #[inline(always)]
    fn set_field<T: Stored>(&mut self, object: Reference, place: u32, value: T) {
        self.heap.write(address_of(object) + place as usize, value);
    }

    fn static_place(&self, field: Field) -> StaticPlace {
        let is_reference = Type::of_descriptor(self.area.field(field).descriptor()) == Some(Type::Reference);
        let holder = self.classes[field.class].statics[usize::from(is_reference)];
        StaticPlace { holder, offset: self.instance_place(field) }
    }

    #[inline(always)]
    fn static_field<T: Stored>(&self, place: StaticPlace) -> T {
        self.field(place.holder, place.offset)
    }

    #[inline(always)]
    fn set_static_field<T: Stored>(&mut self, place: StaticPlace, value: T) {
        self.set_field(place.holder, place.offset, value);
    }

    #[inline(always)]
    fn new_array(&mut self, array_class: Class, length: i32) -> Completion<Reference> {
        if length > MAX_ARRAY_LENGTH {
            return Err(self.report_heap_exhaustion("Requested array size exceeds VM limit"));
        }
        let array = self.allocate(array_class, self.classes[array_class].array_size(length))?;
        self.heap.write(address_of(array) + ARRAY_LENGTH, length);
        Ok(array)
    }

    #[inline(always)]
    fn array_length(&self, array: Reference) -> i32 {
        self.heap.read(address_of(array) + ARRAY_LENGTH)
    }

    #[inline(always)]
    fn component_type(&self, array: Reference) -> Type {
        self.classes[self.class_of(array)].component_type
    }

    #[inline(always)]
    fn component_class(&self, array: Reference) -> Class {
        self.classes[self.class_of(array)].component_class
    }

    #[inline(always)]
    fn component<T: Stored>(&self, array: Reference, index: i32) -> T {
        self.heap.read(component_address(array, T::TYPE, index))
    }

    #[inline(always)]
    fn set_component<T: Stored>(&mut self, array: Reference, index: i32, value: T) {
        self.heap.write(component_address(array, T::TYPE, index), value);
    }

    fn keep(&mut self, object: Reference) {
        self.pin(object);
    }
}

#[inline(always)]
fn component_address(array: Reference, component: Type, index: i32) -> usize {
    address_of(array) + ARRAY_BASE + index as u32 as usize * size_of_type(component)
}

impl Vm {
    /// An object that nothing keeps alive yet.
    #[inline(always)]
    fn allocate(&mut self, class: Class, size: usize) -> Completion<Reference> {
        let address = match self.heap.bump(size) {
            Some(address) => address,
            None => self.find_room(size)?,
        };
        self.heap.write(address, class.0 as i32);
        Ok(Reference((address / WORD) as u32))
    }

    #[cold]
    #[inline(never)]
    fn find_room(&mut self, size: usize) -> Completion<usize> {
        let mut permitted = size <= self.heap.budget || self.collector.is_reporting_shortage;
        for soft in [Soft::Keep, Soft::Clear] {
            if permitted && let Some(address) = self.heap.take(size) {
                return Ok(address);
            }
            let collection = self.collect(soft);
            self.threads.prioritize_reference_processing(collection.enqueued_count);
            permitted = collection.live_size + size <= self.heap.limit;
        }
        if !permitted && size <= self.threads.this().heap_reserve {
            (self.heap.budget, permitted) = (std::mem::take(&mut self.threads.this().heap_reserve), true);
        }
        let address = if permitted { self.heap.take(size) } else { None };
        address.ok_or_else(|| self.report_heap_exhaustion("Java heap space"))
    }

    #[inline(always)]
    pub fn size_of(&self, object: Reference) -> usize {
        let class = self.class_of(object);
        match self.classes[class].instance_size {
            0 => self.classes[class].array_size(self.array_length(object)),
            size => size as usize,
        }
    }

    #[inline(always)]
    pub fn is_array(&self, object: Reference) -> bool {
        self.classes[self.class_of(object)].instance_size == 0
    }

    /// Keeps `object` alive until the current native method or instruction ends.
    #[inline]
    pub fn pin(&mut self, object: Reference) -> Reference {
        self.stack.pins.push(object);
        object
    }

    /// A pinned instance on which no constructor has run.
    pub fn instance(&mut self, class: Class) -> Completion<Reference> {
        self.new_instance(class).map(|object| self.pin(object))
    }

    /// A pinned array.
    pub fn array(&mut self, component: Component, length: usize) -> Completion<Reference> {
        let class = loading::array_class_of(self, component)?;
        self.new_array(class, length.try_into().unwrap_or(i32::MAX)).map(|array| self.pin(array))
    }

    /// A pinned array of primitive values.
    pub fn primitive_array<T: Stored>(&mut self, values: &[T]) -> Completion<Reference> {
        self.filled_array(Component::Primitive(T::TYPE), values)
    }

    /// A pinned array of the bootstrap class called `component`.
    pub fn reference_array(&mut self, component: &str, values: &[Reference]) -> Completion<Reference> {
        let component = self.bootstrap_class(component)?;
        self.filled_array(Component::Class(component), values)
    }

    fn filled_array<T: Stored>(&mut self, component: Component, values: &[T]) -> Completion<Reference> {
        let array = self.array(component, values.len())?;
        values.iter().zip(0..).for_each(|(&value, index)| self.set_component(array, index, value));
        Ok(array)
    }

    /// A pinned `byte[]`.
    pub fn byte_array(&mut self, bytes: &[u8]) -> Completion<Reference> {
        let array = self.array(Component::Primitive(Type::Byte), bytes.len())?;
        self.array_bytes_mut(array).copy_from_slice(bytes);
        Ok(array)
    }

    pub fn components<T: Stored>(&self, array: Reference) -> Vec<T> {
        (0..self.array_length(array)).map(|index| self.component(array, index)).collect()
    }

    /// Where in the heap the components of an array lie.
    #[inline]
    pub fn array_range(&self, array: Reference) -> Range<usize> {
        let start = address_of(array) + ARRAY_BASE;
        start..start + ((self.array_length(array) as usize) << self.classes[self.class_of(array)].component_shift)
    }

    /// The components of an array of any type, as they are stored.
    #[inline]
    pub fn array_bytes(&self, array: Reference) -> &[u8] {
        self.heap.bytes(self.array_range(array))
    }

    #[inline]
    pub fn array_bytes_mut(&mut self, array: Reference) -> &mut [u8] {
        self.heap.bytes_mut(self.array_range(array))
    }

    /// A pinned, shallow copy.
    pub fn duplicate(&mut self, object: Reference) -> Completion<Reference> {
        let size = self.size_of(object);
        let copy = self.allocate(self.class_of(object), size)?;
        self.heap.copy(address_of(object) + HEADER, address_of(copy) + HEADER, size - HEADER);
        Ok(self.pin(copy))
    }
}
