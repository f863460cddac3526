//! Deriving every hierarchy within a bound, with every choice of methods.

use refjvm::spec::ErrorClass;
use refjvm::spec::ch5_linking::Loader;

use super::hierarchy::{Edges, Hierarchy, Kind, OBJECT, PRIVATE, PUBLIC, STATIC, declare};
use super::hierarchy::{FINAL, class_kinds, interface_kinds};
use super::host::{File, Host, Weakening, file_of, outcome};
use super::statement::Statement;
use super::{Checked, check_each, ensure};

/// The name and descriptors of the method, and of the field that is declared beside it.
pub const NAME: &str = "m";
pub const METHOD: &str = "()I";
pub const FIELD: &str = "I";

/// The hierarchies in which the last type is below all the others.
#[derive(Clone)]
pub struct Sweep {
    /// The most types, not counting `Object`.
    pub size: usize,
    pub edges: Edges,
    pub of_object: Vec<Kind>,
    pub of_classes: Vec<Kind>,
    pub of_interfaces: Vec<Kind>,
    /// Whether a type stays in `p` unless it is a class whose method is neither private nor static.
    pub reduces_packages: bool,
    pub weakening: Weakening,
}

/// What is done with each choice of methods, once the host has derived all the types.
pub type Visit<'a> = &'a mut dyn FnMut(&mut Host, Statement) -> Checked<()>;

impl Sweep {
    /// With no reductions, and no method in `Object`.
    pub fn whole(size: usize) -> Sweep {
        Sweep {
            size,
            edges: Edges::All,
            of_object: vec![None],
            of_classes: class_kinds(),
            of_interfaces: interface_kinds(),
            reduces_packages: false,
            weakening: Weakening::None,
        }
    }

    /// With both reductions.
    pub fn reduced(size: usize) -> Sweep {
        Sweep { edges: Edges::Minimal, reduces_packages: true, ..Sweep::whole(size) }
    }

    /// Calls `check` for each hierarchy, in each placing of its types in packages.
    pub fn check(&self, check: impl Fn(&Hierarchy) -> Checked + Sync) -> Checked {
        let shapes: Vec<_> = (1..=self.size).flat_map(|n| Hierarchy::all(n, self.edges, Hierarchy::is_cone)).collect();
        let is_used = |placed: &Hierarchy| (0..=placed.last()).all(|t| !self.kinds(placed, t).is_empty());
        let placed: Vec<_> = shapes.iter().flat_map(|shape| shape.in_two_packages().filter(is_used)).collect();
        check_each(&placed, &check)
    }

    fn kinds(&self, hierarchy: &Hierarchy, t: usize) -> Vec<Kind> {
        let found = &hierarchy.types[t];
        let all = match found.is_interface {
            _ if t == OBJECT => &self.of_object,
            true => &self.of_interfaces,
            false => &self.of_classes,
        };
        let may_stay = |&kind: &Kind| !self.reduces_packages || found.package != "q" || is_placed(hierarchy, t, kind);
        all.iter().copied().filter(may_stay).collect()
    }

    /// Visits each choice of methods that derivation accepts, and counts all the choices that it is asked about.
    pub fn walk(&self, hierarchy: &Hierarchy, visit: Visit) -> Checked {
        let file = |t, kind: Kind| {
            let mut class = hierarchy.builder(t);
            declare(&mut class, kind, NAME, METHOD, t);
            if kind.is_some() {
                class.field(PUBLIC | STATIC | FINAL, NAME, FIELD);
            }
            (kind, file_of(class))
        };
        let files = (0..=hierarchy.last()).map(|t| self.kinds(hierarchy, t).into_iter().map(|k| file(t, k)).collect());
        let host = &mut Host::new(self.weakening, ());
        self.extend(hierarchy, &files.collect::<Vec<_>>(), host, &mut Vec::new(), visit)
    }

    fn extend(
        &self,
        hierarchy: &Hierarchy,
        files: &[Vec<(Kind, File)>],
        host: &mut Host,
        methods: &mut Vec<Kind>,
        visit: Visit,
    ) -> Checked {
        let (t, mut count) = (methods.len(), 0);
        // Exchanging the packages changes nothing, so the first type whose package counts is in `p`.
        let is_first = !(1..t).any(|earlier| is_placed(hierarchy, earlier, methods[earlier]));
        if self.reduces_packages && is_first && hierarchy.types[t].package == "q" {
            return Ok(0);
        }
        for (kind, file) in &files[t] {
            methods.push(*kind);
            let statement = Statement { hierarchy, methods };
            match outcome(host.define(Loader::BOOTSTRAP, file)) {
                Ok(class) => {
                    count += match t == hierarchy.last() {
                        true => visit(host, statement).map(|()| 1)?,
                        false => self.extend(hierarchy, files, host, methods, visit)?,
                    };
                    host.undefine(class);
                }
                Err(error) => {
                    let is_due = error == ErrorClass::IncompatibleClassChangeError && statement.overrides_final(t);
                    ensure!(is_due, "derivation: type {t} is refused with {error} in {statement}");
                    count += u64::from(t == hierarchy.last());
                }
            }
            methods.pop();
        }
        Ok(count)
    }
}

/// Whether §5.4.5 can ask for the package of type `t`.
fn is_placed(hierarchy: &Hierarchy, t: usize, kind: Kind) -> bool {
    !hierarchy.types[t].is_interface && kind.is_some_and(|flags| !flags.intersects(PRIVATE | STATIC))
}
