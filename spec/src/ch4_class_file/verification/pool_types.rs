//! §4.10.1.3: the verification types that constants stand for, each worked out once.

use std::ops::{Index, IndexMut, Range};

use super::protected_check::Protection;
use super::static_constraints::CLASS_OPERAND;
use super::types::Type;
use super::{Environment, Step, Verifier};
use crate::ch4_class_file::format_checking::spelling::{FIELD_DESCRIPTOR, METHOD_DESCRIPTOR};
use crate::ch4_class_file::{Constant, ConstantPool, FieldType, MethodDescriptor, names};

#[derive(Default)]
pub(super) struct PoolTypes {
    /// By pool index.
    meanings: Vec<Meaning>,
    /// The parameter types of every method descriptor seen so far.
    pub parameters: Vec<Type>,
}

/// What is known of a `Class`, a descriptor, or a constant that has a `NameAndType`.
#[derive(Clone, Copy, Default)]
pub(super) struct Meaning {
    /// The class, the type of a field or constant, or the return type. It is `top` until it has been worked out.
    pub result: Type,
    first_parameter: u32,
    parameter_count: u16,
    pub parameter_slots: u16,
    pub class_index: u16,
    pub name: NameKind,
    pub protection: Protection,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum NameKind {
    #[default]
    Ordinary,
    Init,
    /// Any other name that starts with `<`.
    Reserved,
}

impl Meaning {
    /// The indices in [`PoolTypes::parameters`] of a method's parameters.
    #[inline]
    pub fn parameters(&self) -> Range<usize> {
        self.first_parameter as usize..self.first_parameter as usize + usize::from(self.parameter_count)
    }
}

impl PoolTypes {
    pub fn reset(&mut self, pool: &ConstantPool) {
        self.parameters.clear();
        self.meanings.clear();
        self.meanings.resize(pool.entries.len(), Meaning::default());
    }

    #[inline(always)]
    fn knows(&self, index: u16) -> bool {
        self.meanings.get(usize::from(index)).is_some_and(|meaning| meaning.result != Type::TOP)
    }
}

impl Index<u16> for PoolTypes {
    type Output = Meaning;

    #[inline(always)]
    fn index(&self, index: u16) -> &Meaning {
        &self.meanings[usize::from(index)]
    }
}

impl IndexMut<u16> for PoolTypes {
    #[inline(always)]
    fn index_mut(&mut self, index: u16) -> &mut Meaning {
        &mut self.meanings[usize::from(index)]
    }
}

/// The failures here are for classes that have skipped format checking, as those of an assembler do.
impl<'c, E: Environment> Verifier<'c, E> {
    #[inline]
    fn type_of(&mut self, field_type: FieldType<'c>) -> Step<Type> {
        self.names.of_field(field_type).ok_or_else(|| self.give_up())
    }

    /// The type of the constant at `index`, which the caller knows to be a `Class`.
    #[inline(always)]
    pub(super) fn class_type(&mut self, index: u16) -> Step<Type> {
        if !self.pool_types.knows(index) {
            self.learn_class(index)?;
        }
        Ok(self.pool_types[index].result)
    }

    #[inline(never)]
    fn learn_class(&mut self, index: u16) -> Step {
        let name =
            demand!(self, CLASS_OPERAND, self.class.constant_pool.class_name(index), "#{index} does not name a class");
        self.pool_types[index].result = self.type_of(FieldType::of_class_name(name))?;
        Ok(())
    }

    /// `parseMethodDescriptor`, for the `Utf8` at `index`.
    #[inline(always)]
    pub(super) fn method_type(&mut self, index: u16) -> Step<Meaning> {
        let text = self.class.constant_pool.utf8(index).filter(|text| text.starts_with(b"("));
        if text.is_none() || !self.pool_types.knows(index) {
            self.learn_method_type(index, text)?;
        }
        Ok(self.pool_types[index])
    }

    #[inline(never)]
    fn learn_method_type(&mut self, index: u16, text: Option<&'c [u8]>) -> Step {
        let (types, names) = (&mut self.pool_types.parameters, &mut self.names);
        let (first, mut has_too_many_names) = (types.len(), false);
        let note = |found| {
            let found = names.of_field(found);
            has_too_many_names |= found.is_none();
            types.extend(found);
            true
        };
        let descriptor = text.and_then(|text| MethodDescriptor::split(text, note));
        let descriptor = demand!(self, METHOD_DESCRIPTOR, descriptor, "#{index} is not a method descriptor");
        if has_too_many_names {
            return Err(self.give_up());
        }
        self.pool_types[index] = Meaning {
            result: descriptor.return_type.and_then(|_| self.pool_types.parameters.pop()).unwrap_or(Type::VOID),
            first_parameter: first as u32,
            parameter_count: (self.pool_types.parameters.len() - first) as u16,
            parameter_slots: descriptor.parameter_slots.try_into().unwrap_or(u16::MAX),
            ..Meaning::default()
        };
        Ok(())
    }

    /// `parseFieldDescriptor`, for the `Utf8` at `index`.
    fn field_type(&mut self, index: u16) -> Step<Meaning> {
        let text = self.class.constant_pool.utf8(index).filter(|text| !text.starts_with(b"("));
        if text.is_none() || !self.pool_types.knows(index) {
            let field_type =
                demand!(self, FIELD_DESCRIPTOR, text.and_then(FieldType::of), "#{index} is not a field descriptor");
            self.pool_types[index].result = self.type_of(field_type)?;
        }
        Ok(self.pool_types[index])
    }

    /// The meaning of the constant at `index`, which the caller knows to be a member reference or dynamic.
    #[inline(always)]
    pub(super) fn member(&mut self, index: u16) -> Step<Meaning> {
        if !self.pool_types.knows(index) {
            self.learn_member(index)?;
        }
        Ok(self.pool_types[index])
    }

    #[inline(never)]
    fn learn_member(&mut self, index: u16) -> Step {
        let pool = &self.class.constant_pool;
        let (class_index, name_and_type, is_method) = match *pool.get(index) {
            Constant::Fieldref { class_index, name_and_type_index } => (class_index, name_and_type_index, false),
            Constant::Methodref { class_index, name_and_type_index }
            | Constant::InterfaceMethodref { class_index, name_and_type_index } => {
                (class_index, name_and_type_index, true)
            }
            Constant::Dynamic { name_and_type_index, .. } => (0, name_and_type_index, false),
            Constant::InvokeDynamic { name_and_type_index, .. } => (0, name_and_type_index, true),
            _ => (0, 0, false),
        };
        let (name_index, descriptor_index) = match *pool.get(name_and_type) {
            Constant::NameAndType { name_index, descriptor_index } => (name_index, descriptor_index),
            _ => (0, 0),
        };
        let name = match pool.utf8(name_index) {
            Some(names::INIT) => NameKind::Init,
            Some([b'<', ..]) => NameKind::Reserved,
            _ => NameKind::Ordinary,
        };
        let class_index = if pool.class_name(class_index).is_some() { class_index } else { 0 };
        let descriptor =
            if is_method { self.method_type(descriptor_index) } else { self.field_type(descriptor_index) }?;
        self.pool_types[index] = Meaning { class_index, name, ..descriptor };
        Ok(())
    }

    /// `loadableConstant`: the type that loading the constant at `index` pushes; none if it is not loadable.
    #[inline(always)]
    pub(super) fn loadable_type(&mut self, index: u16) -> Step<Option<Type>> {
        let constant = self.class.constant_pool.get(index);
        Ok(Some(match constant {
            _ if !constant.is_loadable(self.class.version.major) => return Ok(None),
            Constant::Integer { .. } => Type::INT,
            Constant::Float { .. } => Type::FLOAT,
            Constant::Long { .. } => Type::LONG,
            Constant::Double { .. } => Type::DOUBLE,
            Constant::Class { .. } => Type::CLASS,
            Constant::String { .. } => Type::STRING,
            Constant::MethodHandle { .. } => Type::METHOD_HANDLE,
            Constant::MethodType { .. } => Type::METHOD_TYPE,
            _ => self.member(index)?.result,
        }))
    }
}
