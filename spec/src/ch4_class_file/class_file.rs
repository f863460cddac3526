//! §4.1, §4.5, §4.6: the `ClassFile` structure, with its fields and methods.

use std::fmt;

use super::items::{Item, TooLong, structures};
use super::{AccessFlags, AttributeBody, Attributes, Code, ConstantPool, Predefined};

pub const MAGIC: u32 = 0xCAFE_BABE;

/// The version of a class file. Versions compare by major number, then minor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub major: u16,
    pub minor: u16,
}

impl Version {
    pub const OLDEST_MAJOR: u16 = 45;
    /// Java SE 25.
    pub const LATEST: Version = Version::new(69, 0);
    /// From major version 56, the minor version of a class that depends on preview features.
    pub const PREVIEW_MINOR: u16 = u16::MAX;

    pub const fn new(major: u16, minor: u16) -> Version {
        Version { major, minor }
    }

    /// The version that `bytes` claim, however damaged the rest is.
    pub fn of(mut bytes: &[u8]) -> Option<Version> {
        u32::read(&mut bytes).filter(|&magic| magic == MAGIC)?;
        Some(Version { minor: u16::read(&mut bytes)?, major: u16::read(&mut bytes)? })
    }
}

impl Default for Version {
    fn default() -> Version {
        Version::LATEST
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// A class file as written, valid or not. It borrows strings and attribute bodies from the bytes that it was read from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClassFile<'a> {
    pub version: Version,
    pub constant_pool: ConstantPool<'a>,
    pub access_flags: AccessFlags,
    pub this_class: u16,
    pub super_class: u16,
    pub interfaces: Vec<u16>,
    pub fields: Vec<Member<'a>>,
    pub methods: Vec<Member<'a>>,
    pub attributes: Attributes<'a>,
}

structures! {
    /// A `field_info` or a `method_info`: they have the same items.
    struct Member<'a> { access_flags: AccessFlags, name_index: u16, descriptor_index: u16, attributes: Attributes<'a> }
}

/// Why bytes are not a `ClassFile` structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadError {
    Magic,
    /// The bytes end inside the named part.
    Truncated(&'static str),
    /// `constant_pool_count` is 0.
    EmptyPool,
    UnknownTag {
        index: u16,
        tag: u8,
    },
    /// A long or double is the last entry, so that the index after it is not valid.
    WideConstantLast,
    /// This many bytes follow the structure.
    ExtraBytes(usize),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ReadError::Magic => f.write_str("the file does not start with 0xCAFEBABE"),
            ReadError::Truncated(part) => write!(f, "the file ends inside its {part}"),
            ReadError::EmptyPool => f.write_str("constant_pool_count is 0"),
            ReadError::UnknownTag { index, tag } => write!(f, "constant #{index} has the unknown tag {tag}"),
            ReadError::WideConstantLast => f.write_str("a long or double takes the last index of the constant pool"),
            ReadError::ExtraBytes(count) => write!(f, "{count} byte(s) follow the end of the class"),
        }
    }
}

impl std::error::Error for ReadError {}

impl<'a> ClassFile<'a> {
    /// Splits `bytes` into structures. It checks no index, name or flag: [`parse`](super::parse) does.
    pub fn read(mut bytes: &'a [u8]) -> Result<ClassFile<'a>, ReadError> {
        let class = ClassFile::read_prefix(&mut bytes)?;
        if bytes.is_empty() { Ok(class) } else { Err(ReadError::ExtraBytes(bytes.len())) }
    }

    /// As [`read`](Self::read), but leaves any extra bytes in `input`.
    pub fn read_prefix(input: &mut &'a [u8]) -> Result<ClassFile<'a>, ReadError> {
        use ReadError::Truncated;
        if u32::read(input).ok_or(Truncated("header"))? != MAGIC {
            return Err(ReadError::Magic);
        }
        Ok(ClassFile {
            version: Version {
                minor: Item::read(input).ok_or(Truncated("header"))?,
                major: Item::read(input).ok_or(Truncated("header"))?,
            },
            constant_pool: ConstantPool::read(input)?,
            access_flags: Item::read(input).ok_or(Truncated("access flags"))?,
            this_class: Item::read(input).ok_or(Truncated("this_class"))?,
            super_class: Item::read(input).ok_or(Truncated("super_class"))?,
            interfaces: Item::read(input).ok_or(Truncated("interfaces"))?,
            fields: Item::read(input).ok_or(Truncated("fields"))?,
            methods: Item::read(input).ok_or(Truncated("methods"))?,
            attributes: Item::read(input).ok_or(Truncated("attributes"))?,
        })
    }

    /// The bytes of the class: exactly those that it was read from, if nothing has changed.
    pub fn write(&self) -> Result<Vec<u8>, TooLong> {
        const USUAL_BYTES_A_CONSTANT: usize = 48;
        let out = &mut Vec::with_capacity(USUAL_BYTES_A_CONSTANT * self.constant_pool.entries.len());
        MAGIC.write(out)?;
        self.version.minor.write(out)?;
        self.version.major.write(out)?;
        self.constant_pool.write(out)?;
        self.access_flags.write(out)?;
        self.this_class.write(out)?;
        self.super_class.write(out)?;
        self.interfaces.write(out)?;
        self.fields.write(out)?;
        self.methods.write(out)?;
        self.attributes.write(out)?;
        Ok(std::mem::take(out))
    }

    /// A copy that borrows nothing.
    pub fn into_owned(self) -> ClassFile<'static> {
        let own = |member: Member| Member { attributes: member.attributes.into_owned(), ..member };
        ClassFile {
            constant_pool: self.constant_pool.into_owned(),
            fields: self.fields.into_iter().map(own).collect(),
            methods: self.methods.into_iter().map(own).collect(),
            attributes: self.attributes.into_owned(),
            ..self
        }
    }

    /// The name in `this_class`. Like every accessor that returns an option, it is none if an index is wrong.
    pub fn name(&self) -> Option<&[u8]> {
        self.constant_pool.class_name(self.this_class)
    }

    pub fn superclass_name(&self) -> Option<&[u8]> {
        self.constant_pool.class_name(self.super_class)
    }

    pub fn interface_names(&self) -> impl Iterator<Item = &[u8]> {
        self.interfaces.iter().filter_map(|&index| self.constant_pool.class_name(index))
    }

    pub fn is_interface(&self) -> bool {
        self.access_flags.contains(AccessFlags::INTERFACE)
    }

    pub fn is_module(&self) -> bool {
        self.access_flags.contains(AccessFlags::MODULE)
    }

    /// The class as a JVM sees it that overlooks ACC_MODULE in a file too old to declare a module.
    pub fn without_early_module_flag(mut self) -> Self {
        if self.version.major < Predefined::Module.since() {
            self.access_flags.remove(AccessFlags::MODULE);
        }
        self
    }

    /// The name and descriptor of a field or method; empty where an index is wrong, which format checking refuses.
    #[inline]
    pub fn name_and_descriptor(&self, member: &Member) -> (&[u8], &[u8]) {
        let text = |index| self.constant_pool.utf8(index).unwrap_or_default();
        (text(member.name_index), text(member.descriptor_index))
    }

    /// Whether `method` is passed `this`. An old `<clinit>` need not be marked static, and never is (§2.9.2).
    #[inline]
    pub fn has_receiver(&self, method: &Member) -> bool {
        !method.access_flags.contains(AccessFlags::STATIC) && self.name_and_descriptor(method).0 != super::names::CLINIT
    }

    /// The field or method that this class declares with this name and descriptor.
    pub fn declared_member(&self, name: &[u8], descriptor: &[u8]) -> Option<&Member<'a>> {
        let members = if descriptor.starts_with(b"(") { &self.methods } else { &self.fields };
        members.iter().find(|member| self.name_and_descriptor(member) == (name, descriptor))
    }

    /// The bodies of the attributes called `name` in `table`, one of this class's attribute tables.
    #[inline]
    pub fn attributes_named<'t>(&self, table: &'t Attributes, name: &[u8]) -> impl Iterator<Item = &'t [u8]> {
        table.iter().filter(move |&(index, _)| self.constant_pool.utf8(index) == Some(name)).map(|(_, info)| info)
    }

    /// The bodies of the attributes of `kind` in `table`. There are none if the class file is older than the
    /// attribute, because the name then means nothing (§4.7).
    #[inline]
    pub fn predefined<'t>(&self, table: &'t Attributes, kind: Predefined) -> impl Iterator<Item = &'t [u8]> {
        self.attributes_named(
            if self.version.major >= kind.since() { table } else { &Attributes::NONE },
            kind.name().as_bytes(),
        )
    }

    /// Every well-formed attribute of type `T` in `table`.
    #[inline]
    pub fn find_all<'t, T: AttributeBody<'t>>(&self, table: &'t Attributes) -> impl Iterator<Item = T> {
        self.predefined(table, T::KIND).filter_map(T::from_bytes)
    }

    /// The first well-formed attribute of type `T` in `table`.
    #[inline(always)]
    pub fn find<'t, T: AttributeBody<'t>>(&self, table: &'t Attributes) -> Option<T> {
        self.find_all(table).next()
    }

    /// An attribute of the class itself.
    pub fn attribute<'t, T: AttributeBody<'t>>(&'t self) -> Option<T> {
        self.find(&self.attributes)
    }

    #[inline]
    pub fn code<'t>(&self, method: &'t Member) -> Option<Code<'t>> {
        self.find(&method.attributes)
    }

    /// The name in the `SourceFile` attribute.
    pub fn source_file(&self) -> Option<&[u8]> {
        self.constant_pool.utf8(self.attribute::<super::attributes::SourceFile>()?.sourcefile_index)
    }

    /// The source line of the instruction at `offset`, by the `LineNumberTable` attributes of `code`.
    pub fn line_number(&self, code: &Code, offset: u32) -> Option<u16> {
        let tables: Vec<super::attributes::LineNumberTable> = self.find_all(&code.attributes).collect();
        let started =
            tables.iter().flat_map(|table| table.lines.iter()).filter(|line| u32::from(line.start_pc) <= offset);
        started.max_by_key(|line| line.start_pc).map(|line| line.line_number)
    }
}
