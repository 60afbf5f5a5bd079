//! `with typestate`: which methods each state's type has, what they are called and where they lead.

mod destinations;

use std::collections::BTreeSet;
use std::time::Duration;

use mmd2rs_runtime::schedule::blocking::TypedMove;

use super::TooLarge;
use crate::model::{Chart, Length, NodeId, TimerId, Trigger};
use crate::names::{self, Namespace};
use crate::outline::words;
use crate::program::{Clock, Program};
use destinations::Search;

/// The most target states over all typed methods. More would take rustc minutes to compile.
const MOST_TARGETS: usize = 1 << 16;

pub struct Typed {
    pub start: Arrival,
    pub states: Vec<StateType>,
    /// The name of the error of a `fallible` machine.
    pub failed: String,
    /// Whether there is more to the machine than its state, so that each type must hold it.
    pub holds_machine: bool,
}

pub struct StateType {
    pub node: NodeId,
    pub methods: Vec<Method>,
    /// The name of the method that reads the variables.
    pub vars: String,
}

/// A method that makes a move.
pub struct Method {
    pub name: String,
    /// What the method sets off. It is never a completion, and `Always` stands for all the arrows
    /// without a trigger.
    pub trigger: Trigger,
    pub arrival: Arrival,
    /// Whether the move can come to nothing, as when no guard holds.
    pub refuses: bool,
}

/// What a move gives.
pub struct Arrival {
    /// The name of the one state's type, or of the enum of several.
    pub name: String,
    pub states: Vec<NodeId>,
}

struct Planner<'a> {
    chart: &'a Chart,
    program: &'a Program,
    search: Search<'a>,
    types: Namespace,
    /// The name of each event's method, which is the same in every state.
    events: Vec<String>,
    targets: usize,
}

impl Typed {
    pub(super) fn of(chart: &Chart, program: &Program) -> Result<Option<Self>, TooLarge> {
        if !chart.settings.with.typestate {
            return Ok(None);
        }
        let simple: Vec<_> = chart
            .node_ids()
            .filter(|&it| chart[it].is_simple())
            .collect();
        let mut types = Namespace::default();
        for &node in &simple {
            types.reserve(&chart[node].name, Some(chart[node].span));
        }
        let failed = types.generate("Failed").name;
        let mut methods = Namespace::default();
        let events = chart.events.iter();
        let events = events.map(|event| methods.generate(&names::member(&event.name)).name);
        let mut planner = Planner {
            chart,
            program,
            search: Search::new(chart, program),
            types,
            events: events.collect(),
            targets: 0,
        };

        let mut triggers = triggers(chart, program)?;
        let started = planner.search.destinations(None, &|| TypedMove::Start)?;
        let start = planner.arrival("Started", started.states)?;
        let mut states = Vec::new();
        for node in simple {
            states.push(planner.state_type(node, std::mem::take(&mut triggers[node.0]))?);
        }
        let layout = &program.layout;
        Ok(Some(Self {
            start,
            states,
            failed,
            holds_machine: layout.timer_capacity + layout.memories.len() + chart.vars.len() > 0,
        }))
    }

    /// The enums of states that moves give.
    pub fn enums(&self) -> impl Iterator<Item = &Arrival> {
        let methods = self.states.iter().flat_map(|state| &state.methods);
        let arrivals = [&self.start]
            .into_iter()
            .chain(methods.map(|it| &it.arrival));
        arrivals.filter(|arrival| arrival.states.len() > 1)
    }
}

/// Lists the triggers that are worth trying in each simple state, by its id: those of the arrows that
/// leave from it or from around it.
fn triggers(chart: &Chart, program: &Program) -> Result<Vec<BTreeSet<Trigger>>, TooLarge> {
    let layout = &program.layout;
    let mut triggers = vec![BTreeSet::new(); chart.nodes.len()];
    let mut count = 0;
    for arrow in &chart.arrows {
        if chart.is_branch(arrow) || matches!(arrow.trigger, Trigger::Completion(_)) {
            continue;
        }
        for &node in &layout.slots[layout.source(arrow.source).slots.clone()] {
            count += usize::from(triggers[node.0].insert(arrow.trigger));
        }
        if count > MOST_TARGETS {
            return Err(TooLarge);
        }
    }
    Ok(triggers)
}

impl Planner<'_> {
    fn state_type(
        &mut self,
        node: NodeId,
        triggers: BTreeSet<Trigger>,
    ) -> Result<StateType, TooLarge> {
        let chart = self.chart;
        let layout = &self.program.layout;
        let mut taken = Namespace::default();
        let mut methods = Vec::new();
        // Events come first, so the diagram's own words keep their names.
        for trigger in triggers {
            let cause = || match trigger {
                Trigger::Event(id) => TypedMove::Event(id.into()),
                Trigger::Timer(id) => TypedMove::Timer(layout.clock_index(Clock::Timer(id))),
                Trigger::Always | Trigger::Completion(_) => TypedMove::Triggerless,
            };
            let destinations = self.search.destinations(Some(node), &cause)?;
            if destinations.states.is_empty() {
                continue;
            }
            let wanted = match trigger {
                Trigger::Event(id) => self.events[id.0].clone(),
                Trigger::Timer(id) => timer_name(chart, node, id),
                Trigger::Always | Trigger::Completion(_) => "proceed".to_owned(),
            };
            let name = taken.generate(&wanted).name;
            if let Trigger::Event(event) = trigger {
                taken.attribute(&name, chart[event].span);
            }
            let words = names::camel(names::bare(&name));
            let enum_name = names::camel(&format!("{} {words}", chart[node].name));
            methods.push(Method {
                name,
                trigger,
                arrival: self.arrival(&enum_name, destinations.states)?,
                refuses: destinations.refuses,
            });
        }
        Ok(StateType {
            node,
            methods,
            vars: taken.generate("vars").name,
        })
    }

    fn arrival(&mut self, enum_name: &str, states: BTreeSet<NodeId>) -> Result<Arrival, TooLarge> {
        self.targets += states.len();
        if self.targets > MOST_TARGETS {
            return Err(TooLarge);
        }
        let states = Vec::from_iter(states);
        let name = match states[..] {
            [only] => self.chart[only].name.clone(),
            _ => self.types.generate(enum_name).name,
        };
        Ok(Arrival { name, states })
    }
}

/// Names a timer's method `after_10s` or `every_backoff`. A composite's timer has the composite's name in front, where a
/// state further in has a timer just like it.
fn timer_name(chart: &Chart, state: NodeId, timer: TimerId) -> String {
    let plain = |timer: TimerId| {
        let length = match &chart[timer].length {
            Length::Fixed(length) => in_whole_units(*length),
            Length::Computed(method, _) => names::bare(&chart[*method].name).to_owned(),
            Length::Value(length) => names::snake(&words::expr(chart, length)),
            Length::Stopwatch => "elapsed".to_owned(),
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
