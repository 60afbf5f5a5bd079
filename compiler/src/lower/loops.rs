//! Whether a machine might take steps without end, with no event and no time passing.

use super::path;
use crate::graph;
use crate::model::{Chart, Expr, Length, NodeId, NodeKind, Source, Trigger};

/// Whether arrows without a trigger and completions can form a cycle. Guards are ignored, so the answer
/// errs toward yes.
pub(super) fn can_loop(chart: &Chart) -> bool {
    let is_automatic = |trigger| matches!(trigger, Trigger::Always | Trigger::Completion(_));
    chart.arrows.iter().any(|arrow| is_automatic(arrow.trigger)) && has_cycle(chart, false)
}

/// Whether there is such a cycle if each timer that may be instant takes no time.
pub(super) fn timers_can_spin(chart: &Chart) -> bool {
    let instant = || (chart.timers.iter()).filter(|timer| may_be_instant(chart, &timer.length));
    instant().any(|timer| timer.repeats) || (instant().next().is_some() && has_cycle(chart, true))
}

/// Whether a length may turn out to be next to nothing. A parameter is trusted as a literal is, so that
/// giving a number a name changes nothing for the caller.
fn may_be_instant(chart: &Chart, length: &Length) -> bool {
    match *length {
        Length::Value(Expr::Param(param)) => chart[param].value == 0,
        _ => length.is_computed(),
    }
}

fn has_cycle(chart: &Chart, counts_instant_timers: bool) -> bool {
    let mut graph = path::entry_graph(chart);

    // The graph gains a vertex for each region, which stands for any of its states being active.
    let first_active = graph.len();
    for region in &chart.regions {
        graph.push(region.owner.iter().map(|owner| owner.0).collect());
    }
    for node in chart.node_ids() {
        match chart[node].kind {
            NodeKind::State(_) => graph[node.0].push(first_active + chart[node].region.0),
            NodeKind::History { deep: true, .. } => {
                let inside = chart
                    .node_ids()
                    .filter(|&other| chart.holds(chart[node].region, other));
                let states = inside.filter(|&other| chart[other].is_simple());
                graph[node.0].extend(states.map(|state| state.0));
            }
            _ => {}
        }
    }

    for arrow in chart.arrows.iter().filter(|arrow| !chart.is_branch(arrow)) {
        let sources = match (arrow.trigger, arrow.source) {
            (Trigger::Always, Source::Node(node)) => vec![node.0],
            (Trigger::Always, Source::Any(region)) => vec![first_active + region.0],
            (Trigger::Completion(completion), _) => {
                let finals = chart[completion].finals.iter().flatten();
                finals.map(|&NodeId(state)| state).collect()
            }
            (Trigger::Timer(timer), _)
                if counts_instant_timers && may_be_instant(chart, &chart[timer].length) =>
            {
                vec![chart[timer].state.0]
            }
            _ => continue,
        };
        for source in sources {
            if arrow.is_internal() && arrow.trigger == Trigger::Always {
                graph[source].push(source);
            }
            graph[source].extend(path::arrow_vertices(chart, arrow));
        }
    }
    graph::on_cycles(&graph).contains(&true)
}
