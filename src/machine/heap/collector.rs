//! A precise marking collector. Whatever it does not mark is free, so its cost follows the live data.

use refjvm_spec::ch2_structure::Reference;
use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch5_linking::constant_pool::Resolved;
use refjvm_spec::ch5_linking::initialization::Initialization;
use refjvm_spec::ch5_linking::linking::Linkage;
use refjvm_spec::ch5_linking::{Class, Component, Loader};

use super::{ARRAY_BASE, ARRAY_LENGTH, LINE, WORD, address_of};
use crate::machine::Vm;
use crate::machine::classes::{Role, Strength};
use crate::machine::threads::Awaited;

/// What becomes of softly reachable objects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Soft {
    Keep,
    Clear,
}

#[derive(Clone, Default)]
pub struct Collector {
    /// How many collections there have been. A class or loader is marked if it bears this number.
    pub count: u32,
    /// Cleared `java.lang.ref.Reference`s for the class library to enqueue, linked through `discovered`.
    pub pending_references: Reference,
    /// While an `OutOfMemoryError` is being made, the limit is not applied.
    pub is_reporting_shortage: bool,
    /// For the management beans: the time spent, the classes unloaded, and the most bytes that a collection has met.
    pub time: std::time::Duration,
    pub unloaded_classes: usize,
    pub peak_usage: usize,
    /// The bytes that survived the last collection.
    pub retained_size: usize,
    pub last_ended: std::time::Duration,
}

/// What has been reached and not yet looked into.
#[derive(Default)]
struct Marking {
    objects: Vec<Reference>,
    classes: Vec<Class>,
    loaders: Vec<Loader>,
    /// Reference objects whose referents are still to be judged, by [`Strength`].
    discovered: [Vec<Reference>; 4],
    keeps_soft: bool,
    enqueued_count: usize,
}

pub struct CollectionResult {
    /// The bytes that survived, without those that were retained only to be finalized.
    pub live_size: usize,
    /// How many references were added to [`Collector::pending_references`].
    pub enqueued_count: usize,
}

impl Vm {
    pub fn collect(&mut self, soft: Soft) -> CollectionResult {
        let (started, classes) = (self.host.elapsed(), self.area.classes.len());
        self.collector.peak_usage = self.collector.peak_usage.max(self.heap.used);
        self.collector.count += 1;
        self.heap.begin_collection();
        let mut marking = Marking { keeps_soft: soft == Soft::Keep, ..Marking::default() };
        self.reach_roots(&mut marking);
        self.trace(&mut marking);
        let live_size = self.heap.used;
        self.process_references(&mut marking);

        let heap = &self.heap;
        self.library.interned.retain(|&mut string| heap.is_marked(string));
        self.library.tagged_objects.retain(|&object| heap.is_marked(object));
        self.natives.forget_unmarked(heap);
        self.collector.retained_size = heap.used;
        self.sweep_monitors();
        self.unload_unmarked();
        self.heap.end_collection(live_size);
        self.collector.unloaded_classes += classes - self.area.classes.len();
        self.collector.last_ended = self.host.elapsed();
        self.collector.time += self.collector.last_ended - started;
        CollectionResult { live_size, enqueued_count: marking.enqueued_count }
    }

    /// Runs a collection, and returns the surviving instances of `class` and its subclasses, pinned.
    pub fn find_instances(&mut self, class: Class) -> Vec<Reference> {
        self.collect(Soft::Keep);
        // A mark that lies inside an object names no other object, so the walk skips each object's extent.
        let (mut word_index, mut instances) = (LINE / WORD, Vec::new());
        while word_index < self.heap.lines.len() * (LINE / WORD) {
            let object = Reference(word_index as u32);
            if !self.heap.is_marked(object) {
                word_index += 1;
                continue;
            }
            if self.area.extends(self.class_of(object), class) {
                instances.push(self.pin(object));
            }
            word_index += self.size_of(object).div_ceil(WORD);
        }
        instances
    }

    fn reach_roots(&mut self, marking: &mut Marking) {
        let mut roots = vec![self.collector.pending_references];
        self.library.roots(&mut roots);
        self.threads.roots(&mut roots);
        for stack in self.threads.stacks().chain([&self.stack]) {
            stack.roots(&self.area, &mut roots, &mut marking.classes);
        }
        marking.loaders.push(Loader::BOOTSTRAP);
        marking.classes.extend(self.area.primitive_arrays.iter().flatten());
        roots.into_iter().for_each(|root| self.reach(marking, root));
    }

    fn reach(&mut self, marking: &mut Marking, object: Reference) {
        self.heap.reach(object, &mut marking.objects);
    }

    fn trace(&mut self, marking: &mut Marking) {
        loop {
            if let Some(object) = self.trace_ordinary_objects(&mut marking.objects) {
                self.trace_special(marking, object);
            } else if let Some(class) = marking.classes.pop() {
                self.trace_class(marking, class);
            } else if let Some(loader) = marking.loaders.pop() {
                self.trace_loader(marking, loader);
            } else {
                return;
            }
        }
    }

    /// Follows the fields and components of the pending objects, up to one that needs more than that.
    fn trace_ordinary_objects(&mut self, pending: &mut Vec<Reference>) -> Option<Reference> {
        let (heap, classes, mark) = (&mut self.heap, &self.classes, self.collector.count);
        loop {
            let object = pending.pop()?;
            let address = address_of(object);
            let data = &classes[Class(heap.read::<i32>(address) as u32)];
            if data.instance_size == 0 {
                let size = data.array_size(heap.read(address + ARRAY_LENGTH));
                heap.mark_extent(object, size);
                // Any padding is null.
                let components = if data.role == Role::ReferenceArray { ARRAY_BASE..size } else { 0..0 };
                components.step_by(size_of::<Reference>()).for_each(|at| heap.reach(heap.read(address + at), pending));
            } else {
                heap.mark_extent(object, data.instance_size as usize);
                // The last pushed is traced next, and what was made first tends to lie next in memory.
                data.reference_offsets
                    .iter()
                    .rev()
                    .for_each(|&at| heap.reach(heap.read(address + at as usize), pending));
            }
            if data.marked != mark || !matches!(data.role, Role::Plain | Role::ReferenceArray) {
                return Some(object);
            }
        }
    }

    fn trace_special(&mut self, marking: &mut Marking, object: Reference) {
        let class = self.class_of(object);
        self.trace_class(marking, class);
        match self.classes[class].role {
            Role::Plain | Role::ReferenceArray => {}
            Role::Mirror => marking.classes.extend(self.class_of_mirror(object)),
            Role::Loader => marking.loaders.extend(self.known_loader(object)),
            Role::ResolvedMethod => marking.classes.push(self.resolved_method(object).class),
            Role::Continuation => {
                let mut roots = Vec::new();
                if let Some(frozen) = self.natives.frozen_stack(object) {
                    frozen.roots(&self.area, &mut roots, &mut marking.classes);
                }
                roots.into_iter().for_each(|root| self.reach(marking, root));
            }
            Role::Reference(strength) => {
                // A final reference that has been handed to the library keeps its referent for the finalizer.
                let is_strong = match strength {
                    Strength::Soft => marking.keeps_soft,
                    Strength::Final => !self.get::<Reference>(object, "next").is_null(),
                    Strength::Weak | Strength::Phantom => false,
                };
                let referent = self.field(object, self.library.referent_offset);
                if is_strong {
                    self.reach(marking, referent);
                } else if !self.heap.is_marked(referent) {
                    marking.discovered[strength as usize].push(object);
                }
            }
        }
    }

    fn trace_class(&mut self, marking: &mut Marking, class: Class) {
        let (record, data) = (&self.area[class], &mut self.classes[class]);
        if std::mem::replace(&mut data.marked, self.collector.count) == self.collector.count {
            return;
        }
        let mut roots = vec![data.mirror, data.protection_domain, data.signers, data.statics[0], data.statics[1]];
        marking.loaders.push(record.loader);
        marking.classes.extend(record.interfaces.iter().chain(&record.superclass));
        marking.classes.extend(record.array_class.into_iter().chain(record.nest_host));
        if let Some(Component::Class(component)) = record.component {
            marking.classes.push(component);
        }
        if let Linkage::Failed(error) = record.linkage {
            roots.push(error);
        }
        if let Initialization::Erroneous(error) = record.initialization {
            roots.push(error);
        }
        for resolved in record.constant_pool.values() {
            match *resolved {
                // The class's loader has recorded every class that it names, and so keeps it.
                Resolved::Class(_) | Resolved::Field(_) | Resolved::Method(_) => {}
                Resolved::Value(value) => roots.extend(value.get::<Reference>()),
                Resolved::Invoker(invoker) => {
                    marking.classes.push(invoker.method.class);
                    roots.push(invoker.appendix);
                }
                Resolved::Failed(error) => roots.push(error),
            }
        }
        roots.into_iter().for_each(|root| self.reach(marking, root));
    }

    fn trace_loader(&mut self, marking: &mut Marking, loader: Loader) {
        let data = &mut self.classes[loader];
        if std::mem::replace(&mut data.marked, self.collector.count) != self.collector.count {
            marking.classes.extend(self.area[loader].initiated.values().chain(&data.strong_hidden_classes));
            let roots: Vec<_> = data.modules.values().map(|module| module.object).chain([data.object]).collect();
            roots.into_iter().for_each(|root| self.reach(marking, root));
        }
    }

    /// Clears references from the strongest kind to the weakest, as `java.lang.ref` specifies.
    fn process_references(&mut self, marking: &mut Marking) {
        let referent_offset = self.library.referent_offset;
        while let Some(strength) = marking.discovered.iter().position(|references| !references.is_empty()) {
            let mut references = std::mem::take(&mut marking.discovered[strength]);
            references.retain(|&reference| !self.heap.is_marked(self.field(reference, referent_offset)));
            marking.enqueued_count += references.len();
            for reference in references {
                if strength == Strength::Final as usize {
                    self.reach(marking, self.field(reference, referent_offset));
                    self.set(reference, "next", reference);
                } else {
                    self.set_field(reference, referent_offset, Reference::NULL);
                }
                let rest = std::mem::replace(&mut self.collector.pending_references, reference);
                self.set(reference, "discovered", rest);
            }
            self.trace(marking);
        }
        if !self.collector.pending_references.is_null() {
            self.threads.wake_all(Awaited::PendingReferences);
        }
    }
}
