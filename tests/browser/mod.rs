//! Headless Chromium, which can reach no host.

use std::process::Command;

/// The page at `url` as HTML, once its scripts have run.
pub fn document(url: &str) -> String {
    let profile = tempfile::tempdir().unwrap();
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--disable-background-networking", "--allow-file-access-from-files"]);
    chromium.args(["--host-resolver-rules=MAP * ~NOTFOUND", "--virtual-time-budget=60000", "--dump-dom"]);
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    let output = chromium.arg(format!("--user-data-dir={}", profile.path().display())).arg(url).output();
    let output = output.expect("this test needs `chromium` on PATH, which scripts/test installs");
    assert!(!output.stdout.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}
