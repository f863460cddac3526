//! Zip files: jars, wars and jmods.

use std::borrow::Cow;
use std::cell::RefCell;
use std::path::Path;

use bytes::Bytes;
use libdeflater::{DecompressionError, Decompressor, crc32};
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use super::error::check_size;
use super::{Manifest, SourceError, file, limits};

/// A zip file whose directory has been read.
pub struct Archive {
    location: String,
    zip: ZipSliceArchive<Bytes>,
    /// The members' names, end to end.
    names: String,
    members: Vec<Member>,
}

struct Member {
    name_end: usize,
    method: CompressionMethod,
    place: ZipArchiveEntryWayfinder,
}

/// A record of the directory without its name, which is usually as long again.
const SMALLEST_RECORD_BYTES: usize = 46;

impl Archive {
    pub fn open(path: &Path) -> Result<Archive, SourceError> {
        Archive::from_bytes(path.display().to_string(), file::map(path)?)
    }

    /// Reads an archive that is in memory. `location` names it in messages.
    pub fn from_bytes(location: String, bytes: impl Into<Bytes>) -> Result<Archive, SourceError> {
        let bytes: Bytes = bytes.into();
        let mut archive = Archive::read_directory(&location, bytes.clone());
        if archive.is_err() {
            // A zip64 file behind a launcher script counts its offsets from its first member.
            if let Some(start @ 1..) = bytes.windows(4).position(|signature| signature == b"PK\x03\x04") {
                archive = Archive::read_directory(&location, bytes.slice(start..)).or(archive);
            }
        }
        archive.map_err(|cause| SourceError::new(location, format!("it is not a readable zip archive ({cause})")))
    }

    fn read_directory(location: &str, bytes: Bytes) -> Result<Archive, rawzip::Error> {
        let zip = ZipArchive::from_slice(bytes)?;
        // The count that the archive claims is not to be trusted further than its size bears out.
        let count = (zip.entries_hint() as usize).min(zip.get_ref().len() / SMALLEST_RECORD_BYTES);
        let (mut names, mut members) =
            (String::with_capacity(count * SMALLEST_RECORD_BYTES), Vec::with_capacity(count));
        for record in zip.entries() {
            let record = record?;
            names.push_str(&String::from_utf8_lossy(record.file_path().as_ref()));
            let (method, place) = (record.compression_method(), record.wayfinder());
            members.push(Member { name_end: names.len(), method, place });
        }
        Ok(Archive { location: location.to_owned(), zip, names, members })
    }

    pub fn location(&self) -> &str {
        &self.location
    }

    /// The index and name of each member, in the order of the directory.
    pub fn members(&self) -> impl DoubleEndedIterator<Item = (usize, &str)> {
        (0..self.members.len()).map(|index| (index, self.name(index)))
    }

    pub fn name(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |previous| self.members[previous].name_end);
        &self.names[start..self.members[index].name_end]
    }

    /// A member's place for messages: `app.jar!/a/B.class`.
    pub fn location_of(&self, index: usize) -> String {
        [&self.location, "!/", self.name(index)].concat()
    }

    /// The size that the directory gives for a member once expanded. Reading never yields more.
    pub fn size(&self, index: usize) -> u64 {
        self.members[index].place.uncompressed_size_hint()
    }

    /// Expands a member and checks its CRC.
    pub fn read(&self, index: usize) -> Result<Cow<'_, [u8]>, SourceError> {
        self.expand(index, limits::FILE_BYTES).map_err(|cause| SourceError::new(self.location_of(index), cause))
    }

    /// The manifest, which is empty if the archive has none.
    pub fn manifest(&self) -> Result<Manifest, SourceError> {
        match self.members().find(|(_, name)| name.eq_ignore_ascii_case("META-INF/MANIFEST.MF")) {
            Some((index, _)) => Ok(Manifest::parse(&self.read(index)?)),
            None => Ok(Manifest::default()),
        }
    }

    /// Opens a member as an archive, without a copy if it is stored.
    pub(super) fn nested(&self, index: usize) -> Result<Archive, SourceError> {
        let location = self.location_of(index);
        match self.expand(index, limits::NESTED_ARCHIVE_BYTES) {
            Ok(Cow::Borrowed(stored)) => Archive::from_bytes(location, self.zip.get_ref().slice_ref(stored)),
            Ok(Cow::Owned(expanded)) => Archive::from_bytes(location, expanded),
            Err(cause) => Err(SourceError::new(location, cause)),
        }
    }

    fn expand(&self, index: usize, limit: u64) -> Result<Cow<'_, [u8]>, String> {
        let size = check_size(self.size(index), limit)?;
        let member = &self.members[index];
        let entry = self.zip.get_entry(member.place).map_err(|cause| format!("its header is damaged ({cause})"))?;
        let bytes = match member.method {
            CompressionMethod::STORE if entry.data().len() == size => Cow::Borrowed(entry.data()),
            CompressionMethod::STORE => return Err(WRONG_SIZE.into()),
            CompressionMethod::DEFLATE => Cow::Owned(inflate(entry.data(), size, false)?),
            other => return Err(format!("it is compressed with {other}; a jar may only be stored or deflated")),
        };
        if crc32(&bytes) != entry.claim_verifier().crc {
            return Err("it is damaged: its CRC is wrong".into());
        }
        Ok(bytes)
    }
}

const WRONG_SIZE: &str = "it is damaged: it does not have the size that the directory gives";

/// Expands deflated data that must give exactly `size` bytes.
pub(super) fn inflate(data: &[u8], size: usize, zlib_header: bool) -> Result<Vec<u8>, String> {
    thread_local!(static INFLATER: RefCell<Decompressor> = RefCell::default());
    /// The fast loop runs only while there is room for its longest match.
    const SLACK: usize = 320;
    let mut bytes = vec![0; size + SLACK];
    let inflate = if zlib_header { Decompressor::zlib_decompress } else { Decompressor::deflate_decompress };
    match INFLATER.with_borrow_mut(|inflater| inflate(inflater, data, &mut bytes)) {
        Ok(length) if length == size => {
            bytes.truncate(size);
            Ok(bytes)
        }
        Ok(_) | Err(DecompressionError::InsufficientSpace) => Err(WRONG_SIZE.into()),
        Err(DecompressionError::BadData) => Err("it is damaged: it cannot be inflated".into()),
    }
}
