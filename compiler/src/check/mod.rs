//! Checks on the design. They are structural and take near-linear time.
//!
//! They also run on a chart with errors, so that one run reports everything.

mod cycles;
mod dead_arrows;
mod dead_ends;
mod flow;
mod forced;
mod reach;
mod stack;
mod typestate;
mod typos;

use std::collections::BTreeMap;

use crate::diagnostic::{Diagnostic, meaning, picture};
use crate::drawing::Drawing;
use crate::model::Chart;
use crate::report::Report;

/// `earlier` holds what was found in the drawing.
pub(crate) fn design(
    drawing: &Drawing,
    chart: &Chart,
    earlier: &[Diagnostic],
    report: &mut Report,
) {
    let mut explained = explained_nodes(chart, earlier.iter().chain(&report.found));
    let is_whole = !report.failed;
    cycles::check(chart, &mut explained, report);
    typos::check_states(drawing, chart, &mut explained, report);
    reach::check(chart, &mut explained, report);
    dead_ends::check(chart, &explained, report);
    typestate::check(chart, report);
    // These count on every arrow having been read.
    if is_whole {
        typos::check_events(chart, report);
        dead_arrows::check(chart, report);
        stack::check(chart, report);
    }
}

/// A stray or misshapen state needs no further warning that it has no way in or out.
fn explained_nodes<'a>(chart: &Chart, found: impl Iterator<Item = &'a Diagnostic>) -> Vec<bool> {
    let causes = found
        .filter(|it| [picture::STRAY_STATE.name, meaning::ODD_SHAPE.name].contains(&it.code()));
    let places: BTreeMap<_, _> = causes
        .map(|it| (it.primary.span.start, it.primary.span.end))
        .collect();
    let is_inside = |at: usize| {
        places
            .range(..=at)
            .next_back()
            .is_some_and(|(_, &end)| at < end)
    };
    chart
        .nodes
        .iter()
        .map(|node| is_inside(node.span.start))
        .collect()
}
