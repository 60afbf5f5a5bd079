//! The activities and sources of the active states, and the turns that they take with the inbox.
//!
//! A machine has a *slot* for each activity that can run at one time. The slot's future lives in `run`,
//! and its [`Phase`] in the control state, where a step that exits the state resets it. A result is
//! handed to the machine as soon as its future gives it, so none can outlast the visit of its state.

use core::convert::Infallible;
use core::future::{self, Future};
use core::pin::{Pin, pin};
use core::task::{Context, Poll};

use super::call::{ControlState, TimersOf};
use super::driving::Inbox;
use super::outcome::Fault;

/// How far the activity of a slot has got in this visit of its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    NotStarted,
    Running,
    /// The machine has had the result.
    Done,
}

/// What `run` needs to know of a machine, besides its steps.
#[allow(unused_variables)]
pub trait Work: ControlState {
    /// A call of an activity, with its arguments.
    type Job;

    /// Whether a step can see how far the timers have run, through `elapsed()` or `push`.
    const STEPS_READ_TIMERS: bool = false;

    #[inline]
    fn has_finished(&self) -> bool {
        false
    }

    /// The timers in this frame of the stack, or `None` if the stack is not that deep.
    #[inline]
    fn suspended_timers(&mut self, frame: usize) -> Option<&mut TimersOf<Self>> {
        None
    }

    #[inline]
    fn phases(&mut self) -> &mut [Phase] {
        &mut []
    }

    /// Gives the call that an active state makes in this slot.
    ///
    /// # Errors
    /// An earlier call has taken one of its arguments.
    #[inline]
    fn job(&self, slot: usize, owned: &mut Self::Owned) -> Result<Option<Self::Job>, Fault> {
        Ok(None)
    }

    /// Whether an active state has a source.
    #[inline]
    fn listens(&self) -> bool {
        false
    }
}

/// The sources of a machine, as the `Activities` of the type `W` implement them.
#[allow(async_fn_in_trait, unused_variables)]
pub trait Sources<W: ?Sized>: Work {
    /// Waits for the first event of the active states' sources. `turn` is for [`first_of`].
    async fn listen(&self, owned: &mut Self::Owned, activities: &W, turn: u32) -> Self::Event {
        silence().await
    }
}

/// Stands for the sources of states that have none.
pub fn silence<E>() -> impl Future<Output = E> {
    future::poll_fn(|_| Poll::Pending)
}

/// Stands for `Job::perform` in a machine without activities.
#[allow(clippy::unused_async)]
pub async fn no_job<E>(job: Infallible) -> E {
    match job {}
}

/// Waits for one of two sources. The lowest bit of `turn` says which of them is asked first.
pub async fn first_of<E>(
    turn: u32,
    left: impl Future<Output = E>,
    right: impl Future<Output = E>,
) -> E {
    let mut left = pin!(left);
    let mut right = pin!(right);
    let first = future::poll_fn(|cx| {
        for side in [turn, !turn] {
            let polled = match side & 1 {
                0 => left.as_mut().poll(cx),
                _ => right.as_mut().poll(cx),
            };
            if polled.is_ready() {
                return polled;
            }
        }
        Poll::Pending
    });
    first.await
}

/// Marks the unfinished activities as not started, so that the next `run` starts them again.
pub(super) fn forget_running(control: &mut impl Work) {
    for phase in control.phases() {
        if *phase == Phase::Running {
            *phase = Phase::NotStarted;
        }
    }
}

/// All that can give the machine an event: the slots, then the sources, then the inbox. They take
/// turns at being asked first, so a busy one starves no other.
pub(super) struct Senders<'a, F, I: ?Sized, const SLOTS: usize> {
    slots: [Pin<&'a mut Option<F>>; SLOTS],
    /// This is `None` once the inbox is closed.
    inbox: Option<&'a mut I>,
    /// The sender that gave the last event.
    last: usize,
    /// How many events the sources have given.
    pub source_turn: u32,
}

impl<'a, F, I: ?Sized, const SLOTS: usize> Senders<'a, F, I, SLOTS> {
    const SOURCES: usize = SLOTS;
    const INBOX: usize = SLOTS + 1;

    pub fn new(slots: [Pin<&'a mut Option<F>>; SLOTS], inbox: &'a mut I) -> Self {
        Self {
            slots,
            inbox: Some(inbox),
            last: Self::INBOX,
            source_turn: 0,
        }
    }

    /// Notes that the machine has had the result of each activity whose future has ended.
    #[inline]
    pub fn note_results(&self, control: &mut impl Work) {
        for (slot, phase) in self.slots.iter().zip(control.phases()) {
            if *phase == Phase::Running && slot.is_none() {
                *phase = Phase::Done;
            }
        }
    }

    /// Drops the activities of the states that were exited, and starts those of the active ones. A new
    /// future does nothing until it is polled, and by then all the old ones are gone.
    #[inline]
    pub fn renew<C: Work>(
        &mut self,
        control: &mut C,
        owned: &mut C::Owned,
        perform: &impl Fn(C::Job) -> F,
    ) -> Result<(), Fault> {
        for (index, slot) in self.slots.iter_mut().enumerate() {
            if control.phases().get(index) != Some(&Phase::NotStarted) {
                continue;
            }
            slot.set(None);
            let job = control.job(index, owned)?;
            if let (Some(job), Some(phase)) = (job, control.phases().get_mut(index)) {
                slot.set(Some(perform(job)));
                *phase = Phase::Running;
            }
        }
        Ok(())
    }

    /// Whether the inbox is closed and no activity runs.
    #[inline]
    pub fn are_spent(&self) -> bool {
        self.inbox.is_none() && self.slots.iter().all(|slot| slot.is_none())
    }

    #[inline]
    pub fn poll<E>(
        &mut self,
        mut sources: Pin<&mut impl Future<Output = E>>,
        cx: &mut Context<'_>,
    ) -> Option<E>
    where
        F: Future<Output = E>,
        I: Inbox<E>,
    {
        let mut sender = self.last;
        for _ in 0..=Self::INBOX {
            sender = if sender == Self::INBOX { 0 } else { sender + 1 };
            let polled = if sender == Self::INBOX {
                self.poll_inbox(cx)
            } else if sender == Self::SOURCES {
                sources.as_mut().poll(cx)
            } else {
                self.poll_slot(sender, cx)
            };
            if let Poll::Ready(event) = polled {
                self.last = sender;
                let from_source = u32::from(sender == Self::SOURCES);
                self.source_turn = self.source_turn.wrapping_add(from_source);
                return Some(event);
            }
        }
        None
    }

    #[inline]
    fn poll_inbox<E>(&mut self, cx: &mut Context<'_>) -> Poll<E>
    where
        I: Inbox<E>,
    {
        match self.inbox.as_mut().map(|inbox| I::poll_event(inbox, cx)) {
            Some(Poll::Ready(Some(event))) => return Poll::Ready(event),
            Some(Poll::Ready(None)) => self.inbox = None,
            Some(Poll::Pending) | None => {}
        }
        Poll::Pending
    }

    #[inline]
    fn poll_slot(&mut self, index: usize, cx: &mut Context<'_>) -> Poll<F::Output>
    where
        F: Future,
    {
        let Some(slot) = self.slots.get_mut(index) else {
            return Poll::Pending;
        };
        let activity = slot.as_mut().as_pin_mut();
        let polled = activity.map_or(Poll::Pending, |activity| activity.poll(cx));
        if polled.is_ready() {
            slot.set(None);
        }
        polled
    }
}
