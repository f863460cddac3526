//! `ClassLoader` and `BootLoader`.

use std::sync::Arc;

use refjvm_spec::ErrorClass;
use refjvm_spec::ch2_structure::Boolean;
use refjvm_spec::ch4_class_file::{ClassFile, names};
use refjvm_spec::ch5_linking::constant_pool::{Resolved, Site};
use refjvm_spec::ch5_linking::initialization::initialize;
use refjvm_spec::ch5_linking::{Class, Linker, Loader, Package, access, derivation, linking, loading};

use super::class_in;
use crate::machine::Representation;
use crate::natives::prelude::*;

/// The flags of `defineClass0`.
const NESTMATE: i32 = 1;
const HIDDEN: i32 = 2;
const STRONG: i32 = 4;

type Nullable = Option<Reference>;

pub fn register(registry: &mut Registry) {
    registry
        .class("java/lang/ClassLoader")
        .nothing_to_do("registerNatives")
        .add("defineClass0", define_for_lookup)
        .add(
            "defineClass1",
            |vm: &mut Vm,
             loader: Nullable,
             name: Nullable,
             array: Reference,
             offset: i32,
             length: i32,
             domain: Nullable,
             _source: Nullable| {
                let bytes = part_of(vm, array, offset, length)?;
                define(vm, loader, name, bytes, domain).and_then(|class| vm.mirror(class))
            },
        )
        .add(
            "defineClass2",
            |vm: &mut Vm,
             loader: Nullable,
             name: Nullable,
             buffer: Reference,
             offset: i32,
             length: i32,
             domain: Nullable,
             _source: Nullable| {
                let bytes = vm
                    .native_memory
                    .get(vm.get::<i64>(buffer, "address") + i64::from(offset), length as usize)
                    .map(<[u8]>::to_vec);
                let bytes = bytes.ok_or_else(|| vm.throw_bare("java/lang/IndexOutOfBoundsException"))?;
                define(vm, loader, name, bytes, domain).and_then(|class| vm.mirror(class))
            },
        )
        .add("findBootstrapClass", |vm: &mut Vm, name: Nullable| {
            let Some(name) = name else { return Ok(None) };
            let name = vm.internal_name(name);
            vm.trace_delegation(Loader::BOOTSTRAP, &name);
            let class = if names::is_binary_name(&name) { loading::load_with_bootstrap(vm, &name)? } else { None };
            class.map(|class| vm.mirror(class)).transpose()
        })
        .add("findLoadedClass0", |vm: &mut Vm, this: Reference, name: Nullable| {
            let Some(name) = name else { return Ok(None) };
            let (loader, name) = (vm.loader_of(Some(this)), vm.internal_name(name));
            vm.trace_delegation(loader, &name);
            let class = vm
                .area
                .recorded(loader, &name)
                .map_or_else(|| vm.load_from_memory(loader, &name), |class| Ok(Some(class)))?;
            class.map(|class| vm.mirror(class)).transpose()
        })
        .add("retrieveDirectives", assertion_directives);
    registry.class("jdk/internal/misc/Unsafe").add(
        "defineClass0",
        |vm: &mut Vm,
         _: Reference,
         name: Nullable,
         array: Reference,
         offset: i32,
         length: i32,
         loader: Nullable,
         domain: Nullable| {
            let bytes = part_of(vm, array, offset, length)?;
            define(vm, loader, name, bytes, domain).and_then(|class| vm.mirror(class))
        },
    );
    registry
        .class("jdk/internal/loader/BootLoader")
        .add("setBootLoaderUnnamedModule0", |vm: &mut Vm, module: Reference| {
            vm.library.bootstrap_unnamed_module = module
        })
        .add("getSystemPackageNames", |vm: &mut Vm| {
            let located = used_bootstrap_packages(vm).filter(|&package| location_of(vm, package).is_some());
            let names = located.map(|package| String::from_utf8_lossy(&vm.area[package].name).into_owned());
            vm.string_array(names.collect::<std::collections::BTreeSet<_>>())
        })
        .add("getSystemPackageLocation", |vm: &mut Vm, name: Reference| {
            let name = vm.internal_name(name);
            let package = used_bootstrap_packages(vm).find(|&package| *vm.area[package].name == name);
            let location = package.and_then(|package| location_of(vm, package));
            location.map(|location| vm.string(&location)).transpose()
        });
}

/// The package of each class that the bootstrap loader has read from the image. Those of proxies come from nowhere.
fn used_bootstrap_packages(vm: &Vm) -> impl Iterator<Item = Package> {
    let has_location = |module| vm.classes[Loader::BOOTSTRAP].modules[&module].location.is_some();
    let packages = vm.area[Loader::BOOTSTRAP].initiated.values().map(|&class| vm.area[class].package);
    packages.filter(move |&package| vm.area[package].module.is_some_and(has_location))
}

/// Where the module of a package of the bootstrap loader's is. One that was made for proxies is nowhere.
fn location_of(vm: &Vm, package: Package) -> Option<String> {
    vm.classes[Loader::BOOTSTRAP].modules[&vm.area[package].module?].location.clone()
}

fn part_of(vm: &mut Vm, array: Reference, offset: i32, length: i32) -> Completion<Vec<u8>> {
    let part = vm.array_bytes(array).get(offset as usize..).and_then(|rest| rest.get(..length as usize));
    part.map(<[u8]>::to_vec).ok_or_else(|| vm.throw_bare(ErrorClass::ArrayIndexOutOfBoundsException.internal_name()))
}

/// §5.3.5 on behalf of `defineClass`. With no name given, the class file's own is taken.
fn define(vm: &mut Vm, loader: Nullable, name: Nullable, bytes: Vec<u8>, domain: Nullable) -> Completion<Class> {
    let own_name = || ClassFile::read(&bytes).ok().and_then(|file| file.name().map(<[u8]>::to_vec)).unwrap_or_default();
    let (name, loader) = (name.map_or_else(own_name, |name| vm.internal_name(name)), vm.loader_of(loader));
    check_package(vm, loader, &name)?;
    let class = derivation::derive(vm, loader, &name, Representation::Offered(Box::new(bytes), loader))?;
    set_protection_domain(vm, class, domain)?;
    // A JVM may link a class that the program defines of its own accord at once.
    if vm.stack.loads == 0 {
        refjvm_spec::ch5_linking::eagerness::at_use(vm, class)?;
    }
    Ok(class)
}

/// `ClassLoader` refuses these names only if it is told the name.
fn check_package(vm: &mut Vm, loader: Loader, name: &[u8]) -> Completion {
    if name.starts_with(b"java/") && loader != Loader::BOOTSTRAP && !vm.is_platform_loader(loader) {
        let package = names::dotted(names::package_of(name));
        return Err(vm.throw("java/lang/SecurityException", format!("Prohibited package name: {package}")));
    }
    Ok(())
}

fn set_protection_domain(vm: &mut Vm, class: Class, domain: Nullable) -> Completion {
    vm.classes[class].protection_domain = domain.unwrap_or_default();
    let mirror = vm.mirror(class)?;
    if vm.release() >= 25 {
        vm.set(mirror, "protectionDomain", domain.unwrap_or_default());
    }
    Ok(())
}

#[expect(clippy::too_many_arguments, reason = "the native method's own")]
fn define_for_lookup(
    vm: &mut Vm,
    loader: Nullable,
    lookup: Reference,
    name: Nullable,
    array: Reference,
    offset: i32,
    length: i32,
    domain: Nullable,
    initializes: bool,
    flags: i32,
    class_data: Nullable,
) -> Completion<Reference> {
    let (bytes, lookup) = (part_of(vm, array, offset, length)?, class_in(vm, lookup)?);
    let class = if flags & HIDDEN == 0 {
        define(vm, loader, name, bytes, domain)?
    } else {
        let host = (flags & NESTMATE != 0).then(|| access::nest_host(vm, lookup)).transpose()?;
        let class = define_hidden(vm, loader, name, bytes, host)?;
        set_protection_domain(vm, class, domain)?;
        if flags & STRONG != 0 {
            vm.classes[vm.area[class].loader].strong_hidden_classes.push(class);
        }
        class
    };
    let mirror = vm.mirror(class)?;
    vm.set(mirror, "classData", class_data.unwrap_or_default());
    if initializes { initialize(vm, class) } else { linking::link(vm, class) }.map(|()| mirror)
}

/// `Lookup.defineHiddenClass`: a derivation of which no loader is told.
fn define_hidden(
    vm: &mut Vm,
    loader: Nullable,
    name: Nullable,
    bytes: Vec<u8>,
    host: Option<Class>,
) -> Completion<Class> {
    let loader = vm.loader_of(loader);
    let parsed = vm.parse(match loader {
        Loader::BOOTSTRAP => Representation::Trusted(Box::new(bytes)),
        _ => Representation::Offered(Box::new(bytes), loader),
    })?;
    let (this_class, own_name): (_, Arc<[u8]>) =
        (parsed.file().this_class, parsed.file().name().unwrap_or_default().into());
    check_package(vm, loader, &own_name)?;
    let mut derived = derivation::derive_parsed(vm, loader, own_name, parsed)?;
    // The JDK defines some class files under other names, in the packages of those names.
    if let Some(name) = name {
        derived.name = vm.internal_name(name).into();
        derived.package = vm.area.package(loader, names::package_of(&derived.name));
    }
    let class = derivation::create(vm, derived);
    vm.library.hidden_classes_defined += 1;
    vm.classes[class].hidden_number = Some(vm.library.hidden_classes_defined << 10);
    vm.area[class].nest_host = Some(host.unwrap_or(class));
    vm.area[class].constant_pool.insert(Site::Entry(this_class), Resolved::Class(class));
    // Nothing else keeps it from being unloaded.
    vm.stack.pinned_class = Some(class);
    let mirror = vm.mirror(class);
    vm.stack.pinned_class = None;
    mirror.map(|_| class)
}

fn assertion_directives(vm: &mut Vm) -> Completion<Reference> {
    let directives = vm.construct("java/lang/AssertionStatusDirectives", "()V", &[])?;
    let named = vm.options.assertions.named.clone();
    for (names_field, flags_field, are_packages) in
        [("classes", "classEnabled", false), ("packages", "packageEnabled", true)]
    {
        let chosen = || named.iter().filter(|(name, _)| name.ends_with("...") == are_packages);
        let names = vm.string_array(chosen().map(|(name, _)| name.trim_end_matches("...")))?;
        let flags = vm.primitive_array(&chosen().map(|&(_, enabled)| Boolean(enabled.into())).collect::<Vec<_>>())?;
        vm.set(directives, names_field, names);
        vm.set(directives, flags_field, flags);
    }
    vm.set_flag(directives, "deflt", vm.options.assertions.user);
    Ok(directives)
}
