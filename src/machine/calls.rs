//! Calls from Rust into Java code, and from Java code into natives.

use refjvm_spec::ch2_structure::monitors::{self, Entry};
use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::{Abrupt, Completion, Computational, Reference, Type, Value};
use refjvm_spec::ch5_linking::initialization::initialize;
use refjvm_spec::ch5_linking::{Class, Linker, Loader, Method, loading, lookup};
use refjvm_spec::ch6_instructions::invocation;

use super::routine::{Body, RoutineRef};
use super::{Ending, Vm, engine};
use crate::natives::Native;

impl Vm {
    /// Invokes exactly `method`, and gives the bits of its result. A reference is pinned.
    pub fn call(&mut self, method: Method, arguments: &[Value]) -> Completion<u64> {
        self.check_depth()?;
        let (routine, base) = (self.routine(method), self.stack.top());
        debug_assert!(arguments.iter().map(|argument| argument.kind).eq(routine.arguments.iter().copied()));
        if !self.stack.reserve(base + routine.frame_size) {
            return Err(self.stack_overflow());
        }
        let mut slot = base;
        for argument in arguments {
            self.stack.slots[slot] = argument.bits;
            slot += argument.kind.category();
        }
        let result = self.invoke(routine, base);
        match result {
            Ok(bits) if routine.result == Some(Type::Reference) => drop(self.pin(Reference::from_slot(bits))),
            Err(Abrupt::Throw(exception)) => drop(self.pin(exception)),
            _ => {}
        }
        result
    }

    /// Runs `routine` to its end on the arguments that start at the slot `base`.
    pub fn invoke(&mut self, routine: RoutineRef, base: usize) -> Completion<u64> {
        match routine.body {
            Body::Native(native) => self.invoke_native(routine, native, base),
            Body::Bytecode { .. } => engine::run(self, routine, base),
            Body::Trampoline(_) | Body::Absent => {
                Err(self.throw("java/lang/UnsatisfiedLinkError", self.describe_method(routine.method)))
            }
        }
    }

    pub fn invoke_native(&mut self, routine: RoutineRef, native: &Native, base: usize) -> Completion<u64> {
        self.push_frame(routine, base)?;
        let result = self.report_invocation(routine).and_then(|()| self.run_native(routine, native, base));
        // A halt leaves the frames as they are, for a continuation to take away.
        if result != Err(Abrupt::Halt) {
            self.stack.frames.pop();
        }
        result
    }

    /// Runs the native whose frame is the current one.
    #[inline(always)]
    pub fn run_native(&mut self, routine: RoutineRef, native: &Native, base: usize) -> Completion<u64> {
        let pins = self.stack.pins.len();
        let result = match routine.is_synchronized {
            false => native.call(self, base),
            true => self.enter_synchronized().and_then(|()| {
                let result = native.call(self, base);
                monitors::complete_normally(self).and(result)
            }),
        };
        let result =
            if result == Err(super::throwing::MAPPING_FAULT) { Err(self.throw_mapping_fault()) } else { result };
        self.stack.pins.truncate(pins);
        result
    }

    /// The result of the shortcut of `routine` for the arguments that start at the slot `base`, if it gives one.
    #[inline(never)]
    pub fn try_shortcut(&mut self, routine: RoutineRef, base: usize) -> Option<u64> {
        routine.shortcut?.call(self, base).ok()
    }

    /// Enters the monitor of the synchronized method whose frame has just been made.
    #[inline]
    pub fn enter_synchronized(&mut self) -> Completion {
        let frame = self.frame();
        let object = match frame.routine.is_static {
            true => self.mirror(frame.routine.method.class)?,
            false => Reference::from_slot(self.stack.slots[frame.base as usize]),
        };
        monitors::enter(self, object, Entry::SynchronizedMethod)
    }

    /// A class of the bootstrap loader, by its internal name.
    pub fn bootstrap_class(&mut self, name: &str) -> Completion<Class> {
        loading::load(self, Loader::BOOTSTRAP, name.as_bytes())
    }

    pub fn initialized_class(&mut self, name: &str) -> Completion<Class> {
        let class = self.bootstrap_class(name)?;
        initialize(self, class).map(|()| class)
    }

    /// A method that the machine relies on `class` to have. `signature` is its name and its descriptor, run together.
    pub fn library_method(&mut self, class: Class, signature: &str) -> Completion<Method> {
        let (name, descriptor) = signature.as_bytes().split_at(signature.find('(').expect("a descriptor"));
        lookup::class_method(&self.area, class, name, descriptor).ok_or_else(|| {
            let class = self.area.dotted_name(class);
            self.stop(Ending::Unsupported(format!("this class library lacks the method {class}.{signature}")))
        })
    }

    /// Invokes a static method of the class library. `T` is ignored for `void`.
    pub fn call_static<T: Computational>(
        &mut self,
        class: &str,
        signature: &str,
        arguments: &[Value],
    ) -> Completion<T> {
        let class = self.initialized_class(class)?;
        let method = self.library_method(class, signature)?;
        self.call(method, arguments).map(T::from_slot)
    }

    /// Invokes a method that the library class `class` has, as `invokevirtual` would. The receiver comes first.
    pub fn call_virtual<T: Computational>(
        &mut self,
        class: &str,
        signature: &str,
        arguments: &[Value],
    ) -> Completion<T> {
        let class = self.bootstrap_class(class)?;
        let resolved = self.library_method(class, signature)?;
        let selected =
            invocation::select_virtual(self, self.class_of(Reference::from_slot(arguments[0].bits)), resolved)?;
        self.call(selected, arguments).map(T::from_slot)
    }

    /// A new, pinned instance of a library class.
    pub fn construct(&mut self, class: &str, descriptor: &str, arguments: &[Value]) -> Completion<Reference> {
        let class = self.initialized_class(class)?;
        let object = self.instance(class)?;
        self.run_constructor(object, descriptor, arguments).map(|()| object)
    }

    pub fn run_constructor(&mut self, object: Reference, descriptor: &str, arguments: &[Value]) -> Completion {
        let constructor = self.library_method(self.class_of(object), &format!("<init>{descriptor}"))?;
        self.call(constructor, &[&[object.into()], arguments].concat()).map(drop)
    }
}
