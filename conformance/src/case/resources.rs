//! The files on a case's class path other than its own classes. Many cases may share them.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use super::CaseError;
use crate::out_folder::LEDGER;

/// The total size of the files that are read from one directory or jar.
pub const MAX_INPUT_BYTES: u64 = 1 << 30;

/// File contents by relative path.
pub type FileMap = BTreeMap<String, Arc<[u8]>>;

/// A search path of file sets: of two files with one path, the earlier hides the later. Cloning copies no file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Resources {
    layers: Vec<Arc<Layer>>,
}

#[derive(Debug, PartialEq, Eq)]
struct Layer {
    /// The hash of `files`, so that hashing many cases reads their shared files once.
    digest: u64,
    files: FileMap,
}

impl Hash for Layer {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

impl From<FileMap> for Resources {
    fn from(files: FileMap) -> Resources {
        if files.is_empty() {
            return Resources::default();
        }
        let mut hasher = DefaultHasher::new();
        files.hash(&mut hasher);
        Resources { layers: vec![Arc::new(Layer { digest: hasher.finish(), files })] }
    }
}

impl Resources {
    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// Adds the files of `other`, to be searched last.
    pub fn append(&mut self, other: &Resources) {
        self.layers.extend_from_slice(&other.layers);
    }

    pub fn get(&self, path: &str) -> Option<&Arc<[u8]>> {
        self.layers.iter().find_map(|layer| layer.files.get(path))
    }

    /// Each file that no earlier one hides.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Arc<[u8]>)> {
        self.layers.iter().enumerate().flat_map(move |(index, layer)| {
            let is_hidden = move |path: &str| self.layers[..index].iter().any(|layer| layer.files.contains_key(path));
            layer.files.iter().map(|(path, bytes)| (path.as_str(), bytes)).filter(move |(path, _)| !is_hidden(path))
        })
    }
}

/// Reads the files under `directory`, except those in `.git` and in the output directories of earlier runs.
pub fn read_directory(directory: &Path) -> Result<FileMap, CaseError> {
    let is_skipped = |entry: &walkdir::DirEntry| {
        entry.depth() > 0
            && entry.file_type().is_dir()
            && (entry.file_name() == ".git" || entry.path().join(LEDGER).exists())
    };
    let walk = walkdir::WalkDir::new(directory).follow_links(true).into_iter();
    let (mut files, mut total_bytes) = (FileMap::new(), 0);
    for entry in walk.filter_entry(|entry| !is_skipped(entry)) {
        let entry = match entry {
            Ok(entry) if entry.file_type().is_file() => entry,
            // A dangling link or a link cycle hides no file.
            Err(error)
                if error.depth() == 0 || error.io_error().is_some_and(|io| io.kind() != io::ErrorKind::NotFound) =>
            {
                return Err(CaseError::at(directory)(error.into()));
            }
            _ => continue,
        };
        total_bytes += entry.metadata().map_or(0, |metadata| metadata.len());
        if total_bytes > MAX_INPUT_BYTES {
            return Err(CaseError::TooLarge(directory.to_owned()));
        }
        let relative = entry.path().strip_prefix(directory).unwrap_or(entry.path()).to_string_lossy().into_owned();
        files.insert(relative, fs::read(entry.path()).map_err(CaseError::at(entry.path()))?.into());
    }
    Ok(files)
}
