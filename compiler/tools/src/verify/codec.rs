//! Writes a configuration as a key of a few bytes: its phase, its storage, then its zone. No key begins
//! another. The timers of the storage are stand-ins, as [`super::clocks`] describes.

use super::clocks::{self, DUE};
use super::zone::{UNBOUNDED, Zone};
use mmd2rs_compiler::internals::interpret::{
    Data, Event, Frame, Queued, Storage, Timer, Value, WorkId,
};
use mmd2rs_compiler::internals::model::{Chart, CompletionId, EventId, NodeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Unstarted,
    /// The machine is between two calls.
    Resting,
    /// An `update` has fired a timer, and more may fire before its update actions run.
    CatchingUp,
}

pub const UNSTARTED: &[u8] = &[Phase::Unstarted as u8];

pub fn phase(key: &[u8]) -> Phase {
    [Phase::Unstarted, Phase::Resting, Phase::CatchingUp][usize::from(key[0])]
}

fn put(key: &mut Vec<u8>, mut number: u128) {
    while number >= 0x80 {
        key.push(number as u8 | 0x80);
        number >>= 7;
    }
    key.push(number as u8);
}

fn put_index(key: &mut Vec<u8>, index: usize) {
    if index < 0x80 {
        key.push(index as u8)
    } else {
        put(key, index as u128)
    }
}

fn put_signed(key: &mut Vec<u8>, number: i128) {
    put(key, ((number << 1) ^ (number >> 127)) as u128);
}

fn put_lanes(key: &mut Vec<u8>, lanes: &[usize]) {
    if lanes.iter().fold(0, |all, slot| all | slot) < 0x80 {
        key.extend(lanes.iter().map(|&slot| slot as u8));
    } else {
        lanes.iter().for_each(|&slot| put_index(key, slot));
    }
}

/// Packs a number and a flag into one number, which mostly fits in one byte.
fn with_flag(number: usize, flag: bool) -> usize {
    number * 2 + usize::from(flag)
}

fn without_flag(packed: usize) -> (usize, bool) {
    (packed / 2, packed % 2 == 1)
}

/// Writes each item of a list as one more than its number, and a zero at the end.
fn put_timers(key: &mut Vec<u8>, timers: &[Option<Timer>]) {
    for timer in timers.iter().map_while(|timer| *timer) {
        put_index(key, 1 + with_flag(timer.id, timer.left == DUE));
    }
    key.push(0);
}

/// Writes the fields that are there, or nothing for a chart without data.
fn put_data(key: &mut Vec<u8>, data: &Data) {
    if data.is_empty() {
        return;
    }
    for (field, value) in data.iter().enumerate() {
        if let Some(stored) = value.as_ref().map(Value::stored) {
            put_index(key, 1 + with_flag(field, stored.is_some()));
            stored.into_iter().for_each(|it| put_signed(key, it));
        }
    }
    key.push(0);
}

pub fn put_storage(key: &mut Vec<u8>, Storage { core, deferred }: &Storage) {
    put_lanes(key, &core.lanes);
    core.history
        .values()
        .flatten()
        .for_each(|&slot| put_index(key, slot));
    core.vars.iter().for_each(|&value| put_signed(key, value));
    put_data(key, &core.data);
    put_timers(key, &core.timers);
    for queued in core.queue.iter().map_while(|queued| *queued) {
        let number = match queued {
            Queued::Raised(event) => with_flag(event.0, false),
            Queued::Completion(completion) => with_flag(completion.0, true),
        };
        put_index(key, number + 1);
    }
    key.push(0);
    let has_finished_work = !core.finished_work.is_empty();
    let depth = with_flag(core.stack.len(), core.unsettled == Some(true));
    put_index(key, with_flag(depth, has_finished_work));
    if has_finished_work {
        for work in &core.finished_work {
            put_index(key, work.state.0 + 1);
            put_index(key, work.index);
        }
        key.push(0);
    }
    for frame in &core.stack {
        put_lanes(key, &frame.lanes);
        put_data(key, &frame.data);
        put_timers(key, &frame.timers);
    }
    for event in deferred.events.iter().map_while(Option::as_ref) {
        put_index(key, event.id.0 + 1);
        event
            .payload
            .iter()
            .for_each(|value| put_signed(key, value.stored().unwrap_or(0)));
    }
    key.push(0);
    put_index(key, deferred.offered.into());
}

/// Writes nothing if there are no clocks. A zero stands for no bound, so the bounds from zero on are
/// written one higher.
pub fn put_zone(key: &mut Vec<u8>, zone: &Zone) {
    if zone.clocks() > 0 {
        put_index(key, zone.clocks());
        for (_, _, bound) in zone.bounds() {
            match bound {
                UNBOUNDED => key.push(0),
                _ => put_signed(key, bound + i128::from(bound >= 0)),
            }
        }
    }
}

/// Whether the zone written as `outer` holds all of `inner`, which has the same clocks. It adds the
/// number of bounds that it has compared to `compared`.
pub fn includes(outer: &[u8], inner: &Zone, compared: &mut u64) -> bool {
    let mut reader = Reader::new(outer);
    let _clocks = reader.index();
    inner.bounds().all(|(_, _, bound)| {
        *compared += 1;
        reader.bound() >= bound
    })
}

/// Reads a started machine into `storage`, which has the right shape already.
pub fn read(chart: &Chart, key: &[u8], Storage { core, deferred }: &mut Storage) -> Zone {
    let mut reader = Reader::new(&key[1..]);
    core.lanes.fill_with(|| reader.index());
    core.history
        .values_mut()
        .for_each(|row| row.fill_with(|| reader.index()));
    core.vars.fill_with(|| reader.signed());
    reader.data(chart, &mut core.data);
    reader.list(&mut core.timers, Reader::timer);
    reader.list(&mut core.queue, |_, number| match without_flag(number) {
        (event, false) => Queued::Raised(EventId(event)),
        (completion, true) => Queued::Completion(CompletionId(completion)),
    });
    let (depth, has_finished_work) = without_flag(reader.index());
    let (depth, is_unsettled) = without_flag(depth);
    core.finished_work.clear();
    while has_finished_work && let Some(state) = reader.index().checked_sub(1) {
        core.finished_work.push(WorkId {
            state: NodeId(state),
            index: reader.index(),
        });
    }
    core.unsettled = core.unsettled.map(|_| is_unsettled);
    core.stack.clear();
    for _ in 0..depth {
        let lanes = core.lanes.iter().map(|_| reader.index()).collect();
        let mut data = core.data.clone();
        reader.data(chart, &mut data);
        let mut timers = core.timers.clone();
        reader.list(&mut timers, Reader::timer);
        core.stack.push(Frame {
            lanes,
            timers,
            data,
        });
    }
    reader.list(&mut deferred.events, |reader, id| {
        let fields = chart[EventId(id)].fields.iter();
        let payload = fields.map(|field| super::payloads::value(field, reader.signed()));
        Event {
            id: EventId(id),
            payload: payload.collect::<Vec<Value>>(),
        }
    });
    deferred.offered = reader.index() as u16;
    let clocks = if reader.has_clocks { reader.index() } else { 0 };
    Zone::from_fn(clocks, |_, _| reader.bound())
}

struct Reader<'a> {
    rest: &'a [u8],
    /// How many timers have been read.
    timers: usize,
    /// Whether any timer read so far is not due, in which case a zone follows.
    has_clocks: bool,
}

impl<'a> Reader<'a> {
    fn new(rest: &'a [u8]) -> Self {
        Self {
            rest,
            timers: 0,
            has_clocks: false,
        }
    }

    fn data(&mut self, chart: &Chart, data: &mut Data) {
        data.fill(None);
        while !data.is_empty()
            && let Some(packed) = self.index().checked_sub(1)
        {
            let (field, is_known) = without_flag(packed);
            let ty = chart.data[field].ty.scalar.filter(|_| is_known);
            data[field] = Some(ty.map_or(Value::Unknown, |ty| Value::load(ty, self.signed())));
        }
    }

    fn number(&mut self) -> u128 {
        let (mut number, mut shift) = (0, 0);
        while let [byte, rest @ ..] = self.rest {
            self.rest = rest;
            number |= u128::from(byte & 0x7f) << shift;
            if *byte < 0x80 {
                break;
            }
            shift += 7;
        }
        number
    }

    fn index(&mut self) -> usize {
        self.number() as usize
    }

    fn signed(&mut self) -> i128 {
        let number = self.number();
        (number >> 1) as i128 ^ -((number & 1) as i128)
    }

    fn bound(&mut self) -> i128 {
        match self.signed() {
            0 => UNBOUNDED,
            bound => bound - i128::from(bound > 0),
        }
    }

    fn timer(&mut self, packed: usize) -> Timer {
        let (id, is_due) = without_flag(packed);
        self.timers += 1;
        self.has_clocks |= !is_due;
        clocks::stand_in(id, is_due, self.timers - 1)
    }

    fn list<T>(&mut self, list: &mut [Option<T>], mut item: impl FnMut(&mut Self, usize) -> T) {
        list.fill_with(|| None);
        let mut next = 0;
        while let Some(first) = self.index().checked_sub(1) {
            list[next] = Some(item(self, first));
            next += 1;
        }
    }
}
