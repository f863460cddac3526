//! A distinct breach by one subject, and its folder: `classes/`, `case.j`, `finding.json` and `README.md`.

use serde::{Deserialize, Serialize};

use crate::out_folder::{OutError, OutFolder};
use crate::printable::lines_safe;
use crate::shrink::Size;
use crate::verdict::{Breach, Cause};
use crate::{Case, Observation};

pub(super) const VERSION: u32 = 1;
const SHOWN_LINES: usize = 40;
const SHOWN_CASE_LINES: usize = 200;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub version: u32,
    /// Its folder under `findings/`.
    pub name: String,
    /// The subject's command.
    pub subject: String,
    /// What the subject prints for `-version`. A verifier has none.
    #[serde(default)]
    pub subject_version: Option<String>,
    #[serde(flatten)]
    pub breach: Breach,
    /// How many cases had this cause.
    pub cases: u64,
    /// The case that it was shrunk from.
    pub origin: String,
    /// The command that repeats it, from its folder.
    pub command: String,
    #[serde(flatten)]
    pub size: Size,
    pub shrink_seconds: f64,
}

impl Finding {
    pub(super) fn name_for(cause: &Cause, taken: &[Finding]) -> String {
        let symptom = cause.symptom.trim_start_matches("java.lang.");
        let words = [&*cause.rule, symptom]
            .into_iter()
            .flat_map(|part| part.split(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '_'));
        let stem: String = words.collect::<Vec<_>>().join("-").chars().take(120).collect();
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
        names.find(|name| taken.iter().all(|finding| finding.name != *name)).unwrap_or(stem.clone())
    }

    /// One line that says what is wrong.
    pub fn title(&self) -> String {
        let Cause { rule, instruction, symptom, .. } = &self.breach.cause;
        let at = instruction.as_ref().map_or_default(|mnemonic| format!(" at {mnemonic}"));
        format!("JVMS {rule}: {symptom}{at}")
    }

    pub fn folder(&self) -> String {
        format!("findings/{}", self.name)
    }

    /// `probe` is the case that singled out the faulty opcode, unless that is `case` itself.
    pub(super) fn write(
        &self,
        case: &Case,
        probe: Option<&Case>,
        observed: &Observation,
        out: &OutFolder,
    ) -> Result<(), OutError> {
        out.write_case(&self.folder(), case)?;
        if let Some(probe) = probe {
            out.write_case(&format!("{}/probe", self.folder()), probe)?;
        }
        out.write(&format!("{}/README.md", self.folder()), self.report(case, probe.is_some(), observed))?;
        self.write_json(out)
    }

    pub(super) fn write_json(&self, out: &OutFolder) -> Result<(), OutError> {
        out.write_json(&format!("{}/finding.json", self.folder()), self)
    }

    fn report(&self, case: &Case, has_probe: bool, observed: &Observation) -> String {
        let Breach { cause, severity, statement, detail, line, expected, observed: seen, dependencies, .. } =
            &self.breach;
        let section = cause.rule.split('/').next().unwrap_or_default();
        let chapter = section.split('.').next().unwrap_or_default();
        let link = format!("https://docs.oracle.com/javase/specs/jvms/se25/html/jvms-{chapter}.html#jvms-{section}");
        let at = line.map_or("The result".to_owned(), |line| format!("Line {line} of the output"));
        let mut parts = vec![
            format!("# {}", self.title()),
            format!(
                "Severity: {severity}. The rule is in [§{section}]({link}) of the JVMS, Java SE 25 edition. In short:"
            ),
            block(statement, SHOWN_LINES),
        ];
        parts.extend(cause.departure.iter().map(|id| format!("HotSpot is known to do this: `{id}`.")));
        parts.extend(["## To reproduce".into(), "In this folder, run:".into(), block(&self.command, SHOWN_LINES)]);
        if let Some(version) = &self.subject_version {
            parts.extend(["The JVM's version:".into(), block(version, SHOWN_LINES)]);
        }
        let one_of = if expected.len() > 1 { " one of" } else { "" };
        parts.extend([
            "## Expected".into(),
            format!("{at} must be{one_of}:"),
            block(&expected.join("\n"), SHOWN_LINES),
        ]);
        if !detail.is_empty() {
            parts.extend(["The reason:".into(), block(detail, SHOWN_LINES)]);
        }
        if has_probe {
            parts.push("`probe/` holds that probe. Run it there with `-cp classes Main`.".into());
        }
        if !dependencies.is_empty() {
            parts.extend(["It depends on these instructions:".into(), block(&dependencies.join("\n"), SHOWN_LINES)]);
        }
        parts.extend(["## Actual".into(), block(seen, SHOWN_LINES), format!("The process {}.", observed.ending)]);
        for (stream, text) in [("output", &*String::from_utf8_lossy(&observed.stdout)), ("error", &observed.stderr)] {
            if !text.is_empty() {
                parts.extend([format!("Standard {stream}:"), block(text, SHOWN_LINES)]);
            }
        }
        parts.extend([
            "## The case".into(),
            "`classes/` holds the class files, and `case.j` holds them as text:".into(),
        ]);
        parts.push(block(&case.to_text(), SHOWN_CASE_LINES));
        parts.join("\n\n") + "\n"
    }
}

/// An indented code block, which no text can break out of.
fn block(text: &str, most_lines: usize) -> String {
    let text = lines_safe(text);
    let mut lines: Vec<_> = text.lines().take(most_lines).map(|line| format!("    {line:.400}")).collect();
    lines.extend(text.lines().nth(most_lines).map(|_| "    ...".to_owned()));
    lines.join("\n")
}
