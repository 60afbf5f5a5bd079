//! Reads saved timers, and starts each as the timer that it has become in the present diagram.
//!
//! Every timer of an active state is saved, even one that has already fired. So a timer that the
//! save lacks must be new in the diagram.

use core::marker::PhantomData;

use serde_core::{Deserialize, Deserializer};

use super::read::{Reader, Sink};
use super::states::Row;
use super::{Active, Cause, Clock, Length, Misfit, Saved, TIMER};
use crate::list;
use crate::recognition::{self, Marks};
use crate::timers::{self, Nanos, Timer};

/// A saved timer. Its texts are the diagram's copies, or `None` where the diagram has no such text.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    /// The index of the timer's state, or [`NO_STATE`] for an expiry.
    state: usize,
    /// For an expiry, the place of its event among the deferred ones.
    place: Option<usize>,
    kind: &'static str,
    name: Option<&'static str>,
    does: Option<&'static str>,
    length: Nanos,
    elapsed: Nanos,
    overdue: u64,
    spent: bool,
}

const NO_STATE: usize = usize::MAX;

impl Entry {
    fn is_expiry(&self) -> bool {
        self.kind == Clock::EXPIRY
    }

    fn marks(&self) -> Marks<'static> {
        Marks {
            state: self.state,
            kind: self.kind,
            name: self.name,
            does: self.does,
            length: Some(self.length),
        }
    }
}

fn marks_of(clock: &Clock) -> Marks<'static> {
    Marks {
        state: clock.state,
        kind: kind_of(clock.name).unwrap_or_default(),
        name: Some(clock.name),
        does: Some(clock.does),
        length: clock.length,
    }
}

fn kind_of(name: &str) -> Option<&'static str> {
    let mut kinds = [
        "after",
        "every",
        Clock::LOCK,
        Clock::STOPWATCH,
        Clock::EXPIRY,
    ]
    .into_iter();
    kinds.find(|kind| name.starts_with(kind))
}

struct Reading<M>(Entry, PhantomData<M>);

impl<M: Saved> Sink for Reading<M> {
    fn take<'de, D: Deserializer<'de>>(
        &mut self,
        field: usize,
        reader: &Reader,
        input: D,
    ) -> Result<(), D::Error> {
        let (diagram, entry) = (M::DIAGRAM, &mut self.0);
        let clocks = diagram.clocks.iter();
        // Each number is the position of a field in `TIMER`.
        match field {
            0 => {
                entry.state = reader.text(input, |id| {
                    if id.is_empty() {
                        Ok(NO_STATE)
                    } else {
                        diagram.find(id)
                    }
                })?;
            }
            1 => reader.text(input, |name| {
                let unknown = || Cause::Malformed.of("`{}` is no kind of timer", name);
                entry.kind = kind_of(name).ok_or_else(unknown)?;
                entry.name = clocks.map(|clock| clock.name).find(|&known| known == name);
                Ok(())
            })?,
            2 => reader.text(input, |does| {
                entry.place = does.parse().ok();
                let does = diagram.current_id(does);
                entry.does = clocks.map(|clock| clock.does).find(|&known| known == does);
                Ok(())
            })?,
            3 => entry.length = Deserialize::deserialize(input)?,
            4 => entry.elapsed = Deserialize::deserialize(input)?,
            5 => entry.overdue = Deserialize::deserialize(input)?,
            _ => entry.spent = Deserialize::deserialize(input)?,
        }
        Ok(())
    }
}

/// The timers of the machine or of one frame, kept until its states are known too.
pub(super) struct Entries<M, const ROOM: usize>([Option<Entry>; ROOM], PhantomData<M>);

impl<M: Saved, const ROOM: usize> Sink for Entries<M, ROOM> {
    fn take<'de, D: Deserializer<'de>>(
        &mut self,
        _: usize,
        reader: &Reader,
        input: D,
    ) -> Result<(), D::Error> {
        let mut reading = Reading::<M>(Entry::default(), self.1);
        reader.record(input, &TIMER, &mut reading)?;
        reader.check(self.add(reading.0))
    }
}

fn misfit<M: Saved>(cause: Cause, message: &'static str, state: usize) -> Misfit {
    cause.of(message, M::DIAGRAM.state(state).id)
}

fn unmatched<M: Saved>(state: usize) -> Misfit {
    let message = "a saved timer of `{}` matches none that the state has now";
    misfit::<M>(Cause::UnknownTimer, message, state)
}

impl<M: Saved, const ROOM: usize> Entries<M, ROOM> {
    pub const EMPTY: Self = Self([None; ROOM], PhantomData);

    fn entries(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.0.iter().flatten()
    }

    fn add(&mut self, entry: Entry) -> Result<(), Misfit> {
        if entry.is_expiry() != (entry.state == NO_STATE) {
            let message = "a saved timer of the kind `{}` has the wrong `state`";
            return Err(Cause::Malformed.of(message, entry.kind));
        }
        let is_sound = if entry.spent {
            entry.kind != Clock::LOCK && !entry.is_expiry() && entry.overdue == 0
        } else {
            let is_due = entry.elapsed == entry.length;
            entry.length > 0 && (is_due || entry.elapsed < entry.length && entry.overdue == 0)
        };
        if !is_sound {
            let message = "the times of a saved timer of `{}` do not add up";
            return Err(misfit::<M>(Cause::OutOfRange, message, entry.state));
        }
        // A stopwatch that no label reads any more has no effect to lose.
        let is_kept = |clock: &Clock| clock.state == entry.state && clock.name == Clock::STOPWATCH;
        let is_unread = entry.kind == Clock::STOPWATCH && !M::DIAGRAM.clocks.iter().any(is_kept);
        // Where the diagram limits no wait any more, its events wait as long as it takes.
        let is_lifted = entry.is_expiry() && M::expiry(0).is_none();
        if is_unread || is_lifted || list::push(&mut self.0, ROOM, entry) {
            return Ok(());
        }
        // The list is full, although it has room for all timers that can run together. So some
        // state has more saved timers than the diagram gives it, or is not active.
        let all = self.entries().chain([&entry]);
        let surplus = all.clone().find(|one| {
            let clocks = (M::DIAGRAM.clocks.iter()).filter(|clock| clock.state == one.state);
            all.clone().filter(|other| other.state == one.state).count() > clocks.count()
        });
        Err(match surplus {
            Some(one) => unmatched::<M>(one.state),
            None => inactive::<M>(entry.state),
        })
    }

    /// Checks that each expiry has an event of its own, among so many that wait.
    pub fn check_expiries(&self, waiting: usize) -> Result<(), Misfit> {
        let places = self
            .entries()
            .filter(|entry| entry.is_expiry())
            .map(|entry| entry.place);
        let has_event = |place: Option<usize>| {
            place.is_some_and(|place| place < waiting)
                && places.clone().filter(|&other| other == place).count() == 1
        };
        if places.clone().all(has_event) {
            return Ok(());
        }
        let message = "a saved timer of the kind `{}` has no deferred event of its own";
        Err(Cause::Impossible.of(message, Clock::EXPIRY))
    }

    /// The state whose `lock` runs.
    pub fn lock(&self) -> Option<usize> {
        let lock = self.entries().find(|entry| entry.kind == Clock::LOCK);
        lock.map(|entry| entry.state)
    }

    /// Starts the timers of the states in the lanes: the saved ones where they were, new ones afresh.
    pub fn start(self, active: &mut Active<'_, M>) -> Result<(), Misfit> {
        let (diagram, row) = (M::DIAGRAM, Row::<M>::top(active.lanes));
        let mut heirs = [None; ROOM];
        let known = diagram.clocks.iter().map(marks_of);
        recognition::find_heirs(&self.entries().map(Entry::marks), &known, &mut heirs);
        let mut running = [None; ROOM];
        for ((entry, heir), place) in self.entries().zip(heirs).zip(&mut running) {
            if entry.is_expiry() {
                let id = entry.place.and_then(M::expiry);
                *place = Some(Resumed {
                    length: 0,
                    ..entry.resumed(id, None)
                });
                continue;
            }
            let is_lock = entry.kind == Clock::LOCK;
            if !is_lock && !row.is_in(entry.state) {
                return Err(inactive::<M>(entry.state));
            }
            let index = heir.filter(|_| !is_lock || self.lock() == Some(entry.state));
            let index = index.ok_or_else(|| unmatched::<M>(entry.state))?;
            let fixed = diagram.clocks.get(index).and_then(|clock| clock.length);
            *place = (!entry.spent).then(|| entry.resumed(M::TIMERS.get(index).copied(), fixed));
        }
        while let Some(next) = running
            .iter_mut()
            .flatten()
            .filter(|timer| !timer.is_started)
            .min_by_key(|timer| timer.due)
        {
            next.is_started = true;
            start::<M>(active.timers, next.id, next.left, next.length);
        }
        if diagram.finals.iter().any(|&state| row.is_in(state)) {
            let lock = diagram
                .clocks
                .iter()
                .zip(M::TIMERS)
                .find(|(clock, _)| clock.is_lock());
            timers::stop_all(active.timers, lock.map(|(_, &id)| id));
            return Ok(());
        }
        for (index, clock) in diagram.clocks.iter().enumerate() {
            if clock.is_lock() || !row.is_in(clock.state) || heirs.contains(&Some(index)) {
                continue;
            }
            let message = "`{}` has a computed timer that was not saved, so its length is unknown";
            let unknown = || misfit::<M>(Cause::UnknownTimer, message, clock.state);
            let length = clock.length.ok_or_else(unknown)?;
            start::<M>(active.timers, M::TIMERS.get(index).copied(), length, length);
        }
        Ok(())
    }
}

fn inactive<M: Saved>(state: usize) -> Misfit {
    let message = "a timer of `{}` was saved, but that state is not active";
    misfit::<M>(Cause::Impossible, message, state)
}

fn start<M: Saved>(
    timers: &mut super::Timers<M>,
    id: Option<M::Timer>,
    left: Nanos,
    length: Nanos,
) {
    if let Some(id) = id {
        timers::start(timers, Timer::new(id, left, 0, Length::keep(length)));
    }
}

#[derive(Clone, Copy)]
struct Resumed<I> {
    id: Option<I>,
    length: Nanos,
    left: Nanos,
    /// When it falls or fell due, which orders timers that have the same time left.
    due: i128,
    is_started: bool,
}

impl Entry {
    /// Returns the timer as it goes on after the restore. If the diagram has made it shorter than
    /// it has already run, it is due, but no more overdue than it was.
    fn resumed<I>(&self, id: Option<I>, fixed: Option<Nanos>) -> Resumed<I> {
        let (length, overdue) = (fixed.unwrap_or(self.length), i128::from(self.overdue));
        let due = i128::from(length) - i128::from(self.elapsed) - overdue;
        Resumed {
            id,
            length,
            left: crate::support::saturate(due.max(-overdue), Nanos::MIN, Nanos::MAX),
            due,
            is_started: false,
        }
    }
}
