//! What the schedule needs to know of a machine's storage, and what lasts for one call.
//!
//! A machine stores two things. Its *control state* (active states, timers, variables, queue and
//! stack) is small and is copied: a step works on a copy, which replaces the original when the step
//! commits. Its *owned values* (deferred events and the states' data) are never copied: a step
//! changes them in place, and puts them back if it fails.

use core::convert::Infallible;
use core::time::Duration;

use super::buffer::Expiry;
use super::data::{Cells, InCell, WithData};
use super::outcome::{Fault, Outcome};
use super::owned::{DeferredEvent, Owned};
use super::progress::Progress;
use super::timers::{self, Nanos, Timer};

/// The part of a machine that a step works on a copy of. A machine keeps the default of each method
/// whose feature its diagram does not use.
pub trait ControlState: Clone {
    /// An event that borrows nothing.
    type Event;
    /// Which of the diagram's timers a running timer is.
    type Timer: Copy + PartialEq;
    /// What a running timer keeps of its full length.
    type Length: Copy;
    /// A raised event or a completion.
    type Queued: Copy;
    type Owned: Owned<Self::Event>;
    type EntryTimes: EntryTimes;

    /// Whether an update action can change the control state, so that it must work on a copy.
    const UPDATES_WRITE: bool = false;

    /// The running timers, the soonest first.
    #[inline]
    fn timers(&mut self) -> &mut TimersOf<Self> {
        &mut []
    }

    /// The raised events and completions that wait for their step, the oldest first.
    #[inline]
    fn queue(&mut self) -> &mut QueueOf<Self> {
        &mut []
    }

    /// The flag that says that the arrows without a trigger have yet to be tried.
    #[inline]
    fn unsettled(&mut self) -> Option<&mut bool> {
        None
    }

    /// The event that was raised, or `None` for a completion.
    #[inline]
    fn raised_event(_queued: Self::Queued) -> Option<Self::Event> {
        None
    }

    /// The timer that ends the wait of the deferred event in this place. See [`super::buffer`].
    #[inline]
    #[must_use]
    fn expiry(_place: usize) -> Option<Self::Timer> {
        None
    }

    /// The place of the event whose wait the timer ends, if it is an expiry.
    #[inline]
    fn place_of(_timer: Self::Timer) -> Option<usize> {
        None
    }
}

pub type TimersOf<C> = [Option<Timer<<C as ControlState>::Timer, <C as ControlState>::Length>>];
pub type QueueOf<C> = [Option<<C as ControlState>::Queued>];

/// For each active state, how long before the end of an `update` it was entered. A state is known by
/// its position: a number that no state active along with it has.
pub trait EntryTimes: Clone {
    /// No state was entered during the call.
    const NONE: Self;

    fn set(&mut self, position: usize, late: Nanos);

    /// Returns `Nanos::MAX` for a state that was entered before the call.
    fn get(&self, position: usize) -> Nanos;
}

impl<const N: usize> EntryTimes for [Nanos; N] {
    const NONE: Self = [Nanos::MAX; N];

    #[inline]
    fn set(&mut self, position: usize, late: Nanos) {
        if let Some(entry) = self.get_mut(position) {
            *entry = late;
        }
    }

    #[inline]
    fn get(&self, position: usize) -> Nanos {
        self.as_slice().get(position).copied().unwrap_or(Nanos::MAX)
    }
}

/// What a step returns: an [`Outcome`], inside a `Result` if the machine is `fallible`.
pub trait Reply {
    type Error;

    fn into_result(self) -> Result<Outcome, Self::Error>;

    fn from_result(result: Result<Outcome, Self::Error>) -> Self;
}

impl Reply for Outcome {
    type Error = Infallible;

    #[inline]
    fn into_result(self) -> Result<Outcome, Infallible> {
        Ok(self)
    }

    #[inline]
    fn from_result(Ok(outcome): Result<Outcome, Infallible>) -> Self {
        outcome
    }
}

impl<E> Reply for Result<Outcome, E> {
    type Error = E;

    #[inline]
    fn into_result(self) -> Self {
        self
    }

    #[inline]
    fn from_result(result: Self) -> Self {
        result
    }
}

/// A moment in a call at which a tool can look at the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checkpoint {
    /// A step has committed.
    Stepped,
    /// A loop begins a round. The number tells this run of the loop from others in the call.
    Round(usize),
    /// `update` has fired the due timers, and comes to the update actions.
    CaughtUp,
}

type Carriers<C> = <<C as ControlState>::Owned as Owned<<C as ControlState>::Event>>::Carriers;
type UndoOf<C> = <<C as ControlState>::Owned as Owned<<C as ControlState>::Event>>::Undo;
pub(super) type DeferredOf<C> =
    <<C as ControlState>::Owned as Owned<<C as ControlState>::Event>>::Deferred;

/// What lasts for one call of a machine. If it is dropped in mid-step, by an error, a panic or a
/// cancellation, it puts the states' data back.
#[allow(clippy::struct_excessive_bools)]
pub struct Call<'a, C: ControlState> {
    pub owned: &'a mut C::Owned,
    pub carriers: Carriers<C>,
    pub(super) undo: UndoOf<C>,
    pub progress: Progress,
    /// The time from the present step to the end of the `update`.
    pub late: Nanos,
    pub expiry: Expiry<C::Length>,
    pub(super) entry_times: C::EntryTimes,
    /// The first event that found no room among the deferred ones.
    pub(super) refused: Option<DeferredOf<C>>,
    /// The step under way cannot be finished, so its copy is thrown away.
    pub(super) is_abandoned: bool,
    /// The event on offer is a deferred one.
    pub(super) is_reoffering: bool,
    /// The step that has failed is still owed, since it used up no event.
    pub(super) failed_step_is_owed: bool,
    /// The call does the work that is owed. A `dispatch` whose event nothing takes does not.
    pub(super) does_owed_work: bool,
    /// The call asks for `next_event`. A typed move does not, since that could lead anywhere.
    pub(super) asks_for_events: bool,
}

impl<C: ControlState> Drop for Call<'_, C> {
    #[inline]
    fn drop(&mut self) {
        self.owned.roll_back(&mut self.carriers, &mut self.undo);
    }
}

impl<'a, C: ControlState> Call<'a, C> {
    #[inline]
    pub fn new(owned: &'a mut C::Owned) -> Self {
        Self {
            owned,
            carriers: Default::default(),
            undo: Default::default(),
            progress: Progress::NONE,
            late: 0,
            expiry: None,
            entry_times: C::EntryTimes::NONE,
            refused: None,
            is_abandoned: false,
            is_reoffering: false,
            failed_step_is_owed: false,
            does_owed_work: false,
            asks_for_events: true,
        }
    }

    /// Notes that the state at `position` is entered now, for its share of `dt` and for its activities.
    #[inline]
    pub fn mark_entered(&mut self, position: usize) {
        self.entry_times.set(position, self.late);
    }

    /// The part of `dt` during which the state at `position` was active.
    #[inline]
    pub fn share(&self, position: usize, dt: Duration) -> Duration {
        timers::share(dt, self.entry_times.get(position))
    }

    /// Keeps the event for a later state, if there is room.
    #[inline]
    pub fn defer(&mut self, event: DeferredOf<C>) -> Outcome {
        match self.owned.defer(event, self.is_reoffering) {
            Ok(()) => Outcome::Deferred,
            Err(event) => self.refuse(event),
        }
    }

    /// Forgets that a deferred event was on offer.
    #[inline]
    pub(super) fn end_offer(&mut self) {
        self.is_reoffering = false;
        self.expiry = None;
    }

    /// Notes that the event has found no room among the deferred ones.
    #[inline]
    pub(super) fn refuse(&mut self, event: DeferredOf<C>) -> Outcome {
        self.refused.get_or_insert(event);
        Outcome::Fault(Fault::DeferredFull)
    }

    /// Takes the first event that found no room among the deferred ones.
    #[inline]
    pub(super) fn take_refused(&mut self) -> Option<C::Event> {
        self.refused.take().map(DeferredEvent::into_event)
    }

    /// Makes the fault the call's outcome, and gives it back for `on_fault`.
    #[inline]
    pub fn fault(&mut self, fault: Fault) -> Fault {
        self.progress.note(Outcome::Fault(fault));
        fault
    }

    /// Leaves the machine as it was before the step under way.
    #[inline]
    pub fn abandon_step(&mut self) {
        self.is_abandoned = true;
    }

    #[inline]
    pub fn is_abandoned(&self) -> bool {
        self.is_abandoned
    }
}

/// What the steps of a machine with state data do to that data.
impl<C, K, D, const STACK: usize, const STACKS: usize> Call<'_, C>
where
    C: ControlState<Owned = WithData<K, D, STACK, STACKS>>,
    K: Cells,
    D: Owned<C::Event>,
{
    /// Gives a state that is being entered its data.
    #[inline]
    pub fn enter<T: InCell<K>>(&mut self) {
        if !T::enter(&mut self.owned.data, &mut self.carriers) {
            self.lose_data::<()>();
        }
    }

    /// Hands the data of a state that is being exited to the carriers.
    #[inline]
    pub fn exit<T: InCell<K>>(&mut self) {
        T::exit(&mut self.owned.data, &mut self.carriers);
    }

    /// Keeps the data of the exited states for a later `[pop]`.
    pub fn push_data(&mut self) {
        self.undo.push(&mut self.carriers);
    }

    /// Brings back the data that was kept last.
    pub fn pop_data(&mut self) {
        self.owned.pop(&mut self.carriers, &mut self.undo);
    }

    /// Has the data on the stack dropped when the step commits.
    pub fn clear_stacked_data(&mut self) {
        self.undo.clear_stack();
    }

    /// Poisons the machine, because its data is not where the diagram proves it to be. That can
    /// only happen after a future was leaked in mid-step. Generated code calls this in place of a
    /// panic, and returns its result.
    #[cold]
    #[inline(always)]
    #[allow(clippy::inline_always)]
    pub fn lose_data<R: Nothing>(&mut self) -> R {
        self.undo.lose();
        self.abandon_step();
        R::NOTHING
    }
}

/// What a procedure returns when it gives up.
pub trait Nothing {
    const NOTHING: Self;
}

impl Nothing for () {
    const NOTHING: Self = ();
}

impl Nothing for Outcome {
    const NOTHING: Self = Self::Ignored;
}

impl<T: Nothing, E> Nothing for Result<T, E> {
    const NOTHING: Self = Ok(T::NOTHING);
}
