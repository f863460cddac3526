//! The spec crate's own functions, as a user of the library calls them.

use refjvm::spec::ch2_structure::Type;
use refjvm::spec::ch4_class_file::items::Item;
use refjvm::spec::ch4_class_file::stack_map::{FrameChange, StackMapFrame, StackMapTable, TypeInfo};
use refjvm::spec::ch4_class_file::verification::{WORK_LIMIT, infer_frames};
use refjvm::spec::ch4_class_file::{
    self, Attribute, Attributes, ClassFile, Failure, FieldType, MethodDescriptor, Supported, Table, names,
};
use refjvm::spec::ch7_opcodes::{Instruction, Opcode};
use refjvm::spec::{AsWritten, Referee};

use crate::flat::Flat;
use crate::{assemble, check};

/// Each form of §4.7.4, with its bytes.
#[test]
fn a_frame_takes_its_shortest_form_and_comes_back() {
    use TypeInfo::{Float as F, Integer as I, UninitializedThis as U};
    type Types = &'static [TypeInfo];
    let frames: [(Types, Types, u16, &[u8]); 10] = [
        (&[I, F, I, F], &[], 63, &[63]),
        (&[I, F, I, F], &[], 64, &[251, 0, 64]),
        (&[I, F, I, F], &[U], 5, &[69, 6]),
        (&[I, F, I, F], &[U], 65, &[247, 0, 65, 6]),
        (&[I, F, I], &[], 1, &[250, 0, 1]),
        (&[I], &[], 1, &[248, 0, 1]),
        (&[], &[], 1, &[255, 0, 1, 0, 0, 0, 0]),
        (&[I, F, I, F, F], &[], 1, &[252, 0, 1, 2]),
        (&[I, F, I, F, F, I, F], &[], 1, &[254, 0, 1, 2, 1, 2]),
        (&[I, F, I, F, I, I, I, I], &[], 1, &[255, 0, 1, 0, 8, 1, 2, 1, 2, 1, 1, 1, 1, 0, 0]),
    ];
    for (locals, stack, offset_delta, bytes) in frames {
        let frame = StackMapFrame { offset_delta, change: FrameChange::between(&[I, F, I, F], locals, stack) };
        let table = [&[0, 1], bytes].concat();
        assert_eq!(StackMapTable { entries: vec![frame] }.to_bytes().unwrap(), table);
        assert_eq!(StackMapTable::from_bytes(&table).unwrap().to_bytes().unwrap(), table);
    }
}

/// The scan takes short and long names by different paths.
#[test]
fn a_separator_is_seen_at_any_place_in_a_name_of_any_length() {
    for length in 1..70 {
        let plain = vec![b'a'; length];
        assert!(names::is_unqualified_name(&plain) && names::is_method_name(&plain) && names::is_binary_name(&plain));
        for (at, byte) in (0..length).flat_map(|at| b".;[/<>".map(|byte| (at, byte))) {
            let mut name = plain.clone();
            name[at] = byte;
            let is_angle = matches!(byte, b'<' | b'>');
            assert_eq!(names::is_unqualified_name(&name), is_angle);
            assert!(!names::is_method_name(&name));
            assert_eq!(names::is_binary_name(&name), is_angle || byte == b'/' && at > 0 && at < length - 1);
            assert_eq!(names::is_class_or_array_name(&name), names::is_binary_name(&name));
        }
    }
}

#[test]
fn a_class_name_in_a_descriptor_ends_at_its_first_semicolon() {
    for (first, second) in (1..50).flat_map(|first| (1..20).map(move |second| ("a".repeat(first), "b".repeat(second))))
    {
        let types = [FieldType::Class(first.as_bytes()), FieldType::Class(second.as_bytes())];
        let (method, unended) = (format!("(L{first};L{second};)V"), format!("(L{first}{second})V"));
        assert_eq!(Vec::from_iter(MethodDescriptor::parse(method.as_bytes()).unwrap().parameters()), types);
        assert_eq!(MethodDescriptor::parse(unended.as_bytes()), None);
        assert_eq!(MethodDescriptor::parse(format!("()L{first};{second};").as_bytes()), None);
        assert_eq!(FieldType::parse(format!("L{first};{second};").as_bytes()), None);
        assert_eq!(FieldType::parse(format!("[L{first};{second};").as_bytes()), None);
    }
}

#[test]
fn a_primitive_type_is_known_by_its_descriptor() {
    for letter in *b"ZBCSIJFD" {
        assert_eq!(Type::of_descriptor(&[letter]).unwrap().letter(), letter);
        assert!(!FieldType::parse(&[letter]).unwrap().is_reference());
        assert!(FieldType::parse(&[b'[', letter]).unwrap().is_reference());
    }
}

#[test]
fn the_default_referee_enforces_only_what_binds_a_jvm() {
    let parse = |text: &str| {
        let bytes = assemble(text).remove(0).bytes;
        ch4_class_file::parse(&bytes, Supported::default(), &mut AsWritten).err().map(|all| all[0].to_string())
    };
    assert_eq!(parse(".class A\n.implements I I\n.signature \"?\""), None);
    assert!(parse(".class final abstract A").unwrap().ends_with("[4.1/final-abstract]"));
    let short = ".class A\n.method native m()V\n.attribute MethodParameters x\"01\"\n.end method";
    assert!(parse(short).unwrap().ends_with("[4.8/attribute-length]"));
    assert!(!AsWritten.checks_compiler_rules());
}

#[test]
fn computed_limits_are_the_least_that_serve() {
    for (code, max_stack) in
        [("return", 0), (".catch all from A to B using B\nA: return\nB: athrow", 1), ("lconst_0\nreturn", 2)]
    {
        let bytes = assemble(&format!(".class A\n.method static m()V\n{code}\n.end method")).remove(0).bytes;
        let class = ClassFile::read(&bytes).unwrap();
        assert_eq!(class.code(&class.methods[0]).unwrap().max_stack, max_stack, "{code}");
    }
}

#[test]
fn a_table_gives_its_items_by_index() {
    let table = Table::<u16>::from_iter([7, 9]);
    assert_eq!([0, 1, 2].map(|index| table.get(index)), [Some(7), Some(9), None]);
}

#[test]
fn a_table_that_is_too_long_is_not_written() {
    let class = ClassFile { interfaces: vec![0; 65_536], ..ClassFile::default() };
    assert!(class.write().unwrap_err().to_string().contains("65536"));
}

#[test]
fn an_attribute_table_is_the_same_whether_read_or_listed() {
    let bytes = [0, 2, 0, 7, 0, 0, 0, 1, 42, 0, 9, 0, 0, 0, 0];
    let list =
        vec![Attribute { name_index: 7, info: vec![42].into() }, Attribute { name_index: 9, info: vec![].into() }];
    let read = Attributes::from_bytes(&bytes).unwrap();
    for mut table in [read.clone(), read.clone().into_owned(), list.clone().into()] {
        assert_eq!((&table, table.to_vec(), table.to_bytes().unwrap()), (&read, list.clone(), bytes.to_vec()));
        table.to_mut().pop();
        assert!(table != read && !table.is_empty());
        table.to_mut().pop();
        assert!(table.is_empty());
    }
    assert_eq!(Attributes::from_bytes(&bytes[..14]), None);
}

/// §4.1: ACC_MODULE is assigned from version 53.
#[test]
fn the_module_flag_means_nothing_in_an_older_file() {
    for (major, is_module) in [(45, false), (52, false), (53, true), (54, true)] {
        let bytes = assemble(&format!(".version {major}\n.class module A")).remove(0).bytes;
        assert_eq!(ClassFile::read(&bytes).unwrap().without_early_module_flag().is_module(), is_module);
    }
}

#[test]
fn a_truncated_file_is_also_judged_on_its_version() {
    let violations = ch4_class_file::parse(b"\xCA\xFE\xBA\xBE\0\0\0\x63\0", Supported::default(), &mut AsWritten);
    let rules = Vec::from_iter(violations.unwrap_err().iter().map(|violation| violation.rule.id));
    assert_eq!(rules, ["4.1/major-version", "4.8/truncated"]);
}

#[test]
fn verification_stops_at_its_first_failure() {
    let (sound, ill_typed, needy) = ("return", "iconst_0\nathrow", "aconst_null\ncheckcast Missing\nathrow");
    // The survey alone loads a class to see what else a JVM might meet.
    let misused = "iconst_0\nnewarray int\ninvokestatic A/m(LMissing;)V\nreturn";
    for (bodies, invalid_method) in [
        ([ill_typed, ill_typed], Some(0)),
        ([sound, ill_typed], Some(1)),
        ([needy, ill_typed], None),
        ([misused, sound], Some(0)),
    ] {
        let [a, b] = bodies.map(|code| format!("()V\n.limit stack 1\n{code}\n.end method"));
        let bytes = assemble(&format!(".class A\n.method static a{a}\n.method static b{b}")).remove(0).bytes;
        let world = &mut Flat { enforces: true, work_limit: WORK_LIMIT };
        let at_fault = match ch4_class_file::verify(&ClassFile::read(&bytes).unwrap(), world).unwrap_err() {
            Failure::Invalid(violation) => violation.method,
            Failure::Load(()) => None,
        };
        assert_eq!(at_fault, invalid_method, "{bodies:?}");
    }
}

/// §4.7.4: the first frame is at its `offset_delta`, and each later one is that far and one more past the last.
#[test]
fn inferred_frames_are_written_at_their_offsets() {
    let code = "iconst_0\nifeq At5\nnop\nAt5:\niconst_0\nifeq At11\nnop\nnop\nAt11:\nreturn";
    let bytes = assemble(&format!(".class A\n.method static m()V\n{code}\n.end method")).remove(0).bytes;
    let class = ClassFile::read(&bytes).unwrap();
    let inferred = infer_frames(&class, 0, &mut Flat { enforces: true, work_limit: WORK_LIMIT }).unwrap();
    let table = inferred.stack_map_table(&mut class.constant_pool.clone().into());
    assert_eq!(table.to_bytes().unwrap(), [0, 2, 5, 5]);
}

#[test]
fn a_diagnostic_shows_the_first_256_types_of_a_frame() {
    for (height, shown, last) in [(256, 256, "int"), (257, 257, "..."), (1000, 257, "...")] {
        let text = format!(".class A\n.method static m()V\n.repeat {height} iconst_0\nathrow\n.end method");
        let finding = check(&assemble(&text), Default::default()).remove(0).findings.remove(0);
        let stack = finding.excerpt.unwrap().types.unwrap().stack;
        assert_eq!((stack.len(), &*stack[shown - 1]), (shown, last));
    }
}

#[test]
fn an_operand_that_does_not_fit_is_not_encoded() {
    for (value, reserved, fits) in [(255, 255, true), (256, 0, false), (1, 256, false)] {
        let instruction = Instruction::new(Opcode::Invokeinterface).with_value(value);
        let mut instruction = instruction.with_index(1);
        instruction.reserved = reserved;
        assert_eq!(instruction.encode(&mut Vec::new()), fits);
    }
}
