//! Learning a [`Profile`] by running a probe on the subject.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::time::Instant;

use refjvm_spec::ch4_class_file::Version;

use super::Profile;
use crate::jvm::Launcher;
use crate::subject::{TRIVIAL, TRIVIAL_OUTPUT};
use crate::verdict::Make;
use crate::{Case, Jvm, JvmError, Observation};

const PROBE: &str = include_str!("probe.j");
/// The major version of [`TRIVIAL`], which every subject loads.
const TRIVIAL_MAJOR: u16 = 61;

/// Launcher options that enable or disable assertions for some classes only.
const SELECTIVE_ASSERTION_OPTIONS: [&str; 4] = ["-ea:", "-da:", "-enableassertions:", "-disableassertions:"];
/// Launcher options that change what the class library does, and that no system property shows.
const LIBRARY_OPTIONS: [&str; 11] = [
    "--add-exports",
    "--add-modules",
    "--add-opens",
    "--add-reads",
    "--limit-modules",
    "--patch-module",
    "--upgrade-module-path",
    "--illegal-native-access",
    "-Xbootclasspath",
    "-javaagent",
    "-agent",
];
/// System properties that replace a part of the class library.
const LIBRARY_PROPERTIES: [&str; 2] = ["java.system.class.loader", "java.security.manager"];

impl Profile {
    /// Runs the probe on `launcher`. Whatever the subject fails to answer stays unknown.
    pub fn probe(launcher: &Launcher) -> Result<Profile, JvmError> {
        let version = launcher.version()?;
        let started = Instant::now();
        let observed = launcher.clone().run(&Case::from_text(PROBE).map_err(io::Error::other)?)?;
        let output = String::from_utf8_lossy(&observed.stdout);
        let mut lines = output.lines();
        let enables_assertions = lines.next().and_then(|line| line.parse().ok());
        let properties = parse_properties(lines);

        // A JVM repeats on standard error the options that it took from the environment.
        let options = format!("{} {}", launcher.command, observed.stderr);
        let has_option = |prefixes: &[&str]| {
            options.split([' ', '\n', '\'']).any(|word| prefixes.iter().any(|prefix| word.starts_with(prefix)))
        };
        let mut profile = Profile {
            make: Make::of(&version),
            properties,
            enables_assertions: enables_assertions.filter(|_| !has_option(&SELECTIVE_ASSERTION_OPTIONS)),
            enables_preview: has_option(&["--enable-preview"]),
            reports_uncaught_exceptions: observed.find_uncaught_class().is_some(),
            is_slow_to_start: started.elapsed() > launcher.time_limit / 20,
            ..Profile::default()
        };
        let is_modified =
            has_option(&LIBRARY_OPTIONS) || LIBRARY_PROPERTIES.iter().any(|name| profile.get_property(name).is_some());
        profile.class_library = profile.get_property("java.home").filter(|_| !is_modified).map(PathBuf::from);
        let reported_release = profile.get_property("java.specification.version").and_then(|text| text.parse().ok());
        profile.release = reported_release.or_else(|| parse_release(&version));
        if profile.release.is_none() {
            profile.highest_loaded_major = Some(find_highest_loaded_major(launcher)?);
        }
        Ok(Profile { version, ..profile })
    }
}

/// Returns the release in the output of `-version`. A smaller number than any subject's release is the JVM's own version.
fn parse_release(version: &str) -> Option<u16> {
    let number = version.split_once("version \"")?.1.split(['.', '-', '"']).next()?;
    number.parse().ok().filter(|&release| release >= TRIVIAL_MAJOR - super::MAJOR_VERSION_OFFSET)
}

/// Returns none unless the list is complete, because a missing name would be taken for an unset property.
fn parse_properties<'a>(mut lines: impl Iterator<Item = &'a str>) -> Option<BTreeMap<String, String>> {
    let mut properties = BTreeMap::new();
    while let Some(name) = Some(lines.next()?).filter(|&line| line != "end") {
        properties.insert(decode_text(name)?, decode_text(lines.next()?)?);
    }
    properties.extend(lines.next().and_then(decode_text).map(|zone| ("user.timezone".to_owned(), zone)));
    Some(properties)
}

fn decode_text(line: &str) -> Option<String> {
    String::from_utf16(&serde_json::from_str::<Vec<u16>>(line).ok()?).ok()
}

fn find_highest_loaded_major(launcher: &Launcher) -> Result<u16, JvmError> {
    for major in (TRIVIAL_MAJOR + 1..=Version::LATEST.major).rev() {
        let text = TRIVIAL.replace(&format!(".version {TRIVIAL_MAJOR}"), &format!(".version {major}"));
        let observed = launcher.clone().run(&Case::from_text(text).map_err(io::Error::other)?)?;
        if observed == Observation::exited(TRIVIAL_OUTPUT, 0) {
            return Ok(major);
        }
    }
    Ok(TRIVIAL_MAJOR)
}
