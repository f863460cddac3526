//! Which early errors (§5.4) a run that links early needs to offer to the search.
//!
//! Such a run links all that it can as soon as it can. A JVM that links less shows the difference only by where it throws
//! the errors, and each of those points is a choice. Points between which the program observes nothing are one choice.

use refjvm_spec::{ChoicePoint, ErrorClass};

#[derive(Default)]
pub struct Schedule {
    /// The errors that have been offered since the program last did anything that it could observe.
    offered: Vec<ErrorClass>,
    /// Of those, the ones since which no class has been initialized either, each with the index of its choice.
    undistinguished: Vec<(ErrorClass, usize)>,
    /// The errors that each early linking has met. The last is the one in progress.
    errors_by_point: Vec<(ChoicePoint, Vec<ErrorClass>)>,
}

impl Schedule {
    /// Whether linking at `point` may meet an error that has not been offered. If the case can define classes, any may.
    pub fn start_linking(&mut self, point: ChoicePoint, defines_classes: bool) -> bool {
        let earlier = self.errors_by_point.iter().rfind(|(known, _)| *known == point).filter(|_| !defines_classes);
        if earlier.is_some_and(|(_, errors)| errors.iter().all(|error| self.offered.contains(error))) {
            return false;
        }
        self.errors_by_point.retain(|(known, errors)| *known != point && !errors.is_empty());
        self.errors_by_point.push((point, Vec::new()));
        true
    }

    pub fn is_offered(&self, error: ErrorClass) -> bool {
        self.offered.contains(&error)
    }

    /// Records that the linking in progress has met `error`. `choice_index` is that of the choice, if it was offered.
    pub fn record_error(&mut self, error: ErrorClass, choice_index: Option<usize>, is_thrown: bool) {
        self.offered.extend(choice_index.map(|_| error));
        self.undistinguished.extend(choice_index.filter(|_| !is_thrown).map(|index| (error, index)));
        // After a throw the remaining errors are not reported, so `Throwable` stands for them.
        if let Some((_, errors)) = self.errors_by_point.last_mut() {
            errors.push(if is_thrown { ErrorClass::Throwable } else { error });
        }
    }

    /// The index of a choice that was not taken and would have thrown what a handler has just caught.
    pub fn find_redundant_choice(&self, is_caught: impl Fn(ErrorClass) -> bool) -> Option<usize> {
        self.undistinguished.iter().find(|&&(error, _)| is_caught(error)).map(|&(_, index)| index)
    }

    pub fn handle_initialization(&mut self) {
        self.undistinguished.clear();
    }

    pub fn handle_observable_action(&mut self) {
        self.offered.clear();
        self.undistinguished.clear();
    }
}
