//! Deciding from a thread's stack whether a value that arises in the class library can reach the case.

use std::cell::RefCell;

use refjvm_spec::ch2_structure::{Computational, Reference};
use refjvm_spec::ch5_linking::{Linker, Method};
use rustc_hash::FxHashMap;

use super::declarations::SPECIFIED_SCOPES;
use crate::machine::Vm;
use crate::machine::stack::Frame;

/// The hash tables whose order of iteration follows their keys' hashes, each with the field that holds its size.
pub const HASH_TABLES: [(&str, &str); 4] = [
    ("java/util/HashMap", "size"),
    ("java/util/Hashtable", "count"),
    ("java/util/IdentityHashMap", "size"),
    ("java/util/concurrent/ConcurrentHashMap", "baseCount"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameKind {
    /// A method that is not in the class library.
    Case,
    /// A method in `scopes.txt`.
    SpecifiedScope,
    /// A method that invokes another on its caller's behalf: reflection, or a method handle's code.
    Forwarder,
    /// An instance method of a hash table that uses hashes only to locate entries.
    TableAccess,
    /// `Throwable.printStackTrace()`, which writes to `System.err`.
    StackTracePrinter,
    Library,
}

#[derive(Default)]
pub struct FrameClassifier {
    /// Holds only methods of classes that are never unloaded.
    cache: RefCell<FxHashMap<Method, FrameKind>>,
}

/// Returns the frames beneath the current one, the newest first.
pub fn list_callers(vm: &Vm) -> impl Iterator<Item = &Frame> {
    vm.stack.frames.iter().rev().skip(1)
}

/// Returns the bits of the argument of `frame` that starts at the local variable `slot`.
pub fn get_argument(vm: &Vm, frame: &Frame, slot: usize) -> u64 {
    vm.stack.slots[frame.base as usize + slot]
}

pub fn get_reference_argument(vm: &Vm, frame: &Frame, slot: usize) -> Reference {
    Reference::from_slot(get_argument(vm, frame, slot))
}

impl FrameClassifier {
    pub fn classify(&self, vm: &Vm, frame: &Frame) -> FrameKind {
        let method = frame.routine.method;
        if let Some(&kind) = self.cache.borrow().get(&method) {
            return kind;
        }
        if vm.is_exempt_from_access_control(method.class) {
            return FrameKind::Forwarder;
        }
        if !vm.is_library_class(method.class) {
            return FrameKind::Case;
        }
        let (class, declared) = (&vm.area[method.class].name[..], vm.area.method(method));
        if frame.routine.is_hidden
            && (class.starts_with(b"java/lang/invoke/") || class.starts_with(b"jdk/internal/reflect/"))
        {
            return FrameKind::Forwarder;
        }
        let name = declared.name();
        let is_table = HASH_TABLES.iter().any(|(table, _)| table.as_bytes() == class)
            || class == b"java/util/WeakHashMap"
            || class.starts_with(b"java/util/ImmutableCollections$");
        let kind = if SPECIFIED_SCOPES.contains(class, name) {
            FrameKind::SpecifiedScope
        } else if class.starts_with(b"jdk/internal/reflect/") && matches!(name, b"invoke" | b"newInstance") {
            FrameKind::Forwarder
        } else if is_table && !frame.routine.is_static && !matches!(name, b"hashCode" | b"toString") {
            FrameKind::TableAccess
        } else if class == b"java/lang/Throwable" && declared.matches(b"printStackTrace", b"()V") {
            FrameKind::StackTracePrinter
        } else {
            FrameKind::Library
        };
        if vm.classes[method.class].hidden_number.is_none() {
            self.cache.borrow_mut().insert(method, kind);
        }
        kind
    }

    /// If a result of the current method can reach the case, returns the library method that the case invoked.
    /// `is_stderr_redirected` is whether the case has replaced `System.err`.
    pub fn find_entry_method(&self, vm: &Vm, is_stderr_redirected: bool) -> Option<Method> {
        let (mut entry, mut is_forwarded) = (vm.frame().routine.method, false);
        for frame in list_callers(vm) {
            match self.classify(vm, frame) {
                FrameKind::Case => return Some(entry),
                FrameKind::SpecifiedScope if !is_forwarded => return None,
                FrameKind::StackTracePrinter if !is_stderr_redirected => return None,
                FrameKind::Forwarder => is_forwarded = true,
                _ if is_forwarded => {}
                _ => entry = frame.routine.method,
            }
        }
        None
    }

    /// Whether the case invoked the current method itself, or through reflection or a method handle.
    pub fn is_called_by_case(&self, vm: &Vm) -> bool {
        list_callers(vm).next().is_some_and(|caller| match self.classify(vm, caller) {
            FrameKind::Case => true,
            FrameKind::Forwarder => self.find_entry_method(vm, true).is_some(),
            _ => false,
        })
    }
}
