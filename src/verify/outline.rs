//! What one class needs to know of another, which is a small part of its class file.

use std::borrow::Cow;

use refjvm_spec::ch4_class_file::attributes::{NestHost, NestMembers, PermittedSubclasses};
use refjvm_spec::ch4_class_file::items::Item;
use refjvm_spec::ch4_class_file::{Attribute, AttributeBody, ClassFile, Constant, ConstantPool, Member, Table};

/// A class file with the supertypes, members, nest and permitted subclasses of `class`, which has passed format
/// checking. It has no other attribute, and no constant that those do not use.
pub(super) fn outline(class: &ClassFile) -> Vec<u8> {
    let old = &class.constant_pool;
    let mut entries = Vec::with_capacity(16 + 2 * (class.fields.len() + class.methods.len()));
    entries.push(Constant::Unusable);
    let mut pool = Subset { old, moved: vec![0; old.entries.len()], entries };
    let mut members = |members: &[Member]| -> Vec<Member> {
        let bare = |member: &Member| Member {
            access_flags: member.access_flags,
            name_index: pool.keep(member.name_index),
            descriptor_index: pool.keep(member.descriptor_index),
            attributes: Default::default(),
        };
        members.iter().map(bare).collect()
    };
    let (fields, methods) = (members(&class.fields), members(&class.methods));
    let attributes = [
        pool.attribute(class, |pool, NestHost { host_class_index }| NestHost {
            host_class_index: pool.keep(host_class_index),
        }),
        pool.attribute(class, |pool, NestMembers { classes }| NestMembers { classes: pool.keep_all(classes) }),
        pool.attribute(class, |pool, PermittedSubclasses { classes }| PermittedSubclasses {
            classes: pool.keep_all(classes),
        }),
    ];
    let outline = ClassFile {
        version: class.version,
        access_flags: class.access_flags,
        this_class: pool.keep(class.this_class),
        super_class: pool.keep(class.super_class),
        interfaces: class.interfaces.iter().map(|&index| pool.keep(index)).collect(),
        fields,
        methods,
        attributes: Vec::from_iter(attributes.into_iter().flatten()).into(),
        constant_pool: ConstantPool { entries: pool.entries },
    };
    outline.write().expect("part of a class file is no longer than the whole")
}

/// Some of the `Utf8` and `Class` constants of a pool.
struct Subset<'c> {
    old: &'c ConstantPool<'c>,
    /// The new index of each constant that has been kept.
    moved: Vec<u16>,
    entries: Vec<Constant<'c>>,
}

impl<'c> Subset<'c> {
    fn keep(&mut self, index: u16) -> u16 {
        if self.moved.get(usize::from(index)) == Some(&0) {
            let kept = match self.old.get(index) {
                Constant::Utf8(text) => Constant::Utf8(Cow::Borrowed(text)),
                &Constant::Class { name_index } if self.old.utf8(name_index).is_some() => {
                    Constant::Class { name_index: self.keep(name_index) }
                }
                _ => return 0,
            };
            self.moved[usize::from(index)] = self.entries.len() as u16;
            self.entries.push(kept);
        }
        self.moved.get(usize::from(index)).copied().unwrap_or(0)
    }

    fn keep_all(&mut self, indices: Table<u16>) -> Table<'static, u16> {
        indices.iter().map(|index| self.keep(index)).collect()
    }

    fn attribute<T: AttributeBody<'c>>(
        &mut self,
        class: &'c ClassFile,
        keep: impl FnOnce(&mut Self, T) -> T,
    ) -> Option<Attribute<'c>> {
        let body = keep(self, class.attribute()?);
        let is_its_name = |index: &u16| self.old.utf8(*index) == Some(T::KIND.name().as_bytes());
        let name_index = class.attributes.iter().map(|(name_index, _)| name_index).find(is_its_name)?;
        Some(Attribute { name_index: self.keep(name_index), info: Item::to_bytes(&body).ok()?.into() })
    }
}
