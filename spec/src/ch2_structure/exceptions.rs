//! §2.10: finding the handler for an exception.

use super::{Abrupt, Completion, Reference, Runtime};
use crate::Question;
use crate::ch4_class_file::Handler;
use crate::ch5_linking::{Class, resolution, subtyping};

/// Where an exception goes from the frame that it has reached.
pub enum Search {
    /// The operand stack is cleared, the exception is pushed, and execution goes on at `handler_pc`.
    Caught { handler_pc: u16, exception: Reference },
    /// The invocation completes abruptly.
    Uncaught(Reference),
}

/// Searches `handlers`, the exception table of a method of `current`, for an exception thrown at `offset`.
pub fn find_handler(
    vm: &mut impl Runtime,
    current: Class,
    handlers: &[Handler],
    mut offset: u32,
    mut exception: Reference,
) -> Completion<Search> {
    let (mut remaining, mut restart_count) = (handlers.iter(), 0);
    while let Some(handler) = remaining.find(|handler| handler.covers(offset)) {
        let caught = match handler.catch_type {
            0 => return Ok(Search::Caught { handler_pc: handler.handler_pc, exception }),
            catch_type => resolution::resolve_class(vm, current, catch_type),
        };
        let caught = match caught {
            Ok(caught) => Some(caught),
            Err(Abrupt::Halt) => return Err(Abrupt::Halt),
            // The JVMS does not say what happens if a catch type cannot be resolved.
            Err(Abrupt::Throw(error)) => match vm.choose_reading(Question::CatchTypeFailure, 4) {
                // More restarts than handlers are a cycle.
                0 if restart_count < handlers.len() => {
                    (exception, offset, remaining) = (error, handler.handler_pc.into(), handlers.iter());
                    restart_count += 1;
                    None
                }
                1 => {
                    exception = error;
                    None
                }
                3 => {
                    let class = &vm.area()[current];
                    let name = class.file().constant_pool.class_name(handler.catch_type);
                    name.and_then(|name| vm.area().recorded(class.loader, name))
                }
                _ => return Ok(Search::Uncaught(error)),
            },
        };
        if caught.is_some_and(|caught| subtyping::is_value_of(vm.area(), vm.class_of(exception), caught)) {
            return Ok(Search::Caught { handler_pc: handler.handler_pc, exception });
        }
    }
    Ok(Search::Uncaught(exception))
}
