//! The results and errors of a machine's calls.

use core::convert::Infallible;
use core::error::Error;
use core::fmt;

/// What a call did. If several of these happened in one call, the outcome is the one that is listed
/// first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// A limit was reached. The machine is still valid, unless the fault is `Poisoned`.
    Fault(Fault),
    /// An arrow was taken.
    Transitioned,
    /// Actions ran, but no state was left.
    Handled,
    /// The event is kept for a later state.
    Deferred,
    /// There is an arrow for the event, but its guard did not hold.
    Guarded,
    /// No active state takes the event, and nothing happened.
    Ignored,
}

/// A limit that a machine ran into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// An arrow with `push` was not taken, because the stack is full.
    StackFull,
    /// A choice led to `[pop]` on an empty stack, so the step was not taken.
    StackEmpty,
    /// A raised event was dropped, because too many are waiting.
    RaisedFull,
    /// An event was dropped instead of deferred, because too many are waiting.
    DeferredFull,
    /// The call was stopped after more than 65,536 steps.
    StepLimit,
    /// An action panicked after it had taken a state's data with `move`. The machine runs nothing more.
    Poisoned,
    /// An activity could not be started again, as an earlier `run` had moved a field into it.
    ActivityLost,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::StackFull => "the state stack is full",
            Self::StackEmpty => "the state stack is empty",
            Self::RaisedFull => "the queue of raised events is full",
            Self::DeferredFull => "the queue of deferred events is full",
            Self::StepLimit => "one call took more than 65,536 steps",
            Self::Poisoned => "a step was stopped after it had moved a state's data",
            Self::ActivityLost => "an activity that had taken a state's data was stopped",
        })
    }
}

impl Error for Fault {}

/// Why `try_dispatch` did not succeed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TryError<S, K, E = Infallible> {
    /// No active state has an arrow for the event.
    Ignored {
        /// The active state; with regions, the first.
        state: S,
        /// The event that was refused.
        event: K,
    },
    /// There is an arrow for the event, but its guard did not hold.
    Guarded {
        /// The active state; with regions, the first.
        state: S,
        /// The event that was refused.
        event: K,
    },
    /// A limit was reached.
    Fault(Fault),
    /// An action or question failed.
    Action(E),
}

impl<S, K, E> TryError<S, K, E> {
    /// Judges a call by what became of its own event, and by the outcome of all of it.
    #[doc(hidden)]
    pub fn judge(own: Outcome, all: Outcome, state: S, event: K) -> Result<Outcome, Self> {
        match (own, all) {
            (_, Outcome::Fault(fault)) => Err(Self::Fault(fault)),
            (Outcome::Ignored, _) => Err(Self::Ignored { state, event }),
            (Outcome::Guarded, _) => Err(Self::Guarded { state, event }),
            _ => Ok(all),
        }
    }
}

impl<S: fmt::Display, K: fmt::Display, E: fmt::Display> fmt::Display for TryError<S, K, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ignored { state, event } => {
                write!(f, "event {event} is not allowed in state {state}")
            }
            Self::Guarded { state, event } => {
                write!(f, "a guard refused event {event} in state {state}")
            }
            Self::Fault(fault) => fault.fmt(f),
            Self::Action(error) => error.fmt(f),
        }
    }
}

impl<S, K, E> Error for TryError<S, K, E> where Self: fmt::Debug + fmt::Display {}

/// The states given to `resume` cannot be all that is active at one time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct InvalidStates;

impl InvalidStates {
    #[doc(hidden)]
    pub const VALUE: Self = Self;
}

impl fmt::Display for InvalidStates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the states are not exactly one for each active region")
    }
}

impl Error for InvalidStates {}

/// The text given to `from_str` names nothing in the diagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UnknownName {
    kind: &'static str,
}

impl UnknownName {
    #[doc(hidden)]
    #[must_use]
    pub const fn new(kind: &'static str) -> Self {
        Self { kind }
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the diagram has no {} of that name", self.kind)
    }
}

impl Error for UnknownName {}
