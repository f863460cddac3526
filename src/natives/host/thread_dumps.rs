//! `ThreadMXBean`: what each thread holds and awaits.

use refjvm_spec::ch2_structure::monitors::Monitors;
use refjvm_spec::ch2_structure::{Thread, Value};

use crate::machine::library::backtrace::Position;
use crate::machine::library::threads::Status;
use crate::machine::threads::Awaited;
use crate::natives::prelude::*;

const THREAD: &str = "java/lang/Thread";
const SYNCHRONIZER: &str = "java/util/concurrent/locks/AbstractOwnableSynchronizer";
const INFO: &str = "java/lang/management/ThreadInfo";

pub fn register(registry: &mut Registry) {
    registry
        .class("sun/management/ThreadImpl")
        .add("getThreads", |vm: &mut Vm| vm.reference_array(THREAD, &vm.thread_objects()))
        .add("resetPeakThreadCount0", |vm: &mut Vm| vm.threads.peak = vm.threads.all.len())
        .add("setThreadContentionMonitoringEnabled0", |vm: &mut Vm, is_enabled: bool| {
            vm.threads.is_contention_monitored = is_enabled
        })
        // The library passes only the id 0, which stands for all threads.
        .add("resetContentionTimes0", |vm: &mut Vm, _: i64| {
            vm.threads.all.iter_mut().for_each(|(_, thread)| thread.contention_times = Default::default())
        })
        .add("getThreadInfo1", |vm: &mut Vm, ids: Reference, depth: i32, into: Reference| {
            for (thread, index) in with_ids(vm, ids).into_iter().zip(0..vm.array_length(into)) {
                let info = describe(vm, thread, depth, false, &[])?;
                vm.set_component(into, index, info);
            }
            Ok(())
        })
        .add(
            "dumpThreads0",
            |vm: &mut Vm, ids: Option<Reference>, with_monitors: bool, with_synchronizers: bool, depth: i32| {
                let synchronizer_class = vm.bootstrap_class(SYNCHRONIZER)?;
                let synchronizers = if with_synchronizers { vm.find_instances(synchronizer_class) } else { Vec::new() };
                let threads = ids.map_or_else(|| vm.thread_objects(), |ids| with_ids(vm, ids));
                let infos: Vec<_> = threads
                    .into_iter()
                    .map(|thread| describe(vm, thread, depth, with_monitors, &synchronizers))
                    .collect::<Completion<_>>()?;
                let infos: Vec<_> = infos.into_iter().filter(|info| ids.is_some() || !info.is_null()).collect();
                vm.reference_array(INFO, &infos)
            },
        )
        .add("findMonitorDeadlockedThreads0", |vm: &mut Vm| deadlocked(vm, false))
        .add("findDeadlockedThreads0", |vm: &mut Vm| deadlocked(vm, true));
}

/// Null for an id that no live thread has.
fn with_ids(vm: &Vm, ids: Reference) -> Vec<Reference> {
    let by_id: rustc_hash::FxHashMap<i64, _> =
        vm.thread_objects().into_iter().map(|thread| (vm.get(thread, "tid"), thread)).collect();
    vm.components(ids).iter().map(|id| by_id.get(id).copied().unwrap_or_default()).collect()
}

/// The object that a thread is blocked on, and the thread that owns it.
fn obstacle(vm: &Vm, thread: Thread) -> Option<(Reference, Option<Thread>)> {
    match vm.threads[thread].awaiting? {
        Awaited::Monitor(object) | Awaited::Notification(object) => {
            Some((object, vm.monitor(object).map(|locked| locked.owner)))
        }
        Awaited::Permit(_) => {
            let blocker = vm.get::<Reference>(vm.threads[thread].object, "parkBlocker").non_null()?;
            let has_owner = vm.is_instance_of(blocker, SYNCHRONIZER);
            let owner = has_owner.then(|| vm.get::<Reference>(blocker, "exclusiveOwnerThread"));
            Some((blocker, owner.and_then(|owner| vm.thread_of(owner.non_null()?))))
        }
        _ => None,
    }
}

/// The threads that are on a cycle of waiting; null if there are none.
fn deadlocked(vm: &mut Vm, with_synchronizers: bool) -> Completion<Option<Reference>> {
    let awaited_thread = |&thread: &Thread| match vm.threads[thread].awaiting? {
        // The bean reports only platform threads, and it is the virtual thread that is blocked.
        _ if vm.threads[thread].current != vm.threads[thread].object => None,
        Awaited::Monitor(_) => obstacle(vm, thread)?.1,
        Awaited::Permit(_) if with_synchronizers => obstacle(vm, thread)?.1,
        _ => None,
    };
    let is_on_cycle = |thread| {
        std::iter::successors(awaited_thread(&thread), awaited_thread)
            .take(vm.threads.all.len())
            .any(|other| other == thread)
    };
    let found: Vec<_> =
        vm.thread_objects().into_iter().filter(|&object| vm.thread_of(object).is_some_and(is_on_cycle)).collect();
    (!found.is_empty()).then(|| vm.reference_array(THREAD, &found)).transpose()
}

/// A `ThreadInfo`; null if the thread is not alive. A negative `depth` asks for the whole stack.
fn describe(
    vm: &mut Vm,
    object: Reference,
    depth: i32,
    with_monitors: bool,
    all_synchronizers: &[Reference],
) -> Completion<Reference> {
    let Some(thread) = object.non_null().and_then(|object| vm.thread_of(object)) else { return Ok(Reference::NULL) };
    let (mounted, floor) = (vm.threads[thread].current, vm.natives.continuations.floor(thread));
    // A carrier is reported as waiting for its virtual thread, whose frames are not shown.
    let (lock, owner, status) = if mounted != object {
        (mounted, mounted, Status::InWait as i32)
    } else {
        let (lock, owner) = obstacle(vm, thread).unwrap_or_default();
        (lock, owner.map_or_default(|owner| vm.threads[owner].object), vm.thread_status(object))
    };
    let stack = vm.stack_of(thread);
    let shown: Vec<_> = (0..floor.map_or(stack.frames.len(), |floor| floor - 1))
        .rev()
        .filter(|&at| !stack.frames[at].routine.is_hidden)
        .take(depth as usize)
        .collect();
    let positions: Vec<_> = shown.iter().map(|&at| Position::of(&stack.frames[at])).collect();
    let held = stack.held.iter().rev().filter(|held| with_monitors && held.object != lock);
    let (monitors, depths): (Vec<_>, Vec<_>) = held
        .filter_map(|held| Some((held.object, shown.iter().position(|&at| at + 1 == held.depth as usize)? as i32)))
        .unzip();

    let is_owned = |&synchronizer: &Reference| vm.get::<Reference>(synchronizer, "exclusiveOwnerThread") == object;
    let synchronizers: Vec<_> = all_synchronizers.iter().copied().filter(is_owned).collect();

    // A time of -1 is one that is not measured.
    let mut arguments: Vec<Value> = vec![object.into(), status.into(), lock.into(), owner.into()];
    let record = &vm.threads[thread];
    let [blocked_time, waited_time] = record
        .contention_times
        .map(|time| if vm.threads.is_contention_monitored { time.as_millis() as i64 } else { -1 });
    arguments.extend([record.times_blocked, blocked_time, record.times_waited, waited_time].map(Value::from));
    arguments.extend(
        [vm.stack_trace_elements(&positions)?, vm.reference_array("java/lang/Object", &monitors)?].map(Value::from),
    );
    arguments.extend(
        [vm.primitive_array(&depths)?, vm.reference_array("java/lang/Object", &synchronizers)?].map(Value::from),
    );
    let descriptor = "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V";
    vm.construct(INFO, descriptor, &arguments)
}
