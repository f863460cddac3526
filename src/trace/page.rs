//! A trace as one page that steps through it.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use refjvm_conformance::printable::escape_json;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::{Kind, Line};

const TEMPLATE: &str = include_str!("page.html");

/// Collects lines. Texts repeat, so steps hold their numbers.
#[derive(Default)]
pub struct Page {
    texts: FxHashMap<String, usize>,
    text_bytes: usize,
    /// As JSON, one after another.
    steps: String,
    count: usize,
    listings: BTreeMap<usize, Vec<(u32, String)>>,
    sources: BTreeMap<String, usize>,
    is_cut: bool,
}

impl Page {
    /// Past either of these, the page is cut and says so.
    pub const MAX_STEPS: usize = 1_000_000;
    pub const MAX_BYTES: usize = 128 << 20;

    /// Returns the text that every page starts with, up to the end of its title.
    pub fn get_signature() -> &'static str {
        TEMPLATE.split_inclusive("</title>").next().unwrap_or(TEMPLATE)
    }

    fn number(&mut self, text: String) -> usize {
        let next = self.texts.len();
        *self.texts.entry(text).or_insert_with_key(|text| {
            self.text_bytes += text.len();
            next
        })
    }

    /// False once the page is full.
    pub fn add(&mut self, Line { kind, section, thread, text, class, frame }: Line) -> bool {
        self.is_cut = self.count == Page::MAX_STEPS || self.steps.len() + self.text_bytes > Page::MAX_BYTES;
        if self.is_cut {
            return false;
        }
        let mut step: Vec<Value> =
            [kind.name().into(), section.into(), thread, text].map(|text| self.number(text).into()).into();
        if let Some(class) = class {
            step.push(json!({ "name": class.name, "loaders": class.loaders, "state": class.state }));
        } else if let Some(frame) = frame.filter(|_| kind == Kind::Exec) {
            let (method, (file, line)) = (self.number(frame.method), frame.source.unwrap_or_default());
            let file_number = self.number(file.clone());
            self.sources.insert(file, file_number);
            if !frame.listing.is_empty() {
                self.listings.insert(method, frame.listing);
            }
            let [locals, operands] = [frame.locals, frame.operands]
                .map(|values| values.into_iter().map(|value| self.number(value)).collect::<Vec<_>>());
            step.extend([
                json!(method),
                json!(frame.depth),
                json!(frame.offset),
                json!(file_number),
                json!(line),
                json!(locals),
                json!(operands),
            ]);
        }
        self.steps += &format!("{}{}", if self.count == 0 { "" } else { "," }, Value::from(step));
        self.count += 1;
        true
    }

    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// The page. Source files are looked for under `roots`.
    pub fn render(self, title: &str, roots: &[PathBuf]) -> String {
        let sources: BTreeMap<_, _> =
            self.sources.iter().filter_map(|(path, number)| Some((number, read_source(path, roots)?))).collect();
        let mut texts: Vec<_> = self.texts.iter().collect();
        texts.sort_by_key(|&(_, number)| number);
        let texts: Vec<_> = texts.into_iter().map(|(text, _)| text).collect();
        let head = json!({ "title": title, "isCut": self.is_cut, "texts": texts, "listings": self.listings, "sources": sources });
        // Without a `<`, nothing in the data can end its element.
        let data = escape_json(format!("[{head},[{}]]", self.steps)).replace('<', "\\u003c");
        let (before, after) = TEMPLATE.split_once("DATA").expect("the page has a place for it");
        [before, &data, after].concat()
    }
}

/// The path comes from a class file, so it may lead only to a Java source under a root.
fn read_source(path: &str, roots: &[PathBuf]) -> Option<String> {
    let path = Path::new(path);
    let is_plain = path.components().all(|part| matches!(part, Component::Normal(_))) && path.extension()? == "java";
    let candidates = roots
        .iter()
        .filter(|_| is_plain)
        .flat_map(|root| [Some(root.join(path)), path.file_name().map(|name| root.join(name))]);
    candidates.flatten().find_map(|file| std::fs::read_to_string(file).ok())
}
