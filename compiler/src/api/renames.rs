//! Former ids that come from the options, and not from `renamed` lines.

use crate::diagnostic::{Diagnostic, meaning};
use crate::model::Chart;
use crate::span::Span;

/// Adds the renamings to the chart, and returns their mistakes. A machine without `with serde` has
/// no use for them, and is left alone.
pub(super) fn apply(chart: &mut Chart, renames: &[(String, String)]) -> Vec<Diagnostic> {
    let mut mistakes = Vec::new();
    if !chart.settings.with.serde {
        return mistakes;
    }
    let first = chart
        .nodes
        .first()
        .map_or(Span::default(), |node| node.span);
    for (old, new) in renames {
        let find = |id: &str| chart.states().find(|&(node, _)| chart[node].id == id);
        let (option, earlier) = (
            format!("the option that renames {old:?} to {new:?}"),
            chart
                .settings
                .renamed
                .iter()
                .find(|(other, _)| other == old),
        );
        if let Some((state, _)) = find(old) {
            let message = format!("{option} gives a present state as the old id");
            let mistake = meaning::INVALID_SETTING.at(chart[state].span, message);
            mistakes.push(mistake.help("the old id comes first"));
        } else if find(new).is_none() {
            let message = format!("{option} names no state of this machine");
            let mistake = meaning::UNKNOWN_STATE.at(first, message);
            mistakes
                .push(mistake.help("if it is meant for another machine, compile that one apart"));
        } else if let Some((_, other)) = earlier.filter(|(_, other)| other != new) {
            let message = format!("{option} contradicts its renaming to {other:?}");
            mistakes.push(meaning::INVALID_SETTING.at(first, message));
        } else {
            chart.settings.renamed.push((old.clone(), new.clone()));
        }
    }
    mistakes
}
