//! Decides whether the word after the options names a class, a case or a source file.

use std::path::Path;

use anyhow::Context;
use refjvm::conformance::case::{self, Case, CaseError};
use refjvm::machine::Options;
use refjvm::sources::{ClassPath, Jdk, read_file};
use refjvm::spec::ch4_class_file::{ClassFile, names};
use tempfile::TempDir;

use crate::cli::checking::load_case;

pub enum Program {
    Class,
    Case(Case),
    /// A file for the JDK's source launcher.
    SourceFile,
}

/// Classifies `name`. As with `java`, an existing `.java` file comes first, and then a class on `class_path`.
pub fn classify_program(name: &str, class_path: &str, jdk: Option<&Jdk>) -> anyhow::Result<Program> {
    let path = Path::new(name);
    let has_extension = |extension: &str| path.extension() == Some(extension.as_ref());
    if has_extension("java") && path.is_file() {
        return classify_source_file(path, jdk);
    }
    let may_be_case =
        has_extension("j") || has_extension("java") || path.join(case::MAIN).with_extension("class").is_file();
    if may_be_case && !is_on_class_path(name, class_path, jdk) {
        return load_case(path, jdk).map(Program::Case);
    }
    Ok(Program::Class)
}

fn is_on_class_path(name: &str, class_path: &str, jdk: Option<&Jdk>) -> bool {
    let (internal_name, mut classes) = (name.replace('.', "/"), ClassPath::new(jdk));
    // `java` skips an element that it cannot open.
    class_path.split(':').for_each(|element| drop(classes.add_paths(element.as_ref())));
    jdk.is_some() && names::is_binary_name(internal_name.as_bytes()) && classes.find_class(&internal_name).is_some()
}

/// A source file is a case if it compiles without other files to a class `Main` that declares a `main` method.
fn classify_source_file(path: &Path, jdk: Option<&Jdk>) -> anyhow::Result<Program> {
    // A case is compiled by the JDK's `java`, which may be this program.
    if jdk.is_some() && (crate::cli::is_invoked_as_java() || !may_declare_main_class(&read_file(path)?)) {
        return Ok(Program::SourceFile);
    }
    match load_case(path, jdk) {
        Ok(case) if has_main_method(&case) => Ok(Program::Case(case)),
        Err(error)
            if !matches!(
                error.downcast_ref(),
                Some(CaseError::Javac(_) | CaseError::NoMain(_) | CaseError::AmbiguousMain { .. })
            ) =>
        {
            Err(error)
        }
        _ => Ok(Program::SourceFile),
    }
}

/// Returns false for a source that has no type declaration named `Main`, which saves a compilation.
fn may_declare_main_class(source: &[u8]) -> bool {
    let words = source.split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.clone().zip(words.skip(1)).any(|(keyword, name)| {
        matches!(keyword, b"class" | b"interface" | b"enum" | b"record") && name == case::MAIN.as_bytes()
    })
}

/// Whether `Main` or one of its superclasses in `case` declares a `main` method.
fn has_main_method(case: &Case) -> bool {
    let read_class = |name: &[u8]| ClassFile::read(case.classes.get(str::from_utf8(name).ok()?)?).ok();
    std::iter::successors(read_class(case::MAIN.as_bytes()), |class| read_class(class.superclass_name()?))
        .any(|class| case::declares_main_method(&class))
}

/// Copies the files of `case` to a directory at the head of the class path, so that it can read them as resources.
pub fn copy_to_class_path(case: &Case, options: &mut Options) -> anyhow::Result<TempDir> {
    let directory = tempfile::tempdir().context("cannot create a directory for the case's classes")?;
    case.write_to(directory.path())?;
    let class_path =
        format!("{}:{}", directory.path().display(), options.get_property("java.class.path").unwrap_or(""));
    options.set_property("java.class.path", class_path);
    Ok(directory)
}
