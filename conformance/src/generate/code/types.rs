//! The types that generated code computes with.

use std::fmt;

use arbitrary::Unstructured;

use crate::generate::dice::Dice;

/// A field descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type(pub &'static str);

impl Type {
    pub const INT: Type = Type("I");
    pub const LONG: Type = Type("J");
    pub const FLOAT: Type = Type("F");
    pub const DOUBLE: Type = Type("D");
    pub const OBJECT: Type = Type("Ljava/lang/Object;");
    pub const STRING: Type = Type("Ljava/lang/String;");
    pub const THROWABLE: Type = Type("Ljava/lang/Throwable;");
    pub const RUNNABLE: Type = Type("Ljava/lang/Runnable;");
    pub const OWN: Type = Type("LT;");

    pub const NUMBERS: [Type; 4] = [Type::INT, Type::LONG, Type::FLOAT, Type::DOUBLE];

    /// Each reference type, with the others that are directly assignable to it.
    const REFERENCES: [(&'static str, &'static [&'static str]); 21] = [
        ("Ljava/lang/Object;", &["Ljava/lang/Runnable;", "Ljava/io/Serializable;", "Ljava/lang/Cloneable;"]),
        ("Ljava/lang/String;", &[]),
        ("LT;", &[]),
        ("Ljava/lang/Runnable;", &["LT;"]),
        ("Ljava/io/Serializable;", &["Ljava/lang/String;", "Ljava/lang/Throwable;", "[I", "[LT;"]),
        ("Ljava/lang/Cloneable;", &["[Ljava/lang/Object;", "[Z", "[B", "[C", "[S", "[J", "[F", "[D"]),
        ("Ljava/lang/Throwable;", &["Ljava/lang/RuntimeException;", "Ljava/lang/Error;"]),
        ("Ljava/lang/RuntimeException;", &["Ljava/lang/ArithmeticException;"]),
        ("Ljava/lang/ArithmeticException;", &[]),
        ("Ljava/lang/Error;", &[]),
        ("[Ljava/lang/Object;", &["[LT;", "[[I"]),
        ("[LT;", &[]),
        ("[[I", &[]),
        ("[Z", &[]),
        ("[B", &[]),
        ("[C", &[]),
        ("[S", &[]),
        ("[I", &[]),
        ("[J", &[]),
        ("[F", &[]),
        ("[D", &[]),
    ];

    pub fn any(u: &mut Unstructured) -> Type {
        if u.one_in(3) { Type::any_reference(u) } else { u.pick(&Type::NUMBERS) }
    }

    pub fn any_reference(u: &mut Unstructured) -> Type {
        Type(u.pick(&Type::REFERENCES).0)
    }

    pub fn arrays() -> impl Iterator<Item = Type> {
        Type::REFERENCES.iter().map(|entry| Type(entry.0)).filter(|each| each.component().is_some())
    }

    /// This type or one below it, of which instances can be made.
    pub fn concrete_subtype(self, u: &mut Unstructured) -> Type {
        let below = Type::REFERENCES.iter().find(|entry| entry.0 == self.0).map_or(&[][..], |entry| entry.1);
        let is_interface = self.0.ends_with("able;") && self != Type::THROWABLE;
        if below.is_empty() || (!is_interface && u.below(3) == 0) {
            self
        } else {
            Type(u.pick(below)).concrete_subtype(u)
        }
    }

    pub fn component(self) -> Option<Type> {
        self.0.strip_prefix('[').map(Type)
    }

    /// The type that a value of this type has on the stack.
    pub fn widened(self) -> Type {
        if self.prefix() == 'i' { Type::INT } else { self }
    }

    /// How loads, stores and returns of it start.
    pub fn prefix(self) -> char {
        match self.0 {
            "Z" | "B" | "C" | "S" | "I" => 'i',
            "J" => 'l',
            "F" => 'f',
            "D" => 'd',
            _ => 'a',
        }
    }

    /// How the instructions for arrays of it start.
    pub fn array_prefix(self) -> char {
        match self.0 {
            "Z" | "B" => 'b',
            "C" => 'c',
            "S" => 's',
            _ => self.prefix(),
        }
    }

    pub fn slots(self) -> u16 {
        if matches!(self.0, "J" | "D") { 2 } else { 1 }
    }

    /// As a `Class` constant names it.
    pub fn class_name(self) -> &'static str {
        self.0.strip_prefix('L').map_or(self.0, |name| name.trim_end_matches(';'))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}
