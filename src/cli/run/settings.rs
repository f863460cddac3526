//! What each option of `refjvm run` does.

use anyhow::{Context, bail};
use refjvm::machine::{Engine, Options};
use refjvm::sources::expand_wildcard;

use super::tracing;
use super::vm_flags::{VmFlags, parse_size, report_no_effect, set_stack_size};

pub struct Setting {
    pub name: String,
    pub value: Option<String>,
}

const CLASS_PATH: [&str; 3] = ["-cp", "-classpath", "--class-path"];

/// The other options that take a value and that only the launcher accepts.
const LAUNCHER_VALUE_OPTIONS: [&str; 10] =
    ["-m", "--module", "-p", "-d", "--describe-module", "--source", "--jdk", "--like", "--engine", "--seed"];

/// The options without a value that only the launcher accepts.
const LAUNCHER_SWITCHES: [&str; 9] = [
    "-jar",
    "--json",
    "--list-modules",
    "--validate-modules",
    "--dry-run",
    "--disable-@files",
    "-showversion",
    "--show-version",
    "--show-module-resolution",
];

/// The options that reach the class library as properties. One whose property ends in a dot may be repeated, and each
/// use gets the next number.
const PROPERTIES: [(&str, &str); 11] = [
    ("-p", "jdk.module.path"),
    ("--module-path", "jdk.module.path"),
    ("--upgrade-module-path", "jdk.module.upgrade.path"),
    ("--limit-modules", "jdk.module.limitmods"),
    ("--add-modules", "jdk.module.addmods."),
    ("--add-reads", "jdk.module.addreads."),
    ("--add-exports", "jdk.module.addexports."),
    ("--add-opens", "jdk.module.addopens."),
    ("--enable-native-access", "jdk.module.enable.native.access."),
    ("--illegal-native-access", "jdk.module.illegal.native.access"),
    ("--sun-misc-unsafe-memory-access", "sun.misc.unsafe.memory.access"),
];

/// The options that tune a component that refjvm does not have.
const TUNING: [&str; 13] = [
    "-Xint",
    "-Xmixed",
    "-Xcomp",
    "-Xbatch",
    "-Xshare:auto",
    "-Xshare:on",
    "-Xshare:off",
    "-Xcheck:jni",
    "-Xdebug",
    "-debug",
    "-server",
    "-client",
    "-Xlog:async",
];

/// The prefixes of the options that request diagnostic output or a facility that the program does not depend on.
const REPORTED: [&str; 9] = [
    "-verbose:gc",
    "-verbosegc",
    "-verbose:jni",
    "-verbose:module",
    "-Xloggc:",
    "-Xnoclassgc",
    "-noclassgc",
    "-splash:",
    "--illegal-access",
];

/// The starts of the options that cannot be honoured, and why.
const REFUSED: [(&[&str], &str); 4] = [
    (&["-Xshare:dump"], "there is no archive of shared classes"),
    (&["-javaagent:", "-agentlib:", "-agentpath:", "-Xrun"], "agents are not supported"),
    (&["-Xbootclasspath"], "the bootstrap loader reads only the JDK's image"),
    (&["-Xverify:none", "-noverify"], "every class from outside the JDK is verified"),
];

/// Applies `settings` in order, so that a later one overrides an earlier one.
pub fn apply_settings(settings: &[Setting], options: &mut Options) -> anyhow::Result<()> {
    let ignore_flag = settings.iter().rfind(|setting| setting.name.ends_with("IgnoreUnrecognizedVMOptions"));
    let ignores_unrecognized = ignore_flag.is_some_and(|setting| setting.name.starts_with("-XX:+"));
    let mut flags = VmFlags { ignores_unrecognized, ..VmFlags::default() };
    settings.iter().try_for_each(|setting| setting.apply(options, &mut flags))?;
    options.max_heap = flags.heap.compute_max_size(options.max_heap)?;
    Ok(())
}

/// Returns the class path that `settings` end with, before wildcards are expanded.
pub fn find_class_path(settings: &[Setting]) -> &str {
    let mut class_paths = settings.iter().filter_map(|setting| match CLASS_PATH.contains(&setting.name.as_str()) {
        true => setting.value.as_deref(),
        false => setting.name.strip_prefix("-Djava.class.path="),
    });
    class_paths.next_back().unwrap_or_default()
}

impl Setting {
    /// Parses one word. Only an option that starts with two dashes has its value after `=`.
    pub fn from_word(word: &str) -> Setting {
        match word.split_once('=') {
            Some((name, value)) if name.starts_with("--") => Setting { name: name.into(), value: Some(value.into()) },
            _ => Setting { name: word.into(), value: None },
        }
    }

    /// Whether the option takes a value and has none yet.
    pub fn lacks_value(&self) -> bool {
        let name = self.name.as_str();
        let takes_value = [&CLASS_PATH[..], &LAUNCHER_VALUE_OPTIONS, &tracing::OPTIONS, &["--patch-module"]]
            .iter()
            .any(|names| names.contains(&name));
        self.value.is_none() && (takes_value || PROPERTIES.iter().any(|&(option, _)| option == name))
    }

    /// Whether only a command line may hold the option.
    pub fn is_launcher_option(&self) -> bool {
        [&CLASS_PATH[..], &LAUNCHER_VALUE_OPTIONS, &LAUNCHER_SWITCHES, &tracing::OPTIONS]
            .iter()
            .any(|names| names.contains(&self.name.as_str()))
    }

    /// Returns the option that the launcher passes to the JVM in place of this one, if it is an alias.
    fn resolve_alias(&self) -> Option<String> {
        Some(match (self.name.as_str(), &self.value) {
            ("-verify" | "-Xverify" | "-Xfuture", _) => "-Xverify:all".into(),
            ("-verifyremote", _) => "-Xverify:remote".into(),
            ("-Xdiag", _) => "-Dsun.java.launcher.diag=true".into(),
            ("--show-module-resolution", _) => "-Djdk.module.showModuleResolution=true".into(),
            ("--validate-modules", _) => "-Djdk.module.validation=true".into(),
            ("--source", Some(release)) => format!("-Djdk.internal.javac.source={release}"),
            ("-p", Some(path)) => format!("--module-path={path}"),
            (name, _) if ["-mx", "-ms", "-ss"].iter().any(|prefix| name.starts_with(prefix)) => {
                format!("-X{}", &name[1..])
            }
            _ => return None,
        })
    }

    fn apply(&self, options: &mut Options, flags: &mut VmFlags) -> anyhow::Result<()> {
        if let Some(word) = self.resolve_alias() {
            return Setting::from_word(&word).apply(options, flags);
        }
        let (name, value) = (self.name.as_str(), self.value.as_deref().unwrap_or_default());
        let has_prefix = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        match name {
            _ if self.value.is_some() && (name == "--enable-preview" || LAUNCHER_SWITCHES.contains(&name)) => {
                bail!("{name} takes no value")
            }
            _ if CLASS_PATH.contains(&name) => set_class_path(options, value),
            "--engine" => options.engine = engine(value)?,
            "--seed" => {
                options.seed = Some(value.parse().with_context(|| format!("--seed takes a number, not {value}"))?)
            }
            "--dry-run" => options.launcher.is_dry_run = true,
            "-showversion" | "--show-version" => options.launcher.version_on_stdout = Some(name == "--show-version"),
            _ if name.starts_with("-XshowSettings") => options.launcher.settings_option = Some(name.into()),
            // The others have been acted on already.
            _ if self.is_launcher_option() => {}
            _ if let Some((_, reason)) = REFUSED.iter().find(|(prefixes, _)| has_prefix(prefixes)) => {
                bail!("cannot use {name}: {reason}")
            }
            _ => {
                if has_prefix(&REPORTED) {
                    report_no_effect(name);
                } else if !TUNING.contains(&name) && !self.apply_to_machine(options, flags)? {
                    anyhow::ensure!(flags.ignores_unrecognized, "unknown option {name}; see refjvm run --help");
                }
                options
                    .spelling
                    .push(self.value.as_ref().map_or_else(|| name.into(), |value| format!("{name}={value}")));
            }
        }
        Ok(())
    }

    /// Applies one of the options that a program can ask its JVM about. False if it is not one.
    fn apply_to_machine(&self, options: &mut Options, flags: &mut VmFlags) -> anyhow::Result<bool> {
        let (name, value) = (self.name.as_str(), self.value.as_deref().unwrap_or_default());
        let (head, subject) = name.split_once(':').map_or((name, None), |(head, subject)| (head, Some(subject)));
        let enables = name.starts_with("-e");
        match (head, subject) {
            ("-ea" | "-enableassertions" | "-da" | "-disableassertions", None) => options.assertions.user = enables,
            ("-ea" | "-enableassertions" | "-da" | "-disableassertions", Some(subject)) => {
                options.assertions.named.push((subject.into(), enables));
            }
            ("-esa" | "-enablesystemassertions" | "-dsa" | "-disablesystemassertions", None) => {
                options.assertions.system = enables
            }
            ("--enable-preview", None) => options.enable_preview = true,
            ("--finalization", None) if matches!(value, "enabled" | "disabled") => {
                options.flags.runs_finalizers = value == "enabled"
            }
            ("-Xverify", Some(scope @ ("all" | "remote"))) => options.verify_all = scope == "all",
            ("-Xrs", None) => flags.apply("+ReduceSignalUsage", options)?,
            ("-XX", Some(flag)) => flags.apply(flag, options)?,
            ("-Xlog", configuration) => configure_logging(name, configuration.unwrap_or_default(), options),
            ("-verbose", None | Some("class")) => options.verbose_class = true,
            ("--patch-module", None) => {
                let module = value.split('=').next().unwrap_or_default();
                if options.jdk.iter().any(|jdk| jdk.image().resource(module, "module-info.class").is_some()) {
                    bail!("cannot patch {module}: the JDK's modules are read only from its image");
                }
                set_numbered(options, "jdk.module.patch.", value);
            }
            _ if let Some(&(_, property)) = PROPERTIES.iter().find(|&&(option, _)| option == name) => {
                match property.ends_with('.') {
                    true => set_numbered(options, property, value),
                    false => options.set_property(property, value),
                }
            }
            _ if let Some(property) = name.strip_prefix("-D") => {
                let (name, value) = property.split_once('=').unwrap_or((property, ""));
                if name.starts_with("com.sun.management.") {
                    report_no_effect(&format!("the management agent's property {name}"));
                }
                options.set_property(name, value);
            }
            _ if let Some(size) = name.strip_prefix("-Xmx") => flags.apply_value("MaxHeapSize", size, options)?,
            _ if let Some(size) = name.strip_prefix("-Xms") => flags.apply_value("InitialHeapSize", size, options)?,
            _ if let Some(size) = name.strip_prefix("-Xmn") => drop(parse_size(size)?),
            _ if let Some(size) = name.strip_prefix("-Xss") => set_stack_size(options, parse_size(size)?),
            _ => return Ok(false),
        }
        Ok(true)
    }
}

fn engine(name: &str) -> anyhow::Result<Engine> {
    match name {
        "checked" => Ok(Engine::Checked),
        "fast" => Ok(Engine::Fast),
        _ => bail!("there is no engine called {name}"),
    }
}

fn set_numbered(options: &mut Options, prefix: &str, value: &str) {
    let number = options.properties.iter().filter(|(name, _)| name.starts_with(prefix)).count();
    options.set_property(format!("{prefix}{number}"), value);
}

/// Each `DIR/*` stands for the jars in that folder, unless there are none.
pub fn set_class_path(options: &mut Options, list: &str) {
    let expanded = list.split(':').flat_map(|element| match expand_wildcard(element.as_ref()) {
        Some(Ok(jars)) if !jars.is_empty() => jars.iter().map(|jar| jar.display().to_string()).collect(),
        _ => vec![element.to_owned()],
    });
    options.set_property("java.class.path", expanded.collect::<Vec<_>>().join(":"));
}

/// Applies `-Xlog:configuration`. The only log is that of `-verbose:class`.
fn configure_logging(option: &str, configuration: &str, options: &mut Options) {
    let mut fields = configuration.split(':');
    let (selections, destination) = (fields.next().unwrap_or_default(), fields.next().unwrap_or_default());
    let mut is_implemented = true;
    for selection in selections.split(',') {
        let (tags, level) = selection.split_once('=').unwrap_or((selection, "info"));
        let is_silent = tags == "disable" || matches!(level, "off" | "error" | "warning");
        let is_class_log = matches!(tags.trim_end_matches('*'), "class+load" | "load+class");
        if matches!(destination, "" | "stdout") && (is_class_log || is_silent && matches!(tags, "all" | "disable")) {
            options.verbose_class = !is_silent;
        } else {
            is_implemented &= is_silent;
        }
    }
    if !is_implemented {
        crate::cli::output::note(format_args!("{option}: refjvm logs only class+load, to standard output"));
    }
}
