//! What the diagram alone says about the course of a step: whether it does work, and where it ends.

use crate::program::{Arm, Condition, Lanes, Program, Slot, Statement, Subject, walk};

/// Whether any way through the block does more than to call hooks and change the state.
pub(super) fn can_work(program: &Program, block: &[Statement]) -> bool {
    let mut works = false;
    walk(block, &mut |statement| match statement {
        Statement::Call(callee, _) => works |= can_work(program, &program[*callee].body),
        Statement::Switch(Subject::Lane(..), _)
        | Statement::SetLane(..)
        | Statement::Notify(_)
        | Statement::NotifyTabled(_)
        | Statement::MarkEntered(_) => {}
        _ => works = true,
    });
    works
}

/// Follows a step from a known state, for as long as the diagram alone decides its course.
pub(super) struct Course<'a> {
    pub program: &'a Program,
    pub slot: Slot,
    /// Whether the step has done more than to call hooks and change the state.
    pub works: bool,
}

impl Course<'_> {
    /// Follows the block. Returns `None` if the state in which it ends is not certain.
    pub fn follow(&mut self, block: &[Statement]) -> Option<()> {
        use Statement as S;
        for statement in block {
            match statement {
                S::Notify(_) | S::MarkEntered(_) => {}
                S::SetLane(Lanes::Active, _, slot) => self.slot = *slot,
                S::Call(callee, _) => self.follow(&self.program[*callee].body)?,
                S::If(condition, then, otherwise) => {
                    let holds = self.holds(condition)?;
                    self.follow(if holds { then } else { otherwise })?;
                }
                S::Switch(Subject::Lane(Lanes::Active, _), arms) => {
                    let arm = Arm::covering(arms, self.slot as u64);
                    self.follow(arm.map_or(&[], |arm| &arm.body))?;
                }
                S::Do(..)
                | S::Compute(..)
                | S::Assign(..)
                | S::Store(..)
                | S::Data(_)
                | S::Raise(..)
                | S::Complete(_)
                | S::Record { .. }
                | S::StartTimer(_)
                | S::StopTimer(_)
                | S::StopTimers
                | S::StopActivity(_) => self.works = true,
                _ => return None,
            }
        }
        Some(())
    }

    fn holds(&self, condition: &Condition) -> Option<bool> {
        match condition {
            Condition::At(Lanes::Active, _, slots) => Some(slots.contains(&self.slot)),
            Condition::Any(parts) => {
                (parts.iter()).try_fold(false, |any, part| Some(any | self.holds(part)?))
            }
            _ => None,
        }
    }
}
