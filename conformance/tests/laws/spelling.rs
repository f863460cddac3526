//! §4.4.7 and §4.3: modified UTF-8 and descriptors.

use quickcheck::{Arbitrary, Gen};
use refjvm_spec::ch4_class_file::modified_utf8::{self, Flaw};
use refjvm_spec::ch4_class_file::{FieldType, MethodDescriptor};

use crate::holds;
use crate::operands::Bits;

/// A code unit spread over so many bytes.
fn spread(unit: u16, length: usize) -> Vec<u8> {
    let (high, middle, low) = ((unit / 4096) as u8, (unit / 64 % 64) as u8, (unit % 64) as u8);
    [vec![unit as u8], vec![0xc0 + middle, 0x80 + low], vec![0xe0 + high, 0x80 + middle, 0x80 + low]][length - 1]
        .clone()
}

fn proper_length(unit: u16) -> usize {
    1 + usize::from(unit == 0 || unit > 0x7f) + usize::from(unit > 0x7ff)
}

#[test]
fn each_code_unit_has_one_encoding() {
    for unit in 0..=u16::MAX {
        let (length, bytes) = (proper_length(unit), modified_utf8::from_utf16([unit]));
        assert_eq!((modified_utf8::flaw(&bytes), &bytes), (None, &spread(unit, length)));
        for longer in length + 1..=3 {
            assert_eq!(modified_utf8::flaw(&spread(unit, longer)), Some(Flaw::Overlong));
        }
        for shorter in 1..length {
            assert_eq!(modified_utf8::flaw(&bytes[..shorter]), Some(Flaw::Malformed));
        }
    }
}

#[test]
fn any_code_units_survive_modified_utf8() {
    fn law(units: Vec<Bits>) {
        let units: Vec<u16> = units.iter().map(|bits| bits.0 as u16).collect();
        let bytes = modified_utf8::from_utf16(units.iter().copied());
        assert_eq!(modified_utf8::flaw(&bytes), None);
        assert_eq!(modified_utf8::to_utf16(&bytes).collect::<Vec<_>>(), units);
    }
    holds(law as fn(_));
}

#[test]
fn text_is_encoded_as_its_code_units_and_survives() {
    fn law(text: String) {
        let bytes = modified_utf8::from_str(&text);
        assert_eq!(*bytes, modified_utf8::from_utf16(text.encode_utf16()));
        assert_eq!(modified_utf8::to_str(&bytes), text);
    }
    holds(law as fn(_));
}

#[test]
fn no_byte_is_zero_or_above_0xef() {
    fn law(before: String, after: String, choice: u8) {
        let forbidden = [0, 0xf0 | choice][usize::from(choice % 2)];
        let bytes = [&modified_utf8::from_str(&before)[..], &[forbidden], &modified_utf8::from_str(&after)].concat();
        assert_eq!(modified_utf8::flaw(&bytes), Some(Flaw::Malformed));
    }
    holds(law as fn(_, _, _));
}

/// A valid field descriptor. A class's name may hold what looks like part of a method descriptor.
#[derive(Clone, Debug)]
struct Descriptor(String);

impl Arbitrary for Descriptor {
    fn arbitrary(source: &mut Gen) -> Descriptor {
        let elements = ["B", "C", "D", "F", "I", "J", "S", "Z", "La;", "La/b/C;", "L)V;", "L(J/L;", "LL;", "Lé-<>;"];
        Descriptor("[".repeat(*source.choose(&[0, 0, 0, 1, 2, 255]).unwrap()) + source.choose(&elements).unwrap())
    }
}

#[test]
fn a_field_descriptor_is_one_whole_type_of_at_most_255_dimensions() {
    fn law(Descriptor(text): Descriptor, Descriptor(other): Descriptor) {
        let is_valid = |text: &str| FieldType::parse(text.as_bytes()).is_some();
        let (parsed, dimensions) = (FieldType::parse(text.as_bytes()).unwrap(), text.matches('[').count());
        assert_eq!((parsed.descriptor(), parsed.dimensions()), (text.clone().into_bytes(), dimensions));
        assert_eq!(is_valid(&format!("[{text}")), dimensions < 255);
        assert!(!is_valid(&text[..text.len() - 1]) && !is_valid(&format!("{text}{other}")));
    }
    holds(law as fn(_, _));
}

#[test]
fn a_method_descriptor_splits_into_its_field_descriptors() {
    fn law(parameters: Vec<Descriptor>, result: Option<Descriptor>) {
        let parameters: Vec<String> = parameters.into_iter().map(|each| each.0).collect();
        let result = result.map(|result| result.0);
        let text = format!("({}){}", parameters.concat(), result.as_deref().unwrap_or("V"));
        let parsed = MethodDescriptor::parse(text.as_bytes()).unwrap();
        let spelled = |each: FieldType| String::from_utf8(each.descriptor()).unwrap();
        assert_eq!(parsed.parameters().map(spelled).collect::<Vec<_>>(), parameters);
        assert_eq!(parsed.return_type.map(spelled), result);
        let slots = parameters.iter().map(|each| 1 + usize::from(each == "J" || each == "D"));
        assert_eq!(parsed.parameter_slots, slots.sum());
        assert!(MethodDescriptor::parse(text.replacen('(', "(V", 1).as_bytes()).is_none());
    }
    holds(law as fn(_, _));
}
