//! Compiling source files and source trees to programs.
//!
//! The *root* of a source is its directory without the package's directories. The sources of one root are compiled
//! together, and other roots supply the named packages that they import. A source that fails in that compilation gets
//! one of its own, so that independent tests in one directory may declare the same classes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use refjvm_conformance::CaseError;
use refjvm_conformance::case::FileMap;
use refjvm_conformance::javac::{Compilation, CompileError, CompiledClass, Compiler};

use super::program::{Program, Tree, find_main_class_name, find_package_root, is_source};
use crate::sources::Jdk;

type CompileResult = Result<Vec<CompiledClass>, Vec<CompileError>>;

pub(super) struct SourceCompiler<'a> {
    jdk: Option<&'a Jdk>,
    /// Canonical paths. The directories among them are also searched for sources.
    class_path: Vec<PathBuf>,
    /// Started by the first compilation.
    compiler: Option<Compiler>,
}

impl<'a> SourceCompiler<'a> {
    pub fn new(jdk: Option<&'a Jdk>, class_path: Vec<PathBuf>) -> SourceCompiler<'a> {
        SourceCompiler { jdk, class_path, compiler: None }
    }

    /// Compiles one file. The other sources of its root are searched only if it does not compile without them.
    pub fn compile_file(&mut self, path: &Path) -> Result<Program, CaseError> {
        let source = std::path::absolute(path).map_err(CaseError::at(path))?;
        let root =
            find_source_root(&source, &crate::sources::read_file(path).map_err(super::class_path::convert_error)?);
        let mut compilation = self.prepare_compilation(vec![source.clone()]);
        let mut result = self.compile(&compilation)?;
        if result.is_err() {
            compilation.source_path.insert(0, root);
            result = self.compile(&compilation)?;
        }
        Ok(build_program(result?, &[source], FileMap::new(), |_| path.to_owned()))
    }

    /// Compiles the roots of `tree`, and adds to `errors` the failure of each source that does not compile. If `each`,
    /// only roots that may have a main class are compiled. Otherwise every program also gets the tree's own files.
    pub fn compile_tree(
        &mut self,
        tree: &Tree,
        each: bool,
        errors: &mut Vec<CaseError>,
    ) -> Result<Vec<Program>, CaseError> {
        let mut roots: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        let (mut package_roots, mut sources_with_main) = (BTreeSet::new(), BTreeSet::new());
        for (path, text) in tree.files.iter().filter(|(path, _)| is_source(path) && !path.ends_with("module-info.java"))
        {
            let source = tree.directory.join(path);
            let root = find_source_root(&source, text);
            if source.parent() != Some(&root) {
                package_roots.insert(root.clone());
            }
            if text.windows(4).any(|word| word == b"main") {
                sources_with_main.insert(source.clone());
            }
            roots.entry(root).or_default().push(source);
        }
        let mut programs = Vec::new();
        for (root, sources) in roots {
            if each && !sources.iter().any(|source| sources_with_main.contains(source)) {
                continue;
            }
            let mut compilation = self.prepare_compilation(sources);
            compilation.class_path.insert(0, root.clone());
            compilation.source_path.insert(0, root.clone());
            compilation.package_roots = package_roots.iter().cloned().collect();
            compilation.package_roots.sort_by_key(|other| Reverse(count_shared_components(other, &root)));
            let mut files = if each { FileMap::new() } else { tree.files.clone() };
            files.extend(tree.collect_files(&root));
            for (sources, result) in self.compile_root(compilation)? {
                match result {
                    Ok(classes) => {
                        programs.push(build_program(classes, &sources, files.clone(), |path| tree.format_path(path)));
                    }
                    Err(_) if each && !sources_with_main.contains(&sources[0]) => {}
                    Err(failure) => {
                        let problem = CaseError::from(failure).to_string();
                        errors.push(CaseError::Malformed { path: tree.format_path(&sources[0]), problem });
                    }
                }
            }
        }
        Ok(programs)
    }

    /// Compiles as many sources as possible together, and each of the others alone. Returns each set of sources with
    /// its result. A set that fails has one source.
    fn compile_root(&mut self, mut joint: Compilation) -> Result<Vec<(Vec<PathBuf>, CompileResult)>, CaseError> {
        let (mut results, mut separate) = (Vec::new(), Vec::new());
        while joint.sources.len() > 1 {
            match self.compile(&joint)? {
                Ok(classes) => results.push((std::mem::take(&mut joint.sources), Ok(classes))),
                Err(errors) => {
                    let failed: BTreeSet<PathBuf> = errors.into_iter().map(|error| error.source).collect();
                    let separate_count = separate.len();
                    separate.extend(joint.sources.extract_if(.., |source| failed.contains(source)));
                    // The errors are in a source that another one imports.
                    if separate.len() == separate_count {
                        break;
                    }
                }
            }
        }
        separate.append(&mut joint.sources);
        separate.sort();
        for source in separate {
            joint.sources = vec![source];
            results.push((joint.sources.clone(), self.compile(&joint)?));
        }
        Ok(results)
    }

    fn prepare_compilation(&self, sources: Vec<PathBuf>) -> Compilation {
        let source_path = self.class_path.iter().filter(|element| element.is_dir()).cloned().collect();
        Compilation { sources, class_path: self.class_path.clone(), source_path, package_roots: Vec::new() }
    }

    fn compile(&mut self, compilation: &Compilation) -> Result<CompileResult, CaseError> {
        let jdk = self.jdk.ok_or_else(|| CaseError::NeedsJavac(compilation.sources[0].clone()))?;
        let mut compiler = self.compiler.take().map_or_else(|| Compiler::start(jdk.home()), Ok)?;
        let result = compiler.compile(compilation)?;
        self.compiler = Some(compiler);
        Ok(result)
    }
}

/// Adds `classes` to `files`. Only classes from `sources` are main classes; `locate` gives their locations.
fn build_program(
    classes: Vec<CompiledClass>,
    sources: &[PathBuf],
    mut files: FileMap,
    locate: impl Fn(&Path) -> PathBuf,
) -> Program {
    let mut main_classes = BTreeMap::new();
    for CompiledClass { source, name, bytes } in classes {
        let path = format!("{name}.class");
        if find_main_class_name(&path, &bytes).is_some() && sources.contains(&source) {
            main_classes.insert(name, locate(&source));
        }
        files.insert(path, bytes.into());
    }
    let mut program = Program::from_files(files);
    program.main_classes = main_classes;
    program
}

fn count_shared_components(first: &Path, second: &Path) -> usize {
    first.components().zip(second.components()).take_while(|(first, second)| first == second).count()
}

/// The root of `source`, or its own directory if that does not match the package that `text` declares.
fn find_source_root(source: &Path, text: &[u8]) -> PathBuf {
    let directory = source.parent().unwrap_or(source);
    let package = parse_package(&String::from_utf8_lossy(text));
    package.and_then(|package| find_package_root(directory, &package)).unwrap_or_else(|| directory.to_owned())
}

/// The package that a source declares, in internal form.
fn parse_package(mut text: &str) -> Option<String> {
    loop {
        text = text.trim_start_matches('\u{feff}').trim_start();
        text = match text.split_at_checked(2)? {
            ("//", comment) => comment.split_once('\n')?.1,
            ("/*", comment) => comment.split_once("*/")?.1,
            _ => return Some(text.strip_prefix("package")?.split_once(';')?.0.trim().replace('.', "/")),
        };
    }
}
