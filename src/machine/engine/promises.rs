//! What verification promises about the objects that an instruction is given, beyond their being references.

use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::special_methods::is_signature_polymorphic;
use refjvm_spec::ch2_structure::{Completion, Reference, Type};
use refjvm_spec::ch5_linking::Class;
use refjvm_spec::ch6_instructions::linking::link_for_execution;
use refjvm_spec::ch6_instructions::{fields, invocation};
use refjvm_spec::ch7_opcodes::{Instruction, Opcode};

use super::checked::Checked;

impl Checked<'_> {
    /// Gets stuck if an operand is an object of the wrong class. Linking first changes nothing that can be seen,
    /// because it is the first thing that the instruction does.
    pub fn check_promises(&mut self, instruction: &Instruction) -> Completion {
        use Opcode::*;
        let (current, index) = (self.routine.method.class, instruction.index);
        match instruction.opcode {
            Arraylength => self.expect_array(0, None),
            Iaload | Laload | Faload | Daload | Aaload | Baload | Caload | Saload => {
                self.expect_array(1, Some(COMPONENTS[instruction.opcode as usize - Iaload as usize]));
            }
            Iastore | Lastore | Fastore | Dastore | Aastore | Bastore | Castore | Sastore => {
                let component = COMPONENTS[instruction.opcode as usize - Iastore as usize];
                self.expect_array(1 + component.kind().category(), Some(component));
            }
            Getfield | Putfield => {
                let field =
                    link_for_execution(self.vm, current, instruction, |vm| fields::link_getfield(vm, current, index))?;
                let stored = Type::of_descriptor(self.vm.area.field(field).descriptor()).expect("a field descriptor");
                let depth = if instruction.opcode == Putfield { stored.kind().category() } else { 0 };
                self.expect_instance(self.peek_object(depth), field.class);
            }
            Invokevirtual | Invokespecial => {
                let linked = link_for_execution(self.vm, current, instruction, |vm| {
                    invocation::link_instance_method(vm, current, index)
                })?;
                // Interface types are not verified, so `invokespecial` may reach a default method with any object.
                if !self.vm.area[linked.named].is_interface()
                    && !is_signature_polymorphic(&self.vm.area, linked.resolved)
                {
                    let receiver = self.top.checked_sub(self.arguments + 1).and_then(|depth| self.peek_object(depth));
                    self.expect_instance(receiver, linked.named);
                }
            }
            Athrow
                if self.peek_object(0).is_some_and(|thrown| !self.vm.is_instance_of(thrown, "java/lang/Throwable")) =>
            {
                self.get_stuck(format_args!("what is thrown is not a Throwable"));
            }
            _ => {}
        }
        Ok(())
    }

    fn expect_array(&mut self, depth: usize, component: Option<Type>) {
        let Some(array) = self.peek_object(depth) else { return };
        let found = self.vm.component_type(array);
        let is_right = |expected| expected == found || (expected, found) == (Type::Byte, Type::Boolean);
        if !self.vm.is_array(array) || !component.is_none_or(is_right) {
            let class = self.vm.class_name(self.vm.class_of(array));
            self.get_stuck(format_args!("a {class} is not the kind of array that the instruction takes"));
        }
    }

    fn expect_instance(&mut self, object: Option<Reference>, expected: Class) {
        let Some(class) = object.map(|object| self.vm.class_of(object)) else { return };
        // An array type may name interfaces too, which again are not verified.
        let both_are_arrays = self.vm.area[class].is_array() && self.vm.area[expected].is_array();
        if !both_are_arrays && !self.vm.conforms(class, expected) {
            let [class, expected] = [class, expected].map(|class| self.vm.class_name(class));
            self.get_stuck(format_args!("a {class} was used as a {expected}"));
        }
    }
}

/// The component types of the array loads and of the array stores, in the order of their opcodes.
const COMPONENTS: [Type; 8] =
    [Type::Int, Type::Long, Type::Float, Type::Double, Type::Reference, Type::Byte, Type::Char, Type::Short];
