//! Interned sets of instruction indexes with a memoized union, so that slicing a loop takes constant memory.

use std::rc::Rc;

use rustc_hash::FxHashMap;

/// A larger union retains only its greatest indexes.
const MAX_SET_SIZE: usize = 256;
const MAX_SET_COUNT: usize = 1 << 17;
const MAX_CACHED_UNIONS: usize = 1 << 20;

/// A handle to a set in [`SiteSets`]. The default is the empty set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SiteSet(u32);

#[derive(Default)]
pub struct SiteSets {
    /// The sorted elements of `SiteSet(n)` are at index `n - 1`.
    elements: Vec<Rc<[u32]>>,
    handles: FxHashMap<Rc<[u32]>, SiteSet>,
    unions: FxHashMap<(SiteSet, SiteSet), SiteSet>,
    /// Whether a limit has dropped an element from any set.
    pub is_truncated: bool,
}

impl SiteSets {
    /// Returns the set that holds only `site_index`.
    pub fn insert_site(&mut self, site_index: usize) -> SiteSet {
        self.intern_set(&[site_index as u32])
    }

    pub fn list_sites(&self, set: SiteSet) -> impl Iterator<Item = usize> {
        self.get_elements(set).iter().map(|&index| index as usize)
    }

    pub fn merge_all(&mut self, sets: &[SiteSet]) -> SiteSet {
        sets.iter().fold(SiteSet::default(), |union, &set| self.merge(union, set))
    }

    pub fn merge(&mut self, first: SiteSet, second: SiteSet) -> SiteSet {
        let key @ (older, newer) = (first.min(second), first.max(second));
        if older == newer || older == SiteSet::default() {
            return newer;
        }
        if let Some(&union) = self.unions.get(&key) {
            return union;
        }
        if self.elements.len() >= MAX_SET_COUNT {
            self.is_truncated = true;
            return newer;
        }
        let mut elements = [self.get_elements(older), self.get_elements(newer)].concat();
        elements.sort();
        elements.dedup();
        self.is_truncated |= elements.len() > MAX_SET_SIZE;
        let union = self.intern_set(&elements[elements.len().saturating_sub(MAX_SET_SIZE)..]);
        if self.unions.len() >= MAX_CACHED_UNIONS {
            self.unions.clear();
        }
        self.unions.insert(key, union);
        union
    }

    fn get_elements(&self, set: SiteSet) -> &[u32] {
        set.0.checked_sub(1).map_or(&[], |index| &self.elements[index as usize])
    }

    fn intern_set(&mut self, elements: &[u32]) -> SiteSet {
        if let Some(&set) = self.handles.get(elements) {
            return set;
        }
        let (elements, set) = (Rc::<[u32]>::from(elements), SiteSet(self.elements.len() as u32 + 1));
        self.elements.push(Rc::clone(&elements));
        self.handles.insert(elements, set);
        set
    }
}
