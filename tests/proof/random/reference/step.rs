//! A step: exits, actions, entries.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::{Frame, Halt, Outcome, Queued, Run, Transit};
use mmd2rs_random::description::*;

impl Run<'_> {
    /// Leaves the machine as it was, unless the work ends well.
    pub(super) fn atomically(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let before = self.machine.clone();
        let result = catch_unwind(AssertUnwindSafe(|| work(self)));
        match result {
            Ok(Ok(())) => self.drop_leftovers(&before.data),
            Ok(Err(Halt::Abandoned)) => {
                *self.machine = before;
                self.abandon_data();
            }
            _ => {
                *self.machine = before;
                self.recover_data();
            }
        }
        self.transit = Transit::default();
        result.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Says whether the step was taken.
    pub(super) fn step(
        &mut self,
        outcome: Outcome,
        moves: impl FnOnce(&mut Self) -> Result<(), Halt>,
    ) -> Result<bool, Halt> {
        self.before = self.machine.clone();
        match self.atomically(|run| moves(run).and_then(|()| run.decide_waiting())) {
            Err(Halt::Abandoned) => return Ok(false),
            other => other?,
        }
        if self.machine.is_finished(self.diagram) {
            self.machine
                .timers
                .retain(|running| running.owner.is_none());
        }
        self.note(outcome);
        (self.machine.is_unsettled, self.does_owed_work) = (true, true);
        self.deferred
            .iter_mut()
            .for_each(|it| it.is_offered = false);
        Ok(true)
    }

    /// Makes a step of the arrows, if there are any. `first` and `last` are part of it.
    pub(super) fn take(
        &mut self,
        arrows: &[&Arrow],
        first: impl FnOnce(&mut Self),
        last: impl FnOnce(&mut Self),
    ) -> Result<bool, Halt> {
        if arrows.is_empty() {
            return Ok(false);
        }
        if arrows.iter().any(|arrow| self.overflows(arrow)) {
            self.report("StackFull");
            return Ok(false);
        }
        let is_internal = arrows.iter().all(|arrow| arrow.targets.is_empty());
        let outcome = if is_internal {
            Outcome::Handled
        } else {
            Outcome::Transitioned
        };
        self.step(outcome, |run| {
            first(run);
            run.before.timers = run.machine.timers.clone();
            run.follow(arrows)?;
            last(run);
            Ok(())
        })
    }

    pub(super) fn follow(&mut self, arrows: &[&Arrow]) -> Result<(), Halt> {
        let exited: BTreeSet<_> = arrows
            .iter()
            .flat_map(|arrow| self.exit_set(arrow))
            .collect();
        for &node in exited.iter().rev() {
            self.exit(node)?;
        }
        for arrow in arrows {
            let Written {
                source,
                target,
                label,
                line,
            } = &arrow.written;
            let event = match arrow.trigger {
                Trigger::Event(event) => EVENTS[event].0,
                _ => "-",
            };
            if !arrow.targets.is_empty() {
                let details: [&dyn Display; 4] = [target, &event, line, label];
                self.world.hook("on_transition", source, &details);
            }
            self.see(match (arrow.source, arrow.targets.len()) {
                (Source::Any(_), _) => "[any]",
                (_, 0) if arrow.actions.is_empty() => "(ignore)",
                (_, 0) => "internal transition",
                (_, 1) => "arrow",
                _ => "fork",
            });
            self.act(&arrow.actions, None)?;
        }
        for arrow in arrows {
            if let Some(domain) = self.diagram.domain(arrow) {
                self.enter_region(domain, &arrow.targets)?;
            }
        }
        Ok(())
    }

    fn exit(&mut self, at: usize) -> Result<(), Halt> {
        let (diagram, node) = (self.diagram, &self.diagram.nodes[at]);
        self.machine.active.remove(&at);
        self.machine.work.retain(|&(state, _), _| state != at);
        if !node.kind.is_state() {
            return Ok(());
        }
        for &region in node
            .regions
            .iter()
            .filter(|_| self.before.active.contains(&at))
        {
            let inside = self
                .before
                .active
                .iter()
                .filter(|&&it| diagram.holds(region, it));
            self.machine
                .history
                .insert(region, inside.copied().collect());
        }
        self.release(at);
        self.act(&node.exit, None)?;
        self.own_hook("exit", &node.id, &[]);
        if diagram.is_simple(at) {
            self.world.hook("on_exit", &node.id, &[]);
        }
        self.machine
            .timers
            .retain(|running| running.owner.is_none_or(|(state, _)| state != at));
        Ok(())
    }

    /// Fills an empty region, by way of those of the targets that lie in it.
    pub(super) fn enter_region(&mut self, region: usize, targets: &[usize]) -> Result<(), Halt> {
        let diagram = self.diagram;
        let Some(child) = diagram.child_toward(region, targets) else {
            return self.go(region, &diagram.regions[region].initial);
        };
        match diagram.nodes[child].kind {
            Kind::Shallow | Kind::Deep => self.recall(child),
            Kind::Pop => self.pop(),
            kind if kind.is_choice() => self.reach_choice(child),
            _ => {
                self.enter(child)?;
                let mut regions = diagram.nodes[child].regions.iter();
                regions.try_for_each(|&inner| self.enter_region(inner, targets))
            }
        }
    }

    fn go(&mut self, region: usize, way: &Way) -> Result<(), Halt> {
        self.act(&way.actions, None)?;
        self.enter_region(region, &[way.target])
    }

    fn enter(&mut self, at: usize) -> Result<(), Halt> {
        let (diagram, node) = (self.diagram, &self.diagram.nodes[at]);
        self.machine.active.insert(at);
        self.machine.entered.insert(at, self.now);
        if !self.is_popping {
            self.fill(at);
        }
        if diagram.is_simple(at) {
            self.world.hook("on_enter", &node.id, &[]);
        }
        self.own_hook("enter", &node.id, &[]);
        self.act(&node.entry, None)?;
        if let Some((resumed, actions)) = &node.guarded_entry {
            if *resumed == self.is_popping {
                self.see(if *resumed {
                    "entry [resumed]"
                } else {
                    "entry [!resumed]"
                });
                self.act(actions, None)?;
            }
        }
        self.start_timers(at);
        if diagram.is_simple(at) {
            self.animate(at);
        }
        let Some(owner) = diagram.regions[node.region].owner else {
            return Ok(());
        };
        let mut arrows = diagram.arrows_of(Source::Node(owner));
        arrows.retain(|arrow| matches!(arrow.trigger, Trigger::None | Trigger::Join));
        arrows.sort_by_key(|arrow| arrow.written.line);
        for arrow in arrows {
            let completed = Queued::Completed(owner, arrow.trigger);
            if self.is_complete(owner, arrow.trigger) && !self.machine.queue.contains(&completed) {
                self.machine.queue.push_back(completed);
            }
        }
        Ok(())
    }

    fn recall(&mut self, history: usize) -> Result<(), Halt> {
        let node = &self.diagram.nodes[history];
        let Some(remembered) = self.machine.history.get(&node.region) else {
            self.see("history without a memory");
            let initial = &self.diagram.regions[node.region].initial;
            return self.go(node.region, node.default.as_ref().unwrap_or(initial));
        };
        let mut targets = Vec::from_iter(remembered.iter().copied());
        if node.kind == Kind::Shallow {
            targets.truncate(1);
        }
        self.see(if targets.len() > 1 {
            "deep history"
        } else {
            "history"
        });
        self.enter_region(node.region, &targets)
    }

    pub(super) fn push(&mut self) {
        if self.before.active.is_empty() {
            return;
        }
        let mut timers = self.before.timers.clone();
        timers.retain(|running| running.owner.is_some());
        for running in &mut timers {
            running.due = running.due.saturating_sub(self.now);
        }
        let frame = Frame {
            states: self.before.active.clone(),
            timers,
            data: self.data_to_push(),
        };
        self.machine.stack.push(frame);
    }

    fn pop(&mut self) -> Result<(), Halt> {
        let Some(Frame {
            states,
            timers,
            data,
        }) = self.machine.stack.pop()
        else {
            self.report("StackEmpty");
            return Err(Halt::Abandoned);
        };
        self.see(if timers.is_empty() {
            "pop"
        } else {
            "pop with timers"
        });
        self.seen
            .extend((!data.is_empty()).then_some("pop with data"));
        self.machine.data.extend(data);
        self.is_popping = true;
        self.enter_region(TOP, &Vec::from_iter(states))?;
        self.is_popping = false;
        self.machine
            .timers
            .retain(|running| running.owner.is_none());
        for running in timers {
            self.schedule(running.owner, running.due);
        }
        Ok(())
    }
}
