//! The `loaders` family: several loaders that define or delegate the same few class files, and code in each that
//! passes objects across the boundaries.
//!
//! No loader prints, because a JVM may ask for a class at many times.

use std::fmt;

use arbitrary::{Arbitrary, Unstructured};

use super::dice::Dice;
use super::driver::{self, PRINT, STRING, emit};

const CLASSES: &str = include_str!("loaders.j");
/// The classes that loaders may share. `X` is the one that their descriptors mention.
const SHARED: [char; 5] = ['X', 'A', 'I', 'B', 'C'];

#[derive(Clone, Debug)]
pub struct Graph {
    /// For each loader, what it does when it is asked for each shared class.
    pub loaders: Vec<[Route; SHARED.len()]>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Define,
    /// Asks an earlier loader.
    Delegate(usize),
    Fail(Fault),
}

/// Each is a method of the class `Loader`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    NotFound = 1,
    Null,
    OtherClass,
    OtherBytes,
    DefinesTwice,
}

/// One use of the shared classes, by a class of its own that `loader` defines.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub loader: usize,
    /// Code that leaves a value, and the type of that value.
    pub action: (&'static str, &'static str),
}

const OBJECT: &str = "Ljava/lang/Object;";
const ACTIONS: [(&str, &str); 14] = [
    ("ldc Class X", OBJECT),
    ("invokestatic A/make()LX;", OBJECT),
    ("invokestatic A/hidden()Ljava/lang/Object;\n    instanceof [LX;", "Z"),
    ("invokestatic A/hidden()Ljava/lang/Object;\n    checkcast [LX;", OBJECT),
    ("aconst_null\n    invokestatic A/take([LX;)I", "I"),
    ("getstatic A/field LX;", OBJECT),
    ("invokestatic A/count()I", "I"),
    ("invokestatic A/near()I", "I"),
    ("new B\n    dup\n    invokespecial B/<init>()V\n    invokevirtual B/get()LX;", OBJECT),
    ("new B\n    dup\n    invokespecial B/<init>()V\n    invokevirtual B/callOwn()I", "I"),
    ("new C\n    dup\n    invokespecial C/<init>()V\n    invokeinterface I/get()LX;", OBJECT),
    ("new C\n    dup\n    invokespecial C/<init>()V\n    instanceof A", "Z"),
    (
        "iconst_1\n    anewarray [LX;\n    dup\n    iconst_0\n    invokestatic A/hidden()Ljava/lang/Object;\n    aastore\n    arraylength",
        "I",
    ),
    ("ldc Class [[LX;", OBJECT),
];

impl<'a> Arbitrary<'a> for Graph {
    fn arbitrary(u: &mut Unstructured<'a>) -> arbitrary::Result<Graph> {
        use Fault::*;
        let route = |u: &mut Unstructured, earlier: usize| match u.below(32) {
            31 => Route::Fail(u.pick(&[NotFound, Null, OtherClass, OtherBytes, DefinesTwice])),
            14.. if earlier > 0 => Route::Delegate(u.below(earlier)),
            _ => Route::Define,
        };
        let loaders: Vec<_> = (0..u.between(2, 3)).map(|earlier| SHARED.map(|_| route(u, earlier))).collect();
        let steps = (0..u.between(1, 6)).map(|_| Step { loader: u.below(loaders.len()), action: u.pick(&ACTIONS) });
        Ok(Graph { steps: steps.collect(), loaders })
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut prelude = String::new();
        for (loader, routes) in self.loaders.iter().enumerate() {
            emit!(prelude, "\n{}    astore_{loader}", driver::new_instance("Loader"));
            for (class, route) in SHARED.iter().zip(routes) {
                let (argument, method) = match *route {
                    Route::Define => continue,
                    Route::Delegate(to) => (format!("aload_{to}"), format!("delegate({STRING}LLoader;)V")),
                    Route::Fail(fault) => (format!("iconst_{}", fault as u8), format!("fail({STRING}I)V")),
                };
                emit!(
                    prelude,
                    "\n    aload_{loader}\n    ldc \"{class}\"\n    {argument}\n    invokevirtual Loader/{method}"
                );
            }
        }
        let steps = self.steps.iter().enumerate().map(|(number, step)| {
            let for_name = format!("java/lang/Class/forName({STRING}ZLjava/lang/ClassLoader;)Ljava/lang/Class;");
            let loader = step.loader;
            format!("ldc \"S{number}\"\n    iconst_1\n    aload_{loader}\n    invokestatic {for_name}\n    pop\n    ldc \"done\"")
        });
        write!(f, "{}\n{CLASSES}", driver::main_class(&prelude, steps))?;
        for (number, Step { action: (code, result), .. }) in self.steps.iter().enumerate() {
            let to_text = match *result {
                OBJECT => "pop\n    ldc \"an object or null\"".to_owned(),
                _ => format!("invokestatic java/lang/String/valueOf({result}){STRING}"),
            };
            write!(f, "\n.version 61\n.class public super S{number}\n.method static <clinit>()V\n")?;
            write!(f, "    {code}\n    {to_text}\n{PRINT}    return\n.end method\n")?;
        }
        Ok(())
    }
}
