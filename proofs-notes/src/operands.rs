//! The structural constraints of §4.9.2 that the checked engine cannot see, because it knows no declared types and no
//! uninitialized objects. They keep fields, arguments and results well typed.

use refjvm::machine::FrameView;
use refjvm::spec::ch2_structure::{Reference, Value};
use refjvm::spec::ch4_class_file::stack_map::TypeInfo;
use refjvm::spec::ch4_class_file::{AccessFlags, FieldType, MemberRef, MethodDescriptor, names};
use refjvm::spec::ch5_linking::Class;
use refjvm::spec::ch7_opcodes::Opcode;

use crate::ghost::Ghost;

/// Says which constraint the instruction that is about to run would break.
pub fn check(frame: &FrameView, ghost: &mut Ghost) -> Result<(), &'static str> {
    use Opcode::*;
    let (pool, index) = (&frame.area[frame.method.class].file().constant_pool, frame.instruction.index);
    let mut operands = Operands { frame, ghost, taken: 0 };
    match frame.instruction.opcode {
        Pop | Dup => operands.divide_at([1]),
        Pop2 | Dup2 => operands.divide_at([2]),
        Swap | DupX1 => operands.divide_at([1, 1]),
        DupX2 => operands.divide_at([1, 2]),
        Dup2X1 => operands.divide_at([2, 1]),
        Dup2X2 => operands.divide_at([2, 2]),
        Athrow | Aastore | Checkcast | Instanceof => operands.take(FieldType::Class(names::OBJECT)),
        Areturn => {
            let descriptor = MethodDescriptor::of(frame.area.method(frame.method).descriptor());
            descriptor.and_then(|descriptor| descriptor.return_type).map_or(Ok(()), |result| operands.take(result))
        }
        Return if operands.ghost.awaits_constructor => Err("a constructor returns before it has invoked another"),
        Invokedynamic => pool.dynamic(index).map_or(Ok(()), |(.., descriptor)| operands.take_arguments(descriptor)),
        Putstatic | Getfield | Putfield | Invokevirtual | Invokespecial | Invokestatic | Invokeinterface => {
            pool.member_ref(index).map_or(Ok(()), |member| operands.take_for_member(member))
        }
        _ => Ok(()),
    }
}

struct Operands<'a> {
    frame: &'a FrameView<'a>,
    ghost: &'a mut Ghost,
    /// How many slots from the top have been looked at.
    taken: usize,
}

impl Operands<'_> {
    fn pop(&mut self, slots: usize) -> Option<Value> {
        self.taken += slots;
        self.frame.slots().skip(self.frame.max_locals).nth_back(self.taken - 1).flatten()
    }

    /// Whether groups of these sizes, from the top, hold whole values.
    fn divide_at<const N: usize>(&mut self, sizes: [usize; N]) -> Result<(), &'static str> {
        sizes.into_iter().all(|size| self.pop(size).is_some()).ok_or("less than a whole value is moved")
    }

    /// The engine itself checks primitive values.
    fn take(&mut self, wanted: FieldType) -> Result<(), &'static str> {
        let value = self.pop(wanted.slots());
        let fits = !wanted.is_reference() || self.ghost.is_value_of(self.frame, value, wanted);
        fits.ok_or("an operand is not an initialized value of its declared type")
    }

    fn take_arguments(&mut self, descriptor: &[u8]) -> Result<(), &'static str> {
        let parameters: Vec<_> = MethodDescriptor::of(descriptor).iter().flat_map(|found| found.parameters()).collect();
        parameters.into_iter().rev().try_for_each(|parameter| self.take(parameter))
    }

    fn take_for_member(&mut self, member: MemberRef) -> Result<(), &'static str> {
        let (opcode, current) = (self.frame.instruction.opcode, &self.frame.area[self.frame.method.class]);
        match (opcode, FieldType::of(member.descriptor)) {
            (Opcode::Getfield, _) => {}
            (_, Some(stored)) => self.take(stored)?,
            (_, None) => self.take_arguments(member.descriptor)?,
        }
        if matches!(opcode, Opcode::Putstatic | Opcode::Invokestatic) {
            return Ok(());
        }
        let target = self.pop(1);
        let Some(object) = target.and_then(Value::get).and_then(Reference::non_null) else { return Ok(()) };
        let is_own_field = opcode == Opcode::Putfield
            && *current.name == *member.class
            && current.file().declared_member(member.name, member.descriptor).is_some();
        match self.ghost.origin(object) {
            _ if member.name == names::INIT && opcode.invokes() => return self.construct(object, member),
            Some(TypeInfo::UninitializedThis) if is_own_field => return Ok(()),
            Some(_) => return Err("a member of an uninitialized object is used"),
            None => {}
        }
        let is_array_clone = member.name == b"clone" && self.frame.area[self.frame.class_of(object)].is_array();
        let needs_own_object =
            opcode == Opcode::Invokespecial || self.is_protected_elsewhere(member) && !is_array_clone;
        let is_own_object = || self.ghost.is_value_of(self.frame, target, FieldType::Class(&current.name));
        match needs_own_object && opcode != Opcode::Invokeinterface && !is_own_object() {
            true => Err("a member that is only for objects of the current class is used on another"),
            false => Ok(()),
        }
    }

    fn construct(&mut self, object: Reference, constructor: MemberRef) -> Result<(), &'static str> {
        let (area, current) = (self.frame.area, self.frame.method.class);
        let is_of = |class: Class| *area[class].name == *constructor.class;
        let suits = match self.ghost.origin(object).ok_or("a constructor is invoked on an object a second time")? {
            TypeInfo::UninitializedThis => area.class_chain(current).take(2).any(is_of),
            _ => is_of(self.frame.class_of(object)) && !self.is_protected_elsewhere(constructor),
        };
        self.ghost.construct(object);
        suits.ok_or("the constructor is not one that may be invoked on this object")
    }

    /// Whether a superclass is named, and declares or inherits the member as a protected one of another run-time package.
    fn is_protected_elsewhere(&self, member: MemberRef) -> bool {
        let (area, current) = (self.frame.area, self.frame.method.class);
        let mut from_named =
            area.class_chain(current).map(|class| &area[class]).skip_while(|class| *class.name != *member.class);
        let declared =
            from_named.find_map(|class| Some((class, class.file().declared_member(member.name, member.descriptor)?)));
        declared.is_some_and(|(class, declared)| {
            class.package != area[current].package && declared.access_flags.contains(AccessFlags::PROTECTED)
        })
    }
}
