//! What the library asks about the JVM as a whole: `Runtime`, `Shutdown`, `VM`, `CDS` and `Perf`.

use refjvm_spec::ch5_linking::Loader;

use crate::machine::Ending;
use crate::machine::heap::collector::Soft;
use crate::natives::prelude::*;

pub fn register(registry: &mut Registry) {
    registry
        .class("java/lang/Runtime")
        .add("availableProcessors", |vm: &mut Vm, _: Reference| vm.get_processor_count())
        .add("freeMemory", |vm: &mut Vm, _: Reference| (vm.heap.committed() - vm.heap.used) as i64)
        .add("totalMemory", |vm: &mut Vm, _: Reference| vm.heap.committed() as i64)
        .add("maxMemory", |vm: &mut Vm, _: Reference| vm.heap.limit as i64)
        .add("gc", |vm: &mut Vm, _: Reference| {
            if vm.options.flags.ignores_explicit_gc {
                return Ok(());
            }
            vm.collect(Soft::Keep);
            // Programs expect cleared references to be enqueued soon after.
            vm.yield_now()
        });
    registry.class("java/lang/Shutdown").nothing_to_do("beforeHalt").add("halt0", |vm: &mut Vm, status: i32| {
        vm.trace_end(&format!("the JVM exits with status {status}"));
        Err::<(), _>(vm.stop(Ending::Exit(status)))
    });
    registry
        .class("jdk/internal/misc/VM")
        .nothing_to_do("initialize")
        .add("getRuntimeArguments", |vm: &mut Vm| vm.string_array(vm.options.spelling.clone()))
        .add("getNanoTimeAdjustment", |vm: &mut Vm, seconds: i64| {
            let nanoseconds = vm.host.wall_time().as_nanos() as i128 - i128::from(seconds) * 1_000_000_000;
            // -1 asks the caller for a closer offset.
            if (nanoseconds / 1_000_000_000).abs() >> 32 == 0 { nanoseconds as i64 } else { -1 }
        })
        .add("latestUserDefinedLoader0", |vm: &mut Vm| {
            let classes = vm.stack.frames.iter().rev().map(|frame| frame.routine.method.class);
            let mut loaders =
                classes.filter(|&class| !super::reflection::is_accessor(vm, class)).map(|class| vm.area[class].loader);
            let found = loaders.find(|&loader| loader != Loader::BOOTSTRAP && !vm.is_platform_loader(loader));
            found.map(|loader| vm.classes[loader].object)
        });
    registry
        .class("jdk/internal/misc/PreviewFeatures")
        .add("isPreviewEnabled", |vm: &mut Vm| vm.options.enable_preview);
    registry.class("java/util/concurrent/atomic/AtomicLong").add("VMSupportsCS8", |_: &mut Vm| true);
    registry.class("jdk/internal/vm/ForeignLinkerSupport").add("isSupported0", |_: &mut Vm| false);

    // With no lanes in hardware, the vector API computes in Java.
    registry
        .class("jdk/internal/vm/vector/VectorSupport")
        .nothing_to_do("registerNatives")
        .add("getMaxLaneCount", |_: &mut Vm, _: Reference| -1)
        .add("getCPUFeatures", |vm: &mut Vm| vm.string(""));

    // There is no archive of shared classes to use or to dump.
    registry
        .class("jdk/internal/misc/CDS")
        .add("isDumpingClassList0|isDumpingArchive0|isSharingEnabled0", |_: &mut Vm| false)
        .add("getCDSConfigStatus", |_: &mut Vm| 0)
        // Unless this is 0, it replaces the clock as the seed of the order of `Set.of`, which a schedule depends on.
        .add("getRandomSeedForDumping", |vm: &mut Vm| vm.options.seed.map_or(0, |seed| (seed << 1 | 1) as i64))
        .nothing_to_do("initializeFromArchive|logLambdaFormInvoker");

    // A counter is kept, though no tool can attach to read it.
    registry
        .class("jdk/internal/perf/Perf")
        .nothing_to_do("registerNatives")
        .add("createLong", |vm: &mut Vm, _: Reference, _name: Reference, _variability: i32, _units: i32, value: i64| {
            let bytes = vm.byte_array(&value.to_le_bytes())?;
            vm.call_static::<Reference>("java/nio/ByteBuffer", "wrap([B)Ljava/nio/ByteBuffer;", &[bytes.into()])
        })
        .add("highResCounter", |vm: &mut Vm, _: Reference| vm.host.elapsed().as_nanos() as i64)
        .add("highResFrequency", |_: &mut Vm, _: Reference| 1_000_000_000i64);
}
