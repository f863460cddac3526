//! The objects of `java.lang.reflect` that describe fields, methods, constructors, parameters and record components.

use refjvm_spec::ch2_structure::Type;
use refjvm_spec::ch2_structure::Value;
use refjvm_spec::ch4_class_file::attributes::{Exceptions, MethodParameters, Record, Signature};
use refjvm_spec::ch4_class_file::{AccessFlags, Attributes, ClassFile, FieldType, MethodDescriptor, Predefined, names};
use refjvm_spec::ch5_linking::{Class, Component, Declared, Field, Method, linking, loading, resolution};

use super::ILLEGAL_ARGUMENT;
use super::class::ask;
use crate::natives::prelude::*;

/// The flags that reflection reports.
pub const FIELD_FLAGS: u16 = 0x50df;
pub const METHOD_FLAGS: u16 = 0x1dff;

pub fn register(registry: &mut Registry) {
    registry
        .class("java/lang/Class")
        .add("getDeclaredFields0", |vm: &mut Vm, this: Reference, only_public: bool| {
            let class = linked_class(vm, this)?;
            let declared = class.iter().flat_map(|&class| vm.area.fields(class));
            let mut fields: Vec<_> = declared
                .filter(|(_, field)| !only_public || field.is(AccessFlags::PUBLIC))
                .map(|(field, _)| field)
                .collect();
            vm.reorder_members(&mut fields);
            let objects = fields.into_iter().map(|field| reflect_field(vm, field)).collect::<Completion<Vec<_>>>()?;
            vm.reference_array("java/lang/reflect/Field", &objects)
        })
        .add("getDeclaredMethods0", executables("java/lang/reflect/Method", |name| !name.starts_with(b"<")))
        .add("getDeclaredConstructors0", executables("java/lang/reflect/Constructor", |name| name == names::INIT))
        .add("getRecordComponents0", ask(record_components));
    registry.class("java/lang/reflect/Executable").add("getParameters0", parameters).add(
        "getTypeAnnotationBytes0",
        |vm: &mut Vm, this: Reference| {
            let Method { class, index } = method_of(vm, this);
            let parsed = vm.area[class].parsed.clone();
            attribute_bytes(
                vm,
                parsed.file(),
                &parsed.file().methods[usize::from(index)].attributes,
                Predefined::RuntimeVisibleTypeAnnotations,
            )
        },
    );
    registry.class("java/lang/reflect/Field").add("getTypeAnnotationBytes0", |vm: &mut Vm, this: Reference| {
        let Field { class, index } = field_of(vm, this);
        let parsed = vm.area[class].parsed.clone();
        attribute_bytes(
            vm,
            parsed.file(),
            &parsed.file().fields[usize::from(index)].attributes,
            Predefined::RuntimeVisibleTypeAnnotations,
        )
    });
}

/// The method that a `Method` or a `Constructor` describes.
pub fn method_of(vm: &Vm, object: Reference) -> Method {
    let class = vm.class_of_mirror(vm.get(object, "clazz")).expect("a member is in a class");
    Method { class, index: vm.get::<i32>(object, "slot") as u16 }
}

pub fn field_of(vm: &Vm, object: Reference) -> Field {
    let Method { class, index } = method_of(vm, object);
    Field { class, index }
}

fn linked_class(vm: &mut Vm, mirror: Reference) -> Completion<Option<Class>> {
    let class = vm.class_of_mirror(mirror);
    match class.map_or(Ok(()), |class| linking::link(vm, class)) {
        // Nothing says that reflection links a class, so the error may wait for a use that does.
        Err(Abrupt::Throw(_)) if vm.choose_library_behavior(2) == 1 => Ok(class),
        outcome => outcome.map(|()| class),
    }
}

fn executables(
    of: &'static str,
    is_wanted: fn(&[u8]) -> bool,
) -> impl Fn(&mut Vm, Reference, bool) -> Completion<Reference> {
    move |vm, mirror, only_public| {
        let class = linked_class(vm, mirror)?;
        let declared = class.iter().flat_map(|&class| vm.area.methods(class));
        let wanted =
            declared.filter(|(_, method)| is_wanted(method.name()) && (!only_public || method.is(AccessFlags::PUBLIC)));
        let mut methods: Vec<_> = wanted.map(|(method, _)| method).collect();
        vm.reorder_members(&mut methods);
        let objects = methods.into_iter().map(|method| reflect_method(vm, method)).collect::<Completion<Vec<_>>>()?;
        vm.reference_array(of, &objects)
    }
}

/// The body of an attribute as a `byte[]`, or null.
pub fn attribute_bytes(vm: &mut Vm, file: &ClassFile, table: &Attributes, kind: Predefined) -> Completion<Reference> {
    file.predefined(table, kind).next().map_or(Ok(Reference::NULL), |bytes| vm.byte_array(bytes))
}

pub fn generic_signature(vm: &mut Vm, file: &ClassFile, table: &Attributes) -> Completion<Reference> {
    let text = file.find(table).and_then(|Signature { signature_index }| file.constant_pool.utf8(signature_index));
    text.map_or(Ok(Reference::NULL), |text| vm.interned(text))
}

/// The type that a descriptor in `class` denotes. Reflection applies no access control.
pub fn load_type(vm: &mut Vm, class: Class, found: FieldType) -> Completion<Component> {
    match found.class_name() {
        Some(name) => loading::load(vm, vm.area[class].loader, name).map(Component::Class),
        None => Ok(Component::Primitive(Type::of(found))),
    }
}

fn mirror_of_descriptor(vm: &mut Vm, class: Class, found: Option<FieldType>) -> Completion<Reference> {
    let loaded = found.map(|found| load_type(vm, class, found)).transpose()?;
    vm.type_mirror(loaded)
}

/// Whether even reflection may not write the field.
pub fn is_trusted_final(vm: &Vm, field: Field) -> bool {
    let (declared, class) = (vm.area.field(field), &vm.area[field.class]);
    let in_record = class.superclass.is_some_and(|above| vm.area.is_bootstrap_class(above, b"java/lang/Record"))
        && class.flags.contains(AccessFlags::FINAL)
        && class.file().attribute::<Record>().is_some();
    declared.is(AccessFlags::FINAL)
        && (declared.is_static() || in_record || vm.classes[field.class].hidden_number.is_some())
}

fn reflect_field(vm: &mut Vm, field: Field) -> Completion<Reference> {
    let parsed = vm.area[field.class].parsed.clone();
    let declared @ Declared { file, member } =
        Declared { file: parsed.file(), member: &parsed.file().fields[usize::from(field.index)] };
    let arguments: [Value; 8] = [
        vm.mirror(field.class)?.into(),
        vm.interned(declared.name())?.into(),
        mirror_of_descriptor(vm, field.class, FieldType::of(declared.descriptor()))?.into(),
        i32::from(declared.flags().bits() & FIELD_FLAGS).into(),
        i32::from(is_trusted_final(vm, field)).into(),
        i32::from(field.index).into(),
        generic_signature(vm, file, &member.attributes)?.into(),
        attribute_bytes(vm, file, &member.attributes, Predefined::RuntimeVisibleAnnotations)?.into(),
    ];
    vm.construct(
        "java/lang/reflect/Field",
        "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/Class;IZILjava/lang/String;[B)V",
        &arguments,
    )
}

/// A `Method`, or a `Constructor`.
fn reflect_method(vm: &mut Vm, method: Method) -> Completion<Reference> {
    let parsed = vm.area[method.class].parsed.clone();
    let declared @ Declared { file, member } =
        Declared { file: parsed.file(), member: &parsed.file().methods[usize::from(method.index)] };
    let descriptor = MethodDescriptor::of(declared.descriptor()).expect("a method descriptor");
    let is_constructor = declared.name() == names::INIT;
    let class = vm.initialized_class(if is_constructor {
        "java/lang/reflect/Constructor"
    } else {
        "java/lang/reflect/Method"
    })?;
    let object = vm.instance(class)?;

    let parameters =
        descriptor.parameters().map(|found| load_type(vm, method.class, found)).collect::<Completion<Vec<_>>>()?;
    let thrown: Vec<_> =
        file.find(&member.attributes).iter().flat_map(|Exceptions { classes }| classes.iter()).collect();
    let thrown = thrown
        .into_iter()
        .map(|index| resolution::resolve_class(vm, method.class, index))
        .collect::<Completion<Vec<_>>>()?;
    let mut fields = vec![
        ("clazz", vm.mirror(method.class)?),
        ("parameterTypes", vm.mirror_array(parameters)?),
        ("exceptionTypes", vm.mirror_array(thrown.into_iter().map(Component::Class))?),
        ("signature", generic_signature(vm, file, &member.attributes)?),
        ("annotations", attribute_bytes(vm, file, &member.attributes, Predefined::RuntimeVisibleAnnotations)?),
        (
            "parameterAnnotations",
            attribute_bytes(vm, file, &member.attributes, Predefined::RuntimeVisibleParameterAnnotations)?,
        ),
    ];
    if !is_constructor {
        fields.extend([
            ("name", vm.interned(declared.name())?),
            ("returnType", mirror_of_descriptor(vm, method.class, descriptor.return_type)?),
            ("annotationDefault", attribute_bytes(vm, file, &member.attributes, Predefined::AnnotationDefault)?),
        ]);
    }
    fields.into_iter().for_each(|(name, value)| vm.set(object, name, value));
    vm.set(object, "modifiers", i32::from(declared.flags().bits() & METHOD_FLAGS));
    vm.set(object, "slot", i32::from(method.index));
    Ok(object)
}

fn parameters(vm: &mut Vm, executable: Reference) -> Completion<Reference> {
    let method = method_of(vm, executable);
    let parsed = vm.area[method.class].parsed.clone();
    let file = parsed.file();
    let Some(MethodParameters { parameters }) = file.find(&file.methods[usize::from(method.index)].attributes) else {
        return Ok(Reference::NULL);
    };
    let mut objects = Vec::new();
    for (parameter, index) in parameters.iter().zip(0..) {
        let name = match file.constant_pool.utf8(parameter.name_index) {
            Some(name) => vm.interned(name)?,
            None if parameter.name_index == 0 => Reference::NULL,
            None => return Err(vm.throw(ILLEGAL_ARGUMENT, "Wrong type at constant pool index")),
        };
        let arguments =
            [name.into(), i32::from(parameter.access_flags.bits()).into(), executable.into(), Value::from(index)];
        objects.push(vm.construct(
            "java/lang/reflect/Parameter",
            "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V",
            &arguments,
        )?);
    }
    vm.reference_array("java/lang/reflect/Parameter", &objects)
}

fn record_components(vm: &mut Vm, class: Class) -> Completion<Reference> {
    const COMPONENT: &str = "java/lang/reflect/RecordComponent";
    let parsed = vm.area[class].parsed.clone();
    let file = parsed.file();
    let Some(Record { components }) = file.attribute() else { return Ok(Reference::NULL) };
    let mut objects = Vec::new();
    for component in &components {
        let [name, descriptor] = [component.name_index, component.descriptor_index]
            .map(|index| file.constant_pool.utf8(index).unwrap_or_default());
        let accessor = vm.area.declared_method(class, name, &[b"()", descriptor].concat());
        let object = vm.initialized_class(COMPONENT).and_then(|class| vm.instance(class))?;
        let fields = [
            ("clazz", vm.mirror(class)?),
            ("name", vm.interned(name)?),
            ("type", mirror_of_descriptor(vm, class, FieldType::of(descriptor))?),
            ("accessor", accessor.map_or(Ok(Reference::NULL), |accessor| reflect_method(vm, accessor))?),
            ("signature", generic_signature(vm, file, &component.attributes)?),
            ("annotations", attribute_bytes(vm, file, &component.attributes, Predefined::RuntimeVisibleAnnotations)?),
            (
                "typeAnnotations",
                attribute_bytes(vm, file, &component.attributes, Predefined::RuntimeVisibleTypeAnnotations)?,
            ),
        ];
        fields.into_iter().for_each(|(name, value)| vm.set(object, name, value));
        objects.push(object);
    }
    vm.reference_array(COMPONENT, &objects)
}
