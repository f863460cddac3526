//! §5.3.6: run-time modules. The class library defines them; access control reads them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Loader, MethodArea, Module, Package};

/// A named module, or the unnamed module of a loader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AnyModule {
    Named(Module),
    Unnamed(Loader),
}

/// The modules that a module reads, or that a package is exported to.
#[derive(Clone, Default)]
pub struct ModuleSet {
    pub all: bool,
    pub all_unnamed: bool,
    pub listed: FxHashSet<AnyModule>,
}

impl ModuleSet {
    fn contains(&self, module: AnyModule) -> bool {
        self.all || self.all_unnamed && matches!(module, AnyModule::Unnamed(_)) || self.listed.contains(&module)
    }
}

#[derive(Clone)]
pub struct RuntimeModule {
    pub name: String,
    pub loader: Loader,
    pub reads: ModuleSet,
}

#[derive(Clone)]
pub struct RuntimePackage {
    /// In internal form.
    pub name: Arc<[u8]>,
    pub loader: Loader,
    /// The named module that the package is associated with.
    pub module: Option<Module>,
    pub exported_to: ModuleSet,
}

impl RuntimePackage {
    pub(super) fn new(name: Arc<[u8]>, loader: Loader) -> RuntimePackage {
        RuntimePackage { name, loader, module: None, exported_to: ModuleSet::default() }
    }

    pub fn any_module(&self) -> AnyModule {
        self.module.map_or(AnyModule::Unnamed(self.loader), AnyModule::Named)
    }
}

pub fn same_module(area: &MethodArea, one: Package, other: Package) -> bool {
    area[one].any_module() == area[other].any_module()
}

/// An unnamed module reads every module.
pub fn reads(area: &MethodArea, reader: AnyModule, read: AnyModule) -> bool {
    match reader {
        AnyModule::Named(module) => area[module].reads.contains(read),
        AnyModule::Unnamed(_) => true,
    }
}

/// An unnamed module exports each of its packages to every module.
pub fn is_exported(area: &MethodArea, package: Package, to: AnyModule) -> bool {
    area[package].module.is_none() || area[package].exported_to.contains(to)
}
