//! How `run` lets time pass, and when an overdue timer goes before the events that are ready.
//!
//! Reading a clock costs more than most steps. So the timers are *charged* with the time that has passed
//! only when one is to fire or a call has started one. Times here are nanoseconds since `run` began.

use core::future::Future;
use core::mem;
use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use super::driving::Clock;
use super::list;
use super::timers::{self, Nanos};
use super::work::{self, Work};

const MILLISECOND: Nanos = 1_000_000;

/// How many events may go before an overdue timer, and how many `run` takes before it yields.
const BUDGET: u16 = 256;

/// How long events may hold up an overdue timer, and how long it may wait for them after a stall.
const LONGEST_DELAY: Nanos = 50 * MILLISECOND;

/// A timer that is later than this shows that the executor has stalled.
const STALL: Nanos = 5 * MILLISECOND;

/// How many quick events may pass between two readings of the clock.
const LONGEST_STRIDE: u8 = 32;

/// The control state while `run` has it. However `run` ends, it is left with the time charged.
pub(super) struct Running<'a, C: Work, K: Clock + ?Sized> {
    pub control: &'a mut C,
    pub pace: Pace<'a, K>,
    /// The reading up to which the timers are charged.
    charged: Nanos,
    /// The control state as the call under way found it.
    before_call: Option<C>,
}

impl<'a, C: Work, K: Clock + ?Sized> Running<'a, C, K> {
    pub fn new(control: &'a mut C, clock: &'a K) -> Self {
        work::forget_running(control);
        timers::forgive(control.timers());
        Self {
            control,
            pace: Pace::new(clock),
            charged: 0,
            before_call: None,
        }
    }

    #[inline]
    pub fn begin_call(&mut self, fires_timer: bool) {
        if fires_timer || (C::STEPS_READ_TIMERS && !list::is_empty(self.control.timers())) {
            self.charge();
        }
        if fires_timer {
            self.pace.overdue = None;
        }
        timers::mark(self.control.timers());
        self.before_call = Some(self.control.clone());
    }

    /// Charges the timers that were running before the call, if it has started others. Those begin
    /// now, however long the call's actions took.
    #[inline]
    pub fn end_call(&mut self) {
        let Some(mut before) = self.before_call.take() else {
            return;
        };
        self.unmark_pushed(&mut before);
        if timers::are_same(self.control.timers(), before.timers()) {
            timers::unmark(self.control.timers());
        } else {
            let passed = self.uncharged_time();
            let mut after = self.control.clone();
            timers::skip_marked(
                self.control.timers(),
                before.timers(),
                after.timers(),
                passed,
                // The call may have renumbered the expiries.
                |old, new| old == new || C::place_of(old).and(C::place_of(new)).is_some(),
            );
        }
        let left = timers::time_to_next(self.control.timers());
        self.pace
            .set_deadline(left.map(|left| self.charged.saturating_add(left)));
    }

    /// Undoes [`timers::mark`] for the timers that the call has put on the stack. They would
    /// otherwise come back a nanosecond short.
    #[inline]
    fn unmark_pushed(&mut self, before: &mut C) {
        let mut frame = 0;
        while let Some(suspended) = self.control.suspended_timers(frame) {
            let earlier = before.suspended_timers(frame);
            if !earlier.is_some_and(|earlier| timers::are_same(suspended, earlier)) {
                timers::unmark_copies(suspended, before.timers());
            }
            frame += 1;
        }
    }

    fn charge(&mut self) {
        let passed = self.uncharged_time();
        timers::skip(self.control.timers(), passed);
    }

    /// Reads the clock, and gives the time that the caller must now charge.
    fn uncharged_time(&mut self) -> Duration {
        self.pace.read_clock();
        let earlier = mem::replace(&mut self.charged, self.pace.now);
        timers::duration(self.charged.saturating_sub(earlier))
    }
}

impl<C: Work, K: Clock + ?Sized> Drop for Running<'_, C, K> {
    fn drop(&mut self) {
        self.end_call();
        self.charge();
        work::forget_running(self.control);
    }
}

/// What is left of the precedence that events have over a timer which is due.
#[derive(Clone, Copy)]
struct Overdue {
    /// Until this time the timer waits even if no event is ready, so that the executor can catch up
    /// on I/O.
    grace_until: Nanos,
    /// From this time on, the timer goes before any event.
    patience_until: Nanos,
    events_left: u16,
}

/// Decides when the next timer fires, and when `run` yields to the executor.
pub(super) struct Pace<'a, K: Clock + ?Sized> {
    clock: &'a K,
    origin: K::Instant,
    /// The latest reading.
    now: Nanos,
    /// When the next timer is due.
    deadline: Option<Nanos>,
    overdue: Option<Overdue>,
    /// When the sleep ends, if there is one.
    alarm: Nanos,
    /// How many events have come since the latest reading. The clock is read again once this
    /// reaches `stride`.
    unread: u8,
    stride: u8,
    /// How many events have come since the executor last had a turn.
    streak: u16,
    /// The executor has had a turn since the last call, in which it could make events ready.
    has_yielded: bool,
}

impl<'a, K: Clock + ?Sized> Pace<'a, K> {
    fn new(clock: &'a K) -> Self {
        Self {
            clock,
            origin: clock.now(),
            now: 0,
            deadline: None,
            overdue: None,
            alarm: 0,
            unread: 0,
            stride: 1,
            streak: 0,
            has_yielded: false,
        }
    }

    #[inline]
    pub fn has_timer(&self) -> bool {
        self.deadline.is_some()
    }

    fn read_clock(&mut self) {
        let now = timers::nanos((self.clock.now() - self.origin).into()).max(self.now);
        self.stride = if now - self.now > MILLISECOND {
            1
        } else {
            (self.stride * 2).min(LONGEST_STRIDE)
        };
        self.unread = 0;
        self.now = now;
        if let (None, Some(deadline)) = (self.overdue, self.deadline) {
            self.overdue = (deadline <= now).then(|| {
                let late = now.saturating_sub(deadline);
                let grace = (late / 64).clamp(MILLISECOND, LONGEST_DELAY);
                Overdue {
                    grace_until: now.saturating_add(if late > STALL { grace } else { 0 }),
                    patience_until: now.saturating_add(LONGEST_DELAY),
                    events_left: BUDGET,
                }
            });
        }
    }

    #[inline]
    fn set_deadline(&mut self, deadline: Option<Nanos>) {
        self.deadline = deadline;
        self.has_yielded = false;
        if deadline.is_none_or(|deadline| deadline > self.now) {
            self.overdue = None;
        }
    }

    /// Counts an event that goes to the machine.
    #[inline]
    pub fn count_event(&mut self) {
        self.streak = self.streak.saturating_add(1);
        self.unread = self.unread.saturating_add(1);
        if let Some(overdue) = &mut self.overdue {
            overdue.events_left = overdue.events_left.saturating_sub(1);
        }
    }

    /// Whether events have held up a due timer for long enough.
    #[inline]
    pub fn is_timer_starved(&mut self) -> bool {
        if self.has_timer() && self.unread >= self.stride {
            self.read_clock();
        }
        self.overdue
            .is_some_and(|overdue| overdue.events_left == 0 || self.now > overdue.patience_until)
    }

    /// Whether so many events have come in a row that the executor's other tasks must get a turn.
    #[inline]
    pub fn must_yield(&self) -> bool {
        self.streak >= BUDGET
    }

    /// Gives the executor a turn, and has it come back at once.
    #[inline]
    pub fn yield_now<T>(&mut self, cx: &mut Context<'_>) -> Poll<T> {
        self.streak = 0;
        self.has_yielded = true;
        cx.waker().wake_by_ref();
        Poll::Pending
    }

    /// Waits until the next timer may fire, given that no event is ready. A sleep that will end too
    /// early is kept. Otherwise a timeout that each event restarts would be registered with the
    /// executor again for each event.
    #[inline]
    pub fn poll_timer<S: Future>(
        &mut self,
        mut sleep: Pin<&mut Option<S>>,
        start_sleep: impl FnOnce(Duration) -> S,
        cx: &mut Context<'_>,
    ) -> Poll<()> {
        self.streak = 0;
        let Some(deadline) = self.deadline else {
            sleep.set(None);
            return Poll::Pending;
        };
        if sleep.is_none() || self.alarm > deadline || self.overdue.is_some() {
            self.read_clock();
            let alarm = self.overdue.map_or(deadline, |overdue| overdue.grace_until);
            if alarm <= self.now {
                return if self.has_yielded {
                    Poll::Ready(())
                } else {
                    self.yield_now(cx)
                };
            }
            if sleep.is_none() || self.alarm > alarm {
                sleep.set(Some(start_sleep(timers::duration(alarm - self.now))));
                self.alarm = alarm;
            }
        }
        let running = sleep.as_mut().as_pin_mut();
        if running.is_some_and(|sleep| sleep.poll(cx).is_ready()) {
            sleep.set(None);
            return self.yield_now(cx);
        }
        Poll::Pending
    }
}
