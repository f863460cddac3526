//! An operand stack for single instructions, and operands that are often at an edge.

use quickcheck::{Arbitrary, Gen};
use refjvm_spec::ch2_structure::{Abrupt, Computational, Detail, Enforcer, Reference, Value};
use refjvm_spec::ch6_instructions::Operands;
use refjvm_spec::{ErrorClass, Referee, Rule};

pub struct Stack {
    values: Vec<Value>,
    thrown: Option<ErrorClass>,
}

impl Operands for Stack {
    fn pop<T: Computational>(&mut self) -> T {
        self.values.pop().and_then(Value::get).expect("an operand of the instruction's type")
    }

    fn push<T: Computational>(&mut self, value: T) {
        self.values.push(value.into());
    }
}

impl Referee for Stack {}

impl Enforcer for Stack {
    fn raise_from(&mut self, rule: &'static Rule, _: Detail<'_>, _: Reference) -> Abrupt {
        self.thrown = Some(rule.errors[0]);
        Abrupt::Throw(Reference(1))
    }
}

/// The one value that `instruction` leaves in place of `operands`, or what it throws.
pub fn attempt<T: Computational, R>(
    instruction: impl FnOnce(&mut Stack) -> R,
    operands: &[Value],
) -> Result<T, ErrorClass> {
    let mut stack = Stack { values: operands.to_vec(), thrown: None };
    instruction(&mut stack);
    let result = stack.thrown.map_or_else(|| Ok(stack.pop()), Err);
    assert!(stack.values.is_empty(), "it leaves an operand behind");
    result
}

pub fn result<T: Computational>(instruction: impl FnOnce(&mut Stack), operands: &[Value]) -> T {
    attempt(instruction, operands).unwrap()
}

pub fn is_taken(branch: fn(&mut Stack) -> bool, operands: &[Value]) -> bool {
    result::<i32>(|stack| _ = Some(branch(stack)).map(|is_taken| stack.push(i32::from(is_taken))), operands) == 1
}

/// 64 bits: any, or a small number, or runs of ones give or take one. Those are the edges of integers and floats alike.
#[derive(Clone, Copy, Debug)]
pub struct Bits(pub u64);

impl Arbitrary for Bits {
    fn arbitrary(source: &mut Gen) -> Bits {
        let mut below = |count: u64| u64::arbitrary(source) % count;
        let nudge = below(3).wrapping_sub(1);
        Bits(match below(4) {
            0 => below(u64::MAX),
            1 => below(5).wrapping_sub(2),
            _ => (0..=below(3)).fold(0, |bits, _| bits ^ u64::MAX << below(64)).wrapping_add(nudge),
        })
    }
}
