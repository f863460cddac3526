//! What loading, linking and resolution need from their host.

use std::sync::Arc;

use super::events::Event;
use super::{Class, Loader, MethodArea, ParsedClass, linking};
use crate::ch2_structure::{Completion, Detail, Enforcer, Reference, Thread};
use crate::ch4_class_file::Version;
use crate::{ErrorClass, Rule};

/// A host with no heap may number its errors and use those numbers as references.
pub trait Linker: Enforcer + Sized {
    /// A purported representation of a class.
    type Representation;

    fn area(&self) -> &MethodArea;
    fn area_mut(&mut self) -> &mut MethodArea;

    /// §5.3.1: the bootstrap loader's search.
    fn locate(&mut self, name: &[u8]) -> Completion<Option<Self::Representation>>;

    /// §5.3.2: invokes `loadClass` on a user-defined loader. None is a null result.
    fn invoke_load_class(&mut self, loader: Loader, name: &[u8]) -> Completion<Option<Class>>;

    /// §5.3.5 step 2: [`crate::ch4_class_file::parse`], with the first violation thrown.
    fn parse(&mut self, representation: Self::Representation) -> Completion<Arc<ParsedClass>>;

    /// Whether `throwable` is an instance of `class`.
    fn is_error(&self, throwable: Reference, class: ErrorClass) -> bool;

    /// A new throwable like `error`, for a JVM that does not throw the same object twice.
    fn copy_error(&mut self, error: Reference) -> Completion<Reference> {
        Ok(error)
    }

    /// Whether a resolution that failed with `error` fails again (§5.4.3). A host that models a nonconforming JVM may say no.
    fn rethrows(&mut self, _error: Reference) -> bool {
        true
    }

    /// Whether a host that models a nonconforming JVM ignores this one violation of `rule`.
    fn ignores_violation(&mut self, _rule: &'static Rule, _detail: Detail<'_>) -> bool {
        false
    }

    /// Tells a host that follows the procedures of one of their steps.
    #[inline(always)]
    fn trace(&mut self, _event: Event) {}

    /// Tells the host that a class or an array class has been created.
    fn created(&mut self, _class: Class) {}

    /// §5.4.1. A host may skip classes that it knows to be valid.
    fn verify(&mut self, class: Class) -> Completion {
        linking::verify_class_file(self, class)
    }

    /// §5.4.2: creates the static fields, with their default values.
    fn create_static_fields(&mut self, _class: Class) -> Completion {
        Ok(())
    }

    /// Called before each recursive step. It throws `StackOverflowError` when the host's stack is nearly full.
    fn check_depth(&mut self) -> Completion;

    fn current_thread(&self) -> Thread {
        Thread(0)
    }

    /// Waits while another thread may finish deriving a class.
    fn await_derivation(&mut self) -> Completion {
        Ok(())
    }

    /// Whether the class library has asked that access control (§5.4.4) not apply to code in `class`.
    fn is_exempt_from_access_control(&self, _class: Class) -> bool {
        false
    }

    /// Whether the class library made `loader` for classes of that kind, which may then extend any class.
    fn is_reflection_loader(&self, _loader: Loader) -> bool {
        false
    }

    /// [`Enforcer::require`] for a rule that the referee may waive, according to the version of `class`.
    fn require_of(&mut self, class: Class, rule: &'static Rule, held: bool, detail: Detail<'_>) -> Completion {
        self.require_in(self.area()[class].file().version, rule, held, detail)
    }

    /// [`Linker::require_of`] for a class that has not been created yet.
    fn require_in(&mut self, version: Version, rule: &'static Rule, held: bool, detail: Detail<'_>) -> Completion {
        if !held && (!self.enforces(rule, version.major, version.minor) || self.ignores_violation(rule, detail)) {
            self.observe(rule, false);
            return Ok(());
        }
        self.require(rule, held, detail)
    }
}
