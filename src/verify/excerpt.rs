//! The instructions around a fault, for a diagnostic to show.

use refjvm_spec::ch4_class_file::modified_utf8::to_str;
use refjvm_spec::ch4_class_file::violation::TypeReport;
use refjvm_spec::ch4_class_file::{ClassFile, Constant, ConstantPool, FieldType, Member, MemberKind, names};
use refjvm_spec::ch7_opcodes::{Form, Instruction, instructions};

/// How many instructions before the faulty one are shown.
const CONTEXT: usize = 2;

#[derive(Clone, Debug)]
pub struct Excerpt {
    pub source_file: Option<String>,
    pub source_line: Option<u16>,
    /// In order of offset. The last is the faulty one.
    pub lines: Vec<ExcerptLine>,
    pub types: Option<TypeReport>,
}

#[derive(Clone, Debug)]
pub struct ExcerptLine {
    pub offset: u32,
    pub text: String,
    /// Whether instructions are left out before it.
    pub follows_gap: bool,
}

impl Excerpt {
    pub(super) fn at(class: &ClassFile, method: &Member, offset: u32, types: Option<TypeReport>) -> Option<Excerpt> {
        let code = class.code(method)?;
        let origin = types.as_ref().and_then(|types| types.origin.as_ref()).map(|(origin, _)| *origin);
        let before: Vec<_> =
            instructions(&code.code).flatten().take_while(|instruction| instruction.offset <= offset).collect();
        let near = before.len().saturating_sub(CONTEXT + 1);
        let shown = before
            .iter()
            .enumerate()
            .filter(|&(index, instruction)| index >= near || Some(instruction.offset) == origin);

        let mut expected = None;
        let mut lines = Vec::new();
        for (_, instruction) in shown {
            let follows_gap =
                expected.replace(instruction.next_offset()).is_some_and(|next| next != instruction.offset);
            lines.push(ExcerptLine {
                offset: instruction.offset,
                text: spell_instruction(&class.constant_pool, instruction),
                follows_gap,
            });
        }
        if lines.last().is_none_or(|line| line.offset != offset) {
            let text = format!(".bytes {:#04x}", code.code.get(offset as usize)?);
            lines.push(ExcerptLine { offset, text, follows_gap: false });
        }
        let source_file = class.source_file().map(|name| to_str(name).into_owned());
        Some(Excerpt { source_file, source_line: class.line_number(&code, offset), lines, types })
    }
}

pub(crate) fn spell_instruction(pool: &ConstantPool, instruction: &Instruction) -> String {
    let Instruction { opcode, index, value, .. } = *instruction;
    let operands = match opcode.form() {
        Form::Bare | Form::ImplicitConstant(_) | Form::ImplicitLocal(_) | Form::Wide => return opcode.to_string(),
        Form::Tableswitch | Form::Lookupswitch => format!("... default {}", instruction.target as i32),
        Form::Byte | Form::Short => value.to_string(),
        Form::Local => index.to_string(),
        Form::Iinc => format!("{index} {value}"),
        Form::Branch | Form::WideBranch => (instruction.target as i32).to_string(),
        Form::Newarray => FieldType::of_array_type_code(value).map_or(value.to_string(), |element| element.to_string()),
        Form::NarrowPool | Form::Pool | Form::Invokedynamic => spell_constant(pool, index),
        Form::Invokeinterface | Form::Multianewarray => format!("{} {value}", spell_constant(pool, index)),
    };
    format!("{opcode} {operands}")
}

pub(crate) fn spell_constant(pool: &ConstantPool, index: u16) -> String {
    if let Some(member) = pool.member_ref(index) {
        let colon = if member.kind == MemberKind::Field { ":" } else { "" };
        return format!("{}.{}{colon}{}", names::dotted(member.class), to_str(member.name), to_str(member.descriptor));
    }
    let class = pool.class_name(index).map(|name| FieldType::of_class_name(name).to_string());
    let string = || pool.string(index).map(|text| format!("{:?}", to_str(text).chars().take(60).collect::<String>()));
    let dynamic =
        || pool.dynamic(index).map(|(_, name, descriptor)| format!("{} {}", to_str(name), to_str(descriptor)));
    let number = || match *pool.get(index) {
        Constant::Integer { value } => Some(value.to_string()),
        Constant::Long { value } => Some(format!("{value}L")),
        Constant::Float { bits } => Some(format!("{:?}f", f32::from_bits(bits))),
        Constant::Double { bits } => Some(format!("{:?}", f64::from_bits(bits))),
        _ => None,
    };
    class
        .or_else(string)
        .or_else(dynamic)
        .or_else(number)
        .unwrap_or_else(|| format!("#{index} ({})", pool.get(index).kind_name()))
}
