//! Proves that every way into a state gives each of its fields a value.
//!
//! For each carrier, the search goes back from the legs that enter a field without a default. It stops
//! at a leg that stores a value, and at an arrow at whose source some field of the carrier is certainly
//! active. Fields of one carrier are never active together, so the step exits that field, and hands
//! its value on, before it enters the other. A search that reaches the start of a step has found a
//! way without a value.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{Diagnostic, has_room, meaning, quoted};
use crate::model::{Action, Arrow, Chart, DataId, Leg, NodeId, RegionId, Source, Trigger, Ways};
use crate::names;
use crate::report::Report;
use crate::resolve::Wording;

pub(super) fn check(chart: &Chart, ways: &Ways, wording: &Wording, report: &mut Report) {
    // A finished machine takes no arrow, so a state that finishes it needs no field to hand on.
    let mut state_counts = vec![0; chart.regions.len()];
    for (id, state) in chart.states() {
        state_counts[chart[id].region.0] += usize::from(!state.finishes_machine());
    }
    for fields in chart.fields_by_carrier() {
        let mut required = fields.clone();
        required.retain(|&field| chart[field].default.is_none());
        let Some(&first) = required.first() else {
            continue;
        };
        let holders = Holders::of(chart, &fields, &state_counts);
        let has_value = |leg: usize| {
            chart.leg_fills(leg, chart[first].carrier)
                || matches!(chart.leg(leg), Leg::Arrow(arrow) if holders.hand_on(chart, &chart[arrow]))
        };
        for (leg, field) in ways.leading_to(chart, &required, &has_value) {
            match chart.leg(leg) {
                Leg::Arrow(arrow) if !chart.is_branch(&chart[arrow]) => {
                    report.add(unfilled(chart, wording, Some(&chart[arrow]), field));
                }
                Leg::Initial(RegionId::TOP) => report.add(unfilled(chart, wording, None, field)),
                _ => {}
            }
        }
        if report.failed && !has_room(&report.found) {
            return;
        }
    }
}

/// Where a field of one carrier is certainly active. The sets hold [`Chart::source_index`] numbers.
struct Holders {
    /// The states that have such a field themselves.
    owners: HashSet<usize>,
    /// The sources at which such a field is always active: the owners, each region whose states are
    /// all in this set, and the composite of such a region.
    always: HashSet<usize>,
}

impl Holders {
    fn of(chart: &Chart, fields: &[DataId], state_counts: &[usize]) -> Self {
        let mut owners = HashSet::new();
        let mut always = HashSet::new();
        let mut counts = HashMap::new();
        for &field in fields {
            owners.insert(chart[field].state.0);
            for state in chart.lineage(chart[field].state) {
                let finishes = chart[state].state().is_some_and(|it| it.finishes_machine());
                if !always.insert(state.0) || finishes {
                    break;
                }
                let region = chart[state].region;
                let count = counts.entry(region.0).or_insert(0usize);
                *count += 1;
                if *count < state_counts[region.0] {
                    break;
                }
                always.insert(chart.source_index(Source::Any(region)));
            }
        }
        Self { owners, always }
    }

    /// Whether a field of the carrier is certainly active when the arrow is taken, and is not saved.
    fn hand_on(&self, chart: &Chart, arrow: &Arrow) -> bool {
        let holds = |state: NodeId| self.always.contains(&state.0);
        if arrow.actions.contains(&Action::Push) {
            return false;
        }
        if let Trigger::Completion(completion) = arrow.trigger {
            let mut finals = chart[completion].finals.iter();
            if finals.any(|finals| finals.iter().all(|&last| chart.lineage(last).any(holds))) {
                return true;
            }
        }
        match arrow.source {
            // While a step is at a choice, no state of the choice's region is active.
            Source::Node(choice) if chart.is_branch(arrow) => {
                chart.lineage(choice).any(|it| self.owners.contains(&it.0))
            }
            Source::Node(state) => chart.lineage(state).any(holds),
            Source::Any(region) => {
                self.always.contains(&chart.source_index(arrow.source))
                    || chart[region]
                        .owner
                        .is_some_and(|it| chart.lineage(it).any(holds))
            }
        }
    }
}

/// Returns the error for a step that starts with the arrow, or with `None` for the machine's start.
fn unfilled(chart: &Chart, wording: &Wording, arrow: Option<&Arrow>, field: DataId) -> Diagnostic {
    let field = &chart[field];
    let name = names::bare(&field.name);
    let state = quoted(&chart[field.state].id);
    let span = arrow
        .map(|it| it.span)
        .or(chart[RegionId::TOP].initial.span);
    let subject = match arrow {
        Some(_) => "this arrow can enter",
        None => "the machine can start in",
    };
    let message = format!("{subject} {state} without a value for `{name}`");
    let mut mistake = (meaning::UNFILLED_DATA.at(span.unwrap_or(chart[field.state].span), message))
        .also(field.span, "this field has no default");
    if arrow.is_some_and(|it| it.actions.contains(&Action::Push)) {
        mistake = mistake.label("`push` keeps the data of the states that it leaves");
    }
    let payload = match arrow.map(|it| it.trigger) {
        Some(Trigger::Event(event)) => {
            format!(
                "add a field `{name}` to the event {}, or ",
                quoted(chart[event].written())
            )
        }
        _ => String::new(),
    };
    let ty = field
        .ty
        .scalar
        .map_or(field.ty.elided.as_str(), |it| it.name());
    let default = format!("give the field a default, as in `{name}: {ty} = ..`");
    let assignment = format!("{name} = new_{name}()");
    let mistake = mistake.help(format!("{payload}{default}"));
    match span.and_then(|span| wording.action_slots.get(&span)) {
        Some(slot) => mistake.suggest("or assign it on this arrow", vec![slot.add(&assignment)]),
        None => mistake,
    }
}
