//! The natives that only the embedded core has. It shares the rest with the JDK.

pub mod invoke;

use refjvm_spec::ch2_structure::{Computational, Type};
use refjvm_spec::ch4_class_file::modified_utf8;
use refjvm_spec::ch5_linking::{Class, Loader};

use crate::machine::Ending;
use crate::natives::prelude::*;

const STRING: &str = "java/lang/String";

pub fn register(registry: &mut Registry) {
    registry
        .class(STRING)
        .add("length", |vm: &mut Vm, this: Reference| {
            let (is_wide, bytes) = vm.string_contents(this);
            (bytes.len() >> usize::from(is_wide)) as i32
        })
        .add("charAt", char_at)
        .add("concat", |vm: &mut Vm, this: Reference, other: Reference| match vm.string_contents(other).1 {
            [] => Ok(this),
            _ => joined(vm, &[this, other]),
        })
        .add("equals", |vm: &mut Vm, this: Reference, other: Option<Reference>| {
            other.is_some_and(|other| {
                vm.is_instance_of(other, STRING) && vm.string_contents(this) == vm.string_contents(other)
            })
        })
        .add("hashCode", |vm: &mut Vm, this: Reference| {
            vm.code_units(this).into_iter().fold(0i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
        })
        .add("valueOf(Z", |vm: &mut Vm, value: bool| vm.interned(value.to_string().as_bytes()))
        .add("valueOf(C", |vm: &mut Vm, value: i32| vm.string_of_units(&[value as u16]))
        .add("valueOf(I", |vm: &mut Vm, value: i32| vm.string(&value.to_string()))
        .add("valueOf(J", |vm: &mut Vm, value: i64| vm.string(&value.to_string()))
        .add("valueOf(F", |vm: &mut Vm, value: f32| real(vm, value, 6))
        .add("valueOf(D", |vm: &mut Vm, value: f64| real(vm, value, 15));
    registry
        .class("java/lang/StringBuilder")
        .add("append", |vm: &mut Vm, this: Reference, more: Option<Reference>| {
            let more = more.map_or_else(|| vm.string("null"), Ok)?;
            let text = joined(vm, &[vm.get(this, "text"), more])?;
            vm.set(this, "text", text);
            Ok(this)
        })
        .add("toString", |vm: &mut Vm, this: Reference| joined(vm, &[vm.get(this, "text")]));
    registry
        .class("java/io/PrintStream")
        .add("print", |vm: &mut Vm, this: Reference, text: Option<Reference>| print(vm, this, text, ""))
        .add("println", |vm: &mut Vm, this: Reference, text: Option<Reference>| print(vm, this, text, "\n"));
    registry
        .class("java/lang/Integer")
        .add("valueOf", |vm: &mut Vm, value: i32| wrap(vm, Type::Int, value))
        .add("toHexString", |vm: &mut Vm, value: i32| vm.string(&format!("{value:x}")));
    registry
        .class("java/lang/Long")
        .add("valueOf", |vm: &mut Vm, value: i64| wrap(vm, Type::Long, value))
        .add("toHexString", |vm: &mut Vm, value: i64| vm.string(&format!("{value:x}")));
    registry.class("java/lang/Float").add("valueOf", |vm: &mut Vm, value: f32| wrap(vm, Type::Float, value)).add(
        "floatToIntBits",
        |_: &mut Vm, value: f32| if value.is_nan() { 0x7fc0_0000 } else { value.to_bits() as i32 },
    );
    registry.class("java/lang/Double").add("valueOf", |vm: &mut Vm, value: f64| wrap(vm, Type::Double, value)).add(
        "doubleToLongBits",
        |_: &mut Vm, value: f64| if value.is_nan() { 0x7ff8 << 48 } else { value.to_bits() as i64 },
    );
    registry
        .class("java/lang/System")
        .add("exit", |vm: &mut Vm, status: i32| Err::<(), _>(vm.stop(Ending::Exit(status))))
        .add("standardStream", |vm: &mut Vm, is_error: bool| {
            let stream = vm.initialized_class("java/io/PrintStream").and_then(|class| vm.instance(class))?;
            vm.set_flag(stream, "isError", is_error);
            Ok(stream)
        });
    registry
        .class("java/lang/Class")
        .add("callersLoader", |vm: &mut Vm| vm.classes[vm.area[caller(vm)].loader].object)
        .add("getResourceAsStream", class_file_as_stream)
        .add("desiredAssertionStatus", |vm: &mut Vm, this: Reference| {
            vm.class_of_mirror(this).is_some_and(|class| {
                vm.options.assertions.apply_to(&vm.area.dotted_name(class), vm.area[class].loader == Loader::BOOTSTRAP)
            })
        })
        .add("toString", |vm: &mut Vm, this: Reference| {
            let kind = vm
                .class_of_mirror(this)
                .map_or("", |class| if vm.area[class].is_interface() { "interface " } else { "class " });
            let name = vm.call_virtual("java/lang/Class", "getName()Ljava/lang/String;", &[this.into()])?;
            vm.string(kind).and_then(|kind| joined(vm, &[kind, name]))
        });
    registry
        .class("java/lang/ClassLoader")
        .add("getSystemClassLoader", |vm: &mut Vm| vm.library.system_loader.map(|loader| vm.classes[loader].object));
    registry.class("java/lang/ClassLoader$Application").add(
        "findClass",
        |vm: &mut Vm, this: Reference, name: Reference| {
            let (loader, name) = (vm.loader_of(Some(this)), vm.internal_name(name));
            vm.load_as_application(loader, &name).and_then(|class| vm.mirror(class))
        },
    );
    invoke::register(registry);
}

/// The class of the nearest frame that is not the core's.
fn caller(vm: &Vm) -> Class {
    let mut classes = vm.stack.frames.iter().rev().map(|frame| frame.routine.method.class);
    classes.find(|&class| vm.area[class].loader != Loader::BOOTSTRAP).unwrap_or(vm.frame().routine.method.class)
}

fn char_at(vm: &mut Vm, this: Reference, index: i32) -> Completion<i32> {
    let unit = usize::try_from(index).ok().and_then(|index| match vm.string_contents(this) {
        (true, bytes) => bytes.as_chunks().0.get(index).copied().map(u16::from_le_bytes),
        (false, bytes) => bytes.get(index).copied().map(u16::from),
    });
    unit.map(i32::from).ok_or_else(|| vm.throw_bare("java/lang/StringIndexOutOfBoundsException"))
}

fn joined(vm: &mut Vm, parts: &[Reference]) -> Completion<Reference> {
    let units: Vec<u16> = parts.iter().flat_map(|&part| vm.code_units(part)).collect();
    vm.string_of_units(&units)
}

/// `Double.toString` and `Float.toString`, as they have been since Java 19.
fn real<T: Into<f64> + Copy + std::fmt::Debug + std::fmt::LowerExp>(
    vm: &mut Vm,
    value: T,
    safe_digits: usize,
) -> Completion<Reference> {
    let magnitude = value.into().abs();
    let shortest = format!("{value:e}");
    let is_plain = magnitude == 0.0 || (1e-3..1e7).contains(&magnitude);
    let digits = shortest.split('e').next().unwrap_or_default().matches(char::is_numeric).count();
    if vm.host.is_isolated() && magnitude.is_finite() && !(is_plain && digits <= safe_digits) {
        return Err(vm.core_lacks("the digits that each release of the JDK gives a floating-point number"));
    }
    vm.string(&match digits {
        _ if !magnitude.is_finite() => shortest.replace("inf", "Infinity"),
        _ if is_plain => format!("{value:?}"),
        1 => format!("{value:.1e}").replace('e', "E"),
        _ => shortest.replace('e', "E"),
    })
}

fn print(vm: &mut Vm, this: Reference, text: Option<Reference>, end: &str) -> Completion {
    let text = text.map_or_else(|| "null".into(), |text| vm.text(text));
    if vm.host.is_isolated() && !text.is_ascii() {
        return Err(vm.core_lacks("the JDK's choice of a charset"));
    }
    vm.write_standard_stream(vm.get_flag(this, "isError"), (text + end).as_bytes());
    if vm.ending.is_some() { Err(Abrupt::Halt) } else { Ok(()) }
}

/// `valueOf`, which gives one object for each small integer.
fn wrap<T: Computational + refjvm_spec::ch2_structure::Stored>(
    vm: &mut Vm,
    primitive: Type,
    value: T,
) -> Completion<Reference> {
    let small = match primitive {
        Type::Int => i8::try_from(i32::from_slot(value.to_slot())).ok(),
        Type::Long => i8::try_from(i64::from_slot(value.to_slot())).ok(),
        _ => None,
    };
    let key = small.map(|small| (primitive, small));
    if let Some(&(_, wrapper)) = vm.library.small_wrappers.iter().find(|(known, _)| Some(*known) == key) {
        return Ok(wrapper);
    }
    let wrapper = vm.instance(vm.frame().routine.method.class)?;
    vm.set(wrapper, "value", value);
    vm.library.small_wrappers.extend(key.map(|key| (key, wrapper)));
    Ok(wrapper)
}

/// The class files of the program are its only resources.
fn class_file_as_stream(vm: &mut Vm, this: Reference, name: Reference) -> Completion<Reference> {
    let class = vm.class_of_mirror(this).filter(|&class| Some(vm.area[class].loader) == vm.library.system_loader);
    let package = class.map(|class| {
        modified_utf8::to_str(refjvm_spec::ch4_class_file::names::package_of(&vm.area[class].name)).into_owned()
    });
    let name = vm.text(name);
    let path = package.map(|package| name.strip_prefix('/').map_or_else(|| format!("{package}/{name}"), String::from));
    let file = path.and_then(|path| {
        vm.options.classes.get(path.trim_start_matches('/').strip_suffix(".class")?.as_bytes()).cloned()
    });
    let bytes =
        file.ok_or_else(|| vm.core_lacks(format_args!("the resource {name}"))).and_then(|file| vm.byte_array(&file))?;
    let stream = vm.initialized_class("java/io/InputStream").and_then(|class| vm.instance(class))?;
    vm.set(stream, "bytes", bytes);
    Ok(stream)
}
