//! A machine driven by commands, with no I/O.
//!
//! `run`, the viewer and the verifier's counter-examples all go through [`Simulator`]. It is cheap
//! to clone, so a command can be tried on a copy.

mod command;
mod expect;
mod held;
mod inputs;
mod lookup;
mod model;
mod names;
mod offers;
mod opaque;
mod parse;
mod piece;
mod questions;
mod reasons;
mod setup;
pub mod show;
mod stand_ins;
mod step;

pub use command::{Command, Expectation, Reply, Series, print};
pub use inputs::Inputs;
pub use model::{Model, guards, unspecified};
pub use offers::{Offer, Readiness};
pub use parse::{Line, VERBS, can_fail, is_settable, parse, parse_line, read};
pub use questions::Given;
pub use step::{Call, DEFAULT_LENGTH, Step};

use mmd2rs_compiler::internals::interpret::{Storage, Value};
use mmd2rs_compiler::internals::model::{Chart, Comparison, NodeId, VarId};
use mmd2rs_runtime::{Outcome, timers};
use std::sync::Arc;
use step::Recorder;

#[derive(Clone, Debug)]
pub struct Simulator {
    model: Arc<Model>,
    /// The machine's storage, or `None` before the start.
    storage: Option<Storage>,
    inputs: Inputs,
    history: Vec<Command>,
    last: Option<Arc<Step>>,
}

/// What came of a command.
#[derive(Clone, Debug, Default)]
pub struct Done {
    /// The start, if the command had to start the machine first.
    pub start: Option<Arc<Step>>,
    pub step: Option<Arc<Step>>,
    /// The items of an `expect` that do not hold.
    pub unmet: Vec<Expectation>,
}

impl Done {
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.start.iter().chain(&self.step).map(|step| &**step)
    }
}

impl Simulator {
    /// A machine that has not started.
    pub fn new(chart: &Chart) -> Self {
        Self::of(Arc::new(Model::new(chart)))
    }

    pub fn of(model: Arc<Model>) -> Self {
        Self {
            model,
            storage: None,
            inputs: Inputs::default(),
            history: Vec::new(),
            last: None,
        }
    }

    pub fn execute(&mut self, command: &Command) -> Done {
        let mut done = Done::default();
        if self.must_start_for(command) {
            done.start = self.execute(&Command::Start).step;
            // An action has failed in the start, so there is no machine.
            if self.storage.is_none() && command.is_call() {
                return done;
            }
        }
        match command {
            Command::Set(method, arguments, replies) => {
                self.inputs.set(*method, arguments.clone(), replies.clone());
            }
            Command::Fail(method, failures) => self.inputs.set_failures(*method, failures.clone()),
            Command::Random(draws) => self.inputs.queue_draws(draws),
            Command::Seed(seed) => self.inputs.seed(*seed),
            Command::Expect(all) => {
                done.unmet = all.iter().filter(|it| !self.meets(it)).cloned().collect();
            }
            call => {
                self.last = Some(Arc::new(self.call(call)));
                done.step.clone_from(&self.last);
            }
        }
        if done.unmet.is_empty() {
            self.history.push(command.clone());
        }
        done
    }

    /// Whether executing the command would start the machine first.
    pub fn must_start_for(&self, command: &Command) -> bool {
        // An `expect` after a start that has failed is about that start.
        let is_first_expect = matches!(command, Command::Expect(_)) && self.last.is_none();
        let needs_machine = command.is_call() || is_first_expect;
        needs_machine && self.storage.is_none() && !command.is_start()
    }

    fn call(&mut self, command: &Command) -> Step {
        let sender = match command {
            Command::Send(event) => self.sender_of(event.id),
            _ => None,
        };
        let (model, chart) = (&*self.model, &self.model.chart);
        let interpreter = model.interpreter();
        let mut recorder = Recorder::new(model, &mut self.inputs);
        let host = &mut recorder;
        let storage =
            (self.storage).get_or_insert_with(|| Storage::blank(chart, &model.program.layout));
        let outcome = match command {
            Command::Send(event) => {
                if let Some(activity) = sender {
                    storage.core.finish_work(activity);
                }
                (interpreter.dispatch(storage, event.clone(), host)).map(|it| it.outcome)
            }
            Command::Wait(dt) => interpreter.update(storage, *dt, host),
            Command::FixedUpdate(dt) => interpreter.fixed_update(storage, *dt, host),
            Command::Skip(dt) => {
                interpreter.skip(storage, *dt);
                Ok(Outcome::Ignored)
            }
            Command::Assign(var, value) => {
                interpreter.set_var(storage, *var, value);
                Ok(Outcome::Ignored)
            }
            start => {
                let started = match start {
                    Command::StartIn(setup) => interpreter.start_in(setup, host),
                    _ => interpreter.start(host),
                };
                started.map(|(started, outcome)| {
                    *storage = started;
                    outcome
                })
            }
        };
        if outcome.is_err() && command.is_start() {
            self.storage = None;
            return recorder.step;
        }
        host.check_never(storage);
        let mut step = recorder.step;
        if let Ok(outcome) = outcome {
            step.outcome = outcome;
            step.failed = None;
        }
        step.states = interpreter.states(storage);
        if let (Command::Send(event), Ok(Outcome::Guarded | Outcome::Ignored)) = (command, outcome)
        {
            step.refusal = self.refusal(event, &step);
        }
        step
    }

    fn meets(&self, expectation: &Expectation) -> bool {
        match expectation {
            Expectation::In(state, is_active) => self.is_in(*state) == *is_active,
            Expectation::Var(var, how, value) => compares(&self.var(*var), *how, value),
            Expectation::Data(fields, how, value) => (fields.iter())
                .filter_map(|&field| self.field(field))
                .any(|found| compares(found, *how, value)),
            Expectation::Outcome(outcome, is_it) => {
                (self.last()).is_some_and(|step| (step.outcome_word() == *outcome) == *is_it)
            }
        }
    }

    /// Undoes the latest call and the commands after it. Says whether there was one.
    pub fn back(&mut self) -> bool {
        let Some(end) = self.history.iter().rposition(Command::is_call) else {
            return false;
        };
        let later = std::mem::replace(self, Self::of(self.model.clone()));
        for command in &later.history[..end] {
            self.execute(command);
        }
        true
    }

    /// The run so far, as a script that repeats it and expects to end as it has.
    pub fn script(&self) -> String {
        let mut script = print(self.chart(), &self.history);
        if self.storage.is_some() && !matches!(self.history.last(), Some(Command::Expect(_))) {
            script += &print(self.chart(), &[self.expectation()]);
        }
        script
    }

    /// An `expect` of the active states, and of the variables and fields that hold known scalars.
    pub fn expectation(&self) -> Command {
        let states = self
            .states()
            .into_iter()
            .map(|state| Expectation::In(state, true));
        let vars = (self.chart().var_ids())
            .map(|var| (var, self.var(var)))
            .filter(|(_, value)| can_be_expected(value))
            .map(|(var, value)| Expectation::Var(var, Comparison::Equal, value));
        let data = (self.data())
            .filter(|(_, value)| can_be_expected(value))
            .map(|(field, value)| Expectation::Data(vec![field], Comparison::Equal, value.clone()));
        Command::Expect(states.chain(vars).chain(data).collect())
    }

    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    pub fn chart(&self) -> &Chart {
        &self.model.chart
    }

    /// Returns the machine's storage, or `None` before the start.
    pub fn storage(&self) -> Option<&Storage> {
        self.storage.as_ref()
    }

    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// The commands so far, with the start, and without any `expect` that failed.
    pub fn history(&self) -> &[Command] {
        &self.history
    }

    /// The latest call.
    pub fn last(&self) -> Option<&Step> {
        self.last.as_deref()
    }

    /// The active simple states, in written order.
    pub fn states(&self) -> Vec<NodeId> {
        self.last().map_or(Vec::new(), |step| step.states.clone())
    }

    pub fn is_in(&self, state: NodeId) -> bool {
        (self.storage()).is_some_and(|storage| self.model.interpreter().is_in(storage, state))
    }

    pub fn is_finished(&self) -> bool {
        (self.storage()).is_some_and(|storage| self.model.interpreter().is_finished(storage))
    }

    pub fn var(&self, var: VarId) -> Value {
        match self.storage() {
            Some(storage) => self.model.var(storage, var),
            None => Value::load(self.chart()[var].ty, self.chart()[var].initial),
        }
    }
}

/// Whether the comparison holds. Values that have no order are equal if they are written alike.
fn compares(found: &Value, how: Comparison, wanted: &Value) -> bool {
    match (found.order(wanted).flatten(), how) {
        (Some(order), _) => how.holds(order),
        (None, Comparison::Equal) => found.to_string() == wanted.to_string(),
        (None, Comparison::NotEqual) => {
            *found != Value::Unknown && found.to_string() != wanted.to_string()
        }
        (None, _) => false,
    }
}

/// Whether a script can spell the value in an `expect`. It can spell any known scalar but a time
/// that is longer than a timer can be.
fn can_be_expected(value: &Value) -> bool {
    match value {
        Value::Duration(length) => *length < timers::STOPWATCH,
        _ => value.stored().is_some(),
    }
}
