//! Looking up a rule, a JVMS section, an instruction or a departure by its name.

mod answer;
pub mod cases;
mod instructions;
mod pairs;

use std::ops::RangeInclusive;

use refjvm_spec::Rule;
use refjvm_spec::ch7_opcodes::Opcode;

pub use answer::{Answer, Fact, Form};
pub use instructions::Instruction;
pub use refjvm_conformance::duty::Duty;

use crate::departures::Departure;

/// A line is a section's number and its title.
const SECTIONS: &str = include_str!("sections.txt");
/// A line is a section's number and why it has no rules. The name of another topic is between backticks.
const REASONS: &str = include_str!("reasons.txt");
/// The opcodes that §6.2 reserves, which are no instructions.
const RESERVED: [&str; 6] = ["breakpoint", "impdep1", "impdep2", "0xca", "0xfe", "0xff"];
const SUGGESTIONS: usize = 5;

#[derive(Clone, Debug)]
pub enum Topic {
    Rule(&'static Rule),
    Duty(&'static Duty),
    Section(Section),
    Instruction(Instruction),
    Departure(&'static Departure),
}

/// A chapter or section of the JVMS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Section {
    pub number: &'static str,
    pub title: &'static str,
}

impl Section {
    pub fn all() -> impl Iterator<Item = Section> {
        SECTIONS.lines().filter_map(|line| line.split_once(' ')).map(|(number, title)| Section { number, title })
    }

    pub fn by_number(number: &str) -> Option<Section> {
        Section::all().find(|section| section.number == number)
    }

    /// The sections one level below this one.
    pub fn parts(self) -> impl Iterator<Item = Section> {
        Section::all().filter(move |part| part.number.rsplit_once('.').is_some_and(|(whole, _)| whole == self.number))
    }

    /// The rules of this section, without those of its parts.
    pub fn rules(self) -> Vec<&'static Rule> {
        Rule::all().into_iter().filter(|rule| rule.section() == self.number).collect()
    }

    pub fn duties(self) -> impl Iterator<Item = &'static Duty> {
        Duty::ALL.iter().filter(move |duty| duty.section() == self.number)
    }

    /// Why it has neither a rule nor a duty, if that is so.
    pub fn why_no_rules(self) -> Option<&'static str> {
        let reason = REASONS.lines().find_map(|line| line.strip_prefix(self.number)?.strip_prefix(' '));
        reason.filter(|_| self.rules().is_empty() && self.duties().next().is_none())
    }
}

impl Topic {
    /// Takes a name as any command prints it, or as people write it: `§5.5`, `IADD`, `0x60`, or a rule's name without its
    /// section if no other rule has it.
    pub fn find(name: &str) -> Option<Topic> {
        let name = normalize(name);
        let short_rule =
            || match Rule::all().into_iter().filter(|rule| short_name(rule.id) == name).collect::<Vec<_>>()[..] {
                [only] => Some(Topic::Rule(only)),
                _ => None,
            };
        Rule::by_id(&name)
            .map(Topic::Rule)
            .or_else(|| Section::by_number(&name).map(Topic::Section))
            .or_else(|| Duty::by_id(&name).map(Topic::Duty))
            .or_else(|| opcode_named(&name).map(Instruction::of).map(Topic::Instruction))
            .or_else(|| Section::by_number("6.2").filter(|_| RESERVED.contains(&&*name)).map(Topic::Section))
            .or_else(|| Departure::by_id(&name).map(Topic::Departure))
            .or_else(short_rule)
    }

    pub fn all() -> impl Iterator<Item = Topic> {
        (Rule::all().into_iter().map(Topic::Rule))
            .chain(Duty::ALL.iter().map(Topic::Duty))
            .chain(Section::all().map(Topic::Section))
            .chain(Opcode::ALL.iter().map(|&opcode| Topic::Instruction(Instruction::of(opcode))))
            .chain(Departure::all().map(Topic::Departure))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Topic::Rule(rule) => rule.id,
            Topic::Duty(duty) => duty.id,
            Topic::Section(section) => section.number,
            Topic::Instruction(instruction) => instruction.opcode.mnemonic(),
            Topic::Departure(departure) => departure.id,
        }
    }

    /// Every topic's name.
    pub fn names() -> Vec<&'static str> {
        Topic::all().map(|topic| topic.name()).collect()
    }

    /// The names that are most like a mistyped one, the likeliest first.
    pub fn suggestions(name: &str) -> Vec<&'static str> {
        let name: String = normalize(name).chars().take(100).collect();
        let likeness = |known: &str| {
            let similar = |known| strsim::normalized_damerau_levenshtein(&name, known);
            let title = Section::by_number(known).map(|section| section.title.to_lowercase());
            let is_part = name.len() > 2 && (known.contains(&name) || title.is_some_and(|title| title.contains(&name)));
            similar(known).max(similar(short_name(known))).max(if is_part { 0.7 } else { 0.0 })
        };
        let mut scored: Vec<_> = Topic::names().into_iter().map(|known| (likeness(known), known)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored
            .into_iter()
            .take_while(|&(likeness, _)| likeness >= 0.6)
            .take(SUGGESTIONS)
            .map(|(_, known)| known)
            .collect()
    }

    /// The place in the JVMS, on Oracle's site.
    pub fn url(&self) -> String {
        let anchor = match self {
            Topic::Rule(rule) => rule.section().to_owned(),
            Topic::Duty(duty) => duty.section().to_owned(),
            Topic::Section(section) => section.number.to_owned(),
            Topic::Instruction(instruction) => format!("6.5.{}", instruction.heading()),
            Topic::Departure(departure) => departure.rule.get_section().to_owned(),
        };
        format!("https://docs.oracle.com/javase/specs/jvms/se25/html/jvms-{}.html#jvms-{anchor}", &anchor[..1])
    }
}

fn normalize(name: &str) -> String {
    name.trim().trim_matches(['§', '[', ']', '`', '.']).to_lowercase()
}

/// By its mnemonic, its number, or the id under which a wrong result of it is reported, such as `6.5/irem`.
fn opcode_named(name: &str) -> Option<Opcode> {
    let by_number = || Opcode::ALL.iter().copied().find(|&opcode| format!("{:#04x}", opcode as u8) == name);
    Opcode::from_mnemonic(name.trim_prefix("6.5/")).or_else(by_number)
}

fn short_name(id: &str) -> &str {
    id.split_once('/').map_or(id, |(_, name)| name)
}

/// A range of class-file versions or of releases, in words.
pub fn describe_range(range: &RangeInclusive<u16>, least: u16) -> String {
    match (*range.start(), *range.end()) {
        (start, u16::MAX) if start <= least => "all".into(),
        (start, u16::MAX) => format!("{start} and later"),
        (start, end) if start == end => start.to_string(),
        (start, end) => format!("{} to {end}", start.max(least)),
    }
}
