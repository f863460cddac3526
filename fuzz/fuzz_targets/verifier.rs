//! Any bytes: `verify --links` ends with a verdict, and names errors exactly when the class is not valid.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| refjvm_fuzz::laws::verification_gives_a_verdict(&[bytes]));

refjvm_fuzz::use_class_mutator!();
