//! §2.11: the body of the interpreter's loop, which links and executes any one instruction.

use super::linking::link_for_execution;
use super::{Interpreter, arithmetic, arrays, control, conversions, fields, invocation, load_store, objects};
use crate::ch2_structure::runtime::Heap;
use crate::ch2_structure::{Completion, Reference, Type, Value, monitors};
use crate::ch4_class_file::MethodDescriptor;
use crate::ch5_linking::dynamic::{self, Invoker};
use crate::ch5_linking::initialization::initialize;
use crate::ch5_linking::{Class, Field, Linker, Method, eagerness, resolution};
use crate::ch7_opcodes::{Instruction, Opcode};
use crate::with_stored_type;

/// Where control goes after an instruction that completes normally.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    Jump(u32),
    /// The arguments are still on the operand stack.
    Invoke(Method),
    InvokeHandle(Invoker),
    Return(Option<Value>),
}

/// Gives `$callback` the instructions that need no linking and leave control to the next, in groups of one shape.
/// Each comes with its function and, if it pushes a value, the kind of that value.
#[macro_export]
macro_rules! with_plain_instructions {
    ($callback:ident) => {
        $callback! {
            unary:
                Ineg arithmetic::ineg Int, Lneg arithmetic::lneg Long,
                Fneg arithmetic::fneg Float, Dneg arithmetic::dneg Double,
                I2l conversions::i2l Long, I2f conversions::i2f Float, I2d conversions::i2d Double,
                L2i conversions::l2i Int, L2f conversions::l2f Float, L2d conversions::l2d Double,
                F2i conversions::f2i Int, F2l conversions::f2l Long, F2d conversions::f2d Double,
                D2i conversions::d2i Int, D2l conversions::d2l Long, D2f conversions::d2f Float,
                I2b conversions::i2b Int, I2c conversions::i2c Int, I2s conversions::i2s Int;
            binary:
                Iadd iadd Int, Ladd ladd Long, Fadd fadd Float, Dadd dadd Double,
                Isub isub Int, Lsub lsub Long, Fsub fsub Float, Dsub dsub Double,
                Imul imul Int, Lmul lmul Long, Fmul fmul Float, Dmul dmul Double,
                Fdiv fdiv Float, Ddiv ddiv Double, Frem frem Float, Drem drem Double,
                Ishl ishl Int, Lshl lshl Long, Ishr ishr Int, Lshr lshr Long, Iushr iushr Int, Lushr lushr Long,
                Iand iand Int, Land land Long, Ior ior Int, Lor lor Long, Ixor ixor Int, Lxor lxor Long,
                Lcmp lcmp Int, Fcmpl fcmpl Int, Fcmpg fcmpg Int, Dcmpl dcmpl Int, Dcmpg dcmpg Int;
            dividing: Idiv idiv Int, Ldiv ldiv Long, Irem irem Int, Lrem lrem Long;
            array_loads:
                Iaload i32, Laload i64, Faload f32, Daload f64, Aaload Reference, Baload i8, Caload u16, Saload i16;
            array_stores: Iastore i32, Lastore i64, Fastore f32, Dastore f64, Castore u16, Sastore i16;
            unary_branches:
                Ifeq ifeq, Ifne ifne, Iflt iflt, Ifge ifge, Ifgt ifgt, Ifle ifle, Ifnull ifnull, Ifnonnull ifnonnull;
            binary_branches:
                IfIcmpeq if_icmpeq, IfIcmpne if_icmpne, IfIcmplt if_icmplt, IfIcmpge if_icmpge,
                IfIcmpgt if_icmpgt, IfIcmple if_icmple, IfAcmpeq if_acmpeq, IfAcmpne if_acmpne;
        }
    };
}

/// Executes one instruction of verified code.
pub fn execute(m: &mut impl Interpreter, instruction: &Instruction) -> Completion<Flow> {
    if load_store::execute_move(m, instruction) {
        return Ok(Flow::Next);
    }
    let branch = |taken| Ok(if taken { Flow::Jump(instruction.target) } else { Flow::Next });
    macro_rules! dispatch {
        (unary: $($unary:ident $module:ident::$unary_fn:ident $_unary:ident),*;
            binary: $($binary:ident $binary_fn:ident $_binary:ident),*;
            dividing: $($dividing:ident $dividing_fn:ident $_dividing:ident),*;
            array_loads: $($load:ident $loaded:ty),*;
            array_stores: $($store:ident $stored:ty),*;
            unary_branches: $($test:ident $test_fn:ident),*;
            binary_branches: $($compare:ident $compare_fn:ident),*;) => {
            match instruction.opcode {
                $(Opcode::$unary => $module::$unary_fn(m),)*
                $(Opcode::$binary => arithmetic::$binary_fn(m),)*
                $(Opcode::$dividing => arithmetic::$dividing_fn(m)?,)*
                $(Opcode::$load => arrays::array_load::<$loaded>(m)?,)*
                $(Opcode::$store => arrays::array_store::<$stored>(m)?,)*
                $(Opcode::$test => return branch(control::$test_fn(m)),)*
                $(Opcode::$compare => return branch(control::$compare_fn(m)),)*
                _ => return execute_other(m, instruction),
            }
        };
    }
    with_plain_instructions!(dispatch);
    Ok(Flow::Next)
}

fn execute_other<M: Interpreter>(m: &mut M, instruction: &Instruction) -> Completion<Flow> {
    use Opcode::*;
    let (method, index) = (m.current_method(), instruction.index);
    let current = method.class;
    let named_class = |m: &mut M| resolution::resolve_class(m.vm(), current, index);
    match instruction.opcode {
        Iinc => load_store::iinc(m, index, instruction.value, arithmetic::iadd),
        Ldc | LdcW | Ldc2W => {
            let value = dynamic::resolve_constant(m.vm(), current, index)?;
            load_store::push_constant(m, value);
        }

        Goto | GotoW => return Ok(Flow::Jump(instruction.target)),
        Jsr | JsrW => return Ok(Flow::Jump(control::jsr(m, instruction))),
        Ret => return Ok(Flow::Jump(control::ret(m, index))),
        Tableswitch | Lookupswitch => {
            let case = |key| instruction.switch().map(|switch| switch.target_for(key));
            return Ok(Flow::Jump(control::switch(m, instruction.target, case)));
        }
        Ireturn | Lreturn | Freturn | Dreturn | Areturn | Return => {
            monitors::complete_normally(m.vm())?;
            let returned = return_type(m.vm().area().method(method).descriptor());
            let value = returned.map(|found| with_stored_type!(found, T => control::returned_value::<T>(m).into()));
            return Ok(Flow::Return(value));
        }

        Getstatic => {
            let field =
                link_for_execution(m.vm(), current, instruction, |vm| fields::link_getstatic(vm, current, index))?;
            initialize(m.vm(), field.class)?;
            let place = m.vm().static_place(field);
            with_stored_type!(field_type(m, field), T => fields::getstatic::<T, _>(m, place));
        }
        Putstatic => {
            let field =
                link_for_execution(m.vm(), current, instruction, |vm| fields::link_putstatic(vm, method, index))?;
            initialize(m.vm(), field.class)?;
            let place = m.vm().static_place(field);
            with_stored_type!(field_type(m, field), T => fields::putstatic::<T, _>(m, place));
        }
        Getfield => {
            let field =
                link_for_execution(m.vm(), current, instruction, |vm| fields::link_getfield(vm, current, index))?;
            let place = m.vm().instance_place(field);
            with_stored_type!(field_type(m, field), T => fields::getfield::<T, _>(m, place))?;
        }
        Putfield => {
            let field =
                link_for_execution(m.vm(), current, instruction, |vm| fields::link_putfield(vm, method, index))?;
            let place = m.vm().instance_place(field);
            with_stored_type!(field_type(m, field), T => fields::putfield::<T, _>(m, place))?;
        }

        Invokestatic | Invokespecial | Invokevirtual | Invokeinterface => {
            let flow = invoke(m, current, instruction)?;
            if let Flow::Invoke(method) = flow {
                eagerness::at_invocation(m.vm(), method)?;
            }
            return Ok(flow);
        }
        Invokedynamic => {
            return dynamic::resolve_call_site(m.vm(), method, instruction.offset, index).map(Flow::InvokeHandle);
        }

        New => {
            let class = link_for_execution(m.vm(), current, instruction, |vm| objects::link_new(vm, current, index))?;
            initialize(m.vm(), class)?;
            objects::new(m, class)?;
        }
        Newarray => arrays::link_newarray(m.vm(), instruction.value).and_then(|class| arrays::newarray(m, class))?,
        Anewarray => arrays::link_anewarray(m.vm(), current, index).and_then(|class| arrays::newarray(m, class))?,
        Multianewarray => named_class(m).and_then(|class| arrays::multianewarray(m, class, instruction.value as u8))?,
        Arraylength => arrays::arraylength(m)?,
        Aastore => arrays::aastore(m)?,
        Bastore => arrays::bastore(m)?,
        Checkcast => objects::checkcast(m, named_class)?,
        Instanceof => objects::instanceof(m, named_class)?,
        Athrow => return Err(objects::athrow(m)),
        Monitorenter => objects::monitorenter(m)?,
        Monitorexit => objects::monitorexit(m)?,
        other => unreachable!("{other} is dispatched before this"),
    }
    Ok(Flow::Next)
}

fn invoke(m: &mut impl Interpreter, current: Class, instruction: &Instruction) -> Completion<Flow> {
    let index = instruction.index;
    if instruction.opcode == Opcode::Invokestatic {
        let resolved =
            link_for_execution(m.vm(), current, instruction, |vm| invocation::link_invokestatic(vm, current, index))?;
        initialize(m.vm(), resolved.class)?;
        return match invocation::link_polymorphic(m.vm(), current, index, resolved)? {
            Some(invoker) => Ok(Flow::InvokeHandle(invoker)),
            None => invocation::invokestatic(m.vm(), resolved).map(Flow::Invoke),
        };
    }
    if instruction.opcode == Opcode::Invokespecial {
        let linked =
            link_for_execution(m.vm(), current, instruction, |vm| invocation::link_invokespecial(vm, current, index))?;
        invocation::check_receiver(m)?;
        return invocation::select_special(m.vm(), current, linked).map(Flow::Invoke);
    }
    let linked =
        link_for_execution(m.vm(), current, instruction, |vm| invocation::link_instance_method(vm, current, index))?;
    if instruction.opcode == Opcode::Invokeinterface {
        return invocation::invokeinterface(m, |_| linked).map(Flow::Invoke);
    }
    match invocation::link_polymorphic(m.vm(), current, index, linked.resolved)? {
        Some(invoker) => invocation::check_receiver(m).map(|()| Flow::InvokeHandle(invoker)),
        None => invocation::invokevirtual(m, |_| linked).map(Flow::Invoke),
    }
}

fn field_type(m: &mut impl Interpreter, field: Field) -> Type {
    Type::of_descriptor(m.vm().area().field(field).descriptor()).expect("a field descriptor")
}

/// The return type in a method descriptor; none for `void`.
pub fn return_type(descriptor: &[u8]) -> Option<Type> {
    MethodDescriptor::of(descriptor)?.return_type.map(Type::of)
}
