//! Removing the classes and loaders that a collection did not reach (JLS §12.7).

use refjvm_spec::ch5_linking::modules::{AnyModule, ModuleSet};
use refjvm_spec::ch5_linking::{Class, Loader};

use crate::machine::Vm;

impl Vm {
    pub(super) fn unload_unmarked(&mut self) {
        if self.traces(crate::trace::Kind::Unload) {
            self.trace_unloading();
        }
        let (area, classes, mark) = (&mut self.area, &mut self.classes, self.collector.count);
        let before = (area.classes.len(), area.loaders.len());
        area.classes.retain(|key, _| {
            let class = Class(key as u32);
            let is_live = classes[class].marked == mark;
            if !is_live {
                classes[class] = Default::default();
            }
            is_live
        });
        area.loaders.retain(|key, _| {
            let loader = Loader(key as u32);
            let is_live = classes[loader].marked == mark;
            if !is_live {
                classes[loader] = Default::default();
            }
            is_live
        });
        if area.classes.len() < before.0 {
            // Their numbers will name other classes.
            self.answers.forget(&area.classes);
            self.library.field_offsets.get_mut().clear();
        }
        if area.loaders.len() == before.1 {
            return;
        }

        let is_live = |loader: Loader| area.loaders.contains(loader.0 as usize);
        area.constraints.retain_loaders(is_live);
        area.packages.retain(|_, package| is_live(package.loader));
        area.modules.retain(|_, module| is_live(module.loader));
        let live_modules: rustc_hash::FxHashSet<_> = area.modules.iter().map(|(key, _)| key as u32).collect();
        let prune = |set: &mut ModuleSet| {
            set.listed.retain(|&module| match module {
                AnyModule::Named(module) => live_modules.contains(&module.0),
                AnyModule::Unnamed(loader) => is_live(loader),
            });
        };
        area.packages.iter_mut().for_each(|(_, package)| prune(&mut package.exported_to));
        area.modules.iter_mut().for_each(|(_, module)| prune(&mut module.reads));
    }
}
