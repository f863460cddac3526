//! Searching the superclasses of a class without a walk through them all, for hierarchies far deeper than any real one.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use rpds::{HashTrieMapSync, ListSync};
use rustc_hash::FxBuildHasher;

use super::{Class, MethodArea};
use crate::ch4_class_file::verification::Mark;

/// Classes with up to this many superclasses are searched one by one.
const MOST_WALKED: u32 = 64;

#[derive(Clone, Default)]
pub(super) struct Lineage {
    /// The number of superclasses.
    depth: u32,
    /// A superclass. The distances are skew-binary, so that leaps and single steps reach any other in logarithmic time.
    leap: Option<Class>,
    index: OnceLock<Box<Index>>,
}

/// The part of a chain of classes that is deeper than [`MOST_WALKED`]. A class shares most of it with its superclass.
#[derive(Clone)]
struct Index {
    /// By the hash of each of their marks, the deepest first.
    classes: HashTrieMapSync<u64, ListSync<Class>, FxBuildHasher>,
    /// Where the rest of the chain starts.
    rest: Class,
}

impl Lineage {
    /// That of a direct subclass of `superclass`.
    pub fn below(area: &MethodArea, superclass: Class) -> Lineage {
        let Lineage { depth, leap: first, .. } = area[superclass].lineage;
        let two_even_leaps = first.and_then(|first| {
            let Lineage { depth: halfway, leap: second, .. } = area[first].lineage;
            second.filter(|&second| depth - halfway == halfway - area[second].lineage.depth)
        });
        Lineage { depth: depth + 1, leap: two_even_leaps.or(Some(superclass)), index: OnceLock::new() }
    }
}

#[inline]
fn is_deep(area: &MethodArea, class: Class) -> bool {
    area[class].lineage.depth > MOST_WALKED
}

/// Of `class` and its superclasses, in that order, all that have `mark` and few others.
#[inline]
pub(super) fn ancestry_with(area: &MethodArea, class: Class, mark: Mark) -> impl Iterator<Item = Class> {
    let index = is_deep(area, class).then(|| index(area, class));
    let indexed = index.and_then(|index| index.classes.get(&FxBuildHasher.hash_one(mark)));
    indexed.into_iter().flatten().copied().chain(area.class_chain(index.map_or(class, |index| index.rest)))
}

/// Makes those that are missing from the top down, as recursion could overflow the stack.
#[cold]
fn index(area: &MethodArea, class: Class) -> &Index {
    let lacks_index = |&class: &Class| is_deep(area, class) && area[class].lineage.index.get().is_none();
    for class in Vec::from_iter(area.class_chain(class).take_while(lacks_index)).into_iter().rev() {
        let superclass = area[class].superclass.expect("a deep class has a superclass");
        let inherited = area[superclass].lineage.index.get().cloned();
        let mut index = inherited.unwrap_or_else(|| Box::new(Index { classes: Default::default(), rest: superclass }));
        let members = area.fields(class).map(|(_, field)| field).chain(area.methods(class).map(|(_, method)| method));
        let marks = members.map(|member| Mark::Member { name: member.name(), descriptor: member.descriptor() });
        for key in marks.chain([Mark::Name(&area[class].name)]).map(|mark| FxBuildHasher.hash_one(mark)) {
            let above = index.classes.get(&key).cloned().unwrap_or_default();
            index.classes.insert_mut(key, above.push_front(class));
        }
        area[class].lineage.index.get_or_init(|| index);
    }
    area[class].lineage.index.get().expect("it has just been made")
}

/// The deepest class that both are or extend; none if a walk would find it soon.
pub(super) fn common_superclass(area: &MethodArea, one: Class, other: Class) -> Option<Class> {
    if !is_deep(area, one) && !is_deep(area, other) {
        return None;
    }
    let depth = area[one].lineage.depth.min(area[other].lineage.depth);
    let (mut one, mut other) = (at_depth(area, one, depth)?, at_depth(area, other, depth)?);
    while one != other {
        let leaps = (area[one].lineage.leap?, area[other].lineage.leap?);
        (one, other) = if leaps.0 != leaps.1 { leaps } else { (area[one].superclass?, area[other].superclass?) };
    }
    Some(one)
}

fn at_depth(area: &MethodArea, mut class: Class, depth: u32) -> Option<Class> {
    while area[class].lineage.depth > depth {
        class = area[class].lineage.leap.filter(|&leap| area[leap].lineage.depth >= depth).or(area[class].superclass)?;
    }
    Some(class)
}
