//! Timers on an absolute clock, update actions and locks.

use std::time::Duration;

use mmd2rs_tests::Debugged;

use super::{Halt, Machine, Outcome, Run};
use mmd2rs_random::description::*;

#[derive(Clone, Copy)]
pub struct Running {
    /// The timer and its state, or `None` for the lock.
    pub owner: Option<(usize, Timer)>,
    pub due: Duration,
}

impl Run<'_> {
    pub(super) fn schedule(&mut self, owner: Option<(usize, Timer)>, length: Duration) {
        let due = self.now + length;
        self.machine.timers.push(Running { owner, due });
        self.machine.timers.sort_by_key(|running| running.due);
    }

    pub(super) fn start_timers(&mut self, state: usize) {
        let mut arrows = self.diagram.arrows_of(Source::Node(state));
        arrows.sort_by_key(|arrow| arrow.written.line);
        let mut started = Vec::new();
        for arrow in arrows {
            match arrow.trigger {
                Trigger::Timer(timer) if !started.contains(&timer) => {
                    started.push(timer);
                    self.start_timer(state, timer);
                }
                _ => {}
            }
        }
    }

    fn start_timer(&mut self, state: usize, timer: Timer) {
        let length = self.length(timer);
        self.schedule(Some((state, timer)), length);
    }

    pub(super) fn length(&mut self, timer: Timer) -> Duration {
        let computed = || self.world.length("span", &[]).max(Duration::from_nanos(1));
        timer.length.unwrap_or_else(computed)
    }

    pub(super) fn update(&mut self, dt: Duration) -> Result<(), Halt> {
        self.machine.clock += dt;
        self.does_owed_work = true;
        let owes = self.machine.is_unsettled
            || !self.machine.queue.is_empty()
            || self.deferred.iter().any(|it| !it.is_offered);
        if owes {
            self.see("work owed to an update");
            self.settle()?;
        }
        while let Some(&Running { owner, due }) = self.machine.timers.first() {
            if due > self.machine.clock {
                break;
            }
            if self
                .machine
                .timers
                .get(1)
                .is_some_and(|next| next.due == due)
            {
                self.see("timers that tie");
            }
            self.now = due;
            self.expire(due);
            self.fire_first(owner)?;
            self.settle()?;
        }
        self.now = self.machine.clock;
        self.expire(self.now);
        self.run_updates(dt, false)
    }

    pub(super) fn fire_first(&mut self, owner: Option<(usize, Timer)>) -> Result<(), Halt> {
        match owner {
            Some((state, timer)) => self.fire(state, timer),
            None => self.unlock(),
        }
    }

    fn fire(&mut self, state: usize, timer: Timer) -> Result<(), Halt> {
        let mut arrows = self.diagram.arrows_of(Source::Node(state));
        arrows.retain(|arrow| arrow.trigger == Trigger::Timer(timer));
        let arrows = Vec::from_iter(self.first_enabled(&arrows));
        let spend = |run: &mut Self| _ = run.machine.timers.remove(0);
        let renew = |run: &mut Self| {
            if timer.repeats {
                run.start_timer(state, timer);
            }
        };
        if self.take(&arrows, spend, renew)? {
            self.see(match timer {
                Timer { length: None, .. } => "computed timer",
                Timer { repeats: true, .. } => "every",
                _ => "after",
            });
        } else {
            self.see("spent timer");
            spend(self);
            renew(self);
        }
        Ok(())
    }

    pub(super) fn run_updates(&mut self, dt: Duration, is_fixed: bool) -> Result<(), Halt> {
        let diagram = self.diagram;
        let mut active = self.machine.active.clone();
        active.retain(|_| !self.machine.is_finished(diagram));
        self.atomically(|run| {
            for state in active {
                let node = &diagram.nodes[state];
                let since = run.machine.entered.get(&state);
                let share = since.map_or(dt, |&since| dt.min(run.machine.clock - since));
                let (hook, actions) = match is_fixed {
                    true => ("fixed_update", &node.fixed_update),
                    false => ("update", &node.update),
                };
                run.own_hook(hook, &node.id, &[&Debugged(&share)]);
                run.act(actions, Some(share))?;
                if !actions.is_empty() {
                    run.see(if share < dt { "share of dt" } else { hook });
                    run.note(Outcome::Handled);
                }
            }
            Ok(())
        })?;
        (self.machine.is_unsettled, self.does_owed_work) = (true, true);
        self.settle()
    }

    pub(super) fn skip(&mut self, dt: Duration) {
        let clock = self.machine.clock;
        for running in self.machine.timers.iter_mut().filter(|it| it.due > clock) {
            running.due = running.due.saturating_sub(dt).max(clock);
        }
        let expiries = self.deferred.iter_mut().flat_map(|it| &mut it.expires);
        for due in expiries.filter(|due| **due > clock) {
            *due = due.saturating_sub(dt).max(clock);
        }
    }

    pub(super) fn resume(&mut self) {
        self.see("resume");
        let Machine { active, clock, .. } = self.machine.clone();
        *self.machine = Machine {
            active: active.clone(),
            clock,
            ..Machine::default()
        };
        self.machine.animation = active.last().copied();
        if !self.machine.is_finished(self.diagram) {
            active
                .into_iter()
                .for_each(|state| self.start_timers(state));
        }
    }

    pub(super) fn animate(&mut self, state: usize) {
        if self.diagram.nodes.iter().all(|node| node.lock.is_none()) {
            return;
        }
        if self
            .machine
            .timers
            .iter()
            .any(|running| running.owner.is_none())
        {
            self.machine.animation_waits = true;
            return;
        }
        let node = &self.diagram.nodes[state];
        self.machine.animation = Some(state);
        self.world.hook("on_animation", &node.id, &[]);
        if let Some(length) = node.lock {
            self.schedule(None, length);
        }
    }

    fn unlock(&mut self) -> Result<(), Halt> {
        self.atomically(|run| {
            run.machine.timers.remove(0);
            if std::mem::take(&mut run.machine.animation_waits) {
                run.see("lock");
                run.animate(*run.machine.active.last().unwrap());
            }
            Ok(())
        })
    }
}
