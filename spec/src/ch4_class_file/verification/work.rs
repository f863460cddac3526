//! The limit on the work that one method may take. Only work that can outgrow the size of the method is counted.

use super::{Environment, Step, Stop, Verifier};
use crate::rule;

rule!(WITHIN_LIMITS, "4.11/verifier-resources", OutOfMemoryError,
    "A JVM may run out of resources while it verifies a method (§6.3). This says nothing about the class.", binds: Either);

/// The most steps spent on one method. Looking at a local is one step; comparing two types, or keeping a byte, is four.
pub const WORK_LIMIT: u64 = 1 << 31;

/// A piece of work.
#[derive(Clone, Copy)]
pub(super) enum Work {
    /// One item of a list is looked at.
    Look,
    Comparison,
    ByteKept,
    /// One item is put in a hash table or sought there.
    Hashing,
    /// Type inference models one instruction.
    Instruction,
    /// Two type states meet, apart from what is in them.
    Merge,
}

impl Work {
    #[inline(always)]
    fn steps(self) -> u64 {
        match self {
            Work::Look => 1,
            Work::Comparison | Work::ByteKept => 4,
            Work::Hashing | Work::Instruction => 32,
            Work::Merge => 128,
        }
    }
}

/// The steps spent on the method in hand.
#[derive(Default)]
pub(super) struct Meter(u64);

impl Meter {
    /// Counts work that the next [`spend`](Verifier::spend) holds against the limit.
    #[inline(always)]
    pub fn count(&mut self, work: Work, times: usize) {
        self.0 += work.steps() * times as u64;
    }
}

impl<E: Environment> Verifier<'_, E> {
    #[inline]
    pub(super) fn spend(&mut self, work: Work, times: usize) -> Step {
        self.meter.count(work, times);
        if self.meter.0 > self.environment.work_limit() {
            return Err(self.give_up());
        }
        self.environment.observe(WITHIN_LIMITS, true);
        Ok(())
    }

    /// Spends a look at each local and stack entry.
    #[inline]
    pub(super) fn spend_on_type_state(&mut self) -> Step {
        self.meter.count(Work::Look, self.state.height);
        self.spend(Work::Look, self.state.locals.len())
    }

    /// No referee can waive this: the method is left unverified.
    #[cold]
    pub(super) fn give_up(&mut self) -> Stop {
        self.environment.observe(WITHIN_LIMITS, false);
        let message = format!("verifying this method takes more than {} steps", self.environment.work_limit());
        self.record_last(WITHIN_LIMITS, message)
    }
}
