//! How a run imitates a departure that shows only at run time: the situations in which one may occur, and its effect.

use refjvm_spec::Rule;
use refjvm_spec::ch2_structure::Detail;
use refjvm_spec::ch2_structure::monitors::ENTRIES_ARE_EXITED;
use refjvm_spec::ch4_class_file::{AccessFlags, ClassFile};
use refjvm_spec::ch5_linking::initialization::Initialization;
use refjvm_spec::ch5_linking::method_handles::DirectHandle;
use refjvm_spec::ch5_linking::selection::{self, Selection, Unselected};
use refjvm_spec::ch5_linking::{Class, Method, MethodArea};
use refjvm_spec::ch7_opcodes::Opcode;

/// Returns what HotSpot may do in a situation instead of what the JVMS demands, if the departure's precondition holds.
pub type Imitation = fn(&Situation, &History) -> Option<Deviation>;

pub struct Situation<'a> {
    pub area: &'a MethodArea,
    pub trigger: Trigger,
    pub occasion: Occasion<'a>,
}

/// What the current frame is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// An instruction of the class `current`, which the bootstrap loader did not define. `index` is its constant.
    Instruction {
        current: Class,
        opcode: Opcode,
        index: u16,
    },
    /// The bytecode behavior of a method handle.
    Handle(DirectHandle),
    Library,
}

/// A step of the JVMS at which HotSpot may depart from it.
#[derive(Clone, Copy)]
pub enum Occasion<'a> {
    /// A class file violates a rule of format.
    FormatViolation(&'static Rule, &'a ClassFile<'a>),
    /// A rule of chapter 5 or 6 is violated, and the run could go on regardless.
    Violation(&'static Rule, Detail<'a>),
    /// The error of a rule is about to be thrown.
    Error(&'static Rule, Detail<'a>),
    /// A resolution that has failed is about to fail again.
    Rethrow {
        is_linkage_error: bool,
    },
    Preparation(Class),
    /// A class initialization method is about to run.
    Initializer(Method),
    /// A selection that started at `class` has ended.
    Selection {
        class: Class,
        resolved: Method,
        selection: Selection,
    },
    HandleResolution(DirectHandle),
    HandleInvocation,
    /// The current frame is about to be searched for an exception handler.
    HandlerSearch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deviation {
    /// The step has no effect.
    Skip,
    /// An instance of the class with this internal name is thrown.
    Throw(&'static str),
    /// Selection has this outcome.
    Select(Selection),
    /// The selection of `invokespecial` is made now, and its failure is thrown.
    SelectFirst,
    /// The JVM crashes, and its report has this text.
    Crash(&'static str),
}

/// What some preconditions need to know of a run's earlier situations.
#[derive(Default)]
pub struct History {
    /// The handles that were invoked while the class of their member was being initialized.
    pub(super) handles_used_in_initializer: Vec<DirectHandle>,
    /// For each instruction that has resolved a private method, the method that it selected.
    pub(super) private_selections: Vec<(Trigger, Method)>,
    /// Whether the latest error was that of a return instruction which broke structured locking.
    pub(super) has_unbalanced_return: bool,
}

impl History {
    pub fn record(&mut self, &Situation { area, trigger, occasion }: &Situation) {
        match (occasion, trigger) {
            (Occasion::HandleInvocation, Trigger::Handle(handle)) => {
                let state = area[handle.target.get_declaring_class()].initialization;
                if matches!(state, Initialization::InProgress(_)) && !self.handles_used_in_initializer.contains(&handle)
                {
                    self.handles_used_in_initializer.push(handle);
                }
            }
            (Occasion::Selection { resolved, selection: Ok(selected), .. }, Trigger::Instruction { .. })
                if area.method(resolved).is(AccessFlags::PRIVATE)
                    && !self.private_selections.contains(&(trigger, selected)) =>
            {
                self.private_selections.push((trigger, selected));
            }
            (Occasion::Error(rule, _), _) => {
                self.has_unbalanced_return = rule == ENTRIES_ARE_EXITED;
            }
            (Occasion::HandlerSearch, _) => self.has_unbalanced_return = false,
            _ => {}
        }
    }
}

impl<'a> Situation<'a> {
    /// The selection that has just been made.
    pub(super) fn get_call(&self) -> Option<Call<'a>> {
        let Occasion::Selection { class, resolved, selection } = self.occasion else { return None };
        Some(Call { area: self.area, class, resolved, selection })
    }

    /// The instruction that is being executed, or the one that the invoked handle behaves as.
    pub(super) fn get_opcode(&self) -> Option<Opcode> {
        use refjvm_spec::ch4_class_file::ReferenceKind::*;
        match self.trigger {
            Trigger::Instruction { opcode, .. } => Some(opcode),
            Trigger::Handle(DirectHandle { kind: InvokeVirtual, .. }) => Some(Opcode::Invokevirtual),
            Trigger::Handle(DirectHandle { kind: InvokeSpecial, .. }) => Some(Opcode::Invokespecial),
            Trigger::Handle(DirectHandle { kind: InvokeInterface, .. }) => Some(Opcode::Invokeinterface),
            Trigger::Handle(_) | Trigger::Library => None,
        }
    }

    /// The handle that is being invoked.
    pub(super) fn get_invoked_handle(&self) -> Option<DirectHandle> {
        if let Trigger::Handle(handle) = self.trigger { Some(handle) } else { None }
    }

    /// The detail of a violation of `rule` that could be ignored.
    pub(super) fn get_violation(&self, rule: &Rule) -> Option<Detail<'a>> {
        match self.occasion {
            Occasion::Violation(violated, detail) if violated == rule => Some(detail),
            _ => None,
        }
    }

    /// The detail of the error of `rule` that is about to be thrown.
    pub(super) fn get_error(&self, rule: &Rule) -> Option<Detail<'a>> {
        match self.occasion {
            Occasion::Error(violated, detail) if violated == rule => Some(detail),
            _ => None,
        }
    }
}

/// A resolved method, and what the JVMS selects for it with respect to `class`.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub area: &'a MethodArea,
    pub class: Class,
    pub resolved: Method,
    pub selection: Selection,
}

impl<'a> Call<'a> {
    /// The methods of the class and its superclasses that have the resolved method's name and descriptor.
    pub(super) fn namesakes(self) -> impl Iterator<Item = Method> {
        let resolved = self.area.method(self.resolved);
        let declared = move |class| self.area.declared_method(class, resolved.name(), resolved.descriptor());
        self.area.class_chain(self.class).filter_map(declared)
    }

    /// Whether one of those is private or static, and so takes no part in selection.
    pub(super) fn passes_over_a_namesake(self) -> bool {
        self.namesakes().any(|method| self.area.method(method).is(AccessFlags::PRIVATE | AccessFlags::STATIC))
    }

    pub(super) fn selects_a_default(self) -> bool {
        self.selection.is_ok_and(|method| self.area[method.class].is_interface())
    }

    /// Whether the selection gives `AbstractMethodError`.
    pub(super) fn selects_no_body(self) -> bool {
        let is_abstract = |method| self.area.method(method).is(AccessFlags::ABSTRACT);
        self.selection.map_or_else(|why| why == Unselected::Missing, is_abstract)
    }

    pub(super) fn has_conflict(self) -> bool {
        self.selection == Err(Unselected::Ambiguous)
    }

    pub(super) fn superclass_has_conflict(self) -> bool {
        let resolved = self.area.method(self.resolved);
        let default_of = |class| selection::select_default(self.area, class, resolved.name(), resolved.descriptor());
        self.area.class_chain(self.class).skip(1).any(|class| default_of(class) == Err(Unselected::Ambiguous))
    }
}
