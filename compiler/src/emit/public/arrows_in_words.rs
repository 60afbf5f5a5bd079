//! What the docs say of the diagram's arrows: where they lead, and which methods they call.

use std::collections::HashSet;

use crate::emit::docs::{self, code};
use crate::model::{
    Action, ArrowId, Chart, Decision, Expr, Length, MethodId, NodeKind, Source, Trigger,
};
use crate::outline::words;

/// The label of an arrow as it is written, or the line of an internal transition.
fn label(chart: &Chart, id: ArrowId) -> String {
    let label = words::as_drawn(chart, id).label;
    if chart[id].is_internal() {
        format!("{label} / {}", words::actions(chart, &chart[id].actions))
    } else {
        label
    }
}

/// The id at the head of an arrow.
fn target(chart: &Chart, id: ArrowId) -> String {
    match &chart[id].drawn {
        Some(drawn) => code(&drawn.target),
        None => code(&words::nodes(chart, &chart[id].targets)),
    }
}

/// Lists the ways out of a source, or gives nothing if it has none.
pub(super) fn ways_out(chart: &Chart, source: Source) -> String {
    let sentence = |&id: &ArrowId| {
        let arrow = &chart[id];
        let cause = match (label(chart, id), arrow.trigger) {
            (label, _) if !label.is_empty() => code(&label),
            (_, Trigger::Event(event)) => code(&chart[event].name),
            (_, Trigger::Completion(_)) => "Its completion".to_owned(),
            _ => "An arrow without a trigger".to_owned(),
        };
        if arrow.is_internal() && arrow.actions.is_empty() {
            format!("{cause} is swallowed.")
        } else if arrow.is_internal() {
            format!("{cause} stays here.")
        } else {
            format!("{cause} leads to {}.", target(chart, id))
        }
    };
    // A label with several triggers is an arrow for each, and they all read alike.
    let mut said = HashSet::new();
    let mut sentences: Vec<_> = chart.arrows_of(source).iter().map(sentence).collect();
    sentences.retain(|it| said.insert(it.clone()));
    docs::bullets(&sentences, String::clone)
}

/// Says what each event does, by its id: where it leads, where it is handled and where it is deferred.
pub(super) fn effects_of_events(chart: &Chart) -> Vec<String> {
    // For each event, this lists each target with its sources. The target is empty for an internal
    // transition.
    let mut targets: Vec<Vec<(String, Vec<String>)>> = vec![Vec::new(); chart.events.len()];
    for id in chart.ranked_arrows() {
        let Trigger::Event(event) = chart[id].trigger else {
            continue;
        };
        let target = if chart[id].is_internal() {
            String::new()
        } else {
            target(chart, id)
        };
        let source = code(&words::source(chart, chart[id].source));
        let known = &mut targets[event.0];
        // Only the first few targets are shown, so a search further on would be wasted.
        match known.iter_mut().take(64).find(|(it, _)| *it == target) {
            Some((_, sources)) if sources.last() == Some(&source) => {}
            Some((_, sources)) => sources.push(source),
            None => known.push((target, vec![source])),
        }
    }
    let mut deferring = vec![Vec::new(); chart.events.len()];
    for (node, state) in chart.states() {
        for deferral in &state.deferrals {
            deferring[deferral.event.0].push(code(&chart[node].id));
        }
    }
    let describe = |(targets, mut deferring): (Vec<(String, Vec<String>)>, Vec<String>)| {
        let sentence = |(target, sources): &(String, Vec<String>)| match target.as_str() {
            "" => format!("Is handled in {}.", docs::alternatives(sources)),
            _ => format!("Leads from {} to {target}.", docs::alternatives(sources)),
        };
        let mut sentences: Vec<_> = targets.iter().map(sentence).collect();
        deferring.dedup();
        if !deferring.is_empty() {
            sentences.push(format!(
                "Is deferred in {}.",
                docs::alternatives(&deferring)
            ));
        }
        match &sentences[..] {
            [] => "No state takes this event.".to_owned(),
            [only] => only.clone(),
            _ => docs::bullets(&sentences, String::clone)
                .trim_start()
                .to_owned(),
        }
    };
    targets.into_iter().zip(deferring).map(describe).collect()
}

/// Lists the arrows and lines that call each method, by its id.
pub(super) fn callers(chart: &Chart) -> Vec<Vec<String>> {
    let mut callers = Callers(vec![Vec::new(); chart.methods.len()]);
    let arrow = |id: ArrowId| {
        if chart[id].is_internal() {
            format!(
                "{} : {}",
                words::source(chart, chart[id].source),
                label(chart, id)
            )
        } else {
            words::arrow(chart, id)
        }
    };
    for id in chart.arrow_ids() {
        let caller = || arrow(id);
        callers.guard(chart[id].guard.as_ref(), &caller);
        callers.actions(&chart[id].actions, &caller);
        if let Trigger::Timer(timer) = chart[id].trigger {
            callers.length(&chart[timer].length, &caller);
        }
    }
    for node in &chart.nodes {
        match &node.kind {
            NodeKind::State(state) => {
                let entries =
                    state
                        .entry_parts()
                        .into_iter()
                        .map(|(resumed, actions)| match resumed {
                            None => ("entry", actions),
                            Some(true) => ("entry [resumed]", actions),
                            Some(false) => ("entry [!resumed]", actions),
                        });
                for (moment, actions) in entries.chain([
                    ("exit", &*state.exit),
                    ("update", &state.update),
                    ("fixed update", &state.fixed_update),
                ]) {
                    let line = || {
                        format!(
                            "{} : {moment} / {}",
                            node.id,
                            words::actions(chart, actions)
                        )
                    };
                    callers.actions(actions, &line);
                }
                for deferral in &state.deferrals {
                    let guard = deferral.guard.as_ref();
                    let event = &chart[deferral.event].name;
                    let line = || {
                        format!(
                            "{} : {event}{} / defer",
                            node.id,
                            words::guard(chart, guard)
                        )
                    };
                    callers.guard(guard, &line);
                    if let Some(limit) = deferral.limit {
                        callers.length(&chart[limit].length, &line);
                    }
                }
            }
            NodeKind::Choice(Decision::Guards(branches)) => {
                for branch in branches {
                    for id in branch.pick.arrows() {
                        callers.guard(branch.guard.as_ref(), &|| arrow(id));
                    }
                }
            }
            NodeKind::Choice(decision @ Decision::Weights { .. }) => {
                for (test, id) in decision.tests() {
                    callers.guard(Some(test), &|| arrow(id));
                }
            }
            NodeKind::Choice(Decision::Question { method, arrows }) => {
                for &id in arrows {
                    callers.add(*method, &|| arrow(id));
                }
            }
            NodeKind::History {
                default: Some(entry),
                ..
            } => {
                let line = || format!("{} --> {}", node.id, words::nodes(chart, &entry.targets));
                callers.actions(&entry.actions, &line);
            }
            NodeKind::History { .. } | NodeKind::Pop => {}
        }
    }
    for region in &chart.regions {
        let line = || format!("[*] --> {}", words::nodes(chart, &region.initial.targets));
        callers.actions(&region.initial.actions, &line);
    }
    callers.0
}

struct Callers(Vec<Vec<String>>);

/// Gives the words for one arrow or line. Most call no method, so the words are made on demand.
type Caller<'a> = &'a dyn Fn() -> String;

impl Callers {
    fn add(&mut self, method: MethodId, caller: Caller) {
        let caller = caller();
        let known = &mut self.0[method.0];
        if known.last() != Some(&caller) {
            known.push(caller);
        }
    }

    fn actions(&mut self, actions: &[Action], caller: Caller) {
        for action in actions {
            if let Some(method) = action.method() {
                self.add(method, caller);
            }
            for value in action.values() {
                self.guard(Some(value), caller);
            }
        }
    }

    fn length(&mut self, length: &Length, caller: &dyn Fn() -> String) {
        match length {
            Length::Computed(method, _) => self.add(*method, caller),
            Length::Value(length) => self.guard(Some(length), caller),
            Length::Fixed(_) | Length::Stopwatch => {}
        }
    }

    fn guard(&mut self, guard: Option<&Expr>, caller: Caller) {
        let Some(guard) = guard else { return };
        guard.walk(&mut |part| {
            if let Expr::Call(method, _) = *part {
                self.add(method, caller);
            }
        });
    }
}
