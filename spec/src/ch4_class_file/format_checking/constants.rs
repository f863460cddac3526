//! §4.4: the constraints on the constant pool.

use super::spelling::Spelling;
use super::{Checker, Place};
use crate::ch4_class_file::descriptors::MAX_PARAMETER_SLOTS;
use crate::ch4_class_file::modified_utf8::{self, Flaw, to_str};
use crate::ch4_class_file::names::{self, CLINIT, INIT};
use crate::ch4_class_file::{Constant, MemberKind, ReferenceKind};
use crate::{Referee, Rule, rule};

rule!(
    REFERENCE_PARAMETERS,
    "4.3.3/reference-parameters",
    ClassFormatError | VerifyError,
    "The arguments of a method that the pool refers to fill at most 255 slots, counting any receiver."
);
rule!(
    TAG_VERSION,
    "4.4/tag-version",
    ClassFormatError,
    "A kind of constant appears only from the version that defined it."
);
rule!(CLASS_NAME, "4.4.1/name", ClassFormatError, "A Class constant refers to a Utf8.");
rule!(MEMBER_CLASS, "4.4.2/class", ClassFormatError, "A field or method reference refers to a Class.");
rule!(
    MEMBER_NAME_AND_TYPE,
    "4.4.2/name-and-type",
    ClassFormatError,
    "A field or method reference refers to a NameAndType."
);
rule!(
    MEMBER_DESCRIPTOR,
    "4.4.2/descriptor",
    ClassFormatError,
    "A field reference has a field descriptor, and a method reference a method descriptor."
);
rule!(
    SPECIAL_NAME,
    "4.4.2/special-name",
    ClassFormatError,
    "The only name in a Methodref that starts with < is <init>."
);
rule!(INIT_IS_VOID, "4.4.2/init-is-void", ClassFormatError, "A Methodref to <init> returns void.");
rule!(STRING, "4.4.3/string", ClassFormatError, "A String constant refers to a Utf8.");
rule!(NAME_AND_TYPE, "4.4.6/name-and-descriptor", ClassFormatError, "A NameAndType refers to two Utf8 constants.");
rule!(NAMES_CLINIT, "4.4.6/clinit", ClassFormatError, "A NameAndType of a method is not named <clinit>.", binds: Either);
rule!(SPECIAL_DESCRIPTOR, "4.4.6/special-descriptor", ClassFormatError,
    "A NameAndType of <init> or <clinit> has a descriptor that a method of that name could have.", binds: Nobody);
rule!(
    UTF8_BYTES,
    "4.4.7/bytes",
    ClassFormatError,
    "A Utf8 constant is whole sequences of one to three bytes, with no byte 0 and none above 0xef."
);
rule!(
    UTF8_SHORTEST,
    "4.4.7/shortest-form",
    ClassFormatError,
    "Each character takes the number of bytes set for its range."
);
rule!(HANDLE_KIND, "4.4.8/kind", ClassFormatError, "The kind of a method handle is from 1 to 9.");
rule!(
    HANDLE_REFERENCE,
    "4.4.8/reference",
    ClassFormatError,
    "A method handle refers to the sort of member that its kind calls for."
);
rule!(
    HANDLE_NAME,
    "4.4.8/name",
    ClassFormatError,
    "A newInvokeSpecial handle names <init>; an invokeVirtual, invokeStatic or invokeSpecial handle does not."
);
rule!(
    HANDLE_INTERFACE_NAME,
    "4.4.8/interface-name",
    ClassFormatError,
    "No other handle names <clinit>, and an invokeInterface handle does not name <init>."
);
rule!(METHOD_TYPE, "4.4.9/descriptor", ClassFormatError, "A MethodType refers to a Utf8.");
rule!(
    DYNAMIC_NAME_AND_TYPE,
    "4.4.10/name-and-type",
    ClassFormatError,
    "A dynamic constant or call site refers to a NameAndType."
);
rule!(
    DYNAMIC_DESCRIPTOR,
    "4.4.10/descriptor",
    ClassFormatError,
    "A dynamic constant has a field descriptor, and a dynamic call site a method descriptor."
);
rule!(
    MODULE_NAME,
    "4.4.11/name",
    ClassFormatError | NoClassDefFoundError,
    "A Module constant refers to a name with no control character and no unescaped backslash, colon or at-sign."
);
rule!(MODULE_ONLY, "4.4.11/only-in-module", ClassFormatError, "Only a module's class file has Module constants.");
rule!(
    PACKAGE_NAME,
    "4.4.12/name",
    ClassFormatError | NoClassDefFoundError,
    "A Package constant refers to a package name in internal form."
);
rule!(PACKAGE_ONLY, "4.4.12/only-in-module", ClassFormatError, "Only a module's class file has Package constants.");

impl<'c, R: Referee> Checker<'c, R> {
    pub(super) fn constant_pool(&mut self) {
        for (index, constant) in self.pool.iter() {
            self.place = Place::Constant(index);
            if let Constant::Utf8(bytes) = constant {
                let flaw = modified_utf8::flaw(bytes);
                check!(self, UTF8_BYTES, flaw != Some(Flaw::Malformed), "the bytes are not modified UTF-8");
                check!(self, UTF8_SHORTEST, flaw != Some(Flaw::Overlong), "a character has an overlong encoding");
            } else {
                self.constant(index, constant);
            }
        }
    }

    #[inline]
    fn constant(&mut self, index: u16, constant: &Constant) {
        let since = constant.since();
        check!(self, TAG_VERSION, since <= self.major.max(45), "a {} needs version {since}", constant.kind_name());
        match *constant {
            Constant::Class { name_index } => _ = self.spelled(CLASS_NAME, "its name", name_index, Spelling::ClassName),
            Constant::Fieldref { class_index, name_and_type_index } => {
                self.member_ref(MemberKind::Field, class_index, name_and_type_index);
            }
            Constant::Methodref { class_index, name_and_type_index } => {
                self.member_ref(MemberKind::Method, class_index, name_and_type_index);
            }
            Constant::InterfaceMethodref { class_index, name_and_type_index } => {
                self.member_ref(MemberKind::InterfaceMethod, class_index, name_and_type_index);
            }
            Constant::String { string_index } => _ = self.utf8(STRING, "its text", string_index),
            Constant::NameAndType { name_index, descriptor_index } => self.name_and_type(name_index, descriptor_index),
            Constant::MethodHandle { reference_kind, reference_index } => {
                self.method_handle(reference_kind, reference_index)
            }
            Constant::MethodType { descriptor_index } => self.referenced_descriptor(METHOD_TYPE, descriptor_index),
            Constant::Dynamic { bootstrap_method_attr_index, name_and_type_index }
            | Constant::InvokeDynamic { bootstrap_method_attr_index, name_and_type_index } => {
                let is_call_site = matches!(constant, Constant::InvokeDynamic { .. });
                self.typed_name(DYNAMIC_NAME_AND_TYPE, DYNAMIC_DESCRIPTOR, name_and_type_index, is_call_site);
                self.bootstrapped.push((index, bootstrap_method_attr_index));
            }
            Constant::Module { name_index } => {
                self.module_constant(MODULE_ONLY, MODULE_NAME, name_index, names::is_module_name)
            }
            Constant::Package { name_index } => {
                self.module_constant(PACKAGE_ONLY, PACKAGE_NAME, name_index, names::is_binary_name)
            }
            _ => {}
        }
    }

    /// §4.4.2.
    #[inline(always)]
    fn member_ref(&mut self, kind: MemberKind, class_index: u16, name_and_type_index: u16) {
        self.class_constant(MEMBER_CLASS, "its class", class_index);
        let found =
            self.typed_name(MEMBER_NAME_AND_TYPE, MEMBER_DESCRIPTOR, name_and_type_index, kind != MemberKind::Field);
        if let (MemberKind::Method, Some((name @ [b'<', ..], descriptor))) = (kind, found) {
            check!(self, SPECIAL_NAME, name == INIT, "a Methodref names {}", to_str(name));
            check!(
                self,
                INIT_IS_VOID,
                descriptor.ends_with(b")V"),
                "{}{} is not void",
                to_str(name),
                to_str(descriptor)
            );
        }
    }

    /// Follows `index` to a `NameAndType` that must describe a method, or must describe a field.
    #[inline(always)]
    fn typed_name(
        &mut self,
        refers: &'static Rule,
        agrees: &'static Rule,
        index: u16,
        of_method: bool,
    ) -> Option<(&'c [u8], &'c [u8])> {
        let found = matches!(self.pool.get(index), Constant::NameAndType { .. }).then_some(());
        self.refers(refers, "its name and type", index, "NameAndType", found)?;
        let (name, descriptor) = self.pool.name_and_type(index)?;
        let wanted = if of_method { "method" } else { "field" };
        check!(
            self,
            agrees,
            descriptor.starts_with(b"(") == of_method,
            "{:?} is not a {wanted} descriptor",
            to_str(descriptor)
        );
        Some((name, descriptor))
    }

    /// §4.4.6.
    #[inline]
    fn name_and_type(&mut self, name_index: u16, descriptor_index: u16) {
        if let Some(descriptor @ [b'(', ..]) = self.pool.utf8(descriptor_index) {
            let name = self.spelled(NAME_AND_TYPE, "its name", name_index, Spelling::MethodName);
            check!(self, NAMES_CLINIT, name != Some(CLINIT), "a NameAndType names <clinit>");
            if let Some(name @ [b'<', ..]) = name {
                let suits =
                    if name == CLINIT && self.major >= 51 { descriptor == b"()V" } else { descriptor.ends_with(b")V") };
                check!(self, SPECIAL_DESCRIPTOR, suits, "{} has the descriptor {}", to_str(name), to_str(descriptor));
            }
            self.referenced_descriptor(NAME_AND_TYPE, descriptor_index);
        } else {
            self.spelled(NAME_AND_TYPE, "its name", name_index, Spelling::UnqualifiedName);
            self.spelled(NAME_AND_TYPE, "its descriptor", descriptor_index, Spelling::FieldDescriptor);
        }
    }

    #[inline(always)]
    fn referenced_descriptor(&mut self, rule: &'static Rule, index: u16) {
        if self.spelled(rule, "its descriptor", index, Spelling::MethodDescriptor).is_some() {
            let slots = usize::from(self.spellings[usize::from(index)].parameter_slots);
            check!(self, REFERENCE_PARAMETERS, slots <= MAX_PARAMETER_SLOTS, "the parameters fill {slots} slots");
        }
    }

    /// §4.4.8.
    fn method_handle(&mut self, kind_byte: u8, index: u16) {
        use ReferenceKind::*;
        let kind = ReferenceKind::from_byte(kind_byte);
        check!(self, HANDLE_KIND, kind.is_some(), "the method handle's kind is {kind_byte}");
        let Some(kind) = kind else { return };
        let referent = self.pool.get(index);
        let suits = match referent {
            Constant::Fieldref { .. } => matches!(kind, GetField | GetStatic | PutField | PutStatic),
            Constant::Methodref { .. } => {
                matches!(kind, InvokeVirtual | InvokeStatic | InvokeSpecial | NewInvokeSpecial)
            }
            Constant::InterfaceMethodref { .. } => {
                kind == InvokeInterface || matches!(kind, InvokeStatic | InvokeSpecial) && self.major >= 52
            }
            _ => false,
        };
        check!(
            self,
            HANDLE_REFERENCE,
            suits,
            "a handle of kind {kind:?} refers to #{index} ({})",
            referent.kind_name()
        );
        if let Some(method) = self.pool.member_ref(index).filter(|member| suits && member.kind != MemberKind::Field) {
            let rule = if kind == InvokeInterface || kind != NewInvokeSpecial && method.name == CLINIT {
                HANDLE_INTERFACE_NAME
            } else {
                HANDLE_NAME
            };
            let held = (method.name == INIT) == (kind == NewInvokeSpecial) && method.name != CLINIT;
            check!(self, rule, held, "a handle of kind {kind:?} names {}", to_str(method.name));
        }
    }

    /// §4.4.11, §4.4.12.
    fn module_constant(
        &mut self,
        placed: &'static Rule,
        named: &'static Rule,
        index: u16,
        is_legal: fn(&[u8]) -> bool,
    ) {
        if check!(self, placed, self.is_module, "this class file does not declare a module")
            && let Some(name) = self.utf8(named, "its name", index)
        {
            check!(self, named, is_legal(name), "{:?} is not a legal name", to_str(name));
        }
    }
}
