//! What happens as time passes: timers, update actions and locked animations.

use mmd2rs_runtime::Outcome;

use super::procedures::Purpose;
use super::step::{self, Occasion};
use super::{Lowering, only_if, switch, when};
use crate::model::{Length, NodeId, RegionId, TimerId, Trigger};
use crate::program::{
    Arm, Block, Clock, Condition, Flag, Lanes, Notice, ProcedureId, Statement, Subject,
};

impl Lowering<'_> {
    pub(super) fn update(&mut self) -> ProcedureId {
        self.call("update", |this| {
            let has_timers = this.layout.timer_capacity > 0;
            let mut block = only_if(has_timers, Statement::AdvanceTime);
            block.extend(this.work());
            let settle = this.settle_or_stop();
            block.extend(when(this.owes(), settle));
            if has_timers {
                block.extend([this.fire_due_timers(), Statement::CatchUp]);
            }
            block.extend(this.run_updates(Notice::Update));
            block
        })
    }

    pub(super) fn fixed_update(&mut self) -> ProcedureId {
        self.call("fixed_update", |this| {
            [this.work(), this.run_updates(Notice::FixedUpdate)].concat()
        })
    }

    fn settle_or_stop(&mut self) -> Block {
        vec![Statement::call(self.settle()), stop_if_exhausted()]
    }

    fn fire_due_timers(&mut self) -> Statement {
        let arms = self
            .layout
            .clocks()
            .enumerate()
            .map(|(index, clock)| match clock {
                Clock::Timer(timer) => Arm::one(index, self.on_timer(timer)),
                Clock::Lock => Arm::one(index, self.unlock()),
            });
        let round = [
            vec![
                Statement::when(Condition::TimerDue.negated(), vec![Statement::Break]),
                Statement::Round,
            ],
            switch(Subject::DueTimer, arms.collect()),
            self.settle_or_stop(),
        ];
        let fire = self.define(
            "fire_timers".to_owned(),
            vec![Statement::Loop(round.concat())],
        );
        self.registry.procedures[fire.0].is_rare = true;
        Statement::when(
            Condition::TimerDue,
            vec![Statement::call(fire), stop_if_exhausted()],
        )
    }

    pub(super) fn on_timer(&mut self, id: TimerId) -> Block {
        let (chart, clock) = (self.chart, Clock::Timer(id));
        let spend = vec![Statement::StopTimer(clock)];
        let renew = only_if(
            chart[id].repeats,
            Statement::StartTimer(clock, chart[id].length.clone()),
        );
        // Leaving the state stops the timer, but not before a `push` has saved it.
        let mut arrows = self.arrows.get(&Trigger::Timer(id)).into_iter().flatten();
        let outlives = self.layout.stack_capacity > 0 || arrows.any(|&id| chart[id].is_internal());
        let occasion = Occasion {
            payload: &[],
            waste: self.atomic([spend.clone(), renew.clone()].concat()),
            consume: if outlives { spend } else { Vec::new() },
            renew,
        };
        self.react(Trigger::Timer(id), &occasion, None)
    }

    /// The update actions, outermost first; then the arrows without a trigger.
    fn run_updates(&mut self, notice: fn(NodeId) -> Notice) -> Block {
        let updates = self.update_region(RegionId::TOP, notice);
        let mut block = when(self.finished.clone().negated(), self.atomic(updates));
        block.extend(self.unsettle());
        block.push(Statement::call(self.settle()));
        block
    }

    fn update_region(&mut self, region: RegionId, notice: fn(NodeId) -> Notice) -> Block {
        let chart = self.chart;
        let mut sharer = None;
        let block = self.on_children(Lanes::Active, region, |this, child| {
            let Some(state) = chart[child].state() else {
                return Vec::new();
            };
            let actions = if notice(child) == Notice::Update(child) {
                sharer = Some(child).filter(|_| this.layout.timer_capacity > 0);
                &state.update
            } else {
                &state.fixed_update
            };
            let mut block = vec![Statement::Notify(notice(child))];
            block.extend(step::actions(actions));
            block.extend(only_if(
                !actions.is_empty(),
                Statement::Note(Outcome::Handled),
            ));
            block.extend(
                state
                    .regions
                    .iter()
                    .flat_map(|&inner| this.update_region(inner, notice)),
            );
            block
        });
        // The states of a region have one position, so any of them can stand for the active one.
        match sharer {
            Some(state) => vec![Statement::WithShare(state, block)],
            None => block,
        }
    }

    /// A simple state was entered: its animation plays, now or when the lock ends.
    pub(super) fn animate(&mut self) -> Block {
        if !self.layout.has_lock {
            return Vec::new();
        }
        self.shared(Purpose::Animate, |this| {
            let wait = vec![Statement::SetFlag(Flag::AnimationWaits, true)];
            vec![Statement::If(
                Condition::Running(Clock::Lock),
                wait,
                this.play_animation(),
            )]
        })
    }

    fn play_animation(&mut self) -> Block {
        self.shared(Purpose::PlayAnimation, |this| {
            let locks = this.chart.states().filter_map(|(node, state)| {
                let lock = Statement::StartTimer(Clock::Lock, Length::Fixed(state.lock?));
                Some(Arm::range(this.layout.node(node).slots.clone(), vec![lock]))
            });
            [
                vec![Statement::Animate],
                switch(Subject::Lane(Lanes::Active, 0), locks.collect()),
            ]
            .concat()
        })
    }

    fn unlock(&mut self) -> Block {
        let play = [
            vec![Statement::SetFlag(Flag::AnimationWaits, false)],
            self.play_animation(),
        ];
        let waiting = Statement::when(Condition::Flag(Flag::AnimationWaits), play.concat());
        self.atomic(vec![Statement::StopTimer(Clock::Lock), waiting])
    }
}

/// `settle` has reported the fault.
fn stop_if_exhausted() -> Statement {
    Statement::when(Condition::Exhausted, vec![Statement::Return])
}
