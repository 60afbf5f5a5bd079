//! Says why a search has spent its budget, and what would help.

use super::budget::Limit;
use super::codec;
use super::explorer::{Explorer, Input};
use super::oracle::{Reading, Trace};
use super::payloads;
use super::space::Space;
use super::store::Store;
use crate::words::{self, bare};
use mmd2rs_compiler::internals::model::{Chart, EventId, MethodId};
use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// Up to this many runs of a call, or payloads of an event, are not blamed for the cost of a
/// search.
const USUAL_COUNT: u64 = 16;
/// Up to this many steps in a call are not blamed for the cost of a search.
const USUAL_STEPS: usize = 256;
/// How many configurations are looked at to learn what makes them differ.
const SAMPLE: u32 = 2_000;

/// Where the work of a search has gone, in ticks, besides that which any configuration takes.
#[derive(Default)]
pub struct Effort {
    on_replies: u64,
    /// The call with the most runs, and the methods that it read.
    widest_call: Option<(Input, BTreeSet<MethodId>)>,
    most_runs: u64,
    on_payloads: u64,
    widest_event: Option<EventId>,
    most_payloads: u64,
    on_long_calls: u64,
    pub on_zones: u64,
    most_clocks: usize,
    /// The zones of a single call did not fit in the memory.
    pub has_outgrown_memory: bool,
}

impl Effort {
    /// Notes a run, which is the `count`th of its call.
    pub fn note_run(&mut self, input: &Input, trace: &Trace, count: u64, ticks: u64) {
        if count > USUAL_COUNT {
            self.on_replies += ticks;
        } else if trace.steps > USUAL_STEPS {
            self.on_long_calls += ticks;
        }
        if count > self.most_runs && count.is_power_of_two() {
            let methods = trace.readings.iter().filter_map(|it| match *it {
                Reading::Guard(method, _)
                | Reading::Answer(method, _)
                | Reading::Weight(method, _) => Some(method),
                _ => None,
            });
            self.widest_call = Some((input.clone(), methods.collect()));
            self.most_runs = count;
        }
    }

    /// Notes a payload, which is the `count`th of its event in one configuration.
    pub fn note_payload(&mut self, event: EventId, count: u64, ticks: u64) {
        if count > USUAL_COUNT {
            self.on_payloads += ticks;
        }
        if count > self.most_payloads {
            self.widest_event = Some(event);
            self.most_payloads = count;
        }
    }

    pub fn note_zone(&mut self, clocks: usize, ticks: u64) {
        self.on_zones += ticks;
        self.most_clocks = self.most_clocks.max(clocks);
    }
}

/// Returns a sentence for each reason why the search is not complete.
pub fn gaps(explorer: &Explorer, store: &Store, passed: Option<Limit>) -> Vec<String> {
    let chart = explorer.space.chart();
    let spent = passed.map(|limit| {
        let cause = costly_calls(explorer, limit).unwrap_or_else(|| variety(explorer.space, store));
        spent_on(&cause.what, cause.remedy)
    });
    let sampled = explorer.sampled.iter().map(|&event| {
        format!(
            "`{}` has a field that is computed with and has over {} values, so only some were tried: \
             bound it in a guard, or give it a smaller type",
            chart[event].name,
            payloads::WIDEST,
        )
    });
    spent.into_iter().chain(sampled).collect()
}

/// Returns the sentence for a spent budget. The remedy is empty if only a larger budget helps.
pub fn spent_on(what: &str, remedy: &str) -> String {
    let or = if remedy.is_empty() { "" } else { ", or " };
    format!("the budget was spent on {what}: raise `--budget`{or}{remedy}")
}

struct Cause {
    what: String,
    remedy: &'static str,
}

fn cause(what: impl Into<String>, remedy: &'static str) -> Cause {
    let what = what.into();
    Cause { what, remedy }
}

/// Returns what has made single configurations costly, if that is where the budget has gone.
fn costly_calls(explorer: &Explorer, limit: Limit) -> Option<Cause> {
    let chart = explorer.space.chart();
    let effort = &explorer.effort;
    let is_main = |ticks: u64| limit != Limit::Configurations && ticks > explorer.oracle.ticks / 3;
    if effort.has_outgrown_memory || is_main(effort.on_zones) {
        let timers = words::count(effort.most_clocks, "timer");
        Some(cause(
            format!("the orders in which {timers} can fire"),
            "run fewer timers side by side",
        ))
    } else if limit == Limit::Memory {
        None
    } else if is_main(effort.on_payloads) {
        Some(cause(
            format!("the payloads of `{}`", chart[effort.widest_event?].name),
            "bound the fields that are computed with in a guard, or give them smaller types",
        ))
    } else if is_main(effort.on_replies) {
        let (input, methods) = effort.widest_call.as_ref()?;
        Some(cause(
            combinations(chart, input, methods),
            "have one call read fewer guards, questions and weights",
        ))
    } else if is_main(effort.on_long_calls) {
        Some(cause(
            format!("calls that take over {USUAL_STEPS} steps"),
            "put an event or a timer on the loop",
        ))
    } else {
        None
    }
}

fn combinations(chart: &Chart, input: &Input, methods: &BTreeSet<MethodId>) -> String {
    let call = match input {
        Input::Start => "the start".to_owned(),
        Input::Send(event, _) => format!("one `{}`", chart[event.id].name),
        Input::Update => "one `update`".to_owned(),
        Input::Skip => "one `skip`".to_owned(),
        Input::FixedUpdate => "one `fixed_update`".to_owned(),
    };
    if methods.is_empty() {
        return format!("the combinations of weighted choices in {call}");
    }
    let names = words::some_of(methods.iter().map(|&method| words::method(chart, method)));
    format!("the combinations of what {names} return in {call}")
}

/// The different values that one part of a configuration has been seen with, by their hashes.
#[derive(Clone, Default)]
struct Values(HashSet<u64>);

impl Values {
    fn add(&mut self, value: impl Hash) {
        (self.0).insert(BuildHasherDefault::<DefaultHasher>::default().hash_one(value));
    }
}

/// Returns the part of a configuration that differs most among those found.
fn variety(space: &Space, store: &Store) -> Cause {
    let chart = space.chart();
    let mut vars = vec![Values::default(); chart.vars.len() + chart.data.len()];
    let [mut states, mut history, mut stack, mut deferred, mut times] =
        std::array::from_fn(|_| Values::default());
    let mut storage = space.blank();
    // The sample is the latest configurations, without gaps. One taken at intervals could fall in
    // step with a counter, and miss its values.
    for id in store.len().saturating_sub(SAMPLE).max(1)..store.len() {
        let zone = codec::read(chart, store.key(id), &mut storage);
        let core = &storage.core;
        for (values, value) in vars.iter_mut().zip(&core.vars) {
            values.add(value);
        }
        for (values, value) in vars[chart.vars.len()..].iter_mut().zip(&core.data) {
            value.iter().for_each(|value| values.add(value));
        }
        states.add(&core.lanes);
        history.add(&core.history);
        stack.add(Vec::from_iter(core.stack.iter().map(|frame| &frame.lanes)));
        deferred.add(&storage.deferred);
        times.add(zone);
    }

    // Each variable may have few values, and all of them together many.
    let var_count =
        (vars.iter()).fold(1_usize, |count, it| count.saturating_mul(it.0.len().max(1)));
    let most = vars.iter().map(|it| it.0.len()).max().unwrap_or(0);
    let names = (chart.vars.iter().map(|var| bare(&var.name).to_owned()))
        .chain(chart.data_ids().map(|field| words::field(chart, field)));
    let varying = names
        .zip(&vars)
        .filter(|(_, it)| it.0.len() > 1 && it.0.len() * 4 >= most);
    let names = words::some_of(varying.map(|(name, _)| name));
    let values = format!("the values of {names}");
    let others = [
        (var_count, &*values, "bound the variables"),
        (
            history.0.len(),
            "what history remembers",
            "keep less history",
        ),
        (
            stack.0.len(),
            "the states on the stack",
            "lower `capacity stack`",
        ),
        (
            deferred.0.len(),
            "the deferred events",
            "lower `capacity deferred`",
        ),
        (
            times.0.len(),
            "the times that timers have left",
            "give the shortest timers longer lengths while you verify",
        ),
    ];
    match others.into_iter().max_by_key(|&(count, ..)| count) {
        Some((count, what, remedy)) if count > states.0.len().max(1) => cause(what, remedy),
        _ if chart.has_regions() => cause(
            "the combinations of active states",
            "verify independent regions as machines of their own",
        ),
        _ => cause("the diagram's states", ""),
    }
}
