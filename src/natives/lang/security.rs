//! `AccessController` and `SecurityManager`, which walk the stack up to JDK 23.

use refjvm_spec::ch2_structure::Computational;
use refjvm_spec::ch5_linking::Component;

use super::class::ask;
use crate::natives::prelude::*;

const CONTROLLER: &str = "java/security/AccessController";

pub fn register(registry: &mut Registry) {
    registry
        .class(CONTROLLER)
        .nothing_to_do("ensureMaterializedForStackWalk")
        .add("getProtectionDomain", ask(|vm, class| Ok(vm.classes[class].protection_domain)))
        .add("getStackAccessControlContext", stack_context)
        .add("getInheritedAccessControlContext", |vm: &mut Vm| {
            let thread = vm.threads.this().current;
            vm.get::<Reference>(thread, "inheritedAccessControlContext")
        });
    registry.class("java/lang/SecurityManager").add("getClassContext", |vm: &mut Vm, _: Reference| {
        let frames = vm.stack.frames.iter().rev().skip(1).filter(|frame| !super::reflection::is_plumbing(vm, frame));
        let classes: Vec<_> = frames.map(|frame| Component::Class(frame.routine.method.class)).collect();
        vm.mirror_array(classes)
    });
}

/// The protection domains on the stack, down to the caller of the nearest `doPrivileged`.
fn stack_context(vm: &mut Vm) -> Completion<Option<Reference>> {
    let (mut domains, mut privileged_context) = (Vec::new(), None);
    for frame in vm.stack.frames.iter().rev() {
        let (method, mut class) = (frame.routine.method, frame.routine.method.class);
        if vm.area.is_bootstrap_class(class, CONTROLLER.as_bytes())
            && vm.area.method(method).name() == b"executePrivileged"
        {
            let argument = |index| Reference::from_slot(vm.stack.slots[frame.base as usize + index]);
            privileged_context = Some(argument(1));
            class = argument(2).non_null().and_then(|caller| vm.class_of_mirror(caller)).unwrap_or(class);
        }
        domains.extend(vm.classes[class].protection_domain.non_null().filter(|domain| domains.last() != Some(domain)));
        if privileged_context.is_some() {
            break;
        }
    }
    if domains.is_empty() && privileged_context == Some(Reference::NULL) {
        return Ok(None);
    }
    let class = vm.initialized_class("java/security/AccessControlContext")?;
    let context = vm.instance(class)?;
    if !domains.is_empty() {
        let domains = vm.reference_array("java/security/ProtectionDomain", &domains)?;
        vm.set(context, "context", domains);
    }
    vm.set(context, "privilegedContext", privileged_context.unwrap_or_default());
    vm.set_flag(context, "isPrivileged", privileged_context.is_some());
    vm.set_flag(context, "isAuthorized", true);
    Ok(Some(context))
}
