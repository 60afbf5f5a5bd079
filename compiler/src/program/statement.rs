//! The statements of a step program.

use std::ops::Range;

use mmd2rs_runtime::{Fault, Outcome};

use super::{Owed, ProcedureId, Slot};
use crate::model::{
    Argument, ArrowId, EventId, Expr, Length, MethodId, NodeId, RegionId, TimerId, VarId,
};

pub type Block = Vec<Statement>;

/// The names of payload fields that are passed as clones, because the step needs them later.
pub type Cloned = Vec<String>;

/// A local: one past the lane of the latest source that took the trigger.
pub const TAKEN: usize = 0;
/// A local: one past the last lane that the arrows chosen so far exit. Each later local holds the
/// arrow chosen in one lane.
pub const CLAIMED: usize = 1;

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    If(Condition, Block, Block),
    /// Runs the arm that covers the subject's value, if any. Arms are in order and do not overlap.
    Switch(Subject, Vec<Arm>),
    Loop(Block),
    Break,
    Continue,
    Return,
    /// Returns from a procedure that answers yes or no.
    Answer(bool),
    Call(ProcedureId, Cloned),
    /// Sets a local.
    Set(usize, usize),
    /// Runs the block on a copy of the storage, which replaces it only if the block ends well and
    /// has not raised [`Flag::Abandoned`]; else what [`Self::MarkEntered`] noted in it is forgotten
    /// too. The block does not return or touch deferred events.
    Atomic(Block),
    /// Runs the block with the next event from there, if there is one.
    Receive(Inbox, Block),
    /// Runs the block if the program has a route for the event in hand and the active state. That
    /// route is then in hand.
    Route(Block),

    /// Calls an action.
    Do(MethodId, Vec<Argument>, Cloned),
    Notify(Notice),
    /// Gives notice of the route in hand, as of any arrow.
    NotifyRoute,
    Assign(VarId, Expr),
    SetFlag(Flag, bool),
    SetLane(Lanes, usize, Slot),
    /// Puts the choice in its lane, to be decided later in the step.
    Pause(NodeId),
    CopyLanes {
        from: Lanes,
        to: Lanes,
        lanes: Range<usize>,
    },

    /// Counts a step, with its outcome.
    Stepped(Outcome),
    /// Counts work that may come without end and yet make no step.
    Round,
    Note(Outcome),
    /// Notes the fault and reports it.
    Fault(Fault),

    StartTimer(Clock, Length),
    StopTimer(Clock),
    /// Stops all but the lock.
    StopTimers,
    /// Takes `dt` off every timer, and is that late.
    AdvanceTime,
    /// Is no longer late.
    CatchUp,
    /// Forgets how overdue the timers are.
    ForgiveTimers,
    /// Notes how late the state was entered, for its share of `dt`.
    MarkEntered(NodeId),
    /// Sets `dt` to the state's share of it, for the block.
    WithShare(NodeId, Block),
    /// Makes the active state's animation the one that plays, and says so.
    Animate,

    /// Queues it, or runs the block if the queue is full.
    Raise(EventId, Block),
    /// Queues it unless it is queued already. There is always room.
    Owe(Owed),
    /// Removes the first of the queue.
    DropOwed,
    ClearOwed,
    /// Keeps the event in hand, or runs the block if there is no room.
    Defer(EventId, Block),
    /// Gives every deferred event another chance, or none of them.
    OfferDeferred(bool),

    /// Holds a frame with the active states and their timers.
    Capture,
    /// Puts the frame in hand, if any, on the stack, which has room.
    Push,
    /// Takes a frame from the stack in hand, and makes its states the goal.
    Pop,
    /// Replaces the timers with those of the frame in hand.
    ResumeTimers,
    ClearStack,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arm {
    /// Never empty.
    pub values: Range<u64>,
    pub body: Block,
}

impl Arm {
    pub fn range(values: Range<usize>, body: Block) -> Self {
        let values = values.start as u64..values.end as u64;
        Self { values, body }
    }

    pub fn one(value: usize, body: Block) -> Self {
        Self::range(value..value + 1, body)
    }

    /// The arm of a switch that runs for this value.
    pub fn covering(arms: &[Self], value: u64) -> Option<&Self> {
        let arm = arms.get(arms.partition_point(|arm| arm.values.end <= value))?;
        arm.values.contains(&value).then_some(arm)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// A slot.
    Lane(Lanes, usize),
    Local(usize),
    /// The id of the event in hand. Each arm can use that event's fields.
    Event,
    /// The same, without giving the event up.
    BorrowedEvent,
    /// The first of the queue, as an index into [`super::Layout::owed`].
    Owed,
    /// The first timer, which is due, by [`super::Layout::clock_index`]. The machine is then as late
    /// as that timer.
    DueTimer,
    /// The index of the variant that the question returns. There is an arm for each.
    Question(MethodId),
    /// A random `u32`. The arms cover every value.
    Draw,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Holds(Expr),
    /// The lane holds one of these slots.
    At(Lanes, usize, Range<Slot>),
    /// The local is no greater.
    AtMost(usize, usize),
    Flag(Flag),
    /// The call has passed the step limit.
    Exhausted,
    Running(Clock),
    TimerDue,
    StackEmpty,
    StackFull,
    HasOwed,
    HasDeferredToOffer,
    DeferredFull,
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    pub const NEVER: Self = Self::Any(Vec::new());

    pub fn is_never(&self) -> bool {
        *self == Self::NEVER
    }

    /// Whether every part holds; `None` if there is none.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut parts: Vec<_> = parts.into_iter().collect();
        match parts.len() {
            0 | 1 => parts.pop(),
            _ => Some(Self::All(parts)),
        }
    }

    /// Those of an `At`.
    pub fn slots(&self) -> Option<Range<Slot>> {
        match self {
            Self::At(_, _, slots) => Some(slots.clone()),
            _ => None,
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }
}

/// A row of lanes. See [`super::Layout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lanes {
    Active,
    /// What was active when the step began. Lasts for the call.
    Before,
    /// What is about to be entered again. Lasts for the call.
    Goal,
    History(RegionId),
    /// The target of the route in hand.
    Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flag {
    /// Stored: the arrows without a trigger have yet to be tried.
    Unsettled,
    /// Stored: a state was entered while the lock ran.
    AnimationWaits,
    /// For the call: it does the work that is owed.
    Working,
    /// For the call: the event in hand is a deferred one.
    Reoffering,
    /// For the call: the step cannot be finished.
    Abandoned,
}

impl Flag {
    pub const COUNT: usize = 5;

    pub fn is_stored(self) -> bool {
        matches!(self, Self::Unsettled | Self::AnimationWaits)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    Timer(TimerId),
    Lock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inbox {
    Deferred,
    /// `next_event`.
    Caller,
    /// This one, which the machine has raised.
    Raised(EventId),
}

/// A call to the optional hooks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    Enter(NodeId),
    Exit(NodeId),
    Update(NodeId),
    FixedUpdate(NodeId),
    /// Of an arrow that was drawn.
    Transition(ArrowId),
}

impl Statement {
    pub fn when(condition: Condition, then: Block) -> Self {
        Self::If(condition, then, Vec::new())
    }

    pub fn call(procedure: ProcedureId) -> Self {
        Self::Call(procedure, Vec::new())
    }

    pub fn blocks(&self) -> Vec<&Block> {
        match self {
            Self::If(_, then, otherwise) => vec![then, otherwise],
            Self::Switch(_, arms) => arms.iter().map(|arm| &arm.body).collect(),
            Self::Loop(block)
            | Self::Atomic(block)
            | Self::Receive(_, block)
            | Self::Route(block)
            | Self::WithShare(_, block)
            | Self::Raise(_, block)
            | Self::Defer(_, block) => vec![block],
            _ => Vec::new(),
        }
    }

    /// The blocks that may or may not run.
    pub(super) fn blocks_mut(&mut self) -> Vec<&mut Block> {
        match self {
            Self::If(_, then, otherwise) => vec![then, otherwise],
            Self::Route(block) => vec![block],
            Self::Switch(_, arms) => arms.iter_mut().map(|arm| &mut arm.body).collect(),
            _ => Vec::new(),
        }
    }
}

/// Visits every statement, outermost first, without following calls.
pub fn walk<'a>(block: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        for inner in statement.blocks() {
            walk(inner, visit);
        }
    }
}
