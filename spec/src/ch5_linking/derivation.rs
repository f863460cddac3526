//! §5.3.5: deriving a class from a class file.

use std::sync::{Arc, OnceLock};

use super::access::{self, Accessor};
use super::constant_pool::RuntimeConstantPool;
use super::events::{Event, Need};
use super::initialization::Initialization;
use super::lineage::Lineage;
use super::linking::Linkage;
use super::{Class, Linker, Loader, ParsedClass, RuntimeClass};
use super::{constraints, eagerness, final_methods, loading, modules};
use crate::ch2_structure::{Completion, Detail};
use crate::ch4_class_file::attributes::PermittedSubclasses;
use crate::ch4_class_file::{AccessFlags, ClassFile, names};
use crate::{Gap, rule};

rule!(
    NOT_ALREADY_LOADED,
    "5.3.5/duplicate",
    LinkageError,
    "A loader does not derive a class by a name for which it is already an initiating loader."
);
rule!(
    NOT_CIRCULAR,
    "5.3.5/circular",
    ClassCircularityError,
    "Deriving a class does not need the same loader to derive that class, as when it is its own supertype."
);
rule!(
    HAS_THE_NAME,
    "5.3.5/wrong-name",
    NoClassDefFoundError,
    "The class file is a class or interface of the name asked for, and not a module."
);
rule!(
    SUPERCLASS_IS_CLASS,
    "5.3.5/superclass-is-interface",
    IncompatibleClassChangeError,
    "The direct superclass is not an interface."
);
rule!(
    SUPERCLASS_IS_NOT_FINAL,
    "5.3.5/superclass-is-final",
    IncompatibleClassChangeError,
    "The direct superclass is not final."
);
rule!(
    SEALED_IN_SAME_MODULE,
    "5.3.5/sealed-other-module",
    IncompatibleClassChangeError,
    "A sealed direct supertype is in the same run-time module."
);
rule!(
    SEALED_IN_SAME_PACKAGE,
    "5.3.5/sealed-other-package",
    IncompatibleClassChangeError,
    "A sealed direct supertype of a class that is not public is in the same run-time package."
);
rule!(
    SEALED_PERMITS,
    "5.3.5/sealed-not-permitted",
    IncompatibleClassChangeError,
    "A sealed direct supertype lists the class among its permitted subclasses."
);
rule!(
    FINAL_IS_NOT_OVERRIDDEN,
    "5.3.5/overrides-final",
    IncompatibleClassChangeError,
    "No instance method of a class can override a final method of a superclass."
);
rule!(INTERFACE_DECLARES_NO_FINAL, "5.3.5/interface-overrides-final", IncompatibleClassChangeError,
    "No instance method of an interface can override a final method of Object.", binds: Nobody);
rule!(
    SUPERINTERFACE_IS_INTERFACE,
    "5.3.5/superinterface-is-class",
    IncompatibleClassChangeError,
    "Each direct superinterface is an interface."
);

/// Derives the class called `name` at the request of `loader`, and creates it.
pub fn derive<L: Linker>(vm: &mut L, loader: Loader, name: &[u8], from: L::Representation) -> Completion<Class> {
    // 1. The request must be permitted.
    await_other_request(vm, loader, name)?;
    let is_new = vm.area().recorded(loader, name).is_none();
    vm.require(NOT_ALREADY_LOADED, is_new, Detail::Loaders { name, first: loader, second: loader })?;
    vm.require(NOT_CIRCULAR, !vm.area()[loader].deriving.contains_key(name), Detail::Name(name))?;

    let (name, thread): (Arc<[u8]>, _) = (name.into(), vm.current_thread());
    vm.area_mut()[loader].deriving.insert(name.clone(), thread);
    let derived = vm.parse(from).and_then(|parsed| derive_parsed(vm, loader, name.clone(), parsed));
    vm.area_mut()[loader].deriving.remove(&name);
    let derived = derived?;

    constraints::check_record(vm, loader, &name, None)?;
    let class = create(vm, derived);
    vm.area_mut()[loader].initiated.insert(name, class);
    Ok(class)
}

/// Requests by one loader for one name are processed one at a time.
pub(super) fn await_other_request(vm: &mut impl Linker, loader: Loader, name: &[u8]) -> Completion {
    while vm.area()[loader].deriving.get(name).is_some_and(|&thread| thread != vm.current_thread()) {
        if loader != Loader::BOOTSTRAP
            && vm.area()[loader].deriving.values().any(|&thread| thread == vm.current_thread())
        {
            vm.observe_gap(Gap::ConcurrentDerivation);
        }
        vm.await_derivation()?;
    }
    Ok(())
}

/// Puts a derived class in the method area. No loader knows it by name unless that is recorded too.
pub fn create(vm: &mut impl Linker, derived: RuntimeClass) -> Class {
    let class = Class(vm.area_mut().classes.insert(derived) as u32);
    vm.created(class);
    vm.trace(Event::Created(class));
    class
}

/// The rest of step 2, and steps 3 and 4.
pub fn derive_parsed(
    vm: &mut impl Linker,
    loader: Loader,
    name: Arc<[u8]>,
    parsed: Arc<ParsedClass>,
) -> Completion<RuntimeClass> {
    let file = parsed.file();
    let found = file.name().unwrap_or_default();
    vm.require(HAS_THE_NAME, *found == *name && !file.is_module(), Detail::WrongName { expected: &name, found })?;
    let c = Accessor { name: &name, package: vm.area_mut().package(loader, names::package_of(&name)) };

    // 3. The direct superclass.
    let superclass = file.superclass_name().map(|superclass| {
        resolve_supertype(vm, c, superclass, |vm, superclass| {
            let (flags, detail) = (vm.area()[superclass].flags, Detail::Supertype(&name, superclass));
            vm.require(SUPERCLASS_IS_CLASS, !flags.contains(AccessFlags::INTERFACE), detail)?;
            vm.require(SUPERCLASS_IS_NOT_FINAL, !flags.contains(AccessFlags::FINAL), detail)?;
            check_sealed(vm, c, file, superclass)?;
            let overridden = final_methods::overridden(vm.area(), file, c.package, superclass);
            let detail = overridden.map_or(Detail::None, |method| Detail::Overridden(&name, method));
            let rule = if file.is_interface() { INTERFACE_DECLARES_NO_FINAL } else { FINAL_IS_NOT_OVERRIDDEN };
            vm.require_in(file.version, rule, overridden.is_none(), detail)
        })
    });
    let superclass = superclass.transpose()?;

    // 4. The direct superinterfaces.
    let interfaces = eagerness::in_any_order(vm, file.interface_names(), |vm, interface| {
        resolve_supertype(vm, c, interface, |vm, interface| {
            let is_interface = vm.area()[interface].is_interface();
            vm.require(SUPERINTERFACE_IS_INTERFACE, is_interface, Detail::Supertype(&name, interface))?;
            check_sealed(vm, c, file, interface)
        })
    })?;

    Ok(RuntimeClass {
        package: c.package,
        name,
        loader,
        flags: file.access_flags,
        superclass,
        interfaces,
        parsed,
        component: None,
        array_class: None,
        nest_host: None,
        final_methods: OnceLock::new(),
        lineage: superclass.map_or_default(|superclass| Lineage::below(vm.area(), superclass)),
        constant_pool: RuntimeConstantPool::default(),
        linkage: Linkage::Unverified,
        linked_early: Default::default(),
        initialization: Initialization::NotStarted,
    })
}

/// §5.4.3.1, from a class that does not exist yet, and the `further` checks that derivation makes in addition.
fn resolve_supertype<L: Linker>(
    vm: &mut L,
    c: Accessor,
    name: &[u8],
    further: impl Fn(&mut L, Class) -> Completion,
) -> Completion<Class> {
    let loader = vm.area()[c.package].loader;
    vm.trace(Event::Needed { name, why: Need::Supertype(c.name) });
    let supertype = loading::load(vm, loader, name)?;
    let check = |vm: &mut L, is_access| match is_access {
        true if vm.is_reflection_loader(loader) => Ok(()),
        true => access::check_class(vm, c, supertype),
        false => further(vm, supertype),
    };
    eagerness::in_any_order(vm, [true, false], check).map(|_| supertype)
}

fn check_sealed(vm: &mut impl Linker, c: Accessor, file: &ClassFile, supertype: Class) -> Completion {
    let (parsed, package) = (vm.area()[supertype].parsed.clone(), vm.area()[supertype].package);
    let Some(PermittedSubclasses { .. }) = parsed.file().attribute() else { return Ok(()) };
    let detail = Detail::Supertype(c.name, supertype);
    vm.require(SEALED_IN_SAME_MODULE, modules::same_module(vm.area(), c.package, package), detail)?;
    let is_public = file.access_flags.contains(AccessFlags::PUBLIC);
    vm.require(SEALED_IN_SAME_PACKAGE, is_public || c.package == package, detail)?;
    vm.require(SEALED_PERMITS, parsed.get_index().lists_permitted_subclass(c.name), detail)
}
