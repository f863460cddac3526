//! The JDKs that tests and benchmarks use, by release.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// The home of a JDK of this feature release: `REFJVM_JDK_<release>`, else one that the system or `scripts/test` has
/// installed.
///
/// # Panics
/// If there is none. The message says how to get one.
pub fn home(release: u16) -> PathBuf {
    find(release).unwrap_or_else(|| {
        panic!("this needs a JDK {release}: run scripts/test, which installs one, or set REFJVM_JDK_{release} to one")
    })
}

/// The `java` launcher of [`home`].
pub fn java(release: u16) -> PathBuf {
    home(release).join("bin/java")
}

fn find(release: u16) -> Option<PathBuf> {
    if let Some(home) = env::var_os(format!("REFJVM_JDK_{release}")) {
        return Some(PathBuf::from(home)).filter(|home| is_jdk(home, release));
    }
    let inside = |folder: &str| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut homes: Vec<_> = inside("/usr/lib/jvm").collect();
    homes.extend(inside("/Library/Java/JavaVirtualMachines").map(|bundle| bundle.join("Contents/Home")));
    homes.sort();
    homes.extend(env::var_os("JAVA_HOME").map(PathBuf::from));
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    homes.extend(cache.map(|cache| cache.join(format!("refjvm/jdk-{release}/lib/jvm"))));
    homes.into_iter().find(|home| is_jdk(home, release))?.canonicalize().ok()
}

fn is_jdk(home: &Path, release: u16) -> bool {
    let facts = fs::read_to_string(home.join("release")).unwrap_or_default();
    home.join("bin/javac").is_file() && facts.contains(&format!("JAVA_VERSION=\"{release}"))
}
