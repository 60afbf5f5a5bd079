//! Picks the features of a diagram, and makes up its states and regions.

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
    pub fn entrances(&self, region: usize) -> Vec<usize> {
        self.nodes(|_, node| {
            let is_written = !matches!(
                node.kind,
                Kind::End | Kind::Joined | Kind::Start | Kind::Pop
            );
            node.region == region && is_written && node.carries.is_none()
        })
    }

    pub fn state_in(&mut self, region: usize) -> usize {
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
}
