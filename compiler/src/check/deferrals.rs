//! Warns of an arrow that takes an event which another active state defers.
//!
//! An event is deferred only if no arrow takes it. So an arrow of a composite around the deferring
//! state, of an `[any]`, or of a region beside it overrides the `defer` line. A reader who knows UML
//! expects the event to wait.

use super::guards;
use crate::diagnostic::{Diagnostic, meaning, quoted};
use crate::model::{Arrow, Chart, Deferral, EventId, Expr, NodeId, Source, Trigger};
use crate::report::Report;
use crate::resolve::Wording;

/// A warning lists no more `defer` lines than this, and offers no fix if there are more.
const MOST_LINES: usize = 16;

/// A `defer` line, and the state that it is on.
#[derive(Clone, Copy)]
struct Line<'c> {
    state: NodeId,
    deferral: &'c Deferral,
}

pub(super) fn check(chart: &Chart, wording: &Wording, report: &mut Report) {
    // The lines for each event are in preorder, so those inside one state are a slice.
    let mut lines = vec![Vec::new(); chart.events.len()];
    for (id, state) in chart.states().filter(|(_, it)| !it.finishes_machine()) {
        for deferral in &state.deferrals {
            lines[deferral.event.0].push(Line {
                state: id,
                deferral,
            });
        }
    }
    for arrow in &chart.arrows {
        let Trigger::Event(event) = arrow.trigger else {
            continue;
        };
        let overridden = overridden_by(chart, arrow, &lines[event.0]);
        if !overridden.is_empty() {
            report.add(warning(chart, wording, arrow, event, &overridden));
        }
    }
}

/// Returns the lines that can apply when the arrow is taken, up to one more than [`MOST_LINES`].
fn overridden_by<'c>(chart: &Chart, arrow: &Arrow, lines: &[Line<'c>]) -> Vec<Line<'c>> {
    let mut overridden = Vec::new();
    for (start, end) in inside_and_beside(chart, arrow.source) {
        let first = lines.partition_point(|line| line.state < start);
        for &line in &lines[first..] {
            if line.state >= end || overridden.len() > MOST_LINES {
                break;
            }
            if can_override(chart, arrow, line) {
                overridden.push(line);
            }
        }
    }
    overridden
}

/// Returns the ranges of nodes that lie inside the source or in a region beside it. A state's own
/// arrows, and those inside it, go before its `defer` lines in UML too.
fn inside_and_beside(chart: &Chart, source: Source) -> Vec<(NodeId, NodeId)> {
    let extent = chart.extent(source);
    let (first_inside, own_region) = match source {
        Source::Node(state) => (NodeId(state.0 + 1), chart[state].region),
        Source::Any(region) => (extent.start, region),
    };
    let mut ranges = vec![(first_inside, extent.end)];
    for region in chart.regions_around(own_region) {
        if let Some(owner) = chart[region].owner {
            let own = chart.extent(Source::Any(region));
            ranges.push((NodeId(owner.0 + 1), own.start));
            ranges.push((own.end, chart[owner].end));
        }
    }
    ranges
}

/// Whether the arrow may be enabled while the line's state is active and the line's guard holds.
fn can_override(chart: &Chart, arrow: &Arrow, line: Line<'_>) -> bool {
    let exempt = chart.exempt_states(arrow);
    if !exempt.is_empty() && exempt.iter().all(|&it| chart.covers(it, line.state)) {
        return false;
    }
    let Some(guard) = &arrow.guard else {
        return true;
    };
    let implied = guards::implications(line.deferral.guard.as_ref());
    let known = |condition: &Expr| match *condition {
        Expr::In(state) if chart.covers(state, line.state) => Some(true),
        Expr::In(state) if !chart.can_coexist(state, line.state) => Some(false),
        _ => (implied.iter().find(|(it, _)| *it == condition)).map(|&(_, value)| value),
    };
    guard.truth_given(&known) != Some(false)
}

/// Returns the condition under which none of the lines applies, if a label can say it.
fn none_applies(chart: &Chart, wording: &Wording, lines: &[Line<'_>]) -> Option<String> {
    let mut parts = Vec::new();
    for line in lines {
        let state = &chart[line.state].id;
        let part = match line.deferral.guard {
            None => format!("!in({state})"),
            Some(_) => {
                let guard = wording.deferral_guards.get(&line.deferral.span)?;
                format!("!(in({state}) && {guard})")
            }
        };
        if !parts.contains(&part) {
            parts.push(part);
        }
    }
    (lines.len() <= MOST_LINES).then(|| parts.join(" && "))
}

fn warning(
    chart: &Chart,
    wording: &Wording,
    arrow: &Arrow,
    event: EventId,
    lines: &[Line<'_>],
) -> Diagnostic {
    let event = quoted(chart[event].written());
    let state = &chart[lines[0].state].id;
    let noun = arrow.noun();
    let message = format!(
        "this {noun} takes {event} even while {} defers it",
        quoted(state)
    );
    let mut warning = (meaning::OVERRIDDEN_DEFER.at(arrow.span, message))
        .label("an event is deferred only if nothing takes it");
    for line in lines.iter().take(MOST_LINES) {
        warning = warning.also(line.deferral.span, "this line is overridden");
    }
    let slot = wording.guard_slots.get(&arrow.span);
    match (none_applies(chart, wording, lines), slot) {
        (Some(condition), Some(slot)) => {
            let title = format!("to let the event wait, guard the {noun}");
            warning.suggest(title, vec![slot.add(&condition)])
        }
        (Some(condition), None) => warning.help(format!(
            "to let the event wait, take {event} only under the guard `[{condition}]`"
        )),
        (None, _) => warning.help(format!(
            "to let the event wait, add a guard that fails in each state that defers it, as \
             `[!in({state})]` does in one"
        )),
    }
}
