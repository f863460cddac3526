//! §4.7: what holds for every attribute table, and the attributes that need little more than their length checked.

use super::Checker;
use crate::ch4_class_file::attributes::{self as body, Location};
use crate::ch4_class_file::items::Item;
use crate::ch4_class_file::{AccessFlags, AttributeBody, Attributes, Code, Member, Predefined, modified_utf8};
use crate::{Referee, Rule, rule};

rule!(NAME, "4.7/name", ClassFormatError, "An attribute's name is a Utf8 constant.");
rule!(
    AT_MOST_ONE,
    "4.7/at-most-one",
    ClassFormatError,
    "An attribute whose section allows one in a table appears at most once there."
);
rule!(AT_MOST_ONE_METADATA, "4.7/at-most-one-metadata", ClassFormatError,
    "Nor is an attribute repeated that a JVM may ignore: annotations, MethodParameters or SourceDebugExtension.",
    versions: 49..=u16::MAX, binds: Either);
rule!(EARLY_ATTRIBUTE, "4.7/early-attribute", ClassFormatError,
    "In a class too old to have them, MethodParameters has its length, and it, SourceDebugExtension and type annotations are not repeated.",
    versions: 0..=51, binds: Nobody);
rule!(INSTANCE_CONSTANT_VALUE, "4.7.2/instance-field", ClassFormatError,
    "A field that is not static has at most one ConstantValue, two bytes long, though the attribute is ignored.", binds: Either);
rule!(EXCEPTIONS, "4.7.5/classes", ClassFormatError, "Each entry of Exceptions refers to a Class constant.");
rule!(INNER_EXTRA_BYTES, "4.7.6/extra-bytes", ClassFormatError, "Nothing follows the last entry of InnerClasses.");
rule!(SIGNATURE, "4.7.9/index", ClassFormatError, "Signature refers to a Utf8 constant.", versions: 49..=u16::MAX);
rule!(SOURCE_FILE, "4.7.10/index", ClassFormatError, "SourceFile refers to a Utf8 constant.");
rule!(DEBUG_EXTENSION, "4.7.11/encoding", ClassFormatError, "SourceDebugExtension is modified UTF-8.",
    versions: 49..=u16::MAX, binds: Compiler);
rule!(ONE_IN_CODE, "4.7.20/at-most-one-in-code", ClassFormatError,
    "A Code attribute has at most one table of visible type annotations and one of invisible.", versions: 52..=u16::MAX, binds: Either);
rule!(MODULE_ATTRIBUTE_IN_CLASS, "4.7.25/outside-module", ClassFormatError,
    "A class or interface has none of the three attributes that describe a module.", versions: 53..=u16::MAX, binds: Either);
rule!(
    LENGTH,
    "4.8/attribute-length",
    ClassFormatError,
    "A predefined attribute, other than annotations and StackMapTable, is exactly as long as its contents."
);

/// The structure whose attribute table is being checked.
#[derive(Clone, Copy)]
pub(super) struct Owner<'o> {
    pub location: Location,
    /// The field or method, also for the table of its `Code`.
    pub member: Option<&'o Member<'o>>,
    pub code: Option<&'o Code<'o>>,
}

impl Owner<'_> {
    pub fn of(location: Location) -> Self {
        Owner { location, member: None, code: None }
    }
}

/// The predefined attributes that a table has.
#[derive(Clone, Copy, Default)]
pub(super) struct Present(u32);

impl Present {
    /// Answers whether it was there already.
    fn add(&mut self, kind: Predefined) -> bool {
        let had = self.has(kind);
        self.0 |= 1 << kind as u32;
        had
    }

    pub fn has(self, kind: Predefined) -> bool {
        self.0 & 1 << kind as u32 != 0
    }
}

/// The rule that a second attribute of `kind` breaks, if any.
fn rule_against_repeats(kind: Predefined, location: Location) -> Option<&'static Rule> {
    use Predefined::*;
    Some(match kind {
        Synthetic | Deprecated | LineNumberTable | LocalVariableTable | LocalVariableTypeTable => return None,
        RuntimeVisibleTypeAnnotations | RuntimeInvisibleTypeAnnotations if location == Location::Code => ONE_IN_CODE,
        MethodParameters | SourceDebugExtension => AT_MOST_ONE_METADATA,
        _ if kind.holds_annotations() => AT_MOST_ONE_METADATA,
        _ => AT_MOST_ONE,
    })
}

impl<R: Referee> Checker<'_, R> {
    pub(super) fn attribute_table(&mut self, table: &Attributes, owner: Owner) -> Present {
        let (mut present, mut early) = (Present::default(), Present::default());
        for (name_index, info) in table.iter() {
            let Some(name) = self.utf8(NAME, "an attribute's name", name_index) else { continue };
            let known = &mut self.spellings[usize::from(name_index)].attribute;
            // Any other attribute is ignored (§4.7.1).
            let Some(kind) = *known.get_or_insert_with(|| Predefined::from_name(name)) else { continue };
            if kind.appears_in(owner.location) {
                if kind.since() <= self.major {
                    self.predefined(kind, info, owner, present.add(kind));
                } else {
                    self.too_early(kind, info, owner.location, early.add(kind));
                }
            }
        }
        present
    }

    fn too_early(&mut self, kind: Predefined, info: &[u8], location: Location, is_repeat: bool) {
        use Predefined::*;
        let is_sound = match kind {
            MethodParameters => !is_repeat && body::MethodParameters::from_bytes(info).is_some(),
            SourceDebugExtension => !is_repeat,
            RuntimeVisibleTypeAnnotations | RuntimeInvisibleTypeAnnotations => {
                !is_repeat || self.major < 49 || location == Location::Code
            }
            _ => true,
        };
        check!(self, EARLY_ATTRIBUTE, is_sound, "{} is repeated or has the wrong length", kind.name());
    }

    #[inline]
    fn predefined(&mut self, kind: Predefined, info: &[u8], owner: Owner, is_repeat: bool) -> Option<()> {
        use Predefined::*;
        let name = kind.name();
        if kind == ConstantValue && !owner.member?.access_flags.contains(AccessFlags::STATIC) {
            let held = !is_repeat && body::ConstantValue::from_bytes(info).is_some();
            check!(self, INSTANCE_CONSTANT_VALUE, held, "its ConstantValue is repeated or has the wrong length");
            return None;
        }
        if matches!(kind, Module | ModulePackages | ModuleMainClass)
            && !check!(self, MODULE_ATTRIBUTE_IN_CLASS, self.is_module, "a class has a {name} attribute")
        {
            return None;
        }
        if let Some(rule) = rule_against_repeats(kind, owner.location) {
            check!(self, rule, !is_repeat, "there is more than one {name} attribute");
        }
        let for_compilers = self.referee.checks_compiler_rules();
        // The structure that each check takes says which one is read here.
        macro_rules! with_body {
            ($check:ident($($argument:expr),*)) => {{
                let body = self.body(info)?;
                self.$check($($argument,)* body);
            }};
        }
        match kind {
            ConstantValue => with_body!(constant_value(owner.member?)),
            Code => with_body!(code(owner.member?)),
            // Verification reads it.
            StackMapTable => {}
            Exceptions => {
                let body::Exceptions { classes } = self.body(info)?;
                self.class_constants(EXCEPTIONS, "a declared exception", classes.iter());
            }
            InnerClasses => {
                let mut rest = info;
                let body = body::InnerClasses::read(&mut rest).or_else(|| self.body(info))?;
                check!(self, INNER_EXTRA_BYTES, rest.is_empty(), "{} byte(s) follow the entries of {name}", rest.len());
                self.inner_classes(body);
            }
            EnclosingMethod => with_body!(enclosing_method()),
            Synthetic => _ = self.body::<body::Synthetic>(info),
            Signature => {
                let body::Signature { signature_index } = self.body(info)?;
                let signature = self.utf8(SIGNATURE, "the signature", signature_index)?;
                self.referee.checks_optional_rules().then(|| self.signature(signature, owner.location));
            }
            SourceFile => {
                let body::SourceFile { sourcefile_index } = self.body(info)?;
                self.utf8(SOURCE_FILE, "the source file", sourcefile_index);
            }
            SourceDebugExtension if for_compilers => {
                check!(self, DEBUG_EXTENSION, modified_utf8::flaw(info).is_none(), "{name} is not modified UTF-8");
            }
            LineNumberTable => with_body!(line_numbers(owner.code?)),
            LocalVariableTable => with_body!(local_variables(owner.code?)),
            LocalVariableTypeTable => with_body!(local_variable_types(owner.code?)),
            Deprecated => _ = self.body::<body::Deprecated>(info),
            BootstrapMethods => with_body!(bootstrap_methods()),
            MethodParameters if for_compilers => with_body!(method_parameters(owner.member?)),
            MethodParameters => _ = self.body::<body::MethodParameters>(info),
            Module => with_body!(module()),
            ModulePackages => with_body!(module_packages()),
            ModuleMainClass => with_body!(module_main_class()),
            NestHost => with_body!(nest_host()),
            NestMembers => with_body!(nest_members()),
            Record => with_body!(record()),
            PermittedSubclasses => with_body!(permitted_subclasses()),
            _ if for_compilers && kind.holds_annotations() => self.annotations(kind, info, owner),
            _ => {}
        }
        Some(())
    }

    #[inline]
    fn body<'b, T: AttributeBody<'b>>(&mut self, info: &'b [u8]) -> Option<T> {
        let body = T::from_bytes(info);
        check!(
            self,
            LENGTH,
            body.is_some(),
            "the contents of {} do not fit its length of {}",
            T::KIND.name(),
            info.len()
        );
        body
    }

    pub(super) fn class_constants(&mut self, rule: &'static Rule, item: &str, indices: impl Iterator<Item = u16>) {
        for index in indices {
            self.class_constant(rule, item, index);
        }
    }
}
