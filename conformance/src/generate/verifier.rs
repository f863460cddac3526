//! The `verifier` family: well-typed code, or such code with one thing changed, or a method from a catalog of the
//! rules that chance would seldom reach. The class is linked and never run.

use std::sync::LazyLock;

use arbitrary::Unstructured;
use refjvm_spec::ch7_opcodes::{Form, Opcode};

use super::catalog::{self, Entry};
use super::code::Program;
use super::dice::Dice;
use super::format::Specimen;
use crate::text;

pub static CATALOG: LazyLock<Vec<Entry>> = LazyLock::new(|| catalog::parse(include_str!("verifier.txt")));

const FRAME_TYPES: [&str; 11] = [
    "top",
    "int",
    "float",
    "long",
    "double",
    "null",
    "uninitializedThis",
    "java/lang/Object",
    "java/lang/String",
    "T",
    "[I",
];

pub fn draw(u: &mut Unstructured) -> Specimen {
    match u.below(8) {
        0 | 1 => Specimen { class: Program::to_verify(u).class() },
        2..5 => {
            let sound = Program::to_verify(u).class();
            Specimen { class: with_one_change(u, &sound).unwrap_or(sound) }
        }
        _ => {
            let entry = u.pick(&CATALOG);
            of_entry(u, &entry)
        }
    }
}

pub fn of_entry(u: &mut Unstructured, entry: &Entry) -> Specimen {
    let usual = u.weighted(&[(4, 61), (1, 51), (1, 50), (3, 49)]);
    Specimen::around(entry.draw_version(u, usual), &entry.draw(u))
}

/// Changes one line of the class as it disassembles, where its frames and limits are stated and so stay as they were.
fn with_one_change(u: &mut Unstructured, class: &str) -> Option<String> {
    let stated = text::disassemble_without_pool(&text::assemble(class).ok()?.first()?.bytes);
    let mut lines: Vec<String> = stated.lines().map(String::from).collect();
    let wanted = u.weighted(&[(6, ""), (2, ".stack"), (1, ".limit")]);
    let is_wanted = |line: &str| match line.split_whitespace().next() {
        Some(first) if wanted.is_empty() => Opcode::from_mnemonic(first).is_some_and(|opcode| !is_switch(opcode)),
        first => first == Some(wanted),
    };
    let at = u.pick_from((0..lines.len()).filter(|&at| is_wanted(&lines[at])))?;
    let mut words: Vec<String> = lines[at].split_whitespace().map(String::from).collect();
    match wanted {
        ".limit" => *words.last_mut()? = words.last()?.parse::<u16>().ok()?.checked_sub(1)?.to_string(),
        _ if u.one_in(4) => words.clear(),
        ".stack" => {
            *u.pick_from(words.iter_mut().skip(2).filter(|word| FRAME_TYPES.contains(&word.as_str())))? =
                u.pick(&FRAME_TYPES).into()
        }
        _ => words[0] = relative(u, Opcode::from_mnemonic(&words[0])?)?.to_string(),
    }
    lines[at] = format!("    {}", words.join(" "));
    Some(lines.join("\n") + "\n").filter(|changed| text::assemble(changed).is_ok())
}

fn is_switch(opcode: Opcode) -> bool {
    matches!(opcode.form(), Form::Tableswitch | Form::Lookupswitch)
}

/// Another opcode that takes the same operands. Neighbours in the table are the easiest to confuse.
fn relative(u: &mut Unstructured, opcode: Opcode) -> Option<Opcode> {
    let has_operands = |form| !matches!(form, Form::Bare | Form::ImplicitConstant(_) | Form::ImplicitLocal(_));
    let reach = if u.one_in(3) { u8::MAX } else { 4 };
    u.pick_from(Opcode::ALL.iter().copied().filter(|&other| {
        let same_form = other.form() == opcode.form() || !(has_operands(other.form()) || has_operands(opcode.form()));
        other != opcode && same_form && (other as u8).abs_diff(opcode as u8) <= reach
    }))
}
