//! The `mutants` family: a generated class, or one from a corpus, with one edit. It is linked and never run.

use std::collections::BTreeMap;

use arbitrary::Unstructured;
use refjvm_spec::ch4_class_file::descriptors::mentioned_classes;
use refjvm_spec::ch4_class_file::{ClassFile, names};

use super::case_of;
use super::code::Program;
use super::dice::Dice;
use super::driver::{self, STRING};
use crate::case::MAIN;
use crate::out_folder::stays_inside;
use crate::{Case, mutants};

/// Real classes by name, without their initialization methods, so that initializing one runs none of its code.
#[derive(Clone, Debug, Default, Hash)]
pub struct Corpus {
    classes: BTreeMap<String, Vec<u8>>,
}

impl Corpus {
    /// Passes over what is not a class that an application may define.
    pub fn add(&mut self, bytes: &[u8]) {
        let Ok(mut class) = ClassFile::read(bytes) else { return };
        let Some(name) = class.name().and_then(|name| String::from_utf8(name.to_vec()).ok()) else { return };
        let is_plain = stays_inside(&name) && !name.contains(char::is_control);
        if is_plain && name != MAIN && !name.starts_with("java/") && !class.is_module() {
            let pool = class.constant_pool.clone();
            class.methods.retain(|method| pool.utf8(method.name_index) != Some(names::CLINIT));
            self.classes.extend(class.write().ok().map(|bytes| (name, bytes)));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.classes.is_empty()
    }

    /// The class, whatever it mentions, and their supertypes: all that linking it is likely to load.
    fn needed_by(&self, name: &str) -> BTreeMap<String, Vec<u8>> {
        let (mut needed, mut pending) = (BTreeMap::new(), vec![(name.to_owned(), true)]);
        let mut linked = std::collections::BTreeSet::new();
        while let Some((name, is_linked)) = pending.pop() {
            let Some((bytes, Ok(class))) = self.classes.get(&name).map(|bytes| (bytes, ClassFile::read(bytes))) else {
                continue;
            };
            let is_new = needed.insert(name.clone(), bytes.clone()).is_none();
            let is_newly_linked = is_linked && linked.insert(name);
            let text = |name: &[u8]| String::from_utf8_lossy(name).into_owned();
            if is_newly_linked {
                let texts = class.constant_pool.iter().filter_map(|(index, _)| class.constant_pool.utf8(index));
                pending.extend(
                    texts.flat_map(|each| mentioned_classes(each).chain([each])).map(|name| (text(name), false)),
                );
            }
            if is_new || is_newly_linked {
                pending.extend(
                    class
                        .superclass_name()
                        .into_iter()
                        .chain(class.interface_names())
                        .map(|name| (text(name), is_linked)),
                );
            }
        }
        needed
    }
}

pub fn draw(u: &mut Unstructured, corpus: &Corpus) -> Case {
    let (name, mut classes) = match corpus.classes.keys().nth(u.below(corpus.classes.len())) {
        Some(name) => (name.as_str(), corpus.needed_by(name)),
        None => ("T", case_of(&Program::to_verify(u).class()).classes),
    };
    let has_initializer = |bytes: &[u8]| {
        ClassFile::read(bytes)
            .is_ok_and(|class| class.methods.iter().any(|method| class.name_and_descriptor(method).0 == names::CLINIT))
    };
    let mutant = mutants::mutate(u, &classes[name]).filter(|mutant| !has_initializer(&mutant.bytes));
    classes.extend(mutant.map(|mutant| (name.to_owned(), mutant.bytes)));
    driven(name, classes)
}

/// A case that links one class and runs none of its code. None if an application may not define the class.
pub fn linking(bytes: &[u8]) -> Option<Case> {
    let mut corpus = Corpus::default();
    corpus.add(bytes);
    let name = corpus.classes.keys().next()?.clone();
    Some(driven(&name, corpus.classes))
}

fn driven(name: &str, mut classes: BTreeMap<String, Vec<u8>>) -> Case {
    let binary_name = serde_json::Value::from(name.replace('/', "."));
    let step = format!(
        "ldc {binary_name}\n    invokestatic java/lang/Class/forName({STRING})Ljava/lang/Class;\n    pop\n    ldc \"linked\""
    );
    classes.extend(case_of(&driver::main_class("", [step])).classes);
    Case { classes, ..Case::default() }
}
