//! Flattening jars and class paths into one set of files, so that a case needs only `-cp DIR` and is self-contained.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use refjvm_conformance::CaseError;
use refjvm_conformance::case::{FileMap, MAX_INPUT_BYTES, read_directory};
use refjvm_conformance::out_folder::stays_inside;

use super::program::is_source;
use crate::sources::{Archive, Jdk, SourceError, expand_wildcard};

pub(super) fn convert_error(error: SourceError) -> CaseError {
    CaseError::Malformed { path: error.location.into(), problem: error.cause }
}

/// Returns the canonical paths of the elements that exist, with each `dir/*` expanded.
pub(super) fn expand_elements(class_path: &[PathBuf]) -> Vec<PathBuf> {
    let expand = |path: &PathBuf| match expand_wildcard(path) {
        Some(jars) => jars.unwrap_or_default(),
        None => vec![Path::new(".").join(path)],
    };
    class_path.iter().flat_map(expand).filter_map(|path| path.canonicalize().ok()).collect()
}

/// Reads `elements` and the elements that their manifests name. Of two files with one path the first is retained,
/// except that the provider lists of a service are concatenated.
pub(super) fn read_elements(elements: &[PathBuf], jdk: Option<&Jdk>) -> Result<FileMap, CaseError> {
    let (mut merged, mut visited) = (FileMap::new(), BTreeSet::new());
    let mut pending: Vec<PathBuf> = elements.iter().rev().cloned().collect();
    while let Some(element) = pending.pop() {
        if !visited.insert(element.clone()) {
            continue;
        }
        let (files, referenced) =
            if element.is_dir() { (read_directory(&element)?, Vec::new()) } else { read_jar(&element, jdk)? };
        pending.extend(referenced.into_iter().rev());
        for (path, bytes) in files.into_iter().filter(|(path, _)| !is_source(path)) {
            match merged.get_mut(&path) {
                Some(providers) if path.starts_with("META-INF/services/") => {
                    *providers = [providers, &b"\n"[..], &bytes].concat().into();
                }
                Some(_) => {}
                None => drop(merged.insert(path, bytes)),
            }
        }
    }
    Ok(merged)
}

/// Returns the files of a jar as the release of `jdk` sees them, and the elements of its manifest's `Class-Path`.
pub(super) fn read_jar(path: &Path, jdk: Option<&Jdk>) -> Result<(FileMap, Vec<PathBuf>), CaseError> {
    let archive = Archive::open(path).map_err(convert_error)?;
    let manifest = archive.manifest().map_err(convert_error)?;
    if archive.members().map(|(index, _)| archive.size(index)).fold(0, u64::saturating_add) > MAX_INPUT_BYTES {
        return Err(CaseError::TooLarge(path.to_owned()));
    }
    let newest_release = jdk.map_or(Jdk::RELEASES[0], Jdk::release);
    let mut members = Vec::new();
    for (index, name) in archive.members().filter(|(_, name)| !name.ends_with('/')) {
        if !stays_inside(name) {
            return Err(convert_error(SourceError::new(archive.location_of(index), "its path leads out of the jar")));
        }
        match crate::sources::split_versioned_path(name).filter(|_| manifest.is_multi_release()) {
            Some((release, _)) if release > newest_release => {}
            Some((release, name)) => members.push((release, index, name)),
            None => members.push((0, index, name)),
        }
    }
    // Of two members with one path, the one for the later release is inserted last.
    members.sort();
    let mut files = FileMap::new();
    for (_, index, name) in members {
        files.insert(name.to_owned(), archive.read(index).map_err(convert_error)?.into());
    }
    let canonical_path = path.canonicalize().map_err(CaseError::at(path))?;
    Ok((files, expand_elements(&manifest.class_path(canonical_path.parent().unwrap_or(path)))))
}
