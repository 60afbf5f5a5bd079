//! States that cannot be left, in a diagram that says where it ends.

use crate::diagnostic::{meaning, quoted};
use crate::model::{ArrowId, Chart, NodeId, RegionId, Trigger};
use crate::report::Report;

pub(super) fn check(chart: &Chart, explained: &[bool], report: &mut Report) {
    let mut finals = vec![None; chart.regions.len()];
    for (id, state) in chart.states() {
        state
            .final_for
            .into_iter()
            .for_each(|region| finals[region.0] = finals[region.0].or(Some(id)));
    }
    // A completion does not help a state that is not final.
    let leaves = |arrow: &ArrowId| {
        !chart[*arrow].targets.is_empty()
            && !matches!(chart[*arrow].trigger, Trigger::Completion(_))
    };
    let mut is_left = vec![false; chart.nodes.len()];
    for (id, state) in chart.states() {
        let (region, parent) = (chart[id].region, chart.parent(id));
        // One region may well rest for good while the others go on.
        let may_rest = parent.is_some_and(|parent| chart[parent].regions().len() > 1)
            && finals[region.0].is_none();
        let is_elsewhere = |any: &ArrowId| !chart[*any].targets.contains(&id);
        is_left[id.0] = may_rest
            || state.arrows.iter().any(leaves)
            || parent.is_some_and(|parent| is_left[parent.0])
            || chart[region].any.iter().any(is_elsewhere);
        if is_left[id.0]
            || explained[id.0]
            || !state.regions.is_empty()
            || state.final_for.is_some()
        {
            continue;
        }
        if let Some(last) = finals[region.0].or(finals[RegionId::TOP.0]) {
            report_dead_end(chart, id, last, report);
        }
    }
}

fn report_dead_end(chart: &Chart, id: NodeId, last: NodeId, report: &mut Report) {
    let node = &chart[id];
    report.add(
        (meaning::DEAD_END.at(
            node.span,
            format!("{} has no way out, and is not final", quoted(&node.id)),
        ))
        .label("the machine would stay here, unfinished")
        .also(chart[last].span, "the diagram marks this as an end")
        .help(format!(
            "draw an arrow out of it, or mark it final with `{} --> [*]`",
            node.id
        )),
    );
}
