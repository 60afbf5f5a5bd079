//! Which states an arrow leaves and enters.

use std::ops::Range;

use crate::model::{Action, Arrow, Chart, NodeId, NodeKind, RegionId};
use crate::program::Condition;

/// One part of the way into an arrow's targets.
#[derive(Clone, Copy)]
pub(super) enum Arrival {
    /// Enters this state, and nothing inside it.
    Enter(NodeId),
    /// Follows the region's initial arrow.
    Start(RegionId),
    /// Follows the initial arrow of each region in the group.
    StartGroup(RegionGroup),
    /// Arrives at a choice, a history or `[pop]`.
    Reach(NodeId),
}

/// Fewer regions than this are started one by one, which reads better.
const SMALLEST_GROUP: usize = 8;

/// Neighbouring regions of one composite, which all arrows into its other regions start alike.
///
/// The length is a power of two, and `first` is a multiple of it. So a composite has fewer groups than
/// regions, and any range of its regions is made of a logarithmic number of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RegionGroup {
    pub owner: NodeId,
    /// The position of the first region among those of the owner.
    pub first: usize,
    pub length: usize,
}

impl RegionGroup {
    /// Lists the starts that make up the group, in order.
    pub fn parts(self, chart: &Chart) -> Vec<Arrival> {
        let mut parts = Vec::new();
        let middle = self.first + self.length / 2;
        for half in [self.first..middle, middle..self.first + self.length] {
            start_regions(chart, self.owner, half, &mut parts);
        }
        parts
    }

    /// Returns the first region of the group's second half. No two groups have the same one, so it
    /// identifies the group.
    fn middle(self, chart: &Chart) -> RegionId {
        chart[self.owner].regions()[self.first + self.length / 2]
    }
}

/// The condition under which the arrow cannot be taken for want of room on the stack.
pub(super) fn overflow(arrow: &Arrow) -> Option<Condition> {
    let mut actions = arrow.actions.iter();
    let first = actions.find(|action| matches!(action, Action::Push | Action::ClearStack));
    (first == Some(&Action::Push)).then_some(Condition::StackFull)
}

/// The child of the region that is, or holds, the node.
pub(super) fn child_toward(chart: &Chart, region: RegionId, node: NodeId) -> NodeId {
    let mut lineage = chart.lineage(node);
    lineage
        .find(|&outer| chart[outer].region == region)
        .unwrap_or(node)
}

/// Lists the way from an empty region into targets inside it: outermost first, a region at a time.
pub(super) fn arrivals(chart: &Chart, region: RegionId, targets: &[NodeId]) -> Vec<Arrival> {
    let mut arrivals = Vec::new();
    descend(chart, region, targets, &mut arrivals);
    arrivals
}

fn descend(chart: &Chart, region: RegionId, targets: &[NodeId], arrivals: &mut Vec<Arrival>) {
    let Some(&first) = targets.first() else {
        return arrivals.push(Arrival::Start(region));
    };
    let child = child_toward(chart, region, first);
    if chart[child].state().is_none() {
        return arrivals.push(Arrival::Reach(child));
    }
    arrivals.push(Arrival::Enter(child));
    let regions = chart[child].regions();
    let mut next = 0;
    let mut rest = targets;
    while let Some(position) = rest.first().and_then(|&it| position_of(chart, child, it)) {
        let is_inside = |&&target: &&NodeId| chart.holds(regions[position], target);
        let (inside, later) = rest.split_at(rest.iter().take_while(is_inside).count());
        start_regions(chart, child, next..position, arrivals);
        descend(chart, regions[position], inside, arrivals);
        next = position + 1;
        rest = later;
    }
    start_regions(chart, child, next..regions.len(), arrivals);
}

/// Returns the position, among the regions of the composite, of the one that holds the node.
fn position_of(chart: &Chart, composite: NodeId, node: NodeId) -> Option<usize> {
    let mut lineage = chart.lineage(node);
    let child = lineage.find(|&outer| chart.parent(outer) == Some(composite))?;
    let regions = chart[composite].regions();
    regions.binary_search(&chart[child].region).ok()
}

/// Starts the owner's regions at these positions, in the largest groups that fit.
fn start_regions(chart: &Chart, owner: NodeId, range: Range<usize>, arrivals: &mut Vec<Arrival>) {
    let mut first = range.start;
    while first < range.end {
        let length = 1 << (range.end - first).ilog2().min(first.trailing_zeros());
        if length >= SMALLEST_GROUP {
            arrivals.push(Arrival::StartGroup(RegionGroup {
                owner,
                first,
                length,
            }));
            first += length;
        } else {
            arrivals.push(Arrival::Start(chart[owner].regions()[first]));
            first += 1;
        }
    }
}

/// What may be reached on entry, as a graph. The vertices are the nodes, then the start of each
/// region, then the start of the group that has each region in its middle. Edges lead to the states
/// that are entered and to the pseudo-states that follow at once.
pub(super) fn entry_graph(chart: &Chart) -> Vec<Vec<usize>> {
    let way_in = |region, targets: &[NodeId]| vertices(chart, region, targets);
    let of_nodes = chart.nodes.iter().map(|node| match &node.kind {
        NodeKind::State(_) | NodeKind::Pop => Vec::new(),
        NodeKind::Choice(decision) => (decision.arrows().into_iter())
            .flat_map(|arrow| arrow_vertices(chart, &chart[arrow]))
            .collect(),
        NodeKind::History { deep, default } => {
            let default = default.as_ref().map_or(&[][..], |entry| &entry.targets);
            let mut next = way_in(node.region, default);
            let children = chart[node.region].nodes.iter();
            for &child in children.filter(|&&child| !deep && chart[child].state().is_some()) {
                next.extend(way_in(node.region, &[child]));
            }
            next
        }
    });
    let of_regions =
        (chart.region_ids()).map(|region| way_in(region, &chart[region].initial.targets));
    let mut graph: Vec<_> = of_nodes.chain(of_regions).collect();
    graph.resize(graph.len() + chart.regions.len(), Vec::new());
    let mut pending = Vec::new();
    for (owner, state) in chart.states() {
        start_regions(chart, owner, 0..state.regions.len(), &mut pending);
    }
    while let Some(arrival) = pending.pop() {
        if let Arrival::StartGroup(group) = arrival {
            for part in group.parts(chart) {
                graph[vertex(chart, arrival)].push(vertex(chart, part));
                pending.push(part);
            }
        }
    }
    graph
}

/// Where the arrow leads in [`entry_graph`].
pub(super) fn arrow_vertices(chart: &Chart, arrow: &Arrow) -> Vec<usize> {
    chart
        .domain(arrow)
        .map_or(Vec::new(), |region| vertices(chart, region, &arrow.targets))
}

fn vertices(chart: &Chart, region: RegionId, targets: &[NodeId]) -> Vec<usize> {
    let arrivals = arrivals(chart, region, targets).into_iter();
    arrivals.map(|arrival| vertex(chart, arrival)).collect()
}

fn vertex(chart: &Chart, arrival: Arrival) -> usize {
    let first_region = chart.nodes.len();
    match arrival {
        Arrival::Enter(node) | Arrival::Reach(node) => node.0,
        Arrival::Start(region) => first_region + region.0,
        Arrival::StartGroup(group) => first_region + chart.regions.len() + group.middle(chart).0,
    }
}
