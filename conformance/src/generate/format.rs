//! The `format` family: one small class that keeps or breaks one rule of §4.1 to §4.8, at any version.

use std::fmt;
use std::sync::LazyLock;

use arbitrary::{Arbitrary, Unstructured};

use super::catalog::{self, Entry};
use super::dice::Dice;
use super::driver;

pub static CATALOG: LazyLock<Vec<Entry>> = LazyLock::new(|| catalog::parse(include_str!("format.txt")));

/// The versions at which some rule of chapter 4 changes, and those just before them.
const VERSIONS: [u16; 16] = [61, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 59, 60, 69];

/// A class `T` that `Main` links, but does not call.
#[derive(Clone, Debug)]
pub struct Specimen {
    pub class: String,
}

impl Specimen {
    /// A class that holds nothing but `lines`, which may bring their own `.version` and `.class`.
    pub(super) fn around(version: u16, lines: &str) -> Specimen {
        let (version_line, lines) = match lines.split_once('\n').filter(|_| lines.starts_with(".version")) {
            Some((first, rest)) => (first.to_owned(), rest),
            None => (format!(".version {version}{}", if version == 45 { " 3" } else { "" }), lines),
        };
        let (header, body) =
            lines.split_once('\n').filter(|_| lines.starts_with(".class")).unwrap_or((".class public super T", lines));
        let field = if header.ends_with("module-info") { "" } else { ".field public static final linked I\n" };
        Specimen { class: format!("{version_line}\n{header}\n{field}{body}") }
    }

    pub fn of_entry(u: &mut Unstructured, entry: &Entry) -> Specimen {
        let usual = if u.one_in(2) { u.pick(&VERSIONS) } else { VERSIONS[0] };
        Specimen::around(entry.draw_version(u, usual), &entry.draw(u))
    }
}

impl<'a> Arbitrary<'a> for Specimen {
    fn arbitrary(u: &mut Unstructured<'a>) -> arbitrary::Result<Specimen> {
        let entry = u.pick(&CATALOG);
        Ok(Specimen::of_entry(u, &entry))
    }
}

impl fmt::Display for Specimen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", driver::main_class("", ["getstatic T/linked I\n    pop\n    ldc \"linked\""]), self.class)
    }
}
