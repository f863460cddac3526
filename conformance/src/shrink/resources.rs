//! Shrinking a case's resources, and finding the classes that a case can reach.

use std::collections::BTreeSet;
use std::time::Instant;

use refjvm_spec::ch4_class_file::{ClassFile, modified_utf8};

use super::Shrinker;
use crate::Case;
use crate::case::FileMap;

/// The number of attempts after which the remaining resources are retained.
const MAX_ATTEMPTS: usize = 32;

impl<E, F: FnMut(&Case) -> Result<bool, E>> Shrinker<F> {
    /// Removes resources in ever smaller groups. The class files that remain become the case's own, so that the other
    /// passes shrink them too.
    pub(super) fn remove_resources(&mut self) -> Result<(), E> {
        if self.best.resources.is_empty() {
            return Ok(());
        }
        let reachable = find_reachable_classes(&self.best);
        let files = self.best.list_resources().map(|(path, bytes)| (path.to_owned(), bytes.clone()));
        let (needed, mut others): (FileMap, FileMap) =
            files.partition(|(path, _)| path.strip_suffix(".class").is_some_and(|name| reachable.contains(name)));
        self.move_to_classes(needed);
        self.best.resources = others.clone().into();

        self.remaining_attempts = MAX_ATTEMPTS;
        let mut group_size = others.len();
        while group_size > 0 && !self.is_pass_over() {
            let paths: Vec<String> = others.keys().cloned().collect();
            for group in paths.chunks(group_size) {
                if self.is_pass_over() {
                    break;
                }
                let (started, mut remaining) = (Instant::now(), others.clone());
                remaining.retain(|path, _| group.binary_search(path).is_err());
                if self.try_case(Some(Case { resources: remaining.clone().into(), ..self.best.clone() }), started)? {
                    others = remaining;
                }
            }
            group_size /= 2;
        }
        self.remaining_attempts = usize::MAX;

        let (class_files, rest): (FileMap, FileMap) =
            others.into_iter().partition(|(path, _)| path.ends_with(".class"));
        self.move_to_classes(class_files);
        self.best.resources = rest.into();
        Ok(())
    }

    fn move_to_classes(&mut self, class_files: FileMap) {
        for (path, bytes) in class_files {
            self.best.classes.insert(path.trim_suffix(".class").to_owned(), bytes.to_vec());
            self.best.text = None;
        }
    }
}

/// The main class, and each class that the constant pool of a reachable class names in any way, a string included.
pub(super) fn find_reachable_classes(case: &Case) -> BTreeSet<String> {
    let mut reachable = BTreeSet::new();
    let mut pending = vec![case.get_main_class().to_owned()];
    while let Some(name) = pending.pop() {
        let Some(mut bytes) = case.find_class_file(&name).filter(|_| reachable.insert(name)) else { continue };
        let Ok(class) = ClassFile::read_prefix(&mut bytes) else { continue };
        for text in class.constant_pool.iter().filter_map(|(index, _)| class.constant_pool.utf8(index)) {
            let text = modified_utf8::to_str(text).replace('.', "/");
            pending.extend(text.split(';').filter_map(|part| Some(part.split_once('L')?.1.to_owned())));
            pending.push(text);
        }
    }
    reachable
}
