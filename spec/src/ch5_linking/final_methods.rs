//! §5.3.5 step 3: finding a final method that a class would override, without a walk through all its superclasses.

use std::hash::BuildHasher;

use rpds::HashTrieMapSync;
use rustc_hash::FxBuildHasher;

use super::selection::{self, Overrider};
use super::{Class, Declared, Method, MethodArea, Package};
use crate::ch4_class_file::{AccessFlags, ClassFile};

/// The final methods of a class and its superclasses that take part in overriding.
#[derive(Clone, Default)]
pub(super) struct FinalMethods {
    /// By the hash of their name and descriptor. A class shares what it inherits with its superclass.
    by_key: HashTrieMapSync<u64, Vec<Method>, FxBuildHasher>,
    /// The [`size_bit`] of each, which spares most other methods the hash.
    sizes: u128,
}

fn size_bit(method: Declared) -> u128 {
    1 << ((method.name().len() * 8 + method.descriptor().len()) % 128)
}

fn key(method: Declared) -> u64 {
    FxBuildHasher.hash_one((method.name(), method.descriptor()))
}

/// Worked out when `class` is first extended. By then its superclass has been, so the recursion is one deep.
fn final_methods(area: &MethodArea, class: Class) -> &FinalMethods {
    area[class].final_methods.get_or_init(|| {
        let inherited = area[class].superclass.map(|superclass| final_methods(area, superclass).clone());
        let mut all = inherited.unwrap_or_default();
        for (method, declared) in area.methods(class) {
            if declared.is(AccessFlags::FINAL) && selection::takes_part(declared) {
                let namesakes = all.by_key.get(&key(declared)).into_iter().flatten().copied();
                all.by_key.insert_mut(key(declared), namesakes.chain([method]).collect());
                all.sizes |= size_bit(declared);
            }
        }
        all
    })
}

/// A final method of `superclass`, or of a class above it, that a method in `file` can override from `package`.
pub(super) fn overridden(area: &MethodArea, file: &ClassFile, package: Package, superclass: Class) -> Option<Method> {
    let finals = final_methods(area, superclass);
    file.methods.iter().find_map(|member| {
        let mc = Overrider { declared: Declared { file, member }, package, superclass: Some(superclass) };
        let namesakes = (finals.sizes & size_bit(mc.declared) != 0).then(|| finals.by_key.get(&key(mc.declared)))??;
        namesakes.iter().copied().find(|&ma| selection::can_override(area, mc, ma))
    })
}
