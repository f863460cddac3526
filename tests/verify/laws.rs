//! Laws of chapters 4 and 7 that hold for any input, and for every class of a JDK.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use refjvm::conformance::test_jdks;
use refjvm::sources::{ClassPath, Jdk};
use refjvm::spec::ch4_class_file::ClassFile;
use refjvm::spec::ch7_opcodes::{Opcode, decode};
use refjvm::verify::{Options, Verdict, Verifier};

use crate::JDK;

#[test]
fn every_class_of_both_jdks_is_valid() {
    for release in [17, 25] {
        let jdk = Jdk::open(&test_jdks::home(release)).unwrap();
        let mut classes = ClassPath::new(Some(&jdk));
        classes.add_input("jrt:".as_ref()).unwrap();
        let mut count = 0;
        Verifier::new(&classes, Some(&jdk), Options::default()).check_all(&classes.entries(), |entry, report| {
            assert_eq!(report.verdict(), Verdict::Valid, "{}: {:?}", entry.location(), report.first());
            count += 1;
        });
        assert!(count > 20_000, "JDK {release} has only {count} classes");
    }
}

/// Called a version 49 class, the same code must pass type inference.
#[test]
fn inference_accepts_what_type_checking_does() {
    let mut files = Vec::new();
    for resource in JDK.image().classes().iter().filter(|class| class.module() == "java.base") {
        let bytes = resource.read().unwrap();
        let mut class = ClassFile::read(&bytes).unwrap();
        class.version.major = 49;
        files.push(class.write().unwrap());
    }
    let reports = Verifier::new(&ClassPath::new(Some(&JDK)), Some(&JDK), Options::default()).check_bytes(&files);
    // Many use constants, flags or invocations that version 49 lacks.
    let type_errors = reports
        .iter()
        .filter_map(|report| report.first())
        .filter(|finding| finding.rule.id.starts_with("4.10") || finding.rule.id.starts_with("4.9.2"));
    assert_eq!(type_errors.map(|finding| &finding.message).collect::<Vec<_>>(), Vec::<&String>::new());
    assert!(reports.iter().filter(|report| report.verdict() == Verdict::Valid).count() > 5000);
}

#[test]
fn the_opcode_table_is_consistent() {
    assert_eq!(Opcode::ALL.len(), 202);
    for (byte, &opcode) in (0..).zip(Opcode::ALL) {
        assert_eq!((Opcode::from_byte(byte), Opcode::from_mnemonic(opcode.mnemonic())), (Some(opcode), Some(opcode)));
    }
}

fn sample_class() -> Vec<u8> {
    JDK.image().class("java/util/Optional").unwrap().read().unwrap().into_owned()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_decodes_encodes_to_the_same_bytes(operands: [u8; 5], padding in 0..4usize) {
        for opcode in 0..=255 {
            let code = [&vec![0; padding][..], &[opcode], &operands].concat();
            if let Ok(instruction) = decode(&code, padding as u32) {
                prop_assert!(instruction.wide || instruction.opcode.fixed_length() == Some(instruction.length));
                let mut encoded = vec![0; padding];
                prop_assert!(instruction.encode(&mut encoded));
                prop_assert_eq!(&encoded, &code[..instruction.next_offset() as usize]);
            }
        }
    }

    #[test]
    fn a_damaged_class_gets_a_verdict_and_is_written_as_it_was_read(edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 20)) {
        let damage = |&(at, byte): &(prop::sample::Index, u8)| {
            let mut bytes = sample_class();
            *at.get_mut(&mut bytes) = byte;
            bytes
        };
        let files: Vec<_> = edits.iter().map(damage).collect();
        let options = Options { links: true, lint: true, ..Options::default() };
        let reports = Verifier::new(&ClassPath::new(Some(&JDK)), Some(&JDK), options).check_bytes(&files);
        for (bytes, report) in files.iter().zip(reports) {
            match ClassFile::read(bytes) {
                Ok(class) => prop_assert_eq!(&class.write().unwrap(), bytes),
                Err(_) => prop_assert_eq!(report.verdict(), Verdict::Invalid),
            }
        }
    }
}
