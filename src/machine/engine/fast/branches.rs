//! The handlers of jumps, and the sequences ending in a conditional branch that are run with one dispatch.

use std::marker::PhantomData;

use refjvm_spec::ch6_instructions::{Operands, arithmetic, control};
use refjvm_spec::ch7_opcodes::Opcode;
use refjvm_spec::with_plain_instructions;

use super::cpu::{Cpu, Handler, Step, handler};
use super::view::{IMMEDIATE, Mode, View, handler_for};

trait Condition {
    const OPERANDS: usize;
    fn holds(m: &mut impl Operands) -> bool;
}

struct Branch<C, const MODE: Mode, const BACKWARD: bool>(PhantomData<C>);

impl<C: Condition, const MODE: Mode, const BACKWARD: bool> Step for Branch<C, MODE, BACKWARD> {
    #[inline(always)]
    fn run(cpu: &mut Cpu) -> Result<(), Handler> {
        if C::holds(&mut View::<MODE>::new(cpu, C::OPERANDS)) {
            // Keeps this a branch for the processor to predict, not a choice of address that it must wait for.
            std::hint::black_box(());
            cpu.jump(cpu.op().narrow as i32, BACKWARD)
        } else {
            cpu.advance()
        }
    }
}

struct Goto<const BACKWARD: bool>;

impl<const BACKWARD: bool> Step for Goto<BACKWARD> {
    #[inline(always)]
    fn run(cpu: &mut Cpu) -> Result<(), Handler> {
        cpu.jump(cpu.op().narrow as i32, BACKWARD)
    }
}

macro_rules! computations {
    ($($name:ident $function:ident $mode:expr,)*) => {$(
        struct $name;

        impl Step for $name {
            #[inline(always)]
            fn run(cpu: &mut Cpu) -> Result<(), Handler> {
                arithmetic::$function(&mut View::<{ $mode }>::new(cpu, 2));
                cpu.advance()
            }
        }
    )*};
}

computations! {
    Increment iadd IMMEDIATE,
    CompareLongs lcmp 0,
    CompareLongWithConstant lcmp IMMEDIATE,
}

/// What may come before a branch and share its dispatch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lead {
    Nothing,
    /// The `goto` that ends a loop.
    Loop,
    /// An `iinc`, and that `goto`.
    CountedLoop,
    LongComparison,
    LongComparisonWithConstant,
}

/// A conditional branch.
#[derive(Clone, Copy)]
pub struct Test {
    pub operands: usize,
    /// The handler for a mode and a direction, if there is one for the lead.
    pub handler: fn(Mode, bool, Lead) -> Option<Handler>,
}

fn choose<C: Condition>(mode: Mode, is_backward: bool, lead: Lead) -> Option<Handler> {
    macro_rules! forward {
        ($mode:literal $(after $lead:ty)?) => { handler::<forward!(@step Branch<C, $mode, false> $(, $lead)?)> };
        (@step $branch:ty) => { $branch };
        (@step $branch:ty, $lead:ty) => { ($lead, $branch) };
    }
    Some(match (lead, is_backward, mode) {
        (Lead::Nothing, true, 4 | 5) => handler::<Branch<C, 4, true>>,
        (Lead::Nothing, true, _) => handler::<Branch<C, 0, true>>,
        (Lead::Nothing, false, 1) => forward!(1),
        (Lead::Nothing, false, 2) => forward!(2),
        (Lead::Nothing, false, 4) => forward!(4),
        (Lead::Nothing, false, 5) => forward!(5),
        (Lead::Nothing, false, _) => forward!(0),
        (Lead::Loop, false, 0) => forward!(0 after Goto<true>),
        (Lead::Loop, false, 4) => forward!(4 after Goto<true>),
        (Lead::CountedLoop, false, 0) => forward!(0 after (Increment, Goto<true>)),
        (Lead::CountedLoop, false, 4) => forward!(4 after (Increment, Goto<true>)),
        (Lead::LongComparison, false, 1) => forward!(1 after CompareLongs),
        (Lead::LongComparisonWithConstant, false, 1) => forward!(1 after CompareLongWithConstant),
        _ => return None,
    })
}

pub fn test(opcode: Opcode) -> Option<Test> {
    macro_rules! test {
        ($operands:literal $function:ident) => {{
            struct Local;
            impl Condition for Local {
                const OPERANDS: usize = $operands;
                #[inline(always)]
                fn holds(m: &mut impl Operands) -> bool {
                    control::$function(m)
                }
            }
            Some(Test { operands: $operands, handler: choose::<Local> })
        }};
    }
    macro_rules! table {
        (unary: $($_a:ident $_b:ident::$_c:ident $_d:ident),*; binary: $($_e:ident $_f:ident $_g:ident),*;
            dividing: $($_h:ident $_i:ident $_j:ident),*; array_loads: $($_k:ident $_l:ty),*;
            array_stores: $($_m:ident $_n:ty),*;
            unary_branches: $($unary:ident $unary_fn:ident),*;
            binary_branches: $($binary:ident $binary_fn:ident),*;) => {
            match opcode {
                $(Opcode::$unary => test!(1 $unary_fn),)*
                $(Opcode::$binary => test!(2 $binary_fn),)*
                _ => None,
            }
        };
    }
    with_plain_instructions!(table)
}

pub fn goto(is_backward: bool) -> Handler {
    if is_backward { handler::<Goto<true>> } else { handler::<Goto<false>> }
}

/// An `iinc` and the `goto` that ends its loop.
pub fn counted_goto() -> Handler {
    handler::<(Increment, Goto<true>)>
}

pub fn switch(opcode: Opcode, mode: Mode) -> Handler {
    #[inline(always)]
    fn take(cpu: &mut Cpu, target: i32) -> Result<(), Handler> {
        cpu.jump(target & !1, target & 1 != 0)
    }
    match opcode {
        Opcode::Tableswitch => handler_for!(mode, [1], 1, |m| {
            let table = m.cpu.switch();
            let case = |key: i32| table.targets.get(key.wrapping_sub(table.low) as u32 as usize).copied();
            let target = control::switch(m, table.default, case);
            take(m.cpu, target)
        }),
        _ => handler_for!(mode, [1], 1, |m| {
            let table = m.cpu.switch();
            let case = |key: i32| table.targets.get(find(&table.keys, key)?).copied();
            let target = control::switch(m, table.default, case);
            take(m.cpu, target)
        }),
    }
}

#[inline(never)]
fn find(keys: &[i32], key: i32) -> Option<usize> {
    if keys.len() <= 8 { keys.iter().position(|&found| found == key) } else { keys.binary_search(&key).ok() }
}
