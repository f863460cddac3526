//! §4.10.1.4, §4.10.1.7: the type state, and the transitions that instructions are made of.

use super::findings::Suspect;
use super::pool_types::NameKind;
use super::types::Type;
use super::{Environment, Step, Verifier};
use crate::ch4_class_file::{Member, names};
use crate::ch7_opcodes::Opcode;
use crate::rule;

rule!(NO_OVERFLOW, "4.9.2/stack-overflow", VerifyError, "The operand stack never grows beyond max_stack.");
rule!(NO_UNDERFLOW, "4.9.2/stack-underflow", VerifyError, "No instruction pops more than the operand stack holds.");
rule!(
    LOCAL_TYPE,
    "4.10.1.7/local-type",
    VerifyError,
    "A local variable that is read holds a value of the type that the instruction loads."
);
rule!(
    OPERAND_TYPE,
    "4.10.1.9/operand-type",
    VerifyError,
    "Each operand of an instruction is assignable to the type that it needs."
);

/// A local variable or an entry of the operand stack.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub held: Type,
    /// The offset of the instruction that put it here, if that is in the current block.
    pub origin: u16,
    /// Whether a local is listed in [`TypeState::written`].
    pub is_written: bool,
}

impl Slot {
    /// A slot as the block found it.
    #[inline(always)]
    pub const fn given(held: Type) -> Slot {
        Slot { held, origin: u16::MAX, is_written: false }
    }
}

/// The `frame` of the JVMS. A long or double is followed by `top`, on the stack as in the locals.
#[derive(Default)]
pub(super) struct TypeState {
    /// Those beyond the end are `top`.
    pub locals: Vec<Slot>,
    /// The locals that have changed since the verifier last took note of them.
    pub written: Vec<usize>,
    /// Grows whenever the locals or the flag change.
    pub changes: u64,
    /// `flagThisUninit`.
    pub this_uninit: bool,
    /// The first `height` entries are the stack. Popping leaves the rest for a diagnostic to show.
    pub stack: Vec<Slot>,
    pub height: usize,
    pub incoming_height: usize,
    pub max_stack: usize,
    /// Where the current block starts; none while no instruction has a type state.
    pub block_start: Option<u32>,
}

impl TypeState {
    pub fn reset(&mut self, max_stack: u16) {
        self.locals.clear();
        self.written.clear();
        self.changes += 1;
        (self.height, self.incoming_height, self.max_stack, self.block_start) = (0, 0, max_stack.into(), None);
    }

    #[inline(always)]
    pub fn local(&self, index: usize) -> Type {
        self.locals.get(index).map_or(Type::TOP, |slot| slot.held)
    }

    #[inline(always)]
    pub fn operands(&self) -> &[Slot] {
        &self.stack[..self.height]
    }

    /// Puts `slot` on the stack, whatever `max_stack` is. The vector is as long as any method's stack has been.
    #[inline(always)]
    pub fn push(&mut self, slot: Slot) {
        match self.stack.get_mut(self.height) {
            Some(entry) => *entry = slot,
            None => self.stack.push(slot),
        }
        self.height += 1;
    }

    pub fn begin_block(&mut self, offset: u32, stack: &[Type], this_uninit: bool) {
        self.changes += u64::from(this_uninit != self.this_uninit);
        (self.block_start, self.this_uninit, self.height, self.incoming_height) =
            (Some(offset), this_uninit, 0, stack.len());
        stack.iter().for_each(|&held| self.push(Slot::given(held)));
    }

    #[inline(always)]
    fn set_local(&mut self, index: usize, held: Type, origin: u16) {
        if index >= self.locals.len() {
            self.locals.resize(index + 1, Slot::given(Type::TOP));
        }
        let slot = &mut self.locals[index];
        slot.origin = origin;
        if slot.held != held {
            slot.held = held;
            self.changes += 1;
            if !std::mem::replace(&mut slot.is_written, true) {
                self.written.push(index);
            }
        }
    }
}

impl<'c, E: Environment> Verifier<'c, E> {
    /// `methodInitialStackFrame`.
    pub(super) fn initial_type_state(&mut self, method: &Member) -> Step {
        let signature = self.method_type(method.descriptor_index)?;
        self.return_type = signature.result;
        let state = &mut self.state;
        state.this_uninit = self.class.super_class != 0 && self.class.name_and_descriptor(method).0 == names::INIT;
        if self.class.has_receiver(method) {
            state.locals.push(Slot::given(if state.this_uninit { Type::UNINITIALIZED_THIS } else { self.this_type }));
        }
        for &parameter in &self.pool_types.parameters[signature.parameters()] {
            state.locals.push(Slot::given(parameter));
            state.locals.extend((parameter.size() == 2).then_some(Slot::given(Type::TOP)));
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn begin_instruction(&mut self, offset: u32) {
        self.offset = Some(offset);
        self.state.incoming_height = self.state.height;
        self.predict(offset);
    }

    #[inline(always)]
    fn origin(&self) -> u16 {
        self.offset.unwrap_or_default() as u16
    }

    /// `canSafelyPush`.
    #[inline(always)]
    pub(super) fn push(&mut self, pushed: Type) -> Step {
        self.has_room(self.state.height + pushed.size())?;
        let origin = self.origin();
        self.state.push(Slot { origin, ..Slot::given(pushed) });
        if pushed.size() == 2 {
            self.state.push(Slot { origin, ..Slot::given(Type::TOP) });
        }
        Ok(())
    }

    /// `operandStackHasLegalLength`.
    #[inline(always)]
    pub(super) fn has_room(&mut self, height: usize) -> Step {
        if height > self.state.max_stack {
            return self.overflow(height);
        }
        self.environment.observe(NO_OVERFLOW, true);
        Ok(())
    }

    #[cold]
    fn overflow(&mut self, height: usize) -> Step {
        require!(self, NO_OVERFLOW, false, "needs a stack of {height}, and max_stack is {}", self.state.max_stack);
        Ok(())
    }

    /// `popMatchingType`: pops a value assignable to `wanted`, and gives its actual type.
    #[inline(always)]
    pub(super) fn pop(&mut self, wanted: Type) -> Step<Type> {
        if let Some(below) = self.state.height.checked_sub(wanted.size()) {
            let actual = self.state.stack[below].held;
            // The second half of a long or double is `top`, which is assignable to nothing that is asked for.
            if self.is_assignable(actual, wanted)? {
                self.environment.observe(NO_UNDERFLOW, true);
                self.environment.observe(OPERAND_TYPE, true);
                self.state.height = below;
                return Ok(actual);
            }
        }
        self.pop_mismatch(wanted)
    }

    #[cold]
    fn pop_mismatch(&mut self, wanted: Type) -> Step<Type> {
        self.pop_unsuitable(&self.show(wanted))?;
        Ok(if wanted == Type::REFERENCE { Type::NULL } else { wanted })
    }

    /// Pops a value that has been found not to be what the instruction needs.
    #[cold]
    pub(super) fn pop_unsuitable(&mut self, wanted: &str) -> Step {
        let index = demand!(self, NO_UNDERFLOW, self.top_value(), "needs {wanted}, but the stack has run out");
        let found = self.state.stack[index].held;
        self.findings.suspect = Some((found, Suspect::Stack(index)));
        require!(self, OPERAND_TYPE, false, "needs {wanted}; the stack holds {}", self.show(found));
        self.state.height = index;
        Ok(())
    }

    /// The index in the stack of its logical top.
    #[inline]
    pub(super) fn top_value(&self) -> Option<usize> {
        match self.state.operands() {
            [.., first, _] if first.held.size() == 2 => Some(self.state.height - 2),
            _ => self.state.height.checked_sub(1),
        }
    }

    /// Pops a one-word value that passes `test`.
    #[inline(always)]
    pub(super) fn pop_if(&mut self, wanted: &str, test: impl Fn(Type) -> bool) -> Step<Type> {
        match self.state.operands().last() {
            Some(&Slot { held, .. }) if test(held) => {
                self.state.height -= 1;
                Ok(held)
            }
            _ => self.pop_unsuitable(wanted).map(|()| Type::NULL),
        }
    }

    /// `loadIsTypeSafe`, but for the push: the actual type of local `index`.
    #[inline(always)]
    pub(super) fn read_local(&mut self, index: u16, wanted: Type) -> Step<Type> {
        let actual = self.state.local(index.into());
        if actual == wanted || wanted == Type::REFERENCE && actual.is_reference() {
            self.environment.observe(LOCAL_TYPE, true);
            return Ok(actual);
        }
        self.local_mismatch(index, wanted)
    }

    #[cold]
    fn local_mismatch(&mut self, index: u16, wanted: Type) -> Step<Type> {
        let found = self.suspect_local(index.into());
        require!(self, LOCAL_TYPE, false, "needs {} in local {index}, which holds {found}", self.show(wanted));
        Ok(if wanted == Type::REFERENCE { Type::NULL } else { wanted })
    }

    /// Makes local `index` the subject of the next violation, and gives its type in words.
    #[cold]
    pub(super) fn suspect_local(&mut self, index: usize) -> String {
        let found = self.state.local(index);
        self.findings.suspect = Some((found, Suspect::Local(index)));
        if found == Type::TOP { "nothing usable (top)".into() } else { self.show(found) }
    }

    /// `modifyLocalVariable`.
    #[inline]
    pub(super) fn write_local(&mut self, index: u16, stored: Type) {
        let (index, origin) = (usize::from(index), self.origin());
        if index > 0 && self.state.local(index - 1).size() == 2 {
            self.state.set_local(index - 1, Type::TOP, origin);
        }
        self.state.set_local(index, stored, origin);
        if stored.size() == 2 {
            self.state.set_local(index + 1, Type::TOP, origin);
        }
    }

    /// `substitute`, in the locals: gives `new` to each whose type passes `test`.
    #[inline]
    pub(super) fn substitute_locals(&mut self, test: impl Fn(Type) -> bool, new: Type) -> Step {
        self.spend_on_type_state()?;
        let mut from = 0;
        while let Some(skipped) = self.state.locals[from..].iter().position(|slot| test(slot.held)) {
            self.state.set_local(from + skipped, new, self.origin());
            from += skipped + 1;
        }
        Ok(())
    }

    /// `substitute`, on the stack.
    #[inline]
    pub(super) fn substitute_operands(&mut self, test: impl Fn(Type) -> bool, new: Type) {
        let operands = self.state.stack[..self.state.height].iter_mut();
        operands.filter(|slot| test(slot.held)).for_each(|slot| slot.held = new);
    }

    pub(super) fn holds_uninitialized(&mut self) -> Step<bool> {
        self.spend_on_type_state()?;
        Ok(self.state.locals.iter().chain(self.state.operands()).any(|slot| slot.held.is_uninitialized()))
    }

    /// Runs `visit` with the locals of the instruction's `ExceptionStackFrame`. They are the incoming ones, except
    /// that a failed `<init>` leaves its object unusable.
    #[inline(always)]
    pub(super) fn with_exception_locals(
        &mut self,
        opcode: Opcode,
        index: u16,
        visit: impl FnOnce(&mut Self) -> Step,
    ) -> Step {
        if opcode == Opcode::Invokespecial { self.with_receiver_spoiled(index, visit) } else { visit(self) }
    }

    fn with_receiver_spoiled(&mut self, index: u16, visit: impl FnOnce(&mut Self) -> Step) -> Step {
        let mut spoiled = Vec::new();
        let method = self.member(index)?;
        let receiver = self.state.operands().iter().nth_back(method.parameter_slots.into()).map(|slot| slot.held);
        if let Some(object) = receiver.filter(|receiver| method.name == NameKind::Init && receiver.is_uninitialized()) {
            self.spend_on_type_state()?;
            spoiled.extend(self.state.locals.iter().copied().enumerate().filter(|(_, slot)| slot.held == object));
        }
        for &(index, _) in &spoiled {
            self.state.set_local(index, Type::TOP, self.origin());
        }
        let visited = visit(self);
        for (index, slot) in spoiled {
            self.state.set_local(index, slot.held, slot.origin);
        }
        visited
    }
}
