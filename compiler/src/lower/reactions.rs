//! The procedures that the runtime's schedule calls, other than those for events and for time.

use mmd2rs_runtime::Outcome;

use super::select::Attempt;
use super::{Lowering, sequence, switch, when};
use crate::model::{CompletionId, RegionId, Trigger};
use crate::program::{Arm, Block, Condition, ProcedureId, Queued, Reactions, Statement, Subject};

impl Lowering<'_> {
    pub(super) fn reactions(&mut self) -> Reactions {
        let entries = self.start_region(RegionId::TOP);
        let start = self.first_step(entries);
        let start = self.define_fixed("on_start", start);
        let event = self.on_event();
        let event = self.reaction("on_event", event);
        let timer = (self.layout.timer_capacity > 0).then(|| self.on_timer());
        let timer = timer.map(|body| self.reaction("on_timer", body));
        let failed_timer = self.on_failed_timer();
        let failed_timer = failed_timer.map(|body| self.reaction("on_failed_timer", body));
        let completion = (!self.chart.completions.is_empty()).then(|| self.on_completion());
        let completion = completion.map(|body| self.reaction("on_completion", body));
        let triggerless = self.layout.has_triggerless.then(|| self.on_triggerless());
        let triggerless = triggerless.map(|body| self.reaction("on_triggerless", body));
        let update = self.on_update();
        let fixed_update = self.on_fixed_update();
        Reactions {
            start,
            event,
            timer,
            failed_timer,
            completion,
            triggerless,
            update: self.reaction("on_update", update),
            fixed_update: self.reaction("on_fixed_update", fixed_update),
        }
    }

    fn reaction(&mut self, name: &str, body: Block) -> ProcedureId {
        self.define_fixed(name, replying(body))
    }

    fn on_triggerless(&mut self) -> Block {
        let ignore = self.if_finished(Statement::Reply(Outcome::Ignored));
        sequence([ignore, self.select(Trigger::Always)])
    }

    fn on_completion(&mut self) -> Block {
        let mut arms = Vec::new();
        for completion in self.chart.completion_ids() {
            let index = self.layout.queued_index(Queued::Completion(completion));
            arms.push(Arm::one(index, self.complete(completion)));
        }
        let ignore = self.if_finished(Statement::Reply(Outcome::Ignored));
        sequence([ignore, switch(Subject::Completion, arms)])
    }

    /// Reacts to a completion. It may have waited in the queue while its composite moved on, so it
    /// is tested again.
    fn complete(&mut self, completion: CompletionId) -> Block {
        let arrows = self.arrows_for(Trigger::Completion(completion));
        let Attempt { block, .. } = self.try_in_order(&arrows, &[], &[]);
        when(self.is_complete(completion), block)
    }

    /// The condition that the schedule has a step to try, other than that of a timer.
    pub(super) fn owes(&self) -> Condition {
        let layout = &self.layout;
        let mut kinds = Vec::new();
        kinds.extend(layout.has_triggerless.then_some(Condition::Unsettled));
        kinds.extend((layout.queue_capacity > 0).then_some(Condition::HasQueued));
        kinds.extend((layout.deferred_capacity > 0).then_some(Condition::HasDeferredToOffer));
        Condition::Any(kinds)
    }
}

/// The block, with a reply for the case that it takes no step.
pub(super) fn replying(mut block: Block) -> Block {
    if !crate::program::returns(&block) {
        block.push(Statement::ReplyNoted);
    }
    block
}
