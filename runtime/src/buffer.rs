//! Input buffers: deferred events of which only the latest is kept, or that wait only for a time.
//!
//! The time that an event has left is an *expiry*: a timer among the machine's others, so that `update`,
//! `skip`, `next_timeout` and `run` need no case for it. An expiry is known by the place of its event
//! among the deferred ones, and is renumbered as those move up. So equal machines store equal values.

use core::time::Duration;

use super::call::{Call, ControlState, DeferredOf, TimersOf};
use super::list;
use super::outcome::Outcome;
use super::owned::Owned;
use super::timers::{self, Nanos, Timer};

/// Which of the events of one kind a `defer` line keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    All,
    Latest,
}

/// A deferred event of a machine with a buffer.
pub trait Buffered {
    type Kind: Copy + PartialEq;

    fn kind(&self) -> Self::Kind;
}

/// How the room for deferred events is divided.
#[derive(Clone, Copy)]
pub struct Room<'a, K> {
    /// Each of these kinds has a place of its own, since only the latest of it is ever kept.
    pub reserved: &'a [K],
    /// How many events of the other kinds can wait.
    pub shared: usize,
}

impl<K: Copy + PartialEq> Room<'_, K> {
    /// Whether one more event of this kind can be kept.
    pub fn admits<D: Buffered<Kind = K>>(
        &self,
        waiting: &[Option<D>],
        kind: K,
        keep: Keep,
    ) -> bool {
        let kinds = || waiting.iter().flatten().map(D::kind);
        let is_shared = |kind: &K| !self.reserved.contains(kind);
        let replaces = keep == Keep::Latest && kinds().any(|other| other == kind);
        let fits = !is_shared(&kind) || kinds().filter(is_shared).count() < self.shared;
        replaces || fits && !list::is_full(waiting)
    }
}

/// The expiry of the event in hand: the time that it has left, and what its timer keeps of its length.
pub type Expiry<L> = Option<(Nanos, L)>;

/// Lets the event in hand wait this long, from `late` ago, unless its time is running already.
#[inline]
pub fn limit<L: Default>(expiry: &mut Expiry<L>, length: Duration, late: Nanos) {
    expiry.get_or_insert((timers::length(length).saturating_sub(late), L::default()));
}

impl<C: ControlState> Call<'_, C>
where
    DeferredOf<C>: Buffered,
{
    /// Does what `defer` does, in a machine with a buffer.
    pub fn buffer(
        &mut self,
        control: &mut C,
        event: DeferredOf<C>,
        keep: Keep,
        room: Room<'_, <DeferredOf<C> as Buffered>::Kind>,
    ) -> Outcome {
        let kind = event.kind();
        let expiry = self.expiry.take();
        if !self.is_reoffering && !room.admits(self.owned.waiting(), kind, keep) {
            return self.refuse(event);
        }
        if keep == Keep::Latest {
            while let Some(place) = self.place_of_older(kind) {
                discard(control, self.owned, place);
            }
        }
        let place = self.place_to_keep();
        renumber::<C>(control.timers(), |other| {
            other.saturating_add((other >= place).into())
        });
        if let (Some((left, length)), Some(id)) = (expiry, C::expiry(place)) {
            timers::start(control.timers(), Timer::new(id, left, 0, length));
        }
        self.defer(event)
    }

    /// Finds a waiting event of this kind that came before the one in hand.
    fn place_of_older(&self, kind: <DeferredOf<C> as Buffered>::Kind) -> Option<usize> {
        let waiting = self.owned.waiting().iter().flatten();
        (waiting.take(self.place_to_keep())).position(|other| other.kind() == kind)
    }

    /// Returns the place for the event in hand. An event that is kept again goes back to its old
    /// place, and any other goes last.
    fn place_to_keep(&self) -> usize {
        if self.is_reoffering {
            self.owned.offered()
        } else {
            list::len(self.owned.waiting())
        }
    }
}

#[inline]
fn has_expiries<C: ControlState>() -> bool {
    C::expiry(0).is_some()
}

/// Drops the events whose time has run out by the present step, and says whether there were any.
#[inline]
pub(super) fn drop_expired<C: ControlState>(control: &mut C, call: &mut Call<'_, C>) -> bool {
    let mut has_dropped = false;
    while has_expiries::<C>() {
        let running = control.timers().iter().flatten();
        let mut due = running.take_while(|timer| timer.left.saturating_add(call.late) <= 0);
        let Some(place) = due.find_map(|timer| C::place_of(timer.id)) else {
            break;
        };
        discard(control, call.owned, place);
        has_dropped = true;
    }
    has_dropped
}

/// Takes out the oldest event that has not been offered since the last step, and puts its expiry in
/// hand.
#[inline]
pub(super) fn take_offer<C: ControlState>(
    control: &mut C,
    call: &mut Call<'_, C>,
) -> Option<C::Event> {
    call.is_reoffering = true;
    if has_expiries::<C>() {
        call.expiry = take_expiry::<C>(control.timers(), call.owned.offered());
    }
    call.owned.take_offer()
}

fn discard<C: ControlState>(control: &mut C, owned: &mut C::Owned, place: usize) {
    take_expiry::<C>(control.timers(), place);
    owned.discard(place);
}

/// Stops the expiry of an event that is leaving its place, and moves the later ones up.
fn take_expiry<C: ControlState>(running: &mut TimersOf<C>, place: usize) -> Expiry<C::Length> {
    let is_own = |timer: &Timer<_, _>| C::place_of(timer.id) == Some(place);
    let index = running.iter().flatten().position(is_own);
    let own = index.and_then(|index| list::remove(running, index));
    renumber::<C>(running, |other| {
        other.saturating_sub((other > place).into())
    });
    own.map(|timer| (timer.left, timer.length))
}

fn renumber<C: ControlState>(running: &mut TimersOf<C>, new_place: impl Fn(usize) -> usize) {
    for timer in running.iter_mut().flatten() {
        if let Some(id) = C::place_of(timer.id).and_then(|place| C::expiry(new_place(place))) {
            timer.id = id;
        }
    }
}

/// Moves the expiries to the end, in the order of their events, for a comparison of machines. All that are
/// due together end before any timer fires, so their rank among the timers has no effect.
pub fn order_expiries<C: ControlState>(running: &mut TimersOf<C>) {
    for place in 0..running.len() {
        let is_own = |timer: &Timer<_, _>| C::place_of(timer.id) == Some(place);
        let index = running.iter().flatten().position(is_own);
        if let Some(expiry) = index.and_then(|index| list::remove(running, index)) {
            list::push(running, usize::MAX, expiry);
        }
    }
}

/// Does what [`timers::suspend`] does. The expiries run on, as their events are not pushed.
pub fn suspend<C: ControlState>(copy: &mut TimersOf<C>, late: Nanos, lock: Option<C::Timer>) {
    list::retain(copy, |timer| C::place_of(timer.id).is_none());
    timers::suspend(copy, late, lock);
}

/// Does what [`timers::resume`] does, and keeps the expiries.
pub fn resume<C: ControlState>(
    running: &mut TimersOf<C>,
    suspended: &TimersOf<C>,
    late: Nanos,
    lock: Option<C::Timer>,
) {
    list::retain(running, |timer| {
        Some(timer.id) == lock || C::place_of(timer.id).is_some()
    });
    timers::go_on(running, suspended, late);
}

/// Used inside an implementation of `ControlState` or `Saved`, this says which variant of `Timer`
/// is an expiry.
#[doc(hidden)]
#[macro_export]
macro_rules! expiries {
    (Timer::$variant:ident) => {
        #[inline]
        fn expiry(place: usize) -> ::core::option::Option<Timer> {
            <u16 as ::core::convert::TryFrom<usize>>::try_from(place)
                .ok()
                .map(Timer::$variant)
        }

        #[inline]
        fn place_of(timer: Timer) -> ::core::option::Option<usize> {
            if let Timer::$variant(place) = timer {
                Some(place as usize)
            } else {
                None
            }
        }
    };
}
