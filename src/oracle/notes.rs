//! What a run records so that a difference in its output can be attributed to a rule.

use refjvm_conformance::generate::code::SHOW;
use refjvm_spec::ch4_class_file::{MemberRef, names};
use refjvm_spec::ch7_opcodes::Opcode;
use refjvm_spec::{ErrorClass, Rule};

use super::slice::Slicer;
use crate::machine::{Arrival, Event};

/// How many notes are retained between two writes to standard output.
const MAX_NOTES_PER_LINE: usize = 32;

/// Something that may explain the next line of output.
#[derive(Clone, Debug)]
pub enum Note {
    /// A rule was found broken, whether or not that was an error.
    Broken(&'static Rule),
    Raised {
        rule: &'static Rule,
        error: ErrorClass,
        message: String,
    },
    /// The case's own code executed an instruction that decides something.
    Executed,
    InvokedHandle,
    /// An instruction threw, and its own method caught that.
    Caught {
        at_return: bool,
    },
    /// The case's own code prints from a class initialization method.
    Initializing {
        has_parameters: bool,
    },
}

#[derive(Default)]
pub struct NoteRecorder {
    /// Each note with the number of bytes printed before it.
    pub notes: Vec<(usize, Note)>,
    /// Present in the run that computes the slice of one line.
    pub slicer: Option<Box<Slicer>>,
    printed: usize,
    /// The depth of an initializer that is working out the next line, which then says nothing of order.
    working_initializer: Option<usize>,
    /// The case's latest instruction, and the depth of its frame.
    latest: Option<(Opcode, usize)>,
}

impl NoteRecorder {
    pub fn record(&mut self, note: Note) {
        let recent = self.notes.iter().rev().take_while(|(printed, _)| *printed == self.printed).count();
        match (self.notes.last(), &note) {
            (Some((_, Note::Executed)), Note::Executed) if recent > 0 => return,
            (Some((_, Note::Initializing { .. })), Note::Initializing { .. }) if recent > 0 => return,
            _ if recent >= MAX_NOTES_PER_LINE => drop(self.notes.remove(self.notes.len() - recent)),
            _ => {}
        }
        self.notes.push((self.printed, note));
    }

    /// Handles `event`, which occurs after `printed` bytes of output.
    pub fn handle_event(&mut self, printed: usize, event: &Event) {
        if let Some(slicer) = &mut self.slicer {
            slicer.handle_event(printed, event);
        }
        if std::mem::replace(&mut self.printed, printed) != printed {
            self.working_initializer = None;
        }
        match *event {
            Event::Raised { rule, error, message } => {
                self.record(Note::Raised { rule, error, message: message.to_owned() })
            }
            Event::Executing { method, descriptor, opcode, member, frame, .. } => {
                if let Some((thrower, depth)) = self.latest.replace((opcode, frame.depth))
                    && frame.arrival == Arrival::Catch
                    && depth == frame.depth
                {
                    self.record(Note::Caught { at_return: thrower.is_return() });
                }
                if method != SHOW.as_bytes() && is_decisive(opcode, member) {
                    let is_through_handle =
                        member.is_some_and(|member| member.class == b"java/lang/invoke/MethodHandle");
                    self.record(if is_through_handle { Note::InvokedHandle } else { Note::Executed });
                    if method == names::CLINIT {
                        self.working_initializer = Some(frame.depth);
                    }
                } else if method == names::CLINIT
                    && self.working_initializer != Some(frame.depth)
                    && member.is_some_and(|member| member.name.starts_with(b"print"))
                {
                    self.record(Note::Initializing { has_parameters: descriptor != b"()V" });
                }
            }
            _ => {}
        }
    }
}

/// Whether an instruction does more than move a value or print it.
fn is_decisive(opcode: Opcode, member: Option<MemberRef>) -> bool {
    use Opcode::*;
    match member {
        Some(member) => member.name != names::INIT && member.name != SHOW.as_bytes() && !is_printing(member),
        None => {
            let is_constant = (opcode as u8) <= Ldc2W as u8;
            !is_constant
                && (opcode.local_slots() == 0 || opcode == Iinc)
                && !opcode.is_return()
                && !matches!(opcode, Pop | Pop2 | Dup | Dup2 | Swap | Goto)
        }
    }
}

/// Whether it is one of the few members with which a case shows a value or the class of an error.
pub fn is_printing(member: MemberRef) -> bool {
    matches!(
        (member.class, member.name),
        (b"java/lang/System", b"out")
            | (b"java/io/PrintStream", b"print" | b"println")
            | (b"java/lang/Class", b"getName")
            | (_, b"getClass" | b"valueOf" | b"floatToIntBits" | b"doubleToLongBits")
    ) && member.class.starts_with(b"java/")
}
