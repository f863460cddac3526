//! Sets of library members, read from the tables in this directory.
//!
//! A line of a table is a class followed by member names. A class that ends in `*` is a prefix, and a line applies to
//! a class unless one with a longer class does. The name `*` is every member, and `-name` excludes one.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// The native methods and intrinsics whose results the JVMS or the Java SE API fixes.
pub static SPECIFIED_NATIVES: LazyLock<MemberSet> = LazyLock::new(|| MemberSet::parse(include_str!("natives.txt")));
/// The members that a case may use on a class library other than the reference's.
pub static PORTABLE_MEMBERS: LazyLock<MemberSet> = LazyLock::new(|| MemberSet::parse(include_str!("portable.txt")));
/// The methods whose results do not depend on the unspecified values that they use.
pub static SPECIFIED_SCOPES: LazyLock<MemberSet> = LazyLock::new(|| MemberSet::parse(include_str!("scopes.txt")));
/// The members through which a case sees state that is the JVM's own, even on the reference's class library.
pub static JVM_STATE_MEMBERS: LazyLock<MemberSet> = LazyLock::new(|| MemberSet::parse(include_str!("jvm_state.txt")));

type Names = Vec<&'static str>;

#[derive(Default)]
pub struct MemberSet {
    by_class: FxHashMap<&'static [u8], Names>,
    /// The longest prefix comes first.
    by_prefix: Vec<(&'static [u8], Names)>,
}

impl MemberSet {
    fn parse(table: &'static str) -> MemberSet {
        let mut set = MemberSet::default();
        for line in table.lines().filter(|line| !line.starts_with('#')) {
            let mut words = line.split_ascii_whitespace();
            let Some(class) = words.next() else { continue };
            match class.strip_suffix('*') {
                Some(prefix) => set.by_prefix.push((prefix.as_bytes(), words.collect())),
                None => set.by_class.entry(class.as_bytes()).or_default().extend(words),
            }
        }
        set.by_prefix.sort_by_key(|(prefix, _)| std::cmp::Reverse(prefix.len()));
        set
    }

    /// `class` is an internal name.
    pub fn contains(&self, class: &[u8], member: &[u8]) -> bool {
        let find_by_prefix = || self.by_prefix.iter().find(|(prefix, _)| class.starts_with(prefix)).map(|row| &row.1);
        self.by_class.get(class).or_else(find_by_prefix).is_some_and(|names| {
            names.iter().any(|&name| name == "*" || name.as_bytes() == member)
                && !names.iter().any(|name| name.as_bytes().strip_prefix(b"-") == Some(member))
        })
    }
}
