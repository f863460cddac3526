//! Finds the first point of a run at which the case gets a value that neither the JVMS nor the Java SE API specifies.
//!
//! A result from outside the JVMS is unspecified unless a table in this directory declares it. The check is made
//! where the value arises, however deep in the class library, and `frames.rs` decides whether it can reach the case.

mod declarations;
mod frames;
mod launch;
mod order;
mod throwables;
mod watch;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::{Completion, Kind, Reference};
use refjvm_spec::ch4_class_file::modified_utf8;
use refjvm_spec::ch5_linking::constant_pool::Resolved;
use refjvm_spec::ch5_linking::{Class, Loader, Method};
use refjvm_spec::ch7_opcodes::Opcode;
use rustc_hash::FxHashSet;

use self::declarations::{JVM_STATE_MEMBERS, PORTABLE_MEMBERS, SPECIFIED_NATIVES};
use self::frames::{FrameClassifier, FrameKind, get_argument, get_reference_argument, list_callers};
use self::watch::{Watch, find_watch, is_exact_math};
use super::environment::Environment;
use super::messages::{MessageRead, Messages};
use super::run::Record;
use crate::machine::stack::Frame;
use crate::machine::supervision::{Launch, Supervisor, WatchKey};
use crate::machine::{FrameView, Vm};

/// Natives of any class that only look up JNI identifiers.
const SETUP_NATIVES: [&[u8]; 5] = [b"registerNatives", b"initIDs", b"initNative", b"init", b"init0"];
/// The packages of a JDK's classes.
const LIBRARY_PACKAGES: [&[u8]; 5] = [b"java/", b"javax/", b"jdk/", b"sun/", b"com/sun/"];

/// What a run did that makes only some differences inconclusive. Each position is a number of printed bytes.
#[derive(Clone, Debug, Default)]
pub struct LibraryUse {
    pub message_reads: Vec<MessageRead>,
    /// When the library first used a default locale or charset that is not known for the subject.
    pub unknown_default_at: Option<usize>,
    /// When a library other than the subject's first formatted a floating-point value.
    pub floating_point_text_at: Option<usize>,
    /// When the case first got a list of a class's members, and the length of the longest such list.
    pub member_list_at: Option<usize>,
    pub max_member_count: usize,
    /// When a method was first invoked that names a `VirtualMachineError` in a handler.
    pub error_handler_at: Option<usize>,
    /// Whether a method was invoked that has a handler for `Error`, `Throwable` or any exception.
    pub has_general_handler: bool,
}

pub struct LibraryMonitor {
    record: Rc<RefCell<Record>>,
    environment: Rc<Environment>,
    messages: Rc<Messages>,
    /// Whether the run uses the class library that the subject does.
    is_subject_library: bool,
    frames: FrameClassifier,
    is_stderr_redirected: Cell<bool>,
    has_shutdown_hook: Cell<bool>,
    written_properties: RefCell<FxHashSet<String>>,
}

impl LibraryMonitor {
    pub fn new(
        record: Rc<RefCell<Record>>,
        environment: Rc<Environment>,
        messages: Rc<Messages>,
        is_subject_library: bool,
    ) -> LibraryMonitor {
        LibraryMonitor {
            record,
            environment,
            messages,
            is_subject_library,
            frames: FrameClassifier::default(),
            is_stderr_redirected: Cell::new(false),
            has_shutdown_hook: Cell::new(false),
            written_properties: RefCell::default(),
        }
    }

    fn mark_unspecified(&self, vm: &Vm, reason: String) {
        self.record.borrow_mut().get_choices(vm.host.stdout.len()).mark_unspecified(reason);
    }

    fn find_entry_method(&self, vm: &Vm) -> Option<Method> {
        self.frames.find_entry_method(vm, self.is_stderr_redirected.get())
    }

    /// Marks the run if the current method's result, which `value` describes, can reach the case.
    fn mark_value(&self, vm: &Vm, value: impl FnOnce() -> String) {
        let Some(entry) = self.find_entry_method(vm) else { return };
        let (value, entry) = (value(), format_method(vm, entry));
        let route = if value.ends_with(&entry) { String::new() } else { format!(" (through {entry})") };
        self.mark_unspecified(vm, format!("the case depends on {value}{route}, which is not specified"));
    }

    fn mark_result(&self, vm: &Vm) {
        self.mark_value(vm, || format!("the result of {}", format_method(vm, vm.frame().routine.method)));
    }

    /// Handles the watches that can only mark the run.
    fn check_invocation(&self, vm: &Vm, watch: Watch) {
        let frame = &vm.frame();
        match watch {
            Watch::MemberOrder => self.check_member_order(vm),
            Watch::Cause => self.check_cause(vm),
            Watch::ClassName => {
                let Some(class) = vm.class_of_mirror(get_reference_argument(vm, frame, 0)) else { return };
                let is_internal = !self.is_subject_library && vm.is_library_class(class) && !vm.area[class].is_public();
                if is_internal || vm.classes[class].hidden_number.is_some() {
                    self.mark_value(vm, || "the name of a hidden or internal class".into());
                }
            }
            Watch::ClassStructure if self.frames.is_called_by_case(vm) => self.check_class_structure(vm),
            Watch::ClassLookup if self.frames.is_called_by_case(vm) => {
                let name =
                    get_reference_argument(vm, frame, 0).non_null().map_or_default(|name| vm.internal_name(name));
                let is_loaded =
                    vm.area.recorded(Loader::BOOTSTRAP, &name).is_some_and(|class| vm.area[class].is_public());
                if is_library_name(&name) && !(is_loaded && name.starts_with(b"java/")) {
                    self.mark_value(vm, || "which classes an unknown class library has".into());
                }
            }
            Watch::Intern if self.frames.is_called_by_case(vm) && !is_interned_literal(vm) => {
                self.mark_value(vm, || "what the string pool holds".into());
            }
            Watch::RawBits => {
                let bits = get_argument(vm, frame, 0);
                let is_float = frame.routine.arguments[0] == Kind::Float;
                if if is_float { f32::from_bits(bits as u32).is_nan() } else { f64::from_bits(bits).is_nan() } {
                    self.mark_value(vm, || "the bits of a NaN".into());
                }
            }
            Watch::InexactMath => {
                let slots = (0..frame.routine.arguments.len()).map(|index| get_argument(vm, frame, 2 * index));
                let arguments: Vec<f64> = slots.map(f64::from_bits).collect();
                if !is_exact_math(vm.area.method(frame.routine.method).name(), &arguments) {
                    self.mark_result(vm);
                }
            }
            Watch::FloatingPointText => {
                self.record.borrow_mut().library_use.floating_point_text_at.get_or_insert(vm.host.stdout.len());
            }
            Watch::UnicodeData => self.mark_value(vm, || "the Unicode version of the class library".into()),
            Watch::PropertyRead => self.check_property_read(vm),
            Watch::PropertyWrite => {
                let name = get_reference_argument(vm, frame, 0).non_null().map(|name| vm.text(name));
                self.written_properties.borrow_mut().extend(name);
            }
            Watch::DefaultLocale | Watch::DefaultCharset if self.frames.is_called_by_case(vm) => self.mark_result(vm),
            Watch::DefaultLocale | Watch::DefaultCharset if self.find_entry_method(vm).is_some() => {
                self.record.borrow_mut().library_use.unknown_default_at.get_or_insert(vm.host.stdout.len());
            }
            Watch::ShutdownHook if self.has_shutdown_hook.replace(true) => {
                self.mark_value(vm, || "the order of shutdown hooks".into());
            }
            Watch::Unspecified => self.mark_result(vm),
            _ => {}
        }
    }

    /// Marks the run if the receiver of the current method is a class of a library that may not be the subject's.
    fn check_class_structure(&self, vm: &Vm) {
        let class = vm.class_of_mirror(get_reference_argument(vm, &vm.frame(), 0));
        if !self.is_subject_library
            && class.is_some_and(|class| vm.is_library_class(class) && !vm.area[class].is_array())
        {
            self.mark_value(vm, || "the declaration of a class of an unknown class library".into());
        }
    }

    /// The library's own reads select its defaults, or values that the profile supplies.
    fn check_property_read(&self, vm: &Vm) {
        let Some(name) = get_reference_argument(vm, &vm.frame(), 0).non_null() else { return };
        let returns_property = |method| {
            matches!(vm.area.method(method).name(), b"getProperty" | b"getInteger" | b"getLong" | b"getBoolean")
        };
        if self.find_entry_method(vm).is_some_and(returns_property) {
            let name = vm.text(name);
            if !self.written_properties.borrow().contains(&name)
                && !self.environment.is_property_known(&name, self.is_subject_library)
            {
                self.mark_value(vm, || format!("the system property {name}"));
            }
        }
    }

    /// Makes the status of each class of the case a choice, if the subject's is not known.
    fn choose_assertion_status(&self, vm: &mut Vm) {
        let Some(class) = vm.class_of_mirror(get_reference_argument(vm, &vm.frame(), 0)) else { return };
        if vm.is_library_class(class) {
            if self.frames.is_called_by_case(vm) {
                self.mark_result(vm);
            }
        } else if self.environment.enables_assertions.is_none() {
            let name = vm.area.dotted_name(class).to_string();
            if vm.options.assertions.named.iter().all(|(chosen, _)| *chosen != name) {
                let is_enabled = self.choose(vm, 2) == 1;
                vm.options.assertions.named.push((name, is_enabled));
            }
        }
    }
}

impl Supervisor for LibraryMonitor {
    fn prepare_method(&self, vm: &Vm, method: Method, is_native: bool) -> Option<WatchKey> {
        if !vm.is_library_class(method.class) {
            self.record_handlers(vm, method);
            return None;
        }
        let (class, declared) = (&vm.area[method.class].name, vm.area.method(method));
        let is_declared =
            || SETUP_NATIVES.contains(&declared.name()) || SPECIFIED_NATIVES.contains(class, declared.name());
        let watch = match find_watch(class, declared.name(), declared.descriptor()) {
            Some(Watch::FloatingPointText | Watch::UnicodeData) if self.is_subject_library => None,
            Some(Watch::ClassStructure | Watch::ClassLookup) if self.is_subject_library || vm.is_on_core() => None,
            Some(Watch::DefaultLocale | Watch::DefaultCharset) if self.environment.has_known_defaults => None,
            // The embedded core has only natives that are specified.
            None if is_native && !vm.is_on_core() && !is_declared() => Some(Watch::Unspecified),
            watch => watch,
        };
        watch.map(|watch| watch as WatchKey)
    }

    fn handle_invocation(&self, vm: &mut Vm, key: WatchKey) -> Completion {
        match Watch::from_key(key) {
            // These affect whether a run matches, even after it has been marked.
            Watch::Message => return self.handle_message_read(vm),
            Watch::ThrowableCreation => self.handle_throwable_creation(vm),
            Watch::AssertionStatus => self.choose_assertion_status(vm),
            Watch::StderrRedirection => self.is_stderr_redirected.set(true),
            _ if self.record.borrow().is_marked_unspecified() => {}
            Watch::IdentityHash => self.check_identity_hash(vm),
            Watch::TableIteration => self.check_table_iteration(vm),
            Watch::ImmutableIteration => self.check_immutable_iteration(vm),
            watch => self.check_invocation(vm, watch),
        }
        Ok(())
    }

    fn handle_resolution(&self, vm: &Vm, class: Class, index: u16, outcome: Resolved) {
        if vm.is_on_core() {
            return;
        }
        let (owner, name) = match outcome {
            Resolved::Method(method) => (method.class, vm.area.method(method).name()),
            Resolved::Field(field) => (field.class, vm.area.field(field).name()),
            Resolved::Failed(_) if !self.is_subject_library => {
                let pool = &vm.area[class].file().constant_pool;
                let named = pool.member_ref(index).map(|member| member.class).or_else(|| pool.class_name(index));
                if let Some(named) = named.filter(|name| is_library_name(name)) {
                    let named = modified_utf8::to_str(named).replace('/', ".");
                    self.mark_unspecified(vm, format!("a reference to {named} fails on the reference's class library, which may not be the subject's"));
                }
                return;
            }
            _ => return,
        };
        if !vm.is_library_class(owner) {
            return;
        }
        let owner_name = &vm.area[owner].name;
        let member = || format!("{}.{}", vm.area.dotted_name(owner), modified_utf8::to_str(name));
        if JVM_STATE_MEMBERS.contains(owner_name, name) {
            self.mark_unspecified(
                vm,
                format!("the case depends on the result of {}, which is not specified", member()),
            );
        } else if !self.is_subject_library && !PORTABLE_MEMBERS.contains(owner_name, name) {
            let reason = "which may differ between class libraries; give the subject's with --jdk";
            self.mark_unspecified(vm, format!("the case uses {}, {reason}", member()));
        }
    }

    /// A method handle constant follows §5.4.3.5 instead, and reaches the library through `MethodHandleNatives`.
    fn handle_early_lookup_failure(&self, vm: &Vm) {
        let library_callers =
            list_callers(vm).take_while(|frame| !matches!(self.frames.classify(vm, frame), FrameKind::Case));
        let is_upcall = |frame: &Frame| {
            vm.area.is_bootstrap_class(frame.routine.method.class, b"java/lang/invoke/MethodHandleNatives")
        };
        if !library_callers.into_iter().any(is_upcall) {
            self.mark_unspecified(
                vm,
                "a lookup of a method handle fails, which another JVM may delay until it is invoked".into(),
            );
        }
    }

    fn choose(&self, vm: &Vm, options: usize) -> usize {
        self.record.borrow_mut().get_choices(vm.host.stdout.len()).choose(options)
    }

    fn choose_launch(&self, vm: &Vm, class: Class, is_startable: bool) -> Launch {
        let mut record = self.record.borrow_mut();
        launch::choose_launch(&self.environment, vm, class, is_startable, record.get_choices(vm.host.stdout.len()))
    }
}

fn is_library_name(internal_name: &[u8]) -> bool {
    LIBRARY_PACKAGES.iter().any(|package| internal_name.starts_with(package))
}

fn format_method(vm: &Vm, method: Method) -> String {
    format!("{}.{}", vm.area.dotted_name(method.class), modified_utf8::to_str(vm.area.method(method).name()))
}

/// Whether the receiver of `String.intern` equals a literal of the calling class that is in the pool already.
/// Otherwise the result depends on what the library has interned, and on when literals are resolved (§5.4).
fn is_interned_literal(vm: &Vm) -> bool {
    let string = get_reference_argument(vm, &vm.frame(), 0);
    let is_equal = |literal: Reference| {
        vm.class_of(literal) == vm.class_of(string) && vm.string_contents(literal) == vm.string_contents(string)
    };
    list_callers(vm).next().is_some_and(|caller| {
        vm.area[caller.routine.method.class].constant_pool.values().any(|resolved| match resolved {
            Resolved::Value(value) => value.get::<Reference>().and_then(Reference::non_null).is_some_and(is_equal),
            _ => false,
        })
    })
}

/// Whether the instruction compares two wrappers of one value by identity. Boxing may or may not share them (JLS §5.1.7).
pub fn compares_equal_wrappers(opcode: Opcode, frame: FrameView) -> bool {
    if !matches!(opcode, Opcode::IfAcmpeq | Opcode::IfAcmpne) {
        return false;
    }
    let mut operands = frame.slots().rev().flatten().map(|value| Reference(value.bits as _).non_null());
    let (Some(first), Some(second)) = (operands.next().flatten(), operands.next().flatten()) else { return false };
    first != second && frame.unbox(first).is_some_and(|value| frame.unbox(second) == Some(value))
}
