//! The arrows of a lean machine that share one step.
//!
//! A lean state with nothing to do on entry or exit is known to the caller only through the general
//! hooks. So one step serves all arrows between such states, and has an arm for each different list of
//! actions. The code then grows with the actions, and not with the arrows.

use super::tabled::{self, MOST_ARMS};
use super::{Lowering, step};
use crate::model::{Action, NodeId, Trigger};
use crate::program::{
    Arm, Block, FEWEST_ROWS, MOST_CELLS, Statement, Subject, TabledArrow, TabledNotice,
};

impl Lowering<'_> {
    /// Lists the arrows that can share the step, and the code of their actions, if a table pays.
    pub(super) fn lean_rows(&self) -> Option<(Vec<TabledArrow>, Vec<Block>)> {
        let cells = self.layout.slots.len() * self.chart.events.len();
        if !self.chart.settings.with.lean || self.layout.has_lock || cells > MOST_CELLS {
            return None;
        }
        let mut rows = Vec::new();
        let mut lists: Vec<Block> = Vec::new();
        let mut between_busy_states = 0;
        for mut row in tabled::candidates(self.chart, &self.layout, &self.arrows) {
            let arrow = &self.chart[row.arrow];
            let [from, to] = [row.from, row.to].map(|slot| self.layout.slots[slot]);
            if !self.exits_quietly(from) || !self.enters_quietly(to) {
                between_busy_states += usize::from(arrow.actions.is_empty());
                continue;
            }
            if !arrow.actions.is_empty() {
                let Some(list) = self.shared_actions(row) else {
                    continue;
                };
                let place = lists.iter().position(|known| *known == list);
                if place.is_none() && lists.len() == MOST_ARMS {
                    continue;
                }
                row.actions = Some(place.unwrap_or(lists.len()));
                lists.extend(place.is_none().then_some(list));
            }
            rows.push(row);
        }
        // Too many arrows for an arm each are better served by the step that can enter any state.
        let pays = between_busy_states <= MOST_ARMS && self.table_pays(&rows, cells);
        pays.then_some((rows, lists))
    }

    /// Whether a table is quicker than a `match`. It is where many events need no work, because
    /// they are ignored or their arrow has no action.
    fn table_pays(&self, rows: &[TabledArrow], cells: usize) -> bool {
        let mut arrows = 0;
        let mut taken = 0;
        for arrow in &self.chart.arrows {
            if let Trigger::Event(_) = arrow.trigger {
                arrows += 1;
                taken += self.layout.source(arrow.source).slots.len();
            }
        }
        let plain = rows.iter().filter(|row| row.actions.is_none()).count();
        rows.len() > MOST_ARMS
            || (rows.len() >= FEWEST_ROWS && (2 * plain >= arrows || 3 * (taken - plain) <= cells))
    }

    fn exits_quietly(&self, node: NodeId) -> bool {
        self.is_bare(node)
            && self.chart[node]
                .state()
                .is_some_and(|it| it.exit.is_empty())
    }

    /// Whether entering the state only calls the general hooks. That is not so for a state with an
    /// update action in a machine with timers, which must note how late it was entered.
    fn enters_quietly(&self, node: NodeId) -> bool {
        self.is_bare(node)
            && self.chart[node].state().is_some_and(|state| {
                state.entry.is_empty()
                    && state.final_for.is_none()
                    && (state.update.is_empty() || self.layout.timer_capacity == 0)
            })
    }

    /// Whether the state owns nothing that begins and ends with it.
    fn is_bare(&self, node: NodeId) -> bool {
        self.chart[node].state().is_some_and(|state| {
            state.timers.is_empty() && state.data.is_empty() && state.work.is_empty()
        })
    }

    /// The arrow's actions, unless they need more of the step than to run in the middle of it.
    fn shared_actions(&self, row: TabledArrow) -> Option<Block> {
        let arrow = &self.chart[row.arrow];
        let is_simple =
            |it: &Action| matches!(it, Action::Call(..) | Action::Assign(..) | Action::Raise(_));
        let block = self.arrow_actions(arrow, false);
        let effects = self.effects(&block);
        let mut fields = effects.fields.iter();
        // A payload with a destructor must last until the entry has run.
        if !arrow.actions.iter().all(is_simple)
            || effects.before
            || effects.earlier_timers
            || !fields.all(|(field, _)| field.is_copied())
        {
            return None;
        }
        if effects.fields.is_empty() {
            return Some(block);
        }
        let with_payload = vec![Arm::one(row.event.0, block)];
        Some(vec![Statement::Switch(Subject::Event, with_payload)])
    }
}

/// The step that takes the tabled arrow in hand, with its actions from these lists.
pub(super) fn step(lists: Vec<Block>) -> Block {
    let arms = lists.into_iter().enumerate();
    let arms = arms.map(|(place, list)| Arm::one(place, list));
    vec![
        Statement::NotifyTabled(TabledNotice::Exit),
        Statement::NotifyTabled(TabledNotice::Transition),
        Statement::Switch(Subject::TabledActions, arms.collect()),
        Statement::NotifyTabled(TabledNotice::Enter),
        Statement::FollowTabled,
        step::reply(false),
    ]
}
