//! Why an event was refused, and why a command does not take the arrow that it was meant for.

use super::step::{Recorder, push_once};
use super::{Command, Simulator, Step};
use crate::refusal::{self, Circumstances};
use crate::words::{self, bare};
use mmd2rs_compiler::internals::interpret::Event;
use mmd2rs_compiler::internals::model::{ArrowId, Chart, Expr, MethodId, NodeId, Place};

/// A machine, and what its guards have read.
struct Refused<'a> {
    simulator: &'a Simulator,
    event: Option<&'a Event>,
    step: &'a Step,
}

impl Simulator {
    /// Says why the event was refused. `step` is the call that has just refused it, and so has
    /// changed nothing.
    pub(super) fn refusal(&self, event: &Event, step: &Step) -> Vec<String> {
        let refused = Refused {
            simulator: self,
            event: Some(event),
            step,
        };
        refusal::reasons(&refused, event.id, step.outcome)
    }

    /// Says why a command passes over an arrow out of an active state. `tried` is what it did on a copy.
    pub fn why_not(&self, arrow: ArrowId, command: &Command, tried: &Step) -> String {
        let chart = self.chart();
        let event = match command {
            Command::Send(event) => Some(event),
            _ => None,
        };
        let mut inputs = self.inputs.clone();
        let mut host = Recorder::new(&self.model, &mut inputs);
        let false_guard = chart[arrow].guard.as_ref().filter(|guard| {
            let Some(mut storage) = self.storage.clone() else {
                return false;
            };
            let interpreter = self.model.interpreter();
            if let Command::Wait(dt) = command {
                interpreter.skip(&mut storage, *dt);
            }
            !interpreter.guard_holds(&storage, guard, event.cloned(), &mut host)
        });
        let refused = Refused {
            simulator: self,
            event,
            step: &host.step,
        };
        let obstacle = refusal::obstacle(&refused, arrow).map(str::to_owned);
        let why = obstacle.or_else(|| Some(refused.why_false(false_guard?)));
        why.unwrap_or_else(|| match rival(chart, arrow, tried) {
            Some(rival) => format!("`{}` comes first", words::arrow(chart, rival)),
            None => format!("`{}` is {}", command.text(chart), tried.outcome_word()),
        })
    }
}

/// Returns the arrow that was taken in place of this one. One in a parallel region is the last resort.
fn rival(chart: &Chart, arrow: ArrowId, tried: &Step) -> Option<ArrowId> {
    let own = chart.extent(chart[arrow].source);
    let is_near = |&other: &ArrowId| {
        let extent = chart.extent(chart[other].source);
        extent.start < own.end && own.start < extent.end
    };
    let first = tried.arrows.iter().position(is_near).unwrap_or(0);
    let mut taken = tried.arrows[first..].iter().copied();
    taken.find(|&other| chart[other].is_written())
}

impl Refused<'_> {
    /// Returns a sentence on each reading of the method.
    fn readings(&self, method: MethodId) -> impl Iterator<Item = String> {
        let is_guess = self.step.consulted.contains(&(method, false));
        let why = if is_guess {
            " (it cannot be computed, and is not `set`)"
        } else {
            ""
        };
        let name = words::method(self.chart(), method);
        let readings = self.step.guards.iter().filter(move |it| it.0 == method);
        readings.map(move |(_, arguments, holds)| {
            format!("`{}` is {holds}{why}", words::call(&name, arguments))
        })
    }

    /// Says what one part of a guard has read.
    fn facts(&self, part: &Expr) -> Vec<String> {
        let (simulator, chart) = (self.simulator, self.chart());
        let is = |name: &str, value| format!("`{}` is {value}", bare(name));
        match part {
            Expr::Var(var) => vec![is(&chart[*var].name, simulator.var(*var))],
            Expr::In(state) => vec![refusal::in_state(chart, *state, self.is_in(*state))],
            Expr::Field(field) => (self.event.into_iter())
                .flat_map(|event| chart[event.id].fields.iter().zip(&event.payload))
                .filter(|(own, _)| own.name == field.name)
                .map(|(_, value)| is(&field.name, value.clone()))
                .collect(),
            Expr::Data(Place::Field(field)) => (simulator.field(*field).into_iter())
                .map(|value| is(&chart[*field].name, value.clone()))
                .collect(),
            Expr::Call(method, _) | Expr::Assumed(method, _) => {
                let method = simulator.model.stand_ins.named(*method);
                self.readings(method).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Circumstances for Refused<'_> {
    fn chart(&self) -> &Chart {
        self.simulator.chart()
    }

    fn is_in(&self, state: NodeId) -> bool {
        self.simulator.is_in(state)
    }

    fn is_finished(&self) -> bool {
        self.simulator.is_finished()
    }

    fn is_stack_empty(&self) -> bool {
        (self.simulator.storage()).is_some_and(|it| it.core.stack.is_empty())
    }

    fn why_false(&self, guard: &Expr) -> String {
        let mut facts = Vec::new();
        guard.walk(&mut |part| {
            for fact in self.facts(part) {
                push_once(&mut facts, fact);
            }
        });
        if facts.is_empty() {
            return format!("`{}` is false", words::expr(self.chart(), guard));
        }
        facts.join(" and ")
    }
}
