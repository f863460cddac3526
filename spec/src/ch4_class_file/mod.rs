//! Chapter 4: the class file format.
//!
//! [`ClassFile::read`] and [`ClassFile::write`] convert between bytes and structures and judge nothing. [`parse`]
//! adds format checking (§4.8), and [`verify`] is verification (§4.10). Names and descriptors are modified UTF-8
//! bytes throughout.

pub mod access_flags;
mod attribute_table;
pub mod attributes;
pub mod class_file;
pub mod constant_pool;
pub mod descriptors;
pub mod format_checking;
pub mod items;
pub mod modified_utf8;
pub mod names;
mod scan;
pub mod stack_map;
pub mod verification;
pub mod violation;

pub use access_flags::AccessFlags;
pub use attribute_table::{Attribute, Attributes};
pub use attributes::{AttributeBody, Code, Handler, Predefined};
pub use class_file::{ClassFile, Member, ReadError, Version};
pub use constant_pool::{Constant, ConstantPool, MemberKind, MemberRef, PoolBuilder, ReferenceKind};
pub use descriptors::{FieldType, MethodDescriptor};
pub use format_checking::{Supported, parse};
pub use items::{Table, TooLong};
pub use verification::{Environment, Failure, verify};
pub use violation::Violation;
