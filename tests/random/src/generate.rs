//! Makes up the states and arrows of a diagram.

use std::time::Duration;

use fastrand::Rng;

use crate::description::*;

/// A feature that a diagram may use. Each uses some, since a machine's code depends on what is absent.
#[derive(Clone, Copy, PartialEq)]
pub enum Uses {
    Composites,
    Regions,
    Finals,
    Choices,
    History,
    Any,
    Triggerless,
    Timers,
    Stack,
    Lock,
    Guards,
    Actions,
    Raise,
    Defer,
    Vars,
    Payloads,
    Buffers,
    /// A parameter, a property and `weighted` choices.
    Tuning,
    /// Activities and sources.
    Work,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Size {
    /// Brute force can try all of it: timers last a few nanoseconds, and variables take few values.
    Tiny,
    Usual,
    /// Most states and arrows are plain, so that the compiler may choose a table.
    Crowded,
}

pub(crate) struct Generator<'a> {
    pub rng: &'a mut Rng,
    pub diagram: Diagram,
    /// A bit for each of [`Uses`].
    uses: u32,
    pub size: Size,
}

pub fn diagram(rng: &mut Rng) -> Diagram {
    diagram_with(rng, &[])
}

/// Makes a diagram that may use these features, and some of the others.
pub fn diagram_with(rng: &mut Rng, features: &[Uses]) -> Diagram {
    let [a, b, c] = [(); 3].map(|()| rng.u32(..));
    let uses = rng.choice([a & b, a, a | b, a | b, a | b | c]).unwrap();
    make(rng, uses | bits(features), Size::Usual)
}

/// Makes a diagram that uses no features but these.
pub fn diagram_within(rng: &mut Rng, features: &[Uses]) -> Diagram {
    make(rng, bits(features), Size::Usual)
}

/// Makes a diagram of one lane, with many plain states and arrows among some of the other kinds.
pub fn crowded_diagram(rng: &mut Rng, features: &[Uses]) -> Diagram {
    let [a, b] = [(); 2].map(|()| rng.u32(..));
    let uses = rng.choice([a & b, a, a | b]).unwrap() & !bits(&[Uses::Regions]);
    make(rng, uses | bits(features), Size::Crowded)
}

/// Makes a diagram without payloads or work, of which every moment can be tried.
pub fn tiny_diagram(rng: &mut Rng) -> Diagram {
    let [a, b] = [(); 2].map(|()| rng.u32(..));
    let uses = rng.choice([a, a | b]).unwrap() & !bits(&[Uses::Payloads, Uses::Work]);
    make(rng, uses | bits(&[Uses::Actions]), Size::Tiny)
}

fn bits(features: &[Uses]) -> u32 {
    (features.iter()).fold(0, |bits, &feature| bits | 1 << feature as u32)
}

fn make(rng: &mut Rng, uses: u32, size: Size) -> Diagram {
    let mut it = Generator {
        rng,
        diagram: Diagram::default(),
        uses,
        size,
    };
    it.diagram.capacity = it.rng.usize(1..if size == Size::Tiny { 3 } else { 4 });
    it.diagram.has_vars = it.sometimes(Uses::Vars, 100);
    it.diagram.has_tuning = it.sometimes(Uses::Tuning, 100);
    let has_payloads = it.sometimes(Uses::Payloads, 100);
    it.diagram.events = if has_payloads {
        EVENTS.len()
    } else {
        PLAIN_EVENTS
    };
    it.region(None, false);
    for region in 0..it.diagram.regions.len() {
        it.initial(region);
        while it.sometimes(Uses::Any, 30) {
            it.reaction(Source::Any(region));
        }
    }
    for node in 0..it.diagram.nodes.len() {
        let is_plain =
            size == Size::Crowded && it.diagram.nodes[node].kind == Kind::State && it.chance(70);
        match is_plain {
            true => it.furnish_plainly(node),
            false => it.furnish(node),
        }
    }
    it.rng.shuffle(&mut it.diagram.arrows);
    it.diagram
}

impl Generator<'_> {
    pub fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    pub fn sometimes(&mut self, feature: Uses, percent: u8) -> bool {
        self.uses >> feature as u32 & 1 == 1 && self.chance(percent)
    }

    pub fn pick<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.rng.usize(..all.len())].clone()
    }

    pub fn nodes(&self, wanted: impl Fn(usize, &Node) -> bool) -> Vec<usize> {
        let all = self.diagram.nodes.iter().enumerate();
        all.filter_map(|(at, node)| wanted(at, node).then_some(at))
            .collect()
    }

    fn node(&mut self, region: usize, kind: Kind) -> usize {
        let at = self.diagram.nodes.len();
        let id = format!("{}{at}", if kind.is_state() { "S" } else { "c" });
        self.diagram.nodes.push(Node {
            id,
            region,
            kind,
            ..Node::default()
        });
        self.diagram.regions[region].nodes.push(at);
        at
    }

    fn region(&mut self, owner: Option<usize>, joins: bool) {
        let region = self.diagram.regions.len();
        self.diagram.regions.push(Region {
            owner,
            ..Region::default()
        });
        if let Some(owner) = owner {
            self.diagram.nodes[owner].regions.push(region);
        }
        let depth = self.diagram.around(region).len();
        let nesting_nodes = if self.size == Size::Tiny { 1 } else { 9 };
        for _ in 0..self.rng.usize(1..3) + usize::from(region == TOP) {
            let state = self.node(region, Kind::State);
            if depth < 4 && state < nesting_nodes && self.sometimes(Uses::Composites, 55) {
                let count = if self.sometimes(Uses::Regions, 60) {
                    self.pick(if self.size == Size::Tiny {
                        &[2]
                    } else {
                        &[2, 2, 3]
                    })
                } else {
                    1
                };
                let joins = count > 1 && self.sometimes(Uses::Finals, 30);
                (0..count).for_each(|_| self.region(Some(state), joins));
            }
        }
        if self.size == Size::Crowded {
            for _ in 0..self.rng.usize(2..7) {
                self.node(region, Kind::State);
            }
        }
        let inner = |percent| if region == TOP { 0 } else { percent };
        let others = [
            (Kind::Choice, Uses::Choices, 40),
            (Kind::Choice, Uses::Choices, 15),
            (Kind::Question, Uses::Choices, 20),
            (Kind::Start, Uses::Choices, 10),
            (Kind::Shallow, Uses::History, inner(35)),
            (Kind::Deep, Uses::History, inner(35)),
            (Kind::Pop, Uses::Stack, 100 - inner(100)),
            (Kind::Final, Uses::Finals, 15 + inner(35)),
        ];
        for (kind, feature, percent) in others {
            // A large diagram gets fewer of these, or it would be slow to compile and hard to read.
            let percent = if self.diagram.nodes.len() > 16 && kind != Kind::Pop {
                percent / 2
            } else {
                percent
            };
            if self.sometimes(feature, percent) {
                let node = self.node(region, kind);
                if kind == Kind::Choice && self.sometimes(Uses::Payloads, 30) {
                    self.diagram.nodes[node].carries = Some(PLAIN_EVENTS);
                }
            }
        }
        if joins || self.sometimes(Uses::Finals, 15 + inner(25)) {
            let mut id = owner.map_or("End".to_owned(), |it| format!("S{it}End"));
            let earlier = self.diagram.beside(region).len();
            id.extend((earlier > 0).then(|| (earlier + 1).to_string()));
            let end = self.node(region, if joins { Kind::Joined } else { Kind::End });
            self.diagram.nodes[end].id = id;
        }
    }

    /// What an initial arrow or a history's default can lead to.
    fn entrances(&self, region: usize) -> Vec<usize> {
        self.nodes(|_, node| {
            let is_written = !matches!(
                node.kind,
                Kind::End | Kind::Joined | Kind::Start | Kind::Pop
            );
            node.region == region && is_written && node.carries.is_none()
        })
    }

    fn state_in(&mut self, region: usize) -> usize {
        self.pick(&self.nodes(|_, node| node.region == region && node.kind == Kind::State))
    }

    fn initial(&mut self, region: usize) {
        let start = self.nodes(|_, node| node.region == region && node.kind == Kind::Start);
        let actions = if start.is_empty() {
            self.actions(None, 20)
        } else {
            Vec::new()
        };
        let target = match start[..] {
            [start] => start,
            _ if self.chance(30) => self.pick(&self.entrances(region)),
            _ => self.state_in(region),
        };
        self.diagram.regions[region].initial = Way { target, actions };
    }

    fn furnish(&mut self, node: usize) {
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
    fn furnish_plainly(&mut self, node: usize) {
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

    fn reaction(&mut self, source: Source) {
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
