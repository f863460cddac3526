//! Code that leaves the stack as it was. All of it is reachable, and every loop ends.

use super::{Type, Writer};
use crate::attribution::STACK_FORMS;
use crate::generate::dice::Dice;
use crate::generate::driver::emit;

const CAUGHT: [&str; 7] = [
    "all",
    "java/lang/Throwable",
    "java/lang/RuntimeException",
    "java/lang/ArithmeticException",
    "java/lang/NullPointerException",
    "java/lang/IndexOutOfBoundsException",
    "java/lang/Error",
];

impl Writer<'_, '_> {
    /// One to `most` statements, nested at most `depth` deep.
    pub(super) fn statements(&mut self, depth: usize, most: usize) {
        for _ in 0..self.u.between(1, most) {
            self.out.push('\n');
            match (self.u.below(24), depth.checked_sub(1).filter(|_| self.budget > 0)) {
                (8 | 9, _) => self.assign(),
                (10 | 11, _) => self.shuffle(),
                (12, _) => self.leave(),
                (13, _) => self.odd_one(),
                (14 | 15, Some(depth)) => self.branch(depth),
                (16, Some(depth)) => self.repeat(depth),
                (17, Some(depth)) => self.switch(depth),
                (18..21, Some(depth)) => self.handle(depth),
                (21, Some(depth)) => self.synchronize(depth),
                (22 | 23, Some(depth)) if self.version < 50 && self.is_constructed => self.subroutine(depth),
                _ => {
                    let of = Type::any(self.u);
                    let depth = self.u.between(1, 3);
                    self.value(of, depth);
                    self.op(if of.slots() == 2 { "pop2" } else { "pop" });
                }
            }
            self.budget = self.budget.saturating_sub(1);
        }
    }

    /// Prints a number that no other place prints, to show which way control went.
    fn mark(&mut self) {
        self.labels += 1;
        self.int(self.labels as i32, "ldc");
        self.consume(Type::INT);
    }

    fn block(&mut self, depth: usize) {
        self.mark();
        self.statements(depth, 2);
    }

    fn assign(&mut self) {
        let (slot, of) = self.u.pick(&self.variables);
        if of == Type::INT && self.u.one_in(2) {
            let step = self.u.pick(&[1, -1, 127, -128, 128, -32768]);
            let wide = if slot > 255 || !(-128..128).contains(&step) { "wide " } else { "" };
            self.op(format_args!("{wide}iinc {slot} {step}"));
        } else {
            self.value(of, 2);
            self.access("store", of, slot);
        }
        self.access("load", of, slot);
        self.consume(of);
    }

    fn shuffle(&mut self) {
        let (opcode, taken, left) = self.u.pick(&STACK_FORMS);
        let of_size =
            |slots| if slots == 2 { &[Type::LONG, Type::DOUBLE][..] } else { &[Type::INT, Type::FLOAT, Type::OBJECT] };
        let types: Vec<Type> = taken.iter().map(|&slots| self.u.pick(of_size(slots))).collect();
        types.iter().for_each(|&of| self.value(of, 0));
        self.op(opcode);
        left.iter().rev().for_each(|&at| self.consume(types[at]));
    }

    fn leave(&mut self) {
        let stay = self.label();
        self.jump_if(&stay, 1);
        if self.is_constructed && self.u.one_in(3) {
            self.op("return");
        } else {
            self.value(Type::THROWABLE, 1);
            self.op("athrow");
        }
        self.bind(&stay);
        self.mark();
    }

    fn odd_one(&mut self) {
        match self.u.below(7) {
            6 => {
                // The callee exits a monitor that its caller entered.
                self.support.insert(
                    ".method static unlock(LT;)V\n    aload_0\n    monitorexit\n    return\n.end method\n".into(),
                );
                self.op("new T\n    dup\n    invokespecial T/<init>()V\n    dup\n    monitorenter\n    invokestatic T/unlock(LT;)V");
            }
            0 | 1 => self.op("nop"),
            2 | 3 => {
                self.value(Type::RUNNABLE, 1);
                self.op("invokeinterface java/lang/Runnable/run()V");
            }
            4 => self.op("new T\n    dup\n    invokespecial T/<init>()V\n    monitorexit"),
            _ => self.op("aconst_null\n    monitorenter"),
        }
    }

    fn branch(&mut self, depth: usize) {
        let (otherwise, end) = (self.label(), self.label());
        self.jump_if(&otherwise, 1);
        self.block(depth);
        self.jump(&end);
        self.bind(&otherwise);
        self.block(depth);
        self.bind(&end);
    }

    /// Nothing else knows the counter's slot.
    fn repeat(&mut self, depth: usize) {
        let (start, counter) = (self.label(), self.new_slot(Type::INT));
        self.op("iconst_2");
        self.access("store", Type::INT, counter);
        self.bind(&start);
        self.block(depth);
        self.op(format_args!("{}iinc {counter} -1", if counter > 255 { "wide " } else { "" }));
        self.access("load", Type::INT, counter);
        self.op(format_args!("ifgt {start}"));
    }

    /// The cases fall through or leave.
    fn switch(&mut self, depth: usize) {
        let targets: Vec<String> = (0..self.u.between(1, 3)).map(|_| self.label()).collect();
        let (default, end) = (self.label(), self.label());
        self.value(Type::INT, 1);
        if self.u.one_in(2) {
            let low = self.u.pick(&[0, -1, 3, i32::MIN, i32::MAX - 2]);
            self.op(format_args!("tableswitch {low}"));
            targets.iter().for_each(|target| self.op(format_args!("    {target}")));
        } else {
            self.op("lookupswitch");
            for (keys, target) in [[i32::MIN, -1], [0, 2], [5, i32::MAX]].iter().zip(&targets) {
                let key = self.u.pick(keys);
                self.op(format_args!("    {key}: {target}"));
            }
        }
        self.op(format_args!("    default: {default}"));
        for target in &targets {
            self.bind(target);
            self.block(depth.min(1));
            if !self.u.one_in(3) {
                self.jump(&end);
            }
        }
        self.bind(&default);
        self.mark();
        self.bind(&end);
    }

    fn handle(&mut self, depth: usize) {
        let (start, stop, end) = (self.label(), self.label(), self.label());
        self.bind(&start);
        self.statements(depth, 3);
        self.bind(&stop);
        for _ in 0..self.u.between(1, 2) {
            let (handler, caught) = (self.label(), self.u.pick(&CAUGHT));
            self.jump(&end);
            emit!(self.out, "    .catch {caught} from {start} to {stop} using {handler}\n{handler}:");
            self.consume(Type::THROWABLE);
            self.mark();
        }
        self.bind(&end);
    }

    /// As javac does it, unless the exit or the handler is left out.
    fn synchronize(&mut self, depth: usize) {
        let (start, stop, handler, end) = (self.label(), self.label(), self.label(), self.label());
        let lock = self.new_slot(Type::OWN);
        self.op("new T\n    dup\n    invokespecial T/<init>()V\n    dup");
        self.access("store", Type::OWN, lock);
        self.op("monitorenter");
        self.bind(&start);
        self.block(depth);
        self.bind(&stop);
        if self.u.one_in(12) {
            return;
        }
        self.access("load", Type::OWN, lock);
        self.op("monitorexit");
        self.jump(&end);
        emit!(self.out, "    .catch all from {start} to {stop} using {handler}\n{handler}:");
        self.access("load", Type::OWN, lock);
        self.op("monitorexit\n    athrow");
        self.bind(&end);
    }

    /// Between its calls a slot that it does not touch changes type.
    fn subroutine(&mut self, depth: usize) {
        let (entry, end) = (self.label(), self.label());
        let (address, kept) = (self.new_slot(Type::OBJECT), self.new_slot(Type::LONG));
        for _ in 0..self.u.between(1, 2) {
            let (of, call) = (Type::any(self.u), if self.u.one_in(4) { "jsr_w" } else { "jsr" });
            self.constant(of);
            self.access("store", of, kept);
            self.op(format_args!("{call} {entry}"));
            self.access("load", of, kept);
            self.consume(of);
        }
        self.jump(&end);
        self.bind(&entry);
        self.access("store", Type::OBJECT, address);
        self.block(depth);
        self.op(format_args!("{}ret {address}", if address > 255 { "wide " } else { "" }));
        self.bind(&end);
    }
}
