//! Any bytes: an archive is opened or refused, and so is each entry, within the limits.
#![no_main]

use refjvm::sources::{Archive, ClassPath, limits};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut classes = ClassPath::new(None);
    if Archive::from_bytes("a.jar".into(), bytes.to_vec()).and_then(|archive| classes.add_archive(archive)).is_ok() {
        for entry in classes.entries().into_iter().chain(classes.find_class("java/lang/Void")) {
            assert!(entry.location().starts_with("a.jar!/"));
            assert!(!entry.read().is_ok_and(|bytes| bytes.len() as u64 > limits::FILE_BYTES));
        }
    }
});
