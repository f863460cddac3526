//! What this chapter's procedures tell a host that follows them. Nothing that a host does with an event affects them.

use super::constant_pool::{Resolved, Site};
use super::selection::Unselected;
use super::{Class, Field, Loader, Method};
use crate::ch2_structure::Completion;

#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// A class is about to be loaded, unless it has been.
    Needed {
        name: &'a [u8],
        why: Need<'a>,
    },
    /// §5.3: the JVM asks a loader for a class that is not recorded for it.
    Requested {
        loader: Loader,
        name: &'a [u8],
    },
    /// §5.3.2, §5.3.4: a user-defined loader is recorded as an initiating loader of its result.
    Initiated {
        loader: Loader,
        class: Class,
    },
    /// §5.3.3, §5.3.5.
    Created(Class),
    /// §5.4.1.
    Verified {
        class: Class,
        outcome: Completion,
    },
    /// §5.4.2.
    Prepared(Class),
    /// §5.4.3: the first attempt has ended, or a later one has met the failure of the first. Early linking is not reported.
    Resolved {
        d: Class,
        site: Site,
        outcome: Resolved,
        is_first: bool,
    },
    /// §5.4.6, or the lookup of `invokespecial`, starting at `class`.
    Selected {
        class: Class,
        resolved: Method,
        selection: Result<Method, Unselected>,
        is_special: bool,
    },
    Initialization {
        class: Class,
        step: Step,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Need<'a> {
    /// By the class of this name, which is being derived.
    Supertype(&'a [u8]),
    /// By a symbolic reference in this class.
    Reference(Class),
    Verification(Class),
}

/// What happens in the procedure of §5.5.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// 2.
    Waits,
    /// 3.
    Recurs,
    /// 5.
    IsErroneous,
    /// 6.
    Starts,
    /// 6.
    AssignsConstant(Field),
    /// 7.
    NeedsFirst(Class),
    /// 9.
    RunsInitializer,
    /// 10, or else 7 or 12.
    Ends(Completion),
}
