//! The beans of `java.lang.management` that describe the machine, its memory and its host.

use refjvm_spec::ch2_structure::Value;

use super::channels::descriptor_limit;
use super::processes::{Facts, own_id};
use crate::natives::prelude::*;

const MACHINE: &str = "sun/management/VMManagementImpl";
const MEMORY: &str = "sun/management/MemoryImpl";
const HELPER: &str = "sun/management/ManagementFactoryHelper";

pub fn register(registry: &mut Registry) {
    machine(registry);
    memory(registry);
    system(registry);
    registry.class("sun/rmi/transport/GC").add("maxObjectInspectionAge", |vm: &mut Vm| {
        vm.host.elapsed().saturating_sub(vm.collector.last_ended).as_millis() as i64
    });
    // It has no flags of the kind that HotSpot's `-XX:` sets.
    registry
        .class("com/sun/management/internal/Flag")
        .nothing_to_do("initialize")
        .any_descriptor("getInternalFlagCount|getFlags", |_| Ok(0))
        .add("getAllFlagNames", |vm: &mut Vm| vm.string_array::<&str>([]));
}

fn machine(registry: &mut Registry) {
    let live = |vm: &Vm, daemons_only: bool| {
        vm.threads.all.iter().filter(|(_, thread)| thread.is_daemon || !daemons_only).count() as i32
    };
    registry
        .class(MACHINE)
        // The version of the interface between these beans and their JVM.
        .add("getVersion0", |vm: &mut Vm| vm.string("4.0"))
        .add("initOptionalSupportFields", |vm: &mut Vm| {
            ["objectMonitorUsageSupport", "synchronizerUsageSupport", "threadContentionMonitoringSupport"]
                .into_iter()
                .try_for_each(|name| vm.set_static(MACHINE, name, 1i8))
        })
        .add("isThreadCpuTimeEnabled|isThreadAllocatedMemoryEnabled|getVerboseGC", |_: &mut Vm, _: Reference| false)
        .add("isThreadContentionMonitoringEnabled", |vm: &mut Vm, _: Reference| vm.threads.is_contention_monitored)
        .add("getVerboseClass", |vm: &mut Vm, _: Reference| vm.options.verbose_class)
        .add("getTotalClassCount", |vm: &mut Vm, _: Reference| {
            (vm.area.classes.len() + vm.collector.unloaded_classes) as i64
        })
        .add("getUnloadedClassCount", |vm: &mut Vm, _: Reference| vm.collector.unloaded_classes as i64)
        .add("getProcessId", |vm: &mut Vm, _: Reference| own_id(vm))
        .add("getVmArguments0", |vm: &mut Vm, _: Reference| vm.string_array(vm.options.spelling.clone()))
        .add("getStartupTime", |vm: &mut Vm, _: Reference| {
            vm.host.wall_time().saturating_sub(vm.host.elapsed()).as_millis() as i64
        })
        .add("getUptime0", |vm: &mut Vm, _: Reference| vm.host.elapsed().as_millis() as i64)
        .add("getAvailableProcessors", |vm: &mut Vm, _: Reference| vm.get_processor_count())
        .add("getTotalThreadCount", |vm: &mut Vm, _: Reference| vm.threads.started as i64)
        .add("getPeakThreadCount", |vm: &mut Vm, _: Reference| vm.threads.peak as i32)
        .add("getLiveThreadCount", move |vm: &mut Vm, _: Reference| live(vm, false))
        .add("getDaemonThreadCount", move |vm: &mut Vm, _: Reference| live(vm, true));
    registry
        .class("sun/management/ClassLoadingImpl")
        .add("setVerboseClass", |vm: &mut Vm, is_on: bool| vm.options.verbose_class = is_on);
}

/// A `MemoryUsage` of the heap.
fn usage(vm: &mut Vm, used: usize) -> Completion<Reference> {
    let committed = vm.heap.committed().max(used);
    let sizes = [0, used, committed, vm.heap.limit.max(committed)].map(|size| Value::from(size as i64));
    vm.construct("java/lang/management/MemoryUsage", "(JJJJ)V", &sizes)
}

/// There is one pool, the heap, and one collector. The library keeps the bean of each.
fn memory(registry: &mut Registry) {
    let kept =
        |signature: &'static str| move |vm: &mut Vm, _: Reference| vm.call_static::<Reference>(MEMORY, signature, &[]);
    registry
        .class(MEMORY)
        .add("getMemoryPools0", |vm: &mut Vm| {
            // -1 says that there are no thresholds.
            let arguments = [vm.string("Heap")?.into(), 1.into(), (-1i64).into(), (-1i64).into()];
            let pool = vm.call_static(HELPER, "createMemoryPool(Ljava/lang/String;ZJJ)Ljava/lang/management/MemoryPoolMXBean;", &arguments)?;
            vm.reference_array("java/lang/management/MemoryPoolMXBean", &[pool])
        })
        .add("getMemoryManagers0", |vm: &mut Vm| {
            let signature = "createGarbageCollector(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/management/GarbageCollectorMXBean;";
            let arguments = [vm.string("Marking")?.into(), Reference::NULL.into()];
            let collector = vm.call_static(HELPER, signature, &arguments)?;
            vm.reference_array("java/lang/management/MemoryManagerMXBean", &[collector])
        })
        .add("getMemoryUsage0", |vm: &mut Vm, _: Reference, of_heap: bool| match of_heap {
            true => usage(vm, vm.heap.used),
            // The sum over no pools.
            false => vm.construct("java/lang/management/MemoryUsage", "(JJJJ)V", &[-1i64, 0, 0, -1].map(Value::from)),
        })
        // There is no log of collections to switch on.
        .nothing_to_do("setVerboseGC");
    registry
        .class("sun/management/MemoryManagerImpl")
        .add("getMemoryPools0", kept("getMemoryPools()[Ljava/lang/management/MemoryPoolMXBean;"));
    registry
        .class("sun/management/MemoryPoolImpl")
        .add("getMemoryManagers0", kept("getMemoryManagers()[Ljava/lang/management/MemoryManagerMXBean;"))
        .add("getUsage0", |vm: &mut Vm, _: Reference| usage(vm, vm.heap.used))
        .add("getPeakUsage0", |vm: &mut Vm, _: Reference| usage(vm, vm.collector.peak_usage.max(vm.heap.used)))
        .add("resetPeakUsage0", |vm: &mut Vm, _: Reference| vm.collector.peak_usage = 0)
        // Null says that the pool does not record it.
        .add("getCollectionUsage0", |_: &mut Vm, _: Reference| Reference::NULL);
    registry
        .class("sun/management/GarbageCollectorImpl")
        .add("getCollectionCount", |vm: &mut Vm, _: Reference| i64::from(vm.collector.count))
        .add("getCollectionTime", |vm: &mut Vm, _: Reference| vm.collector.time.as_millis() as i64);
}

fn system(registry: &mut Registry) {
    const HOST: &str = "facts about its host";
    let fact =
        |find: fn() -> Option<i64>| move |vm: &mut Vm, _: Reference| vm.permit(HOST).map(|()| find().unwrap_or(-1));
    fn size(units: fn(&rustix::system::Sysinfo) -> u64) -> Option<i64> {
        let info = rustix::system::sysinfo();
        Some((units(&info) * u64::from(info.mem_unit)) as i64)
    }
    registry
        .class("com/sun/management/internal/OperatingSystemImpl")
        .nothing_to_do("initialize0")
        .add("getCommittedVirtualMemorySize0", fact(|| Some(Facts::of(std::process::id().into())?.virtual_size)))
        .add("getProcessCpuTime0", fact(|| Some(Facts::of(std::process::id().into())?.cpu_time)))
        .add("getTotalMemorySize0", fact(|| size(|info| info.totalram)))
        .add("getFreeMemorySize0", fact(|| size(|info| info.freeram)))
        .add("getTotalSwapSpaceSize0", fact(|| size(|info| info.totalswap)))
        .add("getFreeSwapSpaceSize0", fact(|| size(|info| info.freeswap)))
        .add("getMaxFileDescriptorCount0", fact(|| Some(descriptor_limit())))
        .add("getOpenFileDescriptorCount0", fact(|| Some(std::fs::read_dir("/proc/self/fd").ok()?.count() as i64 - 1)))
        // A negative load means that it is not available.
        .add("getProcessCpuLoad0|getCpuLoad0", |_: &mut Vm, _: Reference| -1.0f64);
    // It does not take the limits of a container into account.
    registry
        .class("jdk/internal/platform/CgroupMetrics")
        .add("isUseContainerSupport|isContainerized0", |_: &mut Vm| false);
    registry.class("jdk/internal/misc/Unsafe").add(
        "getLoadAverage0",
        |vm: &mut Vm, _: Reference, loads: Reference, count: i32| {
            vm.permit(HOST)?;
            for (index, load) in (0..count.min(vm.array_length(loads))).zip(rustix::system::sysinfo().loads) {
                vm.set_component(loads, index, load as f64 / 65536.0);
            }
            Ok(count)
        },
    );
}
