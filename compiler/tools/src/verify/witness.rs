//! Turns the runs that lead to a configuration into a script, with real times.

use super::codec::{self, Phase};
use super::explorer::{Explorer, Input, Run};
use super::oracle::{Reading, Trace};
use super::space::Space;
use super::store::{Id, RunId, Store};
use super::zone::{self, Moment, Origin, Zone};
use crate::simulator::{Command, DEFAULT_LENGTH, Reply, Series, Simulator};
use mmd2rs_compiler::internals::interpret::{Storage, Value};
use mmd2rs_compiler::internals::model::MethodId;
use mmd2rs_runtime::Fault;
use std::collections::BTreeMap;
use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

/// One `wait` stands for fewer steps than this, which keeps it far from the step limit.
const MOST_MERGED_STEPS: usize = 1_000;
/// A `wait` that has grown this long stands for no further `update`, so that no time overflows.
const LONGEST_MERGED_WAIT: Duration = Duration::from_secs(1 << 20);

/// A run that is kept, to become part of a script.
#[derive(Clone)]
pub struct Hop {
    input: Input,
    moment: Moment,
    origins: Vec<Origin>,
    pub trace: Trace,
    /// The configuration in which the run ends, or `None` if the call goes round for ever.
    pub key: Option<Vec<u8>>,
    /// Whether the run ends between two calls, in a machine that has not finished.
    pub can_go_on: bool,
}

impl Hop {
    pub fn of(space: &Space, run: &Run) -> Self {
        let target = run.target.as_ref();
        Self {
            input: run.input.clone(),
            moment: run.moment.clone(),
            origins: target.map_or(Vec::new(), |it| it.origins.to_vec()),
            trace: run.trace.clone(),
            key: target.map(|it| it.key.to_vec()),
            can_go_on: target.is_some_and(|it| {
                codec::phase(it.key) == Phase::Resting
                    && !space.model.interpreter().is_finished(it.storage)
            }),
        }
    }

    fn is_catching_up(&self) -> bool {
        (self.key.as_deref()).is_some_and(|key| codec::phase(key) == Phase::CatchingUp)
    }

    pub fn ends_without_clocks(&self) -> bool {
        self.origins.is_empty() && !self.is_catching_up()
    }

    /// Returns roughly how much memory the hop takes, until it has been played.
    pub fn bytes(&self) -> u64 {
        let own = size_of::<Self>() + size_of_val(&self.trace.readings[..]);
        let key = self.key.as_ref().map_or(0, Vec::len);
        // Scheduling the hop takes two more zones.
        (own + key) as u64 + 3 * zone::bytes(self.origins.len())
    }
}

/// Makes the runs again that lead from the configuration `first` to the run `last`, and that one.
pub fn hops(explorer: &mut Explorer, store: &Store, first: Id, last: RunId) -> Vec<Hop> {
    let runs = store.runs_back_from(last).take_while(|it| it.from >= first);
    let mut hops: Vec<_> = runs.map(|run| hop(explorer, store, run)).collect();
    hops.reverse();
    hops
}

/// Makes one run of a search again.
pub fn hop(explorer: &mut Explorer, store: &Store, id: RunId) -> Hop {
    let space = explorer.space;
    let key = store.key(id.from);
    let mut found = None;
    if let Some(recipe) = store.recipe(id) {
        found = explorer.follow(key, recipe, |run| Hop::of(space, run));
    } else {
        explorer.breadth = store.breadth;
        let _ = explorer.expand(key, &mut |run| {
            if run.ordinal < id.ordinal {
                return Continue(());
            }
            found = Some(Hop::of(space, run));
            Break(())
        });
    }
    found.expect("a configuration always has the same runs")
}

/// Where a script has `expect` lines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expects {
    AtTheEnd,
    AfterEachCall,
}

/// The simulator did not go the way that the search had found. That is a fault of the verifier's.
#[derive(Debug)]
pub struct Diverged;

/// Plays hops in a simulator, whose history is the script.
pub struct Script<'a> {
    space: &'a Space,
    expects: Expects,
    pub simulator: Simulator,
    /// For each method, what it returns as things stand. A script relies on no default, so that
    /// several can run one after another.
    known: Vec<Option<Reply>>,
}

impl<'a> Script<'a> {
    pub fn new(space: &'a Space, expects: Expects) -> Self {
        Self {
            space,
            expects,
            simulator: Simulator::of(space.real.clone()),
            known: vec![None; space.chart().methods.len()],
        }
    }

    /// Plays hops that begin with no clock, so that their clocks end within `goal`, if there is one.
    pub fn extend(&mut self, hops: &[Hop], goal: Option<&Zone>) -> Result<(), Diverged> {
        // The replies, the time and the steps add up over the hops that become one call.
        let mut replies = Vec::new();
        let mut wait = Duration::ZERO;
        let mut steps = 0;
        let times = schedule(hops, goal).ok_or(Diverged)?;
        for (index, (hop, time)) in hops.iter().zip(times).enumerate() {
            let cycle = hop.trace.cycle.map(|first| replies.len() + first);
            replies.extend(hop.trace.readings.iter().map(|&it| time.reply(it)));
            wait += time.delay;
            steps += 1 + hop.trace.steps;
            let next = hops.get(index + 1);
            let has_room = steps < MOST_MERGED_STEPS && wait < LONGEST_MERGED_WAIT;
            if hop.is_catching_up() || has_room && next.is_some_and(|it| self.can_merge(hop, it)) {
                continue;
            }
            self.prepare(&replies, cycle);
            self.simulator.execute(&match &hop.input {
                Input::Start => Command::Start,
                Input::Send(event, _) => Command::Send(event.clone()),
                Input::Skip => Command::Skip(wait),
                Input::Update => Command::Wait(wait),
                Input::FixedUpdate => Command::FixedUpdate(Duration::ZERO),
            });
            replies.clear();
            wait = Duration::ZERO;
            steps = 0;
            if !agrees(self.space, &self.simulator, hop) {
                return Err(Diverged);
            }
            if self.expects == Expects::AfterEachCall || next.is_none() {
                self.simulator.execute(&self.simulator.expectation());
            }
        }
        Ok(())
    }

    /// Whether one `wait` can stand for both hops, since the split into calls cannot matter and the
    /// reader would learn nothing from it.
    fn can_merge(&self, hop: &Hop, next: &Hop) -> bool {
        let are_updates = matches!((&hop.input, &next.input), (Input::Update, Input::Update));
        let are_idle = hop.trace.steps == 0 && next.trace.steps == 0;
        let needs_no_line = self.expects == Expects::AtTheEnd && next.trace.readings.is_empty();
        are_updates
            && !self.space.updates_matter
            && next.trace.faults.is_empty()
            && (are_idle || needs_no_line)
    }

    /// Gives the commands that make the next call read these replies. Those from `cycle` on come
    /// round for ever.
    fn prepare(&mut self, given: &[Given], cycle: Option<usize>) {
        fn push<T>(series: &mut Series<T>, value: T, repeats: bool) {
            series.repeat = series.repeat.or(repeats.then_some(series.values.len()));
            series.values.push(value);
        }
        // Only a method that must return something other than it does needs a command.
        let mut replies = BTreeMap::<_, Series<_>>::new();
        let mut failures = BTreeMap::<_, Series<_>>::new();
        for given in given {
            match given {
                Given::Reply(method, reply) if self.known[method.0].as_ref() != Some(reply) => {
                    replies.entry(*method).or_default();
                }
                Given::Failure(method, true) => _ = failures.entry(*method).or_default(),
                _ => {}
            }
        }
        let mut draws = Series::default();
        for (index, given) in given.iter().enumerate() {
            let repeats = cycle.is_some_and(|first| index >= first);
            match *given {
                Given::Reply(method, ref reply) => {
                    if let Some(series) = replies.get_mut(&method) {
                        push(series, reply.clone(), repeats);
                    }
                }
                Given::Failure(method, fails) => {
                    if let Some(series) = failures.get_mut(&method) {
                        push(series, fails, repeats);
                    }
                }
                Given::Draw(draw) => push(&mut draws, draw, repeats),
            }
        }
        for (method, mut series) in replies {
            // The last value of a series stays, so a run of it at the end is written once.
            let last = series.values[series.values.len() - 1].clone();
            let last_change = series.values.iter().rposition(|it| *it != last);
            let steady = last_change.map_or(0, |at| at + 1);
            if series.repeat.is_none_or(|first| first >= steady) {
                series.values.truncate(steady + 1);
                series.repeat = None;
            }
            self.known[method.0] = Some(last);
            self.simulator.execute(&Command::Set(method, None, series));
        }
        for (method, mut series) in failures {
            // Unless the failures come round for ever, the list ends in one `false`, which stays.
            if series.repeat.is_none() {
                while series.values.pop_if(|fails| !*fails).is_some() {}
                series.values.push(false);
            }
            self.simulator.execute(&Command::Fail(method, series));
        }
        if !draws.values.is_empty() {
            self.simulator.execute(&Command::Random(draws));
        }
    }
}

fn agrees(space: &Space, simulator: &Simulator, hop: &Hop) -> bool {
    let (Some(real), Some(step)) = (simulator.storage(), simulator.last()) else {
        return false;
    };
    let Some(key) = &hop.key else {
        return step.faults.contains(&Fault::StepLimit);
    };
    let mut found = space.blank();
    codec::read(space.chart(), key, &mut found);
    // The simulator may know what the verifier does not.
    let fits = |found: &Value, real: &Value| *found == Value::Unknown || found == real;
    let model = &space.model;
    let mut vars = model.chart.var_ids();
    let mut data = found.core.data.iter().zip(&real.core.data);
    // An error has no value in the simulator, and a key holds one for each payload.
    let kept = |storage: &Storage| {
        let events = storage.deferred.events.iter().flatten();
        let others = events.filter(|event| Some(event.id) != model.chart.on_error);
        (
            others.cloned().collect::<Vec<_>>(),
            storage.deferred.offered,
        )
    };
    found.core.lanes == real.core.lanes
        && kept(&found) == kept(real)
        && vars.all(|var| fits(&model.var(&found, var), &model.var(real, var)))
        && data.all(|pair| match pair {
            (Some(found), Some(real)) => fits(found, real),
            (found, real) => found == real,
        })
        && step.arrows.ends_with(&hop.trace.arrows)
}

/// The time before a call, and the lengths of the computed timers that outlive it.
struct Times {
    delay: Duration,
    lengths: BTreeMap<usize, Duration>,
}

enum Given {
    Reply(MethodId, Reply),
    Failure(MethodId, bool),
    Draw(u32),
}

impl Times {
    fn reply(&self, reading: Reading) -> Given {
        match reading {
            Reading::Guard(method, holds) => Given::Reply(method, Reply::Guard(holds)),
            Reading::Answer(method, answer) => Given::Reply(method, Reply::Answer(answer)),
            Reading::KnownLength(method) => Given::Reply(method, Reply::Auto),
            Reading::Failure(method, fails) => Given::Failure(method, fails),
            Reading::Weight(method, weight) => {
                Given::Reply(method, Reply::Value(Value::Int(weight.into())))
            }
            Reading::Draw(draw) => Given::Draw(draw),
            Reading::Length(method, number) => {
                let length = self.lengths.get(&number).copied().unwrap_or(DEFAULT_LENGTH);
                Given::Reply(method, Reply::Length(length))
            }
        }
    }
}

/// Picks the real times of a script. It goes backwards to learn which values of the clocks lead to
/// the goal, and then forwards to pick among them.
fn schedule(hops: &[Hop], goal: Option<&Zone>) -> Option<Vec<Times>> {
    let mut goal = goal.cloned();
    let mut windows = Vec::new();
    for Hop {
        moment, origins, ..
    } in hops.iter().rev()
    {
        let after = goal.unwrap_or_else(|| moment.zone.after(origins));
        let during = moment.zone.leading_to(origins, &after)?;
        goal = Some(during.earlier(moment.running));
        windows.push((during, after));
    }
    let duration = |nanos| u64::try_from(nanos).ok().map(Duration::from_nanos);
    let mut clocks = Zone::default();
    let times = hops
        .iter()
        .zip(windows.into_iter().rev())
        .map(|(hop, (during, after))| {
            let mut times = Times {
                delay: Duration::ZERO,
                lengths: BTreeMap::new(),
            };
            if hop.moment.running > 0 {
                let (left, _) = clocks.range(1);
                let window = clocks.later(hop.moment.running, 0)?.within(&during)?;
                let (least, most) = window.range(1);
                let delay = roundest(left - most, left - least);
                clocks = window.exactly(1, left - delay)?;
                times.delay = duration(delay)?;
            }
            clocks = clocks.after(&hop.origins).within(&after)?;
            for (clock, origin) in (1..).zip(&hop.origins) {
                if let Origin::Computed(number) = *origin {
                    let (least, most) = clocks.range(clock);
                    let length = roundest(least, most);
                    clocks = clocks.clone().exactly(clock, length)?;
                    times.lengths.insert(number, duration(length)?);
                }
            }
            Some(times)
        });
    times.collect()
}

/// Returns the first whole second in the range, or else the first tenth, and so on.
fn roundest(least: i128, most: i128) -> i128 {
    let multiples = (0..=9)
        .rev()
        .map(|power| 10i128.pow(power))
        .map(|unit| (least + unit - 1) / unit * unit);
    multiples
        .into_iter()
        .find(|&value| value <= most)
        .unwrap_or(least)
}
