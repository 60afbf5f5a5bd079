//! Arrows, and what sets them off.

use std::time::Duration;

use super::{
    Action, Argument, ArrowId, Chart, CompletionId, EventId, Expr, MethodId, NodeId, RegionId,
    TimerId,
};
use crate::span::Span;

/// An arrow or an internal transition. A label with several events gives one for each.
#[derive(Clone, Debug)]
pub struct Arrow {
    pub source: Source,
    pub trigger: Trigger,
    pub guard: Option<Expr>,
    pub actions: Vec<Action>,
    /// None for an internal transition. Several, in preorder, for a fork: then each pair lies in
    /// sibling regions, and none is `[pop]`.
    pub targets: Vec<NodeId>,
    /// What `on_transition` is told. `None` for an internal transition, and for the generated arrow
    /// into a generated question, whose branches are the arrows that were drawn.
    pub drawn: Option<Drawn>,
    pub span: Span,
}

impl Arrow {
    pub fn is_internal(&self) -> bool {
        self.targets.is_empty()
    }

    /// Whether the diagram has it, as an arrow or as a line on a state.
    pub fn is_written(&self) -> bool {
        self.drawn.is_some() || self.is_internal()
    }
}

impl Chart {
    /// Whether the arrow leads out of a choice.
    pub fn is_branch(&self, arrow: &Arrow) -> bool {
        matches!(arrow.source, Source::Node(node) if self[node].state().is_none())
    }

    /// The arrows of states and of `[any]`. Those of one source are in the order in which they are tried.
    pub fn ranked_arrows(&self) -> impl Iterator<Item = ArrowId> {
        let of_states = self.states().flat_map(|(_, state)| &state.arrows);
        let of_any = self.regions.iter().flat_map(|region| &region.any);
        of_states.chain(of_any).copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// A state or a choice.
    Node(NodeId),
    Any(RegionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Trigger {
    Event(EventId),
    Timer(TimerId),
    Completion(CompletionId),
    /// Taken as soon as its guard holds; also every branch of a choice.
    Always,
}

/// An arrow as the picture shows it.
#[derive(Clone, Debug)]
pub struct Drawn {
    /// The diagram's ids, or `[*]`.
    pub source: String,
    pub target: String,
    /// The event that the label names, if any.
    pub event: Option<EventId>,
    /// As written; empty if there is none.
    pub label: String,
    pub line: u32,
}

/// Shared by all arrows of one state that wait for the same length.
#[derive(Clone, Debug)]
pub struct Timer {
    pub state: NodeId,
    pub length: Length,
    /// `every`: its arrows are internal.
    pub repeats: bool,
    pub span: Span,
}

impl Timer {
    /// How its label begins.
    pub fn word(&self) -> &'static str {
        if self.repeats { "every" } else { "after" }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Length {
    /// At least 1 ns and at most `i64::MAX` ns.
    Fixed(Duration),
    Computed(MethodId, Vec<Argument>),
}

/// A composite's regions have finished: all of them, or those that lead into one join.
#[derive(Clone, Debug)]
pub struct Completion {
    /// The composite, which is the source of the arrows that wait for it.
    pub state: NodeId,
    /// It holds while one simple state of each list is active.
    pub finals: Vec<Vec<NodeId>>,
}
