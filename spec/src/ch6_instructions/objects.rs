//! §2.11.5, §2.11.9, §2.11.10: creating, testing, throwing and locking objects.

use super::Machine;
use crate::ch2_structure::monitors::{self, Entry};
use crate::ch2_structure::runtime::Heap;
use crate::ch2_structure::{Abrupt, Completion, Detail, Reference};
use crate::ch5_linking::{Class, Linker, resolution};
use crate::rule;

rule!(
    CLASS_IS_INSTANTIABLE,
    "6.5/new-abstract",
    InstantiationError,
    "new names neither an interface nor an abstract class."
);
rule!(
    CAST_CONFORMS,
    "6.5/checkcast",
    ClassCastException,
    "The operand of checkcast is null or a value of the named type."
);
rule!(THROWN_IS_NOT_NULL, "6.5/null-throw", NullPointerException, "The operand of athrow is not null.");
rule!(
    MONITOR_IS_NOT_NULL,
    "6.5/null-monitor",
    NullPointerException,
    "The operand of monitorenter or monitorexit is not null."
);

pub fn link_new(vm: &mut impl Linker, current: Class, index: u16) -> Completion<Class> {
    let class = resolution::resolve_class(vm, current, index)?;
    let instantiable = !vm.area()[class].is_interface() && !vm.area()[class].is_abstract();
    vm.require(CLASS_IS_INSTANTIABLE, instantiable, Detail::Class(class))?;
    Ok(class)
}

/// The class has been initialized, or this thread is initializing it.
#[inline(always)]
pub fn new(m: &mut impl Machine, class: Class) -> Completion {
    let objectref = m.vm().new_instance(class)?;
    m.push(objectref);
    Ok(())
}

/// `resolve` gives the named type, which is not resolved for a null operand.
#[inline(always)]
pub fn checkcast<M: Machine>(m: &mut M, resolve: impl FnOnce(&mut M) -> Completion<Class>) -> Completion {
    let objectref: Reference = m.pop();
    m.push(objectref);
    if objectref.is_null() {
        return Ok(());
    }
    let target = resolve(m)?;
    let class = m.vm().class_of(objectref);
    let conforms = m.conforms(class, target);
    m.require(CAST_CONFORMS, conforms, Detail::Classes(class, target))
}

/// `resolve` gives the named type, which is not resolved for a null operand.
#[inline(always)]
pub fn instanceof<M: Machine>(m: &mut M, resolve: impl FnOnce(&mut M) -> Completion<Class>) -> Completion {
    let objectref: Reference = m.pop();
    let result = !objectref.is_null() && {
        let class = m.vm().class_of(objectref);
        let target = resolve(m)?;
        m.conforms(class, target)
    };
    m.push(i32::from(result));
    Ok(())
}

/// The search for a handler is in [`crate::ch2_structure::exceptions`].
#[inline(always)]
pub fn athrow(m: &mut impl Machine) -> Abrupt {
    let objectref: Reference = m.pop();
    m.require(THROWN_IS_NOT_NULL, !objectref.is_null(), Detail::None).err().unwrap_or(Abrupt::Throw(objectref))
}

#[inline(always)]
pub fn monitorenter(m: &mut impl Machine) -> Completion {
    let objectref: Reference = m.pop();
    m.require(MONITOR_IS_NOT_NULL, !objectref.is_null(), Detail::None)?;
    monitors::enter(m.vm(), objectref, Entry::Instruction)
}

#[inline(always)]
pub fn monitorexit(m: &mut impl Machine) -> Completion {
    let objectref: Reference = m.pop();
    m.require(MONITOR_IS_NOT_NULL, !objectref.is_null(), Detail::None)?;
    monitors::exit(m.vm(), objectref, Entry::Instruction)
}
