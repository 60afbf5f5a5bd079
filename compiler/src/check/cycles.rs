//! Loops that the machine could never leave.

use std::collections::{BTreeMap, HashSet};

use crate::diagnostic::{meaning, quoted};
use crate::graph;
use crate::model::{ArrowId, Chart, Entry, NodeId, NodeKind, RegionId, Source, Trigger};
use crate::report::Report;
use crate::span::Span;

/// For each node, where the machine goes next and the arrow that says so.
type Steps = Vec<Vec<(NodeId, Option<Span>)>>;

pub(super) fn check(chart: &Chart, explained: &mut [bool], report: &mut Report) {
    let histories = check_histories(chart, report);
    // Such a region has no start from which its states could be reached.
    let regions: HashSet<_> = histories
        .iter()
        .map(|&history| chart[history].region)
        .collect();
    for (node, explained) in chart.nodes.iter().zip(explained) {
        *explained |= regions.contains(&node.region);
    }
    let mut steps = forced_steps(chart);
    histories
        .into_iter()
        .for_each(|history| steps[history.0].clear());
    keep_inescapable(chart, &mut steps);
    for cycle in cycles(&steps) {
        let mut spans: Vec<_> = cycle.iter().filter_map(|&(_, span)| span).collect();
        spans.sort();
        spans.dedup();
        let Some((&last, earlier)) = spans.split_last() else {
            continue;
        };
        let message = format!(
            "the machine would pass through {} for ever",
            quoted(&chart[cycle[0].0].id)
        );
        let mistake = (meaning::ENDLESS_CYCLE
            .at(last, message)
            .label("this closes a cycle in which nothing waits"))
        .help("give one of the arrows a trigger or a guard that lets the machine rest");
        report.add(earlier.iter().take(8).fold(mistake, |mistake, &span| {
            mistake.also(span, "taken at once")
        }));
    }
}

/// The steps inside each strongly connected part, with the node that each leaves.
fn cycles(steps: &Steps) -> Vec<Vec<(NodeId, Option<Span>)>> {
    let successors: Vec<Vec<_>> = steps
        .iter()
        .map(|next| next.iter().map(|(node, _)| node.0).collect())
        .collect();
    let component = graph::components(&successors);
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for (node, next) in steps.iter().enumerate() {
        for (_, span) in next
            .iter()
            .filter(|(target, _)| component[target.0] == component[node])
        {
            found
                .entry(component[node])
                .or_default()
                .push((NodeId(node), *span));
        }
    }
    found.into_values().collect()
}

fn entry_steps(entry: &Entry) -> impl Iterator<Item = (NodeId, Option<Span>)> {
    entry.targets.iter().map(|&target| (target, entry.span))
}

fn arrow_steps(chart: &Chart, arrow: ArrowId) -> impl Iterator<Item = (NodeId, Option<Span>)> {
    chart[arrow]
        .targets
        .iter()
        .map(move |&target| (target, Some(chart[arrow].span)))
}

/// Returns the histories that are their own default.
fn check_histories(chart: &Chart, report: &mut Report) -> Vec<NodeId> {
    let steps = chart.nodes.iter().map(|node| match &node.kind {
        NodeKind::History { default, .. } => {
            entry_steps(default.as_ref().unwrap_or(&chart[node.region].initial)).collect()
        }
        // A branch that leaves the region gives its history something to remember.
        NodeKind::Choice(decision) => (decision
            .arrows()
            .into_iter()
            .flat_map(|arrow| arrow_steps(chart, arrow)))
        .filter(|&(target, _)| chart.holds(node.region, target))
        .collect(),
        _ => Vec::new(),
    });
    let mut histories = Vec::new();
    for cycle in cycles(&steps.collect()) {
        let mut own = cycle
            .iter()
            .filter(|(node, _)| matches!(chart[*node].kind, NodeKind::History { .. }));
        histories.extend(own.clone().map(|&(node, _)| node));
        let Some(&(history, span)) = own.next() else {
            continue;
        };
        let name = quoted(&chart[history].id);
        report.add(
            (meaning::HISTORY_CYCLE.at(
                span.unwrap_or(chart[history].span),
                format!("the history {name} is its own default"),
            ))
            .label("with nothing to remember yet, this leads back to it")
            .also(chart[history].span, "the history")
            .help(format!(
                "draw one arrow from {name} to the state in which to begin"
            )),
        );
    }
    histories
}

/// The steps that follow at once, whatever the guards say.
fn forced_steps(chart: &Chart) -> Steps {
    let mut steps = Steps::new();
    // For each node, the first trigger-less arrow to be tried: `Some(None)` if it has a guard.
    let mut inherited: Vec<Option<Option<ArrowId>>> = Vec::new();
    let first_at_once = |arrows: &[ArrowId], trigger: &dyn Fn(Trigger) -> bool| {
        let first = arrows
            .iter()
            .copied()
            .find(|&arrow| trigger(chart[arrow].trigger))?;
        Some(chart[first].guard.is_none().then_some(first))
    };
    let is_always = |trigger| trigger == Trigger::Always;
    let any: Vec<_> = chart
        .regions
        .iter()
        .map(|region| first_at_once(&region.any, &is_always))
        .collect();
    let mut completing = vec![None; chart.nodes.len()];
    for (_, state) in chart.states().filter(|(_, state)| state.regions.len() == 1) {
        if let Some(Some(arrow)) =
            first_at_once(&state.arrows, &|it| matches!(it, Trigger::Completion(_)))
        {
            if let Trigger::Completion(completion) = chart[arrow].trigger {
                chart[completion]
                    .finals
                    .iter()
                    .flatten()
                    .for_each(|last| completing[last.0] = Some(arrow));
            }
        }
    }
    for id in chart.node_ids() {
        let node = &chart[id];
        let own = node
            .state()
            .and_then(|state| first_at_once(&state.arrows, &is_always));
        let around = chart.parent(id).and_then(|parent| inherited[parent.0]);
        inherited.push(own.or(any[node.region.0]).or(around));
        steps.push(match &node.kind {
            NodeKind::Choice(decision) => decision
                .arrows()
                .into_iter()
                .flat_map(|arrow| arrow_steps(chart, arrow))
                .collect(),
            NodeKind::State(state) if !state.regions.is_empty() => state
                .regions
                .iter()
                .flat_map(|&region| entry_steps(&chart[region].initial))
                .collect(),
            NodeKind::State(state) if state.final_for != Some(RegionId::TOP) => {
                let arrow = inherited[id.0]
                    .unwrap_or(completing[id.0])
                    .filter(|&arrow| {
                        let is_any = matches!(chart[arrow].source, Source::Any(_));
                        !is_any
                            || !chart[arrow]
                                .targets
                                .iter()
                                .any(|&target| chart.covers(target, id))
                    });
                arrow
                    .into_iter()
                    .flat_map(|arrow| arrow_steps(chart, arrow))
                    .collect()
            }
            _ => Vec::new(),
        });
    }
    steps
}

/// Removes the steps of each node from which the machine may come to rest.
fn keep_inescapable(chart: &Chart, steps: &mut Steps) {
    let mut before = vec![Vec::new(); steps.len()];
    for (node, next) in steps.iter().enumerate() {
        next.iter()
            .for_each(|(target, _)| before[target.0].push(node));
    }
    // One branch lets a choice rest, but regions rest only together.
    let needed = |node: usize| {
        if matches!(chart.nodes[node].kind, NodeKind::Choice(_)) {
            1
        } else {
            steps[node].len()
        }
    };
    let mut waiting: Vec<_> = (0..steps.len()).map(needed).collect();
    let mut resting: Vec<_> = (0..steps.len())
        .filter(|&node| waiting[node] == 0)
        .collect();
    while let Some(node) = resting.pop() {
        steps[node].clear();
        for &earlier in &before[node] {
            if waiting[earlier] == 1 {
                resting.push(earlier);
            }
            waiting[earlier] = waiting[earlier].saturating_sub(1);
        }
    }
}
