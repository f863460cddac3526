//! Stack traces. A throwable records only methods and offsets; names and lines are found when someone asks.

use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::special_methods::is_instance_initializer;
use refjvm_spec::ch2_structure::{Completion, Reference};
use refjvm_spec::ch5_linking::{Class, Loader, Method};

use crate::machine::Vm;
use crate::machine::stack::Frame;

const NATIVE: u16 = u16::MAX;

/// A method and the offset of its current instruction; none in a native method.
#[derive(Clone, Copy)]
pub struct Position {
    pub method: Method,
    pub offset: Option<u32>,
}

pub fn pack_method(method: Method) -> u64 {
    u64::from(method.class.0) << 32 | u64::from(method.index) << 16
}

#[inline(always)]
pub fn unpack_method(word: u64) -> Method {
    Method { class: Class((word >> 32) as u32), index: (word >> 16) as u16 }
}

impl Position {
    pub fn of(frame: &Frame) -> Position {
        Position { method: frame.routine.method, offset: frame.bytecode_offset() }
    }

    fn pack(self) -> i64 {
        (pack_method(self.method) | u64::from(self.offset.map_or(NATIVE, |offset| offset as u16))) as i64
    }

    fn unpack(word: i64) -> Position {
        Position { method: unpack_method(word as u64), offset: (word as u16 != NATIVE).then_some((word as u16).into()) }
    }
}

/// The positions that a trace shows, the newest first.
pub fn visible(frames: &[Frame], max_depth: usize) -> impl Iterator<Item = Position> {
    frames.iter().rev().filter(|frame| !frame.routine.is_hidden).map(Position::of).take(max_depth)
}

impl Vm {
    /// Records the current stack in `throwable`, without the frames that are making it.
    pub fn record_backtrace(&mut self, throwable: Reference) -> Completion {
        if !self.options.flags.records_stack_traces {
            return Ok(());
        }
        let class = self.class_of(throwable);
        let is_making_it = |frame: &&Frame| {
            let (method, declared) = (frame.routine.method, self.area.method(frame.routine.method));
            (declared.name() == b"fillInStackTrace" || is_instance_initializer(declared))
                && self.area.extends(class, method.class)
        };
        let skipped = self.stack.frames.iter().rev().take_while(is_making_it).count();
        let frames = &self.stack.frames[..self.stack.frames.len() - skipped];
        let frames = &frames[self.natives.continuations.floor(self.threads.current).unwrap_or(0).min(frames.len())..];
        let (positions, starts_hidden): (Vec<_>, _) = (
            visible(frames, self.options.flags.max_stack_trace_depth).collect(),
            frames.last().is_some_and(|top| top.routine.is_hidden),
        );
        let backtrace = self.new_backtrace(&positions, starts_hidden)?;
        self.set(throwable, "backtrace", backtrace);
        self.set(throwable, "depth", positions.len() as i32);
        Ok(())
    }

    /// An `Object[]` of the packed positions and then the loaders, which keep those classes from being unloaded.
    /// A null at the end says that the throwable was made in a frame that is not shown.
    fn new_backtrace(&mut self, positions: &[Position], starts_hidden: bool) -> Completion<Reference> {
        let mut parts =
            vec![self.primitive_array(&positions.iter().map(|position| position.pack()).collect::<Vec<_>>())?];
        for position in positions {
            let loader = self.area[position.method.class].loader;
            if loader != Loader::BOOTSTRAP && !parts.contains(&self.classes[loader].object) {
                parts.push(self.classes[loader].object);
            }
        }
        parts.extend(starts_hidden.then_some(Reference::NULL));
        self.reference_array("java/lang/Object", &parts)
    }

    /// Where the throwable was made, if the trace shows that.
    pub fn origin_in(&self, backtrace: Reference) -> Option<Position> {
        self.component::<Reference>(backtrace, self.array_length(backtrace) - 1).non_null()?;
        self.positions_in(backtrace).first().copied()
    }

    /// A pinned `StackTraceElement[]`.
    pub fn stack_trace_elements(&mut self, positions: &[Position]) -> Completion<Reference> {
        // The frames may end meanwhile, and this keeps their classes.
        self.new_backtrace(positions, false)?;
        let class = self.initialized_class("java/lang/StackTraceElement")?;
        let describe = |&position| {
            self.instance(class).and_then(|element| self.describe_position(element, position).map(|()| element))
        };
        let elements: Vec<_> = positions.iter().map(describe).collect::<Completion<_>>()?;
        self.reference_array("java/lang/StackTraceElement", &elements)
    }

    pub fn positions_in(&self, backtrace: Reference) -> Vec<Position> {
        self.components(self.component(backtrace, 0)).into_iter().map(Position::unpack).collect()
    }

    /// Sets the fields of a `StackTraceElement`.
    pub fn describe_position(&mut self, element: Reference, Position { method, offset }: Position) -> Completion {
        let (record, declared) = (&self.area[method.class], self.area.method(method));
        let line_of = |offset| declared.file.line_number(&declared.file.code(declared.member)?, offset);
        let line = offset.map_or(-2, |offset| line_of(offset).map_or(-1, i32::from));
        let (loader, module) = (&self.classes[record.loader], self.area[record.package].module);
        let loader_name = loader.object.non_null().map(|loader| self.get::<Reference>(loader, "name"));
        let texts = [
            ("methodName", Some(declared.name().to_vec())),
            ("fileName", declared.file.source_file().map(<[u8]>::to_vec)),
            ("moduleName", module.map(|module| self.area[module].name.clone().into_bytes())),
            (
                "moduleVersion",
                module.and_then(|module| loader.modules[&module].version.clone()).map(String::into_bytes),
            ),
        ];
        for (field, text) in texts {
            let string = text.map(|text| self.interned(&text)).transpose()?;
            self.set(element, field, string.unwrap_or_default());
        }
        let (mirror, name) = (self.mirror(method.class)?, self.class_name_string(method.class)?);
        self.set(element, "declaringClassObject", mirror);
        self.set(element, "declaringClass", name);
        self.set(element, "classLoaderName", loader_name.unwrap_or_default());
        self.set(element, "lineNumber", line);
        Ok(())
    }

    /// The string that `Class.getName` gives.
    pub fn class_name_string(&mut self, class: Class) -> Completion<Reference> {
        let (name, plain) = (self.class_name(class), self.area[class].name.clone());
        // The text of a name has lost any lone surrogates, so it serves only for a hidden class's suffix.
        if name.contains('/') {
            self.string(&name).map(|name| self.intern_string(name))
        } else {
            self.binary_name(&plain)
        }
    }
}
