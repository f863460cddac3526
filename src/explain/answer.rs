//! What is said about a topic. `explain` prints it, and the book lays it out.

use std::ops::RangeInclusive;

use refjvm_spec::ch4_class_file::Version;
use refjvm_spec::{Binds, Rule};
use serde::Serialize;

use super::cases::{Cases, Example, Language};
use super::{Duty, Instruction, Section, Topic, describe_range};
use crate::departures::{Departure, Effect};

#[derive(Clone, Debug, Serialize)]
pub struct Answer {
    pub kind: &'static str,
    pub name: &'static str,
    pub summary: String,
    pub facts: Vec<Fact>,
    /// The place in the JVMS.
    pub url: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fact {
    pub label: &'static str,
    pub form: Form,
    pub lines: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// Words, in which the name of another topic is between backticks.
    Text,
    /// Each line starts with the name of another topic.
    Topics,
    Code,
}

impl Topic {
    pub fn answer(&self, cases: &Cases) -> Answer {
        let (kind, summary, facts) = match self {
            Topic::Rule(rule) => ("rule", rule.statement, rule_facts(rule, cases)),
            Topic::Duty(duty) => ("duty", duty.summary, duty_facts(duty, cases)),
            Topic::Section(section) => ("section", section.title, section_facts(*section)),
            Topic::Instruction(instruction) => ("instruction", &*instruction.summary, instruction_facts(instruction)),
            Topic::Departure(departure) => ("departure", departure.summary, departure_facts(departure, cases)),
        };
        Answer { kind, name: self.name(), summary: summary.into(), facts, url: self.url() }
    }
}

fn text(label: &'static str, lines: impl IntoIterator<Item = impl ToString>) -> Fact {
    Fact { label, form: Form::Text, lines: lines.into_iter().map(|line| line.to_string()).collect() }
}

fn topics(label: &'static str, lines: impl IntoIterator<Item = String>) -> Fact {
    Fact { form: Form::Topics, ..text(label, lines) }
}

fn code(label: &'static str, example: Option<Example>) -> Fact {
    let lines = example.iter().flat_map(|example| {
        let usage = match (&example.file, example.language) {
            (Some(file), _) => Some(format!("; conformance/{file}")),
            (None, Language::Assembly) => Some("; refjvm run Main.j".into()),
            (None, Language::Java) => Some("// javac Main.java && refjvm run Main".into()),
            (None, Language::Shell | Language::Prose) => None,
        };
        usage.into_iter().chain(example.text.lines().map(String::from))
    });
    Fact { form: Form::Code, ..text(label, lines) }
}

fn rule_line(rule: &Rule) -> String {
    format!("{}: {}", rule.id, rule.statement)
}

fn section_line(section: Section) -> String {
    format!("{} {}", section.number, section.title)
}

fn versions(range: &RangeInclusive<u16>) -> Fact {
    text("versions", [describe_range(range, Version::OLDEST_MAJOR)])
}

/// The declaration's place in the repository. In a build from packages, `file!` starts with the package's folder.
fn source(rule: &Rule) -> String {
    let (file, line) = rule.declared_at;
    match file.rsplit_once("src/") {
        Some((_, inside)) if inside.starts_with("ch") => format!("spec/src/{inside}:{line}"),
        Some((_, inside)) => format!("src/{inside}:{line}"),
        None => format!("{file}:{line}"),
    }
}

fn rule_facts(rule: &'static Rule, cases: &Cases) -> Vec<Fact> {
    let optional = rule
        .optional_in
        .as_ref()
        .map(|versions| format!("a JVM may check it or not in class files of version {}", describe_range(versions, 0)));
    let binds = match rule.binds {
        Binds::Jvm if optional.is_some() => "every JVM must check it, with this exception:",
        Binds::Jvm => "every JVM must check it",
        Binds::Either => "a JVM may check it or not",
        Binds::Compiler => "compilers only: a JVM ignores it",
        Binds::Nobody => "nobody: the JVMS lacks it, but some JVM checks it",
    };
    let [breaking, keeping] = cases.of(rule.id);
    let departures = Departure::all().filter(|departure| departure.rule == rule);
    vec![
        text("errors", rule.errors),
        text("binds", [binds].into_iter().chain(optional.as_deref())),
        versions(&rule.versions),
        topics("departures", departures.map(|departure| format!("{}: {}", departure.id, departure.summary))),
        text("source", [source(rule)]),
        topics("section", Section::by_number(rule.section()).map(section_line)),
        code("broken by", breaking),
        code("kept by", keeping),
    ]
}

fn duty_facts(duty: &Duty, cases: &Cases) -> Vec<Fact> {
    let [breaking, keeping] = cases.of(duty.id);
    vec![
        text("binds", ["every JVM; no class file can break it"]),
        topics("section", Section::by_number(duty.section()).map(section_line)),
        code("broken by", breaking),
        code("kept by", keeping),
    ]
}

fn section_facts(section: Section) -> Vec<Fact> {
    vec![
        topics("rules", section.rules().into_iter().map(rule_line)),
        topics("duties", section.duties().map(|duty| format!("{}: {}", duty.id, duty.summary))),
        text("no rules", section.why_no_rules()),
        topics("parts", section.parts().map(section_line)),
    ]
}

fn instruction_facts(instruction: &Instruction) -> Vec<Fact> {
    vec![
        text("opcode", [format!("{0} ({0:#04x})", instruction.opcode as u8)]),
        text("operands", [instruction.operands]),
        text("stack", [&instruction.stack]),
        topics("rules", instruction.rules.iter().copied().map(rule_line)),
    ]
}

fn departure_facts(departure: &'static Departure, cases: &Cases) -> Vec<Fact> {
    let effect = match departure.effect {
        Effect::Waives => "HotSpot overlooks a breach of the rule, and so does --like",
        Effect::Accepts => "HotSpot skips a check that no JVM need make, and so does --like",
        Effect::Enforces => "HotSpot checks a rule that no JVM need check, and so does --like",
        Effect::Reorders => "HotSpot checks in another order, and --like permits its error",
        Effect::WrongResult => "HotSpot gives a wrong result, which diff recognizes and --like does not imitate",
    };
    vec![
        topics("rule", [format!("{}: {}", departure.rule.get_id(), departure.rule.get_statement())]),
        text("effect", [effect]),
        text(
            "releases",
            [describe_range(&departure.releases, 0) + if departure.is_of_zero() { ", Zero only" } else { "" }],
        ),
        versions(&departure.versions),
        text("case", [format!("conformance/{}", departure.case)]),
        code("shown by", cases.showing(departure)),
    ]
}
