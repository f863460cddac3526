//! A stand-in for the rest of a JVM.

use refjvm::spec::ch4_class_file::{AccessFlags, Environment};
use refjvm::spec::{Referee, Rule};

/// A world in which every class but `Missing` loads, and extends `Object`.
pub struct Flat {
    pub enforces: bool,
    pub work_limit: u64,
}

impl Referee for Flat {
    fn enforces(&mut self, _: &'static Rule, _: u16, _: u16) -> bool {
        self.enforces
    }

    fn checks_compiler_rules(&self) -> bool {
        true
    }
}

impl Environment for Flat {
    /// The length of its name; 0 for `Object`.
    type Class = usize;
    type Error = ();

    fn current_class(&self) -> usize {
        usize::MAX
    }

    fn load(&mut self, name: &[u8]) -> Result<usize, ()> {
        if name == b"Missing" {
            return Err(());
        }
        Ok(if name == self.name(0) { 0 } else { name.len() })
    }

    fn name(&self, class: usize) -> &[u8] {
        if class == 0 { b"java/lang/Object" } else { b"Other" }
    }

    fn is_interface(&self, class: usize) -> bool {
        class == "java/lang/Runnable".len()
    }

    fn superclass(&self, class: usize) -> Option<usize> {
        (class != 0).then_some(0)
    }

    fn member_flags(&self, _: usize, name: &[u8], _: &[u8]) -> Option<AccessFlags> {
        (name == b"clone").then_some(AccessFlags::PROTECTED)
    }

    fn in_current_package(&self, _: usize) -> bool {
        false
    }

    fn work_limit(&self) -> u64 {
        self.work_limit
    }

    fn is_bootstrap(&self, _: usize) -> bool {
        true
    }
}
