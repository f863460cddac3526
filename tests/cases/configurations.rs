//! No conforming configuration of HotSpot gets a forbidden verdict on a recorded case.
//!
//! Each case runs in one configuration. With `MATRIX=all`, it runs in all of them.

use std::sync::OnceLock;
use std::time::Duration;

use libtest_mimic::Failed;
use refjvm::conformance::subject::{Examiner, Route, Subject};
use refjvm::conformance::{Case, Verdict, test_jdks};
use refjvm::oracle::{Limits, Oracle};

/// Each with a name, and a command in which `java` stands for the launcher.
pub const CONFIGURATIONS: [(&str, &str); 13] = [
    ("turkish", "java -Duser.language=tr -Duser.country=TR"),
    ("arabic", "env LC_ALL=C.UTF-8 java -Duser.language=ar -Duser.country=EG"),
    ("time-zone", "env TZ=Asia/Kathmandu java"),
    ("ascii", "env LC_ALL=C java"),
    ("latin-1", "java -Dfile.encoding=ISO-8859-1 -Dstdout.encoding=ISO-8859-1"),
    ("assertions", "java -ea -esa"),
    ("small-stack", "java -Xss200k"),
    ("small-heap", "java -Xmx12m"),
    ("parallel-gc", "java -XX:+UseParallelGC"),
    ("g1", "java -XX:+UseG1GC"),
    ("zgc", "java -XX:+UseZGC"),
    ("shenandoah", "java -XX:+UseShenandoahGC"),
    ("xcomp", "java -XX:+UseSerialGC -Xcomp"),
];

/// Returns the indexes of the configurations that the case at `case_index` runs in on the JDK of `release`.
pub fn list_configurations(release: u16, case_index: usize) -> Vec<usize> {
    match std::env::var("MATRIX") {
        Ok(value) if value == "all" => (0..CONFIGURATIONS.len()).collect(),
        _ if case_index.is_multiple_of(2) == (release == 17) => vec![case_index % CONFIGURATIONS.len()],
        _ => Vec::new(),
    }
}

pub fn check_verdict(release: u16, configuration: usize, case: &Case) -> Result<(), Failed> {
    static SUBJECTS: [[OnceLock<Subject>; CONFIGURATIONS.len()]; 2] = [const { [const { OnceLock::new() }; _] }; _];
    let timeout = Duration::from_secs(300);
    let subject = SUBJECTS[usize::from(release == 17)][configuration].get_or_init(|| {
        let java = shlex::try_quote(test_jdks::java(release).to_str().unwrap()).unwrap().into_owned();
        Subject::jvm(CONFIGURATIONS[configuration].1.replace("java", &java).parse().unwrap(), timeout, false).unwrap()
    });
    let oracle = Oracle { uses_subject_jdk: true, limits: Limits { timeout, ..Limits::DEFAULT }, ..Oracle::default() };
    match Examiner::new(subject, &oracle).examine(case, Route::OwnLaunch)?.verdict {
        Verdict::Forbidden(breach) if breach.cause.departure.is_none() => Err(format!("forbidden{breach}").into()),
        Verdict::Inconclusive { reason } if reason.starts_with("needs a JDK") => Err(reason.into()),
        _ => Ok(()),
    }
}
