//! The host that stands in for the user's code in each run of a call, and notes what happens.

use super::classes::Class;
use super::clocks::WAITING;
use super::replies::{Question, Replier};
use super::space::Space;
use super::{Rules, codec, payloads, tracked};
use crate::simulator::unspecified;
use mmd2rs_compiler::internals::interpret::{
    Checkpoint, Clock, Failed, FieldRead, Host, Notice, Storage, TimerTag, Value,
};
use mmd2rs_compiler::internals::model::{
    ArrowId, EventId, Expr, Length, MethodId, MethodKind, NodeId, TimerId,
};
use mmd2rs_runtime::timers::Nanos;
use mmd2rs_runtime::{Fault, timers};
use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

/// The work of a run besides that which grows with the machine.
const TICKS_PER_RUN: u64 = 30;

/// What a method of the user's returned.
#[derive(Clone, Copy, Debug)]
pub enum Reading {
    Guard(MethodId, bool),
    Answer(MethodId, usize),
    Draw(u32),
    /// A weight that cannot be computed was taken to be this.
    Weight(MethodId, u64),
    /// The length of the timer that the call started after this many others. The zone has its value.
    Length(MethodId, usize),
    /// The length of a timer was computed from the diagram's own values.
    KnownLength(MethodId),
    /// Whether an action or a question failed.
    Failure(MethodId, bool),
}

/// What happened in a run.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub readings: Vec<Reading>,
    pub arrows: Vec<ArrowId>,
    pub entered: Vec<NodeId>,
    pub faults: Vec<Fault>,
    /// The `never` lines that held after a step.
    pub broken: Vec<usize>,
    pub steps: usize,
    /// If the call goes round for ever, the index of the first reading that repeats.
    pub cycle: Option<usize>,
}

/// A value that a guard has returned in this run.
#[derive(Clone)]
struct Known {
    arguments: Vec<Value>,
    holds: bool,
    /// The oracle's count of effects when the guard was read.
    effects: usize,
}

/// What a condition, or a guard with an unknown argument, was taken to be.
struct Assumed {
    method: MethodId,
    /// The call of the guard. Two unknown values are the same only if they are written alike.
    call: Option<Expr>,
    holds: bool,
    effects: usize,
}

pub struct Oracle<'a> {
    space: &'a Space,
    rules: Rules,
    pub replier: Replier,
    /// For each method, what it has returned in this run.
    known: Vec<Vec<Known>>,
    /// The methods for which `known` has anything.
    methods_read: Vec<MethodId>,
    /// What has been assumed since a value last changed.
    assumed: Vec<Assumed>,
    /// The weights that cannot be computed, as they were taken to be since the last effect.
    weights: Vec<(MethodId, u64, usize)>,
    /// The weights for which the search has had to choose a value.
    pub guessed_weights: BTreeSet<MethodId>,
    /// How often code of the user's that could change a guard has run.
    effects: usize,
    /// For each method, whether its arguments may differ although the payloads tried are equal.
    is_unrelated: Vec<bool>,
    /// The length of each timer that this run has started, if the diagram says it.
    pub lengths: Vec<Option<Nanos>>,
    /// The value from which the timer that is about to start takes its length, if that is known.
    held_length: Option<Duration>,
    /// An action has failed, and its error has not been offered yet.
    has_error: bool,
    draws: usize,
    rounds: usize,
    /// The loops and storages of this run, each with the number of readings before it.
    visited: HashMap<(usize, Vec<u8>), usize>,
    pub trace: Trace,
    /// The event being sent, if it has a payload.
    pub payload: Option<(EventId, Class)>,
    may_go_on: bool,
    watches_timers: bool,
    /// The run as it stood after the timers had fired, if that was watched for.
    pub caught_up: Option<(Storage, Trace)>,
    /// The guards that were taken to keep their value while the user's code ran.
    pub held: BTreeSet<MethodId>,
    /// The work of the whole search so far.
    pub ticks: u64,
    /// Beyond this much work, the oracle stops the call in which it is.
    pub most_ticks: u64,
}

impl<'a> Oracle<'a> {
    pub fn new(space: &'a Space, rules: Rules, most_ticks: u64) -> Self {
        Self {
            space,
            rules,
            replier: Replier::default(),
            known: vec![Vec::new(); space.chart().methods.len()],
            methods_read: Vec::new(),
            assumed: Vec::new(),
            weights: Vec::new(),
            guessed_weights: BTreeSet::new(),
            effects: 0,
            is_unrelated: payloads::unrelated_guards(space.chart()),
            lengths: Vec::new(),
            held_length: None,
            has_error: false,
            draws: 0,
            rounds: 0,
            visited: HashMap::new(),
            trace: Trace::default(),
            payload: None,
            may_go_on: true,
            watches_timers: false,
            caught_up: None,
            held: BTreeSet::new(),
            ticks: 0,
            most_ticks,
        }
    }

    /// Forgets the last run. Unless the call `may_go_on` after a step, `never` lines need only be
    /// tested where it ends. If the oracle `watches_timers`, it fills in `caught_up`.
    pub fn begin_run(&mut self, may_go_on: bool, watches_timers: bool) {
        self.may_go_on = may_go_on;
        self.watches_timers = watches_timers;
        self.lengths.clear();
        self.weights.clear();
        self.assumed.clear();
        self.has_error = false;
        self.draws = 0;
        self.rounds = 0;
        self.ticks += TICKS_PER_RUN + self.space.storage_ticks + self.space.never_ticks;
        for method in self.methods_read.drain(..) {
            self.known[method.0].clear();
        }
        self.visited.clear();
        self.caught_up = None;
        let trace = &mut self.trace;
        trace.steps = 0;
        trace.cycle = None;
        trace.readings.clear();
        trace.arrows.clear();
        trace.entered.clear();
        trace.faults.clear();
        trace.broken.clear();
    }

    pub fn is_out_of_work(&self) -> bool {
        self.ticks > self.most_ticks
    }

    /// Lets the method fail, in a machine whose arrows can take the error.
    fn may_fail(&mut self, method: MethodId) -> Result<(), Failed> {
        self.effects += 1;
        if self.space.chart().on_error.is_none() {
            return Ok(());
        }
        self.has_error = self.replier.reply(Question::Failure(method), 2) == 1;
        (self.trace.readings).push(Reading::Failure(method, self.has_error));
        if self.has_error { Err(Failed) } else { Ok(()) }
    }

    /// Lets something that cannot be computed go either way, but only one way while nothing changes.
    fn choose(&mut self, method: MethodId, written: &Expr) -> bool {
        let call = matches!(written, Expr::Call(..)).then_some(written);
        self.ticks += self.assumed.len() as u64;
        let mut latest_first = self.assumed.iter().rev();
        if let Some(earlier) =
            latest_first.find(|it| it.method == method && it.call.as_ref() == call)
        {
            let mut asks_the_user = false;
            written.walk(&mut |part| asks_the_user |= matches!(part, Expr::Call(..)));
            if earlier.effects == self.effects || !asks_the_user {
                return earlier.holds;
            }
            if !self.rules.changing_guards {
                self.held.insert(method);
                return earlier.holds;
            }
        }
        let holds = self.replier.reply(Question::Method(method), 2) == 1;
        self.assumed.push(Assumed {
            method,
            call: call.cloned(),
            holds,
            effects: self.effects,
        });
        holds
    }

    /// Stops a loop that has come back to where it was: the same readings would keep it going.
    fn go_round(&mut self, which: usize, storage: &Storage) -> Result<(), Failed> {
        // Nearly every call ends within this many rounds, and so is spared the bookkeeping.
        const UNWATCHED: usize = 3;
        self.rounds += 1;
        if self.rounds <= UNWATCHED || !self.space.model.program.can_fault {
            return Ok(());
        }
        let mut key = Vec::new();
        codec::put_storage(&mut key, storage);
        self.ticks += TICKS_PER_RUN + key.len() as u64;
        self.trace.cycle = self.visited.insert((which, key), self.trace.readings.len());
        if self.trace.cycle.is_some() {
            self.fault(Fault::StepLimit);
            return Err(Failed);
        }
        Ok(())
    }
}

impl Host for Oracle<'_> {
    fn guard(&mut self, method: MethodId, arguments: &[Value]) -> bool {
        let known = &mut self.known[method.0];
        self.ticks += known.len() as u64;
        let holds = match known.iter().rfind(|it| it.arguments == arguments) {
            Some(earlier) if earlier.effects == self.effects => earlier.holds,
            Some(earlier) if !self.rules.changing_guards => {
                self.held.insert(method);
                earlier.holds
            }
            _ => {
                let holds = self.replier.reply(Question::Method(method), 2) == 1;
                if !self.is_unrelated[method.0] {
                    self.methods_read.push(method);
                    known.push(Known {
                        arguments: arguments.to_vec(),
                        holds,
                        effects: self.effects,
                    });
                }
                holds
            }
        };
        self.trace.readings.push(Reading::Guard(method, holds));
        holds
    }

    fn assume(
        &mut self,
        method: MethodId,
        written: &Expr,
        _: &[Value],
        known: Option<bool>,
    ) -> bool {
        let holds = known.unwrap_or_else(|| self.choose(method, written));
        let method = self.space.model.stand_ins.named(method);
        self.trace.readings.push(Reading::Guard(method, holds));
        holds
    }

    fn follows_unknowns(&self) -> bool {
        false
    }

    fn values_change(&mut self) {
        self.weights.clear();
        self.assumed.clear();
    }

    fn held_length(&mut self, _: TimerId, computed: Option<Duration>) -> Duration {
        self.held_length = computed;
        Duration::ZERO
    }

    fn start_timer(&mut self, clock: Clock, length: Duration) -> (Duration, TimerTag) {
        let model = &self.space.model;
        let number = self.lengths.len();
        // Starting a timer, and later stopping it, each go through the list of timers.
        self.ticks += model.program.layout.timer_capacity as u64 / 4;
        let Clock::Timer(timer) = clock else {
            unreachable!("the verifier's machine has no lock")
        };
        let readings = &mut self.trace.readings;
        let known = match &model.chart[timer].length {
            Length::Fixed(_) => Some(length),
            Length::Computed(method, _) => {
                readings.push(Reading::Length(*method, number));
                None
            }
            Length::Value(value) => {
                let method = model.stand_ins.lengths[&timer];
                if self.held_length.is_none() {
                    readings.push(Reading::Length(method, number));
                } else if !tracked::is_always_known(&model.chart, value) {
                    readings.push(Reading::KnownLength(method));
                }
                self.held_length
            }
            Length::Stopwatch => {
                self.values_change();
                return (length, TimerTag::Untagged);
            }
        };
        self.lengths.push(known.map(timers::length));
        (timers::duration(WAITING), TimerTag::Started(number))
    }

    fn act(&mut self, method: MethodId, _: &[Value]) -> Result<(), Failed> {
        self.may_fail(method)
    }

    fn after_mutable_borrow(&mut self, _: MethodId, _: usize, _: Value) -> Value {
        Value::Unknown
    }

    fn error(&mut self) -> Option<Value> {
        let chart = self.space.chart();
        let field = chart[chart.on_error?].fields.first()?;
        std::mem::take(&mut self.has_error).then(|| unspecified(&field.ty))
    }

    fn ask(&mut self, question: MethodId) -> Result<usize, Failed> {
        self.may_fail(question)?;
        let answer = match &self.space.chart()[question].kind {
            MethodKind::Question { variants, .. } => self
                .replier
                .reply(Question::Method(question), variants.len()),
            _ => 0,
        };
        self.trace.readings.push(Reading::Answer(question, answer));
        Ok(answer)
    }

    /// Where a draw can lead depends only on which weights are 0, so 0 and 1 stand for all values.
    fn weight(&mut self, branch: ArrowId, computed: Option<u64>, least: u64) -> u64 {
        if let Some(weight) = computed {
            return weight;
        }
        let method = self.space.model.stand_ins.weights[&branch];
        self.weights.retain(|it| it.2 == self.effects);
        let weight = match self.weights.iter().find(|it| it.0 == method) {
            Some(&(_, earlier, _)) => earlier,
            None if least > 0 => least,
            None => {
                self.guessed_weights.insert(method);
                let weight = 1 - self.replier.reply(Question::Method(method), 2) as u64;
                self.weights.push((method, weight, self.effects));
                weight
            }
        };
        self.trace.readings.push(Reading::Weight(method, weight));
        weight
    }

    fn draw(&mut self, firsts: &[u32]) -> u32 {
        let draw = firsts[self.replier.reply(Question::Draw(self.draws), firsts.len())];
        self.draws += 1;
        self.effects += 1;
        self.trace.readings.push(Reading::Draw(draw));
        draw
    }

    fn notice(&mut self, notice: Notice, _: Duration) {
        self.effects += 1;
        match notice {
            Notice::Enter(state) => self.trace.entered.push(state),
            Notice::Transition(arrow) => self.trace.arrows.push(arrow),
            _ => {}
        }
    }

    fn fault(&mut self, fault: Fault) {
        self.effects += 1;
        if !self.trace.faults.contains(&fault) {
            self.trace.faults.push(fault);
        }
    }

    fn needs_undo(&self) -> bool {
        self.space.chart().on_error.is_some()
    }

    fn checkpoint(&mut self, moment: Checkpoint, storage: &Storage) -> Result<(), Failed> {
        if self.is_out_of_work() {
            return Err(Failed);
        }
        match moment {
            Checkpoint::Stepped => {
                self.trace.steps += 1;
                self.ticks += self.space.storage_ticks + self.space.never_ticks;
                if self.may_go_on && !self.rules.at_rest {
                    self.trace.broken.extend(self.space.model.broken(storage));
                }
            }
            Checkpoint::Round(which) => return self.go_round(which, storage),
            Checkpoint::CaughtUp if self.watches_timers => {
                self.caught_up = Some((storage.clone(), self.trace.clone()));
            }
            Checkpoint::CaughtUp => {}
        }
        Ok(())
    }

    fn reads(&mut self, event: EventId, read: FieldRead) {
        if let Some((_, class)) = self.payload.as_mut().filter(|(sent, _)| *sent == event) {
            class.narrow(read);
        }
    }

    fn worked(&mut self, amount: usize) {
        self.ticks += amount as u64;
    }
}
