//! §4.1: the flags, name and supertypes of a class or interface.

use super::{Checker, first_repeat};
use crate::ch4_class_file::AccessFlags;
use crate::ch4_class_file::names::{OBJECT, dotted};
use crate::{Referee, rule};

rule!(INTERFACE_IS_ABSTRACT, "4.1/interface-abstract", ClassFormatError, "An interface has ACC_ABSTRACT.");
rule!(INTERFACE_NOT_FINAL, "4.1/interface-final", ClassFormatError, "An interface does not have ACC_FINAL.");
rule!(INTERFACE_NOT_SUPER, "4.1/interface-super", ClassFormatError, "An interface does not have ACC_SUPER.");
rule!(INTERFACE_NOT_ENUM, "4.1/interface-enum", ClassFormatError,
    "An interface does not have ACC_ENUM.", optional_in: 45..=48);
rule!(ANNOTATION_IS_INTERFACE, "4.1/annotation-interface", ClassFormatError,
    "Only an interface has ACC_ANNOTATION.", optional_in: 45..=48);
rule!(FINAL_OR_ABSTRACT, "4.1/final-abstract", ClassFormatError, "A class is not both final and abstract.");
rule!(RESERVED_FLAGS, "4.1/reserved-flags", ClassFormatError, "A class's unassigned flag bits are zero.", binds: Compiler);
rule!(THIS_CLASS, "4.1/this-class", ClassFormatError, "this_class refers to a Class constant.");
rule!(
    THIS_NOT_ARRAY,
    "4.1/this-is-array",
    ClassFormatError | NoClassDefFoundError,
    "A class file does not define an array type."
);
rule!(SUPER_CLASS, "4.1/super-class", ClassFormatError, "super_class is zero or refers to a Class constant.");
rule!(ONLY_OBJECT_IS_ROOT, "4.1/no-superclass", ClassFormatError, "Only the class Object has no superclass.");
rule!(
    INTERFACE_EXTENDS_OBJECT,
    "4.1/interface-superclass",
    ClassFormatError,
    "The superclass of an interface is Object."
);
rule!(INTERFACES, "4.1/interfaces", ClassFormatError, "Each entry of interfaces refers to a Class constant.");
rule!(
    SUPERTYPE_NOT_ARRAY,
    "4.1/supertype-is-array",
    ClassFormatError | IncompatibleClassChangeError,
    "No superclass or superinterface is an array type."
);
rule!(INTERFACE_LISTED_ONCE, "4.1/repeated-interface", ClassFormatError, "No interface is listed twice.", binds: Nobody);

impl<R: Referee> Checker<'_, R> {
    pub(super) fn class_header(&mut self) {
        self.class_flags();
        let class = self.class;

        let name = self.class_constant(THIS_CLASS, "this_class", class.this_class).unwrap_or_default();
        check!(self, THIS_NOT_ARRAY, !name.starts_with(b"["), "this_class is {}", dotted(name));

        let is_object = name == OBJECT && !class.is_interface();
        check!(self, ONLY_OBJECT_IS_ROOT, class.super_class != 0 || is_object, "super_class is 0");
        if class.super_class != 0
            && let Some(superclass) = self.class_constant(SUPER_CLASS, "super_class", class.super_class)
        {
            check!(
                self,
                SUPERTYPE_NOT_ARRAY,
                !superclass.starts_with(b"["),
                "the superclass is {}",
                dotted(superclass)
            );
            if class.is_interface() {
                check!(
                    self,
                    INTERFACE_EXTENDS_OBJECT,
                    superclass == OBJECT,
                    "the superclass is {}",
                    dotted(superclass)
                );
            }
        }

        for &index in &class.interfaces {
            let interface = self.class_constant(INTERFACES, "an interface", index).unwrap_or_default();
            check!(
                self,
                SUPERTYPE_NOT_ARRAY,
                !interface.starts_with(b"["),
                "a superinterface is {}",
                dotted(interface)
            );
        }
        let repeat = first_repeat(class.interfaces.iter().map(|&index| self.pool.class_name(index))).flatten();
        check!(self, INTERFACE_LISTED_ONCE, repeat.is_none(), "{} is listed twice", dotted(repeat.unwrap_or_default()));
    }

    fn class_flags(&mut self) {
        use AccessFlags as F;
        let flags = self.class.access_flags;
        if flags.contains(F::INTERFACE) {
            check!(self, INTERFACE_IS_ABSTRACT, flags.contains(F::ABSTRACT), "the interface lacks ACC_ABSTRACT");
            check!(self, INTERFACE_NOT_FINAL, !flags.contains(F::FINAL), "the interface has ACC_FINAL");
            check!(self, INTERFACE_NOT_SUPER, !flags.contains(F::SUPER), "the interface has ACC_SUPER");
            check!(self, INTERFACE_NOT_ENUM, !flags.contains(F::ENUM), "the interface has ACC_ENUM");
        } else {
            check!(self, ANNOTATION_IS_INTERFACE, !flags.contains(F::ANNOTATION), "the class has ACC_ANNOTATION");
            check!(self, FINAL_OR_ABSTRACT, !flags.contains(F::FINAL | F::ABSTRACT), "the class is final and abstract");
        }
        self.no_reserved_flags(RESERVED_FLAGS, flags, F::OF_CLASS);
    }

    #[inline]
    pub(super) fn no_reserved_flags(&mut self, rule: &'static crate::Rule, flags: AccessFlags, assigned: AccessFlags) {
        if self.referee.checks_compiler_rules() {
            let reserved = flags.bits() & !assigned.bits();
            check!(self, rule, reserved == 0, "the reserved flags {reserved:#06x} are set");
        }
    }
}
