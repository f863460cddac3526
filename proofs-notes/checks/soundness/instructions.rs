//! Every opcode, each with operands of every sort, well formed or not.

use refjvm::spec::ch7_opcodes::{Form, Opcode};

use super::probe::{Frame, Handler};
use super::universe::Type;

#[derive(Clone, Debug)]
pub struct Instruction {
    pub opcode: Opcode,
    pub text: String,
    /// Code that runs first, and leaves the frame as it is.
    pub before: &'static str,
    /// The variable that it uses.
    pub local: Option<usize>,
    /// The return type of the method that it is in.
    pub returns: &'static str,
    pub handler: Handler,
}

const LOOKUP: &str = "Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
const CLASSES: &[&str] = &["B", "p/A", "I", "[I", "[Lp/A;", "Missing", "String \"B\""];
const STATIC_FIELDS: &[&str] = &[
    "Members/z Z",
    "Members/j J",
    "Members/d D",
    "Members/a Lp/A;",
    "Members/i LI;",
    "Members/array [Lp/A;",
    "p/A/i I",
    "Method Members/none()V",
    "String \"z\"",
];
const FIELDS: &[&str] = &[
    "p/A/i I",
    "B/j J",
    "p/A/next Lp/A;",
    "p/A/guarded I",
    "T/own I",
    "T/i I",
    "T/object Ljava/lang/Object;",
    "I/missing I",
    "Members/z Z",
    "String \"z\"",
];

fn operands(opcode: Opcode) -> Vec<String> {
    use Opcode::*;
    let dynamic =
        |of| format!("Dynamic invokeStatic Members/constant({LOOKUP}Ljava/lang/Class;)Ljava/lang/Object; : x {of}");
    let listed: &[&str] = match opcode {
        Bipush | Sipush => &["-1"],
        Ldc | LdcW | Ldc2W => {
            let plain = ["Int 1", "Float 1", "Long 1", "Double 1", "String \"\"", "Class B", "Class Missing", "Utf8 x"];
            let handles = ["MethodType ()V", "MethodHandle invokeStatic Members/none()V"];
            let constants = plain.into_iter().chain(handles).map(String::from);
            return constants.chain(["J", "Ljava/lang/Long;", "LB;"].map(dynamic)).collect();
        }
        Getstatic | Putstatic => STATIC_FIELDS,
        Getfield | Putfield => FIELDS,
        Invokevirtual => &[
            "B/m()I",
            "p/A/with(Lp/A;)Lp/A;",
            "java/lang/Object/hashCode()I",
            "java/lang/Object/clone()Ljava/lang/Object;",
            "[I/clone()Ljava/lang/Object;",
            "I/m()I",
            "B/<init>()V",
            "InterfaceMethod I/m()I",
            "Field p/A/i I",
        ],
        Invokespecial => &[
            "p/A/with(Lp/A;)Lp/A;",
            "java/lang/Object/clone()Ljava/lang/Object;",
            "B/m()I",
            "InterfaceMethod I/m()I",
            "InterfaceMethod Defaults/m()I",
            "Defaults/m()I",
            "java/lang/Object/<init>()V",
            "p/A/<init>()V",
            "p/A/<init>(J)V",
            "B/<init>(I)V",
            "T/<init>()V",
        ],
        Invokestatic => &[
            "Members/none()V",
            "Members/mixed(JLp/A;F)D",
            "Members/same(Ljava/lang/Object;)Ljava/lang/Object;",
            "InterfaceMethod Defaults/s()I",
            "B/m()I",
            "B/<init>()V",
        ],
        Invokeinterface => &["I/m()I", "I/hashCode()I", "I/m()I 2", "Method B/m()I 1"],
        Invokedynamic => {
            let site =
                format!("invokeStatic Members/site({LOOKUP}Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;");
            return ["(Ljava/lang/Object;)Ljava/lang/Object;", "(JI)F"].map(|of| format!("{site} : x {of}")).into();
        }
        New | Anewarray | Checkcast | Instanceof => CLASSES,
        Newarray => &["boolean", "char", "float", "double", "byte", "short", "int", "long"],
        Multianewarray => &["[[I 1", "[[I 2", "[[[LB; 2", "[I 0", "[I 2"],
        Tableswitch => &["0, Target, Target, default: Target"],
        Lookupswitch => &[", 0: Target, 1: Target, default: Target", ", 1: Target, 0: Target, default: Target"],
        Iinc => &["1 -1", "1 1000"],
        _ if opcode.form() == Form::Local => &["1"],
        _ if matches!(opcode.form(), Form::Branch | Form::WideBranch) => &["Target"],
        _ => &[""],
    };
    listed.iter().map(|&operand| operand.into()).collect()
}

/// `wide` appears as the prefix of each instruction that it can modify.
pub fn all() -> Vec<Instruction> {
    let mut all = Vec::new();
    for &opcode in Opcode::ALL.iter().filter(|&&opcode| opcode != Opcode::Wide) {
        let local = match opcode.form() {
            Form::ImplicitLocal(index) => Some(index.into()),
            form => matches!(form, Form::Local | Form::Iinc).then_some(1),
        };
        for text in operands(opcode).iter().map(|operand| format!("{opcode} {operand}")) {
            let plain = Instruction { opcode, text, before: "", local, returns: "V", handler: Handler::KeepsLocals };
            if opcode.form() == Form::Local {
                all.push(Instruction { text: format!("wide {}", plain.text), ..plain.clone() });
            }
            if opcode == Opcode::Monitorexit {
                all.push(Instruction { before: "dup, monitorenter", ..plain.clone() });
            }
            if opcode.is_return() {
                let others = ["I", "Z", "J", "F", "D", "Lp/A;", "LI;", "[Ljava/lang/Object;"];
                all.extend(others.map(|returns| Instruction { returns, ..plain.clone() }));
            }
            // A constructor that fails spoils the variables that hold its object.
            if opcode == Opcode::Invokespecial && plain.text.contains("<init>") {
                let forgetful = Frame { locals: Vec::new(), stack: vec![Type("java/lang/Throwable")] };
                let handlers = [Handler::Absent, Handler::Stated("all", forgetful)];
                all.extend(handlers.map(|handler| Instruction { handler, ..plain.clone() }));
            }
            all.push(plain);
        }
    }
    all
}

impl Instruction {
    /// How many values it pops before it jumps; none if it never jumps.
    pub fn tested_values(&self) -> Option<usize> {
        let jumps = self.text.contains("Target");
        jumps.then(|| match self.opcode.mnemonic() {
            "goto" | "goto_w" | "jsr" | "jsr_w" => 0,
            mnemonic => 1 + usize::from(mnemonic.starts_with("if_")),
        })
    }

    /// `pop`, `dup`, `swap` and their kin, which accept nearly any values.
    pub fn shuffles(&self) -> bool {
        (Opcode::Pop..=Opcode::Swap).contains(&self.opcode)
    }
}
