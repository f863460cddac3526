//! What each instruction does, in a sentence.

use refjvm_spec::Rule;
use refjvm_spec::ch7_opcodes::{Form, Opcode};

/// A row is `mnemonics | stack | summary | rule ids`. One with an implied operand, such as `iload_0`, is under its stem.
const TABLE: &str = include_str!("instructions.txt");

/// An instruction's effect.
#[derive(Clone, Debug)]
pub struct Instruction {
    pub opcode: Opcode,
    /// The bytes that follow the opcode.
    pub operands: &'static str,
    /// The top of the operand stack before and after, with the topmost value last.
    pub stack: String,
    pub summary: String,
    /// The rules that are particular to it.
    pub rules: Vec<&'static Rule>,
}

impl Instruction {
    pub fn of(opcode: Opcode) -> Instruction {
        let mnemonic = opcode.mnemonic();
        let (stem, local, value) = match opcode.form() {
            Form::ImplicitLocal(index) => (stem(opcode), format!("local variable {index}"), 0),
            Form::ImplicitConstant(value) => (stem(opcode), String::new(), value),
            _ => (mnemonic, "a local variable".to_owned(), 0),
        };
        let mut rows = TABLE.lines().map(|row| row.split('|').map(str::trim).collect::<Vec<_>>());
        let row = rows.find(|row| row[0].split(' ').any(|listed| listed == stem)).expect("every opcode has a row");
        let fill = |text: &str| {
            text.replace("{T}", type_name(mnemonic.chars().next()))
                .replace("{U}", type_name(mnemonic.chars().last()))
                .replace("{relation}", relation(mnemonic))
                .replace("{local}", &local)
                .replace("{value}", &value.to_string())
        };
        let rule = |id| Rule::by_id(id).expect("the table names declared rules");
        let rules = row[3].split_whitespace().map(rule).collect();
        Instruction { opcode, operands: operands(opcode.form()), stack: fill(row[1]), summary: fill(row[2]), rules }
    }

    /// The name under which §6.5 describes it, as its web page spells that: `iload_n`, `if_cond`.
    pub fn heading(&self) -> String {
        let mnemonic = self.opcode.mnemonic();
        match self.opcode.form() {
            Form::ImplicitLocal(_) => format!("{}_n", stem(self.opcode)),
            Form::ImplicitConstant(_) => format!("{}_{}", stem(self.opcode), &mnemonic[..1]),
            Form::Branch if !relation(mnemonic).is_empty() => format!("{}_cond", &mnemonic[..mnemonic.len() - 2]),
            Form::Bare if mnemonic[1..].starts_with("cmp") && mnemonic.len() == 5 => format!("{}_op", &mnemonic[..4]),
            _ => mnemonic.to_owned(),
        }
    }
}

fn stem(opcode: Opcode) -> &'static str {
    opcode.mnemonic().split('_').next().unwrap_or_default()
}

fn type_name(letter: Option<char>) -> &'static str {
    let names = ["int", "long", "float", "double", "byte", "char", "short"];
    names.into_iter().find(|name| name.chars().next() == letter).unwrap_or("reference")
}

fn relation(mnemonic: &str) -> &'static str {
    let relations = [
        ("eq", "equal to"),
        ("ne", "not equal to"),
        ("lt", "below"),
        ("ge", "at least"),
        ("gt", "above"),
        ("le", "at most"),
    ];
    relations.into_iter().find(|(suffix, _)| mnemonic.ends_with(suffix)).map_or("", |(_, words)| words)
}

fn operands(form: Form) -> &'static str {
    match form {
        Form::Bare | Form::ImplicitConstant(_) | Form::ImplicitLocal(_) => "none",
        Form::Byte => "a signed byte",
        Form::Short => "a signed two-byte number",
        Form::Local => "a local variable's index: one byte, or two after wide",
        Form::Iinc => "a local variable's index and an increment: one byte each, or two after wide",
        Form::NarrowPool => "a one-byte constant pool index",
        Form::Pool => "a two-byte constant pool index",
        Form::Branch => "a two-byte distance from this instruction",
        Form::WideBranch => "a four-byte distance from this instruction",
        Form::Tableswitch => "padding to a multiple of four; then the default, low, high and a distance for each key",
        Form::Lookupswitch => "padding to a multiple of four; then the default, a count, and pairs of key and distance",
        Form::Invokeinterface => "a two-byte constant pool index, the count of argument slots, and a zero byte",
        Form::Invokedynamic => "a two-byte constant pool index and two zero bytes",
        Form::Newarray => "a byte that names the element type",
        Form::Multianewarray => "a two-byte constant pool index and the number of dimensions",
        Form::Wide => "an opcode and its widened operands",
    }
}
