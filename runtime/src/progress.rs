//! Counts the steps of one call, and keeps its outcome.

use super::outcome::Outcome;

/// The most steps that one call may take.
pub const STEP_LIMIT: u32 = 1 << 16;

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub outcome: Outcome,
    steps: u32,
    /// The rounds of the call's loops. They are counted apart from steps, since events or timers
    /// that nothing takes can also come without end.
    rounds: u32,
}

impl Progress {
    pub const NONE: Self = Self {
        outcome: Outcome::Ignored,
        steps: 0,
        rounds: 0,
    };

    /// Keeps the more notable of the outcomes so far, and the first of several faults.
    #[inline]
    pub fn note(&mut self, outcome: Outcome) {
        if rank(outcome) < rank(self.outcome) {
            self.outcome = outcome;
        }
    }

    #[inline]
    pub fn step(&mut self, outcome: Outcome) {
        self.steps = self.steps.wrapping_add(1);
        self.note(outcome);
    }

    #[inline]
    pub fn round(&mut self) {
        self.rounds = self.rounds.wrapping_add(1);
    }

    #[inline]
    #[must_use]
    pub const fn is_exhausted(&self) -> bool {
        self.steps > STEP_LIMIT || self.rounds > STEP_LIMIT
    }
}

#[inline]
const fn rank(outcome: Outcome) -> u8 {
    match outcome {
        Outcome::Fault(_) => 0,
        Outcome::Transitioned => 1,
        Outcome::Handled => 2,
        Outcome::Deferred => 3,
        Outcome::Guarded => 4,
        Outcome::Ignored => 5,
    }
}
