//! `@FILE`: words of the command line in a file, in the syntax of the `java` launcher.

use std::iter::Peekable;
use std::path::Path;

use anyhow::Context;

pub fn read(path: &Path) -> anyhow::Result<Vec<String>> {
    let text =
        std::fs::read_to_string(path).with_context(|| format!("cannot read the argument file {}", path.display()))?;
    Ok(split(text.trim_start_matches('\u{feff}')))
}

fn is_line_end(character: &char) -> bool {
    matches!(character, '\n' | '\r')
}

fn split(text: &str) -> Vec<String> {
    let (mut characters, mut words, mut word) = (text.chars().peekable(), Vec::new(), None::<String>);
    while let Some(character) = characters.next() {
        match character {
            // A comment takes with it the word that it starts in.
            '#' => {
                word = None;
                characters.find(is_line_end);
            }
            '"' | '\'' => quoted(&mut characters, character, word.get_or_insert_default()),
            _ if character.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    words
}

/// Reads up to the closing quote or the end of the line. Only here does a backslash escape.
fn quoted(characters: &mut Peekable<impl Iterator<Item = char>>, quote: char, word: &mut String) {
    while let Some(character) = characters.next_if(|next| !is_line_end(next)).filter(|&next| next != quote) {
        match (character == '\\').then(|| characters.next()).flatten() {
            None => word.push(character),
            Some('\n' | '\r') => while characters.next_if(char::is_ascii_whitespace).is_some() {},
            Some('n') => word.push('\n'),
            Some('r') => word.push('\r'),
            Some('t') => word.push('\t'),
            Some('f') => word.push('\x0c'),
            Some(other) => word.push(other),
        }
    }
}
