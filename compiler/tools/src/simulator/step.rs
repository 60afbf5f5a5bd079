//! What one call of the machine did, and the host that notes it.

use super::{Inputs, Model, Reply, opaque, unspecified};
use crate::words;
use mmd2rs_compiler::internals::interpret::{Checkpoint, Failed, Host, Notice, Storage, Value};
use mmd2rs_compiler::internals::model::{
    ArrowId, Chart, DataId, Expr, MethodId, MethodKind, NodeId, TimerId,
};
use mmd2rs_runtime::{Fault, Outcome, weights};
use std::time::Duration;

/// The length of a computed timer that the script has not set.
pub const DEFAULT_LENGTH: Duration = Duration::from_secs(1);

#[derive(Clone, Debug)]
pub struct Step {
    pub outcome: Outcome,
    /// The action or question whose error the call has returned, in place of an outcome.
    pub failed: Option<MethodId>,
    pub calls: Vec<Call>,
    /// The arrows in the order taken, internal transitions included.
    pub arrows: Vec<ArrowId>,
    /// The active simple states afterwards.
    pub states: Vec<NodeId>,
    /// The faults of the call, with each kind listed once.
    pub faults: Vec<Fault>,
    /// The indices of the `never` lines that held after some step of the call.
    pub broken: Vec<usize>,
    /// Each reading of a guard, with its arguments and what it gave.
    pub guards: Vec<(MethodId, Vec<Value>, bool)>,
    /// Each question asked, and each timer length, weight and condition that could not be computed, with whether
    /// a command had set it. If not, it gave its first answer, [`DEFAULT_LENGTH`], 1 or `false`.
    pub consulted: Vec<(MethodId, bool)>,
    /// What the user's code was asked for, in order, with the arguments and the reply. A condition, a
    /// timer's length or a weight that was computed is not among them.
    pub replies: Vec<(MethodId, Vec<Value>, Reply)>,
    /// The numbers that `random` gave.
    pub draws: Vec<u32>,
    /// Why the event that was sent was guarded or ignored, in sentences.
    pub refusal: Vec<String>,
}

impl Step {
    /// Returns one of [`words::OUTCOMES`].
    pub fn outcome_word(&self) -> &'static str {
        match self.failed {
            Some(_) => "failed",
            None => words::outcome(self.outcome),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Call {
    Exit(NodeId),
    Do(MethodId, Vec<Value>),
    /// The action or question has failed, so its step is undone.
    Fail(MethodId),
    Enter(NodeId),
    /// Only in a machine with a `lock`.
    Animate(NodeId),
}

impl Call {
    pub fn text(&self, chart: &Chart) -> String {
        match self {
            Self::Exit(state) => format!("exit {}", chart[*state].id),
            Self::Enter(state) => format!("enter {}", chart[*state].id),
            Self::Animate(state) => format!("animate {}", chart[*state].id),
            Self::Fail(method) => format!("fail {}", words::method(chart, *method)),
            Self::Do(method, arguments) => {
                let written = arguments.iter().filter(|it| !matches!(it, Value::Dt(_)));
                format!("do {}", words::call(&chart[*method].name, written))
            }
        }
    }
}

pub(super) struct Recorder<'a> {
    model: &'a Model,
    inputs: &'a mut Inputs,
    pub step: Step,
}

impl<'a> Recorder<'a> {
    pub fn new(model: &'a Model, inputs: &'a mut Inputs) -> Self {
        let step = Step {
            outcome: Outcome::Ignored,
            failed: None,
            calls: Vec::new(),
            arrows: Vec::new(),
            states: Vec::new(),
            faults: Vec::new(),
            broken: Vec::new(),
            guards: Vec::new(),
            consulted: Vec::new(),
            replies: Vec::new(),
            draws: Vec::new(),
            refusal: Vec::new(),
        };
        Self {
            model,
            inputs,
            step,
        }
    }

    fn consult(&mut self, method: MethodId, arguments: &[Value]) -> Option<Reply> {
        let reply = self.inputs.reply(method, arguments);
        self.step.consulted.push((method, reply.is_some()));
        reply
    }

    fn note(&mut self, method: MethodId, arguments: &[Value], reply: Reply) {
        self.step.replies.push((method, arguments.to_vec(), reply));
    }

    fn fail_if_told(&mut self, method: MethodId) -> Result<(), Failed> {
        if self.inputs.fails(method) {
            self.step.calls.push(Call::Fail(method));
            self.step.failed = Some(method);
            return Err(Failed);
        }
        Ok(())
    }

    /// Returns what the script has set in place of a computed value. It is `None` if nothing is
    /// set, or `auto` is.
    fn overruling(&mut self, method: MethodId, is_computed: bool) -> Option<Reply> {
        let reply = (self.inputs.reply(method, &[])).filter(|reply| *reply != Reply::Auto);
        if !is_computed {
            self.step.consulted.push((method, reply.is_some()));
        }
        reply
    }

    pub fn check_never(&mut self, storage: &Storage) {
        for line in self.model.broken(storage) {
            push_once(&mut self.step.broken, line);
        }
    }
}

pub(super) fn push_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

impl Host for Recorder<'_> {
    fn guard(&mut self, method: MethodId, arguments: &[Value]) -> bool {
        let holds = self.inputs.reply(method, arguments) == Some(Reply::Guard(true));
        self.step.guards.push((method, arguments.to_vec(), holds));
        self.note(method, arguments, Reply::Guard(holds));
        holds
    }

    fn assume(
        &mut self,
        method: MethodId,
        _: &Expr,
        arguments: &[Value],
        computed: Option<bool>,
    ) -> bool {
        if self.model.chart[method].kind != MethodKind::Condition {
            return self.guard(method, arguments);
        }
        let method = self.model.stand_ins.named(method);
        let holds = match (self.overruling(method, computed.is_some()), computed) {
            (None, Some(computed)) => computed,
            (reply, _) => {
                let holds = reply == Some(Reply::Guard(true));
                self.note(method, &[], Reply::Guard(holds));
                holds
            }
        };
        self.step.guards.push((method, Vec::new(), holds));
        holds
    }

    fn query(&mut self, method: MethodId, arguments: &[Value]) -> Value {
        match self.inputs.reply(method, arguments) {
            Some(Reply::Value(value)) => value,
            Some(Reply::Length(length)) => Value::Duration(length),
            _ => Value::Unknown,
        }
    }

    fn path(&mut self, path: &str) -> Value {
        let constant = self.model.stand_ins.constants.get(path);
        match constant.and_then(|&constant| self.inputs.reply(constant, &[])) {
            Some(Reply::Value(value)) => value,
            _ => Value::Opaque(path.replace("::", ".")),
        }
    }

    fn member(&mut self, base: &Value, name: &str, _: bool) -> Value {
        opaque::member(base, words::bare(name)).unwrap_or(Value::Unknown)
    }

    fn equals(&mut self, left: &Value, right: &Value) -> Option<bool> {
        opaque::equals(left, right)
    }

    fn default_of(&mut self, field: DataId) -> Value {
        let field = &self.model.chart[field];
        match (&field.default, field.ty.scalar) {
            (Some(default), None) => Value::Opaque(default.rust.clone()),
            (Some(default), Some(_)) => match self.path(&default.rust) {
                Value::Opaque(_) => Value::Unknown,
                constant => constant,
            },
            (None, _) => Value::Unknown,
        }
    }

    fn held_length(&mut self, timer: TimerId, computed: Option<Duration>) -> Duration {
        let method = self.model.stand_ins.lengths[&timer];
        let length = match (self.overruling(method, computed.is_some()), computed) {
            (Some(Reply::Length(length)), _) => length,
            (_, Some(computed)) => return computed,
            (_, None) => DEFAULT_LENGTH,
        };
        self.note(method, &[], Reply::Length(length));
        length
    }

    fn length(&mut self, method: MethodId, arguments: &[Value]) -> Duration {
        let length = match self.consult(method, arguments) {
            Some(Reply::Length(length) | Reply::Value(Value::Duration(length))) => length,
            _ => DEFAULT_LENGTH,
        };
        self.note(method, arguments, Reply::Length(length));
        length
    }

    fn act(&mut self, method: MethodId, arguments: &[Value]) -> Result<(), Failed> {
        self.step.calls.push(Call::Do(method, arguments.to_vec()));
        self.fail_if_told(method)
    }

    fn compute(&mut self, method: MethodId, arguments: &[Value]) -> Result<Value, Failed> {
        self.act(method, arguments)?;
        Ok(self.query(method, arguments))
    }

    fn error(&mut self) -> Option<Value> {
        let chart = &self.model.chart;
        Some(unspecified(&chart[chart.on_error?].fields.first()?.ty))
    }

    fn ask(&mut self, question: MethodId) -> Result<usize, Failed> {
        self.fail_if_told(question)?;
        let answer = match self.consult(question, &[]) {
            Some(Reply::Answer(answer)) => answer,
            _ => 0,
        };
        self.note(question, &[], Reply::Answer(answer));
        Ok(answer)
    }

    fn weight(&mut self, branch: ArrowId, computed: Option<u64>, least: u64) -> u64 {
        let method = self.model.stand_ins.weights[&branch];
        let weight = match (self.overruling(method, computed.is_some()), computed) {
            (Some(Reply::Value(Value::Int(weight))), _) => weights::weight(weight).max(least),
            (_, Some(computed)) => return computed,
            (_, None) => least.max(1),
        };
        self.note(method, &[], Reply::Value(Value::Int(weight.into())));
        weight
    }

    fn draw(&mut self, _: &[u32]) -> u32 {
        let draw = self.inputs.draw();
        self.step.draws.push(draw);
        draw
    }

    fn notice(&mut self, notice: Notice, _: Duration) {
        match notice {
            Notice::Enter(state) => self.step.calls.push(Call::Enter(state)),
            Notice::Exit(state) => self.step.calls.push(Call::Exit(state)),
            Notice::Transition(arrow) => self.step.arrows.push(arrow),
            Notice::Update(_) | Notice::FixedUpdate(_) => {}
        }
    }

    fn animation(&mut self, state: NodeId) {
        self.step.calls.push(Call::Animate(state));
    }

    fn fault(&mut self, fault: Fault) {
        push_once(&mut self.step.faults, fault);
    }

    fn checkpoint(&mut self, moment: Checkpoint, storage: &Storage) -> Result<(), Failed> {
        if moment == Checkpoint::Stepped {
            self.check_never(storage);
        }
        Ok(())
    }
}
