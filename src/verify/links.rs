//! Resolves what each instruction refers to and applies its linking checks, running no bootstrap method.

use refjvm_spec::ch2_structure::{Completion, Reference, Type, Value};
use refjvm_spec::ch4_class_file::ClassFile;
use refjvm_spec::ch5_linking::dynamic::{self, Bootstrap, InvokeLibrary, Invoker};
use refjvm_spec::ch5_linking::method_handles::{DirectHandle, MethodType};
use refjvm_spec::ch5_linking::{Class, Component, Method, resolution};
use refjvm_spec::ch6_instructions::linking::link_instruction;
use refjvm_spec::ch7_opcodes::{Instruction, Opcode, instructions};
use rustc_hash::FxHashSet;

use super::linker::OutlineLinker;
use super::{Finding, Phase};

impl OutlineLinker<'_, '_> {
    /// What fails to link in `class`, which has been verified and whose whole `file` is in the method area. Each
    /// failure is given once, where it first happens.
    pub fn check_links(&mut self, class: Class, file: &ClassFile) -> Vec<Finding> {
        let (mut findings, mut reported) = (Vec::new(), FxHashSet::default());
        for (member, index) in file.methods.iter().zip(0..=u16::MAX) {
            let Some(code) = file.code(member) else { continue };
            let mut note = |linker: &Self, linked: Completion, offset: u32| {
                let Err(abrupt) = linked else { return };
                let finding = match linker.finding(abrupt) {
                    (_, Some(culprit)) => linker.load_failure(abrupt, culprit),
                    (finding, None) => finding.clone().at_version(file.version.major),
                };
                if reported.insert(finding.message.clone()) {
                    findings.push(Finding { phase: Phase::Resolution, ..finding }.in_method(
                        file,
                        index.into(),
                        Some(offset),
                        None,
                    ));
                }
            };
            for instruction in instructions(&code.code).flatten() {
                let linked = self.link_instruction(Method { class, index }, &instruction);
                note(self, linked, instruction.offset);
            }
            for handler in code.exception_table.iter().filter(|handler| handler.catch_type != 0) {
                let linked = resolution::resolve_class(self, class, handler.catch_type).map(drop);
                note(self, linked, handler.handler_pc.into());
            }
        }
        findings
    }

    fn link_instruction(&mut self, method: Method, instruction: &Instruction) -> Completion {
        use Opcode::*;
        let (class, index) = (method.class, instruction.index);
        match instruction.opcode {
            Ldc | LdcW | Ldc2W => dynamic::resolve_constant(self, class, index).map(drop),
            Invokedynamic => dynamic::resolve_call_site(self, method, instruction.offset, index).map(drop),
            _ => link_instruction(self, method, instruction),
        }
    }
}

/// There is no heap and nothing runs, so every object is null and every invocation is taken to succeed. What is left
/// of §5.4.3.5 and §5.4.3.6 is the resolution of classes and members.
impl InvokeLibrary for OutlineLinker<'_, '_> {
    fn intern(&mut self, _: &[u8]) -> Completion<Reference> {
        Ok(Reference::NULL)
    }

    fn class_object(&mut self, _: Component) -> Completion<Reference> {
        Ok(Reference::NULL)
    }

    fn box_value(&mut self, _: Type, _: Value) -> Completion<Reference> {
        Ok(Reference::NULL)
    }

    fn new_method_type(&mut self, _: &MethodType) -> Completion<Reference> {
        Ok(Reference::NULL)
    }

    fn new_method_handle(&mut self, _: DirectHandle, _: &MethodType) -> Completion<Reference> {
        Ok(Reference::NULL)
    }

    fn bootstrap_constant(&mut self, _: &Bootstrap) -> Completion<Value> {
        Ok(Reference::NULL.into())
    }

    fn bootstrap_call_site(&mut self, bootstrap: &Bootstrap) -> Completion<Invoker> {
        Ok(Invoker { method: Method { class: bootstrap.caller, index: 0 }, appendix: Reference::NULL })
    }

    fn polymorphic_invoker(&mut self, _: Class, method: Method, _: &[u8]) -> Completion<Invoker> {
        Ok(Invoker { method, appendix: Reference::NULL })
    }
}
