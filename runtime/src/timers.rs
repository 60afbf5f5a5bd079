//! The running timers, as a list in the order in which they fire.
//!
//! `update` takes all of `dt` off every timer at once, so one that is due has a time left of zero
//! or less. How far it is below zero says how *late* the machine is while it fires, and a timer that
//! starts then has run for that long already. No remainder is kept anywhere else, so a step that
//! fails loses no time.

use core::time::Duration;

use super::{list, support};

/// Time in nanoseconds, which reaches 292 years.
pub type Nanos = i64;

/// A running timer. `I` says which timer of the diagram it is. `L` is its full length, where that
/// must be kept.
// The struct is packed, so that a state and a timer fit in 16 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, packed(4))]
pub struct Timer<I: Copy, L: Copy = ()> {
    pub left: Nanos,
    pub length: L,
    pub id: I,
}

/// A list with room for `N` running timers.
pub type Timers<I, const N: usize, L = ()> = [Option<Timer<I, L>>; N];

impl<I: Copy, L: Copy> Timer<I, L> {
    /// A timer that was started `late` ago.
    #[inline]
    pub const fn new(id: I, nanos: Nanos, late: Nanos, length: L) -> Self {
        let left = nanos.saturating_sub(late);
        Self { left, length, id }
    }
}

#[inline]
#[must_use]
pub fn nanos(duration: Duration) -> Nanos {
    Nanos::try_from(duration.as_nanos()).unwrap_or(Nanos::MAX)
}

/// The length of a computed timer, which is never zero.
#[inline]
#[must_use]
pub fn length(duration: Duration) -> Nanos {
    const_length(duration)
}

#[inline]
#[allow(clippy::cast_possible_truncation)]
const fn const_length(duration: Duration) -> Nanos {
    match duration.as_nanos() {
        0 => 1,
        nanos if nanos > Nanos::MAX as u128 => Nanos::MAX,
        nanos => nanos as Nanos,
    }
}

#[inline]
#[must_use]
pub fn duration(nanos: Nanos) -> Duration {
    Duration::from_nanos(u64::try_from(nanos).unwrap_or(0))
}

/// The part of `dt` that belongs to a state which was entered `late` ago.
#[inline]
#[must_use]
pub fn share(dt: Duration, late: Nanos) -> Duration {
    if late >= nanos(dt) {
        dt
    } else {
        duration(late)
    }
}

/// Adds the timer behind all that are due no later. The list must have room.
#[inline]
pub const fn start<I: Copy, L: Copy>(mut timers: &mut [Option<Timer<I, L>>], timer: Timer<I, L>) {
    let mut carried = timer;
    while let [slot, rest @ ..] = timers {
        let Some(other) = *slot else {
            *slot = Some(carried);
            return;
        };
        if other.left > timer.left {
            *slot = Some(carried);
            carried = other;
        }
        timers = rest;
    }
}

/// Starts the timer `id`, as if it had been started `late` ago.
#[inline]
pub const fn begin<I: Copy>(timers: &mut [Option<Timer<I>>], id: I, length: Duration, late: Nanos) {
    start(timers, Timer::new(id, const_length(length), late, ()));
}

/// Does what [`begin`] does for a timer that keeps its full length, so that it can be saved.
#[inline]
pub const fn begin_keeping_length<I: Copy>(
    timers: &mut [Option<Timer<I, Nanos>>],
    id: I,
    length: Duration,
    late: Nanos,
) {
    let nanos = const_length(length);
    start(timers, Timer::new(id, nanos, late, nanos));
}

#[inline]
pub fn stop<I: Copy + PartialEq, L: Copy>(timers: &mut [Option<Timer<I, L>>], id: I) {
    if let Some(index) = position(timers, id) {
        list::remove(timers, index);
    }
}

/// Stops every timer but `kept`.
pub fn stop_all<I: Copy + PartialEq, L: Copy>(timers: &mut [Option<Timer<I, L>>], kept: Option<I>) {
    let kept = kept.and_then(|id| list::remove(timers, position(timers, id)?));
    list::clear(timers);
    if let Some(timer) = kept {
        start(timers, timer);
    }
}

#[inline]
pub fn is_running<I: Copy + PartialEq, L: Copy>(timers: &[Option<Timer<I, L>>], id: I) -> bool {
    position(timers, id).is_some()
}

#[inline]
fn position<I: Copy + PartialEq, L: Copy>(timers: &[Option<Timer<I, L>>], id: I) -> Option<usize> {
    timers
        .iter()
        .position(|slot| slot.is_some_and(|timer| { timer.id } == id))
}

#[inline]
pub fn advance<I: Copy, L: Copy>(timers: &mut [Option<Timer<I, L>>], nanos: Nanos) {
    let [Some(first), later @ ..] = timers else {
        return;
    };
    // Usually no timer falls due. With a branch of its own for that case, the optimiser can skip
    // the test for due timers that follows in `update`.
    if let Some(left @ 1..) = { first.left }.checked_sub(nanos) {
        first.left = left;
        shift(later, nanos);
    } else {
        support::cold();
        shift(timers, nanos);
    }
}

#[inline]
fn shift<I: Copy, L: Copy>(timers: &mut [Option<Timer<I, L>>], nanos: Nanos) {
    for timer in timers.iter_mut().flatten() {
        timer.left = timer.left.saturating_sub(nanos);
    }
}

/// Runs the timers down, but not past due. They keep the order in which they would have fired.
pub fn skip<I: Copy, L: Copy>(timers: &mut [Option<Timer<I, L>>], dt: Duration) {
    for timer in timers.iter_mut().flatten() {
        let left = timer.left;
        timer.left = left.saturating_sub(nanos(dt)).max(left.min(0));
    }
}

/// Resets the lateness of the due timers to zero, so that they count as due just now.
pub fn forgive<I: Copy, L: Copy>(timers: &mut [Option<Timer<I, L>>]) {
    for timer in timers.iter_mut().flatten() {
        timer.left = { timer.left }.max(0);
    }
}

#[inline]
pub fn is_due<I: Copy, L: Copy>(timers: &[Option<Timer<I, L>>]) -> bool {
    due(timers).is_some()
}

/// The timer that fires next, if it is due, and how late it is.
#[inline]
pub fn due<I: Copy, L: Copy>(timers: &[Option<Timer<I, L>>]) -> Option<(I, Nanos)> {
    let timer = list::first(timers)?;
    (timer.left <= 0).then_some((timer.id, timer.left.saturating_neg()))
}

#[inline]
pub fn next_timeout<I: Copy, L: Copy>(timers: &[Option<Timer<I, L>>]) -> Option<Duration> {
    list::first(timers).map(|timer| duration(timer.left))
}

/// The length of a stopwatch: a timer that has no arrows, and only measures how long its state is active.
pub const STOPWATCH: Duration = Duration::from_nanos(Nanos::MAX.unsigned_abs());

/// How long the stopwatch `id` had run `late` ago, or zero if it has yet to start.
#[inline]
pub fn elapsed<I: Copy + PartialEq, L: Copy>(
    timers: &[Option<Timer<I, L>>],
    id: I,
    late: Nanos,
) -> Duration {
    let stopwatch = timers.iter().flatten().find(|timer| { timer.id } == id);
    let left = stopwatch.map_or(Nanos::MAX, |timer| timer.left);
    duration(Nanos::MAX.saturating_sub(left).saturating_sub(late))
}

/// Does what [`next_timeout`] does, for a machine with stopwatches.
#[inline]
pub fn next_timeout_but_for<I: Copy + PartialEq, L: Copy>(
    timers: &[Option<Timer<I, L>>],
    stopwatches: &[I],
) -> Option<Duration> {
    let mut running = timers.iter().flatten();
    running
        .find(|timer| !stopwatches.contains(&{ timer.id }))
        .map(|timer| duration(timer.left))
}

/// A timer that has more time left than this, 146 years, is a stopwatch or never fires.
const NEVER: Nanos = Nanos::MAX / 2;

/// How long it is until the next timer that will ever fire is due.
#[inline]
pub(super) fn time_to_next<I: Copy, L: Copy>(timers: &[Option<Timer<I, L>>]) -> Option<Nanos> {
    let left = list::first(timers)?.left;
    (left < NEVER).then_some(left)
}

/// Marks the running timers by taking a nanosecond off each. `run` can then tell a timer that kept
/// running through a call from one that the call started again. A deferred event can so expire a
/// nanosecond early. A stopwatch is left exact, since a step can read it.
#[inline]
pub(super) fn mark<I: Copy, L: Copy>(timers: &mut [Option<Timer<I, L>>]) {
    for timer in timers.iter_mut().flatten() {
        timer.left = { timer.left }.wrapping_sub((timer.left < NEVER).into());
    }
}

#[inline]
pub(super) fn unmark<I: Copy, L: Copy>(timers: &mut [Option<Timer<I, L>>]) {
    for timer in timers.iter_mut().flatten() {
        timer.left = { timer.left }.wrapping_add((timer.left < NEVER).into());
    }
}

/// Unmarks those of the timers that are copies of a `marked` one.
#[inline]
pub(super) fn unmark_copies<I: Copy + PartialEq, L: Copy>(
    timers: &mut [Option<Timer<I, L>>],
    marked: &[Option<Timer<I, L>>],
) {
    for slot in timers {
        if slot.is_some_and(|timer| is_among(&timer, marked, |old, new| old == new)) {
            unmark(core::slice::from_mut(slot));
        }
    }
}

/// Whether the timer is one of the `marked` ones, with just the time left that that one has.
#[inline]
fn is_among<I: Copy, L: Copy>(
    timer: &Timer<I, L>,
    marked: &[Option<Timer<I, L>>],
    is_same: impl Fn(I, I) -> bool,
) -> bool {
    let mut marked = marked.iter().flatten();
    marked.any(|old| is_same(old.id, timer.id) && { old.left } == { timer.left })
}

#[inline]
pub(super) fn are_same<I: Copy + PartialEq, L: Copy>(
    timers: &[Option<Timer<I, L>>],
    others: &[Option<Timer<I, L>>],
) -> bool {
    let key = |slot: &Option<Timer<I, L>>| slot.map(|timer| (timer.id, timer.left));
    timers.iter().zip(others).all(|(a, b)| key(a) == key(b))
}

/// Fills `timers` with those of `after`, and charges `dt` to the ones that kept running through the
/// call. Those are still as they were `marked`. They were started first, so they go first among
/// equals.
#[inline]
pub(super) fn skip_marked<I: Copy + PartialEq, L: Copy>(
    timers: &mut [Option<Timer<I, L>>],
    marked: &[Option<Timer<I, L>>],
    after: &[Option<Timer<I, L>>],
    dt: Duration,
    is_same: impl Fn(I, I) -> bool,
) {
    let is_old = |timer: &Timer<I, L>| is_among(timer, marked, &is_same);
    list::clear(timers);
    for timer in after.iter().flatten().filter(|timer| is_old(timer)) {
        start(timers, *timer);
    }
    unmark(timers);
    skip(timers, dt);
    for timer in after.iter().flatten().filter(|timer| !is_old(timer)) {
        start(timers, *timer);
    }
}

/// Turns a copy of the running timers into what the stack keeps: the time that they had left
/// `late` ago. A `lock` runs on, so it is left out.
pub fn suspend<I: Copy + PartialEq, L: Copy>(
    timers: &mut [Option<Timer<I, L>>],
    late: Nanos,
    lock: Option<I>,
) {
    if let Some(lock) = lock {
        stop(timers, lock);
    }
    shift(timers, late.saturating_neg());
    forgive(timers);
}

/// Replaces the running timers, but for a `lock`, with suspended ones that resumed `late` ago.
pub fn resume<I: Copy + PartialEq, L: Copy>(
    timers: &mut [Option<Timer<I, L>>],
    suspended: &[Option<Timer<I, L>>],
    late: Nanos,
    lock: Option<I>,
) {
    stop_all(timers, lock);
    go_on(timers, suspended, late);
}

/// Adds suspended timers that resumed `late` ago.
pub(super) fn go_on<I: Copy, L: Copy>(
    timers: &mut [Option<Timer<I, L>>],
    suspended: &[Option<Timer<I, L>>],
    late: Nanos,
) {
    for timer in suspended.iter().flatten() {
        start(timers, Timer::new(timer.id, timer.left, late, timer.length));
    }
}
