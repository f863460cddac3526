//! The types that generated code deals in, how to make a value of each, and the ways to use one.

use refjvm::spec::ch7_opcodes::Opcode::{self, *};

use self::Guess::*;
use self::Piece::*;

/// What the generator believes a slot to hold. Where paths meet it may be wrong, which is for the verifier to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guess {
    Int,
    Long,
    Float,
    Double,
    Null,
    Object,
    A,
    B,
    T,
    Interface,
    Throwable,
    Ints,
    Bytes,
    ArrayOfA,
    ArrayOfB,
    Objects,
    /// A `B` from the `new` at this offset.
    Unmade(u32),
    UnmadeThis,
    Address,
    Top,
}

/// Those that a variable may be meant for.
pub const ORDINARY: [Guess; 16] =
    [Int, A, B, Long, Object, T, Interface, Float, ArrayOfA, Ints, Null, Objects, Throwable, Double, ArrayOfB, Bytes];

impl Guess {
    pub fn slots(self) -> usize {
        if matches!(self, Long | Double) { 2 } else { 1 }
    }

    /// The distance of its load and store instructions from those of `int`.
    pub fn family(self) -> usize {
        [Int, Long, Float, Double].iter().position(|&primitive| primitive == self).unwrap_or(4)
    }

    pub fn suits(self, wanted: Guess) -> bool {
        let is_object = |guess: Guess| guess.family() == 4 && ORDINARY.contains(&guess);
        match (self, wanted) {
            (B | T, A) | (ArrayOfB, ArrayOfA) | (ArrayOfA | ArrayOfB, Objects) | (A | B | T | Object, Interface) => {
                true
            }
            (Null, other) | (other, Object) => is_object(other),
            _ => self == wanted,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Piece {
    Op(Opcode),
    OfClass(Opcode, &'static str),
    Member(Opcode, &'static str, &'static str, &'static str),
    /// Any value of this type.
    Any(Guess),
    /// `newarray`, with its code.
    Array(u8),
}

pub const CHOOSE: Piece = Member(Invokestatic, "Main", "choose", "(I)I");

/// Code that pushes a new value, which for some types is one of a subtype.
pub fn fresh(wanted: Guess) -> &'static [Piece] {
    macro_rules! instance {
        ($class:literal) => {
            &[OfClass(New, $class), Op(Dup), Member(Invokespecial, $class, "<init>", "()V")]
        };
    }
    match wanted {
        Int => &[Op(Iconst1)],
        Long => &[Op(Lconst1)],
        Float => &[Op(Fconst2)],
        Double => &[Op(Dconst1)],
        Object => instance!("java/lang/Object"),
        A => instance!("p/A"),
        B | Interface => instance!("B"),
        T => instance!("T"),
        Throwable => instance!("java/lang/Error"),
        Ints => &[Op(Iconst2), Array(10)],
        Bytes => &[Op(Iconst2), Array(8)],
        ArrayOfA => &[Op(Iconst2), OfClass(Anewarray, "p/A")],
        ArrayOfB => &[Op(Iconst2), OfClass(Anewarray, "B")],
        Objects => &[Op(Iconst2), OfClass(Anewarray, "[I")],
        Unmade(_) => &[OfClass(New, "B")],
        Null | UnmadeThis | Address | Top => &[Op(AconstNull)],
    }
}

/// The type on top of the stack, code that takes that value, and what the code leaves in its place.
pub type Use = (Guess, &'static [Piece], &'static [Guess]);

pub const USES: &[Use] = &[
    (Int, &[Any(Int), Op(Iadd)], &[Int]),
    (Int, &[Any(Int), Op(Isub)], &[Int]),
    (Int, &[Any(Int), Op(Idiv)], &[Int]),
    (Int, &[Op(I2l)], &[Long]),
    (Int, &[Op(I2f)], &[Float]),
    (Long, &[Any(Long), Op(Ladd)], &[Long]),
    (Long, &[Any(Int), Op(Lshl)], &[Long]),
    (Long, &[Op(L2i)], &[Int]),
    (Float, &[Any(Float), Op(Fcmpl)], &[Int]),
    (Float, &[Op(F2d)], &[Double]),
    (Double, &[Any(Double), Op(Dmul)], &[Double]),
    (Double, &[Op(D2l)], &[Long]),
    (Object, &[OfClass(Checkcast, "B")], &[B]),
    (Object, &[OfClass(Checkcast, "I")], &[Interface]),
    (Object, &[OfClass(Instanceof, "p/A")], &[Int]),
    (Object, &[Op(Dup), Op(Monitorenter), Op(Monitorexit)], &[]),
    (A, &[Member(Getfield, "p/A", "i", "I")], &[Int]),
    (A, &[Any(Int), Member(Putfield, "p/A", "i", "I")], &[]),
    (A, &[Member(Getfield, "p/A", "next", "Lp/A;")], &[A]),
    (A, &[Any(A), Member(Putfield, "p/A", "next", "Lp/A;")], &[]),
    (A, &[Any(A), Member(Invokevirtual, "p/A", "with", "(Lp/A;)Lp/A;")], &[A]),
    (A, &[Member(Putstatic, "p/A", "shared", "Lp/A;"), Member(Getstatic, "p/A", "shared", "Lp/A;")], &[A]),
    (B, &[Member(Getfield, "B", "j", "J")], &[Long]),
    (B, &[Any(Long), Member(Putfield, "B", "j", "J")], &[]),
    (B, &[Member(Invokevirtual, "B", "m", "()I")], &[Int]),
    (T, &[Member(Getfield, "p/A", "guarded", "I")], &[Int]),
    (T, &[Any(A), Member(Invokespecial, "p/A", "with", "(Lp/A;)Lp/A;")], &[A]),
    (T, &[Member(Getfield, "T", "own", "Lp/A;")], &[A]),
    (UnmadeThis, &[Any(A), Member(Putfield, "T", "own", "Lp/A;")], &[]),
    (Interface, &[Member(Invokeinterface, "I", "m", "()I")], &[Int]),
    (Ints, &[Any(Int), Op(Iaload)], &[Int]),
    (Ints, &[Any(Int), Any(Int), Op(Iastore)], &[]),
    (Bytes, &[Any(Int), Op(Baload)], &[Int]),
    (Bytes, &[Any(Int), Any(Int), Op(Bastore)], &[]),
    (ArrayOfA, &[Any(Int), Op(Aaload)], &[A]),
    (ArrayOfB, &[Any(Int), Op(Aaload)], &[B]),
    (Objects, &[Any(Int), Op(Aaload)], &[Object]),
    (Objects, &[Any(Int), Any(Object), Op(Aastore)], &[]),
    (Objects, &[Op(Arraylength)], &[Int]),
];

/// Each instruction that only moves slots, with how many it takes, and which of those it leaves, from the bottom.
pub const SHUFFLES: [(Opcode, usize, &[usize]); 7] = [
    (Dup, 1, &[0, 0]),
    (Swap, 2, &[1, 0]),
    (DupX1, 2, &[1, 0, 1]),
    (DupX2, 3, &[2, 0, 1, 2]),
    (Dup2, 2, &[0, 1, 0, 1]),
    (Dup2X1, 3, &[1, 2, 0, 1, 2]),
    (Dup2X2, 4, &[2, 3, 0, 1, 2, 3]),
];
