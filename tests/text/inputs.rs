//! Folders, archives and the JDK's image.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use pretty_assertions::assert_eq;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use refjvm::conformance::text::assemble;
use refjvm::sources::{ClassPath, Image, Jdk, Manifest, SourceError, limits};
use tempfile::TempDir;

use crate::jdk;

fn zip(members: &[(&str, &[u8])], deflated: bool) -> Vec<u8> {
    let mut writer = ZipArchiveWriter::new(Vec::new());
    for &(name, bytes) in members {
        let method = if deflated { CompressionMethod::DEFLATE } else { CompressionMethod::STORE };
        let (mut entry, config) = writer.new_file(name).compression_method(method).start().unwrap();
        let descriptor = if deflated {
            let mut data = config.wrap(flate2::write::DeflateEncoder::new(&mut entry, flate2::Compression::fast()));
            data.write_all(bytes).unwrap();
            let (encoder, descriptor) = data.finish().unwrap();
            encoder.finish().unwrap();
            descriptor
        } else {
            let mut data = config.wrap(&mut entry);
            data.write_all(bytes).unwrap();
            data.finish().unwrap().1
        };
        entry.finish(descriptor).unwrap();
    }
    writer.finish().unwrap()
}

/// A folder with a space in its name.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Scratch {
        Scratch(TempDir::with_prefix("my inputs ").unwrap())
    }

    fn file(&self, name: &str, bytes: &[u8]) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    /// Each entry's place within this folder, and its text or its error.
    fn listing(&self, classes: &ClassPath) -> Vec<String> {
        let lines = classes.entries().into_iter().map(|entry| {
            let content = entry.read().map_or_else(|error| error.cause, |bytes| String::from_utf8_lossy(&bytes).into());
            format!("{} {content}", &entry.location()[self.0.path().as_os_str().len() + 1..])
        });
        lines.collect()
    }
}

fn open(path: &Path) -> Result<ClassPath, SourceError> {
    let mut classes = ClassPath::new(None);
    classes.add_input(path).map(|()| classes)
}

fn found(classes: &ClassPath, name: &str) -> Option<String> {
    classes.find_class(name).map(|entry| String::from_utf8_lossy(&entry.read().unwrap()).into())
}

#[test]
fn jars_are_read_stored_or_deflated_and_behind_a_script() {
    let scratch = Scratch::new();
    for (deflated, prefix, name) in [(false, "", "a.jar"), (true, "", "a.jar"), (true, "#!/bin/sh\nexec java\n", "app")]
    {
        let jar = zip(&[("a/B.class", b"b"), ("notes.txt", b"x"), ("__MACOSX/a/._B.class", b"x")], deflated);
        let classes = open(&scratch.file(name, &[prefix.as_bytes(), &jar].concat())).unwrap();
        assert_eq!(scratch.listing(&classes), [format!("{name}!/a/B.class b")]);
        assert_eq!((found(&classes, "a/B"), found(&classes, "B")), (Some("b".into()), None));
    }
}

#[test]
fn zip64_is_read_with_and_without_a_script() {
    let names: Vec<String> = (0..70_000).map(|number| format!("C{number}.class")).collect();
    let jar = zip(&names.iter().map(|name| (name.as_str(), name.as_bytes())).collect::<Vec<_>>(), false);
    let scratch = Scratch::new();
    for prefix in ["", "#!/bin/sh\n"] {
        let classes = open(&scratch.file("big.jar", &[prefix.as_bytes(), &jar].concat())).unwrap();
        assert_eq!(classes.entries().len(), names.len());
        assert_eq!(found(&classes, "C69999").unwrap(), "C69999.class");
    }
}

#[test]
fn a_multi_release_jar_gives_the_newest_version_that_the_jdk_can_use() {
    let scratch = Scratch::new();
    for (manifest, release, expected) in
        [("Multi-Release: true\r\n", 17, "11"), ("multi-release: TRUE\n", 25, "21"), ("", 25, "base")]
    {
        let members: [(&str, &[u8]); 4] = [
            ("META-INF/versions/21/A.class", b"21"),
            ("META-INF/versions/11/A.class", b"11"),
            ("A.class", b"base"),
            ("META-INF/MANIFEST.MF", manifest.as_bytes()),
        ];
        let mut classes = ClassPath::new(Some(&jdk(release)));
        classes.add_input(&scratch.file("a.jar", &zip(&members, true))).unwrap();
        assert_eq!(found(&classes, "A").unwrap(), expected);
        assert_eq!(classes.entries().len(), 3);
    }
}

#[test]
fn wars_fat_jars_and_jmods_give_their_own_classes_first() {
    let scratch = Scratch::new();
    let library = zip(&[("a/Own.class", b"shadowed"), ("b/Lib.class", b"lib")], true);
    for (name, prefix, root, deflated) in [
        ("a.war", "", "WEB-INF/classes", true),
        ("a.jar", "", "BOOT-INF/classes", false),
        ("a.jmod", "JM\x01\0", "classes", true),
    ] {
        let archive = zip(&[("lib/x.jar", &library), (&format!("{root}/a/Own.class"), b"own")], deflated);
        let classes = open(&scratch.file(name, &[prefix.as_bytes(), &archive].concat())).unwrap();
        assert_eq!([found(&classes, "a/Own").unwrap(), found(&classes, "b/Lib").unwrap()], ["own", "lib"]);
        assert_eq!(scratch.listing(&classes)[2], format!("{name}!/lib/x.jar!/b/Lib.class lib"));
    }
}

#[test]
fn damage_spoils_only_its_own_entry() {
    let scratch = Scratch::new();
    let mut jar = zip(&[("A.class", b"first"), ("B.class", b"second"), ("bad.jar", b"not a zip")], false);
    let at = jar.windows(5).position(|bytes| bytes == b"first").unwrap();
    jar[at] = b'F';
    scratch.file("a.jar", &jar);
    let cut = scratch.file("cut.jar", &jar[..jar.len() / 2]);
    scratch.file("p/C.class", b"third");
    let listing = scratch.listing(&open(scratch.0.path()).unwrap());
    assert_eq!(
        listing[..3],
        ["p/C.class third", "a.jar!/A.class it is damaged: its CRC is wrong", "a.jar!/B.class second"]
    );
    assert!(listing[3].starts_with("a.jar!/bad.jar it is not a readable zip archive"), "{listing:?}");
    assert!(listing[4].starts_with("cut.jar it is not a readable zip archive"), "{listing:?}");
    assert!(open(&cut).is_err());
}

#[test]
fn every_cut_or_changed_archive_gives_the_true_bytes_or_an_error() {
    let scratch = Scratch::new();
    let text = b"a class, a class, a class";
    let jar = zip(&[("A.class", text), ("in.jar", &zip(&[("B.class", text)], true))], true);
    for at in 0..jar.len() {
        let mut changed = jar.clone();
        changed[at] ^= 0xff;
        for bytes in [&changed[..], &jar[..at]] {
            let Ok(classes) = open(&scratch.file("a.jar", bytes)) else { continue };
            assert!(classes.entries().iter().flat_map(|entry| entry.read()).all(|bytes| *bytes == *text), "at {at}");
        }
    }
}

#[test]
fn limits_are_refused_by_name() {
    let scratch = Scratch::new();
    let nest = |depth| (0..depth).fold(zip(&[("A.class", b"a")], false), |inner, _| zip(&[("in.jar", &inner)], false));
    assert_eq!(found(&open(&scratch.file("a.jar", &nest(limits::NESTING))).unwrap(), "A").unwrap(), "a");
    let error = open(&scratch.file("a.jar", &nest(limits::NESTING + 1))).err().unwrap();
    assert_eq!(error.cause, "its archives are nested deeper than the limit of 8");

    let claiming = |size: u64, count: usize| {
        let mut jar = zip(&vec![("A.class", &b"a"[..]); count], true);
        let records: Vec<usize> = (0..jar.len()).filter(|&at| jar[at..].starts_with(b"PK\x01\x02")).collect();
        records.iter().for_each(|at| jar[at + 24..at + 28].copy_from_slice(&(size as u32).to_le_bytes()));
        open(&scratch.file("b.jar", &jar))
    };
    let too_large = claiming(limits::FILE_BYTES + 1, 1).unwrap();
    assert_eq!(scratch.listing(&too_large), ["b.jar!/A.class it is larger than the limit of 64 MiB"]);
    assert_eq!(claiming(limits::FILE_BYTES, 65).err().unwrap().cause, "it expands to more than the limit of 4 GiB");
}

#[test]
fn a_class_path_expands_wildcards_and_follows_manifests() {
    let scratch = Scratch::new();
    let manifest = b"Class-Path: ../other%20dir/\r\n c.jar missing.jar a.jar\r\n\r\nName: x\r\nClass-Path: no\r\n";
    scratch.file("lib/a.jar", &zip(&[("META-INF/MANIFEST.MF", manifest), ("A.class", b"a")], true));
    scratch.file("lib/b.JAR", &zip(&[("A.class", b"later"), ("B.class", b"b"), ("C.class", b"later")], true));
    scratch.file("other dir/c.jar", &zip(&[("C.class", b"c")], true));
    scratch.file("classes/p/D.class", b"d");
    let outside = scratch.file("Outside.class", b"outside").with_extension("");
    let list = std::env::join_paths(["absent", "lib/*", "classes"].map(|path| scratch.0.path().join(path))).unwrap();
    let mut classes = ClassPath::new(None);
    classes.add_paths(&list).unwrap();
    assert_eq!(["A", "B", "C", "p/D"].map(|name| found(&classes, name).unwrap()), ["a", "b", "c", "d"]);
    assert_eq!([found(&classes, "../Outside"), found(&classes, outside.to_str().unwrap())], [None, None]);
    assert!(classes.entries().is_empty());
    assert_eq!(Manifest::parse(b"Main-Class: \xc3\n \xa9.Main\n").get("main-class"), Some("\u{e9}.Main"));
}

#[test]
fn a_class_file_is_found_by_the_name_that_it_declares() {
    let bytes = assemble(".class a/B").unwrap().remove(0).bytes;
    let scratch = Scratch::new();
    for name in ["Other.class", "dump.bin"] {
        let classes = open(&scratch.file(name, &bytes)).unwrap();
        assert_eq!(*classes.find_class("a/B").unwrap().read().unwrap(), *bytes);
    }
}

#[test]
fn the_image_holds_what_the_jdks_own_tool_lists() {
    for jdk in [17, 25].map(jdk) {
        let image = jdk.image();
        let listed = Command::new(jdk.program("jimage")).arg("list").arg(image.path()).output().unwrap().stdout;
        let listed = String::from_utf8(listed).unwrap();
        let mut expected: Vec<_> = listed.lines().map(str::trim).filter(|name| name.ends_with(".class")).collect();
        let mut names: Vec<_> = image.classes().iter().map(|class| class.name()).collect();
        expected.sort();
        names.sort();
        assert!(names == expected && names.len() > 20_000);
        for name in names.iter().filter(|name| name.contains('/')) {
            assert!(
                image.class(name.strip_suffix(".class").unwrap()).unwrap().read().unwrap().starts_with(b"\xca\xfe")
            );
        }
        let packages = ["java/sql", "java.lang", "java", "no/such"].map(|package| image.module_of_package(package));
        assert_eq!(packages, [Some("java.sql"), Some("java.base"), None, None]);
        assert!(
            image.class("java/lang/Absent").is_none() && image.resource("java.sql", "java/lang/Object.class").is_none()
        );
    }
}

#[test]
fn a_compressed_image_is_expanded_and_a_damaged_one_refused() {
    let (scratch, jdk) = (Scratch::new(), jdk(17));
    let home = scratch.0.path().join("small");
    let mut jlink = Command::new(jdk.program("jlink"));
    jlink.args(["-J-XX:TieredStopAtLevel=1", "--add-modules", "java.base", "--compress=2", "--output"]).arg(&home);
    assert!(jlink.status().unwrap().success());
    let object = |jdk: &Jdk| jdk.image().class("java/lang/Object").unwrap().read().unwrap().into_owned();
    assert_eq!(object(&Jdk::open(&home).unwrap()), object(&jdk));
    let cut = scratch.file("modules", &jdk.image().mapping()[..1000]);
    assert_eq!(Image::open(&cut).unwrap_err().cause, "the image's index is cut short");
}

#[test]
fn an_absent_or_unsupported_jdk_is_named() {
    let scratch = Scratch::new();
    assert!(Jdk::open(scratch.0.path()).unwrap_err().to_string().contains("is not a JDK: it has no `release` file"));
    scratch.file("release", b"JAVA_VERSION=\"11.0.2\"\r\n");
    assert!(Jdk::open(scratch.0.path()).unwrap_err().to_string().contains("is Java 11.0.2, which is not supported"));
}
