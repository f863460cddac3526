//! What an engine gives an instruction to work on.

use crate::ch2_structure::{Completion, Computational, Enforcer, Kind, Reference, Runtime, Value};
use crate::ch5_linking::{Class, Method};

/// The operand stack (§2.6.2), for instructions that compute with values.
pub trait Operands {
    fn pop<T: Computational>(&mut self) -> T;
    fn push<T: Computational>(&mut self, value: T);
}

/// The frame (§2.6), for instructions that only move values. They never look inside one, so an engine may run them
/// ahead of time on stand-ins.
pub trait Frame {
    type Operand: Copy;

    fn constant(&mut self, value: Value) -> Self::Operand;
    fn kind_of(&self, operand: Self::Operand) -> Kind;
    fn pop_operand(&mut self) -> Self::Operand;
    fn push_operand(&mut self, operand: Self::Operand);
    fn local(&mut self, index: u16, kind: Kind) -> Self::Operand;
    /// `kind` is the one that the instruction names; `astore` also stores a return address.
    fn set_local(&mut self, index: u16, kind: Kind, operand: Self::Operand);
}

/// Operands and the run-time data areas.
pub trait Machine: Operands + Enforcer {
    type Vm: Runtime;

    fn vm(&mut self) -> &mut Self::Vm;

    /// The answer of [`is_value_of`](crate::ch5_linking::subtyping::is_value_of), which an engine may remember.
    fn conforms(&mut self, class: Class, target: Class) -> bool;
}

/// A machine at an invoke instruction, whose arguments are on the operand stack.
pub trait Caller: Machine {
    /// What the engine needs to start a method.
    type Target;

    /// The `objectref` beneath the arguments.
    fn receiver(&mut self) -> Reference;

    /// The target that `select` gives. It is the same whenever this instruction meets this class.
    fn target(
        &mut self,
        class: Class,
        select: impl FnOnce(&mut Self::Vm) -> Completion<Method>,
    ) -> Completion<Self::Target>;
}

/// A machine that runs instructions one by one, straight from the class file.
pub trait Interpreter: Caller<Target = Method> + Frame<Operand = Value> {
    fn current_method(&self) -> Method;
}
