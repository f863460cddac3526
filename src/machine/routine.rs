//! A method, made ready to run.

use std::cell::{Cell, OnceCell};
use std::ops::Deref;
use std::ptr::NonNull;

use refjvm_spec::ch2_structure::special_methods::is_class_initializer;
use refjvm_spec::ch2_structure::{Kind, Type};
use refjvm_spec::ch4_class_file::{AccessFlags, Handler, MethodDescriptor};
use refjvm_spec::ch5_linking::{Loader, Method};

use super::Vm;
use super::engine::fast::{Code, Position};
use super::library::handles::Trampoline;
use crate::natives::{self, Native};

pub struct Routine {
    /// Where the fast engine starts it.
    pub entry: Cell<Position>,
    /// Its code for the fast engine, once it has been invoked there, if it can be translated.
    pub translated: OnceCell<Option<Code>>,
    /// Tried before the body.
    pub shortcut: Option<&'static Native>,
    /// Present if each invocation is reported to the supervisor.
    pub watch_key: Option<super::supervision::WatchKey>,
    pub is_library: bool,
    pub method: Method,
    pub body: Body,
    /// The receiver, if there is one, and the parameters.
    pub arguments: Box<[Kind]>,
    pub result: Option<Type>,
    pub max_locals: usize,
    /// The slots of its local variables and its operand stack.
    pub frame_size: usize,
    /// Whether it has bytecode or a native, so that a frame can be made for it.
    pub is_runnable: bool,
    pub is_static: bool,
    pub is_synchronized: bool,
    /// Whether stack traces leave it out.
    pub is_hidden: bool,
}

pub enum Body {
    Bytecode {
        code: Box<[u8]>,
        handlers: Box<[Handler]>,
    },
    Native(&'static Native),
    Trampoline(Trampoline),
    /// The method is abstract, or native and unbound. Selection never lets it be invoked.
    Absent,
}

/// A routine of a loaded class.
///
/// Its class owns it, in a box that is dropped only when the class is unloaded. Frames keep their classes loaded,
/// code keeps the classes that it has resolved, and every cache of these is emptied on unloading.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RoutineRef(NonNull<Routine>);

impl Deref for RoutineRef {
    type Target = Routine;

    #[inline(always)]
    #[allow(unsafe_code)]
    fn deref(&self) -> &Routine {
        // SAFETY: the routine outlives each place that holds this pointer, as the type's comment explains, and it is
        // never borrowed mutably.
        unsafe { self.0.as_ref() }
    }
}

impl Routine {
    /// The code of a routine that the fast engine is running.
    pub fn code(&self) -> &Code {
        self.translated.get().and_then(Option::as_ref).expect("the routine has been translated")
    }

    /// The slots of the arguments that are references.
    pub fn reference_arguments(&self) -> impl Iterator<Item = usize> {
        with_slots(&self.arguments).filter(|&(_, kind)| kind == Kind::Reference).map(|(slot, _)| slot)
    }
}

impl RoutineRef {
    pub fn address(self) -> u64 {
        self.0.as_ptr().expose_provenance() as u64
    }

    /// # Safety
    /// `address` comes from [`RoutineRef::address`], and the routine's class is still loaded.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub unsafe fn from_address(address: u64) -> RoutineRef {
        // SAFETY: the address of a routine is not 0.
        RoutineRef(unsafe { NonNull::new_unchecked(std::ptr::with_exposed_provenance_mut(address as usize)) })
    }
}

impl Vm {
    #[inline]
    pub fn routine(&mut self, method: Method) -> RoutineRef {
        self.known_routine(method).unwrap_or_else(|| self.add_routine(method))
    }

    #[inline(always)]
    pub fn known_routine(&self, method: Method) -> Option<RoutineRef> {
        let routine = self.classes[method.class].routines.get(usize::from(method.index))?.as_deref()?;
        Some(RoutineRef(NonNull::from(routine)))
    }

    #[cold]
    fn add_routine(&mut self, method: Method) -> RoutineRef {
        let routine = Box::new(self.make_routine(method));
        let routines = &mut self.classes[method.class].routines;
        routines.resize_with(self.area[method.class].file().methods.len(), || None);
        RoutineRef(NonNull::from(&**routines[usize::from(method.index)].insert(routine)))
    }

    fn make_routine(&self, method: Method) -> Routine {
        let (class, declared) = (&self.area[method.class], self.area.method(method));
        // The flags of a class initialization method mean nothing (§4.6).
        let flags = if is_class_initializer(declared) { AccessFlags::STATIC } else { declared.flags() };
        let is_static = flags.contains(AccessFlags::STATIC);
        let descriptor = MethodDescriptor::of(declared.descriptor()).expect("a method descriptor");
        let arguments = argument_kinds(&descriptor, !is_static);
        let argument_slots: usize = arguments.iter().map(|kind| kind.category()).sum();
        let result = descriptor.return_type.map(Type::of);

        let in_library = class.loader == Loader::BOOTSTRAP || self.is_platform_loader(class.loader);
        // The embedded core marks in this way the methods that only a JDK has.
        let is_absent = self.is_on_core() && flags.contains(AccessFlags::NATIVE | AccessFlags::SYNTHETIC);
        let native =
            (in_library && !is_absent).then(|| natives::find(&class.name, declared, &arguments, result)).flatten();
        let takes_shortcuts = class.loader == Loader::BOOTSTRAP && !self.is_on_core();
        let shortcut =
            takes_shortcuts.then(|| natives::find_shortcut(&class.name, declared, &arguments, result)).flatten();
        let (mut max_locals, mut max_stack) = (argument_slots, 0);
        let body = if let Some(native) = native {
            Body::Native(native)
        } else if let Some(trampoline) = Trampoline::of(&self.area, method) {
            Body::Trampoline(trampoline)
        } else if let Some(code) = declared.file.code(declared.member) {
            (max_locals, max_stack) = (max_locals.max(code.max_locals.into()), usize::from(code.max_stack));
            Body::Bytecode { code: code.code.into(), handlers: code.exception_table.iter().collect() }
        } else {
            Body::Absent
        };
        let watch_key =
            self.get_supervisor().and_then(|supervisor| supervisor.prepare_method(self, method, native.is_some()));
        Routine {
            entry: Cell::new(Position::first_entry(watch_key.is_some(), shortcut.is_some())),
            shortcut,
            watch_key,
            is_library: self.is_library_class(method.class),
            is_runnable: matches!(body, Body::Bytecode { .. } | Body::Native(_)),
            translated: OnceCell::new(),
            method,
            body,
            arguments,
            result,
            max_locals,
            frame_size: max_locals + max_stack + SPARE_SLOTS,
            is_static,
            is_synchronized: flags.contains(AccessFlags::SYNCHRONIZED),
            is_hidden: self.classes[method.class].hidden_number.is_some()
                || self.has_annotation(method, "Ljdk/internal/vm/annotation/Hidden;"),
        }
    }
}

/// Room above `max_stack` for the operands of `iinc`, the appendix of a call site, a native's result, and the fast
/// engine's copying of three arguments however few a call has.
pub const SPARE_SLOTS: usize = 5;

pub fn argument_kinds(descriptor: &MethodDescriptor, has_receiver: bool) -> Box<[Kind]> {
    let parameters = descriptor.parameters().map(|parameter| Type::of(parameter).kind());
    has_receiver.then_some(Kind::Reference).into_iter().chain(parameters).collect()
}

/// Each of `kinds` with the slot at which it starts.
pub fn with_slots(kinds: &[Kind]) -> impl Iterator<Item = (usize, Kind)> {
    kinds.iter().scan(0, |next, &kind| Some((std::mem::replace(next, *next + kind.category()), kind)))
}
