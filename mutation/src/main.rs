//! Mutation testing of spec/. cargo-mutants lists the mutants; it would also rebuild the workspace for each, which
//! takes hours. This builds them all at once, each behind a switch, and runs only the tests that reach the switch.

mod mutant;
mod trial;
mod weave;
mod workspace;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use clap::Parser;

use self::mutant::Mutant;
use self::trial::Test;
use self::workspace::Workspace;

/// Prints the fate of each of a random sample of cargo-mutants' mutants of spec/, and fails if 5% are alive
#[derive(Parser)]
struct Args {
    /// How many mutants that compile to test
    #[arg(long, default_value_t = 300)]
    sample: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The CPU seconds of tests after which a mutant counts as alive
    #[arg(long, default_value_t = 30.0)]
    patience: f64,
    /// Sample only the mutants whose names hold one of these
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// Leave out the tests whose names hold one of these
    #[arg(long, value_name = "TEXT", default_values = ["hotspot-", "hotspot::", "pages::"])]
    skip: Vec<String>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let original = &here.join("..").canonicalize()?;
    let workspace = Workspace { original, copy: &original.join("target/mutation") };
    workspace.refresh()?;
    let listed = Mutant::all(original)?;
    let listed_count = listed.len();
    let mut mutants = workspace.weave(listed)?;
    eprintln!("{} of {listed_count} mutants compile together", mutants.len());

    let (suites, surveys) = (workspace.build()?, workspace.copy.join("target/surveys"));
    fs::create_dir_all(&surveys)?;
    let mut tests: Vec<Test> =
        suites.iter().map(Test::all_of).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    tests.retain(|test| !args.skip.iter().any(|text| test.title().contains(text)));
    tests.iter_mut().try_for_each(|test| test.survey(&surveys))?;
    eprintln!("{} tests take {:.0} s of CPU", tests.len(), tests.iter().map(|test| test.seconds).sum::<f64>());

    mutants.retain(|mutant| args.only.is_empty() || args.only.iter().any(|text| mutant.name.contains(text)));
    fastrand::Rng::with_seed(args.seed).shuffle(&mut mutants);
    mutants.truncate(args.sample);
    let equivalents = mutant::equivalents(&here.join("equivalent.txt"))?;
    let (mut alive, mut equivalent) = (0, 0);
    for mutant in &mutants {
        let key = mutant.key(&fs::read_to_string(original.join(&mutant.file))?);
        if let Some(reason) = equivalents.get(&key) {
            println!("equivalent\t{}\t{reason}", mutant.name);
            equivalent += 1;
        } else if let Some(test) = first_to_catch(&mut tests, mutant, args.patience)? {
            println!("caught\t{}\t{test}", mutant.name);
        } else {
            println!("alive\t{}\t{key}", mutant.name);
            alive += 1;
        }
    }
    let counted = mutants.len() - equivalent;
    eprintln!("{alive} of {counted} are alive, and {equivalent} more are equivalent");
    ensure!(alive * 20 < counted, "5% or more are alive");
    Ok(())
}

/// Tries the most promising test first. Each that passes makes the rest of its group less promising.
fn first_to_catch(tests: &mut [Test], mutant: &Mutant, mut patience: f64) -> Result<Option<String>> {
    let reaching = tests.iter_mut().filter(|test| test.reaches(mutant));
    let mut queue: Vec<_> = reaching.map(|test| (test.cost_of_a_catch(&mutant.file), test.group(), test)).collect();
    let mut passes: BTreeMap<_, f64> = BTreeMap::new();
    loop {
        queue.retain(|(.., test)| test.seconds <= patience);
        let weight = |group: &String| 1.0 + passes.get(group).unwrap_or(&0.0);
        queue.sort_by(|one, other| (other.0 * weight(&other.1)).total_cmp(&(one.0 * weight(&one.1))));
        let Some((_, group, test)) = queue.pop() else { return Ok(None) };
        if test.catches(mutant)? {
            return Ok(Some(test.title()));
        }
        patience -= test.seconds;
        *passes.entry(group).or_default() += 1.0;
    }
}
