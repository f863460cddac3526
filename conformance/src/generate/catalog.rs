//! Catalogs of the ways to keep and to break each rule of chapter 4.
//!
//! An entry is a line: the id of a rule, then text in which `//` starts a new line and `{a|b}` is a choice. `FLAGS` is
//! any few flags, and the other words in capitals are [`ABBREVIATIONS`]. A method closes itself. Lines that start with
//! `#` are comments.

use arbitrary::Unstructured;
use refjvm_spec::Rule;

use super::dice::Dice;

/// Each word, what it stands for, and how many times over.
const ABBREVIATIONS: [(&str, &str, usize); 7] = [
    ("CODE", ".method static x()V //", 1),
    ("DIMENSIONS", "[", 255),
    ("MODULE", ".file T // .module m version none // .requires java.base mandated version none", 1),
    ("LONGS", "J", 127),
    (
        "SAY",
        "getstatic java/lang/System/out Ljava/io/PrintStream; // iconst_1 // invokevirtual java/io/PrintStream/println(I)V",
        1,
    ),
    ("VALUE", "{iconst_0|lconst_0|aconst_null|dconst_0}", 1),
    ("TYPE", "{|[|[[}{LT;|Ljava/lang/{Object|String|Runnable|Cloneable|Error|Throwable};|[I|[B|[Z}", 1),
];

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The id of the rule that some of its variants break.
    pub rule: &'static str,
    /// The first and last versions that the rule covers.
    versions: (u16, u16),
    template: &'static str,
}

pub(super) fn parse(catalog: &'static str) -> Vec<Entry> {
    let entry = |line: &'static str| {
        let (id, template) = line.split_once(' ').expect("an entry is a rule and a template");
        let versions = Rule::by_id(id).map_or((0, u16::MAX), |rule| rule.versions.clone().into_inner());
        Entry { rule: id, versions, template: template.trim() }
    };
    catalog.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(entry).collect()
}

impl Entry {
    /// The lines of one variant.
    pub(super) fn draw(&self, u: &mut Unstructured) -> String {
        let used = ABBREVIATIONS.iter().filter(|(word, ..)| self.template.contains(word));
        let spelled_out = used
            .fold(self.template.to_owned(), |text, (word, meaning, times)| text.replace(word, &meaning.repeat(*times)));
        let chosen = choose(u, &spelled_out);
        let (mut text, mut in_method) = (String::new(), false);
        for line in chosen.split("//").map(str::trim).filter(|line| !line.is_empty()).chain([""]) {
            let opens = line.starts_with(".method ");
            if in_method && (opens || line.is_empty() || line.starts_with(".class ")) {
                text += ".end method\n";
                in_method = false;
            }
            let indent = if in_method && !line.ends_with(':') { "    " } else { "" };
            let line = if line.contains("FLAGS") { line.replace("FLAGS", &flags(u)) } else { line.to_owned() };
            text.extend([indent, &line, "\n"]);
            in_method |= opens;
        }
        text
    }

    /// Half of the time, a major version on either side of where the rule starts or stops.
    pub(super) fn draw_version(&self, u: &mut Unstructured, usual: u16) -> u16 {
        let (first, last) = self.versions;
        let edges = [first, first.saturating_sub(1), last, last.saturating_add(1)];
        let edge = u.pick_from(edges.into_iter().filter(|major| (45..=69).contains(major)));
        edge.filter(|_| u.one_in(2)).unwrap_or(usual)
    }
}

fn flags(u: &mut Unstructured) -> String {
    format!("{:#06x}", (0..u.below(4)).fold(u.below(2), |bits, _| bits | 1 << u.below(16)))
}

/// Settles each choice. Choices may nest.
fn choose(u: &mut Unstructured, template: &str) -> String {
    let Some((before, rest)) = template.split_once('{') else { return template.to_owned() };
    let (mut options, mut depth, mut start) = (Vec::new(), 0, 0);
    for (at, c) in rest.char_indices() {
        match c {
            '{' => depth += 1,
            '}' if depth > 0 => depth -= 1,
            '|' | '}' if depth == 0 => {
                options.push(&rest[start..at]);
                start = at + 1;
                if c == '}' {
                    break;
                }
            }
            _ => {}
        }
    }
    let option = u.pick(&options);
    [before, &choose(u, option), &choose(u, &rest[start..])].concat()
}
