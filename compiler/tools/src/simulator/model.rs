//! A machine made ready to be interpreted.

use super::names::Names;
use super::stand_ins::StandIns;
use mmd2rs_compiler::internals::interpret::{Interpreter, Program, Storage, Value};
use mmd2rs_compiler::internals::model::{Chart, Drawn, Expr, NodeKind, Type, VarId};
use mmd2rs_compiler::internals::passes::lower;

/// A chart and its step program.
#[derive(Debug)]
pub struct Model {
    /// The chart, with the `stand_ins` added to its methods.
    pub chart: Chart,
    pub program: Program,
    pub stand_ins: StandIns,
    pub(super) names: Names,
}

impl Model {
    pub fn new(chart: &Chart) -> Self {
        // The program announces only drawn arrows, and tools want internal transitions too.
        let mut announced = chart.clone();
        // A script can start in given states, whether or not the Rust can.
        announced.settings.with.setup = true;
        for arrow in &mut announced.arrows {
            arrow.drawn.get_or_insert_with(|| Drawn {
                source: String::new(),
                target: String::new(),
                event: None,
                label: String::new(),
                line: 0,
            });
        }
        let mut chart = chart.clone();
        Self {
            stand_ins: StandIns::add_to(&mut chart),
            names: Names::of(&chart),
            chart,
            program: lower(&announced),
        }
    }

    pub fn interpreter(&self) -> Interpreter<'_> {
        Interpreter::new(&self.chart, &self.program)
    }

    pub fn var(&self, storage: &Storage, var: VarId) -> Value {
        Value::of_var(&self.chart[var], storage.core.vars[var.0])
    }

    /// The diagram's ids of the active simple states, in written order.
    pub fn state_ids(&self, storage: &Storage) -> Vec<&str> {
        let states = self.interpreter().states(storage).into_iter();
        states.map(|state| &*self.chart[state].id).collect()
    }

    /// The indices of the `never` lines whose condition holds.
    pub fn broken<'a>(&'a self, storage: &'a Storage) -> impl Iterator<Item = usize> + 'a {
        let lines = &self.chart.settings.never;
        (0..lines.len()).filter(|&line| self.interpreter().holds(storage, &lines[line].condition))
    }
}

/// Returns the guards of all arrows, choices and deferrals, and the weights of choices.
pub fn guards(chart: &Chart) -> Vec<&Expr> {
    let mut guards: Vec<_> = chart.arrows.iter().flat_map(|it| &it.guard).collect();
    for node in &chart.nodes {
        match &node.kind {
            NodeKind::Choice(decision) => {
                guards.extend(decision.tests().into_iter().map(|(test, _)| test));
            }
            NodeKind::State(state) => {
                guards.extend(state.deferrals.iter().flat_map(|it| &it.guard));
            }
            _ => {}
        }
    }
    guards
}

/// Returns a payload field that the script has not given.
pub fn unspecified(ty: &Type) -> Value {
    match ty.scalar {
        Some(_) => Value::Unknown,
        None => Value::Opaque("_".to_owned()),
    }
}
