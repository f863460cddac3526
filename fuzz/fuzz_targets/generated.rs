//! The classes of any generated case: `verify --links` ends with a verdict on each.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some(case) = refjvm_fuzz::inputs::any_case(input) {
        refjvm_fuzz::laws::verification_gives_a_verdict(&case.classes.values().map(Vec::as_slice).collect::<Vec<_>>());
    }
});
