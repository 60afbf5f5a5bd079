//! Scripts, and the traces that come of them.

use std::io::{Read, stdin};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Failed, Format, Stop, World};

pub type Script = Vec<Order>;

/// An event by its Rust name, with the text of each field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sent(pub String, pub Vec<String>);

impl From<&str> for Sent {
    fn from(name: &str) -> Self {
        Self(name.to_owned(), Vec::new())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Order {
    /// Gives one [`Line`] of the trace.
    Call(Call),
    Set(String, bool),
    /// From now on, every question has this answer, modulo the number of its answers.
    Answer(usize),
    Draw(u32),
    /// From now on, guards, answers, lengths and draws depend on this and on the calls so far.
    Seed(u64),
    /// Leaves the event for `next_event`.
    Queue(Sent),
    /// Lets so many actions pass, and stops the next.
    Sabotage(usize, Stop),
    /// From now on, a compiled machine is saved and restored after each call.
    Interrupt(Format),
    /// From now on, the trace ends before a call that makes more than this many calls of its own.
    GiveUpAfter(usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Call {
    Start,
    Dispatch(Sent),
    TryDispatch(Sent),
    Can(Sent),
    Update(Duration),
    FixedUpdate(Duration),
    Skip(Duration),
    /// Replaces the machine with one resumed from its states.
    Resume,
    /// Replaces a compiled machine with one resumed from the state with this id.
    ResumeIn(String),
    /// Calls `run`, gives it each prompt in turn, and then drops it. The interpreter has no `run`.
    Run(Vec<Prompt>),
}

/// What happens next to a `run` that waits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Prompt {
    /// The event arrives in the inbox.
    Send(Sent),
    /// An activity or a source returns. The number picks it, modulo the number of those that wait.
    Complete(usize),
}

/// What can be seen of a machine between calls.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub states: Vec<String>,
    /// The composites for which `is_in` holds.
    pub superstates: Vec<String>,
    pub next_timeout: Option<Duration>,
    pub is_finished: bool,
    pub vars: Vec<String>,
    /// The value of each property in each of `states`.
    pub properties: Vec<String>,
    pub animation: Option<String>,
    pub owned: Owned,
}

/// What can be seen of the states' data.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Owned {
    /// Each field that `Machine::data` gives, as `State.field=value`.
    pub fields: Vec<String>,
    /// The tokens that exist, in the machine or anywhere else.
    pub live: Vec<String>,
    pub is_poisoned: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub result: String,
    pub view: View,
    pub calls: Vec<String>,
}

/// A machine of any make.
pub trait Subject {
    /// Gives the `Debug` text of what the call returns.
    fn call(&mut self, call: &Call, world: &mut World) -> Result<String, Failed>;

    /// Replaces the machine with one restored from its saved form, if it has one.
    fn interrupt(&mut self, _: Format) -> Result<(), String> {
        Ok(())
    }

    /// Returns what can be seen of the machine, or `None` until it has started.
    fn view(&self) -> Option<View>;
}

/// Plays a script. The trace ends early if the machine fails to start, or the world gives up.
pub fn play(script: &[Order], subject: &mut dyn Subject) -> Vec<Line> {
    let mut world = World::default();
    let mut trace = Vec::new();
    for order in script {
        let Order::Call(call) = order else {
            world.obey(order);
            continue;
        };
        let mut result = match catch_unwind(AssertUnwindSafe(|| subject.call(call, &mut world))) {
            Ok(Ok(result)) => result,
            Err(panic) if !panic.is::<Failed>() => format!("{:?}", panic.downcast::<String>()),
            _ => "stopped".to_owned(),
        };
        if world.has_given_up() {
            break;
        }
        if let Some(Err(error)) = world.format.map(|format| subject.interrupt(format)) {
            result = error;
        }
        let view = subject.view();
        let has_started = view.is_some();
        trace.push(Line {
            result,
            view: view.unwrap_or_default(),
            calls: world.take_calls(),
        });
        if !has_started {
            break;
        }
    }
    trace
}

/// The `main` of a compiled batch: reads the scripts of each machine, and prints their traces.
pub fn serve(makers: &[fn() -> Box<dyn Subject>]) {
    let mut input = String::new();
    stdin().read_to_string(&mut input).unwrap();
    let scripts: Vec<Vec<Script>> = serde_json::from_str(&input).unwrap();
    for (make, scripts) in makers.iter().zip(scripts) {
        let traces = scripts.iter().map(|script| {
            let trace = play(script, &mut *make());
            crate::token::close_ledger();
            trace
        });
        let traces = serde_json::to_string(&traces.collect::<Vec<_>>());
        println!("{}", traces.unwrap());
    }
}
