//! §5.2, §5.7: how a program starts and ends.

use super::{Class, Method, MethodArea, lookup};
use crate::ch4_class_file::AccessFlags;

/// §5.2 and JLS §12.1.4: the `main` method that `class` declares or inherits. One that takes a `String[]` comes
/// before one that takes nothing, and neither may be private.
pub fn main_method(area: &MethodArea, class: Class) -> Option<Method> {
    let candidate = |descriptor: &[u8]| {
        let found = lookup::class_method(area, class, b"main", descriptor);
        found.filter(|&method| !area.method(method).is(AccessFlags::PRIVATE))
    };
    candidate(b"([Ljava/lang/String;)V").or_else(|| candidate(b"()V"))
}

/// §5.7: whether the program is over, given whether each thread that has not terminated is a daemon. Shutdown
/// hooks then run, and after them no thread executes any more code.
pub fn program_has_ended(mut live_threads_are_daemons: impl Iterator<Item = bool>) -> bool {
    live_threads_are_daemons.all(|is_daemon| is_daemon)
}
