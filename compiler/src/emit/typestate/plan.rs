//! Which methods each state's type has, what they are called and where they lead.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use proc_macro2::Ident;

use super::forecast::Forecaster;
use crate::emit::tokens::ident;
use crate::interpret::TooLarge;
use crate::model::{Chart, Length, NodeId, TimerId, Trigger};
use crate::names::{self, Namespace};
use crate::program::{ProcedureId, Program, TypedCalls};

/// More would take rustc minutes.
const MOST_TARGETS: usize = 1 << 16;

pub(super) struct Plan {
    pub start: Arrival,
    pub states: Vec<StateType>,
    /// The error of a `fallible` machine.
    pub failed: Ident,
}

pub(super) struct StateType {
    pub node: NodeId,
    pub methods: Vec<Method>,
    /// The method that reads the variables.
    pub vars: Ident,
}

pub(super) struct Method {
    pub name: Ident,
    /// Never a completion. `Always` stands for all that have no trigger.
    pub trigger: Trigger,
    pub procedure: ProcedureId,
    pub arrival: Arrival,
    pub refuses: bool,
}

/// What a call gives.
pub(super) struct Arrival {
    /// Of the one state, or of the enum of several.
    pub name: Ident,
    pub states: Vec<NodeId>,
}

struct Planner<'a> {
    chart: &'a Chart,
    calls: &'a TypedCalls,
    forecaster: Forecaster<'a>,
    types: Namespace,
    /// Each event's method, which is the same in every state.
    events: Vec<String>,
    triggers: BTreeMap<NodeId, BTreeSet<Trigger>>,
    targets: usize,
}

pub(super) fn plan(chart: &Chart, program: &Program, calls: &TypedCalls) -> Result<Plan, TooLarge> {
    let simple = || chart.node_ids().filter(|&node| chart[node].is_simple());
    let mut types = Namespace::default();
    for node in simple() {
        types.reserve(&chart[node].name, Some(chart[node].span));
    }
    let failed = ident(&types.generate("Failed").name);
    let mut methods = Namespace::default();
    let events = (chart.events.iter()).map(|it| methods.generate(&names::member(&it.name)).name);
    let mut planner = Planner {
        chart,
        calls,
        forecaster: Forecaster::new(chart, program),
        types,
        events: events.collect(),
        triggers: triggers(chart, program)?,
        targets: 0,
    };
    let started = planner.forecaster.endings(calls.start, None, None)?;
    let start = planner.arrival("Started", started.states)?;
    let states = simple().map(|node| planner.state_type(node));
    Ok(Plan {
        start,
        states: states.collect::<Result<_, _>>()?,
        failed,
    })
}

/// The triggers worth trying in each simple state: those of the arrows that leave from around it.
fn triggers(
    chart: &Chart,
    program: &Program,
) -> Result<BTreeMap<NodeId, BTreeSet<Trigger>>, TooLarge> {
    let layout = &program.layout;
    let arrows = chart.arrows.iter().filter(|arrow| !chart.is_branch(arrow));
    let (mut triggers, mut count) = (BTreeMap::<_, BTreeSet<_>>::new(), 0);
    for arrow in arrows.filter(|arrow| !matches!(arrow.trigger, Trigger::Completion(_))) {
        for &node in &layout.slots[layout.source(arrow.source).slots.clone()] {
            count += usize::from(triggers.entry(node).or_default().insert(arrow.trigger));
        }
        if count > MOST_TARGETS {
            return Err(TooLarge);
        }
    }
    Ok(triggers)
}

impl Planner<'_> {
    fn state_type(&mut self, node: NodeId) -> Result<StateType, TooLarge> {
        let (chart, calls) = (self.chart, self.calls);
        let mut taken = Namespace::default();
        let mut methods = Vec::new();
        // Events come first, so the diagram's own words keep their names.
        for trigger in self.triggers.remove(&node).unwrap_or_default() {
            let (procedure, event, wanted) = match trigger {
                Trigger::Event(id) => (calls.dispatch, Some(id), self.events[id.0].clone()),
                Trigger::Timer(id) => (calls.timers[id.0], None, timer_name(chart, node, id)),
                Trigger::Always | Trigger::Completion(_) => (calls.proceed, None, "proceed".into()),
            };
            let endings = self.forecaster.endings(procedure, Some(node), event)?;
            if endings.states.is_empty() {
                continue;
            }
            let name = taken.generate(&wanted).name;
            if let Some(event) = event {
                taken.attribute(&name, chart[event].span);
            }
            let words = names::camel(names::bare(&name));
            let enum_name = names::camel(&format!("{} {words}", chart[node].name));
            methods.push(Method {
                name: ident(&name),
                trigger,
                procedure,
                arrival: self.arrival(&enum_name, endings.states)?,
                refuses: endings.refuses,
            });
        }
        Ok(StateType {
            node,
            methods,
            vars: ident(&taken.generate("vars").name),
        })
    }

    fn arrival(&mut self, enum_name: &str, states: BTreeSet<NodeId>) -> Result<Arrival, TooLarge> {
        self.targets += states.len();
        if self.targets > MOST_TARGETS {
            return Err(TooLarge);
        }
        let states = Vec::from_iter(states);
        let name = match states[..] {
            [only] => ident(&self.chart[only].name),
            _ => ident(&self.types.generate(enum_name).name),
        };
        Ok(Arrival { name, states })
    }
}

/// `after_10s` or `every_backoff`. A composite's timer has the composite's name in front, where a
/// state further in has a timer just like it.
fn timer_name(chart: &Chart, state: NodeId, timer: TimerId) -> String {
    let plain = |timer: TimerId| {
        let length = match &chart[timer].length {
            Length::Fixed(length) => in_whole_units(*length),
            Length::Computed(method, _) => names::bare(&chart[*method].name).to_owned(),
        };
        format!("{}_{length}", chart[timer].word())
    };
    let (name, owner) = (plain(timer), chart[timer].state);
    let inner = chart.lineage(state).take_while(|&node| node != owner);
    let mut inner = inner
        .flat_map(|node| chart[node].state())
        .flat_map(|it| &it.timers);
    match chart[owner].state() {
        Some(owner) if inner.any(|&other| plain(other) == name) => {
            format!("{}_{name}", owner.hooks.stem)
        }
        _ => name,
    }
}

fn in_whole_units(length: Duration) -> String {
    const SECOND: u128 = 1_000_000_000;
    let units = [
        (3600 * SECOND, "h"),
        (60 * SECOND, "min"),
        (SECOND, "s"),
        (1_000_000, "ms"),
        (1000, "us"),
    ];
    let nanos = length.as_nanos();
    let unit = units.into_iter().find(|(size, _)| nanos % size == 0);
    let (size, name) = unit.unwrap_or((1, "ns"));
    format!("{}{name}", nanos / size)
}
