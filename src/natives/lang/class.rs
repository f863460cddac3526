//! `Class`, apart from its members.

use refjvm_spec::ErrorClass;
use refjvm_spec::ch2_structure::Type;
use refjvm_spec::ch4_class_file::attributes::{
    EnclosingMethod, InnerClass, InnerClasses, NestMembers, PermittedSubclasses, Record,
};
use refjvm_spec::ch4_class_file::{AccessFlags, ClassFile, Predefined, names};
use refjvm_spec::ch5_linking::initialization::initialize;
use refjvm_spec::ch5_linking::{Class, Component, Linker, Loader, access, loading, resolution};

use super::members::{attribute_bytes, generic_signature};
use crate::natives::prelude::*;

pub fn register(registry: &mut Registry) {
    registry
        .class("java/lang/Class")
        .nothing_to_do("registerNatives")
        .add("forName0", for_name)
        .add("getPrimitiveClass", primitive_class)
        .add("initClassName", init_class_name)
        .leaf("isInstance", |vm: &mut Vm, this: Reference, object: Option<Reference>| {
            object.zip(vm.class_of_mirror(this)).is_some_and(|(object, class)| vm.conforms(vm.class_of(object), class))
        })
        .add("isAssignableFrom", |vm: &mut Vm, this: Reference, other: Reference| {
            let classes = vm.class_of_mirror(other).zip(vm.class_of_mirror(this));
            this == other || classes.is_some_and(|(other, this)| vm.conforms(other, this))
        })
        .leaf("isInterface", test(|vm, class| vm.area[class].is_interface()))
        .leaf("isArray", test(|vm, class| vm.area[class].is_array()))
        .add("isHidden", test(|vm, class| vm.classes[class].hidden_number.is_some()))
        .add("isRecord0", test(|vm, class| vm.area[class].file().attribute::<Record>().is_some()))
        .add(
            "desiredAssertionStatus0",
            test(|vm, class| {
                vm.options.assertions.apply_to(&vm.area.dotted_name(class), vm.area[class].loader == Loader::BOOTSTRAP)
            }),
        )
        .leaf("isPrimitive", |vm: &mut Vm, this: Reference| vm.class_of_mirror(this).is_none())
        .add("getModifiers", |vm: &mut Vm, this: Reference| i32::from(vm.modifiers(vm.mirrored(this)).bits()))
        .add("getClassAccessFlagsRaw0", access_flags)
        .add("getClassFileVersion0", file_version)
        .add(
            "getSuperclass",
            ask(|vm, class| {
                let superclass = vm.area[class].superclass.filter(|_| !vm.area[class].is_interface());
                superclass.map_or(Ok(Reference::NULL), |superclass| vm.mirror(superclass))
            }),
        )
        .add("getInterfaces0", list(|vm, class| Ok(vm.area[class].interfaces.clone())))
        .add("getDeclaredClasses0", list(declared_classes))
        .add("getNestMembers0", list(nest_members))
        .add("getNestHost0", ask(|vm, class| access::nest_host(vm, class).and_then(|host| vm.mirror(host))))
        .add("getPermittedSubclasses0", ask(permitted_subclasses))
        .add("getDeclaringClass0", ask(declaring_class))
        .add("getEnclosingMethod0", ask(enclosing_method))
        .add(
            "getSimpleBinaryName0",
            ask(|vm, class| {
                let parsed = vm.area[class].parsed.clone();
                let name = vm
                    .inner_class_entry(class)
                    .and_then(|entry| parsed.file().constant_pool.utf8(entry.inner_name_index));
                name.map_or(Ok(Reference::NULL), |name| vm.interned(name))
            }),
        )
        .add("getGenericSignature0", of_file(|vm, file| generic_signature(vm, file, &file.attributes)))
        .add(
            "getRawAnnotations",
            of_file(|vm, file| attribute_bytes(vm, file, &file.attributes, Predefined::RuntimeVisibleAnnotations)),
        )
        .add(
            "getRawTypeAnnotations",
            of_file(|vm, file| attribute_bytes(vm, file, &file.attributes, Predefined::RuntimeVisibleTypeAnnotations)),
        )
        .add("getProtectionDomain0", ask(|vm, class| Ok(vm.classes[class].protection_domain)))
        .add(
            "getSigners",
            ask(|vm, class| {
                vm.classes[class].signers.non_null().map_or(Ok(Reference::NULL), |signers| vm.duplicate(signers))
            }),
        )
        .add("setSigners", |vm: &mut Vm, this: Reference, signers: Option<Reference>| {
            if let Some(class) = vm.class_of_mirror(this).filter(|&class| !vm.area[class].is_array()) {
                vm.classes[class].signers = signers.unwrap_or_default();
            }
        });
    registry.class("jdk/internal/reflect/Reflection").add("getClassAccessFlags", access_flags);
    registry
        .class("java/io/ObjectStreamClass")
        .nothing_to_do("initNative")
        .add("hasStaticInitializer", has_static_initializer);
}

/// Initializes the class, as the JDK's lookup of `<clinit>` through JNI does.
fn has_static_initializer(vm: &mut Vm, mirror: Reference) -> Completion<bool> {
    let Some(class) = vm.class_of_mirror(mirror) else { return Ok(false) };
    initialize(vm, class)?;
    Ok(refjvm_spec::ch2_structure::special_methods::class_initializer(&vm.area, class).is_some())
}

/// A question to which a primitive type answers no.
fn test(question: fn(&Vm, Class) -> bool) -> impl Fn(&mut Vm, Reference) -> bool {
    move |vm, mirror| vm.class_of_mirror(mirror).is_some_and(|class| question(vm, class))
}

/// A question to which a primitive type answers null.
pub fn ask(
    question: fn(&mut Vm, Class) -> Completion<Reference>,
) -> impl Fn(&mut Vm, Reference) -> Completion<Reference> {
    move |vm, mirror| vm.class_of_mirror(mirror).map_or(Ok(Reference::NULL), |class| question(vm, class))
}

fn of_file(
    question: fn(&mut Vm, &ClassFile) -> Completion<Reference>,
) -> impl Fn(&mut Vm, Reference) -> Completion<Reference> {
    move |vm, mirror| {
        let parsed = vm.class_of_mirror(mirror).map(|class| vm.area[class].parsed.clone());
        parsed.map_or(Ok(Reference::NULL), |parsed| question(vm, parsed.file()))
    }
}

/// A question to which a primitive type answers with no classes.
fn list(
    question: fn(&mut Vm, Class) -> Completion<Vec<Class>>,
) -> impl Fn(&mut Vm, Reference) -> Completion<Reference> {
    move |vm, mirror| {
        let classes = vm.class_of_mirror(mirror).map_or(Ok(Vec::new()), |class| question(vm, class))?;
        vm.mirror_array(classes.into_iter().map(Component::Class))
    }
}

fn for_name(
    vm: &mut Vm,
    name: Reference,
    initializes: bool,
    loader: Option<Reference>,
    _caller: Option<Reference>,
) -> Completion<Reference> {
    let (internal, loader) = (vm.internal_name(name), vm.loader_of(loader));
    let has_slash = vm.modified_utf8(name).contains(&b'/');
    let is_legal = !has_slash && names::is_class_or_array_name(&internal);
    let class = match is_legal.then(|| loading::ask_loader(vm, loader, &internal)) {
        Some(Err(Abrupt::Throw(error)))
            if loader == Loader::BOOTSTRAP && vm.is_error(error, ErrorClass::ClassNotFoundException) =>
        {
            None
        }
        result => result.transpose()?.flatten(),
    };
    let class = class.ok_or_else(|| {
        // HotSpot reports the internal form of the name.
        let message = if has_slash { vm.text(name) } else { vm.text(name).replace('.', "/") };
        vm.throw(ErrorClass::ClassNotFoundException.internal_name(), message)
    })?;
    if initializes {
        initialize(vm, class)?;
    } else if vm.stack.loads == 0 {
        refjvm_spec::ch5_linking::eagerness::at_use(vm, class)?;
    }
    vm.mirror(class)
}

fn primitive_class(vm: &mut Vm, name: Reference) -> Completion<Reference> {
    let name = vm.text(name);
    match Type::PRIMITIVES.into_iter().find(|primitive| primitive.keyword() == name) {
        None if name != "void" => Err(vm.throw(ErrorClass::ClassNotFoundException.internal_name(), name)),
        primitive => vm.type_mirror(primitive.map(Component::Primitive)),
    }
}

fn init_class_name(vm: &mut Vm, this: Reference) -> Completion<Reference> {
    let name = match vm.mirrored(this) {
        Some(Component::Class(class)) => vm.class_name_string(class)?,
        Some(Component::Primitive(primitive)) => vm.interned(primitive.keyword().as_bytes())?,
        None => vm.interned(b"void")?,
    };
    vm.set(this, "name", name);
    Ok(name)
}

/// The flags in the class file itself, whatever `InnerClasses` says.
fn access_flags(vm: &mut Vm, mirror: Reference) -> i32 {
    let flags = vm.class_of_mirror(mirror).map_or_else(|| vm.modifiers(None), |class| vm.area[class].flags);
    (flags - AccessFlags::MODULE).bits().into()
}

fn file_version(vm: &mut Vm, mirror: Reference) -> i32 {
    let version = vm.class_of_mirror(mirror).map(|class| vm.area[class].file().version);
    version.map_or(i32::from(vm.release()) + 44, |version| i32::from(version.minor) << 16 | i32::from(version.major))
}

fn declared_classes(vm: &mut Vm, class: Class) -> Completion<Vec<Class>> {
    let parsed = vm.area[class].parsed.clone();
    let file = parsed.file();
    let Some(InnerClasses { classes }) = file.attribute() else { return Ok(Vec::new()) };
    let members =
        classes.iter().filter(|entry| file.constant_pool.class_name(entry.outer_class_info_index) == file.name());
    let resolve_member = |entry: InnerClass| {
        let member = resolution::resolve_class(vm, class, entry.inner_class_info_index)?;
        check_member_class(vm, class, member).map(|()| member)
    };
    members.map(resolve_member).collect()
}

/// Throws unless the `InnerClasses` attribute of `outer` lists that very class `inner` as its member.
fn check_member_class(vm: &mut Vm, outer: Class, inner: Class) -> Completion {
    let parsed = vm.area[outer].parsed.clone();
    let (file, inner_name) = (parsed.file(), vm.area[inner].name.clone());
    let entry = file.attribute().and_then(|InnerClasses { classes }| {
        classes.iter().find(|entry| {
            file.constant_pool.class_name(entry.inner_class_info_index) == Some(&inner_name)
                && file.constant_pool.class_name(entry.outer_class_info_index) == file.name()
        })
    });
    if let Some(entry) = entry
        && resolution::resolve_class(vm, outer, entry.inner_class_info_index)? == inner
    {
        return Ok(());
    }
    let message = format!("{} and {} disagree on InnerClasses attribute", vm.class_name(outer), vm.class_name(inner));
    Err(vm.throw(ErrorClass::IncompatibleClassChangeError.internal_name(), message))
}

fn declaring_class(vm: &mut Vm, class: Class) -> Completion<Reference> {
    let Some(entry) = vm.inner_class_entry(class).filter(|entry| entry.outer_class_info_index != 0) else {
        return Ok(Reference::NULL);
    };
    let outer = resolution::resolve_class(vm, class, entry.outer_class_info_index)?;
    check_member_class(vm, outer, class)?;
    vm.mirror(outer)
}

fn enclosing_method(vm: &mut Vm, class: Class) -> Completion<Reference> {
    let parsed = vm.area[class].parsed.clone();
    let Some(EnclosingMethod { class_index, method_index }) = parsed.file().attribute() else {
        return Ok(Reference::NULL);
    };
    let enclosing = resolution::resolve_class(vm, class, class_index)?;
    let mut parts = [vm.mirror(enclosing)?, Reference::NULL, Reference::NULL];
    if let Some((name, descriptor)) = parsed.file().constant_pool.name_and_type(method_index) {
        (parts[1], parts[2]) = (vm.interned(name)?, vm.interned(descriptor)?);
    }
    vm.reference_array("java/lang/Object", &parts)
}

/// The classes at these pool indices that can be resolved.
fn resolvable(vm: &mut Vm, class: Class, indices: impl Iterator<Item = u16>) -> Completion<Vec<Class>> {
    let attempts = indices.filter_map(|index| match resolution::resolve_class(vm, class, index) {
        Err(Abrupt::Throw(error)) if !vm.is_error(error, ErrorClass::VirtualMachineError) => None,
        attempt => Some(attempt),
    });
    attempts.collect()
}

fn nest_members(vm: &mut Vm, class: Class) -> Completion<Vec<Class>> {
    let host = access::nest_host(vm, class)?;
    let parsed = vm.area[host].parsed.clone();
    let mut members = vec![host];
    if let Some(NestMembers { classes }) = parsed.file().attribute() {
        for member in resolvable(vm, host, classes.iter())? {
            members.extend((access::nest_host(vm, member)? == host).then_some(member));
        }
    }
    Ok(members)
}

fn permitted_subclasses(vm: &mut Vm, class: Class) -> Completion<Reference> {
    let parsed = vm.area[class].parsed.clone();
    let Some(PermittedSubclasses { classes }) = parsed.file().attribute() else { return Ok(Reference::NULL) };
    let classes = resolvable(vm, class, classes.iter())?;
    vm.mirror_array(classes.into_iter().map(Component::Class))
}
