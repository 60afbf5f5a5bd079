//! Warns of states that nothing leads to.
//!
//! The search runs on a graph of where the machine can go if every guard may hold. Each node has two
//! vertices in it, since an arrow into a composite starts the composite's regions and an arrow to a
//! state inside it does not.

use std::cmp::Reverse;

use crate::diagnostic::{meaning, quoted};
use crate::model::{Chart, NodeId, NodeKind, Source};
use crate::order::Order;
use crate::report::Report;
use crate::{graph, names};

/// Returns the vertex at which the node is the target of an arrow.
fn targeted(node: NodeId) -> usize {
    2 * node.0
}

/// Returns the vertex at which the node is active, so that its arrows can be taken.
fn active(node: NodeId) -> usize {
    2 * node.0 + 1
}

/// Returns the vertex of the top level, which is always active.
fn top(chart: &Chart) -> usize {
    2 * chart.nodes.len()
}

/// Warns of unreachable nodes. It marks the nodes that it reports, and those behind them, as
/// `explained`.
pub(super) fn check(chart: &Chart, explained: &mut [bool], report: &mut Report) {
    let is_targeted = targeted_nodes(chart);
    for id in chart.node_ids().filter(|id| !is_targeted[id.0]) {
        explained[id.0] |= check_any(chart, id, report);
    }
    let next = successors(chart);
    let mut reached = vec![false; next.len()];
    flood(&next, &mut reached, top(chart));
    let is_reachable = reached.clone();
    let mut lost = Vec::new();
    for id in chart.node_ids().filter(|&id| !is_reachable[active(id)]) {
        lost.push(id);
        if explained[id.0] {
            flood(&next, &mut reached, targeted(id));
        }
    }

    // A lost node is reported before the nodes that it leads to, which then need no warning.
    let component = graph::components(&next);
    lost.order_by_key(|&id| (Reverse(component[targeted(id)]), chart[id].span));
    for id in lost {
        explained[id.0] = true;
        if reached[active(id)] {
            continue;
        }
        let mut behind = 0;
        for vertex in flood(&next, &mut reached, targeted(id)) {
            let node = NodeId(vertex / 2);
            if node != id && vertex == active(node) && chart[node].state().is_some() {
                behind += 1;
            }
        }
        let reason = if is_targeted[id.0] {
            "its only ways in are never taken"
        } else {
            "no arrow leads here"
        };
        let label = match behind {
            0 => reason.to_owned(),
            1 => format!("{reason}, which cuts off 1 more state"),
            _ => format!("{reason}, which cuts off {behind} more states"),
        };
        let name = quoted(&chart[id].id);
        report.add(
            (meaning::UNREACHABLE_STATE.at(chart[id].span, format!("{name} can never be reached")))
                .label(label)
                .help(format!("draw an arrow into {name}, or remove it")),
        );
    }
}

/// Returns, for each node, whether a drawn arrow leads to it.
fn targeted_nodes(chart: &Chart) -> Vec<bool> {
    let mut is_targeted = vec![false; chart.nodes.len()];
    let mut mark = |targets: &[NodeId]| {
        for target in targets {
            is_targeted[target.0] = true;
        }
    };
    for region in chart.regions.iter().filter(|it| it.initial.span.is_some()) {
        mark(&region.initial.targets);
    }
    for node in &chart.nodes {
        if let NodeKind::History {
            default: Some(default),
            ..
        } = &node.kind
        {
            mark(&default.targets);
        }
    }
    for arrow in &chart.arrows {
        mark(&arrow.targets);
    }
    is_targeted
}

/// Reports a state that seems meant to stand for all the others, and returns whether it did.
fn check_any(chart: &Chart, id: NodeId, report: &mut Report) -> bool {
    let node = &chart[id];
    let is_called_any = matches!(
        names::snake(&node.id).split('_').next(),
        Some("any" | "anystate" | "anywhere")
    );
    let is_suspect = is_called_any
        && node.is_simple()
        && node.state().is_some_and(|state| !state.arrows.is_empty());
    if is_suspect {
        report.add(
            (meaning::UNMARKED_ANY.at(
                node.span,
                format!(
                    "{} is an ordinary state, with no arrow in",
                    quoted(&node.id)
                ),
            ))
            .label("its arrows do not apply to other states")
            .help(format!(
                "to make them leave from every state, first declare `state \"[any]\" as {}`",
                node.id
            )),
        );
    }
    is_suspect
}

/// Returns the successors of each vertex. It errs towards reaching a state, so that no warning is false.
fn successors(chart: &Chart) -> Vec<Vec<usize>> {
    let mut next = vec![Vec::new(); top(chart) + 1];
    let mut lead = |from: usize, targets: &[NodeId]| {
        for &target in targets {
            next[from].push(targeted(target));
        }
    };
    for arrow in &chart.arrows {
        let source = match arrow.source {
            Source::Node(node) => active(node),
            Source::Any(region) => chart[region].owner.map_or(top(chart), active),
        };
        lead(source, &arrow.targets);
    }
    for region in &chart.regions {
        // An arrow into one region of a composite starts the other regions too.
        let start = match region.owner {
            None => top(chart),
            Some(owner) if chart[owner].regions().len() > 1 => active(owner),
            Some(owner) => targeted(owner),
        };
        lead(start, &region.initial.targets);
        let mut has_shallow_history = false;
        for &node in &region.nodes {
            if let NodeKind::History { deep, .. } = chart[node].kind {
                has_shallow_history |= !deep;
                lead(active(node), &chart.default_of(node).targets);
            }
        }
        for &state in (region.nodes.iter()).filter(|&&it| chart[it].state().is_some()) {
            // A guessed start has its own warning, so every state counts as a start.
            if region.initial.span.is_none() {
                lead(start, &[state]);
            }
            // A shallow history enters a child afresh, however that child was entered before.
            if has_shallow_history {
                lead(active(state), &[state]);
            }
        }
    }
    for id in chart.node_ids() {
        next[targeted(id)].push(active(id));
        next[active(id)].push(chart.parent(id).map_or(top(chart), active));
    }
    next
}

/// Marks all that `start` leads to as `reached`, and returns the vertices that were not marked before.
fn flood(next: &[Vec<usize>], reached: &mut [bool], start: usize) -> Vec<usize> {
    let mut found = Vec::new();
    let mut waiting = vec![start];
    while let Some(vertex) = waiting.pop() {
        if !std::mem::replace(&mut reached[vertex], true) {
            found.push(vertex);
            waiting.extend(&next[vertex]);
        }
    }
    found
}
