//! The type state that the verifier settled on before each instruction.

use std::ops::Range;

use refjvm::spec::ch4_class_file::FieldType;
use refjvm::spec::ch4_class_file::stack_map::TypeInfo;
use refjvm::spec::ch4_class_file::verification::{Predicted, Prediction};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// A class or array type, which [`Predictions::named`] gives.
    Named(usize),
    ReturnAddress(u16),
    Plain(TypeInfo),
}

#[derive(Clone, Copy)]
pub struct State<'p> {
    /// Those beyond the end are `top`.
    pub locals: &'p [Type],
    pub stack: &'p [Type],
    pub this_uninit: bool,
    /// How many times the verifier came to the instruction.
    pub visits: usize,
}

#[derive(Default)]
struct Entry {
    locals: Range<usize>,
    stack: Range<usize>,
    this_uninit: bool,
    visits: usize,
}

#[derive(Default)]
pub struct Predictions {
    /// By method and offset.
    entries: FxHashMap<(usize, u32), Entry>,
    types: Vec<Type>,
    /// As `Class` constants would hold them.
    names: Vec<Vec<u8>>,
}

impl Predictions {
    pub(crate) fn record<'n>(&mut self, prediction: Prediction<impl Iterator<Item = Predicted<'n>>>) {
        let Prediction { method, offset, locals, stack, this_uninit } = prediction;
        let (locals, stack) = (self.keep(locals), self.keep(stack));
        let entry = self.entries.entry((method, offset)).or_default();
        *entry = Entry { locals, stack, this_uninit, visits: entry.visits + 1 };
    }

    fn keep<'n>(&mut self, types: impl Iterator<Item = Predicted<'n>>) -> Range<usize> {
        let start = self.types.len();
        for predicted in types {
            let kept = match predicted {
                Predicted::Named { element, dimensions } => Type::Named(self.number(element, dimensions)),
                Predicted::ReturnAddress(subroutine) => Type::ReturnAddress(subroutine),
                Predicted::Plain(plain) => Type::Plain(plain),
            };
            self.types.push(kept);
        }
        start..self.types.len()
    }

    fn number(&mut self, element: FieldType, dimensions: usize) -> usize {
        let is_it = |known: FieldType| known.dimensions() == dimensions && known.element() == element;
        (0..self.names.len()).find(|&number| is_it(self.named(number))).unwrap_or_else(|| {
            self.names.push(match element {
                FieldType::Class(name) if dimensions == 0 => name.to_vec(),
                _ => [b"[".repeat(dimensions), element.descriptor()].concat(),
            });
            self.names.len() - 1
        })
    }

    pub fn named(&self, number: usize) -> FieldType<'_> {
        FieldType::of_class_name(&self.names[number])
    }

    /// None if the verifier never came to that instruction.
    pub fn at(&self, method: usize, offset: u32) -> Option<State<'_>> {
        self.entries.get(&(method, offset)).map(|entry| self.state(entry))
    }

    /// Every state with its method and offset, in no order.
    pub fn all(&self) -> impl Iterator<Item = ((usize, u32), State<'_>)> {
        self.entries.iter().map(|(&place, entry)| (place, self.state(entry)))
    }

    fn state(&self, Entry { locals, stack, this_uninit, visits }: &Entry) -> State<'_> {
        let (locals, stack) = (&self.types[locals.clone()], &self.types[stack.clone()]);
        State { locals, stack, this_uninit: *this_uninit, visits: *visits }
    }

    /// The type as the text format spells it in a frame, without the operand of an uninitialized type.
    pub fn spell(&self, held: Type) -> String {
        match held {
            Type::Named(number) => String::from_utf8_lossy(&self.names[number]).into(),
            Type::ReturnAddress(_) => "returnAddress".into(),
            Type::Plain(TypeInfo::Integer) => "int".into(),
            Type::Plain(TypeInfo::UninitializedThis) => "uninitializedThis".into(),
            Type::Plain(TypeInfo::Uninitialized(_)) => "uninitialized".into(),
            Type::Plain(plain) => format!("{plain:?}").to_lowercase(),
        }
    }
}
