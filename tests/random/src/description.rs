//! What a random diagram is made of. Nodes, regions and events are known by their index.

use std::time::Duration;

pub const TOP: usize = 0;

/// Each event's name and fields. The first [`PLAIN_EVENTS`] have none.
pub const EVENTS: [(&str, &[(&str, &str)]); 7] = [
    ("E1", &[]),
    ("E2", &[]),
    ("E3", &[]),
    ("E4", &[]),
    ("P1", &[("n", "u8"), ("s", "String")]),
    ("P2", &[("n", "u8")]),
    ("P3", &[("n", "u8"), ("t", "&str")]),
];
pub const PLAIN_EVENTS: usize = 4;

/// Each variable's name, type, range and first value.
pub const VARS: [(&str, &str, (i64, i64), i64); 2] =
    [("x", "u8", (0, 255), 3), ("y", "i8", (-128, 127), -2)];

/// The name and value of the one parameter, which is a `u8`.
pub const PARAM: (&str, i64) = ("limit", 3);
/// The name and default of the one property, which is an `i8`.
pub const PROPERTY: (&str, i8) = ("rank", -1);

/// The fields that events also have in a diagram with state data.
pub const CARRIED_TOKENS: [(&str, &str); 3] = [("P1", "a"), ("P2", "a"), ("P2", "b")];

/// The names of the states' fields. A name tells the type: a `u8` for these, and else a `Token`.
pub const NUMBER_NAMES: [&str; 2] = ["n", "k"];
pub const TOKEN_NAMES: [&str; 4] = ["a", "b", "c", "d"];
pub const DEFAULT_NUMBER: u8 = 1;

#[derive(Clone, Default)]
pub struct Diagram {
    /// The nodes in the order of the picture: a composite, then all that is in it.
    pub nodes: Vec<Node>,
    pub regions: Vec<Region>,
    pub arrows: Vec<Arrow>,
    /// How many of [`EVENTS`] it has.
    pub events: usize,
    pub has_vars: bool,
    pub has_data: bool,
    /// Whether it declares [`PARAM`] and [`PROPERTY`].
    pub has_tuning: bool,
    pub is_lean: bool,
    /// The capacity of the stack and of both queues.
    pub capacity: usize,
}

#[derive(Clone, Default)]
pub struct Region {
    pub owner: Option<usize>,
    pub nodes: Vec<usize>,
    pub initial: Way,
}

/// An initial arrow, or the default of a history.
#[derive(Clone, Default)]
pub struct Way {
    pub target: usize,
    pub actions: Vec<Action>,
}

#[derive(Clone, Default)]
pub struct Node {
    pub id: String,
    pub region: usize,
    pub kind: Kind,
    pub regions: Vec<usize>,
    pub entry: Vec<Action>,
    /// A second `entry` line, with whether it is for a resumed state or for any other.
    pub guarded_entry: Option<(bool, Vec<Action>)>,
    pub exit: Vec<Action>,
    pub update: Vec<Action>,
    pub fixed_update: Vec<Action>,
    pub deferrals: Vec<Deferral>,
    pub lock: Option<Duration>,
    pub default: Option<Way>,
    /// The only event that leads to this choice, so its branches see the fields.
    pub carries: Option<usize>,
    pub data: Vec<DataField>,
    /// The value that the state itself gives [`PROPERTY`].
    pub property: Option<i8>,
    pub work: Vec<Work>,
    /// Whether a `weighted` line names this choice.
    pub is_weighted: bool,
}

/// An activity or a source. No other state has one of the same name.
#[derive(Clone)]
pub struct Work {
    pub name: String,
    pub is_source: bool,
    /// One of the plain events.
    pub result: usize,
}

#[derive(Clone)]
pub struct Deferral {
    pub event: usize,
    pub guard: Option<Guard>,
    pub is_latest_only: bool,
    pub limit: Option<Timer>,
}

#[derive(Clone, Copy)]
pub struct DataField {
    pub name: &'static str,
    pub has_default: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    State,
    /// A state with a bare arrow to `[*]`.
    Final,
    /// The generated state in which arrows to `[*]` end.
    End,
    /// The generated state in which arrows into its composite's join end.
    Joined,
    Choice,
    /// The generated choice among several arrows from one `[*]`.
    Start,
    Question,
    Shallow,
    Deep,
    Pop,
}

impl Kind {
    pub fn is_final(self) -> bool {
        matches!(self, Self::Final | Self::End | Self::Joined)
    }

    pub fn is_state(self) -> bool {
        self == Self::State || self.is_final()
    }

    pub fn is_choice(self) -> bool {
        matches!(self, Self::Choice | Self::Start | Self::Question)
    }
}

#[derive(Clone)]
pub struct Arrow {
    pub source: Source,
    pub trigger: Trigger,
    pub guard: Option<Guard>,
    pub is_else: bool,
    /// The share of a branch, in percent.
    pub weight: Option<u64>,
    /// The weight of a branch of a `weighted` choice.
    pub relative_weight: Option<Operand>,
    pub actions: Vec<Action>,
    /// An internal transition has no target, and a fork has several.
    pub targets: Vec<usize>,
    /// How the arrow was written, which `text::write` fills in.
    pub written: Written,
}

#[derive(Clone, Default)]
pub struct Written {
    pub source: String,
    pub target: String,
    pub label: String,
    pub line: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Node(usize),
    Any(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Trigger {
    None,
    Event(usize),
    Timer(Timer),
    /// The arrow out of the join of its source's regions.
    Join,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Timer {
    pub repeats: bool,
    /// The length, or `None` if the method `span` gives it.
    pub length: Option<Duration>,
}

#[derive(Clone, PartialEq)]
pub enum Guard {
    Method(String, Vec<Operand>),
    In(usize),
    Compare(Operand, &'static str, Operand),
    Not(Box<Guard>),
    And(Box<Guard>, Box<Guard>),
    Or(Box<Guard>, Box<Guard>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Number(i64),
    Var(usize),
    Param,
    Field(&'static str),
    Borrowed(&'static str),
    Data(Slot, Access),
}

/// Where a label finds a token or a state's number.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    /// The field of this state, which the label's arrow does not leave.
    Own(usize, &'static str),
    /// A value between states: the one assigned for the next state, or else that of a state just left.
    Passing(&'static str),
    Payload(&'static str),
}

impl Slot {
    pub fn name(self) -> &'static str {
        let (Self::Own(_, name) | Self::Passing(name) | Self::Payload(name)) = self;
        name
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// The label has the bare name, which lends a token to a guard and copies a number.
    Plain,
    Borrow,
    Mutable,
    Move,
}

/// What is assigned to a field.
#[derive(Clone, PartialEq)]
pub enum Stored {
    Returned(String, Vec<Operand>),
    Moved(Slot),
    Incremented,
}

#[derive(Clone, PartialEq)]
pub enum Action {
    Method(String, Vec<Operand>),
    /// Assigns to a variable with `=`, `+=`, `-=` or `*=`.
    Assign(usize, &'static str, Operand),
    Store(Slot, Stored),
    Raise(usize),
    Push,
    ClearStack,
}

impl Diagram {
    /// The name and type of each field of the event.
    pub fn fields(&self, event: usize) -> Vec<(&'static str, &'static str)> {
        let (name, fields) = EVENTS[event];
        let tokens = CARRIED_TOKENS
            .iter()
            .filter(|it| self.has_data && it.0 == name);
        let tokens = tokens.map(|&(_, field)| (field, "Token"));
        fields.iter().copied().chain(tokens).collect()
    }

    /// The node, then each composite around it.
    pub fn lineage(&self, node: Option<usize>) -> Vec<usize> {
        let outer = |&inner: &usize| self.regions[self.nodes[inner].region].owner;
        std::iter::successors(node, outer).collect()
    }

    /// The innermost region that holds both ends; `None` for an internal transition.
    pub fn domain(&self, arrow: &Arrow) -> Option<usize> {
        if arrow.actions.contains(&Action::Push) {
            return Some(TOP);
        }
        let holds_all = |&region: &usize| arrow.targets.iter().all(|&it| self.holds(region, it));
        let around = self.around(self.home(arrow.source));
        around
            .into_iter()
            .find(holds_all)
            .filter(|_| !arrow.targets.is_empty())
    }

    /// The region, then each region around it.
    pub fn around(&self, region: usize) -> Vec<usize> {
        let outer = |&inner: &usize| Some(self.nodes[self.regions[inner].owner?].region);
        std::iter::successors(Some(region), outer).collect()
    }

    /// Whether the node lies in the region, at any depth.
    pub fn holds(&self, region: usize, node: usize) -> bool {
        self.around(self.nodes[node].region).contains(&region)
    }

    /// The child of the region that is, or holds, one of the targets.
    pub fn child_toward(&self, region: usize, targets: &[usize]) -> Option<usize> {
        self.regions[region].nodes.iter().copied().find(|&child| {
            let holds = |target| {
                self.nodes[child]
                    .regions
                    .iter()
                    .any(|&it| self.holds(it, target))
            };
            targets
                .iter()
                .any(|&target| target == child || holds(target))
        })
    }

    /// The other regions of the region's composite.
    pub fn beside(&self, region: usize) -> Vec<usize> {
        let owner = self.regions[region].owner.iter();
        let all = owner.flat_map(|&owner| &self.nodes[owner].regions);
        all.copied().filter(|&other| other != region).collect()
    }

    /// Whether the node lies beside the region, or beside one around it.
    pub fn lies_beside(&self, region: usize, node: usize) -> bool {
        let mut others = self
            .around(region)
            .into_iter()
            .flat_map(|it| self.beside(it));
        others.any(|other| self.holds(other, node))
    }

    pub fn home(&self, source: Source) -> usize {
        match source {
            Source::Node(node) => self.nodes[node].region,
            Source::Any(region) => region,
        }
    }

    pub fn is_simple(&self, node: usize) -> bool {
        self.nodes[node].kind.is_state() && self.nodes[node].regions.is_empty()
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.nodes.iter().any(|node| node.kind == kind)
    }

    /// The source's arrows in written order, but with `[else]` last.
    pub fn arrows_of(&self, source: Source) -> Vec<&Arrow> {
        let mut arrows: Vec<_> = self
            .arrows
            .iter()
            .filter(|it| it.source == source)
            .collect();
        arrows.sort_by_key(|arrow| (arrow.is_else, arrow.written.line));
        arrows
    }

    /// Whether the machine has `Machine::resume`.
    pub fn can_resume(&self) -> bool {
        let is_computed =
            |it: &Arrow| matches!(it.trigger, Trigger::Timer(Timer { length: None, .. }));
        !(self.has_vars
            || self.has_data
            || self.has(Kind::Pop)
            || self.nodes.iter().any(|node| !node.deferrals.is_empty())
            || self.arrows.iter().any(is_computed))
    }
}
