//! §4.9.1: the static constraints on the operands of instructions.

use super::pool_types::NameKind;
use super::{Environment, Step, Verifier};
use crate::ch4_class_file::descriptors::{MAX_DIMENSIONS, MAX_PARAMETER_SLOTS};
use crate::ch4_class_file::format_checking::constants::REFERENCE_PARAMETERS;
use crate::ch4_class_file::{Constant, FieldType};
use crate::ch7_opcodes::{Form, Instruction, Opcode};
use crate::{Rule, rule};

rule!(NO_SUBROUTINES, "4.9.1/subroutine", VerifyError, "From version 51, there is no jsr, jsr_w or ret.", versions: 51..=u16::MAX);
rule!(
    BRANCH_TARGET,
    "4.9.1/branch-target",
    VerifyError,
    "Each target of a jump or switch is an instruction of the method."
);
rule!(KEYS_ARE_SORTED, "4.9.1/lookupswitch-order", VerifyError, "The keys of a lookupswitch increase.");
rule!(PADDING_IS_ZERO, "4.9.1/switch-padding", VerifyError, "The padding of a switch is zero.", binds: Nobody);
rule!(LDC_OPERAND, "4.9.1/ldc", VerifyError, "ldc and ldc_w load a loadable constant that is not a long or double.");
rule!(LDC2_OPERAND, "4.9.1/ldc2", VerifyError, "ldc2_w loads a long or double.");
rule!(FIELD_OPERAND, "4.9.1/field-operand", VerifyError, "A field instruction refers to a Fieldref.");
rule!(
    METHOD_OPERAND,
    "4.9.1/method-operand",
    VerifyError,
    "An invocation refers to its own kind of constant. From version 52, invokespecial and invokestatic may name interface methods."
);
rule!(
    INTERFACE_COUNT,
    "4.9.1/invokeinterface-count",
    VerifyError,
    "The count of invokeinterface is the size of its arguments and receiver."
);
rule!(
    RESERVED_ZERO,
    "4.9.1/reserved-operand",
    VerifyError,
    "The last byte of invokeinterface and the last two of invokedynamic are zero."
);
rule!(
    SPECIAL_METHOD,
    "4.9.1/special-method",
    VerifyError,
    "Only invokespecial invokes <init>, and nothing invokes <clinit>."
);
rule!(
    CLASS_OPERAND,
    "4.9.1/class-operand",
    VerifyError,
    "An instruction that names a type refers to a Class constant."
);
rule!(NEW_NOT_ARRAY, "4.9.1/new-array", VerifyError, "new does not name an array type.");
rule!(
    ANEWARRAY_DIMENSIONS,
    "4.9.1/anewarray-dimensions",
    VerifyError,
    "anewarray makes an array of at most 255 dimensions."
);
rule!(
    MULTIANEWARRAY_DIMENSIONS,
    "4.9.1/multianewarray-dimensions",
    VerifyError,
    "multianewarray makes at least one dimension, and no more than its type has."
);
rule!(ARRAY_TYPE_CODE, "4.9.1/newarray-type", VerifyError, "The operand of newarray is from 4 to 11.");
rule!(
    LOCAL_INDEX,
    "4.9.1/local-index",
    VerifyError,
    "The local variables that an instruction uses are below max_locals."
);

impl<E: Environment> Verifier<'_, E> {
    /// The type rules rely on this for the kinds of their constants.
    #[inline(always)]
    pub(super) fn operands_are_legal(&mut self, instruction: &Instruction) -> Step {
        let Instruction { opcode, index, value, .. } = *instruction;
        match opcode.form() {
            Form::Bare | Form::ImplicitConstant(_) | Form::Byte | Form::Short | Form::Wide => {}
            Form::ImplicitLocal(_) | Form::Local | Form::Iinc => {
                let end = u32::from(index) + u32::from(opcode.local_slots());
                require!(
                    self,
                    LOCAL_INDEX,
                    end <= self.max_locals.into(),
                    "uses local {}, and max_locals is {}",
                    end - 1,
                    self.max_locals
                );
                self.not_a_subroutine(opcode == Opcode::Ret)?;
            }
            Form::Branch | Form::WideBranch => {
                self.not_a_subroutine(matches!(opcode, Opcode::Jsr | Opcode::JsrW))?;
                self.target_is_instruction(instruction.target)?;
            }
            Form::Tableswitch | Form::Lookupswitch => self.switch_is_legal(*instruction)?,
            Form::Newarray => require!(
                self,
                ARRAY_TYPE_CODE,
                FieldType::of_array_type_code(value).is_some(),
                "the type code is {value}"
            ),
            Form::NarrowPool | Form::Pool | Form::Invokeinterface | Form::Invokedynamic | Form::Multianewarray => {
                self.constant_is_legal(opcode, index, value, instruction.reserved)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn not_a_subroutine(&mut self, is_one: bool) -> Step {
        require!(self, NO_SUBROUTINES, !is_one, "a class of version {} uses a subroutine", self.class.version);
        Ok(())
    }

    #[inline]
    fn target_is_instruction(&mut self, target: u32) -> Step {
        let held = self.layout.is_instruction(target).then_some(());
        demand!(self, BRANCH_TARGET, held, "jumps to {}, where no instruction starts", target as i32);
        Ok(())
    }

    fn switch_is_legal(&mut self, instruction: Instruction) -> Step {
        if let Some(switch) = instruction.switch() {
            require!(self, PADDING_IS_ZERO, switch.padding.iter().all(|&byte| byte == 0), "the padding is not zero");
            require!(
                self,
                KEYS_ARE_SORTED,
                switch.cases().is_sorted_by(|one, next| one.0 < next.0),
                "the keys do not increase"
            );
        }
        instruction.targets().try_for_each(|target| self.target_is_instruction(target))
    }

    #[inline(always)]
    fn refers_to(&mut self, rule: &'static Rule, index: u16, held: bool, wanted: &str) -> Step {
        if !held {
            return self.refers_wrongly(rule, index, wanted);
        }
        self.environment.observe(rule, true);
        Ok(())
    }

    #[cold]
    fn refers_wrongly(&mut self, rule: &'static Rule, index: u16, wanted: &str) -> Step {
        let kind = self.class.constant_pool.get(index).kind_name();
        demand!(self, rule, None, "needs {wanted}, but #{index} is of kind {kind}")
    }

    #[inline(always)]
    fn constant_is_legal(&mut self, opcode: Opcode, index: u16, value: i32, reserved: u16) -> Step {
        use Opcode::*;
        let constant = self.class.constant_pool.get(index);
        match opcode {
            Ldc | LdcW => {
                let held = self.loadable_type(index)?.is_some_and(|loaded| loaded.size() == 1);
                self.refers_to(LDC_OPERAND, index, held, "a one-word constant that is loadable at this version")
            }
            Ldc2W => {
                let held = self.loadable_type(index)?.is_some_and(|loaded| loaded.size() == 2);
                self.refers_to(LDC2_OPERAND, index, held, "a long or double")
            }
            Getstatic | Putstatic | Getfield | Putfield => {
                self.refers_to(FIELD_OPERAND, index, matches!(constant, Constant::Fieldref { .. }), "a Fieldref")
            }
            Invokevirtual | Invokespecial | Invokestatic | Invokeinterface | Invokedynamic => {
                self.invocation_is_legal(opcode, index, value, reserved)
            }
            _ => {
                self.refers_to(CLASS_OPERAND, index, matches!(constant, Constant::Class { .. }), "a Class")?;
                let has = self.class_type(index)?.dimensions();
                match opcode {
                    New => require!(self, NEW_NOT_ARRAY, has == 0, "names an array type"),
                    Anewarray => require!(
                        self,
                        ANEWARRAY_DIMENSIONS,
                        has < MAX_DIMENSIONS,
                        "makes an array of {} dimensions",
                        has + 1
                    ),
                    Multianewarray => {
                        let held = (1..=has).contains(&(value as usize));
                        require!(
                            self,
                            MULTIANEWARRAY_DIMENSIONS,
                            held,
                            "makes {value} dimensions of a type that has {has}"
                        );
                    }
                    _ => {}
                }
                Ok(())
            }
        }
    }

    #[inline(always)]
    fn invocation_is_legal(&mut self, opcode: Opcode, index: u16, count: i32, reserved: u16) -> Step {
        use Opcode::*;
        let suits = match self.class.constant_pool.get(index) {
            Constant::Methodref { .. } => matches!(opcode, Invokevirtual | Invokespecial | Invokestatic),
            Constant::InterfaceMethodref { .. } => {
                opcode == Invokeinterface
                    || matches!(opcode, Invokespecial | Invokestatic) && self.class.version.major >= 52
            }
            Constant::InvokeDynamic { .. } => opcode == Invokedynamic,
            _ => false,
        };
        let wanted = match opcode {
            Invokeinterface => "an InterfaceMethodref",
            Invokedynamic => "an InvokeDynamic",
            _ => "a Methodref",
        };
        self.refers_to(METHOD_OPERAND, index, suits, wanted)?;

        let method = self.member(index)?;
        let may_invoke = method.name == NameKind::Ordinary || method.name == NameKind::Init && opcode == Invokespecial;
        require!(self, SPECIAL_METHOD, may_invoke, "names an initialization method");
        let slots = usize::from(method.parameter_slots) + usize::from(!matches!(opcode, Invokestatic | Invokedynamic));
        require!(self, REFERENCE_PARAMETERS, slots <= MAX_PARAMETER_SLOTS, "the arguments fill {slots} slots");
        if opcode == Invokeinterface {
            require!(
                self,
                INTERFACE_COUNT,
                count as usize == slots,
                "the count is {count}, and the arguments fill {slots} slots"
            );
        }
        require!(self, RESERVED_ZERO, reserved == 0, "an operand that must be zero is {reserved}");
        Ok(())
    }
}
