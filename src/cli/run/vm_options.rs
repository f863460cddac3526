//! Options from outside the command line: environment variables, `-XX:VMOptionsFile` and `jlink --add-options`.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use refjvm::sources::{Jdk, read_file};

use super::settings::Setting;
use crate::cli::output;

const OPTIONS_FILE: &str = "-XX:VMOptionsFile=";

/// Returns the words of the environment variable `name`, and announces them after `prefix` as `java` does.
pub fn read_variable(name: &str, prefix: &str) -> anyhow::Result<Vec<String>> {
    let Some(value) = std::env::var_os(name) else { return Ok(Vec::new()) };
    let value = value.to_string_lossy();
    // `java` also runs the program if standard error is not writable.
    let _ = writeln!(std::io::stderr(), "{prefix}Picked up {name}: {}", output::lines_safe(&value));
    split_words(&value).with_context(|| format!("cannot read {name}"))
}

/// Returns the options in an environment variable that the JVM reads, and not its launcher.
pub fn read_vm_variable(name: &str) -> anyhow::Result<Vec<Setting>> {
    parse_vm_options(read_variable(name, "")?).with_context(|| format!("cannot use {name}"))
}

/// Returns the options that `jlink --add-options` stored in the image of `jdk`.
pub fn read_image_options(jdk: Option<&Jdk>) -> anyhow::Result<Vec<Setting>> {
    let resource = jdk.and_then(|jdk| jdk.image().resource("java.base", "jdk/internal/vm/options"));
    let Some(resource) = resource else { return Ok(Vec::new()) };
    parse_text(&resource.read()?).context("cannot use the options that jlink stored in the JDK's image")
}

/// Replaces each `-XX:VMOptionsFile` among `settings` with the options in its file.
pub fn expand_options_files(settings: Vec<Setting>) -> anyhow::Result<Vec<Setting>> {
    let mut expanded = Vec::new();
    for setting in settings {
        let Some(path) = setting.name.strip_prefix(OPTIONS_FILE) else {
            expanded.push(setting);
            continue;
        };
        let read_options = || {
            let options = parse_text(&read_file(Path::new(path))?)?;
            ensure!(
                !options.iter().any(|option| option.name.starts_with(OPTIONS_FILE)),
                "it names another options file"
            );
            Ok(options)
        };
        expanded.extend(read_options().with_context(|| format!("cannot use the options file {path}"))?);
    }
    Ok(expanded)
}

fn parse_text(bytes: &[u8]) -> anyhow::Result<Vec<Setting>> {
    parse_vm_options(split_words(str::from_utf8(bytes)?.trim_start_matches('\u{feff}'))?)
}

/// A JVM option is one word. The options of the launcher, such as `-cp`, are not allowed.
fn parse_vm_options(words: Vec<String>) -> anyhow::Result<Vec<Setting>> {
    let parse_word = |word: String| {
        let setting = Setting::from_word(&word);
        ensure!(word.starts_with('-') && !setting.is_launcher_option(), "{word} is not an option of the JVM");
        ensure!(!setting.lacks_value(), "write the value of {word} as {word}=VALUE");
        Ok(setting)
    };
    words.into_iter().map(parse_word).collect()
}

/// Splits `text` at whitespace outside quotes. There are no escapes.
fn split_words(text: &str) -> anyhow::Result<Vec<String>> {
    let (mut words, mut word, mut open_quote) = (Vec::new(), None::<String>, None);
    for character in text.chars() {
        match (open_quote, character) {
            (None, '"' | '\'') => {
                open_quote = Some(character);
                word.get_or_insert_default();
            }
            (None, _) if character.is_ascii_whitespace() => words.extend(word.take()),
            _ if open_quote == Some(character) => open_quote = None,
            _ => word.get_or_insert_default().push(character),
        }
    }
    if let Some(quote) = open_quote {
        bail!("the quote {quote} is not closed");
    }
    words.extend(word);
    Ok(words)
}
