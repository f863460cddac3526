//! A host for the rules of chapter 5. It has no heap, decides nothing, and can weaken the rules that it is given to.

use std::sync::Arc;

use refjvm::conformance::builder::ClassBuilder;
use refjvm::spec::ch2_structure::{Abrupt, Completion, Detail, Enforcer, Reference};
use refjvm::spec::ch4_class_file::{self, AccessFlags, Supported};
use refjvm::spec::ch5_linking::events::Event;
use refjvm::spec::ch5_linking::linking::Linkage;
use refjvm::spec::ch5_linking::{Class, Linker, Loader, MethodArea, ParsedClass, derivation, loading};
use refjvm::spec::{AsWritten, ChoicePoint, ErrorClass, Referee, Rule};

pub type File = Arc<ParsedClass>;

/// How the host makes a rule weaker than the JVMS has it.
#[derive(Clone, Copy, Debug, Default)]
pub enum Weakening {
    #[default]
    None,
    /// A breach of this rule is overlooked.
    Waive(&'static Rule),
    /// This choice gets its second option.
    Choose(ChoicePoint),
    /// The rules do not see this flag of any method.
    HideFlag(AccessFlags),
    /// The rules take each class to be in the run-time package of `Object`.
    OnePackage,
    /// The rules do not see that one interface extends another.
    UnrelatedInterfaces,
    /// Preparation imposes no constraints, because a class counts as linked from the start.
    NoPreparation,
}

/// What a check adds to the host.
pub trait Script: Sized {
    /// The class file that any loader has for `name`.
    fn file(&self, _name: &[u8]) -> Option<File> {
        None
    }

    /// The loader that `loader` passes a request for `name` to, which is itself if it defines the class.
    fn delegate(&self, loader: Loader, _name: &[u8]) -> Loader {
        loader
    }

    /// Whether the stack has no room for another request to a loader.
    fn overflows(&self) -> bool {
        false
    }

    fn trace(_host: &mut Host<Self>, _event: Event) {}

    /// Called whenever the rules are about to change the method area.
    fn before_write(_host: &mut Host<Self>) {}
}

impl Script for () {}

pub struct Host<S = ()> {
    pub area: MethodArea,
    pub weakening: Weakening,
    pub script: S,
}

impl<S: Script> Host<S> {
    pub fn new(weakening: Weakening, script: S) -> Host<S> {
        Host { area: MethodArea::default(), weakening, script }
    }

    pub fn define(&mut self, loader: Loader, file: &File) -> Completion<Class> {
        derivation::derive(self, loader, file.file().name().unwrap(), file.clone())
    }

    /// Takes back the latest [`Host::define`], so that the next class gets the same number.
    pub fn undefine(&mut self, class: Class) {
        let record = self.area.classes.remove(class.0 as usize);
        self.area[record.loader].initiated.remove(&record.name);
    }
}

/// Builds a class, which must pass format checking.
pub fn file_of(class: ClassBuilder) -> File {
    parsed(class.build().unwrap().bytes)
}

pub fn parsed(bytes: Vec<u8>) -> File {
    ParsedClass::from_bytes(Box::new(bytes), |bytes| ch4_class_file::parse(bytes, Supported::default(), &mut AsWritten))
        .unwrap()
}

/// The one reference that stands for each instance of `error`.
pub fn throw(error: ErrorClass) -> Abrupt {
    Abrupt::Throw(Reference(error as u32 + 1))
}

fn class_of(throwable: Reference) -> ErrorClass {
    ErrorClass::ALL[throwable.0 as usize - 1]
}

/// The result, or the class of what was thrown.
pub fn outcome<T>(completion: Completion<T>) -> Result<T, ErrorClass> {
    completion.map_err(|abrupt| match abrupt {
        Abrupt::Throw(thrown) => class_of(thrown),
        Abrupt::Halt => panic!("nothing has halted"),
    })
}

impl Weakening {
    pub fn waives(self, rule: &'static Rule) -> bool {
        matches!(self, Weakening::Waive(waived) if waived == rule)
    }
}

impl<S: Script> Referee for Host<S> {
    fn enforces(&mut self, rule: &'static Rule, major: u16, minor: u16) -> bool {
        !self.weakening.waives(rule) && AsWritten.enforces(rule, major, minor)
    }

    fn choose(&mut self, point: ChoicePoint, _options: usize) -> usize {
        usize::from(matches!(self.weakening, Weakening::Choose(chosen) if chosen == point))
    }
}

impl<S: Script> Enforcer for Host<S> {
    fn raise_from(&mut self, rule: &'static Rule, _detail: Detail<'_>, _cause: Reference) -> Abrupt {
        throw(rule.errors[0])
    }

    fn require(&mut self, rule: &'static Rule, held: bool, detail: Detail<'_>) -> Completion {
        self.require_some(rule, (held || self.weakening.waives(rule)).then_some(()), detail)
    }
}

impl<S: Script> Linker for Host<S> {
    type Representation = File;

    fn area(&self) -> &MethodArea {
        &self.area
    }

    fn area_mut(&mut self) -> &mut MethodArea {
        S::before_write(self);
        &mut self.area
    }

    fn locate(&mut self, name: &[u8]) -> Completion<Option<File>> {
        Ok(self.script.file(name))
    }

    /// As `ClassLoader` does it. The loaders that a request passes through are not recorded.
    fn invoke_load_class(&mut self, loader: Loader, name: &[u8]) -> Completion<Option<Class>> {
        if let Some(class) = self.area.recorded(loader, name) {
            return Ok(Some(class));
        }
        match self.script.delegate(loader, name) {
            Loader::BOOTSTRAP => loading::load_with_bootstrap(self, name),
            other if other != loader => self.invoke_load_class(other, name),
            _ => self.script.file(name).map(|file| self.define(loader, &file)).transpose(),
        }
    }

    fn parse(&mut self, file: File) -> Completion<File> {
        let Weakening::HideFlag(flag) = self.weakening else { return Ok(file) };
        let mut altered = file.file().clone().into_owned();
        altered.methods.iter_mut().for_each(|method| method.access_flags.remove(flag));
        let Ok(altered) = ParsedClass::from_bytes(Box::new([]), |_| Ok::<_, !>(altered));
        Ok(altered)
    }

    fn is_error(&self, throwable: Reference, class: ErrorClass) -> bool {
        class_of(throwable).is_a(class)
    }

    fn trace(&mut self, event: Event) {
        S::trace(self, event);
    }

    fn created(&mut self, class: Class) {
        let package_of_object = self.area[Class(0)].package;
        let record = &mut self.area[class];
        match self.weakening {
            Weakening::OnePackage => record.package = package_of_object,
            Weakening::UnrelatedInterfaces if record.is_interface() => record.interfaces.clear(),
            Weakening::NoPreparation => record.linkage = Linkage::Linked,
            _ => {}
        }
    }

    /// No code runs here. All that verification could add is loading, which the checks do at every point anyway.
    fn verify(&mut self, _class: Class) -> Completion {
        Ok(())
    }

    fn check_depth(&mut self) -> Completion {
        if self.script.overflows() { Err(throw(ErrorClass::StackOverflowError)) } else { Ok(()) }
    }
}
