//! Finds the choices that cannot be decided at the moment they are reached.
//!
//! Most choices are a call from the arrow that leads to them. The others *pause*: they sit in their
//! lane until all entries of the step have run, and are decided then.

use std::collections::BTreeSet;

use super::path;
use crate::graph;
use crate::model::{Chart, Decision, Expr, NodeId, NodeKind, RegionId};
use crate::order::Order;

/// The most choices that are decided in a row without a pause. This bounds the depth of calls, in
/// the compiler and in the generated code.
const LONGEST_CHAIN: usize = 64;

pub(super) fn find(chart: &Chart) -> BTreeSet<NodeId> {
    if !chart.arrows.iter().any(|arrow| chart.is_branch(arrow)) {
        return BTreeSet::new();
    }
    let graph = path::entry_graph(chart);
    let (component, on_cycle) = (graph::components(&graph), graph::on_cycles(&graph));
    let mut successors_first: Vec<_> = (0..graph.len()).collect();
    successors_first.order_by_key(|&vertex| component[vertex]);

    let mut pauses = BTreeSet::new();
    let mut chain = vec![0; graph.len()];
    for vertex in successors_first {
        chain[vertex] = graph[vertex]
            .iter()
            .map(|&next| chain[next])
            .max()
            .unwrap_or(0);
        let Some(NodeKind::Choice(decision)) = chart.nodes.get(vertex).map(|node| &node.kind)
        else {
            continue;
        };
        let choice = NodeId(vertex);
        chain[vertex] += 1;
        if on_cycle[vertex]
            || chain[vertex] > LONGEST_CHAIN
            || needs_siblings(chart, choice, decision)
        {
            pauses.insert(choice);
            chain[vertex] = 0;
        }
    }
    pauses
}

/// Whether the choice can exit, or asks about, a region beside its own, which must be whole by then.
fn needs_siblings(chart: &Chart, choice: NodeId, decision: &Decision) -> bool {
    let has_siblings = |&region: &RegionId| {
        chart[region]
            .owner
            .is_some_and(|owner| chart[owner].regions().len() > 1)
    };
    let around = || chart.regions_around(chart[choice].region);
    let Some(own) = around().find(has_siblings) else {
        return false;
    };
    let leaves = decision.arrows().into_iter().any(|arrow| {
        chart
            .domain(&chart[arrow])
            .is_some_and(|domain| domain < own)
    });
    let is_beside = |state: NodeId| {
        around().filter(has_siblings).any(|region| {
            let owner = chart[region].owner.filter(|&owner| owner != state);
            owner.is_some_and(|owner| chart.covers(owner, state)) && !chart.holds(region, state)
        })
    };
    let mut tests = decision.tests().into_iter();
    leaves || tests.any(|(test, _)| asks_about(test, &is_beside))
}

fn asks_about(test: &Expr, wanted: &impl Fn(NodeId) -> bool) -> bool {
    let mut asks = false;
    test.walk(&mut |part| asks |= matches!(*part, Expr::In(state) if wanted(state)));
    asks
}
