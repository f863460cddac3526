//! An ordered list of sources: the inputs of a command, or a class path.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use refjvm_conformance::builder::{Library, NamedClass};
use refjvm_conformance::text;
use refjvm_spec::ch4_class_file::{ClassFile, modified_utf8};
use rustc_hash::FxHashSet;

use super::source::{APPLICATION_ROOTS, HashedName, IndexedArchive, LooseClasses, Source, is_class_file};
use super::{Archive, Entry, Image, Jdk, SourceError, file, limits};

const ARCHIVE_EXTENSIONS: [&str; 5] = ["jar", "war", "ear", "jmod", "zip"];

/// Sources of classes, searched in order. The JDK is not among them unless `jrt:` is an input.
///
/// An *input* ([`add_input`](Self::add_input)) is something to check: its classes are listed by
/// [`entries`](Self::entries), and archives inside it are opened. A *path* ([`add_paths`](Self::add_paths)) is only
/// searched, as `java -cp` searches it.
pub struct ClassPath {
    image: Option<Image>,
    /// The release for which multi-release jars are read.
    release: u16,
    /// Each source, and whether it belongs to an input.
    sources: Vec<(Source, bool)>,
    opened: FxHashSet<PathBuf>,
    /// What the inputs' manifests name, until [`follow_manifests`](Self::follow_manifests).
    referenced: Vec<PathBuf>,
}

/// What one archive file may still hold.
struct Allowance {
    bytes: u64,
    archives: usize,
}

impl ClassPath {
    /// An empty list. `jdk` gives `jrt:` its meaning, and picks the versions in multi-release jars.
    pub fn new(jdk: Option<&Jdk>) -> ClassPath {
        ClassPath {
            image: jdk.map(|jdk| jdk.image().clone()),
            release: jdk.map_or(Jdk::RELEASES[Jdk::RELEASES.len() - 1], Jdk::release),
            sources: Vec::new(),
            opened: FxHashSet::default(),
            referenced: Vec::new(),
        }
    }

    /// The first class with this name in internal form.
    pub fn find_class(&self, name: &str) -> Option<Entry<'_>> {
        let name = HashedName::new(name);
        self.sources.iter().find_map(|(source, _)| source.find_class(name))
    }

    /// Every class file of the inputs, and everything in them that was too damaged to open.
    pub fn entries(&self) -> Vec<Entry<'_>> {
        let mut entries = Vec::new();
        self.sources.iter().filter(|(_, is_input)| *is_input).for_each(|(source, _)| source.list(&mut entries));
        entries
    }

    /// Adds a class file, a `.j` file, a folder, an archive, `dir/*`, `jrt:` or `jrt:/MODULE[/PATH]`. After an error the list is
    /// still usable.
    pub fn add_input(&mut self, path: &Path) -> Result<(), SourceError> {
        if let Some(url) = path.to_str().filter(|url| url.starts_with("jrt:")) {
            return self.add_image(url);
        }
        if let Some(jars) = expand_wildcard(path) {
            jars?.iter().for_each(|jar| self.add_found_archive(jar));
        } else if path.is_dir() {
            self.add_input_folder(path);
        } else if has_extension(path, &ARCHIVE_EXTENSIONS) {
            self.add_input_archive(path)?;
        } else if has_extension(path, &["j"]) {
            self.add_text_file(path)?;
        } else if has_extension(path, &["class"]) {
            self.add_class_file(path, file::read(path)?);
        } else {
            // An executable jar often has no extension, and a class file may have any.
            let bytes = file::map(path)?;
            match Archive::from_bytes(path.display().to_string(), bytes.clone()) {
                Ok(archive) if !bytes.starts_with(b"\xCA\xFE\xBA\xBE") => self.add_application(archive, path)?,
                _ if path.is_file() => self.add_class_file(path, file::read(path)?),
                _ => self.add_class_file(path, bytes.to_vec()),
            }
        }
        Ok(())
    }

    /// Adds a class that is in memory as an input, to be found by `name`.
    pub fn add_class(&mut self, location: String, name: Option<String>, bytes: Vec<u8>) {
        if !matches!(self.sources.last(), Some((Source::Loose(_), _))) {
            self.sources.push((Source::Loose(LooseClasses::default()), true));
        }
        if let Some((Source::Loose(loose), _)) = self.sources.last_mut() {
            loose.push(location, name, bytes);
        }
    }

    /// Adds a list in the form of `java -cp`: folders, jars and `dir/*`. As there, a missing element is skipped.
    pub fn add_paths(&mut self, list: &OsStr) -> Result<(), SourceError> {
        for path in std::env::split_paths(list) {
            match expand_wildcard(&path) {
                Some(jars) => jars.unwrap_or_default().iter().try_for_each(|jar| self.add_path(jar))?,
                None if path.is_empty() => self.add_path(Path::new("."))?,
                None => self.add_path(&path)?,
            }
        }
        Ok(())
    }

    /// Adds one folder or jar to search, followed by what its manifest's `Class-Path` names.
    pub fn add_path(&mut self, path: &Path) -> Result<(), SourceError> {
        let referenced = self.add_searched(path)?;
        self.add_referenced(referenced);
        Ok(())
    }

    /// Adds, for searching, what the `Class-Path` of each input's manifest names. Call it after the last input.
    pub fn follow_manifests(&mut self) {
        let referenced = std::mem::take(&mut self.referenced);
        self.add_referenced(referenced);
    }

    fn add_referenced(&mut self, mut pending: Vec<PathBuf>) {
        pending.reverse();
        while let Some(path) = pending.pop() {
            // `java` passes over a referenced jar that it cannot open.
            pending.extend(self.add_searched(&path).unwrap_or_default().into_iter().rev());
        }
    }

    /// Returns what the manifest names.
    fn add_searched(&mut self, path: &Path) -> Result<Vec<PathBuf>, SourceError> {
        if !path.exists() || !self.is_new(path) {
            return Ok(Vec::new());
        }
        if path.is_dir() {
            self.sources.push((Source::Folder { root: path.to_owned(), files: Vec::new() }, false));
            return Ok(Vec::new());
        }
        let archive = Archive::open(path)?;
        let referenced = archive.manifest()?.class_path(&real_folder(path));
        let roots: &[&str] = if has_extension(path, &["jmod"]) { &APPLICATION_ROOTS } else { &[] };
        self.sources.push((self.index(archive, roots), false));
        Ok(referenced)
    }

    fn is_new(&mut self, path: &Path) -> bool {
        path.canonicalize().map_or(true, |real| self.opened.insert(real))
    }

    fn add_image(&mut self, url: &str) -> Result<(), SourceError> {
        let no_jdk = || SourceError::new(url, "no JDK was found; pass one with --jdk or set JAVA_HOME");
        let image = self.image.clone().ok_or_else(no_jdk)?;
        let path = url["jrt:".len()..].trim_matches('/');
        let only = if path.is_empty() { "jrt:".to_owned() } else { format!("jrt:/{path}") };
        let source = Source::Image { image, only };
        if !path.is_empty() {
            let mut entries = Vec::new();
            source.list(&mut entries);
            if entries.is_empty() {
                return Err(SourceError::new(url, "the JDK has no such module, package or class file"));
            }
        }
        self.sources.push((source, true));
        Ok(())
    }

    fn add_class_file(&mut self, path: &Path, bytes: Vec<u8>) {
        let name = ClassFile::read(&bytes).ok().and_then(|class| Some(modified_utf8::to_str(class.name()?).into()));
        self.add_class(path.display().to_string(), name, bytes);
    }

    fn add_text_file(&mut self, path: &Path) -> Result<(), SourceError> {
        let classes = text::assemble_file(&file::read(path)?, self).map_err(|error| {
            SourceError::new(format_args!("{}:{}:{}", path.display(), error.line, error.column), error.message)
        })?;
        let is_alone = classes.len() == 1;
        for NamedClass { name, bytes } in classes {
            let location =
                if is_alone { path.display().to_string() } else { format!("{}!/{name}.class", path.display()) };
            self.add_class(location, Some(name), bytes);
        }
        Ok(())
    }

    fn add_input_folder(&mut self, root: &Path) {
        let (mut files, mut archives, mut damage) = (Vec::new(), Vec::new(), Vec::new());
        for found in walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name() {
            match found {
                Ok(found) if !found.file_type().is_file() => {}
                Ok(found) if is_class_file(&found.file_name().to_string_lossy()) => files.push(found.into_path()),
                Ok(found) if is_nested_archive(found.path()) => archives.push(found.into_path()),
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(root);
                    // A loop of links, or a dangling link to something else, hides no class.
                    let may_hide_classes = path.is_dir() || is_nested_archive(path) || has_extension(path, &["class"]);
                    let cause = error.io_error().filter(|_| may_hide_classes);
                    damage.extend(cause.map(|cause| Source::Damaged(SourceError::new(path.display(), cause))));
                }
            }
        }
        self.sources.push((Source::Folder { root: root.to_owned(), files }, true));
        for root in APPLICATION_ROOTS.map(|inner| root.join(inner)).into_iter().filter(|root| root.is_dir()) {
            self.sources.push((Source::Folder { root, files: Vec::new() }, false));
        }
        self.sources.extend(damage.into_iter().map(|source| (source, true)));
        archives.iter().for_each(|archive| self.add_found_archive(archive));
    }

    /// Adds an archive that the user did not name, so that damage to it spoils nothing else.
    fn add_found_archive(&mut self, path: &Path) {
        if let Err(error) = self.add_input_archive(path) {
            self.sources.push((Source::Damaged(error), true));
        }
    }

    fn add_input_archive(&mut self, path: &Path) -> Result<(), SourceError> {
        if self.is_new(path) { self.add_application(Archive::open(path)?, path) } else { Ok(()) }
    }

    fn add_application(&mut self, archive: Archive, path: &Path) -> Result<(), SourceError> {
        self.referenced.extend(archive.manifest().unwrap_or_default().class_path(&real_folder(path)));
        self.add_archive(archive)
    }

    /// Adds an open archive as an input, with the archives inside it.
    pub fn add_archive(&mut self, archive: Archive) -> Result<(), SourceError> {
        let mut allowance = Allowance { bytes: limits::EXPANDED_BYTES, archives: limits::NESTED_ARCHIVES };
        let location = archive.location().to_owned();
        let sources = self.unpack(archive, 0, &mut allowance).map_err(|cause| SourceError::new(location, cause))?;
        self.sources.extend(sources.into_iter().map(|source| (source, true)));
        Ok(())
    }

    /// The archive, then those inside it. Fails when a limit is passed.
    fn unpack(&self, archive: Archive, depth: usize, allowance: &mut Allowance) -> Result<Vec<Source>, String> {
        let mut nested = Vec::new();
        for (member, name) in archive.members() {
            // A member that is too large by itself is refused when it is read, and so costs nothing.
            let limit = if is_class_file(name) {
                limits::FILE_BYTES
            } else if !name.ends_with('/') && is_nested_archive(Path::new(name)) {
                nested.push(member);
                limits::NESTED_ARCHIVE_BYTES
            } else {
                continue;
            };
            let size = Some(archive.size(member)).filter(|&size| size <= limit).unwrap_or(0);
            let too_large = || format!("it expands to more than the limit of {} GiB", limits::EXPANDED_BYTES >> 30);
            allowance.bytes = allowance.bytes.checked_sub(size).ok_or_else(too_large)?;
        }
        if depth == limits::NESTING && !nested.is_empty() {
            return Err(format!("its archives are nested deeper than the limit of {}", limits::NESTING));
        }
        let too_many = || format!("it holds more than the limit of {} archives", limits::NESTED_ARCHIVES);
        allowance.archives = allowance.archives.checked_sub(nested.len()).ok_or_else(too_many)?;
        let mut sources = Vec::new();
        for member in nested {
            match archive.nested(member) {
                Ok(inner) => sources.extend(self.unpack(inner, depth + 1, allowance)?),
                Err(error) => sources.push(Source::Damaged(error)),
            }
        }
        sources.splice(..0, [self.index(archive, &APPLICATION_ROOTS)]);
        Ok(sources)
    }

    fn index(&self, archive: Archive, roots: &[&str]) -> Source {
        let is_multi_release = archive.manifest().is_ok_and(|manifest| manifest.is_multi_release());
        Source::Archive(Box::new(IndexedArchive::new(archive, roots, if is_multi_release { self.release } else { 0 })))
    }
}

/// The assembler's stack maps see the JDK, and then these sources.
impl Library for ClassPath {
    fn class_file(&self, name: &[u8]) -> Option<Vec<u8>> {
        let name = modified_utf8::to_str(name);
        let bytes = match self.image.as_ref().and_then(|image| image.class(&name)) {
            Some(class) => class.read(),
            None => self.find_class(&name)?.read(),
        };
        Some(bytes.ok()?.into_owned())
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}

/// A `.zip` inside an input holds sources or data, not code.
fn is_nested_archive(path: &Path) -> bool {
    has_extension(path, &ARCHIVE_EXTENSIONS) && !has_extension(path, &["zip"])
}

/// The folder against which a jar's `Class-Path` is resolved.
fn real_folder(jar: &Path) -> PathBuf {
    jar.canonicalize().ok().and_then(|real| real.parent().map(Path::to_owned)).unwrap_or_default()
}

/// The jars that `dir/*` stands for, by name; `None` for any other path.
pub fn expand_wildcard(path: &Path) -> Option<Result<Vec<PathBuf>, SourceError>> {
    let folder = path.parent().filter(|_| path.file_name() == Some("*".as_ref()) && !path.exists())?;
    let listing = std::fs::read_dir(Path::new(".").join(folder));
    Some(listing.map_err(|cause| SourceError::new(path.display(), cause)).map(|listing| {
        let files = listing.flatten().map(|file| folder.join(file.file_name()));
        let mut jars: Vec<_> = files.filter(|file| has_extension(file, &["jar"])).collect();
        jars.sort();
        jars
    }))
}
