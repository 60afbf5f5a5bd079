//! The ways along which a step enters states, as a graph of legs.
//!
//! A step starts with an arrow, and may go on through choices, histories and initial arrows. The rules
//! for filling a state's data ask which legs can come before the one that enters that state.

use std::collections::HashSet;
use std::ops::Range;

use super::{
    Action, Arrow, ArrowId, CarrierId, Chart, DataId, NodeId, NodeKind, Place, RegionId, Source,
};

/// One part of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leg {
    Arrow(ArrowId),
    Initial(RegionId),
    /// The arrow that a history takes while it has nothing to remember.
    Default(NodeId),
    /// The arrival at a choice, a history or `[pop]`. A history enters any state that it can remember.
    Junction(NodeId),
}

/// The graph. Its vertices are numbered by [`Chart::leg_index`].
#[derive(Default)]
pub struct Ways {
    /// The states that each leg enters itself.
    pub enters: Vec<Vec<NodeId>>,
    /// The legs that can follow each leg in the same step.
    pub next: Vec<Vec<usize>>,
    previous: Vec<Vec<usize>>,
    /// The legs that enter each state.
    entered_by: Vec<Vec<usize>>,
}

impl Chart {
    /// Numbers the legs. An arrow keeps the number of its id.
    pub fn leg_index(&self, leg: Leg) -> usize {
        let junctions = self.arrows.len() + self.regions.len();
        match leg {
            Leg::Arrow(arrow) => arrow.0,
            Leg::Initial(region) => self.arrows.len() + region.0,
            Leg::Junction(node) => junctions + node.0,
            Leg::Default(node) => junctions + self.nodes.len() + node.0,
        }
    }

    pub fn leg(&self, index: usize) -> Leg {
        let junctions = self.arrows.len() + self.regions.len();
        let defaults = junctions + self.nodes.len();
        match index {
            _ if index >= defaults => Leg::Default(NodeId(index - defaults)),
            _ if index >= junctions => Leg::Junction(NodeId(index - junctions)),
            _ if index >= self.arrows.len() => Leg::Initial(RegionId(index - self.arrows.len())),
            _ => Leg::Arrow(ArrowId(index)),
        }
    }

    /// Whether an action of the leg leaves a value pending in the carrier.
    pub fn leg_fills(&self, index: usize, carrier: CarrierId) -> bool {
        let actions = match self.leg(index) {
            Leg::Arrow(arrow) => &self[arrow].actions,
            Leg::Initial(region) => &self[region].initial.actions,
            Leg::Default(history) => &self.default_of(history).actions,
            Leg::Junction(_) => return false,
        };
        let pending = Place::Pending(carrier);
        (actions.iter())
            .any(|action| matches!(action, Action::Store(place, _) if *place == pending))
    }

    /// Returns the nodes of which the arrow exits all that are active. `domain` is the arrow's domain.
    pub fn exited_by(&self, arrow: &Arrow, domain: RegionId) -> Range<NodeId> {
        let source = match arrow.source {
            Source::Node(node) => Some(node),
            Source::Any(region) => self[region].owner.filter(|_| region != domain),
        };
        let top = source.and_then(|node| self.lineage(node).find(|&it| self[it].region == domain));
        self.extent(top.map_or(Source::Any(domain), Source::Node))
    }

    /// Whether the state can be active when an arrow from this source is taken.
    pub fn can_be_active_at(&self, source: Source, state: NodeId) -> bool {
        let node = match source {
            Source::Node(node) => Some(node),
            Source::Any(region) => self[region].owner,
        };
        node.is_none_or(|node| self.can_coexist(node, state))
    }

    /// Returns the fields of each carrier.
    pub fn fields_by_carrier(&self) -> Vec<Vec<DataId>> {
        let mut fields = vec![Vec::new(); self.carriers.len()];
        for id in self.data_ids() {
            fields[self[id].carrier.0].push(id);
        }
        fields
    }
}

impl Ways {
    pub fn of(chart: &Chart) -> Self {
        let count = chart.leg_index(Leg::Default(NodeId(chart.nodes.len())));
        let mut ways = Self {
            enters: vec![Vec::new(); count],
            next: vec![Vec::new(); count],
            previous: vec![Vec::new(); count],
            entered_by: vec![Vec::new(); chart.nodes.len()],
        };
        for id in chart.arrow_ids() {
            if let Some(domain) = chart.domain(&chart[id]) {
                ways.descend(chart, id.0, domain, &chart[id].targets);
            }
        }
        for region in chart.region_ids() {
            let leg = chart.leg_index(Leg::Initial(region));
            ways.descend(chart, leg, region, &chart[region].initial.targets);
        }
        for node in chart.node_ids() {
            ways.add_junction(chart, node);
        }
        ways
    }

    fn add_junction(&mut self, chart: &Chart, node: NodeId) {
        let junction = chart.leg_index(Leg::Junction(node));
        let region = chart[node].region;
        match &chart[node].kind {
            NodeKind::Choice(decision) => {
                for branch in decision.arrows() {
                    self.link(junction, branch.0);
                }
            }
            NodeKind::History { deep, default } => {
                let mut otherwise = chart.leg_index(Leg::Initial(region));
                if let Some(default) = default {
                    otherwise = chart.leg_index(Leg::Default(node));
                    self.descend(chart, otherwise, region, &default.targets);
                }
                self.link(junction, otherwise);
                for &child in &chart[region].nodes {
                    if *deep {
                        for inner in child.0..chart[child].end.0 {
                            self.enter(junction, NodeId(inner));
                        }
                    } else if chart[child].state().is_some() {
                        self.descend(chart, junction, region, &[child]);
                    }
                }
            }
            NodeKind::State(_) | NodeKind::Pop => {}
        }
    }

    /// Records that the leg leads from an empty region to the targets inside it.
    fn descend(&mut self, chart: &Chart, leg: usize, region: RegionId, targets: &[NodeId]) {
        let Some(&first) = targets.first() else {
            return self.link(leg, chart.leg_index(Leg::Initial(region)));
        };
        let Some(child) = chart.lineage(first).find(|&it| chart[it].region == region) else {
            return;
        };
        if chart[child].state().is_none() {
            return self.link(leg, chart.leg_index(Leg::Junction(child)));
        }
        self.enter(leg, child);
        let mut rest = targets;
        for &inner in chart[child].regions() {
            let (inside, later) = rest.split_at(rest.partition_point(|&it| chart.holds(inner, it)));
            self.descend(chart, leg, inner, inside);
            rest = later;
        }
    }

    fn enter(&mut self, leg: usize, state: NodeId) {
        self.enters[leg].push(state);
        self.entered_by[state.0].push(leg);
    }

    fn link(&mut self, from: usize, to: usize) {
        self.next[from].push(to);
        self.previous[to].push(from);
    }

    /// Returns the legs on which or after which a step can enter the state of one of the fields, each
    /// with such a field. The search leaves out the legs for which `stops` holds, and goes no further
    /// back from them.
    pub fn leading_to(
        &self,
        chart: &Chart,
        fields: &[DataId],
        stops: &dyn Fn(usize) -> bool,
    ) -> Vec<(usize, DataId)> {
        let mut seen = HashSet::new();
        let mut found = Vec::new();
        for &field in fields {
            let legs = &self.entered_by[chart[field].state.0];
            for leg in self.search_back(legs, &mut seen, stops) {
                found.push((leg, field));
            }
        }
        found
    }

    /// Returns these legs, and all that can come before one of them in a step.
    pub fn up_to(&self, legs: &[usize]) -> HashSet<usize> {
        let mut seen = HashSet::new();
        self.search_back(legs, &mut seen, &|_| false);
        seen
    }

    /// Returns these legs and all that can come before them, leaving out those that an earlier
    /// search has `seen` and those for which `stops` holds.
    pub fn search_back(
        &self,
        legs: &[usize],
        seen: &mut HashSet<usize>,
        stops: &dyn Fn(usize) -> bool,
    ) -> Vec<usize> {
        let mut found = Vec::new();
        let mut waiting = legs.to_vec();
        while let Some(leg) = waiting.pop() {
            if seen.insert(leg) && !stops(leg) {
                found.push(leg);
                waiting.extend_from_slice(&self.previous[leg]);
            }
        }
        found
    }
}
