//! Compiling Java sources. Any number of independent compilations share one launch of the JDK's compiler.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use tempfile::TempDir;

use crate::case::{Case, CaseError, Header};

const SERVER: &str = include_str!("java/CompileServer.java");

/// One javac task. Every path is absolute.
#[derive(Clone, Debug, Default)]
pub struct Compilation {
    pub sources: Vec<PathBuf>,
    pub class_path: Vec<PathBuf>,
    /// The directories in which the sources of other classes are looked up.
    pub source_path: Vec<PathBuf>,
    /// Searched after `source_path`, and only for classes in named packages.
    pub package_roots: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct CompiledClass {
    pub source: PathBuf,
    /// In internal form.
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct CompileError {
    /// Empty if the error belongs to no source.
    pub source: PathBuf,
    pub message: String,
}

impl From<Vec<CompileError>> for CaseError {
    fn from(errors: Vec<CompileError>) -> CaseError {
        const MAX_SHOWN_ERRORS: usize = 5;
        let messages: Vec<_> = errors.into_iter().take(MAX_SHOWN_ERRORS).map(|error| error.message).collect();
        CaseError::Javac(messages.join("\n"))
    }
}

/// A running compiler. It exits when this is dropped.
pub struct Compiler {
    process: Child,
    replies: BufReader<ChildStdout>,
    stderr: fs::File,
    _directory: TempDir,
}

impl Compiler {
    pub fn start(java_home: &Path) -> Result<Compiler, CaseError> {
        let java = java_home.join("bin/java");
        let spawn = || {
            let (directory, stderr) = (TempDir::with_prefix("refjvm-")?, tempfile::tempfile()?);
            let server = directory.path().join("CompileServer.java");
            fs::write(&server, SERVER)?;
            let mut process = Command::new(&java)
                .args(["-Xlog:disable", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Duser.language=en"])
                .arg(server)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(stderr.try_clone()?)
                .spawn()?;
            let replies = BufReader::new(process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
            Ok(Compiler { process, replies, stderr, _directory: directory })
        };
        spawn().map_err(CaseError::at(&java))
    }

    /// Returns the class files or the errors of `compilation`. The outer error means that the compiler has exited.
    pub fn compile(
        &mut self,
        compilation: &Compilation,
    ) -> Result<Result<Vec<CompiledClass>, Vec<CompileError>>, CaseError> {
        self.exchange(compilation).map_err(|cause| {
            let stderr = self.stderr.rewind().and_then(|()| io::read_to_string(&self.stderr)).unwrap_or_default();
            CaseError::Javac(format!("the compiler exited ({cause})\n{stderr:.2000}"))
        })
    }

    fn exchange(&mut self, compilation: &Compilation) -> io::Result<Result<Vec<CompiledClass>, Vec<CompileError>>> {
        let Compilation { sources, class_path, source_path, package_roots } = compilation;
        let mut request = Vec::new();
        for paths in [sources, class_path, source_path, package_roots] {
            request.extend((paths.len() as u32).to_be_bytes());
            for path in paths.iter().map(|path| path.as_os_str().as_encoded_bytes()) {
                request.extend((path.len() as u32).to_be_bytes());
                request.extend(path);
            }
        }
        self.process.stdin.as_ref().ok_or(io::ErrorKind::BrokenPipe)?.write_all(&request)?;
        let mut errors = Vec::new();
        for _ in 0..self.read_length()? {
            errors.push(CompileError { source: self.read_text()?.into(), message: self.read_text()? });
        }
        let mut classes = Vec::new();
        for _ in 0..self.read_length()? {
            let (source, name) = (self.read_text()?.into(), self.read_text()?.replace('.', "/"));
            classes.push(CompiledClass { source, name, bytes: self.read_bytes()? });
        }
        Ok(if errors.is_empty() { Ok(classes) } else { Err(errors) })
    }

    fn read_length(&mut self) -> io::Result<u32> {
        let mut bytes = [0; 4];
        self.replies.read_exact(&mut bytes).map(|()| u32::from_be_bytes(bytes))
    }

    fn read_bytes(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.read_length()? as usize];
        self.replies.read_exact(&mut bytes).map(|()| bytes)
    }

    fn read_text(&mut self) -> io::Result<String> {
        self.read_bytes().map(String::from_utf8_lossy_owned)
    }
}

impl Drop for Compiler {
    fn drop(&mut self) {
        // `wait` closes the request pipe, which ends the server.
        self.process.wait().ok();
    }
}

/// The case of each source, compiled on its own by the JDK at `java_home`. Sources in `cache` are not compiled again.
pub fn compile_each(java_home: &Path, sources: &[&Path], cache: &Path) -> Result<Vec<Case>, CaseError> {
    let mut compiler = None;
    let mut load_case = |source: &Path| {
        let directory = cache.join(compute_cache_key(java_home, source)?);
        if !directory.exists() {
            let compiler = match &mut compiler {
                Some(compiler) => compiler,
                None => compiler.insert(Compiler::start(java_home)?),
            };
            let sources = vec![std::path::absolute(source).map_err(CaseError::at(source))?];
            let classes = compiler.compile(&Compilation { sources, ..Compilation::default() })??;
            store_classes(classes, cache, &directory).map_err(CaseError::at(cache))?;
        }
        let mut case = Case::from_folder(&directory)?;
        case.apply_header(Header::of(source)?);
        Ok(case)
    };
    sources.iter().map(|source| load_case(source)).collect()
}

fn compute_cache_key(java_home: &Path, source: &Path) -> Result<String, CaseError> {
    let read = |path: &Path| fs::read(path).map_err(CaseError::at(path));
    let mut hasher = DefaultHasher::new();
    (SERVER, read(&java_home.join("release"))?, source.file_name(), read(source)?).hash(&mut hasher);
    Ok(format!("{:016x}", hasher.finish()))
}

/// Creates `directory`, a child of `cache`, atomically.
fn store_classes(classes: Vec<CompiledClass>, cache: &Path, directory: &Path) -> io::Result<()> {
    fs::create_dir_all(cache)?;
    let staging = tempfile::tempdir_in(cache)?;
    let classes = classes.into_iter().map(|class| (class.name, class.bytes)).collect();
    Case { classes, ..Case::default() }.write_to(staging.path())?;
    // Another process may have compiled the same source meanwhile.
    fs::rename(&staging, directory).or_else(|cause| directory.exists().ok_or(cause))
}
