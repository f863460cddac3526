//! Making a case smaller while it stays interesting.
//!
//! It edits the case's text: classes, members, flags and runs of instructions go, and the assembler computes pools,
//! offsets and frames again.

mod resources;
mod spans;

use std::collections::HashSet;
use std::ops::Range;
use std::time::{Duration, Instant};

use refjvm_spec::ch4_class_file::ClassFile;
use refjvm_spec::ch7_opcodes::instructions;
use serde::{Deserialize, Serialize};

use self::resources::find_reachable_classes;
use self::spans::*;
use crate::Case;

/// After this, the smallest case so far is the result.
pub const TIME_LIMIT: Duration = Duration::from_secs(20);
/// The passes first run under each of these limits, so that on a large case no pass takes all of the time before the
/// others have tried their largest removals.
const MAX_ATTEMPTS_PER_PASS: [usize; 2] = [2, 16];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Size {
    /// Besides the main class.
    pub classes: usize,
    /// In every class, the main class included.
    pub instructions: usize,
}

impl Size {
    pub fn of(case: &Case) -> Size {
        let in_class = |class: ClassFile| {
            let bodies = class.methods.iter().filter_map(|method| class.code(method));
            bodies.map(|code| instructions(&code.code).map_while(Result::ok).count()).sum::<usize>()
        };
        let readable = case.classes.values().filter_map(|bytes| ClassFile::read_prefix(&mut &bytes[..]).ok());
        Size { classes: case.classes.len().saturating_sub(1), instructions: readable.map(in_class).sum() }
    }
}

/// The smallest case that it finds in `time_limit` for which `is_interesting` holds. `case` must be interesting.
///
/// No attempt starts unless the slowest attempt so far would end within `time_limit`.
pub fn shrink<E>(
    case: &Case,
    time_limit: Duration,
    is_interesting: impl FnMut(&Case) -> Result<bool, E>,
) -> Result<Case, E> {
    let mut shrinker = Shrinker {
        lines: Vec::new(),
        best: case.clone(),
        is_interesting,
        tried: HashSet::new(),
        deadline: Instant::now() + time_limit,
        slowest_attempt: Duration::ZERO,
        remaining_attempts: usize::MAX,
    };
    shrinker.remove_resources()?;
    if shrinker.is_late() {
        return Ok(shrinker.best);
    }
    // A line that ends in a backslash continues on the next.
    let text = shrinker.best.to_text().replace("\r\n", "\n").replace("\\\n", " ");
    shrinker.lines = text.lines().map(String::from).collect();
    shrinker.remove_unreachable_classes()?;
    for computed in [&[".line", ".source", ".var"][..], &[".stack", ".limit"], &[".const"]] {
        shrinker
            .attempt(shrinker.lines.iter().filter(|line| !computed.contains(&first_word(line))).cloned().collect())?;
    }
    for max_attempts in MAX_ATTEMPTS_PER_PASS {
        // The same limit applies again while a round removes at least a fifth of the lines.
        let mut line_count = usize::MAX;
        while shrinker.lines.len() < line_count / 5 * 4 {
            line_count = shrinker.lines.len();
            shrinker.run_passes(max_attempts)?;
        }
    }
    while shrinker.run_passes(usize::MAX)? {}
    shrinker.tidy();
    Ok(shrinker.best)
}

type Pass<F, E> = fn(&mut Shrinker<F>) -> Result<(), E>;

struct Shrinker<F> {
    lines: Vec<String>,
    best: Case,
    is_interesting: F,
    /// Hashes of the texts that have been refused.
    tried: HashSet<u64>,
    deadline: Instant,
    slowest_attempt: Duration,
    /// How many more attempts the current pass may make.
    remaining_attempts: usize,
}

impl<E, F: FnMut(&Case) -> Result<bool, E>> Shrinker<F> {
    /// Runs each pass for at most `max_attempts`. Returns whether the text changed.
    fn run_passes(&mut self, max_attempts: usize) -> Result<bool, E> {
        let passes: [Pass<F, E>; 9] = [
            |this| this.remove_each(paragraphs),
            |this| this.remove_each(find_member_groups),
            |this| this.remove_each(classes),
            |this| this.remove_each(methods),
            Self::merge_classes,
            |this| this.remove_each(directives),
            |this| this.remove_each(long_runs),
            |this| this.remove_each(short_runs),
            Self::remove_words,
        ];
        let before = self.lines.clone();
        for pass in passes {
            self.remaining_attempts = max_attempts;
            if self.is_late() {
                return Ok(false);
            }
            pass(self)?;
            self.remaining_attempts = usize::MAX;
            self.remove_unreachable_classes()?;
        }
        Ok(self.lines != before)
    }

    fn attempt(&mut self, lines: Vec<String>) -> Result<bool, E> {
        let started = Instant::now();
        let hash = std::hash::BuildHasher::hash_one(self.tried.hasher(), &lines);
        if lines == self.lines || self.is_pass_over() || !self.tried.insert(hash) {
            return Ok(false);
        }
        let is_readable = falls_into_handlers(&lines) <= falls_into_handlers(&self.lines);
        let assembled = is_readable.then(|| Case::from_text(lines.join("\n") + "\n").ok()).flatten();
        let candidate = assembled.map(|case| Case { classes: case.classes, text: case.text, ..self.best.clone() });
        let is_kept = self.try_case(candidate, started)?;
        if is_kept {
            self.lines = lines;
        }
        Ok(is_kept)
    }

    /// Makes `candidate` the best case if it is interesting. The attempt began at `started`.
    fn try_case(&mut self, candidate: Option<Case>, started: Instant) -> Result<bool, E> {
        let candidate = candidate.filter(|case| case.find_class_file(case.get_main_class()).is_some());
        let is_kept = match &candidate {
            Some(case) if case.classes == self.best.classes && case.resources == self.best.resources => true,
            Some(case) => (self.is_interesting)(case)?,
            None => false,
        };
        self.slowest_attempt = self.slowest_attempt.max(started.elapsed());
        self.remaining_attempts = self.remaining_attempts.saturating_sub(1);
        if let Some(case) = candidate.filter(|_| is_kept) {
            self.best = case;
        }
        Ok(is_kept)
    }

    fn is_late(&self) -> bool {
        Instant::now() + self.slowest_attempt > self.deadline
    }

    fn is_pass_over(&self) -> bool {
        self.remaining_attempts == 0 || self.is_late()
    }

    /// Tries each span that `find` gives, from the last, and then again with the span's labels left in place.
    fn remove_each(&mut self, find: fn(&[String]) -> Vec<Range<usize>>) -> Result<(), E> {
        let mut spans = find(&self.lines);
        while let Some(span) = spans.pop().filter(|_| !self.is_pass_over()) {
            let without = |lines: &[String], keeps: fn(&str) -> bool| {
                let kept = lines.iter().enumerate().filter(|(at, line)| !span.contains(at) || keeps(line));
                kept.map(|(_, line)| line.clone()).collect()
            };
            if self.attempt(without(&self.lines, |_| false))? || self.attempt(without(&self.lines, is_label))? {
                spans = find(&self.lines);
                spans.retain(|next| next.start <= span.start);
            }
        }
        Ok(())
    }

    /// Removes, in one attempt, every class that the main class does not lead to.
    fn remove_unreachable_classes(&mut self) -> Result<(), E> {
        let reachable = find_reachable_classes(&self.best);
        let mut lines = self.lines.clone();
        for span in classes(&self.lines).into_iter().rev() {
            let name = find_class_name(&self.lines[span.clone()]).unwrap_or_default();
            if self.best.classes.contains_key(&name) && !reachable.contains(&name) {
                lines.drain(span);
            }
        }
        self.attempt(lines).map(drop)
    }

    /// Removes a class, and has whatever named it name another instead.
    fn merge_classes(&mut self) -> Result<(), E> {
        for index in (0..classes(&self.lines).len()).rev() {
            if self.is_pass_over() {
                break;
            }
            let all = classes(&self.lines);
            let Some((span, name)) =
                all.get(index).and_then(|span| Some((span.clone(), find_class_name(&self.lines[span.clone()])?)))
            else {
                continue;
            };
            let others = all
                .iter()
                .rev()
                .filter_map(|other| find_class_name(&self.lines[other.clone()]))
                .filter(|other| *other != name);
            let others: Vec<_> = others.chain(["java/lang/Object".to_owned()]).collect();
            // Its static methods may be all that is needed of it.
            let body = &self.lines[span.clone()];
            let statics = methods(body).into_iter().filter(|method| body[method.start].contains(" static "));
            let statics: Vec<String> = statics.flat_map(|method| body[method].to_vec()).collect();
            'others: for (other, moved) in others.iter().flat_map(|other| [(other, &[][..]), (other, &statics)]) {
                let mut lines = self.lines.clone();
                lines.drain(span.clone());
                let home = classes(&lines)
                    .into_iter()
                    .find(|home| find_class_name(&lines[home.clone()]).as_ref() == Some(other));
                home.into_iter().for_each(|home| drop(lines.splice(home.end..home.end, moved.iter().cloned())));
                if self.attempt(lines.iter().map(|line| renamed(line, &name, other)).collect())? || self.is_pass_over()
                {
                    break 'others;
                }
            }
        }
        Ok(())
    }

    /// Flags, and items of lists.
    fn remove_words(&mut self) -> Result<(), E> {
        for at in 0..self.lines.len() {
            let has_list = [".class", ".method", ".field", ".implements", ".nestmembers", ".permittedsubclasses"];
            let count = if has_list.contains(&first_word(&self.lines[at])) {
                self.lines[at].split_whitespace().count()
            } else {
                0
            };
            for index in (1..count).rev().filter(|_| count > 2) {
                if self.is_pass_over() {
                    return Ok(());
                }
                let mut words: Vec<_> = self.lines[at].split_whitespace().collect();
                // Without these a class is no simpler, only stranger.
                if matches!(words.remove(index), "public" | "super") {
                    continue;
                }
                let mut lines = self.lines.clone();
                lines[at] = words.join(" ");
                self.attempt(lines)?;
            }
        }
        Ok(())
    }

    /// Drops the labels that nothing names, and the blank lines that no longer separate anything.
    fn tidy(&mut self) {
        let named: HashSet<&str> = self.lines.iter().flat_map(|line| line.split([' ', '+'])).collect();
        let needed = |line: &&String| {
            !line.trim().is_empty() && (!is_label(line) || named.contains(line.trim().trim_end_matches(':')))
        };
        let mut lines = Vec::new();
        for line in self.lines.iter().filter(needed) {
            lines.extend((first_word(line) == ".version" && !lines.is_empty()).then(String::new));
            lines.push(line.clone());
        }
        // This changes no class file, so it needs no run of the subject and is done even after the deadline.
        let tidied = Case::from_text(lines.join("\n") + "\n").ok().filter(|case| case.classes == self.best.classes);
        if let Some(case) = tidied {
            self.best.text = case.text;
        }
    }
}
