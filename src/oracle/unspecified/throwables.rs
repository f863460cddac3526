//! The messages and causes that a JVM chooses for its exceptions, and the handlers that may catch its errors (§6.3).
//!
//! A throwable is tagged while its message is the JVM's choice and has not been read.

use refjvm_spec::ErrorClass;
use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::{Completion, Reference};
use refjvm_spec::ch4_class_file::names;
use refjvm_spec::ch5_linking::Method;

use super::LibraryMonitor;
use super::frames::{FrameKind, get_reference_argument, list_callers};
use crate::machine::Vm;
use crate::machine::stack::Frame;
use crate::oracle::messages::{MAX_MESSAGE_READS, MessageRead, Substitution};
use crate::oracle::virtual_machine_errors::{is_general_catch_type, list_error_names};

/// The value of `NullPointerException.extendedMessageState` that says that the detailed message has been computed.
const EXTENDED_MESSAGE_COMPUTED: i32 = 2;

impl LibraryMonitor {
    /// The machine tags the throwables that it makes. This tags those of the library's that are as free.
    pub(super) fn handle_throwable_creation(&self, vm: &mut Vm) {
        let throwable = get_reference_argument(vm, &vm.frame(), 0);
        let is_constructing = |frame: &&Frame| {
            let method = frame.routine.method;
            vm.area.method(method).name() == names::INIT && vm.area.extends(vm.class_of(throwable), method.class)
                || vm.area.method(method).name() == b"fillInStackTrace"
        };
        let Some(creator) = list_callers(vm).find(|frame| !is_constructing(frame)).copied() else { return };
        if matches!(self.frames.classify(vm, &creator), FrameKind::Case | FrameKind::Forwarder) {
            return;
        }
        let is_a = |error: ErrorClass| vm.is_instance_of(throwable, error.internal_name());
        if is_a(ErrorClass::VirtualMachineError) {
            self.mark_value(vm, || "a limit of the reference's class library".into());
        }
        // The message of `Objects.requireNonNull` is its caller's. The library copies the JVM's into linkage errors,
        // and a method handle casts its arguments in an order that follows identity hashes.
        let declared = vm.area.method(creator.routine.method);
        let has_given_message = declared.name() == b"requireNonNull" && creator.routine.arguments.len() == 2;
        if is_a(ErrorClass::LinkageError)
            || is_a(ErrorClass::ClassCastException)
            || !(self.is_subject_library || has_given_message)
        {
            vm.tag_object(throwable);
        }
    }

    /// Records the first read of a tagged throwable's message, and replaces the message as the run's configuration says.
    pub(super) fn handle_message_read(&self, vm: &mut Vm) -> Completion {
        let throwable = get_reference_argument(vm, &vm.frame(), 0);
        if !vm.library.tagged_objects.contains(&throwable) {
            return Ok(());
        }
        // `Throwable(Throwable)` takes its message from the cause.
        let is_wrapping = |frame: &&Frame| {
            let method = frame.routine.method;
            vm.area.is_bootstrap_class(method.class, b"java/lang/Throwable")
                && vm.area.method(method).name() == names::INIT
        };
        let library_callers = list_callers(vm).take_while(|frame| self.frames.classify(vm, frame) != FrameKind::Case);
        let wrapper = library_callers.into_iter().find(is_wrapping).map(|frame| get_reference_argument(vm, frame, 0));
        if let Some(wrapper) = wrapper {
            vm.tag_object(wrapper);
            return Ok(());
        }
        if self.find_entry_method(vm).is_none() {
            return Ok(());
        }
        vm.library.tagged_objects.remove(&throwable);
        let index = self.record.borrow().library_use.message_reads.len();
        if index == MAX_MESSAGE_READS {
            self.mark_value(vm, || format!("more than {MAX_MESSAGE_READS} messages of the JVM's"));
            return Ok(());
        }
        let read = MessageRead { printed: vm.host.stdout.len(), class: vm.class_name(vm.class_of(throwable)) };
        let substitution = self.messages.find_substitution(index, &read.class);
        self.record.borrow_mut().library_use.message_reads.push(read);
        let Substitution::Replace(message) = substitution else { return Ok(()) };
        let message = message.map_or(Ok(Reference::NULL), |message| vm.string(&message))?;
        vm.set(throwable, "detailMessage", message);
        if !vm.is_on_core() && vm.is_instance_of(throwable, ErrorClass::NullPointerException.internal_name()) {
            vm.set(throwable, "extendedMessageState", EXTENDED_MESSAGE_COMPUTED);
        }
        Ok(())
    }

    /// The JVMS gives a cause to the errors of initializers and bootstrap methods, and to a loader's failure (§5.3).
    pub(super) fn check_cause(&self, vm: &Vm) {
        let throwable = get_reference_argument(vm, &vm.frame(), 0);
        let is_a = |object, error: ErrorClass| vm.is_instance_of(object, error.internal_name());
        let cause = vm.get::<Reference>(throwable, "cause").non_null();
        let is_specified = !is_a(throwable, ErrorClass::LinkageError)
            || is_a(throwable, ErrorClass::ExceptionInInitializerError)
            || is_a(throwable, ErrorClass::BootstrapMethodError)
            || cause.is_some_and(|cause| is_a(cause, ErrorClass::ClassNotFoundException));
        if !is_specified && vm.is_library_class(vm.class_of(throwable)) {
            self.mark_value(vm, || "the cause of a linkage error".into());
        }
    }

    /// Records which handlers of the case's `method` can catch a `VirtualMachineError`.
    pub(super) fn record_handlers(&self, vm: &Vm, method: Method) {
        let declared = vm.area.method(method);
        let Some(code) = declared.file.code(declared.member) else { return };
        for handler in code.exception_table.iter() {
            let library_use = &mut self.record.borrow_mut().library_use;
            let catch_type = declared.file.constant_pool.class_name(handler.catch_type);
            library_use.has_general_handler |= is_general_catch_type(catch_type);
            let simple_name = catch_type.and_then(|name| name.strip_prefix(b"java/lang/"));
            if list_error_names().any(|name| simple_name == Some(name.as_bytes())) {
                library_use.error_handler_at.get_or_insert(vm.host.stdout.len());
            }
        }
    }
}
