//! The lines about instructions and threads.

use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::{Computational, Kind as ValueKind, Reference, Thread, Value};
use refjvm_spec::ch4_class_file::modified_utf8::to_str;
use refjvm_spec::ch4_class_file::{FieldType, names};
use refjvm_spec::ch7_opcodes::{self, Instruction, Opcode};

use super::selection::method_name;
use super::{FrameState, Kind, Line};
use crate::machine::Vm;
use crate::machine::routine::Body;
use crate::machine::stack::Frame;
use crate::machine::threads::Awaited;
use crate::verify::spell_instruction;

/// The most characters of a string that are shown.
const STRING_LENGTH: usize = 40;

impl Vm {
    /// Its opcode and its index.
    pub(super) fn current_instruction(&self) -> Option<(Opcode, u16)> {
        let frame = self.stack.frames.last()?;
        let Body::Bytecode { code, .. } = &frame.routine.body else { return None };
        ch7_opcodes::decode(code, frame.bytecode_offset()?)
            .ok()
            .map(|instruction| (instruction.opcode, instruction.index))
    }

    /// The name of the method that the current instruction invokes.
    pub(super) fn invoked_name(&self) -> Option<&[u8]> {
        let (_, index) = self.current_instruction().filter(|(opcode, _)| opcode.invokes())?;
        Some(self.area[self.frame().routine.method.class].file().constant_pool.member_ref(index)?.name)
    }

    /// The name of the source file, and the line.
    fn source_of(&self, frame: &Frame) -> Option<(String, u16)> {
        let declared = self.area.method(frame.routine.method);
        let line = declared.file.line_number(&declared.file.code(declared.member)?, frame.bytecode_offset()?)?;
        Some((to_str(declared.file.source_file()?).into(), line))
    }

    pub(super) fn place_of(&self, frame: &Frame) -> String {
        let offset = || frame.bytecode_offset().map(|offset| format!(" at offset {offset}"));
        let at = self.source_of(frame).map(|(file, line)| format!(" at {file}:{line}")).or_else(offset);
        format!("in {}{}", method_name(&self.area, frame.routine.method), at.unwrap_or_default())
    }

    pub(super) fn describe_value(&self, Value { kind, bits }: Value) -> String {
        match kind {
            ValueKind::Int => i32::from_slot(bits).to_string(),
            ValueKind::Long => format!("{}L", i64::from_slot(bits)),
            ValueKind::Float => format!("{:?}f", f32::from_slot(bits)),
            ValueKind::Double => format!("{:?}", f64::from_slot(bits)),
            ValueKind::ReturnAddress => format!("return to {bits}"),
            ValueKind::Reference => Reference::from_slot(bits)
                .non_null()
                .map_or_else(|| "null".into(), |object| self.describe_object(object)),
        }
    }

    fn describe_object(&self, object: Reference) -> String {
        // A string that is under construction has no bytes yet.
        if self.is_instance_of(object, "java/lang/String") && !self.get::<Reference>(object, "value").is_null() {
            let text = self.text(object);
            let cut: String = text.chars().take(STRING_LENGTH).collect();
            return format!("{cut:?}{}", if cut.len() < text.len() { "..." } else { "" });
        }
        let name = FieldType::of_class_name(&self.area[self.class_of(object)].name).to_string();
        if self.is_array(object) { name.replacen("[]", &format!("[{}]", self.array_length(object)), 1) } else { name }
    }

    /// The checked engine is about to execute `instruction`, with an operand stack that ends at the slot `top`.
    #[cold]
    pub(crate) fn trace_instruction(&mut self, instruction: &Instruction, top: usize) {
        let frame = self.frame();
        let (method, Body::Bytecode { code, .. }) = (frame.routine.method, &frame.routine.body) else { return };
        if !self.shows(method.class) {
            return;
        }
        let is_new = self.options.trace.as_mut().is_some_and(|trace| trace.listed.insert(method));
        let value = |slot: usize| {
            Some(self.describe_value(Value { kind: self.stack.kinds[slot]?, bits: self.stack.slots[slot] }))
        };
        let (base, operands) = (frame.base as usize, frame.base as usize + frame.routine.max_locals);
        let (pool, package) =
            (&self.area[method.class].file().constant_pool, names::package_of(&self.area[method.class].name));
        let listed = ch7_opcodes::instructions(code).flatten().take(if is_new { usize::MAX } else { 0 });
        let state = FrameState {
            method: method_name(&self.area, method),
            depth: self.stack.frames.len(),
            offset: instruction.offset,
            source: self
                .source_of(&frame)
                .map(|(file, line)| (format!("{}/{file}", to_str(package)).trim_start_matches('/').into(), line)),
            locals: (base..operands).map(|slot| value(slot).unwrap_or_else(|| "-".into())).collect(),
            operands: (operands..top).filter_map(value).collect(),
            listing: listed.map(|instruction| (instruction.offset, spell_instruction(pool, &instruction))).collect(),
        };
        let text = spell_instruction(pool, instruction);
        self.emit(Line { frame: Some(state), ..self.line(Kind::Exec, "6.5", text) });
    }

    /// Whether a thread is the program's. The JDK's own are daemons that run none of the program's code.
    fn shows_thread(&self, thread: Thread) -> bool {
        let runs_shown_code =
            || self.stack_of(thread).frames.iter().any(|frame| self.shows(frame.routine.method.class));
        self.traces(Kind::Threads) && (!self.threads[thread].is_daemon || runs_shown_code())
    }

    pub(crate) fn trace_start(&mut self, thread: Thread) {
        if self.shows_thread(self.threads.current) && self.library.system_loader.is_some() {
            let daemon = if self.threads[thread].is_daemon { " as a daemon" } else { "" };
            self.say(Kind::Threads, "2.5", format!("thread {:?} is started{daemon}", self.thread_name(thread)));
        }
    }

    pub(crate) fn trace_end(&mut self, how: &str) {
        if self.shows_thread(self.threads.current) {
            self.say(Kind::Threads, "5.7", how.into());
        }
    }

    pub(crate) fn trace_block(&mut self, awaited: Awaited) {
        if !self.shows_thread(self.threads.current) {
            return;
        }
        let (section, what) = match awaited {
            Awaited::Monitor(object) => {
                ("2.11.10", format!("the monitor of a {}", self.class_name(self.class_of(object))))
            }
            Awaited::Notification(object) => {
                ("JLS 17.2", format!("a notification on a {}", self.class_name(self.class_of(object))))
            }
            Awaited::Initialization(class) => ("5.5", format!("the initialization of {}", self.class_name(class))),
            Awaited::ThreadEnd => ("5.7", "the other threads that are not daemons".into()),
            Awaited::Permit(_) => ("JLS 17", "an unpark".into()),
            Awaited::Time(_) => ("JLS 17.3", "the end of its sleep".into()),
            _ => ("2.5", "the host".into()),
        };
        self.say(Kind::Threads, section, format!("the thread awaits {what}"));
    }
}
