//! The statements of a step program.

use std::ops::Range;

use mmd2rs_runtime::buffer::Keep;
use mmd2rs_runtime::{Fault, Outcome};

use super::{ProcedureId, Slot};
use crate::model::{
    Argument, ArrowId, CarrierId, CompletionId, EventId, Expr, MethodId, NodeId, Place, RegionId,
    TimerId, VarId,
};

pub type Block = Vec<Statement>;

/// The names of the payload fields that are passed as clones, because the step needs them later.
pub type Cloned = Vec<String>;

/// The local that holds one past the lane of the latest source that took the trigger.
pub const TAKEN: usize = 0;
/// The local that holds one past the last lane that the arrows chosen so far exit. Each later local
/// holds the arrow that was chosen in one lane.
pub const CLAIMED: usize = 1;

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    If(Condition, Block, Block),
    /// Runs the arm that covers the subject's value, if any. Arms are in order and do not overlap.
    Switch(Subject, Vec<Arm>),
    /// Runs the block until it breaks or returns. Each `Continue` counts towards the step limit.
    Loop(Block),
    Break,
    Continue,
    Return,
    Call(ProcedureId, Cloned),
    /// Sets a local.
    Set(usize, usize),
    /// Begins a `weighted` choice with this many branches, each of which weighs nothing so far.
    ClearWeights(usize),
    /// Gives the branch with this index its weight, which is never below `least`.
    Weigh {
        index: usize,
        arrow: ArrowId,
        weight: Expr,
        least: u64,
    },
    /// Runs the block if a tabled arrow leaves the active state on the event in hand. That arrow is
    /// then in hand.
    IfTabled(Block),

    /// Returns from `can`.
    Answer(bool),
    /// Returns from a reaction. `Transitioned` and `Handled` tell the schedule that a step was taken.
    Reply(Outcome),
    /// Keeps an outcome for `ReplyNoted`.
    Note(Outcome),
    /// Replies with the outcome that this procedure has noted, or else `Ignored`.
    ReplyNoted,
    /// Replies with what the procedure replies.
    Delegate(ProcedureId),
    /// Keeps the event in hand, and replies whether there was room for it.
    Defer(EventId),
    /// Does what `Defer` does, in a machine that has a `defer` line with options.
    Buffer(EventId, Keep),
    /// Reports a fault, after which the step goes on.
    Fault(Fault),
    /// Has the schedule throw the step away when the reaction has returned.
    Abandon,

    /// Calls an action.
    Do(MethodId, Vec<Argument>, Cloned),
    /// Calls an action, and keeps what it returns for the [`Expr::Computed`] with this number.
    Compute(usize, MethodId, Vec<Argument>, Cloned),
    /// Puts a value in a field or a carrier.
    Store(Place, Argument, Cloned),
    Data(DataChange),
    Notify(Notice),
    /// Calls a general hook for the tabled arrow in hand.
    NotifyTabled(TabledNotice),
    /// Makes the target of the tabled arrow in hand the active state.
    FollowTabled,
    Assign(VarId, Expr),
    SetLane(Lanes, usize, Slot),
    /// Puts the choice in its lane, to be decided later in the step.
    Pause(NodeId),
    /// Copies some lanes into the region's history.
    Record {
        from: Lanes,
        region: RegionId,
    },
    /// Makes the states that the region remembers the goal.
    Recall(RegionId),
    /// Keeps a copy of what is active, for the rest of the step.
    Take(Snapshot),
    /// Takes an empty snapshot. The first step uses this, since nothing was active before it.
    TakeEmpty(Snapshot),

    /// Starts a timer. One that limits a deferral becomes the expiry of the event in hand.
    StartTimer(TimerId),
    /// Starts the lock, for as long as this state's `lock` line says.
    StartLock(NodeId),
    StopTimer(TimerId),
    /// Stops every timer but the lock.
    StopTimers,
    /// Has `run` drop the activity in this slot, whose state is being exited.
    StopActivity(usize),
    /// Notes how late the state was entered, for its share of `dt`.
    MarkEntered(NodeId),
    /// Sets `dt` to the state's share of it, for the block.
    WithShare(NodeId, Block),
    /// Makes the active state's animation the one that plays, and calls `on_animation`.
    Animate,
    /// Stores whether a state was entered while the lock ran.
    SetAnimationWaits(bool),

    /// Queues the event, or runs the block if the queue is full.
    Raise(EventId, Block),
    /// Queues the completion unless it is queued already. There is always room.
    Complete(CompletionId),

    /// Puts the step's [`Snapshot::Frame`], if it has one, on the stack, which has room.
    Push,
    /// Takes a frame from the stack and runs the first block with its states as the goal, or runs the
    /// second block if the stack is empty.
    Pop(Block, Block),
    /// Replaces the timers with those of the frame that the enclosing `Pop` took.
    ResumeTimers,
    ClearStack,
}

/// What becomes of the states' data as states come and go. A step that fails undoes each of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataChange {
    /// Gives each field of a state that is being entered the pending value of its carrier, or else the
    /// handed one, or else its default. A state that has its data already, from the stack, keeps it.
    Fill(NodeId),
    /// Hands the fields of a state that is being exited to their carriers.
    Release(NodeId),
    /// Drops the value that an exited state has handed to the carrier, if there is one.
    Discard(CarrierId),
    /// Takes the handed fields of the states in the step's [`Snapshot::Frame`], if it has one, and puts
    /// them on the stack.
    Push,
    /// Takes the latest data from the stack, for the states that `[pop]` is about to enter.
    Pop,
    ClearStack,
}

/// What a step keeps of the machine as it was when the step began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Snapshot {
    /// The active states, as [`Lanes::Before`].
    Lanes,
    /// The active states and their timers, for a `push`.
    Frame,
    /// The timers, for [`Expr::ElapsedBeforeStep`].
    Timers,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arm {
    /// The values for which the body runs. The range is never empty.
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

    /// The values, for any subject but a draw.
    pub fn indices(&self) -> Range<usize> {
        self.values.start as usize..self.values.end as usize
    }

    /// The arm of a switch that runs for this value.
    pub fn covering(arms: &[Self], value: u64) -> Option<&Self> {
        let arm = arms.get(arms.partition_point(|arm| arm.values.end <= value))?;
        arm.values.contains(&value).then_some(arm)
    }
}

/// What a switch looks at.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// The slot in one lane.
    Lane(Lanes, usize),
    Local(usize),
    /// The id of the event in hand. Each arm can use up that event's fields.
    Event,
    /// The id of the event in hand. The arms only borrow that event's fields.
    BorrowedEvent,
    /// The completion in hand, as an index into [`super::Layout::queued`].
    Completion,
    /// The timer in hand, by [`super::Layout::clock_index`].
    Timer,
    /// The index of the variant that the question returns. There is an arm for each.
    Question(MethodId),
    /// The id of the state that a setup has at this position, or the number of nodes if it has none.
    /// There is an arm for each case.
    Target(usize),
    /// Which list of actions the tabled arrow in hand has, if any.
    TabledActions,
    /// A random `u32`. The arms cover every value.
    Draw,
    /// The index of the branch that is drawn by the weights. There is an arm for each, and the last arm
    /// runs if all weigh nothing.
    Weights,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Holds(Expr),
    /// The lane holds one of these slots.
    At(Lanes, usize, Range<Slot>),
    /// The local is no greater than the number.
    AtMost(usize, usize),
    /// The arrows without a trigger have yet to be tried.
    Unsettled,
    /// A state was entered while the lock ran.
    AnimationWaits,
    /// The step under way has been abandoned.
    Abandoned,
    /// The call has passed the step limit.
    Exhausted,
    Running(Clock),
    /// The state holds its data, as it has not been exited.
    HasData(NodeId),
    StackEmpty,
    StackFull,
    HasQueued,
    HasDeferredToOffer,
    DeferredFull,
    /// In a machine with a buffer, there is no room for one more such event.
    BufferFull(EventId, Keep),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    pub const NEVER: Self = Self::Any(Vec::new());

    pub fn is_never(&self) -> bool {
        *self == Self::NEVER
    }

    /// The condition that every part holds, or `None` if there is no part.
    pub fn all(mut parts: Vec<Self>) -> Option<Self> {
        match parts.len() {
            0 | 1 => parts.pop(),
            _ => Some(Self::All(parts)),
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
    /// What was active when the step began.
    Before,
    /// What a history or `[pop]` is entering again.
    Goal,
    History(RegionId),
    /// The target of the tabled arrow in hand.
    Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    Timer(TimerId),
    Lock,
    /// The time left to the deferred event in this place.
    Expiry(usize),
}

/// A call to the optional hooks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    Enter(NodeId),
    Exit(NodeId),
    Update(NodeId),
    FixedUpdate(NodeId),
    /// An arrow that the diagram has, or an internal transition, is taken.
    Transition(ArrowId),
}

/// The part of a tabled arrow that a hook is told of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TabledNotice {
    Exit,
    Transition,
    Enter,
}

impl Statement {
    pub fn when(condition: Condition, then: Block) -> Self {
        Self::If(condition, then, Vec::new())
    }

    pub fn call(procedure: ProcedureId) -> Self {
        Self::Call(procedure, Vec::new())
    }

    /// Whether the procedure has ended after this statement, whichever way it went.
    pub fn returns(&self) -> bool {
        match self {
            Self::Return
            | Self::Answer(_)
            | Self::Reply(_)
            | Self::ReplyNoted
            | Self::Delegate(_)
            | Self::Defer(_)
            | Self::Buffer(..) => true,
            Self::If(_, then, otherwise) => returns(then) && returns(otherwise),
            _ => false,
        }
    }

    /// The blocks directly inside the statement.
    pub fn blocks(&self) -> Vec<&Block> {
        match self {
            Self::If(_, first, second) | Self::Pop(first, second) => vec![first, second],
            Self::Switch(_, arms) => arms.iter().map(|arm| &arm.body).collect(),
            Self::Loop(block)
            | Self::IfTabled(block)
            | Self::WithShare(_, block)
            | Self::Raise(_, block) => vec![block],
            _ => Vec::new(),
        }
    }

    /// The blocks of an `If` or a `Switch`, of which at most one runs.
    pub(super) fn blocks_mut(&mut self) -> Vec<&mut Block> {
        match self {
            Self::If(_, then, otherwise) => vec![then, otherwise],
            Self::Switch(_, arms) => arms.iter_mut().map(|arm| &mut arm.body).collect(),
            _ => Vec::new(),
        }
    }
}

/// Whether the procedure has ended after the block.
pub fn returns(block: &[Statement]) -> bool {
    block.last().is_some_and(Statement::returns)
}

/// Visits every statement, outermost first, without following calls.
pub fn walk<'a>(block: &'a [Statement], visit: &mut dyn FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        for inner in statement.blocks() {
            walk(inner, visit);
        }
    }
}
