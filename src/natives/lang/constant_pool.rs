//! `jdk.internal.reflect.ConstantPool`, through which the library reads annotations.

use refjvm_spec::ch2_structure::Computational;
use refjvm_spec::ch5_linking::{Class, dynamic, resolution};

use super::class::ask;
use super::{ILLEGAL_ARGUMENT, class_in};
use crate::natives::prelude::*;

const POOL: &str = "jdk/internal/reflect/ConstantPool";

pub fn register(registry: &mut Registry) {
    registry.class("java/lang/Class").add(
        "getConstantPool",
        ask(|vm, class| {
            let (pool, mirror) = (vm.construct(POOL, "()V", &[])?, vm.mirror(class)?);
            vm.set(pool, "constantPoolOop", mirror);
            Ok(pool)
        }),
    );
    registry
        .class(POOL)
        .add("getSize0", |vm: &mut Vm, _: Reference, mirror: Reference| {
            class_in(vm, mirror).map(|class| vm.area[class].file().constant_pool.entries.len() as i32)
        })
        .add(
            "getTagAt0",
            entry(|vm, class, index| Ok(Some(i32::from(vm.area[class].file().constant_pool.get(index).tag())))),
        )
        .add("getIntAt0", entry(number::<i32>))
        .add("getLongAt0", entry(number::<i64>))
        .add("getFloatAt0", entry(number::<f32>))
        .add("getDoubleAt0", entry(number::<f64>))
        .add(
            "getUTF8At0",
            entry(|vm, class, index| {
                let parsed = vm.area[class].parsed.clone();
                parsed.file().constant_pool.utf8(index).map(|text| vm.interned(text)).transpose()
            }),
        )
        .add(
            "getStringAt0",
            entry(|vm, class, index| {
                let parsed = vm.area[class].parsed.clone();
                parsed.file().constant_pool.string(index).map(|text| vm.interned(text)).transpose()
            }),
        )
        .add(
            "getClassAt0",
            entry(|vm, class, index| {
                let is_class = vm.area[class].file().constant_pool.class_name(index).is_some();
                is_class
                    .then(|| resolution::resolve_class(vm, class, index).and_then(|found| vm.mirror(found)))
                    .transpose()
            }),
        );
}

/// A native that reads one entry. `read` gives none if the entry is of the wrong kind.
fn entry<T>(
    read: fn(&mut Vm, Class, u16) -> Completion<Option<T>>,
) -> impl Fn(&mut Vm, Reference, Reference, i32) -> Completion<T> {
    move |vm, _, mirror, index| {
        let class = class_in(vm, mirror)?;
        if !(1..vm.area[class].file().constant_pool.entries.len() as i32).contains(&index) {
            return Err(vm.throw(ILLEGAL_ARGUMENT, "Constant pool index out of bounds"));
        }
        read(vm, class, index as u16)?.ok_or_else(|| vm.throw(ILLEGAL_ARGUMENT, "Wrong type at constant pool index"))
    }
}

fn number<T: Computational>(vm: &mut Vm, class: Class, index: u16) -> Completion<Option<T>> {
    Ok(dynamic::numeric_constant(vm.area[class].file().constant_pool.get(index)).and_then(|value| value.get()))
}
