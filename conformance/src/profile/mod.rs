//! What is known about the JVM that made a run. A verdict is about one subject, and an unknown value is unspecified.

mod probe;

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::verdict::Make;

/// The difference between a Java SE release and the major version of its class files.
pub const MAJOR_VERSION_OFFSET: u16 = 44;

/// The default describes a JVM of which nothing is known, except that its release is new enough for the case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// Decides only which known departure a forbidden verdict is marked with.
    pub make: Make,
    /// The output of `-version`.
    pub version: String,
    /// The Java SE release that the JVM reports.
    pub release: Option<u16>,
    /// For a JVM that reports no release, the highest class-file major version that it was seen to load.
    pub highest_loaded_major: Option<u16>,
    /// The home directory of the JDK whose class library the JVM runs, unmodified.
    pub class_library: Option<PathBuf>,
    /// The system properties, which include the vendor, the encodings, the locale and the time zone.
    pub properties: Option<BTreeMap<String, String>>,
    /// Whether assertions are enabled, if that is the same for all application classes.
    pub enables_assertions: Option<bool>,
    pub enables_preview: bool,
    /// Whether an uncaught exception is known to show in [`Observation::stderr`](crate::Observation::stderr).
    pub reports_uncaught_exceptions: bool,
    /// Whether the probe took so much of the timeout that starting the class library's larger parts may take the rest.
    pub is_slow_to_start: bool,
    /// Whether the observation passed through a file that may have been saved with CRLF line ends. If so, the
    /// reference's output goes through [`append_normalized_line`], and the caller does the same to the observation.
    pub normalizes_line_ends: bool,
}

impl Profile {
    /// Returns the profile of a JVM of which only `make` is known.
    pub fn from_make(make: Make) -> Profile {
        let release = if let Make::HotSpot { release, .. } = make { Some(release) } else { None };
        Profile { make, release, ..Profile::default() }
    }

    pub fn get_property(&self, name: &str) -> Option<&str> {
        self.properties.as_ref()?.get(name).map(String::as_str)
    }

    /// Returns the highest class-file major version that the JVM must load.
    pub fn get_highest_major(&self) -> Option<u16> {
        self.release.map(|release| release.saturating_add(MAJOR_VERSION_OFFSET)).or(self.highest_loaded_major)
    }

    /// Returns the name of the charset of `System.out`. Before release 19 that is usually the default charset.
    pub fn get_stdout_encoding(&self) -> Option<&str> {
        let legacy_default = if self.release == Some(18) { "native.encoding" } else { "file.encoding" };
        let current = self.get_property("stdout.encoding").filter(|_| self.release.is_none_or(|release| release >= 19));
        current.or_else(|| self.get_property("sun.stdout.encoding")).or_else(|| self.get_property(legacy_default))
    }
}

/// Appends `line`, which has no `\n` before its end, to `output`, and removes each `\r` that then precedes that end.
pub fn append_normalized_line(output: &mut Vec<u8>, line: &[u8]) {
    output.extend(line);
    while output.ends_with(b"\r\n") {
        output.remove(output.len() - 2);
    }
}
