//! The steps by which one thread reaches the verdict on one class.

use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use refjvm_spec::ch2_structure::Abrupt;
use refjvm_spec::ch4_class_file::verification::map_frames::makes_map_unreadable;
use refjvm_spec::ch4_class_file::verification::subtyping::LOADS_FOR_OBJECT;
use refjvm_spec::ch4_class_file::verification::{self, Survey, Unloadable};
use refjvm_spec::ch4_class_file::{ClassFile, names};
use refjvm_spec::ch5_linking::linking::Verifying;
use refjvm_spec::ch5_linking::{Class, ParsedClass, loading};
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::Catalog;
use super::class_files::{File, Progress, Refused};
use super::linker::OutlineLinker;
use super::referee::{Stance, Umpire};
use super::{Finding, Phase, Report, Weight};
use crate::departures::Effect;

pub(super) struct Judge<'c, 'a> {
    linker: OutlineLinker<'c, 'a>,
    /// For each supertype seen, the findings that its subtypes inherit, each with the class at fault.
    bequests: FxHashMap<Class, Rc<[(Class, Finding)]>>,
    held_for_first: Option<usize>,
    /// Whether the subject differs from the class that its name leads to, as other classes see it. What is found
    /// about them then holds for this judge alone.
    is_hypothetical: bool,
    /// A hypothetical judge whose last subject has left no mark on it.
    spare: Option<Box<Judge<'c, 'a>>>,
}

/// The method area is emptied once it has taken in this many bytes of class files, beyond those that the first class
/// needed, which alone may be more.
const MOST_HELD_BYTES: usize = 2 << 20;

impl<'c, 'a> Judge<'c, 'a> {
    pub fn new(catalog: &'c Catalog<'a>) -> Self {
        Judge {
            linker: OutlineLinker::new(catalog),
            bequests: FxHashMap::default(),
            held_for_first: None,
            is_hypothetical: false,
            spare: None,
        }
    }

    pub fn input(&mut self, file: Arc<File<'a>>) -> Report {
        let catalog = self.linker.catalog;
        let whole = match catalog.take_over(&file, |_| true) {
            Some(Progress::Judged(report)) => return *report,
            Some(Progress::Kept(whole)) => Ok(whole),
            _ => catalog.whole(&file),
        };
        let report = self.file(file, whole);
        self.judge_kept();
        report
    }

    /// The inputs that had to be read for another's sake are judged out of turn, while they are still in the cache.
    fn judge_kept(&mut self) {
        let mut waiting = std::mem::take(&mut self.linker.kept);
        while let Some(file) = waiting.pop() {
            let is_kept = |progress: &Progress| matches!(progress, Progress::Kept(_));
            if let Some(Progress::Kept(whole)) = self.linker.catalog.take_over(&file, is_kept) {
                file.leave_early_report(self.file(file.clone(), Ok(whole)));
                waiting.append(&mut self.linker.kept);
            }
        }
    }

    pub fn stand_in(&mut self, bytes: Vec<u8>) -> Report {
        let file = File::new(None, false);
        let whole = self.linker.catalog.check_format(&file, bytes);
        self.file(file, whole)
    }

    fn file(&mut self, file: Arc<File<'a>>, whole: Result<Arc<ParsedClass>, Refused>) -> Report {
        let catalog = self.linker.catalog;
        let whole = match whole {
            Ok(whole) => whole,
            Err(Refused { name, interfaces, major, mut findings }) => {
                findings.extend(self.interfaces_first(interfaces.iter().map(Vec::as_slice), major));
                return Report::new(name.as_deref(), findings);
            }
        };
        let name = whole.file().name().unwrap_or_default();
        let mut findings = file.format_notes.get().map_or_default(|notes| notes.to_vec());
        if whole.file().is_module() {
            // It is no class, so there is nothing to link.
        } else if catalog.finds(name, &file) || catalog.finds_twin(name, &whole) {
            if self.linker.held_bytes > MOST_HELD_BYTES + self.held_for_first.unwrap_or(0) {
                *self = Judge::new(catalog);
            }
            findings.extend(self.link(name, &file, &whole));
            self.linker.release_subject();
            self.held_for_first.get_or_insert(self.linker.held_bytes);
        } else {
            findings.extend(self.link_hypothetically(name, &file, &whole));
        }
        Report::new(Some(name), findings)
    }

    /// Other classes must see this file and not its namesake, so it takes a judge that has never met the name.
    fn link_hypothetically(&mut self, name: &[u8], file: &Arc<File<'a>>, whole: &Arc<ParsedClass>) -> Vec<Finding> {
        let spare = self.spare.take().filter(|spare| spare.linker.is_ignorant_of(name));
        let mut judge =
            spare.unwrap_or_else(|| Box::new(Judge { is_hypothetical: true, ..Judge::new(self.linker.catalog) }));
        let findings = judge.link(name, file, whole);
        judge.linker.release_subject();
        self.spare =
            Some(judge).filter(|judge| judge.linker.is_ignorant_of(name) && judge.linker.held_bytes < MOST_HELD_BYTES);
        findings
    }

    /// §5.3.5 and §5.4, for a class that has passed format checking.
    fn link(&mut self, name: &[u8], file: &Arc<File<'a>>, whole: &Arc<ParsedClass>) -> Vec<Finding> {
        self.linker.set_subject(file.clone(), whole.clone());
        let class = match self.linker.load(name) {
            Ok(class) => class,
            Err(abrupt) => return self.not_derived(abrupt, name, whole.file()),
        };
        let mut findings: Vec<_> =
            self.inherited(class).iter().map(|(culprit, finding)| self.as_inherited(*culprit, finding)).collect();
        let own = file.own_findings.get_or_init(|| self.verify(class, whole.file()).into());
        findings.splice(..0, own.iter().cloned());
        // Resolution relies on each instruction's constant being of the right kind.
        let is_sound =
            own.iter().all(|finding| finding.weight != Weight::Invalid && finding.rule != verification::WITHIN_LIMITS);
        findings.extend(self.linker.unexported.get(name).into_iter().flatten().cloned());
        if self.linker.catalog.options.links && is_sound {
            findings.extend(self.resolve(class, whole.clone()));
        }
        findings
    }

    fn not_derived(&mut self, abrupt: Abrupt, name: &[u8], file: &ClassFile) -> Vec<Finding> {
        let finding = match self.linker.finding(abrupt) {
            (finding, Some(culprit)) if culprit != name => {
                finding.passed_on(format_args!("its supertype {} cannot be loaded", names::dotted(culprit)))
            }
            (finding, _) if finding.missing.is_some() => finding.passed_on("a supertype is needed"),
            (finding, _) => finding.clone(),
        };
        let mut findings = vec![Finding { phase: Phase::Loading, ..finding }];
        let others = self.interfaces_first(file.interface_names(), file.version.major);
        findings.extend(others.filter(|other| other.errors != findings[0].errors));
        findings
    }

    /// For a class that cannot be derived: what a JVM that loads its superinterfaces first would fail on instead.
    fn interfaces_first<'n>(&mut self, mut interfaces: impl Iterator<Item = &'n [u8]>, major: u16) -> Option<Finding> {
        let departure =
            self.linker.catalog.options.like?.departure(Effect::Reorders, loading::CLASS_IS_FOUND, major)?;
        let (name, abrupt) = interfaces.find_map(|name| Some((name, self.linker.load(name).err()?)))?;
        let finding = self.linker.load_failure(abrupt, name).passed_on("a superinterface is needed");
        Some(Finding { phase: Phase::Loading, departure: Some(departure), ..finding })
    }

    /// §5.4: a class is linked after its supertypes, and fails if they do.
    fn inherited(&mut self, class: Class) -> Vec<(Class, Finding)> {
        let record = &self.linker.area[class];
        let mut inherited: Vec<(Class, Finding)> = Vec::new();
        for supertype in record.superclass.into_iter().chain(record.interfaces.clone()) {
            for (culprit, finding) in self.bequest(supertype).iter() {
                if inherited.iter().all(|(_, known)| (known.weight, &known.errors) != (finding.weight, &finding.errors))
                {
                    inherited.push((*culprit, finding.clone()));
                }
            }
        }
        inherited
    }

    fn bequest(&mut self, class: Class) -> Rc<[(Class, Finding)]> {
        if let Some(known) = self.bequests.get(&class) {
            return known.clone();
        }
        let (catalog, name) = (self.linker.catalog, self.linker.area[class].name.clone());
        let mut bequest = Vec::new();
        // The JDK's classes are trusted, unless they are themselves the inputs.
        if let Some(file) = self.linker.find(&name).filter(|file| !file.is_in_jdk()) {
            let unshared = OnceLock::new();
            let own = if self.is_hypothetical { &unshared } else { &file.own_findings }.get_or_init(|| {
                match catalog.whole(&file) {
                    Ok(whole) => self.verify(class, whole.file()).into(),
                    Err(refused) => [refused.summary()].into(),
                }
            });
            let unexported = self.linker.unexported.get(&*name).into_iter().flatten();
            let findings = file.format_notes.get().into_iter().flatten().chain(own).chain(unexported);
            bequest.extend(
                findings.filter(|finding| finding.weight != Weight::Valid).map(|finding| (class, finding.clone())),
            );
            bequest.extend(self.inherited(class));
        }
        self.bequests.entry(class).or_insert(bequest.into()).clone()
    }

    fn as_inherited(&self, culprit: Class, finding: &Finding) -> Finding {
        finding.passed_on(format_args!("its supertype {} is {}", self.linker.area.dotted_name(culprit), finding.weight))
    }

    fn survey(&mut self, class: Class, file: &ClassFile, stance: Stance) -> Survey<Abrupt> {
        self.linker.umpire = Umpire::new(self.linker.catalog.options, stance);
        let vm = &mut self.linker;
        let survey = match vm.catalog.options.observer {
            Some(_) => verification::survey(file, &mut Verifying::<_, true> { vm, class }),
            None => verification::survey(file, &mut Verifying::<_, false> { vm, class }),
        };
        self.linker.umpire.stance = Stance::Lenient;
        survey
    }

    /// §5.4.1, under each choice that a JVM may make.
    fn verify(&mut self, class: Class, file: &ClassFile) -> Vec<Finding> {
        let survey = self.survey(class, file, Stance::Lenient);
        let Umpire { options, overlooked, failed_over, met_unreadable_map, .. } = self.linker.umpire;
        let mut findings = self.findings(survey, file);
        if failed_over && options.like.is_none() {
            let survey = self.survey(class, file, Stance::WithoutFailover);
            let unless = "at version 50.0, a JVM may use type inference instead";
            findings.extend(self.findings(survey, file).into_iter().map(|finding| finding.avoidable(unless)));
        } else if failed_over && met_unreadable_map {
            let survey = self.survey(class, file, Stance::WithoutFailover);
            let unless = "HotSpot uses type inference instead if another method fails first";
            let fatal = survey.first_of_each_method().filter(|first| makes_map_unreadable(first.rule));
            findings.extend(fatal.map(|first| Finding::of(first.clone(), Phase::Verification, file).avoidable(unless)));
        }
        if overlooked {
            findings.extend(self.overlooked(class, file));
        }
        findings
    }

    fn findings(&self, Survey { violations, unloadable }: Survey<Abrupt>, file: &ClassFile) -> Vec<Finding> {
        let breaches = violations.into_iter().map(|violation| Finding::of(violation, Phase::Verification, file));
        let is_optional = |failure: &Unloadable<Abrupt>| failure.need.rule == LOADS_FOR_OBJECT;
        let required: FxHashSet<_> =
            unloadable.iter().filter(|failure| !is_optional(failure)).map(|failure| failure.name.clone()).collect();
        let failures = unloadable.into_iter().filter_map(|failure| match is_optional(&failure) {
            true if required.contains(&failure.name) => None,
            true => Some(Finding {
                rule: LOADS_FOR_OBJECT,
                ..self.needed(failure, file).avoidable("a JVM need not load it")
            }),
            false => Some(self.needed(failure, file)),
        });
        breaches.chain(failures).collect()
    }

    /// The breaches of rules that a JVM need not enforce, by either way of verifying.
    fn overlooked(&mut self, class: Class, file: &ClassFile) -> Vec<Finding> {
        let mut violations = self.survey(class, file, Stance::Strict).violations;
        let Umpire { options, failed_over, .. } = self.linker.umpire;
        if failed_over {
            let by_inference: FxHashSet<_> = violations.iter().map(|known| (known.rule.id, known.method)).collect();
            let by_checking = self.survey(class, file, Stance::StrictWithoutFailover).violations.into_iter();
            violations.extend(by_checking.filter(|found| !by_inference.contains(&(found.rule.id, found.method))));
        }
        let waived = violations.into_iter().filter(|violation| violation.rule != verification::WITHIN_LIMITS);
        let waived = waived.filter(|violation| !Umpire::refuses(&options, violation.rule, file.version.major));
        waived
            .map(|violation| Finding::of(violation, Phase::Verification, file).overlooked(&options, file.version.major))
            .collect()
    }

    fn needed(&self, Unloadable { name, error, need }: Unloadable<Abrupt>, file: &ClassFile) -> Finding {
        let (cause, need) = (self.linker.load_failure(error, &name), Finding::of(need, Phase::Verification, file));
        let is_itself_missing = self.linker.finding(error).0.missing == Some(names::dotted(&name));
        let reason = if is_itself_missing && cause.rule == loading::CLASS_IS_FOUND {
            "it was not found".into()
        } else {
            cause.message
        };
        let rule = if cause.weight == Weight::Incomplete { need.rule } else { cause.rule };
        Finding {
            rule,
            message: format!("{}, but {reason}", need.message),
            weight: cause.weight,
            errors: cause.errors,
            missing: cause.missing,
            ..need
        }
    }

    /// The method area holds the whole class only while its references are resolved.
    fn resolve(&mut self, class: Class, whole: Arc<ParsedClass>) -> Vec<Finding> {
        let record = &mut self.linker.area[class];
        let (name, outline) = (record.name.clone(), std::mem::replace(&mut record.parsed, whole.clone()));
        let resolved_in_outline = std::mem::take(&mut record.constant_pool);
        let as_supertypes = self.linker.unexported.get(&*name).map_or(0, Vec::len);

        let mut findings = self.linker.check_links(class, whole.file());

        let uses = self.linker.unexported.get_mut(&*name).into_iter().flat_map(|uses| uses.drain(as_supertypes..));
        findings.extend(uses.map(|finding| Finding { phase: Phase::Resolution, ..finding }));
        let record = &mut self.linker.area[class];
        (record.parsed, record.constant_pool) = (outline, resolved_in_outline);
        findings
    }
}
