//! `Unsafe`'s reads and writes. Each is checked against the object's layout, and a wild one ends the run.
//!
//! Threads switch only at counted points, so every access is atomic and ordered.

use refjvm_spec::ch2_structure::{Boolean, Computational, Stored, Type};
use refjvm_spec::ch4_class_file::attributes::ConstantValue;
use refjvm_spec::ch5_linking::initialization::{Initialization, Initializer, initialize};
use refjvm_spec::ch5_linking::{Class, Field};

use super::class_in;
use super::members::field_of;
use super::reflection::allocate_instance;
use crate::machine::Ending;
use crate::machine::classes::Role;
use crate::machine::heap::{self, ARRAY_BASE, address_of, size_of_type};
use crate::machine::native_memory::mapping_faults;
use crate::machine::throwing::MAPPING_FAULT;
use crate::natives::prelude::*;
use crate::natives::registry::{Argument, Natives, Returned};

pub const UNSAFE: &str = "jdk/internal/misc/Unsafe";

/// Added to the offset of a static field, whose base is its class's mirror. The next bit is set for a reference.
const STATIC: i64 = 1 << 28;
const STATIC_REFERENCE: i64 = STATIC << 1;

pub fn register(registry: &mut Registry) {
    let natives = registry
        .class(UNSAFE)
        .nothing_to_do("registerNatives|loadFence|storeFence|fullFence")
        .add("objectFieldOffset0|staticFieldOffset0", |vm: &mut Vm, _: Reference, field: Reference| {
            unsafe_offset(vm, field_of(vm, field))
        })
        .add("objectFieldOffset1", |vm: &mut Vm, _: Reference, mirror: Reference, name: Reference| {
            let (class, wanted) = (class_in(vm, mirror)?, vm.modified_utf8(name));
            let field = vm.area.fields(class).find(|(_, declared)| declared.name() == wanted).map(|(field, _)| field);
            field
                .map(|field| unsafe_offset(vm, field))
                .ok_or_else(|| vm.throw("java/lang/InternalError", vm.text(name)))
        })
        .add("staticFieldBase0", |vm: &mut Vm, _: Reference, field: Reference| {
            prepare_static_field_base(vm, field_of(vm, field))
        })
        .add("arrayBaseOffset0", |vm: &mut Vm, _: Reference, mirror: Reference| {
            array_class(vm, mirror).map(|_| ARRAY_BASE as i32)
        })
        .add("arrayIndexScale0", |vm: &mut Vm, _: Reference, mirror: Reference| {
            array_class(vm, mirror).map(|class| 1 << vm.classes[class].component_shift)
        })
        .add("shouldBeInitialized0", |vm: &mut Vm, _: Reference, mirror: Reference| {
            vm.class_of_mirror(mirror).is_some_and(|class| vm.area[class].initialization != Initialization::Done)
        })
        .add("ensureClassInitialized0", |vm: &mut Vm, _: Reference, mirror: Reference| {
            vm.class_of_mirror(mirror).map_or(Ok(()), |class| initialize(vm, class))
        })
        .add("allocateInstance", |vm: &mut Vm, _: Reference, mirror: Reference| {
            let class = vm.class_of_mirror(mirror).ok_or_else(|| vm.throw_bare("java/lang/InstantiationException"))?;
            allocate_instance(vm, class)
        })
        .add("throwException", |_: &mut Vm, _: Reference, exception: Reference| Err::<(), _>(Abrupt::Throw(exception)));
    let natives = plain::<Boolean, i32>(natives, "getBoolean|getBooleanVolatile", "putBoolean|putBooleanVolatile");
    let natives = plain::<i8, i32>(natives, "getByte|getByteVolatile", "putByte|putByteVolatile");
    let natives = plain::<u16, i32>(natives, "getChar|getCharVolatile", "putChar|putCharVolatile");
    let natives = plain::<i16, i32>(natives, "getShort|getShortVolatile", "putShort|putShortVolatile");
    let natives = plain::<i32, i32>(natives, "getInt|getIntVolatile", "putInt|putIntVolatile");
    let natives = plain::<i64, i64>(natives, "getLong|getLongVolatile", "putLong|putLongVolatile");
    let natives = plain::<f32, f32>(natives, "getFloat|getFloatVolatile", "putFloat|putFloatVolatile");
    let natives = plain::<f64, f64>(natives, "getDouble|getDoubleVolatile", "putDouble|putDoubleVolatile");
    let natives = plain::<Reference, Option<Reference>>(
        natives,
        "getReference|getReferenceVolatile",
        "putReference|putReferenceVolatile",
    );
    let natives = atomic::<i32, i32>(natives, "compareAndSetInt", "compareAndExchangeInt");
    let natives = atomic::<i64, i64>(natives, "compareAndSetLong", "compareAndExchangeLong");
    atomic::<Reference, Option<Reference>>(natives, "compareAndSetReference", "compareAndExchangeReference");
}

/// `T` is the type in memory, and `Passed` the type of the native's argument.
fn plain<'a, T: Stored, Passed: Argument + Returned>(
    natives: Natives<'a>,
    getters: &'static str,
    setters: &'static str,
) -> Natives<'a>
where
    T::Loaded: Returned,
{
    natives
        .leaf(getters, |vm: &mut Vm, _: Reference, base: Option<Reference>, offset: i64| {
            read::<T>(vm, base, offset).map(T::to_loaded)
        })
        .leaf(setters, |vm: &mut Vm, _: Reference, base: Option<Reference>, offset: i64, value: Passed| {
            let value = T::narrow(Computational::from_slot(value.into_bits()?));
            heap::encode(place(vm, base, offset, T::TYPE)?, value);
            check_mapping_fault(base)
        })
}

fn atomic<'a, T, Passed: Argument + Returned + Copy>(
    natives: Natives<'a>,
    set: &'static str,
    exchange: &'static str,
) -> Natives<'a>
where
    T: Stored<Loaded = T> + Computational + Returned + PartialEq,
{
    /// The value that was there, and whether it was the expected one.
    #[inline(always)]
    fn compare<T: Stored + Computational + PartialEq>(
        vm: &mut Vm,
        base: Option<Reference>,
        offset: i64,
        expected: u64,
        new: u64,
    ) -> Completion<(T, bool)> {
        let bytes = place(vm, base, offset, T::TYPE)?;
        let found: T = heap::decode(bytes);
        let is_expected = found == T::from_slot(expected);
        heap::encode(bytes, if is_expected { T::from_slot(new) } else { found });
        check_mapping_fault(base).map(|()| (found, is_expected))
    }
    natives
        .leaf(set, |vm: &mut Vm, _: Reference, base: Option<Reference>, offset: i64, expected: Passed, new: Passed| {
            compare::<T>(vm, base, offset, expected.into_bits()?, new.into_bits()?).map(|(_, is_set)| is_set)
        })
        .add(
            exchange,
            |vm: &mut Vm, _: Reference, base: Option<Reference>, offset: i64, expected: Passed, new: Passed| {
                compare::<T>(vm, base, offset, expected.into_bits()?, new.into_bits()?).map(|(found, _)| found)
            },
        )
}

fn array_class(vm: &mut Vm, mirror: Reference) -> Completion<Class> {
    let class = vm.class_of_mirror(mirror).filter(|&class| vm.area[class].is_array());
    class.ok_or_else(|| vm.throw(super::ILLEGAL_ARGUMENT, "not an array class"))
}

/// Returns the base by which `Unsafe` knows a static field. An access through it initializes no class, and the library
/// relies on HotSpot to have stored any `ConstantValue` at load time, so this stores it now.
pub fn prepare_static_field_base(vm: &mut Vm, field: Field) -> Completion<Reference> {
    use Initialization::{Done, Erroneous, InProgress};
    let declared = vm.area.field(field);
    if declared.is_static()
        && !matches!(vm.area[field.class].initialization, InProgress(_) | Done | Erroneous(_))
        && let Some(ConstantValue { constantvalue_index }) = declared.file.find(&declared.member.attributes)
    {
        refjvm_spec::ch5_linking::linking::link(vm, field.class)?;
        vm.assign_constant(field, constantvalue_index)?;
    }
    vm.mirror(field.class)
}

/// The offset by which `Unsafe` knows a field.
pub fn unsafe_offset(vm: &Vm, field: Field) -> i64 {
    let (declared, offset) = (vm.area.field(field), i64::from(vm.instance_place(field)));
    match (declared.is_static(), Type::of_descriptor(declared.descriptor())) {
        (false, _) => offset,
        (true, Some(Type::Reference)) => offset | STATIC | STATIC_REFERENCE,
        (true, _) => offset | STATIC,
    }
}

#[cold]
pub fn wild(vm: &mut Vm, base: Option<Reference>, offset: i64) -> Abrupt {
    let target = base.map_or_else(
        || format!("address {offset:#x}"),
        |base| format!("offset {offset} of a {}", vm.class_name(vm.class_of(base))),
    );
    vm.stop(Ending::Fatal(format!("the program made a wild access through Unsafe, at {target}")))
}

#[inline(always)]
fn read<T: Stored>(vm: &mut Vm, base: Option<Reference>, offset: i64) -> Completion<T> {
    let (size, is_reference) = (size_of_type(T::TYPE), T::TYPE == Type::Reference);
    let found = match base {
        Some(base) => heap_address(vm, base, offset, size, is_reference).map(|address| vm.heap.read(address)),
        None => vm.native_memory.get(offset, size).filter(|_| !is_reference).map(heap::decode),
    };
    let value = found.ok_or_else(|| fail_access(vm, base, offset, size))?;
    check_mapping_fault(base).map(|()| value)
}

/// Must follow each access through `base`, which is none for native memory.
#[inline(always)]
pub fn check_mapping_fault(base: Option<Reference>) -> Completion {
    if base.is_none() && mapping_faults::take_fault() { Err(MAPPING_FAULT) } else { Ok(()) }
}

/// Completes an access of `size` bytes that was refused: it is either past the end of a mapped file, or wild.
#[cold]
pub fn fail_access(vm: &mut Vm, base: Option<Reference>, offset: i64, size: usize) -> Abrupt {
    let is_in_file_mapping = base.is_none() && vm.native_memory.get_file_pages(offset, size).is_some();
    if is_in_file_mapping { MAPPING_FAULT } else { wild(vm, base, offset) }
}

#[inline(always)]
fn place(vm: &mut Vm, base: Option<Reference>, offset: i64, stored: Type) -> Completion<&mut [u8]> {
    writable(vm, base, offset, size_of_type(stored), stored == Type::Reference)
}

/// The bytes at `offset` in `base`, or at that address if there is no base.
#[inline(always)]
pub fn writable(
    vm: &mut Vm,
    base: Option<Reference>,
    offset: i64,
    size: usize,
    is_reference: bool,
) -> Completion<&mut [u8]> {
    match base.map(|base| heap_address(vm, base, offset, size, is_reference)) {
        Some(Some(address)) => Ok(vm.heap.bytes_mut(address..address + size)),
        None if !is_reference && vm.native_memory.get_mut(offset, size).is_some() => {
            vm.native_memory.get_mut(offset, size).ok_or(MAPPING_FAULT)
        }
        _ => Err(fail_access(vm, base, offset, size)),
    }
}

/// Where `size` bytes of an object are, if they hold one reference or only primitive values, as the caller expects.
#[inline(always)]
pub fn heap_address(vm: &Vm, mut object: Reference, mut offset: i64, size: usize, is_reference: bool) -> Option<usize> {
    if offset & STATIC != 0 && vm.classes[vm.class_of(object)].role == Role::Mirror {
        object =
            vm.classes[vm.class_of_mirror(object)?].statics[usize::from(offset & STATIC_REFERENCE != 0)].non_null()?;
        offset &= !(STATIC | STATIC_REFERENCE);
    }
    let (data, start) = (&vm.classes[vm.class_of(object)], usize::try_from(offset).ok()?);
    let is_right = if data.instance_size == 0 {
        start >= ARRAY_BASE
            && is_reference == (data.role == Role::ReferenceArray)
            && (!is_reference || start % size == 0)
    } else {
        let referent = matches!(data.role, Role::Reference(_)).then_some(&vm.library.referent_offset);
        let mut references = data.reference_offsets.iter().chain(referent).map(|&at| at as usize);
        match is_reference {
            true => references.any(|at| at == start),
            false => {
                start >= data.first_field as usize
                    && !references.any(|at| at < start + size && start < at + size_of::<Reference>())
            }
        }
    };
    (is_right && start + size <= vm.size_of(object)).then(|| address_of(object) + start)
}
