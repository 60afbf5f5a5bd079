//! Steps and states as lines of text.

use super::{Expectation, Readiness, Reply, Simulator, Step};
use crate::words::{self, bare};
use mmd2rs_compiler::internals::interpret::Clock;
use mmd2rs_compiler::internals::language::duration;
use mmd2rs_compiler::internals::model::{Chart, MethodKind, NodeId};
use mmd2rs_compiler::internals::outline::Spelling;
use std::collections::BTreeMap;

/// The most calls that one step lists, since a `wait` may have fired thousands of timers.
const CALLS_SHOWN: usize = 200;

/// The outcome, then the calls or the reasons for a refusal.
pub fn step(chart: &Chart, step: &Step) -> Vec<String> {
    let outcome = step.outcome_word();
    let mut calls: Vec<_> = step
        .calls
        .iter()
        .take(CALLS_SHOWN)
        .map(|it| it.text(chart))
        .collect();
    if step.calls.len() > CALLS_SHOWN {
        calls.push(format!("and {} more", step.calls.len() - CALLS_SHOWN));
    }
    if !calls.is_empty() {
        return vec![format!("{outcome}: {}", words::list(calls))];
    }
    match &step.refusal[..] {
        [] => vec![outcome.to_owned()],
        reasons => reasons
            .iter()
            .map(|why| format!("{outcome}: {why}"))
            .collect(),
    }
}

/// The faults and the broken `never` lines of a call.
pub fn alarms(chart: &Chart, step: &Step) -> Vec<String> {
    let never = &chart.settings.never;
    let broken =
        (step.broken.iter()).map(|&line| format!("`never {}` is broken", never[line].written));
    step.faults
        .iter()
        .map(|fault| format!("fault: {fault}"))
        .chain(broken)
        .collect()
}

pub fn states(chart: &Chart, states: &[NodeId]) -> String {
    words::list(states.iter().map(|&state| &chart[state].id))
}

pub fn vars(simulator: &Simulator) -> String {
    let chart = simulator.chart();
    let vars = chart.var_ids();
    words::list(vars.map(|var| format!("{} = {}", bare(&chart[var].name), simulator.var(var))))
}

/// Returns the data of the active states, as in `Link(stream = _), Ready(sent = 2)`.
pub fn data(simulator: &Simulator) -> String {
    let chart = simulator.chart();
    let mut by_state = BTreeMap::<_, Vec<_>>::new();
    for (field, value) in simulator.data() {
        let text = format!("{} = {value}", bare(&chart[field].name));
        by_state.entry(chart[field].state).or_default().push(text);
    }
    let states = by_state.into_iter();
    words::list(states.map(|(state, fields)| words::call(&chart[state].id, fields)))
}

/// Returns the properties of these states, as in `Walk(speed = 7.5, clip = "walk")`.
pub fn properties(chart: &Chart, states: &[NodeId]) -> String {
    let states = states.iter().filter(|_| !chart.properties.is_empty());
    words::list(states.map(|&state| {
        let values = chart.property_ids().filter_map(|id| {
            let value = chart.value_of(id, state)?;
            Some(format!("{} = {}", bare(&chart[id].name), value.words))
        });
        words::call(&chart[state].id, values.collect::<Vec<_>>())
    }))
}

/// Returns the activities and sources that are under way, as in `connect(addr) in Connecting`.
pub fn running(simulator: &Simulator) -> String {
    let chart = simulator.chart();
    words::list(simulator.running().into_iter().map(|(id, work)| {
        let call = Spelling::short(chart).work(std::slice::from_ref(work));
        format!("{call} in {}", chart[id.state].id)
    }))
}

/// What was found in place of what was expected.
pub fn instead(simulator: &Simulator, unmet: &[Expectation]) -> String {
    let chart = simulator.chart();
    let mut found = Vec::new();
    // One fact lists the active states, however many of them were not as expected.
    let mut has_states = false;
    for expectation in unmet {
        let fact = match expectation {
            Expectation::In(..) if has_states => continue,
            Expectation::In(..) => {
                has_states = true;
                format!("the machine is in {}", states(chart, &simulator.states()))
            }
            Expectation::Var(var, ..) => {
                format!("`{}` is {}", bare(&chart[*var].name), simulator.var(*var))
            }
            Expectation::Data(fields, ..) => {
                let name = bare(&chart[fields[0]].name);
                match fields.iter().find_map(|&field| simulator.field(field)) {
                    Some(value) => format!("`{name}` is {value}"),
                    None => format!("`{name}` belongs to a state that is not active"),
                }
            }
            Expectation::Outcome(..) => {
                let outcome = simulator.last().map(Step::outcome_word);
                format!("the outcome was `{}`", words::list(outcome))
            }
        };
        if !found.contains(&fact) {
            found.push(fact);
        }
    }
    found.join(", and ")
}

/// Where the machine is, all that it holds, and what may be sent.
pub fn status(simulator: &Simulator) -> Vec<String> {
    if simulator.storage().is_none() {
        return vec!["not started: `start` starts the machine".to_owned()];
    }
    let rows = facts(simulator).into_iter();
    rows.map(|(name, text)| format!("{name:8}{text}")).collect()
}

/// The rows of [`status`] that are not empty, each with its name.
pub fn facts(simulator: &Simulator) -> Vec<(&'static str, String)> {
    let (chart, Some(storage)) = (simulator.chart(), simulator.storage()) else {
        return Vec::new();
    };
    let path = |state| {
        let mut ids: Vec<_> = chart.lineage(state).map(|node| &*chart[node].id).collect();
        ids.reverse();
        ids.join(" > ")
    };
    let finished = if simulator.is_finished() {
        " (finished)"
    } else {
        ""
    };
    let guards = chart
        .method_ids()
        .filter(|&id| chart[id].kind == MethodKind::Guard);
    let guards = guards.map(|id| {
        let value = simulator
            .inputs()
            .peek(id)
            .map(|reply| reply.text(chart, id));
        format!(
            "{} = {}",
            bare(&chart[id].name),
            value.as_deref().unwrap_or("false")
        )
    });
    let settings = chart.method_ids().filter_map(|id| {
        let reply = simulator.inputs().peek(id)?;
        let is_shown = matches!(reply, Reply::Value(_)) || chart[id].kind == MethodKind::Condition;
        let text = format!("{} = {}", words::method(chart, id), reply.text(chart, id));
        (is_shown && reply != Reply::Auto).then_some(text)
    });
    let timers = simulator.timers().into_iter().map(|(clock, left)| {
        let name = match clock {
            Clock::Timer(id) => {
                format!("{} {}", chart[chart[id].state].id, words::timer(chart, id))
            }
            Clock::Lock => "lock".to_owned(),
            Clock::Expiry(place) => {
                let event = storage.deferred.events.iter().flatten().nth(place);
                format!(
                    "kept {}",
                    words::list(event.map(|it| words::event(chart, it)))
                )
            }
        };
        format!("{name} ({} left)", duration::format(left))
    });
    let slots = &simulator.model().program.layout.slots;
    let frames = storage.core.stack.iter().map(|frame| {
        let saved = frame.lanes.iter().filter_map(|&slot| slots.get(slot));
        saved
            .map(|&state| &*chart[state].id)
            .collect::<Vec<_>>()
            .join(" + ")
    });
    let deferred = storage.deferred.events.iter().flatten();
    let offers = simulator.offers();
    let events = |wanted: &[Readiness]| {
        let fitting = offers
            .iter()
            .filter(|offer| wanted.contains(&offer.readiness));
        words::list(fitting.map(|offer| words::signature(&chart[offer.event])))
    };
    let rows = [
        (
            "in",
            words::list(simulator.states().into_iter().map(path)) + finished,
        ),
        ("props", properties(chart, &simulator.states())),
        ("vars", vars(simulator)),
        ("data", data(simulator)),
        ("running", running(simulator)),
        ("guards", words::list(guards)),
        ("set", words::list(settings)),
        ("timers", words::list(timers)),
        ("stack", words::list(frames)),
        (
            "kept",
            words::list(deferred.map(|event| words::event(chart, event))),
        ),
        (
            "takes",
            events(&[Readiness::Taken, Readiness::DependsOnPayload]),
        ),
        ("defers", events(&[Readiness::Deferred])),
        ("guarded", events(&[Readiness::Guarded])),
    ];
    let filled = rows.into_iter().filter(|(_, text)| !text.is_empty());
    filled.collect()
}
