//! What saving needs to know of a diagram. States and regions refer to each other by index.

use core::iter;
use core::ops::Range;

use super::Misfit;
use crate::timers::Nanos;

pub struct Diagram {
    /// Simple states and composites, in preorder.
    pub states: &'static [State],
    /// The regions in preorder, so the top level is first.
    pub regions: &'static [Region],
    /// The number of the slot that stands for no state. A machine without one has a single lane.
    pub vacant: Option<usize>,
    /// The states in which the machine has finished.
    pub finals: &'static [usize],
    /// Former ids, each with the present one.
    pub renamed: &'static [(&'static str, &'static str)],
    pub clocks: &'static [Clock],
    pub work: &'static [Work],
    pub raised_capacity: usize,
    /// The events that can be deferred, each with its fields.
    pub deferred: &'static [(&'static str, &'static [&'static str])],
}

/// A state or region is active while its first lane holds one of its slots.
pub(super) struct Seat {
    pub lane: usize,
    pub slots: Range<usize>,
}

pub struct State {
    pub(super) id: &'static str,
    pub(super) region: usize,
    pub(super) is_simple: bool,
    pub(super) seat: Seat,
}

impl State {
    #[must_use]
    pub const fn simple(id: &'static str, region: usize, lane: usize, slot: usize) -> Self {
        let mut state = Self::composite(id, region, lane, slot..slot.saturating_add(1));
        state.is_simple = true;
        state
    }

    #[must_use]
    pub const fn composite(
        id: &'static str,
        region: usize,
        lane: usize,
        slots: Range<usize>,
    ) -> Self {
        Self {
            id,
            region,
            is_simple: false,
            seat: Seat { lane, slots },
        }
    }
}

pub struct Region {
    pub(super) owner: Option<usize>,
    pub(super) seat: Seat,
}

impl Region {
    #[must_use]
    pub const fn new(owner: Option<usize>, lane: usize, slots: Range<usize>) -> Self {
        let seat = Seat { lane, slots };
        Self { owner, seat }
    }
}

/// A timer, a stopwatch or a `lock`. No two of one state have the same name and length.
pub struct Clock {
    pub state: usize,
    /// `after`, `every`, `lock` or `elapsed`; for a computed length, followed by its method.
    pub name: &'static str,
    /// The id that its first arrow leads to, or else that arrow's actions.
    pub does: &'static str,
    /// The length, or `None` if it is computed.
    pub length: Option<Nanos>,
}

impl Clock {
    pub(super) const LOCK: &str = "lock";
    pub(super) const STOPWATCH: &str = "elapsed";
    /// The name of a saved timer that is no clock of a state, but the expiry of a deferred event.
    pub(super) const EXPIRY: &str = "defer";

    pub(super) fn is_lock(&self) -> bool {
        self.name == Self::LOCK
    }
}

/// Something that can wait in the queue.
pub enum Work {
    Raised(&'static str),
    /// The completion of this composite. The text tells it from the composite's other completions,
    /// as [`Clock::does`] does for timers.
    Completed(usize, &'static str),
}

/// Stands in for an index out of range, which generated code never gives, so that nothing panics.
static NO_STATE: State = State::composite("", usize::MAX, 0, 0..0);

impl Diagram {
    pub(super) fn state(&self, index: usize) -> &State {
        self.states.get(index).unwrap_or(&NO_STATE)
    }

    pub(super) fn current_id<'a>(&self, id: &'a str) -> &'a str {
        let renamed = self.renamed.iter().find(|(old, _)| *old == id);
        renamed.map_or(id, |(_, new)| new)
    }

    pub(super) fn find(&self, id: &str) -> Result<usize, Misfit> {
        let current = self.current_id(id);
        let found = self.states.iter().position(|state| state.id == current);
        found.ok_or_else(|| Misfit::unknown_state(id))
    }

    pub(super) fn owner(&self, region: usize) -> Option<usize> {
        self.regions.get(region)?.owner
    }

    /// The state, then each composite around it.
    pub(super) fn lineage(&self, state: usize) -> impl Iterator<Item = usize> {
        iter::successors(Some(state), |&inner| self.owner(self.state(inner).region))
    }

    /// The direct child of the region that is or holds the state.
    pub(super) fn child_toward(&self, region: usize, state: usize) -> Option<usize> {
        self.lineage(state)
            .find(|&outer| self.state(outer).region == region)
    }

    /// Lists the simple states, in the order of `State::ALL`.
    pub(super) fn simple_states(&self) -> impl Iterator<Item = usize> {
        (0..self.states.len()).filter(|&state| self.state(state).is_simple)
    }

    pub(super) fn simple_state_in(&self, slot: usize) -> Option<usize> {
        self.simple_states()
            .find(|&state| self.state(state).seat.slots.start == slot)
    }
}
