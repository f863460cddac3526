//! Half of the `dynamic` family: call sites and dynamic constants whose bootstrap methods print what they are given,
//! and may misbehave. The other half is [`super::linking`] through method handles.

use std::fmt;

use arbitrary::{Arbitrary, Unstructured};

use super::dice::Dice;
use super::driver::{self, PRINT, STRING, emit, new_instance};

const OBJECT: &str = "Ljava/lang/Object;";
const LOOKUP: &str = "Ljava/lang/invoke/MethodHandles$Lookup;";
const TARGET: &str = "MethodHandle invokeStatic T/target(Ljava/lang/String;)Ljava/lang/String;";

#[derive(Clone, Debug)]
pub struct Bootstraps {
    /// The first entries of the constant pool of `T`, from 1.
    pub entries: Vec<Entry>,
    /// The entry that each site uses. Several may share one.
    pub sites: Vec<usize>,
    /// The sites that `Main` runs, in order.
    pub runs: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// The type of a constant; none for a call site.
    pub constant_type: Option<&'static str>,
    pub arguments: Vec<Argument>,
    pub parameters: Parameters,
    pub result: Outcome,
}

#[derive(Clone, Copy, Debug)]
pub enum Argument {
    /// Its text, and the type of a parameter that takes it.
    Literal(&'static str, &'static str),
    /// Another entry, which is a constant.
    Constant(usize),
}

/// How the bootstrap method declares its parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameters {
    Exact,
    /// `Object` for all but the `Lookup`.
    Loose,
    AllObjects,
    VariableArity,
    OneTooMany,
    WrongType,
    /// The handle names a method that does not exist.
    Undeclared,
}

#[derive(Clone, Copy, Debug)]
pub enum Outcome {
    Right,
    Null,
    WrongClass,
    /// A call site of another type, or a constant's `Integer`.
    Other,
    Throws(&'static str),
}

const LITERALS: [(&str, &str); 9] = [
    ("\"text\"", STRING),
    ("Int 7", "I"),
    ("Long 8", "J"),
    ("Float 0.5", "F"),
    ("Double -2.0", "D"),
    ("Class T", "Ljava/lang/Class;"),
    ("MethodType (I)LT;", "Ljava/lang/invoke/MethodType;"),
    (TARGET, "Ljava/lang/invoke/MethodHandle;"),
    ("Class [[I", "Ljava/lang/Class;"),
];
const THROWN: [&str; 5] = [
    "java/lang/RuntimeException",
    "java/lang/Exception",
    "java/lang/Error",
    "java/lang/NoSuchFieldError",
    "java/lang/BootstrapMethodError",
];
const UNRESOLVABLE: [(&str, &str); 4] = [
    ("Class Missing", "Ljava/lang/Class;"),
    ("MethodType (LMissing;)V", "Ljava/lang/invoke/MethodType;"),
    ("MethodHandle getStatic T/absent I", "Ljava/lang/invoke/MethodHandle;"),
    ("MethodHandle invokeStatic T/notAnArray(I)V", "Ljava/lang/invoke/MethodHandle;"),
];

impl<'a> Arbitrary<'a> for Bootstraps {
    fn arbitrary(u: &mut Unstructured<'a>) -> arbitrary::Result<Bootstraps> {
        use {Outcome::*, Parameters::*};
        let constant_types = [(6, STRING), (2, OBJECT), (3, "I"), (2, "J"), (1, "LMissing;")];
        let types: Vec<_> = (0..u.between(1, 3)).map(|_| u.one_in(2).then(|| u.weighted(&constant_types))).collect();
        let entries = types.iter().enumerate().map(|(at, &constant_type)| {
            let argument = |u: &mut Unstructured| {
                let may_cycle = u.one_in(24);
                let constants = (0..types.len()).filter(|&other| types[other].is_some() && (other < at || may_cycle));
                u.pick_from(constants).filter(|_| u.one_in(2)).map(Argument::Constant).unwrap_or_else(|| {
                    let (text, parameter) = if u.one_in(12) { u.pick(&UNRESOLVABLE) } else { u.pick(&LITERALS) };
                    Argument::Literal(text, parameter)
                })
            };
            let thrown = u.pick(&THROWN);
            Entry {
                constant_type,
                arguments: (0..u.below(4)).map(|_| argument(u)).collect(),
                parameters: u.weighted(&[
                    (8, Exact),
                    (4, Loose),
                    (2, AllObjects),
                    (4, VariableArity),
                    (1, OneTooMany),
                    (1, WrongType),
                    (1, Undeclared),
                ]),
                result: u.weighted(&[(10, Right), (1, Null), (1, WrongClass), (1, Other), (3, Throws(thrown))]),
            }
        });
        let entries: Vec<Entry> = entries.collect();
        let sites: Vec<usize> = (0..u.between(1, 3)).map(|_| u.below(entries.len())).collect();
        Ok(Bootstraps { runs: (0..u.between(1, 5)).map(|_| u.below(sites.len())).collect(), entries, sites })
    }
}

impl fmt::Display for Bootstraps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&driver::main_class(
            "",
            self.runs.iter().map(|site| format!("invokestatic T/site{site}(){STRING}")),
        ))?;
        f.write_str("\n.version 61\n.class public super T\n")?;
        self.entries.iter().enumerate().try_for_each(|(at, entry)| self.write_entry(f, at, entry))?;
        writeln!(f, ".method static target({STRING}){STRING}\n    aload_0\n    areturn\n.end method")?;
        writeln!(f, ".method static other(){STRING}\n    aconst_null\n    areturn\n.end method")?;
        writeln!(f, ".method static varargs notAnArray(I)V\n    return\n.end method")?;
        for (site, &at) in self.sites.iter().enumerate() {
            let code = match self.entries[at].constant_type {
                None => format!("ldc \"called\"\n    invokedynamic #{}", at + 1),
                Some(of) => format!("{} #{}\n    {}", if of == "J" { "ldc2_w" } else { "ldc" }, at + 1, to_text(of)),
            };
            writeln!(f, ".method public static site{site}(){STRING}\n    {code}\n    areturn\n.end method")?;
        }
        Ok(())
    }
}

fn to_text(of: &str) -> String {
    // Passing it as an Object would have the verifier load the class.
    if of == "LMissing;" {
        return "pop\n    ldc \"missing\"".into();
    }
    format!("invokestatic java/lang/String/valueOf({}){STRING}", if of.len() == 1 { of } else { OBJECT })
}

impl Bootstraps {
    fn write_entry(&self, f: &mut fmt::Formatter<'_>, at: usize, entry: &Entry) -> fmt::Result {
        let (texts, exact): (Vec<String>, Vec<&str>) = (entry.arguments.iter())
            .map(|argument| match *argument {
                Argument::Literal(text, parameter) => (format!(" {text}"), parameter),
                Argument::Constant(other) => (
                    format!(" #{}", other + 1),
                    self.entries[other].constant_type.filter(|&of| of != "LMissing;").unwrap_or(OBJECT),
                ),
            })
            .unzip();
        let (kind, own_type, descriptor) = match entry.constant_type {
            Some(of) => ("Dynamic", "Ljava/lang/Class;", of.to_owned()),
            None => ("InvokeDynamic", "Ljava/lang/invoke/MethodType;", format!("({STRING}){STRING}")),
        };
        let mut parameters = [&[LOOKUP, STRING, own_type], &exact[..]].concat();
        match entry.parameters {
            Parameters::Exact | Parameters::Undeclared => {}
            Parameters::Loose => parameters[1..].fill(OBJECT),
            Parameters::AllObjects => parameters.fill(OBJECT),
            Parameters::VariableArity => drop(parameters.splice(2.., ["[Ljava/lang/Object;"])),
            Parameters::OneTooMany => parameters.push(OBJECT),
            Parameters::WrongType => parameters[2] = "LT;",
        }
        let method = format!("bootstrap{at}({}){OBJECT}", parameters.concat());
        writeln!(f, ".const #{} = {kind} invokeStatic T/{method}{} : entry{at} {descriptor}", at + 1, texts.concat())?;
        if entry.parameters == Parameters::Undeclared {
            return Ok(());
        }

        let (mut code, mut slot) = (format!("    aload_1\n    {}\n{PRINT}", to_text(OBJECT)), 3);
        if entry.parameters == Parameters::VariableArity {
            emit!(code, "\n    aload_2\n    arraylength\n    {}\n{PRINT}", to_text("I"));
        }
        for (parameter, exact) in parameters.iter().skip(3).zip(&exact) {
            let prefix = ["I", "J", "F", "D"]
                .iter()
                .position(|primitive| primitive == parameter)
                .map_or('a', |at| ['i', 'l', 'f', 'd'][at]);
            // How a handle or a method type prints is not a matter for the JVMS.
            if !exact.contains("/invoke/") {
                emit!(code, "\n    {prefix}load {slot}\n    {}\n{PRINT}", to_text(parameter));
            }
            slot += if matches!(prefix, 'l' | 'd') { 2 } else { 1 };
        }
        let flag = if entry.parameters == Parameters::VariableArity { "varargs " } else { "" };
        writeln!(f, ".method static {flag}{method}\n{code}\n{}\n.end method", result_code(entry))
    }
}

fn result_code(entry: &Entry) -> String {
    let call_site = |target: &str| {
        let class = "java/lang/invoke/ConstantCallSite";
        format!(
            "    new {class}\n    dup\n    ldc {target}\n    invokespecial {class}/<init>(Ljava/lang/invoke/MethodHandle;)V"
        )
    };
    let value = match (entry.result, entry.constant_type) {
        (Outcome::Throws(class), _) => return new_instance(class) + "    athrow",
        (Outcome::Null, _) => "    aconst_null".into(),
        (Outcome::WrongClass, _) => "    ldc Class T".into(),
        (Outcome::Right, None) => call_site(TARGET),
        (Outcome::Other, None) => call_site("MethodHandle invokeStatic T/other()Ljava/lang/String;"),
        (Outcome::Right, Some("J")) => {
            "    lconst_1\n    invokestatic java/lang/Long/valueOf(J)Ljava/lang/Long;".into()
        }
        (Outcome::Other, _) | (Outcome::Right, Some("I")) => {
            "    iconst_5\n    invokestatic java/lang/Integer/valueOf(I)Ljava/lang/Integer;".into()
        }
        (Outcome::Right, _) => "    ldc \"value\"".into(),
    };
    value + "\n    areturn"
}
