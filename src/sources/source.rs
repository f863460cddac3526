//! One element of a class path, and the class files in it.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::path::{Component, Path, PathBuf};

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Archive, Image, Resource, SourceError, file};

/// The folders in which wars, fat jars and jmods keep their classes.
pub(super) const APPLICATION_ROOTS: [&str; 3] = ["WEB-INF/classes/", "BOOT-INF/classes/", "classes/"];

pub(super) enum Source {
    /// `files` are the ones to list.
    Folder {
        root: PathBuf,
        files: Vec<PathBuf>,
    },
    Archive(Box<IndexedArchive>),
    /// Only the resources whose URL is `only` or lies under it are listed.
    Image {
        image: Image,
        only: String,
    },
    Loose(LooseClasses),
    /// Something inside an input that could not be opened. It is listed, so that it gets a verdict.
    Damaged(SourceError),
}

/// Classes held in memory and known by the names that they declare.
#[derive(Default)]
pub(super) struct LooseClasses {
    /// Each one's location and bytes.
    classes: Vec<(String, Vec<u8>)>,
    by_name: FxHashMap<String, usize>,
}

impl LooseClasses {
    pub(super) fn push(&mut self, location: String, name: Option<String>, bytes: Vec<u8>) {
        if let Some(name) = name {
            self.by_name.entry(name).or_insert(self.classes.len());
        }
        self.classes.push((location, bytes));
    }
}

pub(super) struct IndexedArchive {
    archive: Archive,
    by_name: HashTable<IndexedClass>,
}

/// A class's name with its hash, which is the same in every archive that is searched.
#[derive(Clone, Copy)]
pub(super) struct HashedName<'n> {
    name: &'n str,
    hash: u64,
}

impl<'n> HashedName<'n> {
    pub(super) fn new(name: &'n str) -> Self {
        HashedName { name, hash: FxBuildHasher.hash_one(name) }
    }
}

struct IndexedClass {
    hash: u64,
    member: usize,
    /// Where the class's name starts in the member's.
    name_start: usize,
    /// The release of a multi-release jar's folder, or 0.
    release: u16,
}

impl IndexedClass {
    fn is_called(&self, archive: &Archive, HashedName { name, hash }: HashedName) -> bool {
        self.hash == hash && archive.name(self.member)[self.name_start..].strip_suffix(".class") == Some(name)
    }
}

impl IndexedArchive {
    /// Indexes the classes at the top and under each of `roots`, and the versioned ones up to `newest_release`.
    pub(super) fn new(archive: Archive, roots: &[&str], newest_release: u16) -> IndexedArchive {
        let mut by_name: HashTable<IndexedClass> = HashTable::with_capacity(archive.members().size_hint().0);
        let mut offer = |member: usize, rest: &str, release: u16| {
            let name @ HashedName { hash, .. } = HashedName::new(&rest[..rest.len() - ".class".len()]);
            let class = IndexedClass { hash, member, name_start: archive.name(member).len() - rest.len(), release };
            let slot = by_name.entry(hash, |other| other.is_called(&archive, name), |other| other.hash);
            // Of two members with one name, `java` takes the later.
            if !matches!(&slot, hashbrown::hash_table::Entry::Occupied(held) if held.get().release > release) {
                slot.insert(class);
            }
        };
        for (member, path) in archive.members().filter(|(_, path)| path.ends_with(".class")) {
            match split_versioned_path(path) {
                Some((release, rest)) if (8..=newest_release).contains(&release) => offer(member, rest, release),
                _ => offer(member, path, 0),
            }
            if let Some(rest) = roots.iter().find_map(|root| path.strip_prefix(root)) {
                offer(member, rest, 0);
            }
        }
        IndexedArchive { archive, by_name }
    }
}

/// Splits a path in `META-INF/versions` into its release and the rest.
pub(crate) fn split_versioned_path(path: &str) -> Option<(u16, &str)> {
    let (release, rest) = path.strip_prefix("META-INF/versions/")?.split_once('/')?;
    Some((release.parse().ok()?, rest))
}

impl Source {
    pub(super) fn find_class(&self, wanted @ HashedName { name, hash }: HashedName) -> Option<Entry<'_>> {
        let place = match self {
            Source::Folder { root, .. } => {
                // A name comes from a class file, and must not lead out of the folder.
                let stays_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
                let path = root.join(format!("{name}.class"));
                (stays_inside && path.is_file()).then_some(Place::File(Cow::Owned(path)))?
            }
            Source::Archive(indexed) => {
                let IndexedArchive { archive, by_name } = &**indexed;
                let class = by_name.find(hash, |class| class.is_called(archive, wanted))?;
                Place::Member(archive, class.member)
            }
            Source::Image { image, .. } => Place::Resource(image.class(name)?),
            Source::Loose(loose) => Place::Loose(&loose.classes[*loose.by_name.get(name)?]),
            Source::Damaged(_) => return None,
        };
        Some(Entry(place))
    }

    pub(super) fn list<'a>(&'a self, entries: &mut Vec<Entry<'a>>) {
        match self {
            Source::Folder { files, .. } => entries.extend(files.iter().map(|path| Entry(Place::File(path.into())))),
            Source::Archive(indexed) => {
                let classes = indexed.archive.members().filter(|(_, path)| is_class_file(path));
                entries.extend(classes.map(|(member, _)| Entry(Place::Member(&indexed.archive, member))));
            }
            Source::Image { image, only } => {
                let chosen = |class: &Resource| only == "jrt:" || Path::new(&class.location()).starts_with(only);
                entries.extend(image.classes().into_iter().filter(chosen).map(|class| Entry(Place::Resource(class))));
            }
            Source::Loose(loose) => entries.extend(loose.classes.iter().map(|class| Entry(Place::Loose(class)))),
            Source::Damaged(error) => entries.push(Entry(Place::Damaged(error))),
        }
    }
}

/// macOS's archiver stores a file's metadata beside it as `._NAME`.
pub(super) fn is_class_file(path: &str) -> bool {
    // Hardly any path has `._`, and that is quicker to rule out than the last slash is to find.
    path.ends_with(".class")
        && !(path.contains("._") && path.rsplit('/').next().is_some_and(|name| name.starts_with("._")))
}

/// A class file that has been listed or found, and not yet read.
#[derive(Clone)]
pub struct Entry<'a>(Place<'a>);

#[derive(Clone)]
enum Place<'a> {
    File(Cow<'a, Path>),
    Member(&'a Archive, usize),
    Resource(Resource<'a>),
    Loose(&'a (String, Vec<u8>)),
    Damaged(&'a SourceError),
}

impl<'a> Entry<'a> {
    /// The file's path, `app.jar!/a/B.class` or `jrt:/java.base/java/lang/Object.class`.
    pub fn location(&self) -> String {
        match &self.0 {
            Place::File(path) => path.display().to_string(),
            Place::Member(archive, member) => archive.location_of(*member),
            Place::Resource(resource) => resource.location(),
            Place::Loose((location, _)) => location.clone(),
            Place::Damaged(error) => error.location.clone(),
        }
    }

    /// Its module, if it is in the JDK's image.
    pub fn module(&self) -> Option<&'a str> {
        match &self.0 {
            Place::Resource(resource) => Some(resource.module()),
            _ => None,
        }
    }

    /// Reads or inflates it. An error concerns this entry alone.
    pub fn read(&self) -> Result<Cow<'a, [u8]>, SourceError> {
        match &self.0 {
            Place::File(path) => file::read(path).map(Cow::Owned),
            Place::Member(archive, member) => archive.read(*member),
            Place::Resource(resource) => resource.read(),
            Place::Loose((_, bytes)) => Ok(Cow::Borrowed(bytes)),
            Place::Damaged(error) => Err((*error).clone()),
        }
    }
}

impl<'a> From<Resource<'a>> for Entry<'a> {
    fn from(resource: Resource<'a>) -> Entry<'a> {
        Entry(Place::Resource(resource))
    }
}

impl Entry<'_> {
    /// What tells it from every other entry, even one with the same location.
    fn identity(&self) -> (Option<&Path>, usize, u64) {
        match &self.0 {
            Place::File(path) => (Some(path), 0, 0),
            Place::Member(archive, member) => (None, std::ptr::from_ref(*archive).addr(), *member as u64),
            Place::Resource(resource) => (None, 0, resource.offset()),
            Place::Loose(class) => (None, std::ptr::from_ref(*class).addr(), 0),
            Place::Damaged(error) => (None, std::ptr::from_ref(*error).addr(), 0),
        }
    }
}

impl PartialEq for Entry<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Entry<'_> {}

impl std::hash::Hash for Entry<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
