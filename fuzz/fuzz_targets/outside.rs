//! The verifier in `VERIFIER`, or the JVM in `JVM`, does only what the JVMS permits.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| refjvm_fuzz::outside::judge_command(input));

refjvm_fuzz::use_class_mutator!();
