//! Warns of an arrow that seems to wait until its composite has finished, and does not.
//!
//! An arrow without a trigger waits for a composite only if every region has a final state.

use super::guards;
use crate::diagnostic::{Diagnostic, meaning, quoted};
use crate::model::{Arrow, ArrowId, Chart, NodeId, RegionId, Source, Trigger};
use crate::report::Report;

pub(super) fn check(chart: &Chart, report: &mut Report) {
    let finals = chart.first_finals();
    let waits_inside = waits_inside(chart);
    for (composite, state) in chart.states() {
        let Some(&endless) = state.regions.iter().find(|it| finals[it.0].is_none()) else {
            continue;
        };
        let some_final = state.regions.iter().find_map(|it| finals[it.0]);
        for &arrow in &state.arrows {
            let arrow = &chart[arrow];
            let seems_to_wait = match &arrow.guard {
                None => some_final.is_some() || waits_inside[composite.0],
                // A guard with `in` says for itself what the arrow waits for.
                Some(guard) => some_final.is_some() && !guards::asks_about_states(guard),
            };
            if arrow.trigger == Trigger::Always && seems_to_wait {
                report.add(warning(chart, arrow, composite, endless, some_final));
            }
        }
    }
}

/// Returns, for each node, whether an arrow inside it waits for an event or a timer.
fn waits_inside(chart: &Chart) -> Vec<bool> {
    let mut waits = vec![false; chart.nodes.len()];
    for source in chart.sources_outermost_first().into_iter().rev() {
        let has_trigger = |&arrow: &ArrowId| chart[arrow].trigger != Trigger::Always;
        let (parent, waits_within) = match source {
            Source::Node(state) => (chart.parent(state), waits[state.0]),
            Source::Any(region) => (chart[region].owner, false),
        };
        if let Some(parent) = parent {
            waits[parent.0] |= waits_within || chart.arrows_of(source).iter().any(has_trigger);
        }
    }
    waits
}

/// Returns the warning. `endless` is a region without a final state, and `some_final` the final
/// state of another.
fn warning(
    chart: &Chart,
    arrow: &Arrow,
    composite: NodeId,
    endless: RegionId,
    some_final: Option<NodeId>,
) -> Diagnostic {
    let name = quoted(&chart[composite].id);
    let message = format!("this arrow does not wait for {name} to finish");
    let label = match arrow.guard {
        None => format!("it leaves {name} at once"),
        Some(_) => format!("it leaves {name} as soon as its guard holds"),
    };
    let first_inside = &chart[chart[endless].nodes[0]];
    let other_cure = match some_final {
        Some(last) => format!("guard the arrow with `[in({})]`", chart[last].id),
        None => "give the arrow a trigger".to_owned(),
    };
    (meaning::UNFINISHED_COMPOSITE.at(arrow.span, message))
        .label(label)
        .also(
            first_inside.span,
            "this is in a region without a final state",
        )
        .help(format!(
            "give each region of {name} an arrow to `[*]`, or {other_cure}"
        ))
}
