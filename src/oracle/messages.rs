//! The messages of the exceptions that a JVM throws, which are its own choice.
//!
//! A message that the case prints is taken from the observation: a run with a marker for each message shows where it
//! is printed, and later runs use the text that the subject printed there. The reference then has the subject's own
//! message, so the rest of the run is still decided. A message that is read and never printed stays unspecified.

use std::collections::BTreeMap;

/// How many messages one run tracks.
pub const MAX_MESSAGE_READS: usize = 10_000;
/// A marker is a message's index between these two. The letters show that the case has not changed their case.
const MARKER_START: &str = "\u{1}Message ";
const MARKER_END: char = '\u{2}';

/// The first read of the message of a throwable that the JVM made.
#[derive(Clone, Debug)]
pub struct MessageRead {
    /// How many bytes had been printed.
    pub printed: usize,
    pub class: String,
}

pub enum Substitution {
    /// The reference's own message stays.
    Retain,
    Replace(Option<String>),
}

#[derive(Clone, Debug, Default)]
pub struct Messages {
    /// The subject's messages, by the index of the read: the throwable's class, and the message if it has one.
    observed: BTreeMap<usize, (String, Option<String>)>,
    /// Whether every other message is a marker.
    uses_markers: bool,
}

impl Messages {
    pub fn with_markers(&self) -> Messages {
        Messages { uses_markers: true, ..self.clone() }
    }

    pub fn find_substitution(&self, index: usize, class: &str) -> Substitution {
        match self.observed.get(&index).filter(|(observed_class, _)| observed_class == class) {
            Some((_, message)) => Substitution::Replace(message.clone()),
            None if self.uses_markers => Substitution::Replace(Some(format!("{MARKER_START}{index}{MARKER_END}"))),
            None => Substitution::Retain,
        }
    }

    /// Returns the first of `reads` whose message is not known for the subject.
    pub fn find_unknown<'a>(&self, reads: &'a [MessageRead]) -> Option<&'a MessageRead> {
        let is_known =
            |index, read: &MessageRead| self.observed.get(&index).is_some_and(|(class, _)| *class == read.class);
        reads.iter().enumerate().find(|&(index, read)| !is_known(index, read)).map(|(_, read)| read)
    }

    /// Matches `marked_output`, which a run with markers and these `reads` printed, against `observed_output`.
    /// Returns these messages with those that the match reveals, or none if it reveals none.
    pub fn infer(&self, reads: &[MessageRead], marked_output: &[u8], observed_output: &[u8]) -> Option<Messages> {
        let (marked, observed) = (String::from_utf8_lossy(marked_output), String::from_utf8_lossy(observed_output));
        let patterns: Vec<&str> = marked.split_inclusive('\n').collect();
        let lines: Vec<&str> = observed.split_inclusive('\n').collect();
        let (mut inferred, mut start) = (self.clone(), 0);
        for (pattern_index, pattern) in patterns.iter().enumerate() {
            // A message may span lines, if the subject printed more lines than are still to come.
            let surplus = (lines.len() - start).saturating_sub(patterns.len() - pattern_index);
            let max_length = if pattern.contains(MARKER_END) { surplus + 1 } else { 1 };
            let is_next_line = |end: usize| match (patterns.get(pattern_index + 1), lines.get(end)) {
                (Some(pattern), Some(line)) => match_pattern(pattern, line).is_some(),
                (pattern, line) => pattern.is_none() && line.is_none(),
            };
            let ends = (start + 1..=start + max_length).filter(|&end| is_next_line(end)).chain([start + 1]);
            let match_lines = |end| Some((end, match_pattern(pattern, &lines.get(start..end)?.concat())?));
            let Some((end, captures)) = ends.into_iter().find_map(match_lines) else { break };
            for (index, message) in captures {
                let Some(read) = reads.get(index) else { continue };
                inferred.observed.entry(index).or_insert_with(|| (read.class.clone(), message));
            }
            start = end;
        }
        (inferred.observed.len() > self.observed.len()).then_some(inferred)
    }
}

/// Returns the message that each marker of `pattern` stands for in `text`, by index, if the two match.
fn match_pattern(pattern: &str, mut text: &str) -> Option<Vec<(usize, Option<String>)>> {
    let mut parts = pattern.split(MARKER_START);
    let (mut literal, mut captures) = (parts.next()?, Vec::new());
    while let Some(part) = parts.next() {
        let (index, following) = part.split_once(MARKER_END)?;
        let find_end = |rest: &str| match parts.clone().next() {
            None => rest.strip_suffix(following).map(str::len),
            Some(_) => rest.find(following.strip_suffix(": ").unwrap_or(following)),
        };
        let message = match text.strip_prefix(literal).and_then(|rest| Some(rest.split_at(find_end(rest)?))) {
            Some((message, rest)) => {
                text = rest;
                (message != "null").then(|| message.to_owned())
            }
            // `Throwable.toString` prints no colon if there is no message.
            None => {
                text = text.strip_prefix(literal.strip_suffix(": ")?)?;
                None
            }
        };
        captures.push((index.parse().ok()?, message));
        literal = following;
    }
    (text == literal).then_some(captures)
}
