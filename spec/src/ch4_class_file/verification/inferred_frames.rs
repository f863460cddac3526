//! The frames that type inference finds, for tools that write stack maps.

use rustc_hash::FxHashMap;

use super::types::Type;
use super::work::Work;
use super::{Environment, Step, Survey, Verifier};
use crate::ch4_class_file::stack_map::{FrameChange, StackMapFrame, StackMapTable, TypeInfo};
use crate::ch4_class_file::{ClassFile, Code, PoolBuilder};
use crate::ch7_opcodes::instructions;

/// The type of one value in a frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum VerificationType {
    /// A class or array type, by the name that a `Class` constant would hold.
    Named(Vec<u8>),
    /// Any other. A return address, which a stack map cannot state, is given as `Top`.
    Plain(TypeInfo),
}

/// The type state before the instruction at `offset`. A long or double is one entry; unusable locals at the end are left off.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InferredFrame {
    pub offset: u32,
    pub locals: Vec<VerificationType>,
    pub stack: Vec<VerificationType>,
    /// If no path reaches the instruction, the locals are those of the frame before, and the stack is empty or
    /// holds what the handler here catches.
    pub is_reached: bool,
}

#[derive(Debug)]
pub struct InferredFrames<E> {
    /// The locals that the method starts with.
    pub initial_locals: Vec<VerificationType>,
    /// One wherever type checking needs one, in order.
    pub frames: Vec<InferredFrame>,
    /// The most that the stack holds on any path.
    pub max_stack: usize,
    /// What is wrong with the code. Inference carries on past faults, so the frames are still its best guess.
    pub faults: Survey<E>,
}

/// The offset of each frame, with its change from the previous frame.
type FrameChanges = Vec<(u32, FrameChange)>;

/// Infers the types in `class.methods[method]`, whatever the version of the class and whether or not it has passed
/// format checking. Any `StackMapTable` is ignored. None if there is no such method or it has no well-formed `Code`.
pub fn infer_frames<E: Environment>(
    class: &ClassFile,
    method: usize,
    environment: &mut E,
) -> Option<InferredFrames<E::Error>> {
    let (mut verifier, code) = create_verifier(class, method, environment)?;
    let mut collect_frames = || -> Step<_> {
        let (initial_types, mut frames) = (verifier.begin_inference(method, &code)?, Vec::new());
        verifier.visit_frames(&code, &initial_types, |verifier, frame| {
            let (locals, stack) = (verifier.convert_types(frame.locals)?, verifier.convert_types(frame.stack)?);
            frames.push(InferredFrame { offset: frame.offset, locals, stack, is_reached: frame.is_reached });
            Ok(())
        })?;
        Ok((verifier.convert_types(&initial_types)?, frames))
    };
    let (initial_locals, frames) = collect_frames().unwrap_or_default();
    let max_stack = verifier.state.stack.len().max(usize::from(!code.exception_table.is_empty()));
    Some(InferredFrames { initial_locals, frames, max_stack, faults: verifier.findings.survey })
}

/// As [`infer_frames`], but returns each frame's offset with its change from the previous frame, and adds the classes
/// that the frames name to `pool`. It retains no whole frame that the stack map does not state. The error holds the
/// faults that ended inference.
pub fn infer_stack_map<E: Environment>(
    class: &ClassFile,
    method: usize,
    environment: &mut E,
    pool: &mut PoolBuilder,
) -> Option<Result<FrameChanges, Survey<E::Error>>> {
    let (mut verifier, code) = create_verifier(class, method, environment)?;
    let mut class_indexes = FxHashMap::default();
    let mut encode_types = |verifier: &Verifier<E>, types: &[Type]| -> Vec<TypeInfo> {
        let encode_type = |&value_type: &Type| match value_type.is_named() {
            true => TypeInfo::Object(
                *class_indexes.entry(value_type).or_insert_with(|| pool.class(verifier.names.class_name(value_type))),
            ),
            false => value_type.plain(),
        };
        types.iter().map(encode_type).collect()
    };
    let (mut changes, mut previous_locals) = (Vec::new(), None);
    let outcome = verifier.begin_inference(method, &code).and_then(|initial_types| {
        verifier.visit_frames(&code, &initial_types, |verifier, frame| {
            let (locals, stack) = (encode_types(verifier, frame.locals), encode_types(verifier, frame.stack));
            let previous = previous_locals.take().unwrap_or_else(|| encode_types(verifier, &initial_types));
            let change = FrameChange::between(&previous, &locals, &stack);
            let stated_count = if matches!(change, FrameChange::Full { .. }) { locals.len() + stack.len() } else { 0 };
            changes.push((frame.offset, change));
            previous_locals = Some(locals);
            verifier.spend(Work::ByteKept, stated_count * size_of::<VerificationType>())
        })
    });
    Some(outcome.map(|()| changes).map_err(|_| verifier.findings.survey))
}

fn create_verifier<'a, E: Environment>(
    class: &'a ClassFile<'a>,
    method: usize,
    environment: &'a mut E,
) -> Option<(Verifier<'a, E>, Code<'a>)> {
    let code = class.code(class.methods.get(method)?)?;
    let mut verifier = Verifier::new(class, environment, true);
    verifier.by_inference = true;
    verifier.state.stack.clear();
    Some((verifier, code))
}

/// An [`InferredFrame`] in the verifier's own types.
struct FrameTypes<'t> {
    offset: u32,
    locals: &'t [Type],
    stack: &'t [Type],
    is_reached: bool,
}

impl<E> InferredFrames<E> {
    /// The frames as an attribute, with the classes that they name added to `pool`.
    pub fn stack_map_table(&self, pool: &mut PoolBuilder) -> StackMapTable {
        let mut infos = |types: &[VerificationType]| -> Vec<TypeInfo> {
            let info = |held: &VerificationType| match held {
                VerificationType::Named(name) => TypeInfo::Object(pool.class(name)),
                VerificationType::Plain(info) => *info,
            };
            types.iter().map(info).collect()
        };
        let mut entries = Vec::new();
        let (mut previous, mut next_offset) = (None, 0);
        for frame in &self.frames {
            let (locals, stack) = (infos(&frame.locals), infos(&frame.stack));
            let before = previous.take().unwrap_or_else(|| infos(&self.initial_locals));
            let change = FrameChange::between(&before, &locals, &stack);
            entries.push(StackMapFrame { offset_delta: (frame.offset - next_offset) as u16, change });
            (previous, next_offset) = (Some(locals), frame.offset + 1);
        }
        StackMapTable { entries }
    }
}

impl<'a, E: Environment> Verifier<'a, E> {
    /// Returns the locals that the method starts with.
    fn begin_inference(&mut self, method: usize, code: &Code<'a>) -> Step<Vec<Type>> {
        self.begin_method(method, &self.class.methods[method], code)?;
        Ok(Type::values(self.state.locals.iter().map(|slot| slot.held)).collect())
    }

    /// Infers the types, and calls `visit` with each frame that type checking needs, in order.
    fn visit_frames(
        &mut self,
        code: &Code,
        initial_locals: &[Type],
        mut visit: impl FnMut(&mut Self, FrameTypes) -> Step,
    ) -> Step {
        let analysis = self.infer_types()?;

        let mut needed: Vec<u32> = code.exception_table.iter().map(|handler| handler.handler_pc.into()).collect();
        for instruction in instructions(self.code).flatten() {
            needed.extend(
                instruction.targets().chain((!instruction.opcode.falls_through()).then(|| instruction.next_offset())),
            );
        }
        needed.sort_unstable();

        let mut locals = initial_locals.to_vec();
        for block in analysis.blocks.iter().filter(|block| needed.binary_search(&block.start).is_ok()) {
            let stack: Vec<_> = match &block.incoming {
                Some(state) => {
                    locals.clear();
                    locals.extend(Type::values(state.locals.iter().map(|(_, local)| local.held)));
                    Type::values(state.stack.iter().copied()).collect()
                }
                None => {
                    let handler =
                        self.layout.handlers.iter().find(|(handler, _)| u32::from(handler.handler_pc) == block.start);
                    handler.map(|&(_, caught)| caught).into_iter().collect()
                }
            };
            self.spend(Work::Comparison, locals.len() + stack.len())?;
            while locals.pop_if(|last| !last.is_named() && last.plain() == TypeInfo::Top).is_some() {}
            let is_reached = block.incoming.is_some();
            visit(self, FrameTypes { offset: block.start, locals: &locals, stack: &stack, is_reached })?;
        }
        Ok(())
    }

    fn convert_types(&mut self, types: &[Type]) -> Step<Vec<VerificationType>> {
        self.spend(Work::ByteKept, types.len() * size_of::<VerificationType>())?;
        let convert_type = |&value_type: &Type| {
            if !value_type.is_named() {
                return Ok(VerificationType::Plain(value_type.plain()));
            }
            let name = self.names.class_name(value_type);
            self.spend(Work::ByteKept, name.len()).map(|()| VerificationType::Named(name))
        };
        types.iter().map(convert_type).collect()
    }
}

impl Type {
    /// How a stack map states a type that names no class.
    pub(super) fn plain(self) -> TypeInfo {
        match self {
            Type::INT => TypeInfo::Integer,
            Type::FLOAT => TypeInfo::Float,
            Type::LONG => TypeInfo::Long,
            Type::DOUBLE => TypeInfo::Double,
            Type::NULL => TypeInfo::Null,
            Type::UNINITIALIZED_THIS => TypeInfo::UninitializedThis,
            _ => self.new_offset().map_or(TypeInfo::Top, TypeInfo::Uninitialized),
        }
    }
}
