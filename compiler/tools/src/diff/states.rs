//! States, pseudo-states and their nesting.

use super::Victim::{Callers, Matches, Saves};
use super::regions::place;
use super::{Change, Comparison, saves, side_by_side};
use crate::words;
use mmd2rs_compiler::internals::model::{Chart, Decision, NodeId, NodeKind, State};
use mmd2rs_compiler::internals::outline::{Spelling, aspects, kind, tied_timers};

/// Returns `State::Idle` or `Superstate::On`, and `None` for a pseudo-state.
fn variant(chart: &Chart, node: NodeId) -> Option<String> {
    let name = &chart[node].name;
    let owner = if chart[node].is_simple() {
        "State"
    } else {
        "Superstate"
    };
    chart[node].state().map(|_| format!("{owner}::{name}"))
}

/// Returns the name of the method that decides the choice, if one does.
fn question(chart: &Chart, node: NodeId) -> Option<&str> {
    match chart[node].kind {
        NodeKind::Choice(Decision::Question { method, .. }) => {
            Some(words::bare(&chart[method].name))
        }
        _ => None,
    }
}

/// Returns what a state does on its own. Each field of its data is a subject by itself.
fn lines(spelling: &Spelling, state: &State) -> impl Iterator<Item = (&'static str, String)> {
    (aspects(spelling, state).into_iter()).filter(|(aspect, _)| *aspect != "data")
}

impl Comparison<'_> {
    pub(super) fn states(&self) -> Vec<Change> {
        let all = side_by_side(&self.old.outline.nodes, &self.new.outline.nodes);
        all.filter_map(|(name, was, is)| self.node(name, was.copied(), is.copied()))
            .collect()
    }

    fn node(&self, name: &str, was: Option<NodeId>, is: Option<NodeId>) -> Option<Change> {
        let (old, new) = (self.old.chart, self.new.chart);
        let (chart, node) = is.map(|it| (new, it)).or(was.map(|it| (old, it)))?;
        let mut change = Change::new(kind(chart, node), name, was.is_some(), is.is_some());
        change.spans = [was.map(|it| old[it].span), is.map(|it| new[it].span)];
        change.state = Some(name.to_owned());
        match (
            was.and_then(|it| variant(old, it)),
            is.and_then(|it| variant(new, it)),
        ) {
            (None, Some(is)) => change.harm(Matches, format!("`{is}` is new")),
            (Some(was), None) => change.harm(Callers, format!("`{was}` and its hooks are gone")),
            (Some(was), Some(is)) if was != is => {
                change.harm(Callers, format!("`{was}` is now `{is}`"));
            }
            _ => {}
        }
        match (was, is) {
            (Some(was), Some(is)) => self.compare_nodes(&mut change, was, is),
            _ if chart.parent(node).is_some() => {
                change.name += &format!(" in {}", place(chart, chart[node].region));
            }
            _ => {}
        }
        if let (None, Some(state)) = (was, chart[node].state()) {
            for (aspect, text) in lines(&self.new.spelling, state) {
                change.compare(aspect, ["", &text]);
            }
        }
        if let Some(is) = is.filter(|&is| new[is].state().is_some()) {
            self.compare_values(&mut change, was, is);
        }
        if let Some(why) = was.and_then(|was| saves::node(self, was, is)) {
            change.harm(Saves, why);
        }
        change.if_any()
    }

    fn compare_nodes(&self, change: &mut Change, was: NodeId, is: NodeId) {
        let (old, new) = (self.old.chart, self.new.chart);
        let old_id = self.renamed.get(&was);
        if let Some(old_id) = old_id {
            change.compare("id", [old_id, &new[is].id]);
        }
        change.compare("kind", [kind(old, was), kind(new, is)]);
        if self.has_moved(was, is) {
            let (from, to) = (place(old, old[was].region), place(new, new[is].region));
            let to = if from == to {
                format!("another region of {to}")
            } else {
                to
            };
            change.compare("place", [from, to]);
        }
        if let (Some(asked), Some(asks)) = (question(old, was), question(new, is)) {
            change.compare("question", [asked, asks]);
        }
        let (Some(before), Some(after)) = (old[was].state(), new[is].state()) else {
            return;
        };
        if old_id.is_none() {
            change.compare("Rust name", [&old[was].name, &new[is].name]);
        }
        let had = lines(&self.old.spelling, before);
        for ((aspect, was), (_, is)) in had.zip(lines(&self.new.spelling, after)) {
            change.compare(aspect, [was, is]);
        }
        self.compare_regions(change, before, after);
        change.compare("order of timers", self.timer_orders(before, after));
    }

    pub(super) fn has_moved(&self, was: NodeId, is: NodeId) -> bool {
        self.regions.get(&self.old.chart[was].region) != Some(&self.new.chart[is].region)
    }

    /// Notes a change in the number or the order of regions. The order matters, since entries and
    /// actions follow it and it decides conflicts.
    fn compare_regions(&self, change: &mut Change, before: &State, after: &State) {
        if before.regions.is_empty() || after.regions.is_empty() {
            return;
        }
        change.compare("regions", [before.regions.len(), after.regions.len()]);
        let heirs = before.regions.iter().filter_map(|it| self.regions.get(it));
        let mut orders: [Vec<_>; 2] = [heirs.clone().collect(), heirs.collect()];
        orders[1].sort();
        let chart = self.new.chart;
        let texts = orders.map(|order| {
            words::list(
                order
                    .into_iter()
                    .map(|&it| words::node(chart, chart[it].nodes[0])),
            )
        });
        change.compare("order of regions", texts);
    }

    /// Returns the old and the new order of the timers that can fall due together in both versions.
    fn timer_orders(&self, before: &State, after: &State) -> [String; 2] {
        let [was, is] = [(&self.old, before), (&self.new, after)].map(|(version, state)| {
            let timers = tied_timers(version.chart, state).into_iter();
            timers
                .map(|it| version.spelling.timer(it))
                .collect::<Vec<_>>()
        });
        [(&was, &is), (&is, &was)]
            .map(|(own, other)| words::list(own.iter().filter(|it| other.contains(it))))
    }
}
