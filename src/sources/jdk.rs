//! Finding the user's JDK.

use std::env;
use std::path::{Path, PathBuf};

use super::{Image, SourceError};

/// The most symbolic links that Linux follows in one path.
const MAX_LINK_COUNT: usize = 40;

/// An installed JDK of a supported release, with its image open. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Jdk {
    home: PathBuf,
    version: String,
    release: u16,
    image: Image,
}

#[derive(Debug, thiserror::Error)]
pub enum JdkError {
    #[error("{home} (from {origin}) is not a JDK: {cause}; pass the folder of a JDK 17, 21 or 25 with --jdk")]
    NotAJdk { home: PathBuf, origin: &'static str, cause: String },
    #[error("{home} (from {origin}) is Java {version}, which is not supported; pass a JDK 17, 21 or 25 with --jdk")]
    Unsupported { home: PathBuf, origin: &'static str, version: String },
    #[error(transparent)]
    Image(#[from] SourceError),
}

impl Jdk {
    /// The feature releases whose class library we can boot.
    pub const RELEASES: [u16; 3] = [17, 21, 25];

    /// The JDK at `chosen`, else at `JAVA_HOME`, else that of the `java` on `PATH`. `None` if nothing names one.
    pub fn find(chosen: Option<&Path>) -> Result<Option<Jdk>, JdkError> {
        if let Some(home) = chosen {
            return Jdk::open(home).map(Some);
        }
        if let Some(home) = env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
            return Jdk::open_from(Path::new(&home), "JAVA_HOME").map(Some);
        }
        home_of_java_on_path().map(|home| Jdk::open_from(&home, "the `java` on PATH")).transpose()
    }

    /// Returns the home of the JDK whose `bin/java` started this process, as a copy of this program or a link to it.
    pub fn find_enclosing() -> Option<PathBuf> {
        let name = PathBuf::from(env::args_os().next()?);
        let invoked_path = match name.parent()?.is_empty() {
            true => env::split_paths(&env::var_os("PATH")?)
                .map(|directory| directory.join(&name))
                .find(|path| path.is_file()),
            false => Some(name),
        };
        let follow_link = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
        let links = std::iter::successors(invoked_path, follow_link).take(MAX_LINK_COUNT);
        links.filter(|path| path.ends_with("java")).find_map(|path| {
            let directory = path.parent()?.canonicalize().ok().filter(|directory| directory.ends_with("bin"))?;
            directory.parent().filter(|home| home.join("lib/modules").is_file()).map(Path::to_owned)
        })
    }

    pub fn open(home: &Path) -> Result<Jdk, JdkError> {
        Jdk::open_from(home, "--jdk")
    }

    fn open_from(given: &Path, origin: &'static str) -> Result<Jdk, JdkError> {
        let not_a_jdk = |cause: String| JdkError::NotAJdk { home: given.to_owned(), origin, cause };
        let home = given.canonicalize().map_err(|cause| not_a_jdk(cause.to_string()))?;
        // A macOS bundle and a conda environment each keep the JDK in a folder of their own.
        let inner = ["Contents/Home", "lib/jvm"].map(|folder| home.join(folder));
        let home = std::iter::once(home).chain(inner).find(|home| home.join("release").is_file());
        let home = home.ok_or_else(|| not_a_jdk("it has no `release` file".into()))?;
        let facts = std::fs::read_to_string(home.join("release")).map_err(|cause| not_a_jdk(cause.to_string()))?;
        let version = facts.lines().find_map(|line| line.strip_prefix("JAVA_VERSION="));
        let version = version.ok_or_else(|| not_a_jdk("its `release` file gives no JAVA_VERSION".into()))?;
        let version = version.trim().trim_matches('"').to_owned();
        let release = version.split(|c: char| !c.is_ascii_digit()).next().and_then(|number| number.parse().ok());
        let Some(release) = release.filter(|release| Jdk::RELEASES.contains(release)) else {
            return Err(JdkError::Unsupported { home, origin, version });
        };
        let image = Image::open(&home.join("lib/modules"))?;
        Ok(Jdk { home, version, release, image })
    }

    /// The absolute path that `java.home` holds.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// The full version, such as `21.0.10`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The feature release: 17, 21 or 25.
    pub fn release(&self) -> u16 {
        self.release
    }

    pub fn image(&self) -> &Image {
        &self.image
    }

    /// The path of one of the JDK's programs, such as `javac`.
    pub fn program(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(name)
    }
}

fn home_of_java_on_path() -> Option<PathBuf> {
    // This binary may itself be installed as `java`.
    let this = env::current_exe().and_then(|path| path.canonicalize()).ok();
    let java = env::split_paths(&env::var_os("PATH")?)
        .filter_map(|folder| folder.join("java").canonicalize().ok())
        .find(|java| java.is_file() && Some(java) != this.as_ref())?;
    Some(java.parent()?.parent()?.to_owned())
}
