//! Generators of cases. Each is one function from arbitrary bytes to a model, whose `Display` is the case's text, so
//! property tests, fuzzers and campaigns share it. Every generated program ends.

pub mod catalog;
pub mod code;
mod dice;
mod driver;
pub mod dynamic;
pub mod format;
pub mod linking;
mod listing;
pub mod loaders;
pub mod mutants;
pub mod steering;
pub mod verifier;

use std::str::FromStr;

use arbitrary::{Arbitrary, Unstructured};

use self::dice::Dice;
use self::mutants::Corpus;
use crate::Case;

/// More than any generator reads.
pub const ENTROPY_BYTES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    Format,
    Verifier,
    Linking,
    Loaders,
    Execution,
    Dynamic,
    Mutants,
}

impl Family {
    pub const ALL: [Family; 7] = [
        Family::Format,
        Family::Verifier,
        Family::Linking,
        Family::Loaders,
        Family::Execution,
        Family::Dynamic,
        Family::Mutants,
    ];

    pub fn name(self) -> &'static str {
        ["format", "verifier", "linking", "loaders", "execution", "dynamic", "mutants"][self as usize]
    }

    /// Whether its cases test one class that needs no other.
    pub fn suits_verifiers(self) -> bool {
        matches!(self, Family::Format | Family::Verifier | Family::Mutants)
    }

    pub fn generate(self, u: &mut Unstructured, corpus: &Corpus) -> Case {
        case_of(&match self {
            Family::Format => draw::<format::Specimen>(u).to_string(),
            Family::Verifier => verifier::draw(u).to_string(),
            Family::Linking => return draw::<linking::Hierarchy>(u).into_case(),
            Family::Loaders => draw::<loaders::Graph>(u).to_string(),
            Family::Execution => code::Program::to_run(u).to_string(),
            Family::Dynamic if u.one_in(2) => return draw::<linking::Hierarchy>(u).through_handles().into_case(),
            Family::Dynamic => draw::<dynamic::Bootstraps>(u).to_string(),
            Family::Mutants => return mutants::draw(u, corpus),
        })
    }
}

/// A model from any bytes: none of them refuses an input.
pub fn draw<'a, Model: Arbitrary<'a>>(u: &mut Unstructured<'a>) -> Model {
    Model::arbitrary(u).expect("every input gives a model")
}

/// The case that a model describes.
pub fn case_of(model: &impl std::fmt::Display) -> Case {
    Case::from_text(model.to_string()).unwrap_or_else(|error| panic!("a generator's text assembles: {error}\n{model}"))
}

impl FromStr for Family {
    type Err = String;

    fn from_str(name: &str) -> Result<Family, String> {
        let known = || format!("the families are {}", Family::ALL.map(Family::name).join(", "));
        Family::ALL.into_iter().find(|family| family.name() == name).ok_or_else(known)
    }
}

/// An endless, numbered series of cases. The same seed and number always give the same bytes.
#[derive(Clone, Debug)]
pub struct Source {
    /// Not empty.
    pub families: Vec<Family>,
    pub seed: u64,
    /// The class files that `mutants` changes. With none, it changes generated ones.
    pub corpus: Corpus,
}

impl Source {
    pub fn case(&self, index: u64) -> (Family, Case) {
        let bytes = entropy(self.seed, index);
        // The last bytes choose, so that any shard of the series draws on every family.
        let choice = usize::from(u16::from_le_bytes([bytes[ENTROPY_BYTES - 1], bytes[ENTROPY_BYTES - 2]]));
        let family = self.families[choice % self.families.len()];
        (family, family.generate(&mut Unstructured::new(&bytes), &self.corpus))
    }

    pub fn name(&self, family: Family, index: u64) -> String {
        format!("{}-{}-{index}", family.name(), self.seed)
    }
}

/// The bytes from which case `index` of a seed is drawn.
pub fn entropy(seed: u64, index: u64) -> Vec<u8> {
    let mut bytes = vec![0; ENTROPY_BYTES];
    let key = fastrand::Rng::with_seed(seed).u64(..) ^ index;
    fastrand::Rng::with_seed(fastrand::Rng::with_seed(key).u64(..)).fill(&mut bytes);
    bytes
}
