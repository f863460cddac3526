//! Any case: the two engines give the same output and ending, and neither gets stuck.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some(case) = refjvm_fuzz::inputs::any_case(input) {
        refjvm_fuzz::laws::engines_agree(&case, input.len() as u8);
    }
});

refjvm_fuzz::use_class_mutator!();
