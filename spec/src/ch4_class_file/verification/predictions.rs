//! The type state before each instruction, for a host that compares it with what happens at run time.

use super::type_state::Slot;
use super::types::{Names, Type};
use super::{Environment, Verifier};
use crate::ch4_class_file::FieldType;
use crate::ch4_class_file::stack_map::TypeInfo;

/// The type of one local variable or entry of the operand stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predicted<'n> {
    /// A class type, or an array type with this many dimensions.
    Named { element: FieldType<'n>, dimensions: usize },
    /// The address that a `jsr` to this offset pushed.
    ReturnAddress(u16),
    /// Any other. A long or double is followed by `Top`.
    Plain(TypeInfo),
}

/// The type state before the instruction at `offset` of `methods[method]`. It replaces any earlier one for that place.
pub struct Prediction<Types> {
    pub method: usize,
    pub offset: u32,
    /// Those beyond the end are `top`.
    pub locals: Types,
    /// From the bottom up.
    pub stack: Types,
    pub this_uninit: bool,
}

impl<E: Environment> Verifier<'_, E> {
    #[inline(always)]
    pub(super) fn predict(&mut self, offset: u32) {
        let (state, names) = (&self.state, &self.names);
        let [locals, stack] = [(&state.locals, state.locals.len()), (&state.stack, state.height)]
            .map(|(slots, used)| slots.iter().take(used).map(|slot: &Slot| names.public(slot.held)));
        let (method, this_uninit) = (self.method, state.this_uninit);
        self.environment.predicted(Prediction { method, offset, locals, stack, this_uninit });
    }
}

impl<Class> Names<'_, Class> {
    fn public(&self, held: Type) -> Predicted<'_> {
        match held.subroutine() {
            Some(subroutine) => Predicted::ReturnAddress(subroutine),
            None if held.is_named() => Predicted::Named { element: self.element(held), dimensions: held.dimensions() },
            None => Predicted::Plain(held.plain()),
        }
    }
}
