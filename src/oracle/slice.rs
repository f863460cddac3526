//! Dynamic slicing: the instructions on which one line of a run's output depends.
//!
//! Every slot, field and array has a shadow value, which is the set of instructions that produced it. A library call
//! depends on its arguments and on earlier calls on its receiver. Control dependence is over-approximated by every
//! branch, virtual call and throw since the previous output.

use std::hash::BuildHasher;
use std::ops::Range;

use refjvm_conformance::attribution::{Operation, count_recorded_operands, find_slot_permutation};
use refjvm_spec::ch2_structure::Kind;
use refjvm_spec::ch4_class_file::{MemberRef, MethodDescriptor, names};
use refjvm_spec::ch5_linking::Method;
use refjvm_spec::ch7_opcodes::Opcode::{self, *};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::notes::is_printing;
use super::operations::OperationLog;
use super::site_sets::{SiteSet, SiteSets};
use crate::machine::{Arrival, Event, FrameView};

/// The number of fields, arrays and library objects that have a shadow value.
const MAX_HEAP_LOCATIONS: usize = 1 << 20;

/// What an instruction decides about the values that depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It only pushes a constant, or copies or prints a value.
    Transfer,
    Computation,
    LibraryCall,
    MethodSelection,
    /// An `invokespecial`, or an `invokestatic` that names a class that inherits the method.
    MethodLookup,
    /// It names a class that inherits the field.
    FieldLookup,
}

/// An instruction in a method.
#[derive(Clone, Debug)]
pub struct Site {
    pub opcode: Opcode,
    pub role: Role,
    /// `Class.method:offset`.
    pub location: String,
}

#[derive(Clone, Debug, Default)]
pub struct Slice {
    /// In order of first execution.
    pub sites: Vec<Site>,
    /// Whether a limit may have left instructions out.
    pub is_truncated: bool,
    /// A sample of all that was executed up to the end of the line.
    pub operations: Vec<Operation>,
}

/// An object and the hash of a field's name. A static field has object 0, and an array or library object has field 0.
type HeapLocation = (u64, u64);

/// An instruction that has started and not yet completed.
struct PendingInstruction {
    site_index: usize,
    /// The instruction itself, and what it reads other than its stack operands. A call's arguments are included.
    inputs: SiteSet,
    written_location: Option<HeapLocation>,
    /// For a call, the hash of the method's name and the slot count of the arguments.
    call: Option<(u64, usize)>,
    /// Whether the called method is the case's own, so that `inputs` is replaced by what it returns.
    has_traced_callee: bool,
    has_result: bool,
    /// For the first execution of a member access: the class, the name and the descriptor.
    new_member: Option<[Vec<u8>; 3]>,
}

struct ShadowFrame {
    depth: usize,
    slots: Vec<SiteSet>,
    pending: Option<PendingInstruction>,
}

#[derive(Default)]
pub struct Slicer {
    /// The bytes of output whose dependencies are collected.
    line: Range<usize>,
    printed: usize,
    sites: Vec<Site>,
    site_indexes: FxHashMap<(Method, u32), (usize, SiteSet)>,
    sets: SiteSets,
    frames: Vec<ShadowFrame>,
    heap: FxHashMap<HeapLocation, SiteSet>,
    control: SiteSet,
    /// What the parts of `line` that have been printed depend on.
    printed_values: SiteSet,
    operations: OperationLog,
}

impl Slicer {
    pub fn new(line: Range<usize>) -> Slicer {
        Slicer { line, ..Slicer::default() }
    }

    /// Handles `event`, which occurs after `printed` bytes of output.
    pub fn handle_event(&mut self, printed: usize, event: &Event) {
        let Event::Executing { method, member, frame, .. } = *event else { return };
        if self.printed >= self.line.end {
            return;
        }
        let thrown = (frame.arrival == Arrival::Catch).then(|| self.collect_pending_inputs());
        let caller_depth = frame.depth - usize::from(frame.arrival == Arrival::Entry);
        while self.frames.pop_if(|shadow| shadow.depth > caller_depth).is_some() {}
        if std::mem::replace(&mut self.printed, printed) != printed {
            if printed <= self.line.start {
                self.control = SiteSet::default();
            } else {
                let inputs = self.collect_pending_inputs();
                self.printed_values = self.sets.merge(self.printed_values, inputs);
            }
            if printed >= self.line.end {
                return;
            }
        }
        if self.frames.last().is_none_or(|shadow| shadow.depth != frame.depth) {
            self.enter_frame(method, &frame);
        }
        let Some(mut shadow) = self.frames.pop() else { return };
        match (thrown, shadow.pending.take()) {
            (Some(exception), _) => {
                self.control = self.sets.merge(self.control, exception);
                shadow.slots.truncate(frame.max_locals);
                shadow.slots.push(exception);
            }
            (None, Some(pending)) => self.complete_instruction(pending, &mut shadow.slots, &frame),
            (None, None) => {}
        }
        shadow.slots.resize(frame.slots().len(), SiteSet::default());
        self.operations.record_operation(&frame);
        let pending = self.start_instruction(method, member, &mut shadow.slots, &frame);
        match self.frames.last_mut().and_then(|caller| caller.pending.as_mut()) {
            Some(call) if frame.instruction.opcode.is_return() && pending.has_result => {
                call.inputs = self.sets.merge(call.inputs, pending.inputs);
            }
            _ => {}
        }
        shadow.pending = Some(pending);
        self.frames.push(shadow);
    }

    pub fn finish(mut self) -> Slice {
        // The run may have ended in the call that printed the line, or in an uncaught exception.
        let last_inputs = if self.printed < self.line.end { self.collect_pending_inputs() } else { SiteSet::default() };
        let dependencies = self.sets.merge_all(&[self.printed_values, self.control, last_inputs]);
        Slice {
            sites: self.sets.list_sites(dependencies).map(|index| self.sites[index].clone()).collect(),
            is_truncated: self.sets.is_truncated,
            operations: self.operations.finish(),
        }
    }

    /// What the innermost frame's current instruction depends on. An exception may depend on any stack operand.
    fn collect_pending_inputs(&mut self) -> SiteSet {
        let Some(ShadowFrame { slots, pending: Some(pending), .. }) = self.frames.last() else {
            return SiteSet::default();
        };
        let site = &mut self.sites[pending.site_index];
        if pending.call.is_some() {
            return pending.inputs;
        }
        if site.opcode == Checkcast {
            site.role = Role::Computation;
        }
        let operand_slot_count = match site.opcode {
            Return | New | Getstatic | Ldc | LdcW | Ldc2W => 0,
            Lastore | Dastore | Ldiv | Lrem => 4,
            opcode if (Iastore..=Sastore).contains(&opcode) => 3,
            Idiv | Irem | Putfield | Multianewarray => 2,
            opcode => 1 + usize::from((Iaload..=Saload).contains(&opcode)),
        };
        let operands = self.sets.merge_all(&slots[slots.len().saturating_sub(operand_slot_count)..]);
        self.sets.merge(pending.inputs, operands)
    }

    /// Pushes a shadow frame whose variables depend on the arguments of the call that led to it.
    fn enter_frame(&mut self, method: &[u8], frame: &FrameView) {
        let mut slots = Vec::new();
        if let Some(ShadowFrame { depth, slots: caller_slots, pending: Some(pending) }) = self.frames.last_mut()
            && let Some((name_hash, slot_count)) = pending.call
        {
            if *depth + 1 == frame.depth && name_hash == FxBuildHasher.hash_one(method) {
                slots.extend(&caller_slots[caller_slots.len().saturating_sub(slot_count)..]);
                let site = &mut self.sites[pending.site_index];
                (pending.inputs, pending.has_traced_callee) = (self.sets.insert_site(pending.site_index), true);
                if site.opcode != Invokestatic && method != names::INIT {
                    site.role = if site.opcode == Invokespecial { Role::MethodLookup } else { Role::MethodSelection };
                    let receiver = slots.first().copied().unwrap_or_default();
                    self.control = self.sets.merge_all(&[self.control, pending.inputs, receiver]);
                } else if site.role == Role::LibraryCall {
                    site.role = Role::Transfer;
                }
            } else if method != names::CLINIT {
                slots.resize(frame.max_locals, pending.inputs);
            }
        }
        self.frames.push(ShadowFrame { depth: frame.depth, slots, pending: None });
    }

    /// Applies the reads of the frame's current instruction, and its writes to local variables.
    fn start_instruction(
        &mut self,
        method: &[u8],
        member: Option<MemberRef>,
        slots: &mut [SiteSet],
        frame: &FrameView,
    ) -> PendingInstruction {
        let (opcode, local_index) = (frame.instruction.opcode, usize::from(frame.instruction.index));
        let site_count = self.sites.len();
        let (site_index, site) = self.intern_site(method, member, frame);
        let mut pending = PendingInstruction {
            site_index,
            inputs: site,
            written_location: None,
            call: None,
            has_traced_callee: false,
            has_result: has_result(opcode),
            new_member: member
                .filter(|member| site_index == site_count && member.name != names::INIT)
                .map(|member| [member.class, member.name, member.descriptor].map(<[u8]>::to_vec)),
        };
        // The value that is `position` values below the top of the stack.
        let get_operand = |position: usize| frame.slots().rev().flatten().nth(position).map_or(0, |value| value.bits);
        let top_size = frame.slots().rev().position(|slot| slot.is_some()).map_or(0, |position| position + 1);
        let top = slots.get(slots.len().wrapping_sub(top_size)).copied().unwrap_or_default();
        let field = || member.map_or(0, |member| FxBuildHasher.hash_one(member.name));
        let mut read_location = None;
        match opcode {
            // Only unverified code has such an index, and the engine stops at it.
            _ if opcode.local_slots() > 0 && local_index >= slots.len() => {}
            Getstatic => read_location = Some((0, field())),
            Getfield => read_location = Some((get_operand(0), field())),
            Putstatic => pending.written_location = Some((0, field())),
            Putfield => pending.written_location = Some((get_operand(1), field())),
            Iinc => slots[local_index] = self.sets.merge_all(&[slots[local_index], site, self.control]),
            _ if (Iload..=Aload3).contains(&opcode) => pending.inputs = self.sets.merge(site, slots[local_index]),
            _ if (Istore..=Astore3).contains(&opcode) => {
                slots[local_index] = self.sets.merge_all(&[top, site, self.control])
            }
            _ if (Iaload..=Saload).contains(&opcode) => read_location = Some((get_operand(1), 0)),
            _ if (Iastore..=Sastore).contains(&opcode) => pending.written_location = Some((get_operand(2), 0)),
            _ if (Ireturn..=Areturn).contains(&opcode) => pending.inputs = self.sets.merge(site, top),
            _ if opcode.invokes() => self.start_call(&mut pending, member, slots, frame),
            _ if frame.instruction.jumps() && count_recorded_operands(opcode) > 0 => {
                let operands =
                    self.sets.merge_all(&slots[slots.len().saturating_sub(count_recorded_operands(opcode))..]);
                self.control = self.sets.merge_all(&[self.control, site, operands]);
            }
            _ => {}
        }
        if let Some(&stored) = read_location.and_then(|location| self.heap.get(&location)) {
            pending.inputs = self.sets.merge(site, stored);
        }
        pending
    }

    fn start_call(
        &mut self,
        pending: &mut PendingInstruction,
        member: Option<MemberRef>,
        slots: &[SiteSet],
        frame: &FrameView,
    ) {
        let pool = &frame.area[frame.method.class].file().constant_pool;
        let call_site = || pool.dynamic(frame.instruction.index).map(|(.., descriptor)| descriptor);
        let descriptor = member.map(|member| member.descriptor).or_else(call_site).unwrap_or_default();
        let has_receiver = !matches!(frame.instruction.opcode, Invokestatic | Invokedynamic);
        let parameters = MethodDescriptor::of(descriptor).into_iter().flat_map(|parsed| parsed.parameters());
        let slot_count = usize::from(has_receiver) + parameters.map(|parameter| parameter.slots()).sum::<usize>();
        pending.call = Some((member.map_or(0, |member| FxBuildHasher.hash_one(member.name)), slot_count));
        pending.has_result = !descriptor.ends_with(b")V");
        let first_slot = slots.len().saturating_sub(slot_count);
        for (index, value) in frame.slots().enumerate().skip(first_slot) {
            let object = value.filter(|value| value.kind == Kind::Reference).map(|value| (value.bits, 0));
            let state = object.and_then(|location| self.heap.get(&location)).copied().unwrap_or_default();
            pending.inputs = self.sets.merge_all(&[pending.inputs, slots[index], state]);
            let is_mutable = |member: MemberRef| !is_printing(member) && member.class != b"java/lang/String";
            if has_receiver && index == first_slot && member.is_some_and(is_mutable) {
                pending.written_location = object;
            }
        }
    }

    /// Applies the effect on the stack and the heap of an instruction that has completed normally.
    fn complete_instruction(&mut self, pending: PendingInstruction, slots: &mut Vec<SiteSet>, frame: &FrameView) {
        let site = &mut self.sites[pending.site_index];
        if let Some([class, name, descriptor]) = &pending.new_member
            && let Some(named) = frame.area.recorded(frame.area[frame.method.class].loader, class)
            && site.role == Role::Transfer
            && !class.starts_with(b"java/")
            && !frame.area[named].is_array()
            && frame.area[named].file().declared_member(name, descriptor).is_none()
        {
            site.role = if site.opcode.invokes() { Role::MethodLookup } else { Role::FieldLookup };
        }
        if let Some((taken_count, left)) = find_slot_permutation(site.opcode) {
            let taken = slots.split_off(slots.len().saturating_sub(taken_count));
            slots.extend(left.iter().filter_map(|&index| Some(self.sets.merge(*taken.get(index)?, pending.inputs))));
            return;
        }
        let top_size = frame.slots().rev().position(|slot| slot.is_some()).map_or(0, |position| position + 1);
        let result_size = if pending.has_result { top_size } else { 0 };
        let first_operand = (frame.slots().len() - result_size).min(slots.len());
        let operands =
            if pending.call.is_some() { SiteSet::default() } else { self.sets.merge_all(&slots[first_operand..]) };
        let result = self.sets.merge(pending.inputs, operands);
        slots.truncate(first_operand);
        slots.resize(first_operand + result_size, result);
        if let Some(location) = pending.written_location.filter(|_| !pending.has_traced_callee) {
            // Only an instance field is a location of its own, whose earlier value is overwritten.
            let earlier = self.heap.get(&location).copied().filter(|_| site.opcode != Putfield).unwrap_or_default();
            if self.heap.len() < MAX_HEAP_LOCATIONS {
                self.heap.insert(location, self.sets.merge_all(&[earlier, result, self.control]));
            } else {
                self.sets.is_truncated = true;
            }
        }
    }

    /// Returns the index of the frame's current instruction, and the set that holds only it.
    fn intern_site(&mut self, method: &[u8], member: Option<MemberRef>, frame: &FrameView) -> (usize, SiteSet) {
        let (opcode, offset) = (frame.instruction.opcode, frame.instruction.offset);
        *self.site_indexes.entry((frame.method, offset)).or_insert_with(|| {
            let class = names::dotted(&frame.area[frame.method.class].name);
            let location = format!("{class}.{}:{offset}", String::from_utf8_lossy(method));
            self.sites.push(Site { opcode, role: get_initial_role(opcode, member), location });
            (self.sites.len() - 1, self.sets.insert_site(self.sites.len() - 1))
        })
    }
}

/// A call counts as a library call until a method of the case is entered for it.
fn get_initial_role(opcode: Opcode, member: Option<MemberRef>) -> Role {
    match member {
        Some(member) if is_printing(member) || (member.class, member.name) == (b"java/lang/Object", names::INIT) => {
            Role::Transfer
        }
        _ if opcode.invokes() => Role::LibraryCall,
        Some(_) => Role::Transfer,
        None if opcode <= Aload3 || (Istore..=Astore3).contains(&opcode) || (Pop..=Swap).contains(&opcode) => {
            Role::Transfer
        }
        None if opcode.is_return() || matches!(opcode, Goto | GotoW | New | Checkcast) => Role::Transfer,
        None => Role::Computation,
    }
}

/// Whether an instruction other than a call or a stack instruction pushes or returns a value.
fn has_result(opcode: Opcode) -> bool {
    let is_in = |first: Opcode, last: Opcode| (first..=last).contains(&opcode);
    is_in(AconstNull, Saload)
        || (is_in(Iadd, Dcmpg) && opcode != Iinc)
        || is_in(Ireturn, Areturn)
        || is_in(New, Arraylength)
        || matches!(opcode, Jsr | JsrW | Getstatic | Getfield | Checkcast | Instanceof | Multianewarray)
}
