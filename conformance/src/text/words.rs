//! The words of the format, shared by the assembler and the disassembler.

use refjvm_spec::ch4_class_file::stack_map::TypeInfo;
use refjvm_spec::ch4_class_file::{AccessFlags, ReferenceKind};

use super::layout::Want;

/// The names that flags have in one kind of structure.
pub type FlagNames = &'static [&'static str];

pub const CLASS_FLAGS: FlagNames = &[
    "public",
    "private",
    "protected",
    "static",
    "final",
    "super",
    "interface",
    "abstract",
    "synthetic",
    "annotation",
    "enum",
    "module",
];
pub const FIELD_FLAGS: FlagNames =
    &["public", "private", "protected", "static", "final", "volatile", "transient", "synthetic", "enum"];
pub const METHOD_FLAGS: FlagNames = &[
    "public",
    "private",
    "protected",
    "static",
    "final",
    "synchronized",
    "bridge",
    "varargs",
    "native",
    "abstract",
    "strict",
    "synthetic",
];
pub const PARAMETER_FLAGS: FlagNames = &["final", "synthetic", "mandated"];
pub const MODULE_FLAGS: FlagNames = &["open", "synthetic", "mandated"];
pub const REQUIRES_FLAGS: FlagNames = &["transitive", "static_phase", "synthetic", "mandated"];
pub const GRANT_FLAGS: FlagNames = &["synthetic", "mandated"];

/// The flag that `word` names, in any structure: the JVMS's name in lower case, without `ACC_`.
pub fn flag(word: &str) -> Option<AccessFlags> {
    let mut upper = [0; "static_phase".len()];
    let upper = upper.get_mut(..word.len()).filter(|_| !word.bytes().any(|byte| byte.is_ascii_uppercase()))?;
    upper.copy_from_slice(word.as_bytes());
    upper.make_ascii_uppercase();
    AccessFlags::from_name(if word == "strictfp" { "STRICT" } else { str::from_utf8(upper).ok()? })
}

/// Appends each flag after a space. Bits that have no name here come last, as a number.
pub fn spell_flags(mut flags: AccessFlags, names: FlagNames, out: &mut String) {
    for name in names {
        if let Some(bit) = flag(name).filter(|&bit| flags.contains(bit)) {
            flags.remove(bit);
            out.extend([" ", name]);
        }
    }
    if !flags.is_empty() {
        out.push_str(&format!(" {:#06x}", flags.bits()));
    }
}

/// The kind of constant that `word` introduces.
pub fn constant_kind(word: &str) -> Option<Want> {
    Some(match word {
        "Utf8" => Want::Utf8,
        "Int" | "Integer" => Want::Int,
        "Float" => Want::Float,
        "Long" => Want::Long,
        "Double" => Want::Double,
        "Class" => Want::Class,
        "String" => Want::String,
        "Field" | "Fieldref" => Want::Field,
        "Method" | "Methodref" => Want::Method,
        "InterfaceMethod" | "InterfaceMethodref" | "interface" => Want::InterfaceMethod,
        "NameAndType" => Want::NameAndType,
        "MethodHandle" => Want::MethodHandle,
        "MethodType" => Want::MethodType,
        "Dynamic" => Want::Dynamic,
        "InvokeDynamic" => Want::InvokeDynamic,
        "Module" => Want::Module,
        "Package" => Want::Package,
        _ => return None,
    })
}

/// The names of the method handle kinds 1 to 9.
pub const REFERENCE_KINDS: [&str; 9] = [
    "getField",
    "getStatic",
    "putField",
    "putStatic",
    "invokeVirtual",
    "invokeStatic",
    "invokeSpecial",
    "newInvokeSpecial",
    "invokeInterface",
];

/// The kind of member that a method handle names unless the text says otherwise.
pub fn handle_target(reference_kind: u8) -> Want {
    use ReferenceKind::*;
    match ReferenceKind::from_byte(reference_kind) {
        Some(GetField | GetStatic | PutField | PutStatic) => Want::Field,
        Some(InvokeInterface) => Want::InterfaceMethod,
        _ => Want::Method,
    }
}

/// The verification types that take no operand: our word, and Krakatau's.
pub const FRAME_TYPES: [(TypeInfo, &str, &str); 7] = [
    (TypeInfo::Top, "top", "Top"),
    (TypeInfo::Integer, "int", "Integer"),
    (TypeInfo::Float, "float", "Float"),
    (TypeInfo::Long, "long", "Long"),
    (TypeInfo::Double, "double", "Double"),
    (TypeInfo::Null, "null", "Null"),
    (TypeInfo::UninitializedThis, "uninitializedThis", "UninitializedThis"),
];

/// Whether a name spelled `word` could be taken for part of the syntax, and so is written in quotes.
pub fn is_reserved(word: &str) -> bool {
    matches!(word, "none" | "all" | "stack" | "Object" | "uninitialized" | "Uninitialized" | "=" | "\\")
        || word.len() <= "UninitializedThis".len()
            && (flag(word).is_some() || FRAME_TYPES.iter().any(|&(_, ours, theirs)| word == ours || word == theirs))
        || constant_kind(word).is_some()
}
