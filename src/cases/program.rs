//! Programs: the files of one class path root, with the classes at which it can be started.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use refjvm_conformance::case::{FileMap, Header, Resources, declares_main_method};
use refjvm_conformance::{Case, CaseError};
use refjvm_spec::ch4_class_file::{ClassFile, modified_utf8};

pub(super) fn is_source(path: &str) -> bool {
    path.ends_with(".java")
}

#[derive(Default)]
pub(super) struct Program {
    /// The program's own class files.
    class_files: Resources,
    pub resources: Resources,
    /// The location of each class that declares a `main` method: its source file, or else its class file.
    pub main_classes: BTreeMap<String, PathBuf>,
}

impl Program {
    /// A program with no main classes yet. Sources among `files` are dropped.
    pub fn from_files(files: FileMap) -> Program {
        let files = files.into_iter().filter(|(path, _)| !is_source(path));
        let (class_files, resources): (FileMap, FileMap) = files.partition(|(path, _)| path.ends_with(".class"));
        Program { class_files: class_files.into(), resources: resources.into(), main_classes: BTreeMap::new() }
    }

    pub fn from_jar(path: &Path, files: &FileMap) -> Program {
        let mut program = Program::from_files(files.clone());
        for (member, bytes) in files {
            if let Some(name) = find_main_class_name(member, bytes).filter(|name| *member == format!("{name}.class")) {
                program.main_classes.insert(name, format!("{}!/{member}", path.display()).into());
            }
        }
        program
    }

    pub fn has_class(&self, name: &str) -> bool {
        self.class_files.get(&format!("{name}.class")).is_some()
    }

    pub fn has_classes(&self) -> bool {
        !self.class_files.is_empty()
    }

    pub fn format_location(&self, main_class: &str) -> String {
        self.main_classes.get(main_class).map_or("no main method".into(), |path| path.display().to_string())
    }

    /// The location of `main_class`, followed by its name if another main class has the same source file.
    pub fn format_case_name(&self, main_class: &str) -> String {
        let location = self.main_classes.get(main_class);
        match self.main_classes.values().filter(|&other| Some(other) == location).count() {
            1 => self.format_location(main_class),
            _ => format!("{}:{}", self.format_location(main_class), main_class.replace('/', ".")),
        }
    }

    /// Builds the case that starts at `main_class`. Unless `copies_all_classes`, [`Case::classes`] has only that class
    /// and its nested classes, and the rest are shared with the program's other cases as resources.
    pub fn build_case(&self, main_class: &str, copies_all_classes: bool) -> Result<Case, CaseError> {
        let mut case = Case::default();
        for (path, bytes) in self.class_files.iter() {
            let name = path.trim_suffix(".class");
            let suffix = name.strip_prefix(main_class);
            if copies_all_classes || suffix.is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('$')) {
                case.classes.insert(name.to_owned(), bytes.to_vec());
            }
        }
        if !copies_all_classes {
            case.resources.append(&self.class_files);
        }
        case.resources.append(&self.resources);
        if let Some(source) = self.main_classes.get(main_class).filter(|path| is_source(&path.to_string_lossy())) {
            case.apply_header(Header::of(source)?);
        }
        case.set_main_class(main_class);
        Ok(case)
    }
}

/// Returns the name that the class file at `path` declares, if it has a `main` method.
pub(super) fn find_main_class_name(path: &str, bytes: &[u8]) -> Option<String> {
    let class = ClassFile::read(bytes).ok().filter(|class| path.ends_with(".class") && declares_main_method(class))?;
    Some(modified_utf8::to_str(class.name()?).into_owned())
}

/// Returns the directory below which `directory` is the package `package`, given in internal form.
pub(super) fn find_package_root(directory: &Path, package: &str) -> Option<PathBuf> {
    let depth = Path::new(package).components().count();
    directory.ancestors().nth(depth).filter(|_| directory.ends_with(package)).map(Path::to_owned)
}

/// The files of a directory, which may hold many class path roots, or lie below one.
pub(super) struct Tree<'a> {
    /// The path as it was given.
    given_path: &'a Path,
    pub directory: PathBuf,
    pub files: &'a FileMap,
}

impl<'a> Tree<'a> {
    pub fn new(given_path: &'a Path, files: &'a FileMap) -> Result<Tree<'a>, CaseError> {
        Ok(Tree { given_path, directory: given_path.canonicalize().map_err(CaseError::at(given_path))?, files })
    }

    /// Converts an absolute path in the tree to one that starts with the given path.
    pub fn format_path(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.directory).map_or(path.to_owned(), |relative| self.given_path.join(relative))
    }

    /// The tree's files under `root`, by their paths relative to it.
    pub fn collect_files(&self, root: &Path) -> FileMap {
        let format_prefix = |path: &Path| path.join("").to_string_lossy().into_owned();
        let removed = root.strip_prefix(&self.directory).map_or_default(format_prefix);
        let added = self.directory.strip_prefix(root).map_or_default(format_prefix);
        let below = self.files.range(removed.clone()..);
        below.map_while(|(path, bytes)| Some((added.clone() + path.strip_prefix(&removed)?, bytes.clone()))).collect()
    }

    /// Returns a program for the directory itself, and one for each other root that has a main class file. If
    /// `prefers_sources`, a class file that lies beside its source is not a main class.
    pub fn find_compiled_programs(&self, prefers_sources: bool) -> Vec<Program> {
        let mut roots: BTreeMap<PathBuf, BTreeMap<String, PathBuf>> = BTreeMap::new();
        for (path, bytes) in self.files {
            let Some(name) = find_main_class_name(path, bytes) else { continue };
            let stem = path.trim_suffix(".class");
            let has_source = self.files.contains_key(&format!("{}.java", stem.split('$').next().unwrap_or(stem)));
            if let Some(root) = find_package_root(&self.directory.join(stem), &name)
                && !(prefers_sources && has_source)
            {
                roots.entry(root).or_default().insert(name, self.given_path.join(path));
            }
        }
        let own_classes = roots.remove(&self.directory).unwrap_or_default();
        let build_program = |(root, main_classes): (PathBuf, _)| Program {
            main_classes,
            ..Program::from_files(self.collect_files(&root))
        };
        [(self.directory.clone(), own_classes)].into_iter().chain(roots).map(build_program).collect()
    }
}
