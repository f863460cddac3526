//! The machine as chapter 5 sees it.

use std::borrow::Cow;
use std::sync::Arc;

use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::{Abrupt, Completion, Computational, Detail, Enforcer, Reference, Runtime, Stored};
use refjvm_spec::ch2_structure::{Thread, Type, Value};
use refjvm_spec::ch4_class_file::{self, ClassFile, Supported, names};
use refjvm_spec::ch5_linking::initialization::Initializer;
use refjvm_spec::ch5_linking::runtime_class::Bytes;
use refjvm_spec::ch5_linking::selection::Selection;
use refjvm_spec::ch5_linking::{Class, Component, Field, Linker, Loader, Method, MethodArea, ParsedClass};
use refjvm_spec::ch5_linking::{access, derivation, dynamic, events, linking, loading};
use refjvm_spec::{ChoicePoint, ErrorClass, Gap, Referee, Rule, with_stored_type};

use super::routine::Body;
use super::threads::Awaited;
use super::{Ending, Event, Vm};
use crate::departures::{Deviation, Occasion};
use crate::sources::Image;

pub enum Representation {
    /// Bytes that the JDK made, which need no checking.
    Trusted(Bytes),
    /// Bytes that this loader offers.
    Offered(Bytes, Loader),
    /// A class of the embedded core, which is read once for all machines.
    Read(Arc<ParsedClass>),
}

/// Part of the JDK's mapped image.
struct InImage(Image, std::ops::Range<usize>);

impl AsRef<[u8]> for InImage {
    fn as_ref(&self) -> &[u8] {
        &self.0.mapping()[self.1.clone()]
    }
}

impl Referee for Vm {
    #[inline(always)]
    fn observe(&mut self, rule: &'static Rule, held: bool) {
        if self.options.observed {
            if !held {
                self.tell_witness(Event::Consulting);
            }
            self.options.referee.observe(rule, held);
        }
    }

    fn enforces(&mut self, rule: &'static Rule, major: u16, minor: u16) -> bool {
        self.tell_witness(Event::Consulting);
        self.options.referee.enforces(rule, major, minor)
    }

    fn checks_compiler_rules(&self) -> bool {
        self.options.referee.checks_compiler_rules()
    }

    fn checks_optional_rules(&self) -> bool {
        self.options.referee.checks_optional_rules()
    }

    fn choose(&mut self, point: ChoicePoint, options: usize) -> usize {
        // Each nested load would offer to pass over a stack overflow, in a run that can no longer forbid anything.
        if point == ChoicePoint::OrderOfChecks && self.ran_short {
            return 0;
        }
        // No loader finds a hidden class by name, so linking it by its names would meet errors that no JVM does.
        // The platform loader's classes are the JVM's own, like the bootstrap loader's, and always link.
        if let ChoicePoint::EagerLinking(class) | ChoicePoint::EagerResolution(Method { class, .. }) = point
            && (self.classes[class].hidden_number.is_some() || self.is_library_class(class))
        {
            return 0;
        }
        self.tell_witness(Event::Consulting);
        self.options.referee.choose(point, options)
    }

    fn observe_gap(&mut self, gap: Gap) {
        self.tell_witness(Event::Consulting);
        self.options.referee.observe_gap(gap);
    }
}

impl Linker for Vm {
    type Representation = Representation;

    #[inline(always)]
    fn area(&self) -> &MethodArea {
        &self.area
    }

    fn area_mut(&mut self) -> &mut MethodArea {
        &mut self.area
    }

    fn locate(&mut self, name: &[u8]) -> Completion<Option<Representation>> {
        let Some(image) = self.options.jdk.as_ref().map(|jdk| jdk.image().clone()) else {
            return self.locate_in_core(name);
        };
        let (Ok(text), Some(module)) = (str::from_utf8(name), self.bootstrap_module_of(name)) else { return Ok(None) };
        let Some(resource) = image.resource(&module, &format!("{text}.class")) else { return Ok(None) };
        let bytes: Bytes = match resource.read().map_err(|error| self.stop(Ending::Fatal(error.to_string())))? {
            Cow::Owned(bytes) => Box::new(bytes),
            Cow::Borrowed(bytes) => {
                let place = image.mapping().subslice_range(bytes).expect("a borrowed resource is in its image");
                Box::new(InImage(image.clone(), place.into()))
            }
        };
        Ok(Some(Representation::Trusted(bytes)))
    }

    fn invoke_load_class(&mut self, loader: Loader, name: &[u8]) -> Completion<Option<Class>> {
        if self.is_on_core() && Some(loader) == self.library.system_loader {
            return self.load_as_application(loader, name).map(Some);
        }
        if let Some(class) = self.load_from_memory(loader, name)? {
            return Ok(Some(class));
        }
        let arguments = [self.classes[loader].object.into(), self.binary_name(name)?.into()];
        let signature = "loadClass(Ljava/lang/String;)Ljava/lang/Class;";
        self.stack.loads += 1;
        let mirror: Completion<Reference> =
            self.with_loading_lock(loader, |vm| vm.call_virtual("java/lang/ClassLoader", signature, &arguments));
        self.stack.loads -= 1;
        Ok(mirror?.non_null().and_then(|mirror| self.class_of_mirror(mirror)))
    }

    fn parse(&mut self, representation: Representation) -> Completion<Arc<ParsedClass>> {
        let (bytes, is_trusted) = match representation {
            Representation::Read(parsed) => return Ok(parsed),
            Representation::Trusted(bytes) => (bytes, true),
            Representation::Offered(bytes, loader) => {
                if self.options.loads_interfaces_first {
                    self.load_interfaces((*bytes).as_ref(), loader)?;
                }
                (bytes, false)
            }
        };
        let highest_major = self.get_highest_major((*bytes).as_ref());
        let supported = Supported { highest_major, preview: self.options.enable_preview };
        ParsedClass::from_bytes(bytes, |bytes| {
            if is_trusted
                && !self.options.verify_all
                && let Ok(file) = ClassFile::read(bytes)
            {
                return Ok(file);
            }
            let file = ch4_class_file::parse(bytes, supported, self).or_else(|mut violations| {
                if let Some(file) = self.imitate_format_check(bytes, &mut violations) {
                    return Ok(file);
                }
                violations.dedup_by_key(|violation| violation.rule.errors);
                let violation = &violations[self.choose(ChoicePoint::WhichError, violations.len())];
                let major = ch4_class_file::Version::of(bytes).map_or(0, |version| version.major);
                let message = format!("{violation}{}", self.note_on_departure(violation.rule, major));
                Err(self.raise_from(violation.rule, Detail::Text(&message), Reference::NULL))
            })?;
            self.check_core_can_be_extended(&file).map(|()| file)
        })
    }

    fn is_error(&self, throwable: Reference, class: ErrorClass) -> bool {
        self.is_instance_of(throwable, class.internal_name())
    }

    fn copy_error(&mut self, error: Reference) -> Completion<Reference> {
        let copy = self.duplicate(error)?;
        // A throwable of the JDK's that has no cause refers to itself.
        if self.get::<Reference>(error, "cause") == error {
            self.set(copy, "cause", copy);
        }
        Ok(copy)
    }

    fn rethrows(&mut self, error: Reference) -> bool {
        !self.skips(Occasion::Rethrow { is_linkage_error: self.is_error(error, ErrorClass::LinkageError) })
    }

    fn ignores_violation(&mut self, rule: &'static Rule, detail: Detail<'_>) -> bool {
        self.skips(Occasion::Violation(rule, detail))
    }

    #[inline(always)]
    fn trace(&mut self, event: events::Event) {
        if self.options.trace.is_some() {
            self.follow(event);
        }
        match event {
            events::Event::Prepared(class) => _ = self.find_deviation(Occasion::Preparation(class)),
            events::Event::Initialization { class, step: events::Step::Starts }
                if self.area[class].loader != Loader::BOOTSTRAP =>
            {
                self.tell_witness(Event::Initializing)
            }
            _ => {}
        }
        if self.options.supervision.is_some() {
            self.report_resolution(event);
        }
    }

    fn created(&mut self, class: Class) {
        self.classes.add_class(&self.area, class);
        if self.area.is_bootstrap_class(class, b"java/lang/ref/Reference") {
            self.library.referent_offset = self.field_offset(class, "referent");
        }
        if self.options.verbose_class && !self.area[class].is_array() {
            self.print_line(&format!("[class,load] {}", self.area.dotted_name(class).escape_debug()));
        }
    }

    fn verify(&mut self, class: Class) -> Completion {
        let loader = self.area[class].loader;
        let is_trusted = loader == Loader::BOOTSTRAP && !self.options.verify_all;
        if is_trusted || self.is_exempt_from_access_control(class) {
            return Ok(());
        }
        linking::verify_class_file(self, class)
    }

    fn create_static_fields(&mut self, class: Class) -> Completion {
        let [primitives, references] = self.classes[class].static_counts;
        if primitives > 0 {
            self.classes[class].statics[0] = self.array(Component::Primitive(Type::Long), primitives)?;
        }
        if references > 0 {
            let object = self.bootstrap_class("java/lang/Object")?;
            self.classes[class].statics[1] = self.array(Component::Class(object), references)?;
        }
        Ok(())
    }

    fn check_depth(&mut self) -> Completion {
        // Linking that gathers every failure comes here again after a halt, and must run no more code.
        if self.ending.is_some() {
            return Err(Abrupt::Halt);
        }
        match self.threads.host_stack_is_low() {
            true => Err(self.stop_tracing_at_low_stack().unwrap_or_else(|| self.stack_overflow())),
            false => Ok(()),
        }
    }

    fn current_thread(&self) -> Thread {
        self.threads.current
    }

    fn await_derivation(&mut self) -> Completion {
        self.sleep_briefly()
    }

    /// Before JDK 22, reflection generates accessors that are meant to reach every member.
    fn is_exempt_from_access_control(&self, class: Class) -> bool {
        let is_accessor = |class| self.area.is_bootstrap_class(class, b"jdk/internal/reflect/MagicAccessorImpl");
        self.release() < 22 && self.area.class_chain(class).any(is_accessor)
    }

    fn is_reflection_loader(&self, loader: Loader) -> bool {
        let object = self.classes[loader].object;
        !object.is_null() && self.is_instance_of(object, "jdk/internal/reflect/DelegatingClassLoader")
    }
}

/// Threads switch only when they block or at a tick, so no lock is ever contended.
impl Initializer for Vm {
    fn acquire_lock(&mut self, _class: Class) -> Completion {
        Ok(())
    }

    fn release_lock(&mut self, _class: Class) {}

    fn release_lock_and_wait(&mut self, class: Class) -> Completion {
        self.block(Awaited::Initialization(class), None)
    }

    fn notify_waiters(&mut self, class: Class) {
        self.threads.wake_all(Awaited::Initialization(class));
    }

    fn assign_constant(&mut self, field: Field, index: u16) -> Completion {
        let value = dynamic::resolve_constant(self, field.class, index)?;
        let stored = Type::of_descriptor(self.area.field(field).descriptor()).expect("a field descriptor");
        let place = self.static_place(field);
        with_stored_type!(stored, T => self.set_static_field(place, T::narrow(Computational::from_slot(value.bits))));
        Ok(())
    }

    fn run_initializer(&mut self, method: Method) -> Completion {
        if self.skips(Occasion::Initializer(method)) {
            return Ok(());
        }
        // Before version 51 it may have parameters (§2.9.2), for which the JVMS gives no values.
        let arguments: Vec<_> = self.routine(method).arguments.iter().map(|&kind| Value { kind, bits: 0 }).collect();
        self.call(method, &arguments).map(drop)
    }
}

impl Runtime for Vm {
    fn bind_native(&mut self, method: Method) -> bool {
        !matches!(self.routine(method).body, Body::Absent)
    }

    fn review_selection(&mut self, class: Class, resolved: Method, selection: Selection) -> Selection {
        match self.find_deviation(Occasion::Selection { class, resolved, selection }) {
            Some(Deviation::Select(other)) => other,
            _ => selection,
        }
    }
}

impl Vm {
    /// Returns the newest major version that the class file `bytes` may have. [`Options::highest_major`] does not apply
    /// to the classes that a newer JDK holds or generates.
    ///
    /// [`Options::highest_major`]: super::Options::highest_major
    fn get_highest_major(&self, mut bytes: &[u8]) -> u16 {
        let library_major = self.release() + 44;
        let highest_major = self.options.highest_major.unwrap_or(library_major);
        let Some(jdk) = self.options.jdk.as_ref().filter(|_| highest_major < library_major) else {
            return highest_major;
        };
        let file = ClassFile::read_prefix(&mut bytes).ok();
        let name = file.as_ref().and_then(ClassFile::name).unwrap_or_default();
        let (package, name) = (String::from_utf8_lossy(names::package_of(name)), String::from_utf8_lossy(name));
        let is_generated = name.starts_with("jdk/") || name.contains("$$") || name.contains("$Proxy");
        if is_generated || jdk.image().module_of_package(&package).is_some() { library_major } else { highest_major }
    }

    /// The module of the JDK's image in which the bootstrap loader looks for a class.
    fn bootstrap_module_of(&self, name: &[u8]) -> Option<String> {
        if !self.library.has_modules {
            return Some("java.base".into());
        }
        let package = self.area[Loader::BOOTSTRAP].packages.get(names::package_of(name))?;
        Some(self.area[self.area[*package].module?].name.clone())
    }

    /// Defines one of [`Options::classes`](super::Options::classes), if `loader` is the system class loader.
    pub fn load_from_memory(&mut self, loader: Loader, name: &[u8]) -> Completion<Option<Class>> {
        let found = self.options.classes.get(name).filter(|_| Some(loader) == self.library.system_loader);
        let Some(bytes) = found.filter(|_| !self.is_in_jdk_module(name)).cloned() else { return Ok(None) };
        derivation::derive(self, loader, name, Representation::Offered(Box::new(bytes), loader)).map(Some)
    }

    /// See [`Options::loads_interfaces_first`](super::Options::loads_interfaces_first).
    fn load_interfaces(&mut self, mut bytes: &[u8], loader: Loader) -> Completion {
        let Ok(file) = ClassFile::read_prefix(&mut bytes) else { return Ok(()) };
        file.interface_names().filter(|name| names::is_binary_name(name)).try_for_each(|name| {
            let interface = loading::load(self, loader, name)?;
            let detail = Detail::Supertype(file.name().unwrap_or_default(), interface);
            self.require(derivation::SUPERINTERFACE_IS_INTERFACE, self.area[interface].is_interface(), detail)
        })?;
        // HotSpot also checks access to them before it looks for an overridden final method.
        let name = file.name().unwrap_or_default();
        let accessor = access::Accessor { name, package: self.area.package(loader, names::package_of(name)) };
        let mut interfaces = file.interface_names().filter_map(|name| self.area.recorded(loader, name));
        let hidden = interfaces.find(|&i| !self.area[i].is_public() && self.area[i].package != accessor.package);
        drop(interfaces);
        match hidden {
            Some(interface) if self.choose(ChoicePoint::OrderOfChecks, 2) == 1 => {
                access::check_class(self, accessor, interface)
            }
            _ => Ok(()),
        }
    }

    /// The system class loader never looks on the class path for a class in such a package.
    fn is_in_jdk_module(&self, name: &[u8]) -> bool {
        self.area.loaders.iter().any(|(key, records)| {
            let loader = Loader(key as u32);
            records.packages.get(names::package_of(name)).is_some_and(|&package| self.area[package].module.is_some())
                && (loader == Loader::BOOTSTRAP
                    || Some(loader) == self.library.system_loader
                    || self.is_platform_loader(loader))
        })
    }

    /// A loader that is not parallel capable relies on the JVM to lock it around `loadClass`.
    fn with_loading_lock<T>(&mut self, loader: Loader, load: impl FnOnce(&mut Vm) -> Completion<T>) -> Completion<T> {
        let object = self.classes[loader].object;
        if self.get::<Reference>(object, "parallelLockMap").is_null() {
            self.synchronized(object, load)
        } else {
            load(self)
        }
    }

    /// Ends an isolated run that needs a native of the JDK's that we lack: a real JVM would not throw.
    pub(super) fn stop_for_missing_native(&mut self, method: Method) -> Option<Abrupt> {
        let loader = self.area[method.class].loader;
        let is_ours = (self.host.is_isolated() || self.is_on_core())
            && (loader == Loader::BOOTSTRAP || self.is_platform_loader(loader));
        is_ours.then(|| self.stop(Ending::Unsupported(format!("the native method {}", self.describe_method(method)))))
    }
}
