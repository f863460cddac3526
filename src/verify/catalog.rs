//! What the threads of one check share: which file each name leads to, and what has been found about each file.

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

use refjvm_spec::ch4_class_file::attributes::Module;
use refjvm_spec::ch4_class_file::modified_utf8::to_str;
use refjvm_spec::ch4_class_file::{ClassFile, names};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Options;
use super::class_files::File;
use crate::machine::CORE_CLASSES;
use crate::sources::{ClassPath, Entry, Jdk};

/// The class library when there is no JDK.
static CORE: LazyLock<ClassPath> = LazyLock::new(|| {
    let mut classes = ClassPath::new(None);
    for (name, bytes) in CORE_CLASSES.iter() {
        classes.add_class(format!("core:/{name}.class"), Some(name.clone()), bytes.clone());
    }
    classes
});

type ByName<T> = Mutex<FxHashMap<Box<[u8]>, T>>;

pub(super) struct Catalog<'a> {
    pub options: Options<'a>,
    classes: &'a ClassPath,
    jdk: Option<&'a Jdk>,
    files: Mutex<FxHashMap<Entry<'a>, Arc<File<'a>>>>,
    by_name: ByName<Option<Arc<File<'a>>>>,
    packages: ByName<Option<JdkPackage>>,
    /// The packages that each of the JDK's modules exports to all.
    exports: Mutex<FxHashMap<&'a str, FxHashSet<Vec<u8>>>>,
    /// The size of the files that are being kept for their turn.
    pub kept_bytes: AtomicUsize,
}

#[derive(Clone, Copy)]
pub(super) struct JdkPackage {
    pub is_exported: bool,
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread has panicked")
}

/// The value for `key`. `compute` runs without the lock, and the first answer stands.
fn remembered<T: Clone>(table: &ByName<T>, key: &[u8], compute: impl FnOnce() -> T) -> T {
    let known = locked(table).get(key).cloned();
    known.unwrap_or_else(|| {
        let value = compute();
        locked(table).entry(key.into()).or_insert(value).clone()
    })
}

impl<'a> Catalog<'a> {
    pub fn new(classes: &'a ClassPath, jdk: Option<&'a Jdk>, options: Options<'a>) -> Catalog<'a> {
        let (files, by_name, packages, exports, kept_bytes) = Default::default();
        Catalog { options, classes, jdk, files, by_name, packages, exports, kept_bytes }
    }

    pub fn has_jdk(&self) -> bool {
        self.jdk.is_some()
    }

    /// The files of the entries that are about to be judged.
    pub fn expect(&self, inputs: &[Entry<'a>]) -> Vec<Arc<File<'a>>> {
        let mut files = locked(&self.files);
        files.reserve(inputs.len());
        let file = |entry: &Entry<'a>| {
            files.entry(entry.clone()).or_insert_with(|| File::new(Some(entry.clone()), true)).clone()
        };
        inputs.iter().map(file).collect()
    }

    fn file(&self, entry: &Entry<'a>) -> Arc<File<'a>> {
        locked(&self.files).entry(entry.clone()).or_insert_with(|| File::new(Some(entry.clone()), false)).clone()
    }

    /// The file in which a loader finds the class called `name`.
    pub fn find(&self, name: &[u8]) -> Option<Arc<File<'a>>> {
        remembered(&self.by_name, name, || self.search(name).map(|entry| self.file(&entry)))
    }

    fn search(&self, name: &[u8]) -> Option<Entry<'a>> {
        let text = to_str(name);
        let in_jdk = self.jdk_package(names::package_of(name)).and_then(|_| self.jdk?.image().class(&text));
        let in_core = || (!self.has_jdk() && name.starts_with(b"java/")).then(|| CORE.find_class(&text))?;
        in_jdk.map(Entry::from).or_else(in_core).or_else(|| self.classes.find_class(&text))
    }

    /// Whether a loader that is asked for `name` finds this very file.
    pub fn finds(&self, name: &[u8], file: &File<'a>) -> bool {
        // Most classes are needed by no other, so the answer is not remembered.
        self.search(name).is_some_and(|entry| file.is_at(&entry))
    }

    pub fn jdk_package(&self, package: &[u8]) -> Option<JdkPackage> {
        remembered(&self.packages, package, || {
            let image = self.jdk?.image();
            let module = image.module_of_package(&to_str(package))?;
            let read_exports = || {
                let bytes = image.resource(module, "module-info.class")?.read().ok()?;
                let class = ClassFile::read(&bytes).ok()?;
                let to_all = class.attribute::<Module>()?.exports.into_iter().filter(|grant| grant.to.is_empty());
                Some(
                    to_all
                        .filter_map(|grant| Some(class.constant_pool.package_name(grant.package_index)?.to_vec()))
                        .collect(),
                )
            };
            let mut exports = locked(&self.exports);
            Some(JdkPackage {
                is_exported: exports
                    .entry(module)
                    .or_insert_with(|| read_exports().unwrap_or_default())
                    .contains(package),
            })
        })
    }
}
