//! Any text: `asm` gives classes or an error.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| refjvm::conformance::laws::text_assembles_or_is_refused(text));
