//! Arrows that can never fire.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{Diagnostic, meaning, quoted};
use crate::label::duration;
use crate::model::{
    Arrow, ArrowId, Chart, Comparison, Decision, EventId, Expr, Length, NodeId, NodeKind, Pick,
    State, Trigger,
};
use crate::report::Report;
use crate::span::Span;

pub(super) fn check(chart: &Chart, report: &mut Report) {
    let mut seen = HashSet::new();
    let mut add = |warning: Diagnostic| {
        if seen.insert(warning.primary.span) {
            report.add(warning.help("remove it, or change what keeps it from firing"));
        }
    };
    for region in &chart.regions {
        // An arrow from `[any]` does not leave its own target, where the next one is tried.
        shadowed(chart, &region.any, |arrow| Some(&arrow.targets), &mut add);
    }
    for node in &chart.nodes {
        match &node.kind {
            NodeKind::State(state) if state.finishes_machine() => {
                let warning = |&arrow: &ArrowId| {
                    never(
                        chart,
                        &chart[arrow],
                        "a finished machine ignores everything",
                    )
                };
                state
                    .arrows
                    .iter()
                    .map(warning)
                    .for_each(|it| add(it.also(node.span, "this state finishes the machine")));
                let lines = [
                    ("exit", &state.exit),
                    ("update", &state.update),
                    ("fixed update", &state.fixed_update),
                ];
                if let Some((moment, _)) = lines.iter().find(|(_, actions)| !actions.is_empty()) {
                    let message = format!(
                        "the `{moment}` actions of {} can never run",
                        quoted(&node.id)
                    );
                    add(meaning::DEAD_ARROW
                        .at(node.span, message)
                        .label("a finished machine stays here, and does nothing"));
                }
            }
            NodeKind::State(state) => {
                shadowed(chart, &state.arrows, |_| None, &mut add);
                overtaken(chart, state, &mut add);
            }
            NodeKind::Choice(Decision::Guards(branches)) => branches
                .iter()
                .for_each(|it| weightless(chart, &it.pick, &mut add)),
            _ => {}
        }
    }
    taken_inside(chart, &mut add);
    for arrow in &chart.arrows {
        if let Some(reason) = arrow.guard.as_ref().and_then(why_false) {
            add(never(chart, arrow, reason));
        }
    }
}

fn why_false(guard: &Expr) -> Option<String> {
    match guard {
        Expr::Bool(false) => Some("its guard is `false`".to_owned()),
        Expr::Compare(Comparison::Less, _, bound) => match **bound {
            Expr::Int(0, int) if int.min == 0 => Some(format!(
                "a `{}` is never below 0, as arithmetic saturates",
                int.name
            )),
            _ => None,
        },
        Expr::All(parts) => parts.iter().find_map(why_false),
        _ => None,
    }
}

fn never(chart: &Chart, arrow: &Arrow, reason: impl Into<String>) -> Diagnostic {
    let subject = if arrow.targets.is_empty() {
        "line"
    } else {
        "arrow"
    };
    let occasion = match arrow.trigger {
        Trigger::Event(event) => format!(
            " on {}",
            quoted(chart[event].label.as_ref().unwrap_or(&chart[event].name))
        ),
        _ => String::new(),
    };
    meaning::DEAD_ARROW
        .at(
            arrow.span,
            format!("this {subject} can never fire{occasion}"),
        )
        .label(reason)
}

/// An earlier arrow of the same `class` and trigger has no guard, or the same one.
fn shadowed<'c>(
    chart: &'c Chart,
    arrows: &[ArrowId],
    class: fn(&'c Arrow) -> Option<&'c Vec<NodeId>>,
    add: &mut impl FnMut(Diagnostic),
) {
    let mut earlier = HashMap::<_, Span>::new();
    for arrow in arrows.iter().map(|&id| &chart[id]) {
        let key = |guard: Option<&Expr>| {
            (
                arrow.trigger,
                class(arrow),
                guard.map(|guard| format!("{guard:?}")),
            )
        };
        let own = key(arrow.guard.as_ref());
        match (earlier.get(&key(None)), earlier.get(&own)) {
            (Some(&span), _) => add(never(chart, arrow, "it is tried too late")
                .also(span, "this has no guard, so it always wins")),
            (_, Some(&span)) => {
                add(never(chart, arrow, "it is tried too late")
                    .also(span, "this has the same guard"))
            }
            _ => _ = earlier.insert(own, arrow.span),
        }
    }
}

/// The state is always left before the arrow's trigger can come.
fn overtaken(chart: &Chart, state: &State, add: &mut impl FnMut(Diagnostic)) {
    let arrows = || state.arrows.iter().map(|&id| &chart[id]);
    let length = |arrow: &Arrow| match arrow.trigger {
        Trigger::Timer(timer) => match chart[timer].length {
            Length::Fixed(length) => Some(length),
            Length::Computed(..) => None,
        },
        _ => None,
    };
    // A line on the state may take the timer instead, and leave the state active.
    let handled: HashSet<_> = arrows()
        .filter(|it| it.targets.is_empty())
        .map(|it| it.trigger)
        .collect();
    let certain = || arrows().filter(|it| it.guard.is_none() && !handled.contains(&it.trigger));
    // The states inside a composite are tried first, and may keep it active.
    if let Some(at_once) =
        certain().find(|it| it.trigger == Trigger::Always && state.regions.is_empty())
    {
        for arrow in arrows().filter(|it| it.trigger != Trigger::Always) {
            add(never(chart, arrow, "the state is left before then")
                .also(at_once.span, "this has no trigger, so it is taken at once"));
        }
    }
    if let Some((shortest, span)) = certain()
        .filter_map(|it| Some((length(it)?, it.span)))
        .min()
    {
        for arrow in arrows().filter(|it| length(it) > Some(shortest)) {
            let reason = format!("this always leaves it after {}", duration::format(shortest));
            add(never(chart, arrow, "the state is left before then").also(span, reason));
        }
    }
}

fn weightless(chart: &Chart, pick: &Pick, add: &mut impl FnMut(Diagnostic)) {
    let Pick::Weighted(shares) = pick else { return };
    let mut before = 0;
    for &(bound, arrow) in shares {
        if std::mem::replace(&mut before, bound) == bound {
            add(never(
                chart,
                &chart[arrow],
                "its weight covers none of the 2^32 draws",
            ));
        }
    }
}

/// A composite's arrow for an event that every state of one of its regions always takes.
fn taken_inside(chart: &Chart, add: &mut impl FnMut(Diagnostic)) {
    let mut taken = vec![HashMap::<EventId, Span>::new(); chart.nodes.len()];
    for id in chart.node_ids().rev() {
        let Some(state) = chart[id].state() else {
            continue;
        };
        let mut events = HashMap::new();
        for &region in &state.regions {
            let states = chart[region]
                .nodes
                .iter()
                .filter(|it| chart[**it].state().is_some());
            let common =
                states
                    .map(|it| std::mem::take(&mut taken[it.0]))
                    .reduce(|mut common, other| {
                        common.retain(|event, _| other.contains_key(event));
                        common.shrink_to_fit();
                        common
                    });
            events.extend(common.into_iter().flatten());
        }
        let arrows = state
            .arrows
            .iter()
            .map(|&it| &chart[it])
            .filter_map(|arrow| match arrow.trigger {
                Trigger::Event(event) => Some((event, arrow)),
                _ => None,
            });
        for (event, arrow) in arrows.clone() {
            if let Some(&inner) = events.get(&event) {
                add(never(chart, arrow, "the states inside are tried first")
                    .also(inner, "each of them takes the event, as this one does"));
            }
        }
        events.extend(
            arrows
                .filter(|(_, arrow)| arrow.guard.is_none())
                .map(|(event, arrow)| (event, arrow.span)),
        );
        taken[id.0] = events;
    }
}
