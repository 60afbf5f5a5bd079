//! Refuses a step in which regions side by side would use one carrier for different values.
//!
//! Within a composite, each carrier belongs to one region. But a choice can lead out of the composite, to
//! a state whose field has the carrier of another region. A value that waits there until the choice is
//! decided could be taken, or replaced, by that region.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{meaning, quoted};
use crate::model::{
    Action, Argument, CarrierId, Chart, DataId, Leg, NodeId, NodeKind, Place, RegionId, Trigger,
    Ways,
};
use crate::names;
use crate::order::Order;
use crate::report::Report;
use crate::span::Span;

/// What makes several regions act in one step.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Occasion {
    Trigger(Trigger),
    /// This leg enters their composite.
    Entry(usize),
}

/// One region's part of a step, which can enter a field of the carrier.
#[derive(Clone, Copy)]
struct Part {
    occasion: Occasion,
    region: RegionId,
    field: DataId,
    /// Whether it may assign to that field.
    assigns: bool,
    /// The value that it may leave in the carrier while it is at a choice.
    waiting: Option<Waiting>,
}

#[derive(Clone, Copy)]
struct Waiting {
    is_payload: bool,
    /// The arrow that stores it.
    span: Span,
}

pub(super) fn check(chart: &Chart, ways: &Ways, report: &mut Report) {
    let mut choices = Vec::new();
    for node in chart.node_ids() {
        if matches!(chart[node].kind, NodeKind::Choice(_))
            && parallel_composites_around(chart, chart[node].region)
                .next()
                .is_some()
        {
            choices.push(chart.leg_index(Leg::Junction(node)));
        }
    }
    if choices.is_empty() {
        return;
    }
    let before_choice = ways.up_to(&choices);
    for fields in chart.fields_by_carrier() {
        check_parts(chart, &parts(chart, ways, &fields, &before_choice), report);
    }
}

/// Lists each composite with several regions that lies around `region`, each with its own region
/// that holds `region`.
fn parallel_composites_around(
    chart: &Chart,
    region: RegionId,
) -> impl Iterator<Item = (NodeId, RegionId)> {
    let around = chart.regions_around(region);
    let owned = around.filter_map(|it| Some((chart[it].owner?, it)));
    owned.filter(|&(owner, _)| chart[owner].regions().len() > 1)
}

/// Returns the region within which the leg enters states.
fn region_of(chart: &Chart, leg: usize) -> RegionId {
    match chart.leg(leg) {
        Leg::Arrow(arrow) => chart.domain(&chart[arrow]).unwrap_or(RegionId::TOP),
        Leg::Initial(region) => region,
        Leg::Default(node) | Leg::Junction(node) => chart[node].region,
    }
}

/// Returns the value that the leg itself leaves in the carrier.
fn stored(chart: &Chart, leg: usize, carrier: CarrierId) -> Option<Waiting> {
    let (actions, span) = match chart.leg(leg) {
        Leg::Arrow(arrow) => (&chart[arrow].actions, Some(chart[arrow].span)),
        Leg::Initial(region) => (&chart[region].initial.actions, chart[region].initial.span),
        Leg::Default(history) => {
            let default = chart.default_of(history);
            (&default.actions, default.span)
        }
        Leg::Junction(_) => return None,
    };
    actions.iter().rev().find_map(|action| match action {
        Action::Store(Place::Pending(it), value) if *it == carrier => Some(Waiting {
            is_payload: matches!(value, Argument::Field(field) if field.name == chart[carrier].name),
            span: span?,
        }),
        _ => None,
    })
}

fn parts(
    chart: &Chart,
    ways: &Ways,
    fields: &[DataId],
    before_choice: &HashSet<usize>,
) -> Vec<Part> {
    let Some(carrier) = fields.first().map(|&field| chart[field].carrier) else {
        return Vec::new();
    };
    let own_field = |&state: &NodeId| {
        let mut fields = chart[state].state()?.data.iter().copied();
        fields.find(|&field| chart[field].carrier == carrier)
    };
    let legs = ways.leading_to(chart, fields, &|_| false);
    let mut assignments = Vec::new();
    let mut stores = Vec::new();
    for &(leg, _) in &legs {
        let Some(value) = stored(chart, leg, carrier) else {
            continue;
        };
        assignments.extend((!value.is_payload).then_some(leg));
        let is_taken_at_once = ways.enters[leg].iter().any(|it| own_field(it).is_some());
        let is_in_parallel_region = parallel_composites_around(chart, region_of(chart, leg))
            .next()
            .is_some();
        if before_choice.contains(&leg) && is_in_parallel_region && !is_taken_at_once {
            stores.push((leg, value));
        }
    }
    if stores.is_empty() {
        return Vec::new();
    }
    // Assignments come first, so that they are the ones noted. Any other region can spoil an
    // assigned value, but only an assignment can spoil a payload.
    stores.order_by_key(|(_, value)| value.is_payload);
    let mut waiting = HashMap::new();
    let mut seen = HashSet::new();
    for (store, value) in stores {
        for leg in ways.search_back(&[store], &mut seen, &|_| false) {
            waiting.insert(leg, value);
        }
    }
    let assigning = ways.up_to(&assignments);
    let entered: HashMap<_, _> = legs.iter().copied().collect();
    let part = |occasion, leg: usize| {
        Some(Part {
            occasion,
            region: region_of(chart, leg),
            field: *entered.get(&leg)?,
            assigns: assigning.contains(&leg),
            waiting: waiting.get(&leg).copied(),
        })
    };
    let mut parts = Vec::new();
    for &(leg, _) in &legs {
        match chart.leg(leg) {
            Leg::Arrow(id) if !chart.is_branch(&chart[id]) => {
                parts.extend(part(Occasion::Trigger(chart[id].trigger), leg));
            }
            // Only one of a choice's branches is taken.
            Leg::Junction(node) if matches!(chart[node].kind, NodeKind::Choice(_)) => continue,
            _ => {}
        }
        let occasion = Occasion::Entry(leg);
        parts.extend((ways.next[leg].iter()).filter_map(|&next| part(occasion, next)));
        parts.extend(ways.enters[leg].iter().filter_map(|state| {
            Some(Part {
                occasion,
                region: chart[*state].region,
                field: own_field(state)?,
                assigns: false,
                waiting: None,
            })
        }));
    }
    parts
}

fn check_parts(chart: &Chart, parts: &[Part], report: &mut Report) {
    // Two rivals from different regions of a composite are enough, since one of them lies beside
    // any third part.
    let mut rivals = HashMap::<_, Vec<(RegionId, &Part)>>::new();
    for part in parts {
        for (composite, region) in parallel_composites_around(chart, part.region) {
            for needs_assignment in [false, part.assigns] {
                let key = (part.occasion, composite, needs_assignment);
                let known = rivals.entry(key).or_default();
                if known.len() < 2 && known.iter().all(|&(other, _)| other != region) {
                    known.push((region, part));
                }
            }
        }
    }
    let mut reported = HashSet::new();
    for part in parts {
        let Some(Waiting { is_payload, span }) = part.waiting else {
            continue;
        };
        // Every region has the same payload, so only an assignment can spoil that.
        let rival =
            parallel_composites_around(chart, part.region).find_map(|(composite, region)| {
                let known = rivals.get(&(part.occasion, composite, is_payload))?;
                known.iter().find(|&&(other, _)| other != region)
            });
        let Some((_, rival)) = rival.filter(|_| reported.insert(span)) else {
            continue;
        };
        let field = &chart[rival.field];
        let name = quoted(names::bare(&field.name));
        let message = format!(
            "this arrow's value for {name} waits for a choice, while another region fills a field of that name"
        );
        let label = format!("the same step can enter {}", quoted(&chart[field.state].id));
        let help = match is_payload {
            true => "rename one of the fields",
            false => "assign it on the branches of the choice, or rename one of the fields",
        };
        let mistake = meaning::UNSUPPORTED_DATA.at(span, message);
        report.add(mistake.also(field.span, label).help(help));
    }
}
