//! Where class files come from: the JDK's image, folders, archives and single files.
//!
//! Everything here is `Send + Sync`. Listing [`Entry`]s reads no class, so workers can share out the reading.

mod archive;
mod class_path;
mod error;
mod file;
mod image;
mod jdk;
mod manifest;
mod source;

pub use archive::Archive;
pub use class_path::{ClassPath, expand_wildcard};
pub use error::SourceError;
pub use file::{read as read_file, release_mapped_pages};
pub use image::{Image, Resource};
pub use jdk::{Jdk, JdkError};
pub use manifest::Manifest;
pub use source::Entry;
pub(crate) use source::split_versioned_path;

/// Sizes past which an input is refused, each far above real use.
pub mod limits {
    /// The bytes of one class file, manifest or text file.
    pub const FILE_BYTES: u64 = 64 << 20;
    /// The bytes of one archive inside another.
    pub const NESTED_ARCHIVE_BYTES: u64 = 1 << 30;
    /// The expanded bytes of all the classes and nested archives in one archive file.
    pub const EXPANDED_BYTES: u64 = 4 << 30;
    /// How deep archives may lie inside one another.
    pub const NESTING: usize = 8;
    /// How many archives one archive file may hold, at all depths.
    pub const NESTED_ARCHIVES: usize = 20_000;
}
