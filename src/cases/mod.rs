//! Loading existing programs as cases: `.j` and `.java` files, jars, and directories of class files or sources.

mod class_path;
mod program;
mod source_tree;

use std::path::{Path, PathBuf};

use refjvm_conformance::case::{FileMap, Header, MAIN, Resources, read_directory};
use refjvm_conformance::{Case, CaseError};

use self::program::Program;
use self::source_tree::SourceCompiler;
use crate::sources::{ClassPath, Jdk, Manifest};

const MANIFEST: &str = "META-INF/MANIFEST.MF";

#[derive(Clone, Debug, Default)]
pub struct CaseOptions {
    /// A binary name. `None` selects `Main`, else the manifest's class, else the only class with a `main` method.
    pub main_class: Option<String>,
    /// Directories, jars and `dir/*`. As for `java`, an element that does not exist is skipped.
    pub class_path: Vec<PathBuf>,
    /// If not empty, they replace the arguments in a case's header.
    pub arguments: Vec<String>,
    /// Whether every class with a `main` method is a case.
    pub each: bool,
}

/// The cases of one input, by name, and an error for each part of it that could not be loaded.
#[derive(Debug, Default)]
pub struct LoadedCases {
    pub cases: Vec<(String, Case)>,
    pub errors: Vec<CaseError>,
}

/// Loads any number of inputs with one class path and at most one launch of javac.
pub struct CaseLoader<'a> {
    jdk: Option<&'a Jdk>,
    options: CaseOptions,
    /// The files of `options.class_path`.
    class_path_files: Resources,
    /// The classes that the assembler's stack maps know.
    library: ClassPath,
    compiler: SourceCompiler<'a>,
}

impl<'a> CaseLoader<'a> {
    /// `jdk` compiles sources and selects the versions in multi-release jars.
    pub fn new(jdk: Option<&'a Jdk>, options: CaseOptions) -> Result<CaseLoader<'a>, CaseError> {
        let elements = class_path::expand_elements(&options.class_path);
        let class_path_files = class_path::read_elements(&elements, jdk)?.into();
        let mut library = ClassPath::new(jdk);
        for element in &elements {
            library.add_path(element).map_err(class_path::convert_error)?;
        }
        Ok(CaseLoader { jdk, options, class_path_files, library, compiler: SourceCompiler::new(jdk, elements) })
    }

    pub fn load_cases(&mut self, path: &Path) -> LoadedCases {
        let mut loaded = LoadedCases::default();
        let result = match path.extension().and_then(|extension| extension.to_str()) {
            _ if path.is_dir() => self.load_directory(path, &mut loaded),
            Some("j") => self.load_text_file(path, &mut loaded),
            Some("java") => self.load_source_file(path, &mut loaded),
            Some("jar" | "zip") => self.load_jar(path, &mut loaded),
            _ => path.metadata().map_err(CaseError::at(path)).and(Err(CaseError::NotACase(path.to_owned()))),
        };
        loaded.errors.extend(result.err());
        if loaded.cases.is_empty() && loaded.errors.is_empty() {
            loaded.errors.push(CaseError::NoMain(path.to_owned()));
        }
        loaded
    }

    fn load_text_file(&self, path: &Path, loaded: &mut LoadedCases) -> Result<(), CaseError> {
        let mut case = Case::read_text_file(path, &self.library)?;
        let (name, main_classes) = (path.display().to_string(), case.list_main_classes());
        if self.options.each && main_classes.len() > 1 {
            for main_class in main_classes {
                case.set_main_class(&main_class);
                self.add_case(format!("{name}:{}", main_class.replace('/', ".")), case.clone(), loaded)?;
            }
            return Ok(());
        }
        self.add_case(name, case, loaded)
    }

    fn load_source_file(&mut self, path: &Path, loaded: &mut LoadedCases) -> Result<(), CaseError> {
        let program = self.compiler.compile_file(path)?;
        self.add_programs(path, &[program], Header::of(path)?.main_class, loaded)
    }

    fn load_jar(&self, path: &Path, loaded: &mut LoadedCases) -> Result<(), CaseError> {
        let (files, referenced) = class_path::read_jar(path, self.jdk)?;
        let mut program = Program::from_jar(path, &files);
        program.resources.append(&class_path::read_elements(&referenced, self.jdk)?.into());
        self.add_programs(path, &[program], find_manifest_class(&files), loaded)
    }

    fn load_directory(&mut self, path: &Path, loaded: &mut LoadedCases) -> Result<(), CaseError> {
        let files = read_directory(path)?;
        let tree = program::Tree::new(path, &files)?;
        let mut programs = tree.find_compiled_programs(self.options.each);
        let has_main_class = match self.options.main_class.as_ref().map(|name| name.replace('.', "/")) {
            Some(name) => programs.iter().any(|program| program.has_class(&name)),
            None => programs.iter().any(|program| program.has_class(MAIN) || !program.main_classes.is_empty()),
        };
        if self.options.each || !has_main_class {
            programs.extend(self.compiler.compile_tree(&tree, self.options.each, &mut loaded.errors)?);
        }
        if self.options.each {
            for text_file in files.keys().filter(|file| file.ends_with(".j")) {
                match self.load_text_file(&path.join(text_file), loaded) {
                    Ok(()) | Err(CaseError::NoMain(_)) => {}
                    Err(error) => loaded.errors.push(error),
                }
            }
        } else if !loaded.errors.is_empty() && programs.iter().all(|program| program.main_classes.is_empty()) {
            return Ok(());
        }
        self.add_programs(path, &programs, find_manifest_class(&files), loaded)
    }

    /// Adds the case, or with `each` all cases, of `programs`. `declared_class` is the input's own choice of main class.
    fn add_programs(
        &self,
        path: &Path,
        programs: &[Program],
        declared_class: Option<String>,
        loaded: &mut LoadedCases,
    ) -> Result<(), CaseError> {
        if !self.options.each {
            let (program, main_class) = self.select_program(path, programs, declared_class)?;
            return self.add_case(path.display().to_string(), program.build_case(&main_class, true)?, loaded);
        }
        for program in programs {
            for main_class in program.main_classes.keys() {
                let case = program.build_case(main_class, program.main_classes.len() == 1);
                let result = case.and_then(|case| self.add_case(program.format_case_name(main_class), case, loaded));
                loaded.errors.extend(result.err());
            }
        }
        Ok(())
    }

    /// Returns the main class and the program that has it. `programs` is not empty.
    fn select_program<'p>(
        &self,
        path: &Path,
        programs: &'p [Program],
        declared_class: Option<String>,
    ) -> Result<(&'p Program, String), CaseError> {
        let has_default = programs.iter().any(|program| program.has_class(MAIN));
        let named = self.options.main_class.clone().or(has_default.then(|| MAIN.into())).or(declared_class);
        let mut candidates: Vec<(&Program, String)> = Vec::new();
        if let Some(name) = named.map(|name| name.replace('.', "/")) {
            // The class may also be on the class path, as the main class of a test runner is.
            let default_program = programs.iter().rfind(|program| program.has_classes()).unwrap_or(&programs[0]);
            if programs[0].has_class(&name) {
                return Ok((&programs[0], name));
            }
            let declaring = programs.iter().filter(|program| program.has_class(&name));
            candidates.extend(declaring.map(|program| (program, name.clone())));
            if candidates.is_empty() {
                return Ok((default_program, name));
            }
        } else {
            for program in programs {
                candidates.extend(program.main_classes.keys().map(|name| (program, name.clone())));
            }
        }
        if candidates.len() > 1 {
            let format_candidate = |(program, name): &(&Program, String)| {
                format!("{} ({})", name.replace('/', "."), program.format_location(name))
            };
            let candidates = candidates.iter().map(format_candidate).collect();
            return Err(CaseError::AmbiguousMain { path: path.to_owned(), candidates });
        }
        candidates.pop().ok_or_else(|| CaseError::NoMain(path.to_owned()))
    }

    /// Applies the options to `case`, and adds it under `name`.
    fn add_case(&self, name: String, mut case: Case, loaded: &mut LoadedCases) -> Result<(), CaseError> {
        case.resources.append(&self.class_path_files);
        if let Some(main_class) = &self.options.main_class {
            case.set_main_class(main_class);
        }
        if !self.options.arguments.is_empty() {
            case.arguments.clone_from(&self.options.arguments);
        }
        case.select_main_class(Path::new(&name))?;
        loaded.cases.push((name, case));
        Ok(())
    }
}

fn find_manifest_class(files: &FileMap) -> Option<String> {
    Manifest::parse(files.get(MANIFEST)?).get("Main-Class").map(String::from)
}
