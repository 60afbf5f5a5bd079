//! Puts the records of one instance together into steps.

use super::{Occurrence, Record};
use mmd2rs_compiler::internals::model::{ArrowId, Chart, NodeId, RegionId};
use std::collections::{BTreeMap, BTreeSet};

/// A step, and where it left the machine.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub time: Option<u64>,
    /// The exits, arrows, entries and faults, in order; or one refusal.
    pub occurrences: Vec<Occurrence>,
    /// The active states and composites, in preorder. If the trace lacks the machine's start, a
    /// region is missing until its state has changed.
    pub active: Vec<NodeId>,
}

impl Frame {
    pub fn arrows(&self) -> impl Iterator<Item = ArrowId> {
        self.occurrences
            .iter()
            .filter_map(|occurrence| match occurrence {
                Occurrence::Take(arrow) => Some(*arrow),
                _ => None,
            })
    }
}

/// Follows one instance. A step that failed gives no frame, and changes nothing.
#[derive(Clone, Debug, Default)]
pub struct Replay {
    /// The active child of each region, after the last whole step and in the one under way.
    settled: BTreeMap<RegionId, NodeId>,
    current: BTreeMap<RegionId, NodeId>,
    /// The regions that the step has yet to enter.
    empty: BTreeSet<RegionId>,
    occurrences: Vec<Occurrence>,
    /// The states that the step has exited, and not entered again.
    left: BTreeSet<NodeId>,
    /// Whether the step has taken an arrow. After that, only a choice can bring more exits.
    is_entering: bool,
}

impl Replay {
    /// The frame that this record completes, if any.
    pub fn apply(&mut self, chart: &Chart, record: &Record) -> Option<Frame> {
        match record.occurrence {
            Occurrence::Exit(state) => self.exit(chart, state),
            Occurrence::Enter(state) => self.enter(chart, state),
            Occurrence::Take(arrow) if !chart[arrow].is_internal() => self.is_entering = true,
            Occurrence::Take(_) | Occurrence::Fault(_) => {}
            // An event is offered only between steps, so one that is under way has failed.
            Occurrence::Refuse(..) => self.undo_step(),
        }
        self.occurrences.push(record.occurrence.clone());
        let goes_on =
            matches!(record.occurrence, Occurrence::Take(arrow) if !chart[arrow].is_internal());
        if goes_on || !self.empty.is_empty() {
            return None;
        }
        self.settled.clone_from(&self.current);
        let occurrences = self.end_step();
        let mut active: Vec<_> = self.current.values().copied().collect();
        active.sort();
        Some(Frame {
            time: record.time,
            occurrences,
            active,
        })
    }

    fn undo_step(&mut self) {
        self.current.clone_from(&self.settled);
        self.end_step();
    }

    fn end_step(&mut self) -> Vec<Occurrence> {
        self.empty.clear();
        self.left.clear();
        self.is_entering = false;
        std::mem::take(&mut self.occurrences)
    }

    fn exit(&mut self, chart: &Chart, state: NodeId) {
        let has_choices = || (chart.nodes.iter()).any(|node| node.state().is_none());
        if self.left.contains(&state) || self.is_entering && !has_choices() {
            // This is another step, so the one before has failed.
            self.undo_step();
        }
        self.left.insert(state);
        self.vacate(chart, chart[state].region);
        self.empty
            .retain(|&region| !is_inside(chart, region, state));
        self.empty.insert(chart[state].region);
    }

    fn enter(&mut self, chart: &Chart, state: NodeId) {
        self.left.remove(&state);
        self.vacate(chart, chart[state].region);
        let lineage: Vec<_> = chart.lineage(state).collect();
        for &node in lineage.iter().rev() {
            let region = chart[node].region;
            if self.current.get(&region) != Some(&node) {
                self.vacate(chart, region);
                self.current.insert(region, node);
            }
            self.empty.remove(&region);
        }
        self.empty.extend(chart[state].regions());
    }

    fn vacate(&mut self, chart: &Chart, region: RegionId) {
        if let Some(child) = self.current.remove(&region) {
            for &inner in chart[child].regions() {
                self.empty.remove(&inner);
                self.vacate(chart, inner);
            }
        }
    }
}

fn is_inside(chart: &Chart, region: RegionId, state: NodeId) -> bool {
    (chart[region].owner).is_some_and(|owner| chart.covers(state, owner))
}
