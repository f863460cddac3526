//! The bridge to `java.lang.invoke`. The JDK makes method handles, runs bootstrap methods and spins the code that
//! invokes a handle; that code ends in one of the five trampolines here.

use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::special_methods::is_signature_polymorphic;
use refjvm_spec::ch2_structure::{Abrupt, Completion, Computational, Detail, Enforcer, Reference, Type, Value};
use refjvm_spec::ch4_class_file::ReferenceKind;
use refjvm_spec::ch5_linking::bootstrapping::{self, BootstrapLibrary};
use refjvm_spec::ch5_linking::dynamic::{self, Bootstrap, InvokeLibrary, Invoker};
use refjvm_spec::ch5_linking::method_handles::{DirectHandle, MethodType, Target};
use refjvm_spec::ch5_linking::{Class, Component, Method, MethodArea, linking};
use refjvm_spec::ch6_instructions::invocation::{self, RECEIVER_IS_NOT_NULL};
use refjvm_spec::{ChoicePoint, ErrorClass, Referee};

use super::backtrace::{pack_method, unpack_method};
use crate::machine::engine::Selector;
use crate::machine::routine::{Body, RoutineRef};
use crate::machine::{Ending, Vm};
use crate::natives::core;

const NATIVES: &str = "java/lang/invoke/MethodHandleNatives";
const CALL_SITE: &str = "java/lang/invoke/CallSite";
const HANDLE: &str = "Ljava/lang/invoke/MethodHandle;";
const OBJECT: &str = "Ljava/lang/Object;";

/// A signature polymorphic method that only passes its arguments on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trampoline {
    /// To the entry of the receiver's lambda form.
    InvokeBasic,
    /// The rest, to the method that a last, extra argument names.
    LinkToStatic,
    LinkToSpecial,
    LinkToVirtual,
    LinkToInterface,
}

impl Trampoline {
    pub fn of(area: &MethodArea, method: Method) -> Option<Trampoline> {
        Some(match area.method(method).name() {
            _ if !is_signature_polymorphic(area, method) => return None,
            b"invokeBasic" => Trampoline::InvokeBasic,
            b"linkToStatic" => Trampoline::LinkToStatic,
            b"linkToSpecial" => Trampoline::LinkToSpecial,
            b"linkToVirtual" => Trampoline::LinkToVirtual,
            b"linkToInterface" => Trampoline::LinkToInterface,
            _ => return None,
        })
    }
}

/// The offsets that a trampoline follows.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    form: u32,
    vmentry: u32,
    method: u32,
}

impl Vm {
    /// Called before any method handle exists.
    pub fn load_handle_layout(&mut self) -> Completion {
        let mut offset = |class: &str, field| self.bootstrap_class(class).map(|class| self.field_offset(class, field));
        self.library.handles = Layout {
            form: offset("java/lang/invoke/MethodHandle", "form")?,
            vmentry: offset("java/lang/invoke/LambdaForm", "vmentry")?,
            method: offset("java/lang/invoke/MemberName", "method")?,
        };
        Ok(())
    }

    /// A pinned `ResolvedMethodName`, which keeps the method's class loaded.
    pub fn resolved_method_name(&mut self, method: Method) -> Completion<Reference> {
        let (class, holder) =
            (self.bootstrap_class("java/lang/invoke/ResolvedMethodName")?, self.mirror(method.class)?);
        let object = self.instance(class)?;
        self.set_hidden_word(object, pack_method(method));
        if self.release() >= 25 {
            self.set(object, "vmholder", holder);
        }
        Ok(object)
    }

    /// The method that a `ResolvedMethodName` stands for.
    #[inline(always)]
    pub fn resolved_method(&self, resolved: Reference) -> Method {
        unpack_method(self.hidden_word(resolved))
    }

    /// The method of a `MemberName`, if it is resolved.
    #[inline(always)]
    pub fn known_member_method(&self, member: Reference) -> Option<Method> {
        let resolved = self.field::<Reference>(member.non_null()?, self.library.handles.method).non_null()?;
        Some(self.resolved_method(resolved))
    }

    pub fn member_method(&mut self, member: Reference) -> Completion<Method> {
        self.known_member_method(member)
            .ok_or_else(|| self.throw("java/lang/InternalError", "the MemberName is not resolved"))
    }

    /// The selector of the `MemberName` of a virtual or interface method.
    #[inline(always)]
    pub fn member_selector(&self, member: Reference) -> Selector {
        Selector(self.hidden_word(member) as u32)
    }

    /// The `MemberName` of the code that a method handle's lambda form has been compiled to.
    #[inline(always)]
    pub fn entry_of_handle(&self, handle: Reference) -> Reference {
        self.field(self.field(handle, self.library.handles.form), self.library.handles.vmentry)
    }

    /// What runs when `routine` is invoked on the `slots` that start at `base`.
    #[inline]
    pub fn follow_trampolines(
        &mut self,
        mut routine: RoutineRef,
        base: usize,
        mut slots: usize,
    ) -> Completion<RoutineRef> {
        while let Body::Trampoline(trampoline) = routine.body {
            let first = Reference::from_slot(self.stack.slots[base]);
            self.require(
                RECEIVER_IS_NOT_NULL,
                trampoline == Trampoline::LinkToStatic || !first.is_null(),
                Detail::None,
            )?;
            let member = if trampoline == Trampoline::InvokeBasic {
                self.entry_of_handle(first)
            } else {
                slots -= 1;
                Reference::from_slot(self.stack.slots[base + slots])
            };
            let method = self.member_method(member)?;
            routine = if let Trampoline::LinkToVirtual | Trampoline::LinkToInterface = trampoline {
                let (class, selector) = (self.class_of(first), self.member_selector(member));
                self.selected(class, selector, |vm| match vm.answers.linked(selector) {
                    linked if vm.area[linked.named].is_interface() => invocation::select_interface(vm, class, linked),
                    linked => invocation::select_virtual(vm, class, linked.resolved),
                })?
            } else {
                self.routine(method)
            };
            if let Body::Absent = routine.body {
                invocation::invokestatic(self, method)?;
            }
        }
        Ok(routine)
    }

    /// Calls a linking method of the JDK's, which returns a `MemberName` and puts the appendix in a last argument.
    fn link_invoker(&mut self, signature: &str, arguments: &[Value]) -> Completion<Invoker> {
        let appendix = self.reference_array("java/lang/Object", &[Reference::NULL])?;
        let signature = format!("{signature}[{OBJECT})Ljava/lang/invoke/MemberName;");
        let member = self.call_static(NATIVES, &signature, &[arguments, &[appendix.into()]].concat())?;
        self.create_invoker(member, self.component(appendix, 0))
    }

    fn create_invoker(&mut self, member: Reference, appendix: Reference) -> Completion<Invoker> {
        let method = self.member_method(member)?;
        linking::link(self, method.class)?;
        Ok(Invoker { method, appendix })
    }

    /// The handle that the JDK makes for the constant `handle`.
    pub(super) fn link_library_handle(
        &mut self,
        handle: DirectHandle,
        handle_type: &MethodType,
    ) -> Completion<Reference> {
        let DirectHandle { caller, kind, named, target } = handle;
        // The library would link the class too, and report a failure as an `IllegalAccessError`.
        linking::link(self, named)?;
        let parameters = handle_type.parameters[usize::from(handle.has_receiver())..].to_vec();
        let (name, member_type) = match target {
            Target::Field(field) => (
                self.area.field(field).name().to_vec(),
                self.type_mirror(handle_type.result.or(parameters.last().copied()))?,
            ),
            Target::Method(method) => {
                let result = handle_type.result.filter(|_| kind != ReferenceKind::NewInvokeSpecial);
                (self.area.method(method).name().to_vec(), self.new_method_type(&MethodType { parameters, result })?)
            }
        };
        let arguments = self.member_arguments(caller, kind, named, &name, member_type)?;
        let signature = format!("linkMethodHandleConstant{MEMBER_PARAMETERS})Ljava/lang/invoke/MethodHandle;");
        self.call_static(NATIVES, &signature, &arguments)
    }

    fn member_arguments(
        &mut self,
        caller: Class,
        kind: ReferenceKind,
        class: Class,
        name: &[u8],
        member_type: Reference,
    ) -> Completion<[Value; 5]> {
        let (caller, class, name) = (self.mirror(caller)?, self.mirror(class)?, self.interned(name)?);
        Ok([caller.into(), (kind as i32).into(), class.into(), name.into(), member_type.into()])
    }
}

/// The parameters of [`Vm::member_arguments`].
const MEMBER_PARAMETERS: &str = "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;";

impl InvokeLibrary for Vm {
    fn intern(&mut self, text: &[u8]) -> Completion<Reference> {
        self.interned(text)
    }

    fn class_object(&mut self, of: Component) -> Completion<Reference> {
        self.type_mirror(Some(of))
    }

    fn box_value(&mut self, primitive: Type, value: Value) -> Completion<Reference> {
        self.boxed(primitive, value.bits)
    }

    fn new_method_type(&mut self, resolved: &MethodType) -> Completion<Reference> {
        if self.is_on_core() {
            return core::invoke::new_method_type(self, resolved);
        }
        let arguments = [self.type_mirror(resolved.result)?, self.mirror_array(resolved.parameters.iter().copied())?];
        let signature = "findMethodHandleType(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;";
        self.call_static(NATIVES, signature, &arguments.map(Value::from))
    }

    fn new_method_handle(&mut self, handle: DirectHandle, handle_type: &MethodType) -> Completion<Reference> {
        // A JDK links the named class now. §5.4 also lets a failure wait until the class is needed.
        match linking::link(self, handle.named) {
            Err(Abrupt::Throw(_)) if self.choose(ChoicePoint::OrderOfChecks, 2) == 1 => {}
            outcome => outcome?,
        }
        self.imitate_handle_resolution(handle)?;
        match self.is_on_core() {
            true => core::invoke::new_method_handle(self, handle, handle_type),
            false => self.create_jdk_handle(handle, handle_type),
        }
    }

    fn bootstrap_constant(&mut self, bootstrap: &Bootstrap) -> Completion<Value> {
        self.check_lookup_late(bootstrap)?;
        bootstrapping::compute_constant(self, bootstrap)
    }

    fn bootstrap_call_site(&mut self, bootstrap: &Bootstrap) -> Completion<Invoker> {
        bootstrapping::compute_call_site(self, bootstrap)
    }

    fn polymorphic_invoker(&mut self, caller: Class, method: Method, descriptor: &[u8]) -> Completion<Invoker> {
        if self.is_on_core() {
            return core::invoke::polymorphic_invoker(self, caller, method, descriptor);
        }
        if Trampoline::of(&self.area, method).is_some() {
            return Ok(Invoker { method, appendix: Reference::NULL });
        }
        let name = self.area.method(method).name().to_vec();
        if name == b"linkToNative" {
            return Err(self.stop(Ending::Unsupported("calls through the foreign linker".into())));
        }
        let method_type = dynamic::method_type_object(self, caller, descriptor)?;
        let arguments =
            self.member_arguments(caller, ReferenceKind::InvokeVirtual, method.class, &name, method_type)?;
        self.link_invoker(&format!("linkMethod{MEMBER_PARAMETERS}"), &arguments)
    }
}

impl BootstrapLibrary for Vm {
    fn invoke_bootstrap_method(&mut self, bootstrap: &Bootstrap) -> Completion<Reference> {
        if self.is_on_core() {
            return core::invoke::invoke_bootstrap_method(self, bootstrap);
        }
        // The JDK takes an array as the list, and anything else as the only argument.
        let static_arguments = match bootstrap.arguments[..] {
            [] => Reference::NULL,
            [only] if !only.is_null() && !self.is_array(only) => only,
            _ => self.reference_array("java/lang/Object", &bootstrap.arguments)?,
        };
        let result_type = self.bootstrap_class("java/lang/Object").and_then(|object| self.mirror(object))?;
        let caller = self.mirror(bootstrap.caller)?;
        let arguments =
            [result_type, bootstrap.handle, bootstrap.name, bootstrap.type_object, static_arguments, caller];
        let signature =
            format!("invoke(Ljava/lang/Class;{HANDLE}Ljava/lang/String;{OBJECT}{OBJECT}Ljava/lang/Class;){OBJECT}");
        self.call_static("java/lang/invoke/BootstrapMethodInvoker", &signature, &arguments.map(Value::from))
    }

    fn get_represented_type(&self, class_object: Reference) -> Component {
        self.mirrored(class_object).expect("a constant is not void")
    }

    fn unbox_value(&self, object: Reference) -> Option<(Type, Value)> {
        self.unboxed(object).map(|(primitive, bits)| (primitive, Value { kind: primitive.kind(), bits }))
    }

    fn has_call_site_type(&mut self, object: Reference, method_type: Reference) -> Completion<Option<bool>> {
        let get_type = |vm: &Vm| vm.get(vm.get(object, "target"), "type");
        let is_call_site = self.is_instance_of(object, CALL_SITE);
        Ok(is_call_site.then(|| core::invoke::is_same_type(self, get_type(self), method_type)))
    }

    fn link_call_site(&mut self, call_site: Reference, method_type: Reference) -> Completion<Invoker> {
        if self.is_on_core() {
            return core::invoke::link_call_site(self, call_site, method_type);
        }
        let (linker, appendix) = match self.is_instance_of(call_site, "java/lang/invoke/ConstantCallSite") {
            true => (
                "linkToTargetMethod",
                self.call_virtual(CALL_SITE, &format!("getTarget(){HANDLE}"), &[call_site.into()])?,
            ),
            false => ("linkToCallSiteMethod", call_site),
        };
        let signature = format!("{linker}(Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/MemberName;");
        let member = self.call_static("java/lang/invoke/Invokers", &signature, &[method_type.into()])?;
        self.create_invoker(member, appendix)
    }

    fn throw_exception(&mut self, class: ErrorClass) -> Abrupt {
        self.throw_bare(class.internal_name())
    }
}
