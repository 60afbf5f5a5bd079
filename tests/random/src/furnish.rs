//! Gives the states and choices of a diagram their lines and arrows.

use std::time::Duration;

use crate::description::*;
use crate::generate::{Generator, Size, Uses};

impl Generator<'_> {
    pub fn furnish(&mut self, node: usize) {
        let Node {
            region,
            kind,
            carries,
            ..
        } = self.diagram.nodes[node];
        match kind {
            Kind::State | Kind::Final => self.furnish_state(node),
            Kind::Choice if self.sometimes(Uses::Tuning, 40) => self.weighted_branches(node),
            Kind::Choice | Kind::Start | Kind::Question => self.branches(node),
            Kind::Shallow | Kind::Deep => {
                if self.chance(50) || self.diagram.regions[region].initial.target == node {
                    let (target, actions) = (self.state_in(region), self.actions(None, 50));
                    self.diagram.nodes[node].default = Some(Way { target, actions });
                }
            }
            Kind::End | Kind::Joined | Kind::Pop => {}
        }
        // These exist, or see a payload, only through an arrow that leads to them.
        if carries.is_some() || matches!(kind, Kind::End | Kind::Joined) {
            let source = Source::Node(self.state_in(region));
            let event = carries.unwrap_or(self.rng.usize(..PLAIN_EVENTS));
            let mut arrow = self.arrow(source, Trigger::Event(event), Some(event));
            arrow.targets = vec![node];
            arrow.actions.retain(|action| *action != Action::Push);
            self.add_guarded(arrow, Some(event));
        }
    }

    /// Gives the state nothing to do on entry or exit, and arrows that mostly lead to its siblings.
    pub fn furnish_plainly(&mut self, node: usize) {
        let source = Source::Node(node);
        for event in 0..self.diagram.events {
            let mut rivals = self.diagram.arrows_of(source).into_iter();
            if rivals.any(|it| it.trigger == Trigger::Event(event)) || self.chance(55) {
                continue;
            }
            let mut arrow = self.arrow(source, Trigger::Event(event), Some(event));
            if self.chance(90) {
                arrow.targets = vec![self.state_in(self.diagram.nodes[node].region)];
                arrow.actions = self.actions(Some(event), 25);
            }
            self.diagram.arrows.push(arrow);
        }
    }

    fn furnish_state(&mut self, node: usize) {
        let source = Source::Node(node);
        let is_simple = self.diagram.is_simple(node);
        for _ in 0..self.rng.usize(0..3) + usize::from(is_simple) {
            self.reaction(source);
        }
        let inner = self.nodes(|_, it| self.diagram.regions[it.region].owner == Some(node));
        let has = |kinds: &[Kind]| {
            inner
                .iter()
                .any(|&it| kinds.contains(&self.diagram.nodes[it].kind))
        };
        if has(&[Kind::Joined]) {
            let mut arrow = self.arrow(source, Trigger::Join, None);
            arrow.actions.clear();
            self.diagram.arrows.push(arrow);
        } else if has(&[Kind::End, Kind::Final]) {
            let arrow = self.arrow(source, Trigger::None, None);
            self.add_guarded(arrow, None);
        }
        let (entry, exit) = (self.actions(None, 35), self.actions(None, 35));
        let (update, fixed_update) = (self.update_actions(), self.update_actions());
        let mut deferrals = Vec::new();
        while self.sometimes(Uses::Defer, 30) {
            // The last event has a borrowed field, so it cannot be deferred.
            let event = self.rng.usize(..self.diagram.events.min(EVENTS.len() - 1));
            let guard = self
                .sometimes(Uses::Guards, 25)
                .then(|| self.guard(Some(event)));
            let is_latest_only = self.sometimes(Uses::Buffers, 55);
            let limit = self.sometimes(Uses::Buffers, 55).then(|| self.timer(false));
            deferrals.push(Deferral {
                event,
                guard,
                is_latest_only,
                limit,
            });
        }
        if self.diagram.has(Kind::Pop) && self.chance(50) {
            let mut actions = self.actions(None, 30);
            actions.push(Action::Method("arrived".to_owned(), Vec::new()));
            self.diagram.nodes[node].guarded_entry = Some((self.rng.bool(), actions));
        }
        let has_regions = self.diagram.nodes.iter().any(|it| it.regions.len() > 1);
        let locks = is_simple && !has_regions && self.sometimes(Uses::Lock, 40);
        let lock = locks.then(|| self.length());
        let property = self.sometimes(Uses::Tuning, 40).then(|| self.rng.i8(..));
        let work = self.work(node);
        let it = &mut self.diagram.nodes[node];
        (it.property, it.work) = (property, work);
        (it.entry, it.exit, it.update, it.fixed_update) = (entry, exit, update, fixed_update);
        (it.deferrals, it.lock) = (deferrals, lock);
    }

    fn work(&mut self, state: usize) -> Vec<Work> {
        let mut work = Vec::new();
        while self.diagram.nodes[state].kind == Kind::State && self.sometimes(Uses::Work, 35) {
            work.push(Work {
                name: format!("job{state}_{}", work.len()),
                is_source: self.chance(35),
                result: self.rng.usize(..PLAIN_EVENTS),
            });
        }
        work
    }

    /// Picks one of only a few lengths, so that timers often tie.
    fn length(&mut self) -> Duration {
        let unit = match self.size {
            Size::Tiny => Duration::from_nanos(1),
            Size::Usual | Size::Crowded => Duration::from_millis(500),
        };
        unit * self.rng.u32(1..6)
    }

    fn timer(&mut self, repeats: bool) -> Timer {
        let length = Some(self.length()).filter(|_| !self.sometimes(Uses::Vars, 30));
        Timer { repeats, length }
    }

    pub fn reaction(&mut self, source: Source) {
        let state = match source {
            Source::Node(node) => Some(node),
            Source::Any(_) => None,
        };
        let is_final = state.is_some_and(|it| self.diagram.nodes[it].kind == Kind::Final);
        let is_internal = is_final || state.is_some() && self.sometimes(Uses::Actions, 20);
        let (mut trigger, mut event) = (Trigger::None, None);
        if state.is_some() && self.sometimes(Uses::Timers, 30) {
            let repeats = is_internal && self.chance(60);
            trigger = Trigger::Timer(self.timer(repeats));
        } else if is_internal || !self.sometimes(Uses::Triggerless, 15) {
            let which = self.rng.usize(..self.diagram.events);
            (trigger, event) = (Trigger::Event(which), Some(which));
        }
        let mut arrow = self.arrow(source, trigger, event);
        if is_internal {
            arrow.targets.clear();
            arrow.actions = self.actions(event, 100);
            arrow
                .actions
                .push(Action::Method("inside".to_owned(), Vec::new()));
            if event.is_some() && self.chance(30) {
                arrow.actions.clear();
            }
        }
        if trigger == Trigger::None && !self.chance(10) {
            arrow.guard = Some(self.guard(None));
        }
        self.add_guarded(arrow, event);
    }

    /// Adds the arrow, and guards it if it needs that: two unguarded arrows for one trigger are an error.
    fn add_guarded(&mut self, mut arrow: Arrow, event: Option<usize>) {
        let rivals = self.diagram.arrows_of(arrow.source).into_iter();
        let rivals: Vec<_> = rivals.filter(|it| it.trigger == arrow.trigger).collect();
        let (has_rival, is_taken) = (
            !rivals.is_empty(),
            rivals.iter().any(|it| it.guard.is_none()),
        );
        if is_taken || self.sometimes(Uses::Guards, 35) {
            arrow.guard = Some(self.guard(event));
        }
        arrow.is_else = has_rival && arrow.guard.is_none() && self.chance(50);
        self.diagram.arrows.push(arrow);
    }

    fn branches(&mut self, choice: usize) {
        let Node {
            kind,
            carries,
            region,
            ..
        } = self.diagram.nodes[choice];
        let mut guards = vec![None];
        while guards.len() < 2 || self.chance(25) {
            let guard = (kind != Kind::Question).then(|| self.guard(carries));
            if guard.is_none() || !guards.contains(&guard) {
                guards.push(guard);
            }
        }
        for guard in guards {
            let is_weighted = kind != Kind::Question && self.chance(25);
            let first = self.rng.u64(1..70);
            let weights = [Some(first), Some(30), Some(70 - first)];
            for &weight in if is_weighted { &weights[..] } else { &[None] } {
                let mut arrow = self.arrow(Source::Node(choice), Trigger::None, carries);
                if kind == Kind::Start {
                    arrow.targets = vec![self.state_in(region)];
                    arrow.actions = self.actions(None, 50);
                }
                if kind == Kind::Question {
                    // Without actions, two answers with one target would be no question.
                    arrow
                        .actions
                        .push(Action::Method("answered".to_owned(), Vec::new()));
                }
                arrow.is_else = guard.is_none() && kind != Kind::Question;
                (arrow.guard, arrow.weight) = (guard.clone(), weight);
                self.diagram.arrows.push(arrow);
            }
        }
    }

    /// Gives a choice branches with relative weights, and an `[else]` for when all weigh nothing.
    fn weighted_branches(&mut self, choice: usize) {
        self.diagram.nodes[choice].is_weighted = true;
        let carries = self.diagram.nodes[choice].carries;
        for _ in 0..self.rng.usize(2..5) {
            let mut arrow = self.arrow(Source::Node(choice), Trigger::None, carries);
            arrow.guard = self.chance(50).then(|| self.guard(carries));
            arrow.relative_weight = Some(self.number(carries));
            self.diagram.arrows.push(arrow);
        }
        let mut otherwise = self.arrow(Source::Node(choice), Trigger::None, carries);
        otherwise.is_else = true;
        self.diagram.arrows.push(otherwise);
    }

    /// Makes an arrow without a guard. `event` is the one whose fields it sees.
    fn arrow(&mut self, source: Source, trigger: Trigger, event: Option<usize>) -> Arrow {
        let targets = self.targets(self.diagram.home(source), event);
        let mut actions = self.actions(event, 50);
        if self.diagram.has(Kind::Pop) && self.diagram.nodes[targets[0]].kind != Kind::Pop {
            for (action, percent) in [(Action::Push, 20), (Action::ClearStack, 4)] {
                if self.sometimes(Uses::Stack, percent) {
                    actions.insert(self.rng.usize(..=actions.len()), action);
                }
            }
        }
        let (guard, is_else, weight, relative_weight, written) = Default::default();
        Arrow {
            source,
            trigger,
            guard,
            is_else,
            weight,
            relative_weight,
            actions,
            targets,
            written,
        }
    }

    fn targets(&mut self, home: usize, event: Option<usize>) -> Vec<usize> {
        let scope = if self.chance(60) {
            home
        } else {
            self.pick(&self.diagram.around(home))
        };
        let diagram = &self.diagram;
        let all = self.nodes(|at, node| {
            !matches!(node.kind, Kind::End | Kind::Joined | Kind::Start)
                && (node.carries.is_none() || node.carries == event)
                && (diagram.holds(scope, at) || node.kind == Kind::Pop)
                && !diagram.lies_beside(home, at)
        });
        let target = self.pick(&all);
        let regions = self.diagram.nodes[target].regions.clone();
        let is_outside = regions
            .iter()
            .all(|it| !self.diagram.around(home).contains(it));
        if regions.len() < 2 || !is_outside || self.chance(50) {
            return vec![target];
        }
        let forked = &regions[self.rng.usize(..regions.len() - 1)..];
        forked
            .iter()
            .map(|&region| self.pick(&self.entrances(region)))
            .collect()
    }
}
