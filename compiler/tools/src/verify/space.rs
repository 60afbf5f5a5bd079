//! What is known of a chart before it is explored.

use super::{payloads, tracked};
use crate::simulator::Model;
use mmd2rs_compiler::internals::interpret::{FieldRead, Storage, WorkId};
use mmd2rs_compiler::internals::model::{
    Action, ActivityResult, Chart, EventId, Length, NodeKind, Source, State, Trigger,
};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub struct Space {
    /// The whole machine, as the simulator has it.
    pub real: Arc<Model>,
    /// The machine without what has no effect on its states: any `lock`, and the fields that are
    /// not [`tracked`].
    pub model: Arc<Model>,
    /// For each event that can be deferred, how later calls might read its payload.
    pub later_reads: BTreeMap<EventId, Vec<FieldRead>>,
    pub landmarks: BTreeSet<i128>,
    /// The events that come only from the activities and sources that name them, or from an error.
    pub results: BTreeSet<EventId>,
    pub has_stopwatches: bool,
    /// An `update` may change something even though no timer fires.
    pub updates_matter: bool,
    /// A `fixed_update` may do what no `update` does.
    pub fixed_updates_matter: bool,
    /// The work of copying a storage.
    pub storage_ticks: u64,
    /// The work of testing all the `never` lines.
    pub never_ticks: u64,
}

impl Space {
    pub fn new(chart: &Chart) -> Self {
        let real = Arc::new(Model::new(chart));
        let model = if real.program.layout.has_lock || !chart.data.is_empty() {
            Arc::new(Model::new(&simplified(chart)))
        } else {
            real.clone()
        };
        let layout = &model.program.layout;
        let deferred = layout.deferred.iter();
        let later_reads =
            deferred.map(|&event| (event, payloads::later_reads(&model.chart, event)));
        let Storage { core, deferred } = Storage::blank(chart, layout);
        let frame = core.lanes.len() + 2 * core.timers.len();
        let remembered: usize = core.history.values().map(Vec::len).sum();
        let queues = core.queue.len() + deferred.events.len();
        let words = frame + remembered + core.vars.len() + 2 * core.data.len() + queues;
        let mut never_ticks = 0;
        for line in &chart.settings.never {
            line.condition.walk(&mut |_| never_ticks += 1);
        }
        let changes = |actions: fn(&State) -> &[Action]| {
            let mut all = chart.states().flat_map(|(_, state)| actions(state));
            all.any(|action| !matches!(action, Action::Call(..)) || chart.on_error.is_some())
        };
        let updates_change = changes(|state| &state.update);
        // After a pop, a timer may be due, and `update` would fire it first.
        let update_does_more = updates_change || layout.stack_capacity > 0;
        let work = chart.states().flat_map(|(_, state)| &state.work);
        let results = work.flat_map(|work| chart[work.activity].result.named_events());
        Self {
            real,
            results: results.chain(chart.on_error).collect(),
            storage_ticks: words as u64 / 4,
            never_ticks,
            has_stopwatches: chart.timers.iter().any(|it| it.length == Length::Stopwatch),
            later_reads: later_reads.collect(),
            landmarks: payloads::landmarks(chart),
            updates_matter: updates_change || layout.has_triggerless,
            fixed_updates_matter: changes(|state| &state.fixed_update)
                || layout.has_triggerless && update_does_more,
            model,
        }
    }

    pub fn chart(&self) -> &Chart {
        &self.real.chart
    }

    pub fn blank(&self) -> Storage {
        Storage::blank(&self.model.chart, &self.model.program.layout)
    }

    /// Returns the active states and the `[any]` of each region around them, each once. Those that
    /// are tried first come first.
    pub fn active_sources(&self, storage: &Storage) -> Vec<Source> {
        let chart = self.chart();
        let mut sources = Vec::new();
        let mut previous = None;
        for state in self.model.interpreter().states(storage) {
            // States come in preorder. A source that this state shares with any earlier one is
            // therefore shared with the previous one.
            let is_new = |&source: &Source| {
                previous.is_none_or(|previous| !chart.extent(source).contains(&previous))
            };
            sources.extend(chart.sources_tried(state).take_while(is_new));
            previous = Some(state);
        }
        sources
    }

    /// Returns the events that can arrive and make a difference, each with the activity that it ends.
    pub fn arrivals(&self, storage: &Storage) -> Vec<(EventId, Option<WorkId>)> {
        let chart = self.chart();
        let heeded = self.heeded_events(storage);
        let mut from_sources = Vec::new();
        let mut from_activities = Vec::new();
        for (id, work) in self.model.interpreter().running_work(storage) {
            let activity = &chart[work.activity];
            let mut results = activity.result.named_events();
            if activity.result == ActivityResult::AnyEvent {
                // One ignored event stands for all of them, since each only ends the activity.
                let ignored = chart.event_ids().find(|event| !heeded.contains(event));
                results.extend(heeded.iter().copied().chain(ignored));
            }
            if activity.is_source {
                from_sources.extend(results);
            } else {
                from_activities.extend(results.into_iter().map(|event| (event, Some(id))));
            }
        }
        let can_come =
            |event: &EventId| !self.results.contains(event) || from_sources.contains(event);
        let others = heeded.into_iter().filter(can_come);
        others
            .map(|event| (event, None))
            .chain(from_activities)
            .collect()
    }

    /// Returns the events that the active states do not simply ignore, in written order.
    fn heeded_events(&self, storage: &Storage) -> Vec<EventId> {
        let chart = self.chart();
        let mut events = Vec::new();
        for source in self.active_sources(storage) {
            for &arrow in chart.arrows_of(source) {
                if let Trigger::Event(event) = chart[arrow].trigger {
                    events.push(event);
                }
            }
            if let Source::Node(node) = source
                && let Some(state) = chart[node].state()
            {
                events.extend(state.deferrals.iter().map(|it| it.event));
            }
        }
        events.sort_unstable();
        events.dedup();
        events
    }
}

fn simplified(chart: &Chart) -> Chart {
    let mut chart = chart.clone();
    for node in &mut chart.nodes {
        if let NodeKind::State(state) = &mut node.kind {
            state.lock = None;
        }
    }
    tracked::forget_idle_fields(&mut chart);
    chart
}
