//! Where the machine can go if every guard may hold, as a graph.
//!
//! Each node has two vertices, since an arrow into a composite starts its regions and an arrow to a
//! state inside it does not.

use crate::model::{Arrow, Chart, Entry, NodeId, NodeKind, Source};

/// The node is the target of an arrow.
pub(super) fn targeted(node: NodeId) -> usize {
    2 * node.0
}

/// The node is active, so its arrows can be taken.
pub(super) fn active(node: NodeId) -> usize {
    2 * node.0 + 1
}

/// The vertex of the top level, which is always active.
pub(super) fn top(chart: &Chart) -> usize {
    2 * chart.nodes.len()
}

pub(super) fn source(chart: &Chart, arrow: &Arrow) -> usize {
    match arrow.source {
        Source::Node(node) => active(node),
        Source::Any(region) => chart[region].owner.map_or(top(chart), active),
    }
}

pub(super) fn entered(entry: &Entry) -> impl Iterator<Item = usize> {
    entry.targets.iter().copied().map(targeted)
}

/// Where a history leads while it has nothing to remember.
pub(super) fn default<'c>(chart: &'c Chart, history: NodeId, own: &'c Option<Entry>) -> &'c Entry {
    own.as_ref()
        .unwrap_or(&chart[chart[history].region].initial)
}

/// The successors of each vertex, along the arrows that `follows` accepts.
pub(super) fn graph(chart: &Chart, follows: impl Fn(&Arrow) -> bool) -> Vec<Vec<usize>> {
    let mut next = vec![Vec::new(); top(chart) + 1];
    for id in chart.node_ids() {
        next[targeted(id)].push(active(id));
        next[active(id)].push(chart.parent(id).map_or(top(chart), active));
        for &region in chart[id].regions() {
            next[targeted(id)].extend(entered(&chart[region].initial));
        }
        if let NodeKind::History { default, .. } = &chart[id].kind {
            next[active(id)].extend(entered(self::default(chart, id, default)));
        }
    }
    for arrow in chart.arrows.iter().filter(|arrow| follows(arrow)) {
        next[source(chart, arrow)].extend(arrow.targets.iter().copied().map(targeted));
    }
    next
}
