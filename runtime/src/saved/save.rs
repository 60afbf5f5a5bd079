//! Writes a machine in the version of the format that its diagram needs.

use serde_core::ser::{Serialize, SerializeMap, SerializeSeq, SerializeStruct, Serializer};

use super::data::{self, SavedData};
use super::states::Row;
use super::{Active, Clock, Length, Memory, Parts, Record, Saved, Work};
use super::{COMPLETED, DATA, FIRST_VERSION, FRAME, MACHINE, RAISED, TIMER, WORK};
use crate::data::Cells;
use crate::timers::{self, Nanos};

/// Writes the values as the fields of the record, in its order. A record that can have the field `data`
/// gets an `Option` for it after a semicolon.
macro_rules! record {
    ($output:expr, $record:expr, $($value:expr),* $(,)?) => {
        record!($output, $record, $($value),*; None::<()>)
    };
    ($output:expr, $record:expr, $($value:expr),*; $data:expr) => {{
        let Record(name, fields) = $record;
        let data = $data;
        let count = fields.iter().filter(|&&field| field != DATA || data.is_some()).count();
        let mut record = $output.serialize_struct(name, count)?;
        let mut fields = fields.iter();
        $(record.serialize_field(fields.next().unwrap_or(&""), &$value)?;)*
        if let Some(data) = &data {
            record.serialize_field(DATA, data)?;
        }
        record.end()
    }};
}

/// Writes a machine. It takes a copy of the control state, because `Saved::lend` needs `&mut` and
/// serves both saving and loading.
pub fn save<M: Saved, S: Serializer>(
    core: M::Core,
    deferred: &[Option<M::Deferred>],
    offered: u16,
    output: S,
) -> Result<S::Ok, S::Error> {
    write::<M, (), S>(core, deferred, offered, &(), &[], output)
}

/// Does what [`save`] does for a machine with state data, given its cells and those of its stack.
pub fn save_with_data<M: Saved, C: SavedData + Cells, S: Serializer>(
    core: M::Core,
    deferred: &[Option<M::Deferred>],
    offered: u16,
    cells: &C,
    stacked_cells: &[Option<C>],
    output: S,
) -> Result<S::Ok, S::Error> {
    if cells.is_poisoned() {
        return Err(data::poisoned());
    }
    write::<M, C, S>(core, deferred, offered, cells, stacked_cells, output)
}

fn write<M: Saved, C: SavedData, S: Serializer>(
    mut core: M::Core,
    deferred: &[Option<M::Deferred>],
    offered: u16,
    cells: &C,
    stacked_cells: &[Option<C>],
    output: S,
) -> Result<S::Ok, S::Error> {
    let no_data = C::NO_DATA;
    M::lend(&mut core, |parts| {
        let parts: &Parts<'_, M> = &parts;
        let playing = parts.animation.as_deref().and_then(|playing| {
            let mut states = M::DIAGRAM.simple_states().zip(M::STATES);
            Some(states.find(|(_, state)| *state == playing)?.0)
        });
        let owed = parts.owed.iter().flatten().filter_map(|owed| {
            let mut work = M::DIAGRAM.work.iter().zip(M::OWED);
            Some(match *work.find(|(_, known)| *known == owed)?.0 {
                Work::Raised(event) => Owed(RAISED, event, ""),
                Work::Completed(state, does) => Owed(COMPLETED, M::DIAGRAM.state(state).id, does),
            })
        });
        let frames = parts
            .stack
            .iter()
            .flatten()
            .enumerate()
            .map(|(depth, frame)| {
                let cells = stacked_cells.get(depth).and_then(Option::as_ref);
                Frame::<M, C>(frame, cells.unwrap_or(&no_data))
            });
        record!(
            output,
            MACHINE,
            M::VERSION,
            ids::<M>(Row::<M>::top(parts.active.lanes).states()),
            List(timers(&parts.active, playing)),
            Map(parts.vars.iter().map(|var| (var.name, &var.value))),
            Map(histories(parts.memories)),
            List(frames),
            List(deferred.iter().flatten().map(event::<M>)),
            offered,
            List(owed),
            parts.unsettled,
            parts.animation_waits;
            data_field::<M, C>(parts.active.lanes, cells)
        )
    })
}

fn data_field<'a, M: Saved, C: SavedData>(
    lanes: &'a [M::Slot],
    cells: &'a C,
) -> Option<impl Serialize> {
    (M::VERSION > FIRST_VERSION).then(|| data::by_state::<M, C>(lanes, cells))
}

/// Serializes an iterator as a list. It counts the items first, because compact formats need the
/// length and a filtered iterator does not give it.
struct List<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let mut list = output.serialize_seq(Some(self.0.clone().count()))?;
        (self.0.clone()).try_for_each(|item| list.serialize_element(&item))?;
        list.end()
    }
}

pub(super) struct Map<I>(pub I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Map<I> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let mut map = output.serialize_map(Some(self.0.clone().count()))?;
        (self.0.clone()).try_for_each(|(key, value)| map.serialize_entry(&key, &value))?;
        map.end()
    }
}

fn ids<M: Saved>(states: impl Iterator<Item = usize> + Clone) -> impl Serialize {
    List(states.map(|state| M::DIAGRAM.state(state).id))
}

/// Each composite that remembers something, with the states of all its regions.
fn histories<M: Saved>(
    memories: &[Memory<'_, M>],
) -> impl Iterator<Item = (&'static str, impl Serialize)> + Clone {
    let owner = |memory: &Memory<'_, M>| M::DIAGRAM.owner(memory.region);
    memories.iter().filter_map(move |memory| {
        let own = memories
            .iter()
            .filter(move |other| owner(other) == owner(memory));
        let first = own.clone().find(|other| other.states().next().is_some())?;
        let id = M::DIAGRAM.state(owner(memory)?).id;
        (first.region == memory.region).then(|| (id, ids::<M>(own.flat_map(Memory::states))))
    })
}

struct Frame<'a, M: Saved, C>(&'a M::Frame, &'a C);

impl<M: Saved, C: SavedData> Serialize for Frame<'_, M, C> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let mut frame = *self.0;
        let active = M::lend_frame(&mut frame);
        let states = ids::<M>(Row::<M>::top(active.lanes).states());
        let data = data_field::<M, C>(active.lanes, self.1);
        record!(output, FRAME, states, List(timers(&active, None)); data)
    }
}

/// The running timers in the order in which they fire, then the spent ones of the active states.
/// A running lock is that of the state that is `playing`.
fn timers<M: Saved>(
    active: &Active<'_, M>,
    playing: Option<usize>,
) -> impl Iterator<Item = Timer> + Clone {
    let clocks = M::DIAGRAM.clocks.iter().zip(M::TIMERS.iter().copied());
    let known = clocks.clone();
    let running = active.timers.iter().flatten().filter_map(move |timer| {
        if let Some(place) = M::place_of(timer.id) {
            return Some(Timer::expiry(place, timer.left));
        }
        let (clock, _) = known.clone().find(|&(clock, id)| {
            id == { timer.id } && (!clock.is_lock() || Some(clock.state) == playing)
        })?;
        Some(Timer::of::<M>(
            clock,
            { timer.length }.kept(),
            Some(timer.left),
        ))
    });
    let spent = clocks.filter(|&(clock, id)| {
        !clock.is_lock()
            && Row::<M>::top(active.lanes).is_in(clock.state)
            && !timers::is_running(active.timers, id)
    });
    running.chain(spent.map(|(clock, _)| Timer::of::<M>(clock, None, None)))
}

struct Timer {
    state: &'static str,
    name: &'static str,
    does: Does,
    length: Nanos,
    /// The time that is left, or `None` if the timer has already fired.
    left: Option<Nanos>,
}

/// What tells a timer from others of its state and name. It is saved as a text.
enum Does {
    Text(&'static str),
    /// The place of a deferred event.
    Place(usize),
}

impl Timer {
    fn of<M: Saved>(clock: &Clock, kept_length: Option<Nanos>, left: Option<Nanos>) -> Self {
        Self {
            state: M::DIAGRAM.state(clock.state).id,
            name: clock.name,
            does: Does::Text(clock.does),
            length: clock.length.or(kept_length).unwrap_or(0),
            left,
        }
    }

    /// Makes the saved form of an expiry. It belongs to no state, and only the time that it has
    /// left is kept.
    fn expiry(place: usize, left: Nanos) -> Self {
        Self {
            state: "",
            name: Clock::EXPIRY,
            does: Does::Place(place),
            length: left.max(1),
            left: Some(left),
        }
    }
}

impl Serialize for Does {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => output.serialize_str(text),
            Self::Place(place) => output.collect_str(place),
        }
    }
}

impl Serialize for Timer {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let left = self.left.unwrap_or(0);
        record!(
            output,
            TIMER,
            self.state,
            self.name,
            self.does,
            self.length,
            self.length.saturating_sub(left.max(0)),
            left.min(0).unsigned_abs(),
            self.left.is_none(),
        )
    }
}

fn event<M: Saved>(event: &M::Deferred) -> impl Serialize {
    let (name, fields) = (M::DIAGRAM.deferred.get(M::kind(event)).copied()).unwrap_or_default();
    Event::<M>(name, Payload(event, fields.len()))
}

struct Event<'a, M: Saved>(&'static str, Payload<'a, M>);

impl<M: Saved> Serialize for Event<'_, M> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        Map(core::iter::once((self.0, &self.1))).serialize(output)
    }
}

/// An event, and how many fields it has.
struct Payload<'a, M: Saved>(&'a M::Deferred, usize);

impl<M: Saved> Serialize for Payload<'_, M> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let mut fields = output.serialize_map(Some(self.1))?;
        M::write_payload(self.0, &mut fields)?;
        fields.end()
    }
}

/// An item of owed work: its kind, its name and what it does.
struct Owed(&'static str, &'static str, &'static str);

impl Serialize for Owed {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        record!(output, WORK, self.0, self.1, self.2)
    }
}
