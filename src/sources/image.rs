//! The JDK's image, `lib/modules`: a perfect hash table from `/module/path` to bytes.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;

use super::archive::inflate;
use super::error::check_size;
use super::{SourceError, file, limits};

const MAGIC: u32 = 0xCAFE_DADA;
const HEADER_BYTES: usize = 28;
const HASH_MULTIPLIER: u32 = 0x0100_0193;
const COMPRESSED_MAGIC: u32 = 0xCAFE_FAFA;
const COMPRESSED_HEADER_BYTES: usize = 29;

/// A mapped image. Opening reads only its header, and cloning is cheap.
#[derive(Clone)]
pub struct Image {
    path: Arc<Path>,
    bytes: Bytes,
    table_length: usize,
    locations_at: usize,
    strings_at: usize,
    data_at: usize,
}

/// One file in an [`Image`].
#[derive(Clone, Copy)]
pub struct Resource<'a> {
    image: &'a Image,
    /// Offsets of the strings that make up `/module/parent/base.extension`.
    module: u32,
    parent: u32,
    base: u32,
    extension: u32,
    offset: u64,
    compressed_size: u64,
    size: u64,
}

/// An image has the byte order of the platform that it was made for.
fn word(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_ne_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn hash(parts: &[&str], seed: u32) -> usize {
    let bytes = parts.iter().flat_map(|part| part.bytes());
    (bytes.fold(seed, |hash, byte| hash.wrapping_mul(HASH_MULTIPLIER) ^ u32::from(byte)) & 0x7FFF_FFFF) as usize
}

impl Image {
    pub fn open(path: &Path) -> Result<Image, SourceError> {
        let bytes = file::map(path)?;
        let field = |index: usize| word(&bytes, 4 * index).unwrap_or(0) as usize;
        let refuse = |cause| Err(SourceError::new(path.display(), cause));
        if word(&bytes, 0) != Some(MAGIC) {
            return refuse("it is not a JDK image for this platform");
        }
        if field(1) >> 16 != 1 {
            return refuse("this version of the image format is not supported");
        }
        let table_length = field(4);
        let locations_at = HEADER_BYTES + 8 * table_length;
        let strings_at = locations_at + field(5);
        let data_at = strings_at + field(6);
        if table_length == 0 || data_at > bytes.len() {
            return refuse("the image's index is cut short");
        }
        Ok(Image { path: path.into(), bytes, table_length, locations_at, strings_at, data_at })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The whole file, which stays at one address while any clone of this image lives.
    pub fn mapping(&self) -> &[u8] {
        &self.bytes
    }

    /// The resource `name`, such as `java/lang/Object.class`, of a module.
    pub fn resource(&self, module: &str, name: &str) -> Option<Resource<'_>> {
        self.find(&["/", module, "/", name])
    }

    /// The module that holds a package, named with slashes or with dots.
    pub fn module_of_package(&self, package: &str) -> Option<&str> {
        let modules = self.resource("packages", &package.replace('/', "."))?.read().ok()?;
        // Each pair of words says whether the package is empty in a module, and names the module.
        let pair = modules.as_chunks::<8>().0.iter().find(|&pair| word(pair, 0) == Some(0))?;
        Some(self.string(word(pair, 4)?))
    }

    /// The class with this name in internal form, in whichever module holds its package.
    pub fn class(&self, name: &str) -> Option<Resource<'_>> {
        let module = self.module_of_package(name.rsplit_once('/')?.0)?;
        self.find(&["/", module, "/", name, ".class"])
    }

    /// Every file of every module, in no useful order.
    pub fn resources(&self) -> impl Iterator<Item = Resource<'_>> {
        let all = (0..self.table_length).filter_map(|slot| self.at_slot(slot));
        all.filter(|resource| !matches!(resource.module(), "" | "modules" | "packages"))
    }

    /// Every class file, `module-info` too, in the order of the file.
    pub fn classes(&self) -> Vec<Resource<'_>> {
        let mut classes: Vec<_> = self.resources().filter(|file| self.string(file.extension) == "class").collect();
        classes.sort_unstable_by_key(|class| class.offset);
        classes
    }

    fn find(&self, path: &[&str]) -> Option<Resource<'_>> {
        let bucket = hash(path, HASH_MULTIPLIER) % self.table_length;
        let slot = match word(&self.bytes, HEADER_BYTES + 4 * bucket)? as i32 {
            0 => return None,
            direct @ ..0 => (-1 - direct) as usize,
            seed => hash(path, seed as u32) % self.table_length,
        };
        let found = self.at_slot(slot)?;
        let name = found.name_parts();
        let found_path = ["/", found.module(), "/"].into_iter().chain(name).flat_map(str::bytes);
        found_path.eq(path.iter().flat_map(|part| part.bytes())).then_some(found)
    }

    fn at_slot(&self, slot: usize) -> Option<Resource<'_>> {
        let start = word(&self.bytes, HEADER_BYTES + 4 * (self.table_length + slot))? as usize;
        let mut stream = self.bytes.get(self.locations_at + start..self.strings_at)?;
        let mut values = [0u64; 32];
        // Each attribute is a byte of kind and length, then a big-endian value. Kind 0 ends them.
        while let [head @ 8..=255, rest @ ..] = stream {
            let (value, rest) = rest.split_at_checked(usize::from(head & 7) + 1)?;
            values[usize::from(head >> 3)] = value.iter().fold(0, |value, &byte| value << 8 | u64::from(byte));
            stream = rest;
        }
        let [module, parent, base, extension] = [1, 2, 3, 4].map(|kind| values[kind] as u32);
        let [offset, compressed_size, size] = [5, 6, 7].map(|kind| values[kind]);
        Some(Resource { image: self, module, parent, base, extension, offset, compressed_size, size })
    }

    /// A damaged string reads as empty, and so matches no name.
    fn string(&self, offset: u32) -> &str {
        let tail = self.bytes.get(self.strings_at + offset as usize..self.data_at).unwrap_or_default();
        std::ffi::CStr::from_bytes_until_nul(tail).ok().and_then(|text| text.to_str().ok()).unwrap_or_default()
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Image").field(&self.path).finish()
    }
}

impl<'a> Resource<'a> {
    pub fn module(&self) -> &'a str {
        self.image.string(self.module)
    }

    /// Where its bytes start among the image's.
    pub(super) fn offset(&self) -> u64 {
        self.offset
    }

    /// The path inside its module, such as `java/lang/Object.class`.
    pub fn name(&self) -> String {
        self.name_parts().concat()
    }

    fn name_parts(&self) -> [&'a str; 5] {
        let [parent, base, extension] = [self.parent, self.base, self.extension].map(|at| self.image.string(at));
        [parent, if parent.is_empty() { "" } else { "/" }, base, if extension.is_empty() { "" } else { "." }, extension]
    }

    /// Its URL, such as `jrt:/java.base/java/lang/Object.class`.
    pub fn location(&self) -> String {
        format!("jrt:/{}/{}", self.module(), self.name())
    }

    /// Its bytes, borrowed from the mapping unless the image is compressed.
    pub fn read(&self) -> Result<Cow<'a, [u8]>, SourceError> {
        self.expand().map_err(|cause| SourceError::new(self.location(), cause))
    }

    fn expand(&self) -> Result<Cow<'a, [u8]>, String> {
        let stored_size = if self.compressed_size == 0 { self.size } else { self.compressed_size };
        let stored = self.image.bytes[self.image.data_at..].get(self.offset as usize..);
        let stored = stored.and_then(|tail| tail.get(..stored_size as usize)).ok_or("the image is cut short")?;
        if self.compressed_size == 0 {
            return Ok(Cow::Borrowed(stored));
        }
        let (header, body) = stored
            .split_at_checked(COMPRESSED_HEADER_BYTES)
            .filter(|(header, _)| word(header, 0) == Some(COMPRESSED_MAGIC))
            .ok_or("its compression header is damaged")?;
        match word(header, 20).map_or_default(|name| self.image.string(name)) {
            "zip" => inflate(body, check_size(self.size, limits::FILE_BYTES)?, true).map(Cow::Owned),
            other => Err(format!("the image is compressed with `{other}`; only jlink's zip compression is supported")),
        }
    }
}
