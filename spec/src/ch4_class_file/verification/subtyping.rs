//! §4.10.1.2, §4.10.2.2: which types are assignable to which, and what two types merge to.

use super::types::Type;
use super::work::Work;
use super::{Environment, Mark, Step, Verifier};
use crate::{Gap, Rule, rule};

rule!(
    LOADS_CLASSES,
    "4.10.1.2/class-needed",
    NoClassDefFoundError,
    "The classes that decide whether one type is assignable to another can be loaded."
);
rule!(LOADS_FOR_OBJECT, "4.10.1.2/class-needed-for-object", NoClassDefFoundError,
    "A class that is assigned to Object can be loaded: type checking looks for Object among its superclasses.", versions: 50..=u16::MAX, binds: Either);
rule!(ARRAY_AS_INTERFACE, "4.10.2.2/array-as-interface", VerifyError,
    "Under type inference too, an array of a primitive type is used as no interface but Cloneable and Serializable.", versions: 0..=50, binds: Either);
rule!(REFERENCES_AS_INTERFACE, "4.10.2.2/reference-array-as-interface", VerifyError,
    "Under type inference too, an array of references is used as no interface but Cloneable and Serializable.", versions: 0..=50, binds: Either);
rule!(LOADS_TO_MERGE, "4.10.2.2/class-needed-to-merge", NoClassDefFoundError,
    "A class that is merged with Object or with an array can be loaded, though the result does not depend on it.", versions: 0..=50, binds: Nobody);

/// Why a class is loaded.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Assign { from: Type, to: Type },
    Merge(Type, Type),
    Member,
}

impl<E: Environment> Verifier<'_, E> {
    /// `loadedClass`. It is none only in a survey, which goes on as if the class were as it should be.
    #[inline]
    pub(super) fn loaded_class(
        &mut self,
        class: Type,
        rule: &'static Rule,
        purpose: Purpose,
    ) -> Step<Option<E::Class>> {
        self.names[class].loaded.map_or_else(|| self.load(class, rule, purpose), Ok)
    }

    fn load(&mut self, class: Type, rule: &'static Rule, purpose: Purpose) -> Step<Option<E::Class>> {
        let loaded = self.environment.load(&self.names[class].text);
        let outcome = loaded.as_ref().ok().copied();
        self.names[class].loaded = Some(outcome);
        match loaded {
            Ok(_) => self.environment.observe(rule, true),
            Err(error) => {
                if rule == LOADS_CLASSES && matches!(purpose, Purpose::Merge(..)) {
                    self.environment.observe_gap(Gap::MergeLoadFailure);
                }
                let purpose = match purpose {
                    Purpose::Assign { from, to } => {
                        format!("to check that {} is assignable to {}", self.show(from), self.show(to))
                    }
                    Purpose::Merge(one, other) => format!("to merge {} with {}", self.show(one), self.show(other)),
                    Purpose::Member => "to check the use of one of its members".into(),
                };
                self.record_unloadable(class, error, rule, purpose)?;
            }
        }
        Ok(outcome)
    }

    /// A failure here is not cached in `loaded`, so that a later load that every JVM must make is reported too.
    fn load_for_object(&mut self, class: Type, purpose: Purpose) -> Step {
        let name = &self.names[class];
        if name.loaded.is_none() && !name.failed_optional_load && self.load(class, LOADS_FOR_OBJECT, purpose)?.is_none()
        {
            let name = &mut self.names[class];
            (name.loaded, name.failed_optional_load) = (None, true);
        }
        Ok(())
    }

    /// Whether `ancestor` is `class` or among its `loadedSuperclasses`.
    pub(super) fn extends(&mut self, class: E::Class, ancestor: E::Class) -> Step<bool> {
        let mut steps = 0;
        let ancestry = self.environment.ancestry_with(class, Mark::Name(self.environment.name(ancestor)));
        let is_found = ancestry.inspect(|_| steps += 1).any(|class| class == ancestor);
        self.spend(Work::Comparison, steps).map(|()| is_found)
    }

    /// `isAssignable`.
    #[inline(always)]
    pub(super) fn is_assignable(&mut self, from: Type, to: Type) -> Step<bool> {
        if from == to || to == Type::TOP {
            Ok(true)
        } else if !to.is_named() {
            Ok(to == Type::REFERENCE && from.is_reference())
        } else if from.is_named() {
            self.is_widening_reference(from, to)
        } else {
            Ok(from == Type::NULL)
        }
    }

    /// `isWideningReference`, between two different class or array types.
    fn is_widening_reference(&mut self, from: Type, to: Type) -> Step<bool> {
        let purpose = Purpose::Assign { from, to };
        // Arrays are covariant, so what counts is what is left of `from` below the dimensions of `to`.
        let (Some(target), Some(dimensions)) = (to.element_class(), from.dimensions().checked_sub(to.dimensions()))
        else {
            return Ok(false);
        };
        let source = from.element_class();
        if dimensions > 0 {
            let rule = if dimensions == 1 && source.is_none() { ARRAY_AS_INTERFACE } else { REFERENCES_AS_INTERFACE };
            return self.array_widens_to(target, rule, purpose);
        }
        let Some(source) = source else { return Ok(false) };
        if target == Type::OBJECT {
            if self.loads_for_object && !self.by_inference {
                self.load_for_object(source, purpose)?;
            }
            return Ok(true);
        }
        if self.names[source].widens_to == target {
            return Ok(true);
        }

        let Some(to_class) = self.loaded_class(target, LOADS_CLASSES, purpose)? else { return Ok(true) };
        if !self.environment.is_interface(to_class) {
            let Some(from_class) = self.loaded_class(source, LOADS_CLASSES, purpose)? else { return Ok(true) };
            if !self.extends(from_class, to_class)? {
                return Ok(false);
            }
        }
        self.names[source].widens_to = target;
        Ok(true)
    }

    fn array_widens_to(&mut self, target: Type, rule: &'static Rule, purpose: Purpose) -> Step<bool> {
        if self.by_inference {
            self.environment.observe(rule, true);
        }
        if target == Type::OBJECT {
            return Ok(true);
        }
        let is_supertype = target == Type::CLONEABLE || target == Type::SERIALIZABLE;
        // The answer is no, but a JVM may load the class before it says so (§5.4.1).
        if !is_supertype && !self.by_inference && !self.is_survey() {
            return Ok(false);
        }
        let class = self.loaded_class(target, LOADS_CLASSES, purpose)?;
        if is_supertype {
            return Ok(class.is_none_or(|class| self.environment.is_bootstrap(class)));
        }
        let is_in_doubt = self.by_inference && class.is_none_or(|class| self.environment.is_interface(class));
        if is_in_doubt {
            require!(self, rule, false, "an array is used as {}", self.show(target));
        }
        Ok(is_in_doubt)
    }

    /// §4.10.2.2: the type of a location that holds `known` on one path and `arriving` on another; `top` if unusable.
    #[inline]
    pub(super) fn merged(&mut self, known: Type, arriving: Type) -> Step<Type> {
        Ok(match (known, arriving) {
            _ if known == arriving => known,
            (Type::NULL, named) | (named, Type::NULL) if named.is_named() => named,
            _ if known.is_named() && arriving.is_named() => self.first_common_supertype(known, arriving)?,
            _ => Type::TOP,
        })
    }

    /// Any class is assignable to any interface, so `Object` serves wherever a common superinterface would.
    fn first_common_supertype(&mut self, known: Type, arriving: Type) -> Step<Type> {
        // An array of a primitive type has nothing above it but what `Object` stands for.
        let split = |named: Type| match named.element_class() {
            Some(class) => (class, named.dimensions()),
            None => (Type::OBJECT, named.dimensions() - 1),
        };
        let ((one, dimensions), (other, other_dimensions)) = (split(known), split(arriving));
        let object = Type::OBJECT.with_dimensions(dimensions.min(other_dimensions));
        let purpose = Purpose::Merge(known, arriving);
        if dimensions != other_dimensions || one == Type::OBJECT || other == Type::OBJECT {
            if one != Type::OBJECT && dimensions <= other_dimensions && !self.waives(LOADS_TO_MERGE) {
                self.loaded_class(one, LOADS_TO_MERGE, purpose)?;
            }
            return Ok(object);
        }

        let Some(one) = self.loaded_class(one, LOADS_CLASSES, purpose)? else { return Ok(known) };
        if self.environment.is_interface(one) {
            return Ok(object);
        }
        let Some(other) = self.loaded_class(other, LOADS_CLASSES, purpose)? else { return Ok(known) };
        Ok(match self.common_superclass(one, other)? {
            Some(common) if common == one => known,
            Some(common) if common == other => arriving,
            Some(common) => self.type_of_loaded(common)?.with_dimensions(dimensions),
            None => object,
        })
    }

    fn common_superclass(&mut self, one: E::Class, other: E::Class) -> Step<Option<E::Class>> {
        if let Some(common) = self.environment.known_common_superclass(one, other) {
            return Ok(Some(common));
        }
        let chain = |class| std::iter::successors(Some(class), |&class| self.environment.superclass(class));
        let [ones, others] = [one, other].map(|class| Vec::from_iter(chain(class)));
        self.meter.count(Work::Comparison, ones.len());
        self.spend(Work::Comparison, others.len())?;
        let shared = ones.iter().rev().zip(others.iter().rev()).take_while(|(one, other)| one == other);
        Ok(shared.last().map(|(&common, _)| common))
    }

    fn type_of_loaded(&mut self, class: E::Class) -> Step<Type> {
        let named = self.names.loaded_class(self.environment.name(class), class);
        named.ok_or_else(|| self.give_up())
    }
}
