//! Splits a `java` command line into options, the program to run and its arguments.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, bail};
use refjvm::machine::Entry;

use super::settings::Setting;
use super::{argument_file, vm_options};

const LAUNCHER_VARIABLE: &str = "JDK_JAVA_OPTIONS";
const HELP_OPTIONS: [&str; 6] = ["-?", "-h", "-help", "--help", "-X", "--help-extra"];
/// The options that select what to run, or that end the launch.
const TERMINAL_OPTIONS: [&str; 8] =
    ["-jar", "-m", "--module", "--dry-run", "-version", "--version", "-fullversion", "--full-version"];

pub struct CommandLine {
    /// Those of `JDK_JAVA_OPTIONS` come first.
    pub settings: Vec<Setting>,
    /// None if help was requested. [`Entry::Class`] may still turn out to name a case or a source file.
    pub entry: Option<Entry>,
    pub arguments: Vec<OsString>,
}

impl CommandLine {
    pub fn parse(words: Vec<OsString>) -> anyhow::Result<CommandLine> {
        let mut settings = read_launcher_variable()?;
        let mut words = Words::new(words);
        let entry = loop {
            let Some(word) = words.read_word()? else {
                break Some(find_module_query(&settings).context("name a class, a jar, a module or a case to run")?);
            };
            if !word.starts_with('-') {
                // As with `java`, other options may come between `-jar` and the file.
                let is_jar = settings.iter().any(|setting| setting.name == "-jar");
                break Some(if is_jar { Entry::Jar(word) } else { Entry::Class(word) });
            }
            let setting = words.read_setting(&word)?;
            match (setting.name.as_str(), &setting.value) {
                ("-m" | "--module", Some(name)) => break Some(Entry::Module(name.clone())),
                ("-version" | "--version", _) => break Some(Entry::Version { on_stdout: word == "--version" }),
                ("-fullversion" | "--full-version", _) => {
                    break Some(Entry::FullVersion { on_stdout: word == "--full-version" });
                }
                (name, _) if HELP_OPTIONS.contains(&name) => break None,
                _ => settings.push(setting),
            }
        };
        let entry = entry.map(|entry| find_module_query(&settings).unwrap_or(entry));
        let arguments = words.from_file.into_iter().map(OsString::from).chain(words.remaining).collect();
        Ok(CommandLine { settings, entry, arguments })
    }
}

/// Returns the query about modules that replaces the program, if `settings` has one.
fn find_module_query(settings: &[Setting]) -> Option<Entry> {
    settings.iter().find_map(|setting| match setting.name.as_str() {
        "--list-modules" => Some(Entry::ListModules),
        "--validate-modules" => Some(Entry::ValidateModules),
        "-d" | "--describe-module" => setting.value.clone().map(Entry::DescribeModule),
        _ => None,
    })
}

fn read_launcher_variable() -> anyhow::Result<Vec<Setting>> {
    let words = vm_options::read_variable(LAUNCHER_VARIABLE, "NOTE: ")?;
    let (mut words, mut settings) = (Words::new(words.into_iter().map(OsString::from).collect()), Vec::new());
    while let Some(word) = words.read_word()? {
        let setting = words.read_setting(&word)?;
        let name = setting.name.as_str();
        if !word.starts_with('-') || TERMINAL_OPTIONS.contains(&name) || HELP_OPTIONS.contains(&name) {
            bail!("{word} is not allowed in {LAUNCHER_VARIABLE}");
        }
        settings.push(setting);
    }
    Ok(settings)
}

/// The unread words of a command line.
struct Words {
    /// The unread words of the latest argument file, which cannot name another.
    from_file: VecDeque<String>,
    remaining: std::vec::IntoIter<OsString>,
    expands_files: bool,
}

impl Words {
    fn new(words: Vec<OsString>) -> Words {
        Words { from_file: VecDeque::new(), remaining: words.into_iter(), expands_files: true }
    }

    fn read_word(&mut self) -> anyhow::Result<Option<String>> {
        while self.from_file.is_empty() {
            let Some(word) = self.remaining.next() else { return Ok(None) };
            let word = word.to_string_lossy().into_owned();
            match word.strip_prefix('@').filter(|_| self.expands_files) {
                Some(escaped) if escaped.starts_with('@') => return Ok(Some(escaped.into())),
                Some(path) if !path.is_empty() => self.from_file = argument_file::read(Path::new(path))?.into(),
                _ => return Ok(Some(word)),
            }
        }
        Ok(self.from_file.pop_front())
    }

    /// Returns the option that starts with `word`, with its value.
    fn read_setting(&mut self, word: &str) -> anyhow::Result<Setting> {
        self.expands_files &= word != "--disable-@files";
        let mut setting = Setting::from_word(word);
        if setting.lacks_value() {
            setting.value = Some(self.read_word()?.with_context(|| format!("{word} needs a value"))?);
        }
        Ok(setting)
    }
}
