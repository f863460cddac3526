//! What a case's class files show it to be capable of. A choice that it could not observe needs no search.

use std::sync::Arc;

use refjvm_spec::ch4_class_file::ClassFile;
use refjvm_spec::ch7_opcodes::{Opcode, instructions};

/// The methods through which a program can learn whether two references are the same, besides those of `java.util`.
const IDENTITY_METHODS: [&[u8]; 5] = [b"equals", b"hashCode", b"identityHashCode", b"addSuppressed", b"initCause"];

#[derive(Clone, Copy, Default)]
pub struct CaseTraits {
    /// Whether it can tell two objects of one class apart.
    pub compares_references: bool,
    /// Whether it can have class loaders of its own, or define a class.
    pub defines_classes: bool,
}

impl CaseTraits {
    pub fn scan(class_files: &[Arc<[u8]>]) -> CaseTraits {
        let mut traits = CaseTraits::default();
        for file in class_files.iter().filter_map(|bytes| ClassFile::read_prefix(&mut &bytes[..]).ok()) {
            let pool = &file.constant_pool;
            for member in pool.iter().filter_map(|(index, _)| pool.member_ref(index)) {
                traits.compares_references |=
                    IDENTITY_METHODS.contains(&member.name) || member.class.starts_with(b"java/util/");
                traits.defines_classes |= member.name.starts_with(b"define")
                    || member.name == b"<init>" && member.class.ends_with(b"ClassLoader");
            }
            let is_comparison = |opcode| matches!(opcode, Opcode::IfAcmpeq | Opcode::IfAcmpne);
            let mut bodies = file.methods.iter().filter_map(|method| file.code(method));
            traits.compares_references |= bodies
                .any(|code| instructions(&code.code).flatten().any(|instruction| is_comparison(instruction.opcode)));
        }
        traits
    }
}
