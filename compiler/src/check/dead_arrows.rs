//! Warns of arrows that can never fire.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{Diagnostic, meaning, quoted};
use crate::label::duration;
use crate::model::{
    Arrow, ArrowId, Chart, Comparison, Decision, EventId, Expr, Length, Node, NodeId, NodeKind,
    Pick, Source, State, Trigger, WeightedBranch,
};
use crate::report::Report;
use crate::resolve::Wording;
use crate::span::Span;

/// Takes a warning. Only the first for each place is reported.
type Add<'a> = &'a mut dyn FnMut(Diagnostic);

pub(super) fn check(chart: &Chart, wording: &Wording, report: &mut Report) {
    let mut seen = HashSet::new();
    let add = &mut |warning: Diagnostic| {
        if seen.insert(warning.primary.span) {
            report.add(warning.help("remove it, or change what keeps it from firing"));
        }
    };
    for region in chart.region_ids() {
        shadowed(chart, wording, Source::Any(region), add);
    }
    for id in chart.node_ids() {
        match &chart[id].kind {
            NodeKind::State(state) if state.finishes_machine() => {
                after_the_end(chart, &chart[id], state, add);
            }
            NodeKind::State(state) => {
                shadowed(chart, wording, Source::Node(id), add);
                overtaken(chart, state, add);
            }
            NodeKind::Choice(Decision::Guards(branches)) => {
                for branch in branches {
                    weightless(chart, &branch.pick, add);
                }
            }
            NodeKind::Choice(Decision::Weights {
                branches,
                otherwise,
            }) => {
                never_drawn(chart, branches, *otherwise, add);
            }
            _ => {}
        }
    }
    taken_inside(chart, wording, add);
    for arrow in &chart.arrows {
        if let Some(reason) = arrow.guard.as_ref().and_then(why_false) {
            add(never(chart, arrow, reason));
        }
        if always_yields_to_join(chart, arrow) {
            let reason = "its composite can finish only through a join, whose own arrow is taken";
            add(never(chart, arrow, reason));
        }
    }
}

/// Reports the arrows and actions of a state that finishes the machine.
fn after_the_end(chart: &Chart, node: &Node, state: &State, add: Add<'_>) {
    for &arrow in &state.arrows {
        let warning = never(
            chart,
            &chart[arrow],
            "a finished machine ignores everything",
        );
        add(warning.also(node.span, "this state finishes the machine"));
    }
    let lines = [
        ("exit", &state.exit),
        ("update", &state.update),
        ("fixed update", &state.fixed_update),
    ];
    if let Some((moment, _)) = lines.iter().find(|(_, actions)| !actions.is_empty()) {
        let name = quoted(&node.id);
        let message = format!("the `{moment}` actions of {name} can never run");
        let warning = meaning::DEAD_ARROW.at(node.span, message);
        add(warning.label("a finished machine stays here, and does nothing"));
    }
}

/// Whether the arrow waits for a completion that cannot come about except through a join. Such an
/// arrow has a guard, which no label shows, that fails while the join's final states are active.
fn always_yields_to_join(chart: &Chart, arrow: &Arrow) -> bool {
    let (Trigger::Completion(completion), Some(guard)) = (arrow.trigger, &arrow.guard) else {
        return false;
    };
    let finals = &chart[completion].finals;
    let known = |condition: &Expr| match *condition {
        Expr::In(state) => finals.iter().any(|it| *it == [state]).then_some(true),
        _ => None,
    };
    let has_regions = chart[chart[completion].state].regions().len() > 1;
    has_regions && guard.truth_given(&known) == Some(false)
}

/// Returns the reason why a guard can never hold, if that is plain to see.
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
    let occasion = match arrow.trigger {
        Trigger::Event(event) => format!(" on {}", quoted(chart[event].written())),
        _ => String::new(),
    };
    let message = format!("this {} can never fire{occasion}", arrow.noun());
    meaning::DEAD_ARROW.at(arrow.span, message).label(reason)
}

/// Reports each arrow of the source that is tried after one that is enabled whenever it is.
fn shadowed(chart: &Chart, wording: &Wording, source: Source, add: Add<'_>) {
    let mut earlier = HashMap::new();
    for &arrow in chart.arrows_of(source) {
        let arrow = &chart[arrow];
        // Besides its guard, an arrow may depend on its targets: they must not be active if it comes
        // from `[any]`, and the stack must not be empty if it leads to `[pop]`.
        let depends_on_targets = chart.pops(arrow) || !chart.exempt_states(arrow).is_empty();
        let targets: &[NodeId] = if depends_on_targets {
            &arrow.targets
        } else {
            &[]
        };
        let guard = arrow.guard.as_ref().map(|guard| format!("{guard:?}"));
        let earlier_with = |guard: &Option<String>| {
            let found = |targets| {
                earlier
                    .get(&(arrow.trigger, targets, guard.clone()))
                    .copied()
            };
            found(targets).or(found(&[]))
        };
        let (winner, reason) = match (earlier_with(&None), earlier_with(&guard)) {
            (Some(winner), _) => (winner, "this has no guard, so it always wins"),
            (_, Some(winner)) => (winner, "this has the same guard"),
            _ => {
                earlier.insert((arrow.trigger, targets, guard), arrow.span);
                continue;
            }
        };
        // A `*` still fires for the other events.
        if !wording.wildcards.contains(&arrow.span) || wording.wildcards.contains(&winner) {
            add(never(chart, arrow, "it is tried too late").also(winner, reason));
        }
    }
}

/// Reports each arrow whose state is always left before the arrow's trigger can come.
fn overtaken(chart: &Chart, state: &State, add: Add<'_>) {
    let arrows = || state.arrows.iter().map(|&id| &chart[id]);
    let length = |arrow: &Arrow| match arrow.trigger {
        Trigger::Timer(timer) => match chart[timer].length {
            Length::Fixed(length) => Some(length),
            _ => None,
        },
        _ => None,
    };
    // A line on the state may take the timer instead, and leave the state active.
    let handled: HashSet<_> = arrows()
        .filter(|it| it.is_internal())
        .map(|it| it.trigger)
        .collect();
    let certain = || arrows().filter(|it| chart.is_certain(it) && !handled.contains(&it.trigger));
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

/// Reports each branch whose weight is too small ever to be drawn.
fn weightless(chart: &Chart, pick: &Pick, add: Add<'_>) {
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

/// Reports the branches of a `weighted` choice that no draw gives, and an `[else]` that is never needed.
fn never_drawn(
    chart: &Chart,
    branches: &[WeightedBranch],
    otherwise: Option<ArrowId>,
    add: Add<'_>,
) {
    let draws = chart.fixed_draws(branches).unwrap_or_default();
    for (index, branch) in branches.iter().enumerate() {
        if branch.fixed_weight() == Some(0) || draws.get(index).is_some_and(|it| it.is_empty()) {
            add(never(
                chart,
                &chart[branch.arrow],
                "its weight covers none of the 2^32 draws",
            ));
        } else if let Some(reason) = branch.guard.as_ref().and_then(why_false) {
            add(never(chart, &chart[branch.arrow], reason));
        }
    }
    let certain = branches.iter().find(|branch| chart.always_weighs(branch));
    if let (Some(otherwise), Some(certain)) = (otherwise, certain) {
        add(never(
            chart,
            &chart[otherwise],
            "another branch is always left to draw",
        )
        .also(
            chart[certain.arrow].span,
            "this has no guard, and weighs more than 0",
        ));
    }
}

/// Reports each arrow for an event that the states inside its source always take first.
fn taken_inside(chart: &Chart, wording: &Wording, add: Add<'_>) {
    // For each source, these are the events that never get as far as it, with an arrow that takes each.
    let mut taken: Vec<Option<HashMap<EventId, Span>>> = vec![None; chart.source_count()];
    for source in chart.sources_outermost_first().into_iter().rev() {
        let mut events = taken[chart.source_index(source)].take().unwrap_or_default();
        let mut own = Vec::new();
        for &arrow in chart.arrows_of(source) {
            let arrow = &chart[arrow];
            let Trigger::Event(event) = arrow.trigger else {
                continue;
            };
            // A `*` is meant for whatever the states inside leave over.
            let is_named = !wording.wildcards.contains(&arrow.span);
            if let Some(&inner) = events.get(&event).filter(|_| is_named) {
                add(never(chart, arrow, "the states inside are tried first")
                    .also(inner, "each of them takes the event, as this one does"));
            }
            if chart.is_certain(arrow) {
                own.push((event, arrow.span));
            }
        }
        events.extend(own);
        let Some(later) = chart.source_after(source) else {
            continue;
        };
        match (&mut taken[chart.source_index(later)], later) {
            (slot @ None, _) => *slot = Some(events),
            // An event is kept from a region's `[any]` only if every state of the region takes it.
            (Some(others), Source::Any(_)) => {
                events.retain(|event, _| others.contains_key(event));
                *others = events;
            }
            // An event is kept from a composite if any one of its regions takes it.
            (Some(others), Source::Node(_)) => others.extend(events),
        }
    }
}
