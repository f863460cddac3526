//! §4.1, §4.7.25 to §4.7.27: the class file of a module.
//!
//! Such a file never yields a class, so a JVM may answer any fault in it with `NoClassDefFoundError` (§5.3.5).

use super::attribute_tables::Present;
use super::{Checker, first_repeat};
use crate::ch4_class_file::attributes::{Module, ModuleMainClass, ModulePackages, PackageGrant};
use crate::ch4_class_file::modified_utf8::to_str;
use crate::ch4_class_file::{AccessFlags as F, ConstantPool, Predefined};
use crate::{Referee, Rule, rule};

macro_rules! module_rule {
    ($name:ident, $id:literal, $statement:literal) => {
        rule!($name, $id, ClassFormatError | NoClassDefFoundError, $statement, versions: 53..=u16::MAX);
    };
}

rule!(VERSION, "4.1/module-version", ClassFormatError | NoClassDefFoundError,
    "ACC_MODULE is set only from version 53.", optional_in: 45..=52);
module_rule!(FLAGS, "4.1/module-flags", "A module has no flag but ACC_MODULE.");
module_rule!(THIS_CLASS, "4.1/module-name", "The this_class of a module is module-info.");
module_rule!(IS_EMPTY, "4.1/module-members", "A module has no superclass, interfaces, fields or methods.");
module_rule!(HAS_MODULE, "4.1/module-attribute", "A module has a Module attribute.");
module_rule!(
    ATTRIBUTES,
    "4.1/module-other-attributes",
    "A module's other predefined attributes are about modules, inner classes, source files or annotations."
);
module_rule!(INDICES, "4.7.25/indices", "Each index in Module refers to the kind of constant that its item calls for.");
module_rule!(LISTED_ONCE, "4.7.25/duplicate", "No list in Module names a module, package or class twice.");
module_rule!(BASE_REQUIRES_NOTHING, "4.7.25/base-requires", "java.base requires no module.");
module_rule!(
    REQUIRES_BASE,
    "4.7.25/requires-base",
    "Any other module requires java.base, not synthetically and, from version 54, not only in the static phase."
);
module_rule!(OPEN_HAS_NO_OPENS, "4.7.25/open-module", "An open module has no opens entries.");
module_rule!(PROVIDES_SOMETHING, "4.7.25/provides", "Each service that a module provides has an implementation.");
module_rule!(PACKAGES, "4.7.26/packages", "ModulePackages lists Package constants, each name once.");
module_rule!(MAIN_CLASS, "4.7.27/class", "ModuleMainClass refers to a Class constant.");

const JAVA_BASE: Option<&[u8]> = Some(b"java.base");

/// A kind of constant that holds a name: its name in Table 4.4-A, and its accessor.
type Named<'c> = (&'static str, fn(&'c ConstantPool<'c>, u16) -> Option<&'c [u8]>);

impl<'c, R: Referee> Checker<'c, R> {
    const MODULE: Named<'c> = ("Module", ConstantPool::module_name);
    const PACKAGE: Named<'c> = ("Package", ConstantPool::package_name);
    const CLASS: Named<'c> = ("Class", ConstantPool::class_name);

    /// In a file too old to declare a module, the flag is a fault or else means nothing.
    pub(super) fn declares_module(&mut self) -> bool {
        self.class.is_module()
            && check!(self, VERSION, self.major >= 53, "ACC_MODULE is set at version {}", self.class.version)
    }

    pub(super) fn module_header(&mut self) {
        let class = self.class;
        self.flags(FLAGS, class.access_flags, class.access_flags & F::OF_CLASS == F::MODULE);
        check!(self, THIS_CLASS, class.name() == Some(b"module-info"), "a module's this_class is not module-info");
        let is_empty = class.super_class == 0
            && class.interfaces.is_empty()
            && class.fields.is_empty()
            && class.methods.is_empty();
        check!(self, IS_EMPTY, is_empty, "a module has a supertype or a member");
    }

    pub(super) fn module_attributes(&mut self, present: Present) {
        use Predefined::*;
        check!(self, HAS_MODULE, present.has(Module), "there is no Module attribute");
        for &kind in Predefined::ALL.iter().filter(|&&kind| present.has(kind)) {
            let allowed = matches!(
                kind,
                Module | ModulePackages | ModuleMainClass | InnerClasses | SourceFile | SourceDebugExtension
            ) || matches!(kind, RuntimeVisibleAnnotations | RuntimeInvisibleAnnotations);
            check!(self, ATTRIBUTES, allowed, "a module has a {} attribute", kind.name());
        }
    }

    pub(super) fn module(&mut self, module: Module) {
        let pool = self.pool;
        let name =
            self.refers(INDICES, "the module's name", module.name_index, "Module", pool.module_name(module.name_index));
        let versions = module.requires.iter().map(|requires| requires.version_index).chain([module.version_index]);
        for index in versions.filter(|&index| index != 0) {
            self.utf8(INDICES, "a version", index);
        }

        self.module_list("requires", Self::MODULE, module.requires.iter().map(|requires| requires.module_index));
        if name == JAVA_BASE {
            check!(self, BASE_REQUIRES_NOTHING, module.requires.is_empty(), "java.base requires a module");
        } else {
            let barred = if self.major >= 54 { F::SYNTHETIC | F::STATIC_PHASE } else { F::SYNTHETIC };
            let held = module
                .requires
                .iter()
                .any(|entry| pool.module_name(entry.module_index) == JAVA_BASE && !entry.flags.intersects(barred));
            check!(self, REQUIRES_BASE, held, "the module has no plain dependence on java.base");
        }

        self.grants("exports", &module.exports);
        self.grants("opens", &module.opens);
        check!(
            self,
            OPEN_HAS_NO_OPENS,
            !module.flags.contains(F::OPEN) || module.opens.is_empty(),
            "an open module opens a package"
        );

        self.module_list("uses", Self::CLASS, module.uses.iter());
        self.module_list("provides", Self::CLASS, module.provides.iter().map(|provides| provides.service_index));
        for provides in &module.provides {
            check!(self, PROVIDES_SOMETHING, !provides.with.is_empty(), "a service has no implementation");
            self.module_list("provides with", Self::CLASS, provides.with.iter());
        }
    }

    fn grants(&mut self, list: &str, grants: &[PackageGrant]) {
        self.module_list(list, Self::PACKAGE, grants.iter().map(|grant| grant.package_index));
        grants.iter().for_each(|grant| self.module_list(list, Self::MODULE, grant.to.iter()));
    }

    fn module_list(&mut self, list: &str, kind: Named<'c>, indices: impl Iterator<Item = u16>) {
        self.distinct_names([INDICES, LISTED_ONCE], list, kind, indices);
    }

    fn distinct_names(
        &mut self,
        [refers, once]: [&'static Rule; 2],
        list: &str,
        (kind, name_at): Named<'c>,
        indices: impl Iterator<Item = u16>,
    ) {
        let item = format!("an entry of {list}");
        let names: Vec<_> =
            indices.filter_map(|index| self.refers(refers, &item, index, kind, name_at(self.pool, index))).collect();
        let repeat = first_repeat(names.into_iter());
        check!(self, once, repeat.is_none(), "{list} names {} twice", to_str(repeat.unwrap_or_default()));
    }

    pub(super) fn module_packages(&mut self, ModulePackages { packages }: ModulePackages) {
        self.distinct_names([PACKAGES, PACKAGES], "ModulePackages", Self::PACKAGE, packages.iter());
    }

    pub(super) fn module_main_class(&mut self, ModuleMainClass { main_class_index }: ModuleMainClass) {
        self.class_constant(MAIN_CLASS, "the main class", main_class_index);
    }
}
