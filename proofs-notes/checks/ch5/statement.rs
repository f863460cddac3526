//! What the JVMS text says about one method name in a hierarchy, as definitions that follow its recursion.
//!
//! This is what the code is compared with, so it calls nothing in `spec`. A method is the number of its type.

use std::fmt;

use refjvm::spec::ErrorClass::{self, *};
use refjvm::spec::ch4_class_file::AccessFlags;
use refjvm::spec::ch5_linking::selection::Unselected;

use super::hierarchy::{ABSTRACT, FINAL, Hierarchy, Kind, OBJECT, PRIVATE, PROTECTED, PUBLIC, STATIC};

/// A hierarchy, and the kind of method that each of its first types declares.
#[derive(Clone, Copy)]
pub struct Statement<'a> {
    pub hierarchy: &'a Hierarchy,
    pub methods: &'a [Kind],
}

impl Statement<'_> {
    pub fn declares(self, t: usize) -> bool {
        self.methods[t].is_some()
    }

    /// Whether `m` exists and has any of `flags`.
    pub fn is(self, m: usize, flags: AccessFlags) -> bool {
        self.methods[m].is_some_and(|declared| declared.intersects(flags))
    }

    pub fn is_instance(self, m: usize) -> bool {
        self.declares(m) && !self.is(m, STATIC)
    }

    pub fn is_interface(self, t: usize) -> bool {
        self.hierarchy.types[t].is_interface
    }

    fn is_subclass(self, lower: usize, upper: usize) -> bool {
        self.hierarchy.is_below(lower, upper) && !self.is_interface(lower) && !self.is_interface(upper)
    }

    fn same_package(self, one: usize, other: usize) -> bool {
        self.hierarchy.types[one].package == self.hierarchy.types[other].package
    }

    /// `t` and its superclasses, upwards. The superclass of an interface is `Object`.
    pub fn chain(self, t: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(t), move |&t| self.hierarchy.types[t].superclass)
    }

    /// §5.4.3.2, where each type that declares the method also declares the field.
    pub fn field(self, c: usize) -> Option<usize> {
        let found = &self.hierarchy.types[c];
        let inherited = || found.interfaces.iter().chain(&found.superclass).find_map(|&s| self.field(s));
        self.declares(c).then_some(c).or_else(inherited)
    }

    /// The methods of the superinterfaces of `c` that are neither private nor static.
    pub fn superinterface_methods(self, c: usize) -> impl Iterator<Item = usize> {
        let is_inherited = move |m| self.is_instance(m) && !self.is(m, PRIVATE);
        (0..c).filter(move |&i| self.is_interface(i) && self.hierarchy.is_below(c, i) && is_inherited(i))
    }

    /// §5.4.3.3.
    fn is_maximally_specific(self, c: usize, m: usize) -> bool {
        let is_more_specific = |other| self.hierarchy.is_below(other, m) && self.is_maximally_specific(c, other);
        !self.superinterface_methods(c).any(is_more_specific)
    }

    /// The one maximally-specific superinterface method that is not abstract.
    fn default_method(self, c: usize) -> Result<usize, Unselected> {
        let mut bodies =
            self.superinterface_methods(c).filter(|&m| !self.is(m, ABSTRACT) && self.is_maximally_specific(c, m));
        let first = bodies.next().ok_or(Unselected::Missing)?;
        bodies.next().map_or(Ok(first), |_| Err(Unselected::Ambiguous))
    }

    /// §5.4.3.3 and §5.4.3.4, for the kind of reference that suits `c`: each method that lookup may give.
    pub fn lookup(self, c: usize) -> Vec<usize> {
        let is_found = |&t: &usize| match self.is_interface(c) && t == OBJECT {
            true => self.is_instance(t) && self.is(t, PUBLIC),
            false => self.declares(t),
        };
        match self.chain(c).find(is_found).or_else(|| self.default_method(c).ok()) {
            Some(m) => vec![m],
            None => self.superinterface_methods(c).collect(),
        }
    }

    /// §5.4.4: whether `r`, named through `t`, is accessible to `d`. An interface counts as a subclass of `Object`.
    pub fn is_accessible(self, d: usize, t: usize, r: usize, are_nestmates: bool) -> bool {
        let extends = |lower, upper| self.chain(lower).any(|above| above == upper);
        self.is(r, PUBLIC)
            || self.is(r, PROTECTED) && extends(d, r) && (self.is(r, STATIC) || extends(t, d) || extends(d, t))
            || !self.is(r, PRIVATE) && self.same_package(d, r)
            || self.is(r, PRIVATE) && (d == r || are_nestmates)
    }

    /// §5.4.5.
    pub fn can_override(self, mc: usize, ma: usize) -> bool {
        let is_between = |mb| {
            self.is_subclass(mc, mb)
                && self.is_subclass(mb, ma)
                && self.can_override(mc, mb)
                && self.can_override(mb, ma)
        };
        self.is_instance(mc)
            && self.is_instance(ma)
            && !self.is(mc, PRIVATE)
            && (self.is(ma, PUBLIC | PROTECTED)
                || !self.is(ma, PRIVATE) && (self.same_package(mc, ma) || (0..mc).any(is_between)))
    }

    /// §5.3.5 step 3.
    pub fn overrides_final(self, c: usize) -> bool {
        (0..c).any(|ma| self.is_subclass(c, ma) && self.is(ma, FINAL) && self.can_override(c, ma))
    }

    /// §5.4.6.
    pub fn select(self, c: usize, mr: usize) -> Result<usize, Unselected> {
        if self.is(mr, PRIVATE) {
            return Ok(mr);
        }
        self.chain(c).find(|&m| self.can_override(m, mr)).map_or_else(|| self.default_method(c), Ok)
    }

    /// §6.5 invokespecial, in `current`, of a method of `named` that is not a constructor.
    pub fn special(self, current: usize, named: usize) -> Result<usize, Unselected> {
        let is_superclass = !self.is_interface(named) && self.hierarchy.is_below(current, named);
        let c = self.hierarchy.types[current].superclass.filter(|_| is_superclass).unwrap_or(named);
        let is_found = |&m: &usize| self.is_instance(m) && (m == c || !self.is_interface(c) || self.is(m, PUBLIC));
        self.chain(c).find(is_found).map_or_else(|| self.default_method(c), Ok)
    }

    /// §6.5 invokevirtual or invokeinterface, once a reference to `named` has resolved to the instance method `mr`.
    pub fn invoke(self, named: usize, mr: usize, receiver: usize) -> Result<usize, ErrorClass> {
        if !self.hierarchy.is_at_or_below(receiver, named) {
            return Err(IncompatibleClassChangeError);
        }
        match self.select(receiver, mr) {
            Ok(m) if self.is_interface(named) && !self.is(m, PUBLIC | PRIVATE) => Err(IllegalAccessError),
            Ok(m) if self.is(m, ABSTRACT) => Err(AbstractMethodError),
            Ok(m) => Ok(m),
            Err(Unselected::Ambiguous) => Err(IncompatibleClassChangeError),
            Err(Unselected::Missing) => Err(AbstractMethodError),
        }
    }

    /// §5.5 step 7: the list for `c`, without repetitions.
    pub fn initialized_before(self, c: usize) -> Vec<usize> {
        fn enumerate(hierarchy: &Hierarchy, t: usize, order: &mut Vec<usize>) {
            for &i in &hierarchy.types[t].interfaces {
                enumerate(hierarchy, i, order);
                order.extend((!order.contains(&i)).then_some(i));
            }
        }
        if self.is_interface(c) {
            return Vec::new();
        }
        let mut order = Vec::from_iter(self.hierarchy.types[c].superclass);
        enumerate(self.hierarchy, c, &mut order);
        order.retain(|&s| !self.is_interface(s) || self.is_instance(s) && !self.is(s, ABSTRACT));
        order
    }
}

impl fmt::Display for Statement<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.hierarchy.fmt(f)?;
        let mut declared = self.methods.iter().enumerate().filter_map(|(t, kind)| Some((t, (*kind)?)));
        declared.try_for_each(|(t, flags)| write!(f, "{}.m has {flags:?}; ", self.hierarchy.name(t)))
    }
}
