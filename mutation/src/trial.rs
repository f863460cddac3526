//! Running single tests, with a mutant on or with none.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::mutant::Mutant;
use crate::workspace::Suite;

pub struct Test<'s> {
    suite: &'s Suite,
    name: String,
    /// The CPU time that it takes with no mutant on. Wall-clock time would depend on the machine's load.
    pub seconds: f64,
    reached: BTreeSet<usize>,
    /// How often it has been run and how often it has failed, for the mutants of each file.
    record: BTreeMap<String, (u32, u32)>,
}

const START_UP_SECONDS: f64 = 0.02;
/// A test that waits this long has hung.
const WALL_CLOCK_LIMIT: &str = "600";

impl<'s> Test<'s> {
    pub fn all_of(suite: &'s Suite) -> Result<Vec<Test<'s>>> {
        let listed = Command::new(&suite.executable)
            .args(["--list", "--format", "terse"])
            .current_dir(&suite.folder)
            .output()?;
        let names = str::from_utf8(&listed.stdout)?.lines().filter_map(|line| line.strip_suffix(": test"));
        Ok(names
            .map(|name| Test {
                suite,
                name: name.into(),
                seconds: 0.0,
                reached: BTreeSet::new(),
                record: BTreeMap::new(),
            })
            .collect())
    }

    pub fn title(&self) -> String {
        format!("{}::{}", self.suite.name, self.name)
    }

    /// Finds how long it takes and which mutants it reaches. What is found is kept in `folder`, until the test is rebuilt.
    pub fn survey(&mut self, folder: &Path) -> Result<()> {
        let stem = self.title().replace('/', "-");
        let (reached, time) = (folder.join(format!("{stem}.reached")), folder.join(format!("{stem}.time")));
        let built = self.suite.executable.metadata()?.modified()?;
        if !time.metadata().and_then(|file| file.modified()).is_ok_and(|surveyed| surveyed > built) {
            fs::write(&reached, "")?;
            let mut timed = Command::new("time");
            timed.args(["-f", "%U %S", "-o"]).arg(&time).env("MUTANTS_REACHED", &reached);
            if !self.passes(timed).context("this needs GNU time")? {
                fs::remove_file(time)?;
                anyhow::bail!("{} fails with no mutant on", self.title());
            }
        }
        self.seconds = START_UP_SECONDS
            + fs::read_to_string(time)?.split_whitespace().map(str::parse::<f64>).sum::<Result<f64, _>>()?;
        self.reached = fs::read_to_string(reached)?.lines().map(str::parse).collect::<Result<_, _>>()?;
        Ok(())
    }

    pub fn reaches(&self, mutant: &Mutant) -> bool {
        self.reached.contains(&mutant.number)
    }

    /// Its suite and module. The tests of one tend to notice the same things.
    pub fn group(&self) -> String {
        self.title().rsplit_once("::").unwrap_or_default().0.into()
    }

    /// An estimate of the time that it takes for each mutant of `file` that it catches.
    pub fn cost_of_a_catch(&self, file: &str) -> f64 {
        let (runs, catches) = self.record.get(file).copied().unwrap_or_default();
        let (all_runs, all_catches) =
            self.record.values().fold((0, 0), |sums, (runs, catches)| (sums.0 + runs, sums.1 + catches));
        // Until it has a record, a test that reaches more is thought to notice more.
        let overall = (f64::from(all_catches) + 0.2 + self.reached.len() as f64 / 4000.0) / f64::from(all_runs + 2);
        self.seconds * f64::from(runs + 2) / (f64::from(catches) + 2.0 * overall)
    }

    /// Whether it fails with `mutant` on, or takes several times as long as it should.
    pub fn catches(&mut self, mutant: &Mutant) -> Result<bool> {
        let mut limited = Command::new("prlimit");
        limited.arg(format!("--cpu={}", (4.0 * self.seconds) as u64 + 2)).arg("--core=0");
        limited.args(["timeout", "--signal=KILL", WALL_CLOCK_LIMIT]).env("MUTANT", mutant.number.to_string());
        let caught = !self.passes(limited)?;
        let (runs, catches) = self.record.entry(mutant.file.clone()).or_default();
        (*runs, *catches) = (*runs + 1, *catches + u32::from(caught));
        Ok(caught)
    }

    fn passes(&self, mut wrapper: Command) -> Result<bool> {
        wrapper.arg(&self.suite.executable).args(["--exact", &self.name]).current_dir(&self.suite.folder);
        Ok(wrapper.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status()?.success())
    }
}
