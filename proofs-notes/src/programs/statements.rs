//! Straight-line code, mostly chosen to suit what the stack and the variables are believed to hold.

use arbitrary::Unstructured;
use refjvm::conformance::builder::CodeBuilder;
use refjvm::spec::ch4_class_file::PoolBuilder;
use refjvm::spec::ch7_opcodes::Opcode::{self, *};

use super::values::{CHOOSE, Guess, ORDINARY, Piece, SHUFFLES, USES, fresh};

pub const LOCALS: usize = 6;

pub struct Writer<'w, 'u> {
    u: &'w mut Unstructured<'u>,
    pub pool: &'w mut PoolBuilder<'static>,
    pub code: CodeBuilder,
    prints: bool,
    pub locals: [Guess; LOCALS],
    /// One entry a value.
    pub stack: Vec<Guess>,
}

impl<'w, 'u> Writer<'w, 'u> {
    pub fn new(
        u: &'w mut Unstructured<'u>,
        pool: &'w mut PoolBuilder<'static>,
        receiver: Option<Guess>,
        prints: bool,
    ) -> Self {
        let mut locals = [Guess::Top; LOCALS];
        locals[0] = receiver.unwrap_or(Guess::Top);
        Writer { u, pool, code: CodeBuilder::new(), prints, locals, stack: Vec::new() }
    }

    /// 0 once the bytes have run out.
    pub fn below(&mut self, count: usize) -> usize {
        self.u.choose_index(count).unwrap_or(0)
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == times - 1
    }

    pub fn pick<T>(&mut self, mut options: impl Iterator<Item = T> + Clone) -> Option<T> {
        options.nth(self.below(options.clone().count()))
    }

    pub fn any_type(&mut self) -> Guess {
        ORDINARY[self.below(ORDINARY.len())]
    }

    pub fn write(&mut self, pieces: &[Piece]) {
        for &piece in pieces {
            match piece {
                Piece::Op(opcode) => _ = self.code.op(opcode),
                Piece::OfClass(opcode, class) => _ = self.code.with_constant(opcode, self.pool.class(class)),
                Piece::Member(opcode, class, name, descriptor) => {
                    self.code.member(self.pool, opcode, class, name, descriptor);
                }
                Piece::Array(code) => _ = self.code.bytes(&[Newarray as u8, code]),
                Piece::Any(wanted) => {
                    self.produce(wanted);
                    self.stack.pop();
                }
            }
        }
    }

    /// Pushes an integer below `count`, which differs from run to run.
    pub fn choose(&mut self, count: i32) {
        self.code.int(self.pool, count);
        self.write(&[CHOOSE]);
    }

    /// Pushes a value that suits `wanted`: from a variable, if one seems to hold such a value.
    pub fn produce(&mut self, wanted: Guess) {
        let locals = self.locals;
        let suitable = (0..LOCALS).filter(|&index| locals[index].suits(wanted) && wanted != Guess::Address);
        match self.pick(suitable).filter(|_| wanted == Guess::UnmadeThis || !self.one_in(4)) {
            Some(index) => self.load(index),
            None => self.make(wanted),
        }
    }

    fn make(&mut self, wanted: Guess) {
        self.stack.push(if let Guess::Unmade(_) = wanted { Guess::Unmade(self.code.offset()) } else { wanted });
        self.write(fresh(wanted));
    }

    fn load(&mut self, index: usize) {
        self.code.local(Opcode::ALL[Iload as usize + self.locals[index].family()], index as u16);
        self.stack.push(self.locals[index]);
    }

    /// Stores the top of the stack.
    pub fn store(&mut self, index: usize) {
        let Some(stored) = self.stack.pop() else { return };
        let index = index.min(LOCALS - stored.slots());
        self.code.local(Opcode::ALL[Istore as usize + stored.family()], index as u16);
        if index > 0 && self.locals[index - 1].slots() == 2 {
            self.locals[index - 1] = Guess::Top;
        }
        self.locals[index..index + stored.slots()].fill(Guess::Top);
        self.locals[index] = stored;
    }

    pub fn discard(&mut self) {
        match self.stack.pop() {
            Some(Guess::Int) if self.prints => self.write(&[
                Piece::Member(Getstatic, "java/lang/System", "out", "Ljava/io/PrintStream;"),
                Piece::Op(Swap),
                Piece::Member(Invokevirtual, "java/io/PrintStream", "println", "(I)V"),
            ]),
            Some(top) => _ = self.code.op(if top.slots() == 2 { Pop2 } else { Pop }),
            None => {}
        }
    }

    pub fn statement(&mut self) {
        let index = self.below(LOCALS);
        match self.below(12) {
            0..4 if !self.stack.is_empty() => self.use_top(),
            4..7 if !self.stack.is_empty() => self.store(index),
            7 if !self.stack.is_empty() => self.shuffle(),
            8 if self.locals[index] == Guess::Int => _ = self.code.bytes(&[Iinc as u8, index as u8, 0xff]),
            9 => self.make(Guess::Unmade(0)),
            _ if !matches!(self.locals[index], Guess::Top | Guess::Address) => self.load(index),
            _ => {
                let wanted = self.any_type();
                self.make(wanted);
            }
        }
    }

    fn use_top(&mut self) {
        let Some(&top) = self.stack.last() else { return };
        if matches!(top, Guess::Unmade(_)) || top == Guess::UnmadeThis && !self.one_in(4) {
            return self.construct();
        }
        let believed = if self.one_in(32) { self.any_type() } else { top };
        match self.pick(USES.iter().filter(|(needed, ..)| believed.suits(*needed))) {
            Some((_, pieces, results)) => {
                self.stack.pop();
                self.write(pieces);
                self.stack.extend(*results);
            }
            None => self.discard(),
        }
    }

    /// Invokes a constructor on the top of the stack. One of `B`'s fails on some runs.
    pub fn construct(&mut self) {
        let Some(object) = self.stack.pop() else { return };
        let (class, made) = if object == Guess::UnmadeThis { ("p/A", Guess::T) } else { ("B", Guess::B) };
        let may_fail = made == Guess::B && self.one_in(2);
        if may_fail {
            self.choose(2);
        }
        self.write(&[Piece::Member(Invokespecial, class, "<init>", if may_fail { "(I)V" } else { "()V" })]);
        self.locals.iter_mut().chain(&mut self.stack).filter(|held| **held == object).for_each(|held| *held = made);
    }

    fn shuffle(&mut self) {
        let (opcode, taken, left) = SHUFFLES[self.below(SHUFFLES.len())];
        // The second half of a long or double is none.
        let halves = |&held: &Guess| [Some(held), None].into_iter().take(held.slots());
        let mut slots: Vec<_> = self.stack.iter().flat_map(halves).collect();
        let Some(floor) = slots.len().checked_sub(taken) else { return };
        if slots[floor].is_some() && slots[floor + left[0]].is_some() {
            let moved = slots.split_off(floor);
            self.stack = slots.into_iter().chain(left.iter().map(|&from| moved[from])).flatten().collect();
            self.code.op(opcode);
        }
    }
}
