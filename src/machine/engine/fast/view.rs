//! The machine as a handler shows it to an instruction: pops and the push are the operation's slots.

use refjvm_spec::ch2_structure::{Abrupt, Completion, Computational, Detail, Enforcer, Reference};
use refjvm_spec::ch5_linking::Class;
use refjvm_spec::ch6_instructions::{Machine, Operands};
use refjvm_spec::{Referee, Rule};

use super::cpu::{Cpu, Handler, INTERPRET, Step, handler};
use crate::machine::Vm;

/// Where an operation finds its operands. It is 0 if all are in their slots, or `n` if the `n`th is in the
/// accumulator too, plus [`IMMEDIATE`] if the last is a constant in the operation.
pub type Mode = u16;
pub const IMMEDIATE: Mode = 4;

pub(super) struct View<'a, 'b, const MODE: Mode> {
    pub cpu: &'a mut Cpu<'b>,
    count: usize,
    unpopped: usize,
    /// Whether an answer about subtyping was not at hand.
    is_unanswered: bool,
}

impl<'a, 'b, const MODE: Mode> View<'a, 'b, MODE> {
    #[inline(always)]
    pub fn new(cpu: &'a mut Cpu<'b>, count: usize) -> Self {
        View { cpu, count, unpopped: count, is_unanswered: false }
    }

    /// Moves on if the instruction completed.
    #[inline(always)]
    pub fn finish(&mut self, completion: Completion) -> Result<(), Handler> {
        match completion {
            _ if self.is_unanswered => Err(handler::<AnswerSubtyping>),
            Ok(()) => self.cpu.advance(),
            Err(_) => Err(INTERPRET),
        }
    }
}

/// Puts the missing answer at hand, and stays at the operation.
struct AnswerSubtyping;

impl Step for AnswerSubtyping {
    #[inline(always)]
    fn run(cpu: &mut Cpu) -> Result<(), Handler> {
        let (class, target) = cpu.vm.answers.unanswered;
        cpu.vm.conforms(class, Class(target));
        Ok(())
    }
}

impl<const MODE: Mode> Operands for View<'_, '_, MODE> {
    #[inline(always)]
    fn pop<T: Computational>(&mut self) -> T {
        self.unpopped -= 1;
        T::from_slot(if MODE & IMMEDIATE != 0 && self.unpopped + 1 == self.count {
            self.cpu.op().wide
        } else if usize::from(MODE & !IMMEDIATE) == self.unpopped + 1 {
            self.cpu.accumulator
        } else {
            self.cpu.get(self.cpu.op().operands[self.unpopped])
        })
    }

    #[inline(always)]
    fn push<T: Computational>(&mut self, value: T) {
        if !self.is_unanswered {
            self.cpu.set_result(value.to_slot());
        }
    }
}

impl<const MODE: Mode> Referee for View<'_, '_, MODE> {}

impl<const MODE: Mode> Enforcer for View<'_, '_, MODE> {
    /// The instruction will be interpreted, and throws then.
    #[inline(always)]
    fn raise_from(&mut self, _: &'static Rule, _: Detail<'_>, _: Reference) -> Abrupt {
        Abrupt::Halt
    }
}

impl<const MODE: Mode> Machine for View<'_, '_, MODE> {
    type Vm = Vm;

    #[inline(always)]
    fn vm(&mut self) -> &mut Vm {
        self.cpu.vm
    }

    #[inline(always)]
    fn conforms(&mut self, class: Class, target: Class) -> bool {
        let answer = self.cpu.vm.answers.recent_subtyping(class, target);
        self.is_unanswered = answer.is_none();
        answer.unwrap_or(false)
    }
}

/// The handler for `$mode` of an operation with `$count` operands, made for each of the listed modes. Without its
/// own, an operand in the accumulator is read from its slot.
macro_rules! handler_for {
    ($mode:expr, [$($modes:literal),*], $count:literal, |$view:ident| $body:expr) => {{
        use $crate::machine::engine::fast::cpu::{Cpu, Handler, Step, handler};
        use $crate::machine::engine::fast::view::{Mode, View};
        struct Operation<const MODE: Mode>;
        impl<const MODE: Mode> Step for Operation<MODE> {
            #[inline(always)]
            fn run(cpu: &mut Cpu) -> Result<(), Handler> {
                let $view = &mut View::<MODE>::new(cpu, $count);
                $body
            }
        }
        let modes: &[(Mode, Handler)] = &[$(($modes, handler::<Operation<$modes>>)),*];
        modes.iter().find(|&&(mode, _)| mode == $mode).map_or(handler::<Operation<0>> as Handler, |&(_, found)| found)
    }};
}
pub(super) use handler_for;

/// As [`handler_for`], for an instruction that goes on to the next unless it completes abruptly.
macro_rules! fallible {
    ($mode:expr, $modes:tt, $count:literal, |$view:ident| $body:expr) => {
        $crate::machine::engine::fast::view::handler_for!($mode, $modes, $count, |$view| {
            let completion = $body;
            $view.finish(completion)
        })
    };
}
pub(super) use fallible;

/// As [`handler_for`], for an instruction that always goes on to the next.
macro_rules! infallible {
    ($mode:expr, $modes:tt, $count:literal, |$view:ident| $body:expr) => {
        $crate::machine::engine::fast::view::handler_for!($mode, $modes, $count, |$view| {
            $body;
            $view.cpu.advance()
        })
    };
}
pub(super) use infallible;
