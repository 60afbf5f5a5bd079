//! `with serde`: the rows by which the runtime knows the timers, locks and completions of a save.

use std::time::Duration;

use crate::model::{Chart, Length, NodeId, Trigger, Type};
use crate::outline::saved::{Repeats, does, saved_timers};
use crate::program::Clock;

pub struct Saving {
    /// The earliest version of the format that can hold the machine.
    pub version: u32,
    /// The rows of the runtime's table of states, which holds no other nodes.
    pub states: Vec<NodeId>,
    /// The timers by their ids, and then each state's lock.
    pub clocks: Vec<SavedClock>,
    /// What each completion does, by its id. That tells it from its composite's other completions.
    pub completions: Vec<String>,
}

/// A timer or a lock as a saved machine knows it.
pub struct SavedClock {
    pub clock: Clock,
    pub state: NodeId,
    /// `after`, `every`, `lock` or `elapsed`, followed by its method or value if the length is computed.
    pub name: String,
    /// What the timer's arrow does, which tells it from the state's other timers when their lengths
    /// change.
    pub does: String,
    /// The length, or `None` if it is computed.
    pub length: Option<Duration>,
}

fn version(chart: &Chart) -> u32 {
    let mut lengths = chart.timers.iter().map(|timer| &timer.length);
    let fits_the_first = chart.data.is_empty()
        && chart.timers.iter().all(|timer| !timer.limits_deferral)
        && chart
            .vars
            .iter()
            .all(|var| Type::of(var.ty).is_bool_or_integer())
        && lengths.all(|length| matches!(length, Length::Fixed(_) | Length::Computed(..)));
    if fits_the_first { 1 } else { 2 }
}

impl Saving {
    pub fn state_index(&self, state: NodeId) -> usize {
        self.states.partition_point(|&other| other < state)
    }

    pub fn of(chart: &Chart) -> Self {
        let mut clocks = Vec::new();
        let timers = chart.timer_ids().zip(saved_timers(chart));
        for (id, saved) in timers.filter(|&(id, _)| !chart[id].limits_deferral) {
            clocks.push(SavedClock {
                clock: Clock::Timer(id),
                state: chart[id].state,
                name: saved.name,
                does: saved.does,
                length: match chart[id].length {
                    Length::Fixed(length) => Some(length),
                    Length::Stopwatch => Some(mmd2rs_runtime::timers::STOPWATCH),
                    Length::Computed(..) | Length::Value(_) => None,
                },
            });
        }
        for (node, state) in chart.states().filter(|(_, state)| state.lock.is_some()) {
            clocks.push(SavedClock {
                clock: Clock::Lock,
                state: node,
                name: "lock".to_owned(),
                does: String::new(),
                length: state.lock,
            });
        }
        let mut repeats = Repeats::default();
        let mut completions = Vec::new();
        for id in chart.completion_ids() {
            let state = chart[id].state;
            completions.push(repeats.distinct(state, does(chart, state, Trigger::Completion(id))));
        }
        Self {
            version: version(chart),
            states: chart.states().map(|(node, _)| node).collect(),
            clocks,
            completions,
        }
    }
}
