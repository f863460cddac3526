//! Identity hashes, and the orders that depend on them or that the API leaves open.
//!
//! A hash table that only looks its keys up hides their hashes. Such a table is tagged, and the hashes reach the case
//! when it iterates over the table.

use refjvm_spec::ch2_structure::Reference;
use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch4_class_file::names;

use super::LibraryMonitor;
use super::frames::{FrameKind, HASH_TABLES, get_reference_argument, list_callers};
use crate::machine::Vm;
use crate::machine::stack::Frame;

impl LibraryMonitor {
    pub(super) fn check_identity_hash(&self, vm: &mut Vm) {
        let mut callers = list_callers(vm).map(|frame| (frame, self.frames.classify(vm, frame)));
        match callers.find(|(_, kind)| matches!(kind, FrameKind::TableAccess | FrameKind::Case)) {
            Some((frame, FrameKind::TableAccess)) => {
                let table = get_reference_argument(vm, frame, 0);
                drop(callers);
                vm.tag_object(table);
            }
            Some(_) => self.mark_value(vm, || "an identity hash".into()),
            None => {}
        }
    }

    pub(super) fn check_table_iteration(&self, vm: &mut Vm) {
        let Some(source) = get_iterated_object(vm) else { return };
        // A view holds its table in one of these fields.
        let view_fields =
            ["this$0", "map"].into_iter().filter(|name| vm.find_field(vm.class_of(source), name).is_some());
        let candidates =
            std::iter::once(source).chain(view_fields.filter_map(|name| vm.get::<Reference>(source, name).non_null()));
        let Some((table, size)) = candidates.into_iter().find_map(|object| Some((object, get_table_size(vm, object)?)))
        else {
            return;
        };
        if size > 1 && vm.library.tagged_objects.contains(&table) {
            self.mark_order(vm, "the order of a hash table whose keys have identity hashes");
        } else if size > 1 && !self.is_subject_library {
            self.mark_order(vm, "the order of a hash table in an unknown class library");
        }
    }

    /// The library picks the order of these collections at random in each run.
    pub(super) fn check_immutable_iteration(&self, vm: &mut Vm) {
        let Some(collection) = get_iterated_object(vm) else { return };
        let has_several_elements = match vm.find_field(vm.class_of(collection), "size") {
            Some(_) => vm.get::<i32>(collection, "size") > 1,
            // A set of one element has a plain `Object` as its second.
            None => vm.area[vm.class_of(vm.get(collection, "e1"))].superclass.is_some(),
        };
        if has_several_elements {
            self.mark_order(vm, "the order of an unmodifiable set or map");
        }
    }

    /// Marks the run, unless the iteration only fills another hash table. That table is then tagged instead.
    fn mark_order(&self, vm: &mut Vm, order: &str) {
        let find_destination = |frame: &Frame| {
            let is_copying = matches!(vm.area.method(frame.routine.method).name(), b"putMapEntries" | b"addAll");
            let receiver = (is_copying && !frame.routine.is_static).then(|| get_reference_argument(vm, frame, 0))?;
            match &vm.area[vm.class_of(receiver)].name[..] {
                b"java/util/HashMap" => Some(receiver),
                b"java/util/HashSet" => Some(vm.get(receiver, "map")),
                _ => None,
            }
        };
        let library_callers = list_callers(vm).take_while(|frame| self.frames.classify(vm, frame) != FrameKind::Case);
        let destination = library_callers.into_iter().find_map(find_destination);
        match destination {
            Some(table) => vm.tag_object(table),
            None => self.mark_value(vm, || order.into()),
        }
    }

    /// Cases often search such a list, so the verdict tries other orders instead of giving up.
    pub(super) fn check_member_order(&self, vm: &Vm) {
        self.check_class_structure(vm);
        let frame = vm.frame();
        let Some(class) = vm.class_of_mirror(get_reference_argument(vm, &frame, 0)) else { return };
        let file = vm.area[class].file();
        let count_methods = |is_listed: fn(&[u8]) -> bool| {
            file.methods
                .iter()
                .filter_map(|method| file.constant_pool.utf8(method.name_index))
                .filter(|name| is_listed(name))
                .count()
        };
        let count = match vm.area.method(frame.routine.method).name() {
            b"getDeclaredFields" => file.fields.len(),
            b"getDeclaredMethods" => count_methods(|name| name != names::INIT && name != names::CLINIT),
            b"getDeclaredConstructors" | b"getConstructors" => count_methods(|name| name == names::INIT),
            // The library orders the members of different classes.
            b"getFields" | b"getMethods" if self.is_subject_library => usize::MAX,
            _ => return self.mark_value(vm, || "the order of a class's members".into()),
        };
        if count > 1 && self.find_entry_method(vm).is_some() {
            let library_use = &mut self.record.borrow_mut().library_use;
            library_use.member_list_at.get_or_insert(vm.host.stdout.len());
            library_use.max_member_count = library_use.max_member_count.max(count);
        }
    }
}

/// An iterator's constructor takes the collection after its receiver.
fn get_iterated_object(vm: &Vm) -> Option<Reference> {
    let frame = vm.frame();
    let is_constructor = vm.area.method(frame.routine.method).name() == names::INIT;
    get_reference_argument(vm, &frame, usize::from(is_constructor)).non_null()
}

/// Returns none if `object` is not a hash table.
fn get_table_size(vm: &Vm, object: Reference) -> Option<i64> {
    let &(_, field) = HASH_TABLES.iter().find(|(class, _)| vm.is_instance_of(object, class))?;
    Some(if field == "baseCount" { vm.get::<i64>(object, field) } else { vm.get::<i32>(object, field).into() })
}
