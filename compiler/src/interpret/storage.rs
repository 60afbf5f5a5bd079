//! All that an interpreted machine holds between calls.

use std::collections::BTreeMap;

use mmd2rs_runtime::deferred::Deferred;
use mmd2rs_runtime::timers;

use super::{Data, Event};
use crate::model::{Chart, NodeId, RegionId};
use crate::program::{Layout, Queued, Slot};

/// A running or suspended timer, whose id is a `Layout::clock_index`. Where generated code may
/// keep the timer's full length, the interpreter keeps a [`TimerTag`].
pub type Timer = timers::Timer<usize, TimerTag>;

/// Lets a host follow one timer through a call, onto the stack and back. The interpreter carries the
/// tag along and never reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TimerTag {
    /// The host does not follow timers.
    Untagged,
    /// The timer was in the storage before the call, and the host gave it this number.
    Earlier(usize),
    /// The call started the timer, after it had started this many others.
    Started(usize),
}

impl TimerTag {
    pub fn of(timer: &Timer) -> Self {
        timer.length
    }
}

/// All that one machine holds. Two machines with equal storages behave alike.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Storage {
    pub core: Core,
    pub deferred: Deferred<Vec<Option<Event>>>,
}

/// The control state, which a step works on a copy of. Each `Vec<Option<_>>` is a list of fixed capacity.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Core {
    pub lanes: Vec<Slot>,
    /// What each region remembers, from the first of its lanes.
    pub history: BTreeMap<RegionId, Vec<Slot>>,
    /// The stored form of each variable. [`super::Value::of_var`] reads it.
    pub vars: Vec<i128>,
    pub data: Data,
    /// The activities of the active states that have given their result, in order.
    pub finished_work: Vec<WorkId>,
    pub timers: Vec<Option<Timer>>,
    /// The raised events and completions that wait for their step.
    pub queue: Vec<Option<Queued>>,
    pub stack: Vec<Frame>,
    /// Whether the arrows without a trigger have yet to be tried. `None` if the machine has none.
    pub unsettled: Option<bool>,
    pub animation_waits: bool,
    /// The state whose animation plays. It stays 0 in a machine without a lock.
    pub animation: Slot,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    pub lanes: Vec<Slot>,
    pub timers: Vec<Option<Timer>>,
    pub data: Data,
}

/// One call of an activity or a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WorkId {
    pub state: NodeId,
    /// The position in the state's `work`.
    pub index: usize,
}

impl Core {
    /// Notes that an activity has given its result. It runs again when its state is next entered.
    pub fn finish_work(&mut self, work: WorkId) {
        if let Err(position) = self.finished_work.binary_search(&work) {
            self.finished_work.insert(position, work);
        }
    }
}

impl Storage {
    /// Copies another storage of the same machine into this one, without allocating.
    pub fn copy_from(&mut self, Self { core, deferred }: &Self) {
        let Core {
            lanes,
            history,
            vars,
            data,
            finished_work,
            timers,
            queue,
            stack,
            unsettled,
            animation_waits,
            animation,
        } = core;
        let own = &mut self.core;
        own.lanes.clone_from(lanes);
        if own.history.len() != history.len() {
            own.history.clone_from(history);
        }
        for (own, row) in own.history.values_mut().zip(history.values()) {
            own.clone_from(row);
        }
        own.vars.clone_from(vars);
        own.data.clone_from(data);
        own.finished_work.clone_from(finished_work);
        own.timers.clone_from(timers);
        own.queue.clone_from(queue);
        own.stack.clone_from(stack);
        own.unsettled = *unsettled;
        own.animation_waits = *animation_waits;
        own.animation = *animation;
        self.deferred.events.clone_from(&deferred.events);
        self.deferred.offered = deferred.offered;
    }

    /// A machine that has not started.
    pub fn blank(chart: &Chart, layout: &Layout) -> Self {
        let memories = layout.memories.iter();
        let history =
            memories.map(|(&region, memory)| (region, vec![layout.vacant(); memory.lanes.len()]));
        let lanes = layout.blank_lanes(chart);
        let core = Core {
            animation: if layout.has_lock { lanes[0] } else { 0 },
            lanes,
            history: history.collect(),
            vars: chart.vars.iter().map(|var| var.initial).collect(),
            data: vec![None; chart.data.len()],
            finished_work: Vec::new(),
            timers: vec![None; layout.timer_capacity],
            queue: vec![None; layout.queue_capacity],
            stack: Vec::new(),
            unsettled: layout.has_triggerless.then_some(false),
            animation_waits: false,
        };
        let deferred = Deferred::new(vec![None; layout.deferred_capacity]);
        Self { core, deferred }
    }
}
