//! What the fuzz targets share, and what a target of your own can use: a mutator of class files, and the oracle as a
//! judge of another verifier or JVM.

pub mod inputs;
pub mod laws;
pub mod outside;

use std::sync::LazyLock;

use arbitrary::Unstructured;
use refjvm::conformance::generate::entropy;
use refjvm::conformance::mutants::mutate;
use refjvm::sources::Jdk;

static JDK: LazyLock<Jdk> = LazyLock::new(|| Jdk::find(None).unwrap().expect("set JAVA_HOME to a JDK"));

/// A mutator for `libfuzzer_sys::fuzz_mutator!`. If the input is one class file, or several in a row, half of its
/// edits keep their structure whole.
pub fn mutate_class(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    match seed.is_multiple_of(2).then(|| with_one_edit(&data[..size], seed)).flatten() {
        Some(edited) if edited.len() <= max_size => {
            data[..edited.len()].copy_from_slice(&edited);
            edited.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn with_one_edit(input: &[u8], seed: u32) -> Option<Vec<u8>> {
    let mut classes: Vec<&[u8]> = inputs::class_files(input).map(|(_, bytes)| bytes).collect();
    let entropy = entropy(seed.into(), 0);
    let u = &mut Unstructured::new(&entropy);
    let chosen = u.choose_index(classes.len()).ok()?;
    let mutant = mutate(u, classes[chosen])?;
    classes[chosen] = &mutant.bytes;
    Some(classes.concat())
}

/// Makes [`mutate_class`] the mutator of the target.
#[macro_export]
macro_rules! use_class_mutator {
    () => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
            $crate::mutate_class(data, size, max_size, seed)
        });
    };
}
