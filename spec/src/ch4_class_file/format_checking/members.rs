//! §4.5, §4.6: fields and methods.

use super::attribute_tables::Owner;
use super::spelling::Spelling;
use super::{Checker, Place, first_repeat};
use crate::ch4_class_file::attributes::{ConstantValue, Location, MethodParameters};
use crate::ch4_class_file::descriptors::MAX_PARAMETER_SLOTS;
use crate::ch4_class_file::modified_utf8::to_str;
use crate::ch4_class_file::names::{self, CLINIT, INIT};
use crate::ch4_class_file::{AccessFlags as F, Constant, Member, MethodDescriptor, Predefined};
use crate::{Referee, Rule, rule};

rule!(
    PARAMETER_LIMIT,
    "4.3.3/parameters",
    ClassFormatError,
    "A method's parameters fill at most 255 slots, counting this."
);

rule!(FIELD_IS_UNIQUE, "4.5/duplicate", ClassFormatError, "No two fields have the same name and descriptor.");
rule!(FIELD_ACCESS, "4.5/access", ClassFormatError, "A field is at most one of public, private and protected.");
rule!(FINAL_OR_VOLATILE, "4.5/final-volatile", ClassFormatError, "A field is not both final and volatile.");
rule!(
    INTERFACE_FIELD,
    "4.5/interface-field",
    ClassFormatError,
    "A field of an interface is public, static and final, and not transient."
);
rule!(INTERFACE_FIELD_NOT_ENUM, "4.5/interface-field-enum", ClassFormatError,
    "A field of an interface does not have ACC_ENUM.", optional_in: 45..=48);
rule!(FIELD_RESERVED_FLAGS, "4.5/reserved-flags", ClassFormatError, "A field's unassigned flag bits are zero.", binds: Compiler);
rule!(FIELD_NAME, "4.5/name-and-descriptor", ClassFormatError, "A field's name and descriptor are Utf8 constants.");

rule!(METHOD_IS_UNIQUE, "4.6/duplicate", ClassFormatError, "No two methods have the same name and descriptor.");
rule!(
    METHOD_ACCESS,
    "4.6/access",
    ClassFormatError,
    "A method of a class is at most one of public, private and protected."
);
rule!(
    INTERFACE_METHOD,
    "4.6/interface-method",
    ClassFormatError,
    "A method of an interface is neither final nor native."
);
rule!(
    INTERFACE_METHOD_MODIFIERS,
    "4.6/interface-method-modifiers",
    ClassFormatError,
    "A method of an interface is neither protected nor synchronized."
);
rule!(OLD_INTERFACE_METHOD, "4.6/old-interface-method", ClassFormatError,
    "Before version 52, a method of an interface is public and abstract.", versions: 0..=51);
rule!(
    INTERFACE_METHOD_ACCESS,
    "4.6/interface-method-access",
    ClassFormatError,
    "A method of an interface is either public or private, and not both."
);
rule!(ABSTRACT_METHOD, "4.6/abstract", ClassFormatError, "An abstract method is not private, static, final or native.");
rule!(
    ABSTRACT_NOT_SYNCHRONIZED,
    "4.6/abstract-synchronized",
    ClassFormatError,
    "An abstract method is not synchronized."
);
rule!(ABSTRACT_NOT_STRICT, "4.6/abstract-strict", ClassFormatError, "An abstract method is not strictfp.", versions: 46..=60);
rule!(INIT_FLAGS, "4.6/init-flags", ClassFormatError, "<init> is not static, final, synchronized, native or abstract.");
rule!(INIT_NOT_BRIDGE, "4.6/init-bridge", ClassFormatError,
    "<init> does not have ACC_BRIDGE.", optional_in: 45..=48);
rule!(CLINIT_IS_STATIC, "4.6/clinit-static", ClassFormatError, "<clinit> is static.", versions: 51..=u16::MAX);
rule!(METHOD_RESERVED_FLAGS, "4.6/reserved-flags", ClassFormatError, "A method's unassigned flag bits are zero.", binds: Compiler);
rule!(METHOD_NAME, "4.6/name-and-descriptor", ClassFormatError, "A method's name and descriptor are Utf8 constants.");
rule!(NO_INTERFACE_INIT, "4.6/interface-init", ClassFormatError, "An interface has no method named <init>.");
rule!(INITIALIZER_IS_VOID, "4.6/initializer-is-void", ClassFormatError, "<init> and <clinit> return void.");
rule!(CLINIT_TAKES_NOTHING, "4.6/clinit-parameters", ClassFormatError, "<clinit> has no parameters.", versions: 51..=u16::MAX);

rule!(
    CONSTANT_VALUE_TYPE,
    "4.7.2/type",
    ClassFormatError,
    "The ConstantValue of a static field is a constant of the field's type."
);
rule!(
    HAS_CODE,
    "4.7.3/code-required",
    ClassFormatError,
    "<clinit>, and any method that is neither native nor abstract, has code."
);
rule!(
    HAS_NO_CODE,
    "4.7.3/code-forbidden",
    ClassFormatError,
    "A native or abstract method other than <clinit> has no code."
);
rule!(PARAMETER_COUNT, "4.7.24/count", ClassFormatError, "MethodParameters has an entry for each parameter.",
    versions: 52..=u16::MAX, binds: Compiler);
rule!(PARAMETER_NAME, "4.7.24/name", ClassFormatError, "A parameter has no name or an unqualified name.",
    versions: 52..=u16::MAX, binds: Compiler);

fn has_one_access(flags: F) -> bool {
    (flags & (F::PUBLIC | F::PRIVATE | F::PROTECTED)).bits().count_ones() <= 1
}

impl<'c, R: Referee> Checker<'c, R> {
    pub(super) fn fields(&mut self) {
        for (index, field) in self.class.fields.iter().enumerate() {
            self.place = Place::Field(index);
            let flags = field.access_flags;
            self.flags(FIELD_ACCESS, flags, has_one_access(flags));
            self.flags(FINAL_OR_VOLATILE, flags, !flags.contains(F::FINAL | F::VOLATILE));
            if self.class.is_interface() {
                self.flags(
                    INTERFACE_FIELD,
                    flags,
                    flags.contains(F::PUBLIC | F::STATIC | F::FINAL) && !flags.contains(F::TRANSIENT),
                );
                self.flags(INTERFACE_FIELD_NOT_ENUM, flags, !flags.contains(F::ENUM));
            }
            self.no_reserved_flags(FIELD_RESERVED_FLAGS, flags, F::OF_FIELD);
            self.spelled(FIELD_NAME, "its name", field.name_index, Spelling::UnqualifiedName);
            self.spelled(FIELD_NAME, "its descriptor", field.descriptor_index, Spelling::FieldDescriptor);
            self.attribute_table(&field.attributes, Owner { member: Some(field), ..Owner::of(Location::Field) });
        }
        self.unique(FIELD_IS_UNIQUE, &self.class.fields);
    }

    pub(super) fn methods(&mut self) {
        for (index, method) in self.class.methods.iter().enumerate() {
            self.place = Place::Method(index);
            let name =
                self.spelled(METHOD_NAME, "its name", method.name_index, Spelling::MethodName).unwrap_or_default();
            let descriptor =
                self.spelled(METHOD_NAME, "its descriptor", method.descriptor_index, Spelling::MethodDescriptor);
            let slots = self.argument_slots(method);
            check!(self, PARAMETER_LIMIT, slots <= MAX_PARAMETER_SLOTS, "the parameters fill {slots} slots");
            if let Some(descriptor) = descriptor.filter(|_| name == INIT || name == CLINIT) {
                check!(self, INITIALIZER_IS_VOID, descriptor.ends_with(b")V"), "it returns a value");
            }
            let flags = method.access_flags;
            if name == CLINIT {
                self.flags(CLINIT_IS_STATIC, flags, flags.contains(F::STATIC));
                check!(
                    self,
                    CLINIT_TAKES_NOTHING,
                    descriptor.is_none_or(|text| text.starts_with(b"()")),
                    "it has parameters"
                );
            } else {
                self.method_flags(flags, name == INIT);
            }

            let present =
                self.attribute_table(&method.attributes, Owner { member: Some(method), ..Owner::of(Location::Method) });
            if name == CLINIT || !flags.intersects(F::NATIVE | F::ABSTRACT) {
                check!(self, HAS_CODE, present.has(Predefined::Code), "it has no Code attribute");
            } else {
                check!(self, HAS_NO_CODE, !present.has(Predefined::Code), "it is native or abstract and has code");
            }
        }
        self.unique(METHOD_IS_UNIQUE, &self.class.methods);
    }

    fn method_flags(&mut self, flags: F, is_init: bool) {
        let mut barred_if_abstract = F::PRIVATE | F::STATIC | F::FINAL | F::NATIVE;
        if self.class.is_interface() {
            check!(self, NO_INTERFACE_INIT, !is_init, "an interface declares <init>");
            self.flags(INTERFACE_METHOD, flags, !flags.intersects(F::FINAL | F::NATIVE));
            self.flags(INTERFACE_METHOD_MODIFIERS, flags, !flags.intersects(F::PROTECTED | F::SYNCHRONIZED));
            self.flags(INTERFACE_METHOD_ACCESS, flags, flags.contains(F::PUBLIC) != flags.contains(F::PRIVATE));
            if self.major < 52 {
                self.flags(OLD_INTERFACE_METHOD, flags, flags.contains(F::PUBLIC | F::ABSTRACT));
                // The last two rules have dealt with a private method.
                barred_if_abstract -= F::PRIVATE;
            }
        } else {
            self.flags(METHOD_ACCESS, flags, has_one_access(flags));
        }
        if flags.contains(F::ABSTRACT) {
            self.flags(ABSTRACT_METHOD, flags, !flags.intersects(barred_if_abstract));
            self.flags(ABSTRACT_NOT_SYNCHRONIZED, flags, !flags.contains(F::SYNCHRONIZED));
            self.flags(ABSTRACT_NOT_STRICT, flags, !flags.contains(F::STRICT));
        }
        if is_init {
            self.flags(
                INIT_FLAGS,
                flags,
                !flags.intersects(F::STATIC | F::FINAL | F::SYNCHRONIZED | F::NATIVE | F::ABSTRACT),
            );
            self.flags(INIT_NOT_BRIDGE, flags, !flags.contains(F::BRIDGE));
        }
        let assigned = if (46..=60).contains(&self.major) { F::OF_METHOD } else { F::OF_METHOD - F::STRICT };
        self.no_reserved_flags(METHOD_RESERVED_FLAGS, flags, assigned);
    }

    #[inline]
    pub(super) fn flags(&mut self, rule: &'static Rule, flags: F, held: bool) {
        check!(self, rule, held, "the flags {:#06x} are not a legal combination", flags.bits());
    }

    /// The local variables that the arguments of `method` fill, once its descriptor has been checked.
    pub(super) fn argument_slots(&self, method: &Member) -> usize {
        let parameters =
            self.spellings.get(usize::from(method.descriptor_index)).map_or(0, |known| known.parameter_slots);
        usize::from(parameters) + usize::from(self.class.has_receiver(method))
    }

    fn unique(&mut self, rule: &'static Rule, members: &'c [Member<'c>]) {
        self.place = Place::Class;
        let repeat = first_repeat(members.iter().map(|member| self.class.name_and_descriptor(member)));
        let (name, descriptor) = repeat.unwrap_or_default();
        check!(self, rule, repeat.is_none(), "{} {} is declared twice", to_str(name), to_str(descriptor));
    }

    /// §4.7.2.
    pub(super) fn constant_value(&mut self, field: &Member, ConstantValue { constantvalue_index }: ConstantValue) {
        let (constant, descriptor) = (self.pool.get(constantvalue_index), self.class.name_and_descriptor(field).1);
        let suits = matches!(
            (constant, descriptor),
            (Constant::Integer { .. }, b"I" | b"S" | b"C" | b"B" | b"Z")
                | (Constant::Float { .. }, b"F")
                | (Constant::Long { .. }, b"J")
                | (Constant::Double { .. }, b"D")
                | (Constant::String { .. }, b"Ljava/lang/String;")
        );
        let kind = constant.kind_name();
        check!(
            self,
            CONSTANT_VALUE_TYPE,
            suits,
            "its type is {} and its value #{constantvalue_index} ({kind})",
            to_str(descriptor)
        );
    }

    /// §4.7.24.
    pub(super) fn method_parameters(&mut self, method: &Member, MethodParameters { parameters }: MethodParameters) {
        let declared = MethodDescriptor::of(self.class.name_and_descriptor(method).1)
            .map_or(0, |found| found.parameters().count());
        check!(
            self,
            PARAMETER_COUNT,
            parameters.len() == declared,
            "MethodParameters lists {} of {declared}",
            parameters.len()
        );
        for index in parameters.iter().map(|parameter| parameter.name_index) {
            let held = index == 0 || self.pool.utf8(index).is_some_and(names::is_unqualified_name);
            check!(self, PARAMETER_NAME, held, "#{index} is not a legal name for a parameter");
        }
    }
}
