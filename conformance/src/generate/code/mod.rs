//! Well-typed code over every instruction that needs no `java.lang.invoke`: the `execution` family, and what the
//! `verifier` family breaks.
//!
//! The code lives in one class, `T`, which names only itself and the core library. The result of each operation is
//! printed as soon as it exists, so the first wrong line belongs to the instruction at fault.

mod expressions;
mod statements;
mod types;

use std::collections::BTreeSet;
use std::fmt;

use arbitrary::Unstructured;
use refjvm_spec::ch4_class_file::AccessFlags;

use self::types::Type;
use super::dice::Dice;
use super::driver::{self, Idioms, STRING, emit};

/// The name of the methods through which generated code prints a value.
pub const SHOW: &str = "show";

#[derive(Clone, Debug)]
pub struct Program {
    pub version: u16,
    /// The fields, and the small methods that the drawn code calls.
    support: BTreeSet<String>,
    /// The bodies of the static methods `run0`, `run1`...
    methods: Vec<String>,
    /// The body of a constructor that takes an `int`.
    constructor: Option<String>,
}

/// Writes one method, and knows the type of each of its variables.
struct Writer<'w, 'u> {
    u: &'w mut Unstructured<'u>,
    version: u16,
    support: &'w mut BTreeSet<String>,
    prints: bool,
    out: String,
    variables: Vec<(u16, Type)>,
    next_slot: u16,
    labels: usize,
    /// How many more operations it may draw.
    budget: usize,
    /// False in a constructor until it has called another: no `return` or `jsr` is allowed there.
    is_constructed: bool,
}

impl Program {
    /// Code that is to be run.
    pub fn to_run(u: &mut Unstructured) -> Program {
        let version = u.weighted(&[(6, 61), (1, 52), (2, 49), (1, 45)]);
        Program::draw(u, version, true)
    }

    /// Code that is only to be verified, and so prints nothing.
    pub fn to_verify(u: &mut Unstructured) -> Program {
        let version = u.weighted(&[(8, 61), (1, 51), (1, 50), (4, 49), (1, 45)]);
        Program::draw(u, version, false)
    }

    fn draw(u: &mut Unstructured, version: u16, prints: bool) -> Program {
        let mut support = BTreeSet::new();
        let count = if prints { u.between(1, 3) } else { 1 };
        let methods = (0..count).map(|_| Writer::new(u, version, &mut support, prints, 0).static_method()).collect();
        let constructor = u.one_in(3).then(|| Writer::new(u, version, &mut support, prints, 2).constructor());
        Program { version, support, methods, constructor }
    }

    /// The class `T` alone.
    pub fn class(&self) -> String {
        let mut text = format!(".version {}\n.class public super T\n.implements java/lang/Runnable\n", self.version);
        text += ".field public static linked I\n";
        text.extend(self.support.iter().map(String::as_str));
        text.constructor(AccessFlags::PUBLIC, "java/lang/Object", |_| {});
        text += ".method public run()V\n    return\n.end method\n";
        for (number, body) in self.methods.iter().enumerate() {
            emit!(text, ".method public static run{number}()V\n{body}.end method");
        }
        self.constructor.iter().for_each(|body| emit!(text, ".method public <init>(I)V\n{body}.end method"));
        text
    }
}

/// The whole case, which runs each method.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let calls = (0..self.methods.len()).map(|number| format!("invokestatic T/run{number}()V"));
        let construct =
            self.constructor.iter().map(|_| "new T\n    iconst_1\n    invokespecial T/<init>(I)V".to_owned());
        let steps = calls.chain(construct).map(|call| call + "\n    ldc \"returned\"");
        write!(f, "{}\n{}", driver::main_class("", steps), self.class())
    }
}

impl<'w, 'u> Writer<'w, 'u> {
    fn new(
        u: &'w mut Unstructured<'u>,
        version: u16,
        support: &'w mut BTreeSet<String>,
        prints: bool,
        next_slot: u16,
    ) -> Self {
        let (out, variables) = (String::new(), Vec::new());
        Writer { u, version, support, prints, out, variables, next_slot, labels: 0, budget: 40, is_constructed: true }
    }

    fn static_method(mut self) -> String {
        self.declare_variables();
        self.statements(2, 6);
        self.out + "    return\n"
    }

    /// Code runs on both sides of the call of the superclass's constructor, and may set a field before it.
    fn constructor(mut self) -> String {
        self.variables.push((1, Type::INT));
        self.declare_variables();
        self.is_constructed = false;
        self.statements(1, 2);
        if self.u.one_in(2) {
            self.op("aload_0");
            self.value(Type::INT, 1);
            let field = self.field(Type::INT, false);
            self.op(format_args!("putfield {field}"));
        }
        self.op("aload_0");
        let target = self.u.pick(&["java/lang/Object", "T"]);
        self.op(format_args!("invokespecial {target}/<init>()V"));
        self.is_constructed = true;
        self.statements(1, 2);
        self.out + "    return\n"
    }

    fn declare_variables(&mut self) {
        for _ in 0..self.u.between(1, 4) {
            let drawn = Type::any(self.u);
            self.constant(drawn);
            let slot = self.new_slot(drawn);
            self.access("store", drawn, slot);
            self.variables.push((slot, drawn));
        }
    }

    fn new_slot(&mut self, of: Type) -> u16 {
        let slot = self.next_slot + if self.next_slot < 256 && self.u.one_in(40) { 256 } else { 0 };
        self.next_slot = slot + of.slots();
        slot
    }

    fn op(&mut self, line: impl fmt::Display) {
        emit!(self.out, "    {line}");
    }

    fn label(&mut self) -> String {
        self.labels += 1;
        format!("L{}", self.labels)
    }

    fn bind(&mut self, label: &str) {
        emit!(self.out, "{label}:");
    }

    /// A `load` or a `store`, in any of the forms that can name the slot.
    fn access(&mut self, verb: &str, of: Type, slot: u16) {
        let prefix = of.prefix();
        match self.u.below(8) {
            0..6 if slot < 4 => self.op(format_args!("{prefix}{verb}_{slot}")),
            0..7 if slot < 256 => self.op(format_args!("{prefix}{verb} {slot}")),
            _ => self.op(format_args!("wide {prefix}{verb} {slot}")),
        }
    }

    /// Declares a field of `T`, and gives the reference to it.
    fn field(&mut self, of: Type, is_static: bool) -> String {
        let (flag, name) = if is_static { ("static ", "s") } else { ("", "f") };
        self.support.insert(format!(".field {flag}{name} {of}\n"));
        format!("T/{name} {of}")
    }

    /// Takes the value on top of the stack, and prints it if the code prints.
    fn consume(&mut self, of: Type) {
        if !self.prints {
            return self.op(if of.slots() == 2 { "pop2" } else { "pop" });
        }
        let (parameter, conversion, printed) = match of.prefix() {
            'i' => ("I", "", "I"),
            'l' => ("J", "", "J"),
            'f' => ("F", "    invokestatic java/lang/Float/floatToIntBits(F)I\n", "I"),
            'd' => ("D", "    invokestatic java/lang/Double/doubleToLongBits(D)J\n", "J"),
            _ => (Type::OBJECT.0, CLASS_NAME_OR_NULL, STRING),
        };
        self.support.insert(format!(
            ".method static {SHOW}({parameter})V\n    getstatic java/lang/System/out Ljava/io/PrintStream;\n    {}load_0\n\
             {conversion}    invokevirtual java/io/PrintStream/println({printed})V\n    return\n.end method\n",
            of.prefix()
        ));
        self.op(format_args!("invokestatic T/{SHOW}({parameter})V"));
    }

    /// Prints the value on top of the stack, and leaves it there.
    fn show(&mut self, of: Type) {
        if self.prints {
            self.op(if of.slots() == 2 { "dup2" } else { "dup" });
            self.consume(of);
        }
    }
}

const CLASS_NAME_OR_NULL: &str = "    ifnonnull object
    ldc \"null\"
    goto print
object:
    aload_0
    invokevirtual java/lang/Object/getClass()Ljava/lang/Class;
    invokevirtual java/lang/Class/getName()Ljava/lang/String;
print:
";
