//! §4.7.6, §4.7.7, §4.7.23, §4.7.28 to §4.7.31: the attributes of a class or interface.

use super::attribute_tables::{Owner, Present};
use super::spelling::Spelling;
use super::{Checker, Place, first_repeat};
use crate::ch4_class_file::attributes::{
    BootstrapMethods, EnclosingMethod, InnerClass, InnerClasses, Location, NestHost, NestMembers, PermittedSubclasses,
    Record,
};
use crate::ch4_class_file::items::Item;
use crate::ch4_class_file::names::dotted;
use crate::ch4_class_file::{AccessFlags as F, Constant, Predefined};
use crate::{Referee, rule};

rule!(BOOTSTRAP_INDEX, "4.4.10/bootstrap-index", ClassFormatError,
    "A dynamic constant or call site names an entry of BootstrapMethods.", versions: 51..=u16::MAX);
rule!(
    INNER_INDICES,
    "4.7.6/indices",
    ClassFormatError,
    "An InnerClasses entry refers to a Class, then a Class or nothing, then a Utf8 or nothing."
);
rule!(INNER_NOT_OWN_OUTER, "4.7.6/own-outer", ClassFormatError,
    "An inner class is not its own outer class.", binds: Either);
rule!(OUTER_NOT_ARRAY, "4.7.6/outer-is-array", ClassFormatError, "An outer class is not an array type.", binds: Either);
rule!(ANONYMOUS_HAS_NO_OUTER, "4.7.6/anonymous-outer", ClassFormatError,
    "An InnerClasses entry with no name has no outer class.", versions: 51..=u16::MAX, binds: Either);
rule!(INNER_ENTRY_ONCE, "4.7.6/repeated-entry", ClassFormatError, "No InnerClasses entry is given twice.", binds: Either);
rule!(INNER_CLASS_ONCE, "4.7.6/one-entry-a-class", ClassFormatError,
    "InnerClasses has one entry for a class.", binds: Either);
rule!(INNER_RESERVED_FLAGS, "4.7.6/reserved-flags", ClassFormatError, "An inner class's unassigned flag bits are zero.", binds: Compiler);
rule!(INNER_FLAGS, "4.7.6/flags", ClassFormatError,
    "An inner class's flags combine as a class's may, by the rules in force when its version was new.", binds: Nobody);
rule!(INNER_NOT_MODULE, "4.7.6/module-flag", NoClassDefFoundError, "An inner class's flags do not have the bit of ACC_MODULE.",
    versions: 53..=u16::MAX, binds: Nobody);
rule!(ENCLOSING_INDICES, "4.7.7/indices", ClassFormatError,
    "EnclosingMethod refers to a Class, then a NameAndType or nothing.", versions: 49..=u16::MAX);
rule!(ENCLOSING_IS_METHOD, "4.7.7/method", ClassFormatError, "The NameAndType of EnclosingMethod describes a method.",
    versions: 49..=u16::MAX, binds: Either);
rule!(HAS_BOOTSTRAP_METHODS, "4.7.23/required", ClassFormatError,
    "A class with a dynamic constant or call site has BootstrapMethods.", versions: 51..=u16::MAX);
rule!(BOOTSTRAP_HANDLE, "4.7.23/method", ClassFormatError, "A bootstrap method is a MethodHandle constant.", versions: 51..=u16::MAX);
rule!(BOOTSTRAP_ARGUMENT, "4.7.23/argument", ClassFormatError, "A bootstrap argument is a loadable constant.", versions: 51..=u16::MAX);
rule!(NEST_HOST, "4.7.28/class", ClassFormatError, "NestHost refers to a Class constant.", versions: 55..=u16::MAX);
rule!(NEST_MEMBERS, "4.7.29/classes", ClassFormatError, "Each entry of NestMembers refers to a Class constant.", versions: 55..=u16::MAX);
rule!(HOST_OR_MEMBER, "4.7.29/host-and-members", ClassFormatError, "A class does not have both NestHost and NestMembers.",
    versions: 55..=u16::MAX);
rule!(COMPONENT_NAME, "4.7.30/name-and-descriptor", ClassFormatError, "A record component's name and descriptor are Utf8 constants.",
    versions: 60..=u16::MAX);
rule!(SEALED_NOT_FINAL, "4.7.31/final", ClassFormatError, "A final class has no PermittedSubclasses.", versions: 61..=u16::MAX);
rule!(PERMITTED, "4.7.31/classes", ClassFormatError, "Each entry of PermittedSubclasses refers to a Class constant.",
    versions: 61..=u16::MAX);

impl<R: Referee> Checker<'_, R> {
    pub(super) fn inner_classes(&mut self, InnerClasses { classes }: InnerClasses) {
        classes.iter().for_each(|entry| self.inner_class(entry));
        let pool = self.pool;
        let name = |index: Option<u16>| dotted(index.and_then(|index| pool.class_name(index)).unwrap_or_default());
        let whole = |entry: InnerClass| {
            let flags = entry.inner_class_access_flags & F::OF_INNER_CLASS;
            [entry.inner_class_info_index, entry.outer_class_info_index, entry.inner_name_index, flags.bits()]
        };
        let repeat = first_repeat(classes.iter().map(whole)).map(|entry| entry[0]);
        check!(self, INNER_ENTRY_ONCE, repeat.is_none(), "InnerClasses repeats its entry for {}", name(repeat));
        if self.referee.checks_optional_rules() {
            let repeat = first_repeat(classes.iter().map(|entry| entry.inner_class_info_index));
            check!(self, INNER_CLASS_ONCE, repeat.is_none(), "InnerClasses has two entries for {}", name(repeat));
        }
    }

    fn inner_class(&mut self, entry: InnerClass) {
        let (outer_index, flags) = (entry.outer_class_info_index, entry.inner_class_access_flags);
        let inner =
            self.class_constant(INNER_INDICES, "an inner class", entry.inner_class_info_index).unwrap_or_default();
        if outer_index != 0 {
            let outer = self.class_constant(INNER_INDICES, "an outer class", outer_index).unwrap_or_default();
            check!(
                self,
                INNER_NOT_OWN_OUTER,
                outer_index != entry.inner_class_info_index,
                "{} is its own outer class",
                dotted(inner)
            );
            check!(self, OUTER_NOT_ARRAY, !outer.starts_with(b"["), "the outer class of {} is an array", dotted(inner));
        }
        if entry.inner_name_index == 0 {
            check!(
                self,
                ANONYMOUS_HAS_NO_OUTER,
                outer_index == 0,
                "InnerClasses gives the anonymous {} an outer class",
                dotted(inner)
            );
        } else {
            self.utf8(INNER_INDICES, "an inner name", entry.inner_name_index);
        }
        let (since_49, since_50) = (self.major >= 49, self.major >= 50);
        let clashes = if flags.contains(F::INTERFACE) {
            flags.contains(F::FINAL)
                || since_50 && !flags.contains(F::ABSTRACT)
                || since_49 && flags.intersects(F::SUPER | F::ENUM)
        } else {
            flags.contains(F::FINAL | F::ABSTRACT) || since_49 && flags.contains(F::ANNOTATION)
        };
        check!(self, INNER_FLAGS, !clashes, "InnerClasses gives {} the flags {:#06x}", dotted(inner), flags.bits());
        check!(
            self,
            INNER_NOT_MODULE,
            !flags.contains(F::MODULE),
            "InnerClasses gives {} the flag ACC_MODULE",
            dotted(inner)
        );
        self.no_reserved_flags(INNER_RESERVED_FLAGS, flags, F::OF_INNER_CLASS);
    }

    pub(super) fn enclosing_method(&mut self, EnclosingMethod { class_index, method_index }: EnclosingMethod) {
        self.class_constant(ENCLOSING_INDICES, "the enclosing class", class_index);
        let method = self.pool.name_and_type(method_index);
        if method_index != 0
            && let Some((_, descriptor)) =
                self.refers(ENCLOSING_INDICES, "the enclosing method", method_index, "NameAndType", method)
        {
            check!(self, ENCLOSING_IS_METHOD, descriptor.starts_with(b"("), "the enclosing method is a field");
        }
    }

    pub(super) fn bootstrap_methods(&mut self, BootstrapMethods { methods }: BootstrapMethods) {
        for method in methods {
            let handle = matches!(self.pool.get(method.method_ref), Constant::MethodHandle { .. }).then_some(());
            self.refers(BOOTSTRAP_HANDLE, "a bootstrap method", method.method_ref, "MethodHandle", handle);
            for index in method.arguments.iter() {
                let loadable = self.pool.get(index).is_loadable(self.major).then_some(());
                self.refers(BOOTSTRAP_ARGUMENT, "a bootstrap argument", index, "loadable constant", loadable);
            }
        }
    }

    pub(super) fn nest_host(&mut self, NestHost { host_class_index }: NestHost) {
        self.class_constant(NEST_HOST, "the nest host", host_class_index);
    }

    pub(super) fn nest_members(&mut self, NestMembers { classes }: NestMembers) {
        self.class_constants(NEST_MEMBERS, "a nest member", classes.iter());
    }

    pub(super) fn record(&mut self, Record { components }: Record) {
        for component in components {
            self.spelled(COMPONENT_NAME, "a component's name", component.name_index, Spelling::UnqualifiedName);
            self.spelled(COMPONENT_NAME, "a component's type", component.descriptor_index, Spelling::FieldDescriptor);
            self.attribute_table(&component.attributes, Owner::of(Location::RecordComponent));
        }
    }

    pub(super) fn permitted_subclasses(&mut self, PermittedSubclasses { classes }: PermittedSubclasses) {
        check!(
            self,
            SEALED_NOT_FINAL,
            !self.class.access_flags.contains(F::FINAL),
            "a final class has PermittedSubclasses"
        );
        self.class_constants(PERMITTED, "a permitted subclass", classes.iter());
    }

    /// The rules about which attributes the class has.
    pub(super) fn class_attributes_together(&mut self, present: Present) {
        let both = present.has(Predefined::NestHost) && present.has(Predefined::NestMembers);
        check!(self, HOST_OR_MEMBER, !both, "the class has both NestHost and NestMembers");
        if self.is_module {
            self.module_attributes(present);
        }

        let mut bodies = self.class.predefined(&self.class.attributes, Predefined::BootstrapMethods);
        let count = bodies.next().map(|mut body| u16::read(&mut body).unwrap_or(0));
        for (index, wanted) in std::mem::take(&mut self.bootstrapped) {
            self.place = Place::Constant(index);
            check!(self, HAS_BOOTSTRAP_METHODS, count.is_some(), "the class has no BootstrapMethods");
            check!(
                self,
                BOOTSTRAP_INDEX,
                count.is_none_or(|count| wanted < count),
                "there is no bootstrap method {wanted}"
            );
        }
        self.place = Place::Class;
    }
}
