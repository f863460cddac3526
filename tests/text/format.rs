//! What the assembler makes of text.

use pretty_assertions::assert_eq;
use refjvm::conformance::text::{assemble, disassemble, hex_listing, meanings};
use refjvm::spec::ch4_class_file::ClassFile;

fn bytes(text: &str) -> Vec<u8> {
    assemble(text).unwrap().remove(0).bytes
}

fn method(code: &str) -> String {
    format!(".class A\n.method static m(J)V\n{code}\n.end method")
}

/// The code, `max_stack` and `max_locals`.
fn code(text: &str) -> (Vec<u8>, u16, u16) {
    let bytes = bytes(&method(text));
    let class = ClassFile::read(&bytes).unwrap();
    let code = class.code(&class.methods[0]).unwrap();
    (code.code.to_vec(), code.max_stack, code.max_locals)
}

/// An empty class, as §4.1 lays it out.
const EMPTY: &[u8] = b"\xca\xfe\xba\xbe\0\0\0\x3d\0\x05\x01\0\x01A\x07\0\x01\x01\0\x10java/lang/Object\x07\0\x03\
    \0\x01\0\x02\0\x04\0\0\0\0\0\0\0\0";

#[test]
fn the_smallest_class_has_the_bytes_that_the_jvms_gives() {
    assert_eq!(bytes(".class public A"), EMPTY);
    assert_eq!(disassemble(EMPTY), ".version 61 0\n.class public A\n.super java/lang/Object\n.end class\n");
}

#[test]
fn any_bytes_can_be_stated() {
    assert_eq!(bytes(".class public A\n.bytes 1 x\"02 03\" u2 -1"), [EMPTY, b"\x01\x02\x03\xff\xff"].concat());
    assert_eq!(bytes(".class public A\n.truncate 3"), EMPTY[..EMPTY.len() - 3]);
    assert_eq!(bytes(".class public A\n.patch 2 x\"d00d\"")[..5], *b"\xca\xfe\xd0\x0d\0");
    assert_eq!(bytes(".class public A\n.patch \"\\x01A\" 9 \"B\"")[10..14], *b"\x01\0\x09B");
    let classes = assemble(".rawclass a/B\n.bytes 7\n.version 45 3\n.class C\n.file D\n.class E").unwrap();
    assert_eq!(classes.iter().map(|class| &class.name).collect::<Vec<_>>(), ["a/B", "D", "E"]);
    assert_eq!(
        [&classes[0].bytes, &classes[1].bytes[4..8], &classes[2].bytes[4..8]],
        [&[7][..], &[0, 3, 0, 45], &[0, 0, 0, 61]]
    );
}

#[test]
fn instructions_widen_only_when_they_must() {
    assert_eq!(code("iload 0\niload 256\niinc 1 200").0, [21, 0, 196, 21, 1, 0, 196, 132, 0, 1, 0, 200]);
    assert_eq!(code("ldc #255\nldc #256\nldc_w #1").0, [18, 255, 19, 1, 0, 19, 0, 1]);
    assert_eq!(code(".stack none\nA: goto A+1\ngoto_w @-1").0, [167, 0, 1, 200, 255, 255, 255, 252]);
}

#[test]
fn limits_are_computed_for_ill_typed_and_dead_code() {
    assert_eq!(code("return"), (vec![177], 0, 2));
    assert_eq!(code("iadd\nfconst_0\nlconst_0\ndstore 7").1, 3);
    assert_eq!(code("dstore 7").2, 9);
    assert_eq!(code(".stack none\nreturn\ndconst_0\nreturn").1, 2);
}

#[test]
fn line_ends_marks_and_tabs_make_no_difference() {
    let text = include_str!("everything.j");
    let saved = format!("\u{feff}{}", text.trim_end().replace('\n', " \r\n").replace("    ", "\t"));
    assert_eq!(assemble(&saved), assemble(text));
    assert_eq!(assemble(&text.replace('\n', "\r")), assemble(text));
}

#[test]
fn a_mistake_is_named_at_its_line_and_column() {
    for (text, expected) in [
        (String::new(), "1:1: there is no `.class` in this file"),
        ("\u{feff}nop".into(), "1:1: expected `.class`, found `nop`"),
        (".format 2\n.class A".into(), "1:1: only format 1 is supported; update refjvm"),
        (".class A\r\n.method m()V\r\n".into(), "2:1: this method has no `.end method`"),
        (
            ".class A\n.method pubic static m()V".into(),
            "2:9: expected a flag, or a name and a descriptor that end the line, found `pubic`",
        ),
        (method("é: iaddd"), "3:4: expected an instruction, found `iaddd`"),
        (method("bipush 128"), "3:8: 128 is out of range for a signed byte"),
        (method("goto Nowhere"), "3:6: this method has no label `Nowhere`"),
        (method("A:\nA:"), "4:1: this label is already defined"),
        (method("ldc \"open"), "3:5: this string has no closing quote on its line"),
        (method("ldc \"\\q\""), "3:5: `\\q` is not an escape"),
        (method("A: nop\n.repeat 40000 nop\n goto A"), "5:2: a jump of -40001 bytes needs goto_w or jsr_w"),
        (method(".stack same\n.stack same\nnop"), "5:1: each frame must lie 1 to 65536 bytes after the one before it"),
        (".class A\n.const #a = #a\n.super #a".into(), "2:13: this is nested deeper than the limit of 200"),
        (
            ".class A\n.const #1 = 1L\n.const #2 = 1".into(),
            "3:8: this index is already taken (a long or a double takes two)",
        ),
    ] {
        assert_eq!(assemble(&text).unwrap_err().to_string(), expected);
    }
}

#[test]
fn the_hex_listing_stops_at_the_damage() {
    let cut = &EMPTY[..22];
    let expected = "\
000000  ca fe ba be              magic: 0xCAFEBABE
000004  00 00                    minor_version: 0
000006  00 3d                    major_version: 61
000008  00 05                    constant_pool_count: 5
00000a  01 00 01 41                #1 = Utf8 A
00000e  07 00 01                   #2 = Class A
000011  01 00 10 6a 61             DAMAGE: the file ends inside its constant pool
";
    assert_eq!(hex_listing(cut, &meanings(cut)), expected);
}

#[test]
fn frames_are_computed_for_ill_typed_code_and_circular_classes() {
    let text = ".class A\n.super B\n.method m(LB;LC;)V\nfconst_0\nistore_3\naload_1\nL: astore_1\naload_2\ngoto L\n\
        .end method\n.class B\n.super A";
    assert_eq!(disassemble(&bytes(text)).matches(".stack ").count(), 1);
    assert!(!disassemble(&bytes(&format!(".version 49\n{text}"))).contains(".stack"));
}
