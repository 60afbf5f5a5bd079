//! States, regions and the pseudo-states between them.

use std::time::Duration;

use super::{Action, ArrowId, Chart, EventId, Expr, MethodId, NodeId, RegionId, TimerId};
use crate::span::Span;

impl RegionId {
    pub const TOP: Self = Self(0);
}

/// The top level, the inside of a composite, or one `--` part of it. It holds at least one state.
#[derive(Clone, Debug)]
pub struct Region {
    pub owner: Option<NodeId>,
    /// Its direct children, in preorder.
    pub nodes: Vec<NodeId>,
    /// Its targets lie inside the region, at any depth. Several initial arrows lead to a choice.
    pub initial: Entry,
    /// The arrows out of its `[any]` states, in the order in which they are tried.
    pub any: Vec<ArrowId>,
}

/// A way into a region that is taken at once: an initial arrow, or the default of a history.
#[derive(Clone, Debug)]
pub struct Entry {
    /// As in [`super::Arrow::targets`], but never empty and never `[pop]`.
    pub targets: Vec<NodeId>,
    pub actions: Vec<Action>,
    /// `None` where it is a guess.
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Node {
    /// The diagram's id, or the name of a generated node. Unique.
    pub id: String,
    /// `UpperCamelCase`; unique among states.
    pub name: String,
    /// Descriptions and note lines that are documentation.
    pub docs: Vec<String>,
    /// The first mention, or the arrow that gave rise to it.
    pub span: Span,
    pub region: RegionId,
    /// One past its last descendant.
    pub end: NodeId,
    pub kind: NodeKind,
}

#[derive(Clone, Debug)]
pub enum NodeKind {
    State(Box<State>),
    Choice(Decision),
    /// Of the node's region, which is not the top. Following defaults never leads back to it.
    History {
        deep: bool,
        default: Option<Entry>,
    },
    /// Always in the top region.
    Pop,
}

/// A simple state, or a composite if it has regions.
#[derive(Clone, Debug, Default)]
pub struct State {
    pub regions: Vec<RegionId>,
    /// The region that this simple state finishes: its own, or one around it.
    pub final_for: Option<RegionId>,
    /// Arrows and internal transitions. Those of one trigger are in the order in which they are tried.
    pub arrows: Vec<ArrowId>,
    /// Started on entry, in this order.
    pub timers: Vec<TimerId>,
    pub deferrals: Vec<Deferral>,
    pub entry: Vec<Action>,
    pub exit: Vec<Action>,
    pub update: Vec<Action>,
    pub fixed_update: Vec<Action>,
    /// Only on a simple state, in a chart where no composite has several regions.
    pub lock: Option<Duration>,
    pub hooks: StateHooks,
}

impl State {
    /// Whether it is a final state of the top level.
    pub fn finishes_machine(&self) -> bool {
        self.final_for == Some(RegionId::TOP)
    }
}

/// The generated names for one state.
#[derive(Clone, Debug, Default)]
pub struct StateHooks {
    /// `snake_case`, unique among states, with no keyword escape: `in_air`.
    pub stem: String,
    /// The methods of `Actions`, such as `enter_in_air`.
    pub enter: String,
    pub exit: String,
    pub update: String,
    pub fixed_update: String,
}

#[derive(Clone, Debug)]
pub struct Deferral {
    /// Its payload is not borrowed.
    pub event: EventId,
    pub guard: Option<Expr>,
    pub span: Span,
}

/// How a choice picks one of its arrows. Those arrows have no guard of their own.
#[derive(Clone, Debug)]
pub enum Decision {
    /// The first branch whose guard holds. The last, and only the last, has no guard.
    Guards(Vec<Branch>),
    /// An arrow for each variant of the method's answer, in the same order.
    Question {
        method: MethodId,
        arrows: Vec<ArrowId>,
    },
}

#[derive(Clone, Debug)]
pub struct Branch {
    pub guard: Option<Expr>,
    pub pick: Pick,
}

#[derive(Clone, Debug)]
pub enum Pick {
    Arrow(ArrowId),
    /// The first arrow whose bound exceeds the draw. A bound is the running share times 2^32,
    /// rounded up, so the last is 2^32.
    Weighted(Vec<(u64, ArrowId)>),
}

impl Decision {
    pub fn arrows(&self) -> Vec<ArrowId> {
        match self {
            Self::Question { arrows, .. } => arrows.clone(),
            Self::Guards(branches) => branches.iter().flat_map(|b| b.pick.arrows()).collect(),
        }
    }
}

impl Pick {
    pub fn arrows(&self) -> Vec<ArrowId> {
        match self {
            Self::Arrow(arrow) => vec![*arrow],
            Self::Weighted(shares) => shares.iter().map(|&(_, arrow)| arrow).collect(),
        }
    }
}

impl Node {
    pub fn state(&self) -> Option<&State> {
        match &self.kind {
            NodeKind::State(state) => Some(state),
            _ => None,
        }
    }

    /// Empty unless it is a composite.
    pub fn regions(&self) -> &[RegionId] {
        self.state().map_or(&[], |state| &state.regions)
    }

    pub fn is_simple(&self) -> bool {
        self.state().is_some_and(|state| state.regions.is_empty())
    }
}

impl Chart {
    /// Simple states and composites, in preorder.
    pub fn states(&self) -> impl Iterator<Item = (NodeId, &State)> {
        self.node_ids()
            .filter_map(|id| Some((id, self[id].state()?)))
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self[self[node].region].owner
    }

    /// The node, then each composite around it.
    pub fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.parent(node))
    }

    /// The region, then each region around it.
    pub fn regions_around(&self, region: RegionId) -> impl Iterator<Item = RegionId> {
        std::iter::successors(Some(region), |&region| {
            Some(self[self[region].owner?].region)
        })
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn covers(&self, outer: NodeId, inner: NodeId) -> bool {
        outer <= inner && inner < self[outer].end
    }

    /// Whether `node` lies in `region`, at any depth.
    pub fn holds(&self, region: RegionId, node: NodeId) -> bool {
        let nodes = &self[region].nodes;
        nodes.first().is_some_and(|&first| first <= node)
            && nodes.last().is_some_and(|&last| node < self[last].end)
    }

    /// Whether several states can be active side by side.
    pub fn has_regions(&self) -> bool {
        self.states().any(|(_, state)| state.regions.len() > 1)
    }

    /// Every action, wherever it is written.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        let on_nodes = self.nodes.iter().flat_map(|node| match &node.kind {
            NodeKind::State(state) => vec![
                &state.entry,
                &state.exit,
                &state.update,
                &state.fixed_update,
            ],
            NodeKind::History { default, .. } => default.iter().map(|d| &d.actions).collect(),
            NodeKind::Choice(_) | NodeKind::Pop => Vec::new(),
        });
        let on_regions = self.regions.iter().map(|region| &region.initial.actions);
        let on_arrows = self.arrows.iter().map(|arrow| &arrow.actions);
        on_nodes.chain(on_regions).chain(on_arrows).flatten()
    }
}
