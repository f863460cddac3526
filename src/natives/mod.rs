//! The JDK's native methods, a file for each class or package. No shared library of the JDK's is loaded.

pub mod census;
pub mod core;
pub mod descriptors;
mod host;
mod intrinsics;
mod lang;
mod registry;
mod shortcuts;

use std::sync::LazyLock;

use refjvm_spec::ch2_structure::{Kind, Reference, Type};
use refjvm_spec::ch5_linking::Declared;

pub use host::signals;
pub use registry::Native;

use crate::machine::heap::Space;
use crate::machine::stack::Stack;
use registry::Registry;

/// What most files of natives import.
mod prelude {
    pub use refjvm_spec::ch2_structure::runtime::Heap;
    pub use refjvm_spec::ch2_structure::{Abrupt, Completion, Reference};

    pub use super::registry::Registry;
    pub(crate) use crate::machine::Vm;
}

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    let mut registry = Registry::default();
    lang::register(&mut registry);
    host::register(&mut registry);
    core::register(&mut registry);
    registry
});

static SHORTCUTS: LazyLock<Registry> = LazyLock::new(|| {
    let mut registry = Registry::default();
    shortcuts::register(&mut registry);
    intrinsics::register(&mut registry);
    registry
});

/// The code for a method that the library class called `class` declares.
pub fn find(class: &[u8], declared: Declared, arguments: &[Kind], result: Option<Type>) -> Option<&'static Native> {
    REGISTRY.find(class, declared, arguments, result)
}

/// Code that is tried before a method of the JDK's runs. It needs no frame, and any abrupt completion only declines.
pub fn find_shortcut(
    class: &[u8],
    declared: Declared,
    arguments: &[Kind],
    result: Option<Type>,
) -> Option<&'static Native> {
    let leaf = || find(class, declared, arguments, result).filter(|native| native.is_leaf);
    SHORTCUTS.find(class, declared, arguments, result).or_else(leaf)
}

/// What natives keep between calls.
#[derive(Default)]
pub struct State {
    pub host: host::State,
    pub continuations: lang::Continuations,
    walks: slab::Slab<lang::Walk>,
    next_thread_id: Option<i64>,
}

impl State {
    /// Returns a copy of the state that booting an isolated run leaves. Nothing is open then.
    pub fn clone_after_boot(&self) -> State {
        State { next_thread_id: self.next_thread_id, ..State::default() }
    }

    pub fn frozen_stack(&self, continuation: Reference) -> Option<&Stack> {
        self.continuations.suspended(continuation)
    }

    /// Drops what belongs to the objects that a collection has not reached.
    pub fn forget_unmarked(&mut self, heap: &Space) {
        self.continuations.forget_unmarked(heap);
    }
}
