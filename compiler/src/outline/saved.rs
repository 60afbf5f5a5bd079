//! The texts by which a saved machine names its timers, completions and types. They are part of the format.

use std::collections::HashMap;

use super::words;
use crate::model::{Action, Chart, Length, NodeId, Trigger, Type};
use crate::names::bare;

/// What a save says of a timer, besides its state and its times.
#[derive(Clone, Debug)]
pub struct SavedTimer {
    /// `after` or `every`, followed by the method if the length is computed.
    pub name: String,
    /// What the timer's arrow does, which tells it from the other timers of its state when their
    /// lengths change.
    pub does: String,
}

/// Returns the texts of each timer, in the order of the chart.
pub fn saved_timers(chart: &Chart) -> Vec<SavedTimer> {
    let mut repeats = Repeats::default();
    let timers = chart.timer_ids().map(|id| {
        let timer = &chart[id];
        let name = match timer.length {
            Length::Fixed(_) => timer.word().to_owned(),
            Length::Computed(method, _) => {
                let name = format!("{} {}", timer.word(), bare(&chart[method].name));
                repeats.distinct(timer.state, name)
            }
            Length::Value(ref length) => {
                let name = format!("{} {}", timer.word(), words::expr(chart, length));
                repeats.distinct(timer.state, name)
            }
            Length::Stopwatch => "elapsed".to_owned(),
        };
        let does = does(chart, timer.state, Trigger::Timer(id));
        SavedTimer { name, does }
    });
    timers.collect()
}

/// Returns what a compact format calls the type of a state's field: its spelling without paths or spaces.
/// A scalar has no such text, since its value is saved in a form that does not depend on its type.
pub fn saved_type(ty: &Type) -> Option<String> {
    if ty.scalar.is_some() {
        return None;
    }
    let spelling: String = ty.elided.split_whitespace().collect();
    let is_in_name = |it: char| unicode_ident::is_xid_continue(it) || it == '#';
    let mut parts: Vec<_> = spelling.split("::").collect();
    for part in parts.iter_mut().rev().skip(1) {
        *part = part.trim_end_matches(is_in_name);
    }
    Some(parts.concat())
}

/// Numbers the second and later uses of one text in one state.
#[derive(Default)]
pub struct Repeats(HashMap<(NodeId, String), usize>);

impl Repeats {
    pub fn distinct(&mut self, state: NodeId, text: String) -> String {
        let count = self.0.entry((state, text.clone())).or_default();
        *count += 1;
        match *count {
            1 => text,
            count => format!("{text} {count}"),
        }
    }
}

/// Returns where the state's first arrow for the trigger leads, or else what it does. This tells the
/// state's timers apart when their lengths change.
pub fn does(chart: &Chart, state: NodeId, trigger: Trigger) -> String {
    let arrows = chart[state]
        .state()
        .into_iter()
        .flat_map(|state| &state.arrows);
    let Some(arrow) = arrows
        .map(|&id| &chart[id])
        .find(|arrow| arrow.trigger == trigger)
    else {
        return String::new();
    };
    if let Some(&target) = arrow.targets.first() {
        return chart[target].id.clone();
    }
    let names = arrow.actions.iter().map(|action| match action {
        Action::Call(method, _) | Action::Compute(_, method, _) => bare(&chart[*method].name),
        Action::Store(place, _) => bare(&chart[chart.carrier_of(*place)].name),
        Action::Assign(var, _) => bare(&chart[*var].name),
        Action::Raise(event) => &chart[*event].name,
        Action::Push => "push",
        Action::StartAfresh(_) => "start afresh",
        Action::ClearStack => "clear stack",
    });
    format!("/ {}", names.collect::<Vec<_>>().join(", "))
}
