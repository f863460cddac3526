//! Any bytes: reading and format checking never panic, and writing gives the same bytes back.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| refjvm::conformance::laws::class_file_is_written_as_read(bytes));

refjvm_fuzz::use_class_mutator!();
