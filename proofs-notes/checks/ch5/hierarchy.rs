//! Hierarchies of types, the ways in which a type can declare a method, and class files for them.

use std::collections::BTreeSet;
use std::fmt;

use refjvm::conformance::builder::{ClassBuilder, CodeBuilder};
use refjvm::spec::ch4_class_file::AccessFlags;
use refjvm::spec::ch7_opcodes::Opcode;

/// The flags with which a type declares the method, if it does.
pub type Kind = Option<AccessFlags>;

pub const PUBLIC: AccessFlags = AccessFlags::PUBLIC;
pub const PROTECTED: AccessFlags = AccessFlags::PROTECTED;
pub const PACKAGE: AccessFlags = AccessFlags::empty();
pub const PRIVATE: AccessFlags = AccessFlags::PRIVATE;
pub const STATIC: AccessFlags = AccessFlags::STATIC;
pub const FINAL: AccessFlags = AccessFlags::FINAL;
pub const ABSTRACT: AccessFlags = AccessFlags::ABSTRACT;

/// No method, and each access with each modifier that §4.6 allows a class: 16 kinds.
pub fn class_kinds() -> Vec<Kind> {
    let modified = |access| [PACKAGE, STATIC, FINAL, ABSTRACT].map(|modifier| access | modifier);
    let all = [PUBLIC, PROTECTED, PACKAGE, PRIVATE].into_iter().flat_map(modified);
    kinds(&all.filter(|&flags| flags != PRIVATE | ABSTRACT).collect::<Vec<_>>())
}

/// No method, and each that §4.6 allows an interface: 6 kinds. A default method is just public.
pub fn interface_kinds() -> Vec<Kind> {
    kinds(&[PUBLIC, PUBLIC | ABSTRACT, PUBLIC | STATIC, PRIVATE, PRIVATE | STATIC])
}

/// No method, and each of these.
pub fn kinds(declared: &[AccessFlags]) -> Vec<Kind> {
    [None].into_iter().chain(declared.iter().copied().map(Some)).collect()
}

/// The number of `Object` in every hierarchy. It does not count towards the size.
pub const OBJECT: usize = 0;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Type {
    pub is_interface: bool,
    pub package: &'static str,
    pub superclass: Option<usize>,
    pub interfaces: Vec<usize>,
    /// A bit for each proper supertype.
    above: u32,
}

/// Types by number: `Object`, the interfaces and then the classes, each after its supertypes.
#[derive(Clone, Debug)]
pub struct Hierarchy {
    pub types: Vec<Type>,
}

/// Which lists of direct superinterfaces a type may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    /// Any interfaces in any order.
    All,
    /// Only interfaces that it would not have otherwise, in one order.
    Minimal,
}

/// Every list of distinct numbers from 1 to `highest`.
fn arrangements(highest: usize) -> Vec<Vec<usize>> {
    let mut all = vec![Vec::new()];
    for number in 1..=highest {
        let insertions = |list: &Vec<usize>| -> Vec<_> {
            (0..=list.len()).map(|at| [&list[..at], &[number], &list[at..]].concat()).collect()
        };
        all.extend(all.iter().flat_map(insertions).collect::<Vec<_>>());
    }
    all
}

impl Hierarchy {
    /// `Object` alone.
    pub fn new() -> Hierarchy {
        let object = Type { is_interface: false, package: "java/lang", superclass: None, interfaces: vec![], above: 0 };
        Hierarchy { types: vec![object] }
    }

    /// With one more type, in the package `p`.
    pub fn and(&self, is_interface: bool, superclass: usize, interfaces: &[usize]) -> Hierarchy {
        let above = interfaces.iter().chain([&superclass]).fold(0, |above, &s| above | 1 << s | self.types[s].above);
        let added =
            Type { is_interface, package: "p", superclass: Some(superclass), interfaces: interfaces.into(), above };
        Hierarchy { types: [&self.types[..], &[added]].concat() }
    }

    /// Every hierarchy of `size` types that is `wanted`, up to the numbering of its interfaces.
    pub fn all(size: usize, edges: Edges, wanted: impl Fn(&Hierarchy) -> bool) -> Vec<Hierarchy> {
        let mut all = Vec::new();
        for interfaces in 0..=size {
            let mut grown = vec![Hierarchy::new()];
            for t in 1..=size {
                let lists = arrangements(interfaces.min(t - 1));
                let superclasses: Vec<_> = [OBJECT].into_iter().chain(interfaces + 1..t).collect();
                let extensions = |before: &Hierarchy| -> Vec<_> {
                    let supertypes = superclasses.iter().flat_map(|&s| lists.iter().map(move |list| (s, list)));
                    let allowed = supertypes.filter(|&(s, list)| edges == Edges::All || before.is_minimal(s, list));
                    allowed.map(|(s, list)| before.and(t <= interfaces, s, list)).collect()
                };
                grown = grown.iter().flat_map(extensions).collect();
            }
            let numberings: Vec<_> = arrangements(interfaces).into_iter().filter(|n| n.len() == interfaces).collect();
            let mut seen = BTreeSet::new();
            all.extend(grown.into_iter().filter(|hierarchy| {
                wanted(hierarchy) && seen.insert(numberings.iter().map(|n| hierarchy.renumbered(n, edges)).min())
            }));
        }
        all
    }

    fn is_minimal(&self, superclass: usize, interfaces: &[usize]) -> bool {
        let is_implied = |i| interfaces.iter().chain([&superclass]).any(|&other| self.is_below(other, i));
        interfaces.is_sorted() && !interfaces.iter().copied().any(is_implied)
    }

    /// The direct supertypes of each type, if interface `i` had the number `numbering[i - 1]`.
    fn renumbered(&self, numbering: &[usize], edges: Edges) -> Vec<(Option<usize>, Vec<usize>)> {
        let number = |t: usize| if self.types[t].is_interface { numbering[t - 1] } else { t };
        let mut supertypes = vec![(None, Vec::new()); self.types.len()];
        for (t, found) in self.types.iter().enumerate() {
            let mut interfaces: Vec<_> = found.interfaces.iter().map(|&i| number(i)).collect();
            if edges == Edges::Minimal {
                interfaces.sort();
            }
            supertypes[number(t)] = (found.superclass, interfaces);
        }
        supertypes
    }

    /// The same hierarchy with its types in the packages `p` and `q` in every way, the first type being in `p`.
    pub fn in_two_packages(&self) -> impl Iterator<Item = Hierarchy> {
        (0..1 << (self.last() - 1)).map(|in_q| {
            let mut placed = self.clone();
            for (bit, found) in placed.types[2..].iter_mut().enumerate() {
                found.package = if in_q >> bit & 1 == 1 { "q" } else { "p" };
            }
            placed
        })
    }

    pub fn last(&self) -> usize {
        self.types.len() - 1
    }

    /// Whether `upper` is a proper supertype of `lower`.
    pub fn is_below(&self, lower: usize, upper: usize) -> bool {
        self.types[lower].above >> upper & 1 == 1
    }

    pub fn is_at_or_below(&self, lower: usize, upper: usize) -> bool {
        lower == upper || self.is_below(lower, upper)
    }

    /// Whether every other type is a supertype of the last.
    pub fn is_cone(&self) -> bool {
        (0..self.last()).all(|t| self.is_below(self.last(), t))
    }

    pub fn name(&self, t: usize) -> String {
        match (t, &self.types[t]) {
            (OBJECT, _) => "java/lang/Object".into(),
            (_, found) => format!("{}/{}{t}", found.package, if found.is_interface { 'I' } else { 'C' }),
        }
    }

    /// Type `t`, public and with no members.
    pub fn builder(&self, t: usize) -> ClassBuilder {
        let found = &self.types[t];
        let flags = if found.is_interface { AccessFlags::INTERFACE | ABSTRACT } else { AccessFlags::SUPER };
        let mut class = ClassBuilder::new(self.name(t), PUBLIC | flags);
        class.super_class = found.superclass.map_or(0, |superclass| class.pool.class(self.name(superclass)));
        for &interface in &found.interfaces {
            class.implements(self.name(interface));
        }
        class
    }
}

/// Adds a method of this kind. Unless it is abstract, it returns `result`.
pub fn declare(class: &mut ClassBuilder, kind: Kind, name: &str, descriptor: &str, result: usize) {
    let Some(flags) = kind else { return };
    let mut code = CodeBuilder::new();
    code.int(&mut class.pool, result as i32).op(Opcode::Ireturn);
    class.method(flags, name, descriptor, (!flags.contains(ABSTRACT)).then_some(code));
}

impl fmt::Display for Hierarchy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (t, found) in self.types.iter().enumerate().skip(1) {
            let supertypes = found.superclass.iter().filter(|&&s| s != OBJECT).chain(&found.interfaces);
            write!(f, "{} < {:?}; ", self.name(t), supertypes.map(|&s| self.name(s)).collect::<Vec<_>>())?;
        }
        Ok(())
    }
}
