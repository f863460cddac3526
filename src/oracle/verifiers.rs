//! Judging a stand-alone verifier, which sees one class and says only yes or no.

use refjvm_conformance::Verdict;
use refjvm_conformance::duty::Duty;
use refjvm_conformance::verdict::{Breach, Cause, Severity};
use refjvm_spec::Rule;
use refjvm_spec::ch4_class_file::Version;
use refjvm_spec::ch4_class_file::format_checking::{MAJOR_VERSION, PREVIEW_ENABLED, PREVIEW_RELEASE};

use super::Oracle;
use super::run::OLDEST_MAJOR;
use crate::sources::ClassPath;
use crate::verify::{self, Options, Phase, Verifier};

pub fn judge(oracle: &Oracle, bytes: &[u8], accepted: bool) -> Verdict {
    let Some(jdk) = &oracle.jdk else {
        return Verdict::inconclusive("needs a JDK: a verifier's classes are found in one");
    };
    // A verifier may resolve references too, as an eager JVM does, and refuse a class for one that fails.
    let (classes, options) =
        (ClassPath::new(Some(jdk)), Options { like: oracle.like, lint: true, links: !accepted, ..Options::default() });
    let report = Verifier::new(&classes, Some(jdk), options).check_bytes(&[bytes]).remove(0);
    let is_recent =
        Version::of(bytes).is_some_and(|version| (OLDEST_MAJOR + 1..=Version::LATEST.major).contains(&version.major));
    let breach = |rule: &str, statement: &str, symptom: &str, severity, detail: &str| {
        let [expected, observed] =
            [!accepted, accepted].map(|accepts| format!("{} the class", if accepts { "accepts" } else { "refuses" }));
        let cause = Cause { rule: rule.into(), instruction: None, symptom: symptom.into(), departure: None };
        let (statement, detail) = (statement.into(), detail.into());
        Verdict::Forbidden(Box::new(Breach {
            cause,
            severity,
            statement,
            detail,
            line: None,
            expected: vec![expected],
            observed,
            ..Breach::default()
        }))
    };
    // A verifier need not derive the class (§5.3.5), and may be of a later release or have previews enabled.
    let is_later = Version::of(bytes).is_some_and(|version| version.major > Version::LATEST.major);
    let binds = |rule: &Rule| {
        let is_about_release =
            [PREVIEW_RELEASE, PREVIEW_ENABLED].contains(&rule) || (rule == MAJOR_VERSION && is_later);
        rule.id.starts_with("4.") && !is_about_release
    };
    let fault =
        report.findings.iter().find(|finding| finding.weight == verify::Verdict::Invalid && binds(finding.rule));
    match (fault, report.verdict()) {
        (Some(fault), _) if accepted => {
            let severity = if fault.phase == Phase::Format { Severity::Medium } else { Severity::High };
            breach(fault.rule.id, fault.rule.statement, "no error", severity, &fault.message)
        }
        // A verifier may check what binds only compilers, and need not know a later release's class files.
        (None, verify::Verdict::Valid) if !accepted && report.findings.is_empty() && !is_recent => {
            breach(Duty::TYPE_SAFE.id, Duty::TYPE_SAFE.summary, "refused", Severity::Medium, "")
        }
        // The class that is missing may or may not be needed, so neither answer is wrong.
        _ => Verdict::Permitted,
    }
}
