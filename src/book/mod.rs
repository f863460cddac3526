//! The rules as a static site, which works offline.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;
use refjvm_conformance::out_folder::{OutError, OutFolder};
use refjvm_conformance::page;
use refjvm_spec::Rule;
use refjvm_spec::ch7_opcodes::Opcode;
use serde_json::{Value, json};

use crate::explain::cases::Cases;
use crate::explain::{Answer, Instruction, Section, Topic};
use crate::sources::Jdk;

/// Chapter 3 is advice to compilers, and requires nothing.
const CHAPTERS: [&str; 5] = ["2", "4", "5", "6", "7"];

const LAYOUT: [(&str, &str); 2] =
    [("base.html", include_str!("base.html")), ("parts.html", include_str!("parts.html"))];
const FILES: [(&str, &str); 2] = [("book.css", include_str!("book.css")), ("search.js", include_str!("search.js"))];

/// What a book holds.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Contents {
    pub sections: usize,
    pub rules: usize,
    /// The rules that were seen both to fail and to hold as their cases ran.
    pub covered: usize,
}

struct Book {
    answers: BTreeMap<&'static str, Answer>,
    /// Whether each rule was seen to fail and to hold, unless its cases are not run.
    coverage: BTreeMap<&'static str, Option<[bool; 2]>>,
    /// Where each topic is.
    links: BTreeMap<&'static str, String>,
}

/// Runs the cases of every rule and writes the site, whose first page is `index.html`. Some cases need `jdk`.
pub fn write(folder: &Path, jdk: Option<&Jdk>) -> Result<Contents, OutError> {
    let out = OutFolder::open(folder)?;
    FILES.iter().try_for_each(|(name, text)| out.write(name, text))?;
    out.write("page.css", page::STYLE)?;

    let (cases, rules) = (Cases::new(jdk), Rule::all());
    let topics: Vec<_> = Topic::all().filter_map(|topic| Some((page_of(&topic)?, topic))).collect();
    let book = Book {
        answers: topics.par_iter().map(|(_, topic)| (topic.name(), topic.answer(&cases))).collect(),
        coverage: rules.par_iter().with_max_len(1).map(|rule| (rule.id, cases.coverage(rule))).collect(),
        links: topics.iter().map(|(page, topic)| (topic.name(), format!("{page}#{}", topic.name()))).collect(),
    };
    let chapters: Vec<_> = CHAPTERS.iter().map(|number| book.chapter(number)).collect();
    let contents = Contents {
        sections: book.answers.values().filter(|answer| answer.kind == "section").count(),
        rules: rules.len(),
        covered: book.covered(&rules),
    };
    let shared = json!({
        "version": env!("CARGO_PKG_VERSION"), "jdk": jdk.map(Jdk::version), "contents": contents,
        "chapters": chapters, "links": book.links, "coverage": book.coverage,
    });
    let write = |file: &str, template: &str, own: Value| {
        let templates = [("page.html", template), LAYOUT[0], LAYOUT[1]];
        out.write(file, page::render(&templates, &json!({ "book": shared, "page": own })))
    };
    for number in CHAPTERS {
        let sections: Vec<_> = sections_of(number).map(|section| book.section(section)).collect();
        write(&format!("chapter-{number}.html"), include_str!("chapter.html"), sections.into())?;
    }
    let departures = topics.iter().filter(|(_, topic)| matches!(topic, Topic::Departure(_)));
    let departures: Vec<_> = departures.map(|(_, topic)| &book.answers[topic.name()]).collect();
    write("departures.html", include_str!("departures.html"), json!(departures))?;
    write("coverage.html", include_str!("coverage.html"), rules.iter().map(|rule| rule.id).collect())?;
    let entries: Value = topics.iter().map(|(_, topic)| book.search_entry(topic)).collect();
    out.write("topics.js", format!("const TOPICS = {entries};\n"))?;
    write("index.html", include_str!("index.html"), Value::Null)?;
    Ok(contents)
}

fn page_of(topic: &Topic) -> Option<String> {
    let chapter = match topic {
        Topic::Departure(_) => return Some("departures.html".into()),
        Topic::Instruction(_) => "6",
        _ => &topic.name()[..1],
    };
    CHAPTERS.contains(&chapter).then(|| format!("chapter-{chapter}.html"))
}

fn sections_of(chapter: &str) -> impl Iterator<Item = Section> {
    Section::all().filter(move |section| section.number.starts_with(chapter))
}

impl Book {
    fn covered(&self, rules: &[&Rule]) -> usize {
        rules.iter().filter(|rule| self.coverage[rule.id] == Some([true, true])).count()
    }

    fn chapter(&self, number: &str) -> Value {
        let rules: Vec<_> = sections_of(number).flat_map(Section::rules).collect();
        json!({
            "number": number, "title": self.answers[number].summary, "sections": sections_of(number).count() - 1,
            "rules": rules.len(), "covered": self.covered(&rules),
        })
    }

    fn section(&self, section: Section) -> Value {
        let opcodes = |of_section| Opcode::ALL.iter().filter(move |_| section.number == of_section);
        let names = (section.rules().into_iter().map(|rule| rule.id))
            .chain(section.duties().map(|duty| duty.id))
            .chain(opcodes("6.5").map(|opcode| opcode.mnemonic()));
        let table = opcodes("7").map(|&opcode| {
            let (number, instruction) = (opcode as u8, Instruction::of(opcode));
            json!([number, format!("{number:#04x}"), opcode.mnemonic(), instruction.stack, instruction.summary])
        });
        json!({
            "number": section.number, "title": section.title, "url": self.answers[section.number].url,
            "depth": section.number.matches('.').count(), "reason": section.why_no_rules(),
            "answers": names.map(|name| &self.answers[name]).collect::<Vec<_>>(), "opcodes": table.collect::<Value>(),
        })
    }

    fn search_entry(&self, topic: &Topic) -> Value {
        let Answer { kind, name, summary, facts, .. } = &self.answers[topic.name()];
        let keywords = facts.iter().filter(|fact| ["errors", "opcode"].contains(&fact.label));
        let keywords: Vec<_> = keywords.map(|fact| fact.lines.join(" ")).collect();
        json!({ "kind": kind, "name": name, "summary": summary, "keywords": keywords.join(" "), "link": self.links[name] })
    }
}
