//! What happens as time passes: timers, update actions and locked animations.

use mmd2rs_runtime::Outcome;

use super::procedures::Purpose;
use super::select::Attempt;
use super::{Lowering, only_if, sequence, switch, when};
use crate::model::{NodeId, RegionId, TimerId, Trigger};
use crate::program::{Arm, Block, Clock, Condition, Lanes, Notice, Statement, Subject};

impl Lowering<'_> {
    pub(super) fn on_timer(&mut self) -> Block {
        let mut arms = Vec::new();
        for (index, clock) in self.layout.clocks().enumerate() {
            let body = match clock {
                Clock::Timer(timer) if !self.chart[timer].limits_deferral => self.fire(timer),
                Clock::Lock => self.unlock(),
                // The schedule drops an expired event itself.
                Clock::Timer(_) | Clock::Expiry(_) => Vec::new(),
            };
            arms.push(Arm::one(index, body));
        }
        switch(Subject::Timer, arms)
    }

    /// Reacts to a timer. A timer runs only while its state is active, so its arrows need no test
    /// for that. One that repeats starts again whether or not its guard holds.
    fn fire(&mut self, timer: TimerId) -> Block {
        let renew = only_if(self.chart[timer].repeats, Statement::StartTimer(timer));
        let arrows = self.arrows_for(Trigger::Timer(timer));
        let Attempt { block, is_guarded } = self.try_in_order(&arrows, &[], &renew);
        let ignore = self.if_finished(Statement::Reply(Outcome::Ignored));
        let refuse = sequence([renew, vec![Statement::Reply(Outcome::Guarded)]]);
        sequence([ignore, block, if is_guarded { refuse } else { Vec::new() }])
    }

    /// Restarts an `every` timer whose step has failed, so that it goes on repeating after an arrow
    /// has taken the error.
    pub(super) fn on_failed_timer(&self) -> Option<Block> {
        self.chart.on_error?;
        let repeating = self.chart.timer_ids().filter(|&it| self.chart[it].repeats);
        let renew = |timer| {
            let index = self.layout.clock_index(Clock::Timer(timer));
            Arm::one(index, vec![Statement::StartTimer(timer)])
        };
        let arms: Vec<_> = repeating.map(renew).collect();
        (!arms.is_empty()).then(|| switch(Subject::Timer, arms))
    }

    pub(super) fn on_update(&mut self) -> Block {
        self.update_all(Notice::Update)
    }

    pub(super) fn on_fixed_update(&mut self) -> Block {
        self.update_all(Notice::FixedUpdate)
    }

    fn update_all(&mut self, notice: fn(NodeId) -> Notice) -> Block {
        let updates = self.update_region(RegionId::TOP, notice);
        when(self.finished.clone().negated(), updates)
    }

    /// Runs the update hooks and actions of the active states in the region, outermost first.
    fn update_region(&mut self, region: RegionId, notice: fn(NodeId) -> Notice) -> Block {
        let chart = self.chart;
        // The states of a region have one position, so any of them can stand for the active one.
        let mut sharing = None;
        let has_hooks = !chart.settings.with.lean;
        let block = self.on_children(Lanes::Active, region, &mut |this, child| {
            let Some(state) = chart[child].state() else {
                return Vec::new();
            };
            let actions = if notice(child) == Notice::Update(child) {
                if this.layout.timer_capacity > 0 && (has_hooks || !state.update.is_empty()) {
                    sharing = Some(child);
                }
                &state.update
            } else {
                &state.fixed_update
            };
            let mut block = only_if(has_hooks, Statement::Notify(notice(child)));
            block.extend(this.actions(actions, Some(child)));
            block.extend(only_if(
                !actions.is_empty(),
                Statement::Note(Outcome::Handled),
            ));
            for &inner in &state.regions {
                block.extend(this.update_region(inner, notice));
            }
            block
        });
        match sharing {
            Some(state) => vec![Statement::WithShare(state, block)],
            None => block,
        }
    }

    /// Plays the animation of the simple state that was just entered, now or when the lock ends.
    pub(super) fn animate(&mut self) -> Block {
        if !self.layout.has_lock {
            return Vec::new();
        }
        self.shared(Purpose::Animate, &mut |this| {
            let wait = vec![Statement::SetAnimationWaits(true)];
            vec![Statement::If(
                Condition::Running(Clock::Lock),
                wait,
                this.play_animation(),
            )]
        })
    }

    fn play_animation(&mut self) -> Block {
        self.shared(Purpose::PlayAnimation, &mut |this| {
            let mut locks = Vec::new();
            for (node, _) in this
                .chart
                .states()
                .filter(|(_, state)| state.lock.is_some())
            {
                locks.push(Arm::range(
                    this.layout.node(node).slots.clone(),
                    vec![Statement::StartLock(node)],
                ));
            }
            sequence([
                vec![Statement::Animate],
                switch(Subject::Lane(Lanes::Active, 0), locks),
            ])
        })
    }

    fn unlock(&mut self) -> Block {
        let play = sequence([
            vec![Statement::SetAnimationWaits(false)],
            self.play_animation(),
        ]);
        when(Condition::AnimationWaits, play)
    }
}
