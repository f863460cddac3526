//! The type states that inference keeps, one for each block.

use std::rc::Rc;

use super::types::Type;
use super::work::{Meter, Work};

/// A type state with the subroutines that lead to it (§4.10.2.5). Copies share all that they have in common.
#[derive(Clone)]
pub(super) struct SavedState {
    pub locals: SavedLocals,
    pub stack: Rc<[Type]>,
    pub this_uninit: bool,
    /// The `jsr` targets needed to get here, outermost first.
    pub subroutines: Rc<[u16]>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Local {
    pub held: Type,
    /// How many of the subroutines have used the variable since they were called. A subroutine's callers have used
    /// whatever it has, so this one number stands for the JVMS's bit in a vector for each.
    pub used_by: u16,
}

const PAGE: usize = 256;

/// Locals in pages, so that thousands of blocks with thousands of locals cost only what differs between them.
#[derive(Clone, Default)]
pub(super) struct SavedLocals(Rc<Vec<Rc<[Local]>>>);

impl SavedLocals {
    /// That many locals, all `top`.
    pub fn new(count: usize) -> SavedLocals {
        let page = |start: usize| std::iter::repeat_n(Local::default(), PAGE.min(count - start)).collect();
        SavedLocals(Rc::new((0..count).step_by(PAGE).map(page).collect()))
    }

    pub fn get(&self, index: usize) -> Local {
        self.0.get(index / PAGE).and_then(|page| page.get(index % PAGE)).copied().unwrap_or_default()
    }

    /// Sets a local, unless it is beyond the end. What was shared has to be copied.
    pub fn set(&mut self, index: usize, local: Local, meter: &mut Meter) {
        let Some(page) =
            self.0.get(index / PAGE).filter(|page| page.get(index % PAGE).is_some_and(|old| *old != local))
        else {
            return;
        };
        if (Rc::strong_count(&self.0), Rc::strong_count(page)) != (1, 1) {
            meter.count(Work::ByteKept, size_of_val(&self.0[..]));
            meter.count(Work::ByteKept, size_of_val(&page[..]));
        }
        Rc::make_mut(&mut Rc::make_mut(&mut self.0)[index / PAGE])[index % PAGE] = local;
    }

    pub fn page_count(&self) -> usize {
        self.0.len()
    }

    /// Each local with its index.
    pub fn iter(&self) -> impl Iterator<Item = (usize, Local)> {
        self.0.iter().flat_map(|page| page.iter().copied()).enumerate()
    }

    /// Each local that may differ from the one in `other`, with its index.
    pub fn unshared(&self, other: &SavedLocals) -> impl Iterator<Item = (usize, Local)> {
        let pages = if Rc::ptr_eq(&self.0, &other.0) { &[] } else { &self.0[..] };
        let differs =
            |&(number, page): &(usize, &Rc<[Local]>)| other.0.get(number).is_none_or(|twin| !Rc::ptr_eq(page, twin));
        pages.iter().enumerate().filter(differs).flat_map(|(number, page)| (number * PAGE..).zip(page.iter().copied()))
    }
}
