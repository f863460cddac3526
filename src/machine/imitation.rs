//! Imitating a known departure: where the machine asks whether to leave the JVMS, and how it then does.

use refjvm_spec::ch2_structure::{Abrupt, Completion, Detail, Enforcer, Reference};
use refjvm_spec::ch4_class_file::{AccessFlags, ClassFile, Violation};
use refjvm_spec::ch5_linking::constant_pool::{Resolved, Site};
use refjvm_spec::ch5_linking::dynamic::{Bootstrap, CONSTANT_TAKES_LOOKUP};
use refjvm_spec::ch5_linking::method_handles::{DirectHandle, Target};
use refjvm_spec::ch5_linking::{Class, Loader};
use refjvm_spec::ch6_instructions::invocation::{self, Linked};
use refjvm_spec::{Rule, ch7_opcodes};

use super::routine::Body;
use super::{Event, Vm};
use crate::departures::{Deviation, Occasion, Situation, Trigger};

/// Decides whether a run departs from the JVMS in a situation, and how.
pub type Imitator = Box<dyn FnMut(&Situation) -> Option<Deviation>>;

impl Vm {
    /// Asks the imitator, if there is one, what happens on `occasion`.
    #[inline]
    pub(crate) fn find_deviation(&mut self, occasion: Occasion) -> Option<Deviation> {
        self.options.imitator.as_ref()?;
        self.tell_witness(Event::Consulting);
        let situation = Situation { area: &self.area, trigger: self.get_trigger(), occasion };
        self.options.imitator.as_mut()?(&situation)
    }

    /// Whether the imitator has the machine skip what the JVMS demands on `occasion`.
    #[inline]
    pub(crate) fn skips(&mut self, occasion: Occasion) -> bool {
        self.find_deviation(occasion) == Some(Deviation::Skip)
    }

    /// What the current frame is doing.
    pub(crate) fn get_trigger(&self) -> Trigger {
        let Some(frame) = self.stack.frames.last() else { return Trigger::Library };
        let current = frame.routine.method.class;
        match (&frame.routine.body, frame.bytecode_offset()) {
            (Body::Bytecode { code, .. }, Some(offset)) if self.area[current].loader != Loader::BOOTSTRAP => {
                ch7_opcodes::decode(code, offset).map_or(Trigger::Library, |instruction| Trigger::Instruction {
                    current,
                    opcode: instruction.opcode,
                    index: instruction.index,
                })
            }
            (Body::Native(_), _) => self.library.invoked_handle.map_or(Trigger::Library, Trigger::Handle),
            _ => Trigger::Library,
        }
    }

    /// What is thrown in place of the error of `rule`, if anything.
    pub(super) fn imitate_error(&mut self, rule: &'static Rule, detail: Detail) -> Option<Abrupt> {
        self.options.imitator.as_ref()?;
        let trigger = self.get_trigger();
        match (self.find_deviation(Occasion::Error(rule, detail))?, trigger) {
            (Deviation::Throw(class), _) => Some(self.throw_bare(class)),
            (Deviation::SelectFirst, Trigger::Instruction { current, index, .. }) => {
                let linked = self.find_linked(current, index)?;
                let is_native = |method| self.area.method(method).is(AccessFlags::NATIVE);
                let binds = invocation::lookup_special(&self.area, current, linked).is_ok_and(is_native);
                invocation::select_special(self, current, linked).err().filter(|_| !binds)
            }
            _ => None,
        }
    }

    /// The method that the reference at `index` in `current` has been resolved to.
    fn find_linked(&self, current: Class, index: u16) -> Option<Linked> {
        let record = &self.area[current];
        let get_outcome = |index| record.constant_pool.get(&Site::Entry(index)).copied();
        match (get_outcome(record.file().constant_pool.member_ref(index)?.class_index)?, get_outcome(index)?) {
            (Resolved::Class(named), Resolved::Method(resolved)) => Some(Linked { named, resolved }),
            _ => None,
        }
    }

    /// Called when the JVMS has resolved `handle`.
    pub(super) fn imitate_handle_resolution(&mut self, handle: DirectHandle) -> Completion {
        match (self.find_deviation(Occasion::HandleResolution(handle)), handle.target) {
            (Some(Deviation::Throw(class)), _) => Err(self.throw_bare(class)),
            (Some(Deviation::SelectFirst), Target::Method(resolved)) => {
                invocation::select_special(self, handle.caller, Linked { named: handle.named, resolved }).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Makes the check of a constant's bootstrap method that an imitated departure may have skipped in step 1.
    pub(super) fn check_lookup_late(&mut self, bootstrap: &Bootstrap) -> Completion {
        if self.options.imitator.is_none() {
            return Ok(());
        }
        let parameters: Vec<Reference> = self.components(self.get(self.get(bootstrap.handle, "type"), "ptypes"));
        let first = parameters.first().and_then(|&mirror| self.class_of_mirror(mirror));
        let is_lookup = |class| self.area.is_bootstrap_class(class, b"java/lang/invoke/MethodHandles$Lookup");
        self.require(CONSTANT_TAKES_LOOKUP, first.is_some_and(is_lookup), Detail::None)
    }

    /// Removes from `violations` those that an imitated departure ignores, and returns the class file if none is left.
    pub(super) fn imitate_format_check<'b>(
        &mut self,
        bytes: &'b [u8],
        violations: &mut Vec<Violation>,
    ) -> Option<ClassFile<'b>> {
        self.options.imitator.as_ref()?;
        let file = ClassFile::read(bytes).ok()?;
        violations.retain(|violation| !self.skips(Occasion::FormatViolation(violation.rule, &file)));
        violations.is_empty().then_some(file)
    }
}
