//! One finding as text. The numbers beside the code are offsets, not lines, so this lays it out itself.

use refjvm::departures::{Departure, Effect, Like};
use refjvm::verify::{Excerpt, Finding, Report, Weight};

use crate::cli::output::safe;

#[derive(Clone, Copy)]
pub struct Style {
    pub has_colour: bool,
    pub like: Option<Like>,
}

const BLUE: &str = "1;34";
/// A name may be 65,535 characters long.
const LONGEST_TEXT: usize = 400;

impl Style {
    fn paint(self, colour: &str, text: &str) -> String {
        if self.has_colour { format!("\x1b[{colour}m{text}\x1b[0m") } else { text.to_owned() }
    }
}

/// Text from a class file, made fit for a terminal.
fn tamed(text: &str) -> String {
    match text.char_indices().nth(LONGEST_TEXT) {
        Some((end, _)) => format!("{}...", safe(&text[..end])),
        None => safe(text).into_owned(),
    }
}

pub fn render(source: &str, report: &Report, finding: &Finding, style: Style) -> String {
    let (label, colour) = match finding.weight {
        Weight::Invalid => ("error", "1;31"),
        Weight::Incomplete => ("incomplete", "1;35"),
        Weight::Unportable => ("warning", "1;33"),
        Weight::Valid => ("note", "1;36"),
    };
    let errors: Vec<_> = finding.errors.iter().map(|error| error.simple_name()).collect();
    let what = match finding.weight {
        Weight::Valid => "a fault that a JVM need not refuse".into(),
        Weight::Unportable => format!("possibly {}", errors.join(" or ")),
        _ => errors.join(" or "),
    };
    let subject: Vec<_> = report.class.iter().chain(&finding.method).map(|part| tamed(part)).collect();
    let subject = if subject.is_empty() { String::new() } else { format!(" in {}", subject.join(".")) };

    let width = finding.offset.map_or(1, |offset| offset.to_string().len()) + 1;
    let margin = |left: &str, mark: &str| style.paint(BLUE, &format!("{left:>width$} {mark}"));
    let mut lines = vec![
        format!(
            "{}{}",
            style.paint(colour, &format!("{label}[{}]", finding.rule.id)),
            style.paint("1", &format!(": {what}{subject}"))
        ),
        format!("{:width$}{} {}{}", "", style.paint(BLUE, "-->"), safe(source), position(finding)),
    ];

    let mut notes = Vec::new();
    match &finding.excerpt {
        Some(Excerpt { lines: code, types, .. }) => {
            let origin = types.as_ref().and_then(|types| types.origin.as_ref());
            for line in code {
                let text = tamed(&line.text);
                let underline = |mark: &str, colour: &str, label: &str| {
                    let marks = mark.repeat(text.split(' ').next().map_or(1, str::len));
                    format!("{} {}", margin("", "|"), style.paint(colour, &format!("{marks} {}", tamed(label))))
                };
                lines.extend(line.follows_gap.then(|| margin("", ":")));
                lines.push(format!("{} {text}", margin(&line.offset.to_string(), "|")));
                lines.extend(origin.filter(|(at, _)| *at == line.offset).map(|(_, how)| underline("-", BLUE, how)));
                lines.extend((Some(line.offset) == finding.offset).then(|| underline("^", colour, &finding.message)));
            }
            for (title, held) in types.iter().flat_map(|types| [("locals", &types.locals), ("stack", &types.stack)]) {
                notes.push(format!("{title}: {}", if held.is_empty() { "(empty)".into() } else { held.join(", ") }));
            }
        }
        None => lines.push(format!("{} {}", margin("", "|"), tamed(&finding.message))),
    }
    notes.extend(
        (finding.rule.section().starts_with('4') && finding.missing.is_none())
            .then(|| format!("rule: {}", finding.rule.statement)),
    );
    notes.extend(
        finding.missing.as_ref().map(|class| format!("help: add the jar or folder that has {class} with --class-path")),
    );
    notes.extend(finding.departure.and_then(|departure| on_hotspot(departure, style.like)));
    notes.push(format!("see `refjvm explain {}`", finding.rule.id));
    lines.extend(notes.iter().map(|note| format!("{} {}", margin("", "="), tamed(note))));
    lines.join("\n") + "\n"
}

fn position(finding: &Finding) -> String {
    let offset = finding.offset.map_or_default(|offset| format!(", offset {offset}"));
    match &finding.excerpt {
        Some(Excerpt { source_file: Some(file), source_line: Some(line), .. }) => {
            format!("{offset} ({}:{line})", tamed(file))
        }
        Some(Excerpt { source_line: Some(line), .. }) => format!("{offset} (line {line})"),
        _ => offset,
    }
}

fn on_hotspot(departure: &Departure, like: Option<Like>) -> Option<String> {
    let (newest, id) = (departure.releases.end(), departure.id);
    Some(match (departure.effect, like) {
        (Effect::Waives, None) => {
            format!("HotSpot accepts this (departure {id}); to do as it does, pass --like hotspot-{newest}")
        }
        (Effect::Accepts, None) => format!("HotSpot {newest} accepts this (departure {id})"),
        (Effect::Enforces, None) => format!("HotSpot {newest} refuses this (departure {id})"),
        (Effect::Enforces | Effect::Reorders, Some(like)) if departure.releases.contains(&like.release()) => {
            format!("this is HotSpot's own doing (departure {id}), not the JVMS's")
        }
        _ => return None,
    })
}
