//! What the active states own: their data, and the work that runs for them.

use super::Simulator;
use mmd2rs_compiler::internals::interpret::{Storage, Value, WorkId};
use mmd2rs_compiler::internals::model::{DataId, EventId, Work};

impl Simulator {
    /// Returns the value of a state's field, if the state is active.
    pub fn field(&self, field: DataId) -> Option<&Value> {
        self.storage()?.core.data[field.0].as_ref()
    }

    /// Returns the fields of the active states, in written order.
    pub fn data(&self) -> impl Iterator<Item = (DataId, &Value)> {
        (self.chart().data_ids()).filter_map(|field| Some((field, self.field(field)?)))
    }

    /// Returns the activities and sources that are under way, in written order.
    pub fn running(&self) -> Vec<(WorkId, &Work)> {
        let running = |storage: &Storage| self.model.interpreter().running_work(storage);
        self.storage().map(running).unwrap_or_default()
    }

    /// Returns the first running activity whose result the event would be.
    pub(super) fn sender_of(&self, event: EventId) -> Option<WorkId> {
        let chart = self.chart();
        let gives_it = |(_, work): &(WorkId, &Work)| {
            let activity = &chart[work.activity];
            !activity.is_source && activity.result.named_events().contains(&event)
        };
        self.running().into_iter().find(gives_it).map(|(id, _)| id)
    }
}
