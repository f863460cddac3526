//! `Module`: the library tells the JVM of each run-time module (§5.3.6).

use refjvm_spec::ch5_linking::modules::{AnyModule, ModuleSet, RuntimeModule};
use refjvm_spec::ch5_linking::{Loader, Module};

use super::ILLEGAL_ARGUMENT;
use crate::machine::classes::ModuleData;
use crate::natives::prelude::*;

pub fn register(registry: &mut Registry) {
    registry
        .class("java/lang/Module")
        .add("defineModule0", define)
        .add("addReads0", |vm: &mut Vm, from: Reference, to: Option<Reference>| {
            let (from, to) = (module_of(vm, from), to.map(|to| module_of(vm, to)));
            if let AnyModule::Named(from) = from {
                vm.area[from].reads.all_unnamed |= to.is_none();
                vm.area[from].reads.listed.extend(to);
            }
        })
        .add("addExports0", |vm: &mut Vm, from: Reference, package: Reference, to: Reference| {
            let to = module_of(vm, to);
            export(vm, from, package, |exported_to| _ = exported_to.listed.insert(to))
        })
        .add("addExportsToAll0", |vm: &mut Vm, from: Reference, package: Reference| {
            export(vm, from, package, |exported_to| exported_to.all = true)
        })
        .add("addExportsToAllUnnamed0", |vm: &mut Vm, from: Reference, package: Reference| {
            export(vm, from, package, |exported_to| exported_to.all_unnamed = true)
        });
}

fn loader_of_module(vm: &mut Vm, object: Reference) -> Loader {
    vm.loader_of(vm.get::<Reference>(object, "loader").non_null())
}

fn module_of(vm: &mut Vm, object: Reference) -> AnyModule {
    match vm.hidden_word(object).checked_sub(1) {
        Some(module) => AnyModule::Named(Module(module as u32)),
        None => AnyModule::Unnamed(loader_of_module(vm, object)),
    }
}

fn define(
    vm: &mut Vm,
    object: Reference,
    is_open: bool,
    version: Option<Reference>,
    location: Option<Reference>,
    names: Option<Reference>,
) -> Completion {
    let (name, loader) = (vm.get_text(object, "name").unwrap_or_default(), loader_of_module(vm, object));
    let names: Vec<_> =
        names.iter().flat_map(|&names| vm.components(names)).map(|name| vm.internal_name(name)).collect();
    // Classes of java.base are loaded before it is defined. Any other package that exists is in some module already.
    let is_base = !vm.library.has_modules;
    if !is_base && name == "java.base" {
        return Err(vm.throw(ILLEGAL_ARGUMENT, "Class loader must be the boot class loader"));
    }
    let is_prohibited = |package: &&Vec<u8>| package.split(|&byte| byte == b'/').next() == Some(b"java");
    if loader != Loader::BOOTSTRAP
        && !vm.is_platform_loader(loader)
        && let Some(package) = names.iter().find(is_prohibited)
    {
        let package = refjvm_spec::ch4_class_file::names::dotted(package);
        return Err(
            vm.throw(ILLEGAL_ARGUMENT, format!("Module {name} tried to define prohibited package name: {package}"))
        );
    }
    let is_taken = |name: &&Vec<u8>| {
        let package = vm.area[loader].packages.get(&name[..]).copied();
        package.is_some_and(|package| {
            vm.area[package].module.is_some() || vm.area.classes.iter().any(|(_, class)| class.package == package)
        })
    };
    if let Some(taken) = names.iter().find(is_taken).filter(|_| !is_base) {
        let package = refjvm_spec::ch4_class_file::names::dotted(taken);
        let message =
            format!("Package {package} for module {name} is already in another module defined to the class loader");
        return Err(vm.throw("java/lang/IllegalStateException", message));
    }
    if vm.classes[loader].modules.keys().any(|&module| vm.area[module].name == name) {
        return Err(vm.throw("java/lang/IllegalStateException", format!("Module {name} is already defined")));
    }

    // java.base is the first, and every module reads it.
    let reads = ModuleSet { listed: [AnyModule::Named(Module(0))].into_iter().collect(), ..ModuleSet::default() };
    let module = Module(vm.area.modules.insert(RuntimeModule { name, loader, reads }) as u32);
    let [version, location] = [version, location].map(|text| text.map(|text| vm.text(text)));
    vm.classes[loader].modules.insert(module, ModuleData { object, version, location });
    vm.set_hidden_word(object, u64::from(module.0) + 1);
    for name in names {
        let package = vm.area.package(loader, &name);
        (vm.area[package].module, vm.area[package].exported_to.all) = (Some(module), is_open);
    }
    vm.library.has_modules = true;
    if is_base { vm.assign_modules_to_mirrors() } else { Ok(()) }
}

fn export(vm: &mut Vm, from: Reference, name: Reference, widen: impl FnOnce(&mut ModuleSet)) -> Completion {
    let AnyModule::Named(module) = module_of(vm, from) else { return Ok(()) };
    let package = vm.area[vm.area[module].loader].packages.get(&vm.internal_name(name)[..]).copied();
    let Some(package) = package.filter(|&package| vm.area[package].module == Some(module)) else {
        return Err(vm.throw(
            ILLEGAL_ARGUMENT,
            format!("Package {} not found in module {}", vm.text(name), vm.area[module].name),
        ));
    };
    widen(&mut vm.area[package].exported_to);
    Ok(())
}
