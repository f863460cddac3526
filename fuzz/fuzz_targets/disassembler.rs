//! Any bytes: `dis` then `asm` gives them back.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| refjvm::conformance::laws::bytes_survive_text(bytes));

refjvm_fuzz::use_class_mutator!();
