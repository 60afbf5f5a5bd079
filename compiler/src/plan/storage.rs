//! How the machine is stored, and what its private parts are called.

use std::collections::{BTreeMap, HashMap};

use super::identifiers;
use crate::label::duration;
use crate::model::{ArrowId, Chart, Length, NodeId, RegionId, TimerId, Trigger};
use crate::names::{self, Namespace};
use crate::outline::words;
use crate::program::{Clock, Program, Queued};

pub struct Storage {
    /// The name of the private module.
    pub module: String,
    /// Whether the lanes hold a `Slot` each. Otherwise there is one lane, which holds a `State`.
    pub has_slots: bool,
    /// Whether a running timer keeps its full length. A saved timer says how long it has run, which
    /// for a computed timer takes its length.
    pub keeps_lengths: bool,
    /// The variants of `Slot`, the last of which is the vacant one.
    pub slots: Vec<String>,
    /// The variants of `Timer`, by clock index. Of the timers that limit a deferral, the first names the
    /// variant for all expiries.
    pub timers: Vec<String>,
    /// The variants of `Queued`.
    pub queued: Vec<String>,
    /// The variants of `Job`, by the id of their activity.
    pub jobs: Vec<String>,
    /// The field that holds each region's history.
    pub histories: HashMap<RegionId, String>,
    /// The constant for each arrow, by its id. It is empty for an arrow that is tabled, or that the
    /// diagram does not have.
    pub arrows: Vec<String>,
    /// The constant for the length of each timer, by its id. It is empty for a computed length.
    pub lengths: Vec<String>,
    /// The constant for the length of each state's `lock`.
    pub locks: BTreeMap<NodeId, String>,
}

impl Storage {
    pub(super) fn of(chart: &Chart, program: &Program) -> Self {
        let layout = &program.layout;
        let slots = layout.slots.iter().map(|&node| chart[node].name.clone());
        let timers = layout.clocks().map(|clock| match clock {
            Clock::Timer(timer) if !chart[timer].limits_deferral => {
                chart[chart[timer].state].name.clone()
            }
            Clock::Timer(_) | Clock::Expiry(_) => "Expiry".to_owned(),
            Clock::Lock => "Lock".to_owned(),
        });
        let queued = layout.queued.iter().map(|queued| match *queued {
            Queued::Raised(event) => chart[event].name.clone(),
            Queued::Completion(it) => format!("{}Done", chart[chart[it].state].name),
        });
        let jobs = chart
            .activities
            .iter()
            .map(|it| names::camel(names::bare(&it.name)));
        let histories = layout.memories.keys().map(|&region| {
            let owner = chart[region].owner.map_or("", |owner| &chart[owner].name);
            format!("history_of_{}", names::snake(owner))
        });
        let histories = distinct(histories.collect());

        let mut computed = chart.timers.iter().map(|timer| &timer.length);
        let has_computed = computed.any(Length::is_computed);
        let mut storage = Self {
            module: module_name(chart),
            has_slots: !layout.is_plain(chart),
            keeps_lengths: chart.settings.with.serde && has_computed,
            slots: distinct(slots.chain(["Vacant".to_owned()]).collect()),
            timers: distinct(timers.collect()),
            queued: distinct(queued.collect()),
            jobs: distinct(jobs.collect()),
            histories: layout.memories.keys().copied().zip(histories).collect(),
            arrows: arrow_constants(chart, program),
            lengths: Vec::new(),
            locks: BTreeMap::new(),
        };
        storage.name_lengths(chart);
        storage
    }

    fn name_lengths(&mut self, chart: &Chart) {
        let mut first_arrows = vec![None; chart.timers.len()];
        for id in chart.arrow_ids().rev() {
            if let Trigger::Timer(timer) = chart[id].trigger {
                first_arrows[timer.0] = Some(id);
            }
        }
        let mut taken = Namespace::default();
        for (timer, arrow) in chart.timer_ids().zip(first_arrows) {
            let wanted = length_constant(chart, timer, arrow);
            let name = wanted.map(|wanted| taken.generate(&wanted).name);
            self.lengths.push(name.unwrap_or_default());
        }
        for (node, _) in chart.states().filter(|(_, state)| state.lock.is_some()) {
            let wanted = format!("{}_LOCK", shouted(&chart[node].name));
            self.locks.insert(node, taken.generate(&wanted).name);
        }
    }
}

/// Names the private module so that it hides nothing that the diagram imports or mentions.
fn module_name(chart: &Chart) -> String {
    let mut taken = Namespace::default();
    let fields = chart.events.iter().flat_map(|event| &event.fields);
    let types = fields.map(|field| &field.ty.elided);
    let types = types.chain(chart.data.iter().map(|field| &field.ty.elided));
    for word in types
        .chain(&chart.settings.uses)
        .flat_map(|it| identifiers(it))
    {
        taken.reserve(word, None);
    }
    taken.generate("machine_steps").name
}

/// Adds a number to each name that repeats an earlier one.
fn distinct(mut names: Vec<String>) -> Vec<String> {
    let mut taken = Namespace::default();
    for name in &mut names {
        *name = taken.generate(name).name;
    }
    names
}

/// Makes a `SCREAMING_SNAKE_CASE` name. Only ASCII letters change case, so that two different names
/// stay different.
fn shouted(text: &str) -> String {
    names::snake(text).to_ascii_uppercase()
}

/// Returns `IDLE_TO_JUMP` for an arrow, and `IDLE_ON_TICK` for an internal transition.
fn ends(chart: &Chart, id: ArrowId) -> String {
    let drawn = words::as_drawn(chart, id);
    let end = |id: &str, mark: &str| shouted(if id == "[*]" { mark } else { id });
    let source = end(&drawn.source, "start");
    if chart[id].is_internal() {
        format!("{source}_{}", trigger(chart, id))
    } else {
        format!("{source}_TO_{}", end(&drawn.target, "end"))
    }
}

fn trigger(chart: &Chart, id: ArrowId) -> String {
    match chart[id].trigger {
        Trigger::Event(event) => format!("ON_{}", shouted(&chart[event].name)),
        Trigger::Timer(timer) => shouted(&words::timer(chart, timer)),
        Trigger::Completion(_) => "WHEN_DONE".to_owned(),
        Trigger::Always => "AT_ONCE".to_owned(),
    }
}

/// Names each arrow by its ends, and also by its trigger where another arrow has the same ends.
fn arrow_constants(chart: &Chart, program: &Program) -> Vec<String> {
    let mut wanted: Vec<_> = chart.arrows.iter().map(|it| it.is_written()).collect();
    for tabled in &program.tabled_arrows {
        wanted[tabled.arrow.0] = false;
    }
    let mut constants = vec![String::new(); chart.arrows.len()];
    let mut counts = HashMap::<String, usize>::new();
    for id in chart.arrow_ids().filter(|id| wanted[id.0]) {
        constants[id.0] = ends(chart, id);
        *counts.entry(constants[id.0].clone()).or_default() += 1;
    }
    let mut taken = Namespace::default();
    for id in chart.arrow_ids().filter(|id| wanted[id.0]) {
        let arrow = &chart[id];
        let name = &mut constants[id.0];
        if counts[name] > 1 && !arrow.is_internal() && !chart.is_branch(arrow) {
            *name = format!("{name}_{}", trigger(chart, id));
        }
        *name = taken.generate(name).name;
    }
    constants
}

/// Names a fixed length after the first arrow that waits for it.
fn length_constant(chart: &Chart, timer: TimerId, arrow: Option<ArrowId>) -> Option<String> {
    let Length::Fixed(length) = chart[timer].length else {
        return None;
    };
    Some(match arrow.filter(|&arrow| chart[arrow].is_written()) {
        Some(arrow) => ends(chart, arrow),
        None => {
            let state = &chart[chart[timer].state].name;
            let word = if chart[timer].limits_deferral {
                "defers for"
            } else {
                "after"
            };
            shouted(&format!("{state} {word} {}", duration::format(length)))
        }
    })
}
