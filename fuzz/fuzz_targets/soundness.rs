//! A class that verifies never gets the checked engine stuck, and its frames have the predicted types.
#![no_main]

libfuzzer_sys::fuzz_target!(|entropy: &[u8]| {
    refjvm_proofs::verified_code_does_not_go_wrong(entropy);
});
