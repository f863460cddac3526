//! Choices drawn from arbitrary bytes. Once the bytes run out, every choice is the first and simplest.

use arbitrary::Unstructured;

pub trait Dice {
    /// One of `0..count`.
    fn below(&mut self, count: usize) -> usize;

    fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.below(most - least + 1)
    }

    fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == times - 1
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// None only if there are no options.
    fn pick_from<T>(&mut self, given: impl IntoIterator<Item = T>) -> Option<T> {
        let mut options = Vec::with_capacity(16);
        options.extend(given);
        (!options.is_empty()).then(|| options.swap_remove(self.below(options.len())))
    }

    fn weighted<T: Copy>(&mut self, options: &[(usize, T)]) -> T {
        let mut roll = self.below(options.iter().map(|(weight, _)| weight).sum());
        let passed =
            options.iter().take_while(|(weight, _)| roll.checked_sub(*weight).map(|rest| roll = rest).is_some());
        options[passed.count()].1
    }
}

impl Dice for Unstructured<'_> {
    fn below(&mut self, count: usize) -> usize {
        self.int_in_range(0..=count.saturating_sub(1)).unwrap_or(0)
    }
}
