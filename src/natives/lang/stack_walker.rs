//! `StackWalker`. The library reads frames in batches, from inside the call that starts the walk.

use std::ops::Range;

use refjvm_spec::ch2_structure::Value;
use refjvm_spec::ch6_instructions::invocation::Linked;

use super::method_handles::{CALLER_SENSITIVE, bind_method};
use crate::machine::library::backtrace::Position;
use crate::machine::stack::Frame;
use crate::natives::prelude::*;

const WALKER: &str = "java/lang/StackStreamFactory$AbstractStackWalker";

/// The bits of a walk's mode.
const CLASSES_ONLY: i64 = 0x2;
const FINDS_CALLER: i64 = 0x4;
const SHOWS_HIDDEN: i64 = 0x20;
const LIVE_FRAMES: i64 = 0x100;
/// A flag of JDK 25's `ClassFrameInfo`.
const HIDDEN: i32 = 0x40_0000;

pub struct Walk {
    mode: i64,
    /// None for the running thread's stack.
    continuation: Option<Reference>,
    /// The frames that are yet to be read, from the end.
    remaining: Range<usize>,
}

type Nullable = Option<Reference>;

pub fn register(registry: &mut Registry) {
    registry.class("java/lang/StackStreamFactory").add("checkStackWalkModes", |_: &mut Vm| true);
    // Up to JDK 21 the library gives a count and takes an end. JDK 25 gives an end and takes a count.
    registry
        .class(WALKER)
        .add(
            "callStackWalk",
            |vm: &mut Vm, this: Reference, mode: i64, _: i32, count: i32, start: i32, frames: Reference| {
                walk(vm, this, mode, None, frames, start..start + count)
            },
        )
        .add(
            "callStackWalk",
            |vm: &mut Vm,
             this: Reference,
             mode: i64,
             _: i32,
             _: Nullable,
             of: Nullable,
             count: i32,
             start: i32,
             frames: Reference| { walk(vm, this, mode, of, frames, start..start + count) },
        )
        .add(
            "callStackWalk",
            |vm: &mut Vm,
             this: Reference,
             mode: i32,
             _: i32,
             _: Nullable,
             of: Nullable,
             end: i32,
             start: i32,
             frames: Reference| { walk(vm, this, mode.into(), of, frames, start..end) },
        )
        .add(
            "fetchStackFrames",
            |vm: &mut Vm, _: Reference, _: i64, anchor: i64, count: i32, start: i32, frames: Reference| {
                fill(vm, anchor, frames, start..start + count)
            },
        )
        .add(
            "fetchStackFrames",
            |vm: &mut Vm, _: Reference, _: i32, anchor: i64, _: i32, end: i32, start: i32, frames: Reference| {
                fill(vm, anchor, frames, start..end).map(|end| end - start)
            },
        )
        .add("setContinuation", |vm: &mut Vm, _: Reference, anchor: i64, _: Nullable, continuation: Nullable| {
            let remaining = 0..frames_of(vm, continuation).len();
            walk_at(vm, anchor).map(|walk| (walk.continuation, walk.remaining) = (continuation, remaining))
        });
    // The fast engine keeps no locals or operands at their own indices.
    registry.class("java/lang/LiveStackFrameInfo").intrinsic("getLocals|getStack", |vm: &mut Vm, _: Reference| {
        Err::<Reference, _>(
            vm.throw("java/lang/UnsupportedOperationException", "refjvm does not expose locals or operands"),
        )
    });
    registry.class("java/lang/StackFrameInfo").add("expandStackFrameInfo", |vm: &mut Vm, info: Reference| {
        let declared = vm.area.method(position_of(vm, info).method);
        for (field, text) in [("name", declared.name().to_vec()), ("type", declared.descriptor().to_vec())] {
            if vm.get::<Reference>(info, field).is_null() {
                let string = vm.interned(&text)?;
                vm.set(info, field, string);
            }
        }
        Ok(())
    });
    registry
        .class("java/lang/StackTraceElement")
        .add("initStackTraceElement", |vm: &mut Vm, element: Reference, info: Reference| {
            vm.describe_position(element, position_of(vm, info))
        });
}

fn frames_of(vm: &Vm, continuation: Nullable) -> &[Frame] {
    match continuation {
        Some(continuation) => vm.natives.continuations.suspended(continuation).map_or(&[], |stack| &stack.frames),
        None => &vm.stack.frames,
    }
}

fn walk_at(vm: &mut Vm, anchor: i64) -> Completion<&mut Walk> {
    let key = (anchor as usize).wrapping_sub(1);
    if vm.natives.walks.contains(key) {
        Ok(&mut vm.natives.walks[key])
    } else {
        Err(vm.throw("java/lang/InternalError", "the walk has ended"))
    }
}

fn walk(
    vm: &mut Vm,
    walker: Reference,
    mode: i64,
    continuation: Nullable,
    frames: Reference,
    places: Range<i32>,
) -> Completion<Reference> {
    let is_walking = |frame: &&Frame| {
        let mut classes = vm.area.class_chain(frame.routine.method.class);
        classes.any(|class| {
            [WALKER, "java/lang/StackWalker"].iter().any(|name| vm.area.is_bootstrap_class(class, name.as_bytes()))
        })
    };
    let all = frames_of(vm, continuation);
    let floor =
        if continuation.is_none() { vm.natives.continuations.floor(vm.threads.current).unwrap_or(0) } else { 0 };
    let remaining = floor..all.len() - all.iter().rev().take_while(is_walking).count();
    let key = vm.natives.walks.insert(Walk { mode, continuation, remaining });
    let anchor = key as i64 + 1;
    let result = fill(vm, anchor, frames, places.clone()).and_then(|end| {
        let mut arguments: Vec<Value> = vec![walker.into(), anchor.into()];
        arguments.extend(
            [0, if vm.release() >= 25 { end } else { places.end } - places.start, places.start, end].map(Value::from),
        );
        vm.call_virtual(WALKER, "doStackWalk(JIIII)Ljava/lang/Object;", &arguments)
    });
    vm.natives.walks.remove(key);
    result
}

/// Describes the next frames at these places of `frames`, and gives the first place that is left.
fn fill(vm: &mut Vm, anchor: i64, frames: Reference, places: Range<i32>) -> Completion<i32> {
    let mut place = places.start;
    while place < places.end.min(vm.array_length(frames)) {
        let walk = walk_at(vm, anchor)?;
        let (mode, continuation) = (walk.mode, walk.continuation);
        let Some(frame_index) = walk.remaining.next_back() else { break };
        let Some(&frame) = frames_of(vm, continuation).get(frame_index) else { break };
        if !frame.routine.is_hidden || mode & (SHOWS_HIDDEN | FINDS_CALLER) == SHOWS_HIDDEN {
            describe(vm, &frame, mode, frames, place)?;
            if mode & LIVE_FRAMES != 0 && continuation.is_none() {
                let entries = vm.stack.held.iter().filter(|entry| entry.depth as usize == frame_index + 1);
                let monitors =
                    vm.reference_array("java/lang/Object", &entries.map(|entry| entry.object).collect::<Vec<_>>())?;
                vm.set(vm.component(frames, place), "monitors", monitors);
            }
            place += 1;
        }
    }
    Ok(place)
}

fn describe(vm: &mut Vm, frame: &Frame, mode: i64, frames: Reference, place: i32) -> Completion {
    let (method, info) = (frame.routine.method, vm.component::<Reference>(frames, place));
    let target = if mode & CLASSES_ONLY != 0 { vm.mirror(method.class)? } else { vm.resolved_method_name(method)? };
    if vm.release() >= 25 {
        let mut flags = vm.get::<i32>(info, "flags") & !0xff_ffff | i32::from(vm.area.method(method).flags().bits());
        flags |= if frame.routine.is_hidden { HIDDEN } else { 0 };
        flags |= if vm.has_annotation(method, "Ljdk/internal/reflect/CallerSensitive;") { CALLER_SENSITIVE } else { 0 };
        vm.set(info, "flags", flags);
        vm.set(info, "classOrMemberName", target);
    } else if mode & CLASSES_ONLY != 0 {
        vm.set_component(frames, place, target);
    } else {
        bind_method(vm, vm.get(info, "memberName"), Linked { named: method.class, resolved: method }, false)?;
    }
    if mode & CLASSES_ONLY == 0 {
        vm.set(info, "bci", frame.bytecode_offset().unwrap_or(0) as i32);
    }
    Ok(())
}

/// What a `StackFrameInfo` describes.
fn position_of(vm: &Vm, info: Reference) -> Position {
    let resolved = if vm.release() >= 25 {
        vm.get(info, "classOrMemberName")
    } else {
        vm.get(vm.get(info, "memberName"), "method")
    };
    let method = vm.resolved_method(resolved);
    let declared = vm.area.method(method);
    Position { method, offset: declared.file.code(declared.member).map(|_| vm.get::<i32>(info, "bci") as u32) }
}
