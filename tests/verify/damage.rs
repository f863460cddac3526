//! No damage makes the verifier panic, even where no format check stands before it and every rule is waived.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use refjvm::spec::ch4_class_file::verification::{WORK_LIMIT, infer_frames, survey};
use refjvm::spec::ch4_class_file::{ClassFile, Failure, Supported, parse, verify};

use crate::flat::Flat;
use crate::rules::cases_with_code;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::with_cases(500) })]

    #[test]
    fn a_survey_starts_with_the_failure_that_verification_stops_at(edits: [(Index, u8, bool); 2], major in 49..=51u8) {
        for bytes in cases_with_code() {
            let mut bytes = bytes.to_vec();
            bytes[7] = major;
            // The code is near the end, and small numbers are likelier than most to be in range.
            let tail = bytes.len() - 48;
            for (at, byte, is_small) in edits {
                *at.get_mut(&mut bytes[tail..]) = if is_small { byte % 8 } else { byte };
            }
            let Ok(class) = ClassFile::read(&bytes) else { continue };
            for enforces in [true, false] {
                let world = &mut Flat { enforces, work_limit: WORK_LIMIT };
                prop_assert!(parse(&bytes, Supported::default(), world).is_ok() || enforces);
                let stopped_at = verify(&class, world).err();
let stopped_at = match stopped_at {
    Some(Failure::Load(())) => continue,
    Some(Failure::Invalid(violation)) => Some(*violation),
    None => None,
};
                let first = survey(&class, world).violations.into_iter().next();
                prop_assert_eq!(stopped_at.map(|found| found.offset), first.map(|found| found.offset));
                infer_frames(&class, 0, world);
            }
        }
    }
}
