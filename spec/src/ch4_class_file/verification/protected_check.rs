//! §4.10.1.8: the check on uses of a superclass's protected members.

use super::findings::Suspect;
use super::pool_types::Meaning;
use super::subtyping::{LOADS_CLASSES, Purpose};
use super::types::Type;
use super::work::Work;
use super::{Environment, Mark, Step, Stop, Verifier};
use crate::ch4_class_file::modified_utf8::to_str;
use crate::ch4_class_file::{AccessFlags, MemberRef};
use crate::rule;

rule!(
    PROTECTED_TARGET,
    "4.10.1.8/protected-target",
    VerifyError,
    "A protected member of a superclass in another run-time package is used only on objects of the current class."
);
rule!(ARRAY_CLONE, "4.10.1.8/array-clone", VerifyError,
    "Object.clone is not invoked on an array. The type rules take it as protected, though an array's clone is public.",
    binds: Either);
rule!(
    INHERITED_TARGET,
    "4.10.1.8/inherited-member",
    VerifyError,
    "A protected member that the named superclass inherits from another run-time package is used only on objects of the current class."
);
rule!(INTERFACE_TARGET, "4.10.1.8/object-as-interface", VerifyError,
    "In an interface, a protected member of Object is not used on a value of type Object. §4.9.2 can be read so; the type rules allow it.",
    binds: Either);

/// Whether the protected check applies to a member reference.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Protection {
    #[default]
    Unknown,
    Unprotected,
    Declared,
    Inherited,
}

impl<E: Environment> Verifier<'_, E> {
    /// `passesProtectedCheck`, for the use on `target` of the member at `index`.
    #[inline(always)]
    pub(super) fn passes_protected_check(&mut self, index: u16, member: Meaning, target: Type) -> Step {
        if member.protection == Protection::Unprotected || target == self.this_type {
            return Ok(());
        }
        self.check_protected_target(index, member.protection, target)
    }

    fn check_protected_target(&mut self, index: u16, mut protection: Protection, target: Type) -> Step {
        let member = self.class.constant_pool.member_ref(index).ok_or(Stop)?;
        if protection == Protection::Unknown {
            protection = self.protection(member)?;
            self.pool_types[index].protection = protection;
        }
        let rule = match protection {
            Protection::Unknown | Protection::Unprotected => return Ok(()),
            Protection::Inherited => INHERITED_TARGET,
            Protection::Declared if member.name == b"clone" && target.dimensions() > 0 => ARRAY_CLONE,
            Protection::Declared => PROTECTED_TARGET,
        };
        let held = self.is_assignable(target, self.this_type)?;
        if held {
            self.environment.observe(ARRAY_CLONE, true);
        } else {
            self.findings.suspect = Some((target, Suspect::Stack(self.state.height)));
        }
        let name = member.name;
        require!(
            self,
            rule,
            held,
            "uses the protected {} on {}, which is not a {}",
            to_str(name),
            self.show(target),
            self.show(self.this_type)
        );
        let is_any_object = target == Type::OBJECT && self.class.is_interface();
        require!(
            self,
            INTERFACE_TARGET,
            !is_any_object,
            "an interface uses the protected {} on an Object",
            to_str(name)
        );
        Ok(())
    }

    /// Several superclasses may share a name, each from its own loader.
    pub(super) fn superclasses_named(&mut self, name: &[u8]) -> Step<Vec<E::Class>> {
        let mut depth = 0;
        let Some(direct) = self.environment.superclass(self.environment.current_class()) else { return Ok(Vec::new()) };
        let superclasses = self.environment.ancestry_with(direct, Mark::Name(name)).inspect(|_| depth += 1);
        let named = superclasses.filter(|&superclass| self.environment.name(superclass) == name).collect();
        self.spend(Work::Comparison, depth).map(|()| named)
    }

    fn protection(&mut self, member: MemberRef) -> Step<Protection> {
        let superclasses = self.superclasses_named(member.class)?;
        let environment = &*self.environment;
        let flags_in = |class| environment.member_flags(class, member.name, member.descriptor);
        let is_foreign_protected = |class, flags: AccessFlags| {
            flags.contains(AccessFlags::PROTECTED) && !environment.in_current_package(class)
        };

        let mark = Mark::Member { name: member.name, descriptor: member.descriptor };
        let mut protection = Protection::Unprotected;
        for superclass in superclasses {
            match environment.ancestry_with(superclass, mark).find_map(|class| Some((class, flags_in(class)?))) {
                // `classesInOtherPkgWithProtectedMember` has an entry.
                Some((class, flags)) if is_foreign_protected(class, flags) && class == superclass => {
                    protection = Protection::Declared
                }
                Some((class, flags)) if is_foreign_protected(class, flags) && protection != Protection::Declared => {
                    protection = Protection::Inherited;
                }
                _ => {}
            }
        }
        if protection == Protection::Declared {
            // The name may load a class other than that superclass, in which the member is not protected.
            let named = self.class_type(member.class_index)?;
            let referenced = self.loaded_class(named, LOADS_CLASSES, Purpose::Member)?;
            let flags =
                referenced.and_then(|class| self.environment.member_flags(class, member.name, member.descriptor));
            if flags.is_some_and(|flags| !flags.contains(AccessFlags::PROTECTED)) {
                return Ok(Protection::Unprotected);
            }
        }
        Ok(protection)
    }
}
