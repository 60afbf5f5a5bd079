//! The commands of a script, and how they are written.

use crate::words::{self, bare};
use mmd2rs_compiler::internals::interpret::{Event, Setup, Value};
use mmd2rs_compiler::internals::language::duration;
use mmd2rs_compiler::internals::model::{
    Chart, Comparison, DataId, MethodId, MethodKind, NodeId, VarId,
};
use std::time::Duration;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Starts the machine, afresh if it runs already.
    Start,
    /// Starts the machine in given states and with given values.
    StartIn(Setup),
    /// Changes a variable, as `vars_mut` does.
    Assign(VarId, Value),
    Send(Event),
    Wait(Duration),
    FixedUpdate(Duration),
    Skip(Duration),
    /// What a method returns: for those arguments, or for any.
    Set(MethodId, Option<Vec<Value>>, Series<Reply>),
    /// Whether each of the next calls of an action or a question fails.
    Fail(MethodId, Series<bool>),
    Random(Series<u32>),
    /// Seeds the draws that no `random` gives.
    Seed(u64),
    Expect(Vec<Expectation>),
}

/// What a method returns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Guard(bool),
    Length(Duration),
    /// The index of the variant.
    Answer(usize),
    /// The result of a query or an action, or the value of a constant.
    Value(Value),
    /// A condition or a timer's length is computed, as far as the values that it reads are known.
    Auto,
}

/// The values for successive calls of a method. A series in a command is never empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Series<T> {
    pub values: Vec<T>,
    /// The index from which the values repeat for ever, if the script says `repeat`.
    pub repeat: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expectation {
    /// The state or composite is active, or is not.
    In(NodeId, bool),
    /// The comparison of the variable with the value holds.
    Var(VarId, Comparison, Value),
    /// One of these fields, which share a name, belongs to an active state, and its comparison with
    /// the value holds.
    Data(Vec<DataId>, Comparison, Value),
    /// The outcome of the latest call is this one of [`words::OUTCOMES`], or is not.
    Outcome(&'static str, bool),
}

impl<T> Default for Series<T> {
    fn default() -> Self {
        Self {
            values: Vec::new(),
            repeat: None,
        }
    }
}

impl<T> Series<T> {
    pub fn one(value: T) -> Self {
        Self {
            values: vec![value],
            repeat: None,
        }
    }

    fn text(&self, write: impl Fn(&T) -> String) -> String {
        let values = self.values.iter().enumerate().map(|(index, value)| {
            let mark = if self.repeat == Some(index) {
                "repeat "
            } else {
                ""
            };
            format!("{mark}{}", write(value))
        });
        words::list(values)
    }
}

impl Series<bool> {
    /// The series of a `fail` that has no list: the next call fails, and no later one.
    pub fn next_only() -> Self {
        Self {
            values: vec![true, false],
            repeat: None,
        }
    }
}

impl Reply {
    pub fn text(&self, chart: &Chart, method: MethodId) -> String {
        match (self, &chart[method].kind) {
            (Self::Guard(holds), _) => holds.to_string(),
            (Self::Length(length), _) => duration::format(*length),
            (Self::Answer(index), MethodKind::Question { variants, .. }) => {
                variants[*index].name.clone()
            }
            (Self::Answer(index), _) => index.to_string(),
            (Self::Value(value), _) => value.to_string(),
            (Self::Auto, _) => "auto".to_owned(),
        }
    }
}

impl Expectation {
    pub fn text(&self, chart: &Chart) -> String {
        match self {
            Self::In(state, is_active) => {
                let not = if *is_active { "" } else { "!" };
                format!("{not}{}", words::script_id(&chart[*state].id))
            }
            Self::Var(var, how, value) => {
                format!("{} {} {value}", bare(&chart[*var].name), words::sign(*how))
            }
            Self::Data(fields, how, value) => {
                let name = &chart[fields[0]].name;
                let namesakes = chart.data.iter().filter(|field| field.name == *name);
                let name = if namesakes.count() == fields.len() && name != "outcome" {
                    bare(name).to_owned()
                } else {
                    words::field(chart, fields[0])
                };
                format!("{name} {} {value}", words::sign(*how))
            }
            Self::Outcome(outcome, true) => format!("outcome == {outcome}"),
            Self::Outcome(outcome, false) => format!("outcome != {outcome}"),
        }
    }
}

impl Command {
    /// Whether it is a call of the machine, and so gives a [`super::Step`].
    pub fn is_call(&self) -> bool {
        matches!(
            self,
            Self::Start
                | Self::StartIn(_)
                | Self::Assign(..)
                | Self::Send(_)
                | Self::Wait(_)
                | Self::FixedUpdate(_)
                | Self::Skip(_)
        )
    }

    pub fn is_start(&self) -> bool {
        matches!(self, Self::Start | Self::StartIn(_))
    }

    /// Returns roughly how much memory the command takes.
    pub fn bytes(&self) -> usize {
        let items = match self {
            Self::Expect(all) => size_of_val(&all[..]),
            Self::Set(_, _, replies) => size_of_val(&replies.values[..]),
            Self::Fail(_, failures) => failures.values.len(),
            Self::Random(draws) => size_of_val(&draws.values[..]),
            _ => 0,
        };
        size_of::<Self>() + items
    }

    /// The line that reads back as this command.
    pub fn text(&self, chart: &Chart) -> String {
        match self {
            Self::Start => "start".to_owned(),
            Self::StartIn(setup) => format!("start {}", super::setup::text(chart, setup)),
            Self::Assign(var, value) => format!("set {} = {value}", bare(&chart[*var].name)),
            Self::Send(event) => format!("send {}", words::event(chart, event)),
            Self::Wait(dt) => format!("wait {}", duration::format(*dt)),
            Self::FixedUpdate(dt) => format!("fixed_update {}", duration::format(*dt)),
            Self::Skip(dt) => format!("skip {}", duration::format(*dt)),
            Self::Set(method, arguments, replies) => {
                let verb = match chart[*method].kind {
                    MethodKind::Question { .. } => "answer",
                    _ => "set",
                };
                let call = words::call(&words::method(chart, *method), arguments.iter().flatten());
                let replies = replies.text(|reply| reply.text(chart, *method));
                format!("{verb} {call} {replies}")
            }
            Self::Fail(method, failures) => {
                let name = bare(&chart[*method].name);
                if *failures == Series::next_only() {
                    format!("fail {name}")
                } else {
                    format!("fail {name} {}", failures.text(bool::to_string))
                }
            }
            Self::Random(draws) => format!("random {}", draws.text(u32::to_string)),
            Self::Seed(seed) => format!("seed {seed}"),
            Self::Expect(all) => {
                format!(
                    "expect {}",
                    words::list(all.iter().map(|it| it.text(chart)))
                )
            }
        }
    }
}

/// The commands as a script, a line each.
pub fn print(chart: &Chart, commands: &[Command]) -> String {
    commands.iter().map(|it| it.text(chart) + "\n").collect()
}
