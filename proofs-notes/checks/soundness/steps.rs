//! progress-and-preservation.md: each instruction, in each frame that a verifier accepts for it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::sync::LazyLock;

use refjvm::machine::Ending;
use refjvm::spec::ch4_class_file::ClassFile;
use refjvm::spec::ch4_class_file::attributes::LineNumberTable;
use refjvm::spec::ch4_class_file::verification::type_state::NO_UNDERFLOW;
use refjvm::spec::ch7_opcodes::Opcode;
use refjvm_proofs::{Refusal, Verified, Waiver};

use super::instructions::{self, Instruction};
use super::probe::{Frame, Handler, Probe};
use super::universe::{A, ALL, DOUBLE, FEW, INT, LONG, TOP, Type, WORLD};
use super::{INFERENCE, METHOD, TYPE_CHECKING, Tally, VERIFIERS, assemble, is_full};

/// Enough for every combination of values.
pub const FUEL: u64 = 1_000_000;

/// A probe, and what a verifier made of it.
pub struct Trial<'a> {
    pub probe: &'a Probe<'a>,
    /// The offset of the instruction under test.
    pub offset: u32,
    pub verdict: Result<Verified<'static>, Refusal>,
}

pub type Visit<'v> = dyn FnMut(Trial) -> ControlFlow<()> + 'v;

pub fn trial<'a>(probe: &'a Probe<'a>, waiver: Waiver) -> Trial<'a> {
    let bytes = assemble(&probe.text());
    let class = ClassFile::read(&bytes).unwrap();
    let code = class.code(&class.methods[METHOD]).unwrap();
    let line = class.find::<LineNumberTable>(&code.attributes).unwrap().lines.iter().next().unwrap();
    Trial { probe, offset: line.start_pc.into(), verdict: WORLD.verify(&bytes, waiver) }
}

/// What the variable that an instruction uses may hold, with its neighbours on both sides.
fn locals(instruction: &Instruction) -> Vec<Vec<Type>> {
    let Some(index) = instruction.local else { return vec![Vec::new()] };
    let is_store = (Opcode::Istore..=Opcode::Astore3).contains(&instruction.opcode);
    let held: &[Type] = if is_store && !is_full() { &[INT, LONG] } else { &ALL };
    let neighbours: &[Type] = if is_full() {
        &[TOP, INT, A, LONG, DOUBLE]
    } else if is_store {
        &[INT, LONG]
    } else {
        &[INT]
    };
    let mut all = vec![Vec::new()];
    for &neighbour in neighbours {
        let before = std::iter::repeat_n(TOP, index.saturating_sub(1)).chain((index > 0).then_some(neighbour));
        // A long or double before the variable covers it.
        if neighbour.slots() == 2 && index > 0 {
            all.push(before.chain([INT]).collect());
        }
        let one_word = if neighbour.slots() == 2 { INT } else { neighbour };
        let before = std::iter::repeat_n(TOP, index.saturating_sub(1)).chain((index > 0).then_some(one_word));
        all.extend(held.iter().map(|&held| before.clone().chain([held, neighbour]).collect()));
    }
    all
}

struct Search<'a> {
    version: u16,
    instruction: &'a Instruction,
    waiver: Waiver,
    visit: &'a mut Visit<'a>,
    has_tried_limits: bool,
}

/// Gives `visit` each probe of `instruction`.
pub fn explore<'a>(version: u16, instruction: &'a Instruction, waiver: Waiver, visit: &'a mut Visit<'a>) {
    let mut search = Search { version, instruction, waiver, visit, has_tried_limits: false };
    _ = locals(instruction).into_iter().enumerate().try_for_each(|(number, locals)| {
        let wants_bystander = number <= 1 && !instruction.shuffles();
        search.grow(Frame { locals, stack: Vec::new() }, wants_bystander)
    });
}

impl<'a> Search<'a> {
    fn probe(&self, frame: Frame) -> Probe<'a> {
        let Instruction { opcode, text, before, returns, handler, .. } = self.instruction;
        let target = self.instruction.tested_values().map(|popped| Frame {
            locals: frame.locals.clone(),
            stack: frame.stack[..frame.stack.len().saturating_sub(popped)].to_vec(),
        });
        let falls_through = opcode.falls_through() || matches!(opcode, Opcode::Jsr | Opcode::JsrW);
        Probe {
            before,
            falls_through,
            target,
            returns,
            handler: handler.clone(),
            ..Probe::new(self.version, frame, text)
        }
    }

    /// Tries `frame`. While the verifier wants more operands, tries each type beneath those that it has. Once it is
    /// content, adds a bystander, which the instruction must leave alone.
    fn grow(&mut self, frame: Frame, wants_bystander: bool) -> ControlFlow<()> {
        let probe = self.probe(frame);
        if !probe.exists() {
            return ControlFlow::Continue(());
        }
        let trial = trial(&probe, self.waiver);
        let is_accepted = trial.verdict.is_ok();
        let wants_more = trial.verdict.as_ref().is_err_and(|refusal| refusal.rule() == Some(NO_UNDERFLOW));
        (self.visit)(trial)?;
        if is_accepted && !std::mem::replace(&mut self.has_tried_limits, true) {
            self.try_limits(&probe)?;
        }
        let varied_depth = if is_full() { 3 } else { 1 };
        let beneath: &[Type] = match probe.frame.stack.len() {
            depth if wants_more && (depth < varied_depth || !self.instruction.shuffles()) => &ALL,
            _ if wants_more => &FEW,
            _ if is_accepted && wants_bystander && is_full() => &ALL,
            _ if is_accepted && wants_bystander => &FEW[2..6],
            _ => &[],
        };
        beneath.iter().try_for_each(|&held| {
            let stack = [&[held], &probe.frame.stack[..]].concat();
            self.grow(Frame { stack, locals: probe.frame.locals.clone() }, wants_bystander && wants_more)
        })
    }

    /// Each `max_stack` and `max_locals` near what the instruction needs.
    fn try_limits(&mut self, accepted: &Probe) -> ControlFlow<()> {
        let stack = [&[LONG], &accepted.frame.stack[..]].concat();
        let height = stack.iter().map(|held| held.slots() as u16).sum::<u16>();
        let padded = self.probe(Frame { stack, locals: accepted.frame.locals.clone() });
        let of_stack = (height..=height + 2).map(|max_stack| Probe { max_stack, ..padded.clone() });
        let near = self.instruction.local.into_iter().flat_map(|index| index as u16..=index as u16 + 2);
        let of_locals = near.map(|max_locals| Probe { max_locals, ..padded.clone() });
        of_stack.chain(of_locals).try_for_each(|probe| (self.visit)(trial(&probe, self.waiver)))
    }
}

/// What came of one instruction under one verifier.
pub struct Findings {
    pub version: u16,
    pub instruction: Instruction,
    tally: Tally,
    /// Whether some run went on from it without throwing.
    has_completed: bool,
    /// The rules that refused it in some frame.
    pub refusals: BTreeSet<&'static str>,
}

fn check(version: u16, instruction: &Instruction) -> Findings {
    let (mut tally, mut refusals, mut has_completed) = (Tally::default(), BTreeSet::new(), false);
    explore(version, instruction, Waiver::NONE, &mut |Trial { probe, offset, verdict }| {
        tally.tried += 1;
        match verdict {
            Ok(verified) => {
                // The handler is the method's last two bytes.
                let handler = verified.predictions.all().map(|(place, _)| place).max().map(|(_, last)| last - 1);
                let handler = handler.filter(|_| probe.handler != Handler::Absent);
                let run = verified.run(FUEL);
                assert_eq!((&run.fault, &run.ending), (&None, &Ending::Exit(0)), "in\n{}", probe.text());
                let is_step = |&place: &(u16, u32)| place == (METHOD as u16, offset);
                let steps = run.steps.iter().filter(|place| is_step(place)).count();
                assert!(steps > 0 || !probe.before.is_empty(), "the instruction is not reached in\n{}", probe.text());
                (tally.verified, tally.steps) = (tally.verified + 1, tally.steps + steps);
                has_completed |= run.steps.windows(2).any(|pair| is_step(&pair[0]) && Some(pair[1].1) != handler);
            }
            Err(Refusal::Invalid(violation)) if violation.offset == Some(offset) => {
                _ = refusals.insert(violation.rule.id)
            }
            Err(_) => {}
        }
        ControlFlow::Continue(())
    });
    Findings { version, instruction: instruction.clone(), tally, has_completed, refusals }
}

pub static FINDINGS: LazyLock<Vec<Findings>> = LazyLock::new(|| {
    instructions::all().iter().flat_map(|each| VERIFIERS.map(|version| check(version, each))).collect()
});

#[test]
fn an_accepted_instruction_steps_to_the_predicted_frame_or_throws() {
    use Opcode::*;
    for (version, absent) in
        [(INFERENCE, &[Athrow, Invokedynamic, Wide][..]), (TYPE_CHECKING, &[Jsr, Ret, Athrow, Wide, JsrW])]
    {
        let (mut total, mut completes) = (Tally::default(), BTreeMap::from([(Wide, false)]));
        for Findings { instruction, tally, has_completed, .. } in
            FINDINGS.iter().filter(|found| found.version == version)
        {
            total = Tally {
                tried: total.tried + tally.tried,
                verified: total.verified + tally.verified,
                steps: total.steps + tally.steps,
            };
            *completes.entry(instruction.opcode).or_default() |= has_completed;
        }
        println!("version {version}: {} instructions, {total:?}", FINDINGS.len() / 2);
        // The check would be empty for an opcode that no frame suits, or that only ever threw.
        let never: BTreeSet<_> =
            completes.iter().filter(|(_, completes)| !**completes).map(|(&opcode, _)| opcode).collect();
        assert_eq!((completes.len(), never), (Opcode::ALL.len(), absent.iter().copied().collect()));
    }
}
