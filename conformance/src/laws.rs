//! What must hold for any input. Each function panics if its law is broken, and serves tests and fuzz targets alike.

use refjvm_spec::AsWritten;
use refjvm_spec::ch4_class_file::{ClassFile, Supported, parse};

use crate::builder::NoLibrary;
use crate::text::{assemble, assemble_file, disassemble, meanings};

/// Reading and format checking end, and writing what was read gives the same bytes.
pub fn class_file_is_written_as_read(bytes: &[u8]) {
    let read = ClassFile::read(bytes);
    if let Ok(class) = &read {
        assert_eq!(class.write().as_deref(), Ok(bytes));
    }
    match parse(bytes, Supported::default(), &mut AsWritten) {
        Ok(class) => assert_eq!(Ok(class), read),
        Err(violations) => assert!(!violations.is_empty()),
    }
}

/// Any bytes disassemble to harmless text that assembles to them, and the hex listing accounts for each one.
pub fn bytes_survive_text(bytes: &[u8]) {
    let text = disassemble(bytes);
    let classes = assemble(&text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    assert!(classes.len() == 1 && classes[0].bytes == bytes, "the bytes differ for\n{text}");
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'));

    let meanings = meanings(bytes);
    let end = meanings.iter().try_fold(0, |at, meaning| (meaning.bytes.start == at).then_some(meaning.bytes.end));
    assert_eq!(end, Some(bytes.len()));
    assert!(ClassFile::read(bytes).is_ok() || meanings.iter().any(|meaning| meaning.is_damage));
}

/// Any file gives classes that survive as text, or an error that points into it.
pub fn text_assembles_or_is_refused(file: &[u8]) {
    match assemble_file(file, &NoLibrary) {
        // `.repeat` can make far more code than is worth printing.
        Ok(classes) => classes
            .iter()
            .filter(|class| class.bytes.len() < 1 << 17)
            .for_each(|class| bytes_survive_text(&class.bytes)),
        Err(error) => assert!(String::from_utf8_lossy(file).get(error.span).is_some()),
    }
}
