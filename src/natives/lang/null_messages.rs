//! The messages that say what was null (JEP 358), worked out from the bytecode when someone asks.

use refjvm_spec::ch2_structure::{Kind, Type, Value};
use refjvm_spec::ch4_class_file::attributes::{Code, LocalVariableTable};
use refjvm_spec::ch4_class_file::{ConstantPool, FieldType, MemberRef, MethodDescriptor, modified_utf8, names};
use refjvm_spec::ch5_linking::Declared;
use refjvm_spec::ch6_instructions::{Frame, load_store};
use refjvm_spec::ch7_opcodes::{self, Instruction, Opcode};
use refjvm_spec::with_plain_instructions;
use rustc_hash::FxHashMap;

use crate::machine::routine::argument_kinds;
use crate::natives::prelude::*;

/// How many steps back an expression is followed.
const DETAIL: u32 = 5;
/// The most operands that are remembered over all of a method's instructions.
const MAX_OPERANDS: usize = 1 << 20;

pub fn register(registry: &mut Registry) {
    registry.class("java/lang/NullPointerException").add("getExtendedNPEMessage", |vm: &mut Vm, this: Reference| {
        let origin = vm.get::<Reference>(this, "backtrace").non_null().and_then(|backtrace| vm.origin_in(backtrace));
        let origin = origin.filter(|_| vm.options.flags.describes_null_pointers);
        let text = origin.and_then(|origin| message(vm.area.method(origin.method), origin.offset?));
        text.map(|text| vm.string(&text)).transpose()
    });
}

/// None if the instruction at `offset` throws no `NullPointerException` of its own.
fn message(method: Declared, offset: u32) -> Option<String> {
    use Opcode::*;
    let code = method.file.code(method.member)?;
    let instruction = ch7_opcodes::decode(&code.code, offset).ok()?;
    let member = method.file.constant_pool.member_ref(instruction.index);
    let field = || member.map(|field| modified_utf8::to_str(field.name));
    let array = |first: Opcode| {
        ["int", "long", "float", "double", "object", "byte/boolean", "char", "short"]
            [instruction.opcode as usize - first as usize]
    };
    let (action, depth) = match instruction.opcode {
        opcode if (Iaload..=Saload).contains(&opcode) => (format!("load from {} array", array(Iaload)), 1),
        opcode if (Iastore..=Sastore).contains(&opcode) => (format!("store to {} array", array(Iastore)), 2),
        Arraylength => ("read the array length".into(), 0),
        Athrow => ("throw exception".into(), 0),
        Monitorenter => ("enter synchronized block".into(), 0),
        Monitorexit => ("exit synchronized block".into(), 0),
        Getfield => (format!("read field \"{}\"", field()?), 0),
        Putfield => (format!("assign field \"{}\"", field()?), 1),
        Invokevirtual | Invokespecial | Invokeinterface if member?.name != names::INIT => (
            format!("invoke \"{}\"", signature(member?)?),
            MethodDescriptor::of(member?.descriptor)?.parameters().count(),
        ),
        _ => return None,
    };
    let analysis = Analysis::up_to(method, &code, offset);
    let cause = analysis.source(offset, depth).and_then(|source| {
        let what = if is_call(source.opcode) { "the return value of " } else { "" };
        Some(format!(" because {what}\"{}\" is null", analysis.expression(offset, depth, DETAIL)?))
    });
    Some(format!("Cannot {action}{}", cause.unwrap_or_default()))
}

fn is_call(opcode: Opcode) -> bool {
    (Opcode::Invokevirtual..=Opcode::Invokeinterface).contains(&opcode)
}

fn class_name(name: &[u8]) -> String {
    names::dotted(if matches!(name, b"java/lang/Object" | b"java/lang/String") { &name[10..] } else { name })
}

fn signature(method: MemberRef) -> Option<String> {
    let shorten = |name: String| {
        let is_common = name.starts_with("java.lang.Object") || name.starts_with("java.lang.String");
        if is_common { name[10..].into() } else { name }
    };
    let parameters: Vec<_> =
        MethodDescriptor::of(method.descriptor)?.parameters().map(|found| shorten(found.to_string())).collect();
    Some(format!("{}.{}({})", class_name(method.class), modified_utf8::to_str(method.name), parameters.join(", ")))
}

/// A value on the operand stack, with the offset of the instruction that pushed it, if only one can have.
type Operand = (Kind, Option<u32>);

/// What is known before an instruction.
#[derive(Clone, Default)]
struct State {
    offset: u32,
    operands: Vec<Operand>,
    /// A bit for each of the first 64 local variables that has been assigned.
    written: u64,
}

impl Frame for State {
    type Operand = Operand;

    fn constant(&mut self, value: Value) -> Operand {
        (value.kind, Some(self.offset))
    }

    fn kind_of(&self, operand: Operand) -> Kind {
        operand.0
    }

    fn pop_operand(&mut self) -> Operand {
        self.operands.pop().unwrap_or((Kind::Int, None))
    }

    fn push_operand(&mut self, operand: Operand) {
        self.operands.push(operand);
    }

    fn local(&mut self, _: u16, kind: Kind) -> Operand {
        (kind, Some(self.offset))
    }

    fn set_local(&mut self, index: u16, kind: Kind, _: Operand) {
        self.written |= ((1u64 << kind.category()) - 1).unbounded_shl(index.into());
    }
}

/// How many values an instruction that is not a move pops, and what it pushes. Only the category of that matters.
fn effect(pool: &ConstantPool, instruction: &Instruction) -> Option<(usize, Option<Kind>)> {
    use Opcode::*;
    let field = || Some(Type::of_descriptor(pool.member_ref(instruction.index)?.descriptor)?.kind());
    let call = |descriptor, has_receiver| {
        let descriptor = MethodDescriptor::of(descriptor)?;
        Some((
            argument_kinds(&descriptor, has_receiver).len(),
            descriptor.return_type.map(|result| Type::of(result).kind()),
        ))
    };
    macro_rules! effects {
        (unary: $($unary:ident $_module:ident::$_unary:ident $unary_kind:ident),*;
            binary: $($binary:ident $_binary:ident $binary_kind:ident),*;
            dividing: $($dividing:ident $_dividing:ident $dividing_kind:ident),*;
            array_loads: $($load:ident $_loaded:ty),*;
            array_stores: $($store:ident $_stored:ty),*;
            unary_branches: $($test:ident $_test:ident),*;
            binary_branches: $($compare:ident $_compare:ident),*;) => {
            match instruction.opcode {
                $($unary => (1, Some(Kind::$unary_kind)),)*
                $($binary => (2, Some(Kind::$binary_kind)),)*
                $($dividing => (2, Some(Kind::$dividing_kind)),)*
                $($load)|* => (2, Some(if matches!(instruction.opcode, Laload | Daload) { Kind::Long } else { Kind::Int })),
                $($store)|* | Aastore | Bastore => (3, None),
                $($test)|* | Tableswitch | Lookupswitch | Putstatic | Monitorenter | Monitorexit => (1, None),
                $($compare)|* | Putfield => (2, None),
                Ldc | LdcW | New | Jsr | JsrW => (0, Some(Kind::Int)),
                Ldc2W => (0, Some(Kind::Long)),
                Getstatic => (0, field()),
                Getfield => (1, field()),
                Newarray | Anewarray | Arraylength | Instanceof => (1, Some(Kind::Int)),
                Multianewarray => (instruction.value as usize, Some(Kind::Int)),
                Invokedynamic => call(pool.dynamic(instruction.index)?.2, false)?,
                opcode if is_call(opcode) => call(pool.member_ref(instruction.index)?.descriptor, opcode != Invokestatic)?,
                _ => (0, None),
            }
        };
    }
    Some(with_plain_instructions!(effects))
}

struct Analysis<'a> {
    method: Declared<'a>,
    code: &'a Code<'a>,
    states: FxHashMap<u32, State>,
}

impl<'a> Analysis<'a> {
    /// Follows the code in order until it comes to `goal`.
    fn up_to(method: Declared<'a>, code: &'a Code<'a>, goal: u32) -> Analysis<'a> {
        let mut analysis = Analysis { method, code, states: FxHashMap::from_iter([(0, State::default())]) };
        for handler in code.exception_table.iter() {
            analysis.reach(
                handler.handler_pc.into(),
                State { operands: vec![(Kind::Reference, None)], ..State::default() },
            );
        }
        let (mut known, mut operands) = (0, 0);
        while std::mem::replace(&mut known, analysis.states.len()) < analysis.states.len() {
            for instruction in ch7_opcodes::instructions(&code.code).flatten() {
                operands += 1;
                let Some(state) = analysis.states.get(&instruction.offset) else { continue };
                operands += state.operands.len();
                if instruction.offset == goal || operands > MAX_OPERANDS {
                    return analysis;
                }
                analysis.step(&instruction, State { offset: instruction.offset, ..state.clone() });
            }
        }
        analysis
    }

    fn step(&mut self, instruction: &Instruction, mut state: State) {
        if !load_store::execute_move(&mut state, instruction) {
            let (popped, pushed) = effect(&self.method.file.constant_pool, instruction).unwrap_or_default();
            state.operands.truncate(state.operands.len().saturating_sub(popped));
            state.operands.extend(pushed.map(|kind| (kind, Some(instruction.offset))));
        }
        let next = instruction.opcode.falls_through().then_some(instruction.offset + instruction.length);
        for target in instruction.targets().chain(next) {
            self.reach(target, state.clone());
        }
    }

    fn reach(&mut self, offset: u32, mut state: State) {
        for (operand, earlier) in
            state.operands.iter_mut().zip(self.states.get(&offset).iter().flat_map(|earlier| &earlier.operands))
        {
            operand.1 = operand.1.filter(|_| operand.1 == earlier.1);
        }
        self.states.insert(offset, state);
    }

    /// The instruction that pushed what lies `depth` values below the top of the stack at `offset`.
    fn source(&self, offset: u32, depth: usize) -> Option<Instruction<'a>> {
        ch7_opcodes::decode(&self.code.code, self.states.get(&offset)?.operands.iter().rev().nth(depth)?.1?).ok()
    }

    /// That value, as it might have been written in Java.
    fn expression(&self, offset: u32, depth: usize, detail: u32) -> Option<String> {
        use Opcode::*;
        let source = self.source(offset, depth).filter(|_| detail > 0)?;
        let member = || self.method.file.constant_pool.member_ref(source.index);
        Some(match source.opcode {
            Iload | Iload0 | Iload1 | Iload2 | Iload3 | Aload | Aload0 | Aload1 | Aload2 | Aload3 => self.variable(
                &source,
                self.states[&offset].written.unbounded_shr(source.index.into()) & 1 == 0 && source.index < 64,
            ),
            AconstNull => "null".into(),
            opcode if (IconstM1..=Iconst5).contains(&opcode) || matches!(opcode, Bipush | Sipush) => {
                source.value.to_string()
            }
            Iaload | Aaload => {
                let part =
                    |depth, detail| self.expression(source.offset, depth, detail).unwrap_or_else(|| "...".into());
                format!("{}[{}]", part(1, detail - 1), part(0, detail))
            }
            Getstatic => format!("{}.{}", class_name(member()?.class), modified_utf8::to_str(member()?.name)),
            Getfield => {
                let holder = self.expression(source.offset, 0, detail - 1).map(|holder| holder + ".");
                holder.unwrap_or_default() + &modified_utf8::to_str(member()?.name)
            }
            opcode if is_call(opcode) => signature(member()?)?,
            _ => return None,
        })
    }

    fn variable(&self, load: &Instruction, is_untouched: bool) -> String {
        let file = self.method.file;
        let mut variables = file
            .find_all::<LocalVariableTable>(&self.code.attributes)
            .flat_map(|table| table.variables.iter().collect::<Vec<_>>());
        let declared = variables.find(|found| {
            found.index == load.index
                && load.offset.checked_sub(found.start_pc.into()).is_some_and(|since| since <= found.length.into())
        });
        if let Some(name) = declared.and_then(|variable| file.constant_pool.utf8(variable.name_index)) {
            return modified_utf8::to_str(name).into();
        }
        if is_untouched && !self.method.is_static() && load.index == 0 {
            return "this".into();
        }
        let parameters =
            MethodDescriptor::of(self.method.descriptor()).into_iter().flat_map(|descriptor| descriptor.parameters());
        let mut ends = parameters.map(FieldType::slots).scan(usize::from(!self.method.is_static()), |end, slots| {
            *end += slots;
            Some(*end)
        });
        match ends.position(|end| usize::from(load.index) < end).filter(|_| is_untouched) {
            Some(number) => format!("<parameter{}>", number + 1),
            None => format!("<local{}>", load.index),
        }
    }
}
