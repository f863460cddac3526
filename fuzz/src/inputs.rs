//! Cases from a fuzzer's bytes. An input is either class files in a row, or the choices of a generator.

use arbitrary::Unstructured;
use refjvm::conformance::Case;
use refjvm::conformance::generate::Family;
use refjvm::conformance::generate::mutants::Corpus;
use refjvm::spec::ch4_class_file::{ClassFile, modified_utf8};
use refjvm_proofs::{WORLD, programs};

/// The name and bytes of each class file that `input` starts with.
pub fn class_files(mut input: &[u8]) -> impl Iterator<Item = (String, &[u8])> {
    std::iter::from_fn(move || {
        let start = input;
        let class = ClassFile::read_prefix(&mut input).ok()?;
        Some((modified_utf8::to_str(class.name().unwrap_or_default()).into(), &start[..start.len() - input.len()]))
    })
}

/// A case of one of the families that `refjvm gen` draws on. It ends, and uses nothing of the host.
pub fn of_a_family(input: &[u8]) -> Case {
    let u = &mut Unstructured::new(input);
    u.choose(&Family::ALL).unwrap_or(&Family::Format).generate(u, &Corpus::default())
}

/// Any case, which may loop for ever or do anything: run it only in isolation. None for a damaged class file.
pub fn any_case(input: &[u8]) -> Option<Case> {
    Some(match input {
        [0xca, 0xfe, ..] => {
            let classes = class_files(input).map(|(name, bytes)| (name, bytes.to_vec())).collect();
            Some(Case { classes, ..Case::default() }).filter(|case| !case.classes.is_empty())?
        }
        [..0x80, rest @ ..] => of_a_family(rest),
        _ => WORLD.case(programs::draw(&mut Unstructured::new(input), true)),
    })
}
