//! A listing as class files.

use std::borrow::Cow;
use std::collections::BTreeMap;

use refjvm_spec::ch4_class_file::attributes::{ConstantValue, NestHost, NestMembers, PermittedSubclasses};
use refjvm_spec::ch4_class_file::stack_map::{FrameChange, TypeInfo};
use refjvm_spec::ch4_class_file::{AccessFlags, Constant, Member, MemberKind, ReferenceKind, Version};
use refjvm_spec::ch7_opcodes::Opcode;

use super::{Listing, Reference, Relation, Word};
use crate::builder::{ClassBuilder, CodeBuilder, Hierarchy, NoLibrary};

const FITS: &str = "a generated class is small";

#[derive(Default)]
pub struct Files {
    built: BTreeMap<String, Vec<u8>>,
    class: ClassBuilder,
    code: CodeBuilder,
}

impl Files {
    pub fn finish(mut self) -> BTreeMap<String, Vec<u8>> {
        self.end_class();
        self.built
    }

    fn end_class(&mut self) {
        if self.class.this_class == 0 {
            return;
        }
        if self.class.super_class == 0 {
            self.class.super_class = self.class_constant("java/lang/Object");
        }
        // Every frame is stated, so no other class matters.
        let class = std::mem::take(&mut self.class).build_in(&Hierarchy::new([], &NoLibrary)).expect(FITS);
        self.built.insert(class.name, class.bytes);
    }

    fn utf8(&mut self, word: Word) -> u16 {
        self.class.pool.add(Constant::Utf8(Cow::Borrowed(word.as_bytes())))
    }

    fn class_constant(&mut self, name: Word) -> u16 {
        let name_index = self.utf8(name);
        self.class.pool.add(Constant::Class { name_index })
    }

    fn reference(&mut self, Reference { kind, class, name, descriptor }: Reference) -> u16 {
        let class_index = self.class_constant(class);
        let name_and_type =
            Constant::NameAndType { name_index: self.utf8(name), descriptor_index: self.utf8(descriptor) };
        let name_and_type_index = self.class.pool.add(name_and_type);
        self.class.pool.add(match kind {
            MemberKind::Field => Constant::Fieldref { class_index, name_and_type_index },
            MemberKind::Method => Constant::Methodref { class_index, name_and_type_index },
            MemberKind::InterfaceMethod => Constant::InterfaceMethodref { class_index, name_and_type_index },
        })
    }

    fn member(&mut self, access_flags: AccessFlags, name: Word, descriptor: Word) -> Member<'static> {
        Member {
            access_flags,
            name_index: self.utf8(name),
            descriptor_index: self.utf8(descriptor),
            attributes: Default::default(),
        }
    }

    fn with_constant(&mut self, opcode: Opcode, index: u16) -> &mut Self {
        self.code.with_pool_entry(self.class.pool.pool(), opcode, index);
        self
    }

    fn frame_with(&mut self, class: Word) {
        let stack = TypeInfo::Object(self.class_constant(class));
        self.code.frame_at(self.code.offset(), FrameChange::SameLocals1StackItem { extended: false, stack });
    }
}

impl Listing for Files {
    fn class(&mut self, version: u16, flags: AccessFlags, name: Word) {
        self.end_class();
        (self.class.version, self.class.access_flags) = (Version::new(version, 0), flags);
        self.class.this_class = self.class_constant(name);
    }

    fn relate(&mut self, relation: Relation, others: impl Iterator<Item = Word>) {
        let others: Vec<u16> = others.map(|name| self.class_constant(name)).collect();
        let (class, table) = (&mut self.class, || others.iter().copied().collect());
        let attribute = match relation {
            Relation::Superclass => return class.super_class = others[0],
            Relation::Interfaces => return class.interfaces = others,
            Relation::NestHost => class.pool.attribute(&NestHost { host_class_index: others[0] }),
            Relation::NestMembers => class.pool.attribute(&NestMembers { classes: table() }),
            Relation::PermittedSubclasses => class.pool.attribute(&PermittedSubclasses { classes: table() }),
        };
        class.attributes.push(attribute.expect(FITS));
    }

    fn field(&mut self, flags: AccessFlags, name: Word, descriptor: Word, constant: Option<&str>) {
        let (mut field, pool) = (self.member(flags, name, descriptor), &mut self.class.pool);
        let value = constant.map(|text| ConstantValue { constantvalue_index: pool.string(text) });
        field.attributes.to_mut().extend(value.map(|value| pool.attribute(&value).expect(FITS)));
        self.class.fields.push(field);
    }

    fn method(&mut self, flags: AccessFlags, name: Word, descriptor: Word, code: impl FnOnce(&mut Self)) {
        let method = self.member(flags, name, descriptor);
        self.class.methods.push(method);
        self.code.omit_stack_map();
        code(self);
        if self.code.offset() > 0 {
            self.class.insert_code(self.class.methods.len() - 1, 0, std::mem::take(&mut self.code));
        }
    }

    fn op(&mut self, opcode: Opcode) -> &mut Self {
        self.code.op(opcode);
        self
    }

    fn with_class(&mut self, opcode: Opcode, class: Word) -> &mut Self {
        let index = self.class_constant(class);
        self.with_constant(opcode, index)
    }

    fn with_member(&mut self, opcode: Opcode, member: Reference) -> &mut Self {
        let index = self.reference(member);
        self.with_constant(opcode, index)
    }

    fn string(&mut self, text: &str) -> &mut Self {
        let index = self.class.pool.string(text);
        self.with_constant(Opcode::Ldc, index)
    }

    fn handle(&mut self, kind: ReferenceKind, member: Reference) -> &mut Self {
        let member = self.reference(member);
        let index = self.class.pool.method_handle(kind, member);
        self.with_constant(Opcode::Ldc, index)
    }

    fn attempt(&mut self, _: usize, code: impl FnOnce(&mut Self), handler: impl FnOnce(&mut Self)) -> &mut Self {
        let (start, after) = (self.code.here(), self.code.label());
        code(self);
        let caught = self.code.branch(Opcode::Goto, after).here();
        self.code.handler(start, caught, caught, 0);
        self.frame_with("java/lang/Throwable");
        handler(self);
        self.code.bind(after);
        self.frame_with("java/lang/String");
        self
    }
}
