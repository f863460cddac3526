//! Reading and mapping files.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use bytes::Bytes;
use memmap2::{Mmap, UncheckedAdvice};

use super::error::check_size;
use super::{SourceError, limits};

/// Reads a class or text file, which may be a pipe.
pub fn read(path: &Path) -> Result<Vec<u8>, SourceError> {
    let attempt = || -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let file = File::open(path)?;
        let mut bytes = Vec::with_capacity(check_size(file.metadata()?.len(), limits::FILE_BYTES)? + 1);
        file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
        check_size(bytes.len() as u64, limits::FILE_BYTES)?;
        Ok(bytes)
    };
    attempt().map_err(|cause| SourceError::new(path.display(), cause))
}

/// Maps a file into memory, or reads it if it is a pipe.
#[allow(unsafe_code)]
pub(super) fn map(path: &Path) -> Result<Bytes, SourceError> {
    if !path.is_file() {
        return read(path).map(Bytes::from);
    }
    // SAFETY: the mapping is read-only, and every access is bounds-checked against its length. As for any JVM, the
    // user must not rewrite a jar or a JDK while it is in use.
    let mapping = File::open(path).and_then(|file| unsafe { Mmap::map(&file) });
    let mapping = Arc::new(mapping.map_err(|cause| SourceError::new(path.display(), cause))?);
    MAPPINGS.lock().unwrap_or_else(PoisonError::into_inner).push(Arc::downgrade(&mapping));
    Ok(Bytes::from_owner(Mapping(mapping)))
}

static MAPPINGS: Mutex<Vec<Weak<Mmap>>> = Mutex::new(Vec::new());

struct Mapping(Arc<Mmap>);

impl AsRef<[u8]> for Mapping {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// Gives back the memory of every mapped file. The pages stay in the system's cache, and return when they are read.
#[allow(unsafe_code)]
pub fn release_mapped_pages() {
    MAPPINGS.lock().unwrap_or_else(PoisonError::into_inner).retain(|mapping| {
        // SAFETY: the mapping is shared and read-only, so a page that is dropped reads the same when it returns.
        mapping.upgrade().map(|mapping| unsafe { mapping.unchecked_advise(UncheckedAdvice::DontNeed) }).is_some()
    });
}
