//! Converts between saved lists of states and the lanes that hold them.

use serde_core::Deserializer;

use super::diagram::Seat;
use super::read::{Keyed, Reader, Sink};
use super::{Cause, Memory, Misfit, Saved};

/// The lanes of one region: of the top level, or of one that is remembered.
pub(super) struct Row<'a, M: Saved> {
    lanes: &'a [M::Slot],
    region: usize,
}

fn first_lane<M: Saved>(region: usize) -> usize {
    let region = M::DIAGRAM.regions.get(region);
    region.map_or(0, |region| region.seat.lane)
}

impl<'a, M: Saved> Row<'a, M> {
    pub fn top(lanes: &'a [M::Slot]) -> Self {
        Self { lanes, region: 0 }
    }

    fn is_taken(&self, seat: &Seat) -> bool {
        let lane = seat.lane.wrapping_sub(first_lane::<M>(self.region));
        (self.lanes.get(lane)).is_some_and(|&slot| seat.slots.contains(&M::number(slot)))
    }

    pub fn is_in(&self, state: usize) -> bool {
        self.is_taken(&M::DIAGRAM.state(state).seat)
    }

    /// Lists the active simple states, in written order.
    pub fn states(&self) -> impl Iterator<Item = usize> + Clone + use<'a, M> {
        (self.lanes.iter()).filter_map(|&slot| M::DIAGRAM.simple_state_in(M::number(slot)))
    }

    /// Checks that each region of each active composite holds a state. That also rules out states
    /// which exclude each other, since both would need the first lane of the region around them.
    fn check_whole(&self) -> Result<(), Misfit> {
        let diagram = M::DIAGRAM;
        let outside = diagram.owner(self.region);
        for state in self.states() {
            let around = diagram.lineage(state).skip(1);
            for owner in around.take_while(|&owner| Some(owner) != outside) {
                let mut regions =
                    (diagram.regions.iter()).filter(|region| region.owner == Some(owner));
                if !regions.all(|region| self.is_taken(&region.seat)) {
                    let message = "the saved states do not include one for each region of `{}`";
                    return Err(Cause::Impossible.of(message, diagram.state(owner).id));
                }
            }
        }
        Ok(())
    }
}

impl<M: Saved> Memory<'_, M> {
    pub(super) fn states(&self) -> impl Iterator<Item = usize> + Clone {
        let diagram = M::DIAGRAM;
        let deep = self.row().states().filter(|_| self.deep);
        let child = (0..diagram.states.len()).find(|&state| {
            !self.deep && diagram.state(state).region == self.region && self.row().is_in(state)
        });
        deep.chain(child)
    }

    fn row(&self) -> Row<'_, M> {
        Row {
            lanes: self.lanes,
            region: self.region,
        }
    }

    /// Puts a saved state in the history. `child` is the direct child of the region that is or
    /// holds the state.
    fn remember(&mut self, state: usize, child: usize) -> Result<(), Misfit> {
        if self.deep {
            place::<M>(self.lanes, self.region, simple::<M>(state)?)
        } else if self.row().is_in(child) {
            // The history was deep when it was saved.
            Ok(())
        } else {
            place::<M>(self.lanes, self.region, child)
        }
    }
}

fn simple<M: Saved>(state: usize) -> Result<usize, Misfit> {
    let found = M::DIAGRAM.state(state);
    let message = "`{}` is a composite, and no state inside it was saved";
    (found.is_simple.then_some(state)).ok_or_else(|| Cause::Impossible.of(message, found.id))
}

fn clash<M: Saved>(state: usize) -> Misfit {
    let message = "`{}` cannot be active along with the other saved states";
    Cause::Impossible.of(message, M::DIAGRAM.state(state).id)
}

/// Puts the state's first slot in its lane, which must be free.
fn place<M: Saved>(lanes: &mut [M::Slot], region: usize, state: usize) -> Result<(), Misfit> {
    let seat = &M::DIAGRAM.state(state).seat;
    let lane = lanes.get_mut(seat.lane.wrapping_sub(first_lane::<M>(region)));
    let is_free = |slot| (M::DIAGRAM.vacant).is_none_or(|vacant| M::number(slot) == vacant);
    match (lane, M::SLOTS.get(seat.slots.start)) {
        (Some(lane), Some(&slot)) if is_free(*lane) => *lane = slot,
        _ => return Err(clash::<M>(state)),
    }
    Ok(())
}

/// Reads the active states, of the machine or of a frame.
pub(super) fn read_active<'de, M: Saved, D: Deserializer<'de>>(
    lanes: &mut [M::Slot],
    reader: &Reader,
    input: D,
) -> Result<(), D::Error> {
    if let Some(&vacant) = M::DIAGRAM.vacant.and_then(|vacant| M::SLOTS.get(vacant)) {
        lanes.fill(vacant);
    }
    let mut room = lanes.len();
    reader.names(input, |id| {
        let state = simple::<M>(M::DIAGRAM.find(id)?)?;
        room = room.checked_sub(1).ok_or_else(|| clash::<M>(state))?;
        place::<M>(lanes, 0, state)
    })?;
    if room == lanes.len() {
        let misfit = Cause::Impossible.of("the saved list of `{}` is empty", "states");
        return Err(reader.refuse(misfit));
    }
    reader.check(Row::<M>::top(lanes).check_whole())
}

/// Reads the map from each composite to what its regions remember.
pub(super) struct Histories<'a, 'b, M: Saved>(pub &'a mut [Memory<'b, M>]);

impl<M: Saved> Keyed for Histories<'_, '_, M> {
    fn key(&mut self, key: &str) -> Result<usize, Misfit> {
        let owner = M::DIAGRAM.find(key)?;
        let has_history =
            (self.0.iter()).any(|memory| M::DIAGRAM.owner(memory.region) == Some(owner));
        let missing = || Cause::UnknownState.of("the state `{}` has no history", key);
        has_history.then_some(owner).ok_or_else(missing)
    }
}

impl<M: Saved> Sink for Histories<'_, '_, M> {
    fn take<'de, D: Deserializer<'de>>(
        &mut self,
        owner: usize,
        reader: &Reader,
        input: D,
    ) -> Result<(), D::Error> {
        let diagram = M::DIAGRAM;
        let is_own = |memory: &Memory<'_, M>| diagram.owner(memory.region) == Some(owner);
        reader.names(input, |id| {
            let state = diagram.find(id)?;
            for memory in self.0.iter_mut().filter(|memory| is_own(memory)) {
                if let Some(child) = diagram.child_toward(memory.region, state) {
                    return memory.remember(state, child);
                }
            }
            let message = "`{}` lies outside the history that remembers it";
            Err(Cause::Impossible.of(message, id))
        })?;
        let mut deep = self.0.iter().filter(|memory| memory.deep && is_own(memory));
        reader.check(deep.try_for_each(|memory| memory.row().check_whole()))
    }
}
