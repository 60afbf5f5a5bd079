//! Reads a saved machine into blank storage, and checks that it is one that could have run.

use serde_core::{Deserialize, Deserializer};

use super::data_draft::Draft;
use super::payload::Events;
use super::queue::Queue;
use super::read::{Reader, Sink};
use super::states::{self, Histories, Row};
use super::timing::Entries;
use super::vars::Vars;
use super::{Active, Cause, Misfit, Parts, RestoreError, Saved, SavedData};
use super::{FRAME, MACHINE};
use crate::list;

/// Reads a machine. `TIMERS` is how many timers can run together, and `deferred` is an empty list
/// to fill. Returns the control state, and how many of the deferred events have been offered.
pub fn load<'de, M: Saved, const TIMERS: usize, D: Deserializer<'de>>(
    deferred: &mut [Option<M::Deferred>],
    input: D,
) -> Result<(M::Core, u16), RestoreError<D::Error>> {
    load_with_data::<M, (), TIMERS, D>(deferred, &mut (), &mut [], input)
}

/// Does what [`load`] does for a machine with state data, and fills its cells and those of its
/// stack. After an error they may hold some of the data, and the caller drops them.
pub fn load_with_data<'de, M, C, const TIMERS: usize, D>(
    deferred: &mut [Option<M::Deferred>],
    cells: &mut C,
    stacked_cells: &mut [Option<C>],
    input: D,
) -> Result<(M::Core, u16), RestoreError<D::Error>>
where
    M: Saved,
    C: SavedData,
    D: Deserializer<'de>,
{
    let (mut core, reader) = (M::BLANK, Reader::default());
    let offered = M::lend(&mut core, |parts| {
        let mut machine = Machine::<M, C, TIMERS> {
            parts,
            timers: Entries::EMPTY,
            data: Draft::new(),
            stacked_cells,
            deferred,
            offered: 0,
        };
        let read = reader.record(input, &MACHINE, &mut machine);
        read.map_err(|error| reader.explain(error))?;
        reader.check_records().map_err(RestoreError::Misfit)?;
        machine.finish(cells).map_err(RestoreError::Misfit)
    })?;
    Ok((core, offered))
}

struct Machine<'a, 'b, M: Saved, C: SavedData, const TIMERS: usize> {
    parts: Parts<'a, M>,
    timers: Entries<M, TIMERS>,
    data: Draft<M, C>,
    stacked_cells: &'b mut [Option<C>],
    deferred: &'b mut [Option<M::Deferred>],
    offered: u16,
}

impl<M: Saved, C: SavedData, const TIMERS: usize> Sink for Machine<'_, '_, M, C, TIMERS> {
    fn take<'de, D: Deserializer<'de>>(
        &mut self,
        field: usize,
        reader: &Reader,
        input: D,
    ) -> Result<(), D::Error> {
        let parts = &mut self.parts;
        // Each number is the position of a field in `MACHINE`.
        match field {
            0 => reader.check(reader.set_version(u32::deserialize(input)?)),
            1 => states::read_active::<M, D>(parts.active.lanes, reader, input),
            2 => reader.list(input, &mut self.timers),
            3 => reader.map(input, &mut Vars(parts.vars)),
            4 => reader.map(input, &mut Histories(parts.memories)),
            5 => reader.list(
                input,
                &mut Stack::<M, C, TIMERS>(parts.stack, self.stacked_cells),
            ),
            6 => reader.list(input, &mut Events::<M>(self.deferred)),
            7 => u16::deserialize(input).map(|count| self.offered = count),
            8 => reader.list(
                input,
                &mut Queue::<M>(parts.owed, M::DIAGRAM.raised_capacity),
            ),
            9 => bool::deserialize(input).map(|flag| *parts.unsettled = flag),
            10 => bool::deserialize(input).map(|flag| *parts.animation_waits = flag),
            _ => reader.map(input, &mut self.data),
        }
    }
}

impl<M: Saved, C: SavedData, const TIMERS: usize> Machine<'_, '_, M, C, TIMERS> {
    /// Checks and completes what depends on several fields. That must wait until all are read,
    /// since they may come in any order.
    fn finish(self, cells: &mut C) -> Result<u16, Misfit> {
        let (mut parts, lock) = (self.parts, self.timers.lock());
        self.timers.check_expiries(list::len(self.deferred))?;
        self.timers.start(&mut parts.active)?;

        // The active state's animation plays, unless another's lock makes it wait.
        let active = Row::<M>::top(parts.active.lanes).states().next();
        let playing = lock.or(active);
        if *parts.animation_waits && lock.is_none() || !*parts.animation_waits && playing != active
        {
            let message = "`{}` does not agree with the saved lock";
            return Err(Cause::Impossible.of(message, "animation_waits"));
        }
        let mut states = M::DIAGRAM.simple_states().zip(M::STATES);
        if let (Some(animation), Some((_, &state))) = (
            parts.animation,
            states.find(|&(state, _)| Some(state) == playing),
        ) {
            *animation = state;
        }

        if usize::from(self.offered) > list::len(self.deferred) {
            let message = "`offered` is {}, which is more than the events that are deferred";
            return Err(Cause::OutOfRange.of(message, self.offered));
        }
        *cells = self.data.finish(parts.active.lanes)?;
        Ok(self.offered)
    }
}

/// The frames, and the data of each.
struct Stack<'a, M: Saved, C, const TIMERS: usize>(&'a mut [Option<M::Frame>], &'a mut [Option<C>]);

impl<M: Saved, C: SavedData, const TIMERS: usize> Sink for Stack<'_, M, C, TIMERS> {
    fn take<'de, D: Deserializer<'de>>(
        &mut self,
        depth: usize,
        reader: &Reader,
        input: D,
    ) -> Result<(), D::Error> {
        let Some(place) = self.0.get_mut(depth) else {
            let message = "the saved stack is deeper than the {} that the diagram has room for";
            return Err(reader.refuse(Cause::OverCapacity.of(message, depth)));
        };
        let active = M::lend_frame(place.insert(M::BLANK_FRAME));
        let mut frame = Frame::<M, C, TIMERS>(active, Entries::EMPTY, Draft::new());
        reader.record(input, &FRAME, &mut frame)?;
        let Frame(mut active, timers, data) = frame;
        if let Some(state) = timers.lock() {
            let message = "the `lock` of `{}` cannot be on the stack";
            return Err(reader.refuse(Cause::Impossible.of(message, M::DIAGRAM.state(state).id)));
        }
        reader.check(timers.check_expiries(0))?;
        reader.check(timers.start(&mut active))?;
        let cells = reader.check(data.finish(active.lanes))?;
        list::push(self.1, usize::MAX, cells);
        Ok(())
    }
}

struct Frame<'a, M: Saved, C: SavedData, const TIMERS: usize>(
    Active<'a, M>,
    Entries<M, TIMERS>,
    Draft<M, C>,
);

impl<M: Saved, C: SavedData, const TIMERS: usize> Sink for Frame<'_, M, C, TIMERS> {
    fn take<'de, D: Deserializer<'de>>(
        &mut self,
        field: usize,
        reader: &Reader,
        input: D,
    ) -> Result<(), D::Error> {
        // Each number is the position of a field in `FRAME`.
        match field {
            0 => states::read_active::<M, D>(self.0.lanes, reader, input),
            1 => reader.list(input, &mut self.1),
            _ => reader.map(input, &mut self.2),
        }
    }
}
