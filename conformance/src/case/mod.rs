//! A case: class files with a main class, which any JVM can run with `java -cp DIR MAIN ARGUMENTS`.

mod header;
mod resources;

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs, io};

use refjvm_spec::ch4_class_file::{AccessFlags, ClassFile};

pub use self::header::Header;
pub use self::resources::{FileMap, MAX_INPUT_BYTES, Resources, read_directory};
use crate::builder::{Library, NoLibrary};
use crate::javac;
use crate::out_folder::stays_inside;
use crate::text::{self, TextError};

/// The default main class.
pub const MAIN: &str = "Main";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Case {
    /// Each class file, under the internal name by which a loader finds it. The bytes may claim another name.
    pub classes: BTreeMap<String, Vec<u8>>,
    /// Options for the launcher, such as `-Xmx64m`.
    pub options: Vec<String>,
    /// The internal name of the main class. `None` is [`MAIN`].
    pub main_class: Option<String>,
    /// The arguments of `main`.
    pub arguments: Vec<String>,
    /// The rest of the class path: resources, and the class files of libraries.
    pub resources: Resources,
    /// The text that the classes were assembled from, if they were.
    pub text: Option<Text>,
}

/// The text of a case, or a model that writes it when asked.
#[derive(Clone)]
pub struct Text(pub Arc<dyn fmt::Display + Send + Sync>);

impl From<String> for Text {
    fn from(text: String) -> Text {
        Text(Arc::new(text))
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Text) -> bool {
        self.0.to_string() == other.0.to_string()
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_string().hash(state);
    }
}

#[derive(Debug, thiserror::Error)]
pub enum CaseError {
    #[error("{path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
    #[error("{0} is not a case: give a .j file, a .java file, a jar, or a directory of class files or sources")]
    NotACase(PathBuf),
    #[error("{0} has no class Main, and no class with a main method")]
    NoMain(PathBuf),
    #[error("{path} has several main classes; choose one with --main, or run all with --each:\n{}", candidates.join("\n"))]
    AmbiguousMain { path: PathBuf, candidates: Vec<String> },
    #[error("{0} holds more than the limit of {limit} MiB for a case", limit = MAX_INPUT_BYTES >> 20)]
    TooLarge(PathBuf),
    #[error("{0} needs javac; pass a JDK with --jdk")]
    NeedsJavac(PathBuf),
    #[error("{path}: {problem}")]
    Malformed { path: PathBuf, problem: String },
    #[error("{path}:{error}")]
    Text { path: PathBuf, error: TextError },
    #[error("javac failed:\n{0}")]
    Javac(String),
}

impl CaseError {
    pub fn at(path: &Path) -> impl Fn(io::Error) -> CaseError {
        move |cause| CaseError::Io { path: path.to_owned(), cause }
    }
}

impl Case {
    /// Reads a `.j` file, a directory of class files, or a `.java` file, which the javac of `java_home` compiles.
    /// `refjvm::cases::CaseLoader` also reads jars, source trees and class paths.
    pub fn load(path: &Path, java_home: Option<&Path>) -> Result<Case, CaseError> {
        Case::load_with(path, java_home, &NoLibrary)
    }

    /// As [`Case::load`], but the stack maps computed for a `.j` file know the classes of `library`.
    pub fn load_with(path: &Path, java_home: Option<&Path>, library: &dyn Library) -> Result<Case, CaseError> {
        let is_folder = fs::metadata(path).map_err(CaseError::at(path))?.is_dir();
        let mut case = match path.extension().and_then(|extension| extension.to_str()) {
            _ if is_folder => Case::from_folder(path)?,
            Some("j") => Case::read_text_file(path, library)?,
            Some("java") => {
                let java_home = java_home.ok_or_else(|| CaseError::NeedsJavac(path.to_owned()))?;
                let scratch = tempfile::tempdir().map_err(CaseError::at(&std::env::temp_dir()))?;
                javac::compile_each(java_home, &[path], scratch.path())?.remove(0)
            }
            _ => return Err(CaseError::NotACase(path.to_owned())),
        };
        case.select_main_class(path)?;
        Ok(case)
    }

    /// Assembles a `.j` file and applies its header. It does not check that the case has a main class.
    pub fn read_text_file(path: &Path, library: &dyn Library) -> Result<Case, CaseError> {
        let bytes = fs::read(path).map_err(CaseError::at(path))?;
        let classes =
            text::assemble_file(&bytes, library).map_err(|error| CaseError::Text { path: path.into(), error })?;
        let mut case = Case { text: String::from_utf8(bytes).ok().map(Text::from), ..Case::default() };
        for class in classes {
            if case.classes.insert(class.name.clone(), class.bytes).is_some() {
                let problem = format!("{} is defined twice", class.name);
                return Err(CaseError::Malformed { path: path.into(), problem });
            }
        }
        let header = Header::of(path)?;
        if let Some(directory) = &header.resource_directory {
            case.resources = read_directory(&path.with_file_name(directory))?.into();
        }
        case.apply_header(header);
        Ok(case)
    }

    /// Takes the options, the main class and the arguments from `header`.
    pub fn apply_header(&mut self, header: Header) {
        (self.options, self.arguments) = (header.options, header.arguments);
        if let Some(name) = header.main_class {
            self.set_main_class(&name);
        }
    }

    pub fn from_text(text: impl Into<String>) -> Result<Case, TextError> {
        let text = text.into();
        let classes = text::assemble(&text)?.into_iter().map(|class| (class.name, class.bytes)).collect();
        let header = Header::parse(&text).unwrap_or_default();
        let mut case = Case { classes, text: Some(text.into()), ..Case::default() };
        case.apply_header(header);
        Ok(case)
    }

    /// The internal name of the class that the case starts with.
    pub fn get_main_class(&self) -> &str {
        self.main_class.as_deref().unwrap_or(MAIN)
    }

    /// `name` is a binary name or an internal name.
    pub fn set_main_class(&mut self, name: &str) {
        self.main_class = (name != MAIN).then(|| name.replace('.', "/"));
    }

    /// Checks that the main class exists. If none is set and there is no `Main`, selects the only class with a `main`
    /// method. `path` names the case in errors.
    pub fn select_main_class(&mut self, path: &Path) -> Result<(), CaseError> {
        if self.main_class.is_none() && self.find_class_file(MAIN).is_none() {
            match &self.list_main_classes()[..] {
                [] => return Err(CaseError::NoMain(path.to_owned())),
                [only] => self.set_main_class(only),
                several => {
                    let candidates = several.iter().map(|name| name.replace('/', ".")).collect();
                    return Err(CaseError::AmbiguousMain { path: path.to_owned(), candidates });
                }
            }
        }
        let name = self.get_main_class();
        let problem = if self.find_class_file(name).is_none() {
            format!("the main class {} is not in the case or on its class path", name.replace('/', "."))
        } else if name.starts_with(['-', '@']) {
            format!("a launcher would take the main class {name} for an option")
        } else {
            return Ok(());
        };
        Err(CaseError::Malformed { path: path.to_owned(), problem })
    }

    /// The names of those [`Case::classes`] that declare a `main` method.
    pub fn list_main_classes(&self) -> Vec<String> {
        let has_main = |bytes: &[u8]| ClassFile::read(bytes).is_ok_and(|class| declares_main_method(&class));
        self.classes.iter().filter(|(_, bytes)| has_main(bytes)).map(|(name, _)| name.clone()).collect()
    }

    /// The class file that the class path gives for an internal name.
    pub fn find_class_file(&self, name: &str) -> Option<&[u8]> {
        let own = self.classes.get(name).map(Vec::as_slice);
        own.or_else(|| self.resources.get(&format!("{name}.class")).map(|bytes| &**bytes))
    }

    /// The resources that none of [`Case::classes`] hides, by relative path.
    pub fn list_resources(&self) -> impl Iterator<Item = (&str, &Arc<[u8]>)> {
        let is_hidden = |path: &str| path.strip_suffix(".class").is_some_and(|name| self.classes.contains_key(name));
        self.resources.iter().filter(move |(path, _)| !is_hidden(path))
    }

    /// Every class file on the class path, by internal name: [`Case::classes`], and then those among the resources.
    pub fn list_class_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let shared = self.list_resources().filter_map(|(path, bytes)| Some((path.strip_suffix(".class")?, &**bytes)));
        self.classes.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())).chain(shared)
    }

    /// Every file on the class path, by relative path.
    pub fn list_files(&self) -> impl Iterator<Item = (String, &[u8])> {
        let classes = self.classes.iter().map(|(name, bytes)| (format!("{name}.class"), bytes.as_slice()));
        classes.chain(self.list_resources().map(|(path, bytes)| (path.to_owned(), &**bytes)))
    }

    /// The case as a `.j` file. Its resources are not included: the header names a directory for them.
    pub fn to_text(&self) -> String {
        let header = header::format_header(self);
        if let Some(text) = &self.text {
            return header + &header::strip_header(&text.0.to_string());
        }
        let classes = self.classes.iter().map(|(name, bytes)| format_class(name, bytes));
        (!header.is_empty()).then_some(header).into_iter().chain(classes).collect::<Vec<_>>().join("\n")
    }

    /// Every class file under `folder`.
    pub fn from_folder(folder: &Path) -> Result<Case, CaseError> {
        let mut case = Case::default();
        for file in walkdir::WalkDir::new(folder).follow_links(true) {
            let file = file.map_err(|cause| CaseError::at(folder)(cause.into()))?;
            let relative = file.path().strip_prefix(folder).unwrap_or(file.path()).to_string_lossy();
            if let Some(name) = relative.strip_suffix(".class").filter(|_| file.file_type().is_file()) {
                case.classes.insert(name.to_owned(), fs::read(file.path()).map_err(CaseError::at(file.path()))?);
            }
        }
        Ok(case)
    }

    /// Writes each file where a class path finds it. A name that would lead out of `folder` is an error.
    pub fn write_to(&self, folder: &Path) -> io::Result<()> {
        for (relative, bytes) in self.list_files() {
            if !stays_inside(&relative) {
                return Err(io::Error::other(format!("the name {relative:?} cannot be a path on the class path")));
            }
            let file = folder.join(relative);
            fs::create_dir_all(file.parent().unwrap_or(folder))?;
            fs::write(file, bytes)?;
        }
        Ok(())
    }
}

/// Disassembles the class file that is stored under `name`.
fn format_class(name: &str, bytes: &[u8]) -> String {
    let text = text::disassemble_without_pool(bytes);
    let claims_its_name = ClassFile::read(bytes).is_ok_and(|class| class.name() == Some(name.as_bytes()));
    let body = text.strip_suffix(".end class\n").filter(|_| !claims_its_name);
    body.map_or(text.clone(), |body| format!("{body}.file {}\n.end class\n", serde_json::Value::from(name)))
}

/// Whether a launcher can start at `class`. Before Java 21, only a static `main(String[])` qualifies.
pub fn declares_main_method(class: &ClassFile) -> bool {
    const FIRST_MAJOR_WITH_INSTANCE_MAIN: u16 = 65;
    let is_flexible = class.version.major >= FIRST_MAJOR_WITH_INSTANCE_MAIN;
    class.methods.iter().any(|method| {
        let is_static = method.access_flags.contains(AccessFlags::STATIC);
        let can_start = is_static || (is_flexible && !class.access_flags.contains(AccessFlags::ABSTRACT));
        let has_signature = match class.name_and_descriptor(method) {
            (b"main", b"([Ljava/lang/String;)V") => true,
            (b"main", b"()V") => is_flexible,
            _ => false,
        };
        can_start && has_signature && !method.access_flags.contains(AccessFlags::PRIVATE)
    })
}
