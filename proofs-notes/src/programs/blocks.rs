//! The blocks of a method, and the jumps, handlers and subroutine calls between them.

use refjvm::conformance::builder::{CodeBuilder, Label};
use refjvm::spec::ch7_opcodes::Opcode::*;

use super::statements::{LOCALS, Writer};
use super::values::{Guess, ORDINARY};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Plain,
    Handler,
    Subroutine,
}

struct Block {
    role: Role,
    label: Label,
    /// What the first path to it had in its variables and on its stack.
    incoming: Option<([Guess; LOCALS], Vec<Guess>)>,
}

impl Writer<'_, '_> {
    pub fn method(mut self, may_have_subroutines: bool) -> CodeBuilder {
        let roles = [Role::Plain, Role::Plain, Role::Handler, Role::Subroutine, Role::Subroutine];
        let roles = &roles[..if may_have_subroutines { 5 } else { 3 }];
        let mut blocks: Vec<Block> = (0..=self.below(5))
            .map(|number| {
                let role = if number == 0 { Role::Plain } else { roles[self.below(roles.len())] };
                Block { role, label: self.code.label(), incoming: None }
            })
            .collect();
        for index in 1..=self.below(4) {
            let wanted = self.any_type();
            self.produce(wanted);
            self.store(index);
        }
        for number in 0..blocks.len() {
            self.begin(&mut blocks[number]);
            for _ in 0..self.below(8) {
                if self.one_in(3) { self.side_exit(&mut blocks) } else { self.statement() }
            }
            self.end(&mut blocks, number);
        }
        self.code
    }

    fn begin(&mut self, block: &mut Block) {
        self.code.bind(block.label);
        (self.locals, self.stack) = block.incoming.get_or_insert((self.locals, Vec::new())).clone();
        match block.role {
            Role::Plain => {}
            Role::Handler => self.stack = vec![Guess::Throwable],
            Role::Subroutine => {
                self.stack.push(Guess::Address);
                let index = LOCALS - 1 - self.below(LOCALS);
                self.store(index);
            }
        }
    }

    /// Makes the stack, and usually the variables, what the block is believed to start with.
    fn prepare_for(&mut self, block: &mut Block) -> Label {
        let (locals, stack) = block.incoming.get_or_insert_with(|| (self.locals, self.stack.clone()));
        if !self.one_in(4) {
            for (index, &wanted) in locals.iter().enumerate() {
                if ORDINARY.contains(&wanted) && !self.locals[index].suits(wanted) {
                    self.produce(wanted);
                    self.store(index);
                }
            }
        }
        let merges =
            |(one, other): &(&Guess, &Guess)| one == other || one.suits(Guess::Object) && other.suits(Guess::Object);
        let kept = self.stack.iter().zip(&*stack).take_while(merges).count();
        (kept..self.stack.len()).for_each(|_| self.discard());
        stack[kept..].iter().for_each(|&wanted| self.produce(wanted));
        block.label
    }

    /// A branch, a call of a subroutine, or statements under a handler.
    fn side_exit(&mut self, blocks: &mut [Block]) {
        let block = &mut blocks[blocks.len() - 1 - self.below(blocks.len())];
        match block.role {
            Role::Plain => {
                let target = self.prepare_for(block);
                self.choose(2);
                self.code.branch(Ifne, target);
            }
            Role::Subroutine => {
                let target = self.prepare_for(block);
                self.code.branch(Jsr, target);
            }
            Role::Handler => {
                block.incoming.get_or_insert((self.locals, Vec::new()));
                let start = self.code.here();
                (0..self.below(4)).for_each(|_| self.statement());
                // It throws on some runs.
                self.code.op(Iconst1);
                self.choose(2);
                self.code.op(Idiv).op(Pop);
                let caught = if self.one_in(3) { self.pool.class("java/lang/ArithmeticException") } else { 0 };
                let end = self.code.here();
                self.code.handler(start, end, block.label, caught);
            }
        }
    }

    fn end(&mut self, blocks: &mut [Block], number: usize) {
        let locals = self.locals;
        let address = self.pick((0..LOCALS).filter(|&index| locals[index] == Guess::Address));
        let other = self.pick((0..blocks.len()).filter(|&other| blocks[other].role == Role::Plain)).unwrap_or(0);
        let next = Some(number + 1).filter(|&next| blocks.get(next).is_some_and(|block| block.role == Role::Plain));
        match (self.below(8), address, next) {
            (0..6, Some(index), _) => {
                let height = blocks[number].incoming.as_ref().map_or(0, |(_, stack)| stack.len());
                (height..self.stack.len()).for_each(|_| self.discard());
                self.code.local(Ret, index as u16);
            }
            (0..4, _, Some(next)) => _ = self.prepare_for(&mut blocks[next]),
            (4, _, Some(next)) => {
                let [default, case] = [next, other].map(|target| self.prepare_for(&mut blocks[target]));
                self.choose(2);
                self.code.tableswitch(1, &[case], default);
            }
            (5 | 6, ..) if other > number || self.one_in(8) => {
                let target = self.prepare_for(&mut blocks[other]);
                self.code.branch(Goto, target);
            }
            (7, ..) => {
                self.produce(Guess::Throwable);
                self.code.op(Athrow);
            }
            _ => {
                if self.locals.contains(&Guess::UnmadeThis) && !self.one_in(8) {
                    self.produce(Guess::UnmadeThis);
                    self.construct();
                }
                (0..self.stack.len()).for_each(|_| self.discard());
                self.code.op(Return);
            }
        }
    }
}
