//! Which slots of a frame hold references. Slots have no tags, so this is worked out when a collection first asks.

use refjvm_spec::ch2_structure::Kind;
use refjvm_spec::ch4_class_file::ClassFile;
use refjvm_spec::ch6_instructions::load_store::Move;
use refjvm_spec::ch7_opcodes;
use rustc_hash::FxHashMap;

use super::code::Position;
use super::translate::operand_references;
use crate::machine::routine::{Body, Routine};

/// Visits the slots that hold references in a frame of `routine` that is at `position`.
pub fn reference_slots(routine: &Routine, file: &ClassFile, position: Position, mut visit: impl FnMut(usize)) {
    let code = routine.translated.get().and_then(Option::as_ref);
    let Some((code, op)) = code.and_then(|code| Some((code, code.index_of(position)?))) else {
        return routine.reference_arguments().for_each(visit);
    };
    let mut known = code.references.borrow_mut();
    let slots = known.entry(op).or_insert_with(|| {
        let locals = local_references(routine, code.offsets[op].into());
        let locals = (0..).zip(locals).filter_map(|(slot, is_reference)| is_reference.then_some(slot));
        locals.chain(operand_references(routine, file, op)).collect()
    });
    slots.iter().for_each(|&slot| visit(slot.into()));
}

/// For each local variable, whether it holds a reference on every path to the instruction at `wanted`.
fn local_references(routine: &Routine, wanted: u32) -> Vec<bool> {
    let Body::Bytecode { code, handlers } = &routine.body else { unreachable!("only bytecode is translated") };
    let mut initial = vec![false; routine.max_locals];
    routine.reference_arguments().for_each(|slot| initial[slot] = true);

    // The state at each offset where paths may join, and at the wanted one.
    let mut joins: FxHashMap<u32, Option<Vec<bool>>> = FxHashMap::from_iter([(wanted, None), (0, Some(initial))]);
    let jumped_to = ch7_opcodes::instructions(code).flatten().flat_map(|instruction| instruction.targets());
    for offset in jumped_to.chain(handlers.iter().map(|handler| handler.handler_pc.into())) {
        joins.entry(offset).or_default();
    }
    let mut pending = std::collections::BTreeSet::from([0]);
    while let Some(mut offset) = pending.pop_first() {
        let mut locals = joins[&offset].clone().expect("a pending offset has been reached");
        // Tells whether `target` is a join.
        let mut flow = |target: u32, locals: &[bool]| {
            let Some(known) = joins.get_mut(&target) else { return false };
            if known.as_ref().is_none_or(|known| known.iter().zip(locals).any(|(&was, &is)| was && !is)) {
                known.get_or_insert_with(|| locals.to_vec()).iter_mut().zip(locals).for_each(|(was, is)| *was &= is);
                pending.insert(target);
            }
            true
        };
        loop {
            let instruction = ch7_opcodes::decode(code, offset).expect("it has been translated");
            for handler in handlers.iter().filter(|handler| handler.covers(offset)) {
                flow(handler.handler_pc.into(), &locals);
            }
            if let Some(Move::Store(kind)) = Move::of(&instruction) {
                locals[instruction.index.into()..][..kind.category()].fill(kind == Kind::Reference);
            }
            instruction.targets().for_each(|target| _ = flow(target, &locals));
            offset += instruction.length;
            if !instruction.opcode.falls_through() || flow(offset, &locals) {
                break;
            }
        }
    }
    joins.remove(&wanted).flatten().expect("a frame is there")
}
