//! Lowers `Machine::resume`, which makes a machine from its active states alone.

use super::{Lowering, when};
use crate::model::{Length, RegionId};
use crate::program::{Block, Condition, Lanes, ProcedureId};

impl Lowering<'_> {
    /// Builds the procedure that starts the active states' timers, unless the machine holds more than
    /// its states can say.
    pub(super) fn resume(&mut self) -> Option<ProcedureId> {
        let mut lengths = self.chart.timers.iter().map(|timer| &timer.length);
        let holds_more = self.chart.vars.len() + self.chart.data.len() > 0
            || self.layout.stack_capacity + self.layout.deferred_capacity > 0
            || lengths.any(Length::is_computed);
        (!holds_more).then(|| {
            let running = self
                .tests_for_finish
                .then(|| self.finished.clone().negated());
            let body = when(running, self.start_active_timers(RegionId::TOP));
            self.define_fixed("resting_in", body)
        })
    }

    fn start_active_timers(&mut self, region: RegionId) -> Block {
        self.on_children(Lanes::Active, region, &mut |this, child| {
            let mut block = this.start_timers(child);
            for &inner in this.chart[child].regions() {
                block.extend(this.start_active_timers(inner));
            }
            block
        })
    }

    /// The condition that something is active, and that each composite has all its regions active or none.
    pub(super) fn whole(&self) -> Condition {
        let is_active = |&region: &RegionId| self.layout.region(region).is_in(Lanes::Active);
        let parallel = self
            .chart
            .states()
            .filter(|(_, state)| state.regions.len() > 1);
        let all_or_none = parallel.map(|(_, state)| {
            let each = || state.regions.iter().map(is_active).collect();
            Condition::Any(vec![
                Condition::All(each()),
                Condition::Any(each()).negated(),
            ])
        });
        Condition::All(
            [is_active(&RegionId::TOP)]
                .into_iter()
                .chain(all_or_none)
                .collect(),
        )
    }
}
