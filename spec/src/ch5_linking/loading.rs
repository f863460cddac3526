//! §5.3 to §5.3.3: creation and loading.

use std::sync::{Arc, LazyLock, OnceLock};

use super::constant_pool::RuntimeConstantPool;
use super::events::Event;
use super::initialization::Initialization;
use super::lineage::Lineage;
use super::linking::Linkage;
use super::subtyping::{CLONEABLE, SERIALIZABLE};
use super::{Class, Component, Linker, Loader, ParsedClass, RuntimeClass, constraints, derivation};
use crate::ch2_structure::{Abrupt, Completion, Detail, Reference, Type};
use crate::ch4_class_file::{AccessFlags, ClassFile, FieldType, names};
use crate::{ErrorClass, Question, rule};

rule!(
    BOOTSTRAP_LOCATES,
    "5.3.1/not-located",
    ClassNotFoundException,
    "The bootstrap loader locates a representation of the class that it is asked for."
);
rule!(
    CLASS_IS_FOUND,
    "5.3/class-not-found",
    NoClassDefFoundError,
    "A loader that is asked for a class does not throw ClassNotFoundException."
);
rule!(
    LOADER_GIVES_THE_CLASS,
    "5.3.2/wrong-result",
    NoClassDefFoundError,
    "What loadClass returns is not null and has the name that was asked for."
);

/// §5.3: the class, interface or array class called `name`, with `loader` as its initiating loader.
pub fn load(vm: &mut impl Linker, loader: Loader, name: &[u8]) -> Completion<Class> {
    let loaded = ask_loader(vm, loader, name);
    if let Err(Abrupt::Throw(thrown)) = loaded
        && vm.is_error(thrown, ErrorClass::ClassNotFoundException)
    {
        return Err(vm.breach(CLASS_IS_FOUND, Detail::Name(name), thrown));
    }
    vm.observe(CLASS_IS_FOUND, true);
    vm.require_some(LOADER_GIVES_THE_CLASS, loaded?, Detail::Name(name))
}

/// [`load`] as reflection sees it: a `ClassNotFoundException` stays as it is, and a discarded result is none.
pub fn ask_loader(vm: &mut impl Linker, loader: Loader, name: &[u8]) -> Completion<Option<Class>> {
    if let Some(class) = vm.area().recorded(loader, name) {
        return Ok(Some(class));
    }
    vm.check_depth()?;
    vm.trace(Event::Requested { loader, name });
    if let Some(component) = name.strip_prefix(b"[") {
        return create_array_class(vm, loader, component);
    }
    match loader {
        Loader::BOOTSTRAP => {
            let found = load_with_bootstrap(vm, name)?;
            vm.require_some(BOOTSTRAP_LOCATES, found, Detail::Name(name)).map(Some)
        }
        _ => load_with_user_defined(vm, loader, name),
    }
}

/// §5.3.1. None if no purported representation is found.
pub fn load_with_bootstrap(vm: &mut impl Linker, name: &[u8]) -> Completion<Option<Class>> {
    // Another thread's request for the same class may yet succeed.
    derivation::await_other_request(vm, Loader::BOOTSTRAP, name)?;
    if let Some(class) = vm.area().recorded(Loader::BOOTSTRAP, name) {
        return Ok(Some(class));
    }
    vm.locate(name)?.map(|found| derivation::derive(vm, Loader::BOOTSTRAP, name, found)).transpose()
}

/// §5.3.2. None if the result of `loadClass` is discarded.
fn load_with_user_defined(vm: &mut impl Linker, loader: Loader, name: &[u8]) -> Completion<Option<Class>> {
    let result = vm.invoke_load_class(loader, name)?.filter(|&class| *vm.area()[class].name == *name);
    if let Some(class) = result {
        constraints::record_initiating_loader(vm, loader, class)?;
        vm.trace(Event::Initiated { loader, class });
    }
    Ok(result)
}

/// §5.3.3. Recording the loader for the component also settles which array class the name denotes.
fn create_array_class(vm: &mut impl Linker, loader: Loader, component: &[u8]) -> Completion<Option<Class>> {
    // 1. A reference type is loaded with the same loader.
    let component = match FieldType::parse(component).and_then(FieldType::class_name) {
        Some(name) => ask_loader(vm, loader, name)?.map(Component::Class),
        None => Type::of_descriptor(component).filter(|&found| found != Type::Reference).map(Component::Primitive),
    };
    component.map(|component| array_class_of(vm, component)).transpose()
}

/// §5.3.3 step 2: the one array class with this component type.
pub fn array_class_of(vm: &mut impl Linker, component: Component) -> Completion<Class> {
    static NO_MEMBERS: LazyLock<Arc<ParsedClass>> = LazyLock::new(|| {
        let Ok(parsed) = ParsedClass::from_bytes(Box::new([]), |_| Ok::<_, !>(ClassFile::default()));
        parsed
    });

    if let Some(existing) = *array_class_record(vm, component) {
        return Ok(existing);
    }
    let superclass = load(vm, Loader::BOOTSTRAP, names::OBJECT)?;
    let interfaces = vec![load(vm, Loader::BOOTSTRAP, CLONEABLE)?, load(vm, Loader::BOOTSTRAP, SERIALIZABLE)?];
    let area = vm.area_mut();
    // The defining loader and the accessibility are the component's.
    let (name, like, access) = match component {
        Component::Primitive(primitive) => (vec![b'[', primitive.letter()], &area[superclass], AccessFlags::PUBLIC),
        Component::Class(class) => {
            let like = &area[class];
            (FieldType::of_class_name(&like.name).array_descriptor(), like, like.flags & AccessFlags::PUBLIC)
        }
    };
    let array = RuntimeClass {
        name: name.into(),
        loader: like.loader,
        package: like.package,
        flags: access | AccessFlags::FINAL | AccessFlags::ABSTRACT,
        superclass: Some(superclass),
        interfaces,
        parsed: NO_MEMBERS.clone(),
        component: Some(component),
        array_class: None,
        nest_host: None,
        final_methods: OnceLock::new(),
        lineage: Lineage::below(area, superclass),
        constant_pool: RuntimeConstantPool::default(),
        linkage: Linkage::Linked,
        linked_early: Default::default(),
        initialization: Initialization::Done,
    };
    let class = Class(area.classes.insert(array) as u32);
    *array_class_record(vm, component) = Some(class);
    vm.created(class);
    vm.trace(Event::Created(class));
    Ok(class)
}

fn array_class_record(vm: &mut impl Linker, component: Component) -> &mut Option<Class> {
    match component {
        Component::Primitive(primitive) => &mut vm.area_mut().primitive_arrays[primitive as usize],
        Component::Class(class) => &mut vm.area_mut()[class].array_class,
    }
}

/// The throwable of a failed attempt, if later attempts fail too. They must if it is an instance of `class`.
pub(super) fn lasting_error<T>(vm: &mut impl Linker, attempt: &Completion<T>, class: ErrorClass) -> Option<Reference> {
    let &Err(Abrupt::Throw(thrown)) = attempt else { return None };
    // A VirtualMachineError may strike at any time (§6.3), and by default says nothing about the attempt.
    let is_cached = match vm.is_error(thrown, ErrorClass::VirtualMachineError) {
        true => vm.choose_reading(Question::ResourceErrorCaching, 2) == 1,
        false => vm.is_error(thrown, class) || vm.choose_reading(Question::LoaderExceptionCaching, 2) == 1,
    };
    is_cached.then_some(thrown)
}

/// Throws "the same error" as `error` again. `identity` is the question of whether that is the same object.
pub(super) fn rethrow_error(vm: &mut impl Linker, error: Reference, identity: Question) -> Abrupt {
    let thrown = if vm.choose_reading(identity, 2) == 1 { vm.copy_error(error) } else { Ok(error) };
    thrown.map_or_else(|abrupt| abrupt, Abrupt::Throw)
}
