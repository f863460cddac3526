//! The thread dump that `SIGQUIT` prints. It allocates nothing in the heap.

use std::fmt::Write;

use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::{Reference, Thread};

use super::Awaited;
use crate::machine::Vm;
use crate::machine::stack::Frame;

impl Vm {
    /// Returns the name, state, frames and monitors of each platform thread, in HotSpot's layout.
    pub fn format_thread_dump(&self) -> String {
        let mut dump = format!("Full thread dump refjvm ({}):\n", env!("CARGO_PKG_VERSION"));
        for (key, _) in self.threads.all.iter().filter(|(_, thread)| !thread.object.is_null()) {
            self.write_thread(&mut dump, Thread(key as u32)).expect("writing to a string cannot fail");
        }
        dump
    }

    fn write_thread(&self, dump: &mut String, thread: Thread) -> std::fmt::Result {
        let (record, stack) = (&self.threads[thread], self.stack_of(thread));
        let state = match (record.awaiting, record.deadline) {
            (Some(Awaited::Monitor(_)), _) => "BLOCKED",
            (Some(Awaited::Notification(_) | Awaited::Permit(_) | Awaited::Time(_)), Some(_)) => "TIMED_WAITING",
            (Some(Awaited::Notification(_) | Awaited::Permit(_)), None) => "WAITING",
            _ => "RUNNABLE",
        };
        let (name, id) = (self.thread_name(thread), self.get::<i64>(record.object, "tid"));
        let daemon = if record.is_daemon { " daemon" } else { "" };
        writeln!(dump, "\n{name:?} #{id}{daemon}\n   java.lang.Thread.State: {state}")?;

        let format_object =
            |object: Reference| format!("<{:#x}> (a {})", object.0, self.class_name(self.class_of(object)));
        let mut awaited = match record.awaiting {
            Some(Awaited::Monitor(object)) => Some(format!("waiting to lock {}", format_object(object))),
            Some(Awaited::Notification(object)) => Some(format!("waiting on {}", format_object(object))),
            Some(Awaited::Initialization(class)) => {
                Some(format!("waiting for the initialization of {}", self.class_name(class)))
            }
            Some(Awaited::Permit(_)) => (self.get::<Reference>(record.object, "parkBlocker").non_null())
                .map(|blocker| format!("parking to wait for {}", format_object(blocker))),
            _ => None,
        };
        for (index, frame) in stack.frames.iter().enumerate().rev() {
            writeln!(dump, "\tat {}", self.format_frame(frame))?;
            if let Some(awaited) = awaited.take() {
                writeln!(dump, "\t- {awaited}")?;
            }
            for monitor in stack.held.iter().rev().filter(|monitor| monitor.depth as usize == index + 1) {
                writeln!(dump, "\t- locked {}", format_object(monitor.object))?;
            }
        }
        Ok(())
    }

    fn format_frame(&self, frame: &Frame) -> String {
        let declared = self.area.method(frame.routine.method);
        let file = declared.file.source_file().map_or("Unknown Source".into(), String::from_utf8_lossy);
        let find_line = |offset| declared.file.line_number(&declared.file.code(declared.member)?, offset);
        let location = match frame.bytecode_offset().map(find_line) {
            Some(Some(line)) => format!("{file}:{line}"),
            Some(None) => file.into_owned(),
            None => "Native Method".into(),
        };
        let (class, method) = (self.class_name(frame.routine.method.class), String::from_utf8_lossy(declared.name()));
        format!("{class}.{method}({location})").replace(char::is_control, "\u{fffd}")
    }
}
