//! The memory that a thread keeps from one class to the next, where it is still in the cache.

use std::cell::Cell;

use super::layout::Layout;
use super::map_frames::StackMap;
use super::pool_types::PoolTypes;
use super::type_state::TypeState;

/// What is in them means nothing: each is reset before it is used.
#[derive(Default)]
pub(super) struct Buffers {
    pub pool_types: PoolTypes,
    pub layout: Layout,
    pub state: TypeState,
    pub map: StackMap,
}

thread_local!(static SPARE: Cell<Buffers> = Cell::default());

impl Buffers {
    /// New ones, if the thread's are in use for a class that is waiting for this one.
    pub fn take() -> Buffers {
        SPARE.take()
    }

    pub fn give_back(self) {
        SPARE.set(self);
    }
}
