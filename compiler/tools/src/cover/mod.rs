//! Which arrows were taken, and how often.

mod paint;

pub use paint::paint;

use crate::simulator::{Call, Step};
use crate::trace::Occurrence;
use crate::words;
use mmd2rs_compiler::internals::model::{ArrowId, Chart, NodeId};
use mmd2rs_compiler::internals::source::Span;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    counts: BTreeMap<ArrowId, u64>,
    /// The states that were entered or left.
    visited: BTreeSet<NodeId>,
    /// The arrows that can never be taken. They are left out of the total, unless a run took them
    /// all the same.
    pub unreachable: BTreeSet<ArrowId>,
}

/// An arrow that counts towards the total, and how often it was taken.
pub struct Row {
    pub arrow: ArrowId,
    pub taken: u64,
    /// The arrow's trigger, if its label lists several.
    pub by: Option<String>,
}

impl Coverage {
    pub fn add_occurrence(&mut self, occurrence: &Occurrence) {
        match *occurrence {
            Occurrence::Take(arrow) => *self.counts.entry(arrow).or_default() += 1,
            Occurrence::Enter(state) | Occurrence::Exit(state) => _ = self.visited.insert(state),
            Occurrence::Fault(_) | Occurrence::Refuse(..) => {}
        }
    }

    pub fn add_step(&mut self, step: &Step) {
        for &arrow in &step.arrows {
            self.add_occurrence(&Occurrence::Take(arrow));
        }
        for call in &step.calls {
            if let Call::Enter(state) = *call {
                self.add_occurrence(&Occurrence::Enter(state));
            }
        }
    }

    pub fn has_visited(&self, state: NodeId) -> bool {
        self.visited.contains(&state)
    }

    /// The rows of each arrow or line of the diagram, in written order.
    pub fn rows(&self, chart: &Chart) -> BTreeMap<Span, Vec<Row>> {
        let mut all = BTreeMap::<_, Vec<_>>::new();
        let can_take =
            |arrow| !self.unreachable.contains(&arrow) || self.counts.contains_key(&arrow);
        for arrow in chart
            .arrow_ids()
            .filter(|&it| chart[it].is_written() && can_take(it))
        {
            all.entry(chart[arrow].span).or_default().push(Row {
                arrow,
                taken: self.counts.get(&arrow).copied().unwrap_or(0),
                by: None,
            });
        }
        for row in all.values_mut().filter(|rows| rows.len() > 1).flatten() {
            row.by = Some(words::trigger(chart, chart[row.arrow].trigger));
        }
        all
    }
}
