//! §4.10.1.9: the type rules of the instructions that use an object's fields and invoke methods.

use super::pool_types::{Meaning, NameKind};
use super::subtyping::{LOADS_CLASSES, Purpose};
use super::types::Type;
use super::work::Work;
use super::{Environment, Step, Verifier};
use crate::ch4_class_file::{Constant, names};
use crate::ch7_opcodes::Opcode;
use crate::rule;

rule!(
    EARLY_PUTFIELD,
    "4.10.1.9/putfield-uninitialized",
    VerifyError,
    "Before this is initialized, <init> assigns only to fields that its own class declares."
);
rule!(
    SPECIAL_CLASS,
    "4.10.1.9/invokespecial-class",
    VerifyError,
    "Other than for <init>, invokespecial names the current class, a superclass or a direct superinterface."
);
rule!(
    SPECIAL_INTERFACE_AS_CLASS,
    "4.10.1.9/invokespecial-interface-as-class",
    VerifyError,
    "Nor may invokespecial name any other interface by way of a Methodref."
);
rule!(
    THIS_INIT_CLASS,
    "4.10.1.9/init-this",
    VerifyError,
    "this is initialized by an <init> of its own class or of the direct superclass."
);
rule!(
    NEW_INIT_CLASS,
    "4.10.1.9/init-new",
    VerifyError,
    "A new object is initialized by an <init> of the class that new named."
);
rule!(INIT_IS_VOID, "4.10.1.9/init-is-void", VerifyError, "An <init> that is invoked returns void.");
rule!(THIS_NOT_STORED, "4.10.2.4/this-stored", VerifyError,
    "Before this is initialized, it is not stored in a field, even one that its class declares.", versions: 0..=50, optional_in: 45..=50);
rule!(FIELD_OF_CLASS, "4.10.1.9/field-of-array", VerifyError, "Under type checking, getfield and putfield do not name a field of an array type.",
    versions: 50..=u16::MAX, binds: Nobody);
rule!(SPECIAL_CLASS_AS_INTERFACE, "4.10.1.9/invokespecial-class-as-interface", VerifyError,
    "invokespecial does not name an indirect superclass by way of an InterfaceMethodref.", versions: 52..=u16::MAX, binds: Nobody);
rule!(OLD_SPECIAL_CLASS, "4.10.2.2/invokespecial-interface", VerifyError, "Under type inference, invokespecial does not name a direct superinterface.",
    versions: 0..=50, binds: Nobody);

impl<E: Environment> Verifier<'_, E> {
    #[inline(always)]
    pub(super) fn getfield(&mut self, index: u16) -> Step {
        let field = self.member(index)?;
        self.pop_field_target(index, field)?;
        self.push(field.result)
    }

    #[inline]
    pub(super) fn putfield(&mut self, index: u16) -> Step {
        let field = self.member(index)?;
        if self.by_inference {
            let stores_this = self.top_is_uninitialized_this() && self.is_own_field(index, field)?;
            require!(self, THIS_NOT_STORED, !stores_this, "stores this before it is initialized");
            if stores_this {
                self.state.stack[self.state.height - 1].held = self.this_type;
            }
        }
        self.pop(field.result)?;
        if !self.top_is_uninitialized_this() {
            return self.pop_field_target(index, field);
        }
        let in_init = self.class.name_and_descriptor(&self.class.methods[self.method]).0 == names::INIT;
        let held = self.is_own_field(index, field)? && in_init;
        require!(
            self,
            EARLY_PUTFIELD,
            held,
            "assigns to a field that this class does not declare, before this is initialized"
        );
        self.state.height -= 1;
        Ok(())
    }

    #[inline(always)]
    fn top_is_uninitialized_this(&self) -> bool {
        self.state.operands().last().is_some_and(|top| top.held == Type::UNINITIALIZED_THIS)
    }

    /// Whether the reference names the current class and a field that it declares.
    fn is_own_field(&mut self, index: u16, field: Meaning) -> Step<bool> {
        let class = self.class;
        self.spend(Work::Comparison, class.fields.len())?;
        let declared =
            class.constant_pool.member_ref(index).and_then(|field| class.declared_member(field.name, field.descriptor));
        Ok(declared.is_some() && self.class_type(field.class_index)? == self.this_type)
    }

    #[inline(always)]
    fn pop_field_target(&mut self, index: u16, field: Meaning) -> Step {
        let is_of_array = self.class_type(field.class_index)?.dimensions() > 0;
        require!(self, FIELD_OF_CLASS, !is_of_array || self.by_inference, "names a field of an array type");
        self.pop_target(index, field)
    }

    /// Pops the object whose member is used, which is subject to the protected check.
    #[inline(always)]
    fn pop_target(&mut self, index: u16, member: Meaning) -> Step {
        let class = self.class_type(member.class_index)?;
        let target = self.pop(class)?;
        self.passes_protected_check(index, member, target)
    }

    #[inline(always)]
    pub(super) fn invoke(&mut self, opcode: Opcode, index: u16) -> Step {
        let method = self.member(index)?;
        for parameter in method.parameters().rev() {
            self.pop(self.pool_types.parameters[parameter])?;
        }
        match opcode {
            Opcode::Invokevirtual => self.pop_target(index, method)?,
            Opcode::Invokeinterface => {
                _ = self.class_type(method.class_index).and_then(|interface| self.pop(interface))?
            }
            Opcode::Invokespecial if method.name == NameKind::Init => self.initialize_object(index, method)?,
            Opcode::Invokespecial => {
                self.valid_special_method_class(index, method)?;
                self.pop(self.this_type)?;
            }
            _ => {}
        }
        if method.result == Type::VOID { Ok(()) } else { self.push(method.result) }
    }

    /// `validSpecialMethodClassType`.
    fn valid_special_method_class(&mut self, index: u16, method: Meaning) -> Step {
        let named = self.class_type(method.class_index)?;
        let pool = &self.class.constant_pool;
        let name = pool.class_name(method.class_index).unwrap_or_default();
        self.spend(Work::Comparison, self.class.interfaces.len())?;
        let is_superinterface = self.class.interface_names().any(|interface| interface == name);
        require!(
            self,
            OLD_SPECIAL_CLASS,
            !is_superinterface || !self.by_inference,
            "names the interface {}",
            self.show(named)
        );
        let is_direct = named == self.this_type || self.class.superclass_name() == Some(name) || is_superinterface;
        if is_direct || self.is_loaded_superclass(named, name)? {
            self.environment.observe(SPECIAL_CLASS, true);
            self.environment.observe(SPECIAL_INTERFACE_AS_CLASS, true);
            let held = is_direct || matches!(pool.get(index), Constant::Methodref { .. });
            require!(self, SPECIAL_CLASS_AS_INTERFACE, held, "names the class {} as an interface", self.show(named));
            return Ok(());
        }

        // The invocation is not valid. Loading the class, which a JVM may do (§5.4.1), only tells which rule it breaks.
        let is_methodref = matches!(pool.get(index), Constant::Methodref { .. });
        let may_load = named.dimensions() == 0 && (self.is_survey() || self.waives(SPECIAL_INTERFACE_AS_CLASS));
        let loaded = if may_load { self.loaded_class(named, LOADS_CLASSES, Purpose::Member)? } else { None };
        let is_interface = loaded.is_some_and(|class| self.environment.is_interface(class));
        let rule =
            if is_methodref && is_interface && !self.by_inference { SPECIAL_INTERFACE_AS_CLASS } else { SPECIAL_CLASS };
        require!(self, rule, false, "{} is not this class, a superclass or a direct superinterface", self.show(named));
        Ok(())
    }

    /// Whether a superclass is called `name`, and is the class that the name loads.
    fn is_loaded_superclass(&mut self, named: Type, name: &[u8]) -> Step<bool> {
        if named.dimensions() > 0 || self.superclasses_named(name)?.is_empty() {
            return Ok(false);
        }
        let loaded = self.loaded_class(named, LOADS_CLASSES, Purpose::Member)?;
        loaded.map_or(Ok(true), |loaded| self.extends(self.environment.current_class(), loaded))
    }

    /// `invokespecial` of `<init>`, once the arguments are popped.
    fn initialize_object(&mut self, index: u16, method: Meaning) -> Step {
        require!(self, INIT_IS_VOID, method.result == Type::VOID, "<init> returns {}", self.show(method.result));
        let named = self.class_type(method.class_index)?;
        let object = self.pop_if("an uninitialized object", Type::is_uninitialized)?;
        let initialized = if object == Type::UNINITIALIZED_THIS {
            // `validThisInitClassType`.
            let is_superclass = self.class.constant_pool.class_name(method.class_index) == self.class.superclass_name();
            require!(
                self,
                THIS_INIT_CLASS,
                named == self.this_type || is_superclass,
                "initializes this as a {}",
                self.show(named)
            );
            self.state.this_uninit = false;
            self.state.changes += 1;
            self.this_type
        } else if let Some(offset) = object.new_offset() {
            let new_index = self.instruction_of(Opcode::New, offset.into())?.index;
            let made =
                self.class.constant_pool.class_name(new_index).map(|_| self.class_type(new_index)).transpose()?;
            let made_in_words = |verifier: &Self| made.map_or("something else".into(), |made| verifier.show(made));
            require!(
                self,
                NEW_INIT_CLASS,
                made == Some(named),
                "initializes a {}, but offset {offset} made {}",
                self.show(named),
                made_in_words(self)
            );
            self.passes_protected_check(index, method, named)?;
            named
        } else {
            return Ok(());
        };
        self.substitute_operands(|held| held == object, initialized);
        self.substitute_locals(|held| held == object, initialized)
    }
}
