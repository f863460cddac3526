//! What a JVM does not keep at run time: which of a frame's objects still await a constructor.
//!
//! It is worked out from the instructions that the frame has executed, and never from the verifier's types.

use refjvm::machine::{Arrival, FrameView};
use refjvm::spec::ch2_structure::{Reference, Value};
use refjvm::spec::ch4_class_file::stack_map::TypeInfo;
use refjvm::spec::ch4_class_file::{FieldType, names};
use refjvm::spec::ch5_linking::{Class, Component, Loader};
use refjvm::spec::ch7_opcodes::Opcode;

#[derive(Clone, Default)]
pub struct Ghost {
    /// Each with `Uninitialized` and the offset of the `new` that made it, or with `UninitializedThis`.
    unfinished: Vec<(Reference, TypeInfo)>,
    /// Whether this is a constructor in which no other has yet completed on `this`.
    pub awaits_constructor: bool,
    in_progress: Option<InProgress>,
}

/// An instruction whose effect counts only once it has completed normally.
#[derive(Clone, Copy)]
enum InProgress {
    New(u16),
    ConstructorOfThis,
}

impl Ghost {
    /// Brings the record up to the instruction that is about to run.
    pub fn arrive(&mut self, frame: &FrameView) {
        let object_in = |slot: Option<Option<Value>>| slot.flatten().and_then(Value::get::<Reference>);
        match (frame.arrival, self.in_progress.take()) {
            (Arrival::Entry, _) => {
                self.awaits_constructor = frame.area.method(frame.method).name() == names::INIT;
                let this = object_in(frame.slots().next()).filter(|_| self.awaits_constructor);
                self.unfinished.clear();
                self.unfinished.extend(this.map(|this| (this, TypeInfo::UninitializedThis)));
            }
            (Arrival::Step, Some(InProgress::New(offset))) => {
                let made = object_in(frame.slots().next_back());
                self.unfinished.extend(made.map(|made| (made, TypeInfo::Uninitialized(offset))));
            }
            (Arrival::Step, Some(InProgress::ConstructorOfThis)) => self.awaits_constructor = false,
            _ => {}
        }
        // An object that the frame has dropped may be collected, and its reference given to another.
        self.unfinished.retain(|&(object, _)| frame.slots().any(|slot| slot == Some(object.into())));
        if frame.instruction.opcode == Opcode::New {
            self.in_progress = Some(InProgress::New(frame.instruction.offset as u16));
        }
    }

    /// Where an object came from, if no constructor has been invoked on it here.
    pub fn origin(&self, object: Reference) -> Option<TypeInfo> {
        self.unfinished.iter().find(|(unfinished, _)| *unfinished == object).map(|&(_, origin)| origin)
    }

    /// A constructor is being invoked on `object`. Even if that fails, none may be invoked on it again.
    pub fn construct(&mut self, object: Reference) {
        if self.origin(object) == Some(TypeInfo::UninitializedThis) {
            self.in_progress = Some(InProgress::ConstructorOfThis);
        }
        self.unfinished.retain(|&(unfinished, _)| unfinished != object);
    }

    /// Whether `value` may stand where the class or array type `wanted` is declared.
    pub fn is_value_of(&self, frame: &FrameView, value: Option<Value>, wanted: FieldType) -> bool {
        value.and_then(Value::get::<Reference>).is_some_and(|object| {
            object.is_null() || self.origin(object).is_none() && is_subtype(frame, frame.class_of(object), wanted)
        })
    }
}

/// Subtyping as far as verification vouches for it: an interface type admits any object (§4.10.1.2).
fn is_subtype(frame: &FrameView, class: Class, wanted: FieldType) -> bool {
    let area = frame.area;
    match (wanted, area[class].component) {
        (FieldType::Class(name), _) => {
            let loaders = [area[frame.method.class].loader, Loader::BOOTSTRAP];
            let is_interface = |loader| area.recorded(loader, name).is_some_and(|named| area[named].is_interface());
            area.class_chain(class).any(|above| *area[above].name == *name) || loaders.into_iter().any(is_interface)
        }
        (FieldType::Array(name), Some(Component::Primitive(_))) => *area[class].name == *name,
        (FieldType::Array(_), Some(Component::Class(component))) => {
            wanted.component().is_some_and(|wanted| is_subtype(frame, component, wanted))
        }
        _ => false,
    }
}
