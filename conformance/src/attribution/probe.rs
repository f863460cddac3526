//! Probes: minimal programs that execute one instruction, each with a control that differs only in avoiding it.
//!
//! The scaffolding that pushes operands and prints results uses only `ldc`, `ldc2_w`, `getstatic`, `putstatic`,
//! `invokestatic`, `invokevirtual` and `return`. The control executes all of it on the same values.

use refjvm_spec::ch7_opcodes::Opcode;

use super::Operand;
use crate::Case;
use crate::generate::case_of;

/// Stands for the name of the probe's class in its code.
pub(super) const THIS: &str = "$this";
pub(super) const OUT: &str = "getstatic java/lang/System/out Ljava/io/PrintStream;";
const OBJECT: &str = "Ljava/lang/Object;";
const STRING: &str = "Ljava/lang/String;";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Probe {
    pub opcode: Opcode,
    /// The initial local variables.
    pub parameters: Vec<Operand>,
    /// Pushed before `code` runs.
    pub operands: Vec<Operand>,
    /// Executes the instruction.
    pub code: String,
    /// The type prefix of each value that `code` leaves, the top one first. They are printed.
    pub result_types: Vec<char>,
    /// Has the effect of `code` without the instruction. If `None`, the control prints `operands` and then the expected
    /// results as constants.
    pub equivalent_code: Option<String>,
    /// Further fields and methods.
    pub members: String,
}

impl Probe {
    pub fn new(opcode: Opcode, operands: Vec<Operand>, code: impl ToString, result_types: &[char]) -> Probe {
        Probe {
            opcode,
            parameters: Vec::new(),
            operands,
            code: code.to_string(),
            result_types: result_types.to_vec(),
            equivalent_code: None,
            members: String::new(),
        }
    }

    pub fn with_equivalent(self, code: impl Into<String>) -> Probe {
        Probe { equivalent_code: Some(code.into()), ..self }
    }

    /// A case that runs each of `probes`, in a class of its own so that one that fails to verify affects no other.
    /// It prints an empty line between two probes.
    pub fn build_case(probes: &[&Probe]) -> Case {
        let mut text =
            ".version 49\n.class public super Main\n.method public static main([Ljava/lang/String;)V\n".to_owned();
        let calls: Vec<_> = (0..probes.len()).map(|index| format!("    invokestatic Probe{index}/run()V\n")).collect();
        text += &calls.join(&format!("    {OUT}\n    invokevirtual java/io/PrintStream/println()V\n"));
        text += "    return\n.end method\n";
        text.extend(probes.iter().enumerate().map(|(index, probe)| probe.format_class(&format!("Probe{index}"))));
        case_of(&text)
    }

    /// The control. `expected_output` is what the reference prints for this probe.
    pub fn build_control(&self, expected_output: &str) -> Probe {
        if let Some(code) = &self.equivalent_code {
            return Probe { code: code.clone(), ..self.clone() };
        }
        let mut code: Vec<_> = self.operands.iter().rev().map(|operand| format_print(operand.get_prefix())).collect();
        for (index, line) in expected_output.lines().enumerate() {
            let prefix = self.result_types.get(index).copied().unwrap_or('a');
            code.push(match parse_printed_number(prefix, line) {
                Some(number) => format!("{}\n{}", format_push(number), format_print(prefix)),
                None if line.ends_with("Exception") => {
                    format!(
                        "{}\ninvokevirtual java/lang/Object/getClass()Ljava/lang/Class;",
                        format_push(Operand::Null)
                    )
                }
                None => format_marker(line),
            });
        }
        Probe { code: code.join("\n"), result_types: Vec::new(), ..self.clone() }
    }

    /// `run` invokes `test` and prints the class of any exception that it throws.
    fn format_class(&self, name: &str) -> String {
        let descriptor: String = self.parameters.iter().map(|value| get_descriptor(value.get_prefix())).collect();
        let format_pushes =
            |values: &[Operand]| values.iter().map(|&value| format_push(value) + "\n").collect::<String>();
        let (arguments, operands) = (format_pushes(&self.parameters), format_pushes(&self.operands));
        let prints: String = self.result_types.iter().map(|&prefix| format_print(prefix) + "\n").collect();
        let (code, members, print_string) = (&self.code, &self.members, format_print('a'));
        let methods = format!(
            "{members}
            .method static test({descriptor})V\n{operands}{code}\n{prints}return\n.end method
            .method static run()V
                .catch java/lang/RuntimeException from start to end using handler
            start:\n{arguments}invokestatic {THIS}/test({descriptor})V
            end:
                return
            handler:
                invokevirtual java/lang/Object/getClass()Ljava/lang/Class;
                invokevirtual java/lang/Class/getName(){STRING}\n{print_string}
                return
            .end method"
        );
        let mut text = format!("\n.version 49\n.class super {name}\n");
        for line in declare_fields(&methods).iter().map(String::as_str).chain(methods.lines()).map(str::trim) {
            let is_outdented =
                line.ends_with(':') || [".field", ".method", ".end"].iter().any(|word| line.starts_with(word));
            if !line.is_empty() {
                text.extend([if is_outdented { "" } else { "    " }, line, "\n"]);
            }
        }
        text.replace(THIS, name)
    }
}

/// Declares each static field that `code` reads. `objectN` holds its own name, and the others their default values.
fn declare_fields(code: &str) -> Vec<String> {
    let read_field = |line: &str| {
        let (name, descriptor) = line.trim().strip_prefix("getstatic ")?.strip_prefix(THIS)?[1..].split_once(' ')?;
        let declaration = format!(".field static {name} {descriptor}");
        let value = if name.starts_with("object") { format!(" = \"{name}\"") } else { String::new() };
        (!code.contains(&declaration)).then(|| declaration + &value)
    };
    let mut fields: Vec<String> = code.lines().filter_map(read_field).collect();
    fields.sort();
    fields.dedup();
    fields
}

pub(super) fn get_descriptor(prefix: char) -> &'static str {
    match prefix {
        'i' => "I",
        'l' => "J",
        'f' => "F",
        'd' => "D",
        _ => OBJECT,
    }
}

/// `value` as a literal of the text format.
pub(super) fn format_literal(value: Operand) -> String {
    match value {
        Operand::Int(number) => number.to_string(),
        Operand::Long(number) => format!("{number}L"),
        Operand::Float(bits) => format!("{:?}f", f32::from_bits(bits)).replace("inf", "Infinity"),
        Operand::Double(bits) => format!("{:?}d", f64::from_bits(bits)).replace("inf", "Infinity"),
        Operand::Null | Operand::Object(_) => "\"text\"".into(),
    }
}

pub(super) fn format_push(value: Operand) -> String {
    match value {
        Operand::Null => format!("getstatic {THIS}/unset {OBJECT}"),
        Operand::Object(number) => format!("getstatic {THIS}/object{number} {STRING}"),
        Operand::Long(_) | Operand::Double(_) => format!("ldc2_w {}", format_literal(value)),
        Operand::Int(_) | Operand::Float(_) => format!("ldc {}", format_literal(value)),
    }
}

/// Prints the value above the `PrintStream` on the stack. A `float` or `double` is printed as its bits.
pub(super) fn format_println(prefix: char) -> String {
    let (conversion, printed_type) = match prefix {
        'f' => ("invokestatic java/lang/Float/floatToIntBits(F)I\n", "I"),
        'd' => ("invokestatic java/lang/Double/doubleToLongBits(D)J\n", "J"),
        _ => ("", get_descriptor(prefix)),
    };
    format!("{conversion}invokevirtual java/io/PrintStream/println({printed_type})V")
}

/// Pops and prints a value of the type `prefix`.
pub(super) fn format_print(prefix: char) -> String {
    let field = format!("{THIS}/result {}", get_descriptor(prefix));
    format!("putstatic {field}\n{OUT}\ngetstatic {field}\n{}", format_println(prefix))
}

/// Prints `text`, to show that control reached this point.
pub(super) fn format_marker(text: &str) -> String {
    format!("{OUT}\nldc \"{text}\"\n{}", format_println('a'))
}

/// The inverse of [`format_println`].
fn parse_printed_number(prefix: char, line: &str) -> Option<Operand> {
    let number: i64 = line.parse().ok()?;
    match prefix {
        'i' => Some(Operand::Int(number as i32)),
        'l' => Some(Operand::Long(number)),
        'f' => Some(Operand::Float(number as u32)),
        'd' => Some(Operand::Double(number as u64)),
        _ => None,
    }
}
