//! Finding the faulty instruction by experiments on the subject.
//!
//! The reference records the operations that it executed before a run diverged. Each is repeated on the subject as a
//! probe. An opcode is named only if its probe is forbidden and the probe's control, which is the same program without
//! that opcode, is permitted.

mod catalog;
mod operation;
mod probe;

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use refjvm_spec::ErrorClass;
use refjvm_spec::ch4_class_file::ClassFile;
use refjvm_spec::ch7_opcodes::{Form, Opcode, instructions};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::operation::{Operand, Operation, STACK_FORMS, count_recorded_operands, find_slot_permutation};
use self::probe::Probe;
use crate::duty::Duty;
use crate::subject::Examination;
use crate::verdict::Breach;
use crate::{Case, JvmError, Reference, Verdict};

/// After this, no further search for a faulty opcode starts for the same case.
const TIME_LIMIT: Duration = Duration::from_secs(30);
/// The cache of results is cleared when it has this many probes.
const MAX_CACHED_PROBES: usize = 100_000;

/// Runs a case on the subject and judges the run.
pub type CaseRunner<'a> = dyn FnMut(&Case) -> Result<Examination, JvmError> + 'a;

/// A case that executes the standard probes of every opcode that has any.
pub fn build_instruction_sweep() -> Case {
    let probes: Vec<Probe> = Opcode::ALL.iter().flat_map(|&opcode| catalog::build_standard_probes(opcode)).collect();
    Probe::build_case(&probes.iter().collect::<Vec<_>>())
}

/// The probe that showed an opcode to be faulty.
#[derive(Clone, Debug)]
pub struct Evidence {
    pub opcode: Opcode,
    pub probe: Case,
    /// The forbidden run of `probe`.
    pub examination: Examination,
}

impl Evidence {
    /// Makes the opcode the cause of `breach`.
    pub fn apply_to(&self, breach: &mut Breach) {
        let opcode = self.opcode;
        breach.cause.instruction = Some(opcode.to_string());
        (breach.cause.rule, breach.statement) = cite_instruction(opcode);
        breach.detail = self.examination.verdict.breach().map_or_default(|probe| {
            let (observed, expected) = (&probe.observed, probe.expected.join(" | "));
            format!("a probe of {opcode} gives {observed} instead of {expected}, and is permitted without {opcode}")
        });
    }
}

/// The rule id and the statement for a wrong result of `opcode`.
pub fn cite_instruction(opcode: Opcode) -> (String, String) {
    (format!("6.5/{opcode}"), format!("A JVM executes {opcode} as its description says."))
}

/// The experiments on one subject. Their results are cached, so a further case with a known cause takes at most one run.
#[derive(Default)]
pub struct Attributor {
    /// The symptom of each probe that has been run, or `None` if it is permitted.
    symptoms: FxHashMap<Probe, Option<String>>,
    faults: BTreeMap<Opcode, Evidence>,
    /// Opcodes whose control fails too, so that their probes prove nothing.
    inconclusive_opcodes: BTreeSet<Opcode>,
}

impl Attributor {
    /// Names the faulty opcode in `breach`, a divergence in a run of `case`, if probes single one out. Otherwise
    /// `breach` is left with no rule that names an opcode.
    pub fn attribute_breach(
        &mut self,
        case: &Case,
        breach: &mut Breach,
        reference: &dyn Reference,
        run_case: &mut CaseRunner,
    ) -> Result<Option<&Evidence>, JvmError> {
        if self.symptoms.len() > MAX_CACHED_PROBES {
            self.symptoms.clear();
        }
        let (mut probes, started) = (list_probes(case, breach), Instant::now());
        let mut suspects: Vec<Opcode> = self.faults.keys().copied().collect();
        loop {
            for opcode in suspects {
                let own_probes: Vec<Probe> = probes.extract_if(.., |probe| probe.opcode == opcode).collect();
                if self.reproduces_breach(&own_probes, breach, run_case)? {
                    self.faults[&opcode].apply_to(breach);
                    return Ok(self.faults.get(&opcode));
                }
            }
            probes.retain(|probe| {
                !self.inconclusive_opcodes.contains(&probe.opcode) && self.symptoms.get(probe) != Some(&None)
            });
            let failing =
                if started.elapsed() < TIME_LIMIT { self.find_failing_probe(&probes, run_case)? } else { None };
            let Some(failing) = failing else {
                remove_unconfirmed_opcode(breach);
                return Ok(None);
            };
            suspects = self.confirm_fault(failing, reference, run_case)?.into_iter().collect();
        }
    }

    /// Whether the opcode that is known to be faulty also explains `breach`, a divergence in a run of `case`.
    pub fn is_explained_by(
        &mut self,
        opcode: Opcode,
        case: &Case,
        breach: &Breach,
        run_case: &mut CaseRunner,
    ) -> Result<bool, JvmError> {
        let mut probes = list_probes(case, breach);
        probes.retain(|probe| probe.opcode == opcode);
        self.reproduces_breach(&probes, breach, run_case)
    }

    /// Whether one of `probes` fails. For a `VerifyError`, it must fail with that error.
    fn reproduces_breach(
        &mut self,
        probes: &[Probe],
        breach: &Breach,
        run_case: &mut CaseRunner,
    ) -> Result<bool, JvmError> {
        if is_verify_error(breach) {
            for probe in probes {
                if !self.symptoms.contains_key(probe) {
                    self.run_probes(&[probe], run_case)?;
                }
                if self.symptoms.get(probe).is_some_and(|symptom| symptom.as_ref() == Some(&breach.cause.symptom)) {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        if probes.iter().any(|probe| matches!(self.symptoms.get(probe), Some(Some(_)))) {
            return Ok(true);
        }
        let untried: Vec<&Probe> = probes.iter().filter(|probe| !self.symptoms.contains_key(probe)).collect();
        Ok(!untried.is_empty() && self.run_probes(&untried, run_case)?.verdict.breach().is_some())
    }

    /// Runs `probes` as one case, and caches what that shows about each.
    fn run_probes(&mut self, probes: &[&Probe], run_case: &mut CaseRunner) -> Result<Examination, JvmError> {
        let examination = run_case(&Probe::build_case(probes))?;
        match (&examination.verdict, probes) {
            (Verdict::Permitted, _) => self.symptoms.extend(probes.iter().map(|&probe| (probe.clone(), None))),
            (Verdict::Forbidden(breach), &[probe]) => {
                drop(self.symptoms.insert(probe.clone(), Some(breach.cause.symptom.clone())))
            }
            _ => {}
        }
        Ok(examination)
    }

    /// Returns the first of `probes` that is not permitted.
    fn find_failing_probe<'p>(
        &mut self,
        probes: &'p [Probe],
        run_case: &mut CaseRunner,
    ) -> Result<Option<&'p Probe>, JvmError> {
        let all: Vec<&Probe> = probes.iter().collect();
        if all.is_empty() {
            return Ok(None);
        }
        let Examination { verdict, observed, .. } = self.run_probes(&all, run_case)?;
        if verdict == Verdict::Permitted {
            return Ok(None);
        }
        // The first wrong line gives the probe, unless the subject linked early or lost its buffered output.
        let correct_line_count = verdict.breach().and_then(|breach| breach.line?.checked_sub(1)).unwrap_or(0);
        let output = String::from_utf8_lossy(&observed.stdout);
        let index = output.lines().take(correct_line_count).filter(|line| line.is_empty()).count();
        if let Some(&probe) = all.get(index)
            && self.run_probes(&[probe], run_case)?.verdict != Verdict::Permitted
        {
            return Ok(Some(probe));
        }
        let mut remaining = &all[..];
        while remaining.len() > 1 {
            let (first_half, second_half) = remaining.split_at(remaining.len() / 2);
            let is_permitted = self.run_probes(first_half, run_case)?.verdict == Verdict::Permitted;
            remaining = if is_permitted { second_half } else { first_half };
        }
        Ok(Some(remaining[0]))
    }

    /// Runs `probe` alone and then its control. Returns its opcode, now a known fault, if only the control passes.
    fn confirm_fault(
        &mut self,
        probe: &Probe,
        reference: &dyn Reference,
        run_case: &mut CaseRunner,
    ) -> Result<Option<Opcode>, JvmError> {
        let (opcode, case) = (probe.opcode, Probe::build_case(&[probe]));
        let examination = self.run_probes(&[probe], run_case)?;
        if examination.verdict.breach().is_some()
            && let Some(expected) = reference.outcomes(&case).permitted.first()
        {
            let control = probe.build_control(&String::from_utf8_lossy(&expected.stdout));
            let result = run_case(&Probe::build_case(&[&control]))?;
            // A control that uses reflection cannot be judged without a JDK, but must print what the probe should.
            if result.verdict == Verdict::Permitted || (probe.equivalent_code.is_some() && result.observed == *expected)
            {
                self.faults.insert(opcode, Evidence { opcode, probe: case, examination });
                return Ok(Some(opcode));
            }
        }
        if examination.verdict != Verdict::Permitted {
            self.inconclusive_opcodes.insert(opcode);
        }
        Ok(None)
    }
}

/// Replaces a rule that names an opcode, for which there is no evidence, with the general one.
pub fn remove_unconfirmed_opcode(breach: &mut Breach) {
    breach.cause.instruction = None;
    if breach.cause.rule.strip_prefix("6.5/").and_then(Opcode::from_mnemonic).is_some() {
        (breach.cause.rule, breach.statement) = Duty::COMPUTED_VALUE.cited();
    }
}

fn is_verify_error(breach: &Breach) -> bool {
    breach.cause.symptom == ErrorClass::VerifyError.to_string()
}

/// The distinct probes that may explain `breach`. Opcodes that other probes rely on come first.
fn list_probes(case: &Case, breach: &Breach) -> Vec<Probe> {
    let mut probes: Vec<Probe> = match is_verify_error(breach) || breach.operations.is_empty() {
        // The verifier also sees code that is not executed, and a run that is too long to trace has no operations.
        true => list_opcodes(case).into_iter().flat_map(catalog::build_standard_probes).collect(),
        false => breach.operations.iter().flat_map(catalog::build_probes).collect(),
    };
    let mut listed = FxHashSet::default();
    probes.retain(|probe| listed.insert(probe.clone()));
    probes.sort_by_key(|probe| match probe.opcode {
        Opcode::Ldc | Opcode::Ldc2W | Opcode::Putstatic => 0,
        opcode if matches!(opcode.form(), Form::Local | Form::Newarray | Form::Wide) => 1,
        _ => 2,
    });
    probes
}

/// The opcodes in the code of `case`.
fn list_opcodes(case: &Case) -> BTreeSet<Opcode> {
    let mut opcodes = BTreeSet::new();
    for class in case.list_class_files().filter_map(|(_, bytes)| ClassFile::read(bytes).ok()) {
        for code in class.methods.iter().filter_map(|method| class.code(method)) {
            opcodes.extend(instructions(&code.code).flatten().map(|instruction| instruction.opcode));
        }
    }
    opcodes
}
