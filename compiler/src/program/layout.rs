//! What a machine stores.
//!
//! The active states sit in *lanes*, one simple state to a lane. A region keeps its owner's lane,
//! and only the second and later regions of a composite take new ones, which states that exclude
//! each other share. So storage is a sum over the regions that can be active together.
//!
//! What a lane can hold are *slots*, numbered in preorder: the simple states, and the choices at
//! which a step can pause. All that lies in a composite is then one range of slots.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use mmd2rs_runtime::buffer::Room;

use super::{Clock, Condition, Lanes};
use crate::model::{
    Action, Chart, CompletionId, EventId, NodeId, NodeKind, RegionId, Source, TimerId, Trigger,
};
use crate::order::Order;

pub type Slot = usize;

/// Where a node or region shows in the lanes: it is active while its first lane is in `slots`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Seat {
    pub lanes: Range<usize>,
    pub slots: Range<Slot>,
}

impl Seat {
    pub fn is_in(&self, lanes: Lanes) -> Condition {
        Condition::At(lanes, self.lanes.start, self.slots.clone())
    }
}

/// What a region with a history remembers.
#[derive(Clone, Debug)]
pub struct Memory {
    /// The lanes that are remembered. A deep history has all the region's lanes. A shallow one has
    /// only the first, and stores in it the first slot of the active child.
    pub lanes: Range<usize>,
    pub deep: bool,
}

/// Something that waits in the queue until the step has finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Queued {
    Raised(EventId),
    Completion(CompletionId),
}

/// The sizes and places of all that a machine stores. A capacity of zero means that the machine has
/// no such thing.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub slots: Vec<NodeId>,
    pub lanes: usize,
    nodes: Vec<Seat>,
    regions: Vec<Seat>,
    pub memories: BTreeMap<RegionId, Memory>,
    /// For each state, a number that no state active along with it has.
    positions: Vec<usize>,
    pub position_count: usize,
    /// For each state, the slots of its activities. No state active along with it has any of them.
    activity_slots: Vec<Range<usize>>,
    pub activity_capacity: usize,
    pub timer_capacity: usize,
    timer_count: usize,
    pub has_lock: bool,
    /// All that can be queued, in order.
    pub queued: Vec<Queued>,
    pub queue_capacity: usize,
    /// How long the queue may be for one more event to be raised.
    pub raised_capacity: usize,
    /// The events that can be deferred, in order.
    pub deferred: Vec<EventId>,
    pub deferred_capacity: usize,
    /// Whether some `defer` line has an option.
    pub has_buffers: bool,
    /// The events that every `defer` line keeps with `latest only`, in order. Each has a place of
    /// its own, on top of the capacity.
    pub reserved: Vec<EventId>,
    /// Whether some line limits the wait, so that each deferred event can have a timer.
    pub has_expiries: bool,
    pub stack_capacity: usize,
    /// Whether the machine has arrows without a trigger, and so stores whether it has tried them.
    pub has_triggerless: bool,
}

/// How much of each shared resource a part of the chart needs at most.
#[derive(Clone, Copy, Default)]
struct Needs {
    lanes: usize,
    positions: usize,
    timers: usize,
    activities: usize,
}

impl Layout {
    /// The clock index of the first expiry. No diagram within the limits has so many timers.
    pub const FIRST_EXPIRY: usize = 1 << 24;

    /// Lays out a chart. `pauses` says which choices need a slot.
    pub fn new(chart: &Chart, pauses: &BTreeSet<NodeId>) -> Self {
        let mut layout = Self {
            nodes: vec![Seat::default(); chart.nodes.len()],
            regions: vec![Seat::default(); chart.regions.len()],
            positions: vec![0; chart.nodes.len()],
            activity_slots: vec![0..0; chart.nodes.len()],
            timer_count: chart.timers.len(),
            has_lock: chart.states().any(|(_, state)| state.lock.is_some()),
            has_triggerless: (chart.arrows.iter())
                .any(|arrow| arrow.trigger == Trigger::Always && !chart.is_branch(arrow)),
            ..Self::default()
        };
        let needs = layout.seat_region(chart, pauses, RegionId::TOP, Needs::default());
        layout.lanes = needs.lanes;
        layout.position_count = needs.positions;
        layout.activity_capacity = needs.activities;
        layout.timer_capacity = needs.timers + usize::from(layout.has_lock);
        layout.find_memories(chart);
        layout.size_queues(chart);
        layout.size_buffers(chart);
        layout
    }

    pub fn node(&self, node: NodeId) -> &Seat {
        &self.nodes[node.0]
    }

    pub fn region(&self, region: RegionId) -> &Seat {
        &self.regions[region.0]
    }

    pub fn source(&self, source: Source) -> &Seat {
        match source {
            Source::Node(node) => self.node(node),
            Source::Any(region) => self.region(region),
        }
    }

    /// Whether there is one lane, which only ever holds a simple state, and no history.
    pub fn is_plain(&self, chart: &Chart) -> bool {
        self.lanes == 1
            && self.memories.is_empty()
            && self.slots.iter().all(|&node| chart[node].is_simple())
    }

    pub fn position(&self, state: NodeId) -> usize {
        self.positions[state.0]
    }

    pub fn activity_slots(&self, state: NodeId) -> Range<usize> {
        self.activity_slots[state.0].clone()
    }

    /// What a lane holds when its region is not active, and a history before it is recorded.
    pub fn vacant(&self) -> Slot {
        self.slots.len()
    }

    /// Lists the timers by their ids, then the lock.
    pub fn clocks(&self) -> impl Iterator<Item = Clock> + use<> {
        let timers = (0..self.timer_count).map(|index| Clock::Timer(TimerId(index)));
        timers.chain(self.has_lock.then_some(Clock::Lock))
    }

    pub fn clock_index(&self, clock: Clock) -> usize {
        match clock {
            Clock::Timer(timer) => timer.0,
            Clock::Lock => self.timer_count,
            Clock::Expiry(place) => Self::FIRST_EXPIRY + place,
        }
    }

    pub fn clock(&self, index: usize) -> Clock {
        match index.checked_sub(Self::FIRST_EXPIRY) {
            Some(place) => Clock::Expiry(place),
            None if index == self.timer_count => Clock::Lock,
            None => Clock::Timer(TimerId(index)),
        }
    }

    pub fn room(&self) -> Room<'_, EventId> {
        Room {
            reserved: &self.reserved,
            shared: self.deferred_capacity - self.reserved.len(),
        }
    }

    pub fn queued_index(&self, queued: Queued) -> usize {
        self.queued.partition_point(|&other| other < queued)
    }

    /// Returns valid lanes for a machine that has not started: the first simple state of each
    /// region.
    pub fn blank_lanes(&self, chart: &Chart) -> Vec<Slot> {
        let mut lanes = vec![self.vacant(); self.lanes];
        let mut open = vec![RegionId::TOP];
        while let Some(region) = open.pop() {
            let mut nodes = chart[region].nodes.iter();
            if let Some(&first) = nodes.find(|&&node| chart[node].state().is_some()) {
                let seat = self.node(first);
                lanes[seat.lanes.start] = seat.slots.start;
                open.extend(chart[first].regions());
            }
        }
        lanes
    }

    /// Seats a region and all that is inside it. `taken` is what the states around and before the
    /// region use, and the result adds the region's own needs to that.
    fn seat_region(
        &mut self,
        chart: &Chart,
        pauses: &BTreeSet<NodeId>,
        region: RegionId,
        taken: Needs,
    ) -> Needs {
        let first_slot = self.slots.len();
        let mut most = taken;
        for &node in &chart[region].nodes {
            let first_slot = self.slots.len();
            let mut needs = taken;
            if let Some(state) = chart[node].state() {
                self.positions[node.0] = taken.positions;
                needs.positions += 1;
                needs.timers += state.timers.len();
                needs.activities += chart.activities_of(node).count();
                self.activity_slots[node.0] = taken.activities..needs.activities;
            }
            for &inner in chart[node].regions() {
                needs = self.seat_region(chart, pauses, inner, needs);
            }
            if chart[node].is_simple() || pauses.contains(&node) {
                self.slots.push(node);
                needs.lanes += 1;
            }
            self.nodes[node.0] = Seat {
                lanes: taken.lanes..needs.lanes,
                slots: first_slot..self.slots.len(),
            };
            most = Needs {
                lanes: most.lanes.max(needs.lanes),
                positions: most.positions.max(needs.positions),
                timers: most.timers.max(needs.timers),
                activities: most.activities.max(needs.activities),
            };
        }
        self.regions[region.0] = Seat {
            lanes: taken.lanes..most.lanes,
            slots: first_slot..self.slots.len(),
        };
        most
    }

    fn find_memories(&mut self, chart: &Chart) {
        for node in &chart.nodes {
            if let NodeKind::History { deep, .. } = node.kind {
                let all = self.region(node.region).lanes.clone();
                let shallow = Memory {
                    lanes: all.start..all.start + 1,
                    deep: false,
                };
                let memory = self.memories.entry(node.region).or_insert(shallow);
                if deep {
                    *memory = Memory { lanes: all, deep };
                }
            }
        }
    }

    fn size_buffers(&mut self, chart: &Chart) {
        let mut shared = BTreeSet::new();
        for deferral in chart.states().flat_map(|(_, state)| &state.deferrals) {
            self.has_buffers |= deferral.is_buffer();
            self.has_expiries |= deferral.limit.is_some();
            shared.extend((!deferral.is_latest_only).then_some(deferral.event));
        }
        self.reserved = self.deferred.clone();
        self.reserved.retain(|event| !shared.contains(event));
        if shared.is_empty() {
            self.deferred_capacity = 0;
        }
        self.deferred_capacity += self.reserved.len();
        if self.has_expiries {
            self.timer_capacity += self.deferred_capacity;
        }
    }

    fn size_queues(&mut self, chart: &Chart) {
        let capacity = chart.settings.capacity;
        let mut queued = BTreeSet::new();
        for action in chart.actions() {
            match action {
                Action::Raise(event) => {
                    queued.insert(Queued::Raised(*event));
                    self.raised_capacity = capacity.raised;
                }
                Action::Push | Action::ClearStack => self.stack_capacity = capacity.stack,
                _ => {}
            }
        }
        queued.extend(chart.completion_ids().map(Queued::Completion));
        self.queued = queued.into_iter().collect();
        self.queue_capacity = self.raised_capacity + chart.completions.len();

        let deferrals = chart.states().flat_map(|(_, state)| &state.deferrals);
        self.deferred = deferrals.map(|deferral| deferral.event).collect();
        self.deferred.order();
        self.deferred.dedup();
        if !self.deferred.is_empty() {
            self.deferred_capacity = capacity.deferred;
        }
        if (chart.nodes.iter()).any(|node| matches!(node.kind, NodeKind::Pop)) {
            self.stack_capacity = capacity.stack;
        }
    }
}
