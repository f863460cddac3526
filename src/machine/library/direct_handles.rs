//! Method handle constants whose invocation runs the bytecode behavior in `spec`.
//!
//! On the embedded core every handle is one. On a JDK the library's own handle serves wherever it has that behavior,
//! because it is faster, and because `LambdaMetafactory` accepts no other.

use std::sync::LazyLock;

use refjvm_conformance::text;
use refjvm_spec::ErrorClass;
use refjvm_spec::ch2_structure::special_methods::is_signature_polymorphic;
use refjvm_spec::ch2_structure::{Abrupt, Completion, Computational, Reference, Value};
use refjvm_spec::ch4_class_file::{AccessFlags, ReferenceKind};
use refjvm_spec::ch5_linking::bootstrapping::convert_object;
use refjvm_spec::ch5_linking::dynamic::InvokeLibrary;
use refjvm_spec::ch5_linking::initialization::Initialization;
use refjvm_spec::ch5_linking::method_handles::{DirectHandle, MethodType, Target};
use refjvm_spec::ch5_linking::{Class, Component, Field, Loader, Method, derivation, lookup};
use refjvm_spec::ch6_instructions::handles::{MethodRunner, invoke_direct_handle};
use refjvm_spec::ch6_instructions::invocation::{Linked, lookup_special};
use refjvm_spec::ch7_opcodes::Opcode;

use crate::departures::{Occasion, Trigger};
use crate::machine::{Representation, Vm};

/// The class, added to a JDK's `java.base`, that has the fields of the embedded core's `MethodHandle`.
pub const BEHAVIOR_CLASS: &str = "sun/invoke/BytecodeBehavior";

static BEHAVIOR_CLASS_FILE: LazyLock<Vec<u8>> =
    LazyLock::new(|| text::assemble(include_str!("direct_handles.j")).expect("the class assembles").remove(0).bytes);

impl MethodRunner for Vm {
    fn run_method(&mut self, method: Method, arguments: &[Value]) -> Completion<u64> {
        self.call(method, arguments)
    }
}

impl Vm {
    /// A new instance of `class` whose fields describe `handle`.
    pub fn create_handle_record(
        &mut self,
        class: Class,
        handle: DirectHandle,
        handle_type: &MethodType,
    ) -> Completion<Reference> {
        let (Target::Field(Field { class: holder, index }) | Target::Method(Method { class: holder, index })) =
            handle.target;
        let (record, type_object) = (self.instance(class)?, self.new_method_type(handle_type)?);
        self.set(record, "type", type_object);
        for (field, class) in [("named", handle.named), ("caller", handle.caller), ("holder", holder)] {
            let mirror = self.mirror(class)?;
            self.set(record, field, mirror);
        }
        self.set(record, "kind", handle.kind as i32);
        self.set(record, "member", i32::from(index));
        Ok(record)
    }

    pub fn read_handle_record(&self, record: Reference) -> DirectHandle {
        let get_class = |field| self.class_of_mirror(self.get(record, field)).expect("a handle names classes");
        let kind = ReferenceKind::from_byte(self.get::<i32>(record, "kind") as u8).expect("a handle has a kind");
        let (class, index) = (get_class("holder"), self.get::<i32>(record, "member") as u16);
        let target = match kind as u8 >= ReferenceKind::InvokeVirtual as u8 {
            true => Target::Method(Method { class, index }),
            false => Target::Field(Field { class, index }),
        };
        DirectHandle { caller: get_class("caller"), kind, named: get_class("named"), target }
    }

    pub fn is_variable_arity(&self, handle: DirectHandle) -> bool {
        matches!(handle.target, Target::Method(method) if self.area.method(method).is(AccessFlags::VARARGS))
    }

    /// `invokeWithArguments` on the handle that `record` describes, at the handle's own arity.
    pub fn invoke_handle_record(&mut self, record: Reference, boxed_arguments: &[Reference]) -> Completion<Reference> {
        let (handle, handle_type) = (self.read_handle_record(record), self.get(record, "type"));
        let parameters = self.components(self.get(handle_type, "ptypes"));
        if parameters.len() != boxed_arguments.len() {
            return Err(self.throw_bare(ErrorClass::WrongMethodTypeException.internal_name()));
        }
        let mut arguments = Vec::with_capacity(parameters.len());
        for (&object, parameter) in boxed_arguments.iter().zip(parameters) {
            arguments.push(convert_object(self, object, self.mirrored(parameter).expect("a parameter is not void"))?);
        }
        let outer = self.library.invoked_handle.replace(handle);
        self.find_deviation(Occasion::HandleInvocation);
        let outcome = invoke_direct_handle(self, handle, &arguments);
        self.library.invoked_handle = outer;
        let bits = outcome?;
        match self.mirrored(self.get(handle_type, "rtype")) {
            Some(Component::Class(_)) => Ok(Reference::from_slot(bits)),
            Some(Component::Primitive(primitive)) => self.boxed(primitive, bits),
            None => Ok(Reference::NULL),
        }
    }

    /// A `MethodHandle` of the JDK's that has the type `handle_type` and the bytecode behavior of `handle`.
    pub(super) fn create_jdk_handle(
        &mut self,
        handle: DirectHandle,
        handle_type: &MethodType,
    ) -> Completion<Reference> {
        let is_for_call_site = matches!(self.get_trigger(), Trigger::Instruction { opcode: Opcode::Invokedynamic, .. });
        let is_polymorphic =
            matches!(handle.target, Target::Method(method) if is_signature_polymorphic(&self.area, method));
        if is_polymorphic || self.area[handle.caller].loader == Loader::BOOTSTRAP {
            return self.link_library_handle(handle, handle_type);
        }
        // The library's code cannot be made to imitate a departure. Only the oracle needs that, and it is slower.
        let is_imitated = self.options.imitator.is_some()
            && self.host.is_isolated()
            && self.area[handle.named].loader != Loader::BOOTSTRAP;
        if is_for_call_site || !is_imitated && self.has_library_behavior(handle, handle_type) {
            // The library refuses some handles that the JVMS resolves.
            match self.link_library_handle(handle, handle_type) {
                Err(Abrupt::Throw(_)) => {}
                outcome => return outcome,
            }
        }
        let name = BEHAVIOR_CLASS.as_bytes();
        if self.area.recorded(Loader::BOOTSTRAP, name).is_none() {
            derivation::derive(
                self,
                Loader::BOOTSTRAP,
                name,
                Representation::Trusted(Box::new(&BEHAVIOR_CLASS_FILE[..])),
            )?;
        }
        let class = self.initialized_class(BEHAVIOR_CLASS)?;
        let record = self.create_handle_record(class, handle, handle_type)?;
        let arguments = [record.into(), i32::from(self.is_variable_arity(handle)).into()];
        self.call_virtual(BEHAVIOR_CLASS, "toMethodHandle(Z)Ljava/lang/invoke/MethodHandle;", &arguments)
    }

    /// Whether the handle that the JDK would make for `handle`, if it makes one, has its type and its behavior.
    fn has_library_behavior(&self, handle: DirectHandle, handle_type: &MethodType) -> bool {
        let (area, DirectHandle { caller, kind, named, target }) = (&self.area, handle);
        // It always narrows the receiver.
        if handle.needs_caller_as_receiver(area) && handle_type.parameters[0] != Component::Class(caller) {
            return false;
        }
        match (kind, target) {
            // JDK 17 stops checking for a failed initialization once the initializing thread has used the handle.
            (ReferenceKind::GetStatic | ReferenceKind::PutStatic, Target::Field(field)) => {
                self.release() > 17 || area[field.class].initialization == Initialization::Done
            }
            (ReferenceKind::NewInvokeSpecial, _) => !area[named].is_abstract(),
            // It selects by a search of its own.
            (ReferenceKind::InvokeSpecial, Target::Method(resolved)) => {
                resolved.class == named && lookup_special(area, caller, Linked { named, resolved }) == Ok(resolved)
            }
            // It invokes a method that `Object` has as `invokevirtual` would.
            (ReferenceKind::InvokeInterface, Target::Method(method)) => {
                let declared = area.method(method);
                lookup::public_method_of_object(area, named, declared.name(), declared.descriptor()).is_none()
            }
            _ => true,
        }
    }
}
