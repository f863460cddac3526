//! Making the exceptions that the machine throws.

use refjvm_spec::ch2_structure::{Abrupt, Completion, Detail, Enforcer, Reference};
use refjvm_spec::ch5_linking::initialization::{Initialization, NOT_ERRONEOUS};
use refjvm_spec::ch6_instructions::invocation::NATIVE_IS_BOUND;
use refjvm_spec::{ChoicePoint, ErrorClass, Referee, Rule};

use super::{Ending, Event, Vm};

impl Enforcer for Vm {
    #[cold]
    #[inline(never)]
    fn raise_from(&mut self, rule: &'static Rule, detail: Detail<'_>, cause: Reference) -> Abrupt {
        if let Detail::Method(_, method) = detail
            && rule == NATIVE_IS_BOUND
            && let Some(halt) = self.stop_for_missing_native(method)
        {
            return halt;
        }
        if let Some(halt) = self.stop_for_missing_member(rule, detail) {
            return halt;
        }
        self.pin(cause);
        if let Some(thrown) = self.imitate_error(rule, detail) {
            return thrown;
        }
        let message = self.message(rule, detail);
        let error = rule.errors[self.choose(ChoicePoint::WhichError, rule.errors.len())];
        self.tell_witness(Event::Raised { rule, error, message: message.as_deref().unwrap_or_default() });
        let made = (|| {
            let cause = if rule == NOT_ERRONEOUS { self.summary_of_failed_initializer(cause)? } else { cause };
            self.new_throwable(error.internal_name(), message.as_deref(), cause)
        })();
        thrown(made)
    }
}

/// Throws `made`, or else whatever went wrong in making it.
pub fn thrown(made: Completion<Reference>) -> Abrupt {
    made.map_or_else(|abrupt| abrupt, Abrupt::Throw)
}

impl Vm {
    /// Throws a new instance of the library class with this internal name.
    #[cold]
    pub fn throw(&mut self, class: &str, message: impl AsRef<str>) -> Abrupt {
        thrown(self.new_throwable(class, Some(message.as_ref()), Reference::NULL))
    }

    /// As [`Vm::throw`], with no message.
    #[cold]
    pub fn throw_bare(&mut self, class: &str) -> Abrupt {
        thrown(self.new_throwable(class, None, Reference::NULL))
    }

    pub fn new_throwable(&mut self, class: &str, message: Option<&str>, cause: Reference) -> Completion<Reference> {
        if !self.library.can_throw {
            let message = message.unwrap_or_default();
            return Err(self.stop(Ending::Fatal(format!("the class library cannot start: {class}: {message}"))));
        }
        let throwable = match message {
            // Setting the message is all that a constructor of the core does.
            _ if self.is_on_core() => {
                let throwable = self.initialized_class(class).and_then(|class| self.instance(class))?;
                let message = message.map_or(Ok(Reference::NULL), |message| self.string(message))?;
                self.set(throwable, "detailMessage", message);
                throwable
            }
            Some(message) => {
                let message = self.string(message)?;
                self.construct(class, "(Ljava/lang/String;)V", &[message.into()])?
            }
            None => self.construct(class, "()V", &[])?,
        };
        if !cause.is_null() {
            self.set(throwable, "cause", cause);
        }
        self.tag_object(throwable);
        Ok(throwable)
    }

    /// The cause of the `NoClassDefFoundError` for an erroneous class, in the form that HotSpot gives it.
    fn summary_of_failed_initializer(&mut self, mut failure: Reference) -> Completion<Reference> {
        let wrapper = ErrorClass::ExceptionInInitializerError.internal_name();
        if self.is_instance_of(failure, wrapper) {
            failure = self.get::<Reference>(failure, "cause").non_null().unwrap_or(failure);
        }
        let message = format!(
            "Exception {} [in thread \"{}\"]",
            self.describe_throwable(failure),
            self.thread_name(self.threads.current)
        );
        let summary = self.new_throwable(wrapper, Some(&message), Reference::NULL)?;
        self.set(summary, "backtrace", self.get::<Reference>(failure, "backtrace"));
        self.set(summary, "depth", self.get::<i32>(failure, "depth"));
        Ok(summary)
    }

    /// Its class and message, got without running any code.
    pub fn describe_throwable(&self, throwable: Reference) -> String {
        let name = self.class_name(refjvm_spec::ch2_structure::runtime::Heap::class_of(self, throwable));
        match self.get::<Reference>(throwable, "detailMessage").non_null() {
            Some(message) => format!("{name}: {}", self.text(message)),
            None => name,
        }
    }

    #[cold]
    pub fn stack_overflow(&mut self) -> Abrupt {
        self.shortage(ErrorClass::StackOverflowError, None)
    }

    /// Throws `OutOfMemoryError` for a failed allocation in the heap, or exits under `-XX:+ExitOnOutOfMemoryError`.
    #[cold]
    pub fn report_heap_exhaustion(&mut self, message: &str) -> Abrupt {
        if !self.options.flags.exits_on_out_of_memory {
            return self.out_of_memory(message);
        }
        self.print_line(&format!("Terminating due to java.lang.OutOfMemoryError: {message}"));
        self.stop(Ending::Exit(3))
    }

    #[cold]
    pub fn out_of_memory(&mut self, message: &str) -> Abrupt {
        self.shortage(ErrorClass::OutOfMemoryError, Some(message))
    }

    /// Makes an error without running its constructor, for which there may be no room.
    fn shortage(&mut self, error: ErrorClass, message: Option<&str>) -> Abrupt {
        self.record_resource_exhaustion();
        let class = self.area.recorded(refjvm_spec::ch5_linking::Loader::BOOTSTRAP, error.internal_name().as_bytes());
        let Some(class) = class.filter(|&class| self.area[class].initialization == Initialization::Done) else {
            return self.stop(Ending::Fatal(format!("the class library cannot start: {error}")));
        };
        if std::mem::replace(&mut self.collector.is_reporting_shortage, true) {
            return Abrupt::Throw(self.library.last_resort_error);
        }
        let made = self.instance(class).and_then(|throwable| {
            let message = message.map_or(Ok(Reference::NULL), |message| self.string(message))?;
            self.set(throwable, "detailMessage", message);
            self.tag_object(throwable);
            self.record_backtrace(throwable).map(|()| throwable)
        });
        self.collector.is_reporting_shortage = false;
        thrown(made)
    }
}

/// What a native returns after a fault in a file mapping. It may have run without a frame, where it cannot construct an
/// exception, so [`Vm::run_native`] replaces this with the result of [`Vm::throw_mapping_fault`].
pub const MAPPING_FAULT: Abrupt = Abrupt::Throw(Reference::NULL);

impl Vm {
    #[cold]
    pub fn throw_mapping_fault(&mut self) -> Abrupt {
        self.throw("java/lang/InternalError", "a fault occurred in an unsafe memory access operation")
    }
}
