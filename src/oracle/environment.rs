//! The values of the subject's profile that the reference takes, and the class library that it runs a case on.

use std::collections::BTreeMap;

use refjvm_conformance::Case;
use refjvm_conformance::profile::Profile;
use refjvm_conformance::verdict::Make;

use crate::machine::Options;
use crate::sources::Jdk;

/// Prefixes of the properties that describe the class library, which sets them itself.
const LIBRARY_PROPERTIES: [&str; 5] =
    ["java.version", "java.runtime.", "java.vendor", "java.specification.", "java.class.version"];
/// Prefixes of the properties that belong to one launch, or that the reference cannot run with.
const LAUNCH_PROPERTIES: [&str; 19] = [
    "java.home",
    "java.class.path",
    "java.library.path",
    "java.io.tmpdir",
    "java.vm.info",
    "java.vm.compressedOopsMode",
    "java.system.class.loader",
    "java.security.manager",
    "jdk.debug",
    "jdk.module.",
    "jdk.virtualThreadScheduler.",
    "native.encoding",
    "sun.arch.",
    "sun.boot.",
    "sun.cpu.",
    "sun.java.",
    "sun.jnu.",
    "sun.management.",
    "user.dir",
];
const STDOUT_ENCODING_PROPERTIES: [&str; 2] = ["stdout.encoding", "sun.stdout.encoding"];
/// The same on every Unix, which subjects run on.
const SEPARATOR_PROPERTIES: [&str; 3] = ["line.separator", "file.separator", "path.separator"];
/// Differs from the reference's defaults in digit separators, case mapping, calendar names and the default charset.
const ALTERNATIVE_DEFAULTS: [(&str, &str); 3] =
    [("user.language", "tr"), ("user.country", "TR"), ("file.encoding", "ISO-8859-1")];

#[derive(Clone, Debug)]
pub struct Environment {
    pub release: Option<u16>,
    pub enables_assertions: Option<bool>,
    enables_preview: bool,
    /// Whether the subject's default locale and charset are known.
    pub has_known_defaults: bool,
    /// Whether `properties` holds all of the subject's that the reference can take.
    has_all_properties: bool,
    properties: BTreeMap<String, String>,
}

fn has_prefix(name: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}

impl Environment {
    pub fn new(profile: &Profile, case: &Case) -> Environment {
        let has_option = |option: &str| case.options.iter().any(|given| given == option);
        let mut properties = profile.properties.clone().unwrap_or_default();
        properties.retain(|name, _| !has_prefix(name, &LIBRARY_PROPERTIES) && !has_prefix(name, &LAUNCH_PROPERTIES));
        // One of these names selects the encoding of `System.out` on a class library of any release.
        let encodings = profile
            .get_stdout_encoding()
            .into_iter()
            .flat_map(|encoding| STDOUT_ENCODING_PROPERTIES.map(|name| (name.into(), encoding.into())));
        properties.extend(encodings);
        Environment {
            release: profile.release,
            enables_assertions: if has_option("-ea") { Some(true) } else { profile.enables_assertions },
            enables_preview: profile.enables_preview || has_option("--enable-preview"),
            has_known_defaults: ["user.language", "file.encoding"].iter().all(|&name| properties.contains_key(name)),
            has_all_properties: profile.properties.is_some(),
            properties,
        }
    }

    /// Returns this environment with another default locale and charset, to learn which output depends on them.
    pub fn with_alternative_defaults(&self) -> Environment {
        let mut alternative = self.clone();
        alternative.properties.extend(ALTERNATIVE_DEFAULTS.map(|(name, value)| (name.into(), value.into())));
        for name in STDOUT_ENCODING_PROPERTIES {
            alternative.properties.entry(name.into()).or_insert_with(|| "UTF-8".into());
        }
        alternative
    }

    /// Whether the reference's value of the property `name`, or its absence, is the subject's.
    pub fn is_property_known(&self, name: &str, is_subject_library: bool) -> bool {
        match has_prefix(name, &LIBRARY_PROPERTIES) {
            true => is_subject_library,
            false if SEPARATOR_PROPERTIES.contains(&name) => true,
            // The library sets the time zone's property when it is first needed.
            false => {
                self.has_all_properties
                    && !has_prefix(name, &LAUNCH_PROPERTIES)
                    && name != "user.timezone"
                    && !STDOUT_ENCODING_PROPERTIES.contains(&name)
            }
        }
    }

    pub fn configure(&self, options: &mut Options) {
        options.assertions.user = self.enables_assertions == Some(true);
        options.enable_preview = self.enables_preview;
        if options.jdk.is_some() {
            options.properties.extend(self.properties.clone());
        }
    }
}

/// Whether `jdk` is the class library that the subject runs.
pub fn is_subject_library(profile: &Profile, jdk: &Jdk) -> bool {
    // A subject in a container may have another JDK at the same path.
    profile.class_library.as_ref().and_then(|home| home.canonicalize().ok()).is_some_and(|home| home == jdk.home())
        && profile.get_property("java.version").is_none_or(|version| version == jdk.version())
}

/// Opens the subject's own JDK, if it is one that the reference can boot.
pub fn open_subject_jdk(profile: &Profile) -> Option<Jdk> {
    let home = profile.class_library.as_ref().filter(|_| matches!(profile.make, Make::HotSpot { .. }))?;
    Jdk::open(home).ok().filter(|jdk| is_subject_library(profile, jdk))
}
