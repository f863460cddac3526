//! A pattern to copy: the verifier of the crate `ristretto_classfile` against the oracle, with coverage of both.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let accepted = ristretto_classfile::ClassFile::from_bytes(bytes).is_ok_and(|class| class.verify().is_ok());
    refjvm_fuzz::outside::judge_verifier(bytes, accepted);
});

refjvm_fuzz::use_class_mutator!();
