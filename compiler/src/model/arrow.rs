//! Arrows and their triggers.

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
    /// An internal transition has no target. An arrow into a fork has several, in preorder: each
    /// pair of them lies in parallel regions, and none is `[pop]`.
    pub targets: Vec<NodeId>,
    /// What `on_transition` is told. This is `None` for an internal transition, and for the arrow
    /// into a generated question, whose branches are the arrows that were drawn.
    pub drawn: Option<Drawn>,
    pub span: Span,
}

impl Arrow {
    pub fn is_internal(&self) -> bool {
        self.targets.is_empty()
    }

    /// Returns what a message calls this: an internal transition is a line on a state.
    pub fn noun(&self) -> &'static str {
        if self.is_internal() { "line" } else { "arrow" }
    }

    /// Whether the diagram shows this as an arrow or as a line on a state. If not, it is generated.
    pub fn is_written(&self) -> bool {
        self.drawn.is_some() || self.is_internal()
    }
}

impl Chart {
    /// Returns the region in which a source is drawn.
    pub fn region_of(&self, source: Source) -> RegionId {
        match source {
            Source::Node(node) => self[node].region,
            Source::Any(region) => region,
        }
    }

    /// Whether the arrow leads out of a choice.
    pub fn is_branch(&self, arrow: &Arrow) -> bool {
        matches!(arrow.source, Source::Node(node) if self[node].state().is_none())
    }

    /// Returns the arrows of states and of `[any]`. Those of one source are together, in the order
    /// in which they are tried.
    pub fn ranked_arrows(&self) -> impl Iterator<Item = ArrowId> {
        let of_states = self.states().flat_map(|(_, state)| &state.arrows);
        let of_any = self.regions.iter().flat_map(|region| &region.any);
        of_states.chain(of_any).copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// The arrow leaves this state or choice.
    Node(NodeId),
    Any(RegionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Trigger {
    Event(EventId),
    Timer(TimerId),
    Completion(CompletionId),
    /// The arrow is taken as soon as its guard holds. Every branch of a choice has this trigger too.
    Always,
}

/// An arrow as the picture shows it.
#[derive(Clone, Debug)]
pub struct Drawn {
    /// Each end is an id in the diagram, or `[*]`.
    pub source: String,
    pub target: String,
    /// The event that the label names, if any.
    pub event: Option<EventId>,
    /// The label as written, which is empty if the arrow has none.
    pub label: String,
    pub line: u32,
}

/// A timer, which is shared by all the arrows of one state that wait for the same length.
#[derive(Clone, Debug)]
pub struct Timer {
    pub state: NodeId,
    pub length: Length,
    /// The timer is written with `every`. Its arrows are then internal transitions.
    pub repeats: bool,
    /// The timer is the `for` of a `defer` line. It has no arrows and is not among its state's timers: it
    /// only gives its length to the expiry of each event that the line keeps.
    pub limits_deferral: bool,
    pub span: Span,
}

impl Timer {
    /// Returns the word with which the timer's label begins.
    pub fn word(&self) -> &'static str {
        match (self.limits_deferral, self.repeats) {
            (true, _) => "for",
            (_, true) => "every",
            _ => "after",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Length {
    /// The length is at least 1 ns and at most `i64::MAX` ns.
    Fixed(Duration),
    Computed(MethodId, Vec<Argument>),
    /// The length is a `Duration` that the machine holds, as in `after(backoff)` with such a variable.
    Value(Expr),
    /// The timer has no arrows, and only measures the time for [`Expr::Elapsed`]. A state has at most one.
    Stopwatch,
}

impl Length {
    /// Whether the length is only known when the timer starts.
    pub fn is_computed(&self) -> bool {
        matches!(self, Self::Computed(..) | Self::Value(_))
    }
}

/// The moment at which all regions of a composite have finished, or all that lead into one join. A
/// join's final states count for the whole composite too, so the composite's own arrows have a
/// guard that fails while the join is under way.
#[derive(Clone, Debug)]
pub struct Completion {
    /// The composite, which is the source of the arrows that wait for it.
    pub state: NodeId,
    /// The completion holds while one simple state of each list is active.
    pub finals: Vec<Vec<NodeId>>,
    /// Whether a join waits for it, and not the composite itself.
    pub is_join: bool,
}
