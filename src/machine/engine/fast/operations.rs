//! The handlers of the instructions that neither jump nor call.

use refjvm_spec::ch2_structure::monitors::{self, Entry};
use refjvm_spec::ch2_structure::{Computational, Kind, Reference, Stored, Type};
use refjvm_spec::ch5_linking::Class;
use refjvm_spec::ch6_instructions::{Operands, arrays, fields, objects};
use refjvm_spec::ch7_opcodes::Opcode;
use refjvm_spec::{with_plain_instructions, with_stored_type};

use super::conversions;
use super::cpu::{Cpu, Handler, INTERPRET, Step};
use super::view::{Mode, fallible, handler_for, infallible};
use crate::machine::heap::StaticPlace;

/// The arithmetic instructions, of which two have optimized equivalents.
mod arithmetic {
    pub use refjvm_spec::ch6_instructions::arithmetic::*;

    pub use crate::machine::engine::fast::remainder::{drem, frem};
}

/// An instruction that needs no linking.
#[derive(Clone, Copy)]
pub struct Plain {
    pub operands: usize,
    pub result: Option<Kind>,
    /// Whether a last operand that is a constant other than zero, or any constant, may be [`super::view::IMMEDIATE`].
    pub immediate: Option<Constants>,
    pub handler: fn(Mode) -> Handler,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Constants {
    Any,
    NotZero,
}

pub fn plain(opcode: Opcode) -> Option<Plain> {
    let of = |operands, result, immediate, handler| Some(Plain { operands, result, immediate, handler });
    macro_rules! table {
        (unary: $($unary:ident $module:ident::$unary_fn:ident $unary_kind:ident),*;
            binary: $($binary:ident $binary_fn:ident $binary_kind:ident),*;
            dividing: $($dividing:ident $dividing_fn:ident $dividing_kind:ident),*;
            array_loads: $($load:ident $loaded:ty),*;
            array_stores: $($store:ident $stored:ty),*;
            unary_branches: $($branches:tt)*) => {
            match opcode {
                $(Opcode::$unary => of(1, Some(Kind::$unary_kind), None, |mode| {
                    infallible!(mode, [1], 1, |m| $module::$unary_fn(m))
                }),)*
                $(Opcode::$binary => of(2, Some(Kind::$binary_kind), Some(Constants::Any), |mode| {
                    infallible!(mode, [1, 2, 4, 5], 2, |m| arithmetic::$binary_fn(m))
                }),)*
                $(Opcode::$dividing => of(2, Some(Kind::$dividing_kind), Some(Constants::NotZero), |mode| {
                    fallible!(mode, [1, 4, 5], 2, |m| arithmetic::$dividing_fn(m))
                }),)*
                $(Opcode::$load => of(2, Some(<$loaded>::TYPE.kind()), None, |mode| {
                    fallible!(mode, [1, 2], 2, |m| arrays::array_load::<$loaded>(m))
                }),)*
                $(Opcode::$store => of(3, None, None, |mode| {
                    fallible!(mode, [3], 3, |m| arrays::array_store::<$stored>(m))
                }),)*
                Opcode::Aastore => of(3, None, None, |mode| fallible!(mode, [3], 3, |m| arrays::aastore(m))),
                Opcode::Bastore => of(3, None, None, |mode| fallible!(mode, [3], 3, |m| arrays::bastore(m))),
                Opcode::Arraylength => {
                    of(1, Some(Kind::Int), None, |mode| fallible!(mode, [1], 1, |m| arrays::arraylength(m)))
                }
                Opcode::Monitorenter => of(1, None, None, |_| monitor::<true>()),
                Opcode::Monitorexit => of(1, None, None, |_| monitor::<false>()),
                _ => None,
            }
        };
    }
    with_plain_instructions!(table)
}

/// The check for null is made here, and the rest with the full machine, because it may block.
fn monitor<const ENTERS: bool>() -> Handler {
    struct Monitor<const ENTERS: bool>;
    impl<const ENTERS: bool> Step for Monitor<ENTERS> {
        #[inline(always)]
        fn run(cpu: &mut Cpu) -> Result<(), Handler> {
            let object = Reference::from_slot(cpu.get(cpu.op().operands[0])).non_null().ok_or(INTERPRET)?;
            cpu.outside(move |vm| match ENTERS {
                true => monitors::enter(vm, object, Entry::Instruction),
                false => monitors::exit(vm, object, Entry::Instruction),
            })?;
            cpu.advance()
        }
    }
    super::cpu::handler::<Monitor<ENTERS>>
}

/// Copies a slot or a constant.
pub fn copy(mode: Mode) -> Handler {
    infallible!(mode, [1, 4], 1, |m| {
        let bits: i64 = m.pop();
        m.push(bits)
    })
}

pub fn getfield(stored: Type, mode: Mode) -> Handler {
    with_stored_type!(stored, T => fallible!(mode, [1], 1, |m| fields::getfield::<T, _>(m, m.cpu.op().narrow)))
}

pub fn putfield(stored: Type, mode: Mode) -> Handler {
    with_stored_type!(stored, T => fallible!(mode, [2], 2, |m| fields::putfield::<T, _>(m, m.cpu.op().narrow)))
}

#[inline(always)]
fn static_place(cpu: &Cpu) -> StaticPlace {
    StaticPlace { holder: Reference::from_slot(cpu.op().wide), offset: cpu.op().narrow }
}

pub fn getstatic(stored: Type) -> Handler {
    with_stored_type!(stored, T => infallible!(0, [], 0, |m| fields::getstatic::<T, _>(m, static_place(m.cpu))))
}

pub fn putstatic(stored: Type, mode: Mode) -> Handler {
    with_stored_type!(stored, T => infallible!(mode, [1], 1, |m| fields::putstatic::<T, _>(m, static_place(m.cpu))))
}

#[inline(always)]
fn named_class(cpu: &Cpu) -> Class {
    Class(cpu.op().narrow)
}

/// `checkcast` or `instanceof` before its type is resolved, which null does not bring about.
pub fn unresolved_type_test(opcode: Opcode) -> Handler {
    use refjvm_spec::ch2_structure::Abrupt::Halt;
    match opcode {
        Opcode::Checkcast => fallible!(0, [], 1, |m| objects::checkcast(m, |_| Err(Halt))),
        _ => fallible!(0, [], 1, |m| objects::instanceof(m, |_| Err(Halt))),
    }
}

pub fn type_test(opcode: Opcode, mode: Mode) -> Handler {
    match opcode {
        Opcode::Checkcast => fallible!(mode, [1], 1, |m| objects::checkcast(m, |m| Ok(named_class(m.cpu)))),
        _ => fallible!(mode, [1], 1, |m| objects::instanceof(m, |m| Ok(named_class(m.cpu)))),
    }
}

pub fn new() -> Handler {
    handler_for!(0, [], 0, |m| {
        let class = named_class(m.cpu);
        if !m.cpu.vm.heap.has_room(m.cpu.vm.classes[class].instance_size as usize) {
            return Err(INTERPRET);
        }
        let completion = objects::new(m, class);
        m.finish(completion)
    })
}

pub fn newarray() -> Handler {
    /// No run of free memory is longer.
    const MOST_COMPONENTS: u32 = 1 << 16;
    handler_for!(0, [], 1, |m| {
        let (class, count) = (named_class(m.cpu), i32::from_slot(m.cpu.get(m.cpu.op().operands[0])));
        if count as u32 > MOST_COMPONENTS || !m.cpu.vm.heap.has_room(m.cpu.vm.classes[class].array_size(count)) {
            return Err(INTERPRET);
        }
        let completion = arrays::newarray(m, class);
        m.finish(completion)
    })
}
