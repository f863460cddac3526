//! A host for chapter 5 that has no heap: classes are outlines, and errors are findings.

use std::sync::Arc;

use refjvm_spec::ch2_structure::{Abrupt, Completion, Detail, Enforcer, Reference};
use refjvm_spec::ch4_class_file::names;
use refjvm_spec::ch5_linking::events::{Event, Need};
use refjvm_spec::ch5_linking::modules::{ModuleSet, RuntimeModule};
use refjvm_spec::ch5_linking::{Class, Linker, Loader, MethodArea, Module, ParsedClass, access, loading};
use refjvm_spec::{ChoicePoint, ErrorClass, Referee, Rule};
use rustc_hash::FxHashMap;

use super::catalog::Catalog;
use super::class_files::{File, WITHIN_LIMITS};
use super::referee::{Stance, Umpire};
use super::{Finding, Phase, Weight, messages};

/// The most supertypes that are loaded one inside another.
pub const MAX_HIERARCHY_DEPTH: usize = 20_000;

/// One loader defines every class. The JDK's packages all belong to one module, which exports what the JDK's do.
pub(super) struct OutlineLinker<'c, 'a> {
    pub catalog: &'c Catalog<'a>,
    pub umpire: Umpire<'a>,
    pub area: MethodArea,
    jdk_module: Module,
    /// The class being judged. Its name leads to it, and it is derived from its whole file.
    subject: Option<(Arc<File<'a>>, Arc<ParsedClass>)>,
    /// The class that was derived from the subject's whole file, while no other refers to it.
    releasable: Option<Class>,
    /// The size of the class files in the method area.
    pub held_bytes: usize,
    /// The inputs that have been read for their outlines, and kept.
    pub kept: Vec<Arc<File<'a>>>,
    /// Each error with the class whose loading raised it. Reference `n` is entry `n - 1`.
    thrown: Vec<(Finding, Option<Box<[u8]>>)>,
    /// Remembered so that many classes below one missing class cost one search.
    failed_loads: FxHashMap<Box<[u8]>, Abrupt>,
    /// The classes that are being derived, outermost first.
    deriving: Vec<Box<[u8]>>,
    /// Each class's uses of packages that the JDK does not export.
    pub unexported: FxHashMap<Box<[u8]>, Vec<Finding>>,
}

impl<'c, 'a> OutlineLinker<'c, 'a> {
    pub fn new(catalog: &'c Catalog<'a>) -> Self {
        let mut area = MethodArea::default();
        let reads = ModuleSet { all: true, ..ModuleSet::default() };
        let jdk_module =
            Module(
                area.modules.insert(RuntimeModule { name: "the JDK".into(), loader: Loader::BOOTSTRAP, reads }) as u32
            );
        OutlineLinker {
            catalog,
            umpire: Umpire::new(catalog.options, Stance::Lenient),
            area,
            jdk_module,
            subject: None,
            releasable: None,
            held_bytes: 0,
            kept: Vec::new(),
            thrown: Vec::new(),
            failed_loads: FxHashMap::default(),
            deriving: Vec::new(),
            unexported: FxHashMap::default(),
        }
    }

    pub fn set_subject(&mut self, file: Arc<File<'a>>, whole: Arc<ParsedClass>) {
        self.subject = Some((file, whole));
    }

    /// Drops the subject from the method area if it can. Its memory is then reused while it is still in the cache.
    pub fn release_subject(&mut self) {
        self.subject = None;
        // Resolution leaves references to it in the classes that it uses.
        if let Some(class) = self.releasable.take().filter(|_| !self.catalog.options.links) {
            let record = self.area.classes.remove(class.0 as usize);
            self.area[Loader::BOOTSTRAP].initiated.remove(&record.name);
            self.held_bytes -= record.parsed.bytes().len();
        }
    }

    /// Whether nothing here would differ if `name` led to another class. A load that failed may have asked for it.
    pub fn is_ignorant_of(&self, name: &[u8]) -> bool {
        self.thrown.is_empty()
            && self.area.recorded(Loader::BOOTSTRAP, name).is_none()
            && !self.unexported.contains_key(name)
    }

    pub fn find(&self, name: &[u8]) -> Option<Arc<File<'a>>> {
        let subject = self.subject.as_ref().filter(|(_, whole)| whole.file().name() == Some(name));
        subject.map(|(file, _)| file.clone()).or_else(|| self.catalog.find(name))
    }

    pub fn load(&mut self, name: &[u8]) -> Completion<Class> {
        loading::load(self, Loader::BOOTSTRAP, name)
    }

    /// The finding that `abrupt` stands for, and the class whose loading raised it.
    pub fn finding(&self, abrupt: Abrupt) -> (&Finding, Option<&[u8]>) {
        let Abrupt::Throw(Reference(number)) = abrupt else { unreachable!("nothing runs, so nothing halts") };
        let (finding, culprit) = &self.thrown[number as usize - 1];
        (finding, culprit.as_deref())
    }

    /// Why `name` could not be loaded, as that bears on a class that needs it.
    pub fn load_failure(&self, abrupt: Abrupt, name: &[u8]) -> Finding {
        match self.finding(abrupt) {
            (finding, Some(culprit)) if culprit != name => {
                finding.passed_on(format_args!("{} needs {}", names::dotted(name), names::dotted(culprit)))
            }
            (finding, Some(_)) => finding.passed_on(format_args!("{} cannot be loaded", names::dotted(name))),
            (finding, None) => finding.clone(),
        }
    }

    fn throw(&mut self, finding: Finding) -> Abrupt {
        self.thrown.push((finding, self.deriving.last().cloned()));
        self.fail_derivations(Abrupt::Throw(Reference(self.thrown.len() as u32)))
    }

    /// Derivation catches nothing, so an error ends every one that is under way.
    fn fail_derivations(&mut self, abrupt: Abrupt) -> Abrupt {
        self.failed_loads.extend(self.deriving.drain(..).map(|name| (name, abrupt)));
        abrupt
    }
}

impl Referee for OutlineLinker<'_, '_> {
    #[inline(always)]
    fn observe(&mut self, rule: &'static Rule, held: bool) {
        self.umpire.observe(rule, held);
    }

    fn enforces(&mut self, rule: &'static Rule, major: u16, minor: u16) -> bool {
        self.umpire.enforces(rule, major, minor)
    }

    fn choose(&mut self, point: ChoicePoint, options: usize) -> usize {
        self.umpire.choose(point, options)
    }
}

impl Enforcer for OutlineLinker<'_, '_> {
    fn raise_from(&mut self, rule: &'static Rule, detail: Detail<'_>, _cause: Reference) -> Abrupt {
        let mut finding = Finding::new(rule, Phase::Loading, messages::describe(&self.area, rule, detail));
        if let (Weight::Incomplete, Detail::Name(name) | Detail::WrongName { expected: name, .. }) =
            (finding.weight, detail)
        {
            finding.missing = Some(names::dotted(name));
            finding.errors = vec![ErrorClass::NoClassDefFoundError];
        }
        if matches!(detail, Detail::Member { .. }) && !self.catalog.has_jdk() {
            finding.weight = Weight::Incomplete;
            finding.message += ", unless it is one that only a JDK has";
        }
        self.throw(finding)
    }

    /// A launcher can export any package (`--add-exports`), so the use of one that is not exported is only noted.
    #[inline]
    fn require(&mut self, rule: &'static Rule, held: bool, detail: Detail<'_>) -> Completion {
        if let (false, Detail::Inaccessible { user, .. }) = (held, detail)
            && rule == access::PACKAGE_IS_EXPORTED
        {
            self.observe(rule, false);
            let finding = Finding::new(rule, Phase::Loading, messages::describe(&self.area, rule, detail));
            let uses = self.unexported.entry(user.into()).or_default();
            if uses.iter().all(|known| known.message != finding.message) {
                uses.push(Finding { weight: Weight::Unportable, ..finding });
            }
            return Ok(());
        }
        self.require_some(rule, held.then_some(()), detail)
    }
}

impl<'a> Linker for OutlineLinker<'_, 'a> {
    type Representation = Arc<File<'a>>;

    #[inline]
    fn area(&self) -> &MethodArea {
        &self.area
    }

    #[inline]
    fn area_mut(&mut self) -> &mut MethodArea {
        &mut self.area
    }

    fn locate(&mut self, name: &[u8]) -> Completion<Option<Self::Representation>> {
        if let Some(&failure) = self.failed_loads.get(name) {
            return Err(self.fail_derivations(failure));
        }
        let Some(file) = self.find(name) else {
            return Err(self.breach(loading::CLASS_IS_FOUND, Detail::Name(name), Reference::NULL));
        };
        let package_name = names::package_of(name);
        if !self.area[Loader::BOOTSTRAP].packages.contains_key(package_name) {
            let package = self.area.package(Loader::BOOTSTRAP, package_name);
            if let Some(in_jdk) = self.catalog.jdk_package(package_name) {
                self.area[package].module = Some(self.jdk_module);
                self.area[package].exported_to.all = in_jdk.is_exported;
            }
        }
        self.deriving.push(name.into());
        Ok(Some(file))
    }

    fn created(&mut self, class: Class) {
        let record = &self.area[class];
        self.deriving.pop_if(|_| !record.is_array());
        self.held_bytes += record.parsed.bytes().len();
        self.releasable.take_if(|subject| record.superclass == Some(*subject) || record.interfaces.contains(subject));
        if self.subject.as_ref().is_some_and(|(_, whole)| Arc::ptr_eq(whole, &record.parsed)) {
            self.releasable = Some(class);
        }
    }

    fn trace(&mut self, event: Event<'_>) {
        if let Event::Needed { name, why: Need::Verification(user) } = event {
            self.releasable.take_if(|subject| *subject != user && *self.area[*subject].name == *name);
        }
    }

    fn invoke_load_class(&mut self, _loader: Loader, _name: &[u8]) -> Completion<Option<Class>> {
        unreachable!("there is no loader but the bootstrap loader")
    }

    fn parse(&mut self, file: Self::Representation) -> Completion<Arc<ParsedClass>> {
        match &self.subject {
            Some((subject, whole)) if Arc::ptr_eq(subject, &file) => Ok(whole.clone()),
            _ => self.catalog.outline(&file, &mut self.kept).map_err(|finding| self.throw(*finding)),
        }
    }

    fn is_error(&self, throwable: Reference, class: ErrorClass) -> bool {
        self.finding(Abrupt::Throw(throwable)).0.rule.errors[0].is_a(class)
    }

    fn check_depth(&mut self) -> Completion {
        if self.deriving.len() < MAX_HIERARCHY_DEPTH {
            return Ok(());
        }
        let message = format!("its supertypes go deeper than the limit of {MAX_HIERARCHY_DEPTH}");
        Err(self.throw(Finding::new(WITHIN_LIMITS, Phase::Loading, message)))
    }
}
