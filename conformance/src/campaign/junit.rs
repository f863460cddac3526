//! Results as JUnit XML: a suite a subject, with a test for each family or given case and for each finding.

use super::Results;
use crate::printable::markup;

pub(super) const FILE: &str = "junit.xml";

/// A finding fails, unless it is a known departure, which is skipped. So is a group with no conclusive verdict.
pub(super) fn xml(results: &Results) -> String {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"refjvm diff\">\n");
    for (subject, groups) in &results.tallies {
        let mut tests = Vec::new();
        for (group, tally) in groups.iter().filter(|(_, tally)| tally.forbidden < tally.cases) {
            let counts =
                format!("{} of {} permitted, {} inconclusive", tally.permitted, tally.cases, tally.inconclusive);
            tests.push(("permitted", group, if tally.permitted > 0 { "system-out" } else { "skipped" }, None, counts));
        }
        for finding in results.findings.iter().filter(|finding| finding.subject == *subject) {
            let element = if finding.breach.cause.departure.is_some() { "skipped" } else { "failure" };
            let text = format!("{}\n{} cases; see {}", finding.breach, finding.cases, finding.folder());
            tests.push(("findings", &finding.name, element, Some(finding.title()), text));
        }
        let count = |element| tests.iter().filter(|test| test.2 == element).count();
        let (name, all, failures, skipped) = (markup(subject), tests.len(), count("failure"), count("skipped"));
        xml += &format!(
            "  <testsuite name=\"{name}\" tests=\"{all}\" failures=\"{failures}\" errors=\"0\" skipped=\"{skipped}\">\n"
        );
        for (class, name, element, message, text) in tests {
            let message = message.map_or_default(|message| format!(" message=\"{}\"", markup(&message)));
            let body = format!("<{element}{message}>{}</{element}>", markup(&text));
            xml += &format!("    <testcase classname=\"{class}\" name=\"{}\">{body}</testcase>\n", markup(name));
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}
