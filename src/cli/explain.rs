//! `refjvm explain`.

use std::io::Write;

use refjvm::explain::cases::Cases;
use refjvm::explain::{Answer, Topic};
use serde_json::{Map, json};

use super::{Common, Outcome, Status, output};

/// Say what a rule, a JVMS section, an instruction or one of HotSpot's departures is
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  refjvm explain 4.10.1.9/operand-type\n  refjvm explain 5.4.3.3\n  \
    refjvm explain invokespecial\n  refjvm explain array-clone")]
pub struct Args {
    /// A rule's id, a section's number, a mnemonic or a departure's id
    #[arg(required_unless_present = "list")]
    name: Option<String>,
    /// Print every name that can be explained
    #[arg(long, conflicts_with = "name")]
    list: bool,
}

pub fn main(args: Args, common: &Common) -> Outcome {
    let mut out = output::stdout();
    let Some(name) = args.name else {
        for name in Topic::names() {
            if common.json { out.json(&json!({ "name": name }))? } else { writeln!(out, "{name}")? }
        }
        out.flush()?;
        return Ok(Status::Fine);
    };
    let topic = Topic::find(&name).ok_or_else(|| {
        let advice = match Topic::suggestions(&name).join(", ") {
            none if none.is_empty() => "`refjvm explain --list` prints every name".into(),
            some => format!("did you mean: {some}"),
        };
        anyhow::anyhow!("`{name}` is not a rule, a section, an instruction or a departure\n{advice}")
    })?;
    let jdk = if matches!(topic, Topic::Rule(_)) { common.find_jdk()? } else { None };
    let Answer { kind, name, summary, facts, url } = topic.answer(&Cases::new(jdk.as_ref()));
    let facts = facts.into_iter().map(|fact| (fact.label, fact.lines)).chain([("jvms", vec![url])]);
    if common.json {
        let heading = [("kind", json!(kind)), ("name", json!(name)), ("summary", json!(summary))];
        let all = heading.into_iter().chain(facts.map(|(label, values)| (label, json!(values))));
        out.json(&all.map(|(label, value)| (label.replace(' ', "_"), value)).collect::<Map<_, _>>())?;
    } else {
        writeln!(out, "{kind} {name}\n{summary}\n")?;
        for (label, values) in facts {
            for (value, label) in values.iter().zip([label].into_iter().chain(std::iter::repeat(""))) {
                writeln!(out, "  {label:<12}{value}")?;
            }
        }
    }
    out.flush()?;
    Ok(Status::Fine)
}
