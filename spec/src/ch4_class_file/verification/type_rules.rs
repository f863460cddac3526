//! §4.10.1.9: the type rule of each instruction. Type inference models instructions with the same rules (§4.10.2.2).
//!
//! A rule turns the incoming type state into the outgoing one. Where control goes next is the caller's concern.

use super::findings::Suspect;
use super::type_state::NO_UNDERFLOW;
use super::types::Type;
use super::{Environment, Step, Verifier};
use crate::ch4_class_file::FieldType;
use crate::ch7_opcodes::{Instruction, Opcode};
use crate::rule;

rule!(
    WHOLE_VALUES,
    "4.10.1.9/value-category",
    VerifyError,
    "pop, dup, swap and their kin move whole values: never half of a long or double, and never top."
);
rule!(RETURN_KIND, "4.10.1.9/return-kind", VerifyError, "A return instruction suits the method's return type.");
rule!(
    RETURNS_INITIALIZED,
    "4.10.1.9/return-uninitialized",
    VerifyError,
    "<init> returns only after it has invoked another <init> on this."
);
rule!(
    NEW_IS_FRESH,
    "4.10.1.9/new-on-stack",
    VerifyError,
    "When new runs, no object that it made earlier is on the stack uninitialized."
);
rule!(USES_INITIALIZED, "4.10.2.4/uninitialized-use", VerifyError,
    "Type inference rejects the use of an uninitialized object. Comparing or locking one may count, though type checking allows both.",
    versions: 0..=50, binds: Either);

const INT: Type = Type::INT;
const LONG: Type = Type::LONG;
const FLOAT: Type = Type::FLOAT;
const DOUBLE: Type = Type::DOUBLE;
const REFERENCE: Type = Type::REFERENCE;
const VOID: Type = Type::VOID;

impl<E: Environment> Verifier<'_, E> {
    /// `instructionIsTypeSafe`, for an instruction that meets the static constraints.
    #[inline(always)]
    pub(super) fn instruction_is_type_safe(&mut self, instruction: &Instruction) -> Step {
        use Opcode::*;
        let Instruction { opcode, index, .. } = *instruction;
        let array_of = Type::array_of_primitive;
        match opcode {
            Nop | Goto | GotoW | Wide => Ok(()),

            AconstNull => self.push(Type::NULL),
            IconstM1 | Iconst0 | Iconst1 | Iconst2 | Iconst3 | Iconst4 | Iconst5 | Bipush | Sipush => self.push(INT),
            Lconst0 | Lconst1 => self.transition([], LONG),
            Fconst0 | Fconst1 | Fconst2 => self.transition([], FLOAT),
            Dconst0 | Dconst1 => self.transition([], DOUBLE),
            Ldc | LdcW | Ldc2W => self.loadable_type(index)?.map_or(Ok(()), |loaded| self.push(loaded)),

            Iload | Iload0 | Iload1 | Iload2 | Iload3 => self.load_local(index, INT),
            Lload | Lload0 | Lload1 | Lload2 | Lload3 => self.load_local(index, LONG),
            Fload | Fload0 | Fload1 | Fload2 | Fload3 => self.load_local(index, FLOAT),
            Dload | Dload0 | Dload1 | Dload2 | Dload3 => self.load_local(index, DOUBLE),
            Aload | Aload0 | Aload1 | Aload2 | Aload3 => self.load_local(index, REFERENCE),
            Iaload => self.transition([array_of(FieldType::Int), INT], INT),
            Laload => self.transition([array_of(FieldType::Long), INT], LONG),
            Faload => self.transition([array_of(FieldType::Float), INT], FLOAT),
            Daload => self.transition([array_of(FieldType::Double), INT], DOUBLE),
            Caload => self.transition([array_of(FieldType::Char), INT], INT),
            Saload => self.transition([array_of(FieldType::Short), INT], INT),
            Baload => self.transition([INT], VOID).and_then(|()| self.pop_small_array()).and_then(|()| self.push(INT)),
            Aaload => self.aaload(),

            Istore | Istore0 | Istore1 | Istore2 | Istore3 => self.store_local(index, INT),
            Lstore | Lstore0 | Lstore1 | Lstore2 | Lstore3 => self.store_local(index, LONG),
            Fstore | Fstore0 | Fstore1 | Fstore2 | Fstore3 => self.store_local(index, FLOAT),
            Dstore | Dstore0 | Dstore1 | Dstore2 | Dstore3 => self.store_local(index, DOUBLE),
            Astore | Astore0 | Astore1 | Astore2 | Astore3 => self.astore(index),
            Iastore => self.transition([array_of(FieldType::Int), INT, INT], VOID),
            Lastore => self.transition([array_of(FieldType::Long), INT, LONG], VOID),
            Fastore => self.transition([array_of(FieldType::Float), INT, FLOAT], VOID),
            Dastore => self.transition([array_of(FieldType::Double), INT, DOUBLE], VOID),
            Castore => self.transition([array_of(FieldType::Char), INT, INT], VOID),
            Sastore => self.transition([array_of(FieldType::Short), INT, INT], VOID),
            Bastore => self.transition([INT, INT], VOID).and_then(|()| self.pop_small_array()),
            Aastore => self.transition([Type::OBJECT.with_dimensions(1), INT, Type::OBJECT], VOID),

            Pop => self.pop_words(1),
            Pop2 => self.pop_words(2),
            Dup => self.duplicate(1, 0),
            DupX1 => self.duplicate(1, 1),
            DupX2 => self.duplicate(1, 2),
            Dup2 => self.duplicate(2, 0),
            Dup2X1 => self.duplicate(2, 1),
            Dup2X2 => self.duplicate(2, 2),
            Swap => self.swap(),

            Iadd | Isub | Imul | Idiv | Irem | Ishl | Ishr | Iushr | Iand | Ior | Ixor => {
                self.transition([INT, INT], INT)
            }
            Ladd | Lsub | Lmul | Ldiv | Lrem | Land | Lor | Lxor => self.transition([LONG, LONG], LONG),
            Fadd | Fsub | Fmul | Fdiv | Frem => self.transition([FLOAT, FLOAT], FLOAT),
            Dadd | Dsub | Dmul | Ddiv | Drem => self.transition([DOUBLE, DOUBLE], DOUBLE),
            Lshl | Lshr | Lushr => self.transition([LONG, INT], LONG),
            Ineg | I2b | I2c | I2s => self.transition([INT], INT),
            Lneg => self.transition([LONG], LONG),
            Fneg => self.transition([FLOAT], FLOAT),
            Dneg => self.transition([DOUBLE], DOUBLE),
            Iinc => self.read_local(index, INT).map(drop),

            I2l => self.transition([INT], LONG),
            I2f => self.transition([INT], FLOAT),
            I2d => self.transition([INT], DOUBLE),
            L2i => self.transition([LONG], INT),
            L2f => self.transition([LONG], FLOAT),
            L2d => self.transition([LONG], DOUBLE),
            F2i => self.transition([FLOAT], INT),
            F2l => self.transition([FLOAT], LONG),
            F2d => self.transition([FLOAT], DOUBLE),
            D2i => self.transition([DOUBLE], INT),
            D2l => self.transition([DOUBLE], LONG),
            D2f => self.transition([DOUBLE], FLOAT),

            Lcmp => self.transition([LONG, LONG], INT),
            Fcmpl | Fcmpg => self.transition([FLOAT, FLOAT], INT),
            Dcmpl | Dcmpg => self.transition([DOUBLE, DOUBLE], INT),
            Ifeq | Ifne | Iflt | Ifge | Ifgt | Ifle | Tableswitch | Lookupswitch => self.pop(INT).map(drop),
            IfIcmpeq | IfIcmpne | IfIcmplt | IfIcmpge | IfIcmpgt | IfIcmple => self.transition([INT, INT], VOID),
            IfAcmpeq | IfAcmpne => self.pop_used_reference().and_then(|()| self.pop_used_reference()),
            Ifnull | Ifnonnull => self.pop(REFERENCE).map(drop),
            Monitorenter | Monitorexit => self.pop_used_reference(),

            Jsr | JsrW => self.jsr(instruction.target),
            Ret => self.returning_subroutine(index).map(drop),
            Ireturn => self.return_value(self.return_type == INT),
            Lreturn => self.return_value(self.return_type == LONG),
            Freturn => self.return_value(self.return_type == FLOAT),
            Dreturn => self.return_value(self.return_type == DOUBLE),
            Areturn => self.return_value(self.return_type.is_named()),
            Return => self.return_value(self.return_type == VOID),

            Getstatic => self.member(index).and_then(|field| self.push(field.result)),
            Putstatic => self.member(index).and_then(|field| self.transition([field.result], VOID)),
            Getfield => self.getfield(index),
            Putfield => self.putfield(index),
            Invokevirtual | Invokespecial | Invokestatic | Invokeinterface | Invokedynamic => {
                self.invoke(opcode, index)
            }
            New => self.new_object(instruction.offset),
            Newarray => {
                self.transition([INT], FieldType::of_array_type_code(instruction.value).map_or(Type::NULL, array_of))
            }
            Anewarray => {
                let component = self.class_type(index)?;
                self.transition([INT], component.with_dimensions(component.dimensions() + 1))
            }
            Multianewarray => {
                (0..instruction.value).try_for_each(|_| self.transition([INT], VOID))?;
                self.class_type(index).and_then(|array| self.transition([], array))
            }
            Arraylength => {
                self.pop_if("an array", |array| array.dimensions() > 0 || array == Type::NULL)?;
                self.push(INT)
            }
            Athrow => self.transition([Type::THROWABLE], VOID),
            Checkcast => self.class_type(index).and_then(|cast| self.transition([Type::OBJECT], cast)),
            Instanceof => self.transition([Type::OBJECT], INT),
        }
    }

    /// `validTypeTransition`. The operands are listed as they were pushed.
    #[inline(always)]
    fn transition<const N: usize>(&mut self, operands: [Type; N], result: Type) -> Step {
        for wanted in operands.into_iter().rev() {
            self.pop(wanted)?;
        }
        if result == VOID { Ok(()) } else { self.push(result) }
    }

    /// `loadIsTypeSafe`.
    #[inline(always)]
    fn load_local(&mut self, index: u16, wanted: Type) -> Step {
        self.read_local(index, wanted).and_then(|actual| self.push(actual))
    }

    /// `storeIsTypeSafe`.
    #[inline]
    fn store_local(&mut self, index: u16, wanted: Type) -> Step {
        self.pop(wanted).map(|actual| self.write_local(index, actual))
    }

    /// It stores a return address too, which only type inference ever sees (§4.10.2.5).
    #[inline]
    fn astore(&mut self, index: u16) -> Step {
        let actual = self.pop_if("a reference", |actual| actual.is_reference() || actual.subroutine().is_some())?;
        self.write_local(index, actual);
        Ok(())
    }

    fn pop_used_reference(&mut self) -> Step {
        let used = self.pop(REFERENCE)?;
        if self.by_inference {
            require!(self, USES_INITIALIZED, !used.is_uninitialized(), "uses {}", self.show(used));
        }
        Ok(())
    }

    fn aaload(&mut self) -> Step {
        self.pop(INT)?;
        let array = self.pop(Type::OBJECT.with_dimensions(1))?;
        self.push(array.dimensions().checked_sub(1).map_or(Type::NULL, |dimensions| array.with_dimensions(dimensions)))
    }

    /// `isSmallArray`.
    fn pop_small_array(&mut self) -> Step {
        let small =
            [Type::array_of_primitive(FieldType::Byte), Type::array_of_primitive(FieldType::Boolean), Type::NULL];
        self.pop_if("byte[] or boolean[]", |array| small.contains(&array)).map(drop)
    }

    /// `popCategory1` and `popCategory2`: pops values of either category that come to exactly this many words.
    #[inline(always)]
    fn pop_words(&mut self, words: usize) -> Step {
        let floor =
            demand!(self, NO_UNDERFLOW, self.state.height.checked_sub(words), "needs more than the stack holds");
        while self.state.height > floor {
            let index = self.top_value().unwrap_or(floor);
            let found = self.state.stack[index].held;
            let is_whole = index >= floor && found != Type::TOP;
            if !is_whole {
                self.findings.suspect = Some((found, Suspect::Stack(index)));
            }
            demand!(
                self,
                WHOLE_VALUES,
                is_whole.then_some(()),
                "needs a one-word value; the stack holds {}",
                self.show(found)
            );
            self.state.height = index;
        }
        Ok(())
    }

    /// Every form of `dup`: copies the top `copied` words to below the `skipped` words under them.
    #[inline(always)]
    fn duplicate(&mut self, copied: usize, skipped: usize) -> Step {
        let top = self.state.height;
        self.pop_words(copied)?;
        self.pop_words(skipped)?;
        self.has_room(top + copied)?;
        let floor = std::mem::replace(&mut self.state.height, top);
        for index in top - copied..top {
            self.state.push(self.state.stack[index]);
        }
        if skipped > 0 {
            self.state.stack[floor..top + copied].rotate_right(copied);
        }
        Ok(())
    }

    fn swap(&mut self) -> Step {
        self.pop_words(1)?;
        self.pop_words(1)?;
        self.state.stack.swap(self.state.height, self.state.height + 1);
        self.state.height += 2;
        Ok(())
    }

    fn return_value(&mut self, suits_method: bool) -> Step {
        demand!(self, RETURN_KIND, suits_method.then_some(()), "the method returns {}", self.show(self.return_type));
        if self.return_type != VOID {
            return self.pop(self.return_type).map(drop);
        }
        require!(self, RETURNS_INITIALIZED, !self.state.this_uninit, "returns before this is initialized");
        Ok(())
    }

    fn new_object(&mut self, offset: u32) -> Step {
        let object = Type::uninitialized(offset as u16);
        let is_fresh = self.state.operands().iter().all(|slot| slot.held != object);
        require!(self, NEW_IS_FRESH, is_fresh, "the stack already holds {}", self.show(object));
        self.substitute_locals(|held| held == object, Type::TOP)?;
        self.push(object)
    }
}
