//! `java.lang.ref`. The collector clears references and lists them; the library's own threads do the rest.

use crate::machine::threads::Awaited;
use crate::natives::prelude::*;

pub fn register(registry: &mut Registry) {
    for class in ["java/lang/ref/Reference", "java/lang/ref/PhantomReference"] {
        registry
            .class(class)
            .leaf("refersTo0", |vm: &mut Vm, this: Reference, object: Option<Reference>| {
                vm.field::<Reference>(this, vm.library.referent_offset).non_null() == object
            })
            .add("clear0", |vm: &mut Vm, this: Reference| {
                vm.set_field(this, vm.library.referent_offset, Reference::NULL)
            });
    }
    registry
        .class("java/lang/ref/Reference")
        .add("getAndClearReferencePendingList", |vm: &mut Vm| std::mem::take(&mut vm.collector.pending_references))
        .add("hasReferencePendingList", |vm: &mut Vm| !vm.collector.pending_references.is_null())
        .add("waitForReferencePendingList", |vm: &mut Vm| -> Completion {
            while vm.collector.pending_references.is_null() {
                vm.block(Awaited::PendingReferences, None)?;
            }
            Ok(())
        });
    registry
        .class("java/lang/ref/Finalizer")
        .add("isFinalizationEnabled", |vm: &mut Vm| vm.options.flags.runs_finalizers)
        .nothing_to_do("reportComplete");
}
